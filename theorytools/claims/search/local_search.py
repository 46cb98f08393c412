"""Local search for an example: simulated annealing on the cells of the table, and shrinking.

Annealing lowers the distance of the case from what is sought, which ``distances`` defines. As in
WalkSAT, most moves change a cell that takes part in a violated condition. Shrinking drops points
and runs of functions while the case stays an example, as in delta debugging. Neither can show
that a claim holds. Every example is evaluated exactly.
"""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np

from ...core.function_class import FunctionClass
from ...core.run import Run
from ..language.evaluation import Scope
from ..spaces.kinds import ClassSpace, RandomSpace, random_class
from ..spaces.pools import Pool
from .cases import CaseEvaluator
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


def shrink(
    run: Run[Any],
    query: Query,
    hits: list[Scope],
    frozen: bool = False,
    judge: Callable[[Scope], str] | None = None,
) -> bool:
    """Replace the first hit by one from which no point or function can be dropped.

    It stays within its space, and if ``frozen`` as it is. Returns whether every smaller neighbour
    is known not to be a hit. A ``judge`` gives the kind of each outcome in place of the claim.
    """
    evaluator, names = CaseEvaluator(query), query.staged or [str(query.leader)]
    while True:
        settled, start = True, hits[0]
        for classes in _smaller(query, names, hits):
            for scope in query.scopes(classes):
                run.tick()
                kind = judge(scope) if judge else evaluator.outcome(scope).kind
                settled &= kind != "undecided"
                if kind == "hit" and frozen:
                    return False
                if kind == "hit":
                    hits[0] = scope
                    break
        if hits[0] is start:
            return settled


def _smaller(query: Query, names: list[str], hits: list[Scope]) -> Iterator[Scope]:
    """One pass over the neighbours of the first hit. If that is replaced, it goes on from there."""
    spaces = {name: query.ranges[name] for name in names}
    spaces = {k: s.within if isinstance(s, RandomSpace) else s for k, s in spaces.items()}

    def classes() -> dict[str, FunctionClass]:
        return {name: hits[0][name] for name in names}

    for together in [names] if query.paired else [[name] for name in names]:
        space, point = spaces[together[0]], 0
        while isinstance(space, ClassSpace) and point < len((hit := hits[0])[together[0]].points):
            if len(hit[together[0]].points) - 1 in space.points:
                fewer = {name: _without(hit[name], point) for name in together}
                if all(len(F) >= spaces[name].min_size for name, F in fewer.items()):
                    yield classes() | fewer
            point += hits[0] is hit
    for name in names:
        # Long runs of functions go first, so that a large class shrinks in few steps.
        step = 1 << max(0, len(hits[0][name]).bit_length() - 2)
        while step:
            start = 0
            while start < len(F := hits[0][name]):
                kept = [*range(start), *range(start + step, len(F))]
                if len(kept) >= spaces[name].min_size:
                    yield classes() | {name: F.take(kept)}
                if hits[0][name] is F:
                    start += step
            step //= 2


def _without(F: FunctionClass, point: int) -> FunctionClass:
    pool = Pool(F.points[:-1], F.labels, False, 1, None)
    return pool.with_codes(np.unique(np.delete(F.codes, point, axis=1), axis=0))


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
    for step in count() if steps is None else range(steps):
        run.tick()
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
    move = rng.choices(("change", "drop", "add", "point"), (8, 2, 0, 0) if cell else (4, 1, 4, 1))[
        0
    ]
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
