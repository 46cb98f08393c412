"""The no-clash teaching dimension of small tables, as a constraint satisfaction problem.

Each row chooses k columns, and any two rows must differ on the choice of one of them. A row's
*options* are the k-sets of columns, and its *domain*, those still open, is the bits of one word.

The search maintains arc consistency, and a count over the edges of the one-inclusion graph. It
takes the row with the most failures per option (as dom/wdeg does: Boussemart, Hemery, Lecoutre and
Sais, "Boosting systematic search by weighting constraints"), and its least constraining option. It
is complete because each node tries both that option and the domain without it.
"""

from functools import cache
from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np

from ...encodings.bitsets import members
from ...runtime.bitset import ONE, ZERO, bit, lowest_bit, popcount
from ...runtime.jit import hot, kernel
from ...runtime.status import NO, OPEN, YES
from ...solvers.turns import Turns, idle
from .teaching_set_search import TOO_HARD

MOST_ROWS = 128
"""Posing a table, and each node, take time quadratic in its rows, and cannot be interrupted."""

MOST_COLUMNS = 64
"""A set of columns is one word."""

_CONFLICT, _NARROWED, _STABLE = range(3)


class Subsets(NamedTuple):
    """The k-sets of columns, for each k below the first that has more than 64."""

    sets: np.ndarray  # [k, option]: its columns
    holding: np.ndarray  # [k, column]: the options that hold it
    most: np.ndarray  # [k]: the most rows, since no two can have equal values on equal choices


@cache
def subsets(columns: int, values: int) -> Subsets:
    sizes = next((k for k in range(columns + 1) if comb(columns, k) > 64), columns + 1)
    sets, holding = np.zeros((sizes, 64), np.uint64), np.zeros((sizes, columns), np.uint64)
    for k in range(sizes):
        for option, chosen in enumerate(combinations(range(columns), k)):
            sets[k, option] = sum(1 << column for column in chosen)
            holding[k, list(chosen)] |= np.uint64(1 << option)
    most = [min(comb(columns, k) * values**k, MOST_ROWS) for k in range(sizes)]
    return Subsets(sets, holding, np.array(most))


class NoClashSearch(NamedTuple):
    """The constraints, the domains at each depth, and then scratch space."""

    separating: np.ndarray  # [row, other]: the options on which the two differ
    edges: np.ndarray  # [row, column]: the first row that equals it outside that column
    domains: np.ndarray  # [depth, row]
    changed: np.ndarray  # [row]: whether its domain has shrunk since it was last propagated
    failures: np.ndarray  # [row]: 1, plus its neighbours, plus the conflicts that it was in
    removed: np.ndarray  # [option]: the sum of the fractions that it takes from other domains
    undecided: np.ndarray  # [first row of an edge]: its rows that may yet do without the column
    useful: np.ndarray  # [row]: the columns where it is one of several such rows
    best: np.ndarray  # [row]: the most useful columns in one of its options
    depth: np.ndarray  # its one entry is that of the node in hand


@kernel
def _new_search(rows: int, columns: int) -> NoClashSearch:
    return NoClashSearch(
        np.empty((rows, rows), np.uint64),
        np.empty((rows, columns), np.uint8),
        np.empty((rows + 2, rows), np.uint64),
        np.empty(rows, np.bool_),
        np.empty(rows, np.int64),
        np.empty(64, np.float64),
        np.empty(rows, np.int64),
        np.empty(rows, np.uint64),
        np.empty(rows, np.int64),
        np.empty(1, np.int64),
    )


@hot
def _propagate(search: NoClashSearch, domains: np.ndarray, rows: int) -> bool:
    """If no option of a row separates it from another, the other's must. False on a conflict."""
    row, quiet = 0, 0
    while quiet < rows:
        quiet += 1
        if search.changed[row]:
            search.changed[row], quiet = False, 0
            for other in range(rows):
                separating = search.separating[row, other]
                if not domains[row] & separating and domains[other] & ~separating:
                    domains[other] &= separating
                    search.changed[other] = True
                    if not domains[other]:
                        search.failures[row] += 1
                        search.failures[other] += 1
                        return False
        row = row + 1 if row + 1 < rows else 0
    return True


@hot
def _count_on_edges(
    search: NoClashSearch, domains: np.ndarray, rows: int, holding: np.ndarray, sets: np.ndarray
) -> int:
    """The rows of an edge differ only at its column, so all but one of them must choose it.

    ``slack`` is the most useful columns that the rows can choose, less those that the edges need.
    It may not be negative, so an option that falls short of its row's best by more is dropped.
    """
    slack, answer = 0, _STABLE
    for row in range(rows):
        search.useful[row] = ZERO
    for column in range(len(holding)):
        for row in range(rows):
            search.undecided[row] = 0
        for row in range(rows):
            search.undecided[search.edges[row, column]] += (domains[row] & ~holding[column]) != ZERO
        for row in range(rows):
            slack -= max(0, search.undecided[row] - 1)
            if domains[row] & ~holding[column] and search.undecided[search.edges[row, column]] > 1:
                search.useful[row] |= bit(column)
    for row in range(rows):
        search.best[row], rest = 0, domains[row]
        while rest:
            search.best[row] = max(
                search.best[row], popcount(sets[lowest_bit(rest)] & search.useful[row])
            )
            rest &= rest - ONE
        slack += search.best[row]
    if slack < 0:
        return _CONFLICT
    for row in range(rows):
        rest = domains[row] if search.best[row] > slack else ZERO
        while rest:
            if search.best[row] - popcount(sets[lowest_bit(rest)] & search.useful[row]) > slack:
                domains[row] ^= bit(lowest_bit(rest))
                search.changed[row], answer = True, _NARROWED
            rest &= rest - ONE
    return answer


