"""Memoised games whose positions are sets of rows.

One loop runs them all on an explicit stack, so that it can stop and go on later. A game is a
*step*: given a frame and its last child's answer (OPEN if the frame is new), it either answers
or pushes a child and returns OPEN. The root frame always plays its moves, so that its CHOICE can
be read. Moves come in a fixed order and only losing ones are skipped, so the memo has no effect
on that choice. Each game but HALVING is monotone: a larger set is never worse for the player who is
asked. Lanes play the same game from the same root, and share their work through the memo.
"""

import numpy as np

from ...runtime.bitset import ONE, ZERO, bit, count_within, lowest_bit
from ...runtime.jit import hot
from ..independent_set.graphs import count
from .average import average
from .stack import (
    ANSWER,
    AVERAGE,
    BEST,
    CHAIN,
    CHOICE,
    COMPANY,
    COUNT,
    COUNTED,
    DEPTH,
    DIRECTED,
    FIRST_PART,
    FOUND,
    GAME,
    HALVING,
    LADDER,
    LAST,
    LEVEL,
    POINTS,
    SIDE,
    SIZE,
    WIDTH,
    WORDS,
    Stack,
)
from .steps import NO, OPEN, YES, close, enter, known_answer, next_move, next_side, push_side


@hot
def _spans(stack: Stack, level: int) -> bool:
    """Whether the set and its sides span more than the depth, as ``literals.independent`` says
    that they must for a chain. The levels above hold the basis, and its pivots as BEST.
    """
    frame, words, width = stack.frames[level], stack.state[WORDS], stack.state[WIDTH]
    mask, counts, found, point = stack.masks[level], stack.counts[level], 0, 0
    unseen = frame[COUNT]
    for side in range(-1, width):
        if side >= 0:
            while side == stack.starts[point + 1]:
                point, unseen = point + 1, frame[COUNT]
            # The side that completes a column is the sum of the others and the set.
            unseen -= abs(counts[side])
            if counts[side] == 0 or unseen == 0:
                continue
        vector = stack.masks[level + 1 + found]
        for word in range(words):
            vector[word] = (
                mask[word] & stack.table[word * width + side] if side >= 0 else mask[word]
            )
        for earlier in range(level + 1, level + 1 + found):
            pivot = stack.frames[earlier, BEST]
            chosen = ZERO - ((vector[pivot >> 6] >> np.uint64(pivot & 63)) & ONE)
            for word in range(pivot >> 6, words):
                vector[word] ^= stack.masks[earlier, word] & chosen
        for word in range(words):
            if vector[word]:
                stack.frames[level + 1 + found, BEST] = 64 * word + lowest_bit(vector[word])
                found += 1
                break
        if found > frame[DEPTH]:
            return True
    return False


@hot
def _descend(stack: Stack, memo: np.ndarray, level: int, answer: int) -> int:
    """A set reaches depth 0 if it is not empty.

    CHAIN: it reaches d if some side that is smaller than the set reaches d - 1 within it.
    ELIMINATION: it reaches d if, in some column, every such side does.
    """
    frame, counts, scores = stack.frames[level], stack.counts[level], stack.scores[level]
    starts, points, chain = stack.starts, stack.state[POINTS], stack.state[GAME] == CHAIN
    if answer == OPEN:
        answer = enter(stack, memo, level)
        if answer != OPEN:
            return answer
    elif answer == YES:
        side = next_side(stack, level, frame[SIDE])
        if chain or side == frame[LAST]:
            return close(stack, memo, level, YES)
        return push_side(stack, level, side, frame[DEPTH] - 1)
    size, need, struck = frame[COUNT], stack.needs[frame[DEPTH] - 1], answer == NO
    failed = frame[SIDE] if struck else -1
    compared = struck and stack.frames[level + 1, COUNTED] == 1
    inside, moves_left = stack.counts[level + 1], 0
    alone = struck and not compared  # then no other column changes
    for point in range(frame[CHOICE] if alone else 0, frame[CHOICE] + 1 if alone else points):
        if struck and scores[point] == 0:
            continue
        live, least, most = 0, size, 0
        for side in range(starts[point], starts[point + 1]):
            # A side inside the one that failed fails too. Its count is negated to say so.
            if side == failed or (compared and abs(inside[side]) == counts[side]):
                counts[side] = -counts[side]
            if counts[side] < size:
                live += counts[side] > 0
                least, most = min(least, counts[side]), max(most, counts[side])
        score = most if chain else least
        scores[point] = score if need <= score < size else 0
        # A column serves once in a chain, and once less than it has labels in an elimination.
        moves_left += min(live, 1 if chain else max(live - 1, 1))
    point = next_move(stack, level, points, not (chain or struck))
    if point < 0 or (not struck and moves_left < frame[DEPTH]):
        return close(stack, memo, level, NO)
    # The rank costs as much as several children, so it waits for the first to fail.
    frame[FOUND] = frame[FOUND] + 1 if struck else 0
    if chain and frame[FOUND] == 1 and not _spans(stack, level):
        return close(stack, memo, level, NO)
    side = starts[point]
    while counts[side] != scores[point]:
        side += 1
    frame[CHOICE] = point
    for _ in range(frame[COMPANY]):
        side = next_side(stack, level, side)
    frame[LAST] = side
    return push_side(stack, level, side, frame[DEPTH] - 1)


