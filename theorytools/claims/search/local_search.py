"""Local search for an example, by simulated annealing on the cells of the table.

It lowers the distance of the case from what is sought, which ``distances`` defines. As in WalkSAT,
most moves change a cell that takes part in a violated condition. Where a deep tree is sought, it
takes turns with the compiled annealing of ``table_annealing``. Every case is evaluated exactly.
"""

from __future__ import annotations

import math
import random
from dataclasses import replace
from itertools import count, islice
from typing import Any

import numpy as np

from ...core.function_class import FunctionClass
from ...core.run import Run
from ..sat.synthesis import record_cases
from ..sat.table_annealing import annealed_classes
from ..sat.table_search import has_one_table
from ..spaces.kinds import random_class
from ..spaces.pools import Pool
from .distances import FAR, Distances, Violation
from .query import Query, Stage
from .totals import RunningTotals

# These only steer.
STEPS_WITHOUT_TIMEOUT = 20_000
GROWING = 300, (0.05, 0.15, 0.4)
REPAIRING = 3000, (0.5, 0.7, 1.0)
"""For the two kinds of run: how many steps without a new least distance end the first one, and
the temperatures. Distances mostly differ by 1. The last violations take long to repair."""
FOCUS = 0.7
"""The share of moves that go to a violation, when one is known."""
FIRST_TURN, STEPS_PER_TURN = 400, 50
"""When the annealing for a tree has its turns. An easy example comes before it is compiled."""


def anneal(
    run: Run[Any],
    query: Query,
    stages: list[Stage],
    totals: RunningTotals,
    seed: int,
    steps: int | None,
) -> None:
    """Simulated annealing with restarts, until a hit, the deadline or a fixed number of steps."""
    rng, distances = random.Random(seed), Distances(query)
    if steps is None and run.remaining() == math.inf:
        steps = STEPS_WITHOUT_TIMEOUT
    restarts, restart_at = 0, 0
    suggested = annealed_classes(run, query, stages[-1], totals, seed)
    if query.dependent or not has_one_table(query, stages[-1]):
        suggested.close()
    for step in count() if steps is None else range(steps):
        run.tick()
        if step >= FIRST_TURN and step % STEPS_PER_TURN == 0:
            for F in filter(None, islice(suggested, 1)):
                if record_cases(run, distances.evaluator, {query.staged[0]: F}, totals):
                    return
        if step >= restart_at:
            stage = stages[restarts // 2 % len(stages)]
            trial = classes = {name: _start(rng, pool) for name, pool in stage.items()}
            cost = least = math.inf
            distances.keeps_upper_bounds = restarts % 2 == 0
            patience, temperatures = GROWING if distances.keeps_upper_bounds else REPAIRING
            patience += patience * restarts // 5
            temperature = rng.choice(temperatures)
            restarts += 1
            violations: list[Violation] = []
        elif violations and rng.random() < FOCUS:
            name, cells = rng.choice(violations)
            moved = _neighbour(rng, stage[name], classes[name], cells(rng))
            trial = classes | {name: moved}
        else:
            name = rng.choice(list(stage))
            trial = classes | {name: _neighbour(rng, stage[name], classes[name])}
        if cost < math.inf and all(trial[name] is classes[name] for name in stage):
            continue
        # The Metropolis rule: a rise of d is accepted with probability exp(-d / temperature).
        allowed = cost - temperature * math.log(1 - rng.random())
        nearest: tuple[float, list[Violation]] = FAR, []
        for scope in query.scopes(trial):
            run.tick()
            outcome = distances.evaluator.outcome(scope, totals.least)
            totals.record(outcome, scope)
            if totals.hits:
                return
            nearest = min(nearest, distances.of(scope, outcome), key=lambda pair: pair[0])
        if nearest[0] <= allowed:
            classes, (cost, violations) = trial, nearest
        if cost < least:
            least, restart_at = cost, step + patience
        run.status = f"{totals.checked:,} cases tried"


def _start(rng: random.Random, pool: Pool) -> FunctionClass:
    """A class grown from one function tends to have structure that a random one lacks."""
    most = min(pool.sizes[-1], pool.min_size + rng.choice((0, 3 * len(pool.points))))
    return random_class(rng, replace(pool, max_size=most))


def _neighbour(
    rng: random.Random, pool: Pool, F: FunctionClass, cell: tuple[int, int] | None = None
) -> FunctionClass:
    """F after one move, which is at ``cell`` if that is given. It is F itself if nothing changes.

    A move changes a cell, adds a function that differs from one in that cell, drops a function,
    or redraws a point's values.
    """
    row, point = cell or (rng.randrange(len(F)), rng.randrange(len(pool.points)))
    table, letters = np.array(F.codes, np.int8), pool.code_range
    new = table[row].copy()
    if pool.source is not None:
        new = pool.codes[rng.randrange(pool.function_count)]
    elif len(letters) > 1:
        new[point] = rng.choice([letter for letter in letters if letter != new[point]])
    weights = (8, 2, 0, 0) if cell else (4, 1, 4, 1)
    (move,) = rng.choices(("change", "drop", "add", "point"), weights)
    if move == "drop":
        table = np.delete(table, row, axis=0)
    elif move == "add":
        table = np.vstack([table, new])
    elif move == "change" or pool.source is not None:
        table[row] = new
    else:
        # Among the functions that agree with this one at another point, the new values are a
        # function of those at a third: a copy, a flip or a constant.
        given, other = (rng.randrange(len(pool.points)) for _ in range(2))
        chosen = (table[:, given] == table[row, given]) | (rng.random() < 0.5)
        image = np.array([rng.choice(letters) for _ in letters])
        table[chosen, point] = image[table[chosen, other] - letters.start]
    rows = _distinct_rows(table)
    if len(rows) not in pool.sizes or rows.keys() == _distinct_rows(F.codes).keys():
        return F
    if pool.source is not None:
        return pool.take([i for key, i in _distinct_rows(pool.codes).items() if key in rows])
    return pool.with_codes(table[list(rows.values())])


def _distinct_rows(table: np.ndarray) -> dict[bytes, int]:
    """A place for each different row."""
    table = np.ascontiguousarray(table, np.int16)
    keys = table.view(f"V{table.shape[1] * table.itemsize}").ravel().tolist()
    return dict(zip(keys, count()))
