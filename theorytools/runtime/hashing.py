"""A hash set of the rows of a table of words. Rows are compared in full."""

import numpy as np

from .bitset import ZERO
from .jit import hot, kernel
from .memo import digest


@hot
def _slot_of(row: np.ndarray, rows: np.ndarray, slots: np.ndarray) -> int:
    """Where ``slots`` has the number of a row equal to this one, or else where it would go."""
    slot = np.int64(((digest(row) >> np.uint64(32)) * np.uint64(len(slots))) >> np.uint64(32))
    while slots[slot] >= 0:
        differing = ZERO
        for word in range(len(row)):
            differing |= row[word] ^ rows[slots[slot], word]
        if not differing:
            break
        slot = slot + 1 if slot + 1 < len(slots) else np.int64(0)
    return slot  # type: ignore[return-value]


@kernel
def slots_for(rows: np.ndarray) -> np.ndarray:
    """The number of the first row of each kind, at its slot, and -1 at the other slots."""
    slots = np.full(3 * len(rows) + 1, -1, np.int32)
    for number in range(len(rows) - 1, -1, -1):
        slots[_slot_of(rows[number], rows, slots)] = number
    return slots


@hot
def all_among(others: np.ndarray, rows: np.ndarray, slots: np.ndarray) -> bool:
    found = 0
    while found < len(others) and slots[_slot_of(others[found], rows, slots)] >= 0:
        found += 1
    return found == len(others)
