"""Searching ``classes()``, every finite class, by searches of finite spaces.

A claim that has a reduction is settled by one finite search. Any other is searched upward, on more
and more points, and so is never said to hold.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ...core.errors import TooLarge
from ...core.run import Run, Stop
from ..sat.reduction import NoReduction, reduction
from ..spaces.kinds import MAX_POINTS, AllClasses, ClassSpace
from ..wording import span
from .outcomes import Conclusion, conclude_by_reduction, conclude_from_part
from .plan import Options
from .query import Query
from .shrinking import shrink
from .totals import RunningTotals, to_beat

FiniteSearch = Callable[[Query, Options], Conclusion]

SECONDS_WITHOUT_TIMEOUT = 10.0
SECONDS_FOR_AN_OPTIMUM = 60.0
"""A search upward has no end of its own, and nor has one for an optimum that is unbounded."""
SECONDS_FOR_MINIMALITY = 1.0
"""For a smaller example than the reduction gave. The verdict does not depend on it."""
FEW_FUNCTIONS = 8
"""The points that allow at most so many functions are searched first, which takes no time."""


def search_all(query: Query, options: Options, search: FiniteSearch) -> Conclusion:
    if options.checkpoint is not None or options.symmetry is not None:
        raise ValueError("checkpoint= and symmetry= need a number of points, as in classes(6)")
    with Run[Any](query.goal, options.timeout) as run:
        found = _Search(run, query, options, search).conclusion()
        return replace(found, seconds_left=run.remaining())


class _Search:
    def __init__(self, run: Run[Any], query: Query, options: Options, search: FiniteSearch) -> None:
        self.run, self.query, self.options, self.search = run, query, options, search
        self.totals = RunningTotals()
        self.covered = 0  # every class on at most so many points was searched
        self.minimality: str | None = None
        self.notes: list[str] = []
        self.patience = SECONDS_WITHOUT_TIMEOUT if run.remaining() == math.inf else None

    def conclusion(self) -> Conclusion:
        query, totals = self.query, self.totals
        letters = max(len(query.ranges[name].values) for name in query.staged)
        with suppress(Stop):
            if not query.staged[1:] and not query.dependent:
                self.upward(int(math.log(FEW_FUNCTIONS + 0.5, max(2, letters))), None)
            try:
                if not totals.hits and (settled := self.by_reduction()) is not None:
                    return settled
            except NoReduction as error:
                self.notes.append(f"No finite search settles this, since {error}.")
            if not totals.hits:
                self.upward(MAX_POINTS, self.patience)
        if totals.hits and self.minimality is None:
            with suppress(Stop):
                self.reduce_example()
        if self.covered and not totals.hits:
            points = span(tuple(range(1, self.covered + 1)), "point")
            self.notes.append(f"The classes on {points} were searched in full.")
        if self.patience and not totals.hits:
            self.notes.append("Give a timeout to search for longer.")
        return conclude_from_part(query, totals.frozen(), self.minimality, " ".join(self.notes))

    def by_reduction(self) -> Conclusion | None:
        """The conclusion, if it is that there is no example or no better case."""
        query, totals = self.query, self.totals
        endless = query.optimizes and self.patience
        with Run[Any](self.run.name, SECONDS_FOR_AN_OPTIMUM if endless else None) as run:
            while True:
                best = to_beat(query, totals)
                reduced = reduction(run, query, best)
                try:
                    found = self.search(reduced.query, replace(self.options, timeout=run.timeout()))
                except TooLarge:
                    self.notes += [reduced.sentence, "Those classes are too many to search."]
                    return None
                totals.merge(found.totals)
                if totals.hits:
                    return None
                if to_beat(query, totals) != best:
                    continue  # a better case has larger witnesses
                if found.exhausted and to_beat(query, RunningTotals.after(found.totals)) == best:
                    # The first case to attain an optimum came from a smaller space.
                    found = replace(found, totals=replace(found.totals, best=totals.best))
                    return conclude_by_reduction(query, reduced.query, found, reduced.sentence)
                self.notes += [reduced.sentence, "Those classes were not all searched."]
                run.tick()
                return None

    def upward(self, most: int, seconds: float | None) -> None:
        """Search each number of points up to ``most``, each with a share of the time."""
        with Run[Any](self.run.name, seconds) as run:
            for points in self._counts(most):
                run.tick()
                options = replace(self.options, timeout=run.timeout(parts=3), certify=False)
                try:
                    found = self.search(self._on(points), options)
                except TooLarge:
                    return
                self.totals.merge(found.totals)
                next_in_turn = self.covered == points - 1
                if found.totals.hits:
                    del self.totals.hits[:-1]
                    proved = next_in_turn and found.minimality == "proved"
                    self.minimality = "proved" if proved and not self.totals.undecided else None
                    return
                if found.exhausted and next_in_turn:
                    self.covered = points

    def _counts(self, most: int) -> Iterator[int]:
        """Once some number of points is left unfinished, the numbers grow geometrically."""
        points = self.covered + 1
        while points <= most:
            yield points
            points += 1 if self.covered == points else 1 + points // 4

    def _on(self, points: int) -> Query:
        finite = {
            name: ClassSpace((points,), space.values, space.min_size, space.max_size)
            for name, space in self.query.ranges.items()
            if isinstance(space, AllClasses)
        }
        return replace(self.query, ranges=self.query.ranges | finite)

    def reduce_example(self) -> None:
        """Shrink the example, and then look briefly for a smallest one."""
        totals = self.totals
        self.minimality = "local" if shrink(self.run, self.query, totals.hits) else None
        if not self.query.staged[1:]:
            known, minimality, totals.hits = totals.hits, self.minimality, []
            try:
                self.upward(len(known[0][self.query.staged[0]].points), SECONDS_FOR_MINIMALITY)
            finally:
                if self.minimality != "proved":
                    totals.hits, self.minimality = known, minimality
