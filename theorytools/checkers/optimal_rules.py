"""Minima over all randomised rules: a rule bounds one from above, and weights from below."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from ..core.interval import Interval
from ..core.numbers import Rational, probabilities, rational
from ..core.problem import LearningProblem
from ..core.records import Record
from ..core.result import Proved, Result, require
from ..model.distributions import Distribution, is_symbolic, read_distribution, read_family
from ..model.mixtures import Rule, Sample, apply_rule, is_declared_symmetric, mixture_losses
from .means import Columns, Cuts, Draws, ceiling, largest_mean
from .rates import comparators, empirical_excess, excess_branches, risk, sample_columns

Prior = tuple[tuple[Rational, dict[Any, Rational]], ...]
"""Distributions over the instances, each after its weight."""


@dataclass(frozen=True)
class Minimax(Record):
    """A rule with little excess risk, and a prior against which no rule has much less."""

    rule: Rule | None
    prior: Prior


@dataclass(frozen=True)
class SampleSize(Record):
    """``priors[m]`` shows that m instances are too few. ``rule`` succeeds with the next number."""

    priors: tuple[Prior, ...]
    rule: Rule | None


@dataclass(frozen=True)
class Generic(Record):
    """The generic rule, and weights which show that no symmetric rule does better.

    ``gaps`` weighs samples. Each of ``changes`` is ``(weight, rest, old, new, z)``, for the fall
    in the loss on z when ``old`` is replaced by ``new`` beside the instances ``rest``.
    """

    rule: Rule
    gaps: tuple[tuple[Rational, Sample], ...]
    changes: tuple[tuple[Rational, Sample, Any, Any, Any], ...]


def _weights(weighted: Sequence[Sequence[Any]]) -> list[Rational]:
    return list(probabilities({i: row[0] for i, row in enumerate(weighted)}, "weights").values())


def _read_prior(
    problem: LearningProblem, prior: Prior, family: Any
) -> list[tuple[Rational, Distribution]]:
    members = [read_distribution(problem, p) for _, p in prior]
    require(not any(map(is_symbolic, members)), "the prior holds a formula")
    if family is not None:
        allowed = read_family(problem, family)
        require(all(p in allowed for p in members), "the prior leaves the family")
    return list(zip(_weights(prior), members))


def _bayes_excess(problem: LearningProblem, n: int, prior: Prior, family: Any) -> Rational:
    """The least mean excess risk under the prior: on each sample, play what is then best."""
    costs: dict[Columns, list[Rational]] = defaultdict(lambda: [0] * len(problem.hypotheses))
    for weight, p in _read_prior(problem, prior, family):
        best = min(risk(h, p) for h in comparators(problem))
        excess = [risk(h, p) - best for h in problem.losses]
        for S, chance in Draws(len(problem.instances), n, True).chances(p):
            costs[S] = [cost + weight * chance * e for cost, e in zip(costs[S], excess)]
    return sum(map(min, costs.values()))


def _worst_excess(
    problem: LearningProblem, rule: Rule | None, n: int, family: Any, cuts: Sequence[Cuts] | None
) -> Rational | None:
    if rule is None:
        return None
    draws, branches = excess_branches(problem, rule, n)
    if family is not None:
        return max(largest_mean(draws, branches, p).upper for p in read_family(problem, family))
    return None if cuts is None else ceiling(draws, branches, cuts)


def check_minimax_excess_risk(
    result: Result[Any], problem: LearningProblem, n: int, family: Any, tolerance: object
) -> Proved:
    if result.witness is None:
        return Proved()
    return Proved(
        _bayes_excess(problem, n, result.witness.prior, family),
        _worst_excess(problem, result.witness.rule, n, family, result.proof),
    )


def check_sample_complexity(
    result: Result[Any],
    problem: LearningProblem,
    epsilon: Rational,
    rule: Rule | None,
    family: Any,
    tolerance: object,
) -> Proved:
    if result.witness is None:
        return Proved()
    epsilon, n = rational(epsilon), len(result.witness.priors)
    for m, prior in enumerate(result.witness.priors):
        if rule is None:
            excess = _bayes_excess(problem, m, prior, family)
        else:
            draws, branches = excess_branches(problem, rule, m)
            members = _read_prior(problem, prior, family)
            excess = max(largest_mean(draws, branches, p).lower for _, p in members)
        require(excess > epsilon, f"the prior for {m} instances forces an excess of only {excess}")
    played = result.witness.rule if rule is None else rule
    worst = _worst_excess(problem, played, n, family, result.proof) if result.exact else None
    require(worst is None or worst <= epsilon, f"on {n} instances the excess may be {worst}")
    return Proved(n, None if worst is None else n)


def check_generic_objective(result: Result[Any], problem: LearningProblem, n: int) -> Proved:
    if (witness := result.witness) is None:
        return Proved()
    k = len(problem.instances)

    def multiset(sample: Sample) -> Columns:
        return tuple(sorted(sample_columns(problem, sample, n)))

    gap = partial(empirical_excess, problem)
    # A maximum is at least any mean, and the weighted sum of means parts by sample.
    costs: dict[Columns, list[Any]] = defaultdict(lambda: [0] * len(problem.hypotheses))
    for weight, (_, sample) in zip(_weights(witness.gaps), witness.gaps):
        S = multiset(sample)
        costs[S] = [cost + weight * gap(h, S) for cost, h in zip(costs[S], problem.losses)]
    weights = [rational(change[0]) for change in witness.changes]
    require(sum(weights) <= 1 and min(weights, default=0) >= 0, "the changes' weights are wrong")
    for weight, (_, rest, old, new, z) in zip(weights, witness.changes):
        for sign, S in ((1, multiset((*rest, old))), (-1, multiset((*rest, new)))):
            losses = (h[problem.column(z)] for h in problem.losses)
            costs[S] = [cost + sign * weight * loss for cost, loss in zip(costs[S], losses)]

    # The upper side is the objective of the given rule, over every sample and replacement.
    require(is_declared_symmetric(witness.rule), "the rule is not symmetric")
    samples = [
        tuple(problem.instances[z] for z in S) for S, _ in Draws(k, n, True).samples(range(k))
    ]
    A: dict[Columns, Sequence[Any]] = {
        multiset(s): mixture_losses(problem, apply_rule(problem, witness.rule, s)) for s in samples
    }
    change = max(
        abs(before - after)
        for S in A
        for i in map(S.index, set(S))
        for new in range(k)
        for before, after in zip(A[S], A[tuple(sorted((*S[:i], new, *S[i + 1 :])))])
    )
    attained = Interval.of(change + max(gap(A[S], S) for S in A))
    return Proved(sum(map(min, costs.values())), attained.upper)
