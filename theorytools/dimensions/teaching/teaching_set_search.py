"""Keys of a table's rows: sets of columns on which a row differs from every other row.

A key of a row is a hitting set of its differences from the others. A sweep asks row after row
for a key of at most ``limit`` columns, and raises the limit only when that is proved too small.

Lanes that share a sweep answer the coming rows ahead of their turn. Answers take effect in order,
and those to an outdated question are thrown away, so the sweep goes as it would on one lane.
"""

from typing import NamedTuple

import numpy as np

from ...core.config import require_memory
from ...runtime.bitset import ONE, ZERO, bit
from ...runtime.jit import hot, inlined, kernel
from ...runtime.simd import exchange
from ...solvers.hitting_set.branching import (
    DEPTH,
    PAUSED,
    WORK,
    YES,
    Hitting,
    begin,
    disjoint_edges,
    hitting_bytes,
    new_hitting,
    resume,
)
from ...solvers.hitting_set.branching import LIMIT as ASKED_LIMIT

EVERY, SOME, PEEL = range(3)
"""The goals: a key for every queued row; for some row; for each row among those that follow it."""

GOAL, LIMIT, PLACE, QUEUED, FAILED, FOUND, BLAME, FLOOR, FLOOR_ROW = range(9)

# ERA changes with the limit and with the rows present. The places from AHEAD up to END, in a
# cycle, have not been looked at in this era.
AHEAD, END, ERA, SHARED = range(9, 13)
ROW, ASKED_IN = range(2)

BLOCKERS = 16
UNKNOWN = 1 << 40
TOO_HARD = -2
MET, PAUSE, WAIT = -1, -2, -3
_POLL = 1 << 13  # the work after which a lane looks whether its question is outdated


class Keys(NamedTuple):
    """A sweep over distinct rows.

    ``at[BLAME]`` tells why the limit last rose: for EVERY the row that needs it, and for PEEL
    the number of rows that had been removed. The row ``at[FLOOR_ROW]`` has ``at[FLOOR]`` disjoint
    differences, the most seen so far.
    """

    planes: np.ndarray  # [bit of the code, word of columns, row]
    present: np.ndarray  # [row]
    queue: np.ndarray
    keys: np.ndarray  # [row, word]: the last key found
    sizes: np.ndarray  # [row]: its size, or UNKNOWN
    found: np.ndarray  # the first at[FOUND] are the rows that got a key, in order
    blockers: np.ndarray  # [row]: rows whose differences from it are disjoint, then -1
    eras: np.ndarray  # [row]: when a lane last took it
    answers: np.ndarray  # [row]: then the size of its offer, a bound above the limit, or WAIT
    offers: np.ndarray  # [row, word]
    at: np.ndarray
    lock: np.ndarray  # guards all of the above that changes


class Lane(NamedTuple):
    """The question that a lane is working on. Its ``Hitting`` holds the search."""

    at: np.ndarray  # its ROW if that is 0 or more, and the era that it was ASKED_IN
    present: np.ndarray


def planes_for(labels: int) -> int:
    return max(1, (labels - 1).bit_length())


