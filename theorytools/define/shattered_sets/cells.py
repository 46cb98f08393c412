"""The stack of a search for shattered splits: each frame's candidates, and its cells.

A cell is a list of *entries*: the offset of 64 rows of a table, and the mask of those that are in
the cell. All tables lie in one array, the *pool*.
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
    popcount,
    words_for,
)
from ...runtime.jit import hot, inlined, kernel
from ...runtime.simd import add_counts, lesser, no_counts, reaching, taken_from
from ...solvers.splits import Sides, in_blocks, place, row_length, side_sizes

# The fields of a frame.
END = 0  # where the tables that it uses end in the pool
CELLS = 1  # its number of cells
CHOSEN = 2  # the candidate that it is trying
TESTED = 3  # the candidates from this one on have been in a batch, or had no need to be
WAITING = 4  # the number of splits in its batch
TAKEN = 5  # how many of those it has tried
SPAN = 6  # how far after the first chosen split its own may be

# The fields of ``state``, after ``backtracking.TASK``.
LEVEL = 5  # the current frame
WANTED = 1  # the number of splits to find
HALVES = 2  # as in ``Sides``
STRIDE = 3  # the words that 64 rows of a table take
SPLITS = 4  # the number of splits, with the copies that go on round the circle
MIRRORED = 6  # whether a symmetry swaps the two sides of every split

# The fields of a cell: its entries are those from FIRST up to LAST, and it has ROWS rows,
# which put it in a BUCKET of the sort by size.
# From SIZES on, it has how many of them are on the low side of each split of a batch of halves.
FIRST, LAST, ROWS, BUCKET, SIZES = range(5)

BATCH = 4  # so many candidates are tested together, which shares the work of reading a cell

# These change only the speed.
MOST_PAIRED = 4096  # ``partners`` has a bit for each pair of splits: here, 2 MB a level
_BUCKETS = 32  # of the sort by size: sixteen exact sizes, then one for each power of two


class SetWorker(NamedTuple):
    """One thread's search for a set. The arrays from ``frames`` on have a row per level."""

    state: np.ndarray
    order: np.ndarray  # the caller's number for each split; the least balanced comes first
    pool: np.ndarray  # the table, laid out by ``in_blocks``, then the repacked cells
    scratch: np.ndarray  # for the buckets of ``sort_cells``, or for sixteen counts
    binomials: np.ndarray  # these two are empty, or as ``subsets.py`` says
    excluded: np.ndarray
    frames: np.ndarray
    debts: np.ndarray  # [level, bucket]: as ``pairs.py`` says
    batch: np.ndarray  # [level, 0, i]: a split to try soon; [level, 1, i]: how many ``passed`` has
    passed: np.ndarray  # [level, i, word]: all later candidates that pass with that split, or more
    candidates: np.ndarray  # [level, word]: the splits that may be chosen there
    partners: np.ndarray  # [level, candidate, word]: all later ones that pass with it, or more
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
def _by_balance(sides: Sides, need: int) -> np.ndarray:
    """The splits with ``need`` rows on their smaller side, by its size, from a counting sort."""
    splits, counts = sides.splits, smaller_sides(sides)
    starts, order = np.zeros(sides.size + 2, np.int64), np.empty(splits, np.int64)
    for split in range(splits):
        starts[counts[split] + 1] += 1
    for smaller in range(sides.size):
        starts[smaller + 1] += starts[smaller]
    narrow = starts[need]
    for split in range(splits):
        order[starts[counts[split]]] = split
        starts[counts[split]] += 1
    return order[narrow:]


@kernel
def _with_copies(order: np.ndarray, copies: int) -> np.ndarray:
    """These splits, and then so many of the first ones again."""
    longer = np.empty(len(order) + copies, np.int64)
    for at in range(len(longer)):
        longer[at] = order[at - len(order) if at >= len(order) else at]
    return longer


