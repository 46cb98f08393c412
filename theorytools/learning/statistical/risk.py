"""Consistency, generalisation and closeness to the empirical minimum.

L(h) is the risk under the distribution, and L_S(h) the mean loss on the sample. Every minimum
is over the comparators. With no distribution a rate is its supremum over all of them: an
``Interval`` no wider than ``tolerance``, whose witness is the worst distribution found.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from ...checkers.rates import WorstSample
from ...core.arguments import read_flag, read_problem
from ...core.config import require_memory
from ...core.interval import Interval
from ...core.numbers import whole_number
from ...core.problem import LearningProblem
from ...core.quantities import quantity
from ...core.run import Run, Stop
from ...model.distributions import read_distribution
from ...model.mixtures import Rule
from ...solvers.polynomial_max.averages import fitted
from .expectations import Rate, outward, report_rate, report_value, value_under
from .samples import Samples, Tables
from .stability_rates import in_labels


def excess_rate(
    run: Run[Any], problem: LearningProblem, rule: Rule, n: int, columns: Sequence[int]
) -> Rate:
    """The excess over each comparator."""
    tables = Tables(run, problem, rule, [n], columns)
    samples, losses, branches = tables.samples[n], tables.losses(n), []
    size = samples.grid.size * samples.k * len(tables.comparators)
    require_memory(size * (8 + n * samples.k.bit_length() // 8), "a table for each comparator")
    for row in tables.comparators:
        run.tick()
        branches.append(samples.mean(losses - row, tables.denominator))
    return branches, tables.error


def _training_losses(tables: Tables, n: int) -> np.ndarray:
    return np.asarray((tables.samples[n].counts * tables.losses(n)).sum(axis=1))


def _empirical_excess(tables: Tables, n: int) -> np.ndarray:
    """n times L_S(A(S)) - min L_S, on each sample."""
    samples = tables.samples[n]
    least = (samples.grid.counts @ tables.comparators.T).min(axis=1)
    return np.asarray(_training_losses(tables, n) - least[samples.owner])


def _comparator_totals(
    problem: LearningProblem, n: int, columns: Sequence[int]
) -> tuple[Samples, np.ndarray, np.ndarray, int]:
    """The multisets, n times the comparators' losses, their totals on each, and the denominator."""
    samples = Samples(columns, n, True)
    table, unit = problem.integer_table()
    rows = fitted(table[list(problem.comparator_rows)][:, columns], 4 * n)
    require_memory(64 * samples.size * len(rows), "each comparator's loss on each multiset")
    return samples, n * rows, samples.counts @ rows.T, n * unit


@quantity(latex=r"\epsilon_{\mathrm{cons}}", checker="rates")
def excess_risk(
    run: Run[Any],
    problem: LearningProblem,
    rule: Rule,
    n: int,
    distribution: Any = None,
    tolerance: Any = None,
) -> None:
    """E L(A(S)) - min L, over samples S of size n (Sridharan, Definition 5).

    With no distribution it is the supremum over all, as an ``Interval``.

    >>> P = tt.problems.coin()
    >>> excess_risk(P, tt.rules.erm(P), 1, {0: "1/3", 1: "2/3"})
    Fraction(1, 9)
    >>> excess_risk(P, tt.rules.erm(P), 1)
    Interval('1/8', '1/8')
    """
    report_rate(
        run, problem, distribution, tolerance, lambda on: excess_rate(run, problem, rule, n, on)
    )


@quantity(latex=r"\epsilon_{\mathrm{gen}}", checker="rates")
def generalization_gap(
    run: Run[Any],
    problem: LearningProblem,
    rule: Rule,
    n: int,
    distribution: Any = None,
    tolerance: Any = None,
) -> None:
    """E abs(L(A(S)) - L_S(A(S))) (Sridharan, Definition 8).

    A randomised rule's losses are averaged inside the absolute value. With no distribution it is
    the supremum over all, as an ``Interval``.

    >>> P = tt.problems.coin()
    >>> generalization_gap(P, tt.rules.erm(P), 2, "uniform")
    Fraction(1, 4)
    """
    n = whole_number(n, "n", 1)

    def build(columns: Sequence[int]) -> Rate:
        tables = Tables(run, problem, rule, [n], columns)
        rows, outputs, totals = n * tables.distinct, tables.outputs[n], _training_losses(tables, n)
        mean = tables.samples[n].mean_of_largest(
            np.vstack([rows, -rows]),
            np.column_stack([outputs, outputs + len(rows)]),
            np.column_stack([totals, -totals]),
            n * tables.denominator,
        )
        return [mean], 2 * tables.error

    report_rate(run, problem, distribution, tolerance, build)


@quantity(latex=r"\epsilon_{\mathrm{oag}}", checker="rates")
def on_average_generalization_gap(
    run: Run[Any],
    problem: LearningProblem,
    rule: Rule,
    n: int,
    distribution: Any = None,
    tolerance: Any = None,
) -> None:
    """abs(E[L(A(S)) - L_S(A(S))]) (Sridharan, Eq. 3.7.1).

    With no distribution it is the supremum over all, as an ``Interval``.

    >>> P = tt.problems.coin()
    >>> on_average_generalization_gap(P, tt.rules.constant(P, 0), 5)
    Interval(0, 0)
    """
    n = whole_number(n, "n", 1)

    def build(columns: Sequence[int]) -> Rate:
        tables = Tables(run, problem, rule, [n], columns)
        gaps = n * tables.losses(n) - _training_losses(tables, n)[:, None]
        mean = tables.samples[n].mean(gaps, n * tables.denominator)
        return [mean, -mean], 2 * tables.error

    report_rate(run, problem, distribution, tolerance, build)


