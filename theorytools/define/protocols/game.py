"""A protocol in integers, and a game of it on one class.

Actions, outcomes, labels and an action's feedback (its *signals*) are numbered from 0. Points that
no function tells apart share a *column*. A total is in multiples of ``Scores.unit``.
"""

import math
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import product
from typing import Any

import numpy as np

from ...core.config import require_memory
from ...core.function_class import FunctionClass
from ...core.labels import Point
from ...core.numbers import Rational, common_denominator, lowest
from ...core.run import ticking
from ...encodings.bitsets import as_set, members
from ...model.protocols import (
    Next,
    Play,
    ProtocolLearner,
    ProtocolTable,
    RepeatedPoint,
    Setting,
    own_actions,
)
from .tables import signals

Stage = int | tuple[int, ...] | None
"""What is still to come: a number of rounds, the columns in order, or None for no horizon."""

STAY = -1
"""As a learner's next state, the one that it is in."""

Plays = Mapping[int, Mapping[int, tuple[Rational, Mapping[int, Next]]]]
"""By column and action: the chance, and the next state after each signal."""


class Scores:
    """What a round does to each function's total: the learner's loss, less the function's own.

    Attributes
    ----------
    own
        By label: each outcome that may come with it, and the loss of a function with that label.
    gains
        By action and signal: each label that fits, and the most that its function's total grows.
    least, most
        The bounds on that growth.
    """

    def __init__(self, table: ProtocolTable, realizable: bool) -> None:
        width = len(table.outcomes)
        cells = len(table.actions) * (sum(map(len, table.possible)) + width)
        if not realizable:
            cells = len(table.actions) * width * len(table.labels)
        require_memory(100 * cells, "the table of this protocol")
        flat, denominator = common_denominator(cost for row in table.loss for cost in row)
        factor = math.gcd(*flat) or 1
        self.unit = Fraction(factor, denominator)
        scaled = iter(flat)
        self.loss = [[next(scaled) // factor for _ in row] for row in table.loss]
        self.signal = [signals(row) for row in table.feedback]
        self.reveals = all(len(set(row)) == width for row in self.signal)
        if realizable:
            self.own = [dict.fromkeys(possible, 0) for possible in table.possible]
        else:
            acting = own_actions(table.labels, table.actions, "with realizable=False")
            self.own = [dict(enumerate(self.loss[a])) for a in acting]
        self.gains: list[list[dict[int, int]]] = []
        growths = set()
        for loss, signal in ticking(zip(self.loss, self.signal)):
            self.gains.append([{} for _ in set(signal)])
            for label, own in enumerate(self.own):
                for y, cost in own.items():
                    fitting, growth = self.gains[-1][signal[y]], loss[y] - cost
                    fitting[label] = max(growth, fitting.get(label, growth))
                    growths.add(growth)
        self.least, self.most = min(growths, default=0), max(growths, default=0)

    def endless(self, present: Iterable[int]) -> frozenset[int] | None:
        """Some of these labels that each action has a signal to keep, at a cost to one of them.

        If there are none at any point, the learner always has an action whose every costly signal
        rules out a function. If there are some, so is the intersection of the signals' labels.
        """

        def kept(labels: frozenset[int], action: list[dict[int, int]]) -> list[frozenset[int]]:
            costly = (gain for gain in action if any(gain.get(y, 0) > 0 for y in labels))
            return [labels.intersection(gain) for gain in costly]

        candidates = {frozenset(present)}
        for action in ticking(self.gains):
            candidates = {part for labels in candidates for part in kept(labels, action)}
        lasting = (ys for ys in candidates if all(ys in kept(ys, action) for action in self.gains))
        return min(lasting, key=sorted, default=None)

    @cached_property
    def _plurality(self) -> int:
        """A k such that each costly round can rule out a k-th of the functions, or 0.

        The learner takes an action whose costly signals all rule out the commonest label. If each
        of those leaves just one label, that has at most half of the functions.
        """
        costly = [[g for g in action if max(g.values(), default=0) > 0] for action in self.gains]
        labels = set(range(len(self.own)))
        for k, most_labels in ((2, 1), (len(labels), len(labels))):
            fitting = [action for action in costly if all(len(g) <= most_labels for g in action)]
            if set().union(*(labels.difference(*action) for action in fitting)) == labels:
                return k
        return 0

    def costly_rounds(self, size: int) -> list[int]:
        """For each number of functions up to ``size``, a bound, provided that none is endless."""
        bounds, k = [0, 0], self._plurality
        for count in range(2, size + 1):
            bounds.append(1 + bounds[count * (k - 1) // k if k else count - 1])
        return bounds


scores_of = lru_cache(maxsize=8)(Scores)


class Game:
    """A protocol, a class and a setting.

    Attributes
    ----------
    codes
        By column and function: the label, or -1 where the function cannot be played.
    skips
        Whether the adversary never gains by a point at which some action surely costs nothing.
        That holds if no round lowers a total: more rounds are then never worse for it.
    repeated
        A point at which the loss has no bound, if there is one.
    """

    def __init__(self, table: ProtocolTable, F: FunctionClass, setting: Setting) -> None:
        self.table, self.F, self.setting = table, F, setting
        self.scores = scores = scores_of(table, setting.realizable)
        playable = [label if own else -1 for label, own in enumerate(scores.own)]
        require_memory(8 * len(F) * len(F.points), "the table of this game")
        read, numbers = np.array([*playable, -1], np.int32), dict[bytes, int]()
        self.column = {
            x: numbers.setdefault(read[codes].tobytes(), len(numbers))
            for x, codes in ticking(zip(F.points, F.codes.T))
        }
        self.points: list[list[Point]] = [[] for _ in numbers]
        for x, column in self.column.items():
            self.points[column].append(x)
        self.codes = np.frombuffer(bytearray().join(numbers), np.int32).reshape(
            len(numbers), len(F)
        )
        self.feedback = [list(dict.fromkeys(row)) for row in table.feedback]
        self.skips = setting.adaptive and setting.realizable and scores.least >= 0
        self.stage: Stage = setting.rounds
        if setting.sequence is not None:
            self.stage = tuple(self.column[x] for x in setting.sequence)
        self.repeated = self._repeated()

    def _repeated(self) -> RepeatedPoint | None:
        columns = ticking(zip(self.codes, self.points))
        present = {frozenset(row.tolist()) - {-1}: xs[0] for row, xs in columns}
        for labels, x in present.items():
            if lasting := self.scores.endless(labels):
                return RepeatedPoint(x, tuple(self.table.labels[y] for y in sorted(lasting)))
        return None

    @cached_property
    def costly_rounds(self) -> list[int]:
        """For each number of functions: the learner need not lose in more rounds than this."""
        if self.repeated is None:
            return self.scores.costly_rounds(len(self.F))
        assert self.setting.rounds is not None
        return [self.setting.rounds] * (len(self.F) + 1)

    @property
    def bounds(self) -> tuple[int, int]:
        """What the total lies between, before any search."""
        rounds, most = self.setting.rounds, self.scores.most
        costly = self.costly_rounds[len(self.F)]
        if rounds is None:
            return 0, costly * most
        return rounds * self.scores.least, min(rounds * most, costly * max(most, 0))

    def value(self, total: Rational) -> Rational:
        return lowest(total * self.scores.unit)

    def targets(self, stage: Stage) -> np.ndarray:
        """Which functions can be played: on all of a sequence, or else at some point."""
        if isinstance(stage, tuple):
            return np.asarray((self.codes[list(stage)] >= 0).all(axis=0))
        return np.asarray((self.codes >= 0).any(axis=0))

    def moves(self, stage: Stage) -> tuple[Iterable[int], Stage]:
        """The columns that may be shown, and the stage after that."""
        if isinstance(stage, tuple):
            return stage[:1], stage[1:]
        return range(len(self.codes)), None if stage is None else stage - 1

    def announcement(self, stage: Stage) -> tuple[Point, ...] | None:
        if self.setting.announced and isinstance(stage, tuple):
            return tuple(self.points[column][0] for column in stage)
        return None

    def first_announcement(self) -> tuple[int, ...]:
        """A sequence on which some function can be played."""
        return (int((self.codes >= 0).any(axis=1).argmax()),) * (self.setting.rounds or 0)

    def shown(self, stage: Stage, column: int) -> Point:
        """The name that an adversary gives to a column at this stage."""
        if isinstance(stage, tuple) and self.setting.sequence is not None:
            return self.setting.sequence[-len(stage)]
        return self.points[column][0]


def is_over(stage: Stage) -> bool:
    return stage is not None and not stage


def stage_bytes(stage: Stage) -> int:
    """The rest of a sequence is a copy, so a long one may outweigh the positions."""
    return 8 * len(stage) if isinstance(stage, tuple) else 0


class LearnerBuilder:
    """Collects a learner's states, each after those that it leads to."""

    def __init__(self, game: Game) -> None:
        self.game, self.size = game, 0
        self.states: list[dict[Point, Play]] = []

    def add(self, plays: Plays) -> int:
        game, number = self.game, len(self.states)
        state: dict[Point, Play] = {}
        for column, play in plays.items():
            named = {}
            for a, (chance, following) in play.items():
                names = game.feedback[a]
                onward = {names[s]: number if to == STAY else to for s, to in following.items()}
                named[game.table.actions[a]] = chance, onward
            state.update(dict.fromkeys(game.points[column], named))
            self.size += 600 * len(named) + 50 * len(game.points[column])
        require_memory(self.size, "this learner")
        self.states.append(state)
        return number

    def learner(self, start: Callable[[Stage], Next]) -> ProtocolLearner:
        """``start`` adds the states for a stage, and returns the first."""
        game, setting = self.game, self.game.setting
        starts: dict[tuple[Point, ...] | None, Next] = {}
        if setting.announced:
            rounds = setting.rounds or 0
            count = len(game.column) ** min(rounds, 64)
            require_memory(count * (100 + 8 * rounds), "a learner for each sequence")
            for stage in ticking(product(range(len(game.codes)), repeat=rounds)):
                if game.targets(stage).any():
                    sequences = product(*(game.points[column] for column in stage))
                    starts.update(dict.fromkeys(sequences, start(stage)))
        else:
            starts[setting.sequence] = start(game.stage)
        return ProtocolLearner(game.table, setting.rounds, starts, tuple(self.states))


Position = int | tuple[int, ...]
"""What the outcomes so far have done: the set of targets that fit, as bits, or in the agnostic
game how far each function is behind the best."""


class Outcomes:
    """The adversary's moves against a randomised learner, whose action it does not know yet."""

    def __init__(self, game: Game) -> None:
        self.game, self.realizable = game, game.setting.realizable
        own, outcomes = game.scores.own, range(len(game.table.outcomes))
        # By column and outcome: the targets that fit, or each function's loss.
        self.effects: list[list[Any]] = []
        entry_bytes = 40 + len(game.F) // 7 if self.realizable else 60 + 8 * len(game.F)
        require_memory(len(game.codes) * len(outcomes) * entry_bytes, "the outcomes of this game")
        # By outcome and label. The last label is the -1 of a function that cannot be played.
        if self.realizable:
            table = np.array([[y in ys for ys in (*own, ())] for y in ticking(outcomes)])
        else:
            table = np.array([[losses[y] for losses in own] for y in ticking(outcomes)], object)
        effect: Any = as_set if self.realizable else np.ndarray.tolist
        for column in game.codes:
            self.effects.append([effect(row[column]) for row in ticking(table)])

    def start(self, stage: Stage) -> Position:
        if self.realizable:
            return as_set(self.game.targets(stage))
        return (0,) * len(self.game.F)

    def secrets(self, stage: Stage) -> dict[Position, int | None]:
        """The positions that the adversary may start from in secret, each with its target."""
        start = self.start(stage)
        if not isinstance(start, int):
            return {start: None}
        require_memory(len(self.game.F) ** 2 // 15, "the targets of this game")
        return {1 << f: f for f in ticking(members(start))}

    def options(self, position: Position, column: int) -> list[tuple[int, Position, int]]:
        """Each outcome, the position after it, and the growth in the best function's loss."""
        effects = enumerate(self.effects[column])
        if isinstance(position, int):
            return [(y, position & fitting, 0) for y, fitting in effects if position & fitting]
        found: list[tuple[int, Position, int]] = []
        for y, losses in ticking(effects):
            behind = [by + loss for by, loss in zip(position, losses)]
            least = min(behind)
            found.append((y, tuple(by - least for by in behind), least))
        return found

    def free_play(self, outcomes: list[int]) -> dict[int, tuple[int, dict[int, Next]]] | None:
        """Where ``Game.skips``: an action that costs nothing, after which the learner stays."""
        scores = self.game.scores
        for a, loss in enumerate(scores.loss if self.game.skips else ()):
            if not any(loss[y] for y in outcomes):
                return {a: (1, {scores.signal[a][y]: STAY for y in outcomes})}
        return None
