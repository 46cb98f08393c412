"""The best randomised rule for a problem, by linear programming.

A variable is the probability of one hypothesis on one multiset. Averaging a rule over the orders
of its sample keeps its risk under every distribution, so symmetric rules suffice.
"""

import math
import sys
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import count, permutations, product
from typing import Any, NamedTuple

import numpy as np

from ...checkers.optimal_rules import Generic, Minimax, Prior, SampleSize
from ...core.arguments import read_tolerance
from ...core.config import require_memory
from ...core.errors import Undecided
from ...core.numbers import Rational, common_denominator, lowest, rational, whole_number
from ...core.problem import LearningProblem
from ...core.quantities import quantity
from ...core.run import Run
from ...model.distributions import read_family
from ...model.mixtures import Rule, read_rule
from ...model.rules import Tabulated
from ...solvers.compositions import compositions, count_compositions
from ...solvers.lp.programs import Solution, maximize
from ...solvers.polynomial_max.averages import Average, Point, greatest
from ...solvers.polynomial_max.suprema import SIMPLE, Bounds, Cuts, cuts_below, rounded, supremum
from .expectations import as_distribution, default_tolerance, outward
from .risk import excess_rate
from .samples import Samples

MINIMAX_TOLERANCE = Fraction(1, 10**6)


