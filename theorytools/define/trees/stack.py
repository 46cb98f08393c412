"""The stack of a search for trees of splits: each frame's set of rows, and its sides' sizes.

All tables lie in one array, the *pool*, laid out by ``splits.in_blocks``. A set is a list of
*entries*: the offset of 64 rows of a table, and the mask of those that are in the set. Empty
entries are dropped. A set that is down to half its table is repacked into a table of its own,
without the splits that are constant on it, so the cost of a frame falls with its size.
"""

from typing import NamedTuple

import numpy as np

from ...runtime.bit_compress import repack
from ...runtime.bitset import ONE, ZERO, bit, lowest_bit, popcount, words_for
from ...runtime.jit import hot, inlined, kernel
from ...runtime.simd import (
    Vector,
    add_counts,
    added,
    greatest,
    lesser,
    load_counts,
    masked,
    matching,
    no_counts,
    picked,
    reaching,
    store_counts,
    taken_from,
)
from ...runtime.status import OPEN
from ...solvers.splits import Sides, in_blocks, place, row_length

# The fields of a frame.
DEPTH = 0  # the depth that its set is asked to reach
SIZE = 1  # the number of rows in the set
ENTRIES = 2  # the number of its entries
END = 3  # where its table ends in the pool
SPLITS = 4  # the number of splits in its table
IDS = 5  # the row of ``ids`` that names those splits
NODE = 6  # its place in ``tree``
SIDE = 7  # the place in ``counts`` of the side being tried; SIDE ^ 8 is the other side
SECOND = 8  # whether the other side is known to reach DEPTH - 1
TRIES = 9  # how many splits it has tried
MAY_WAIT = 10  # whether it may be put off if another worker is searching it
MEMO = 11  # its memo value before it was searched, or 0 if it is too shallow to store
SIFTED = 12  # whether ``sift`` has been through its splits
NARROW = 13  # whether counting its sides was enough to show that it fails
PLAIN = 14  # whether it fails plainly (see ``siblings.py``), or so far may
TURNED = 15  # whether it has left SIDE ^ 8 for later, because SIDE looks weaker

# The fields of ``state``.
LEVEL = 0  # the current frame
ANSWER = 1  # that frame's answer, or OPEN if it is new
HALVES = 2  # as in ``Sides``
RECORDS = 3  # whether this worker writes down the tree that it finds
SHARED = 4  # whether other workers are on the same question
CALLS = 5  # how often it has called ``one_word.search_word``

# A frame's sets of splits.
TO_TRY = 0  # those still to try
PUT_OFF = 1  # those to try last, because another worker was on one of their sides
INSIDE = 2  # those of the parent that have a side inside this set, in the parent's numbering
ALL_LOW = 3  # those whose low side contains this set
ALL_HIGH = 4  # those whose high side does
PLAIN_LOW = 5  # some of those whose low side fails plainly
PLAIN_HIGH = 6  # likewise for the high side

MOST_SIFTED = 1 << 26  # word operations for one ``sift``, which nothing can interrupt


class TreeWorker(NamedTuple):
    """One thread's search for a tree. The arrays from ``frames`` on have a row per level."""

    state: np.ndarray
    pool: np.ndarray  # the whole table, then those of the frames that have their own
    tree: np.ndarray  # [node]: its split. Node i has children 2i and 2i + 1; the root is node 1
    path: np.ndarray  # [depth, field]: the stack of ``one_word``
    ranks: np.ndarray  # [depth, split]: the order in which that search tries the splits
    failed: np.ndarray  # its hash table of sets that failed
    frames: np.ndarray
    ids: np.ndarray  # [table, split]: the number of that split in the whole table
    offsets: np.ndarray  # [level, entry]: where its rows are in the pool
    masks: np.ndarray  # [level, entry]: which of them are in the set
    counts: np.ndarray  # the rows on each side: eight low sides, their high sides, and so on
    sets: np.ndarray  # [level, which set, word]
    keys: np.ndarray  # [level, word]: the sides of the whole table that contain the set


