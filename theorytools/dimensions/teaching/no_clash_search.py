"""For small tables: each row chooses k columns, so that any two differ on one of their choices.

A row's remaining options, which are k-sets of columns, are the bits of one word.
"""

from functools import cache
from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np

from ...runtime.bitset import ONE, ZERO, bit, lowest_bit, popcount
from ...runtime.jit import hot, kernel
from ...solvers.hitting_set.branching import NO, PAUSED, YES
from .teaching_set_search import TOO_HARD

MOST_ROWS, MOST_COLUMNS = 128, 64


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


class Parting(NamedTuple):
    """The stack of a search."""

    parting: np.ndarray  # [row, other]: the options on which the two differ
    lines: np.ndarray  # [row, column]: the first row that equals it outside that column
    options: np.ndarray  # [depth, row]
    changed: np.ndarray  # [row]
    failures: np.ndarray  # [row]: how often it has run out of options
    harm: np.ndarray  # [option]
    unsure: np.ndarray  # [first row of a line]: its rows that may yet do without the column
    useful: np.ndarray  # [row]: the columns where it is one of several such rows
    best: np.ndarray  # [row]: the most useful columns in one of its options


@hot
def _propagate(c: Parting, options: np.ndarray, rows: int) -> bool:
    """A row that can no longer part itself from another leaves that to the other."""
    row, quiet = 0, 0
    while quiet < rows:
        quiet += 1
        if c.changed[row]:
            c.changed[row], quiet = False, 0
            for other in range(rows):
                parting = c.parting[row, other]
                if not options[row] & parting and options[other] & ~parting:
                    options[other] &= parting
                    c.changed[other] = True
                    if not options[other]:
                        c.failures[row] += 1
                        c.failures[other] += 1
                        return False
        row = row + 1 if row + 1 < rows else 0
    return True


@hot
def _count(
    c: Parting, options: np.ndarray, rows: int, holding: np.ndarray, sets: np.ndarray
) -> int:
    """All rows of a line but one must choose its column. Drop options too wasteful for that.

    Returns NO if the rows cannot choose enough, PAUSED if an option was dropped, and else YES.
    """
    slack, answer = 0, YES
    for row in range(rows):
        c.useful[row] = ZERO
    for column in range(len(holding)):
        for row in range(rows):
            c.unsure[row] = 0
        for row in range(rows):
            c.unsure[c.lines[row, column]] += (options[row] & ~holding[column]) != ZERO
        for row in range(rows):
            slack -= max(0, c.unsure[row] - 1)
            if options[row] & ~holding[column] and c.unsure[c.lines[row, column]] > 1:
                c.useful[row] |= bit(column)
    for row in range(rows):
        c.best[row], rest = 0, options[row]
        while rest:
            c.best[row] = max(c.best[row], popcount(sets[lowest_bit(rest)] & c.useful[row]))
            rest &= rest - ONE
        slack += c.best[row]
    if slack < 0:
        return NO
    for row in range(rows):
        rest = options[row] if c.best[row] > slack else ZERO
        while rest:
            if c.best[row] - popcount(sets[lowest_bit(rest)] & c.useful[row]) > slack:
                options[row] ^= bit(lowest_bit(rest))
                c.changed[row], answer = True, PAUSED
            rest &= rest - ONE
    return answer


@hot
def _gentlest(c: Parting, options: np.ndarray, rows: int, row: int) -> np.uint64:
    """The option of this row that takes the least from the other rows."""
    for option in range(64):
        c.harm[option] = 0
    for other in range(rows):
        parting = c.parting[row, other]
        if options[other] & ~parting:
            loss = popcount(options[other] & ~parting) / popcount(options[other])
            rest = options[row] & ~parting
            while rest:
                c.harm[lowest_bit(rest)] += loss
                rest &= rest - ONE
    best, rest = lowest_bit(options[row]), options[row]
    while rest:
        if c.harm[lowest_bit(rest)] < c.harm[best]:
            best = lowest_bit(rest)
        rest &= rest - ONE
    return bit(best)


@hot
def _search(c: Parting, rows: int, holding: np.ndarray, sets: np.ndarray, nodes: int) -> int:
    depth, everything = 0, ZERO
    for members in holding:
        everything |= members
    for row in range(rows):
        c.options[0, row], c.changed[row] = everything, True
    for _ in range(nodes):
        options = c.options[depth]
        state = _count(c, options, rows, holding, sets) if _propagate(c, options, rows) else NO
        if state == PAUSED:
            continue
        if state == NO:
            if depth == 0:
                return NO
            depth -= 1
            for row in range(rows):
                c.changed[row] = True
            continue
        best, urgency = -1, 0.0
        for row in range(rows):
            count = popcount(options[row])
            if count > 1 and c.failures[row] > urgency * count:
                best, urgency = row, c.failures[row] / count
            c.options[depth + 1, row] = options[row]
        if best < 0:
            return YES
        # The child takes the option, and this node goes on without it if the child fails.
        option = _gentlest(c, options, rows, best)
        options[best] ^= option
        depth += 1
        c.options[depth, best], c.changed[best] = option, True
    return PAUSED


@hot
def _pose(c: Parting, codes: np.ndarray, holding: np.ndarray) -> None:
    for row in range(len(codes)):
        c.parting[row, row], c.failures[row] = ~ZERO, 1
        for column in range(codes.shape[1]):
            c.lines[row, column] = row
        for other in range(row):
            parting, differ = ZERO, ZERO
            for column in range(codes.shape[1]):
                differs = np.uint64(codes[row, column] != codes[other, column])
                parting |= holding[column] * differs
                differ |= bit(column) * differs
            c.parting[row, other] = c.parting[other, row] = parting
            if popcount(differ) == 1:
                c.lines[row, lowest_bit(differ)] = c.lines[other, lowest_bit(differ)]
                c.failures[row] += 1
                c.failures[other] += 1


@kernel
def least_choices(codes: np.ndarray, starts: np.ndarray, table: Subsets, nodes: int) -> np.ndarray:
    """The least k for each of many tables, or ``TOO_HARD`` after about so many nodes."""
    least, tallest = np.empty(len(starts) - 1, np.int64), 1
    for number in range(len(least)):
        tallest = max(tallest, starts[number + 1] - starts[number])
    c = Parting(
        np.empty((tallest, tallest), np.uint64),
        np.empty((tallest, codes.shape[1]), np.uint8),
        np.empty((tallest + 2, tallest), np.uint64),
        np.empty(tallest, np.bool_),
        np.empty(tallest, np.int64),
        np.empty(64, np.float64),
        np.empty(tallest, np.int64),
        np.empty(tallest, np.uint64),
        np.empty(tallest, np.int64),
    )
    for number in range(len(least)):
        rows = starts[number + 1] - starts[number]
        least[number] = rows - 1 if rows < 2 else TOO_HARD
        for k in range(1, len(table.most) if rows > 1 else 0):
            if rows > table.most[k]:
                continue
            _pose(c, codes[starts[number] : starts[number + 1]], table.holding[k])
            answer, allowed = PAUSED, 4 * rows
            # Each restart begins with the rows that have failed most.
            while answer == PAUSED and allowed < nodes:
                answer = _search(c, rows, table.holding[k], table.sets[k], allowed)
                allowed *= 4
            if answer == YES:
                least[number] = k
            if answer != NO:
                break
    return least
