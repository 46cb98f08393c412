"""A class that is yet to be chosen, as SAT variables, and the quantities of such a class."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ..core.errors import TooLarge
from ..core.labels import Label, Point
from .formula import FALSE, TRUE, Formula

MAX_GATES = 1 << 21
"""The most gates for one literal. Each costs several Python lists of memory."""

Split = tuple[int, int]
"""The rows on the low side of a cut at one point, and those on the high side."""


class Ladder(NamedTuple):
    """A quantity of an unknown class.

    ``values`` rises and has every value that it can take on a non-empty class. For each but the
    first, ``at_least(k)`` gives a literal for "it is k or more", and ``below(k)`` one for "it is
    less", by default the negation. Each is called only for the k that a claim needs, and once.

    For every class there must be values of the auxiliary variables that satisfy their clauses and
    make true all the literals whose statements hold. So a literal may guess a witness. One that
    can be true without cause costs only time, since every model is recomputed.
    """

    values: Sequence[Any]
    at_least: Callable[[Any], int]
    below: Callable[[Any], int] | None = None


class Circuit:
    """Gates over a formula. A gate is built once however often it is asked for.

    ``tick`` is called as gates are built, and may raise to abandon the work.
    """

    def __init__(self, formula: Formula, tick: Callable[[], None]) -> None:
        self.formula, self.tick = formula, tick
        self._gates: dict[frozenset[int], int] = {}

    def any_of(self, literals: Iterable[int]) -> int:
        """A literal that is true exactly when one of these is."""
        options = set()
        for literal in literals:
            if literal == TRUE or -literal in options:
                return TRUE
            options.add(literal)
        key = frozenset(options - {FALSE})
        if key not in self._gates:
            self.tick()
            self._gates[key] = self.formula.any_of(sorted(key))
        return self._gates[key]

    def all_of(self, literals: Iterable[int]) -> int:
        return -self.any_of(-literal for literal in literals)


class UnknownClass:
    """Some of a pool of functions. A set of the pool's functions is an integer: bit i for row i.

    Attributes
    ----------
    circuit
        Where gates go. ``circuit.formula`` takes any other clauses.
    codes, points, labels
        The pool, as in ``FunctionClass``. It has -1 for ``STAR``.
    members
        For each row, the literal that says that the class has it. Rows share one only if the class
        must be invariant under a group of point permutations, and they are in one orbit.
    everything
        The set of all rows.
    """

    def __init__(
        self,
        circuit: Circuit,
        codes: np.ndarray,
        points: tuple[Point, ...],
        labels: tuple[Label, ...],
        members: Sequence[int],
    ) -> None:
        self.circuit, self.codes, self.points, self.labels = circuit, codes, points, labels
        self.members = list(members)
        self.everything = (1 << len(codes)) - 1
        self.is_partial = bool((codes < 0).any())
        self._some: dict[int, int] = {0: FALSE}
        self._having = [
            {code: _bitset(column == code) for code in range(-1, len(labels))} for column in codes.T
        ]

    def having(self, column: int, codes: Iterable[int]) -> int:
        """The set of the rows that have one of these codes in this column."""
        return sum(self._having[column][code] for code in set(codes))

    @property
    def sides(self) -> list[list[int]]:
        """For each point, the rows with each label."""
        return [[having[code] for code in range(len(self.labels))] for having in self._having]

    def require_gates(self, count: int, statement: str) -> None:
        """Refuse at once a literal that would take about so many gates to build."""
        if count > MAX_GATES:
            raise TooLarge(
                f"a SAT formula for {statement} on {len(self.points)} points would have about "
                f"10^{math.log10(count):.0f} gates, and the limit is {MAX_GATES:,}"
            )

    def some(self, rows: int) -> int:
        """The literal that says that the class has one of these rows."""
        if rows not in self._some:
            if rows.bit_count() == 1:
                self._some[rows] = self.members[rows.bit_length() - 1]
            elif len(self.members) > 1 << 8:
                flags = np.frombuffer(rows.to_bytes(len(self.members) // 8 + 1, "little"), np.uint8)
                listed = np.flatnonzero(np.unpackbits(flags, bitorder="little")).tolist()
                self._some[rows] = self.circuit.any_of(self.members[row] for row in listed)
            else:
                # Cutting at a point gives parts that many other sets share.
                cuts = ([rows & side for side in sides.values()] for sides in self._having)
                parts = next(parts for parts in cuts if rows not in parts)
                self._some[rows] = self.circuit.any_of(map(self.some, parts))
        return self._some[rows]


def _bitset(flags: np.ndarray) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little"), "little")


def size(F: UnknownClass) -> Ladder:
    counters: list[list[int]] = [[TRUE]]

    def at_least(k: int) -> int:
        if k >= len(counters[-1]):
            # A counter's size grows with its limit, so a large pool gets one only as far as needed.
            limit = len(F.members) if len(F.members) <= 1 << 7 else min(len(F.members), 2 * k)
            counters.append(F.circuit.formula.counter(F.members, limit))
        return counters[-1][k]

    return Ladder(range(1, len(F.members) + 1), at_least)


def gap_cuts(
    labels: Sequence[Label], far_apart: Callable[[Label, Label], bool]
) -> list[tuple[range, range]]:
    """The ways to cut the codes into low and high ones whose labels are far enough apart."""
    count = len(labels)
    firsts = {}  # for each first high label, the last low one: a narrower cut is never better
    for low in range(count):
        highs = [high for high in range(low + 1, count) if far_apart(labels[low], labels[high])]
        if highs:
            firsts[highs[0]] = low
    return [(range(low + 1), range(high, count)) for high, low in firsts.items()]


def gap_splits(F: UnknownClass, far_apart: Callable[[Label, Label], bool]) -> list[list[Split]]:
    """For each point, the rows on the two sides of each of those cuts."""
    cuts, points = gap_cuts(F.labels, far_apart), range(len(F.points))
    return [[(F.having(x, low), F.having(x, high)) for low, high in cuts] for x in points]


def shattered_tree(F: UnknownClass, splits: list[list[Split]]) -> Ladder:
    """The greatest depth of a tree of splits with a function at every leaf."""
    gates, every = F.circuit, [split for at_point in splits for split in at_point]

    @cache
    def reaches(rows: int, depth: int) -> int:
        if depth == 0:
            return F.some(rows)
        gates.tick()
        cuts = [(rows & low, rows & high) for low, high in every if rows & low and rows & high]
        if len(cuts) < depth:
            return FALSE  # no split comes twice on a path
        return gates.any_of(gates.all_of(reaches(side, depth - 1) for side in cut) for cut in cuts)

    return Ladder(range(len(every) + 1), lambda depth: reaches(F.everything, depth))


def shattered_set(F: UnknownClass, splits: list[list[Split]]) -> Ladder:
    """The most points, with a split at each, for which every pattern of sides has a function."""
    gates = F.circuit

    def extensions(choices: list[list[int]], start: int, k: int) -> Iterator[list[int]]:
        """The cells of each way to add k later points to one of the choices, if none is empty."""
        if k == 0:
            yield from choices
            return
        for x in range(start, len(splits) - k + 1):
            gates.tick()
            cut = (
                [cell & side for cell in cells for side in split]
                for cells in choices
                for split in splits[x]
            )
            # A cell is yet to be cut into 2**(k - 1), each with a row of the pool.
            kept = [cells for cells in cut if min(map(int.bit_count, cells)) >= 1 << (k - 1)]
            if kept:
                yield from extensions(kept, x + 1, k - 1)

    def at_least(k: int) -> int:
        return gates.any_of(
            gates.all_of(map(F.some, cells)) for cells in extensions([[F.everything]], 0, k)
        )

    return Ladder(range(len(splits) + 1), at_least)
