"""An online protocol as a table, the settings of a game on it, and strategies for both players.

A strategy is a finite automaton, whose states are numbered from 0. None stands where there is no
next state.
"""

import random
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..core.arguments import read_flag, require_total
from ..core.errors import brief
from ..core.function_class import FunctionClass
from ..core.labels import Label, Point, read_label_among
from ..core.numbers import Rational, common_denominator, whole_number
from ..core.records import Record

Action = Hashable
Feedback = Hashable
Outcome = Hashable
Next = int | None
Play = Mapping[Action, tuple[Rational, Mapping[Feedback, Next]]]
"""For each action that may be taken: its chance, and the next state after each feedback."""


@dataclass(frozen=True)
class ProtocolTable(Record):
    """A protocol on one set of labels.

    ``loss[a][y]`` and ``feedback[a][y]`` are for ``actions[a]`` and ``outcomes[y]``. Where the
    target has ``labels[l]``, the outcome's position must be in ``possible[l]``.
    """

    labels: tuple[Label, ...]
    actions: tuple[Action, ...]
    outcomes: tuple[Outcome, ...]
    loss: tuple[tuple[Rational, ...], ...]
    feedback: tuple[tuple[Feedback, ...], ...]
    possible: tuple[tuple[int, ...], ...]


def own_actions(labels: Sequence[Label], actions: Sequence[Any], where: str) -> list[int]:
    """The position of each label among the actions."""
    position = {action: a for a, action in enumerate(actions)}
    for label in labels:
        if label not in position:
            raise ValueError(
                f"{where} a function f acts f(x), but the label {brief(label)} is not an action; "
                "add it to the actions"
            )
    return [position[label] for label in labels]


class Setting(NamedTuple):
    """The arguments of a call, read. ``rounds`` is None for the supremum over horizons."""

    rounds: int | None
    randomized: bool
    realizable: bool
    announced: bool
    sequence: tuple[Point, ...] | None

    @property
    def adaptive(self) -> bool:
        return not self.announced and self.sequence is None


def read_setting(
    F: FunctionClass, rounds: Any, randomized: Any, realizable: Any, order: Any
) -> Setting:
    rounds = None if rounds is None else whole_number(rounds, "rounds")
    flags = read_flag(randomized, "randomized"), read_flag(realizable, "realizable")
    if not realizable:
        require_total(F, "the agnostic game")
    if isinstance(order, tuple | list | range):
        if rounds not in (None, len(order)):
            raise ValueError(f"rounds is {rounds}, but order has {len(order)} points; leave it out")
        return Setting(len(order), *flags, False, tuple(F.points[F.column(x)] for x in order))
    if not isinstance(order, str) or order not in ("adaptive", "announced"):
        raise ValueError(
            f"order is {brief(order)}; give 'adaptive', 'announced' or a list of points"
        )
    if rounds is None and not (realizable and order == "adaptive"):
        raise ValueError(
            "only the realisable game with adaptive points needs no horizon; give rounds="
        )
    return Setting(rounds, *flags, order == "announced", None)


class Round(NamedTuple):
    point: Point
    action: Action
    feedback: Feedback
    loss: Rational


