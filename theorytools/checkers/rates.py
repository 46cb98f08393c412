"""The rates of a learning rule, as Sridharan's chapter 3 and Ross and Bagnell define them.

A rate under a given distribution, or on the worst sample, is recomputed over every sample, which
proves both sides. A supremum has a distribution for its lower side, and cuts for its upper.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, partial
from itertools import product
from typing import Any

from ..core.errors import brief
from ..core.interval import Interval
from ..core.numbers import Rational
from ..core.problem import LearningProblem
from ..core.records import Record
from ..core.result import Proved, Result, require
from ..model.distributions import Distribution
from ..model.mixtures import Number, Rule, Sample, apply_rule, is_declared_symmetric, mixture_losses
from .means import Branch, Columns, Draws, prove_mean

NOTIONS = (
    "uniform-ro",
    "average-ro",
    "uniform-loo",
    "all-i-loo",
    "loo",
    "mean-loo",
    "on-average-loo",
    "strongly-uniform-ro",
    "online",
    "uniform",
)
SEQUENCES = 1024
"""Up to this many ordered samples, a rule's declaration of symmetry is not relied on."""


@dataclass(frozen=True)
class WorstSample(Record):
    """A sample on which a rate is attained, with whichever of these its definition asks for.

    ``position``, counted from 0, is left out or replaced. ``replacements`` has the new instance
    for that position, or one for each position. The loss is taken on ``instance``.
    """

    sample: Sample
    position: int | None = None
    replacements: Sample | None = None
    instance: Any = None


def read_notion(notion: object) -> str:
    if not isinstance(notion, str) or notion.lower() not in NOTIONS:
        raise ValueError(f"notion is {brief(notion)}; give one of {list(NOTIONS)}")
    return notion.lower()


def mean(values: Iterable[Number]) -> Number:
    listed = list(values)
    return sum(listed) * Fraction(1, len(listed))


def risk(losses: Sequence[Number], p: Distribution) -> Any:
    return sum(share * losses[z] for z, share in p.items())


def empirical_risk(losses: Sequence[Number], S: Columns) -> Number:
    return mean(losses[z] for z in S)


def comparators(problem: LearningProblem) -> list[Sequence[Rational]]:
    return [problem.losses[row] for row in problem.comparator_rows]


def least_empirical_risk(problem: LearningProblem, S: Columns) -> Number:
    return min(empirical_risk(h, S) for h in comparators(problem))


def empirical_excess(problem: LearningProblem, losses: Sequence[Number], S: Columns) -> Number:
    return empirical_risk(losses, S) - least_empirical_risk(problem, S)


def _rule_losses(
    problem: LearningProblem, rule: Rule, n: int
) -> tuple[Callable[[Columns], Sequence[Number]], Draws]:
    """The function from a sample to the rule's loss on each instance, and the samples."""
    k = len(problem.instances)
    symmetric = is_declared_symmetric(rule) and k ** min(n, 64) > SEQUENCES

    @cache
    def losses(S: Columns) -> Sequence[Number]:
        sample = tuple(problem.instances[z] for z in S)
        return mixture_losses(problem, apply_rule(problem, rule, sample))

    def losses_in_any_order(S: Columns) -> Sequence[Number]:
        return losses(tuple(sorted(S)))

    return losses_in_any_order if symmetric else losses, Draws(k, n, symmetric)


def _without(S: Columns, i: int) -> Columns:
    return S[:i] + S[i + 1 :]


def _replaced(S: Columns, i: int, z: int) -> Columns:
    return (*S[:i], z, *S[i + 1 :])


def _either_sign(branch: Branch) -> list[Branch]:
    """|E X| is the larger of E X and E -X. The branch must be linear in the distribution."""
    return [branch, lambda S, p: -branch(S, p)]


def _highest(values: Iterable[Number]) -> Interval:
    lowers, uppers = zip(*(Interval.of(value).ends for value in values))
    return Interval(max(lowers), max(uppers))


