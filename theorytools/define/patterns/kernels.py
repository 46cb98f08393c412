"""Whether the rows of a pattern are traces of a class, by backtracking on its columns.

Level j chooses an *option* for column j: a point, with a side for each entry of the column. The
rows of the pattern with one prefix of length j share a *cell*: the functions that match it.
Distinct rows need distinct functions, so a cell must have as many functions as it has rows.

Adjacent columns that can be exchanged take their options in rising order. An option for the second
would also do for the first, so the second tries only what is left of the first's candidates.
"""

from typing import NamedTuple

import numpy as np

from ...runtime.jit import hot, inlined
from ...runtime.status import NO, OPEN, YES
from ..backtracking import TASK, answering_each, share, takes_task

LEVEL = 1  # the field of ``state`` with the current column
COUNT, TRIED = range(2)  # the fields of a frame: its candidates, and how many it has tried

# The fields of a column: its options, the cells that it makes, and how many columns from it on
# can be exchanged with it, itself included.
FIRST_OPTION, LAST_OPTION, FIRST_CELL, LAST_CELL, RUN = range(5)

# The fields of a prefix: the cell of the prefix before it, its last entry, and its number of rows.
PARENT, ENTRY, ROWS = range(3)


class Question(NamedTuple):
    """One length of a pattern, against one table. Cell 0 is that of the empty prefix."""

    sides: np.ndarray  # [side, word]: the functions with one label at one point
    options: np.ndarray  # [option, 0] is its point, and [option, 1 + entry] its side for the entry
    columns: np.ndarray
    prefixes: np.ndarray  # [cell, field]
    points: int


class PatternWorker(NamedTuple):
    state: np.ndarray
    frames: np.ndarray
    candidates: np.ndarray  # [column, i]: the options that pass there
    cells: np.ndarray  # [cell, word]
    used: np.ndarray  # [point]: whether an earlier column has it


def new_worker(question: Question) -> PatternWorker:
    columns = question.columns
    most = int((columns[:, LAST_OPTION] - columns[:, FIRST_OPTION]).max())
    return PatternWorker(
        np.zeros(2, np.int64),
        np.zeros((len(columns), 2), np.int64),
        np.empty((len(columns), most), np.int64),
        np.empty((len(question.prefixes), question.sides.shape[1]), np.uint64),
        np.zeros(question.points, np.bool_),
    )


@inlined
def _passes(question: Question, worker: PatternWorker, level: int, option: int) -> bool:
    if worker.used[question.options[option, 0]]:
        return False
    prefixes = question.prefixes
    for cell in range(question.columns[level, FIRST_CELL], question.columns[level, LAST_CELL]):
        side = question.options[option, 1 + prefixes[cell, ENTRY]]
        if not share(
            worker.cells, prefixes[cell, PARENT], question.sides, side, prefixes[cell, ROWS]
        ):
            return False
    return True


@hot
def _list_candidates(question: Question, worker: PatternWorker, level: int) -> int:
    """Fill in the frame of a column. Returns the number of options that there were to test."""
    column, count = question.columns[level], 0
    inherits = level > 0 and question.columns[level - 1, RUN] > 1
    first, last = column[FIRST_OPTION], column[LAST_OPTION]
    if inherits:
        first, last = worker.frames[level - 1, TRIED], worker.frames[level - 1, COUNT]
    for at in range(first, last):
        if count + last - at < column[RUN]:
            break
        option = worker.candidates[level - 1, at] if inherits else at
        if _passes(question, worker, level, option):
            worker.candidates[level, count] = option
            count += 1
    worker.frames[level, COUNT], worker.frames[level, TRIED] = count, 0
    return last - first


@hot
def begin(question: Question, worker: PatternWorker, rows: np.ndarray) -> None:
    """Ask about the class with these rows."""
    worker.state[TASK] = worker.state[LEVEL] = 0
    for point in range(question.points):
        worker.used[point] = False
    for word in range(len(rows)):
        worker.cells[0, word] = rows[word]
    _list_candidates(question, worker, np.int64(0))


@hot
def advance(question: Question, worker: PatternWorker, next_task: np.ndarray, budget: int) -> int:
    """Search for about ``budget`` word operations. Returns YES, NO or OPEN.

    After YES, each column has the last candidate that its frame has tried.
    """
    level, cells, prefixes = worker.state[LEVEL], worker.cells, question.prefixes
    while budget > 0:
        frame, column = worker.frames[level], question.columns[level]
        if frame[COUNT] - frame[TRIED] < column[RUN]:
            if level == 0:
                return NO
            level -= 1
            option = worker.candidates[level, worker.frames[level, TRIED] - 1]
            worker.used[question.options[option, 0]] = False
            continue
        option = worker.candidates[level, frame[TRIED]]
        frame[TRIED] += 1
        if level == 0 and not takes_task(worker.state, next_task):
            continue
        if level + 1 == len(question.columns):
            return YES
        for cell in range(column[FIRST_CELL], column[LAST_CELL]):
            parent, side = (
                prefixes[cell, PARENT],
                question.options[option, 1 + prefixes[cell, ENTRY]],
            )
            for word in range(cells.shape[1]):
                cells[cell, word] = cells[parent, word] & question.sides[side, word]
        worker.used[question.options[option, 0]] = True
        level += 1
        tested = _list_candidates(question, worker, level)
        budget -= cells.shape[1] * (column[LAST_CELL] - column[FIRST_CELL] + 1) * (tested + 8)
    worker.state[LEVEL] = level
    return OPEN


answer_each = answering_each(begin, advance)
