"""Looking for an example among the classes that a small group leaves unchanged.

Such a class is a union of orbits, so its formula is far smaller (Kramer and Mesner's method, from
the search for block designs). Nothing is shown about any other class.
"""

from __future__ import annotations

import math
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from ...core.errors import TooLarge
from ...core.run import Run
from ...encodings.invariant_shapes import Move
from ..language.evaluation import Scope
from ..search.query import Query, Stage
from ..search.totals import RunningTotals, to_beat
from .conditions import MAX_POOL, Conditions, fits, orbits_of, preserves, share_points

CONFLICTS_PER_GROUP = 2000
"""In the first round. A group that has an example mostly shows it in a few hundred."""
MODEL_COST = 30
"""A model counts as so many conflicts, which take about as long as it does to examine."""
BRIEF_GROUPS = 8
BRIEF_ORBITS = 500
"""An exact search is helped by only so many groups, with so few orbits, for some seconds in all."""

Group = Sequence[Move]


def small_groups(query: Query, stage: Stage) -> list[Group]:
    """Generators of groups on the points, the likeliest first.

    The cyclic group leads. Next are the other abelian groups with two generators that act
    regularly, the cyclic groups with several orbits, and the groups of maps ``x -> a x + b``.
    Those that do not take the space to itself are left out.
    """
    pools = list(stage.values())
    n = len(pools[0].points)
    flips = all("flip" in pool.usable(query.symmetries) for pool in pools)

    def rotations(length: int) -> Iterator[Group]:
        moved = n - n % length
        order = [x - x % length + (x + 1) % length for x in range(moved)] + [*range(moved, n)]
        yield [Move(order)]
        if flips:  # a whole turn then takes each function to its opposite
            yield [Move(order, [*range(0, moved, length), *range(moved, n)])]

    groups = list(rotations(n))
    for a in range(2, n):
        if n % (a * a) == 0:
            groups.append([*next(rotations(a)), Move([(x + a) % n for x in range(n)])])
    for length in range(n - 1, 1, -1):
        if n % length <= 1 or length == 3:
            groups += rotations(length)
    units = [a for a in range(2, n) if math.gcd(a, n) == 1]
    multipliers = {frozenset(pow(a, i, n) for i in range(n)): a for a in units}
    groups += ([*groups[0], Move([a * x % n for x in range(n)])] for a in multipliers.values())
    return [group for group in groups if preserves(group, stage)]


def briefly(
    run: Run[Any], query: Query, stage: Stage, totals: RunningTotals
) -> Generator[Scope | None, None, None]:
    """One round of the groups whose formulas are small. None ends a turn."""
    if not share_points(stage) or not fits(query, stage, MAX_POOL):
        return
    small = (
        group
        for group in small_groups(query, stage)
        if sum(len(set(orbits_of(pool, group))) for pool in stage.values()) <= BRIEF_ORBITS
    )
    for group in islice(small, BRIEF_GROUPS):
        with suppress(TooLarge):
            yield from classes_under(run, query, stage, totals, group, CONFLICTS_PER_GROUP)


def classes_under(
    run: Run[Any], query: Query, stage: Stage, totals: RunningTotals, group: Group, conflicts: int
) -> Generator[Scope | None, None, None]:
    """Invariant classes that may be sought, and then None if the conflicts were too few for all."""
    from ...solvers.sat import Solver

    conditions = Conditions(run, query, stage, group)
    best = to_beat(query, totals)
    hit, _ = conditions.sought(best)
    with Solver(conditions.formula, expect_model=True) as solver:
        while conflicts > 0:
            answer = solver.attempt(run, [hit], conflicts)
            if answer is False:
                return
            if answer is None:
                break
            members = conditions.members(solver.model())
            yield conditions.classes(members)
            conditions.exclude(members)
            conflicts -= MODEL_COST
            if (better := to_beat(query, totals)) != best:
                best, (hit, _) = better, conditions.sought(better)
    yield None
