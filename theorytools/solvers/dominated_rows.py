"""Leaving out rows of a table that no shattered tree or set needs.

A row is *dominated* by another that is on every side that it is on, and can so stand in for it.
Among ``gap_splits``, a code that is on no high side of its column loses no side by falling, and
one on no low side loses none by rising. So a row is dropped if one such step gives another row.
Codes step away from the middle and never back, so a chain of steps ends in a row that is kept.

In a smooth class that is most rows, and with fewer rows the searches' counting bounds cut sooner.
"""

import numpy as np

from ..core.storage import Dense, scramble
from ..runtime.hashing import EMPTY, empty_slots, home_slot
from ..runtime.jit import inlined, kernel
from .splits import COLUMN, HIGH_FIRST, HIGH_LAST, LOW_LAST

# These change only the speed.
FEWEST_ROWS = 1 << 9  # a search among fewer is quick as it is
MOST_CELLS = 1 << 24  # nothing can interrupt the pass, which here takes a tenth of a second
_SAMPLE = 64  # it goes on only if at least one in eight of so many rows is dominated


def without_dominated(codes: np.ndarray, splits: np.ndarray) -> np.ndarray:
    """Some of these distinct rows, which shatter all that they do with these ``gap_splits``."""
    if len(codes) < FEWEST_ROWS or codes.size > MOST_CELLS:
        return codes
    weights = scramble(np.arange(codes.shape[1]))
    sums = Dense(codes).weighted_sums(weights).view(np.uint64)
    kept = _undominated(codes, splits, weights, sums)
    return codes if len(kept) == len(codes) else codes.take(kept, axis=0)


@inlined
def _slot(sought: np.uint64, sums: np.ndarray, slots: np.ndarray) -> int:
    """The slot of a row with this sum, or else the empty one for it."""
    slot = home_slot(sought, len(slots) - len(sums))  # the spare slots spare it wrapping around
    while slots[slot] != EMPTY and sums[slots[slot]] != sought:
        slot += 1
    return slot


@inlined
def _is_step(codes: np.ndarray, row: int, other: int, column: int, step: int) -> bool:
    """Whether the other row is this one, with ``step`` added in one column."""
    same = True
    for at in range(codes.shape[1]):
        same &= codes[other, at] == codes[row, at] + (step if at == column else 0)
    return same


@inlined
def _is_dominated(
    codes: np.ndarray,
    row: int,
    ends: np.ndarray,
    weights: np.ndarray,
    sums: np.ndarray,
    slots: np.ndarray,
) -> bool:
    for column in range(codes.shape[1]):
        code = codes[row, column]
        if 0 < code < ends[column, 0]:
            step, sought = -1, sums[row] - weights[column]
        elif ends[column, 1] < code < ends[column, 2]:
            step, sought = 1, sums[row] + weights[column]
        else:
            continue
        other = slots[_slot(sought, sums, slots)]
        if other != EMPTY and _is_step(codes, row, other, column, step):
            return True
    return False


@kernel
def _undominated(
    codes: np.ndarray, splits: np.ndarray, weights: np.ndarray, sums: np.ndarray
) -> np.ndarray:
    """The rows to keep. ``sums`` has the codes times the ``weights``, which is a hash."""
    height, width = codes.shape
    # For each column: the codes below the first fall, and those between the other two rise.
    ends = np.zeros((width, 3), np.int64)
    for number in range(len(splits)):
        split, end = splits[number], ends[splits[number, COLUMN]]
        end[0] = end[0] or split[HIGH_FIRST]  # a column's splits come from the lowest up
        end[1], end[2] = max(split[LOW_LAST], end[0] - 1), split[HIGH_LAST]
    # Of rows with the same sum only one can be found, which at worst keeps a row.
    slots = empty_slots(2 * height)
    for row in range(height):
        slots[_slot(sums[row], sums, slots)] = row
    found = 0
    for row in range(0, height, 1 + height // _SAMPLE):
        found += _is_dominated(codes, row, ends, weights, sums, slots)
    if 8 * found < min(height, _SAMPLE):
        return np.arange(height)
    kept, count = np.empty(height, np.int64), 0
    for row in range(height):
        kept[count] = row
        count += not _is_dominated(codes, row, ends, weights, sums, slots)
    return kept[:count]
