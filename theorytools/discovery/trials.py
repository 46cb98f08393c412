"""Trying inequalities on more and more classes, and keeping what is known of each.

Only a class on which the quantities were computed here refutes an inequality. A value that the
census stores suggests such a class, and is computed again first.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Any

import numpy as np

from ..atlas import census
from ..claims.language import reals
from ..claims.language.binding import read_statement
from ..claims.language.syntax import parse
from ..claims.search import local_search
from ..claims.search.entry_points import check
from ..claims.search.known_examples import MAX_FUNCTIONS
from ..claims.search.query import read_query, smallness
from ..claims.search.verdicts import Verdict
from ..claims.spaces.kinds import classes
from ..claims.wording import counted, set_text
from ..core.errors import TooLarge, Unfinished
from ..core.function_class import FunctionClass
from ..core.labels import Label
from ..core.run import Run, Stop
from . import relations, samples
from .library import Source, resolved
from .linear import Inequality
from .relations import Relation
from .samples import PATIENT, TIGHT, UNKNOWN, VIOLATED, Sample

BATCH = 16
"""After so many classes, the quantities that no open inequality has are no longer computed."""
LOCAL_STEPS = 300
EXACT_POINTS = 6
"""Past so many points, no exact search for a smaller counterexample would end in time."""


@dataclass
class Trial:
    """What is known of one inequality.

    Beyond ``over``, it held on ``stored`` classes of the census, on those in ``tried``, and on
    ``searched`` cases of its own searches.
    """

    counterexample: FunctionClass | None = None
    minimality: str | None = None
    sources: tuple[Source, ...] | None = None
    verdict: Verdict | None = None
    stored: int = 0
    stored_points: int = 0
    tried: set[FunctionClass] = field(default_factory=set)
    searched: int = 0

    @property
    def is_theorem(self) -> bool:
        return self.sources is not None or self.verdict is not None

    @property
    def was_tried(self) -> bool:
        """Whether it was decided on any class beyond ``over``."""
        return bool(self.stored or self.tried or self.searched)


class Trials:
    """Inequalities between named quantities, on the classes with these values and this premise."""

    def __init__(
        self, quantities: Mapping[str, str], values: Sequence[Label], where: Any = None
    ) -> None:
        self.names, self.texts = list(quantities), list(quantities.values())
        self.nodes = list(map(resolved, self.texts))
        self.values, self.where = values, where
        self.premise = None if where is None else resolved(where)
        self.domain: str | None = None
        if where is not None or tuple(values) != (0, 1):
            self.domain = f"classes with values in {set_text(values)}"
        if where is not None:
            premise = read_statement(where, {"F": "class"}, {"class": "F"})
            self.domain = f"{self.domain} where {premise.title}"
        self.of: dict[Inequality, Trial] = {}
        self._written = list(map(parse, self.texts))
        self._computed: dict[tuple[FunctionClass, int], Any] = {}

    def text(self, inequality: Inequality) -> str:
        return inequality.text(self._written)

    def standing(self, among: Iterable[Inequality] | None = None) -> list[Inequality]:
        among = self.of if among is None else among
        return [x for x in among if self.of[x].counterexample is None]

    def value(self, F: FunctionClass, i: int, seconds: float | None = None) -> Any:
        """Quantity i on F, as computed here, or None. Raises ``Stop`` if it is too slow."""
        if (F, i) not in self._computed:
            self._computed[F, i] = samples.value_in_time(self.nodes[i], F, seconds)
        return self._computed[F, i]

    def admits(self, F: FunctionClass) -> bool:
        with suppress(Stop):
            return self.premise is None or samples.value_in_time(self.premise, F, PATIENT) is True
        return False

    def remember(self, sample: Sample) -> None:
        """Take in values that were computed elsewhere in this call."""
        for i, column in enumerate(sample.columns):
            self._computed |= {(F, i): x for F, x in zip(sample.classes, column)}

    def try_sample(self, run: Run[Any] | None, sample: Sample, is_census: bool = False) -> None:
        """Without a run, it is the sample of ``over``, which is never cut short."""
        points = np.array([len(F.points) for F in sample.classes], int)
        filled = {
            i for i, column in enumerate(sample.columns) if any(x is not None for x in column)
        }
        for inequality in (x for x in self.standing() if filled.issuperset(x.columns)):
            if run is not None:
                run.tick()
            trial, outcomes = self.of[inequality], sample.outcomes(inequality)
            for k in np.flatnonzero(outcomes == VIOLATED):
                F = sample.classes[k]
                values = {i: self.value(F, i) for i in inequality.columns}
                if samples.outcome(inequality, values) == VIOLATED:
                    trial.counterexample = F
                    break
                outcomes[k] = UNKNOWN
            if is_census:
                decided = points[outcomes != UNKNOWN]
                trial.stored, trial.stored_points = len(decided), int(decided.max(initial=0))
            elif run is not None and trial.counterexample is None:
                trial.tried.update(compress(sample.classes, outcomes != UNKNOWN))

    def _needed(self, among: Iterable[Inequality]) -> set[int]:
        return {i for x in self.standing(among) if not self.of[x].is_theorem for i in x.columns}

    def _in_time(self, run: Run[Any], F: FunctionClass, i: int, seconds: float) -> Any:
        run.tick()
        with suppress(Stop):
            return self.value(F, i, seconds)
        return None

    def _sample(
        self, run: Run[Any], listed: list[FunctionClass], needed: Collection[int], seconds: float
    ) -> Sample:
        columns = [
            [self._in_time(run, F, i, seconds) if i in needed else None for F in listed]
            for i in range(len(self.nodes))
        ]
        return Sample(listed, columns)

    def try_classes(
        self,
        run: Run[Any],
        listed: Sequence[FunctionClass],
        among: Collection[Inequality],
        seconds: float = PATIENT,
    ) -> None:
        """Compute on each class the quantities that those of ``among`` that are open have."""
        for start in range(0, len(listed), BATCH):
            if not (needed := self._needed(among := self.standing(among))):
                return
            batch = list(filter(self.admits, listed[start : start + BATCH]))
            self.try_sample(run, self._sample(run, batch, needed, seconds))

    def try_census(self, run: Run[Any], among: Collection[Inequality]) -> None:
        """Use the stored values where there are some, and compute the other quantities."""
        listed = samples.relabelled(census.classes(), self.values)
        if tuple(self.values) != (0, 1) or self.premise is not None:
            self.try_classes(run, [F for F in listed if len(F) <= MAX_FUNCTIONS], among)
            return
        stored = [samples.stored_column(text) for text in self.texts]
        columns = [column or [None] * len(listed) for column in stored]
        missing = [i for i in self._needed(among) if stored[i] is None]
        with suppress(Stop), Run[Any](run.name, 0.8 * run.remaining()) as most:
            for k, F in enumerate(listed):
                for i in missing if len(F) <= MAX_FUNCTIONS else ():
                    columns[i][k] = self._in_time(most, F, i, PATIENT)
        self.try_sample(run, Sample(listed, columns), is_census=True)

    def close_gaps(self, run: Run[Any]) -> None:
        """If a <= b and b <= c stand but a class refutes a <= c, compute b on that class too."""
        count, done = len(self.nodes), set()
        while True:
            stands = np.zeros((count, count), bool)
            for (a, b), inequality in self.pairs().items():
                stands[a, b] = self.of[inequality].counterexample is None
            gaps: dict[FunctionClass, set[int]] = {}
            for a, c in zip(*np.nonzero(stands @ stands & ~stands & ~np.eye(count, dtype=bool))):
                F = self.of[Inequality.between(a, c)].counterexample
                for b in map(int, np.flatnonzero(stands[a] & stands[:, c])):
                    if F is not None and (F, b) not in done:
                        done.add((F, b))
                        gaps.setdefault(F, set()).update((int(a), b, int(c)))
            if not gaps:
                return
            for F in sorted(gaps, key=smallness):
                self.try_sample(run, self._sample(run, [F], gaps[F], PATIENT))

    def pairs(self) -> dict[tuple[int, int], Inequality]:
        numbers = range(len(self.nodes))
        return {(a, b): Inequality.between(a, b) for a in numbers for b in numbers if a != b}

    def _check(self, inequality: Inequality, space: Any, seconds: float, **options: Any) -> Any:
        """The verdict, or None if the search or a quantity refuses the space."""
        with suppress(TooLarge, ValueError):
            return check(self.text(inequality), space, self.where, seconds, **options)
        return None

    def attack(self, run: Run[Any], inequality: Inequality, points: int, seconds: float) -> None:
        """An exact search on one point more than ``over`` has, and a local one on three more."""
        trial = self.of[inequality]
        for more, options in (1, {}), (3, {"method": "local", "local_steps": LOCAL_STEPS}):
            space = classes(points + more, self.values)
            verdict = self._check(inequality, space, seconds / 2, known_examples=False, **options)
            if verdict is not None and verdict.status == "refuted":
                self._refute(run, inequality, verdict.counterexample)
                return
            if verdict is not None:
                trial.searched += verdict.met

    def _refute(self, run: Run[Any], inequality: Inequality, F: FunctionClass) -> None:
        self._replace(inequality, F, None)
        self.try_classes(run, [F], self.of)

    def settle(self, run: Run[Any], inequality: Inequality, seconds: float) -> None:
        """A bound on one quantity may come down to one finite search, for all classes."""
        verdict = self._check(inequality, classes(values=self.values), seconds, certify=True)
        if verdict is not None and verdict.status == "refuted":
            self._refute(run, inequality, verdict.counterexample)
        elif verdict is not None and verdict.status == "holds":
            with suppress(Unfinished):
                verdict.verify()
                self.of[inequality].verdict = verdict

    def minimise(self, inequality: Inequality, seconds: float) -> None:
        """Shrink its counterexample, and then search for a least one."""
        trial = self.of[inequality]
        assert trial.counterexample is not None
        hits: list[Any] = [{"F": trial.counterexample}]
        space = classes(values=self.values, max_points=len(trial.counterexample.points))
        with suppress(Stop, ValueError), Run[Any]("conjecture", seconds) as run:
            query = read_query("check", self.text(inequality), space, self.where, {})
            is_local = local_search.shrink(run, query, hits)
            self._replace(inequality, hits[0]["F"], "local" if is_local else None)
            if (points := len(hits[0]["F"].points)) <= EXACT_POINTS:
                space = classes(values=self.values, max_points=points)
                found = self._check(inequality, space, 0.9 * run.remaining(), known_examples=False)
                if found is not None and found.minimality == "proved":
                    is_least = smallness(found.example) == smallness(hits[0]["F"])
                    self._replace(inequality, hits[0]["F"] if is_least else found.example, "proved")

    def _replace(self, inequality: Inequality, F: FunctionClass, minimality: str | None) -> None:
        values = {i: self.value(F, i) for i in inequality.columns}
        if samples.outcome(inequality, values) == VIOLATED:
            self.of[inequality].counterexample, self.of[inequality].minimality = F, minimality

    def relation(self, inequality: Inequality, over: str | None, first: Sample | None) -> Relation:
        """``over`` describes the first sample, in which equality cases are sought."""
        return replace(self._relation(inequality, over, first), domain=self.domain)

    def _relation(self, inequality: Inequality, over: str | None, first: Sample | None) -> Relation:
        trial, claim = self.of[inequality], self.text(inequality)
        tight: tuple[FunctionClass, ...] = ()
        if first is not None and first.classes:
            outcomes = first.outcomes(inequality)
            tight = tuple(first.classes[k] for k in np.flatnonzero(outcomes == TIGHT))
            if UNKNOWN in outcomes:
                over = f"{over}, but for those on which it could not be decided"
        if (F := trial.counterexample) is not None:
            values = {self.names[i]: reals.outward(self.value(F, i)) for i in inequality.columns}
            found = {"counterexample": F, "values": values, "minimality": trial.minimality}
            return Relation(claim, relations.REFUTED, tight=tight, **found)  # type: ignore[arg-type]
        if trial.is_theorem:
            return Relation(
                claim, relations.THEOREM, trial.sources or (), trial.verdict, tight=tight
            )
        widest = counted(max((len(F.points) for F in trial.tried), default=0), "point")
        stored = counted(trial.stored_points, "point")
        parts = [
            over,
            trial.stored and f"{counted(trial.stored, 'class')} of the census, on at most {stored}",
            trial.tried and f"{counted(len(trial.tried), 'chosen class')} on at most {widest}",
            trial.searched and f"{counted(trial.searched, 'class')} that searches tried",
        ]
        scope = "; ".join(str(part) for part in parts if part)
        status = relations.CONJECTURE if trial.was_tried else relations.UNKNOWN
        tried = trial.stored + len(trial.tried)
        return Relation(claim, status, scope=scope or None, tried=tried, tight=tight)
