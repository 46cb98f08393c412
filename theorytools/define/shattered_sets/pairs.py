"""Which pairs of a frame's candidates can both be chosen, as ``kernels.py`` defines it.

With k splits missing after the pair, it must cut each cell into four parts of 2**k rows or more.
A batch of four candidates is tested against a block of eight later ones at once. The 32 pairs are
the bits of a word, with a byte for each of the batch.

Only the test of the last two splits decides that a set is shattered, and it reads every cell. An
earlier test merely prunes, so it is sound to leave cells out of it. It leaves out the sizes of cell
that seldom fail a pair: each size has a *debt*, which rises for each pair that it tests and falls
for each that it fails. A size too deep in debt is passed over, which slowly pays the debt off.
"""

import numpy as np

from ...runtime.bitset import (
    ONE,
    ZERO,
    bit,
    highest_bit,
    lowest_bit,
    popcount,
)
from ...runtime.jit import inlined
from ...runtime.simd import (
    Vector,
    add_counts,
    added,
    counted,
    lesser,
    load_counts,
    masked,
    no_counts,
    reaching,
    store_counts,
    subtracted,
    taken_from,
)
from ...solvers.splits import place
from .cells import (
    BATCH,
    BUCKET,
    CELLS,
    CHOSEN,
    FIRST,
    HALVES,
    LAST,
    ROWS,
    SIZES,
    TAKEN,
    TESTED,
    WAITING,
    WANTED,
    SetWorker,
    reach,
)
from .subsets import is_remembered, last_row

# These change only the speed.
_FAILURE_WORTH = 64  # a size of cell is worth testing if it fails one in so many pairs
_MOST_DEBT = 4096  # sixteen full blocks with no failure
_CLIQUE_STEPS = 8  # a step is far cheaper than testing a candidate in the cells

_BYTE = np.uint64(255)


@inlined
def previous(candidates: np.ndarray, split: int) -> int:
    """The last candidate before this split, or -1."""
    for word in range(min(split >> 6, len(candidates) - 1), -1, -1):
        before = candidates[word] & (bit(split) - ONE) if word == split >> 6 else candidates[word]
        if before:
            return 64 * word + highest_bit(before)
    return -1


@inlined
def _wide(both: Vector, lows: Vector, size: int, rows: int, need: int) -> np.uint64:
    """Which of eight halves cut ``rows`` rows into four parts of ``need`` with one more.

    Their low sides have ``lows`` of the rows, its low side has ``size``, and they share ``both``.
    """
    only_theirs = subtracted(lows, both)
    others = lesser(taken_from(both, size), taken_from(only_theirs, rows - size))
    return reaching(lesser(lesser(both, only_theirs), others), need)


@inlined
def _count_batch(worker: SetWorker, level: int, cell: np.ndarray) -> None:
    """Fill in a cell's SIZES for a batch of halves."""
    pool, offsets, masks = worker.pool, worker.offsets[level], worker.masks[level]
    splits, sizes = worker.batch[level, 0], worker.scratch
    window = _window(splits[0])
    earlier = later = no_counts()
    for entry in range(np.uint64(cell[FIRST]), np.uint64(cell[LAST])):
        earlier = add_counts(earlier, pool, offsets[entry] + window, masks[entry])
        later = add_counts(later, pool, offsets[entry] + window + 8, masks[entry])
    store_counts(earlier, sizes, 0)
    store_counts(later, sizes, 8)
    for number in range(BATCH):
        cell[SIZES + number] = sizes[np.uint64(splits[number] - window)]


