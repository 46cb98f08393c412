"""Randomised learners with hidden feedback: a linear program in sequence form.

The form is from Koller, Megiddo and von Stengel. For each history h of the learner, point x and
action a, the variable r(h, x, a) is the product of the learner's chances up to that action. For
each secret position z of the adversary, U(h, z) is what it can still get, weighted by those
chances. The program minimises the greatest U at the start, subject to

    sum over a of r(h, x, a) >= the r that leads to h,
    U(h, z) >= sum over a of r(h, x, a) cost(a, y) + U(h x a s, z'), for each move (x, y) from z.

Costs are shifted to be 0 or more. Then spare weight never helps the learner nor harms the
adversary, so inequalities will do, and each player's strategy is its weights, normalised. The
adversary's are the dual solution.
"""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, TypeVar

from ...core.config import require_memory
from ...core.numbers import Rational, lowest
from ...core.run import Run, ticking
from ...core.trampoline import Steps, trampoline
from ...model.protocols import Move, Next, RandomAdversary
from ...solvers.lp import programs
from .game import Game, LearnerBuilder, Outcomes, Position, Stage, is_over, stage_bytes

Key = TypeVar("Key")

ENTRY_BYTES = 1000
"""For each coefficient, through all the copies that are made of the program."""


@dataclass(eq=False)
class _Choice:
    """A point at a history: the variable r of each action, and the history after each signal."""

    weights: list[int]
    children: list[dict[int, "_History"]]


@dataclass(eq=False)
class _History:
    """What the learner has seen.

    ``weight`` is the variable r that leads to it, and ``secrets`` has the variable U of each
    position that fits it. ``moves`` has, for each of those, the row of each move (x, y, z').
    """

    stage: Stage
    weight: int | None
    secrets: dict[Position, int] = field(default_factory=dict)
    choices: dict[int, _Choice] = field(default_factory=dict)
    free: dict[int, Any] = field(default_factory=dict)
    moves: dict[Position, dict[tuple[int, int, Position], int]] = field(default_factory=dict)


class _Program:
    """The program for one stage, solved. Variable 0 is the value."""

    def __init__(self, run: Run[Any], outcomes: Outcomes, stage: Stage) -> None:
        self.outcomes, self.game, self.width, self.bytes = outcomes, outcomes.game, 1, 0
        self.run, self.root = run, _History(stage, None)
        # The first rows bound U at the start, and their multipliers are the target's distribution.
        self.rows = [{self._worth(self.root, z): 1, 0: -1} for z in outcomes.secrets(stage)]
        self.bounds = [0] * len(self.rows)
        pending = [self.root]
        while pending:
            pending += self._expand(pending.pop())
        self.solution = programs.maximize(
            run, [-1] + [0] * (self.width - 1), self.rows, self.bounds
        )

    def _variable(self) -> int:
        self.width += 1
        return self.width - 1

    def _worth(self, history: _History, position: Position) -> int:
        if position not in history.secrets:
            history.secrets[position] = self._variable()
        return history.secrets[position]

    def _require(self, row: dict[int, int], bound: int = 0) -> int:
        self.rows.append(row)
        self.bounds.append(bound)
        self.bytes += ENTRY_BYTES * len(row)
        require_memory(self.bytes, "the linear program of this game")
        self.run.tick()
        return len(self.rows) - 1

    def _expand(self, history: _History) -> list[_History]:
        """Add a history's rows. Returns the histories after it that have rounds left."""
        columns, later = self.game.moves(history.stage)
        distinct: dict[Any, _Choice] = {}
        self.bytes += stage_bytes(later)
        for column in ticking(columns):
            options = tuple(
                (z, *option) for z in history.secrets for option in self.outcomes.options(z, column)
            )
            if not options:
                continue
            if free := self.outcomes.free_play([y for _, y, _, _ in options]):
                history.free[column] = free
                continue
            if options not in distinct:  # points that offer the same moves share a choice
                distinct[options] = self._choice(history, column, options, later)
            history.choices[column] = distinct[options]
        after = (h for c in distinct.values() for signals in c.children for h in signals.values())
        return [] if is_over(later) else list(after)

    def _choice(self, history: _History, column: int, options: Any, later: Stage) -> _Choice:
        scores = self.game.scores
        choice = _Choice([self._variable() for _ in scores.loss], [{} for _ in scores.loss])
        flow = dict.fromkeys(choice.weights, -1)
        if history.weight is None:
            self._require(flow, -1)
        else:
            self._require(flow | {history.weight: 1})
        for z, y, onward, own in options:
            row = {history.secrets[z]: -1}
            for a, (weight, children) in enumerate(zip(choice.weights, choice.children)):
                row[weight] = scores.loss[a][y] - own - scores.least
                child = children.setdefault(scores.signal[a][y], _History(later, weight))
                if not is_over(later):
                    row[self._worth(child, onward)] = 1
            history.moves.setdefault(z, {})[column, y, onward] = self._require(row)
        return choice


def _normalised(weights: dict[Key, Rational]) -> dict[Key, Rational]:
    total = sum(weights.values())
    return {key: lowest(Fraction(weight, total)) for key, weight in weights.items() if weight}


class HiddenGame:
    """It keeps the last program that it solved."""

    def __init__(self, run: Run[Any], game: Game) -> None:
        self.run, self.game, self.outcomes = run, game, Outcomes(game)
        self._last: _Program | None = None

    def _program(self, stage: Stage) -> _Program:
        if self._last is None or self._last.root.stage != stage:
            self._last = _Program(self.run, self.outcomes, stage)
        return self._last

    def value(self, stage: Stage) -> Rational:
        assert stage is not None
        rounds = len(stage) if isinstance(stage, tuple) else stage
        shifted: Rational = -self._program(stage).solution.value
        return shifted + rounds * self.game.scores.least

    def adversary(self, stage: Stage) -> RandomAdversary:
        game, program = self.game, self._program(stage)
        dual = program.solution.dual
        states: list[tuple[Move, ...]] = []

        def build(node: tuple[_History, Position]) -> Steps:
            self.run.tick()
            history, z = node
            weights = {move: dual[row] for move, row in history.moves.get(z, {}).items()}
            moves: list[Move] = []
            for (column, y, onward), chance in _normalised(weights).items():
                following = {}
                for a, children in enumerate(history.choices[column].children):
                    child = children[game.scores.signal[a][y]]
                    following[game.table.actions[a]] = yield child, onward
                x = game.shown(history.stage, column)
                moves.append((chance, x, game.table.outcomes[y], following))
            if not moves:
                return None
            states.append(tuple(moves))
            return len(states) - 1

        secrets = self.outcomes.secrets(stage)
        chances = _normalised(dict(zip(secrets, dual))) or {next(iter(secrets)): 1}
        starts = [(p, secrets[z], trampoline(build, (program.root, z))) for z, p in chances.items()]
        return RandomAdversary(tuple(starts), tuple(states), game.announcement(stage))

    def learner(self, builder: LearnerBuilder, stage: Stage) -> Next:
        program = self._program(stage)

        def build(history: _History) -> Steps:
            if is_over(history.stage):
                return None
            self.run.tick()
            plays = dict(history.free)
            for column, choice in history.choices.items():
                weights = {a: program.solution.primal[r] for a, r in enumerate(choice.weights)}
                plays[column] = {}
                for a, chance in _normalised(weights).items():
                    following = {}
                    for signal, child in choice.children[a].items():
                        following[signal] = yield child
                    plays[column][a] = chance, following
            return builder.add(plays)

        first: Next = trampoline(build, program.root)
        return first
