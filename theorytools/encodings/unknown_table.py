"""A class that is yet to be chosen, as a table with SAT variables for each cell.

Rows may repeat, and the class is the set of rows. So a table of m rows stands for every non-empty
class of at most m functions.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import reduce
from itertools import pairwise
from operator import and_
from typing import NamedTuple

from .formula import FALSE, TRUE
from .unknown_class import Circuit

Side = tuple[tuple[int, int], ...]
"""What a function may have to match: pairs of a column and a set of codes, with bit c for code c.

The columns rise. ``STAR`` has the code -1, and matches nothing.
"""

Rows = Sequence[Sequence[int]]
"""The codes of a table that has been chosen."""

Lemma = tuple[int, ...]
"""Names some clauses that follow from a bound, in terms that the bound's encoding sets."""


def meet(sides: Iterable[Side]) -> Side | None:
    """The side of the functions that are on all of these, or None if there can be none."""
    allowed: dict[int, int] = {}
    for side in sides:
        for x, codes in side:
            allowed[x] = allowed.get(x, -1) & codes
    return tuple(sorted(allowed.items())) if all(allowed.values()) else None


class UnknownTable:
    """``cells[r][x][c]`` is the literal for "row r has code c in column x". ``STAR`` comes last."""

    room = 1
    """By this factor more clauses than usual are written out at once, in place of lemmas."""

    def __init__(self, gates: Circuit, cells: list[list[list[int]]], labels: int) -> None:
        self.gates, self.formula, self.cells, self.labels = gates, gates.formula, cells, labels
        self.rows, self.columns = range(len(cells)), range(len(cells[0]))
        self.letters = len(cells[0][0])
        self._matching: dict[tuple[int, int], list[int]] = {}
        self._absent: dict[Side | None, int] = {None: TRUE, (): FALSE}
        self._present: dict[Side | None, int] = {None: FALSE, (): TRUE}
        self._differ: dict[tuple[int, int], list[int]] = {}
        self._on_tree: UnknownTable | None = None
        self.asks: list[list[int]] = []

    @classmethod
    def blank(
        cls, gates: Circuit, height: int, width: int, labels: int, letters: int
    ) -> UnknownTable:
        """A table of new variables. It has one more letter than labels if it may be partial."""
        formula = gates.formula

        def cell() -> list[int]:
            if letters == 2:
                return [-(one := formula.variable()), one]
            literals = [formula.variable() for _ in range(letters)]
            formula.add(literals)
            formula.at_most(1, literals)
            return literals

        return cls(gates, [[cell() for _ in range(width)] for _ in range(height)], labels)

    def transposed(self) -> UnknownTable:
        """The dual class, on the same variables."""
        return UnknownTable(self.gates, list(map(list, zip(*self.cells))), self.labels)

    def on_tree(self, depth: int) -> UnknownTable:
        """The table with a column for each node of the one unknown tree, level by level.

        ``asks[v][x]`` is then the literal for "node v has the point of column x".
        """
        if self._on_tree is None:
            formula, nodes = self.formula, (1 << depth) - 1
            self._on_tree = self.blank(self.gates, len(self.rows), nodes, self.labels, self.letters)
            self.asks = [[formula.variable() for _ in self.columns] for _ in range(nodes)]
            for node, points in enumerate(self.asks):
                formula.add(points)
                formula.at_most(1, points)
                for row, values in zip(self.cells, self._on_tree.cells):
                    for asked, cell in zip(points, row):
                        for a, b in zip(cell, values[node]):
                            formula.add([-asked, -a, b])
        return self._on_tree

    def some_rows(self, count: int) -> UnknownTable:
        """A new table, each of whose rows must be a row of this one."""
        part = self.blank(self.gates, count, len(self.columns), self.labels, self.letters)
        for copy in part.cells:
            self.formula.add([self.copies(row, copy) for row in self.cells])
        return part

    def copies(self, row: list[list[int]], other: list[list[int]]) -> int:
        """A literal that implies that two rows of cells are equal."""
        equal = self.formula.variable()
        for cell, other_cell in zip(row, other):
            for a, b in zip(cell, other_cell):
                self.formula.add([-equal, -a, b])
        return equal

    def matching(self, x: int, codes: int) -> list[int]:
        """For each row, the literal for "it has one of these codes in column x"."""
        if (x, codes) not in self._matching:
            wanted = [code for code in range(self.labels) if codes >> code & 1]
            self._matching[x, codes] = [
                self.gates.any_of(row[x][code] for code in wanted) for row in self.cells
            ]
        return self._matching[x, codes]

    def absent(self, side: Side | None) -> int:
        """A literal that implies that no row is on this side."""
        if side not in self._absent:
            assert side is not None
            self.gates.tick()
            literal = self._absent[side] = self.formula.variable()
            misses = [[-match for match in self.matching(x, codes)] for x, codes in side]
            self.formula.clauses += map(list, zip([-literal] * len(self.rows), *misses))
        return self._absent[side]

    def present(self, side: Side | None) -> int:
        """A literal that implies that some row is on this side."""
        if side not in self._present:
            assert side is not None
            matches = zip(*(self.matching(x, codes) for x, codes in side))
            self._present[side] = self.gates.any_of([self.gates.all_of(row) for row in matches])
        return self._present[side]

    def differ(self, r: int, s: int) -> list[int]:
        """For each column, the literal for "rows r and s differ there"."""
        key = min(r, s), max(r, s)
        if key not in self._differ:
            gates = self.gates
            self._differ[key] = [
                gates.any_of([gates.all_of([a, -b]) for a, b in zip(cell, other)])
                for cell, other in zip(self.cells[r], self.cells[s])
            ]
        return self._differ[key]

    def distinct(self, r: int, s: int) -> int:
        return self.gates.any_of(self.differ(r, s))

    def sort(self, rows: Sequence[int], columns: Sequence[int]) -> None:
        """Require these rows to rise in dictionary order, and these columns too.

        Of all the ways to permute them, the one that is first when read row by row does both
        (Flener and others, "Breaking row and column symmetries in matrix models").
        """
        for lines, chosen in (self.cells, rows), (self.transposed().cells, columns):
            words = [[bit for cell in lines[i] for bit in cell[1:]] for i in chosen]
            for first, second in pairwise(words):
                self.formula.no_later(first, second)

    def read(self, model: frozenset[int]) -> list[tuple[int, ...]]:
        """The codes of each row in a model."""
        codes = [*range(self.labels), -1]
        return [
            tuple(code for cell in row for code, literal in zip(codes, cell) if literal in model)
            for row in self.cells
        ]

    def exclude(self, functions: Rows, nodes: Sequence[int] = ()) -> None:
        """Require the class to differ from these functions, or the tree from these nodes."""
        gates = self.gates
        equal = [
            [gates.all_of(cell[code] for cell, code in zip(row, f)) for f in functions]
            for row in self.cells
        ]
        other_tree = [-points[x] for points, x in zip(self.asks, nodes, strict=True)]
        self.formula.add([*(-gates.any_of(line) for line in (*equal, *zip(*equal))), *other_tree])


