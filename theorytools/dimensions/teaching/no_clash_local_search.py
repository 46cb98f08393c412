"""A no-clash teacher, by tabu search.

It follows Hertz and de Werra's method for colouring graphs, with Galinier and Hao's tenure. Each
row chooses k columns, and two rows *clash* if they agree on the choices of both. A step makes that
change of one choice of a clashing row which leaves the fewest clashes, even if they are more than
before. For some steps the row may not take the old column back. The search can find a teacher for a
table of any size, and never shows that there is none.
"""

from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from ...core.config import require_memory
from ...runtime.jit import hot, inlined
from ...runtime.rng import random_below
from ...solvers.turns import Turns

Lessons = list[list[int]]

# The fields of ``state``.
COUNTED = 0  # the rows whose costs are filled in; steps begin once all are
STEP = 1
WORK = 2  # cells read so far
RANDOM = 3

COMPARED_ROWS = 64
"""A step compares the changes of at most so many clashing rows, which keeps it short."""

CELLS_PER_MICROSECOND = 500
LONGEST_TURN = 1 << 14  # microseconds

NEVER = 1 << 62


class TabuSearch(NamedTuple):
    codes: np.ndarray  # [row, column]
    chosen: np.ndarray  # [row, place]: distinct columns
    clashes: np.ndarray  # [row]: the number of rows that it clashes with
    costs: np.ndarray  # [row, place, column]: that number, if it chose that column in that place
    free_from: np.ndarray  # [row, column]: the step from which it may take that column
    state: np.ndarray


@inlined
def _separating(search: TabuSearch, row: int, other: int) -> tuple[int, int]:
    """At how many of the row's choices the two differ, and the place of the last."""
    count, last = 0, 0
    for place in range(search.chosen.shape[1]):
        column = search.chosen[row, place]
        differ = search.codes[row, column] != search.codes[other, column]
        count, last = count + differ, place if differ else last
    return count, last


@hot
def _count(search: TabuSearch, row: int, other: int, sign: int) -> None:
    """Add to the row's costs another whose choices do not separate the two, or take it away."""
    count, last = _separating(search, row, other)
    search.clashes[row] += sign * (count == 0)
    # One change can leave a clash only if no other place separates the two rows.
    if count <= 1:
        own, theirs = search.codes[row], search.codes[other]
        for place in range(last, last + 1 if count else search.chosen.shape[1]):
            costs = search.costs[row, place]
            for column in range(len(own)):
                costs[column] += sign * (own[column] == theirs[column])
            search.state[WORK] += len(own) // 4


@hot
def _recount(search: TabuSearch, row: int) -> None:
    search.clashes[row] = 0
    for place in range(search.chosen.shape[1]):
        for column in range(search.codes.shape[1]):
            search.costs[row, place, column] = 0
    for other in range(len(search.codes)):
        if other != row and _separating(search, other, row)[0] == 0:
            _count(search, row, other, np.int64(1))
    search.state[WORK] += (len(search.codes) + search.codes.shape[1]) * search.chosen.shape[1]


@hot
def _move(search: TabuSearch, row: int, place: int, column: int) -> None:
    codes, old = search.codes, search.chosen[row, place]
    for other in range(len(codes)):
        was, now = codes[row, old] != codes[other, old], codes[row, column] != codes[other, column]
        if was != now and _separating(search, row, other)[0] == was:
            _count(search, other, row, np.int64(1 if was else -1))
    search.chosen[row, place] = column
    search.state[WORK] += 4 * len(codes)
    _recount(search, row)


@hot
def _step(search: TabuSearch) -> bool:
    """Make the best change that is allowed. Returns False if nothing clashes."""
    state, rows = search.state, len(search.codes)
    start, clashing = random_below(state, RANDOM, rows), 0
    least, ties, best = rows, 0, (start, start, start)
    for offset in range(rows):
        row = start + offset - rows * (start + offset >= rows)
        clashing += search.clashes[row] > 0
        if search.clashes[row] == 0 or clashing > COMPARED_ROWS:
            continue
        for place in range(search.chosen.shape[1]):
            for column in range(search.codes.shape[1]):
                change = search.costs[row, place, column] - search.clashes[row]
                if change <= least and search.free_from[row, column] <= state[STEP]:
                    least, ties = change, 1 if change < least else ties + 1
                    if random_below(state, RANDOM, np.int64(ties)) == 0:
                        best = (row, place, column)
        state[WORK] += search.chosen.shape[1] * search.codes.shape[1]
    state[STEP] += 1
    state[WORK] += rows
    if ties:
        row, place, column = best
        tenure = 1 + 6 * min(clashing, COMPARED_ROWS) // 10
        tenure += random_below(state, RANDOM, np.int64(10))
        search.free_from[row, search.chosen[row, place]] = state[STEP] + tenure
        search.free_from[row, column] = NEVER
        _move(search, row, place, column)
    return clashing > 0


@hot
def _advance(search: TabuSearch, work: int) -> bool:
    """Go on for about so much work. Says if the choices are now a teacher."""
    until = search.state[WORK] + work
    while search.state[WORK] < until:
        if search.state[COUNTED] < len(search.codes):
            _recount(search, search.state[COUNTED])
            search.state[COUNTED] += 1
        elif not _step(search):
            return True
    return False


def tabu_search(codes: np.ndarray, plan: Lessons, size: int) -> Turns[Lessons]:
    """Lessons of this size without a clash, for distinct rows, starting from those of the plan."""
    rows, columns = codes.shape
    require_memory(rows * columns * (4 * size + 8), "searching for a no-clash teacher")
    # Each lesson is cut down to the size, or padded with the first columns.
    start = [list(islice(dict.fromkeys(chain(lesson, range(size))), size)) for lesson in plan]
    search = TabuSearch(
        codes=codes,
        chosen=np.array(start, np.int64),
        clashes=np.zeros(rows, np.int64),
        costs=np.empty((rows, size, columns), np.int32),
        free_from=np.zeros((rows, columns), np.int64),
        state=np.zeros(RANDOM + 1, np.int64),
    )
    np.put_along_axis(search.free_from, search.chosen, NEVER, axis=1)
    turn = 16
    while not _advance(search, turn * CELLS_PER_MICROSECOND):
        yield turn
        turn = min(2 * turn, LONGEST_TURN)
    return [sorted(lesson) for lesson in search.chosen.tolist()]
