"""A given number of splits whose sides meet in every combination, by backtracking.

The search lists sets of splits as rising lists. The splits chosen so far cut the rows into
*cells*. With k splits still missing, each cell must yet fall into 2**k parts, so a split stays a
candidate only if both of its sides have 2**(k - 1) rows in every cell. With k = 1 that is the
definition, and no shattered set ever fails the test, so the search is sound and complete.

A frame tries its candidates from the last to the first, each with those after it. So by the time
that it descends, it knows which pairs of the later ones pass together, and passes that down:
a pair that fails cannot pass once the cells are cut further. Of the sets in an orbit of the
table's symmetries, only the first need be reached.

A cell is a list of *entries*: the offset of 64 rows of a table, and the mask of those that are in
the cell. Splits are tested eight at a time.
"""

from typing import NamedTuple

import numpy as np

from ...runtime.bit_compress import repack
from ...runtime.bitset import (
    ONE,
    ZERO,
    bit,
    fill_first,
    highest_bit,
    lowest_bit,
    popcount,
    words_for,
)
from ...runtime.jit import hot, inlined, kernel
from ...runtime.simd import add_counts, lesser, no_counts, reaching, taken_from
from ...runtime.status import NO, OPEN, YES
from ...solvers.splits import Sides, in_blocks, place, row_length, side_sizes
from ..backtracking import takes_task

# The fields of a frame.
END = 0  # where the tables that it uses end in the pool
CELLS = 1  # its number of cells
CHOSEN = 2  # the candidate that it is trying

# The fields of ``state``, after ``backtracking.TASK``.
LEVEL = 5  # the current frame
WANTED = 1  # the number of splits to find
HALVES = 2  # as in ``Sides``
STRIDE = 3  # the words that 64 rows of a table take
SPLITS = 4  # the number of splits

# The fields of a cell: its entries are those from FIRST up to LAST, and it has ROWS rows.
FIRST, LAST, ROWS = range(3)

# These change only the speed.
MOST_PAIRED = 4096  # ``partners`` has a bit for each pair of splits: here, 2 MB a level
_BUCKETS = 32  # of the sort by size: sixteen exact sizes, then one for each power of two
_ORDERLY_LEVELS = 3  # the test costs a pass over the group, and near the root it cuts the most
_CLIQUE_STEPS = 8  # a step is far cheaper than testing a candidate in the cells
_REPACK_SPARE = 9  # repacking costs several children, so it needs so many spare candidates


class SetWorker(NamedTuple):
    """One thread's search for a set. The arrays from ``frames`` on have a row per level."""

    state: np.ndarray
    order: np.ndarray  # the caller's number for each split; the least balanced comes first
    pool: np.ndarray  # the table, laid out by ``in_blocks``, then the repacked cells
    buckets: np.ndarray  # scratch space for ``_sort_cells``
    frames: np.ndarray
    candidates: np.ndarray  # [level, word]: the splits that may be chosen there
    partners: np.ndarray  # [level, tried split, word]: all later ones that pass with it, or more
    cells: np.ndarray  # [level, cell, field], with one more level to sort from
    offsets: np.ndarray  # [level, entry]: where its rows are in the pool
    masks: np.ndarray  # [level, entry]: which of them are in its cell


@kernel
def smaller_sides(sides: Sides) -> np.ndarray:
    """The number of rows on the smaller side of each split."""
    splits, counts = sides.splits, side_sizes(sides)
    for split in range(splits):
        counts[split] = min(counts[split], counts[splits + split])
    return counts[:splits]


@kernel
def _by_balance(sides: Sides) -> np.ndarray:
    """The splits by the size of their smaller side, from a counting sort."""
    splits, counts = sides.splits, smaller_sides(sides)
    starts, order = np.zeros(sides.size + 2, np.int64), np.empty(splits, np.int64)
    for split in range(splits):
        starts[counts[split] + 1] += 1
    for smaller in range(sides.size):
        starts[smaller + 1] += starts[smaller]
    for split in range(splits):
        order[starts[counts[split]]] = split
        starts[counts[split]] += 1
    return order


@kernel
def new_worker(sides: Sides, wanted: int, boundary: int) -> SetWorker:
    """A search for ``wanted`` >= 1 splits. A ``boundary`` above 0 parts the rows beforehand."""
    size, splits, words = sides.size, sides.splits, words_for(sides.size)
    stride, order = row_length(splits, sides.halves), _by_balance(sides)
    # Any amount of room will do: a cell that does not fit is not repacked.
    pool = in_blocks(sides, order, 3 * words * stride + min(size * stride, 1 << 16) + stride)
    sets = words_for(splits)
    paired = splits if splits <= MOST_PAIRED and wanted > 2 else 0
    most = min(size, 2 << wanted) + 2  # cells: they are disjoint, and double at each level
    worker = SetWorker(
        np.zeros(6, np.int64),
        order,
        pool,
        np.empty(_BUCKETS + 1, np.int64),
        np.zeros((wanted, 3), np.int64),
        np.zeros((wanted, sets), np.uint64),
        np.empty((wanted, paired, sets), np.uint64),
        np.empty((wanted + 1, most, 3), np.int64),
        np.empty((wanted, min(size, most * words) + 2), np.int64),
        np.empty((wanted, min(size, most * words) + 9), np.uint64),
    )
    worker.state[WANTED], worker.state[HALVES] = wanted, sides.halves
    worker.state[STRIDE], worker.state[SPLITS] = stride, splits
    _begin(worker, size, boundary)
    return worker


