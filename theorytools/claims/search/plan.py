"""Choosing the method for each stage of a search. Nothing here evaluates a case.

A stage is the classes on one number of points. Stages are searched in rising order, so that the
first example is on the fewest points. A plan only decides how long a search takes: what it has
shown is derived afterwards, by ``outcomes.conclude``.
"""

from __future__ import annotations

import math
import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass

from ...core.errors import TooLarge
from ..sat import synthesis, table_search
from ..sat.conditions import MAX_AUTOMATIC_POOL, MAX_POOL, encodability
from ..sat.table_formulas import MAX_ROWS
from ..wording import stage_text
from .chunks import is_batched
from .query import Query, Stage

METHODS = ("auto", "sweep", "sat", "table", "local")

# Numbers of cases: for a claim that is evaluated class by class, and for one that is batched.
SAT_IS_QUICKER = (10**5, 3 * 10**6)
"""A sweep of more takes seconds, which is longer than it takes to build a formula."""
HOPELESS = (10**8, 10**10)
"""A sweep of more takes hours."""

FEW_FUNCTIONS = 32
"""With a variable for each of so few functions, a formula is small whatever it says."""
FUNCTIONS_PER_ROW = 2
"""A table is the better unknown if the possible functions outnumber its rows so many times."""

MAX_LISTED_POOL = 1 << 16
"""Orderly generation numbers the functions in 16 bits."""


@dataclass(frozen=True)
class Options:
    """The keywords of ``check`` that say how to search."""

    timeout: float | None = None
    method: str = "auto"
    symmetries: Iterable[str] | None = None
    symmetry: str | Iterable[Sequence[int]] | None = None
    certify: bool = False
    executor: Executor | None = None
    checkpoint: str | os.PathLike[str] | None = None
    seed: int = 0
    local_steps: int | None = None
    known_examples: bool = True


@dataclass(frozen=True)
class Step:
    """One method, to be run on consecutive stages.

    Attributes
    ----------
    method
        A key of ``run.RUNNERS``.
    numbers
        The positions of its stages in ``query.stages``.
    half_time
        It gets half of the time that is left. If that is too little, a local search gets the rest.
    resumable
        It reads and writes the checkpoint, which has room for one sweep.
    """

    method: str
    numbers: range
    half_time: bool = False
    resumable: bool = False

    def stages(self, query: Query) -> list[Stage]:
        return [query.stages[number] for number in self.numbers]


def plan(
    query: Query, options: Options, first: int = 0, without_sat: Collection[int] = ()
) -> Iterator[Step]:
    """The steps for the stages from number ``first`` on.

    It raises ``TooLarge`` on reaching a stage that is out of reach, after the steps before it.
    """
    count = len(query.stages)
    swept = 0  # the opening stages that are swept make one step, and so share their workers
    for number in range(first, count):
        try:
            step = _step(query, options, number, number not in without_sat)
        except TooLarge:
            yield from _opening_sweep(swept)
            raise
        if step.method == "sweep" and not step.half_time and number == swept:
            swept += 1
            continue
        yield from _opening_sweep(swept)
        swept = 0
        yield step
        if step.method == "table" and step.half_time:  # it cannot cover even this stage
            yield (step := local_step(query, number))
        if step.method == "local":
            return
    yield from _opening_sweep(swept)


def _opening_sweep(count: int) -> Iterator[Step]:
    if count:
        yield Step("sweep", range(count), resumable=True)


def local_step(query: Query, first: int) -> Step:
    return Step("local", range(first, len(query.stages)))


def _step(query: Query, options: Options, number: int, sat_allowed: bool) -> Step:
    stage, alone = query.stages[number], range(number, number + 1)
    method = _method(query, options, stage) if sat_allowed else "sweep"
    if method == "local":
        return local_step(query, number)
    if _shares_its_time(query, options, stage, method):
        if not _is_listable(stage) and method != "table":
            return local_step(query, number)
        return Step(method, alone, half_time=True)
    if method == "sweep":
        _require_sweepable(query, options, stage)
    return Step(method, alone)