@inlined
def _passing_halves(
    worker: SetWorker, level: int, cell: np.ndarray, first: int, need: int
) -> np.uint64:
    """The pairs that pass in a cell, for the block of halves that starts at ``first``."""
    pool, offsets, masks = worker.pool, worker.offsets[level], worker.masks[level]
    splits = worker.batch[level, 0]
    a, b, c, d = splits[0], splits[1], splits[2], splits[3]
    with_a = with_b = with_c = with_d = lows = no_counts()
    for entry in range(np.uint64(cell[FIRST]), np.uint64(cell[LAST])):
        at, mask = offsets[entry], masks[entry]
        low = masked(load_counts(pool, at + first), mask)
        lows = added(lows, counted(low))
        with_a = added(with_a, counted(masked(low, pool[np.uint64(at + a)])))
        with_b = added(with_b, counted(masked(low, pool[np.uint64(at + b)])))
        with_c = added(with_c, counted(masked(low, pool[np.uint64(at + c)])))
        with_d = added(with_d, counted(masked(low, pool[np.uint64(at + d)])))
    rows = cell[ROWS]
    return (
        _wide(with_a, lows, cell[SIZES], rows, need)
        | _wide(with_b, lows, cell[SIZES + 1], rows, need) << np.uint64(8)
        | _wide(with_c, lows, cell[SIZES + 2], rows, need) << np.uint64(16)
        | _wide(with_d, lows, cell[SIZES + 3], rows, need) << np.uint64(24)
    )


@inlined
def _window(split: int) -> int:
    """The start of the two blocks that hold a batch whose last split this is."""
    return max(0, (split & ~7) - 8)


@inlined
def _passing(
    worker: SetWorker, level: int, cell: np.ndarray, first: int, need: int, pairs: np.uint64
) -> np.uint64:
    """Those of these pairs that pass in a cell, for the block that starts at ``first``."""
    if worker.state[HALVES]:
        return pairs & _passing_halves(worker, level, cell, first, need)
    pool, offsets, masks = worker.pool, worker.offsets[level], worker.masks[level]
    rest, last = pairs, np.uint64(cell[LAST])
    while rest:
        shift = np.uint64(lowest_bit(rest) & ~7)
        failing, rest = rest & (_BYTE << shift), rest & ~(_BYTE << shift)
        chosen = place(worker.batch[level, 0, shift >> np.uint64(3)], 0)
        low_low = low_high = high_low = high_high = no_counts()
        done = np.uint64(cell[FIRST])
        # A large cell is left as soon as the whole block has passed.
        while failing and done < last:
            start, done = done, min(done + np.uint64(8), last)
            for entry in range(start, done):
                at = offsets[entry] + 2 * first
                low = masks[entry] & pool[np.uint64(offsets[entry] + chosen)]
                high = masks[entry] & pool[np.uint64(offsets[entry] + chosen + 8)]
                low_low = add_counts(low_low, pool, at, low)
                low_high = add_counts(low_high, pool, at + 8, low)
                high_low = add_counts(high_low, pool, at, high)
                high_high = add_counts(high_high, pool, at + 8, high)
            least = lesser(lesser(low_low, low_high), lesser(high_low, high_high))
            failing &= ~(reaching(least, need) << shift)
        pairs ^= failing
    return pairs


@inlined
def _keep_partners(worker: SetWorker, level: int, number: int) -> None:
    """Write down what has passed with a split of the batch, if there is a table for that."""
    if worker.partners.shape[1]:
        partners = worker.partners[level, np.uint64(worker.batch[level, 0, number])]
        for word in range(np.uint64(len(partners))):
            partners[word] = worker.passed[level, number, word]
        if is_remembered(worker, level):
            row = np.uint64(last_row(worker, level, level) - worker.batch[level, 0, number])
            for word in range(np.uint64(len(partners))):
                worker.excluded[row, word] = ~partners[word]


@inlined
def _fill_batch(worker: SetWorker, level: int, missing: int) -> int:
    """Take the next candidates that have ``missing`` later ones to go with. Returns the work."""
    frame, candidates = worker.frames[level], worker.candidates[level]
    splits, lefts = worker.batch[level, 0], worker.batch[level, 1]
    inherits, count, work = level > 0 and worker.partners.shape[1] > 0, 0, 0
    while count < BATCH:
        split = previous(candidates, frame[TESTED])
        if split < (_window(splits[0]) if count else 0):
            break
        frame[TESTED], splits[count] = split, split
        # The child's candidates come after this split, and passed with it in the parent's cells.
        passed, left = worker.passed[level, count], 0
        end = 64 * len(passed) if level else reach(worker, split, missing)
        for word in range(len(passed)):
            later = candidates[word] if word >= split >> 6 else ZERO
            if word == split >> 6:
                later &= ~(bit(split) - ONE) << ONE
            if word >= end >> 6:
                later &= bit(end) - ONE if word == end >> 6 else ZERO
            if inherits:
                later &= worker.partners[level, np.uint64(split), word]
            passed[word] = later
            left += popcount(later)
        lefts[count], work = left, work + 100 + 8 * len(passed)
        if left < missing:
            _keep_partners(worker, level, count)
        else:
            count += 1
    frame[WAITING], frame[TAKEN] = count, 0
    for unused in range(count, BATCH if count else 0):
        splits[unused], lefts[unused] = splits[0], 0
    return work


