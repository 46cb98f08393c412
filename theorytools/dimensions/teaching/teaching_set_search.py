"""Smallest teaching sets, as hitting sets, for all the rows of a table.

A teaching set of a row is a set of columns that hits its *difference* from each other row: the
columns where the two differ. A *sweep* asks row after row for one of at most ``limit`` columns,
and raises the limit only when that is proved too small. So its last limit is the dimension.

- WORST_CASE needs a set for every row. One row that has none raises the limit.
- BEST_CASE needs a set for some row. The limit rises once all rows have failed.
- RECURSIVE removes each row that gets a set, and the limit rises once all that are left have
  failed in turn. Removing a row never makes another harder, so any order of removal will do.

A *packing* of a row is some other rows whose differences from it are pairwise disjoint. Each
needs a column of its own, so a packing that exceeds the limit answers the row without a search.

Workers that share a sweep answer the coming rows ahead of their turn. Answers take effect in
order, and those to an outdated question are thrown away, so the sweep goes as on one thread.
"""

from typing import NamedTuple

import numpy as np

from ...core.config import require_memory
from ...runtime.bitset import ONE, ZERO, bit
from ...runtime.jit import hot, inlined, kernel
from ...runtime.simd import exchange
from ...runtime.status import OPEN, YES
from ...solvers.hitting_set import branching
from ...solvers.hitting_set.branching import WORK, HittingSetSearch

WORST_CASE, BEST_CASE, RECURSIVE = range(3)

# The fields of a sweep's ``state``. ``begin`` clears those before EPOCH.
GOAL = 0  # one of the three above
LIMIT = 1
TURN = 2  # the place in the queue whose answer takes effect next
QUEUED = 3  # the length of the queue
FAILED = 4  # the rows that have failed since one last got a set, or the limit rose
FOUND = 5  # the rows that have got a set
RAISED_BY = 6  # why the limit last rose: the row that needs it, or how many had been removed
PACKING = 7  # the size of the largest packing so far
PACKING_ROW = 8  # the row that has it
AHEAD = 9  # the next place that a worker may take ahead of its turn, modulo QUEUED
END = 10  # one cycle after the place where this epoch began
EPOCH = 11  # it changes with the limit and with the rows present, which outdates all questions
SHARED = 12  # 1 once a second worker has joined, and the lock is needed

# The fields of a worker's ``state``.
ROW = 0  # the row that it is answering, or a negative number
ASKED_IN = 1  # the epoch of that question

PACKING_KEPT = 16
"""The rows that are kept of each packing. As 32-bit numbers they are one cache line."""

_POLL = 1 << 13
"""The word operations, a few microseconds, after which a worker looks if it is outdated."""

UNKNOWN = 1 << 40  # a size above any limit
TOO_HARD = -2  # in place of a value, when the budget ran out
MET, PAUSE = -1, -2  # in place of a row to ask about
PENDING = -3  # in place of the size of an answer


class TeachingSweep(NamedTuple):
    """A sweep over distinct rows, which all its workers share."""

    planes: np.ndarray  # [bit of the code, word of columns, row]
    present: np.ndarray  # [row]: false once it is removed
    queue: np.ndarray  # the rows, in the order in which they are asked
    teaching_sets: np.ndarray  # [row, word]: the last one found
    sizes: np.ndarray  # [row]: its size, or UNKNOWN
    found: np.ndarray  # the first state[FOUND] are the rows that got a set, in order
    packings: np.ndarray  # [row]: the rows of its last packing, then -1 if there is room
    epochs: np.ndarray  # [row]: when a worker last took it
    answers: np.ndarray  # [row]: then the size of its set, a bound above the limit, or PENDING
    answer_sets: np.ndarray  # [row, word]: that set, until its turn comes
    state: np.ndarray
    lock: np.ndarray  # guards all of the above that changes


class TeachingWorker(NamedTuple):
    """The question that a worker is answering. Its ``HittingSetSearch`` holds the search."""

    state: np.ndarray
    present: np.ndarray  # [row]: the rows that were present when it was asked


def planes_for(labels: int) -> int:
    return max(1, (labels - 1).bit_length())


