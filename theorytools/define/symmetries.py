"""The symmetries of a definition, found by testing its table on all the functions of a space.

A symmetry g permutes those functions. If it also permutes the nodes, then the table on gF is the
table on F under other names, for every class F in the space, and so the value is the same. A table
that each generator of a group preserves is preserved by the whole group.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import repeat

import numpy as np

from ..core.function_class import FunctionClass
from .tables import Table


def table_symmetries(table: Table) -> frozenset[str]:
    """The keys of ``SYMMETRIES`` that permute the nodes, with their sides, weights and owners."""

    def nodes(image: np.ndarray) -> Counter[object]:
        """The table in which function i stands where the function ``image[i]`` stood."""
        sides = [row.tobytes() for row in np.packbits(table.matrix[:, image], axis=1)]
        owners = np.argsort(image)[list(table.owners)].tolist() if table.owners else repeat(None)
        return Counter(
            (owner, *sorted(zip(map(sides.__getitem__, node), weights)))
            for owner, node, weights in zip(owners, table.nodes, table.weights)
        )

    original = nodes(np.arange(len(table.F)))
    return symmetries_of(table.F, lambda image: nodes(image) == original)


def symmetries_of(pool: FunctionClass, preserves: Callable[[np.ndarray], bool]) -> frozenset[str]:
    """Those whose generators all permute the pool and pass the test.

    The test is given the position of each function's image. Reversal is that of the labels' order,
    which is v -> lo + hi - v wherever a space uses it.
    """
    codes = pool.codes
    position = {row.tobytes(): number for number, row in enumerate(codes)}

    def passes(moved: np.ndarray) -> bool:
        image = [position.get(row.tobytes(), -1) for row in moved]
        return -1 not in image and preserves(np.array(image, np.intp))

    def relabeled(columns: Sequence[int], order: Sequence[int]) -> np.ndarray:
        moved = codes.copy()
        moved[:, columns] = np.array([*order, -1])[codes[:, columns]]  # STAR stays
        return moved

    points, labels = list(range(len(pool.points))), range(len(pool.labels))
    generators = {
        "points": (codes[:, order] for order in _generators(points)),
        "reverse": [relabeled(points, labels[::-1])],
        "flip": (relabeled([x], labels[::-1]) for x in points),
        "labels": (relabeled([x], order) for x in points for order in _generators(labels)),
    }
    return frozenset(name for name, moves in generators.items() if all(map(passes, moves)))


def _generators(items: Sequence[int]) -> Iterator[list[int]]:
    """A transposition and a cycle, which generate all permutations."""
    if len(items) > 1:
        yield [items[1], items[0], *items[2:]]
    if len(items) > 2:
        yield [*items[1:], items[0]]
