"""The most mistakes of the Halving learner, as a game on subclasses.

The sides of a column are the rows with each label. Halving predicts the largest side of the
version space V, and of equal ones the last. With t rounds left, the adversary can force

    H(V, t) = max over sides S with 0 < |V & S| < |V| of [S is not predicted] + H(V & S, t - 1),

or 0 if t = 0 or there is no such side. A side that holds all of V is predicted and changes nothing.
H is not monotone in V, so a side that fails says nothing about the others. Mistakes are tried
first, and larger sides before smaller.
"""

from typing import NamedTuple

import numpy as np

from ...runtime.bitset import ONE, ZERO, words_for
from ...runtime.jit import hot, kernel
from ...runtime.status import NO, OPEN, YES
from ...solvers.literals import Literals
from ...solvers.subclass_games.loop import resumable
from ...solvers.subclass_games.search import GameSearch
from ...solvers.subclass_games.stack import DEPTH, MOVE, SIZE, GameStack, new_stack
from ...solvers.subclass_games.steps import enter, leave, next_move, power_of_two, push_side


class HalvingState(NamedTuple):
    """A move is a side. The word after a position is t + 1, or 0 if the rounds have no limit."""

    second_largest: np.ndarray  # [column]: scratch, the rows on its second largest side


@kernel
def _start(sets: Literals, levels: int) -> tuple[GameStack, HalvingState]:
    stack = new_stack(sets, levels, words_for(sets.size), len(sets.columns))
    return stack, HalvingState(np.empty(stack.points, np.int32))


@hot
def _halving_step(
    stack: GameStack, state: HalvingState, memo: np.ndarray, level: int, answer: int
) -> int:
    frame, counts, scores = stack.frames[level], stack.counts[level], stack.scores[level]
    starts, depth, limit = stack.starts, frame[DEPTH], stack.positions[level, stack.words]
    if answer == YES:
        return leave(stack, memo, level, YES)
    if answer == OPEN:
        # Each mistake takes a round, and at least halves V.
        if 0 < np.int64(limit) <= depth:
            return NO
        answer = enter(stack, memo, level, power_of_two(depth))
        if answer != OPEN:
            return answer
        size, seconds = frame[SIZE], state.second_largest
        for point in range(stack.points):
            predicted, seconds[point] = starts[point], 0
            for side in range(starts[point] + 1, starts[point + 1]):
                seconds[point] = max(seconds[point], min(counts[side], counts[predicted]))
                predicted = side if counts[side] >= counts[predicted] else predicted
            for side in range(starts[point], starts[point + 1]):
                mistake = side != predicted
                useful = power_of_two(depth - mistake) <= counts[side] < size
                scores[side] = counts[side] + size * mistake if useful else 0
        # Each mistake is at a column of its own. One that leaves d more to be made needs two
        # sides of 2**d rows there, and sides only shrink.
        for left in range(depth):
            enough, needed = 0, power_of_two(left)
            for point in range(stack.points):
                enough += seconds[point] >= needed
            if enough < depth - left:
                return leave(stack, memo, level, NO)
    frame[MOVE] = side = next_move(stack, level, stack.width, np.bool_(False))
    if side < 0:
        return leave(stack, memo, level, NO)
    mistake = scores[side] > frame[SIZE]
    scores[side] = 0
    stack.positions[level + 1, stack.words] = limit - ONE if limit else ZERO
    return push_side(stack, level, side, depth - mistake)


_advance = resumable(_halving_step)


def halving_game(sets: Literals, longest: int, rounds: int | None) -> tuple[GameSearch, int]:
    """The game and its first position. After a YES, ``side`` is the example to show."""
    game = GameSearch(_start, _advance, sets, longest)
    limit = 0 if rounds is None else rounds + 1
    return game, game.everything | limit << 64 * game.words