@kernel
def new_worker(sides: Sides, records: bool) -> TreeWorker:
    """A worker for any question about this table: no tree is deeper than log2 of its size."""
    levels, words, splits = 2, words_for(sides.size), sides.splits
    while sides.size >> (levels - 1):
        levels += 1
    ids = np.empty((levels + 1, splits + 8), np.int64)
    for split in range(splits + 8):
        ids[0, split] = split
    state = np.zeros(6, np.int64)
    state[HALVES], state[RECORDS] = sides.halves, records
    # Each table is at most half of the one before; the last is first made at full width.
    room = (2 * words + 2) * row_length(splits, sides.halves)
    return TreeWorker(
        state,
        in_blocks(sides, ids[0, :splits], room),
        np.empty(sides.size + 1 if records else 0, np.int32),
        np.empty((7, 2), np.uint64),  # 64 rows have no tree deeper than 6
        np.empty((min(levels, 7), splits + 8), np.int64),
        np.zeros((min(4 * sides.size + 1, 512), 2), np.uint64),
        np.zeros((levels, 16), np.int64),
        ids,
        np.empty((levels, words + 1), np.int64),
        np.empty((levels, words + 8), np.uint64),
        np.empty((levels, 2 * splits + 16), np.int64),
        np.empty((levels, 7, words_for(splits)), np.uint64),
        np.empty((levels, words_for(2 * splits)), np.uint64),
    )


@hot
def begin(worker: TreeWorker, sides: Sides, mask: np.ndarray, depth: int) -> None:
    """Set a worker to ask about the rows in ``mask``, an intersection of sides."""
    root, stride, size, entries = worker.frames[0], row_length(sides.splits, sides.halves), 0, 0
    for word in range(len(mask)):
        worker.offsets[0, entries], worker.masks[0, entries] = word * stride, mask[word]
        entries += mask[word] != ZERO
        size += popcount(mask[word])
    root[DEPTH], root[SIZE], root[NODE], root[MAY_WAIT] = depth, size, 1, 0
    root[ENTRIES], root[END], root[SPLITS], root[IDS] = entries, len(mask) * stride, sides.splits, 0
    worker.state[LEVEL], worker.state[ANSWER], worker.state[SHARED] = 0, OPEN, False


@inlined
def count_sides(worker: TreeWorker, level: int) -> bool:
    """Count a new frame's sides and fill its sets. Says whether any split can be its root."""
    frame, counts, sets = worker.frames[level], worker.counts[level], worker.sets[level]
    pool, offsets, masks = worker.pool, worker.offsets[level], worker.masks[level]
    above = worker.counts[max(0, level - 1)]
    size, splits, halves = frame[SIZE], frame[SPLITS], worker.state[HALVES]
    # Each side of the root must reach depth - 1, so it needs 2**(depth - 1) rows.
    # A split is *wide* if both of its sides have so many, and *live* if neither is empty.
    need, entries = 1 << (frame[DEPTH] - 1), np.uint64(frame[ENTRIES])
    any_wide, live = ZERO, 0
    for word in range(words_for(splits)):
        wide = inside = all_low = all_high = ZERO
        for first in range(64 * word, min(64 * word + 64, splits), 8):
            low, high, shift = no_counts(), no_counts(), np.uint64(first & 63)
            if halves:
                for entry in range(entries):
                    low = add_counts(low, pool, offsets[entry] + first, masks[entry])
                high = taken_from(low, size)
            else:
                for entry in range(entries):
                    low = add_counts(low, pool, offsets[entry] + 2 * first, masks[entry])
                    high = add_counts(high, pool, offsets[entry] + 2 * first + 8, masks[entry])
            # A side that has as many rows here as in the parent has lost none: it is inside.
            same = matching(low, load_counts(above, 2 * first))
            inside |= (same | matching(high, load_counts(above, 2 * first + 8))) << shift
            store_counts(low, counts, 2 * first)
            store_counts(high, counts, 2 * first + 8)
            wide |= reaching(lesser(low, high), need) << shift
            live += popcount(reaching(lesser(low, high), 1))
            all_low |= reaching(low, size) << shift
            all_high |= reaching(high, size) << shift
        sets[TO_TRY, word], sets[PUT_OFF, word], sets[INSIDE, word] = wide, ZERO, inside
        sets[ALL_LOW, word], sets[ALL_HIGH, word] = all_low, all_high
        sets[PLAIN_LOW, word] = sets[PLAIN_HIGH, word] = ZERO
        any_wide |= wide
    # No split occurs twice on a branch.
    return any_wide != ZERO and live >= frame[DEPTH]


