"""Randomised learners whose feedback reveals the outcome: a matrix game at each position.

The adversary's optimal mixture of outcomes does not depend on the actions. So it can draw all its
moves in advance and take a target that fits them, and gains nothing by being free to switch.
"""

from typing import Any

from ...core.config import require_memory
from ...core.numbers import Rational
from ...core.run import Run
from ...core.trampoline import Steps, trampoline
from ...model.protocols import Move, Next, RandomAdversary
from ...solvers.lp import programs
from .game import Game, LearnerBuilder, Outcomes, Position, Stage, is_over, stage_bytes

State = tuple[Stage, Position]
Options = list[tuple[int, Position, int]]

CALL_BYTES = 1000  # of a call of ``_solve`` that waits for another


class RevealedGame:
    """It keeps the value of each state that it meets."""

    def __init__(self, run: Run[Any], game: Game) -> None:
        self.run, self.game, self.outcomes = run, game, Outcomes(game)
        self.values: dict[State, Rational] = {}
        self.best: dict[State, int] = {}
        self.games: dict[tuple[tuple[int, Rational], ...], programs.Game] = {}
        self.numbers: dict[State, Next] = {}
        self.state_bytes = 400 + len(game.F) // (8 if game.setting.realizable else 1) * 8
        self.other_bytes = 0  # those of the stages, and of the states that are still being solved

    def _reserve(self, size: int) -> None:
        self.other_bytes += size
        # A strategy has its own copy of each position that it reaches.
        entries = (1 + self.run.wants_witness) * len(self.values) + 2 * len(self.games)
        require_memory(entries * self.state_bytes + self.other_bytes, "the positions of this game")

    def _round(self, options: Options, later: Stage) -> tuple[Rational, programs.Game]:
        """The value and the mixtures of one round, given the values after it."""
        after = [(y, self.values.get((later, to), 0) - own) for y, to, own in options]
        shift = after[0][1]
        key = tuple((y, value - shift) for y, value in after)
        if key not in self.games:
            costs = [[loss[y] + value for y, value in key] for loss in self.game.scores.loss]
            self.games[key] = programs.matrix_game(self.run, costs)
        return self.games[key].value + shift, self.games[key]

    def _solve(self, state: State) -> Steps:
        (columns, later), values, tried = self.game.moves(state[0]), {}, set()
        self._reserve(stage_bytes(later) + CALL_BYTES)
        for column in columns:
            self.run.tick()
            options = self.outcomes.options(state[1], column)
            if not options or tuple(options) in tried:
                continue
            tried.add(tuple(options))
            self._reserve(len(options) * self.state_bytes)
            if self.outcomes.free_play([y for y, _, _ in options]):
                continue
            for _, position, _ in options:
                if not is_over(later) and (later, position) not in self.values:
                    yield later, position
            values[column] = self._round(options, later)[0]
        if values:
            self.best[state] = max(values, key=values.__getitem__)
        self.values[state] = max(values.values(), default=0)
        self._reserve(-CALL_BYTES - sum(map(len, tried)) * self.state_bytes)

    def value(self, stage: Stage) -> Rational:
        state = stage, self.outcomes.start(stage)
        if state not in self.values:
            trampoline(self._solve, state, memoised=False)
        return self.values[state]

    def adversary(self, stage: Stage) -> RandomAdversary:
        game = self.game
        states: list[tuple[Move, ...]] = []

        def build(state: State) -> Steps:
            if state not in self.best:
                return None
            self.run.tick()
            column, later = self.best[state], game.moves(state[0])[1]
            options, moves = self.outcomes.options(state[1], column), []
            x = game.shown(state[0], column)
            for chance, (y, position, _) in zip(self._round(options, later)[1].columns, options):
                if chance:
                    following = None if is_over(later) else (yield later, position)
                    moves.append((chance, x, game.table.outcomes[y], following))
            states.append(tuple(moves))
            return len(states) - 1

        first = trampoline(build, (stage, self.outcomes.start(stage)))
        return RandomAdversary(((1, None, first),), tuple(states), game.announcement(stage))

    def learner(self, builder: LearnerBuilder, stage: Stage) -> Next:
        def build(state: State) -> Steps:
            if is_over(state[0]) or state in self.numbers:
                return self.numbers.get(state)
            columns, later = self.game.moves(state[0])
            plays: dict[int, Any] = {}
            for column in columns:
                self.run.tick()
                if not (options := self.outcomes.options(state[1], column)):
                    continue
                plays[column] = self.outcomes.free_play([y for y, _, _ in options])
                if plays[column] is None:
                    following = {}  # each outcome is its own signal
                    for y, position, _ in options:
                        following[y] = yield later, position
                    mixture = enumerate(self._round(options, later)[1].rows)
                    plays[column] = {a: (chance, following) for a, chance in mixture if chance}
            self.numbers[state] = builder.add(plays)
            return self.numbers[state]

        first: Next = trampoline(build, (stage, self.outcomes.start(stage)), memoised=False)
        return first
