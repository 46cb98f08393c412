"""The kernel that asks whether a set of rows has a complete tree of splits of a given depth.

It is a depth-first search on an explicit stack, so that it can stop after any amount of work
and go on later. A set's memo key is the set of sides that contain it, whose intersection it is.
What is found for a large set is stored for its images under the table's symmetries too.
"""

import numpy as np

from ...runtime.bitset import ONE, ZERO, bit, fill_first, lowest_bit, popcount, words_for
from ...runtime.jit import hot, inlined, kernel
from ...runtime.memo import new_table, recall, remember
from ...solvers.splits import Sides, place
from .stack import (
    ALL_LOW,
    ANSWER,
    BUSY,
    DEPTH,
    ENTRIES,
    HALVES,
    IDS,
    INSIDE,
    LEVEL,
    MAY_WAIT,
    MEMO,
    NO,
    NODE,
    OPEN,
    PUT_OFF,
    RECORDS,
    SECOND,
    SHARED,
    SIDE,
    SIZE,
    SPLITS,
    TO_TRY,
    TRIES,
    YES,
    Lane,
    begin,
    best_split,
    count_sides,
    new_lane,
    push,
    shrink,
    split_of,
)

# A memo value is the depth last asked, which ranks it for eviction, then these three fields.
_REACHED, _FAILED, _BUSY, _ASKED = 0, 8, 1 << 16, 17


@inlined
def _verdict(lane: Lane, known: int, depth: int) -> int:
    """What a memo value says about this depth. The lane that records must find its own trees."""
    if 0 < (known >> _FAILED) & 255 <= depth:
        return NO
    return YES if (known >> _REACHED) & 255 >= depth and not lane.state[RECORDS] else OPEN


@hot
def _store(lane: Lane, memo: np.ndarray, images: np.ndarray, level: int, value: int) -> None:
    key, moved, sides = lane.keys[level], lane.keys[level + 1], 0
    remember(memo, key, value)
    for word in range(len(key)):
        sides += popcount(key[word])
    # For a small set, writing the images would cost more than searching them.
    if level > 1 and lane.frames[level, SIZE] < len(images) * (sides + 32):
        return
    for number in range(len(images)):
        for word in range(len(key)):
            moved[word] = ZERO
        for word in range(len(key)):
            rest = key[word]
            while rest:
                side = np.int64(images[number, 64 * word + lowest_bit(rest)])
                moved[side >> 6] |= bit(side)
                rest &= rest - ONE
        remember(memo, moved, value)


@inlined
def _look_up(lane: Lane, memo: np.ndarray, images: np.ndarray, level: int) -> int:
    frame, key = lane.frames[level], lane.keys[level]
    depth, splits, ids = frame[DEPTH], frame[SPLITS], lane.ids[frame[IDS]]
    # Sides that were dropped on the way down and contain this set are in the parent's key.
    for word in range(len(key)):
        key[word] = lane.keys[level - 1, word] if level else ZERO
    for high in range(2):
        for word in range(words_for(splits)):
            containing = lane.sets[level, ALL_LOW + high, word]
            if word == splits >> 6:
                containing &= bit(splits) - ONE
            while containing:
                side = 2 * ids[64 * word + lowest_bit(containing)] + high
                key[side >> 6] |= bit(side)
                containing &= containing - ONE
    known = recall(memo, key)
    answer = _verdict(lane, known, depth)
    if answer != OPEN:
        return answer
    if known & _BUSY and frame[MAY_WAIT]:
        return BUSY
    frame[MEMO] = known & 0xFFFF | depth << _ASKED
    if lane.state[SHARED] and depth > 5:
        _store(lane, memo, images, level, frame[MEMO] | _BUSY)
    return OPEN


@inlined
def _enter(lane: Lane, memo: np.ndarray, images: np.ndarray, level: int) -> int:
    """Answer for a new frame, if counting or the memo is enough."""
    frame = lane.frames[level]
    depth = frame[DEPTH]
    if depth == 0 or frame[SIZE] >> depth == 0:
        return YES if frame[SIZE] >> depth else NO
    if not count_sides(lane, level):
        return NO
    frame[TRIES], frame[MEMO] = 0, 0
    # Among halves any two rows reach depth 1, so a wide split is a tree of depth 2.
    if not lane.state[RECORDS] and depth <= 1 + lane.state[HALVES]:
        return YES
    return _look_up(lane, memo, images, level) if depth > 2 else OPEN


@inlined
def _close(lane: Lane, memo: np.ndarray, images: np.ndarray, level: int, answer: int) -> None:
    frame = lane.frames[level]
    if frame[MEMO]:
        field = _REACHED if answer == YES else _FAILED
        _store(lane, memo, images, level, frame[MEMO] & ~(255 << field) | frame[DEPTH] << field)


