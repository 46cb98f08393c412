"""What a new frame learns from its parent's counts, in a table of halves.

There the two sides of a split share out their parent's rows, so the counts of one side give those
of the other, and a side's count says whether it is the smaller.

A set *fails plainly* at depth d if every side with under half of its rows fails at d - 1. In a
random class nearly all failures are plain, and a set that k sides cut out is met below each of
its k parents. ``drop_refuted`` leaves it to the first of them.
"""

import numpy as np

from ...runtime.bitset import ONE, ZERO, lowest_bit, words_for
from ...runtime.jit import inlined
from ...runtime.simd import (
    Vector,
    added,
    greater,
    lesser,
    load_counts,
    no_counts,
    reaching,
    shifted_up,
    subtracted,
    taken_from,
    word_at,
)
from .stack import DEPTH, PLAIN_LOW, SIZE, SPLITS, TO_TRY, TreeWorker


@inlined
def _slack(low: Vector, size: int, need: int) -> Vector:
    """For eight splits, how many rows the smaller side must lose to be under ``need``."""
    return greater(subtracted(lesser(low, taken_from(low, size)), need - 1), no_counts())


@inlined
def other_looks_weaker(worker: TreeWorker, level: int) -> bool:
    """Whether the other side of the parent's split is likelier to fail than this frame's set.

    It is a guess, which changes only the order of the search: the weaker side has less slack,
    summed over its splits. That is right far more often than size alone.
    """
    frame, counts, above = worker.frames[level], worker.counts[level], worker.counts[level - 1]
    size, need, leads = frame[SIZE], 1 << (frame[DEPTH] - 1), no_counts()
    other_size = worker.frames[level - 1, SIZE] - size
    for first in range(0, frame[SPLITS], 8):
        low = load_counts(counts, 2 * first)
        other = _slack(subtracted(load_counts(above, 2 * first), low), other_size, need)
        leads = added(leads, subtracted(_slack(low, size, need), other))
    lead = np.int64(0)
    for lane in range(8):
        lead += np.int64(word_at(leads, lane))
    return bool(lead > 0)


@inlined
def drop_refuted(worker: TreeWorker, level: int) -> None:
    """Drop a new frame's splits whose smaller side has failed below a sibling.

    Let S be this frame's set, asked to reach d, and let B be a side of its parent that fails
    plainly at d. Then S & B is a side of B. If it has under half of B's rows, it fails at d - 1.
    """
    frame, counts, above = worker.frames[level], worker.counts[level], worker.counts[level - 1]
    for high in range(2):
        for word in range(words_for(frame[SPLITS])):
            plain, refuted = worker.sets[level - 1, PLAIN_LOW + high, word], ZERO
            rest = plain & worker.sets[level, TO_TRY, word]
            while rest:
                shift = lowest_bit(rest) & ~7
                rest &= ~(np.uint64(255) << np.uint64(shift))
                at = 2 * (64 * word + shift) + 8 * high
                twice = shifted_up(load_counts(counts, at), ONE)
                # It must be under half of S too, so that S can still fail plainly.
                under = lesser(
                    subtracted(load_counts(above, at), twice), taken_from(twice, frame[SIZE])
                )
                refuted |= reaching(under, 1) << np.uint64(shift)
            worker.sets[level, TO_TRY, word] &= ~(refuted & plain)
