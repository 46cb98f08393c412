"""Whether a set of rows has a complete tree of splits of a given depth, by AND/OR search.

A set reaches depth 0 if it is not empty, and depth d if both sides of some split reach d - 1.
The kernel follows this recursion depth first, the most balanced split first, with a memo. It is
complete because it drops a split only if a side has under 2**(d - 1) rows, is known to fail, or
lies inside a set that has failed. Sets of at most 64 rows go to ``one_word.py``, and
``siblings.py`` has two steps for splits that cover all rows.

A set's memo key is the set of sides that contain it, whose intersection it is. What is found for
a large set is stored for its images under the table's symmetries too. Workers share nothing but
the memo: each searches the whole question, and puts off the sets that another has marked as busy
(as in Weill's ABDADA).
"""

import numpy as np

from ...runtime.bitset import ONE, ZERO, bit, fill_first, lowest_bit, popcount, words_for
from ...runtime.jit import hot, inlined, kernel
from ...runtime.memo import new_table, recall, remember, remember_images
from ...runtime.status import BUSY, HARD, NO, OPEN, YES
from ...solvers.splits import Sides
from .one_word import search_word
from .siblings import drop_refuted, other_looks_weaker
from .stack import (
    ALL_LOW,
    ANSWER,
    DEPTH,
    ENTRIES,
    HALVES,
    IDS,
    INSIDE,
    LEVEL,
    MAY_WAIT,
    MEMO,
    NARROW,
    NODE,
    PLAIN,
    PLAIN_LOW,
    PUT_OFF,
    RECORDS,
    SECOND,
    SHARED,
    SIDE,
    SIFTED,
    SIZE,
    SPLITS,
    TO_TRY,
    TRIES,
    TURNED,
    TreeWorker,
    begin,
    best_split,
    count_sides,
    new_worker,
    push,
    shrink,
    sift,
    smaller_side,
    split_of,
)

# The parts of a memo value, by their lowest bit.
_REACHED = 0  # 8 bits: a depth that the set reaches
_FAILED = 8  # 7 bits: a depth that it does not reach, or 0 if none is known
_PLAINLY = 15  # 1 bit: it fails plainly at that depth, and so at any greater one
_BUSY = 16  # 1 bit: a worker has begun on it. This only changes the order of the search
_ASKED = 17  # the depth last asked. It is the highest part, so shallow sets are evicted first

_TURN = -11  # an answer of ``_enter``: search the other side of the parent's split first

# These change only the speed. A frame shallower than each is too cheap to repay the step.
_MEMO_DEPTH = 3  # using the memo
_BUSY_DEPTH = 6  # marking the set as busy
_REPACK_DEPTH = 5  # repacking it before any split is tried
_REPACK_TRIES = 3  # repacking costs some ten children, so a shallow frame waits for failures


@inlined
def _verdict(worker: TreeWorker, known: int, depth: int) -> int:
    """What a memo value says about this depth. The worker that records must find its own trees."""
    reached, failed = (known >> _REACHED) & 255, (known >> _FAILED) & 127
    # The top of a tree is a tree, so failure passes to greater depths and success to lesser ones.
    if 0 < failed <= depth:
        return NO
    return YES if reached >= depth and not worker.state[RECORDS] else OPEN


@hot
def _store(
    worker: TreeWorker, memo: np.ndarray, images: np.ndarray, level: int, value: int
) -> None:
    """Remember a value for a frame's set and its images. The next level's key is scratch space."""
    key, moved, sides = worker.keys[level], worker.keys[level + 1], 0
    remember(memo, key, value)
    for word in range(len(key)):
        sides += popcount(key[word])
    # For a small set, writing the images would cost more than searching them.
    if level <= 1 or worker.frames[level, SIZE] >= len(images) * (sides + 32):
        remember_images(memo, key, value, images, moved)


@inlined
def _look_up(worker: TreeWorker, memo: np.ndarray, images: np.ndarray, level: int) -> int:
    """Make a new frame's key, and return what the memo says: YES, NO, BUSY or OPEN."""
    frame, key = worker.frames[level], worker.keys[level]
    depth, splits, ids = frame[DEPTH], frame[SPLITS], worker.ids[frame[IDS]]
    # Sides that were dropped on the way down and contain this set are in the parent's key.
    for word in range(len(key)):
        key[word] = worker.keys[level - 1, word] if level else ZERO
    for high in range(2):
        for word in range(words_for(splits)):
            containing = worker.sets[level, ALL_LOW + high, word]
            if word == splits >> 6:
                containing &= bit(splits) - ONE
            while containing:
                side = 2 * ids[64 * word + lowest_bit(containing)] + high
                key[side >> 6] |= bit(side)
                containing &= containing - ONE
    known = recall(memo, key)
    answer = _verdict(worker, known, depth)
    if answer != OPEN:
        frame[PLAIN] = (known >> _PLAINLY) & 1
        return answer
    if known & (1 << _BUSY) and frame[MAY_WAIT]:
        return BUSY
    frame[MEMO] = (known & 0xFFFF) | (depth << _ASKED)
    if worker.state[SHARED] and depth >= _BUSY_DEPTH:
        _store(worker, memo, images, level, frame[MEMO] | (1 << _BUSY))
    return OPEN


