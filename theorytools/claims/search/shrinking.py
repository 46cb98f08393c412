"""Dropping points and runs of functions while a case stays an example, as in delta debugging."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ...core.function_class import FunctionClass
from ...core.run import Run
from ..language.evaluation import Scope
from ..spaces.kinds import ClassSpace, RandomSpace
from ..spaces.pools import Pool
from .cases import CaseEvaluator
from .query import Query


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
