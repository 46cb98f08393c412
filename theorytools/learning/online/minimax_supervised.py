"""The value of the supervised online game, in which the learner sees the point first.

It is the backward induction of ``minimax``. In each round the adversary picks the point at which
the game of a prediction against a label is worth most, and for each named loss that game has a
closed form, so no linear program is needed.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any

import numpy as np

from ...checkers.games import SupervisedStrategies, read_loss
from ...core.arguments import read_flag
from ...core.config import require_memory
from ...core.function_class import FunctionClass
from ...core.numbers import Rational, common_denominator, integer_array, lowest
from ...core.quantities import quantity
from ...core.run import Run
from ...solvers.score_dp.layers import find_twins
from .minimax import Game, distribution, solve_game

Choices = Sequence[tuple[int, int]]
"""The labels that the adversary may give, in order, each with its continuation value."""

OnePoint = tuple[int, int, Callable[[], tuple[Any, dict[int, Rational]]]]
"""The value at one point as a fraction, and a function that gives both players' plans."""


def _zero_one(weight: int, choices: Choices) -> OnePoint:
    """The adversary is uniform on the labels of largest value, and the learner equalises those."""
    ranked = sorted(choices, key=lambda choice: -choice[1])
    count, value = 1, ranked[0][1]
    while count < len(ranked) and (weight + ranked[count][1]) * count > value:
        count, value = count + 1, value + weight + ranked[count][1]

    def plans() -> tuple[Any, dict[int, Rational]]:
        chosen = sorted(ranked[:count])
        return {y: (weight + w) * count - value for y, w in chosen}, {y: 1 for y, _ in chosen}

    return value, count, plans


def _absolute(weight: int, choices: Choices) -> OnePoint:
    """The learner's loss is the larger of a falling line and a rising one."""
    above, high = max((w + y * weight, y) for y, w in choices)
    below, low = max((w - y * weight, y) for y, w in choices)
    return above + below, 2, lambda: (Fraction(above - below, 2 * weight), {low: 1, high: 1})


def _squared(weight: int, choices: Choices) -> OnePoint:
    """Labels of mean m earn E[y^2 + value] - m^2, so the best lie on an edge of the upper hull."""
    hull: list[tuple[int, int]] = []
    for y, w in choices:
        height = y * y * weight + w
        while len(hull) > 1:
            (a, p), (b, q) = hull[-2:]
            if (q - p) * (y - a) > (height - p) * (b - a):
                break
            hull.pop()
        hull.append((y, height))
    y, height = hull[-1]
    for (a, p), (b, q) in pairwise(hull):
        # Along this edge the earnings peak at the mean rise / width.
        rise, width = q - p, 2 * weight * (b - a)
        if rise <= a * width:
            y, height = a, p
            break
        if rise < b * width:
            return _between(a, b, p, rise, width)
    return height - y * y * weight, 1, lambda: (y, {y: 1})


def _between(a: int, b: int, height: int, rise: int, width: int) -> OnePoint:
    """The squared loss when the adversary mixes a and b to the mean ``rise / width``."""
    below = 2 * width * (b - a)
    odds: dict[int, Rational] = {a: b * width - rise, b: rise - a * width}
    above = height * below + rise * (rise - 2 * a * width)
    return above, below, lambda: (Fraction(rise, width), odds)


_ONE_POINT_GAMES = {"zero-one": _zero_one, "absolute": _absolute, "squared": _squared}


class _Supervised(Game):
    """Labels are integers here: their positions for the 0-1 loss, and else their numerators."""

    record = SupervisedStrategies

    def __init__(self, run: Run[Any], F: FunctionClass, loss: str, realizable: bool) -> None:
        cost, count = read_loss(F, loss, "minimax_supervised_regret"), len(F.labels)
        require_memory(48 * count * (count + len(F) * len(F.points)), "the losses of this class")
        self.run, self.F, self.knockout = run, F, realizable
        self.solve_point = _ONE_POINT_GAMES[loss]
        numbered = list(range(count)), 1
        self.labels, self.scale = numbered if loss == "zero-one" else common_denominator(F.labels)
        self.unit = Fraction(1, self.scale ** (2 if loss == "squared" else 1))
        self.moves = tuple((x, y) for x in F.points for y in F.labels)
        losses: list[Any] = []
        for y in self.labels:
            run.tick()
            losses += [-cost(value, y) for value in self.labels]
        table = integer_array(losses, headroom=4).reshape(count, count)
        self.gains = np.swapaxes(table[:, F.codes.T], 0, 1).reshape(-1, len(F))

    def twins(self) -> list[list[int]]:
        return find_twins(self.run, self.F.codes.T, range(len(self.F)))

    def round(self, weight: int, values: list[Any], plans: list[Any] | None) -> tuple[int, int]:
        labels, solutions, best = self.labels, [], 0
        for start in range(0, len(values), len(labels)):
            pairs = zip(labels, values[start : start + len(labels)])
            solutions.append(
                self.solve_point(weight, [pair for pair in pairs if pair[1] is not None])
            )
            if solutions[-1][0] * solutions[best][1] > solutions[best][0] * solutions[-1][1]:
                best = len(solutions) - 1
            if weight >> 4096:  # long integers are slow, so check the deadline at each point
                self.run.tick()
        if plans is not None:
            guesses, odds = zip(*(plans_there() for _, _, plans_there in solutions))
            learner = dict(zip(self.F.points, map(self._named, guesses)))
            plans.append((learner, (self.F.points[best], self._named(odds[best]))))
        return solutions[best][:2]

    def _named(self, play: Any) -> Any:
        """A number, or amounts for some labels, in the class's own terms."""
        if not isinstance(play, dict):
            return lowest(Fraction(play, self.scale))
        return distribution((self.F.labels[self.labels.index(y)] for y in play), [*play.values()])


@quantity(latex=r"\mathcal{V}^{\mathrm{sup}}", symmetries=("points", "reverse"), checker="games")
def minimax_supervised_regret(
    run: Run[Rational],
    F: FunctionClass,
    rounds: int,
    loss: str = "absolute",
    realizable: bool = False,
    total: bool = False,
) -> None:
    """The least average regret against F of a learner that sees each point before it predicts.

    It predicts a distribution over labels for the ``"zero-one"`` loss, and any real number for
    ``"absolute"`` and ``"squared"``. The adversary then picks from ``F.labels``; if ``realizable``,
    some f must fit all its picks. The witness is both players' ``SupervisedStrategies``.

    >>> F = tt.FunctionClass(["100", "010", "001"])
    >>> minimax_supervised_regret(F, 1), minimax_supervised_regret(F, 1, loss="squared")
    (Fraction(1, 2), Fraction(1, 4))
    """
    solve_game(run, _Supervised(run, F, loss, read_flag(realizable, "realizable")), rounds, total)
