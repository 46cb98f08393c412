"""Reporting a rate: under a rational distribution, a symbolic one, or the worst one."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from ...core.arguments import read_tolerance
from ...core.numbers import Rational, common_denominator, lowest
from ...core.problem import LearningProblem
from ...core.run import Run
from ...model.distributions import Distribution, is_symbolic, read_distribution
from ...solvers.polynomial_max.averages import Average, Point, greatest
from ...solvers.polynomial_max.suprema import cuts_below, supremum

Rate = tuple[list[Average], Rational]
"""The rate is the largest of these averages, give or take this much."""


def default_tolerance(problem: LearningProblem) -> Rational:
    return Fraction(1, 10**12 if len(problem.instances) <= 2 else 10**6)


def outward(lower: Rational, upper: Rational, step: Rational) -> tuple[Rational, Rational]:
    """The bounds, with a long one moved outward by less than ``step`` to a decimal."""
    if lower == upper:
        return lowest(lower), lowest(upper)
    unit = 10 ** max(0, math.ceil((1 // step).bit_length() * math.log10(2)))
    if lower.denominator > unit:
        lower = Fraction(math.floor(lower * unit), unit)
    if upper.denominator > unit:
        upper = Fraction(math.ceil(upper * unit), unit)
    return lowest(lower), lowest(upper)


def report_value(run: Run[Any], value: Rational, slack: Rational, witness: Any = None) -> None:
    """Report a value that is exact, unless the rule's probabilities were Intervals."""
    if not slack:
        return run.exactly(Fraction(value), witness)
    run.tolerance = 4 * slack
    lower, upper = outward(value - slack, value + slack, slack)
    run.bound_below(lower, witness)
    run.bound_above(upper)


def as_point(distribution: Distribution) -> Point:
    return tuple(common_denominator(distribution.values())[0])


def as_distribution(problem: LearningProblem, point: Point) -> dict[Any, Rational]:
    return {z: lowest(Fraction(x, sum(point))) for z, x in zip(problem.instances, point)}


def value_under(run: Run[Any], rate: Rate, distribution: Distribution) -> Any:
    """The largest of the averages, as a fraction or a formula."""
    branches, slack = rate
    if not is_symbolic(distribution):
        return greatest(branches, as_point(distribution))
    if slack:
        raise ValueError(
            "the rule gives Interval probabilities, which have no place in a formula; "
            "use a rational distribution"
        )
    from .formulas import formula

    return formula(run, branches, list(distribution.values()))


def report_rate(
    run: Run[Any],
    problem: LearningProblem,
    distribution: Any,
    tolerance: Any,
    build: Callable[[Sequence[int]], Rate],
) -> None:
    """``build(columns)`` gives the rate as a function of a distribution on those columns."""
    tolerance = read_tolerance(tolerance, default_tolerance(problem))
    if distribution is not None:
        given = read_distribution(problem, distribution)
        rate = build(list(given))
        value = value_under(run, rate, given)
        return run.exactly(value) if is_symbolic(given) else report_value(run, value, rate[1])
    branches, slack = build(range(len(problem.instances)))
    run.tolerance = tolerance = max(tolerance, 8 * slack)
    for bounds in supremum(run, branches, Fraction(tolerance, 2)):
        lower, upper = outward(bounds.lower - slack, bounds.upper + slack, Fraction(tolerance, 8))
        run.bound_below(lower, as_distribution(problem, bounds.points[0]))
        run.bound_above(upper)
    if run.certify:
        run.proof = cuts_below(run, branches, bounds, run.upper - slack)