@inlined
def _enter(worker: TreeWorker, memo: np.ndarray, images: np.ndarray, level: int) -> int:
    """Answer for a new frame, if counting or the memo is enough."""
    frame = worker.frames[level]
    depth, frame[PLAIN] = frame[DEPTH], False
    # The 2**depth leaves of a tree have different rows.
    if frame[SIZE] >> depth == 0:
        return NO
    if depth == 0:
        return YES
    frame[NARROW] = not count_sides(worker, level)
    if frame[NARROW]:
        return NO
    frame[TRIES], frame[MEMO], frame[SIFTED] = 0, 0, False
    # Among halves any two rows reach depth 1, so a wide split is a tree of depth 2.
    if not worker.state[RECORDS] and depth <= 1 + worker.state[HALVES]:
        return YES
    if worker.state[HALVES] and level:
        parent = worker.frames[level - 1]
        if not parent[SECOND] and not parent[TURNED] and other_looks_weaker(worker, level):
            return _TURN
        drop_refuted(worker, level)
    frame[PLAIN] = worker.state[HALVES]
    return _look_up(worker, memo, images, level) if depth >= _MEMO_DEPTH else OPEN


@inlined
def _close(
    worker: TreeWorker, memo: np.ndarray, images: np.ndarray, level: int, answer: int
) -> None:
    """Store a frame's answer, which also clears its mark as busy."""
    frame = worker.frames[level]
    if frame[MEMO]:
        field = _REACHED if answer == YES else _FAILED
        others = frame[MEMO] & ~(255 << field)
        plainly = frame[PLAIN] << _PLAINLY if answer == NO else 0
        _store(worker, memo, images, level, others | (frame[DEPTH] << field) | plainly)


@inlined
def _drop_failed(worker: TreeWorker, level: int, side: int, plainly: int) -> None:
    """Drop the split of a side that has failed."""
    frame, sets, split = worker.frames[level], worker.sets[level], split_of(side)
    sets[TO_TRY, split >> 6] &= ~bit(split)
    sets[PUT_OFF, split >> 6] &= ~bit(split)
    if plainly:
        sets[PLAIN_LOW + ((side >> 3) & 1), split >> 6] |= bit(split)
    # Only here can a split be dropped while a side with under half of the rows is not refuted.
    if 2 * worker.counts[level, side] > frame[SIZE]:
        frame[PLAIN] = False


@inlined
def _peek(worker: TreeWorker, memo: np.ndarray, level: int, side: int) -> int:
    """What the memo says of a frame's side, without the cost of counting within it.

    The frame's key with this side added is the side's key, unless more sides contain it. Then
    no set has that key, and the answer is just OPEN. If it is NO, the side's split is dropped.
    """
    frame, key = worker.frames[level], worker.keys[level + 1]
    if frame[DEPTH] - 1 < _MEMO_DEPTH:
        return OPEN
    number = 2 * worker.ids[frame[IDS], split_of(side)] + ((side >> 3) & 1)
    for word in range(len(key)):
        key[word] = worker.keys[level, word] | (bit(number) if word == number >> 6 else ZERO)
    known = recall(memo, key)
    answer = _verdict(worker, known, frame[DEPTH] - 1)
    if answer == NO:
        _drop_failed(worker, level, side, (known >> _PLAINLY) & 1)
    return answer


@hot
def _peek_at_all(worker: TreeWorker, memo: np.ndarray, level: int) -> None:
    """Learn which smaller sides have failed plainly, in time for the others to gain by it."""
    for word in range(words_for(worker.frames[level, SPLITS])):
        rest = worker.sets[level, TO_TRY, word]
        while rest:
            side = smaller_side(worker.counts[level], 64 * word + lowest_bit(rest))
            _peek(worker, memo, level, side)
            rest &= rest - ONE


