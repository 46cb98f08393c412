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
    toggled,
    word_at,
)

_BY_2, _BY_4, _BY_8, _BY_16, _BY_32 = map(np.uint64, (2, 4, 8, 16, 32))


@inlined
def _moving(masks: Vector, gaps: Vector, step: np.uint64) -> tuple[Vector, Vector, Vector]:
    """The bits that move ``step`` places in this round, and the masks and gaps for the next."""
    odd = gaps
    for power in range(6):  # a prefix sum modulo 2
        odd = toggled(odd, shifted_up(odd, np.uint64(1 << power)))
    moved = masked(odd, masks)
    return moved, _move(masks, moved, step), toggled(gaps, masked(gaps, odd))


@inlined
def _move(words: Vector, moved: Vector, step: np.uint64) -> Vector:
    moving = masked(words, moved)
    return merged(toggled(words, moving), shifted_down(moving, step))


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
    room for one more row, and for 7 more masks.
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
            source, mask = offsets[first + lane], masks[first + lane]
            low, shift = target + (done >> 6) * stride, np.uint64(done & 63)
            for at in range(start, stride, 8):
                x = _move(masked(load_counts(pool, source + at), mask), word_at(m1, lane), ONE)
                x = _move(x, word_at(m2, lane), _BY_2)
                x = _move(x, word_at(m4, lane), _BY_4)
                x = _move(x, word_at(m8, lane), _BY_8)
                x = _move(x, word_at(m16, lane), _BY_16)
                x = _move(x, word_at(m32, lane), _BY_32)
                # Append the bits to the ``done`` earlier ones. What is over starts the next row,
                # by two shifts, since one of 64 places is undefined.
                earlier = masked(load_counts(pool, low + at), bit(done) - ONE)
                store_counts(merged(earlier, shifted_up(x, shift)), pool, low + at)
                over = shifted_down(shifted_down(x, ONE), np.uint64(63) - shift)
                store_counts(over, pool, low + stride + at)
            done += popcount(mask)
    fill_first(masks, done)
    for word in range(words_for(done)):
        offsets[word] = target + word * stride
    return words_for(done)