@hot
def _least_constraining(
    search: NoClashSearch, domains: np.ndarray, rows: int, row: int
) -> np.uint64:
    """The option of this row that takes the least from the other rows."""
    for option in range(64):
        search.removed[option] = 0
    for other in range(rows):
        separating = search.separating[row, other]
        if domains[other] & ~separating:
            loss = popcount(domains[other] & ~separating) / popcount(domains[other])
            rest = domains[row] & ~separating
            while rest:
                search.removed[lowest_bit(rest)] += loss
                rest &= rest - ONE
    best, rest = lowest_bit(domains[row]), domains[row]
    while rest:
        if search.removed[lowest_bit(rest)] < search.removed[best]:
            best = lowest_bit(rest)
        rest &= rest - ONE
    return bit(best)


@hot
def _restart(search: NoClashSearch, rows: int, holding: np.ndarray) -> None:
    """Go back to the root. The search then begins with the rows that have failed most."""
    search.depth[0], everything = 0, ZERO
    for options in holding:
        everything |= options
    for row in range(rows):
        search.domains[0, row], search.changed[row] = everything, True


@hot
def _search(
    search: NoClashSearch, rows: int, holding: np.ndarray, sets: np.ndarray, nodes: int
) -> int:
    """Search on: YES, NO, or OPEN after so many nodes."""
    for _ in range(nodes):
        depth = search.depth[0]
        domains = search.domains[depth]
        state = _CONFLICT
        if _propagate(search, domains, rows):
            state = _count_on_edges(search, domains, rows, holding, sets)
        if state == _NARROWED:
            continue
        if state == _CONFLICT:
            if depth == 0:
                return NO
            search.depth[0] -= 1
            for row in range(rows):
                search.changed[row] = True
            continue
        best, urgency = -1, 0.0
        for row in range(rows):
            count = popcount(domains[row])
            if count > 1 and search.failures[row] > urgency * count:
                best, urgency = row, search.failures[row] / count
            search.domains[depth + 1, row] = domains[row]
        if best < 0:
            return YES
        # The child takes the option, and this node goes on without it if the child fails.
        option = _least_constraining(search, domains, rows, best)
        domains[best] ^= option
        search.depth[0] += 1
        search.domains[depth + 1, best], search.changed[best] = option, True
    return OPEN


@hot
def _pose(search: NoClashSearch, codes: np.ndarray, holding: np.ndarray) -> None:
    """Fill in the constraints for one table and one k."""
    for row in range(len(codes)):
        search.separating[row, row], search.failures[row] = ~ZERO, 1
        for column in range(codes.shape[1]):
            search.edges[row, column] = row
        for other in range(row):
            separating, differ = ZERO, ZERO
            for column in range(codes.shape[1]):
                differs = np.uint64(codes[row, column] != codes[other, column])
                separating |= holding[column] * differs
                differ |= bit(column) * differs
            search.separating[row, other] = search.separating[other, row] = separating
            if popcount(differ) == 1:
                search.edges[row, lowest_bit(differ)] = search.edges[other, lowest_bit(differ)]
                search.failures[row] += 1
                search.failures[other] += 1


@kernel
def least_choices(codes: np.ndarray, starts: np.ndarray, table: Subsets, nodes: int) -> np.ndarray:
    """The least k for each of many tables, or ``TOO_HARD`` after about so many nodes."""
    least, tallest = np.empty(len(starts) - 1, np.int64), 1
    for number in range(len(least)):
        tallest = max(tallest, starts[number + 1] - starts[number])
    search = _new_search(tallest, codes.shape[1])
    for number in range(len(least)):
        rows = starts[number + 1] - starts[number]
        if rows < 2:
            least[number] = rows - 1
            continue
        least[number] = TOO_HARD
        for k in range(1, len(table.most)):
            if rows > table.most[k]:
                continue
            _pose(search, codes[starts[number] : starts[number + 1]], table.holding[k])
            answer, allowed = OPEN, 4 * rows
            while answer == OPEN and allowed < nodes:
                _restart(search, rows, table.holding[k])
                answer = _search(search, rows, table.holding[k], table.sets[k], allowed)
                allowed *= 4
            if answer == YES:
                least[number] = k
            if answer != NO:
                break
    return least


def is_small(rows: int, columns: int) -> bool:
    return rows <= MOST_ROWS and columns <= MOST_COLUMNS


def backtracking(codes: np.ndarray, size: int) -> Turns[list[list[int]] | None]:
    """Lessons of this size without a clash, or None. It gives up at once on a large table."""
    rows, columns = codes.shape
    if not is_small(rows, columns) or size >= len((table := subsets(columns, 2)).most):
        yield from idle()
    holding, sets, search = table.holding[size], table.sets[size], _new_search(rows, columns)
    _pose(search, codes, holding)
    turns = 1
    while True:
        _restart(search, rows, holding)
        for _ in range(turns):
            answer = _search(search, rows, holding, sets, 4 * rows)
            if answer == NO:
                return None
            if answer == YES:
                options = search.domains[search.depth[0]].tolist()
                return [list(members(int(sets[option.bit_length() - 1]))) for option in options]
            yield 4 * rows * (1 + rows // 32)
        turns *= 4