@hot
def _direct(stack: Stack, memo: np.ndarray, level: int, answer: int) -> int:
    """DIRECTED: a set reaches d if each column that parts it has a side that reaches d, or two
    that reach d - 1. Where only one side reaches d - 1, that side alone decides.
    """
    frame, counts, scores = stack.frames[level], stack.counts[level], stack.scores[level]
    starts, points, depth = stack.starts, stack.state[POINTS], frame[DEPTH]
    if answer == OPEN:
        answer = enter(stack, memo, level)
        if answer != OPEN:
            return answer
        for point in range(points):
            first, second = 0, 0
            for side in range(starts[point], starts[point + 1]):
                second, first = max(second, min(first, counts[side])), max(first, counts[side])
            scores[point] = frame[COUNT] - second if second else 0
    elif stack.frames[level + 1, DEPTH] == depth:
        return close(stack, memo, level, answer)
    elif answer == YES and frame[FOUND] >= 0:
        scores[frame[CHOICE]] = 0
    elif frame[SIDE] == frame[LAST]:
        return push_side(stack, level, frame[FOUND], depth)
    else:
        if answer == YES:
            frame[FOUND] = frame[SIDE]
        side = next_side(stack, level, frame[SIDE])
        alone = side == frame[LAST] and frame[FOUND] < 0
        return push_side(stack, level, side, depth if alone else depth - 1)
    point = next_move(stack, level, points, np.bool_(False))
    if point < 0:
        return close(stack, memo, level, YES if frame[COUNT] > 1 else NO)
    largest = starts[point]
    for side in range(starts[point], starts[point + 1]):
        if counts[side] > counts[largest]:
            largest = side
    frame[CHOICE], frame[LAST], frame[FOUND] = point, largest, -1
    return push_side(stack, level, next_side(stack, level, largest), depth - 1)


@hot
def _climb(stack: Stack, memo: np.ndarray, level: int, answer: int) -> int:
    """LADDER: pick a row and keep the sets that hold it, then pick a set and keep the rows
    outside it, and so on. The depth is the number of picks, and the last is a row.
    """
    frame, counts, scores = stack.frames[level], stack.counts[level], stack.scores[level]
    part, words, depth = stack.state[FIRST_PART], stack.state[WORDS], frame[DEPTH]
    mask, below, spare = stack.masks[level], stack.masks[level + 1], stack.counts[level + 1]
    if depth & 1:
        own, first, last, moves = mask[:part], part, words, stack.state[SIZE]
        table = stack.table[part * stack.state[WIDTH] :]
    else:
        own, first, last, moves = mask[part:words], 0, part, stack.state[WIDTH]
        table = stack.table
    other = depth >> 1
    if answer == YES or depth == 0:
        return close(stack, memo, level, YES) if depth else YES
    if answer == OPEN:
        if count(own) < depth - other or count(mask[first:last]) < other:
            return NO
        if level and depth == 1:
            return YES
        mask[words] = depth & 1
        answer = known_answer(stack, memo, level)
        if answer != OPEN:
            return answer
        count_within(table, moves, mask[first:last], counts)
        for kept in range(other + 1):
            spare[kept] = 0
        for move in range(moves):
            present = own[move >> 6] & bit(move) != ZERO
            scores[move] = counts[move] + 1 if present and counts[move] >= other else 0
            spare[min(counts[move], other)] += present
        # Each pick keeps all the later picks of the other kind.
        enough = 0
        for kept in range(other, 0, -1):
            enough += spare[kept]
            if enough <= other - kept:
                return close(stack, memo, level, NO)
    else:
        # A pick that keeps only part of what the failed one kept fails too.
        count_within(table, moves, below[first:last], spare)
        for move in range(moves):
            scores[move] = 0 if spare[move] == counts[move] else scores[move]
    frame[CHOICE] = move = next_move(stack, level, moves, np.bool_(False))
    if move < 0:
        return close(stack, memo, level, NO)
    for word in range(words):
        below[word] = mask[word]
    for word in range(last - first):
        below[first + word] &= table[word * moves + move]
    stack.frames[level + 1, DEPTH] = depth - 1
    return OPEN


