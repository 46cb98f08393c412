"""No-clash teaching dimension.

Counts give a lower bound, and a recursive teaching plan an upper one. Shorter lessons are then
sought by tabu search, which takes turns with SAT and counterexample-guided refinement (CEGAR): a
pair of functions gets its clause only once it has clashed. Each formula is part of the full one,
so if it is unsatisfiable there is no teacher. On a small class, backtracking takes turns too.
"""

from dataclasses import replace
from math import ceil
from typing import Any

import numpy as np

from ...checkers.teaching import Clashes
from ...core.batch import ClassBatch
from ...core.config import require_memory
from ...core.function_class import FunctionClass
from ...core.quantities import quantity
from ...core.run import Run
from ...encodings.clashes import Teachers, counting_bound
from ...solvers.turns import Turns, first_answer, idle
from ..one_inclusion.quantities import one_inclusion_density
from ..symmetry_breaking import break_symmetries_later
from .no_clash_local_search import Lessons, tabu_search
from .no_clash_search import MOST_ROWS, backtracking, is_small, least_choices, subsets
from .quantities import TeachingSetSearch, is_settled, teacher
from .teaching_set_search import RECURSIVE, TOO_HARD

QUICK_NODES = 1 << 15
"""The nodes for a small class, in one compiled call, before the general search takes over."""

NEW_PAIRS = 8
"""The most clauses for one function in a round, which keeps a round linear in the class. Near
functions go first: they differ at few points, so their clauses are the strongest."""

BATCH_COLUMNS = 7
"""Up to here the k-sets of columns fit in one word for every k: C(7, 3) = 35, and C(8, 4) = 70."""

DIRECT_COLUMNS = 64
"""The direct encoding has clauses for pairs of columns, so it is used only up to so many."""

DENSITY_AFTER = 20_000
"""The work, in microseconds, that the searches have before a dense subclass is sought."""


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
    if not run.wants_witness and is_small(len(F), len(F.points)):
        quick = _quick(F.codes, np.array([0, len(F)]), len(F.labels))
        if quick[0] != TOO_HARD:
            return run.exactly(int(quick[0]))
    counted = counting_bound(F, run.tick)
    run.bound_below(counted)
    search = TeachingSetSearch(run, F)
    search.sweep(RECURSIVE, counted, report=False)
    search.report(search.found())
    plan = [search.columns(row) for row in range(len(F))]
    proof: Clashes | None = Clashes(counted)
    while not run.exact:
        size = run.upper - 1 if run.target is None else run.next_question() - 1
        answer: Lessons | Clashes | None = first_answer(
            run,
            tabu_search(F.codes, plan, size),
            backtracking(F.codes, size),
            *_searches_with_proofs(run, F, plan, size),
        )
        if isinstance(answer, list):
            plan = answer
            run.bound_above(max(map(len, plan)), teacher(run, F, enumerate(plan)))
        else:
            proof = answer
            run.bound_below(size + 1 if proof is None else proof.size)
    if run.certify:
        # Backtracking refutes a small class far sooner than SAT, but leaves no proof.
        proof = proof or first_answer(run, *_searches_with_proofs(run, F, plan, run.lower - 1))
        run.proof = _with_refutation(run, F, proof) if proof.pairs else proof


def _searches_with_proofs(
    run: Run[int], F: FunctionClass, plan: Lessons, size: int
) -> list[Turns[Any]]:
    teachers = Teachers(F, size, direct=size == 1 and len(F.points) <= DIRECT_COLUMNS)
    return [
        _by_sat(run, teachers, plan),
        _by_density(F, size),
        break_symmetries_later(run, F, teachers.break_symmetry),
    ]


def _with_refutation(run: Run[int], F: FunctionClass, proof: Clashes) -> Clashes:
    from ...solvers.sat import refutation

    return replace(proof, refutation=refutation(run, proof.formula(F)))


def _by_density(F: FunctionClass, size: int) -> Turns[Clashes]:
    """A subclass whose one-inclusion graph has too many edges for lessons of this size."""
    yield DENSITY_AFTER
    densest = one_inclusion_density.solve(F)
    if densest.lower <= size:
        yield from idle()
    return Clashes(ceil(densest.lower), subclass=tuple(densest.witness))


def _by_sat(run: Run[int], teachers: Teachers, plan: Lessons) -> Turns[Lessons | Clashes]:
    """Lessons without a clash, or else a proof that lacks only its refutation."""
    round_work = len(plan) * (20 + len(plan) // 100)
    yield round_work
    from ...solvers.sat import Solver

    lessons = [columns[: teachers.size] for columns in plan]
    with Solver(teachers.formula) as solver:
        while _forbid_clashes(run, teachers, lessons):
            if (model := (yield from solver.solve_in_turns(run))) is None:
                pairs, symmetries = tuple(teachers.pairs), tuple(teachers.symmetries)
                return Clashes(teachers.size + 1, pairs, None, symmetries, direct=teachers.direct)
            for row, shown in teachers.shown.items():
                lessons[row] = [column for column, literal in shown.items() if literal in model]
                run.tick()
            yield round_work
    return lessons


def _forbid_clashes(run: Run[int], teachers: Teachers, lessons: Lessons) -> bool:
    """Add clauses for each function's nearest clashes. Returns whether there were any."""
    codes, known = teachers.codes, len(teachers.pairs)
    require_memory(len(codes) ** 2, f"comparing the lessons of {len(codes)} functions")
    fits, by_point = np.empty((len(codes), len(codes)), bool), np.ascontiguousarray(codes.T)
    for f, columns in enumerate(lessons):
        fits[f] = (by_point[columns] == codes[f, columns, None]).all(axis=0)
        clashing = np.flatnonzero(fits[f, :f] & fits[:f, f])
        if len(clashing) > NEW_PAIRS:
            distances = (codes[clashing] != codes[f]).sum(axis=1)
            clashing = clashing[np.argsort(distances, kind="stable")[:NEW_PAIRS]]
        for g in clashing.tolist():
            teachers.keep_apart(f, g)
        require_memory(400 * len(teachers.formula.clauses), "the clauses for a no-clash teacher")
        run.tick()
    return len(teachers.pairs) > known


def _quick(codes: np.ndarray, starts: np.ndarray, labels: int) -> np.ndarray:
    return least_choices(codes, starts, subsets(codes.shape[1], labels), QUICK_NODES)


@no_clash_teaching_dimension.provides("batch")
def _no_clash_batch(batch: ClassBatch) -> np.ndarray | None:
    tallest = np.diff(batch.starts).max(initial=0)
    if (
        batch.codes.min(initial=0) < 0
        or batch.codes.shape[1] > BATCH_COLUMNS
        or tallest > MOST_ROWS
    ):
        return None
    codes = batch.frozen_codes
    values = _quick(codes, batch.starts, len(batch.labels))
    return np.ma.masked_equal(values, TOO_HARD)