class ChosenTable:
    """The table in a model. A set of its rows is an integer, with bit r for row r."""

    def __init__(self, rows: Rows, model: frozenset[int]) -> None:
        self.rows, self.model = rows, model
        self.everything = (1 << len(rows)) - 1
        self._having: list[dict[int, int]] = [{} for _ in rows[0]]
        for r, row in enumerate(rows):
            for having, code in zip(self._having, row):
                having[code] = having.get(code, 0) | 1 << r

    def on(self, side: Side) -> int:
        """The rows that are on this side."""
        matches = (
            sum(rows for code, rows in self._having[x].items() if code >= 0 and codes >> code & 1)
            for x, codes in side
        )
        return reduce(and_, matches, self.everything)


class Lemmas:
    """Clauses of a bound that are too many to write out, and are added as models break them.

    A saved proof lists the lemmas that it uses, so ``add`` must be sound for any tuple that it
    accepts. It raises ``ValueError`` or ``IndexError`` for the others.
    """

    def broken(self, chosen: ChosenTable) -> Iterator[Lemma]:
        """Lemmas that this model breaks. There is one unless its class meets the bound."""
        raise NotImplementedError

    def add(self, lemma: Lemma) -> None:
        raise NotImplementedError


class Placement(NamedTuple):
    """Where a witness may be put, by reordering the table.

    Its functions are the first ``rows`` rows, and ``columns`` has the column of some of its slots.
    ``movable`` says that it is still a witness in this place if the other columns are reordered.
    """

    rows: int = 0
    columns: Mapping[int, int] = {}
    movable: bool = True


class TableEncoding:
    """A quantity of the classes on given points and labels, whose values are whole and at least 0.

    ``most`` is its largest value, if that is known. Both bounds are for k from 1 up. Each adds
    clauses that can be satisfied just if the table's class meets the bound, once its lemmas join.
    """

    most: int | None

    def least_rows(self, k: int) -> int:
        """A number of functions that every class with the value k or more has."""
        return 1

    def placement(self, k: int, renaming: bool, copying: bool) -> Placement:
        """``renaming`` allows it to reorder the points, and ``copying`` to repeat them too."""
        return Placement()

    def at_least(self, table: UnknownTable, k: int, placement: Placement) -> Lemmas | None:
        raise NotImplementedError

    def below(self, table: UnknownTable, k: int) -> Lemmas | None:
        raise NotImplementedError

    def forbidden_traces(self, k: int) -> dict[int, list[int]]:
        """The sets of patterns that a binary class with a value below k has on no m points.

        The keys are the numbers m. A set of patterns has bit p for the pattern whose bits are p.
        They only guide a local search, so some or all may be left out.
        """
        return {}


def picked(lemma: Iterable[int], count: int) -> list[int]:
    """The entries of a lemma, which must be different numbers below ``count``."""
    numbers = list(lemma)
    if len(set(numbers) & set(range(count))) != len(numbers):
        raise ValueError("a lemma has a number twice, or one that is out of range")
    return numbers
