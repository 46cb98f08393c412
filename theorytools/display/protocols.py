"""The strategies of an online protocol, as trees."""

from collections.abc import Iterator, Mapping
from typing import Any

from ..model.protocols import (
    Next,
    ProtocolAdversary,
    ProtocolLearner,
    RandomAdversary,
    RepeatedPoint,
)
from .blocks import Block, Fork, Note, Options
from .labels import in_figures, joined
from .trees import Unfolded, plays_at, unfolded
from .words import word

STRATEGIES = (ProtocolAdversary, RandomAdversary, ProtocolLearner, RepeatedPoint)


def strategy(record: Any, options: Options) -> Iterator[Block]:
    if isinstance(record, RepeatedPoint):
        yield Note(
            f"The adversary shows {word(record.point)} for ever. No action rules out one of the "
            f"labels {word(record.labels)}, and each is costly for one of them."
        )
    elif isinstance(record, ProtocolLearner):
        yield from _learner(record, options)
    else:
        if record.sequence is not None:
            yield Note(f"The adversary announces {word(record.sequence, 80)}.")
        if not record.states:
            yield Note("Any play by the adversary will do.")
        elif isinstance(record, ProtocolAdversary):
            yield from _adversary(record, options)
        else:
            yield from _random_adversary(record, options)


def _end() -> Unfolded[Any]:
    return Fork("•", bare=True), []


def _with_chance(text: str, chance: Any) -> str:
    return text if chance == 1 else joined(text, f" ({word(chance, 12)})")


def _adversary(adversary: ProtocolAdversary, options: Options) -> Iterator[Block]:
    def visit(state: Any) -> Unfolded[Any]:
        if state is None:
            return _end()
        x, replies = adversary.states[state]
        edges = [(f"{word(a, 12)}: {word(seen, 12)}", to) for a, (seen, to) in replies.items()]
        return Fork(word(x, 20)), edges

    yield from unfolded(len(adversary.states) - 1, visit, options)
    yield Note("A node is the point that is shown. An edge is an action, with its feedback.")


def _random_adversary(adversary: RandomAdversary, options: Options) -> Iterator[Block]:
    def visit(state: Any) -> Unfolded[Any]:
        if state is None:
            return _end()
        if isinstance(state, Mapping):
            return Fork("action"), [(word(a, 12), to) for a, to in state.items()]
        if isinstance(state, tuple):
            return Fork("target"), [
                (_with_chance(in_figures(f"row {f}", f"f{f}"), p), to) for p, f, to in state
            ]
        moves = adversary.states[state]
        one_point = len({x for _, x, _, _ in moves}) == 1
        edges = []
        for chance, x, y, to in moves:
            if isinstance(to, Mapping) and len(set(to.values())) == 1:
                to = next(iter(to.values()))
            text = word(y, 12) if one_point else f"{word(x, 12)}: {word(y, 12)}"
            edges.append((_with_chance(text, chance), to))
        return Fork(word(moves[0][1], 20) if one_point else "point"), edges

    _, target, first = adversary.starts[0]
    yield from unfolded(first if target is None else adversary.starts, visit, options)
    yield Note("A node is the point that is shown. An edge is its outcome y, with any chance.")


def _learner(learner: ProtocolLearner, options: Options) -> Iterator[Block]:
    def visit(state: Next) -> Unfolded[Next]:
        if state is None:
            return _end()
        plays, edges = [], []
        for x, play in learner.states[state].items():
            mixture = (_with_chance(word(a, 12), chance) for a, (chance, _) in play.items())
            plays.append(f"{word(x, 12)} → {', '.join(mixture)}")
            for a, (_, following) in play.items():
                edges += [
                    (f"{word(x, 12)}, {word(a, 12)}: {word(seen, 12)}", to)
                    for seen, to in following.items()
                    if to not in (None, state)
                ]
        return plays_at(plays), edges

    sequence, first = next(iter(learner.starts.items()))
    yield from unfolded(first, visit, options)
    yield Note(
        "A node is the action at each point, with any chances. An edge is a point, an action and "
        "its feedback; a round without an edge is the last, or changes nothing."
    )
    if len(learner.starts) > 1:
        yield Note(f"This is for the announcement {word(sequence, 80)}.")
