"""Choosing a method for each stage of a search, and running them in turn."""

from __future__ import annotations

import math
from collections.abc import Iterable
from concurrent.futures import Executor
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from typing import Any

from ...core.errors import TooLarge
from ...core.run import Run, Stop
from ..sat import synthesis
from ..sat.conditions import encodability
from ..spaces.kinds import ProblemSpace, RandomSpace
from ..wording import counted, stage_text
from . import local_search
from .chunks import is_batched
from .query import Query, Stage
from .reports import Progress
from .sweeps import sweep
from .verdicts import Exhaustion

METHODS = ("auto", "sweep", "sat", "local")

# Numbers of cases, for a claim that is evaluated class by class and for one that is batched.
SAT_IS_QUICKER = (10**5, 3 * 10**6)
HOPELESS = (10**8, 10**10)
MAX_LISTED_POOL = 1 << 16
SECONDS_BEFORE_REFUSING = 1.5


@dataclass(frozen=True)
class Options:
    timeout: float | None = None
    method: str = "auto"
    symmetries: Iterable[str] | None = None
    symmetry: Any = None
    certify: bool = False
    executor: Executor | None = None
    checkpoint: Any = None
    seed: int = 0
    local_steps: int | None = None


def _listable(stage: Stage) -> bool:
    return all(pool.function_count <= MAX_LISTED_POOL for pool in stage.values())


