"""Moving from a case to its neighbours: shrinking an example, and annealing towards one.

Shrinking drops points and runs of functions while the case stays an example, as in delta
debugging. Simulated annealing minimises how far the claim's comparisons are from going the other
way. Neither can show that a claim holds. Every example is evaluated exactly.
"""

from __future__ import annotations

import math
import random
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np

from ...core.function_class import FunctionClass
from ...core.run import Run
from ..language import reals
from ..language.evaluation import UNSETTLED, Scope
from ..language.syntax import Node
from ..language.vocabulary import RELATIONS
from ..spaces.kinds import ClassSpace, RandomSpace, random_class
from ..spaces.pools import Pool
from .cases import CaseEvaluator, rationed
from .query import Query, Stage
from .totals import RunningTotals

# These only steer. The default is about a dozen restarts, each from a new class and temperature.
STEPS_WITHOUT_TIMEOUT = 20_000
STEPS_PER_RESTART = 1500
TEMPERATURES = (0.05, 0.15, 0.4)
"""Costs mostly differ by 1, and such a step uphill is then taken almost never, or up to 8%."""
FAR = 10**6
"""The cost of a case with no value. One that misses the premise costs half, and any other less."""
STEERING_SECONDS = 1.0
"""A cost needs the values on both sides, which may be far harder than comparing them was."""


def shrink(run: Run[Any], query: Query, hits: list[Scope], frozen: bool = False) -> bool:
    """Replace the first hit by one from which no point or function can be dropped.

    It stays within its space, and if ``frozen`` as it is. Returns whether every smaller neighbour
    is known not to be a hit.
    """
    evaluator, names = CaseEvaluator(query), query.staged or [str(query.leader)]
    while True:
        settled = True
        cases = (s for classes in _smaller(query, names, hits[0]) for s in query.scopes(classes))
        for scope in cases:
            run.tick()
            kind = evaluator.outcome(scope).kind
            settled &= kind != "undecided"
            if kind == "hit" and frozen:
                return False
            if kind == "hit":
                hits[0] = scope
                break
        else:
            return settled


def _smaller(query: Query, names: list[str], scope: Scope) -> Iterator[Scope]:
    classes = {name: scope[name] for name in names}
    spaces = {name: query.ranges[name] for name in names}
    spaces = {k: s.within if isinstance(s, RandomSpace) else s for k, s in spaces.items()}
    for together in [names] if query.paired else [[name] for name in names]:
        space, width = spaces[together[0]], len(classes[together[0]].points)
        if isinstance(space, ClassSpace) and width - 1 in space.points:
            for point in range(width):
                fewer = {name: _without(classes[name], point) for name in together}
                if all(len(F) >= spaces[name].min_size for name, F in fewer.items()):
                    yield classes | fewer
    for name, F in classes.items():
        # Long runs of functions go first, so that a large class shrinks in few steps.
        step = 1 << max(0, len(F).bit_length() - 2)
        while step:
            for start in range(0, len(F), step):
                kept = [*range(start), *range(start + step, len(F))]
                if len(kept) >= spaces[name].min_size:
                    yield classes | {name: F.take(kept)}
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
    rng, evaluator = random.Random(seed), CaseEvaluator(query)
    if steps is None and run.remaining() == math.inf:
        steps = STEPS_WITHOUT_TIMEOUT
    for step in count() if steps is None else range(steps):
        if step % STEPS_PER_RESTART == 0:
            stage = stages[step // STEPS_PER_RESTART % len(stages)]
            classes = {name: _start(rng, pool) for name, pool in stage.items()}
            cost, temperature = math.inf, rng.choice(TEMPERATURES)
        name = rng.choice(list(stage))
        trial = classes | {name: _neighbour(rng, stage[name], classes[name])}
        trial_cost: float = FAR
        run.tick()
        if cost < math.inf and set(trial[name]) == set(classes[name]):
            continue
        for scope in query.scopes(trial):
            run.tick()
            outcome = evaluator.outcome(scope, totals.least)
            totals.record(outcome, scope)
            if totals.hits:
                return
            trial_cost = min(trial_cost, _cost(evaluator, scope, outcome.kind, outcome.detail))
        # The Metropolis rule: a rise of d is accepted with probability exp(-d / temperature).
        if trial_cost <= cost - temperature * math.log(1 - rng.random()):
            classes, cost = trial, trial_cost
        run.status = f"{totals.checked:,} cases tried"


def _start(rng: random.Random, pool: Pool) -> FunctionClass:
    """A class grown from one function tends to have structure that a random one lacks."""
    most = min(pool.sizes[-1], pool.min_size + rng.choice((0, 3 * len(pool.points))))
    return random_class(rng, replace(pool, max_size=most))


def _neighbour(rng: random.Random, pool: Pool, F: FunctionClass) -> FunctionClass:
    """F with a function added, dropped or changed, or with one point's values redrawn."""
    rows = set(map(tuple, F.codes.tolist()))
    old, width = rng.choice(sorted(rows)), len(pool.points)
    letters = pool.code_range
    if pool.source is not None:
        new = pool.codes[rng.randrange(pool.function_count)].tolist()
    else:
        new = list(old)
        for _ in range(rng.choice((1, 1, 1, 2, width))):
            new[rng.randrange(width)] = rng.choice(letters)
    moved = rng.choice((rows | {tuple(new)}, rows - {old}, rows - {old} | {tuple(new)}))
    if pool.source is None and rng.random() < 0.2:
        # The new values are a function of those at another point: a copy, a flip or a constant.
        x, other = rng.randrange(width), rng.randrange(width)
        image = {letter: rng.choice(letters) for letter in letters}
        moved = {(*row[:x], image[row[other]], *row[x + 1 :]) for row in rows}
    if len(moved) not in pool.sizes:
        return F
    if pool.source is not None:
        return pool.take([i for i, row in enumerate(pool.codes.tolist()) if tuple(row) in moved])
    return pool.with_codes(np.array(sorted(moved), np.int8))


def _cost(evaluator: CaseEvaluator, scope: Scope, kind: str, value: Any) -> float:
    """How far a case seems from what is sought. Floats only steer; they decide nothing."""
    query = evaluator.query
    with suppress(*UNSETTLED), rationed(STEERING_SECONDS):
        if kind == "unmet" and query.where is not None:
            return FAR / 2 + _distance(evaluator, query.where.node, scope, True)
        if kind == "value":
            return -_rough(value)
        if kind == "miss":
            return _distance(evaluator, query.claim.node, scope, query.goal != "check")
    return FAR


def _rough(value: Any) -> float:
    return float(reals.larger(-FAR // 4, reals.smaller(value, FAR // 4)))


def _distance(evaluator: CaseEvaluator, node: Node, scope: Scope, wanted: bool) -> float:
    name = node.function
    if name == "not":
        return _distance(evaluator, node.args[0], scope, not wanted)
    if name in ("and", "all", "or", "any"):
        parts = [_distance(evaluator, part, scope, wanted) for part in node.args]
        return sum(parts) if (name in ("and", "all")) == wanted else min(parts)
    try:
        if evaluator.truth(node, scope) == wanted:
            return 0.0
        sides = [evaluator.value(part, scope) for part in node.args] if name in RELATIONS else []
        if sides and all(isinstance(side, reals.NUMBERS) for side in sides):
            return 0.5 + abs(_rough(reals.subtract(*sides)))
    except UNSETTLED:
        pass
    return 1.0
