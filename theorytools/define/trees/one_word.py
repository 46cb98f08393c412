"""The search of ``kernels.py`` for a set of at most 64 rows, which is one word of its table.

Most frames of a search are that small, and here each costs a few vector operations. It tries the
splits in the same order as ``kernels.py``, and so finds the same tree. It cannot be resumed and
does not use the shared memo, so after a fixed amount of work it leaves the set to that search.
"""

import numpy as np

from ...runtime.bitset import ONE, ZERO, popcount
from ...runtime.hashing import home_slot, mix
from ...runtime.jit import hot, inlined
from ...runtime.simd import (
    Vector,
    add_counts,
    added,
    greater,
    greatest,
    lesser,
    load_counts,
    no_counts,
    shifted_up,
    store_counts,
    taken_from,
)
from ...runtime.status import NO, OPEN, YES
from ...solvers.splits import place
from .stack import CALLS, DEPTH, HALVES, IDS, NODE, RECORDS, SPLITS, TreeWorker

MOST_BLOCKS = 1 << 15  # the work allowed, in blocks of eight splits: about 0.1 ms

# A split's *rank* is 2**32 times the size of its smaller side, plus _LAST less its number. So the
# split to try next has the greatest rank. One that has been dropped has rank 0.
_SIZE_BITS, _RANK_BITS, _LAST = np.uint64(32), np.uint64(40), (1 << 32) - 1

# The fields of ``path``: the set that is asked to reach a depth, and the side of its split that
# is still to search, or else 0.
_ROWS, _OTHER = range(2)


@inlined
def _smaller_sides(worker: TreeWorker, table: int, first: int, rows: np.uint64) -> Vector:
    """For eight splits, how many of these rows are on the side that has fewer."""
    if worker.state[HALVES]:
        low = add_counts(no_counts(), worker.pool, table + first, rows)
        return lesser(low, taken_from(low, popcount(rows)))
    low = add_counts(no_counts(), worker.pool, table + 2 * first, rows)
    return lesser(low, add_counts(no_counts(), worker.pool, table + 2 * first + 8, rows))


@inlined
def _rank(worker: TreeWorker, table: int, splits: int, depth: int, rows: np.uint64) -> int:
    """Rank the splits of a new set. Returns the greatest rank."""
    ranks, best = worker.ranks[np.uint64(depth)], no_counts()
    for first in range(0, splits, 8):
        sizes = shifted_up(_smaller_sides(worker, table, first, rows), _SIZE_BITS)
        ranked = added(sizes, taken_from(load_counts(worker.ids, first), _LAST))
        store_counts(ranked, ranks, first)
        best = greater(best, ranked)
    return greatest(best, np.uint64(255))


@inlined
def _drop(worker: TreeWorker, table: int, splits: int, depth: int, rest: np.uint64) -> int:
    """Drop the splits with a side that misses ``rest``. Returns the greatest rank that is left.

    The rows outside ``rest`` have failed, and so does any side among them.
    """
    ranks, best = worker.ranks[np.uint64(depth)], no_counts()
    for first in range(0, splits, 8):
        outside = shifted_up(_smaller_sides(worker, table, first, rest), _RANK_BITS)
        ranked = lesser(outside, load_counts(ranks, first))
        store_counts(ranked, ranks, first)
        best = greater(best, ranked)
    return greatest(best, np.uint64(255))


@inlined
def _slot(worker: TreeWorker, rows: np.uint64) -> np.uint64:
    """Where a set that has failed is kept: its rows, then 8 times the call plus the depth."""
    return np.uint64(home_slot(mix(ZERO, rows), len(worker.failed)))


@hot
def search_word(worker: TreeWorker, level: int) -> tuple[int, int]:
    """YES, NO or OPEN for a frame that has one entry, and the work done."""
    frame, path, pool = worker.frames[level], worker.path, worker.pool
    table, rows, splits = worker.offsets[level, 0], worker.masks[level, 0], frame[SPLITS]
    halves, records, ids = worker.state[HALVES], worker.state[RECORDS], worker.ids[frame[IDS]]
    # Another call has other rows in the same bits, so what it found is not used.
    worker.state[CALLS] += 1
    call, depth, node, work = 8 * worker.state[CALLS], frame[DEPTH], frame[NODE], 0
    top, last = depth, 1 if records else 1 + halves  # among halves any two rows reach depth 1
    while work < MOST_BLOCKS:
        work += 4 + (splits >> 3)
        slot, rank = worker.failed[_slot(worker, rows)], 0
        if slot[0] != rows or slot[1] != np.uint64(call + depth):
            rank = _rank(worker, table, splits, depth, rows)
        # Each side of the root must reach depth - 1, so it needs 2**(depth - 1) rows.
        while rank >> (31 + depth) == 0:
            if depth == top:
                return NO, 8 * work
            if depth > last:
                slot = worker.failed[_slot(worker, rows)]
                slot[0], slot[1] = rows, call + depth
            depth, node, work = depth + 1, node >> 1, work + 4 + (splits >> 3)
            failed, rows = rows, path[np.uint64(depth), _ROWS]
            rank = _drop(worker, table, splits, depth, rows ^ failed)
        split = _LAST - (rank & _LAST)
        if records:
            worker.tree[node] = ids[split]
        if depth > last:
            at = np.uint64(table + place(split, halves))
            low = rows & pool[at]
            high = rows ^ low if halves else rows & pool[at + np.uint64(8)]
            # The smaller side is the likelier to fail.
            swap = popcount(high) < popcount(low)
            here = path[np.uint64(depth)]
            here[_ROWS], here[_OTHER] = rows, low if swap else high
            rows, node, depth = high if swap else low, 2 * node + np.int64(swap), depth - 1
            continue
        # This set reaches its depth, and so does each above it that has no side left to search.
        while depth < top and path[np.uint64(depth) + ONE, _OTHER] == ZERO:
            depth, node = depth + 1, node >> 1
        if depth == top:
            return YES, 8 * work
        above = path[np.uint64(depth) + ONE]
        rows, node = above[_OTHER], node ^ 1
        above[_OTHER] = ZERO
    return OPEN, 8 * work
