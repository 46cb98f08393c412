"""Trees and samples on the points of a class, up to the renamings that take the class to itself.

If g takes F to F and the claim respects g, then the cases (F, z) and (F, gz) have one answer. A
sequence of points is skipped only if some such g makes it earlier in dictionary order. The first
of each orbit is never skipped, so any part of the group may be used.
"""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from ...core.function_class import FunctionClass
from ...core.run import ticking

Permutation = tuple[int, ...]

# These bound the time that goes on finding symmetries. Past them, fewer are used.
MOST_STEPS = 1 << 13
MOST_CELLS = 1 << 12
MOST_POINTS = 64


def automorphisms(F: FunctionClass, flips: bool, steps: int) -> set[Permutation]:
    """Permutations of the columns that take F to itself, as far as so many steps find them.

    With ``flips``, the order of the labels may also be reversed in any of the columns.
    """
    count, top = len(F.points), len(F.labels) - 1
    if len(F) * count > MOST_CELLS or count > MOST_POINTS:
        return set()
    versions = [F.codes, np.where(F.codes < 0, -1, top - F.codes)][: 1 + flips]
    columns = [list(dict.fromkeys(tuple(v[:, x].tolist()) for v in versions)) for x in range(count)]

    def extended(keys: list[int], column: tuple[int, ...]) -> list[int]:
        """Each row on the columns so far, as a numeral."""
        return [key * (top + 2) + code + 1 for key, code in zip(keys, column)]

    keys, wanted = [0] * len(F), []
    for column, *_ in columns:
        wanted.append(sorted(keys := extended(keys, column)))
    found: set[Permutation] = set()
    steps = min(steps, MOST_STEPS)

    def extend(images: Permutation, keys: list[int]) -> None:
        nonlocal steps
        if len(images) == count:
            found.add(images)
        for x in ticking(range(count)):
            for column in columns[x] if x not in images and steps > 0 else ():
                steps -= 1
                if sorted(longer := extended(keys, column)) == wanted[len(images)]:
                    extend((*images, x), longer)

    extend((), [0] * len(F))
    return found


def least_sequences(
    count: int, length: int, group: Sequence[Permutation]
) -> Iterator[tuple[int, ...]]:
    """In order, the sequences from ``range(count)`` that none of the permutations makes earlier."""
    stack: list[tuple[tuple[int, ...], Sequence[Permutation]]] = [((), group)]
    while stack:
        prefix, fixing = stack.pop()  # ``fixing`` has those that leave the prefix as it is
        if len(fixing) <= 1 or len(prefix) == length:
            rests = product(range(count), repeat=length - len(prefix))
            yield from (prefix + rest for rest in rests)
            continue
        for x in reversed(range(count)):
            if all(g[x] >= x for g in fixing):
                stack.append(((*prefix, x), [g for g in fixing if g[x] == x]))