@hot
def _begin(worker: SetWorker, size: int, boundary: int) -> None:
    """Make the root's frame, with one cell, or with one on either side of the boundary."""
    root, entry, stride = worker.frames[0], 0, worker.state[STRIDE]
    root[END], root[CHOSEN] = words_for(size) * stride, worker.state[SPLITS]
    fill_first(worker.candidates[0], worker.state[SPLITS])
    for part in range(0 if boundary else 1, 2):
        first, last = (boundary, size) if part else (0, boundary)
        cell = worker.cells[0, root[CELLS]]
        cell[FIRST], cell[ROWS] = entry, last - first
        for word in range(first >> 6, words_for(last)):
            mask = ~(bit(first) - ONE) if word == first >> 6 else ~ZERO
            worker.masks[0, entry] = mask & (bit(last) - ONE) if word == last >> 6 else mask
            worker.offsets[0, entry] = word * stride
            entry += 1
        cell[LAST] = entry
        root[CELLS] += 1
        _drop_narrow(worker, cell, 1 << (worker.state[WANTED] - 1))


@hot
def _drop_narrow(worker: SetWorker, cell: np.ndarray, need: int) -> None:
    """Keep the first frame's candidates that have ``need`` rows of the cell on each side."""
    halves, offsets, masks = worker.state[HALVES], worker.offsets[0], worker.masks[0]
    for first in range(0, worker.state[SPLITS], 8):
        low, high, at = no_counts(), no_counts(), place(first, halves)
        for entry in range(cell[FIRST], cell[LAST]):
            low = add_counts(low, worker.pool, offsets[entry] + at, masks[entry])
            if not halves:
                high = add_counts(high, worker.pool, offsets[entry] + at + 8, masks[entry])
        if halves:
            high = taken_from(low, cell[ROWS])
        narrow = reaching(lesser(low, high), need) ^ np.uint64(255)
        worker.candidates[0, first >> 6] &= ~(narrow << np.uint64(first & 63))


@inlined
def _passing(
    worker: SetWorker,
    level: int,
    cell: np.ndarray,
    chosen: int,
    at: int,
    block: np.uint64,
    need: int,
) -> np.uint64:
    """Those of a block of splits that cut both parts of a cell into ``need`` rows a side.

    ``chosen`` and ``at`` are the places of the split that makes the parts, and of the block.
    """
    pool, offsets, masks = worker.pool, worker.offsets[level], worker.masks[level]
    low_low = low_high = high_low = high_high = no_counts()
    lows, highs, done, last = 0, 0, np.uint64(cell[FIRST]), np.uint64(cell[LAST])
    while True:
        start, done = done, min(done + np.uint64(8), last)
        if worker.state[HALVES]:
            for entry in range(start, done):
                low = masks[entry] & pool[np.uint64(offsets[entry] + chosen)]
                high = masks[entry] ^ low
                low_low = add_counts(low_low, pool, offsets[entry] + at, low)
                high_low = add_counts(high_low, pool, offsets[entry] + at, high)
                lows, highs = lows + popcount(low), highs + popcount(high)
            low_high, high_high = taken_from(low_low, lows), taken_from(high_low, highs)
        else:
            for entry in range(start, done):
                low = masks[entry] & pool[np.uint64(offsets[entry] + chosen)]
                high = masks[entry] & pool[np.uint64(offsets[entry] + chosen + 8)]
                low_low = add_counts(low_low, pool, offsets[entry] + at, low)
                low_high = add_counts(low_high, pool, offsets[entry] + at + 8, low)
                high_low = add_counts(high_low, pool, offsets[entry] + at, high)
                high_high = add_counts(high_high, pool, offsets[entry] + at + 8, high)
        least = lesser(lesser(low_low, low_high), lesser(high_low, high_high))
        passed = block & reaching(least, need)
        # A large cell is left as soon as the whole block has passed.
        if done == last or passed == block:
            return passed


