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
from ..structure.cubes import bits_of
from . import teaching_set_search
from .teaching_set_search import BLAME, EVERY, FLOOR, FLOOR_ROW, FOUND, LIMIT, PEEL, SOME, TOO_HARD

FIRST_BUDGET = 1 << 16
QUICK_CELLS = 1 << 12
QUICK_WORK = 1 << 20


class KeySearch:
    """Sweeps for teaching sets in a non-empty total class."""

    def __init__(self, run: Run[int], F: FunctionClass) -> None:
        self.run, self.F = run, F
        shape = len(F), len(F.points), teaching_set_search.planes_for(len(F.labels))
        teaching_set_search.require_room(*shape)
        self.state, self.lane = (
            teaching_set_search.new_keys(*shape),
            teaching_set_search.new_lane(*shape[:2]),
        )
        first = 0
        for block in blocks(F.storage):
            block.flags.writeable = False  # the type that the kernel is already compiled for
            teaching_set_search.load(self.state, block, first)
            first += len(block)
            run.tick()

    def sweep(self, goal: int, limit: int, queue: Any = None, report: bool = True) -> bool:
        """Meet the goal, reporting each rise of the limit as a lower bound.

        It gives up, with False, if the bounds meet and no witness is wanted.
        """
        run, state = self.run, self.state
        queue = np.arange(len(self.F)) if queue is None else queue
        state.queue[: len(queue)] = queue
        teaching_set_search.aim(state, goal, limit, len(queue))
        met, stepwise = False, report and run.target is not None

        def join(_: int) -> Any:
            state.at[teaching_set_search.SHARED] = 1
            return teaching_set_search.new_lane(len(self.F), len(self.F.points))

        def step(lane: Any, budget: int) -> bool:
            ceiling = limit + 1 if stepwise else teaching_set_search.UNKNOWN
            return bool(teaching_set_search.sweep(state, *lane, len(self.F), ceiling, budget))

        def settled(_: Any, answers: list[bool]) -> bool:
            nonlocal met, limit
            if report and state.at[LIMIT] > limit:
                run.bound_below(limit := int(state.at[LIMIT]))
            if goal == EVERY and state.at[FLOOR] > run.lower:
                run.bound_below(int(state.at[FLOOR]))
            return (met := any(answers)) or (run.exact and not run.wants_witness)

        work_together(run, FIRST_BUDGET, self.lane, join, step, settled)
        return met

    def found(self) -> np.ndarray:
        return self.state.found[: self.state.at[FOUND]]

    def columns(self, row: int) -> list[int]:
        return [x.bit_length() - 1 for x in bits_of(from_words(self.state.keys[row]))]

    def report(self, rows: np.ndarray) -> None:
        """Report the upper bound that the teaching sets of these rows give."""
        size, numbers = int(self.state.sizes[rows].max()), rows.tolist()
        lessons = ((row, self.columns(row)) for row in numbers)
        self.run.bound_above(size, teacher(self.run, self.F, lessons))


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
    planes, starts = teaching_set_search.planes_for(len(F.labels)), np.array([0, len(F)])
    limit = int(teaching_set_search.quick_limits(F.codes, starts, planes, goal, QUICK_WORK)[0])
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
    if is_settled(run, F, len(F) - 1) or (function is None and _is_quick(run, F, EVERY)):
        return
    search = KeySearch(run, F)
    # With no limit the search never backtracks, so this gives each function a greedy set.
    search.sweep(EVERY, len(F.points), rows, report=False)
    search.report(rows)
    queue = rows[np.argsort(-search.state.sizes[rows], kind="stable")]
    first, hardest = run.next_question() - 1, search.state.at[FLOOR_ROW]
    if not run.exact and search.sweep(EVERY, first, queue):
        search.report(rows)
    if run.certify:
        hardest = search.state.at[BLAME] if run.lower > first else hardest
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
    _rising(run, F, SOME)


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
    _rising(run, F, PEEL)


def _rising(run: Run[int], F: FunctionClass, goal: int) -> None:
    # Showing a rarest label at least halves the class, so some function needs log2 of its size.
    if is_settled(run, F, len(F).bit_length() - 1) or _is_quick(run, F, goal):
        return
    search = KeySearch(run, F)
    if search.sweep(goal, run.next_question() - 1):
        search.report(search.found())
    if run.certify:
        removed = search.found()[: search.state.at[BLAME]]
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
    planes = teaching_set_search.planes_for(len(batch.labels))
    found = teaching_set_search.quick_limits(codes, batch.starts, planes, goal, QUICK_WORK)
    return None if (found == TOO_HARD).any() else found


@teaching_dimension.provides("batch")
def _worst_batch(batch: ClassBatch, function: Any = None) -> np.ndarray | None:
    return _limits(batch, EVERY) if function is None else None


@best_case_teaching_dimension.provides("batch")
def _best_batch(batch: ClassBatch) -> np.ndarray | None:
    return _limits(batch, SOME)


@recursive_teaching_dimension.provides("batch")
def _recursive_batch(batch: ClassBatch) -> np.ndarray | None:
    return _limits(batch, PEEL)


@teaching_dimension.provides("encoding")
def _worst_encoding(F: UnknownClass, function: Any = None) -> Ladder | None:
    return worst_case(F) if function is None and not F.is_partial else None


@best_case_teaching_dimension.provides("encoding")
def _best_encoding(F: UnknownClass) -> Ladder | None:
    return None if F.is_partial else best_case(F)


@recursive_teaching_dimension.provides("encoding")
def _recursive_encoding(F: UnknownClass) -> Ladder | None:
    return None if F.is_partial else recursive(F)
