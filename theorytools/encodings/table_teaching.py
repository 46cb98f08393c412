"""The size and the teaching dimensions of an unknown table, which compare its rows in pairs."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import combinations

from .formula import TRUE
from .unknown_table import (
    ChosenTable,
    Lemma,
    Lemmas,
    Placement,
    TableEncoding,
    UnknownTable,
    picked,
)


class Size(TableEncoding):
    def __init__(self, most: int) -> None:
        self.most = most

    def least_rows(self, k: int) -> int:
        return k

    def at_least(self, table: UnknownTable, k: int, placement: Placement) -> None:
        firsts = [table.gates.all_of(table.distinct(r, s) for s in range(r)) for r in table.rows]
        table.formula.at_least(k, firsts)

    def below(self, table: UnknownTable, k: int) -> None:
        raise NotImplementedError("a table of k - 1 rows has no more functions")


class Teaching(TableEncoding):
    """``kind`` is "worst", "best" or "recursive". The class is total."""

    def __init__(self, width: int, kind: str) -> None:
        self.most, self.kind = width, kind

    def least_rows(self, k: int) -> int:
        # Showing a rarest label at least halves the class, so some function needs log2 of its size.
        return k + 1 if self.kind == "worst" else 1 << k

    def at_least(self, table: UnknownTable, k: int, placement: Placement) -> Lemmas:
        """Some rows are hard: k - 1 points do not tell one of them from all of its rivals."""
        every = [TRUE for _ in table.rows]
        hard = every if self.kind == "best" else [table.formula.variable() for _ in table.rows]
        table.formula.add(hard)
        # The recursive dimension is the largest best case of a subclass.
        return _NoTeachingSet(table, k - 1, hard, hard if self.kind == "recursive" else every)

    def below(self, table: UnknownTable, k: int) -> Lemmas | None:
        """Each row has a set of fewer than k points, which tells it from some other rows."""
        formula, gates, tells = table.formula, table.gates, {}
        for r in table.rows:
            shown = [formula.variable() for _ in table.columns]
            formula.at_most(k - 1, shown)
            for s in table.rows:
                parted = [gates.all_of(pair) for pair in zip(shown, table.differ(r, s))]
                tells[r, s] = gates.any_of([*parted, -table.distinct(r, s)])
        if self.kind == "recursive":
            order = _NoCycle(table, tells)
            for pair in combinations(table.rows, 2):
                order.add(pair)
            return order
        taught = [gates.all_of(tells[r, s] for s in table.rows) for r in table.rows]
        formula.add([gates.any_of(taught) if self.kind == "best" else gates.all_of(taught)])
        return None


class _NoTeachingSet(Lemmas):
    """A lemma is a row, and then the points that fail to teach it if it is hard."""

    def __init__(self, table: UnknownTable, size: int, hard: list[int], rivals: list[int]) -> None:
        self.table, self.size, self.hard, self.rivals = table, size, hard, rivals

    def add(self, lemma: Lemma) -> None:
        table = self.table
        (r,), points = picked(lemma[:1], len(table.rows)), picked(lemma[1:], len(table.columns))
        if len(points) > self.size:
            raise ValueError("a lemma has too many points")
        confused = [
            table.gates.all_of(
                [self.rivals[s], table.distinct(r, s), *(-table.differ(r, s)[x] for x in points)]
            )
            for s in table.rows
        ]
        table.formula.implies(self.hard[r], confused)

    def broken(self, chosen: ChosenTable) -> Iterator[Lemma]:
        rivals = [g for g, rival in zip(chosen.rows, self.rivals) if rival in chosen.model]
        for r, f in enumerate(chosen.rows):
            if self.hard[r] in chosen.model:
                gaps = [{x for x in self.table.columns if f[x] != g[x]} for g in rivals if g != f]
                if (points := _hitting(gaps, self.size, self.table.gates.tick)) is not None:
                    yield r, *sorted(points)


def _hitting(sets: Sequence[set[int]], size: int, tick: Callable[[], None]) -> Lemma | None:
    """At most so many points, of which each set has one."""
    if not sets or not size:
        return None if sets else ()
    tick()
    smallest = min(sets, key=len)
    for x in sorted(smallest):
        if (rest := _hitting([s for s in sets if x not in s], size - 1, tick)) is not None:
            return x, *rest
    return None


class _NoCycle(Lemmas):
    """A lemma is a cycle of rows. The first of them to be taught is told from the next."""

    def __init__(self, table: UnknownTable, tells: dict[tuple[int, int], int]) -> None:
        self.table, self.tells = table, tells

    def add(self, lemma: Lemma) -> None:
        first, *others = picked(lemma, len(self.table.rows))
        self.table.formula.add(self.tells[step] for step in zip(lemma, [*others, first]))

    def broken(self, chosen: ChosenTable) -> Iterator[Lemma]:
        rows = self.table.rows
        earlier = {r: [s for s in rows if self.tells[r, s] not in chosen.model] for r in rows}
        try:
            TopologicalSorter(earlier).prepare()
        except CycleError as error:
            yield tuple(error.args[1][:0:-1])  # it lists each row before one that waits for it
