"""Both sides of Sridharan's Theorem 23 and Lemma 25, once the adversary's strategy is fixed.

A tree of distributions maps each tuple of past instances to the distribution of the next one. It
is a mapping or a function. Every value here is computed by listing the sequences of instances.
"""

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import cache
from itertools import product
from typing import Any

from ..core.errors import brief
from ..core.numbers import Rational, lowest, rational
from ..core.problem import LearningProblem
from ..core.run import ticking
from ..model.distributions import read_distribution

History = tuple[Any, ...]
DistributionTree = Mapping[History, Any] | Callable[[History], Any]
Scores = tuple[Rational, ...]


def trees_of_halves(problem: LearningProblem, n: int) -> Iterator[DistributionTree]:
    """Every tree of depth n whose probabilities are multiples of 1/2."""
    weights = product([Fraction(k, 2) for k in range(3)], repeat=len(problem.instances))
    choices = [dict(zip(problem.instances, row)) for row in weights if sum(row) == 1]
    histories = [past for t in range(n) for past in product(problem.instances, repeat=t)]
    for chosen in product(choices, repeat=len(histories)):
        yield dict(zip(histories, chosen))


def _next(problem: LearningProblem, T: DistributionTree, past: History) -> Mapping[int, Rational]:
    """The probability of each column of the loss table, after these instances."""
    if callable(T):
        return read_distribution(problem, T(past), f"T({brief(past)})")
    if not isinstance(T, Mapping) or past not in T:
        raise ValueError(
            f"T has no distribution after {brief(past)}; give a function of the tuple of past "
            "instances, or a mapping with each such tuple as a key"
        )
    return read_distribution(problem, T[past], f"T[{brief(past)}]")


def _comparator_losses(problem: LearningProblem) -> list[Scores]:
    """For each column, the loss of each comparator."""
    return list(zip(*(problem.losses[row] for row in problem.comparator_rows)))


def best_response_regret(problem: LearningProblem, T: DistributionTree, n: int) -> Rational:
    """The expected average regret of a learner who is told each distribution (Eq. 4.2.3)."""
    losses = _comparator_losses(problem)

    def total_after(past: History, totals: Scores) -> Rational:
        if len(past) == n:
            return -min(totals)
        p = _next(problem, T, past)
        value = min(sum(weight * row[z] for z, weight in p.items()) for row in problem.losses)
        for z, weight in ticking(p.items()):
            added = tuple(total + loss for total, loss in zip(totals, losses[z]))
            value += weight * total_after((*past, problem.instances[z]), added)
        return value

    return lowest(Fraction(total_after((), (0,) * len(problem.comparators)), n))


def _payoff(phi: Callable[[Rational], Any], scores: Scores, n: int, absolute: bool) -> Rational:
    if not callable(phi):
        raise TypeError(f"phi is {brief(phi)}; give a function of one number")
    largest = max(max(scores), -min(scores)) if absolute else max(scores)
    return rational(phi(lowest(Fraction(largest, n))), "a value of phi")


def _moved(scores: Scores, plus: Scores, minus: Scores) -> Scores:
    return tuple(score + a - b for score, a, b in zip(scores, plus, minus))


def tangent_deviation(
    problem: LearningProblem,
    T: DistributionTree,
    n: int,
    phi: Callable[[Rational], Any],
    absolute: bool,
) -> Rational:
    """The left side of Lemma 25: E phi(max_h (1/n) sum_t [loss(h, z'_t) - loss(h, z_t)]).

    Given z_1 to z_(t-1), both z_t and z'_t are drawn from T, independently.
    """
    losses = _comparator_losses(problem)

    @cache
    def expected(past: History, scores: Scores) -> Rational:
        if len(past) == n:
            return _payoff(phi, scores, n, absolute)
        value: Rational = 0
        for (z, p), (tangent, q) in ticking(product(_next(problem, T, past).items(), repeat=2)):
            moved = _moved(scores, losses[tangent], losses[z])
            value += p * q * expected((*past, problem.instances[z]), moved)
        return value

    return lowest(Fraction(expected((), (0,) * len(problem.comparators))))


def symmetrized_deviation(
    problem: LearningProblem, n: int, phi: Callable[[Rational], Any], absolute: bool
) -> Rational:
    """The right side of Lemma 25: each round has the worst pair of instances, and a random sign."""
    losses = _comparator_losses(problem)

    @cache
    def worst(t: int, scores: Scores) -> Rational:
        if t == n:
            return _payoff(phi, scores, n, absolute)
        return max(
            Fraction(worst(t + 1, _moved(scores, a, b)) + worst(t + 1, _moved(scores, b, a)), 2)
            for a, b in ticking(product(losses, repeat=2))
        )

    return lowest(Fraction(worst(0, (0,) * len(problem.comparators))))
