"""A game that the package does not have, built from the shared parts: membership queries."""

from functools import cache
from typing import NamedTuple

import numpy as np
import pytest

import theorytools as tt
from tests.support.cases import seeds
from theorytools.runtime.jit import hot, kernel
from theorytools.runtime.status import NO, OPEN, YES
from theorytools.solvers.literals import EVERY_CODE, literals
from theorytools.solvers.subclass_games import search
from theorytools.solvers.subclass_games.loop import resumable, small_class_solver
from theorytools.solvers.subclass_games.stack import DEPTH, MOVE, SIDE, SIZE, column_stack
from theorytools.solvers.subclass_games.steps import enter, leave, next_move, next_side, push_side


class QueryState(NamedTuple):
    first_side: np.ndarray


@kernel
def start(sets, levels):
    return column_stack(sets, levels), QueryState(np.empty(levels, np.int64))


@hot
def query_step(stack, state, memo, level, answer) -> int:
    """V needs d queries if it has two rows, and each query has an answer that needs d - 1."""
    frame, scores = stack.frames[level], stack.scores[level]
    if answer == OPEN:
        answer = enter(stack, memo, level, frame[DEPTH] + 1)
        if answer != OPEN:
            return answer
        for point in range(stack.points):
            sides = stack.counts[level, stack.starts[point] : stack.starts[point + 1]]
            scores[point] = frame[SIZE] - max(sides)
    elif answer == YES:
        scores[frame[MOVE]] = 0
    else:
        side = next_side(stack, level, frame[SIDE])
        if side == state.first_side[level]:
            return leave(stack, memo, level, NO)
        return push_side(stack, level, side, frame[DEPTH] - 1)
    frame[MOVE] = next_move(stack, level, stack.points, np.bool_(False))
    if frame[MOVE] < 0:
        return leave(stack, memo, level, YES if frame[SIZE] > 1 else NO)
    state.first_side[level] = next_side(stack, level, stack.starts[frame[MOVE]])
    return push_side(stack, level, state.first_side[level], frame[DEPTH] - 1)


advance = resumable(query_step)


@cache
def queries(rows):
    splits = [{y: frozenset(f for f in rows if f[x] == y) for y in range(3)} for x in range(6)]
    parts = [[part for part in split.values() if part] for split in splits]
    return min((1 + max(map(queries, split)) for split in parts if len(split) > 1), default=0)


def classes():
    for rng in seeds(25):
        rows = [rng.choices(range(3), (6, 2, 1), k=6) for _ in range(rng.randint(1, 90))]
        yield tt.FunctionClass(rows, labels=range(3))


@pytest.mark.parametrize("threads", [1, 3])
def test_a_new_game_gets_pauses_and_threads(threads, monkeypatch):
    monkeypatch.setattr(search, "FIRST_BUDGET", 1)
    tt.settings.threads = threads
    for F in classes():
        game = search.GameSearch(start, advance, literals(F.codes, 3), 6)
        value = queries(frozenset(F))
        assert game.reaches(tt.Run(), value, game.everything)
        assert not game.reaches(tt.Run(), value + 1, game.everything)


def test_a_new_game_gets_a_solver_for_small_classes():
    values = small_class_solver(start, advance)
    for F in classes():
        found = values(F.codes, np.array([0, len(F)]), 3, np.full(6, EVERY_CODE))
        assert found.tolist() == [queries(frozenset(F))]