def require_room(rows: int, columns: int, planes: int) -> None:
    size = hitting_bytes(rows, columns) + rows * ((planes + 2) * (columns // 8 + 8) + 120)
    require_memory(size, f"telling {rows} functions apart on {columns} points")


@kernel
def new_lane(rows: int, columns: int) -> tuple[Lane, Hitting]:
    return Lane(np.full(2, -1), np.empty(rows, np.bool_)), new_hitting(rows, columns)


@kernel
def new_keys(rows: int, columns: int, planes: int) -> Keys:
    words = max(1, (columns + 63) >> 6)
    return Keys(
        np.empty((planes, words, rows), np.uint64),
        np.empty(rows, np.bool_),
        np.empty(rows, np.int64),
        np.empty((rows, words), np.uint64),
        np.empty(rows, np.int64),
        np.empty(rows, np.int64),
        np.empty((rows, BLOCKERS), np.int32),
        np.zeros(rows, np.int64),
        np.empty(rows, np.int64),
        np.empty((rows, words), np.uint64),
        np.zeros(13, np.int64),
        np.zeros(1, np.uint64),
    )


@hot
def load(k: Keys, codes: np.ndarray, first: int) -> None:
    """Take these as the rows from ``first`` on, and queue them."""
    for offset in range(len(codes)):
        row = first + offset
        k.present[row], k.queue[row], k.sizes[row], k.blockers[row, 0] = True, row, UNKNOWN, -1
        for plane in range(len(k.planes)):
            for word in range(k.planes.shape[1]):
                packed, cells = ZERO, codes[offset, 64 * word : 64 * word + 64]
                for column in range(len(cells)):
                    packed |= np.uint64((cells[column] >> plane) & 1) << np.uint64(column)
                k.planes[plane, word, row] = packed


@inlined
def _new_era(k: Keys) -> None:
    k.at[ERA] += 1
    k.at[AHEAD], k.at[END] = k.at[PLACE], k.at[PLACE] + k.at[QUEUED]


@inlined
def _lock(k: Keys) -> None:
    while k.at[SHARED] and not exchange(k.lock, ZERO, ONE):
        pass


@inlined
def _unlock(k: Keys) -> None:
    if k.at[SHARED]:
        exchange(k.lock, ONE, ZERO)


@hot
def aim(k: Keys, goal: int, limit: int, queued: int) -> None:
    """Start a sweep over the first ``queued`` entries of the queue."""
    for field in range(ERA):
        k.at[field] = 0
    k.at[GOAL], k.at[LIMIT], k.at[QUEUED] = goal, limit, queued
    _new_era(k)


@inlined
def _blocked(k: Keys, row: int) -> bool:
    """Whether the row's blockers that are still present each need a column, and too many."""
    count = 0
    for other in k.blockers[row]:
        if other < 0:
            break
        count += k.present[other]
    return count > k.at[LIMIT]


@hot
def _ask(k: Keys, h: Hitting, present: np.ndarray, row: int, limit: int) -> int:
    """Pose the question for a row. Returns a lower bound on the size of its keys."""
    rows = len(present)
    for word in range(len(h.edges)):
        differ = h.edges[word]
        for other in range(rows):
            differ[other] = ZERO
        for plane in range(len(k.planes)):
            bits = k.planes[plane, word]
            own = bits[row]
            for other in range(rows):
                differ[other] |= bits[other] ^ own
    present[row] = False
    begin(h, present, limit)
    least = disjoint_edges(h, np.int64(0), rows)
    _lock(k)
    for place in range(min(least + 1, BLOCKERS)):
        k.blockers[row, place] = h.apart[place] if place < least else -1
    if least > k.at[FLOOR] or (least == k.at[FLOOR] and row > k.at[FLOOR_ROW]):
        k.at[FLOOR], k.at[FLOOR_ROW] = least, row
    _unlock(k)
    return least


@inlined
def _settle(k: Keys, row: int, size: int) -> None:
    """Act on the answer for the row whose turn it is."""
    at = k.at
    if size <= at[LIMIT]:
        for word in range(k.keys.shape[1]):
            k.keys[row, word] = k.offers[row, word]
        k.sizes[row], k.found[at[FOUND]] = size, row
        at[FOUND], at[PLACE], at[FAILED] = at[FOUND] + 1, at[PLACE] + 1, 0
        if at[GOAL] != EVERY:
            k.present[row] = at[GOAL] != PEEL
            _new_era(k)
    elif at[GOAL] == EVERY:
        at[LIMIT], at[BLAME] = size, row
        _new_era(k)
    else:
        at[PLACE], at[FAILED] = at[PLACE] + 1, at[FAILED] + 1


@inlined
def _is_due(k: Keys, row: int) -> bool:
    return bool(k.present[row] and k.sizes[row] > k.at[LIMIT])


@inlined
def _next_row(k: Keys, h: Hitting, ceiling: int, until: int) -> int:
    """Take the answers that are in, in turn. Returns a row to ask about, or else MET or PAUSE."""
    at = k.at
    while at[LIMIT] < ceiling and h.at[WORK] < until:
        if at[GOAL] == EVERY:
            if at[PLACE] == at[QUEUED]:
                return MET
        elif at[FOUND] == (at[QUEUED] if at[GOAL] == PEEL else 1):
            return MET
        elif at[FAILED] == at[QUEUED] - at[FOUND]:
            at[LIMIT], at[FAILED], at[BLAME] = at[LIMIT] + 1, 0, at[FOUND]
            _new_era(k)
            continue
        elif at[PLACE] == at[QUEUED]:
            at[PLACE] = 0
        row = k.queue[at[PLACE]]
        h.at[WORK] += 4
        if not _is_due(k, row):
            at[PLACE] += 1
        elif k.eras[row] != at[ERA] and not _blocked(k, row):
            return row
        elif k.eras[row] != at[ERA] or k.answers[row] != WAIT:
            _settle(k, row, k.answers[row] if k.eras[row] == at[ERA] else at[LIMIT] + 1)
        else:
            while at[AHEAD] < at[END]:
                row = k.queue[at[AHEAD] % at[QUEUED]]
                at[AHEAD] += 1
                if _is_due(k, row) and k.eras[row] != at[ERA] and not _blocked(k, row):
                    return row
            break
    return PAUSE


@inlined
def _offer(k: Keys, h: Hitting, row: int, size: int) -> None:
    k.answers[row] = size
    if size <= k.at[LIMIT]:
        for word in range(k.offers.shape[1]):
            k.offers[row, word] = ZERO
        for column in h.chosen[:size]:
            k.offers[row, column >> 6] |= bit(column)


@hot
def sweep(k: Keys, lane: Lane, h: Hitting, rows: int, ceiling: int, budget: int) -> bool:
    """Go on until the goal is met (True), the limit reaches ``ceiling``, or the budget is spent."""
    own, until, size = lane.at, h.at[WORK] + budget, WAIT
    while True:
        while size == WAIT and own[ROW] >= 0 and own[ASKED_IN] == k.at[ERA]:
            if h.at[WORK] >= until:
                return False
            answer = resume(h, min(until, h.at[WORK] + _POLL))
            if answer != PAUSED:
                size = h.at[DEPTH] if answer == YES else h.at[ASKED_LIMIT] + 1
        _lock(k)
        if size != WAIT and own[ASKED_IN] == k.at[ERA]:
            _offer(k, h, own[ROW], size)
        row = own[ROW] = _next_row(k, h, ceiling, until)
        own[ASKED_IN], limit = k.at[ERA], k.at[LIMIT]
        if row >= 0:
            k.eras[row], k.answers[row] = k.at[ERA], WAIT
            for other in range(rows):
                lane.present[other] = k.present[other]
        _unlock(k)
        if row < 0:
            return bool(row == MET)
        least = _ask(k, h, lane.present[:rows], row, limit)
        size = least if least > limit else WAIT


@kernel
def quick_limits(
    codes: np.ndarray, starts: np.ndarray, planes: int, goal: int, budget: int
) -> np.ndarray:
    """The least limit that meets the goal in each of many small tables, or ``TOO_HARD``."""
    limits, tallest, zero = np.empty(len(starts) - 1, np.int64), 0, np.int64(0)
    for table in range(len(limits)):
        tallest = max(tallest, starts[table + 1] - starts[table])
    k, (lane, h) = new_keys(tallest, codes.shape[1], planes), new_lane(tallest, codes.shape[1])
    for table in range(len(limits)):
        rows = starts[table + 1] - starts[table]
        load(k, codes[starts[table] : starts[table + 1]], zero)
        aim(k, goal, zero, rows)
        if rows == 0:
            limits[table] = -1
        else:
            met = sweep(k, lane, h, rows, np.int64(UNKNOWN), budget)
            limits[table] = k.at[LIMIT] if met else TOO_HARD
    return limits
