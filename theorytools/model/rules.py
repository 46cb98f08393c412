"""The built-in learning rules. They are data, so that a result about one can be saved."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any

from ..core.errors import brief
from ..core.interval import Interval
from ..core.numbers import Rational, lowest, rational
from ..core.problem import LearningProblem
from ..core.records import Record
from .enclosures import enclose
from .mixtures import Mixture, Number, Rule, Sample, apply_rule, is_declared_symmetric

TIES = ("first", "last", "uniform")
GUARD_DIGITS = 10
"""Extra places in intermediate enclosures. They affect a result's width, never its soundness."""

Penalties = tuple[tuple[Rational, ...], ...] | Callable[[int, Any], Any]
"""r_i(h): a row over the comparators for each i, of which the last repeats, or a function."""


def total_losses(problem: LearningProblem, sample: Sample) -> list[Rational]:
    """Each comparator's loss, summed over the sample."""
    counts = [(problem.column(z), count) for z, count in Counter(sample).items()]
    rows = (problem.losses[row] for row in problem.comparator_rows)
    return [sum(count * row[column] for column, count in counts) for row in rows]


def least(problem: LearningProblem, scores: Sequence[Rational], ties: Any) -> Any:
    """The output that picks a comparator of least score."""
    best = min(scores)
    tied = [h for h, score in zip(problem.comparators, scores) if score == best]
    if len(tied) == 1 or ties == "first":
        return tied[0]
    if ties == "uniform":
        return dict.fromkeys(tied, Fraction(1, len(tied)))
    return tied[-1] if ties == "last" else min(tied, key=ties.index)


@dataclass(frozen=True)
class Erm(Record):
    """Empirical risk minimisation over the comparators."""

    problem: LearningProblem
    ties: str | tuple[Any, ...] = "first"

    symmetric = True

    def __call__(self, sample: Sample) -> Any:
        return least(self.problem, total_losses(self.problem, sample), self.ties)


def penalty(problem: LearningProblem, penalties: Penalties, i: int) -> Sequence[Rational]:
    """r_i on each comparator."""
    if callable(penalties):
        return [rational(penalties(i, h), f"r_{i}({brief(h)})") for h in problem.comparators]
    return penalties[min(i, len(penalties) - 1)]


def _add(left: Sequence[Rational], right: Sequence[Rational]) -> list[Rational]:
    return [a + b for a, b in zip(left, right)]


@dataclass(frozen=True)
class RegularizedErm(Record):
    """It minimises r_0 + ... + r_n plus the total loss on the n instances."""

    problem: LearningProblem
    penalties: Penalties
    ties: str | tuple[Any, ...] = "first"

    symmetric = True

    @cached_property
    def _sums(self) -> dict[int, Sequence[Rational]]:
        return {}

    def __call__(self, sample: Sample) -> Any:
        n = len(sample)
        if n not in self._sums:
            rows = (penalty(self.problem, self.penalties, i) for i in range(n + 1))
            self._sums[n] = [sum(column) for column in zip(*rows)]
        scores = _add(total_losses(self.problem, sample), self._sums[n])
        return least(self.problem, scores, self.ties)


@dataclass(frozen=True)
class SurrogateErm(Record):
    """Regularised ERM on surrogate losses, each of which may depend on what was played."""

    problem: LearningProblem
    surrogate: LearningProblem | Callable[[Any, Any, Any], Any]
    penalties: Penalties
    ties: str | tuple[Any, ...] = "first"

    @property
    def symmetric(self) -> bool:
        return isinstance(self.surrogate, LearningProblem)

    def _surrogate_loss(self, played: Any, h: Any, z: Any) -> Rational:
        if isinstance(self.surrogate, LearningProblem):
            return self.surrogate.loss(h, z)
        return rational(self.surrogate(played, h, z), "the surrogate loss")

    def surrogate_losses(self, played: Any, z: Any) -> list[Rational]:
        """The round's surrogate on each comparator, checked to bound the round's regret."""
        problem, own = self.problem, self._surrogate_loss(played, played, z)
        losses = [self._surrogate_loss(played, h, z) for h in problem.comparators]
        for h, loss in zip(problem.comparators, losses):
            if (regret := problem.loss(played, z) - problem.loss(h, z)) > own - loss:
                raise ValueError(
                    f"playing {played!r} on {z!r} has regret {regret} against {h!r}, but only "
                    f"{own - loss} in the surrogate; give a surrogate that bounds the regret"
                )
        return losses

    def __call__(self, sample: Sample) -> Any:
        scores = penalty(self.problem, self.penalties, 0)
        for i, z in enumerate(sample, 1):
            losses = self.surrogate_losses(least(self.problem, scores, self.ties), z)
            scores = _add(_add(scores, losses), penalty(self.problem, self.penalties, i))
        return least(self.problem, scores, self.ties)


