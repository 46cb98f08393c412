"""The constants in the hypotheses about convexity and about surrogates, by enumeration.

A finite set of hypotheses is not convex. The proofs use strong convexity only through the growth of
the objective away from its minimiser, which is what ``curvature`` measures.
"""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement, pairwise, product
from typing import Any, NamedTuple

from ..core.errors import brief
from ..core.numbers import Rational, is_number, lowest, rational
from ..core.problem import LearningProblem
from ..core.run import ticking
from ..model.rules import Erm, RegularizedErm, SurrogateErm, penalty


def _positions(problem: LearningProblem) -> list[Rational]:
    """The hypotheses as numbers."""
    if not all(map(is_number, problem.hypotheses)) or problem.comparators != problem.hypotheses:
        raise ValueError(
            f"the hypotheses are {brief(problem.hypotheses)}; this statement needs a proper "
            "problem whose hypotheses are numbers, as those of tt.problems.coin(steps) are"
        )
    return [rational(h) for h in problem.hypotheses]


def _slopes(problem: LearningProblem, values: Sequence[Rational]) -> list[Fraction]:
    """The slopes of a function of the hypothesis, from each hypothesis to the next larger."""
    graph = sorted(zip(_positions(problem), values))
    return [Fraction(y - x, b - a) for (a, x), (b, y) in pairwise(graph)]


def _steepest(problem: LearningProblem, functions: Iterable[Sequence[Rational]]) -> Rational:
    """The least Lipschitz constant that all these functions of the hypothesis have."""
    slopes = (abs(slope) for values in functions for slope in _slopes(problem, values))
    return lowest(max(slopes, default=Fraction(0)))


def _regularizer(problem: LearningProblem, rule: object, i: int) -> Sequence[Rational]:
    """The value of r_i at each hypothesis. Plain ERM has r_i = 0."""
    if isinstance(rule, Erm):
        return [0] * len(problem.comparators)
    if not isinstance(rule, RegularizedErm):
        raise ValueError(f"rule is {brief(rule)}; give tt.rules.erm or tt.rules.regularized_erm")
    return penalty(problem, rule.penalties, i)


def spread(problem: LearningProblem, rule: object, n: int) -> Rational:
    """The sum of the ranges of r_0 to r_n."""
    rows = (_regularizer(problem, rule, i) for i in range(n + 1))
    return sum(max(row) - min(row) for row in rows)


def lipschitz(problem: LearningProblem) -> Rational:
    """The Lipschitz constant of the loss in the hypothesis."""
    return _steepest(problem, zip(*problem.losses))


def regularizer_lipschitz(problem: LearningProblem, rule: object, n: int) -> Rational:
    """The Lipschitz constant of r_n."""
    return _steepest(problem, [_regularizer(problem, rule, n)])


def is_convex(problem: LearningProblem) -> bool:
    """Whether the slopes of each instance's loss never fall."""
    slopes = (_slopes(problem, column) for column in zip(*problem.losses))
    return all(a <= b for row in slopes for a, b in pairwise(row))


def curvature(problem: LearningProblem, rule: object, n: int) -> Rational:
    """The largest N for which the rule's objective on n instances always exceeds its least value
    by N/2 times the squared distance from its minimiser. A tie makes it 0."""
    positions = _positions(problem)
    penalties = [_regularizer(problem, rule, i) for i in range(n + 1)]
    start = [sum(column) for column in zip(*penalties)]

    def growth(columns: Sequence[Sequence[Rational]]) -> Fraction:
        objective = [sum(terms) for terms in zip(start, *columns)]
        (least, centre), *others = sorted(zip(objective, positions))
        rates = (Fraction(2 * (total - least), (h - centre) ** 2) for total, h in others)
        return min(rates, default=Fraction(0))

    samples = combinations_with_replacement(list(zip(*problem.losses)), n)
    return lowest(min(map(growth, ticking(samples))))


class _Round(NamedTuple):
    """The surrogate loss of each comparator, and the hypotheses played before and after it."""

    loss: dict[Any, Rational]
    before: Any
    after: Any


def _rounds(problem: LearningProblem, rule: object, n: int) -> Iterator[list[_Round]]:
    """The rounds of each sequence of n instances."""
    if not isinstance(rule, SurrogateErm):
        raise ValueError(f"rule is {brief(rule)}; give tt.rules.surrogate_erm(...)")
    for sample in ticking(product(problem.instances, repeat=n)):
        played = [rule(sample[:i]) for i in range(n + 1)]
        losses = (rule.surrogate_losses(h, z) for h, z in zip(played, sample))
        tables = (dict(zip(problem.comparators, row)) for row in losses)
        yield list(map(_Round, tables, played, played[1:]))


def surrogate_regret(problem: LearningProblem, rule: object, n: int) -> Rational:
    """The worst total regret in the surrogate losses, over all sequences of n instances."""
    return max(
        sum(loss[played] - loss[h] for loss, played, _ in rounds)
        for rounds in _rounds(problem, rule, n)
        for h in problem.comparators
    )


def surrogate_stability(problem: LearningProblem, rule: object, n: int) -> Rational:
    """The sum over the rounds of the least online stability rate in the surrogate loss."""
    changes = (
        [abs(loss[before] - loss[after]) for loss, before, after in rounds]
        for rounds in _rounds(problem, rule, n)
    )
    return sum(map(max, zip(*changes)))