@inlined
def _has_wide_split(worker: TreeWorker, level: int, blocks: np.ndarray) -> bool:
    """Whether a new frame has a wide split in one of the blocks that start at these splits."""
    frame, pool, halves = worker.frames[level], worker.pool, worker.state[HALVES]
    offsets, masks = worker.offsets[level], worker.masks[level]
    size, need, entries = frame[SIZE], 1 << (frame[DEPTH] - 1), np.uint64(frame[ENTRIES])
    # The two runs of eight sides are two blocks of halves, or else both sides of one block.
    for number in range(0, len(blocks), 1 + halves):
        at = place(blocks[np.uint64(number)], halves)
        other = blocks[np.uint64(min(number + 1, len(blocks) - 1))] if halves else at + 8
        one = two = no_counts()
        for entry in range(entries):
            one = add_counts(one, pool, offsets[entry] + at, masks[entry])
            two = add_counts(two, pool, offsets[entry] + other, masks[entry])
        if halves:
            one, two = lesser(one, taken_from(one, size)), lesser(two, taken_from(two, size))
            if reaching(one, need) | reaching(two, need):
                return True
        elif reaching(lesser(one, two), need):
            return True
    return False


@hot
def sift(worker: TreeWorker, level: int) -> int:
    """Drop a frame's splits whose smaller side has no wide split. Returns the work done.

    Such a side does not reach depth - 1, which must be at least 1. ``count_sides`` would find the
    same of each in turn, but this stores nothing and keeps no order.
    """
    frame, counts = worker.frames[level], worker.counts[level]
    to_try, blocks, count, work = worker.sets[level, TO_TRY], worker.counts[level + 1], 0, 0
    # A split that is wide in a side has at least as many rows on each of its sides here.
    for first in range(0, frame[SPLITS], 8):
        blocks[count] = first
        count += reaching(_smaller_sides(counts, first), 1 << (frame[DEPTH] - 2)) != ZERO
    for word in range(words_for(frame[SPLITS])):
        rest = to_try[word]
        while rest and work < MOST_SIFTED:
            split = 64 * word + lowest_bit(rest)
            rest &= rest - ONE
            frame[SIDE] = smaller_side(counts, split)
            push(worker, level)
            if not _has_wide_split(worker, level + 1, blocks[:count]):
                to_try[word] ^= bit(split)
            work += 8 * count * frame[ENTRIES]
    return work


@hot
def shrink(worker: TreeWorker, level: int) -> int:
    """Give a frame its own table, if that halves it. Returns the work done."""
    frame, counts, halves = worker.frames[level], worker.counts[level], worker.state[HALVES]
    size, splits, words, kept = frame[SIZE], frame[SPLITS], words_for(frame[SIZE]), 0
    # A split stays while either side varies, so that equal sets get equal keys.
    for first in range(0, splits, 8):
        kept += popcount(_varying(counts, first, size))
    stride, new_stride = row_length(splits, halves), row_length(kept, halves)
    entries = frame[ENTRIES]
    if 2 * words * new_stride > entries * stride:
        return 0
    end, offsets = frame[END], worker.offsets[level]
    repack(worker.pool, offsets, worker.masks[level], entries, end, np.int64(0), stride)
    if new_stride < stride:
        _drop_constant(worker, level, new_stride)
        for word in range(words):
            offsets[word] = end + word * new_stride
    frame[ENTRIES], frame[END] = words, frame[END] + words * new_stride
    return 8 * entries * stride


@inlined
def _varying(counts: np.ndarray, first: int, size: int) -> np.uint64:
    """Which of eight splits have a side that is neither empty nor everything."""
    low, high = load_counts(counts, 2 * first), load_counts(counts, 2 * first + 8)
    return reaching(low, 1) & ~reaching(low, size) | reaching(high, 1) & ~reaching(high, size)


@inlined
def _close_up(table: np.ndarray, source: int, target: int, kept: np.ndarray, halves: int) -> None:
    """Move the sides of the ``kept`` splits down to a row of blocks, filled up with zeros."""
    for first in range(0, len(kept), 8):
        splits = load_counts(kept, first)
        # This is ``place``, on eight splits at once.
        places = splits if halves else added(splits, masked(splits, ~np.uint64(7)))
        at, among = target + place(first, halves), bit(min(8, len(kept) - first)) - ONE
        store_counts(picked(table, source, places, among), table, at)
        if not halves:
            store_counts(picked(table, source + 8, places, among), table, at + 8)


