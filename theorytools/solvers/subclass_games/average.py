"""The step of the AVERAGE game, whose answers are values and not yes or no."""

import numpy as np

from ...runtime.bitset import ZERO, count_within
from ...runtime.jit import hot
from ...runtime.memo import recall, remember
from ..independent_set.graphs import count
from .stack import (
    BEST,
    CHOICE,
    COMPANY,
    DEPTH,
    FIRST_PART,
    FOUND,
    POINTS,
    ROUNDED,
    SIDE,
    TOTAL,
    WIDTH,
    WORDS,
    Stack,
)
from .steps import OPEN, best_move, next_move

UNIT = 1 << 46
"""The value 1 in an AVERAGE game, whose answer is twice the value, plus 1 if it was rounded."""


@hot
def _balanced(size: int) -> int:
    """Half the greatest expected depth of a tree with this many leaves, in UNITs."""
    levels = 0
    while size >> (levels + 1):
        levels += 1
    return ((levels - 1) * UNIT + size * (UNIT >> levels)) >> 1


@hot
def _push_label(stack: Stack, level: int, side: int) -> int:
    """Rows off the side drop a layer. Returns 0 if none is left, 1 if nothing changed, else 2."""
    mask, below, width = stack.masks[level], stack.masks[level + 1], stack.state[WIDTH]
    part, words = stack.state[FIRST_PART], stack.state[WORDS]
    left, changed = ZERO, ZERO
    for layer in range(0, words, part):
        for word in range(layer, layer + part):
            kept = mask[word] & stack.table[(word - layer) * width + side]
            below[word] = kept | mask[word + part] if word + part < words else kept
            left, changed = left | below[word], changed | (below[word] ^ mask[word])
    rounds = stack.frames[level, DEPTH]
    stack.frames[level, SIDE], stack.frames[level + 1, DEPTH] = side, max(rounds - 1, -1)
    return 0 if left == ZERO else 1 if changed == ZERO and rounds < 0 else 2


@hot
def average(stack: Stack, memo: np.ndarray, level: int, answer: int) -> int:
    """AVERAGE: the most, over columns, of (1 + the values of its two sides) / 2, rounded down.

    Layer j holds the rows that may be off a side j more times. The depth is the rounds left, or
    -1 for no limit; a side that then changes nothing is played again until the other comes up.
    """
    frame, counts, scores = stack.frames[level], stack.counts[level], stack.scores[level]
    mask, part, points = stack.masks[level], stack.state[FIRST_PART], stack.state[POINTS]
    layered = stack.state[WORDS] > part
    if answer == OPEN:
        size = count(mask[:part])
        if not layered and frame[DEPTH] >= size - 1:
            frame[DEPTH] = -1
        if frame[DEPTH] == 0 or (size == 1 and not layered):
            frame[CHOICE] = -1
            return 0
        mask[stack.state[WORDS]] = frame[DEPTH] + 1
        known = recall(memo, mask)
        if known and level:
            return known - 1
        count_within(stack.table, 2 * points, mask[:part], counts)
        for point in range(points):
            scores[point] = min(counts[2 * point], counts[2 * point + 1]) + layered
        # If each column parts off one row at most, the value depends on the size alone.
        point = best_move(scores, points)
        if stack.state[TOTAL] and not layered and point >= 0 and scores[point] == 1:
            for other in range(point + 1, points):
                scores[other] = 0
        frame[BEST], frame[ROUNDED], frame[CHOICE] = 0, 0, -1
    else:
        frame[ROUNDED] |= answer & 1
        value, second, exact = answer >> 1, frame[SIDE] ^ 1, not (layered or answer & 1)
        if frame[FOUND] >= 0:
            value += UNIT + frame[FOUND]
            frame[ROUNDED] |= value & 1
            value >>= 1
        elif exact and UNIT + value + _balanced(counts[second]) <= 2 * frame[BEST]:
            value = 0
        elif _push_label(stack, level, second) == 1:
            value += UNIT
        else:
            frame[FOUND] = value
            return OPEN
        if value > frame[BEST]:
            frame[BEST], frame[CHOICE] = value, frame[SIDE] >> 1
    while frame[DEPTH] < 0 or 2 * frame[BEST] // UNIT < frame[DEPTH]:
        point = next_move(stack, level, points, frame[CHOICE] < 0 and not layered)
        if point < 0:
            break
        scores[point], low, high = 0, counts[2 * point], counts[2 * point + 1]
        promising = layered or UNIT + _balanced(low) + _balanced(high) > 2 * frame[BEST]
        if promising and _push_label(
            stack, level, 2 * point + ((high < low) ^ (frame[COMPANY] & 1))
        ):
            frame[FOUND] = -1
            return OPEN
    answer = 2 * frame[BEST] + frame[ROUNDED]
    remember(memo, mask, answer + 1)
    return answer
