"""Shattered sets of columns in a large sparse 0/1 table.

Columns are ranked by their number of ones. The first-ranked column of a shattered set is its
*pivot*; the rest are shattered by the rows that have a one there, and by those that do not. Only
later columns that are common among the former can take part, so each pivot gives a small dense
table for the dense search.
"""

from typing import Any, NamedTuple

import numpy as np

from ...core.run import Run
from ...core.storage import Sparse
from ...define.shattered_sets.kernels import NO, YES, quick_answer
from ...define.shattered_sets.search import SetSearch, most_shattered
from ...runtime.bitset import ZERO, bit, lowest_bit, words_for
from ...runtime.jit import hot, kernel
from ...runtime.parallel import side_by_side, slices
from ...solvers.splits import Sides

PIVOT_BUDGET = 1 << 26
_UNKNOWN = -1


class Incidence(NamedTuple):
    """The ones of each row as rising ranks, and the rows of each rank."""

    row_starts: np.ndarray
    ranks: np.ndarray
    rank_starts: np.ndarray
    rows: np.ndarray


@kernel
def _transposed(starts: np.ndarray, members: np.ndarray, new_starts: np.ndarray) -> np.ndarray:
    filled, owners = new_starts.copy(), np.empty(len(members), np.int32)
    for owner in range(len(starts) - 1):
        for member in members[starts[owner] : starts[owner + 1]]:
            owners[filled[member]] = owner
            filled[member] += 1
    return owners


