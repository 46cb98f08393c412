"""The search for a given number of columns on which a table has the most distinct rows."""

from typing import NamedTuple

import numpy as np

from ...runtime.jit import hot
from ...solvers.independent_set.graphs import assign

_LEVEL, _BEST, _VALUE = range(3)
_COLUMN, _CELLS, _ALONE = range(3)


class Stack(NamedTuple):
    """At each level the rows fall into cells. Those of one row are only counted."""

    state: np.ndarray
    frames: np.ndarray
    rows: np.ndarray  # the rows of the other cells, cell by cell
    ends: np.ndarray
    reach: np.ndarray  # the most cells that one can become under so many more columns
    tally: np.ndarray  # zeros, with a place for each code
    seen: np.ndarray
    found: np.ndarray


@hot
def _refine(column: np.ndarray, stack: Stack, level: int, left: int) -> int:
    """Split this level's cells into the next level's. Returns a bound for ``left`` more columns."""
    rows, tally, seen = stack.rows[level], stack.tally, stack.seen
    below, ends, reach = stack.rows[level + 1], stack.ends[level + 1], stack.reach[left]
    alone, cells, placed, bound, start = stack.frames[level, _ALONE], 0, 0, 0, 0
    for end in stack.ends[level, : stack.frames[level, _CELLS]]:
        kinds = 0
        for row in rows[start:end]:
            seen[kinds] = column[row]
            kinds += tally[column[row]] == 0
            tally[column[row]] += 1
        for code in seen[:kinds]:
            size = tally[code]
            if size == 1:
                alone += 1
                tally[code] = len(below) - 1  # a place that is never read
            else:
                bound += min(size, reach)
                tally[code] = placed
                placed += size
                ends[cells] = placed
                cells += 1
        if left:
            for row in rows[start:end]:
                below[tally[column[row]]] = row
                tally[column[row]] += 1
        for code in seen[:kinds]:
            tally[code] = 0
        start = end
    stack.frames[level + 1, _CELLS], stack.frames[level + 1, _ALONE] = cells, alone
    return bound + alone


@hot
def _advance(columns: np.ndarray, stack: Stack, budget: int) -> bool:
    state, frames, size = stack.state, stack.frames, len(stack.found)
    level = state[_LEVEL]
    while budget > 0:
        column, left = frames[level, _COLUMN], size - level - 1
        cells = frames[level, _CELLS]
        budget -= 8 + (stack.ends[level, cells - 1] if cells else 0)
        bound = _refine(columns[column], stack, level, left)
        if bound > state[_BEST] and left:
            level += 1
            frames[level, _COLUMN] = column + 1
            continue
        if bound > state[_BEST]:
            state[_BEST] = state[_VALUE] = bound
            assign(stack.found, frames[:size, _COLUMN])
            if bound == min(stack.reach[size], columns.shape[1]):
                return True
        while level and frames[level, _COLUMN] + size - level >= len(columns):
            level -= 1
        if not level:
            return True
        frames[level, _COLUMN] += 1
    state[_LEVEL] = level
    return False


class TraceRunner:
    """Task i is the sets of ``size`` columns whose first is i. ``columns`` has unsigned codes."""

    def __init__(self, columns: np.ndarray, size: int, kinds: int) -> None:
        self.columns, height = columns, columns.shape[1]
        self.stack = Stack(
            state=np.zeros(3, np.int64),
            frames=np.zeros((size + 1, 3), np.int64),
            rows=np.empty((size + 1, height + 1), np.uint32),
            ends=np.empty((size + 1, height // 2 + 1), np.int64),
            reach=np.array([min(kinds ** min(left, 64), height) for left in range(size + 1)]),
            tally=np.zeros(int(columns.max()) + 1, np.int64),
            seen=np.empty(height + 1, np.uint32),
            found=np.empty(size, np.int64),
        )
        self.stack.rows[0], self.stack.ends[0, 0] = np.arange(height + 1), height

    def begin(self, task: int, floor: int) -> None:
        self.stack.state[:], self.stack.frames[0] = (0, floor, 0), (task, 1, 0)

    def advance(self, budget: int) -> bool:
        return bool(_advance(self.columns, self.stack, budget))

    def value(self) -> int:
        return int(self.stack.state[_VALUE])
