"""The value of the general online game, and the backward induction that finds it.

The regret still to come depends on the past only through the comparators' total losses, and
adding a constant to them all only shifts it. So a position is a vector of scores, less its
largest; ``solvers.score_dp`` lists those of each round. From the last round back, a position's
value is that of a matrix game: the round's loss plus the value of the position that it leads to.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any

import numpy as np

from ...checkers.games import Strategies
from ...checkers.positions import Positions
from ...checkers.rademacher import per_round
from ...complexity.horizons import bounds_if_too_large, positions_of, restarting, shorter_games
from ...core.arguments import read_flag
from ...core.config import require_memory
from ...core.errors import TooLarge
from ...core.numbers import Rational
from ...core.problem import LearningProblem
from ...core.quantities import quantity
from ...core.run import Run
from ...solvers.lp.parametric_games import ParametricGames
from ...solvers.lp.programs import matrix_game
from ...solvers.score_dp.layers import ScoreGame, blocks, find_twins

LONGEST_BITS = 1 << 17
"""Arithmetic on longer numbers than this could not be stopped in time."""

REUSED_CELLS = 4000
"""In a larger table of losses, a guessed basis for each position beats reusing pivots."""

KEPT_STRATEGIES = 1024


class Game:
    """A game in integers, in which the adversary's move k adds ``gains[k]`` to the scores.

    Attributes
    ----------
    unit
        What 1 stands for.
    drift
        The least that one more round adds to the value.
    """

    gains: np.ndarray
    moves: tuple[Any, ...]
    unit: Rational
    record: Callable[..., Any]
    drift: Rational = 0
    knockout = False

    def twins(self) -> list[list[int]]:
        """Groups of comparators whose order does not affect the value."""
        raise NotImplementedError

    def round(self, weight: int, values: list[Any], plans: list[Any] | None) -> tuple[int, int]:
        """A position's value: a numerator and a denominator. Move k leads to ``values[k]``.

        Those are continuation values, and None if the move is not allowed. They and the answer
        are multiplied by ``weight``. The two players' plans are appended to ``plans``.
        """
        raise NotImplementedError


def distribution(names: Iterable[Any], amounts: Sequence[Rational]) -> dict[Any, Rational]:
    """The distribution that is proportional to these amounts, without its zeros."""
    whole = sum(amounts)
    return {name: 1 if a == whole else Fraction(a, whole) for name, a in zip(names, amounts) if a}


def _backward_induction(
    run: Run[Any], game: Game, score_game: ScoreGame, wanted: bool
) -> tuple[Rational, list[Any]]:
    """The game's value, and if they are wanted the plans for each position of each round."""
    numerators, denominators = [0], [1]
    plans: list[Any] = []
    moves, experts = score_game.gains.shape
    for layer in reversed(score_game.layers):
        size, bits = len(layer.keys), 2 * max(denominators).bit_length()
        score_game.reserve(size * (200 + bits), keep=False)
        score_game.reserve(size * (600 + (100 + bits // 4) * (moves + experts) // 2) * wanted)
        plans.append([] if wanted else None)
        later, under = numerators, denominators  # the values of the next round's positions
        numerators, denominators = [], []
        for part in blocks(run, size, moves):
            for after, top_gains in zip(layer.after[part].tolist(), layer.top_gain[part].tolist()):
                run.tick()
                # A common denominator of the next positions' values keeps the round in integers.
                weight = _multiple({under[j] for j in after if j >= 0})
                values = [
                    later[j] * (weight // under[j]) + top_gain * weight if j >= 0 else None
                    for j, top_gain in zip(after, top_gains)
                ]
                above, below = game.round(weight, values, plans[-1])
                below *= weight
                common = math.gcd(above, below)
                numerators.append(above // common)
                denominators.append(below // common)
    return Fraction(numerators[0], denominators[0]) * game.unit, plans[::-1]


def _multiple(denominators: Iterable[int]) -> int:
    common = 1
    for denominator in denominators:
        common = math.lcm(common, denominator)
        if common.bit_length() > LONGEST_BITS:
            raise TooLarge(
                f"the values in this game have denominators of {common.bit_length():,} bits, "
                f"and the limit is {LONGEST_BITS:,}; use fewer rounds"
            )
    return common


def solve_game(run: Run[Rational], game: Game, rounds: int, total: bool) -> None:
    """Report the game's value, and then both players' strategies."""
    if not per_round(rounds, rounds, total):
        return run.exactly(0, game.record(game.moves, Positions((), ()), (), ()))
    require_memory(1000 * rounds, f"a game of {rounds} rounds")
    run.bound_below(per_round(rounds * game.drift, rounds, total))
    solved = restarting(run, rounds, total)

    def solve(length: int, twins: list[list[int]], wanted: bool) -> None:
        score_game = ScoreGame(run, game.gains, length, twins=twins, knockout=game.knockout)
        value, plans = _backward_induction(run, game, score_game, wanted)
        run.bound_below(per_round(value + (rounds - length) * game.drift, rounds, total))
        solved(length, value)
        if wanted:
            players = (tuple(tuple(plan[i] for plan in layer) for layer in plans) for i in (0, 1))
            run.witness = game.record(
                game.moves, positions_of(run, score_game, game.unit), *players
            )

    with bounds_if_too_large(run):
        twins = game.twins() if rounds > 2 else []
        for length in shorter_games(run, rounds):
            solve(length, twins, False)
        # A strategy must tell twins apart, so it costs more than the value, which comes first.
        wanted = run.wants_witness and run.target is None
        if twins or not wanted:
            solve(rounds, twins, False)
        if wanted:
            solve(rounds, [], True)


class _General(Game):
    record = Strategies

    def __init__(self, run: Run[Any], problem: LearningProblem) -> None:
        require_memory(64 * len(problem.hypotheses) * len(problem.instances), "these losses")
        self.run, self.problem, self.moves = run, problem, problem.instances
        self.table, denominator = problem.integer_table(headroom=4)
        self.cost, self.unit = self.table.tolist(), Fraction(1, denominator)
        compared = self.table[list(problem.comparator_rows)]
        self.gains = -compared.T
        # With a proper learner the adversary can repeat a random one of its past moves, at no loss.
        if not problem.is_proper:
            self.drift = int((self.table.min(axis=0) - compared.max(axis=0)).max()) * self.unit

    def twins(self) -> list[list[int]]:
        return find_twins(self.run, self.table.T, self.problem.comparator_rows)

    def payments(self, weight: int, values: list[int]) -> list[list[int]]:
        """A position's matrix game."""
        parts = blocks(self.run, len(self.cost), len(values))
        rows = (row for part in parts for row in self.cost[part])
        return [[loss * weight + w for loss, w in zip(row, values)] for row in rows]


class _Deterministic(_General):
    def round(self, weight: int, values: list[Any], plans: list[Any] | None) -> tuple[int, int]:
        paid = self.payments(weight, values)
        worst = list(map(max, paid))
        if plans is not None:
            answers = (self.moves[row.index(most)] for row, most in zip(paid, worst))
            hypotheses = self.problem.hypotheses
            plans.append((hypotheses[worst.index(min(worst))], dict(zip(hypotheses, answers))))
        return min(worst), 1


class _Randomized(_General):
    def __init__(self, run: Run[Any], problem: LearningProblem) -> None:
        super().__init__(run, problem)
        self.games = ParametricGames(run, self.cost) if self.table.size <= REUSED_CELLS else None
        # The same few strategies are optimal at most positions, and fractions are slow to make.
        self.on_hypotheses, self.on_moves = (
            lru_cache(KEPT_STRATEGIES)(partial(distribution, names))
            for names in (problem.hypotheses, self.moves)
        )

    def round(self, weight: int, values: list[Any], plans: list[Any] | None) -> tuple[int, int]:
        p: Sequence[Rational]
        q: Sequence[Rational]
        if self.games is None:
            value, p, q = matrix_game(self.run, self.payments(weight, values))
            above, below = value.as_integer_ratio()
        else:
            above, vertex = self.games.solve(weight, values)
            if plans is None:
                return above, vertex.scale
            below, q = vertex.scale, vertex.mixture
            p = self.games.response(weight, values, vertex)
        if plans is not None:
            plans.append((self.on_hypotheses(tuple(p)).copy(), self.on_moves(tuple(q)).copy()))
        return above, below


@quantity(latex=r"\mathcal{V}", checker="games")
def minimax_regret(
    run: Run[Rational],
    problem: LearningProblem,
    rounds: int,
    randomized: bool = True,
    total: bool = False,
) -> None:
    """The least average regret that a learner can guarantee (Sridharan, Eq. 4.2.1).

    In each round the learner picks a distribution over all the hypotheses, or one hypothesis if
    not ``randomized``, and the adversary answers with an instance. Regret is measured against the
    best comparator. The witness is both players' ``Strategies``, and can be played as a learner.

    >>> P = tt.LearningProblem([[0, 1], [1, 0]])
    >>> minimax_regret(P, 3), minimax_regret(P, 3, randomized=False, total=True)
    (Fraction(1, 4), 2)
    """
    kind = _Randomized if read_flag(randomized, "randomized") else _Deterministic
    solve_game(run, kind(run, problem), rounds, total)
