"""A learner on one sequence: what it plays, and where its regret comes from."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from ...checkers.adversaries import best_loss, replay, supervised_arena
from ...core.arguments import read_problem
from ...core.function_class import FunctionClass
from ...core.interval import Interval
from ...core.numbers import Rational, lowest
from ...core.problem import LearningProblem
from ...core.records import Record
from ...model.arenas import Arena, General, read_learner, read_pair, sees_points
from ...model.mixtures import Number, expected


@dataclass(frozen=True)
class Transcript(Record):
    """A play of the game. The last three fields are None if the losses are not known.

    ``losses`` has the learner's expected loss in each round, ``best`` is the least total loss of
    a comparator, and ``regret`` is the total regret.
    """

    sequence: tuple[Any, ...]
    predictions: tuple[Any, ...]
    losses: tuple[Number, ...] | None = None
    best: Rational | None = None
    regret: Number | None = None


@dataclass(frozen=True)
class RegretDecomposition(Record):
    """The three terms of Ross and Bagnell's Lemma 20, whose sum is the total regret.

    Here h_i is the play after i of the m instances, and L_i is the total loss on those i.

    Attributes
    ----------
    stability
        The sum of f(h_{i-1}, z_i) - f(h_i, z_i).
    aerm
        L_m(h_m), less the best comparator's loss.
    drift
        The sum of L_i(h_i) - L_i(h_{i+1}), for i below m.
    """

    stability: Number
    aerm: Number
    drift: Number

    @property
    def regret(self) -> Number:
        return _tidy(self.stability + self.aerm + self.drift)


def _tidy(value: Number) -> Number:
    return value if isinstance(value, Interval) else lowest(value)


def play(
    learner: Any,
    sequence: Iterable[Any],
    against: LearningProblem | FunctionClass | None = None,
    loss: str | None = None,
) -> Transcript:
    """Run a learner or a rule on instances, or on pairs (x, y) if it sees points.

    ``against`` is the problem or the class that scores it; a built-in learner knows its own. On a
    class, ``loss`` is by default the learner's own, or else ``"zero-one"``.

    >>> F = tt.FunctionClass(["000", "001", "011", "111"])
    >>> transcript = play(tt.learners.soa(F), [(1, 0), (2, 0), (0, 0)])
    >>> transcript.predictions, transcript.regret
    ((1, 1, 0), 2)
    """
    sequence = tuple(sequence)
    if against is None:
        against = getattr(learner, "F", getattr(learner, "problem", None))
    elif not isinstance(against, FunctionClass):
        read_problem(against)
    learner = read_learner(learner, against, rounds=len(sequence), loss=loss)
    scores: tuple[Any, ...] = ()
    if against is not None:
        arena: Arena
        if isinstance(against, FunctionClass):
            loss = loss or getattr(learner, "loss", "zero-one")
            arena = supervised_arena(against, learner, len(sequence), str(loss))
        else:
            arena = General(against, learner)
        sequence = tuple(arena.moves[arena.number(move)] for move in sequence)
        losses, best = replay(arena, arena.start, sequence)[0], best_loss(arena, sequence)
        scores = tuple(map(_tidy, losses)), lowest(best), _tidy(sum(losses) - best)
    state, predictions, pairs = learner.start, [], sees_points(learner)
    for move in sequence:
        told = read_pair(move) if pairs else (move,)
        predictions.append(learner.predict(state, *told[:-1]))
        state = learner.update(state, *told)
    return Transcript(sequence, tuple(predictions), *scores)


def regret_decomposition(
    problem: LearningProblem, learner: Any, sequence: Iterable[Any]
) -> RegretDecomposition:
    """The stability, AERM and drift terms of a learner's or a rule's total regret on a sequence.

    >>> P = tt.LearningProblem([[0, 1], [1, 0]])
    >>> regret_decomposition(P, "follow_the_leader", [1, 0, 1, 0])
    RegretDecomposition(stability=4, aerm=0, drift=-2)
    """
    sequence = tuple(sequence)
    arena = General(read_problem(problem), learner, rounds=len(sequence))
    zs = [arena.number(z) for z in sequence]
    plays = [arena.play(state, 0) for state in accumulate(zs, arena.step, initial=arena.start)]
    # f[i][z] is the expected loss on z of the play after i instances.
    f = [[expected(shares, losses) for losses in columns] for shares, columns in plays]
    seen, drift = [0] * len(arena.moves), []
    for i, z in enumerate(zs, 1):
        seen[z] += 1
        if i < len(zs):
            drift += [count * (a - b) for count, a, b in zip(seen, f[i], f[i + 1]) if count]
    stability = sum(f[i][z] - f[i + 1][z] for i, z in enumerate(zs))
    aerm = sum(f[-1][z] for z in zs) - best_loss(arena, sequence)
    return RegretDecomposition(_tidy(stability), _tidy(aerm), _tidy(sum(drift)))
