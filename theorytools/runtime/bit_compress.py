"""Copying the chosen bits of a table's words side by side into fewer words.

It is Warren's "compress" (Hacker's Delight, 7-4), on eight words at a time. Each kept bit
must move down by the number of dropped bits below it. In round k, those move by 2**k whose
distance has bit k set. Which they are depends only on the mask, so it is worked out once for all
the words under that mask.
"""

import numpy as np

from .bitset import ONE, bit, fill_first, popcount, words_for
from .jit import hot, inlined
from .simd import (
    Vector,
    load_counts,
    masked,
    merged,
    shifted_down,
    shifted_up,
    store_counts,
    subtracted,
    toggled,
    word_at,
)

_BY_2, _BY_4, _BY_8, _BY_16, _BY_32 = map(np.uint64, (2, 4, 8, 16, 32))


@inlined
def _moving(masks: Vector, gaps: Vector, step: np.uint64) -> tuple[Vector, Vector, Vector]:
    """Where bits arrive by ``step`` places in this round, and the masks and gaps for the next."""
    # A prefix sum modulo 2. The gaps are ``step`` apart, so a subtraction does its first rounds.
    odd = subtracted(shifted_up(gaps, step), gaps)
    for power in range(6):
        if np.uint64(1 << power) >= step:
            odd = toggled(odd, shifted_up(odd, np.uint64(1 << power)))
    moved = masked(odd, masks)
    arrived = shifted_down(moved, step)
    return arrived, merged(toggled(masks, moved), arrived), toggled(gaps, masked(gaps, odd))


@inlined
def _overwritten(words: Vector, others: Vector, where: np.uint64) -> Vector:
    return toggled(words, masked(toggled(words, others), where))


@inlined
def _move(words: Vector, arrived: np.uint64, step: np.uint64) -> Vector:
    """A bit that moves leaves a copy behind, which is later overwritten or past the end."""
    return _overwritten(words, shifted_down(words, step), arrived)


@hot
def repack(
    pool: np.ndarray,
    offsets: np.ndarray,
    masks: np.ndarray,
    entries: int,
    target: int,
    start: int,
    stride: int,
) -> int:
    """Pack so many entries of a table into rows from ``target`` on. Returns how many they take.

    Entry i is the bits ``masks[i]`` of the row at ``offsets[i]``; the new entries are written over
    them. A row is ``stride`` words, copied from ``start`` on, both multiples of 8. There must be
    room for one more row, and for 7 more masks. Bits outside the new masks are arbitrary.
    """
    done = 0
    for first in range(0, entries, 8):
        kept = load_counts(masks, first)
        m1, rest, gaps = _moving(kept, shifted_up(toggled(kept, ~np.uint64(0)), ONE), ONE)
        m2, rest, gaps = _moving(rest, gaps, _BY_2)
        m4, rest, gaps = _moving(rest, gaps, _BY_4)
        m8, rest, gaps = _moving(rest, gaps, _BY_8)
        m16, rest, gaps = _moving(rest, gaps, _BY_16)
        m32, rest, gaps = _moving(rest, gaps, _BY_32)
        for lane in range(min(8, entries - first)):
            source, low = offsets[first + lane], target + (done >> 6) * stride
            for at in range(start, stride, 8):
                x = _move(load_counts(pool, source + at), word_at(m1, lane), ONE)
                x = _move(x, word_at(m2, lane), _BY_2)
                x = _move(x, word_at(m4, lane), _BY_4)
                x = _move(x, word_at(m8, lane), _BY_8)
                x = _move(x, word_at(m16, lane), _BY_16)
                x = _move(x, word_at(m32, lane), _BY_32)
                # Append the bits to the ``done`` earlier ones. What is over starts the next row.
                raised, earlier = shifted_up(x, np.uint64(done & 63)), load_counts(pool, low + at)
                store_counts(_overwritten(raised, earlier, bit(done) - ONE), pool, low + at)
                store_counts(shifted_down(x, np.uint64(-done & 63)), pool, low + stride + at)
            done += popcount(masks[first + lane])
    fill_first(masks, done)
    for word in range(words_for(done)):
        offsets[word] = target + word * stride
    return words_for(done)