def require_room(rows: int, columns: int, planes: int) -> None:
    size = branching.search_bytes(rows, columns) + rows * ((planes + 2) * (columns // 8 + 8) + 120)
    require_memory(size, f"telling {rows} functions disjoint on {columns} points")


@kernel
def new_worker(rows: int, columns: int) -> tuple[TeachingWorker, HittingSetSearch]:
    return TeachingWorker(np.full(2, -1), np.empty(rows, np.bool_)), branching.new_search(
        rows, columns
    )


@kernel
def new_sweep(rows: int, columns: int, planes: int) -> TeachingSweep:
    words = max(1, (columns + 63) >> 6)
    return TeachingSweep(
        np.empty((planes, words, rows), np.uint64),
        np.empty(rows, np.bool_),
        np.empty(rows, np.int64),
        np.empty((rows, words), np.uint64),
        np.empty(rows, np.int64),
        np.empty(rows, np.int64),
        np.empty((rows, PACKING_KEPT), np.int32),
        np.zeros(rows, np.int64),
        np.empty(rows, np.int64),
        np.empty((rows, words), np.uint64),
        np.zeros(13, np.int64),
        np.zeros(1, np.uint64),
    )


@hot
def load(sweep: TeachingSweep, codes: np.ndarray, first: int) -> None:
    """Take these as the rows from ``first`` on, and queue them."""
    for offset in range(len(codes)):
        row = first + offset
        sweep.present[row], sweep.queue[row], sweep.sizes[row], sweep.packings[row, 0] = (
            True,
            row,
            UNKNOWN,
            -1,
        )
        for plane in range(len(sweep.planes)):
            for word in range(sweep.planes.shape[1]):
                packed, cells = ZERO, codes[offset, 64 * word : 64 * word + 64]
                for column in range(len(cells)):
                    packed |= np.uint64((cells[column] >> plane) & 1) << np.uint64(column)
                sweep.planes[plane, word, row] = packed


@inlined
def _new_epoch(sweep: TeachingSweep) -> None:
    sweep.state[EPOCH] += 1
    sweep.state[AHEAD], sweep.state[END] = (
        sweep.state[TURN],
        sweep.state[TURN] + sweep.state[QUEUED],
    )


@inlined
def _lock(sweep: TeachingSweep) -> None:
    while sweep.state[SHARED] and not exchange(sweep.lock, ZERO, ONE):
        pass


@inlined
def _unlock(sweep: TeachingSweep) -> None:
    if sweep.state[SHARED]:
        exchange(sweep.lock, ONE, ZERO)


@hot
def begin(sweep: TeachingSweep, goal: int, limit: int, queued: int) -> None:
    """Start a sweep over the first ``queued`` entries of the queue."""
    for field in range(EPOCH):
        sweep.state[field] = 0
    sweep.state[GOAL], sweep.state[LIMIT], sweep.state[QUEUED] = goal, limit, queued
    _new_epoch(sweep)


@inlined
def _packing_too_large(sweep: TeachingSweep, row: int) -> bool:
    """Whether more rows of this row's last packing are still present than the limit."""
    count = 0
    for other in sweep.packings[row]:
        if other < 0:
            break
        count += sweep.present[other]
    return count > sweep.state[LIMIT]


@hot
def _ask(
    sweep: TeachingSweep, search: HittingSetSearch, present: np.ndarray, row: int, limit: int
) -> int:
    """Pose the question for a row. Returns a lower bound on the size of its teaching sets."""
    rows = len(present)
    for word in range(len(search.edges)):
        differ = search.edges[word]
        for other in range(rows):
            differ[other] = ZERO
        for plane in range(len(sweep.planes)):
            bits = sweep.planes[plane, word]
            own = bits[row]
            for other in range(rows):
                differ[other] |= bits[other] ^ own
    present[row] = False
    branching.begin(search, present, limit)
    least = branching.disjoint_edges(search, np.int64(0), rows)
    _lock(sweep)
    for place in range(min(least + 1, PACKING_KEPT)):
        sweep.packings[row, place] = search.disjoint[place] if place < least else -1
    # Ties go to the later row, so that the order in which workers finish does not matter.
    if least > sweep.state[PACKING] or (
        least == sweep.state[PACKING] and row > sweep.state[PACKING_ROW]
    ):
        sweep.state[PACKING], sweep.state[PACKING_ROW] = least, row
    _unlock(sweep)
    return least


@inlined
def _apply_answer(sweep: TeachingSweep, row: int, size: int) -> None:
    """Act on the answer for the row whose turn it is."""
    state = sweep.state
    if size <= state[LIMIT]:
        for word in range(sweep.teaching_sets.shape[1]):
            sweep.teaching_sets[row, word] = sweep.answer_sets[row, word]
        sweep.sizes[row], sweep.found[state[FOUND]] = size, row
        state[FOUND] += 1
        state[TURN] += 1
        state[FAILED] = 0
        if state[GOAL] != WORST_CASE:
            sweep.present[row] = state[GOAL] != RECURSIVE
            _new_epoch(sweep)
    elif state[GOAL] == WORST_CASE:
        state[LIMIT], state[RAISED_BY] = size, row
        _new_epoch(sweep)
    else:
        state[TURN] += 1
        state[FAILED] += 1


@inlined
def _needs_a_set(sweep: TeachingSweep, row: int) -> bool:
    return bool(sweep.present[row] and sweep.sizes[row] > sweep.state[LIMIT])


@inlined
def _next_row(sweep: TeachingSweep, search: HittingSetSearch, ceiling: int, until: int) -> int:
    """Take the answers that are in, in turn. Returns a row to ask about, or else MET or PAUSE."""
    state = sweep.state
    while state[LIMIT] < ceiling and search.state[WORK] < until:
        if state[GOAL] == WORST_CASE:
            if state[TURN] == state[QUEUED]:
                return MET
        elif state[FOUND] == (state[QUEUED] if state[GOAL] == RECURSIVE else 1):
            return MET
        elif state[FAILED] == state[QUEUED] - state[FOUND]:
            state[LIMIT] += 1
            state[FAILED], state[RAISED_BY] = 0, state[FOUND]
            _new_epoch(sweep)
            continue
        elif state[TURN] == state[QUEUED]:
            state[TURN] = 0
        row = sweep.queue[state[TURN]]
        search.state[WORK] += 4
        if not _needs_a_set(sweep, row):
            state[TURN] += 1
        elif sweep.epochs[row] != state[EPOCH]:  # no worker has taken it
            if not _packing_too_large(sweep, row):
                return row
            _apply_answer(sweep, row, state[LIMIT] + 1)
        elif sweep.answers[row] != PENDING:
            _apply_answer(sweep, row, sweep.answers[row])
        else:  # another worker has it, so take a later one
            while state[AHEAD] < state[END]:
                row = sweep.queue[state[AHEAD] % state[QUEUED]]
                state[AHEAD] += 1
                if (
                    _needs_a_set(sweep, row)
                    and sweep.epochs[row] != state[EPOCH]
                    and not _packing_too_large(sweep, row)
                ):
                    return row
            break
    return PAUSE


@inlined
def _store_answer(sweep: TeachingSweep, search: HittingSetSearch, row: int, size: int) -> None:
    """Keep the answer for a row until its turn."""
    sweep.answers[row] = size
    if size <= sweep.state[LIMIT]:
        for word in range(sweep.answer_sets.shape[1]):
            sweep.answer_sets[row, word] = ZERO
        for column in search.chosen[:size]:
            sweep.answer_sets[row, column >> 6] |= bit(column)


@hot
def advance(
    sweep: TeachingSweep,
    worker: TeachingWorker,
    search: HittingSetSearch,
    rows: int,
    ceiling: int,
    budget: int,
) -> bool:
    """Go on until the goal is met (True), the limit reaches ``ceiling``, or the budget is spent."""
    own, until, size = worker.state, search.state[WORK] + budget, PENDING
    while True:
        while size == PENDING and own[ROW] >= 0 and own[ASKED_IN] == sweep.state[EPOCH]:
            if search.state[WORK] >= until:
                return False
            answer = branching.advance(search, min(until - search.state[WORK], _POLL))
            if answer != OPEN:
                size = (
                    search.state[branching.DEPTH]
                    if answer == YES
                    else search.state[branching.LIMIT] + 1
                )
        _lock(sweep)
        if size != PENDING and own[ASKED_IN] == sweep.state[EPOCH]:
            _store_answer(sweep, search, own[ROW], size)
        row = _next_row(sweep, search, ceiling, until)
        own[ROW], own[ASKED_IN] = row, sweep.state[EPOCH]
        limit = sweep.state[LIMIT]
        if row >= 0:
            sweep.epochs[row], sweep.answers[row] = sweep.state[EPOCH], PENDING
            for other in range(rows):
                worker.present[other] = sweep.present[other]
        _unlock(sweep)
        if row < 0:
            return bool(row == MET)
        least = _ask(sweep, search, worker.present[:rows], row, limit)
        size = least if least > limit else PENDING


@kernel
def quick_limits(
    codes: np.ndarray, starts: np.ndarray, planes: int, goal: int, budget: int
) -> np.ndarray:
    """The least limit that meets the goal in each of many small tables, or ``TOO_HARD``."""
    limits, tallest, zero = np.empty(len(starts) - 1, np.int64), 0, np.int64(0)
    for table in range(len(limits)):
        tallest = max(tallest, starts[table + 1] - starts[table])
    sweep = new_sweep(tallest, codes.shape[1], planes)
    worker, search = new_worker(tallest, codes.shape[1])
    for table in range(len(limits)):
        rows = starts[table + 1] - starts[table]
        load(sweep, codes[starts[table] : starts[table + 1]], zero)
        begin(sweep, goal, zero, rows)
        if rows == 0:
            limits[table] = -1
        else:
            met = advance(sweep, worker, search, rows, np.int64(UNKNOWN), budget)
            limits[table] = sweep.state[LIMIT] if met else TOO_HARD
    return limits
