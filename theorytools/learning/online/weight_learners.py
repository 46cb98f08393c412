"""Learners that keep each expert's total loss, and conversions between kinds of learner."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import Any

from ...core.function_class import FunctionClass
from ...core.interval import Interval
from ...core.labels import Label, Point
from ...core.numbers import Rational, lowest
from ...core.problem import LOSSES, LearningProblem
from ...core.records import Record
from ...model.arenas import General
from ...model.enclosures import enclose
from ...model.mixtures import Number, Sample, read_output, read_weights
from ...model.rules import Penalties, exponential_shares, hedge_rate, least, penalty

DIGITS = 30
"""The decimal places to which irrational probabilities are enclosed."""

Totals = tuple[int, tuple[Rational, ...]]
"""The rounds played, and each expert's gap: its total loss less the least total.

Adding a constant to every total changes neither the leader nor exponential weights, so the gaps
are enough, and more histories share a state.
"""

PoolState = tuple[Totals, tuple[Any, ...]]
"""The totals, and each expert's own state."""


def _gaps(totals: Iterable[Rational]) -> tuple[Rational, ...]:
    totals = list(totals)
    best = min(totals)
    return tuple(total - best for total in totals)


def _merged(weighted: Iterable[tuple[Any, Number]]) -> dict[Any, Number]:
    """The distribution of these outcomes. A single one has probability exactly 1."""
    merged: dict[Any, Number] = {}
    for outcome, p in weighted:
        merged[outcome] = merged[outcome] + p if outcome in merged else p
    if len(merged) == 1:
        return dict.fromkeys(merged, 1)
    return {key: p if isinstance(p, Interval) else lowest(p) for key, p in merged.items()}


@dataclass(frozen=True)
class Leader(Record):
    """It plays a comparator whose total loss plus penalties is least."""

    problem: LearningProblem
    penalties: Penalties
    ties: str | tuple[Any, ...]

    finite = False

    @property
    def start(self) -> Totals:
        return 0, _gaps(penalty(self.problem, self.penalties, 0))

    def predict(self, state: Totals) -> Any:
        return least(self.problem, state[1], self.ties)

    def update(self, state: Totals, z: Any) -> Totals:
        problem, column, t = self.problem, self.problem.column(z), state[0] + 1
        parts = zip(state[1], problem.comparator_rows, penalty(problem, self.penalties, t))
        return t, _gaps(gap + problem.losses[row][column] + extra for gap, row, extra in parts)


@dataclass(frozen=True)
class Weighting(Record):
    """Exponential weights: beta^L, or exp(-rate * L), or else Theorem 33's for losses ``bound``."""

    bound: Rational = 0
    rate: Rational | None = None
    beta: Rational | None = None

    def shares(self, state: Totals) -> list[Number]:
        t, gaps = state
        order = sorted(gaps)
        if self.rate is not None or self.beta is not None:
            t = 0  # the rate is fixed, so all rounds can share the cached answer
        by_gap = dict(zip(order, _shares(self, t, tuple(order))))
        return [by_gap[gap] for gap in gaps]


@lru_cache(1 << 10)
def _rate(weighting: Weighting, t: int, experts: int) -> Number:
    if weighting.beta is not None:
        return enclose("ln", 1 / Fraction(weighting.beta), 2 * DIGITS)
    if weighting.rate is not None:
        return weighting.rate
    return hedge_rate(weighting.bound, experts, t, DIGITS)


@lru_cache(1 << 12)
def _shares(weighting: Weighting, t: int, gaps: tuple[Rational, ...]) -> Sequence[Number]:
    if weighting.beta is not None and all(gap.denominator == 1 for gap in gaps):
        weights = [weighting.beta ** int(gap) for gap in gaps]
        whole = sum(weights)
        return [lowest(Fraction(weight, whole)) for weight in weights]
    return exponential_shares(gaps, _rate(weighting, t, len(gaps)), DIGITS)


@dataclass(frozen=True)
class Hedge(Record):
    """Exponential weights over some of a problem's hypotheses."""

    problem: LearningProblem
    experts: tuple[Any, ...]
    weighting: Weighting

    finite = False

    @property
    def start(self) -> Totals:
        return 0, (0,) * len(self.experts)

    @cached_property
    def _columns(self) -> list[tuple[Rational, ...]]:
        return list(zip(*(self.problem.losses[self.problem.row(h)] for h in self.experts)))

    def predict(self, state: Totals) -> dict[Any, Number]:
        return dict(zip(self.experts, self.weighting.shares(state)))

    def update(self, state: Totals, z: Any) -> Totals:
        losses = self._columns[self.problem.column(z)]
        return state[0] + 1, _gaps([gap + loss for gap, loss in zip(state[1], losses)])


@dataclass(frozen=True)
class Pool(Record):
    """Exponential weights over deterministic learners that see the point. It draws one of them."""

    F: FunctionClass
    experts: tuple[Any, ...]
    loss: str
    weighting: Weighting

    finite = False

    @property
    def start(self) -> PoolState:
        return (0, (0,) * len(self.experts)), tuple(expert.start for expert in self.experts)

    def _advice(self, states: Sequence[Any], x: Point) -> list[Any]:
        advice = [expert.predict(state, x) for expert, state in zip(self.experts, states)]
        if any(isinstance(guess, Mapping) for guess in advice):
            raise ValueError("an expert predicted a distribution; use deterministic experts")
        return advice

    def predict(self, state: PoolState, x: Point) -> dict[Any, Number]:
        return _merged(zip(self._advice(state[1], x), self.weighting.shares(state[0])))

    def update(self, state: PoolState, x: Point, y: Label) -> PoolState:
        (t, gaps), states = state
        advice, cost = self._advice(states, x), LOSSES[self.loss]
        totals = t + 1, _gaps(gap + cost(guess, y) for gap, guess in zip(gaps, advice))
        return totals, tuple(e.update(s, x, y) for e, s in zip(self.experts, states))


@dataclass(frozen=True)
class Predictor(Record):
    """A learner of ``LearningProblem.supervised(F)``, which predicts with the function it plays."""

    F: FunctionClass
    learner: Any
    loss: str

    @property
    def start(self) -> Any:
        return self.learner.start

    @property
    def finite(self) -> bool:
        return getattr(self.learner, "finite", True)

    @cached_property
    def _rows(self) -> dict[Any, tuple[Any, ...]]:
        return dict(zip(self.F.names or self.F, self.F))

    def predict(self, state: Any, x: Point) -> Any:
        output, column = self.learner.predict(state), self.F.column(x)
        if not isinstance(output, Mapping):
            return self._rows[output][column]
        weights = read_weights(output, "the output")
        return _merged((self._rows[f][column], p) for f, p in weights.items())

    def update(self, state: Any, x: Point, y: Label) -> Any:
        return self.learner.update(state, (x, y))


@dataclass(frozen=True)
class OnlineToBatch(Record):
    """The rule that runs a learner through the sample, and draws one of its plays."""

    problem: LearningProblem
    learner: Any

    @cached_property
    def _arena(self) -> General:
        return General(self.problem, self.learner)

    def __call__(self, sample: Sample) -> dict[Any, Number]:
        arena, share = self._arena, Fraction(1, max(1, len(sample)))
        states = accumulate(map(arena.number, sample[:-1]), arena.step, initial=arena.start)
        plays = (read_output(self.problem, arena.learner.predict(state)) for state in states)
        return _merged((self.problem.hypotheses[row], p * share) for h in plays for row, p in h)