def _prove_worst(
    result: Result[Any], attained: Callable[[WorstSample], Number], every: Iterable[Number]
) -> Proved:
    lower = None if result.witness is None else Interval.of(attained(result.witness)).lower
    return Proved(lower, _highest(every).upper if result.exact else None)


def sample_columns(problem: LearningProblem, sample: Sample, n: int) -> Columns:
    require(len(sample) == n, f"the witness lists {len(sample)} instances, not {n}")
    return tuple(map(problem.column, sample))


def _check_uniform(
    result: Result[Any], problem: LearningProblem, rule: Rule, n: int, notion: str
) -> Proved:
    A, draws = _rule_losses(problem, rule, n)
    instances = range(draws.k)
    positions = [n - 1] if notion == "online" and not draws.symmetric else range(n)

    def change(S: Columns, i: int, new: int | None, z: int) -> Any:
        return abs(A(_without(S, i) if new is None else _replaced(S, i, new))[z] - A(S)[z])

    def attained(witness: WorstSample) -> Number:
        S, i = sample_columns(problem, witness.sample, n), witness.position
        z = problem.column(witness.instance)
        if notion == "uniform-ro":
            new = sample_columns(problem, witness.replacements or (), n)
            return mean(change(S, i, new[i], z) for i in range(n))
        require(i in positions, f"position {i} is not one that this notion changes")
        assert i is not None
        if notion == "strongly-uniform-ro":
            return change(S, i, sample_columns(problem, witness.replacements or (), 1)[0], z)
        require(notion == "uniform" or z == S[i], "the loss is not on the instance left out")
        return change(S, i, None, z)

    def every() -> Iterator[Number]:
        for (S, _), z in product(draws.samples(instances), instances):
            if notion == "uniform-ro":
                yield mean(_highest(change(S, i, y, z) for y in instances) for i in positions)
            elif notion == "strongly-uniform-ro":
                yield from (change(S, i, y, z) for i in positions for y in instances)
            else:
                tested = (i for i in positions if notion == "uniform" or S[i] == z)
                yield from (change(S, i, None, z) for i in tested)

    return _prove_worst(result, attained, every())


def check_stability(
    result: Result[Any],
    problem: LearningProblem,
    rule: Rule,
    n: int,
    notion: str,
    distribution: Any,
    tolerance: object,
) -> Proved:
    notion = read_notion(notion)
    A, draws = _rule_losses(problem, rule, n)

    def left_out(S: Columns, i: int) -> Any:
        return A(_without(S, i))[S[i]] - A(S)[S[i]]

    def replaced(S: Columns, p: Distribution) -> Number:
        changes = ({z: A(_replaced(S, i, z))[z] - A(S)[z] for z in p} for i in range(n))
        return mean(sum(p[z] * change[z] for z in p) for change in changes)

    def at_position(i: int, S: Columns, p: Distribution) -> Any:
        return abs(left_out(S, i))

    loo: list[Branch] = [lambda S, p: mean(abs(left_out(S, i)) for i in range(n))]
    means: dict[str, list[Branch]] = {
        "average-ro": _either_sign(replaced),
        # For a symmetric rule every position has the same mean.
        "all-i-loo": loo if draws.symmetric else [partial(at_position, i) for i in range(n)],
        "loo": loo,
        "mean-loo": [lambda S, p: abs(mean(left_out(S, i) for i in range(n)))],
        "on-average-loo": _either_sign(lambda S, p: mean(left_out(S, i) for i in range(n))),
    }
    if notion not in means:
        return _check_uniform(result, problem, rule, n, notion)
    return prove_mean(result, problem, distribution, draws, means[notion])


def excess_branches(problem: LearningProblem, rule: Rule, n: int) -> tuple[Draws, list[Branch]]:
    A, draws = _rule_losses(problem, rule, n)

    def excess(h: Sequence[Number], S: Columns, p: Distribution) -> Number:
        return risk(A(S), p) - risk(h, p)

    return draws, [partial(excess, h) for h in comparators(problem)]


def check_excess_risk(
    result: Result[Any], problem: LearningProblem, rule: Rule, n: int, distribution: Any, **_: Any
) -> Proved:
    return prove_mean(result, problem, distribution, *excess_branches(problem, rule, n))


