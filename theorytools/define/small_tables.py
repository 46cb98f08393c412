"""The most shattered splits, or the deepest tree of splits, of many small tables in one call.

With at most 64 rows a set is one word, and setting up a general search would cost far more than
the answer. So these searches keep no memo and allocate nothing for a table, and soon give up.
Both are plain backtracking, and pass over a split only if a side has too few rows for the leaves
or patterns that must lie in it. A table that they give up on goes to the general kernel, with a
budget, and if that runs out too its value is ``HARD``.
"""

from functools import partial

import numpy as np

from ..runtime.bitset import ONE, ZERO, highest_bit, popcount
from ..runtime.jit import inlined, kernel
from ..runtime.status import HARD, NO, OPEN, YES
from ..solvers.splits import gap_splits, pack_sides
from .shattered_sets.kernels import quick_answer
from .trees.kernels import quick_depth

MOST_SPLITS = 256  # so that ``words`` takes 5 KB, and stays in the processor's first cache

# The work allowed for one question: steps of a search here, and word operations of the general
# kernels. Nothing can interrupt a batch, so each is small. They never change a value.
WORD_BUDGET, SET_BUDGET, TREE_BUDGET = 1 << 12, 1 << 20, 1 << 18

# The parts of ``words``: each split's low side, its high side, and the sets of a search. Level k
# has its sets from SETS + 2**k on, and 64 rows allow no level past 6.
LOW, HIGH, SETS, END = 0, MOST_SPLITS, 2 * MOST_SPLITS, 2 * MOST_SPLITS + 128


@inlined
def _halves(codes: np.ndarray, first: int, size: int, words: np.ndarray) -> int:
    """Write the sides of each column of 0s and 1s that has both. Returns how many there are."""
    count, everything = ZERO, ~ZERO >> np.uint64(64 - size)
    for column in range(np.uint64(codes.shape[1])):
        high = ZERO
        for row in range(np.uint64(first), np.uint64(first + size)):
            high = high + high + np.uint64(codes[row, column])
        words[count], words[count + np.uint64(HIGH)] = everything ^ high, high
        count += np.uint64((high != ZERO) & (high != everything))
    return np.int64(count)  # type: ignore[return-value]


@inlined
def _gaps(codes: np.ndarray, first: int, size: int, above: np.ndarray, words: np.ndarray) -> int:
    """Write the sides of the ``gap_splits``. Returns how many there are."""
    count, top, reaching = 0, len(above), words[SETS:]  # the rows with a code or a higher one
    for column in range(codes.shape[1]):
        for code in range(top + 1):
            reaching[code] = ZERO
        for row in range(size):
            code = codes[first + row, column]
            if code >= 0:
                reaching[code] |= ONE << np.uint64(row)
        for code in range(top - 2, -1, -1):
            reaching[code] |= reaching[code + 1]
        previous = ZERO
        # Of the splits with one high side, the first from the top has the largest low side.
        for code in range(top - 2, -1, -1):
            high = reaching[above[code]]
            if high != previous and reaching[code] != reaching[code + 1]:
                words[LOW + count], words[HIGH + count] = reaching[0] ^ reaching[code + 1], high
                count, previous = count + 1, high
    return count


@inlined
def _has_set(words: np.ndarray, splits: int, wanted: int, chosen: np.ndarray) -> int:
    """Whether ``wanted`` >= 1 splits are shattered: YES, NO or OPEN."""
    level, split, budget = 0, 0, WORD_BUDGET
    while budget > 0:
        if split > splits - wanted + level:  # too few splits are left to complete the set
            if level == 0:
                return NO
            level -= 1
            split = chosen[level] + 1
            continue
        low, high = words[np.uint64(LOW + split)], words[np.uint64(HIGH + split)]
        need, cell = 1 << (wanted - level - 1), 1 << level
        while cell < 2 << level:
            rows = words[np.uint64(SETS + cell)]
            if min(popcount(rows & low), popcount(rows & high)) < need:
                break
            words[np.uint64(SETS + 2 * cell)] = rows & low
            words[np.uint64(SETS + 2 * cell + 1)] = rows & high
            cell += 1
        if cell == 2 << level:
            if level + 1 == wanted:
                return YES
            chosen[level] = split
            level += 1
        split, budget = split + 1, budget - 1
    return OPEN


