"""A learner's worst sequence. It is replayed for the lower bound, and all are for the upper."""

import math
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from ..core.arguments import require_numeric
from ..core.function_class import FunctionClass
from ..core.interval import Interval
from ..core.labels import Label, Point
from ..core.numbers import Rational
from ..core.problem import LearningProblem
from ..core.records import Record
from ..core.result import Proved, Result, require
from ..core.roots import Scale
from ..core.run import ticking
from ..model.arenas import Arena, General, Supervised
from ..model.mixtures import Number
from .games import read_loss
from .rademacher import per_round
from .rowsets import everything, functions_by_label


@dataclass(frozen=True)
class Lasso(Record):
    """After ``prefix``, ``cycle`` costs a mistake and brings the learner back to the same state."""

    prefix: tuple[tuple[Point, Label], ...]
    cycle: tuple[tuple[Point, Label], ...]


@dataclass(frozen=True)
class NoWorseSequence(Record):
    """The statement that no sequence is worse. The checker goes through the learner's states."""


def replay(
    arena: Arena, state: Hashable, sequence: Iterable[Hashable]
) -> tuple[list[Number], Hashable]:
    """The learner's loss in each round, and its last state."""
    losses = []
    for k in map(arena.number, sequence):
        losses.append(arena.cost(state, k))
        state = arena.step(state, k)
    return losses, state


def best_loss(arena: Arena, sequence: Sequence[Hashable]) -> Rational:
    """The least total loss of a comparator."""
    by_round = [arena.compared(arena.number(z)) for z in sequence]
    return min(map(sum, zip(*by_round)), default=0)


def _most_regret(arena: Arena, rounds: int) -> Rational:
    """The regret on the worst sequence, by dynamic programming.

    The future depends only on the learner's state and the comparators' totals, so of the sequences
    that agree on those, only the one that has cost the learner most is kept.
    """
    paid: dict[tuple[Hashable, tuple[Rational, ...]], Rational] = {
        (arena.start, (0,) * len(arena.compared(0))): 0
    }
    for _ in range(rounds):
        paid, before = {}, paid
        for (state, totals), so_far in before.items():
            for k in range(len(arena.moves)):
                key = arena.step(state, k), tuple(a + b for a, b in zip(totals, arena.compared(k)))
                cost = so_far + Interval.of(arena.cost(state, k)).upper
                paid[key] = max(cost, paid.get(key, cost))
    return max(so_far - min(totals) for (_, totals), so_far in paid.items())


def _check_regret(result: Result[Any], arena: Arena, rounds: int, total: bool) -> Proved:
    if result.witness is None:
        return Proved()
    require(len(result.witness) == rounds, f"the sequence does not have {rounds} rounds")
    regret = sum(replay(arena, arena.start, result.witness)[0]) - best_loss(arena, result.witness)
    lower = per_round(Interval.of(regret).lower, rounds, total)
    if result.proof is None:
        return Proved(lower)
    return Proved(lower, per_round(_most_regret(arena, rounds), rounds, total))


def check_worst_case_regret(
    result: Result[Any], problem: LearningProblem, learner: Any, rounds: int, total: bool
) -> Proved:
    return _check_regret(result, General(problem, learner, rounds=rounds), rounds, total)


def supervised_arena(F: FunctionClass, learner: Any, rounds: int, loss: str) -> Supervised:
    cost = read_loss(F, loss, "the supervised game")
    return Supervised(F, learner, cost, rounds=rounds, loss=loss)


def check_worst_case_supervised_regret(
    result: Result[Any], F: FunctionClass, learner: Any, rounds: int, loss: str, total: bool
) -> Proved:
    return _check_regret(result, supervised_arena(F, learner, rounds, loss), rounds, total)


def mistake_arena(
    F: FunctionClass, learner: Any, rounds: int | None, scale: Scale
) -> tuple[Supervised, list[int]]:
    """The game that counts errors above ``scale``, and the functions that fit each move."""
    if scale:
        require_numeric(F, "mistake_bound at a scale")

    def cost(guess: Label, y: Label) -> int:
        return int(abs(guess - y) > scale if scale else guess != y)

    arena = Supervised(F, learner, cost, rounds=rounds, scale=scale or None)
    if rounds is None and getattr(arena.learner, "finite", True) is False:
        raise ValueError("rounds is None, but this learner has endless states; give a number")
    at = functions_by_label(F)
    return arena, [at(x).get(y, 0) for x, y in ticking(arena.moves)]


def _most_mistakes(
    arena: Arena, fits: list[int], alive: int, rounds: int | None, claim: Rational
) -> Rational:
    """Lengthen the sequences until no state is reached with more mistakes than before."""
    most: dict[tuple[Hashable, int], Rational] = {(arena.start, alive): 0}
    fresh, length = dict(most), 0
    while fresh and length != rounds:
        fresh, before, length = {}, fresh, length + 1
        for (state, functions), so_far in before.items():
            for k in (k for k, fit in enumerate(fits) if functions & fit):
                key = arena.step(state, k), functions & fits[k]
                cost = so_far + Interval.of(arena.cost(state, k)).upper
                require(cost <= claim, f"some sequence forces more than {claim} mistakes")
                if cost > most.get(key, -1):
                    most[key] = fresh[key] = cost
    return max(most.values())


def check_mistake_bound(
    result: Result[Any], F: FunctionClass, learner: Any, rounds: int | None, scale: Scale
) -> Proved:
    if (witness := result.witness) is None:
        return Proved()
    arena, fits = mistake_arena(F, learner, rounds, scale)
    lasso = witness if isinstance(witness, Lasso) else Lasso(witness, ())
    prefix, cycle = lasso.prefix, lasso.cycle
    alive = everything(F)
    for move in (*prefix, *cycle):
        alive &= fits[arena.number(move)]
        require(alive, "no function has all the labels of the sequence")
    losses, state = replay(arena, arena.start, prefix)
    if cycle:
        losses, again = replay(arena, state, cycle)
        repeats = rounds is None and again == state and Interval.of(sum(losses)).lower > 0
        require(repeats, "the cycle cannot be repeated for ever at a cost")
        return Proved(math.inf, math.inf)
    require(rounds is None or len(prefix) <= rounds, f"the sequence has more than {rounds} rounds")
    lower = sum(max(0, Interval.of(loss).lower) for loss in losses)
    if result.proof is None or result.upper == math.inf:
        return Proved(lower)
    return Proved(lower, _most_mistakes(arena, fits, everything(F), rounds, result.upper))
