"""Moving from a case to its neighbours: shrinking an example, and annealing towards one."""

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
from ..spaces.pools import Layer
from .question import Inquiry, Stage
from .tally import Judge, Tally, rationed

STEPS_WITHOUT_TIMEOUT = 20_000
STEPS_PER_RESTART = 1500
FAR = 10**6
STEERING_SECONDS = 1.0


def shrink(run: Run[Any], inquiry: Inquiry, hits: list[Scope], frozen: bool = False) -> bool:
    """Replace the first hit by one from which no point or function can be dropped.

    It stays within its space, and if ``frozen`` as it is. Returns whether every smaller neighbour
    is known not to be a hit.
    """
    judge, names = Judge(inquiry), inquiry.layered or [str(inquiry.leader)]
    while True:
        settled = True
        cases = (
            s for classes in _smaller(inquiry, names, hits[0]) for s in inquiry.scopes(classes)
        )
        for scope in cases:
            run.tick()
            kind = judge.outcome(scope).kind
            settled &= kind != "undecided"
            if kind == "hit" and frozen:
                return False
            if kind == "hit":
                hits[0] = scope
                break
        else:
            return settled


def _smaller(inquiry: Inquiry, names: list[str], scope: Scope) -> Iterator[Scope]:
    classes = {name: scope[name] for name in names}
    spaces = {name: inquiry.ranges[name] for name in names}
    spaces = {k: s.within if isinstance(s, RandomSpace) else s for k, s in spaces.items()}
    for together in [names] if inquiry.paired else [[name] for name in names]:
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
    layer = Layer(F.points[:-1], F.labels, False, 1, None)
    return layer.with_codes(np.unique(np.delete(F.codes, point, axis=1), axis=0))


def anneal(
    run: Run[Any], inquiry: Inquiry, stages: list[Stage], tally: Tally, seed: int, steps: int | None
) -> None:
    """Simulated annealing with restarts, until a hit, the deadline or a fixed number of steps."""
    rng, judge = random.Random(seed), Judge(inquiry)
    if steps is None and run.remaining() == math.inf:
        steps = STEPS_WITHOUT_TIMEOUT
    for step in count() if steps is None else range(steps):
        if step % STEPS_PER_RESTART == 0:
            stage = stages[step // STEPS_PER_RESTART % len(stages)]
            classes = {name: _start(rng, layer) for name, layer in stage.items()}
            cost, temperature = math.inf, rng.choice((0.05, 0.15, 0.4))
        name = rng.choice(list(stage))
        trial = classes | {name: _neighbour(rng, stage[name], classes[name])}
        trial_cost: float = FAR
        run.tick()
        if cost < math.inf and set(trial[name]) == set(classes[name]):
            continue
        for scope in inquiry.scopes(trial):
            run.tick()
            outcome = judge.outcome(scope, tally.least)
            tally.record(outcome, scope)
            if tally.hits:
                return
            trial_cost = min(trial_cost, _cost(judge, scope, outcome.kind, outcome.detail))
        if trial_cost <= cost - temperature * math.log(1 - rng.random()):
            classes, cost = trial, trial_cost
        run.status = f"{tally.checked:,} cases tried"


def _start(rng: random.Random, layer: Layer) -> FunctionClass:
    """A class grown from one function tends to have structure that a random one lacks."""
    most = min(layer.sizes[-1], layer.min_size + rng.choice((0, 3 * len(layer.points))))
    return random_class(rng, replace(layer, max_size=most))


def _neighbour(rng: random.Random, layer: Layer, F: FunctionClass) -> FunctionClass:
    """F with a function added, dropped or changed, or with one point's values redrawn."""
    rows = set(map(tuple, F.codes.tolist()))
    old, width = rng.choice(sorted(rows)), len(layer.points)
    letters = range(-layer.partial, len(layer.labels))
    if layer.source is not None:
        new = layer.codes[rng.randrange(layer.pool_size)].tolist()
    else:
        new = list(old)
        for _ in range(rng.choice((1, 1, 1, 2, width))):
            new[rng.randrange(width)] = rng.choice(letters)
    moved = rng.choice((rows | {tuple(new)}, rows - {old}, rows - {old} | {tuple(new)}))
    if layer.source is None and rng.random() < 0.2:
        # The new values are a function of those at another point: a copy, a flip or a constant.
        x, other = rng.randrange(width), rng.randrange(width)
        image = {letter: rng.choice(letters) for letter in letters}
        moved = {(*row[:x], image[row[other]], *row[x + 1 :]) for row in rows}
    if len(moved) not in layer.sizes:
        return F
    if layer.source is not None:
        return layer.take([i for i, row in enumerate(layer.codes.tolist()) if tuple(row) in moved])
    return layer.with_codes(np.array(sorted(moved), np.int8))


def _cost(judge: Judge, scope: Scope, kind: str, value: Any) -> float:
    """How far a case seems from what is sought. Floats only steer; they decide nothing."""
    inquiry = judge.inquiry
    with suppress(*UNSETTLED), rationed(STEERING_SECONDS):
        if kind == "unmet" and inquiry.where is not None:
            return FAR / 2 + _distance(judge, inquiry.where.node, scope, True)
        if kind == "value":
            return -_rough(value)
        if kind == "miss":
            return _distance(judge, inquiry.claim.node, scope, inquiry.goal != "check")
    return FAR


def _rough(value: Any) -> float:
    return float(reals.larger(-FAR // 4, reals.smaller(value, FAR // 4)))


def _distance(judge: Judge, node: Node, scope: Scope, wanted: bool) -> float:
    name = node.function
    if name == "not":
        return _distance(judge, node.args[0], scope, not wanted)
    if name in ("and", "all", "or", "any"):
        parts = [_distance(judge, part, scope, wanted) for part in node.args]
        return sum(parts) if (name in ("and", "all")) == wanted else min(parts)
    try:
        if judge.truth(node, scope) == wanted:
            return 0.0
        sides = [judge.value(part, scope) for part in node.args] if name in RELATIONS else []
        if sides and all(isinstance(side, reals.NUMBERS) for side in sides):
            return 0.5 + abs(_rough(reals.subtract(*sides)))
    except UNSETTLED:
        pass
    return 1.0