@inlined
def _has_tree(words: np.ndarray, splits: int, wanted: int, halves: bool, chosen: np.ndarray) -> int:
    """Whether a tree has depth ``wanted`` >= 1. Node i has the children 2i and 2i + 1."""
    node, depth, split, budget = 1, wanted, 0, WORD_BUDGET
    while budget > 0:
        rows, need, budget = words[np.uint64(SETS + node)], 1 << (depth - 1), budget - 4
        low = high = ZERO
        while split < splits:
            low, high = rows & words[np.uint64(LOW + split)], rows & words[np.uint64(HIGH + split)]
            if min(popcount(low), popcount(high)) >= need:
                break
            split, budget = split + 1, budget - 1
        if split == splits:
            if node == 1:
                return NO
            node, depth = node >> 1, depth + 1
            split = chosen[node] + 1
        elif depth > 1 + halves:  # among halves any two rows reach depth 1
            # The smaller side is the likelier to fail.
            low, high = (low, high) if popcount(low) <= popcount(high) else (high, low)
            words[np.uint64(SETS + 2 * node)], words[np.uint64(SETS + 2 * node + 1)] = low, high
            chosen[node] = split
            node, depth, split = 2 * node, depth - 1, 0
        else:
            # This node is done, and so is the parent of each second child. Go on to a sibling.
            while node & 1:
                node, depth = node >> 1, depth + 1
            if node == 0:
                return YES
            node, split = node + 1, 0
    return OPEN


@kernel
def word_values(
    trees: bool,
    codes: np.ndarray,
    starts: np.ndarray,
    above: np.ndarray,
    halves: bool,
    values: np.ndarray,
) -> int:
    """Fill in ``values`` as far as one word goes. Returns how many are left ``HARD``."""
    words, chosen = np.empty(END, np.uint64), np.empty(64, np.int64)
    hard, top = 0, len(above)
    for number in range(len(values)):
        first, size = starts[number], starts[number + 1] - starts[number]
        wanted, answer = min(size, 1) - 1, YES  # right for no row, and for one
        if size > 64 or top > 64 or codes.shape[1] * (min(top, size) - 1) > MOST_SPLITS:
            answer = OPEN
        elif size > 1:
            if halves:
                splits = _halves(codes, first, size, words)
            else:
                splits = _gaps(codes, first, size, above, words)
            words[SETS + 1] = ~ZERO
            # Ask downwards from the bound by counting, which a small table often meets.
            wanted = min(highest_bit(np.uint64(size)), splits)
            while wanted > 0:
                if trees:
                    answer = _has_tree(words, splits, wanted, halves, chosen)
                else:
                    answer = _has_set(words, splits, wanted, chosen)
                if answer != NO:
                    break
                wanted -= 1
        values[number] = HARD if answer == OPEN else wanted
        hard += answer == OPEN
    return hard


@kernel
def _general_size(rows: np.ndarray, above: np.ndarray, halves: bool) -> int:
    sides = pack_sides(rows, gap_splits(rows, above), halves)
    # Ask downwards from the bound by counting. Each question costs a worker, and this needs fewer.
    wanted, answer = min(highest_bit(np.uint64(sides.size)), sides.splits) + 1, NO
    while answer == NO and wanted > 0:
        wanted -= 1
        answer = quick_answer(sides, wanted, np.int64(0), np.int64(SET_BUDGET))
    return wanted if answer == YES else -1 if answer == NO else HARD


@kernel
def _general_depth(rows: np.ndarray, above: np.ndarray, halves: bool) -> int:
    sides = pack_sides(rows, gap_splits(rows, above), halves)
    return quick_depth(sides, np.int64(TREE_BUDGET))


def _values(
    trees: bool, codes: np.ndarray, starts: np.ndarray, above: np.ndarray, halves: bool
) -> np.ndarray:
    """For each stretch of rows, the depth or the size that its ``gap_splits`` reach, or HARD."""
    values = np.empty(len(starts) - 1, np.int64)
    if word_values(trees, codes, starts, above, halves, values):
        general = _general_depth if trees else _general_size
        for number in (values == HARD).nonzero()[0].tolist():
            values[number] = general(codes[starts[number] : starts[number + 1]], above, halves)
    return values


quick_sizes, quick_depths = partial(_values, False), partial(_values, True)