@inlined
def _choose(worker: TreeWorker, memo: np.ndarray, level: int) -> int:
    """Choose the next side to search at this level, or else return the frame's answer."""
    frame, counts, sets = worker.frames[level], worker.counts[level], worker.sets[level]
    while True:
        split = best_split(counts, sets[TO_TRY], frame[SPLITS])
        if split < 0:
            split = best_split(counts, sets[PUT_OFF], frame[SPLITS])
        if split < 0:
            return NO
        # The smaller side is the likelier to fail, but the other may be known to.
        smaller = smaller_side(counts, split)
        first = _peek(worker, memo, level, smaller)
        second = NO if first == NO else _peek(worker, memo, level, smaller ^ 8)
        if second != NO:
            break
    if worker.state[RECORDS]:
        worker.tree[frame[NODE]] = worker.ids[frame[IDS], split]
    frame[SIDE] = smaller ^ 8 if first == YES else smaller
    frame[SECOND] = first != second  # one is YES and the other OPEN
    frame[TURNED] = False
    return YES if first == second == YES else OPEN


@hot
def advance(worker: TreeWorker, memo: np.ndarray, images: np.ndarray, budget: int) -> int:
    """Search for about ``budget`` word operations. Returns YES, NO, or OPEN to be called again."""
    level, answer = worker.state[LEVEL], worker.state[ANSWER]
    # At the top of the loop, OPEN means that the frame at ``level`` is new, and anything
    # else is that frame's answer.
    while budget > 0:
        if answer == OPEN:
            budget -= (worker.frames[level, ENTRIES] + 4) * worker.frames[level, SPLITS] + 200
            answer = _enter(worker, memo, images, level)
            if answer == OPEN and worker.frames[level, SIZE] <= 64:
                budget -= shrink(worker, level)  # this leaves one entry
                answer, work = search_word(worker, level)
                budget -= work
                if answer != OPEN:
                    worker.frames[level, PLAIN] = False  # that search does not keep track
                    _close(worker, memo, images, level, answer)
        if answer != OPEN:
            if level == 0:
                return answer
            level -= 1
        frame, sets = worker.frames[level], worker.sets[level]
        if answer == YES:
            if frame[SECOND]:  # both sides reach their depth
                _close(worker, memo, images, level, answer)
                continue
            frame[SIDE], frame[SECOND] = frame[SIDE] ^ 8, 1
        elif answer == _TURN:
            frame[SIDE], frame[TURNED] = frame[SIDE] ^ 8, 1
        else:
            if answer == BUSY:
                split = split_of(frame[SIDE])
                sets[TO_TRY, split >> 6] ^= bit(split)
                sets[PUT_OFF, split >> 6] |= bit(split)
            elif answer == NO:
                _drop_failed(worker, level, frame[SIDE], worker.frames[level + 1, PLAIN])
                # A side inside the one that failed fails too.
                for word in range(words_for(frame[SPLITS])):
                    sets[TO_TRY, word] &= ~worker.sets[level + 1, INSIDE, word]
                    sets[PUT_OFF, word] &= ~worker.sets[level + 1, INSIDE, word]
            if frame[TRIES] == (0 if frame[DEPTH] >= _REPACK_DEPTH else _REPACK_TRIES):
                budget -= shrink(worker, level)
            # If a side was too narrow for any split, so are most of the smaller ones to come.
            if answer == NO and worker.frames[level + 1, NARROW] and not frame[SIFTED]:
                frame[SIFTED] = True
                budget -= shrink(worker, level) + sift(worker, level)
            if answer == NO and frame[TRIES] == 1 and worker.frames[level + 1, PLAIN]:
                _peek_at_all(worker, memo, level)
            frame[TRIES] += 1
            answer = _choose(worker, memo, level)
            if answer != OPEN:
                _close(worker, memo, images, level, answer)
                continue
        push(worker, level)
        level, answer = level + 1, OPEN
    worker.state[LEVEL], worker.state[ANSWER] = level, answer
    return OPEN


@kernel
def quick_depth(sides: Sides, budget: int) -> int:
    """The greatest depth of a tree of splits, or HARD if a question takes more than ``budget``."""
    worker = new_worker(sides, np.bool_(False))
    memo = new_table(min(sides.size, 256), worker.keys.shape[1])
    everything = np.empty(words_for(sides.size), np.uint64)
    fill_first(everything, sides.size)
    depth, no_images = np.int64(0), np.empty((0, 0), np.int32)
    while True:
        begin(worker, sides, everything, depth)
        answer = advance(worker, memo, no_images, budget)
        if answer != YES:
            return depth - 1 if answer == NO else HARD  # type: ignore[return-value]
        depth += 1
