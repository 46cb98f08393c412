"""A no-clash teacher, by min-conflicts local search with random steps, as in WalkSAT.

Each row chooses k columns. Two rows *clash* if they agree on the choices of both. A step takes a
clash and changes one choice of one of its rows so as to end it. The search can find a teacher for
a table of any size, and never shows that there is none.
"""

from typing import Any, NamedTuple

import numpy as np

from ...core.run import Run
from ...runtime.jit import hot
from ...runtime.rng import random_below

# The fields of ``state``: the length of the queue, the generator, and the steps taken.
QUEUED, RANDOM, STEPS = range(3)

STEPS_PER_ROW = 1000
"""When it gives up. A failure costs only time, since SAT then takes over."""

NOISE = 12
"""One step in so many ignores the costs, which lets the search leave a local optimum."""


class MinConflicts(NamedTuple):
    """Of any two rows that clash, one is in the queue. So an empty queue means a teacher."""

    codes: np.ndarray  # [row, column]
    chosen: np.ndarray  # [row, place]: a column
    queue: np.ndarray  # the first state[QUEUED] are the rows that may be in a clash
    queued: np.ndarray  # [row]: whether it is among them
    clashing: np.ndarray  # the rows that clash with the one in hand
    costs: np.ndarray  # [place, column]: its clashes, if it chose that column in that place
    state: np.ndarray


@hot
def _find_clashes(search: MinConflicts, row: int, with_costs: bool) -> int:
    """List and count the rows that clash with this one, and if asked fill in ``costs``."""
    own, places, count = search.codes[row], search.chosen.shape[1], 0
    for place in range(places if with_costs else 0):
        for column in range(len(own)):
            search.costs[place, column] = 0
    for other in range(len(search.codes)):
        theirs, separated = search.codes[other], other == row
        for column in search.chosen[other]:
            separated |= own[column] != theirs[column]
        if separated:
            continue
        separating, last = 0, 0
        for place in range(places):
            if own[search.chosen[row, place]] != theirs[search.chosen[row, place]]:
                separating, last = separating + 1, place
        if separating == 0:
            search.clashing[count] = other
            count += 1
        # One change can leave a clash only if no other place separates the two rows.
        if with_costs and separating <= 1:
            for place in range(last, last + 1 if separating else places):
                for column in range(len(own)):
                    search.costs[place, column] += own[column] == theirs[column]
    return count


@hot
def _move(search: MinConflicts, row: int, other: int) -> None:
    """End the row's clash with the other, most often in a way that leaves it the fewest."""
    at_random = random_below(search.state, RANDOM, NOISE) == 0
    least, ties = len(search.codes), 0
    best_place, best_column = 0, 0
    for column in range(search.codes.shape[1]):
        if search.codes[row, column] != search.codes[other, column]:
            for place in range(search.chosen.shape[1]):
                cost = 0 if at_random else search.costs[place, column]
                if cost < least:
                    least, ties = cost, 0
                if cost == least:
                    ties += 1
                    if random_below(search.state, RANDOM, ties) == 0:
                        best_place, best_column = place, column
    search.chosen[row, best_place] = best_column


@hot
def _advance(search: MinConflicts, steps: int) -> None:
    for _ in range(steps):
        if search.state[QUEUED] == 0:
            return
        search.state[STEPS] += 1
        place = random_below(search.state, RANDOM, search.state[QUEUED])
        row = search.queue[place]
        count = _find_clashes(search, row, np.bool_(True))
        if count:
            _move(search, row, search.clashing[random_below(search.state, RANDOM, count)])
            count = _find_clashes(search, row, np.bool_(False))
        if count == 0:
            search.state[QUEUED] -= 1
            search.queue[place], search.queued[row] = search.queue[search.state[QUEUED]], False
        for other in search.clashing[:count]:
            if not search.queued[other]:
                search.queue[search.state[QUEUED]], search.queued[other] = other, True
                search.state[QUEUED] += 1


def clash_free_choices(run: Run[Any], codes: np.ndarray, start: np.ndarray) -> np.ndarray | None:
    """Choices without a clash for these distinct rows, or None if a search from ``start`` fails.

    ``start`` has a row of one or more columns for each row. A row's columns may repeat.
    """
    rows = len(codes)
    search = MinConflicts(
        codes=codes,
        chosen=start.copy(),
        queue=np.arange(rows),
        queued=np.ones(rows, bool),
        clashing=np.empty(rows, np.int64),
        costs=np.empty((start.shape[1], codes.shape[1]), np.int32),
        state=np.array([rows, 1, 0]),
    )
    for budget in run.budgets(16):
        _advance(search, min(budget, STEPS_PER_ROW * rows - int(search.state[STEPS])))
        if search.state[QUEUED] == 0 or search.state[STEPS] == STEPS_PER_ROW * rows:
            break
    return None if search.state[QUEUED] else search.chosen
