"""Shattered sets of columns in a large sparse 0/1 table.

Columns are ranked by their number of ones. The first-ranked column of a shattered set is its
*pivot*; the rest are shattered by the rows that have a one there, and by those that do not. Only
later columns that are common among the former can take part, so each pivot gives a small dense
table for the dense search. Every set has just one pivot, so trying each pivot finds them all.
"""

from typing import Any, NamedTuple

import numpy as np

from ...core.run import Run
from ...core.storage import Sparse
from ...runtime.bitset import bit, lowest_bit, words_for
from ...runtime.hashing import EMPTY, empty_slots, slot_of
from ...runtime.jit import kernel
from ...runtime.parallel import work_together
from ...runtime.status import NO, YES
from ...solvers.splits import Sides
from .kernels import quick_answer
from .search import SetSearch, most_shattered

PIVOT_BUDGET = 1 << 26  # word operations with no tick. A harder pivot gets a resumable search
FIRST_PIVOTS = 64  # the first budget of ``_sift``, in which an easy pivot counts as 1
_UNKNOWN = -1  # in place of a pivot's answer, until it is tried


class Incidence(NamedTuple):
    """The ones of each row as rising ranks, and the rows of each rank."""

    row_starts: np.ndarray  # row r has ``ranks[row_starts[r] : row_starts[r + 1]]``
    ranks: np.ndarray
    rank_starts: np.ndarray  # likewise for ``rows``
    rows: np.ndarray


class PivotWorker(NamedTuple):
    """One thread's scratch space. Each kernel puts back the zeros that it found."""

    number: int  # of n workers, it takes every n-th pivot from this one on
    tally: np.ndarray  # a zero for each rank, then as many entries of any value
    slot: np.ndarray  # a zero for each row


@kernel
def _transposed(starts: np.ndarray, members: np.ndarray, new_starts: np.ndarray) -> np.ndarray:
    """For each member, the rising list of the lists that have it."""
    filled, owners = new_starts.copy(), np.empty(len(members), np.int32)
    for owner in range(len(starts) - 1):
        for member in members[starts[owner] : starts[owner + 1]]:
            owners[filled[member]] = owner
            filled[member] += 1
    return owners


@kernel
def _companions(table: Incidence, pivot: int, need: int, tally: np.ndarray) -> np.ndarray:
    """The later ranks that have ``need`` ones and ``need`` zeros among the pivot's rows.

    Each of k other columns of a shattered set has 2**(k - 1) of both there.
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

    Returns them and the number of the former. Meanwhile ``tally`` has 1 plus the place of each of
    the ranks, and ``slot`` 1 plus the place of each row's trace.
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
    seen = empty_slots(last - first)
    for row in range(first, last):
        at = slot_of(traces[row], traces, seen)
        if seen[at] == EMPTY:
            for word in range(traces.shape[1]):
                traces[end, word] = traces[row, word]
            seen[at] = end
            end += 1
    return end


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
                budget -= 8  # the whole table costs more to make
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

    def _worker(self, number: int) -> PivotWorker:
        tally = np.zeros(2 * len(self._ones) + 2, np.int32)
        return PivotWorker(number, tally, np.zeros(self.size, np.int32))

    def find(self, run: Run[Any], count: int) -> list[int] | None:
        """So many shattered columns, or None. They are the same for any number of threads."""
        if not 0 < count <= self.limit:
            return [] if count == 0 and self.size else None
        # Each column of a shattered set has a one in half of the patterns, and a zero in half.
        half = 1 << (count - 1)
        balanced = (self._ones >= half) & (self._ones <= self.size - half)
        pivots = np.flatnonzero(balanced)[::-1]
        if count == 1:
            return self._columns[pivots[:1]].tolist() or None
        return self._first_set(run, pivots, count)

    def _first_set(self, run: Run[Any], pivots: np.ndarray, count: int) -> list[int] | None:
        """Workers rule out pivots, and the earliest that they cannot is searched in full."""
        answers = np.full(len(self._ones), _UNKNOWN, np.int8)
        found: list[int] | None = None
        shares = 1

        def join(number: int) -> PivotWorker:
            nonlocal shares
            shares = number + 1
            return self._worker(number)

        def sift(worker: PivotWorker, budget: int) -> None:
            share = pivots[worker.number :: shares].copy()
            _sift(self._table, share, answers, count, budget, worker.tally, worker.slot)

        def settled(workers: list[PivotWorker], _: list[None]) -> bool:
            nonlocal pivots, found
            pivots = pivots[answers[pivots] != NO]
            if len(pivots) and answers[pivots[0]] != _UNKNOWN:
                found = self._around(run, int(pivots[0]), count, workers[0])
                pivots = pivots[1:]
            return found is not None or not len(pivots)

        work_together(run, FIRST_PIVOTS, self._worker(0), join, sift, settled)
        return found

    def _around(
        self, run: Run[Any], pivot: int, count: int, worker: PivotWorker
    ) -> list[int] | None:
        """A shattered set with this pivot, or None."""
        ranks = _companions(self._table, pivot, 1 << (count - 2), worker.tally)
        sides, boundary = _local(self._table, pivot, ranks, True, worker.tally, worker.slot)
        others = SetSearch(sides, boundary).find(run, count - 1)
        if others is None:
            return None
        return sorted(self._columns[[pivot, *ranks[others]]].tolist())