@inlined
def next_batch(worker: SetWorker, level: int) -> int:
    """Give a frame its next batch, which is empty if there is none. Returns the work done.

    A split is left untested with the others once fewer of them are left than are missing.
    """
    frame, cells, passed = worker.frames[level], worker.cells[level], worker.passed[level]
    missing, lefts = worker.state[WANTED] - level - 1, worker.batch[level, 1]
    need, work = 1 << (missing - 1), _fill_batch(worker, level, missing)
    debts = worker.debts[level]
    uncounted = np.uint64(0)  # the first cell without SIZES for this batch
    if not frame[WAITING]:
        return work
    root = worker.frames[0, CHOSEN] if level else worker.batch[0, 0, 0]  # or the last of four
    next_end, end = reach(worker, root, level + 1), reach(worker, root, level + missing)
    for first in range(frame[TESTED] & ~7, end, 8):
        if next_end <= first < next_end + 8:  # all that could be chosen next have been tested
            for number in range(BATCH):
                if lefts[number] and previous(passed[number], next_end) < 0:
                    lefts[number] = 0
        word, shift = np.uint64(first >> 6), np.uint64(first & 63)
        pairs, fewest = ZERO, missing
        for number in range(BATCH):
            block = (passed[number, word] >> shift) & (_BYTE if lefts[number] >= missing else ZERO)
            pairs |= block << np.uint64(8 * number)
            needed = missing - lefts[number] + popcount(block) if block else missing
            fewest = min(fewest, max(1, needed))
        if not pairs:
            continue
        passing, work = pairs, work + 64
        for cell in range(np.uint64(frame[CELLS])):
            bucket, before = np.uint64(cells[cell, BUCKET]), popcount(passing)
            if missing > 1 and debts[bucket] > _MOST_DEBT:
                debts[bucket] -= 1
                break  # the later cells are larger still
            if cell == uncounted and worker.state[HALVES]:
                _count_batch(worker, level, cells[cell])
                uncounted += ONE
            passing = _passing(worker, level, cells[cell], first, need, passing)
            work += 32 * (cells[cell, LAST] - cells[cell, FIRST] + 4)
            if missing > 1:
                debts[bucket] += 16 * (before - _FAILURE_WORTH * (before - popcount(passing)))
            # Stop once no pair is left, or too few for any of the batch.
            if popcount(passing) < fewest:
                break
        for number in range(BATCH):
            failed = ((pairs ^ passing) >> np.uint64(8 * number)) & _BYTE
            passed[number, word] ^= failed << shift
            lefts[number] -= popcount(failed)
    for number in range(frame[WAITING]):
        _keep_partners(worker, level, number)
    return work


@inlined
def may_have_clique(worker: SetWorker, level: int, missing: int) -> bool:
    """Whether ``missing`` of the next frame's candidates may all be partners of each other.

    Those that complete a set are. The candidates of the deeper frames serve as a stack, and it
    gives up with True after a few steps for each candidate.
    """
    stack, partners = worker.candidates[level + 1 :], worker.partners[level + 1]
    depth, words, steps, root = 1, stack.shape[1], 0, worker.frames[0, CHOSEN]
    for word in range(words):
        stack[1, word] = stack[0, word]
        steps += _CLIQUE_STEPS * popcount(stack[0, word])
    # ``stack[k]`` has the choices that are left for the k-th member.
    while depth and steps:
        word = 0
        while word < words and not stack[np.uint64(depth), word]:
            word += 1
        choices, count = stack[np.uint64(depth)], 0
        split = 64 * word + (lowest_bit(choices[word]) if word < words else 0)
        if split >= reach(worker, root, level + depth):
            depth -= 1
            continue
        later = partners[np.uint64(split)]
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
