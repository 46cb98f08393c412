"""Hashing rows of words, and a hash set of the rows of a table.

The set is an int32 array of *slots*, with open addressing and linear probing. A slot holds the
number of a row of the table, or ``EMPTY``. Rows are compared in full, so a collision costs only
time. One thread may write to it; ``memo`` has the table that threads share.
"""

import numpy as np

from .bitset import ONE, ZERO
from .jit import hot, inlined, kernel

EMPTY = -1

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio, as in Fibonacci hashing
_FINAL = np.uint64(0xD6E8FEB86659FD93)  # odd, so that multiplying by it loses nothing
_HALF = np.uint64(32)


@inlined
def mix(mixed: np.uint64, word: np.uint64) -> np.uint64:
    """A running hash, after one more word."""
    mixed = (mixed ^ word) * _GOLDEN
    return mixed ^ (mixed >> _HALF)


@hot
def digest(key: np.ndarray) -> np.uint64:
    """An odd hash of some words, whose high bits are the good ones."""
    mixed = ZERO
    for word in key:
        mixed = mix(mixed, word)
    return (mixed * _FINAL) | ONE


@inlined
def home_slot(hashed: np.uint64, slots: int) -> np.int64:
    """The high half of a hash, scaled to one of 0, ..., slots - 1 without a division."""
    return np.int64(((hashed >> _HALF) * np.uint64(slots)) >> _HALF)


@kernel
def empty_slots(rows: int) -> np.ndarray:
    """A set with room for so many rows. Two thirds stay empty, which keeps the probes short."""
    return np.full(3 * rows + 1, EMPTY, np.int32)


@inlined
def slot_of_intersection(a: np.ndarray, b: np.ndarray, rows: np.ndarray, slots: np.ndarray) -> int:
    """The slot that has the number of a row equal to ``a & b``, or else the empty one for it."""
    mixed = ZERO
    for word in range(len(a)):
        mixed = mix(mixed, a[word] & b[word])
    slot = home_slot(mixed * _FINAL, len(slots))
    while slots[slot] != EMPTY:
        differing = ZERO
        for word in range(len(a)):
            differing |= (a[word] & b[word]) ^ rows[slots[slot], word]
        if not differing:
            break
        slot = slot + 1 if slot + 1 < len(slots) else np.int64(0)
    return slot


@hot
def slot_of(row: np.ndarray, rows: np.ndarray, slots: np.ndarray) -> int:
    """The slot that has the number of a row equal to this one, or else the empty one for it."""
    return slot_of_intersection(row, row, rows, slots)


@kernel
def slots_for(rows: np.ndarray) -> np.ndarray:
    """The set of these rows. Of equal rows, it has the number of the first."""
    slots = empty_slots(len(rows))
    for number in range(len(rows) - 1, -1, -1):
        slots[slot_of(rows[number], rows, slots)] = number
    return slots
