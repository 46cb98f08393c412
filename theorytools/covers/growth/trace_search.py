"""The search for a given number of columns on which a table has the most distinct rows.

It is branch and bound over the rising lists of columns, with partition refinement: each column
splits the cells of rows that agree so far. A cell of s rows becomes at most min(s, k^m) cells under
m more columns of k codes. A list is cut only if the sum of those is no better than the best found,
so the search is complete.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ...core.run import Run
from ...runtime.jit import hot
from ...runtime.packed_sets import assign, stretches

FORCED_SWAPS = 0.5
"""In each ``size`` swaps, about so many may not take back the column that they drop."""

# The fields of ``state``: the columns chosen, the count to beat, and the best that this task
# reached.
_LEVEL, _BEST, _VALUE = range(3)

# The fields of a frame: the column being tried, the cells of several rows, and those of one row.
_COLUMN, _CELLS, _ALONE = range(3)


class PartitionState(NamedTuple):
    """At each level the rows fall into cells. Those of one row are only counted."""

    state: np.ndarray
    frames: np.ndarray
    rows: np.ndarray  # [level]: the rows of the other cells, cell by cell
    ends: np.ndarray  # [level]: where each of those cells ends
    most_cells: np.ndarray  # the most cells that one can become under so many more columns
    counts: np.ndarray  # zeros, with a place for each code
    seen: np.ndarray  # the codes met in the cell being split
    found: np.ndarray  # the best columns


@hot
def _refine(column: np.ndarray, search: PartitionState, level: int, left: int) -> int:
    """Split this level's cells into the next level's. Returns a bound for ``left`` more columns."""
    rows, counts, seen = search.rows[level], search.counts, search.seen
    below, ends, most_cells = (
        search.rows[level + 1],
        search.ends[level + 1],
        search.most_cells[left],
    )
    alone, cells, placed, bound, start = search.frames[level, _ALONE], 0, 0, 0, 0
    for end in search.ends[level, : search.frames[level, _CELLS]]:
        kinds = 0
        for row in rows[start:end]:
            seen[kinds] = column[row]
            kinds += counts[column[row]] == 0
            counts[column[row]] += 1
        # A counting sort: each code's count becomes the place where its rows go.
        for code in seen[:kinds]:
            size = counts[code]
            if size == 1:
                alone += 1
                counts[code] = len(below) - 1  # a place that is never read
            else:
                bound += min(size, most_cells)
                counts[code] = placed
                placed += size
                ends[cells] = placed
                cells += 1
        if left:
            for row in rows[start:end]:
                below[counts[column[row]]] = row
                counts[column[row]] += 1
        for code in seen[:kinds]:
            counts[code] = 0
        start = end
    search.frames[level + 1, _CELLS], search.frames[level + 1, _ALONE] = cells, alone
    return bound + alone


@hot
def _advance(columns: np.ndarray, search: PartitionState, budget: int) -> bool:
    state, frames, size = search.state, search.frames, len(search.found)
    level = state[_LEVEL]
    while budget > 0:
        column, left = frames[level, _COLUMN], size - level - 1
        cells = frames[level, _CELLS]
        budget -= 8 + (search.ends[level, cells - 1] if cells else 0)
        bound = _refine(columns[column], search, level, left)
        if bound > state[_BEST] and left:
            level += 1
            frames[level, _COLUMN] = column + 1
            continue
        # With no column left to add, the bound is the number of cells itself.
        if bound > state[_BEST]:
            state[_BEST] = state[_VALUE] = bound
            assign(search.found, frames[:size, _COLUMN])
            if bound == min(search.most_cells[size], columns.shape[1]):
                return True
        while level and frames[level, _COLUMN] + size - level >= len(columns):
            level -= 1
        if not level:
            return True
        frames[level, _COLUMN] += 1
    state[_LEVEL] = level
    return False


@hot
def _count_with_each(
    columns: np.ndarray, search: PartitionState, kept: np.ndarray, start: int, counts: np.ndarray
) -> None:
    """The traces on the ``kept`` columns and one more, for each from ``start`` on.

    The cells of the kept columns are made when ``start`` is 0, and serve the later calls too.
    """
    for level in range(0 if start else len(kept)):
        _refine(columns[kept[level]], search, level, 1)
    for number in range(len(counts)):
        counts[number] = _refine(columns[start + number], search, len(kept), 0)


class TraceRunner:
    """Task i is the sets of ``size`` columns whose first is i. ``columns`` has unsigned codes."""

    def __init__(self, columns: np.ndarray, size: int, kinds: int) -> None:
        self.columns, height = columns, columns.shape[1]
        self.search = PartitionState(
            state=np.zeros(3, np.int64),
            frames=np.zeros((size + 1, 3), np.int64),
            rows=np.empty((size + 1, height + 1), np.uint32),
            ends=np.empty((size + 1, height // 2 + 1), np.int64),
            most_cells=np.array([min(kinds ** min(left, 64), height) for left in range(size + 1)]),
            counts=np.zeros(int(columns.max()) + 1, np.int64),
            seen=np.empty(height + 1, np.uint32),
            found=np.empty(size, np.int64),
        )
        self.search.rows[0], self.search.ends[0, 0] = np.arange(height + 1), height

    def begin(self, task: int, floor: int) -> None:
        self.search.state[:], self.search.frames[0] = (0, floor, 0), (task, 1, 0)

    def advance(self, budget: int) -> bool:
        return bool(_advance(self.columns, self.search, budget))

    def value(self) -> int:
        return int(self.search.state[_VALUE])

    def local_search(self, run: Run[Any], steps: int) -> Iterator[tuple[int, list[int]]]:
        """Numbers of traces, with their columns: the first ones, and then after each swap.

        A swap drops a random column and adds the best other one. Ties are broken at random.
        """
        (width, height), size = self.columns.shape, len(self.search.found)
        random, counts = np.random.default_rng(0), np.empty(width, np.int64)
        kept = np.arange(size)  # its last place is for the column that is swapped
        self.begin(0, 0)
        _count_with_each(self.columns, self.search, kept[1:], 0, counts[:1])
        yield int(counts[0]), kept.tolist()
        for _ in range(steps):
            random.shuffle(kept)
            for block in stretches(run, width, height):
                _count_with_each(self.columns, self.search, kept[:-1], block.start, counts[block])
            counts[kept if random.random() * size < FORCED_SWAPS else kept[:-1]] = -1
            kept[-1] = (counts + random.random(width) / 2).argmax()
            yield int(counts[kept[-1]]), sorted(kept.tolist())
