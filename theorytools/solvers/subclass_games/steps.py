"""What the step of a game is built from: entering a node, choosing a move, and leaving it.

The memo holds, for a position, the greatest depth that it is known to reach and the least that it
is known not to. That needs only that a position which reaches a depth reaches all smaller ones.
"""

import numpy as np

from ...runtime.bitset import count_within
from ...runtime.hashing import mix
from ...runtime.jit import hot
from ...runtime.memo import recall, remember
from ...runtime.packed_sets import count
from ...runtime.status import NO, OPEN, YES
from .stack import COUNTED, DEPTH, JOINED, MOVE, RECALLED, SHARED_LEVELS, SIDE, SIZE, GameStack

# A memo value has three fields, highest first: the depth last asked, the least depth that failed
# (or 0), and the greatest reached. The memo evicts low values, so deep questions stay longest.
_BITS = 20
_FIELD = (1 << _BITS) - 1
MOST_LEVELS = _FIELD - 1


@hot
def power_of_two(exponent: int) -> int:
    """2**exponent, capped at a number that no count of rows reaches."""
    return 1 << min(exponent, 62)


@hot
def known_answer(stack: GameStack, memo: np.ndarray, level: int) -> int:
    """The memo's answer for a new node, or OPEN. The root is always searched, to get its move."""
    frame = stack.frames[level]
    frame[RECALLED] = recall(memo, stack.positions[level])
    reached, failed = frame[RECALLED] & _FIELD, (frame[RECALLED] >> _BITS) & _FIELD
    if level == 0:
        return OPEN
    if 0 < failed <= frame[DEPTH]:
        return NO
    return YES if reached >= frame[DEPTH] else OPEN


@hot
def enter(stack: GameStack, memo: np.ndarray, level: int, fewest_rows: int) -> int:
    """Answer for a new node from its size or the memo, or else count its sides and return OPEN.

    Depth 0 asks for one row. No position with less than ``fewest_rows`` may reach the depth.
    """
    frame, rows = stack.frames[level], stack.positions[level, : stack.words]
    frame[SIZE], frame[COUNTED] = count(rows), 0
    if frame[DEPTH] == 0:
        return YES if frame[SIZE] else NO
    if level and frame[SIZE] < fewest_rows:
        return NO
    answer = known_answer(stack, memo, level)
    if answer == OPEN:
        count_within(stack.table, stack.width, rows, stack.counts[level])
        frame[COUNTED] = 1
    return answer


@hot
def leave(stack: GameStack, memo: np.ndarray, level: int, answer: int) -> int:
    """Add the answer to what ``known_answer`` recalled for this node, and return it."""
    depth, known = stack.frames[level, DEPTH], stack.frames[level, RECALLED]
    reached, failed = known & _FIELD, (known >> _BITS) & _FIELD
    if answer == YES:
        reached = max(reached, depth)
    elif failed == 0 or depth < failed:
        failed = depth
    remember(memo, stack.positions[level], (depth << _BITS | failed) << _BITS | reached)
    return answer


@hot
def push_side(stack: GameStack, level: int, side: int, depth: int) -> int:
    """Ask whether the position's rows on this side reach this depth. Returns OPEN."""
    rows, child = stack.positions[level], stack.positions[level + 1]
    for word in range(stack.words):
        child[word] = rows[word] & stack.table[word * stack.width + side]
    stack.frames[level, SIDE], stack.frames[level + 1, DEPTH] = side, depth
    return OPEN


@hot
def next_side(stack: GameStack, level: int, side: int) -> int:
    """The next side of the column MOVE, in a cycle, that has some of the rows but not all."""
    frame = stack.frames[level]
    while True:
        side += 1
        if side == stack.starts[frame[MOVE] + 1]:
            side = stack.starts[frame[MOVE]]
        if 0 < stack.counts[level, side] < frame[SIZE]:
            return side


@hot
def mark_failed_sides(stack: GameStack, level: int) -> tuple[int, int]:
    """After a child's NO, negate the count of each side that must fail at the same depth.

    It is for monotone games, in which a subset never has a greater value: a side that lies within
    the failed one fails too. Returns the range of the columns that may have changed.
    """
    frame, counts = stack.frames[level], stack.counts[level]
    if not stack.frames[level + 1, COUNTED]:
        counts[frame[SIDE]] = -counts[frame[SIDE]]
        return frame[MOVE], frame[MOVE] + 1
    in_child = stack.counts[level + 1]
    for side in range(stack.width):
        # The child may have negated its own counts. A count that is negative here stays so.
        counts[side] = -counts[side] if abs(in_child[side]) == counts[side] else counts[side]
    return 0, stack.points


@hot
def best_move(scores: np.ndarray, moves: int) -> int:
    """The first move with the highest positive score, or -1."""
    best = np.int32(0)
    for move in range(moves):
        best = max(best, scores[move])
    if best:
        for move in range(moves):
            if scores[move] == best:
                return move
    return -1


@hot
def next_move(stack: GameStack, level: int, moves: int, joins: bool) -> int:
    """``best_move``, but a move that another worker is playing from this position comes last.

    By then its answer is likely to be in the memo (Weill, "The ABDADA distributed minimax search
    algorithm"). If it ``joins``, it takes such a move all the same, and JOINED counts the workers
    on it, so that each can begin with another side. The root keeps to its order, so that all
    workers choose alike there.
    """
    scores, in_progress = stack.scores[level], stack.in_progress
    move = best_move(scores, moves)
    stack.frames[level, JOINED] = 0
    if move < 0 or len(in_progress) == 1 or not 0 < level <= SHARED_LEVELS:
        return move
    # Only the order of the moves rests on this hash, and on these unguarded reads.
    node = np.uint64(stack.frames[level, DEPTH])
    for word in stack.positions[level]:
        node = mix(node, word)
    deferred = False
    for worker in range(len(in_progress)):
        if worker == stack.worker:
            continue
        taken = in_progress[worker, level, 0] - node  # a move, if that worker is at this node
        if joins:
            stack.frames[level, JOINED] += taken == np.uint64(move)
        elif taken < np.uint64(moves):
            scores[taken] = -abs(scores[taken])  # hidden from best_move, and restored below
            deferred = True
    if deferred:
        free = best_move(scores, moves)
        move = free if free >= 0 else move
        for other in range(moves):
            scores[other] = abs(scores[other])
    in_progress[stack.worker, level, 0] = node + np.uint64(move)
    return move