@lru_cache(1 << 12)
def _decay(low: Rational, high: Rational, digits: int) -> tuple[int, int]:
    """Integers on either side of 10^digits * exp(-x), for x from ``low`` to ``high``."""
    if low > 3 * digits:  # e^3 > 10, so exp(-x) is below 10^-digits
        return 0, 1
    lower, upper = enclose("exp", -Interval(low, high), digits).ends
    return math.floor(lower * 10**digits), math.ceil(upper * 10**digits)


def exponential_shares(totals: Sequence[Rational], rate: Number, digits: int) -> list[Number]:
    """Probabilities in proportion to exp(-rate * total), to this many decimal places."""
    best, (slow, fast) = min(totals), Interval.of(rate).ends
    if not fast or max(totals) == best:
        return [lowest(Fraction(1, len(totals)))] * len(totals)
    fine, unit = digits + GUARD_DIGITS, 10**digits
    weights = [_decay(slow * (total - best), fast * (total - best), fine) for total in totals]
    least_sum, most_sum = map(sum, zip(*weights))
    return [
        Interval(Fraction(a * unit // most_sum, unit), Fraction(-(-b * unit // least_sum), unit))
        for a, b in weights
    ]


@lru_cache(1 << 10)
def hedge_rate(bound: Rational, experts: int, n: int, digits: int) -> Number:
    """The rate of Ross and Bagnell's Theorem 33 after n instances."""
    if not bound or experts == 1:
        return 0
    fine = digits + 2 * GUARD_DIGITS
    steps = sum(enclose("sqrt", Fraction(1, max(1, t)), fine) for t in range(n + 1))
    return enclose("sqrt", 8 * enclose("ln", experts, fine), fine) / (bound * steps)


def _weighted(problem: LearningProblem, sample: Sample, rate: Number, digits: int) -> Any:
    shares = exponential_shares(total_losses(problem, sample), rate, digits)
    return dict(zip(problem.comparators, shares))


@dataclass(frozen=True)
class Gibbs(Record):
    """Exponential weights at a fixed rate."""

    problem: LearningProblem
    rate: Rational
    digits: int

    symmetric = True

    def __call__(self, sample: Sample) -> Any:
        return _weighted(self.problem, sample, self.rate, self.digits)


def spread(problem: LearningProblem) -> Rational:
    """The largest difference between two hypotheses' losses on one instance."""
    return lowest(max(max(column) - min(column) for column in zip(*problem.losses)))


@dataclass(frozen=True)
class HedgeRule(Record):
    """Exponential weights with the schedule of Ross and Bagnell's Theorem 33."""

    problem: LearningProblem
    digits: int

    symmetric = True

    def __call__(self, sample: Sample) -> Any:
        experts = len(self.problem.comparators)
        rate = hedge_rate(spread(self.problem), experts, len(sample), self.digits)
        return _weighted(self.problem, sample, rate, self.digits)


@dataclass(frozen=True)
class Constant(Record):
    """The same output on every sample."""

    output: Any = field(hash=False)

    symmetric = True

    def __call__(self, sample: Sample) -> Any:
        return self.output


@dataclass(frozen=True)
class Tabulated(Record):
    """A rule given by its outputs. If it is symmetric, each sample follows ``instances``."""

    outputs: Mapping[Sample, Any] = field(hash=False)
    symmetric: bool
    instances: tuple[Any, ...]

    def __call__(self, sample: Sample) -> Any:
        key = tuple(sorted(sample, key=self.instances.index) if self.symmetric else sample)
        if key not in self.outputs:
            sizes = sorted({len(listed) for listed in self.outputs})
            raise ValueError(f"its table lacks that sample, and has only ones of the sizes {sizes}")
        return self.outputs[key]


@dataclass(frozen=True)
class Symmetric(Record):
    """A function, declared to ignore the order of its sample."""

    rule: Rule

    symmetric = True

    def __call__(self, sample: Sample) -> Any:
        return self.rule(sample)


@dataclass(frozen=True)
class Prefix(Record):
    """Another rule, on the first ``size`` instances, or else the first floor(sqrt(n))."""

    rule: Rule
    size: int | None = None

    def __call__(self, sample: Sample) -> Any:
        return self.rule(sample[: math.isqrt(len(sample)) if self.size is None else self.size])


def _subsamples(
    counts: Mapping[Any, int], size: int, ordered: bool
) -> Iterator[tuple[Sample, int]]:
    """Each subsample, and the number of sequences (or else sets) of positions that give it."""
    if not size:
        yield (), 1
    elif ordered:
        for z in (z for z in counts if counts[z]):
            for rest, ways in _subsamples({**counts, z: counts[z] - 1}, size - 1, True):
                yield (z, *rest), counts[z] * ways
    elif counts:
        (z, count), *others = counts.items()
        for taken in range(min(count, size) + 1):
            for rest, ways in _subsamples(dict(others), size - taken, False):
                yield (z,) * taken + rest, math.comb(count, taken) * ways


@dataclass(frozen=True)
class RandomSubsample(Record):
    """Another rule, on ``size`` (or floor(sqrt(n))) instances drawn without replacement."""

    problem: LearningProblem
    rule: Rule
    size: int | None = None

    symmetric = True

    @cached_property
    def _outputs(self) -> dict[Sample, Mixture]:
        return {}

    def __call__(self, sample: Sample) -> Any:
        n, ordered = len(sample), not is_declared_symmetric(self.rule)
        size = math.isqrt(n) if self.size is None else min(self.size, n)
        counts = Counter(sorted(sample, key=self.problem.column))
        weights: dict[int, Any] = {}
        for subsample, ways in _subsamples(counts, size, ordered):
            if subsample not in self._outputs:
                self._outputs[subsample] = apply_rule(self.problem, self.rule, subsample)
            for row, p in self._outputs[subsample]:
                weights[row] = weights.get(row, 0) + ways * p
        share = Fraction(1, (math.perm if ordered else math.comb)(n, size))
        return {self.problem.hypotheses[row]: weight * share for row, weight in weights.items()}


@dataclass(frozen=True)
class Averaged(Record):
    """The mean of a randomised rule's output, where hypotheses are numbers or tuples of them."""

    problem: LearningProblem
    rule: Rule

    @property
    def symmetric(self) -> bool:
        return is_declared_symmetric(self.rule)

    def __call__(self, sample: Sample) -> Any:
        rows, weights = zip(*apply_rule(self.problem, self.rule, sample))
        chosen = [self.problem.hypotheses[row] for row in rows]

        def mean(values: Sequence[Any]) -> Rational:
            terms = (p * rational(x, "a hypothesis") for p, x in zip(weights, values))
            return rational(sum(terms), "the mean of the hypotheses")

        return tuple(map(mean, zip(*chosen))) if isinstance(chosen[0], tuple) else mean(chosen)


@dataclass(frozen=True)
class Parity(Record):
    """On 0s and 1s: the majority if it is clear, and else the parity."""

    symmetric = True

    def __call__(self, sample: Sample) -> int:
        n, ones = len(sample), sum(sample)
        if (2 * ones - n) ** 2 > 2 * n * enclose("ln", 4, 40):
            return int(2 * ones > n)
        return int(ones % 2)


@dataclass(frozen=True)
class LoneFirst(Record):
    """The first instance if it occurs only once, and else ``otherwise``."""

    otherwise: Any

    def __call__(self, sample: Sample) -> Any:
        return sample[0] if sample and sample[0] not in sample[1:] else self.otherwise


@dataclass(frozen=True)
class Memorize(Record):
    """The set of the instances if they are all distinct, and else the empty set."""

    symmetric = True

    def __call__(self, sample: Sample) -> frozenset[Any]:
        return frozenset(sample if len(set(sample)) == len(sample) else ())
