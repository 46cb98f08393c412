"""Bandit Littlestone dimension, as a game on subclasses.

The side S(x, y) is the rows with a label other than y at x: those left when the guess y is called
wrong. A guess that drops no row teaches nothing, so only *proper* sides count, those that do not
hold all of V. The empty set has the value -1, and any other set of rows V has

    B(V) = max(0, max over columns x with a proper side of 1 + min over those sides S of B(V & S)).

B is monotone: a tree for V is one for any superset. The column whose smallest side is largest is
tried first, and that side first, since it is the likeliest to fail.
"""

from typing import NamedTuple

import numpy as np

from ...runtime.jit import hot, kernel
from ...runtime.status import NO, OPEN, YES
from ...solvers.literals import Literals
from ...solvers.subclass_games.loop import resumable, small_class_solver
from ...solvers.subclass_games.search import GameSearch
from ...solvers.subclass_games.stack import DEPTH, JOINED, MOVE, SIDE, SIZE, GameStack, column_stack
from ...solvers.subclass_games.steps import (
    enter,
    leave,
    mark_failed_sides,
    next_move,
    next_side,
    push_side,
)


class BanditState(NamedTuple):
    fewest_rows: np.ndarray  # [depth]: no smaller set reaches it
    first_side: np.ndarray  # [level]: where the cycle through the sides of the column began


@kernel
def _start(sets: Literals, levels: int) -> tuple[GameStack, BanditState]:
    labels = 2
    for point in range(len(sets.starts) - 1):
        labels = max(labels, sets.starts[point + 1] - sets.starts[point])
    # Guessing the commonest of k labels leaves at most (k - 1) / k of the rows. So if n rows must
    # be left, there were at least n + ceil(n / (k - 1)). The cap only prevents an overflow.
    fewest = np.ones(levels + 1, np.int64)
    for depth in range(levels):
        dropped = (fewest[depth] + labels - 2) // (labels - 1)
        fewest[depth + 1] = min(fewest[depth] + dropped, sets.size + 1)
    return column_stack(sets, levels), BanditState(fewest, np.empty(levels, np.int64))


@hot
def _bandit_step(
    stack: GameStack, state: BanditState, memo: np.ndarray, level: int, answer: int
) -> int:
    frame, counts, scores = stack.frames[level], stack.counts[level], stack.scores[level]
    depth, is_new = frame[DEPTH], answer == OPEN
    if answer == YES:
        side = next_side(stack, level, frame[SIDE])
        if side == state.first_side[level]:
            return leave(stack, memo, level, YES)
        return push_side(stack, level, side, depth - 1)
    if is_new:
        answer = enter(stack, memo, level, state.fewest_rows[depth])
        if answer != OPEN:
            return answer
        first, last = 0, stack.points
    else:
        first, last = mark_failed_sides(stack, level)
    # A column's score is its smallest proper side. One that has failed, and so has a negative
    # count, or that has too few rows, rules out the column.
    size, needed, rounds = frame[SIZE], state.fewest_rows[depth - 1], 0
    for point in range(first, last):
        if is_new or scores[point]:
            proper, smallest = 0, size
            for side in range(stack.starts[point], stack.starts[point + 1]):
                if counts[side] < size:
                    proper += counts[side] > 0
                    smallest = min(smallest, counts[side])
            scores[point] = smallest if needed <= smallest < size else 0
            # A column with k labels left can be shown k - 1 times. If it has one, it may still
            # drop the rows that are undefined there.
            rounds += proper - 1 if proper > 1 else proper
    # The first column often succeeds, which takes all its sides, so workers share those out.
    point = next_move(stack, level, stack.points, is_new)
    if point < 0 or (is_new and rounds < depth):
        return leave(stack, memo, level, NO)
    side = stack.starts[point]
    while counts[side] != scores[point]:
        side += 1
    frame[MOVE] = point
    for _ in range(frame[JOINED]):
        side = next_side(stack, level, side)
    state.first_side[level] = side
    return push_side(stack, level, side, depth - 1)


_advance = resumable(_bandit_step)
small_bandit_dimensions = small_class_solver(_start, _advance, unequal=True)


def bandit_game(unequal: Literals, deepest: int) -> GameSearch:
    """After a YES, ``move`` is the column at the root of a tree of that depth."""
    return GameSearch(_start, _advance, unequal, deepest)