@inlined
def _narrow(worker: SetWorker, level: int, left: int) -> tuple[int, int]:
    """Keep the next frame's candidates that go with the chosen split, unless too few are left.

    Returns how many are left, and the work done.
    """
    frame, halves, cells = worker.frames[level], worker.state[HALVES], worker.cells[level]
    missing, candidates = worker.state[WANTED] - level - 1, worker.candidates[level + 1]
    need, chosen, work = 1 << (missing - 1), place(frame[CHOSEN], halves), 0
    for word in range(frame[CHOSEN] >> 6, len(candidates)):
        untested = candidates[word]
        while untested and left >= missing:
            shift = np.uint64(lowest_bit(untested) & ~7)
            passed = block = (untested >> shift) & np.uint64(255)
            untested ^= block << shift
            at, others = place(64 * word + np.int64(shift), halves), left - popcount(block)
            for number in range(np.uint64(frame[CELLS])):
                passed = _passing(worker, level, cells[number], chosen, at, passed, need)
                work += 16 * (cells[number, LAST] - cells[number, FIRST] + 4)
                # Stop once none of the block is left, or too few splits are left in all.
                if popcount(passed) < max(1, missing - others):
                    break
            candidates[word] ^= (block ^ passed) << shift
            left = others + popcount(passed)
    return left, work


@inlined
def _may_have_clique(worker: SetWorker, level: int, missing: int) -> bool:
    """Whether ``missing`` of the next frame's candidates may all be partners of each other.

    Those that complete a set are. The candidates of the deeper frames serve as a stack, and it
    gives up with True after a few steps for each candidate.
    """
    stack, partners = worker.candidates[level + 1 :], worker.partners[level]
    depth, words, steps = 1, stack.shape[1], 0
    for word in range(words):
        stack[1, word] = stack[0, word]
        steps += _CLIQUE_STEPS * popcount(stack[0, word])
    # ``stack[k]`` has the choices that are left for the k-th member.
    while depth and steps:
        word = 0
        while word < words and not stack[np.uint64(depth), word]:
            word += 1
        if word == words:
            depth -= 1
            continue
        choices, count = stack[np.uint64(depth)], 0
        later = partners[np.uint64(64 * word + lowest_bit(choices[word]))]
        choices[word] &= choices[word] - ONE
        for at in range(words):
            count += popcount(later[at] & choices[at])
        if count >= missing - depth:
            if depth == missing - 1:
                return True
            depth += 1
            for at in range(words):
                stack[np.uint64(depth), at] = later[at] & choices[at]
        steps -= 1
    return depth > 0


@inlined
def _cut(worker: SetWorker, level: int) -> int:
    """Cut each cell by the chosen split. Returns the number of entries made."""
    frame, halves, pool = worker.frames[level], worker.state[HALVES], worker.pool
    at, entry = place(frame[CHOSEN], halves), np.uint64(0)
    offsets, masks, cells = worker.offsets[level], worker.masks[level], worker.cells[level]
    new_offsets, new_masks = worker.offsets[level + 1], worker.masks[level + 1]
    for number in range(2 * frame[CELLS]):
        cell, part, high = (
            cells[number >> 1],
            worker.cells[worker.state[WANTED], number],
            number & 1,
        )
        side = at + 8 if high and not halves else at
        flip = ~ZERO if high and halves else ZERO
        part[FIRST], rows = entry, 0
        for old in range(np.uint64(cell[FIRST]), np.uint64(cell[LAST])):
            mask = masks[old] & (pool[np.uint64(offsets[old] + side)] ^ flip)
            new_offsets[entry], new_masks[entry] = offsets[old], mask
            entry += np.uint64(mask != ZERO)
            rows += popcount(mask)
        part[LAST], part[ROWS] = entry, rows
    return np.int64(entry)  # type: ignore[return-value]


@hot
def _sort_cells(worker: SetWorker, level: int) -> None:
    """Move the cells just cut to their level, small ones first: those rule out the most."""
    count, buckets = worker.frames[level, CELLS], worker.buckets
    cut, cells = worker.cells[worker.state[WANTED]], worker.cells[level]
    shift = max(0, worker.state[WANTED] - level - 2)
    for bucket in range(len(buckets)):
        buckets[bucket] = 0
    for number in range(count):
        buckets[_bucket(cut[number, ROWS] >> shift) + 1] += 1
    for bucket in range(_BUCKETS):
        buckets[bucket + 1] += buckets[bucket]
    for number in range(count):
        bucket = _bucket(cut[number, ROWS] >> shift)
        for field in range(3):
            cells[buckets[bucket], field] = cut[number, field]
        buckets[bucket] += 1


@hot
def _bucket(rows: int) -> int:
    """A size if it is below 16, and from there on 16, 17, ... for each power of two."""
    return rows if rows < 16 else min(_BUCKETS - 1, 12 + highest_bit(np.uint64(rows)))


