"""The star number, the threshold dimension and the dual VC dimension of an unknown class."""

from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import combinations, permutations, product
from math import comb, factorial, perm
from operator import and_

from .bitsets import members
from .unknown_class import Ladder, UnknownClass


def _fitting(F: UnknownClass, sides: Iterable[int]) -> int:
    """The literal that says that some function is on all of these sides."""
    return F.some(reduce(and_, sides, F.everything))


def stars(F: UnknownClass) -> Ladder:
    """Some sample is fitted, and so is each sample that differs from it in one example."""
    gates, sides = F.circuit, F.sides

    def is_star(sample: Sequence[int]) -> int:
        gates.tick()
        # No example is left to change at the last place, which gives the centre.
        return gates.all_of(
            _fitting(F, (~side if j == i else side for j, side in enumerate(sample)))
            for i in range(len(sample) + 1)
        )

    def at_least(k: int) -> int:
        F.require_gates(comb(len(sides), k) * len(F.labels) ** k * k, f"stars of size {k}")
        return gates.any_of(
            is_star(sample) for points in combinations(sides, k) for sample in product(*points)
        )

    return Ladder(range(len(F.points) + 1), at_least)


def thresholds(F: UnknownClass) -> Ladder:
    """On some k points of a binary class, the traces have a chain from all 0 to all 1."""
    gates, sides = F.circuit, F.sides

    def has_chain(points: Sequence[int]) -> int:
        gates.tick()
        # For each set of these points: it is a trace, and a chain of traces leads up to it.
        reached: list[int] = []
        for ones in range(1 << len(points)):
            trace = _fitting(F, (sides[x][ones >> i & 1] for i, x in enumerate(points)))
            below = gates.any_of(reached[ones ^ 1 << i] for i in members(ones))
            reached.append(gates.all_of([trace, below]) if ones else trace)
        return reached[-1]

    def at_least(k: int) -> int:
        F.require_gates(3 * comb(len(sides), k) << k, f"threshold >= {k}")
        return gates.any_of(map(has_chain, combinations(range(len(sides)), k)))

    return Ladder(range(len(sides) + 1), at_least)


def dual_shattering(F: UnknownClass) -> Ladder:
    """Some 2**k points, numbered by k bits, have for each bit a function that equals it."""
    gates, sides = F.circuit, F.sides

    def spells(points: Sequence[int], k: int) -> int:
        gates.tick()
        return gates.all_of(
            _fitting(F, (sides[x][number >> i & 1] for number, x in enumerate(points)))
            for i in range(k)
        )

    def at_least(k: int) -> int:
        F.require_gates(perm(len(sides), 1 << k) // factorial(k) * k, f"dual_vc >= {k}")
        # The order of the functions is free, so the points with one bit set may rise.
        return gates.any_of(
            spells(points, k)
            for points in permutations(range(len(sides)), 1 << k)
            if all(points[1 << i] < points[2 << i] for i in range(k - 1))
        )

    most = len(sides).bit_length() - 1
    return Ladder(range(min(most, 0), (most if len(F.labels) == 2 else min(most, 0)) + 1), at_least)