@kernel
def new_worker(sides: Sides, wanted: int, boundary: int, on_circle: bool, parts: int) -> SetWorker:
    """A search for ``wanted`` >= 1 splits, among 2**wanted rows or more.

    A ``boundary`` above 0 parts the rows beforehand. ``kernels.py`` describes the circle. Of
    so many equal ``parts`` of the splits that may be chosen, it searches the best balanced.
    """
    size, words, order = sides.size, words_for(sides.size), _by_balance(sides, 1 << (wanted - 1))
    order = order[max(0, len(order) - max(wanted, len(order) // parts)) :]
    roots = len(order)
    if on_circle:
        order = _with_copies(order, (wanted - 1) * roots // wanted)
    splits, stride = len(order), row_length(len(order), sides.halves)
    # Any amount of room will do: a cell that does not fit is not repacked.
    pool = in_blocks(sides, order, 3 * words * stride + min(size * stride, 1 << 16) + stride)
    sets = words_for(splits)
    paired = splits if splits <= MOST_PAIRED and wanted > 2 else 0
    most = min(size, 2 << wanted) + 2  # cells: they are disjoint, and double at each level
    worker = SetWorker(
        np.zeros(7, np.int64),
        order,
        pool,
        np.empty(_BUCKETS + 1, np.int64),
        np.empty((0, 0), np.int64),
        np.empty((0, 0), np.uint64),
        np.zeros((wanted, 7), np.int64),
        np.zeros((wanted, _BUCKETS), np.int64),
        np.empty((wanted, 2, BATCH), np.int64),
        np.empty((wanted, BATCH, sets), np.uint64),
        np.zeros((wanted, sets), np.uint64),
        np.empty((wanted, paired, sets), np.uint64),
        np.empty((wanted + 1, most, SIZES + BATCH), np.int64),
        np.empty((wanted, min(size, most * words) + 2), np.int64),
        np.empty((wanted, min(size, most * words) + 9), np.uint64),
    )
    worker.state[WANTED], worker.state[HALVES] = wanted, sides.halves
    worker.state[STRIDE], worker.state[SPLITS] = stride, splits
    for level in range(wanted):
        worker.frames[level, SPAN] = level * roots // wanted if on_circle else roots
    for copy in range(roots, paired):
        fill_first(worker.partners[0, copy], splits)  # a copy is never tested as a first split
    worker.frames[0, TESTED] = roots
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
        cell[FIRST], cell[ROWS], cell[BUCKET] = entry, last - first, part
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
def reach(worker: SetWorker, first_split: int, level: int) -> int:
    """In a list that starts with this split, the split at ``level`` >= 1 comes before this one."""
    return min(worker.state[SPLITS], first_split + worker.frames[np.uint64(level), SPAN] + 1)


@inlined
def cut_cells(worker: SetWorker, level: int) -> int:
    """Cut cells by the chosen split, into as many as the next frame has. Returns the entries."""
    frame, halves, pool = worker.frames[level], worker.state[HALVES], worker.pool
    at, entry = place(frame[CHOSEN], halves), np.uint64(0)
    offsets, masks, cells = worker.offsets[level], worker.masks[level], worker.cells[level]
    new_offsets, new_masks = worker.offsets[level + 1], worker.masks[level + 1]
    for number in range(worker.frames[level + 1, CELLS]):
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
def sort_cells(worker: SetWorker, level: int) -> None:
    """Move the cells just cut to their level, small ones first: those rule out the most."""
    count, buckets = worker.frames[level, CELLS], worker.scratch
    cut, cells = worker.cells[worker.state[WANTED]], worker.cells[level]
    shift = max(0, worker.state[WANTED] - level - 2)
    for bucket in range(len(buckets)):
        buckets[bucket] = 0
    for number in range(count):
        cut[number, BUCKET] = bucket = _bucket(cut[number, ROWS] >> shift)
        buckets[np.uint64(bucket + 1)] += 1
    total = 0
    for bucket in range(_BUCKETS + 1):
        total += buckets[bucket]
        buckets[bucket] = total
    for number in range(count):
        own = np.uint64(cut[number, BUCKET])
        at = np.uint64(buckets[own])
        for field in range(SIZES):
            cells[at, field] = cut[number, field]
        buckets[own] += 1


@hot
def _bucket(rows: int) -> int:
    """A size if it is below 16, and from there on 16, 17, ... for each power of two."""
    return rows if rows < 16 else min(_BUCKETS - 1, 12 + highest_bit(np.uint64(rows)))


@hot
def repack_cells(worker: SetWorker, level: int, first_split: int) -> None:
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
