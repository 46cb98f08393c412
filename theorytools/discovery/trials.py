"""Trying inequalities on more and more classes, and keeping what is known of each.

Only a class on which the quantities were computed here refutes an inequality. A value that the
census stores suggests such a class, and is computed again first.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress, groupby, permutations
from typing import Any

import numpy as np

from ..atlas import census
from ..claims.language import reals
from ..claims.language.binding import about_class
from ..claims.language.syntax import parse
from ..claims.search.entry_points import check
from ..claims.search.known_examples import MAX_FUNCTIONS
from ..claims.search.query import read_query, smallness
from ..claims.search.shrinking import shrink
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
SWEPT_POINTS, BATCHED_POINTS = 4, 5
"""Up to so many points, all the classes are few, and a class is small enough for a batch."""
STRIKES = 2
"""A quantity is not tried on a class if it was too slow on so many that are no larger."""


@dataclass
class Trial:
    """What is known of one inequality.

    Beyond ``over``, it held on ``stored`` classes of the census, on those in ``tried``, and on
    ``searched`` cases of its own searches. ``points`` is the most that any of these has.
    If it has ``through``, then the values of that inequality were computed on the counterexample
    in place of its own, and ``sources`` are the theorems by which it implies that one.
    """

    counterexample: FunctionClass | None = None
    minimality: str | None = None
    sources: tuple[Source, ...] | None = None
    verdict: Verdict | None = None
    stored: int = 0
    points: int = 0
    tried: set[FunctionClass] = field(default_factory=set)
    searched: int = 0
    through: Inequality | None = None

    @property
    def is_theorem(self) -> bool:
        return self.through is None and (self.sources is not None or self.verdict is not None)

    @property
    def was_tried(self) -> bool:
        """Whether it was decided on any class beyond ``over``."""
        return bool(self.stored or self.tried or self.searched)


class Trials:
    """Inequalities between named quantities, on the classes with these values and this premise.

    At first they are ``a <= b`` for each of ``pairs``: all, or those that have the ``focus``.
    """

    def __init__(
        self, quantities: Mapping[str, str], values: Sequence[Label], where: Any, focus: str | None
    ) -> None:
        self.names, self.texts = list(quantities), list(quantities.values())
        self.nodes = list(map(resolved, self.texts))
        self.values, self.where = values, where
        self.premise = None if where is None else resolved(where)
        self.domain: str | None = None
        if where is not None or tuple(values) != (0, 1):
            self.domain = f"classes with values in {set_text(values)}"
        if where is not None:
            self.domain = f"{self.domain} where {about_class(where).title}"
        self.focus = None if focus is None else self.names.index(focus)
        self.pairs = {
            pair: Inequality.between(*pair)
            for pair in permutations(range(len(self.nodes)), 2)
            if self.focus in (None, *pair)
        }
        self.of = {inequality: Trial() for inequality in self.pairs.values()}
        self._written = list(map(parse, self.texts))
        self._computed: dict[tuple[FunctionClass, int], Any] = {}
        self._too_slow: dict[int, list[tuple[float, int, int]]] = {}

    def text(self, inequality: Inequality) -> str:
        return inequality.text(self._written)

    def standing(self) -> list[Inequality]:
        return [x for x, trial in self.of.items() if trial.counterexample is None]

    def not_least(self) -> dict[Inequality, tuple[int, int]]:
        """The pairs whose counterexample may not be least, with its shape, smallest first."""
        found = {
            x: self.of[x].counterexample for x in self.pairs.values() if not self.of[x].through
        }
        sizes = {x: smallness(F) for x, F in found.items() if F is not None}
        waiting = (x for x in sizes if self.of[x].minimality is None)
        return {x: sizes[x] for x in sorted(waiting, key=sizes.__getitem__)}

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
            decided = outcomes != UNKNOWN
            if is_census:
                trial.stored = int(decided.sum())
            elif run is not None and trial.counterexample is None:
                trial.tried.update(compress(sample.classes, decided))
            trial.points = int(points[decided].max(initial=trial.points))

    def _needed(self) -> set[int]:
        return {i for x in self.standing() if not self.of[x].is_theorem for i in x.columns}

    def _in_time(self, run: Run[Any], F: FunctionClass, i: int, seconds: float) -> Any:
        run.tick()
        misses, (size, points) = self._too_slow.setdefault(i, []), (len(F), len(F.points))
        if sum(s >= seconds and m <= size and n <= points for s, m, n in misses) >= STRIKES:
            return self._computed.get((F, i))
        try:
            return self.value(F, i, seconds)
        except Stop:
            run.tick()  # it may be the step whose time ran out
            if points > BATCHED_POINTS:  # on a small class, the delay may be in loading a search
                misses.append((seconds, size, points))
        return None

    def _column(self, run: Run[Any], listed: Sequence[FunctionClass], i: int) -> list[Any]:
        """Quantity i on binary classes with the same points, in one batch if they are small."""
        run.tick()
        is_small = len(listed[0].points) <= BATCHED_POINTS
        batched = samples.batch_column(self.nodes[i], listed) if is_small else None
        return batched or [
            self._in_time(run, F, i, PATIENT) if len(F) <= MAX_FUNCTIONS else None for F in listed
        ]

    def _sample(
        self, run: Run[Any], listed: list[FunctionClass], needed: Collection[int], seconds: float
    ) -> Sample:
        columns = [
            [self._in_time(run, F, i, seconds) if i in needed else None for F in listed]
            for i in range(len(self.nodes))
        ]
        return Sample(listed, columns)

    def try_classes(
        self, run: Run[Any], listed: Sequence[FunctionClass], seconds: float = PATIENT
    ) -> None:
        """Compute on each class the quantities that the open inequalities have."""
        for start in range(0, len(listed), BATCH):
            if not (needed := self._needed()):
                return
            batch = list(filter(self.admits, listed[start : start + BATCH]))
            self.try_sample(run, self._sample(run, batch, needed, seconds))

    @cached_property
    def stored(self) -> Sample:
        """The census, with the values that it has. Other quantities have an empty column."""
        return Sample(list(census.classes()), [samples.stored_column(t) or [] for t in self.texts])

    def try_census(self, run: Run[Any], seconds: float = math.inf) -> None:
        """Use the stored values where there are some, and compute the others for so long."""
        if self.domain is not None:
            listed = samples.relabelled(census.classes(), self.values)
            self.try_classes(run, [F for F in listed if len(F) <= MAX_FUNCTIONS])
            return
        listed, columns = self.stored.classes, list(map(list, self.stored.columns))
        missing = [i for i in self._needed() if not columns[i]]
        with suppress(Stop), Run[Any](run.name, min(seconds, 0.8 * run.remaining())) as most:
            for _, group in groupby(listed if missing else (), smallness):
                alike = list(group)
                for i in missing:
                    columns[i] += self._column(most, alike, i)
        filled = [column + [None] * (len(listed) - len(column)) for column in columns]
        self.try_sample(run, Sample(listed, filled), is_census=True)

    def close_gaps(self, run: Run[Any]) -> None:
        """If a <= b and b <= c stand but a class refutes a <= c, compute b on that class too.

        With a focus the other pairs are not known, so every larger counterexample is tried.
        """
        if self.focus is not None:
            found = filter(None, {trial.counterexample for trial in self.of.values()})
            larger = (F for F in found if len(F.points) > SWEPT_POINTS and len(F) <= MAX_FUNCTIONS)
            self.try_classes(run, sorted(larger, key=smallness))
            return
        count, done = len(self.nodes), set()
        while True:
            stands = np.zeros((count, count), bool)
            for (a, b), inequality in self.pairs.items():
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
            if verdict is not None and verdict.met:
                trial.searched += verdict.met
                trial.points = max(trial.points, points + more)

    def _refute(self, run: Run[Any], inequality: Inequality, F: FunctionClass) -> None:
        self._replace(inequality, F, None)
        self.try_classes(run, [F])

    def settle(self, run: Run[Any], inequality: Inequality, seconds: float) -> None:
        """A bound on one quantity may come down to one finite search, for all classes."""
        verdict = self._check(inequality, classes(values=self.values), seconds, certify=True)
        if verdict is not None and verdict.status == "refuted":
            self._refute(run, inequality, verdict.counterexample)
        elif verdict is not None and verdict.status == "holds":
            with suppress(Unfinished):
                verdict.verify()
                self.of[inequality].verdict = verdict

    def sweep(self, run: Run[Any]) -> None:
        """Prove small counterexamples least, or replace them, in one pass over the smaller classes.

        Every value is computed here. An inequality that is not decided on some class drops out.
        """
        sizes = self.not_least()
        waiting = [x for x in sizes if sizes[x][0] <= SWEPT_POINTS and self.domain is None]
        symmetries = frozenset(["points", "flip", "reverse"])
        for i in {i for x in waiting for i in x.columns}:
            symmetries &= about_class(self.texts[i]).symmetries
        for listed in samples.in_order(run, symmetries) if waiting else ():
            for x in waiting:
                if sizes[x] <= smallness(listed[0]):
                    self.of[x].minimality = "proved"
            if not (waiting := [x for x in waiting if self.of[x].minimality is None]):
                return
            needed, everything = {i for x in waiting for i in x.columns}, range(len(self.nodes))
            columns = [self._column(run, listed, i) if i in needed else [] for i in everything]
            sample, unrefuted = Sample(listed, columns), []
            for x in waiting:
                if VIOLATED in (outcomes := sample.outcomes(x)):
                    self._replace(x, listed[outcomes.tolist().index(VIOLATED)], "proved")
                elif UNKNOWN not in outcomes:
                    unrefuted.append(x)
            waiting = unrefuted

    def minimise(self, inequality: Inequality, seconds: float) -> None:
        """Shrink its counterexample, and then search for a least one."""
        trial = self.of[inequality]
        assert trial.counterexample is not None
        hits: list[Any] = [{"F": trial.counterexample}]
        space = classes(values=self.values, max_points=len(trial.counterexample.points))
        with suppress(Stop, ValueError), Run[Any]("conjecture", seconds) as run:
            query = read_query("check", self.text(inequality), space, self.where, {})
            is_local = shrink(run, query, hits)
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
            used = (trial.through or inequality).columns
            return Relation(
                claim,
                relations.REFUTED,
                (trial.through and trial.sources) or (),
                counterexample=F,
                values={self.names[i]: reals.outward(self.value(F, i)) for i in used},
                minimality=trial.minimality,
                tight=tight,
            )
        if trial.is_theorem:
            return Relation(
                claim, relations.THEOREM, trial.sources or (), trial.verdict, tight=tight
            )
        parts = [
            over,
            trial.stored and f"{counted(trial.stored, 'class')} of the census",
            trial.tried and counted(len(trial.tried), "chosen class"),
            trial.searched and f"{counted(trial.searched, 'class')} that searches tried",
        ]
        scope = "; ".join(str(part) for part in parts if part) or None
        status = relations.CONJECTURE if trial.was_tried else relations.UNKNOWN
        tried = trial.stored + len(trial.tried)
        return Relation(claim, status, scope=scope, tried=tried, points=trial.points, tight=tight)