class RuleProgram:
    """Minimise a sum of extra variables, over the symmetric rules on n instances."""

    def __init__(self, problem: LearningProblem, n: int, extra: int, constraints: int = 0) -> None:
        self.problem, self.extra = problem, extra
        self.samples = Samples(range(len(problem.instances)), n, True)
        table, self.unit = problem.integer_table()
        self.losses = table.astype(object)
        self.comparators = self.losses[list(problem.comparator_rows)]
        self.height = len(problem.hypotheses)
        self.variables = self.samples.size * self.height
        rows = self.samples.size * (2 + constraints)
        require_memory(16 * self.variables * rows, f"a programme in {self.variables:,} variables")
        self.rows = [self.on_sample(S, [1] * self.height) for S in range(self.samples.size)]
        self.bounds, self._bytes = [1] * self.samples.size, 0

    def on_sample(self, S: int, coefficients: Iterable[int]) -> dict[int, int]:
        return dict(enumerate(coefficients, S * self.height))

    def require(self, terms: dict[int, int], extra: int, factor: int, bound: int) -> None:
        """The terms add up to at most ``factor`` times an extra variable, plus ``bound``."""
        self.rows.append(terms | {self.variables + extra: -factor})
        self.bounds.append(bound)
        # On large samples the coefficients are long, and the solver has two copies of its own.
        self._bytes += 3 * sum(map(sys.getsizeof, terms.values()))
        require_memory(self._bytes, f"a programme in {self.variables:,} variables")

    def solve(self, run: Run[Any]) -> tuple[Fraction, Solution, list[Rational]]:
        """The minimum, the solution, and each requirement's share of its extra variable."""
        objective, size = [0] * self.variables + [-1] * self.extra, self.samples.size
        found = maximize(run, objective, self.rows, self.bounds, range(size), [self.variables])
        factors = (-row[max(row)] for row in self.rows[size:])
        return -Fraction(found.value), found, [y * f for y, f in zip(found.dual[size:], factors)]

    def sample(self, columns: Sequence[int]) -> tuple[Any, ...]:
        return tuple(self.problem.instances[z] for z in columns)

    def rule(self, found: Solution, unit: int | None = None) -> Tabulated:
        """The solution's rule. A probability with a denominator above ``unit`` is rounded."""
        outputs = {}
        for S, columns in enumerate(self.samples):
            shares = list(found.primal[S * self.height : (S + 1) * self.height])
            if unit is not None and max(p.denominator for p in shares) > unit:
                shares = [Fraction(p * unit // 1, unit) for p in shares]
                shares[shares.index(max(shares))] += 1 - sum(shares)
            mixture = {h: lowest(p) for h, p in zip(self.problem.hypotheses, shares) if p}
            outputs[self.sample(columns)] = mixture if len(mixture) > 1 else next(iter(mixture))
        return Tabulated(outputs, True, self.problem.instances)


@quantity(checker="optimal_rules")
def generic_objective(run: Run[Fraction], problem: LearningProblem, n: int) -> None:
    """The least ``always_aerm_gap`` plus ``"strongly-uniform-ro"`` rate of any symmetric rule.

    This is the minimum in Sridharan's Eq. 3.6.1. The witness is a ``Generic``, which holds the
    rule and the weights that prove it best.

    >>> generic_objective(tt.problems.coin(), 3)
    Fraction(3, 8)
    """
    n, k = whole_number(n, "n", 1), len(problem.instances)
    program = RuleProgram(problem, n, 2, k * min(n, k) * k)
    samples, losses, unit = program.samples, program.losses, program.unit
    for S, counts in enumerate(samples.counts.astype(object)):
        run.tick()
        least = min(program.comparators @ counts)
        program.require(program.on_sample(S, losses @ counts), 0, n * unit, least)
    moves = list(product(range(count_compositions(k, n - 1)), permutations(range(k), 2), range(k)))
    grown = samples.insertion(0).grown.tolist()
    for T, (old, new), z in moves:
        run.tick()
        before = program.on_sample(grown[T][old], losses[:, z])
        program.require(before | program.on_sample(grown[T][new], -losses[:, z]), 1, unit, 0)
    value, found, shares = program.solve(run)
    shorter, name = Samples(range(k), n - 1, True), program.sample
    gaps = tuple((w, name(S)) for w, S in zip(shares, samples) if w)
    changes: tuple[Any, ...] = tuple(
        (w, name(shorter[T]), *name((*pair, z)))
        for w, (T, pair, z) in zip(shares[samples.size :], moves)
        if w
    )
    run.exactly(value, Generic(program.rule(found), gaps, changes))


class Estimate(NamedTuple):
    """Bounds on an excess risk: ``prior`` forces the lower, and ``rule`` keeps to the upper."""

    lower: Rational
    prior: Prior
    upper: Any
    rule: Rule | None


def _points(problem: LearningProblem, family: Any) -> list[Point] | None:
    if family is None:
        return None
    columns = range(len(problem.instances))
    members = ([p.get(z, 0) for z in columns] for p in read_family(problem, family))
    return [tuple(common_denominator(shares)[0]) for shares in members]


def _opening_points(k: int, samples: int) -> list[Point]:
    total = 1
    while k > 1 and count_compositions(k, total + 1) <= 2 * samples + 2 * k:
        total += 1
    return [(1,) * k, *map(tuple, compositions(k, total).counts.tolist())]


def _last(run: Run[Any], branches: Sequence[Average], tolerance: Rational) -> Bounds:
    *_, bounds = supremum(run, branches, tolerance)
    return bounds


def _shortened(branch: Average, bounds: Bounds, loss: Rational) -> Point:
    """A point with small numbers, whose value is within ``loss`` of the best one's."""
    point, unit = bounds.points[0], SIMPLE
    while unit < sum(point):
        near = rounded(point, unit)
        if any(near) and branch.at(near) >= bounds.lower - loss:
            return near
        unit *= 8
    return point


def _best_rule(
    run: Run[Any], problem: LearningProblem, n: int, family: Any, tolerance: Rational
) -> Iterator[Estimate]:
    """Solve the game on a few distributions, then add those on which its rule does worst."""
    program, k = RuleProgram(problem, n, 1), len(problem.instances)
    grid, points = program.samples.grid, list[Point]()
    fresh = _points(problem, family) or _opening_points(k, grid.size)
    spread = Fraction(program.losses.max() - program.losses.min(), program.unit)
    unit = 10 ** len(str(int(16 * program.height * spread / tolerance)))
    upper: Any = math.inf
    best = None
    while True:
        for point in fresh:
            run.tick()
            shares, draws = np.array(point, object), sum(point) ** n
            terms = np.outer(grid.multinomials * grid.monomials(point), program.losses @ shares)
            least = min(program.comparators @ shares) * draws
            program.require(
                dict(enumerate(terms.ravel())), 0, program.unit * draws * sum(point), least
            )
            points.append(point)
        lower, found, weights = program.solve(run)
        prior = tuple((w, as_distribution(problem, p)) for w, p in zip(weights, points) if w)
        if family is not None:
            yield Estimate(lower, prior, lower, program.rule(found))
            return
        yield Estimate(lower, prior, upper, best)
        rule = program.rule(found, unit)
        branches, _ = excess_rate(run, problem, rule, n, range(k))
        # While the bounds are far apart, the worst distribution is needed only roughly.
        gap = spread if upper == math.inf else min(upper - lower, spread)
        accuracy = Fraction(max(16 * tolerance, gap), 64)
        worst = [_last(run, [branch], accuracy) for branch in branches]
        if (attained := max(bounds.upper for bounds in worst)) < upper:
            upper, best = attained, rule
            yield Estimate(lower, prior, upper, best)
        if upper - lower <= tolerance:
            return
        fresh = [_shortened(b, at, accuracy) for b, at in zip(branches, worst) if at.lower > lower]


def _given_rule(
    run: Run[Any], problem: LearningProblem, rule: Rule, n: int, family: Any, tolerance: Rational
) -> Iterator[Estimate]:
    branches, slack = excess_rate(run, problem, rule, n, range(len(problem.instances)))
    if (points := _points(problem, family)) is None:
        found: Any = supremum(run, branches, tolerance)
    else:
        value, point = max((greatest(branches, point), point) for point in points)
        found = [Bounds(value, value, [point])]
    for bounds in found:
        prior = ((1, as_distribution(problem, bounds.points[0])),)
        yield Estimate(bounds.lower - slack, prior, bounds.upper + slack, rule)


def _certificate(
    run: Run[Any], problem: LearningProblem, rule: Any, n: int, ceiling: Rational, room: Rational
) -> Cuts | None:
    """Cuts which prove that the rule's excess risk is at most ``ceiling``."""
    branches, slack = excess_rate(run, problem, rule, n, range(len(problem.instances)))
    bounds = _last(run, branches, room)
    if bounds.upper > ceiling - slack:
        bounds = bounds._replace(search=None)
    return cuts_below(run, branches, bounds, ceiling - slack)


@quantity(latex=r"\epsilon^\ast_{\mathrm{cons}}", checker="optimal_rules")
def minimax_excess_risk(
    run: Run[Any], problem: LearningProblem, n: int, family: Any = None, tolerance: Any = None
) -> None:
    """The least, over randomised rules, of the worst excess risk on n instances.

    Over all distributions it is an ``Interval`` no wider than ``tolerance``, 10^-6 by default.
    Over ``family``, a list of distributions, it is a fraction. The witness is a ``Minimax``: the
    rule, and a least favourable prior.

    >>> minimax_excess_risk(tt.problems.coin(), 1)
    Interval('1/8', '1/8')
    """
    tolerance = read_tolerance(tolerance, MINIMAX_TOLERANCE)
    if family is not None:
        (found,) = _best_rule(run, problem, n, family, tolerance)
        return run.exactly(found.lower, Minimax(found.rule, found.prior))
    run.tolerance, step = tolerance, Fraction(tolerance, 8)
    for found in _best_rule(run, problem, n, None, 4 * step):
        run.witness = Minimax(found.rule, found.prior)
        lower, upper = outward(found.lower, found.upper if found.rule else found.lower + 1, step)
        run.bound_below(lower)
        if found.rule is not None:
            run.bound_above(upper)
    if run.certify:
        run.proof = _certificate(run, problem, found.rule, n, run.upper, step)


@quantity(latex="n", checker="optimal_rules")
def sample_complexity(
    run: Run[int],
    problem: LearningProblem,
    epsilon: Any,
    rule: Rule | None = None,
    family: Any = None,
    tolerance: Any = None,
) -> None:
    """The least n, from 0 up, at which the worst excess risk is at most epsilon.

    That is the rule's excess risk, or with no rule the minimax one (Sridharan, Definition 6). The
    worst is over all distributions, or over the list ``family`` (Definition 7). A rule that never
    gets there is tried on ever larger samples, so give a ``timeout``. If some excess risk is within
    ``tolerance`` of epsilon and not known exactly, this raises ``Undecided``.

    >>> sample_complexity(tt.problems.coin(), "1/10")
    3
    """
    if (epsilon := rational(epsilon, "epsilon")) <= 0:
        raise ValueError(f"epsilon is {epsilon}; give an excess risk above 0")
    tolerance = read_tolerance(tolerance, min(default_tolerance(problem), epsilon / Fraction(1000)))
    priors: list[Prior] = []
    for n in count():
        run.bound_below(n, SampleSize(tuple(priors), None))
        if rule is None:
            estimates = _best_rule(run, problem, n, family, tolerance)
        else:
            estimates = _given_rule(run, problem, read_rule(rule), n, family, tolerance)
        for found in estimates:
            if not found.lower <= epsilon < found.upper:
                break
        else:
            raise Undecided(
                f"on {n} instances the excess risk is too near epsilon = {epsilon} to tell; "
                "give a smaller tolerance, or move epsilon"
            )
        if found.upper <= epsilon:
            break
        priors.append(found.prior)
    run.bound_above(n, SampleSize(tuple(priors), found.rule if rule is None else None))
    if run.certify and family is None:
        room = max(tolerance, epsilon - found.upper)
        run.proof = _certificate(run, problem, found.rule, n, epsilon, room)
