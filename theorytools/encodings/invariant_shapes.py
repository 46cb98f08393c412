"""Trees and patterns in an unknown class that a group leaves unchanged.

The class has a variable for each orbit of functions. The subclasses on two sides in one orbit are
then images of each other, so they share their gates, and the formula shrinks by the group's order.
No proof rests on these clauses.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import cache, reduce
from itertools import combinations, permutations, product
from operator import and_
from typing import NamedTuple

from .bitsets import members
from .formula import FALSE
from .table_shapes import Pattern, Tree
from .unknown_class import Ladder, UnknownClass
from .unknown_table import Side

Subcube = tuple[int, ...]
"""For each point, the set of the codes that a function may have there."""
FREE = -1
"""At a point where it may have any code, or ``STAR``."""


class Move(NamedTuple):
    """Takes f to the function with ``f[order[x]]`` at x, or its opposite if x is ``flipped``."""

    order: Sequence[int]
    flipped: Sequence[int] = ()


class InvariantShapes:
    """The shapes must be plain. Points may be flipped only if that leaves a shape's value alone."""

    def __init__(self, F: UnknownClass, generators: Sequence[Move]) -> None:
        self.F, self.gates, self.generators = F, F.circuit, generators
        self.whole: Subcube = (FREE,) * len(F.points)
        self._literals: dict[tuple[Tree, int] | None, dict[Subcube, int]] = {}
        self._having = cache(lambda x, codes: F.having(x, members(codes)))
        top = len(F.labels) - 1
        self._opposite = cache(
            lambda codes: codes if codes == FREE else sum(1 << top - c for c in members(codes))
        )

    def ladder(self, shape: Tree | Pattern) -> Ladder | None:
        if shape.most is None:
            return None
        if isinstance(shape, Tree):
            return Ladder(range(shape.most + 1), lambda k: self._tree(shape, self.whole, k))
        return Ladder(range(shape.most + 1), lambda k: self._pattern(shape, k))

    def _orbit(self, subcube: Subcube) -> list[Subcube]:
        orbit, seen = [subcube], {subcube}
        for member in orbit:
            for order, flipped in self.generators:
                image = [member[x] for x in order]
                for x in flipped:
                    image[x] = self._opposite(image[x])
                if (moved := tuple(image)) not in seen:
                    orbit.append(moved)
                    seen.add(moved)
        return orbit

    def _some(self, subcube: Subcube | None) -> int:
        """The literal for "the class has a function here"."""
        if subcube is None:
            return FALSE
        known = self._literals.setdefault(None, {})
        if subcube not in known:
            rows = (self._having(x, codes) for x, codes in enumerate(subcube) if codes != FREE)
            literal = self.F.some(reduce(and_, rows, self.F.everything))
            known.update(dict.fromkeys(self._orbit(subcube), literal))
        return known[subcube]

    def _tree(self, shape: Tree, subcube: Subcube | None, depth: int) -> int:
        """The literal for "the functions here shatter a tree of this depth"."""
        if depth == 0 or subcube is None:
            return self._some(subcube)
        known = self._literals.setdefault((shape, depth), {})
        if subcube not in known:
            self.gates.tick()
            splits = ([_within(subcube, [side]) for side in node] for node in shape.nodes)
            literal = self.gates.any_of(
                self.gates.all_of(self._tree(shape, part, depth - 1) for part in parts)
                for parts in splits
                if None not in parts
            )
            known.update(dict.fromkeys(self._orbit(subcube), literal))
        return known[subcube]

    def _pattern(self, shape: Pattern, k: int) -> int:
        points = range(len(self.whole))
        firsts = [x for x in points if x == self._least_image(x)]
        each = len(shape.nodes) // len(points)
        count = (math.comb if shape.unordered else math.perm)(len(points) - 1, k - 1)
        branches = shape.branches(k)
        self.F.require_gates(len(firsts) * count * each**k * len(branches), "a pattern")
        return self.gates.any_of(
            self.gates.all_of(
                self._some(_within(self.whole, list(map(shape.side, numbers, branch))))
                for branch in branches
            )
            for numbers in self._witnesses(shape, k, firsts)
        )

    def _witnesses(self, shape: Pattern, k: int, firsts: list[int]) -> Iterator[tuple[int, ...]]:
        """A node for each slot. The group can take the first to the least point of its orbit."""
        points = range(len(self.whole))
        at = [[n for n, point in enumerate(shape.groups) if point == x] for x in points]
        choose = combinations if shape.unordered else permutations
        for first in firsts:
            for others in choose([x for x in points if x != first], k - 1):
                self.gates.tick()
                yield from product(at[first], *(at[x] for x in others))

    def _least_image(self, point: int) -> int:
        orbit = [point]
        for x in orbit:
            orbit += {move.order[x] for move in self.generators} - set(orbit)
        return min(orbit)


def _within(subcube: Subcube, sides: Sequence[Side]) -> Subcube | None:
    """The part of a subcube that is on all of these sides, or None if it is empty."""
    part = list(subcube)
    for side in sides:
        for x, codes in side:
            part[x] &= codes
    return None if 0 in part else tuple(part)
