"""Self-directed complexity, as a game on subclasses.

The sides of a column are the rows with each label. The learner picks a column, and predicts the
label whose side would cost the most. So one row has M = 0, and a larger set of rows V has

    M(V) = min over columns that split V of max(m1, m2 + 1),

where m1 >= m2 are the two greatest values M(V & S) over the column's sides S. That is, V reaches
d just if each such column has one side that reaches d, or two that reach d - 1.

M is monotone: a learner for V is one for any subset. So if just one side of some column reaches
d - 1, then V reaches d if and only if that side does, and no other column need be tried.
"""

from typing import NamedTuple

import numpy as np

from ...runtime.jit import hot, kernel
from ...runtime.status import NO, OPEN, YES
from ...solvers.literals import Literals
from ...solvers.subclass_games.loop import resumable, small_class_solver
from ...solvers.subclass_games.search import GameSearch
from ...solvers.subclass_games.stack import DEPTH, MOVE, SIDE, SIZE, GameStack, column_stack
from ...solvers.subclass_games.steps import (
    enter,
    leave,
    next_move,
    next_side,
    power_of_two,
    push_side,
)


class SelfDirectedState(NamedTuple):
    largest_side: np.ndarray  # [level]: that of the column in hand, which is asked last
    reaching_side: np.ndarray  # [level]: a side of it that has reached depth - 1, or -1


@kernel
def _start(sets: Literals, levels: int) -> tuple[GameStack, SelfDirectedState]:
    state = SelfDirectedState(np.empty(levels, np.int64), np.empty(levels, np.int64))
    return column_stack(sets, levels), state


@hot
def _self_directed_step(
    stack: GameStack, state: SelfDirectedState, memo: np.ndarray, level: int, answer: int
) -> int:
    frame, counts, scores = stack.frames[level], stack.counts[level], stack.scores[level]
    starts, depth = stack.starts, frame[DEPTH]
    if answer == OPEN:
        # A learner that predicts the commonest label halves V with each mistake.
        answer = enter(stack, memo, level, power_of_two(depth))
        if answer != OPEN:
            return answer
        # The column whose second side is smallest is the learner's best hope, so it goes first.
        for point in range(stack.points):
            first, second = 0, 0
            for side in range(starts[point], starts[point + 1]):
                second = max(second, min(first, counts[side]))
                first = max(first, counts[side])
            scores[point] = frame[SIZE] - second if second else 0
    elif stack.frames[level + 1, DEPTH] == depth:
        # The child was the only side that could reach depth - 1, so it decides.
        return leave(stack, memo, level, answer)
    elif answer == YES and state.reaching_side[level] >= 0:
        scores[frame[MOVE]] = 0  # two sides reach depth - 1, so go on to the next column
    elif frame[SIDE] == state.largest_side[level]:
        return push_side(stack, level, state.reaching_side[level], depth)
    else:
        if answer == YES:
            state.reaching_side[level] = frame[SIDE]
        side = next_side(stack, level, frame[SIDE])
        decides = side == state.largest_side[level] and state.reaching_side[level] < 0
        return push_side(stack, level, side, depth if decides else depth - 1)
    point = next_move(stack, level, stack.points, np.bool_(False))
    if point < 0:
        return leave(stack, memo, level, YES if frame[SIZE] > 1 else NO)
    largest = starts[point]
    for side in range(starts[point], starts[point + 1]):
        if counts[side] > counts[largest]:
            largest = side
    frame[MOVE] = point
    state.largest_side[level], state.reaching_side[level] = largest, -1
    return push_side(stack, level, next_side(stack, level, largest), depth - 1)


_advance = resumable(_self_directed_step)
small_self_directed_complexities = small_class_solver(_start, _advance)


def self_directed_game(sets: Literals) -> GameSearch:
    """After a NO, ``move`` is the column for the learner to ask, and ``side`` its prediction."""
    return GameSearch(_start, _advance, sets, min(sets.size, len(sets.starts)))