class Search:
    """One run of a query. ``complete`` stays true until some case is passed over."""

    def __init__(self, query: Query, options: Options) -> None:
        self.query, self.options = query, options
        self.progress = Progress()
        self.totals = self.progress.totals
        self.stages = query.stages()
        self.proofs: list[Any] = []
        self.complete = True
        self._unencodable: list[Stage] = []

    def plan(self) -> list[str]:
        """The method for each stage. Refuses one that is hopeless, unless there is a timeout."""
        return [self._planned(stage) for stage in self.stages or [{}]]

    def _planned(self, stage: Stage) -> str:
        method = self._method(stage)
        if method != "sweep" or not self._hopeless(stage) or self._hedges(stage, method):
            return method
        if self.options.timeout is None:
            digits = math.log10(max(1, self.query.cases(stage)))
            raise TooLarge(
                f"{stage_text(stage)} would take {'about' if digits < 50 else 'at least'} "
                f"10^{digits:.0f} cases, and a sweep takes at most "
                f"10^{math.log10(HOPELESS[is_batched(self.query)]):.0f}, drawn from "
                f"{MAX_LISTED_POOL:,} functions; give a timeout to search what fits, "
                "or narrow the space, for example with max_size"
            )
        if not _listable(stage):
            raise TooLarge(
                f"a sweep draws on at most {MAX_LISTED_POOL:,} functions, too few for "
                f'{stage_text(stage)}; use method="local"'
            )
        return method

    def _hopeless(self, stage: Stage) -> bool:
        limit = HOPELESS[is_batched(self.query)]
        return not _listable(stage) or self.query.cases(stage) > limit

    def _method(self, stage: Stage) -> str:
        query, options = self.query, self.options
        method = "sat" if options.symmetry is not None else options.method
        if method == "sat":
            synthesis.require_encodable(query, stage)
        if method == "local" and not query.staged:
            raise ValueError("a local search needs a space of classes; use one of tt.spaces")
        if method != "auto":
            return method
        if stage in self._unencodable:
            return "sweep"
        some, every = encodability(query, stage)
        slow = query.cases(stage) > SAT_IS_QUICKER[is_batched(query)]
        if every and (options.certify or (slow and not (options.executor or options.checkpoint))):
            return "sat"
        return "sat" if some and self._hopeless(stage) else "sweep"

    def run(self) -> Progress:
        try:
            methods = self.plan()
        except TooLarge:
            if self._settled_early():
                return self.progress
            raise
        return self._run(methods, self.options.timeout)

    def _settled_early(self) -> bool:
        """Whether a short look at the stages before a hopeless one finds a hit."""
        methods = []
        with suppress(TooLarge):
            for stage in self.stages:
                methods.append(self._planned(stage))
        if not methods or self.query.optimizes:
            return False
        self.stages = self.stages[: len(methods)]
        self.options = replace(self.options, executor=None, checkpoint=None)
        timeout = math.inf if self.options.timeout is None else self.options.timeout
        return bool(self._run(methods, min(timeout, SECONDS_BEFORE_REFUSING)).totals.hits)

    def _run(self, methods: list[str], timeout: float | None) -> Progress:
        progress, late = self.progress, False
        with Run[Any](self.query.goal, timeout) as run:
            try:
                self._stages(run, methods)
            except Stop:
                self.complete, progress.finished, late = False, False, True
            if self.totals.hits and not self.query.optimizes:
                with suppress(Stop):
                    self._shrink(run)
        progress.exhausted = self.complete
        if progress.solved:
            others = "every case that was not evaluated among " * (self.totals.checked > 0)
            progress.notes.append(f"A SAT solver ruled out {others}{stage_text(*progress.solved)}.")
        if late:
            progress.notes.append("Time ran out before the whole scope was searched.")
        if self.stages and len(self.proofs) == len(self.stages):
            progress.proof = Exhaustion(self.query.ranges, tuple(self.proofs))
            lines = sum(proof.count("\n") + 1 for _, proof in self.proofs)
            progress.notes.append(f"Its DRAT proof has {counted(lines, 'line')}.")
        elif self.options.certify and self.complete:
            progress.notes.append("There is no DRAT proof for the whole scope.")
        return progress

    def _stages(self, run: Run[Any], methods: list[str]) -> None:
        if not self.stages:
            if not self.query.staged:
                self._sweep(run, [])
            return
        plain = [m == "sweep" and not self._hedges(s, m) for s, m in zip(self.stages, methods)]
        first = [*plain, False].index(False)
        if first:
            self._sweep(run, self.stages[:first])
        for number in range(first, len(self.stages)):
            if self.totals.hits:
                return
            if not self._searched_exactly(run, self.stages[number], methods[number]):
                return self._anneal(run, self.stages[number:])

    def _searched_exactly(self, run: Run[Any], stage: Stage, method: str) -> bool:
        """False if the stage is left to a local search."""
        try:
            if method != "local" and not self._hedges(stage, method):
                self._exactly(run, stage, method)
                return True
            if method != "local" and _listable(stage):
                # Half of the time goes to a search that proves something about the small classes.
                with Run[Any](run.name, run.remaining() / 2) as half, suppress(Stop):
                    self._exactly(half, stage, method)
                    return True
            return False
        except TooLarge as error:
            if method != "sat":
                raise
            if self.options.method != "auto" or self.options.symmetry is not None:
                raise TooLarge(f"{error}; leave method= and symmetry= out") from None
            self.progress.notes.append(f"There was no search by SAT, since {error}.")
        self._unencodable.append(stage)
        try:
            method = self._planned(stage)
        except TooLarge as error:
            raise TooLarge(f"{error}. {self.progress.notes[-1]}") from None
        return self._searched_exactly(run, stage, method)

    def _anneal(self, run: Run[Any], stages: list[Stage]) -> None:
        self.complete = self.progress.finished = False
        self.progress.notes.append(f"A local search sampled {stage_text(*stages)}.")
        seed, steps = self.options.seed, self.options.local_steps
        with suppress(Stop):
            local_search.anneal(run, self.query, stages, self.totals, seed, steps)

    def _hedges(self, stage: Stage, method: str) -> bool:
        """Whether an exact search has so little hope that a local one should share its time."""
        options = self.options
        chosen = options.method != "auto" or options.symmetry or options.checkpoint
        if chosen or options.timeout is None or options.timeout == math.inf:
            return False
        return self._hopeless(stage) and not (
            method == "sat" and encodability(self.query, stage)[1]
        )

    def _use_symmetries(self, stage: Stage) -> None:
        self.progress.symmetries = stage[self.query.staged[0]].usable(self.query.symmetries)

    def _exactly(self, run: Run[Any], stage: Stage, method: str) -> None:
        if method == "sweep":
            return self._sweep(run, [stage], saving=False)
        if self.options.symmetry is None:
            self._use_symmetries(stage)
        options, clean = self.options, self.complete and not self.totals.undecided
        found = synthesis.search(
            run, self.query, stage, self.totals, options.symmetry, options.certify
        )
        self.complete &= found.exhausted
        self.progress.finished &= not found.gave_up
        if found.exhausted:
            self.progress.solved.append(stage)
        elif found.note:
            self.progress.notes.append(found.note)
        if found.smallest and clean and not self.totals.undecided and self._ranks_all():
            self.progress.minimality = "proved"
        if found.proof is not None:
            self.proofs.append(found.proof)

    def _sweep(self, run: Run[Any], stages: list[Stage], saving: bool = True) -> None:
        query, options, totals = self.query, self.options, self.totals
        if stages:
            self._use_symmetries(stages[0])
        checkpoint, reached = options.checkpoint if saving else None, None
        try:
            with closing(sweep(run, query, stages, totals, options.executor, checkpoint)) as steps:
                for reached in steps:  # noqa: B007
                    if totals.hits:
                        break
        except Stop:
            if reached is not None and reached.stage:
                done = stages[: stages.index(reached.stage)]
                size = sum(reached.sizes)
                begun = f"{stage_text(reached.stage)} with fewer than {size} functions"
                parts = ([stage_text(*done)] if done else []) + [begun] * (
                    size > len(reached.sizes)
                )
                self.progress.notes += [f"A sweep covered {', and '.join(parts)}."] * bool(parts)
            raise
        if totals.hits:
            values = query.ranges.get(query.leader or "")
            ordered = query.staged or isinstance(values, tuple | ProblemSpace)
            ordered = ordered and query.stream is None and self._ranks_all()
            if ordered and self.complete and not totals.undecided:
                self.progress.minimality = "proved"
        elif stages and stages != self.stages:
            self.progress.notes.append(f"A sweep covered {stage_text(*stages)}.")

    def _ranks_all(self) -> bool:
        """Whether "smallest first" takes account of every class and problem that varies."""
        query = self.query
        subjects = {name for name in query.varying if query.kinds[name] in ("class", "problem")}
        return subjects <= set(query.staged or [str(query.leader)])

    def _shrink(self, run: Run[Any]) -> None:
        query = self.query
        drawn = isinstance(query.ranges.get(query.leader or ""), RandomSpace)
        if self.progress.minimality is None and (query.staged or drawn):
            # An invariant example would lose its symmetry.
            settled = local_search.shrink(
                run, query, self.totals.hits, self.options.symmetry is not None
            )
            self.progress.minimality = "local" if settled else None