def _method(query: Query, options: Options, stage: Stage) -> str:
    method = "sat" if options.symmetry is not None else options.method
    if method == "table" and not table_search.has_one_table(query, stage):
        raise ValueError(
            'method="table" needs one class from tt.spaces.classes, and no range that depends on '
            "it but trees of one depth, for its packings and covers; leave method= out"
        )
    if method == "sat" and options.symmetry is None and _suits_a_table(query, stage, MAX_POOL):
        return "table"
    if method == "sat":
        synthesis.require_encodable(query, stage)
    if method == "local" and not stage:
        raise ValueError("a local search needs a space of classes; use one of tt.spaces")
    if method != "auto":
        return method
    encoded = encodability(query, stage)
    slow = query.cases(stage) > SAT_IS_QUICKER[is_batched(query)]
    # Listing even a few classes from a large pool is slow, since each is tried under the group.
    slow = slow or any(pool.function_count > MAX_AUTOMATIC_POOL for pool in stage.values())
    wants_a_sweep = (options.executor or options.checkpoint) and not _is_hopeless(query, stage)
    # A formula with a tree in it is hard to refute, so a sweep goes first if it can end.
    sweeps_trees = query.dependent and not _is_hopeless(query, stage)
    if (options.certify or (slow and not wants_a_sweep)) and not sweeps_trees:
        endless = options.timeout in (None, math.inf)
        if _suits_a_table(query, stage, math.inf if endless else MAX_AUTOMATIC_POOL):
            return "table"
        if encoded.every:
            return "sat"
    return "sat" if encoded.some and _is_hopeless(query, stage) else "sweep"


def _suits_a_table(query: Query, stage: Stage, largest_pool: float) -> bool:
    """Whether the table should be the unknown, rather than a variable for each function.

    Past ``largest_pool`` functions, it should even if it cannot hold every class in question.
    """
    if not table_search.has_one_table(query, stage):
        return False
    functions, encoded = stage[query.staged[0]].function_count, encodability(query, stage)
    if encoded.every and functions <= FEW_FUNCTIONS:
        return False
    rows = table_search.rows_to_decide(query, stage)
    if rows == math.inf:
        return False
    if encoded.every:
        # Counting is far harder in a table, whose rows can be permuted.
        counts = any(node.function == "size" for node in query.nodes)
        return rows * FUNCTIONS_PER_ROW <= functions and not counts
    return rows <= MAX_ROWS or functions > largest_pool or bool(query.dependent)


def _is_listable(stage: Stage) -> bool:
    return all(pool.function_count <= MAX_LISTED_POOL for pool in stage.values())


def _is_hopeless(query: Query, stage: Stage) -> bool:
    return not _is_listable(stage) or query.cases(stage) > HOPELESS[is_batched(query)]


def _shares_its_time(query: Query, options: Options, stage: Stage, method: str) -> bool:
    """Whether an exact search has so little hope that a local one should have part of the time."""
    chosen = options.method != "auto" or options.symmetry is not None or options.checkpoint
    if chosen or not stage or options.timeout in (None, math.inf):
        return False
    if method == "table":
        return table_search.rows_to_decide(query, stage) > MAX_ROWS
    if method == "sat" and encodability(query, stage).every:
        return False
    return _is_hopeless(query, stage)


def _require_sweepable(query: Query, options: Options, stage: Stage) -> None:
    if options.timeout is None and _is_hopeless(query, stage):
        digits = math.log10(max(1, query.cases(stage)))
        raise TooLarge(
            f"{stage_text(stage)} would take {'about' if digits < 50 else 'at least'} "
            f"10^{digits:.0f} cases, and a sweep takes at most "
            f"10^{math.log10(HOPELESS[is_batched(query)]):.0f}, drawn from "
            f"{MAX_LISTED_POOL:,} functions; give a timeout to search what fits, "
            "or narrow the space, for example with max_size"
        )
    if not _is_listable(stage):
        only_sweeps = query.goal in ("find_all", "tabulate")
        remedy = "use fewer points or values" if only_sweeps else 'use method="local"'
        raise TooLarge(
            f"a sweep draws on at most {MAX_LISTED_POOL:,} functions, too few for "
            f"{stage_text(stage)}; {remedy}"
        )
