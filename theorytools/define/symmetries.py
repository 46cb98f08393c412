"""The symmetries of a definition, found by testing its table on all the functions of a space.

A symmetry g permutes those functions. If it also permutes the nodes, then the table on gF is the
table on F under other names, for every class F in the space, and so the value is the same. A table
that each generator of a group preserves is preserved by the whole group.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from ..core.function_class import FunctionClass
from .tables import Table


def table_symmetries(table: Table) -> frozenset[str]:
    """The keys of ``SYMMETRIES`` that permute the nodes, with their sides and weights."""

    def nodes(matrix: np.ndarray) -> Counter[object]:
        sides = [row.tobytes() for row in np.packbits(matrix, axis=1)]
        return Counter(
            tuple(sorted(zip(map(sides.__getitem__, node), weights)))
            for node, weights in zip(table.nodes, table.weights)
        )

    original = nodes(table.matrix)
    return symmetries_of(table.F, lambda image: nodes(table.matrix[:, image]) == original)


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
