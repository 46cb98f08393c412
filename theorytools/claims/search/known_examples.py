"""Trying classes that are already known, before a search that may be long.

A source only suggests. Each class is fitted to the space and evaluated like any other case, so
this step can find an example, and can never show that there is none.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import chain, combinations_with_replacement

import numpy as np

from ... import classes
from ...core.errors import Undecided
from ...core.function_class import FunctionClass
from ...core.hooks import hook
from ...core.run import Run, Stop, ticking
from ..spaces.kinds import ClassSpace
from ..spaces.pools import Pool
from .cases import CaseEvaluator, rationed
from .query import Query
from .totals import RunningTotals

SECONDS = 0.6
SECONDS_EACH = 0.1
"""For all known classes, and for one, so that a hard one does not keep the others from a turn."""
MAX_FUNCTIONS = 1024
MAX_POINTS = 255
"""A larger class would take up the time, and be slow to shrink."""
FACTOR_POINTS = 7
"""Products and unions are of classes on so few points."""

Source = Callable[[int, int], Iterable[FunctionClass]]
"""Given the most points and the number of labels of a space, classes to try, best first."""


@lru_cache(8)
def catalogue(points: int, labels: int) -> tuple[FunctionClass, ...]:
    """Members of ``tt.classes``, smallest first. Some have too many points, and get restricted."""
    found = [classes.warmuth(), classes.large_dual(), classes.chen_cheng_tang()]
    if points >= 16:
        found.append(classes.ample_large_dual())
    # Dimensions that grow as a logarithm rise at a power of 2, or just before one.
    steps = {*range(1, 9), points, *(2**k - less for k in range(4, 9) for less in (0, 1))}
    for n in sorted(n for n in steps if n <= points):
        found += [classes.thresholds(n), classes.singletons(n), classes.small_sets(n, 1)]
        if n <= 32:
            found += [classes.intervals(n), classes.small_sets(n, 2)]
        if n <= 12:
            found += [classes.interval_unions(n, 2), classes.small_sets(n, 3)]
        if n <= 8:
            found.append(classes.cube(n))
        if n <= 4 and 2 < labels <= 8:
            found += [classes.all_functions(n, labels), classes.cantor(n), classes.hexagon()]
            found += [classes.monotone(n, labels - 1), classes.lipschitz(n, labels - 1)]
    for bits in range(2, min(points.bit_length(), 6)):
        found += [classes.dictators(bits), classes.parities(bits), classes.monomials(bits)]
        found.append(classes.leaf_class(bits))
    if points >= 9:
        found += [classes.halfplanes(3), classes.boxes(3, 2), classes.decision_lists(3)]
    return tuple(sorted(found, key=lambda F: F.codes.size))


def duals(points: int, labels: int) -> Iterator[FunctionClass]:
    return (F.dual() for F in catalogue(points, labels))


def products_and_unions(points: int, labels: int) -> Iterator[FunctionClass]:
    """Of two binary classes on disjoint points. In a union each is 0 on the other's points."""
    small = (F for F in catalogue(points, labels) if len(F.points) <= FACTOR_POINTS and F.is_binary)
    # Those with many functions for their points make products that the catalogue already has.
    tables = {(F.codes.shape, F.codes.tobytes()): F.codes for F in small if len(F) <= 10}
    pairs = combinations_with_replacement(tables.values(), 2)
    for a, b in sorted(pairs, key=lambda pair: len(pair[0]) * len(pair[1])):
        if a.shape[1] + b.shape[1] <= points:
            yield FunctionClass(np.hstack([np.repeat(a, len(b), 0), np.tile(b, (len(a), 1))]))
            beside = np.pad(a, ((0, 0), (0, b.shape[1]))), np.pad(b, ((0, 0), (a.shape[1], 0)))
            yield FunctionClass(np.vstack(beside))


SOURCES: list[Source] = [catalogue, duals, products_and_unions]


def applies_to(query: Query) -> bool:
    """Whether an example or an optimum is sought, in one space of classes."""
    one_space = len(query.staged) == 1 and isinstance(query.ranges[query.staged[0]], ClassSpace)
    return one_space and query.goal not in ("find_all", "tabulate") and bool(query.stages)


def _from_census(query: Query) -> Iterator[FunctionClass]:
    """The classes that are examples by the values that the census has stored for them."""
    if not query.optimizes and all(statement.text for statement in query.statements):
        *premise, claim = (f"({statement.text})" for statement in query.statements)
        wanted = claim if query.goal == "find" else f"not {claim}"
        yield from hook("census")(" and ".join([*premise, wanted]))


def best_known(query: Query) -> RunningTotals:
    """The first example among the cases with a known class, or their best value, in ``SECONDS``."""
    (name,), evaluator, totals = query.staged, CaseEvaluator(query), RunningTotals()
    pools, seen = [stage[name] for stage in query.stages], set()
    shape = min(len(pools[-1].points), MAX_POINTS), len(pools[-1].labels)
    with suppress(Stop), Run[None](query.goal, SECONDS) as run:
        listed = (F for source in SOURCES for F in source(*shape))
        for known in chain(_from_census(query), listed):
            run.tick()
            for F in _fitted(known, pools):
                if F in seen:
                    continue
                seen.add(F)
                with suppress(Undecided), rationed(SECONDS_EACH):
                    for scope in ticking(query.scopes({name: F})):
                        if (outcome := evaluator.outcome(scope)).kind in ("hit", "value"):
                            totals.record(outcome, scope)
                        if totals.hits:
                            return totals
    return totals


def _fitted(F: FunctionClass, pools: list[Pool]) -> Iterator[FunctionClass]:
    """Classes of the space that come from F by dropping or adding points, or dropping functions.

    A new point is constant, or a copy of the last one. Most dimensions ignore both.
    """
    pool = next((pool for pool in pools if len(pool.points) >= len(F.points)), pools[-1])
    too_many_labels = len(F.labels) > len(pool.labels) or (F.is_partial and not pool.partial)
    if too_many_labels or len(F) > MAX_FUNCTIONS or not F.codes.size:
        return
    codes = F.codes[:, : len(pool.points)].astype(np.int8)
    added = (0, 0), (0, len(pool.points) - codes.shape[1])
    for padded in (np.pad(codes, added), np.pad(codes, added, "edge")):
        rows = np.array(sorted(set(map(tuple, padded.tolist())))[: pool.sizes[-1]], np.int8)
        if len(rows) in pool.sizes:
            yield pool.with_codes(rows)
