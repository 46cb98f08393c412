"""Randomised Littlestone dimension, as a game on subclasses whose answers are values.

Column x has the sides 2x and 2x + 1, for its two labels. With t rounds left,

    RL(V, t) = max over columns of (1 + RL(V_0, t - 1) + RL(V_1, t - 1)) / 2,

or 0 if t = 0 or no column leaves both V_0 and V_1 non-empty. The depth of a node is t, or -1 for
no limit. With a budget of k mistakes a position has k + 1 *layers*: layer j holds the rows that may
be wrong j more times, and V_y moves the rows without the label y down a layer. Then V_1 may equal
V, and with no limit the equation solves to 1 + RL(V_0).

Values are in fixed point, rounded down, so each level loses less than one UNIT-th. An answer is
twice the value, plus 1 if anything was rounded.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from ...runtime.bitset import ZERO, count_within, words_for
from ...runtime.jit import hot, kernel
from ...runtime.memo import recall, remember
from ...runtime.packed_sets import count
from ...runtime.status import OPEN
from ...solvers.literals import Literals
from ...solvers.subclass_games.loop import resumable
from ...solvers.subclass_games.search import GameSearch
from ...solvers.subclass_games.stack import DEPTH, JOINED, MOVE, SIDE, GameStack, new_stack
from ...solvers.subclass_games.steps import best_move, next_move

UNIT = 1 << 46
"""The value 1. That leaves an int64 room for twice any value below 2**16."""

_EMPTY, _UNCHANGED, _PUSHED = range(3)


class RandomizedState(NamedTuple):
    layer_words: int
    is_total: bool  # whether every row has a label at every column
    best: np.ndarray  # [level]: the greatest value of a column so far, that of MOVE
    rounded: np.ndarray  # [level]: 1 if any value so far was rounded
    first_value: np.ndarray  # [level]: that of the first side of the column in hand, or -1


@kernel
def _start(
    layers: int, is_total: bool, sets: Literals, levels: int
) -> tuple[GameStack, RandomizedState]:
    words = words_for(sets.size)
    best, rounded = np.zeros(levels, np.int64), np.zeros(levels, np.int64)
    state = RandomizedState(words, is_total, best, rounded, np.zeros(levels, np.int64))
    return new_stack(sets, levels, layers * words, len(sets.starts) - 1), state


@hot
def _upper_bound(size: int) -> int:
    """The value of the most even tree with this many leaves. It bounds RL if there is no budget."""
    levels = 0
    while size >> (levels + 1):
        levels += 1
    return ((levels - 1) * UNIT + size * (UNIT >> levels)) >> 1


@hot
def _push_label(stack: GameStack, layer_words: int, level: int, side: int) -> int:
    """Write the child for this side. It is _UNCHANGED if it is the very same question."""
    position, child = stack.positions[level], stack.positions[level + 1]
    left, changed = ZERO, ZERO
    for layer in range(0, stack.words, layer_words):
        for word in range(layer, layer + layer_words):
            kept = position[word] & stack.table[(word - layer) * stack.width + side]
            if word + layer_words < stack.words:
                kept |= position[word + layer_words]
            child[word] = kept
            left |= kept
            changed |= kept ^ position[word]
    rounds = stack.frames[level, DEPTH]
    stack.frames[level, SIDE], stack.frames[level + 1, DEPTH] = side, max(rounds - 1, -1)
    if left == ZERO:
        return _EMPTY
    return _UNCHANGED if changed == ZERO and rounds < 0 else _PUSHED


@hot
def _randomized_step(
    stack: GameStack, state: RandomizedState, memo: np.ndarray, level: int, answer: int
) -> int:
    frame, counts, scores = stack.frames[level], stack.counts[level], stack.scores[level]
    position, words, best = stack.positions[level], state.layer_words, state.best
    has_budget = stack.words > words
    if answer == OPEN:
        size = count(position[:words])
        # Without a budget each round drops a row, so such a limit is none.
        if not has_budget and frame[DEPTH] >= size - 1:
            frame[DEPTH] = -1
        frame[MOVE] = -1
        if frame[DEPTH] == 0 or (size == 1 and not has_budget):
            return 0
        position[stack.words] = frame[DEPTH] + 1
        known = recall(memo, position)
        if known and level:
            return known - 1
        # The most even column goes first. With a budget, one that splits nothing is a move too.
        count_within(stack.table, stack.width, position[:words], counts)
        for point in range(stack.points):
            scores[point] = min(counts[2 * point], counts[2 * point + 1]) + has_budget
        # If each column splits off one row at most, the value depends on the size alone.
        point = best_move(scores, stack.points)
        if state.is_total and not has_budget and point >= 0 and scores[point] == 1:
            for other in range(point + 1, stack.points):
                scores[other] = 0
        best[level], state.rounded[level] = 0, 0
    else:
        state.rounded[level] |= answer & 1
        value, second = answer >> 1, frame[SIDE] ^ 1
        can_prune = not has_budget and not answer & 1
        if state.first_value[level] >= 0:
            value += UNIT + state.first_value[level]
            state.rounded[level] |= value & 1
            value >>= 1
        elif can_prune and UNIT + value + _upper_bound(counts[second]) <= 2 * best[level]:
            value = 0  # whatever the second side is worth, this column is no better
        elif _push_label(stack, words, level, second) == _UNCHANGED:
            value += UNIT
        else:
            state.first_value[level] = value
            return OPEN
        if value > best[level]:
            best[level], frame[MOVE] = value, frame[SIDE] >> 1
    # A round is worth 1/2 at most, so t / 2 cannot be beaten.
    while frame[DEPTH] < 0 or 2 * best[level] // UNIT < frame[DEPTH]:
        # The first column needs both its values, so two workers take a side each.
        point = next_move(stack, level, stack.points, frame[MOVE] < 0 and not has_budget)
        if point < 0:
            break
        scores[point] = 0
        low, high = counts[2 * point], counts[2 * point + 1]
        if has_budget or UNIT + _upper_bound(low) + _upper_bound(high) > 2 * best[level]:
            # The smaller side goes first: only it can be empty, and only the other unchanged.
            side = 2 * point + ((high < low) ^ (frame[JOINED] & 1))
            if _push_label(stack, words, level, side) != _EMPTY:
                state.first_value[level] = -1
                return OPEN
    answer = 2 * best[level] + state.rounded[level]
    remember(memo, position, answer + 1)  # the memo holds only positive values
    return answer


_advance = resumable(_randomized_step)


def randomized_game(sets: Literals, moves: int, layers: int, is_total: bool) -> GameSearch:
    """``ask`` gives the answer, and ``move`` is then a best column, or -1 if the value is 0."""
    extra_bytes = (layers - 1) * (sets.size // 8 + 8)
    return GameSearch(partial(_start, layers, is_total), _advance, sets, moves, extra_bytes)