def check_generalization_gap(
    result: Result[Any], problem: LearningProblem, rule: Rule, n: int, distribution: Any, **_: Any
) -> Proved:
    A, draws = _rule_losses(problem, rule, n)
    gaps: list[Branch] = [lambda S, p: abs(risk(A(S), p) - empirical_risk(A(S), S))]
    return prove_mean(result, problem, distribution, draws, gaps)


def check_on_average_generalization_gap(
    result: Result[Any], problem: LearningProblem, rule: Rule, n: int, distribution: Any, **_: Any
) -> Proved:
    A, draws = _rule_losses(problem, rule, n)
    gaps = _either_sign(lambda S, p: risk(A(S), p) - empirical_risk(A(S), S))
    return prove_mean(result, problem, distribution, draws, gaps)


def check_aerm_gap(
    result: Result[Any], problem: LearningProblem, rule: Rule, n: int, distribution: Any, **_: Any
) -> Proved:
    A, draws = _rule_losses(problem, rule, n)
    gaps: list[Branch] = [lambda S, p: empirical_excess(problem, A(S), S)]
    return prove_mean(result, problem, distribution, draws, gaps)


def check_always_aerm_gap(
    result: Result[Any], problem: LearningProblem, rule: Rule, n: int, **_: object
) -> Proved:
    A, draws = _rule_losses(problem, rule, n)

    def gap(S: Columns) -> Number:
        return empirical_excess(problem, A(S), S)

    every = (gap(S) for S, _ in draws.samples(range(draws.k)))
    return _prove_worst(
        result, lambda witness: gap(sample_columns(problem, witness.sample, n)), every
    )


def check_worst_drift(result: Result[Any], problem: LearningProblem, rule: Rule, n: int) -> Proved:
    A, draws = _rule_losses(problem, rule, n)

    def term(S: Columns, z: int) -> Number:
        return sum(A(S)[y] - A((*S, z))[y] for y in S)

    def attained(witness: WorstSample) -> Number:
        S = sample_columns(problem, witness.sample, n)
        return sum(term(S[:i], S[i]) for i in range(1, n))

    def every() -> Iterator[Number]:
        # What comes later depends on a prefix only through the rule, so keep the worst order.
        sums: dict[Columns, Number] = {(z,): 0 for z in range(draws.k)}
        for _ in range(1, n):
            shorter, sums = sums, {}
            for (S, total), z in product(shorter.items(), range(draws.k)):
                key = tuple(sorted((*S, z))) if draws.symmetric else (*S, z)
                value = total + term(S, z)
                sums[key] = _highest([value, sums.get(key, value)])
        yield from sums.values()

    return _prove_worst(result, attained, every())


def check_uniform_convergence(
    result: Result[Any],
    problem: LearningProblem,
    n: int,
    one_sided: bool,
    distribution: Any,
    **_: object,
) -> Proved:
    def deviation(S: Columns, p: Distribution) -> Any:
        gaps = [risk(h, p) - empirical_risk(h, S) for h in comparators(problem)]
        return max(gaps if one_sided else map(abs, gaps))

    draws = Draws(len(problem.instances), n, True)
    return prove_mean(result, problem, distribution, draws, [deviation])


def check_empirical_minimum_gap(
    result: Result[Any], problem: LearningProblem, n: int, distribution: Any, **_: object
) -> Proved:
    rows = comparators(problem)

    def gap(h: Sequence[Rational], S: Columns, p: Distribution) -> Any:
        return abs(least_empirical_risk(problem, S) - risk(h, p))

    def is_beaten(index: int, vertices: Sequence[Distribution]) -> bool:
        """Whether some comparator has less risk than this one all over the simplex's interior."""
        leads = ([risk(rows[index], p) - risk(h, p) for p in vertices] for h in rows)
        return any(min(lead) >= 0 and max(lead) > 0 for lead in leads)

    draws = Draws(len(problem.instances), n, True)
    branches: list[Branch] = [partial(gap, h) for h in rows]
    return prove_mean(result, problem, distribution, draws, branches, is_beaten)
