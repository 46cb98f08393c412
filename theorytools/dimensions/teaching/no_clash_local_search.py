"""A local search: each row chooses k columns, so that any two differ on one of their choices.

It can find such choices in a table of any size, and never shows that there are none.
"""

from typing import Any, NamedTuple

import numpy as np

from ...core.run import Run
from ...runtime.jit import hot

SUSPECTS, SEED, STEPS = range(3)
STEPS_PER_ROW = 1000
NOISE = 12


class Walk(NamedTuple):
    """Of any two rows that are not parted, one is a suspect."""

    codes: np.ndarray
    chosen: np.ndarray  # [row, place]: a column
    suspects: np.ndarray  # the first at[SUSPECTS]
    suspected: np.ndarray  # [row]
    rivals: np.ndarray  # the rows that are not parted from the one in hand
    costs: np.ndarray  # [place, column]: its rivals, if it chose that column in that place
    at: np.ndarray


@hot
def _draw(w: Walk, below: int) -> int:
    """The next number of the minimal standard generator, reduced."""
    w.at[SEED] = w.at[SEED] * 48271 % 2147483647
    return int(w.at[SEED] % below)


@hot
def _survey(w: Walk, row: int, priced: bool) -> int:
    """List and count the rivals of a row, and if asked fill in ``costs``."""
    own, places, count = w.codes[row], w.chosen.shape[1], 0
    for place in range(places if priced else 0):
        for column in range(len(own)):
            w.costs[place, column] = 0
    for other in range(len(w.codes)):
        theirs, parted = w.codes[other], other == row
        for column in w.chosen[other]:
            parted |= own[column] != theirs[column]
        if parted:
            continue
        parting, last = 0, 0
        for place in range(places):
            if own[w.chosen[row, place]] != theirs[w.chosen[row, place]]:
                parting, last = parting + 1, place
        if parting == 0:
            w.rivals[count] = other
            count += 1
        if priced and parting <= 1:
            for place in range(last, last + 1 if parting else places):
                for column in range(len(own)):
                    w.costs[place, column] += own[column] == theirs[column]
    return count


@hot
def _move(w: Walk, row: int, rival: int) -> None:
    """Part the row from this rival, most often in a way that leaves it the fewest."""
    blind, least, ties, best_place, best_column = _draw(w, NOISE) == 0, len(w.codes), 0, 0, 0
    for column in range(w.codes.shape[1]):
        if w.codes[row, column] != w.codes[rival, column]:
            for place in range(w.chosen.shape[1]):
                cost = 0 if blind else w.costs[place, column]
                if cost < least:
                    least, ties = cost, 0
                if cost == least:
                    ties += 1
                    if _draw(w, ties) == 0:
                        best_place, best_column = place, column
    w.chosen[row, best_place] = best_column


@hot
def _walk(w: Walk, steps: int) -> None:
    for _ in range(steps):
        if w.at[SUSPECTS] == 0:
            return
        w.at[STEPS] += 1
        place = _draw(w, w.at[SUSPECTS])
        row = w.suspects[place]
        count = _survey(w, row, np.bool_(True))
        if count:
            _move(w, row, w.rivals[_draw(w, count)])
            count = _survey(w, row, np.bool_(False))
        if count == 0:
            w.at[SUSPECTS] -= 1
            w.suspects[place], w.suspected[row] = w.suspects[w.at[SUSPECTS]], False
        for rival in w.rivals[:count]:
            if not w.suspected[rival]:
                w.suspects[w.at[SUSPECTS]], w.suspected[rival] = rival, True
                w.at[SUSPECTS] += 1


def parting_choices(run: Run[Any], codes: np.ndarray, start: np.ndarray) -> np.ndarray | None:
    """Choices that part all these distinct rows, or None if a walk from ``start`` finds none.

    ``start`` has a row of one or more columns for each row. A row's columns may repeat.
    """
    rows, costs = len(codes), np.empty((start.shape[1], codes.shape[1]), np.int32)
    lists = np.arange(rows), np.ones(rows, bool), np.empty(rows, np.int64)
    w = Walk(codes, start.copy(), *lists, costs, np.array([rows, 1, 0]))
    for budget in run.budgets(16):
        _walk(w, min(budget, STEPS_PER_ROW * rows - int(w.at[STEPS])))
        if w.at[SUSPECTS] == 0 or w.at[STEPS] == STEPS_PER_ROW * rows:
            break
    return None if w.at[SUSPECTS] else w.chosen