@dataclass(frozen=True)
class ProtocolLearner(Record):
    """A learner. ``states[i][x]`` is its ``Play`` at the point x.

    ``starts`` has its first state for each sequence that may be announced or given, or for None
    if the points are adaptive.
    """

    table: ProtocolTable
    rounds: int | None
    starts: Mapping[tuple[Point, ...] | None, Next]
    states: tuple[Mapping[Point, Play], ...]

    def chances(
        self,
        x: Point,
        history: Iterable[Sequence[Any]] = (),
        sequence: Iterable[Point] | None = None,
    ) -> dict[Action, Rational]:
        """The chance of each action at x, after these rounds of ``(point, action, feedback)``.

        If the points are announced, ``sequence`` has them all.
        """
        state, played = self._start(sequence), 0
        for point, action, feedback, *_ in history:
            state = _after(self._play(state, point, played), action, feedback, played)
            played += 1
        return {a: chance for a, (chance, _) in self._play(state, x, played).items()}

    def play(self, examples: Iterable[tuple[Point, Outcome]], seed: Any = None) -> list[Round]:
        """Its rounds against these pairs ``(x, y)``. It is shown only the feedback of each y."""
        table, rng, pairs = self.table, random.Random(seed), list(examples)
        state = self._start([x for x, _ in pairs] if len(self.starts) > 1 else None)
        rounds: list[Round] = []
        for x, outcome in pairs:
            if outcome not in table.outcomes and table.outcomes == table.labels:
                outcome = read_label_among(outcome, table.labels)
            if outcome not in table.outcomes:
                raise ValueError(f"y is {brief(outcome)}; give one of {brief(table.outcomes)}")
            play = self._play(state, x, len(rounds))
            weights, total = common_denominator(chance for chance, _ in play.values())
            drawn = rng.randrange(total)
            for action, weight in zip(play, weights):  # noqa: B007
                drawn -= weight
                if drawn < 0:
                    break
            a, y = table.actions.index(action), table.outcomes.index(outcome)
            state = _after(play, action, table.feedback[a][y], len(rounds))
            rounds.append(Round(x, action, table.feedback[a][y], table.loss[a][y]))
        return rounds

    def _start(self, sequence: Iterable[Point] | None) -> Next:
        if None in self.starts or (sequence is None and len(self.starts) == 1):
            return next(iter(self.starts.values()))
        points = None if sequence is None else tuple(sequence)
        if points not in self.starts:
            raise ValueError(
                f"the sequence is {brief(points)}; this learner must be told all {self.rounds} "
                "points first, and some function must be defined on them"
            )
        return self.starts[points]

    def _play(self, state: Next, x: Point, played: int) -> Play:
        if state is None or played == self.rounds:
            raise ValueError(f"the game is over after {played} rounds; solve it for more")
        if x not in self.states[state]:
            shown = brief(tuple(self.states[state]))
            raise ValueError(f"round {played + 1} cannot show {brief(x)}; give one of {shown}")
        return self.states[state][x]


def _after(play: Play, action: Action, feedback: Feedback, played: int) -> Next:
    if action not in play:
        raise ValueError(f"this learner does not take {brief(action)} in round {played + 1}")
    if feedback not in play[action][1]:
        raise ValueError(
            f"no function of the class gives the feedback {brief(feedback)} in round "
            f"{played + 1}; for any labels, solve with realizable=False"
        )
    return play[action][1][feedback]


@dataclass(frozen=True)
class ProtocolAdversary(Record):
    """An adversary for deterministic learners. It starts in its last state.

    A state is a point, with the feedback and the next state for each action. It has no need of a
    target until the end: such a learner acts the same against each one that fits the feedback.
    ``sequence`` is what it announces, if it must.
    """

    states: tuple[tuple[Point, Mapping[Action, tuple[Feedback, Next]]], ...]
    sequence: tuple[Point, ...] | None = None


Move = tuple[Rational, Point, Outcome, Next | Mapping[Action, Next]]


@dataclass(frozen=True)
class RandomAdversary(Record):
    """An adversary for randomised learners.

    ``starts`` has triples of a chance, the target's position in the class, and the first state.
    A state lists moves ``(chance, x, y, next)``, where ``next`` may depend on the action. If it
    never does, the target may be None: the adversary can draw all its moves first, and then take
    any function that fits them. The agnostic game has no target.
    """

    starts: tuple[tuple[Rational, int | None, Next], ...]
    states: tuple[tuple[Move, ...], ...]
    sequence: tuple[Point, ...] | None = None


@dataclass(frozen=True)
class RepeatedPoint(Record):
    """A point at which the loss has no bound.

    Each action has a feedback that fits all these labels, and is costly for one of them.
    """

    point: Point
    labels: tuple[Label, ...]
