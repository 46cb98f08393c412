"""Teaching dimension: worst case, best case and recursive."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from ...checkers.teaching import HardToTeach, Teacher, read_member
from ...core.arguments import require_total
from ...core.batch import ClassBatch
from ...core.function_class import FunctionClass
from ...core.quantities import quantity
from ...core.run import Run, ticking
from ...core.storage import blocks
from ...encodings.teaching import best_case, recursive, worst_case
from ...encodings.unknown_class import Ladder, UnknownClass
from ...runtime.bitset import from_words
from ...runtime.parallel import work_together
from ...solvers.hitting_set.branching import HittingSetSearch
from ..structure.cubes import bits_of
from . import teaching_set_search as kernels
from .teaching_set_search import (
    BEST_CASE,
    FOUND,
    LIMIT,
    PACKING,
    PACKING_ROW,
    RAISED_BY,
    RECURSIVE,
    TOO_HARD,
    WORST_CASE,
)

Worker = tuple[kernels.TeachingWorker, HittingSetSearch]

FIRST_BUDGET = 1 << 16
"""The word operations of a sweep before the deadline or other threads are considered."""

QUICK_CELLS = 1 << 12
QUICK_WORK = 1 << 20
"""A class with so many cells is first tried in one compiled call, of so many word operations:
of the order of a millisecond, since the call cannot be interrupted."""


class TeachingSetSearch:
    """Sweeps for teaching sets in a non-empty total class."""

    def __init__(self, run: Run[int], F: FunctionClass) -> None:
        self.run, self.F = run, F
        rows, columns, planes = len(F), len(F.points), kernels.planes_for(len(F.labels))
        kernels.require_room(rows, columns, planes)
        self.shared = kernels.new_sweep(rows, columns, planes)
        self.worker = kernels.new_worker(rows, columns)
        self.state, self.sizes = self.shared.state, self.shared.sizes
        first = 0
        for block in blocks(F.storage):
            block.flags.writeable = False  # the type that the kernel is already compiled for
            kernels.load(self.shared, block, first)
            first += len(block)
            run.tick()

    def sweep(
        self, goal: int, limit: int, queue: np.ndarray | None = None, report: bool = True
    ) -> bool:
        """Meet the goal, reporting each rise of the limit as a lower bound.

        It gives up, with False, if the bounds meet and no witness is wanted.
        """
        run, shared, state = self.run, self.shared, self.state
        queue = np.arange(len(self.F)) if queue is None else queue
        shared.queue[: len(queue)] = queue
        kernels.begin(shared, goal, limit, len(queue))
        met = False
        # Any rise of the limit may settle an ``at_least`` question, so then each is reported.
        stepwise = report and run.target is not None

        def join(_: int) -> Worker:
            state[kernels.SHARED] = 1
            worker: Worker = kernels.new_worker(len(self.F), len(self.F.points))
            return worker

        def advance(worker: Worker, budget: int) -> bool:
            ceiling = limit + 1 if stepwise else kernels.UNKNOWN
            return bool(kernels.advance(shared, *worker, len(self.F), ceiling, budget))

        def settled(_: list[Worker], answers: list[bool]) -> bool:
            nonlocal met, limit
            if report and state[LIMIT] > limit:
                limit = int(state[LIMIT])
                run.bound_below(limit)
            if goal == WORST_CASE and state[PACKING] > run.lower:
                run.bound_below(int(state[PACKING]))
            met = any(answers)
            return met or (run.exact and not run.wants_witness)

        work_together(run, FIRST_BUDGET, self.worker, join, advance, settled)
        return met

    def found(self) -> np.ndarray:
        """The rows that got a teaching set in the last sweep, in order."""
        return self.shared.found[: self.state[FOUND]]

    def columns(self, row: int) -> list[int]:
        """The last teaching set of this row."""
        return [x.bit_length() - 1 for x in bits_of(from_words(self.shared.teaching_sets[row]))]

    def report(self, rows: np.ndarray) -> None:
        """Report the upper bound that the teaching sets of these rows give."""
        lessons = ((row, self.columns(row)) for row in rows.tolist())
        self.run.bound_above(int(self.sizes[rows].max()), teacher(self.run, self.F, lessons))


def teacher(
    run: Run[int], F: FunctionClass, lessons: Iterable[tuple[int, Sequence[int]]]
) -> Teacher | None:
    """The witness for pairs of a row number and its columns, if a witness is wanted."""
    if not run.wants_witness:
        return None
    shown = {row: tuple(F.points[column] for column in columns) for row, columns in lessons}
    return Teacher(tuple(zip(ticking(F.take(shown)), shown.values())))


def is_settled(run: Run[int], F: FunctionClass, most: int) -> bool:
    """Report the bounds that need no search. They are the whole answer for the empty class."""
    require_total(F, run.name)
    if not len(F):
        run.exactly(-1, Teacher(()))
        return True
    run.bound_below(min(1, len(F) - 1))
    run.bound_above(min(most, len(F.points)))
    return False


def _is_quick(run: Run[int], F: FunctionClass, goal: int) -> bool:
    if run.wants_witness or len(F) * len(F.points) > QUICK_CELLS:
        return False
    planes, starts = kernels.planes_for(len(F.labels)), np.array([0, len(F)])
    limit = int(kernels.quick_limits(F.codes, starts, planes, goal, QUICK_WORK)[0])
    if limit != TOO_HARD:
        run.exactly(limit)
    return limit != TOO_HARD


@quantity(
    claim="td",
    latex=r"\operatorname{TD}",
    symmetries=("points", "labels"),
    checker="teaching",
    always_finite=True,
)
def teaching_dimension(run: Run[int], F: FunctionClass, function: Any = None) -> None:
    """The most points that a function of F needs, for its values there to single it out in F.

    With ``function``, a row of F, it is the number that this function needs (Goldman and Kearns,
    "On the complexity of teaching"). The class may have any labels, and must be total. The empty
    class has dimension -1. The witness is a ``Teacher``; the proof names a hardest function.

    >>> F = tt.classes.small_sets(4, 1)
    >>> teaching_dimension(F), teaching_dimension(F, (0, 1, 0, 0))
    (4, 1)
    """
    rows = np.arange(len(F)) if function is None else np.array([read_member(F, function)])
    if is_settled(run, F, len(F) - 1) or (function is None and _is_quick(run, F, WORST_CASE)):
        return
    search = TeachingSetSearch(run, F)
    # With no limit the search never backtracks, so this gives each function a greedy set.
    search.sweep(WORST_CASE, len(F.points), rows, report=False)
    search.report(rows)
    # The functions with the largest greedy sets are the likeliest to raise the limit early.
    queue = rows[np.argsort(-search.sizes[rows], kind="stable")]
    first, hardest = run.next_question() - 1, search.state[PACKING_ROW]
    if not run.exact and search.sweep(WORST_CASE, first, queue):
        search.report(rows)
    if run.certify:
        hardest = search.state[RAISED_BY] if run.lower > first else hardest
        run.proof = HardToTeach(run.lower, (F.row(hardest),))


@quantity(
    claim="td_min",
    latex=r"\operatorname{TD}_{\min}",
    symmetries=("points", "labels"),
    checker="teaching",
    always_finite=True,
)
def best_case_teaching_dimension(run: Run[int], F: FunctionClass) -> None:
    """The size of a smallest teaching set of any function of F.

    The witness is a ``Teacher`` with one lesson. The empty class has dimension -1.

    >>> best_case_teaching_dimension(tt.classes.intervals(5))
    2
    """
    _least_limit(run, F, BEST_CASE)


@quantity(
    claim="rtd",
    latex=r"\operatorname{RTD}",
    symmetries=("points", "labels"),
    checker="teaching",
    always_finite=True,
)
def recursive_teaching_dimension(run: Run[int], F: FunctionClass) -> None:
    """The least k for which F has an order in which k points tell each function from later ones.

    It is also the largest best-case teaching dimension of a subclass (Doliwa, Fan, Simon and
    Zilles, "Recursive teaching dimension, VC-dimension and sample compression"). The witness is
    a ``Teacher`` in that order; the proof is such a subclass. The empty class has dimension -1.

    >>> recursive_teaching_dimension(tt.classes.warmuth())
    3
    """
    _least_limit(run, F, RECURSIVE)


def _least_limit(run: Run[int], F: FunctionClass, goal: int) -> None:
    # Showing a rarest label at least halves the class, so some function needs log2 of its size.
    if is_settled(run, F, len(F).bit_length() - 1) or _is_quick(run, F, goal):
        return
    search = TeachingSetSearch(run, F)
    if search.sweep(goal, run.next_question() - 1):
        search.report(search.found())
    if run.certify:
        removed = search.found()[: search.state[RAISED_BY]]
        core = np.setdiff1d(np.arange(len(F)), removed).tolist()
        run.proof = HardToTeach(run.lower, tuple(ticking(F.take(core))))


@teaching_dimension.provides("witnesses")
def _smallest_sets(run: Run[int], size: int, F: FunctionClass, function: Any) -> Iterator[Teacher]:
    if function is None:
        raise ValueError("teaching sets are listed for one function; give function= too")
    row = read_member(F, function)
    differ = np.delete(F.codes, row, axis=0) != F.codes[row]

    def extend(chosen: list[int], left: np.ndarray) -> Iterator[Teacher]:
        run.tick()
        if not len(left):
            yield Teacher(((F.row(row), tuple(F.points[x] for x in sorted(chosen))),))
        elif len(chosen) < size:
            for x in np.flatnonzero(left[left.sum(axis=1).argmin()]).tolist():
                yield from extend([*chosen, x], left[~left[:, x]])
                left[:, x] = False  # every set with this point has been listed

    yield from extend([], differ)


def _limits(batch: ClassBatch, goal: int) -> np.ndarray | None:
    if batch.codes.min(initial=0) < 0:
        return None
    codes = batch.frozen_codes
    planes = kernels.planes_for(len(batch.labels))
    found = kernels.quick_limits(codes, batch.starts, planes, goal, QUICK_WORK)
    return None if (found == TOO_HARD).any() else found


@teaching_dimension.provides("batch")
def _worst_batch(batch: ClassBatch, function: Any = None) -> np.ndarray | None:
    return _limits(batch, WORST_CASE) if function is None else None


@best_case_teaching_dimension.provides("batch")
def _best_batch(batch: ClassBatch) -> np.ndarray | None:
    return _limits(batch, BEST_CASE)


@recursive_teaching_dimension.provides("batch")
def _recursive_batch(batch: ClassBatch) -> np.ndarray | None:
    return _limits(batch, RECURSIVE)


@teaching_dimension.provides("encoding")
def _worst_encoding(F: UnknownClass, function: Any = None) -> Ladder | None:
    return worst_case(F) if function is None and not F.is_partial else None


@best_case_teaching_dimension.provides("encoding")
def _best_encoding(F: UnknownClass) -> Ladder | None:
    return None if F.is_partial else best_case(F)


@recursive_teaching_dimension.provides("encoding")
def _recursive_encoding(F: UnknownClass) -> Ladder | None:
    return None if F.is_partial else recursive(F)
