"""One step of a potential argument: is there a play under which the potential pays for the loss?

It is a matrix game, whose entries may be irrational. An exact linear program on rounded entries
only proposes a mixture for each player. The answer comes from comparing the true sums.
"""

import operator
from collections.abc import Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple

from ..claims.language import reals
from ..claims.language.normal_form import enclosure
from ..core.errors import Undecided
from ..core.numbers import Rational
from ..core.run import Run
from ..solvers.lp.programs import matrix_game

Number = Any
"""A finite number of the claim language: a rational, an exact ``Real`` or an ``Interval``."""

GRID = 1 << 64
"""Irrational entries are rounded to multiples of 1/GRID, which keeps the mixtures short."""

SIMPLE = 10**6
"""At a tie, the one mixture that works is often a fraction with a denominator below this."""


class Failure(NamedTuple):
    """No play keeps to the potential. Against the best, the adversary gets at least ``cost``."""

    cost: Number


def at_most(a: Number, b: Number) -> bool | None:
    """Whether a <= b, or None if that cannot be decided. The cheap enclosures go first."""
    with suppress(Undecided):
        return enclosure(a) <= enclosure(b)
    with suppress(Undecided):
        return reals.compare(operator.le, a, b)
    return None


def _mean(chances: Sequence[Rational], values: Iterable[Number]) -> Number:
    return reduce(reals.add, (reals.multiply(p, v) for p, v in zip(chances, values) if p))


def keeps_to(play: Sequence[Rational], costs: list[list[Number]], potential: Number) -> bool:
    """Whether the play's expected cost is proved to be at most the potential, on every outcome."""
    least = enclosure(potential).lower
    return all(
        # Costs that are rounded up settle all but a near tie, and far more cheaply.
        sum(p * _rounded_up(cost) for p, cost in zip(play, column) if p) <= least
        or at_most(_mean(play, column), potential)
        for column in zip(*costs)
    )


def best_play(
    run: Run[Any], costs: list[list[Number]], potential: Number, randomized: bool
) -> Sequence[Rational] | Failure | None:
    """The chances of a play that keeps to the potential, a ``Failure``, or None if undecided."""
    rounded = [[_rounded_up(cost) for cost in row] for row in costs]
    if randomized:
        game = matrix_game(run, rounded)
        plays, answers = [game.rows, _simplified(game.rows)], [game.columns] * len(costs)
    else:
        actions = sorted(range(len(costs)), key=lambda a: max(rounded[a]))
        plays = [_pure(a, len(costs)) for a in actions]
        answers = [_pure(row.index(max(row)), len(row)) for row in rounded]
    for play in plays:
        if keeps_to(play, costs, potential):
            return play
    # Each action loses to its answer. A mixture of actions does too, if the answers are all one.
    if all(at_most(_mean(p, row), potential) is False for p, row in zip(answers, costs)):
        return Failure(reduce(reals.smaller, map(_mean, answers, costs)))
    return None


def _rounded_up(value: Number) -> Rational:
    if isinstance(value, int | Fraction):
        return value
    top, bottom = enclosure(value).upper.as_integer_ratio()
    return Fraction(-(-top * GRID // bottom), GRID)


def _pure(chosen: int, count: int) -> tuple[Rational, ...]:
    return tuple(int(i == chosen) for i in range(count))


def _simplified(chances: Sequence[Rational]) -> tuple[Rational, ...]:
    near = [Fraction(p).limit_denominator(SIMPLE) for p in chances]
    return tuple(p / sum(near) for p in near)
