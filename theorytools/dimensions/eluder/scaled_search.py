"""The longest eluder sequence around one centre and at one scale, by depth-first search.

Each row has a squared error in each column. A row is *alive* while its errors in the columns chosen
sum to at most a limit. A column may come next if it *surprises*: some live row's error there
exceeds the limit by itself. That row then dies, so no column comes twice.

Which rows are alive, and their sums, depend only on the set of columns chosen and not on their
order, so a memo lets each set be visited once. Rows only die, so a column that does not surprise
now never will. Errors are whole numbers of any size, held as limbs of 62 bits.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ...core.config import require_memory, settings
from ...runtime.bitset import bit
from ...runtime.jit import hot
from ...runtime.memo import grown, new_table, recall, remember
from ...runtime.status import NO, OPEN, YES

# The fields of ``state``.
LEVEL = 0  # the number of columns chosen
ENTERED = 1  # 1 once the candidates at this level are filtered and sorted
BEST = 2  # the length to beat

_LIMB = 62  # so that a difference of limbs, less a borrow, fits an int64
_BUDGET = 1 << 20  # operations between two pauses: of the order of a millisecond


class SequenceSearch(NamedTuple):
    state: np.ndarray
    errors: np.ndarray  # [column, row, limb], capped at the limit plus 1
    surprises: np.ndarray  # [column, row]: 1 if that error exceeds the limit
    key: np.ndarray  # the set of columns chosen, for the memo
    rows: np.ndarray  # [level, place]: the live rows
    alive: np.ndarray  # [level]: their number
    slack: np.ndarray  # [level, place, limb]: the limit, less that row's errors so far
    candidates: np.ndarray  # [level, place]: the columns that surprise
    counts: np.ndarray  # [level]: their number
    tried: np.ndarray  # [level]: how many of them have been
    chosen: np.ndarray  # [level]: the column


@hot
def _enter(search: SequenceSearch, level: int) -> None:
    """Keep the candidates that surprise, those that do so on the fewest live rows first."""
    candidates, kept, weights = search.candidates[level], 0, search.candidates[level + 1]
    for column in candidates[: search.counts[level]]:
        weight, surprises = 0, search.surprises[column]
        for row in search.rows[level, : search.alive[level]]:
            weight += surprises[row]
        if weight:
            place, kept = kept, kept + 1
            while place and weights[place - 1] > weight:
                candidates[place], weights[place] = candidates[place - 1], weights[place - 1]
                place -= 1
            candidates[place], weights[place] = column, weight
    search.counts[level], search.tried[level] = kept, 0


@hot
def _push_column(search: SequenceSearch, level: int, column: int) -> None:
    """Write the child: subtract each row's error from its slack, and drop it if that borrows."""
    kept = 0
    for place in range(search.alive[level]):
        row, borrow = search.rows[level, place], 0
        for limb in range(search.errors.shape[2]):
            rest = search.slack[level, place, limb] - search.errors[column, row, limb] - borrow
            borrow = 1 if rest < 0 else 0
            search.slack[level + 1, kept, limb] = rest + (borrow << _LIMB)
        search.rows[level + 1, kept] = row
        kept += 1 - borrow
    search.alive[level + 1], search.counts[level + 1] = kept, search.counts[level]
    for place in range(search.counts[level]):
        search.candidates[level + 1, place] = search.candidates[level, place]


@hot
def _advance(search: SequenceSearch, memo: np.ndarray, budget: int) -> int:
    """YES at each longer sequence, NO when there is no other, and OPEN at the budget's end."""
    state = search.state
    while budget > 0:
        level = state[LEVEL]
        budget -= 50
        if not state[ENTERED]:
            state[ENTERED] = 1
            budget -= search.alive[level] * (search.counts[level] + search.errors.shape[2])
            _enter(search, level)
            if level > state[BEST]:
                state[BEST] = level
                return YES
        # Each later column is a candidate now, and a row of its own dies there.
        hopeless = level + min(search.counts[level], search.alive[level]) <= state[BEST]
        if hopeless or search.tried[level] == search.counts[level]:
            if level == 0:
                return NO
            # The value only ranks the entries: small sets save the most, so they stay longest.
            remember(memo, search.key, np.int64(len(search.chosen) - level))
            column, state[LEVEL] = search.chosen[level - 1], level - 1
            search.key[column >> 6] ^= bit(column)
            continue
        column = search.chosen[level] = search.candidates[level, search.tried[level]]
        search.tried[level] += 1
        search.key[column >> 6] ^= bit(column)
        if recall(memo, search.key):
            search.key[column >> 6] ^= bit(column)
        else:
            _push_column(search, level, column)
            state[LEVEL], state[ENTERED] = level + 1, 0
    return OPEN


def longer_sequences(
    errors: np.ndarray, limit: int, floor: Callable[[], int]
) -> Iterator[list[int] | None]:
    """Longer sequences than ``floor()``, and None for a pause. ``errors`` is by row and column."""
    size, points = errors.shape
    levels, shifts = min(size, points) + 2, range(0, (limit + 1).bit_length(), _LIMB)
    require_memory(8 * (len(shifts) + 2) * (size + levels) * (points + levels), "this search")
    capped = np.minimum(errors.T, limit + 1)
    limbs = np.empty((points, size, len(shifts)), np.int64)
    slack = np.empty((levels, size, len(shifts)), np.int64)
    for limb, shift in enumerate(shifts):
        limbs[:, :, limb] = (capped >> shift) & ((1 << _LIMB) - 1)
        slack[0, :, limb] = (limit >> shift) & ((1 << _LIMB) - 1)
    rows, candidates = np.empty((levels, size), np.int64), np.empty((levels, points), np.int64)
    rows[0], candidates[0] = np.arange(size), np.arange(points)
    state, key = np.array([0, 0, floor()]), np.zeros((points + 63) // 64, np.uint64)
    chosen = np.zeros(levels, np.int64)
    search = SequenceSearch(
        state=state,
        errors=limbs,
        surprises=np.ascontiguousarray(capped > limit, np.uint8),
        key=key,
        rows=rows,
        alive=np.full(levels, size),
        slack=slack,
        candidates=candidates,
        counts=np.full(levels, points),
        tried=np.zeros(levels, np.int64),
        chosen=chosen,
    )
    memo = new_table(256, len(key))
    while (answer := _advance(search, memo, _BUDGET)) != NO:
        yield chosen[: state[BEST]].tolist() if answer == YES else None
        state[BEST] = max(state[BEST], floor())
        # Each thread may have a table, and one can grow eightfold.
        if settings.threads == 1 or 16 * settings.threads * memo.nbytes <= settings.memory:
            memo = grown(memo)
