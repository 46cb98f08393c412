"""The small problems, rules and premises that the entries about rules share."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import product

from ..claims import spaces
from ..claims.spaces.kinds import Depending
from ..core.numbers import Rational
from ..core.problem import LearningProblem
from ..learning import problems, rules
from ..model.rules import Erm, RegularizedErm
from . import constants
from .entry import Defined

# Small problems, with a row of losses for each hypothesis.
COIN = problems.coin()
TILTED = LearningProblem([[-1, 1], [0, -1]])
SIGNED = LearningProblem([[-1, 1], [1, -1]])
CYCLE = LearningProblem([[0, 1, 2], [2, 0, 1], [1, 2, 0]])
TWO_PROBLEMS = (COIN, TILTED)

# Parts of claims, with the thesis's name for each rate.
PROPER = "comparators == hypotheses"
DEVIATION = "loss_bound/sqrt(n)"  # B/sqrt(n)
EXCESS_RISK = "excess_risk(n, D)"  # epsilon_cons
AERM_GAP = "aerm_gap(n, D)"  # epsilon_erm
MINIMUM_GAP = "empirical_minimum_gap(n, D)"  # epsilon_emp
GENERALIZATION = "generalization_gap(n, D)"  # epsilon_gen
ON_AVERAGE = "on_average_generalization_gap(n, D)"  # epsilon_oag
AVERAGE_RO = "stability(n, 'average-ro', D)"  # epsilon_stable


def _empirical(problem: LearningProblem) -> list[Erm]:
    return [rules.erm(problem, ties) for ties in ("first", "uniform")]


def _regularized(problem: LearningProblem) -> Iterator[RegularizedErm]:
    """Regularisers that move only the first comparator: in round 0, in round 1, and later."""
    h = problem.comparators[0]
    for first, second, later in product((0, 1, -2), (0, 2, -1), (0, Fraction(-1, 2))):
        yield rules.regularized_erm(problem, [{h: first}, {h: second}, {h: later}])


ERMS = spaces.depending(_empirical, "ERM with ties to the first hypothesis or split evenly")
RERMS = spaces.depending(_regularized, "18 regularised ERMs")
HEDGE = Defined(lambda problem: rules.hedge(problem), "Hedge with its schedule", "object")


def on_a_grid(steps: int, loss: Callable[[Fraction, int], Rational]) -> LearningProblem:
    """Hypotheses from -1 to 1 in steps of 1 / ``steps``, and the instances -1 and 1."""
    grid = [Fraction(i, steps) for i in range(-steps, steps + 1)]
    return LearningProblem([[loss(h, z) for z in (-1, 1)] for h in grid], grid, (-1, 1))


def ridge(first: Rational, later: Rational = 0) -> Depending:
    """The rule with the regularisers first * h^2 / 2, and then later * h^2 / 2."""

    def make(problem: LearningProblem) -> list[RegularizedErm]:
        squares = [{h: Fraction(c, 2) * h * h for h in problem.comparators} for c in (first, later)]
        return [rules.regularized_erm(problem, squares)]

    return spaces.depending(make, f"ERM with r_0 = {first} h^2/2 and r_i = {later} h^2/2")


# Each grid holds the exact minimisers for the sample sizes that it is used with.
SQUARED = on_a_grid(12, lambda h, z: (h - z) ** 2)
LINEAR = on_a_grid(24, lambda h, z: h * z)

CONVEXITY = {
    "L": Defined(constants.lipschitz, "the Lipschitz constant of the loss in the hypothesis"),
    "N": Defined(
        constants.curvature,
        "the largest number for which the rule's summed objective on n instances always rises by "
        "N/2 times the squared distance from its minimiser",
    ),
}
ON_A_GRID = (
    "A finite set is not convex, so strong convexity is replaced by the growth N that it implies, "
    "which is all that the proof uses. Hypotheses must be numbers."
)