@hot
def _halve(stack: Stack, memo: np.ndarray, level: int, answer: int) -> int:
    """HALVING: a move keeps one side, and scores unless that is the last largest of its column.

    The depth is the score to reach. The last word is 1 more than the moves left, or 0 for no limit.
    """
    frame, counts, scores = stack.frames[level], stack.counts[level], stack.scores[level]
    starts, depth, limit = stack.starts, frame[DEPTH], stack.masks[level, -1]
    if answer == YES:
        return close(stack, memo, level, YES)
    if answer == OPEN:
        answer = NO if 0 < np.int64(limit) <= depth else enter(stack, memo, level)
        if answer != OPEN:
            return answer
        size, seconds = frame[COUNT], stack.counts[level + 1]
        for point in range(stack.state[POINTS]):
            guess, seconds[point] = starts[point], 0
            for side in range(starts[point] + 1, starts[point + 1]):
                seconds[point] = max(seconds[point], min(counts[side], counts[guess]))
                guess = side if counts[side] >= counts[guess] else guess
            for side in range(starts[point], starts[point + 1]):
                scoring = side != guess
                useful = stack.needs[depth - scoring] <= counts[side] < size
                scores[side] = counts[side] + size * scoring if useful else 0
        # A move that leaves a score of d to reach needs a column with two sides of 2**d rows.
        for left in range(depth):
            enough = 0
            for point in range(stack.state[POINTS]):
                enough += seconds[point] >= stack.needs[left]
            if enough < depth - left:
                return close(stack, memo, level, NO)
    frame[CHOICE] = side = next_move(stack, level, stack.state[WIDTH], np.bool_(False))
    if side < 0:
        return close(stack, memo, level, NO)
    scoring, scores[side] = scores[side] > frame[COUNT], 0
    stack.masks[level + 1, -1] = limit - ONE if limit else ZERO
    return push_side(stack, level, side, depth - scoring)


@hot
def begin(stack: Stack, depth: int) -> None:
    """Ask about the position in the first row of ``masks``."""
    stack.frames[0, DEPTH], stack.state[LEVEL], stack.state[ANSWER] = depth, 0, OPEN


@hot
def advance(stack: Stack, memo: np.ndarray, budget: int) -> int:
    """Search for about ``budget`` word operations. Returns the answer, or OPEN."""
    game, level, answer = stack.state[GAME], stack.state[LEVEL], stack.state[ANSWER]
    cost = 100 + len(stack.table) + stack.state[WORDS] + 4 * stack.counts.shape[1]
    for _ in range(budget // cost + 1):
        if game == DIRECTED:
            answer = _direct(stack, memo, level, answer)
        elif game == LADDER:
            answer = _climb(stack, memo, level, answer)
        elif game == HALVING:
            answer = _halve(stack, memo, level, answer)
        elif game == AVERAGE:
            answer = average(stack, memo, level, answer)
        else:
            answer = _descend(stack, memo, level, answer)
        if answer != OPEN and level == 0:
            return answer
        level += 1 if answer == OPEN else -1
    stack.state[LEVEL], stack.state[ANSWER] = level, answer
    return OPEN
