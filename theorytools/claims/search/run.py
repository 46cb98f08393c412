"""Running the steps of a plan in turn, until one finds an example or the time is up.

To add a method, write a function like those in ``RUNNERS``, and have ``plan`` yield a step for
it. It adds the cases that it evaluates to ``totals``, catches ``Stop``, and says how it ended.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from time import monotonic
from typing import Any

from ...core.errors import TooLarge
from ...core.run import Run, Stop
from ..sat import synthesis, table_search
from ..wording import stage_text
from . import known_examples, local_search
from .all_classes import search_all
from .chunks import Chunk
from .cube_workers import CubeWorkers
from .evidence import EVIDENCE_SECONDS
from .outcomes import Conclusion, Ending, StepOutcome, conclude
from .plan import Options, Step, local_step, plan
from .query import Query, Stage
from .shrinking import shrink
from .sweeps import sweep
from .totals import RunningTotals, Totals

SECONDS_BEFORE_REFUSING = 1.5
"""Time for the small stages of a search that is out of reach. A refusal should still be prompt."""
FIRST_TRY_SECONDS = 0.25
"""A search that ends so soon is not kept waiting for the known examples."""
SMALL_POOL = 1 << 10
"""With at most so many possible functions an exact search goes first, for it proves minimality."""

KNOWN = Step("known", range(0))
_CUT_SHORT = Ending.TIMED_OUT, Ending.GAVE_UP


def search(query: Query, options: Options) -> Conclusion:
    """Plan and run a search. One that is out of reach is refused, unless a small stage ends it."""
    if query.is_unbounded:
        return search_all(query, options, search)
    steps: list[Step] = []
    started = monotonic()
    try:
        for step in plan(query, options):
            steps.append(step)  # those before a refusal are needed below
    except TooLarge:
        if query.optimizes:
            raise
        limit = math.inf if options.timeout is None else options.timeout
        here = replace(options, executor=None, checkpoint=None)
        conclusion = run_steps(query, here, steps, min(limit, SECONDS_BEFORE_REFUSING))
        if not conclusion.totals.hits and _may_try_known(query, options):
            left = None if options.timeout is None else max(0.0, limit - (monotonic() - started))
            conclusion = run_steps(query, here, [KNOWN], left)
        if not conclusion.totals.hits:
            raise
        return conclusion
    return run_steps(query, options, steps, options.timeout)


def run_steps(
    query: Query, options: Options, steps: Iterable[Step], timeout: float | None
) -> Conclusion:
    with Run[Any](query.goal, timeout) as run:
        outcomes = list(_outcomes(run, query, options, iter(steps)))
        found = conclude(query, outcomes)
        can_shrink = query.can_shrink and not any(_chooses_a_tree(query, o.step) for o in outcomes)
        if found.totals.hits and found.minimality is None and can_shrink:
            # It leaves some time for the evidence.
            seconds = max(run.remaining() / 2, run.remaining() - EVIDENCE_SECONDS)
            with Run[Any](run.name, seconds) as most:
                shrunk = _run_step(most, query, options, Step("shrink", range(0)), found.totals)
            found = conclude(query, [*outcomes, shrunk])
        return replace(found, seconds_left=run.remaining())


def _outcomes(
    run: Run[Any], query: Query, options: Options, steps: Iterator[Step]
) -> Iterator[StepOutcome]:
    totals, without_sat = Totals(), set()
    untried = _may_try_known(query, options)
    while (step := next(steps, None)) is not None:
        seconds = _seconds_before_known(run, query, step) if untried else None
        if seconds is None:
            outcome = _run_step(run, query, options, step, totals)
        else:
            with Run[Any](run.name, seconds) as first_try:
                whole = replace(step, half_time=False)
                outcome = _run_step(first_try, query, options, whole, totals)
            lacks_proof = options.certify and outcome.ending is Ending.COVERED and not outcome.proof
            redone = lacks_proof and seconds <= FIRST_TRY_SECONDS < run.remaining()
            if first_try.remaining() == 0 and (outcome.ending in _CUT_SHORT or redone):
                untried, again = False, seconds <= FIRST_TRY_SECONDS
                known = _run_step(run, query, options, KNOWN, totals if again else outcome.totals)
                if known.totals.hits and not _goes_on_to_minimize(query, step):
                    outcome = known
                elif again:
                    outcome = _run_step(run, query, options, step, known.totals)
                else:
                    outcome = replace(outcome, totals=known.totals)
        yield outcome
        totals, first = outcome.totals, step.numbers.start
        if totals.hits:
            return
        if outcome.ending is Ending.TIMED_OUT:
            steps = iter([local_step(query, first)] if step.half_time else [])
        elif outcome.ending is Ending.UNSUITABLE:
            without_sat.add(first)
            steps = _replanned(plan(query, options, first, without_sat), outcome.note)


def _may_try_known(query: Query, options: Options) -> bool:
    chosen = options.method != "auto" or options.symmetry is not None or options.checkpoint
    # The proof of an optimum rests on the classes that the solver met, and on no others.
    wanted = options.known_examples and not (query.optimizes and options.certify)
    return wanted and not chosen and known_examples.applies_to(query)


def _seconds_before_known(run: Run[Any], query: Query, step: Step) -> float | None:
    """How long a step runs before the known examples are tried. None: to its end."""
    if step is KNOWN or (step.method == "sweep" and not step.half_time):
        return None
    if step.method == "local":
        return 0.0
    if _chooses_a_tree(query, step):
        return None
    if not _is_small(query, step) or _goes_on_to_minimize(query, step):
        return min(FIRST_TRY_SECONDS, run.remaining() / 4)
    if step.half_time or run.remaining() == math.inf:
        return None  # the first is followed by a local search, and the second has no deadline
    return run.remaining() - min(known_examples.SECONDS, run.remaining() / 10)


def _chooses_a_tree(query: Query, step: Step) -> bool:
    """If so the trees may be too many to try with each known class, or each smaller one."""
    return step.method == "table" and bool(query.dependent)


def _is_small(query: Query, step: Step) -> bool:
    pools = [pool for stage in step.stages(query) for pool in stage.values()]
    return all(pool.function_count <= SMALL_POOL for pool in pools)


def _goes_on_to_minimize(query: Query, step: Step) -> bool:
    """Whether a known example would lie in this step's stage, where it can look for a smallest."""
    last = step.numbers.stop == len(query.stages)
    return step.method == "table" and last and _is_small(query, step)