@quantity(latex=r"\epsilon_{\mathrm{erm}}", checker="rates")
def aerm_gap(
    run: Run[Any],
    problem: LearningProblem,
    rule: Rule,
    n: int,
    distribution: Any = None,
    tolerance: Any = None,
) -> None:
    """E[L_S(A(S)) - min L_S] (Sridharan, Definition 9).

    With no distribution it is the supremum over all, as an ``Interval``.

    >>> P = tt.problems.coin()
    >>> aerm_gap(P, tt.rules.constant(P, 0), 2, "uniform")
    Fraction(1, 4)
    """
    n = whole_number(n, "n", 1)

    def build(columns: Sequence[int]) -> Rate:
        tables = Tables(run, problem, rule, [n], columns)
        mean = tables.samples[n].mean(_empirical_excess(tables, n), n * tables.denominator)
        return [mean], tables.error

    report_rate(run, problem, distribution, tolerance, build)


@quantity(latex=r"\bar\epsilon_{\mathrm{erm}}", checker="rates")
def always_aerm_gap(
    run: Run[Any], problem: LearningProblem, rule: Rule, n: int, distribution: Any = None
) -> None:
    """The largest L_S(A(S)) - min L_S on any sample of size n (Sridharan, Definition 10).

    It does not depend on ``distribution``. The witness is a ``WorstSample``.

    >>> P = tt.problems.coin()
    >>> always_aerm_gap(P, lambda sample: sample[0], 3)
    Fraction(1, 3)
    """
    n = whole_number(n, "n", 1)
    if distribution is not None:
        read_distribution(problem, distribution)
    tables = Tables(run, problem, rule, [n])
    gaps = _empirical_excess(tables, n)
    found = in_labels(problem, WorstSample(tables.samples[n][int(gaps.argmax())]))
    report_value(run, Fraction(int(gaps.max()), n * tables.denominator), tables.error, found)


@quantity(latex=r"\epsilon_{\mathrm{unif}}", checker="rates")
def uniform_convergence(
    run: Run[Any],
    problem: LearningProblem,
    n: int,
    one_sided: bool = False,
    distribution: Any = None,
    tolerance: Any = None,
) -> None:
    """E max over the comparators of abs(L(h) - L_S(h)) (Sridharan, Eq. 3.2.1).

    ``one_sided`` drops the absolute value (Eq. 3.2.2). With no distribution it is the supremum
    over all, as an ``Interval``.

    >>> uniform_convergence(tt.problems.coin(), 2)
    Interval('8/27', '8/27')
    """
    n = whole_number(n, "n", 1)
    one_sided = read_flag(one_sided, "one_sided")

    def build(columns: Sequence[int]) -> Rate:
        samples, rows, totals, denominator = _comparator_totals(problem, n, columns)
        if not one_sided:
            rows, totals = np.vstack([rows, -rows]), np.hstack([totals, -totals])
        choice = np.broadcast_to(np.arange(len(rows)), totals.shape)
        return [samples.mean_of_largest(rows, choice, totals, denominator)], 0

    report_rate(run, problem, distribution, tolerance, build)


@quantity(latex=r"\epsilon_{\mathrm{emp}}", checker="rates")
def empirical_minimum_gap(
    run: Run[Any], problem: LearningProblem, n: int, distribution: Any = None, tolerance: Any = None
) -> None:
    """E abs(min L_S - min L) (Sridharan, Eq. 3.7.2).

    With no distribution it is the supremum over all, as an ``Interval``.

    >>> empirical_minimum_gap(tt.problems.coin(), 1)
    Interval('1/2', '1/2')
    """
    n = whole_number(n, "n", 1)

    def build(columns: Sequence[int]) -> Rate:
        samples, rows, totals, denominator = _comparator_totals(problem, n, columns)
        least = totals.min(axis=1)
        offsets = np.column_stack([least, -least])
        choice = np.broadcast_to(np.arange(2), offsets.shape)
        branches = []
        for row in rows:  # one for each comparator, where it is the best
            run.tick()
            halfspaces = tuple(tuple(normal) for normal in (rows - row).tolist() if min(normal) < 0)
            slopes = np.vstack([row, -row])
            branches.append(
                samples.mean_of_largest(slopes, choice, offsets, denominator, halfspaces)
            )
        return branches, 0

    report_rate(run, problem, distribution, tolerance, build)


def output_distribution(
    problem: LearningProblem, rule: Rule, n: int, distribution: Any, timeout: float | None = None
) -> dict[Any, Any]:
    """The probability that the rule outputs each hypothesis, on n draws from the distribution.

    They are fractions, or formulas under a symbolic distribution. It raises ``TimeoutError``
    after ``timeout`` seconds.

    >>> P = tt.problems.coin()
    >>> output_distribution(P, tt.rules.erm(P), 2, "uniform")
    {0: Fraction(3, 4), 1: Fraction(1, 4)}
    """
    problem, n = read_problem(problem), whole_number(n, "n")
    given, chances = read_distribution(problem, distribution), {}
    try:
        with Run[Any]("output_distribution", timeout) as run:
            indicators = np.eye(len(problem.hypotheses), dtype=np.int64)
            tables = Tables(run, problem, rule, [n], list(given), indicators)
            for h, column in zip(problem.hypotheses, tables.distinct.T):
                run.tick()
                mean = tables.samples[n].mean(column[tables.outputs[n]], tables.denominator)
                value, slack = value_under(run, ([mean], tables.error), given), tables.error
                chances[h] = (
                    Interval(*outward(value - slack, value + slack, slack)) if slack else value
                )
    except Stop:
        if timeout is None:
            raise
        raise TimeoutError(f"output_distribution took over {timeout} s; allow longer") from None
    return chances