@inlined
def _peek(lane: Lane, memo: np.ndarray, level: int, side: int) -> int:
    """What the memo says of a frame's side. It misses one that more sides contain."""
    frame, key = lane.frames[level], lane.keys[level + 1]
    if frame[DEPTH] < 4:
        return OPEN
    number = 2 * lane.ids[frame[IDS], split_of(side)] + ((side >> 3) & 1)
    for word in range(len(key)):
        key[word] = lane.keys[level, word] | (bit(number) if word == number >> 6 else ZERO)
    return _verdict(lane, recall(memo, key), frame[DEPTH] - 1)


@inlined
def _choose(lane: Lane, memo: np.ndarray, level: int) -> int:
    """Choose the next side to search at this level, or else return the frame's answer."""
    frame, counts, sets = lane.frames[level], lane.counts[level], lane.sets[level]
    while True:
        split = best_split(counts, sets[TO_TRY], frame[SPLITS])
        if split < 0:
            split = best_split(counts, sets[PUT_OFF], frame[SPLITS])
        if split < 0:
            return NO
        # The smaller side is the likelier to fail, but the other may be known to.
        low = place(split, 0)
        smaller = low if counts[low] <= counts[low + 8] else low + 8
        first = _peek(lane, memo, level, smaller)
        second = NO if first == NO else _peek(lane, memo, level, smaller ^ 8)
        if second != NO:
            break
        sets[TO_TRY, split >> 6] &= ~bit(split)
        sets[PUT_OFF, split >> 6] &= ~bit(split)
    if lane.state[RECORDS]:
        lane.tree[frame[NODE]] = lane.ids[frame[IDS], split]
    frame[SIDE], frame[SECOND] = smaller ^ 8 if first == YES else smaller, first != second
    return YES if first == second == YES else OPEN


@hot
def advance(lane: Lane, memo: np.ndarray, images: np.ndarray, budget: int) -> int:
    """Search for about ``budget`` word operations. Returns YES, NO, or OPEN to be called again."""
    level, answer = lane.state[LEVEL], lane.state[ANSWER]
    # At the top of the loop, OPEN means that the frame at ``level`` is new, and anything
    # else is that frame's answer.
    while budget > 0:
        if answer == OPEN:
            budget -= (lane.frames[level, ENTRIES] + 4) * lane.frames[level, SPLITS] + 200
            answer = _enter(lane, memo, images, level)
        if answer != OPEN:
            if level == 0:
                return answer
            level -= 1
        frame, sets = lane.frames[level], lane.sets[level]
        if answer == YES:
            if frame[SECOND]:
                _close(lane, memo, images, level, answer)
                continue
            frame[SIDE], frame[SECOND] = frame[SIDE] ^ 8, 1
        else:
            if answer == BUSY:
                split = split_of(frame[SIDE])
                sets[TO_TRY, split >> 6] ^= bit(split)
                sets[PUT_OFF, split >> 6] |= bit(split)
            elif answer == NO:
                # A side inside the one that failed fails too.
                for word in range(words_for(frame[SPLITS])):
                    sets[TO_TRY, word] &= ~lane.sets[level + 1, INSIDE, word]
                    sets[PUT_OFF, word] &= ~lane.sets[level + 1, INSIDE, word]
            # Repacking costs as much as some ten children, so a shallow frame waits for failures.
            if frame[TRIES] == (0 if frame[DEPTH] > 5 else 3):
                budget -= shrink(lane, level)
            frame[TRIES] += 1
            answer = _choose(lane, memo, level)
            if answer != OPEN:
                _close(lane, memo, images, level, answer)
                continue
        push(lane, level)
        level, answer = level + 1, OPEN
    lane.state[LEVEL], lane.state[ANSWER] = level, answer
    return OPEN


@kernel
def quick_depth(sides: Sides, budget: int) -> int:
    """The greatest depth of a tree of splits, or -2 if one question takes more than ``budget``."""
    lane = new_lane(sides, np.bool_(False))
    memo = new_table(min(sides.size, 256), lane.keys.shape[1])
    everything = np.empty(words_for(sides.size), np.uint64)
    fill_first(everything, sides.size)
    depth, no_images = np.int64(0), np.empty((0, 0), np.int32)
    while True:
        begin(lane, sides, everything, depth)
        answer = advance(lane, memo, no_images, budget)
        if answer != YES:
            return depth - 1 if answer == NO else -2  # type: ignore[return-value]
        depth += 1