def _replanned(steps: Iterator[Step], reason: str) -> Iterator[Step]:
    try:
        yield from steps
    except TooLarge as error:
        raise TooLarge(f"{error}. {reason}") from None


def _run_step(
    run: Run[Any], query: Query, options: Options, step: Step, before: Totals
) -> StepOutcome:
    runner, totals = RUNNERS[step.method], RunningTotals.after(before)
    if not step.half_time:
        return runner(run, query, options, step, totals)
    with Run[Any](run.name, run.remaining() / 2) as half:
        return runner(half, query, options, step, totals)


def _usable_symmetries(query: Query, stage: Stage) -> frozenset[str]:
    return stage[query.staged[0]].usable(query.symmetries) if stage else frozenset()


def _by_sweep(
    run: Run[Any], query: Query, options: Options, step: Step, totals: RunningTotals
) -> StepOutcome:
    stages, reached = step.stages(query), None
    checkpoint = options.checkpoint if step.resumable else None
    ending, minimality, note = Ending.COVERED, None, ""
    try:
        with closing(sweep(run, query, stages, totals, options.executor, checkpoint)) as chunks:
            for chunk in chunks:
                reached = chunk
                if totals.hits:
                    # Chunks come smallest first, and all before this one were evaluated in full.
                    ending, minimality = Ending.PARTIAL, "proved"
                    break
    except Stop:
        ending, note = Ending.TIMED_OUT, _swept_so_far(stages, reached)
    if ending is Ending.COVERED and len(stages) < len(query.stages):
        note = f"A sweep covered {stage_text(*stages)}."
    symmetries = _usable_symmetries(query, stages[0])
    return StepOutcome(step, ending, totals.frozen(), minimality, symmetries, note=note)


