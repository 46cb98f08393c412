"""Word operations for kernels. Bit i of a set is bit ``i % 64`` of word ``i // 64``.

Numba turns ``uint64`` mixed with a plain literal into a signed number or a float, so words are
combined only with ``ZERO``, ``ONE`` and other ``uint64`` values.
"""

from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from .jit import hot, kernel
from .simd import Intrinsic

ZERO = np.uint64(0)
ONE = np.uint64(1)


@intrinsic
def popcount(_: object, word: types.Type) -> Intrinsic:
    """The number of set bits, as an int64."""
    return types.int64(types.uint64), lambda c, builder, s, args: builder.ctpop(args[0])


@intrinsic
def lowest_bit(_: object, word: types.Type) -> Intrinsic:
    """The position of the lowest set bit, as an int64; 64 for an empty word."""

    def build(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return builder.cttz(args[0], context.get_constant(types.boolean, False))

    return types.int64(types.uint64), build


@intrinsic
def highest_bit(_: object, word: types.Type) -> Intrinsic:
    """The position of the highest set bit, as an int64; -1 for an empty word."""

    def build(context: Any, builder: Any, _: Any, args: Any) -> Any:
        zeros = builder.ctlz(args[0], context.get_constant(types.boolean, False))
        return builder.sub(context.get_constant(types.int64, 63), zeros)

    return types.int64(types.uint64), build


@hot
def bit(position: int) -> np.uint64:
    """The word that has just the bit of this position."""
    return ONE << np.uint64(position & 63)


@hot
def words_for(bits: int) -> int:
    return (bits + 63) >> 6


@hot
def fill_first(mask: np.ndarray, count: int) -> None:
    """Write the set of 0, ..., count - 1 into as many words as it needs."""
    for word in range(count >> 6):
        mask[word] = ~ZERO
    if count & 63:
        mask[count >> 6] = bit(count) - ONE


@hot
def count_within(table: np.ndarray, width: int, mask: np.ndarray, counts: np.ndarray) -> None:
    """The size of each of ``width`` sets within ``mask``.

    Word w of set i is ``table[w * width + i]``, so that the inner loop runs on vectors.
    """
    for column in range(width):
        counts[column] = 0
    for word in range(len(mask)):
        kept = mask[word]
        if kept:
            row = table[word * width :]
            for column in range(width):
                counts[column] += popcount(row[column] & kept)


@hot
def _transpose(block: np.ndarray) -> None:
    """Exchange bit i of word j with bit j of word i, in 64 words (Hacker's Delight, 7-3)."""
    half, low = 32, np.uint64(0xFFFFFFFF)
    for _ in range(6):
        for start in range(0, 64, 2 * half):
            for word in range(start, start + half):
                moved = ((block[word] >> np.uint64(half)) ^ block[word + half]) & low
                block[word] ^= moved << np.uint64(half)
                block[word + half] ^= moved
        half >>= 1
        low ^= low << np.uint64(half)


@kernel
def transposed(sets: np.ndarray) -> np.ndarray:
    """For each bit of a row of words, the set of rows that have it."""
    height, words = sets.shape
    turned, block = np.empty((64 * words, words_for(height)), np.uint64), np.empty(64, np.uint64)
    for part in range(words_for(height)):
        for word in range(words):
            for at in range(64):
                block[at] = sets[64 * part + at, word] if 64 * part + at < height else ZERO
            _transpose(block)
            for at in range(64):
                turned[64 * word + at, part] = block[at]
    return turned


def to_words(members: int, words: int) -> np.ndarray:
    """A Python integer's bits as an array of words."""
    return np.frombuffer(bytearray(members.to_bytes(8 * words, "little")), "<u8")


def from_words(words: np.ndarray) -> int:
    return int.from_bytes(words.astype("<u8").tobytes(), "little")
