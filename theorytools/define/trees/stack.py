"""The stack of a search for trees of splits: each frame's set of rows, and its sides' sizes.

A set is a list of entries, each a word of a table and a mask. One that is down to half its table
is repacked into a table of its own.
"""

from typing import NamedTuple

import numpy as np

from ...runtime.bit_compress import repack
from ...runtime.bitset import ONE, ZERO, bit, lowest_bit, popcount, words_for
from ...runtime.jit import hot, inlined, kernel
from ...runtime.simd import (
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
from ...solvers.splits import Sides, in_blocks, place, row_length

NO, YES, OPEN, BUSY = range(4)

# The fields of a frame. Its table has SPLITS splits, whose first numbers are in row IDS of
# ``ids``, and ends at END in the pool. SIDE is the place in ``counts`` of the side being tried.
DEPTH, SIZE, ENTRIES, END, SPLITS, IDS, NODE, SIDE, SECOND, TRIES, MAY_WAIT, MEMO = range(12)

# The fields of ``state``.
LEVEL, ANSWER, HALVES, RECORDS, SHARED = range(5)

# A frame's sets of splits: those still to try; those put off because another thread has them;
# those with a side in the parent that lies inside this set; those whose low, or high, side
# contains this set.
TO_TRY, PUT_OFF, INSIDE, ALL_LOW, ALL_HIGH = range(5)


class Lane(NamedTuple):
    """One thread's stack. The arrays from ``frames`` on have a row per level."""

    state: np.ndarray
    pool: np.ndarray
    tree: np.ndarray  # node i has children 2i and 2i + 1, and the root is node 1
    frames: np.ndarray
    ids: np.ndarray
    offsets: np.ndarray
    masks: np.ndarray
    counts: np.ndarray  # the rows on each side: eight low sides, their high sides, and so on
    sets: np.ndarray
    keys: np.ndarray


@kernel
def new_lane(sides: Sides, records: bool) -> Lane:
    levels, words, splits = 2, words_for(sides.size), sides.splits
    while sides.size >> (levels - 1):
        levels += 1
    ids = np.empty((levels + 1, splits + 8), np.int64)
    for split in range(splits):
        ids[0, split] = split
    state = np.zeros(5, np.int64)
    state[HALVES], state[RECORDS] = sides.halves, records
    # Each table is at most half of the one before; the last is first made at full width.
    room = (2 * words + 2) * row_length(splits, sides.halves)
    return Lane(
        state,
        in_blocks(sides, ids[0], room),
        np.empty(sides.size + 1 if records else 0, np.int32),
        np.zeros((levels, 12), np.int64),
        ids,
        np.empty((levels, words + 1), np.int64),
        np.empty((levels, words + 8), np.uint64),
        np.empty((levels, 2 * splits + 16), np.int64),
        np.empty((levels, 5, words_for(splits)), np.uint64),
        np.empty((levels, words_for(2 * splits)), np.uint64),
    )


@hot
def begin(lane: Lane, sides: Sides, mask: np.ndarray, depth: int) -> None:
    """Set a lane to ask about the rows in ``mask``, an intersection of sides."""
    root, stride, size, entries = lane.frames[0], row_length(sides.splits, sides.halves), 0, 0
    for word in range(len(mask)):
        lane.offsets[0, entries], lane.masks[0, entries] = word * stride, mask[word]
        entries += mask[word] != ZERO
        size += popcount(mask[word])
    root[DEPTH], root[SIZE], root[NODE], root[MAY_WAIT] = depth, size, 1, 0
    root[ENTRIES], root[END], root[SPLITS], root[IDS] = entries, len(mask) * stride, sides.splits, 0
    lane.state[LEVEL], lane.state[ANSWER] = 0, OPEN


@inlined
def count_sides(lane: Lane, level: int) -> bool:
    """Count a new frame's sides and fill its sets. Says whether any split can be its root."""
    frame, counts, sets, pool = lane.frames[level], lane.counts[level], lane.sets[level], lane.pool
    offsets, masks, above = lane.offsets[level], lane.masks[level], lane.counts[max(0, level - 1)]
    size, splits, halves = frame[SIZE], frame[SPLITS], lane.state[HALVES]
    # Each side of the root must reach depth - 1, so it needs 2**(depth - 1) rows.
    need, entries, any_wide, live = 1 << (frame[DEPTH] - 1), np.uint64(frame[ENTRIES]), ZERO, 0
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
        any_wide |= wide
    # No split occurs twice on a branch.
    return any_wide != ZERO and live >= frame[DEPTH]


@hot
def shrink(lane: Lane, level: int) -> int:
    """Give a frame its own table, if that halves it. Returns the work done."""
    frame, counts, halves = lane.frames[level], lane.counts[level], lane.state[HALVES]
    size, splits, words, kept = frame[SIZE], frame[SPLITS], words_for(frame[SIZE]), 0
    # A split stays while either side varies, so that equal sets get equal keys.
    for first in range(0, splits, 8):
        kept += popcount(_varying(counts, first, size))
    stride, new_stride, entries = (
        row_length(splits, halves),
        row_length(kept, halves),
        frame[ENTRIES],
    )
    if 2 * words * new_stride > entries * stride:
        return 0
    end, offsets = frame[END], lane.offsets[level]
    repack(lane.pool, offsets, lane.masks[level, :entries], end, np.int64(0), stride)
    if new_stride < stride:
        _drop_constant(lane, level, new_stride)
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
        places = splits if halves else added(splits, masked(splits, ~np.uint64(7)))
        at, among = target + place(first, halves), bit(min(8, len(kept) - first)) - ONE
        store_counts(picked(table, source, places, among), table, at)
        if not halves:
            store_counts(picked(table, source + 8, places, among), table, at + 8)


@inlined
def _drop_constant(lane: Lane, level: int, new_stride: int) -> None:
    """Close up a frame's new table, its counts and its splits to try, keeping what varies."""
    frame, counts, sets = lane.frames[level], lane.counts[level], lane.sets[level]
    size, splits, halves, count = frame[SIZE], frame[SPLITS], lane.state[HALVES], 0
    old_ids, ids = lane.ids[frame[IDS]], lane.ids[frame[IDS] + 1]
    for first in range(0, splits, 8):
        varying = _varying(counts, first, size)
        for split in range(8):
            ids[np.uint64(count)] = first + split
            count += popcount(varying & bit(split))
    kept, end, stride = ids[:count], frame[END], row_length(splits, halves)
    for word in range(words_for(size)):
        _close_up(lane.pool, end + word * stride, end + word * new_stride, kept, halves)
    _close_up(counts, 0, 0, kept, 0)
    for word in range(words_for(count)):
        to_try = put_off = ZERO
        for split in range(np.uint64(64 * word), np.uint64(min(count, 64 * word + 64))):
            old = np.uint64(ids[split])
            at, down, up = old >> np.uint64(6), old & np.uint64(63), split & np.uint64(63)
            to_try |= (sets[TO_TRY, at] >> down & ONE) << up
            put_off |= (sets[PUT_OFF, at] >> down & ONE) << up
            ids[split] = old_ids[old]
        sets[TO_TRY, word], sets[PUT_OFF, word] = to_try, put_off
    frame[SPLITS], frame[IDS] = count, frame[IDS] + 1


@inlined
def best_split(counts: np.ndarray, splits: np.ndarray, count: int) -> int:
    """The first of the most balanced splits in a set, or -1."""
    best, best_first = 0, -1
    for word in range(words_for(count)):
        rest = splits[word]
        while rest:
            shift = lowest_bit(rest) & ~7
            first, among = 64 * word + shift, rest >> np.uint64(shift)
            rest &= ~(np.uint64(255) << np.uint64(shift))
            top = greatest(
                lesser(load_counts(counts, 2 * first), load_counts(counts, 2 * first + 8)), among
            )
            best_first = first if top > best else best_first
            best = max(best, top)
    if best_first < 0:
        return -1
    smaller = lesser(load_counts(counts, 2 * best_first), load_counts(counts, 2 * best_first + 8))
    among = splits[best_first >> 6] >> np.uint64(best_first & 63)
    return best_first + lowest_bit(reaching(smaller, best) & among)


@inlined
def split_of(side: int) -> int:
    return (side >> 4 << 3) + (side & 7)


@inlined
def push(lane: Lane, level: int) -> None:
    """Make the frame for the side that the frame at this level has chosen."""
    frame, child, pool = lane.frames[level], lane.frames[level + 1], lane.pool
    side, halves = frame[SIDE], lane.state[HALVES]
    high, split = (side >> 3) & 1, split_of(side)
    child[END], child[SPLITS], child[IDS] = frame[END], frame[SPLITS], frame[IDS]
    child[DEPTH], child[SIZE] = frame[DEPTH] - 1, lane.counts[level, side]
    child[NODE] = 2 * frame[NODE] + high
    # The lane that records keeps to the one fixed order. The others step around each other.
    fresh = lane.sets[level, TO_TRY, split >> 6] & bit(split)
    child[MAY_WAIT] = fresh != ZERO and not lane.state[RECORDS]
    flip, at, kept = ~ZERO if high and halves else ZERO, split if halves else side, ZERO
    offsets, masks = lane.offsets[level], lane.masks[level]
    new_offsets, new_masks = lane.offsets[level + 1], lane.masks[level + 1]
    for entry in range(np.uint64(frame[ENTRIES])):
        mask = masks[entry] & (pool[np.uint64(offsets[entry] + at)] ^ flip)
        new_offsets[kept], new_masks[kept] = offsets[entry], mask
        kept += np.uint64(mask != ZERO)
    child[ENTRIES] = kept
