"""The steps that the games of ``subset_kernel`` have in common."""

import numpy as np

from ...runtime.bitset import count_within
from ...runtime.jit import hot
from ...runtime.memo import recall, remember
from ..independent_set.graphs import count
from .stack import (
    CHOICE,
    COMPANY,
    COUNT,
    COUNTED,
    DEPTH,
    KNOWN,
    LANE,
    SHARED_LEVELS,
    SIDE,
    WIDTH,
    WORDS,
    Stack,
)

NO, YES, OPEN = 0, 1, -9

_BITS = 20  # a memo value is the depth last asked, the least that failed, the most reached
_FIELD = (1 << _BITS) - 1
MOST_LEVELS = _FIELD - 1


@hot
def best_move(scores: np.ndarray, moves: int) -> int:
    """The first move with the highest positive score, or -1."""
    best = np.int32(0)
    for move in range(moves):
        best = max(best, scores[move])
    for move in range(moves if best else 0):
        if scores[move] == best:
            return move
    return -1


@hot
def next_move(stack: Stack, level: int, moves: int, joins: bool) -> int:
    """``best_move``, but a move that another lane is playing from this position comes last.

    If it ``joins``, it takes such a move all the same, and COMPANY counts the lanes on it, so that
    each can begin with another side. The root keeps to its order, so that all lanes choose alike.
    """
    scores, paths, own = stack.scores[level], stack.paths, stack.state[LANE]
    move, stack.frames[level, COMPANY] = best_move(scores, moves), 0
    if move < 0 or len(paths) == 1 or not 0 < level <= SHARED_LEVELS:
        return move
    # Only the order of the moves rests on this hash, and on these unguarded reads.
    mark = np.uint64(stack.frames[level, DEPTH])
    for word in stack.masks[level]:
        mark = ((mark ^ word) * np.uint64(0x9E3779B97F4A7C15)) ^ (mark >> np.uint64(32))
    met = False
    for lane in range(len(paths)):
        taken = paths[lane, level, 0] - mark
        if lane != own and joins:
            stack.frames[level, COMPANY] += taken == np.uint64(move)
        elif lane != own and taken < np.uint64(moves):
            scores[taken], met = -abs(scores[taken]), True
    if met:
        free = best_move(scores, moves)
        move = free if free >= 0 else move
        for other in range(moves):
            scores[other] = abs(scores[other])
    paths[own, level, 0] = mark + np.uint64(move)
    return move


@hot
def known_answer(stack: Stack, memo: np.ndarray, level: int) -> int:
    frame = stack.frames[level]
    frame[KNOWN] = known = recall(memo, stack.masks[level])
    if level and 0 < (known >> _BITS) & _FIELD <= frame[DEPTH]:
        return NO
    return YES if level and known & _FIELD >= frame[DEPTH] else OPEN


@hot
def close(stack: Stack, memo: np.ndarray, level: int, answer: int) -> int:
    depth, known = stack.frames[level, DEPTH], stack.frames[level, KNOWN]
    reached, failed = known & _FIELD, (known >> _BITS) & _FIELD
    if answer == YES:
        reached = max(reached, depth)
    elif failed == 0 or depth < failed:
        failed = depth
    remember(memo, stack.masks[level], (depth << _BITS | failed) << _BITS | reached)
    return answer


@hot
def enter(stack: Stack, memo: np.ndarray, level: int) -> int:
    """Answer for a new frame from its size or the memo, or else count its sides."""
    frame, mask = stack.frames[level], stack.masks[level, : stack.state[WORDS]]
    frame[COUNT], frame[COUNTED] = count(mask), 0
    if frame[DEPTH] == 0:
        return YES if frame[COUNT] else NO
    if level and frame[COUNT] < stack.needs[frame[DEPTH]]:
        return NO
    answer = known_answer(stack, memo, level)
    if answer == OPEN:
        count_within(stack.table, stack.state[WIDTH], mask, stack.counts[level])
        frame[COUNTED] = 1
    return answer


@hot
def push_side(stack: Stack, level: int, side: int, depth: int) -> int:
    mask, below, width = stack.masks[level], stack.masks[level + 1], stack.state[WIDTH]
    for word in range(stack.state[WORDS]):
        below[word] = mask[word] & stack.table[word * width + side]
    stack.frames[level, SIDE], stack.frames[level + 1, DEPTH] = side, depth
    return OPEN


@hot
def next_side(stack: Stack, level: int, side: int) -> int:
    """The next side of the chosen column, in a cycle, that neither is empty nor holds all."""
    frame = stack.frames[level]
    while True:
        side += 1
        if side == stack.starts[frame[CHOICE] + 1]:
            side = stack.starts[frame[CHOICE]]
        if 0 < stack.counts[level, side] < frame[COUNT]:
            return side