@inlined
def _drop_constant(worker: TreeWorker, level: int, new_stride: int) -> None:
    """Close up a frame's new table, its counts and its splits to try, keeping what varies."""
    frame, counts, sets = worker.frames[level], worker.counts[level], worker.sets[level]
    size, splits, halves, count = frame[SIZE], frame[SPLITS], worker.state[HALVES], 0
    old_ids, ids = worker.ids[frame[IDS]], worker.ids[frame[IDS] + 1]
    for first in range(0, splits, 8):
        varying = _varying(counts, first, size)
        for split in range(8):
            ids[np.uint64(count)] = first + split  # the next overwrites it unless it varies
            count += popcount(varying & bit(split))
    kept, end, stride = ids[:count], frame[END], row_length(splits, halves)
    for word in range(words_for(size)):
        _close_up(worker.pool, end + word * stride, end + word * new_stride, kept, halves)
    _close_up(counts, 0, 0, kept, 0)
    # So far ``ids`` has numbers in the old table. Renumber the sets by it, and then complete it.
    for word in range(words_for(count)):
        to_try = put_off = ZERO
        for split in range(np.uint64(64 * word), np.uint64(min(count, 64 * word + 64))):
            old = np.uint64(ids[split])
            at, down, up = old >> np.uint64(6), old & np.uint64(63), split & np.uint64(63)
            to_try |= (sets[TO_TRY, at] >> down & ONE) << up
            put_off |= (sets[PUT_OFF, at] >> down & ONE) << up
            ids[split] = old_ids[old]
        sets[TO_TRY, word], sets[PUT_OFF, word] = to_try, put_off
        sets[PLAIN_LOW, word] = sets[PLAIN_HIGH, word] = ZERO  # to forget them costs only time
    frame[SPLITS], frame[IDS] = count, frame[IDS] + 1


@inlined
def _smaller_sides(counts: np.ndarray, first: int) -> Vector:
    return lesser(load_counts(counts, 2 * first), load_counts(counts, 2 * first + 8))


@inlined
def best_split(counts: np.ndarray, splits: np.ndarray, count: int) -> int:
    """The first split in a set whose smaller side is the largest, or -1.

    It finds the best block of eight, and then the split within that block.
    """
    best, best_first = 0, -1
    for word in range(words_for(count)):
        rest = splits[word]
        while rest:
            shift = lowest_bit(rest) & ~7
            first, among = 64 * word + shift, rest >> np.uint64(shift)
            rest &= ~(np.uint64(255) << np.uint64(shift))
            top = greatest(_smaller_sides(counts, first), among)
            best_first = first if top > best else best_first
            best = max(best, top)
    if best_first < 0:
        return -1
    smaller = _smaller_sides(counts, best_first)
    among = splits[best_first >> 6] >> np.uint64(best_first & 63)
    return best_first + lowest_bit(reaching(smaller, best) & among)


@inlined
def smaller_side(counts: np.ndarray, split: int) -> int:
    """The place in ``counts`` of the side of a split that has fewer rows."""
    low = place(split, 0)
    return low if counts[np.uint64(low)] <= counts[np.uint64(low + 8)] else low + 8


@inlined
def split_of(side: int) -> int:
    """The split that has this place in ``counts``, where eight splits take sixteen places."""
    return 8 * (side >> 4) + (side & 7)


@inlined
def push(worker: TreeWorker, level: int) -> None:
    """Make the frame for the side that the frame at this level has chosen."""
    frame, child, pool = worker.frames[level], worker.frames[level + 1], worker.pool
    side, halves = frame[SIDE], worker.state[HALVES]
    high, split = (side >> 3) & 1, split_of(side)
    child[END], child[SPLITS], child[IDS] = frame[END], frame[SPLITS], frame[IDS]
    child[DEPTH], child[SIZE] = frame[DEPTH] - 1, worker.counts[level, side]
    child[NODE] = 2 * frame[NODE] + high
    # The worker that records keeps to the one fixed order. The others step around each other.
    fresh = worker.sets[level, TO_TRY, split >> 6] & bit(split)
    child[MAY_WAIT] = fresh != ZERO and not worker.state[RECORDS]
    # Of halves only the low side is stored, and the high side is its complement.
    at = split if halves else side
    flip = ~ZERO if high and halves else ZERO
    kept = ZERO
    offsets, masks = worker.offsets[level], worker.masks[level]
    new_offsets, new_masks = worker.offsets[level + 1], worker.masks[level + 1]
    for entry in range(np.uint64(frame[ENTRIES])):
        mask = masks[entry] & (pool[np.uint64(offsets[entry] + at)] ^ flip)
        new_offsets[kept], new_masks[kept] = offsets[entry], mask
        kept += np.uint64(mask != ZERO)
    child[ENTRIES] = kept