@hot
def _repack(worker: SetWorker, level: int, first_split: int) -> None:
    """Copy each cell of a frame into a run of new words, if that halves its entries."""
    frame, stride, cells = worker.frames[level], worker.state[STRIDE], worker.cells[level]
    offsets, masks = worker.offsets[level], worker.masks[level]
    # Only later splits are candidates from here on, so the earlier ones are not copied.
    skipped = place(first_split & ~7, worker.state[HALVES])
    for number in range(frame[CELLS]):
        cell, words = cells[number], words_for(cells[number, ROWS])
        first, last = cell[FIRST], cell[LAST]
        fits = frame[END] + (words + 1) * stride <= len(worker.pool)
        if 2 * words > last - first or not fits:
            continue
        end = frame[END]
        repack(worker.pool, offsets[first:], masks[first:], last - first, end, skipped, stride)
        cell[LAST], frame[END] = first + words, end + words * stride


@inlined
def _previous(candidates: np.ndarray, split: int) -> int:
    """The last candidate before this split, or -1."""
    for word in range(min(split >> 6, len(candidates) - 1), -1, -1):
        before = candidates[word] & (bit(split) - ONE) if word == split >> 6 else candidates[word]
        if before:
            return 64 * word + highest_bit(before)
    return -1


@hot
def _comes_first(chosen: np.ndarray, images: np.ndarray) -> bool:
    """Whether no symmetry takes these rising splits to a set that is earlier as a rising list.

    The first set of an orbit has no prefix that fails this (Read's orderly generation).
    """
    for number in range(len(images)):
        least_new, kept = len(images[number]), ZERO
        for split in chosen:
            moved, new = images[number, split], True
            for at in range(len(chosen)):
                if chosen[at] == moved:
                    new, kept = False, kept | bit(at)
            least_new = min(least_new, moved) if new else least_new
        # The earlier of two sets is the one with the least element that the other lacks.
        lost = lowest_bit(~kept)
        if lost < len(chosen) and least_new < chosen[lost]:
            return False
    return True


@hot
def advance(worker: SetWorker, next_task: np.ndarray, images: np.ndarray, budget: int) -> int:
    """Search for about ``budget`` word operations. Returns YES, NO, or OPEN to be called again.

    After YES the frames hold the splits, and another call goes on to the next set. Workers that
    share ``next_task`` divide the first splits between them. ``images[g, split]`` is where a
    symmetry takes a split; of the sets in an orbit, one is then enough.
    """
    level, wanted, paired = worker.state[LEVEL], worker.state[WANTED], worker.partners.shape[1] > 0
    answer = OPEN
    while budget > 0:
        frame, candidates = worker.frames[level], worker.candidates[level]
        split = _previous(candidates, frame[CHOSEN])
        if split < 0:
            if level == 0:
                answer = NO
                break
            level -= 1
            continue
        frame[CHOSEN] = split
        missing = wanted - level - 1
        if missing == 0:  # a candidate at the last level cuts every cell in two
            answer = YES
            break
        # The child's candidates come after this split, and passed with it in the parent's cells.
        below, left = worker.candidates[level + 1], 0
        for word in range(len(below)):
            later = candidates[word] if word >= split >> 6 else ZERO
            if word == split >> 6:
                later &= ~(bit(split) - ONE) << ONE
            if paired and level:
                later &= worker.partners[level - 1, split, word]
            below[word] = later
            left += popcount(later)
        budget -= 100 + 8 * len(below)
        if left >= missing:
            left, work = _narrow(worker, level, left)
            budget -= work
        if paired:
            for word in range(len(below)):
                worker.partners[level, split, word] = below[word]
        if left < missing:
            continue
        if paired and missing > 1 and not _may_have_clique(worker, level, missing):
            continue
        if level == 0 and not takes_task(worker.state, next_task):
            continue
        if level < _ORDERLY_LEVELS and len(images):
            budget -= 8 * len(images) * (level + 1)
            if not _comes_first(worker.frames[: level + 1, CHOSEN], images):
                continue
        level += 1
        child = worker.frames[level]
        child[END], child[CELLS], child[CHOSEN] = frame[END], 2 * frame[CELLS], worker.state[SPLITS]
        if missing > 1:
            budget -= 16 * _cut(worker, level - 1)
            _sort_cells(worker, level)
            if left >= missing + _REPACK_SPARE:
                _repack(worker, level, split)
    worker.state[LEVEL] = level
    return answer


@kernel
def quick_answer(sides: Sides, wanted: int, boundary: int, budget: int) -> int:
    """YES, NO, or OPEN if it takes more than ``budget`` to tell."""
    if sides.size >> wanted == 0 or sides.splits < wanted:
        return NO
    if wanted == 0:
        return YES
    worker, no_images = new_worker(sides, wanted, boundary), np.empty((0, 0), np.int32)
    return advance(worker, np.zeros(1, np.int64), no_images, budget)
