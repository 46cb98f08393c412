"""Whether a family of sets is closed under intersection. Either of two tests decides it.

The first intersects each *generator*, a set that is no intersection of others, with the rest. Every
set is an intersection of generators, so that is enough, and it is quick if they are few. The second
adds each element to each set and takes the closure, and is quick if the elements are few.
"""

from typing import Any

import numpy as np

from ...core.run import Run
from ...runtime.bitset import fill_first, highest_bit, popcount, words_for
from ...runtime.hashing import EMPTY, slot_of_intersection, slots_for
from ...runtime.jit import hot
from ...runtime.packed_sets import pack

FEW = 32
"""The generators that the first test may always try, since on a small family either is quick."""


@hot
def _test_generators(
    sets: np.ndarray, slots: np.ndarray, made: np.ndarray, left: np.ndarray, first: int, budget: int
) -> tuple[int, int]:
    """Go on from ``first``. Returns the set it stopped at, and a bad partner for it or -1.

    The sets come largest first. Those before ``member`` and those ``made`` are all the
    intersections of the earlier sets, so only a set that is not yet made can add any. It stops
    once it has seen to ``left[0]`` such sets.
    """
    for member in range(first, len(sets)):
        if budget <= 0 or left[0] == 0:
            return member, -1
        if not made[member]:
            left[0] -= 1
            budget -= len(sets) * sets.shape[1]
            for other in range(len(sets)):
                if other < member or made[other]:
                    meet = slots[slot_of_intersection(sets[member], sets[other], sets, slots)]
                    if meet == EMPTY:
                        return member, other
                    made[meet] |= meet > member
    return len(sets), -1


@hot
def _test_elements(
    rows: np.ndarray,
    columns: np.ndarray,
    above: np.ndarray,
    holders: np.ndarray,
    scratch: np.ndarray,
    first: int,
    budget: int,
) -> tuple[int, int]:
    """Go on from ``first``. Returns the set it stopped at, and a bad element for it or -1.

    Every intersection is reached from the least set by adding an element, passing to the least set
    that contains the result, and so on. So it is enough that whenever some sets contain the result,
    the smallest of them lies in them all. The sets come largest first, and ``above`` counts those
    that contain each.
    """
    # For each element: the sets that contain it and this member, and the smallest of them.
    counts, last = scratch[0], scratch[1]
    for member in range(first, len(rows)):
        if budget <= 0:
            return member, -1
        words, above[member] = words_for(member + 1), 0
        fill_first(holders, member + 1)
        for column in range(len(columns)):
            counts[column] = 0
            if rows[member, column]:
                for word in range(words):
                    holders[word] &= columns[column, word]
        for word in range(words):
            above[member] += popcount(holders[word])
            if not holders[word]:
                continue
            for column in range(len(columns)):
                both = holders[word] & columns[column, word]
                counts[column] += popcount(both)
                last[column] = 64 * word + highest_bit(both) if both else last[column]
        budget -= words * len(columns) + 1
        for column in range(len(columns)):
            if counts[column] and counts[column] != above[last[column]]:
                return member, column
    return len(rows), -1


def _by_elements(run: Run[Any], rows: np.ndarray) -> tuple[int, int] | None:
    size, width = rows.shape
    columns, above = pack(rows.T), np.empty(size, np.int64)
    scratch = np.empty(columns.shape[1], np.uint64), np.empty((2, width), np.int64)
    member = 0
    for budget in run.budgets(1 << 16):
        member, column = _test_elements(rows, columns, above, *scratch, member, budget)
        if column >= 0 or member == size:
            break
    # Some of the sets that contain these elements may lack part of the smallest one that does.
    elements = [column, *np.flatnonzero(rows[member])] if column >= 0 else []
    holders = np.flatnonzero(rows[:, elements].all(axis=1))
    lacking = holders[(rows[holders] < rows[holders[-1]]).any(axis=1)]
    return (lacking[0], holders[-1]) if len(lacking) else None


def unclosed_pair(run: Run[Any], table: np.ndarray) -> tuple[int, int] | None:
    """Two of these distinct 0/1 rows whose intersection is not a row, or None."""
    order = np.argsort(-table.sum(axis=1), kind="stable")
    sets, made = pack(table)[order], np.zeros(len(table), bool)
    slots = slots_for(sets)
    # The first test goes on until it has cost about as much as the second could.
    member, left = 0, np.array([FEW + table.size // (1024 * max(1, sets.shape[1]))])
    for budget in run.budgets(1 << 16):
        member, other = _test_generators(sets, slots, made, left, member, budget)
        if other >= 0 or member == len(table) or not left[0]:
            break
    pair = (other, member) if other >= 0 else None
    if pair is None and member < len(table):
        pair = _by_elements(run, table[order])
    return None if pair is None else (int(order[pair[0]]), int(order[pair[1]]))
