"""No-clash teaching dimension."""

import numpy as np

from ...checkers.teaching import Clashes
from ...core.batch import ClassBatch
from ...core.config import require_memory
from ...core.function_class import FunctionClass
from ...core.quantities import quantity
from ...core.run import Run
from ...encodings.clashes import Teachers, counting_bound
from .no_clash_local_search import parting_choices
from .no_clash_search import MOST_COLUMNS, MOST_ROWS, least_choices, subsets
from .quantities import KeySearch, is_settled, teacher
from .teaching_set_search import PEEL, TOO_HARD

QUICK_NODES = 1 << 15
NEW_PAIRS = 8

Lessons = list[list[int]]


@quantity(
    claim="nctd",
    latex=r"\operatorname{NCTD}",
    symmetries=("points", "labels"),
    checker="teaching",
    always_finite=True,
)
def no_clash_teaching_dimension(run: Run[int], F: FunctionClass) -> None:
    """The least k for which each function can be shown at k points or fewer, without a clash.

    Two functions clash if each agrees with the other's examples (Kirkpatrick, Simon and Zilles,
    "Optimal collusion-free teaching"). The class may have any labels, and must be total. The
    empty class has dimension -1. The witness is a ``Teacher``; the proof is ``Clashes``.

    >>> no_clash_teaching_dimension(tt.classes.cube(4))
    2
    """
    # A recursive plan has no clash, so its bound holds here too.
    if is_settled(run, F, len(F).bit_length() - 1):
        return
    if not run.wants_witness:
        quick = _quick(F.codes, np.array([0, len(F)]), len(F.labels)) if _is_small(F) else None
        if quick is not None and quick[0] != TOO_HARD:
            return run.exactly(int(quick[0]))
    run.bound_below(counted := counting_bound(F, run.tick))
    search = KeySearch(run, F)
    search.sweep(PEEL, counted, report=False)
    search.report(search.found())
    plan = [search.columns(row) for row in range(len(F))]
    while not run.exact:
        teachers = Teachers(F, run.upper - 1 if run.target is None else run.next_question() - 1)
        lessons = _walk(run, teachers, plan) or _solve(run, teachers, plan)
        if lessons is None:
            run.bound_below(teachers.size + 1)
        else:
            plan = lessons
            run.bound_above(max(map(len, lessons)), teacher(run, F, enumerate(lessons)))
    if run.certify and run.lower == counted:
        run.proof = Clashes(counted)
    elif run.certify:
        from ...solvers.sat import refutation

        run.proof = Clashes(run.lower, tuple(teachers.pairs), refutation(run, teachers.formula))


def _walk(run: Run[int], teachers: Teachers, plan: Lessons) -> Lessons | None:
    """Shorter lessons without a clash, if a local search from these finds some."""
    size = teachers.size
    start = np.array([(columns + [0] * size)[:size] for columns in plan], np.int64)
    chosen = parting_choices(run, teachers.codes, start)
    return None if chosen is None else [sorted(set(columns)) for columns in chosen.tolist()]


def _solve(run: Run[int], teachers: Teachers, plan: Lessons) -> Lessons | None:
    """Lessons without a clash, or None. A pair gets its clause only once it has clashed."""
    from ...solvers.sat import Solver

    lessons = [columns[: teachers.size] for columns in plan]
    with Solver(teachers.formula) as solver:
        while _part_clashes(run, teachers, lessons):
            if (model := solver.solve(run)) is None:
                return None
            for row, shown in teachers.shown.items():
                lessons[row] = [column for column, literal in shown.items() if literal in model]
                run.tick()
    return lessons


def _part_clashes(run: Run[int], teachers: Teachers, lessons: Lessons) -> bool:
    """Add clauses for each function's nearest clashes. Returns whether there were any."""
    codes, known = teachers.codes, len(teachers.pairs)
    require_memory(len(codes) ** 2, f"comparing the lessons of {len(codes)} functions")
    fits, by_point = np.empty((len(codes), len(codes)), bool), np.ascontiguousarray(codes.T)
    for f, columns in enumerate(lessons):
        fits[f] = (by_point[columns] == codes[f, columns, None]).all(axis=0)
        rivals = np.flatnonzero(fits[f, :f] & fits[:f, f])
        if len(rivals) > NEW_PAIRS:
            distances = (codes[rivals] != codes[f]).sum(axis=1)
            rivals = rivals[np.argsort(distances, kind="stable")[:NEW_PAIRS]]
        for g in rivals.tolist():
            teachers.keep_apart(f, g)
        require_memory(400 * len(teachers.formula.clauses), "the clauses for a no-clash teacher")
        run.tick()
    return len(teachers.pairs) > known


def _is_small(F: FunctionClass) -> bool:
    return len(F) <= MOST_ROWS and len(F.points) <= MOST_COLUMNS


def _quick(codes: np.ndarray, starts: np.ndarray, labels: int) -> np.ndarray:
    return least_choices(codes, starts, subsets(codes.shape[1], labels), QUICK_NODES)


@no_clash_teaching_dimension.provides("batch")
def _no_clash_batch(batch: ClassBatch) -> np.ndarray | None:
    tallest = np.diff(batch.starts).max(initial=0)
    if batch.codes.min(initial=0) < 0 or batch.codes.shape[1] > 7 or tallest > MOST_ROWS:
        return None
    codes = batch.frozen_codes
    values = _quick(codes, batch.starts, len(batch.labels))
    return np.ma.masked_equal(values, TOO_HARD)