def _swept_so_far(stages: list[Stage], reached: Chunk | None) -> str:
    if reached is None or not reached.stage:
        return ""
    parts, size = [], sum(reached.sizes)
    if done := stages[: stages.index(reached.stage)]:
        parts.append(stage_text(*done))
    if size > len(reached.sizes):
        parts.append(f"{stage_text(reached.stage)} with fewer than {size} functions")
    return f"A sweep covered {', and '.join(parts)}." if parts else ""


def _by_sat(
    run: Run[Any], query: Query, options: Options, step: Step, totals: RunningTotals
) -> StepOutcome:
    (stage,) = step.stages(query)
    invariant = options.symmetry is not None
    symmetries = frozenset() if invariant else _usable_symmetries(query, stage)
    try:
        renamings = stage[query.staged[0]].renamings(query.symmetries)
        if not invariant and next(renamings, None) is not None:
            symmetries = frozenset({"points"})
        with CubeWorkers(options.executor, options.checkpoint) as workers:
            if step.method == "table":
                symmetries &= {"points"}
                found = table_search.search(run, query, stage, totals, options.certify, workers)
            else:
                found = synthesis.search(
                    run, query, stage, totals, options.symmetry, options.certify, workers
                )
    except Stop:
        return StepOutcome(step, Ending.TIMED_OUT, totals.frozen(), None, symmetries)
    except TooLarge as error:
        if options.method != "auto" or invariant:
            raise TooLarge(f"{error}; leave method= and symmetry= out") from None
        note = f"There was no search by SAT, since {error}."
        return StepOutcome(step, Ending.UNSUITABLE, totals.frozen(), note=note)
    ending = Ending.GAVE_UP if found.gave_up else Ending.PARTIAL
    return StepOutcome(
        step,
        Ending.COVERED if found.exhausted else ending,
        totals.frozen(),
        "proved" if found.smallest else None,
        symmetries,
        found.proof,
        found.note,
    )


def _by_annealing(
    run: Run[Any], query: Query, options: Options, step: Step, totals: RunningTotals
) -> StepOutcome:
    stages = step.stages(query)
    with suppress(Stop):
        local_search.anneal(run, query, stages, totals, options.seed, options.local_steps)
    note = f"A local search sampled {stage_text(*stages)}."
    return StepOutcome(step, Ending.GAVE_UP, totals.frozen(), note=note)


def _by_known_examples(
    run: Run[Any], query: Query, options: Options, step: Step, totals: RunningTotals
) -> StepOutcome:
    totals.merge(known_examples.best_known(query))
    return StepOutcome(step, Ending.PARTIAL, totals.frozen())


def _by_shrinking(
    run: Run[Any], query: Query, options: Options, step: Step, totals: RunningTotals
) -> StepOutcome:
    invariant = options.symmetry is not None  # a smaller example would lose the symmetry
    try:
        minimal = shrink(run, query, totals.hits, frozen=invariant)
    except Stop:
        return StepOutcome(step, Ending.TIMED_OUT, totals.frozen())
    return StepOutcome(step, Ending.PARTIAL, totals.frozen(), "local" if minimal else None)


RUNNERS: dict[str, Callable[[Run[Any], Query, Options, Step, RunningTotals], StepOutcome]] = {
    "sweep": _by_sweep,
    "sat": _by_sat,
    "table": _by_sat,
    "local": _by_annealing,
    "known": _by_known_examples,
    "shrink": _by_shrinking,
}
