"""Guessing the optimal basis of a large linear program in floats, and solving it exactly.

The program is "maximise c.x with Ax <= b and x >= 0", in integers, with A in sparse rows.
"""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import accumulate
from operator import mul
from typing import Any, NamedTuple

import highspy
from flint import fmpq, fmpq_mat, fmpz_mat

from ...core.config import require_memory
from ...core.run import Run
from . import elimination

Matrix = Sequence[Mapping[int, int]]

SPARSE_SIZE, SPARSE_ROW = 200, 10
"""A basis of so many rows, with at most so many entries in each on average, is kept sparse."""

QUICK_ENTRIES = 50_000
"""With more entries, a slice may take so long that Ctrl-C should not wait for it."""

_UNFINISHED = highspy.HighsModelStatus.kIterationLimit, highspy.HighsModelStatus.kTimeLimit


class Guess(NamedTuple):
    """The basic columns and the tight rows at which HiGHS stopped, and its unchecked x there.

    If every bound is tiny beside its row, or every one is huge, x is given only up to a factor.
    """

    infeasible: bool
    columns: list[int]
    tight: list[int]
    values: list[float]


def guess_basis(run: Run[Any], objective: Sequence[int], A: Matrix, b: Sequence[int]) -> Guess:
    """Run HiGHS's simplex method. Nothing rests on its answer until ``confirm`` accepts it."""
    # Each row is divided by its largest entry, as an integer may be too large for a float.
    sizes: list[int] = []
    entries: list[float] = []
    for row in A:
        run.tick()
        sizes.append(size := max(map(abs, row.values()), default=1))
        entries += [a / size for a in row.values()]
    largest = max(map(abs, objective)) or 1
    lp = highspy.HighsLp()
    lp.num_col_, lp.num_row_ = len(objective), len(A)
    lp.col_cost_ = [-c / largest for c in objective]
    lp.col_lower_, lp.col_upper_ = [0.0] * len(objective), [highspy.kHighsInf] * len(objective)
    lp.row_lower_ = [-highspy.kHighsInf] * len(A)
    lp.row_upper_ = _float_bounds(b, sizes)
    lp.a_matrix_.format_ = highspy.MatrixFormat.kRowwise
    lp.a_matrix_.start_ = [0, *accumulate(map(len, A))]
    lp.a_matrix_.index_ = [j for row in A for j in row]
    lp.a_matrix_.value_ = entries
    solver = highspy.Highs()
    # Slices of a fixed length, each starting from the last, give the same basis on every run.
    options = {"output_flag": False, "presolve": "off", "simplex_iteration_limit": 250}
    for option, value in options.items():
        solver.setOptionValue(option, value)
    solver.passModel(lp)
    for _ in range(20 + (len(A) + len(objective)) // 5):
        run.tick()
        # A slice of a large program can take seconds. HiGHS's clock adds up over the slices.
        solver.setOptionValue("time_limit", solver.getRunTime() + run.remaining())
        if len(entries) <= QUICK_ENTRIES:
            _run_on_one_thread(solver)
        else:
            _run_aside(run, solver)
        if solver.getModelStatus() not in _UNFINISHED:
            break
    run.tick()
    basis, basic = solver.getBasis(), highspy.HighsBasisStatus.kBasic
    return Guess(
        solver.getModelStatus() == highspy.HighsModelStatus.kInfeasible,
        [j for j, status in enumerate(basis.col_status) if basis.valid and status == basic],
        [i for i, status in enumerate(basis.row_status) if basis.valid and status != basic],
        list(solver.getSolution().col_value),
    )


def _float_bounds(b: Sequence[int], sizes: Sequence[int]) -> list[float]:
    """Each bound over its row's size, times a common factor, which changes no basis.

    HiGHS's tolerances are absolute: it takes a bound below 10^-7 for 0, and 10^20 for infinity.
    """
    powers = [bound.bit_length() - size.bit_length() for bound, size in zip(b, sizes) if bound]
    least, most = min(powers, default=0), max(powers, default=0)
    up = -most if most < -10 else 0  # every bound is tiny: bring the largest near 1
    down = least if least > 10 else 0  # every bound is huge: bring the least near 1
    scaled = ((bound << up, size << down) for bound, size in zip(b, sizes))
    return [max(-size << 60, min(bound, size << 60)) / size for bound, size in scaled]


def _run_aside(run: Run[Any], solver: Any) -> None:
    """HiGHS looks for no signal, and calls back too seldom, so wait for it on another thread.

    After Ctrl-C that thread finishes its slice unattended. It shares nothing with any other.
    """
    thread = ThreadPoolExecutor(1)
    running = thread.submit(_run_on_one_thread, solver)
    try:
        while wait([running], timeout=0.05).not_done:
            run.tick()
    finally:
        thread.shutdown(wait=running.done())
    running.result()


def _run_on_one_thread(solver: Any) -> None:
    """HiGHS keeps a pool for each calling thread, and refuses to run there with another size.

    So leave none behind, and share one that the user's own programs have made.
    """
    solver.setOptionValue("threads", 1)
    if solver.run() != highspy.HighsStatus.kError:
        highspy.Highs.resetGlobalScheduler(False)
    else:
        solver.setOptionValue("threads", 0)
        solver.run()


def confirm(
    run: Run[Any], objective: Sequence[int], A: Matrix, b: Sequence[int], guess: Guess
) -> tuple[list[int], list[int], int] | None:
    """x and y, as numerators and their denominator, if the basis is optimal in exact arithmetic.

    Both are checked to be feasible, and to have the same value.
    """
    columns, tight = guess.columns, guess.tight
    if len(columns) != len(tight):
        return None
    x, y, scale = [0] * len(objective), [0] * len(A), 1
    if columns:
        place = {j: k for k, j in enumerate(columns)}
        square = [{place[j]: a for j, a in A[i].items() if j in place} for i in tight]
        sides = [b[i] for i in tight], [objective[j] for j in columns]
        try:
            solutions = _solve_both(run, square, *sides)
        except ZeroDivisionError:
            return None
        numerators, denominator = fmpq_mat([solutions]).numer_denom()
        scale = int(denominator)
        for k, (i, j) in enumerate(zip(tight, columns)):
            x[j], y[i] = int(numerators[0, k]), int(numerators[0, len(columns) + k])
    # Primal feasibility is Ax <= b with x >= 0, and dual feasibility is yA >= c with y >= 0.
    yA = [0] * len(objective)
    for row, bound, multiplier in zip(A, b, y):
        run.tick()
        if multiplier < 0 or sum(a * x[j] for j, a in row.items()) > bound * scale:
            return None
        if multiplier:
            for j, a in row.items():
                yA[j] += multiplier * a
    feasible = min(x) >= 0 and all(p >= c * scale for p, c in zip(yA, objective))
    gap = sum(map(mul, objective, x)) - sum(map(mul, b, y))
    return (x, y, scale) if feasible and not gap else None


def _solve_both(run: Run[Any], square: Matrix, b: list[int], c: list[int]) -> list[fmpq]:
    """The x with Bx = b, and after it the y with yB = c."""
    size = len(square)
    if size >= SPARSE_SIZE and sum(map(len, square)) <= SPARSE_ROW * size:
        pivots = elimination.factorise(square, run.tick)
        if pivots is not None:
            return elimination.solve(pivots, b) + elimination.solve_transposed(pivots, c)
    require_memory(48 * size**2, "the basis of this linear program")
    dense = fmpz_mat(size, size)
    for k, row in enumerate(square):
        for j, a in row.items():
            dense[k, j] = a
    primal = dense.solve(fmpz_mat(size, 1, b)).entries()
    run.tick()
    return [*primal, *dense.transpose().solve(fmpz_mat(size, 1, c)).entries()]
