"""The hollow star number of an unknown table, and whether it is ample. The class is total."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import product

from .formula import FALSE, TRUE
from .unknown_table import (
    ChosenTable,
    Lemma,
    Lemmas,
    Placement,
    Rows,
    TableEncoding,
    UnknownTable,
    meet,
    picked,
)

Finder = Callable[[Rows], Sequence[int]]
"""Gives the witness of an ordinary search on a chosen table, as a lemma. It is empty for none."""


class HollowStars(TableEncoding):
    """An example is numbered ``column * labels + code``. ``largest`` finds a hollow star."""

    def __init__(self, width: int, largest: Finder) -> None:
        self.most, self.largest = max(width, 2), largest

    def least_rows(self, k: int) -> int:
        return k

    def at_least(self, table: UnknownTable, k: int, placement: Placement) -> None:
        formula, gates = table.formula, table.gates
        examples = list(product(table.columns, range(table.labels)))
        sample = [formula.variable() for _ in examples]
        formula.at_least(k, sample)
        alone = []
        for row in table.cells:
            wrong = [gates.all_of([used, -row[x][y]]) for used, (x, y) in zip(sample, examples)]
            _, once, twice = formula.counter(wrong, 2)
            formula.add([once])
            alone.append([gates.all_of([here, -twice]) for here in wrong])
        for used, functions in zip(sample, zip(*alone)):
            formula.implies(used, functions)

    def below(self, table: UnknownTable, k: int) -> Lemmas:
        return _NoHollowStar(table, k, self.largest)


class _NoHollowStar(Lemmas):
    def __init__(self, table: UnknownTable, k: int, largest: Finder) -> None:
        self.table, self.k, self.largest = table, k, largest

    def add(self, lemma: Lemma) -> None:
        table = self.table
        numbers = picked(lemma, len(table.columns) * table.labels)
        if len(numbers) < self.k:
            raise ValueError("a lemma has too few examples")
        sides = [((n // table.labels, 1 << n % table.labels),) for n in numbers]
        but_one = (meet(sides[:i] + sides[i + 1 :]) for i in range(len(sides)))
        table.formula.add([table.present(meet(sides)), *map(table.absent, but_one)])

    def broken(self, chosen: ChosenTable) -> Iterator[Lemma]:
        if len(star := self.largest(chosen.rows)) >= self.k:
            yield tuple(star)


class Ample(TableEncoding):
    """1 if a binary class is ample. ``loose`` finds a set that is shattered, but not strongly."""

    most = 1

    def __init__(self, loose: Finder) -> None:
        self.loose = loose

    def at_least(self, table: UnknownTable, k: int, placement: Placement) -> Lemmas:
        return _StronglyShattered(table, self.loose)

    def below(self, table: UnknownTable, k: int) -> None:
        """Some face of the cube meets the class in a proper part that is closed under antipodes.

        That is so just if it is not ample (Lawrence, "Lopsided sets and orthant-intersection by
        convex sets"). The face is given by its free points and a vertex that the class lacks.
        """
        formula, gates = table.formula, table.gates
        free = [formula.variable() for _ in table.columns]
        vertex = [formula.variable() for _ in table.columns]
        inside = []
        for r, row in enumerate(table.cells):
            off = [
                gates.any_of([gates.all_of([one, -v]), gates.all_of([zero, v])])
                for (zero, one), v in zip(row, vertex)
            ]
            formula.add(off)
            inside.append(gates.all_of(gates.any_of([f, -o]) for f, o in zip(free, off)))
            antipodes = [formula.variable() for _ in table.rows]
            formula.implies(inside[r], antipodes)
            for s, antipode in enumerate(antipodes):
                for is_free, differ in zip(free, table.differ(r, s)):
                    formula.implies([antipode, is_free], differ)
                    formula.implies([antipode, differ], is_free)
        formula.add(inside)


class _StronglyShattered(Lemmas):
    """A lemma is a set of points. If it is shattered, the class has a whole cube on it."""

    def __init__(self, table: UnknownTable, loose: Finder) -> None:
        self.table, self.loose = table, loose

    def add(self, lemma: Lemma) -> None:
        table, formula = self.table, self.table.formula
        points = picked(lemma, len(table.columns))
        if 1 << len(points) > len(table.rows):
            raise ValueError("a lemma has more points than the table can shatter")
        cube, patterns = formula.variable(), list(product((0, 1), repeat=len(points)))
        sides = (meet(((x, 1 << y),) for x, y in zip(points, labels)) for labels in patterns)
        formula.add([cube, *map(table.absent, sides)])
        corner = [[-(one := formula.variable()), one] for _ in table.columns]
        for labels in patterns:
            for x, y in zip(points, labels):
                corner[x] = [FALSE, TRUE] if y else [TRUE, FALSE]
            formula.implies(cube, [table.copies(row, corner) for row in table.cells])

    def broken(self, chosen: ChosenTable) -> Iterator[Lemma]:
        if points := self.loose(chosen.rows):
            yield tuple(points)
