"""Word operations for kernels. Bit i of a set is bit ``i % 64`` of word ``i // 64``.

Numba turns ``uint64`` mixed with a plain literal into a signed number or a float, so words are
combined only with ``ZERO``, ``ONE`` and other ``uint64`` values.
"""

from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from .jit import hot, kernel
from .simd import Intrinsic, load_counts, masked, shifted_down, shifted_up, store_counts, toggled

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
def _transpose(blocks: np.ndarray) -> None:
    """Exchange bit i of word j with bit j of word i, in 64 words (Hacker's Delight, 7-3).

    It does so for eight blocks at once. Word j of block b is ``blocks[8 * j + b]``.
    """
    half, low = 32, np.uint64(0xFFFFFFFF)
    for _ in range(6):
        for start in range(0, 64, 2 * half):
            for word in range(start, start + half):
                one, two = load_counts(blocks, 8 * word), load_counts(blocks, 8 * (word + half))
                moved = masked(toggled(shifted_down(one, np.uint64(half)), two), low)
                store_counts(toggled(one, shifted_up(moved, np.uint64(half))), blocks, 8 * word)
                store_counts(toggled(two, moved), blocks, 8 * (word + half))
        half >>= 1
        low ^= low << np.uint64(half)


@kernel
def transposed(sets: np.ndarray) -> np.ndarray:
    """For each bit of a row of words, the set of rows that have it."""
    height, words = sets.shape
    turned, blocks = np.empty((64 * words, words_for(height)), np.uint64), np.empty(512, np.uint64)
    for part in range(words_for(height)):
        for first in range(0, words, 8):
            for block in range(min(8, words - first)):
                for at in range(64):
                    row = 64 * part + at
                    word = sets[np.uint64(row), np.uint64(first + block)] if row < height else ZERO
                    blocks[np.uint64(8 * at + block)] = word
            _transpose(blocks)
            for block in range(min(8, words - first)):
                for at in range(64):
                    word = blocks[np.uint64(8 * at + block)]
                    turned[np.uint64(64 * (first + block) + at), np.uint64(part)] = word
    return turned


def to_words(members: int, words: int) -> np.ndarray:
    """A Python integer's bits as an array of words."""
    return np.frombuffer(bytearray(members.to_bytes(8 * words, "little")), "<u8")


def from_words(words: np.ndarray) -> int:
    return int.from_bytes(words.astype("<u8").tobytes(), "little")
