"""The strategies of an online protocol, as trees."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from ..model.protocols import (
    Next,
    ProtocolAdversary,
    ProtocolLearner,
    RandomAdversary,
    RepeatedPoint,
)
from .blocks import MORE, Block, Fork, Note, Options
from .labels import formula, in_figures, joined
from .trees import Unfolded, unfolded
from .words import cut, word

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
    return Fork("end", bare=True), []


def _equals(letter: str, value: Any) -> str:
    return joined(formula(letter), " = ", word(value, 16))


def _action(a: Any, feedback: Any) -> str:
    return (
        _equals("a", a)
        if feedback is None
        else joined(_equals("a", a), ", sees ", word(feedback, 12))
    )


def _note(text: str) -> Note:
    """Each letter in braces is mathematics."""
    parts = re.split(r"\{(.)\}", text)
    return Note(joined(*(formula(part) if i % 2 else part for i, part in enumerate(parts))))


def _with_chance(text: str, chance: Any) -> str:
    return text if chance == 1 else joined(text, f" w.p. {word(chance, 12)}")


def _adversary(adversary: ProtocolAdversary, options: Options) -> Iterator[Block]:
    def visit(state: Any) -> Unfolded[Any]:
        if state is None:
            return _end()
        x, replies = adversary.states[state]
        return Fork(_equals("x", x)), [(_action(a, seen), to) for a, (seen, to) in replies.items()]

    yield from unfolded(len(adversary.states) - 1, visit, options)
    yield _note(
        "The adversary's strategy. A node is the point {x} that it shows. An edge is an action {a} "
        "of the learner, with any feedback that the learner then sees."
    )


def _random_adversary(adversary: RandomAdversary, options: Options) -> Iterator[Block]:
    def visit(state: Any) -> Unfolded[Any]:
        if state is None:
            return _end()
        if isinstance(state, Mapping):
            return Fork("learner"), [(_equals("a", a), to) for a, to in state.items()]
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
            text = _equals("y", y) if one_point else joined(_equals("x", x), ", ", _equals("y", y))
            edges.append((_with_chance(text, chance), to))
        return Fork(_equals("x", moves[0][1]) if one_point else "draw"), edges

    _, target, first = adversary.starts[0]
    yield from unfolded(first if target is None else adversary.starts, visit, options)
    yield _note(
        "The adversary's strategy. A node is the point {x} that it shows, a random draw, or the "
        "learner's choice of an action {a}. The outcome is {y}, and w.p. means with probability."
    )


def _play(points: list[str], mixture: tuple[Any, ...]) -> list[str]:
    """One line, or two if the action is random. The last action has the rest of the probability."""
    *drawn, (last, _) = mixture
    actions = [_with_chance(_equals("a", a), chance) for a, chance in drawn[:2]]
    actions.append(MORE if drawn[2:] else f"else {word(last, 12)}" if drawn else _equals("a", last))
    lines: list[str] = [joined(formula("x"), f" = {cut(', '.join(points), 24)}:")]
    lines.append(joined(*actions, between=", "))
    return lines if drawn else [joined(*lines, between=" ")]


def _learner(learner: ProtocolLearner, options: Options) -> Iterator[Block]:
    def visit(state: Next) -> Unfolded[Next]:
        if state is None:
            return _end()
        plays: dict[tuple[Any, ...], list[str]] = {}
        edges = []
        for x, play in learner.states[state].items():
            mixture = tuple((a, chance) for a, (chance, _) in play.items())
            plays.setdefault(mixture, []).append(word(x, 12))
            for a, (_, following) in play.items():
                edges += [
                    (joined(_equals("x", x), ", ", _action(a, seen)), to)
                    for seen, to in following.items()
                    if to not in (None, state)
                ]
        groups = [_play(points, mixture) for mixture, points in plays.items()]
        shown = [*groups[:3], [MORE]] if len(groups) > 4 else groups
        text = cut("; ".join(map(" ".join, groups)), 80)
        return Fork(text, lines=[line for group in shown for line in group]), edges

    sequence, first = next(iter(learner.starts.items()))
    yield from unfolded(first, visit, options)
    yield _note(
        "The learner's strategy. A node is its action {a} for each point {x} that may be shown "
        "next; w.p. means with probability. An edge is a round, with any feedback that it sees. A "
        "round without an edge is the last, or changes nothing."
    )
    if len(learner.starts) > 1:
        yield Note(f"This is for the announcement {word(sequence, 80)}.")
