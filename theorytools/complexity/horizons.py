"""What the backward inductions share: early bounds from shorter games, and their evidence."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import Any

from ..checkers.positions import Positions
from ..checkers.rademacher import per_round
from ..core.errors import TooLarge
from ..core.numbers import Rational, lowest
from ..core.run import Run
from ..solvers.score_dp.layers import ScoreGame, blocks


@contextmanager
def bounds_if_too_large(run: Run[Any]) -> Iterator[None]:
    """A caller who gave a timeout is ready for bounds, and gets them at the memory cap too."""
    try:
        yield
    except TooLarge:
        if run.deadline == math.inf or run.upper == math.inf:
            raise


def shorter_games(run: Run[Any], rounds: int) -> Iterator[int]:
    """Horizons to solve first, if bounds could be of use. They cost little beside the whole."""
    shorter = 1
    while (run.deadline < math.inf or run.target is not None) and 4 * shorter <= 3 * rounds:
        yield shorter
        shorter += (shorter + 1) // 2


def restarting(run: Run[Any], rounds: int, total: bool) -> Callable[[int, Rational], None]:
    """Gives ``solved(k, value)``, to call for k = 1 and then for longer games.

    It reports an upper bound: the best of a sum is at most the sum of the best, so the value is
    subadditive in the number of rounds.
    """
    known: dict[int, Rational] = {}

    def solved(shorter: int, value: Rational) -> None:
        known[shorter] = value
        left, bound = rounds, Fraction(0)
        for part in sorted(known, reverse=True):
            times, left = divmod(left, part)
            bound += times * known[part]
        run.bound_above(per_round(bound, rounds, total))

    return solved


def positions_of(run: Run[Any], score_game: ScoreGame, unit: Rational) -> Positions:
    """The game as evidence. A score of 1 in it stands for ``unit``."""
    moves, experts = score_game.gains.shape
    score_game.reserve(
        sum(len(layer.keys) for layer in score_game.layers) * (120 + 40 * moves + 8 * experts)
    )
    numbers: dict[int | None, Rational | None] = {None: None}
    scores, after = [], []
    for layer in score_game.layers:
        rows = []
        for row in score_game.scores(layer):
            numbers.update({s: lowest(s * unit) for s in row if s is not None and s not in numbers})
            rows.append(tuple(map(numbers.__getitem__, row)))
        scores.append(tuple(rows))
        parts = blocks(run, *layer.after.shape)
        after.append(tuple(tuple(row) for part in parts for row in layer.after[part].tolist()))
    return Positions(tuple(scores), tuple(after))