@kernel
def _companions(table: Incidence, pivot: int, need: int, tally: np.ndarray) -> np.ndarray:
    """The later ranks that have ``need`` ones and ``need`` zeros among the pivot's rows.

    ``tally`` is scratch space: zeros for each rank, then as many entries of any value.
    """
    inside = table.rows[table.rank_starts[pivot] : table.rank_starts[pivot + 1]]
    met, count = tally[len(tally) // 2 :], 0
    for row in inside:
        for at in range(table.row_starts[row + 1] - 1, table.row_starts[row] - 1, -1):
            rank = table.ranks[at]
            if rank == pivot:
                break
            met[count] = rank
            count += tally[rank] == 0
            tally[rank] += 1
    kept = 0
    for rank in met[:count]:
        if need <= tally[rank] <= len(inside) - need:
            met[kept] = rank
            kept += 1
        tally[rank] = 0
    return met[:kept].copy()


@kernel
def _local(
    table: Incidence,
    pivot: int,
    ranks: np.ndarray,
    whole: bool,
    tally: np.ndarray,
    slot: np.ndarray,
) -> tuple[Sides, int]:
    """The distinct traces on ``ranks`` of the pivot's rows, then if ``whole`` of the others.

    Returns them and the number of the former. ``slot`` is scratch space: zeros for each row.
    """
    starts, height = table.rank_starts, len(slot)
    inside = table.rows[starts[pivot] : starts[pivot + 1]]
    most = len(inside) + 1
    for number, rank in enumerate(ranks):
        tally[rank] = number + 1
        most += starts[rank + 1] - starts[rank] if whole else 0
    traces = np.zeros((min(most, height), words_for(len(ranks))), np.uint64)
    owners, count = np.empty(len(traces), np.int32), 0
    for row in inside:
        for at in range(table.row_starts[row + 1] - 1, table.row_starts[row] - 1, -1):
            if table.ranks[at] == pivot:
                break
            place = tally[table.ranks[at]] - 1
            if place >= 0:
                traces[count, place >> 6] |= bit(place)
        owners[count] = row
        count += 1
        slot[row] = count
    for number, rank in enumerate(ranks):
        tally[rank] = 0
        if not whole:
            continue
        for row in table.rows[starts[rank] : starts[rank + 1]]:
            if not slot[row]:
                owners[count] = row
                count += 1
                slot[row] = count
            traces[slot[row] - 1, number >> 6] |= bit(number)
    for row in owners[:count]:
        slot[row] = 0
    if whole and count < height:
        count += 1  # the rows not met all have the empty trace
    boundary = _distinct(traces, 0, len(inside), 0)
    size = _distinct(traces, len(inside), count, boundary)
    packed = np.zeros(words_for(size) * len(ranks), np.uint64)
    for row in range(size):
        for word in range(traces.shape[1]):
            ones = traces[row, word]
            while ones:
                packed[(row >> 6) * len(ranks) + 64 * word + lowest_bit(ones)] |= bit(row)
                ones ^= bit(lowest_bit(ones))
    return Sides(packed, size, len(ranks), True), boundary


@kernel
def _distinct(traces: np.ndarray, first: int, last: int, end: int) -> int:
    """Move the distinct rows of ``traces[first:last]`` to ``end`` onward. Returns the new end."""
    slots = 2 * (last - first) + 1
    seen = np.full(slots, -1, np.int32)
    for row in range(first, last):
        mixed = ZERO
        for word in traces[row]:
            mixed = (mixed ^ word ^ (mixed >> np.uint64(29))) * np.uint64(0x9E3779B97F4A7C15)
        at = np.int64(((mixed >> np.uint64(32)) * np.uint64(slots)) >> np.uint64(32))
        while seen[at] >= 0 and not _same(traces[seen[at]], traces[row]):
            at = (at + 1) % slots
        if seen[at] < 0:
            for word in range(traces.shape[1]):
                traces[end, word] = traces[row, word]
            seen[at] = end
            end += 1
    return end


@hot
def _same(a: np.ndarray, b: np.ndarray) -> bool:
    differing = ZERO
    for word in range(len(a)):
        differing |= a[word] ^ b[word]
    return not differing


@kernel
def _sift(
    table: Incidence,
    pivots: np.ndarray,
    answers: np.ndarray,
    wanted: int,
    budget: int,
    tally: np.ndarray,
    slot: np.ndarray,
) -> None:
    """Answer for pivots in turn, until one is not a quick NO or ``budget`` are done."""
    for pivot in pivots:
        if answers[pivot] == _UNKNOWN:
            ranks, answer = _companions(table, pivot, 1 << (wanted - 2), tally), NO
            # The pivot's own rows are few, and most often they alone rule it out.
            for whole in range(2 if len(ranks) >= wanted - 1 else 0):
                sides, boundary = _local(table, pivot, ranks, whole == 1, tally, slot)
                answer = quick_answer(sides, wanted - 1, boundary * whole, np.int64(PIVOT_BUDGET))
                if answer != YES:
                    break
                budget -= 8
            answers[pivot] = answer
            budget -= 1 + len(ranks) // 4
        if answers[pivot] != NO or budget <= 0:
            return


class SparseSetSearch:
    """``SetSearch`` for the columns of a total sparse table with two codes."""

    def __init__(self, storage: Sparse) -> None:
        self.size, width = storage.shape
        ones = np.bincount(storage.columns, minlength=width)
        self._columns = np.argsort(ones.astype(np.min_scalar_type(self.size)), kind="stable")
        self._ones = ones[self._columns]
        rank = np.empty(width, np.int32)
        rank[self._columns] = np.arange(width)
        starts = np.concatenate(([0], np.cumsum(self._ones)))
        rows = _transposed(storage.starts, rank[storage.columns], starts)
        self._table = Incidence(
            storage.starts, _transposed(starts, rows, storage.starts), starts, rows
        )
        self.limit = most_shattered(self.size, np.minimum(ones, self.size - ones))

    def _scratch(self) -> tuple[np.ndarray, np.ndarray]:
        return np.zeros(2 * len(self._ones) + 2, np.int32), np.zeros(self.size, np.int32)

    def find(self, run: Run[Any], count: int) -> list[int] | None:
        """So many shattered columns, or None. They are the same for any number of threads."""
        if not 0 < count <= self.limit:
            return [] if count == 0 <= self.limit else None
        half = 1 << (count - 1)
        pivots = np.flatnonzero((self._ones >= half) & (self._ones <= self.size - half))[
            ::-1
        ].copy()
        if count == 1:
            return self._columns[pivots[:1]].tolist() or None
        answers, scratch = np.full(len(self._ones), _UNKNOWN, np.int8), [self._scratch()]
        with side_by_side() as each:
            for budget, threads in slices(run, 64):
                pivots = pivots[answers[pivots] != NO]
                if not len(pivots):
                    break
                if answers[pivots[0]] != _UNKNOWN:
                    if found := self._around(run, int(pivots[0]), count, *scratch[0]):
                        return found
                    answers[pivots[0]] = NO
                scratch += [self._scratch() for _ in range(threads - len(scratch))]
                shares = [pivots[lane::threads].copy() for lane in range(threads)]
                each(
                    _sift,
                    [
                        (self._table, share, answers, count, budget, *space)
                        for share, space in zip(shares, scratch)
                    ],
                )
        return None

    def _around(
        self, run: Run[Any], pivot: int, count: int, tally: np.ndarray, slot: np.ndarray
    ) -> list[int] | None:
        ranks = _companions(self._table, pivot, 1 << (count - 2), tally)
        found = SetSearch(*_local(self._table, pivot, ranks, True, tally, slot)).find(
            run, count - 1
        )
        return found and sorted(self._columns[[pivot, *ranks[found]]].tolist())
