"""Mirror descent on the simplex of distributions over the comparators.

The loss of a distribution is linear, and its gradient is the instance's column of losses.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from typing import Any

from ...core.interval import Interval
from ...core.numbers import Rational, lowest
from ...core.problem import LearningProblem
from ...core.records import Record
from ...model.mixtures import Number

BITS = 192
"""The binary places to which irrational iterates are enclosed."""


@dataclass(frozen=True)
class _Descent(Record):
    problem: LearningProblem
    step: Rational

    finite = False

    def _push(self, column: int) -> list[Rational]:
        return [
            self.step * self.problem.losses[row][column] for row in self.problem.comparator_rows
        ]


@dataclass(frozen=True)
class GradientDescent(_Descent):
    """A step against the gradient, then the nearest distribution, which is the state."""

    @property
    def start(self) -> tuple[Rational, ...]:
        return (lowest(Fraction(1, len(self.problem.comparators))),) * len(self.problem.comparators)

    def predict(self, state: tuple[Rational, ...]) -> dict[Any, Rational]:
        return {h: p for h, p in zip(self.problem.comparators, state) if p}

    def update(self, state: tuple[Rational, ...], z: Any) -> tuple[Rational, ...]:
        moved = [p - push for p, push in zip(state, self._push(self.problem.column(z)))]
        # The projection lowers every coordinate by the amount that leaves positive parts of sum 1.
        sums = accumulate(sorted(moved, reverse=True))
        level = max(Fraction(top - 1, count) for count, top in enumerate(sums, 1))
        return tuple(lowest(max(p, level) - level) for p in moved)


@dataclass(frozen=True)
class NormDescent(_Descent):
    """Mirror descent with ||w||_p^2 / (2 (p - 1)) for p < 2, or ||w||_p^p / p for p > 2.

    Its iterates are irrational, so its state is the columns so far. It tracks the gradient u of
    the mirror map at the iterate: a step and its projection make u into (u - push - level)_+.
    """

    p: Rational

    start = ()

    @cached_property
    def _gradients(self) -> dict[tuple[int, ...], list[Interval]]:
        return {}

    def _iterate(self, u: Sequence[Any]) -> list[Any]:
        """The point at which the mirror map has the gradient u_+, in balls."""
        from ...core.ball_arithmetic import to_ball

        def power(ball: Any, exponent: Rational) -> Any:
            ends = (ball.lower(), ball.upper())
            low, high = (end ** to_ball(exponent) if end > 0 else to_ball(0) for end in ends)
            return low.union(high)

        dual = Fraction(self.p, self.p - 1)
        w = [power(ball, dual - 1) for ball in u]
        if self.p > 2 or all(ball <= 0 for ball in u):
            return w
        norm = power(sum(power(ball, dual) for ball in u), 1 - 2 / dual)
        return [ball * to_ball(self.p - 1) / norm for ball in w]

    def _projected(self, u: Sequence[Interval]) -> list[Interval]:
        """(u - level)_+ at the level where the iterate sums to 1. The sum falls as it rises."""
        from ...core.ball_arithmetic import precision, to_ball

        top = Interval(max(x.lower for x in u), max(x.upper for x in u))
        # The largest coordinate of the gradient is positive, and at most this on the simplex.
        low, high = top.lower - max(Fraction(1), 1 / Fraction(self.p - 1)), Fraction(top.upper)
        with precision(BITS + 32):
            balls = [to_ball(x) for x in u]

            def side(level: Rational) -> int:
                whole = sum(self._iterate([ball - to_ball(level) for ball in balls]))
                return int(whole > 1) - int(whole < 1)

            while (high - low) * 2**BITS > 1:
                # If the level is too near one probe to tell, it is far from the other.
                for probe in ((low + high) / 2, (3 * low + high) / 4, (low + 3 * high) / 4):
                    if found := side(probe):
                        low, high = (probe, high) if found > 0 else (low, probe)
                        break
                else:
                    break
        return [_rounded(max(0, x.lower - high), max(0, x.upper - low)) for x in u]

    def _gradient(self, state: tuple[int, ...]) -> list[Interval]:
        known = self._gradients
        if () not in known:
            known[()] = self._projected([Interval(0, 0)] * len(self.problem.comparators))
        length = next(t for t in range(len(state), -1, -1) if state[:t] in known)
        for t in range(length, len(state)):
            moved = [u - push for u, push in zip(known[state[:t]], self._push(state[t]))]
            known[state[: t + 1]] = self._projected(moved)
        return known[state]

    def predict(self, state: tuple[int, ...]) -> dict[Any, Number]:
        from ...core.ball_arithmetic import precision, to_ball, to_interval

        gradient = self._gradient(state)
        with precision(BITS + 32):
            w = [to_interval(ball) for ball in self._iterate([to_ball(u) for u in gradient])]
        return {
            h: _rounded(max(0, x.lower), min(1, x.upper))
            for h, x in zip(self.problem.comparators, w)
        }

    def update(self, state: tuple[int, ...], z: Any) -> tuple[int, ...]:
        return (*state, self.problem.column(z))


def _rounded(low: Any, high: Any) -> Interval:
    unit = 1 << BITS
    return Interval(Fraction(low * unit // 1, unit), Fraction(-(-high * unit // 1), unit))
