"""Points that may refute a relation. Each is only a suggestion, and is then evaluated exactly."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise, product
from typing import Any

from flint import arb

from ..checkers.inequalities.enclosures import EVERYTHING
from ..checkers.inequalities.expressions import OPPOSITE, Expression, free
from ..checkers.inequalities.steps import Goal
from ..core.errors import CertificateError, TooLarge
from ..core.numbers import lowest
from ..core.run import Run
from .moves import real_roots_of
from .sampling import Point, balls, grid, simplest, values, violates

GRID_POINTS = 2500
STARTS = 6  # of the local search, for each of two objectives
SWEEPS = 90  # over the variables in one local search; each may double or halve a step
_DISTANT = [10**power for power in (20, 40, 100, 300, 1000)]


def slack(relation: Expression) -> tuple[Expression, str]:
    """An expression and its relation to 0, which say the same as this comparison."""
    sign, left, right = relation
    return ("-", right, left) if "<" in sign else ("-", left, right), sign.replace("<", ">")


def near_roots(goal: Goal) -> list[Point]:
    """For one variable, the points around which a polynomial relation may change."""
    with suppress(CertificateError, TooLarge):
        facts = [goal.known.cleared(goal.read()), *goal.known.facts]
        if len(goal.names) == 1 and (own := real_roots_of(facts[0].term)):
            (x,) = goal.names
            roots = sorted({*own, *(r for t, _ in facts[1:] for r in real_roots_of(t))})
            found = {math.floor(root) + step for root in roots for step in (-1, 0, 1, 2)}
            inner = [simplest((2 * a + b) / 3, (a + 2 * b) / 3) for a, b in pairwise(roots)]
            points = [*found, *(() if goal.whole else (*inner, *roots))]
            return [{x: lowest(p)} for p in sorted(points, key=lambda p: (p.denominator, abs(p)))]
    return []


class Region:
    """The points of some variables that seem to meet a goal's premises."""

    def __init__(self, run: Run[Any], goal: Goal, names: set[str]) -> None:
        self.run, self.whole, self.names = run, goal.whole, sorted(names)
        self.box = {x: goal.known.box.get(x, EVERYTHING) for x in self.names}
        self.premises = [slack(e) for e in goal.premises if e[0] in OPPOSITE and free(e) <= names]

    def value(self, e: Expression, point: Point) -> arb:
        """NaN outside the region."""
        self.run.tick()
        at = [balls(point)]
        for gap, relation in self.premises:
            if not (value := values(gap, at)[0]).is_finite() or violates(value, relation):
                return arb.nan()
        return values(e, at)[0]

    def points(self) -> list[Point]:
        """A grid in order, or a seeded sample of one that is too large."""
        grids = []
        for x, (low, high) in self.box.items():
            far = [sign * d for d in _DISTANT for sign in (1, -1) if low <= sign * d <= high]
            grids.append(sorted({*grid((low, high), x in self.whole), *far}))
        if math.prod(map(len, grids)) <= GRID_POINTS:
            return [dict(zip(self.names, point)) for point in product(*grids)]
        rng = random.Random(0)
        return [dict(zip(self.names, map(rng.choice, grids))) for _ in range(GRID_POINTS)]

    def climb(self, point: Point, improves: Callable[[Point], bool]) -> Point:
        """Compass search, whose step in a variable doubles on success and halves on failure."""
        steps = {x: abs(Fraction(point[x] or 1, 4)) for x in self.names}
        for _, x in product(range(SWEEPS), self.names):
            step = math.ceil(steps[x]) if x in self.whole else steps[x]
            low, high = self.box[x]
            moved = ({**point, x: lowest(min(high, max(low, point[x] + d)))} for d in (step, -step))
            better = next((p for p in moved if p != point and improves(p)), None)
            point, steps[x] = (point, steps[x] / 2) if better is None else (better, steps[x] * 2)
        return point

    def simplified(self, point: Point, keeps: Callable[[Point], bool]) -> Point:
        """Each coordinate as a simple number nearby, so long as the point keeps its property."""
        for x in self.names:
            margins = (abs(Fraction(point[x], 8**k)) for k in range(30))
            tried = ({**point, x: simplest(point[x] - m, point[x] + m)} for m in margins)
            allowed = (p for p in tried if x not in self.whole or p[x] % 1 == 0)
            point = next(filter(keeps, allowed), point)
        return point


def least_slack(run: Run[Any], goal: Goal) -> Iterator[Point]:
    """Where the slack seems negative, from a grid and from local minima.

    The slack itself leads to a narrow dip. As a share of the two sides, it leads to a distant one.
    """
    if goal.claim[0] not in ("<", "<=", ">", ">=", "=="):
        return
    gap, relation = slack(goal.claim)
    if relation == "==":
        gap = "unary -", ("abs", gap)
    region = Region(run, goal, free(goal.claim, *goal.premises))

    def fails(point: Point) -> bool:
        return violates(region.value(gap, point), ">" if relation == ">" else ">=")

    points = region.points()
    for objective in (gap, ("/", gap, ("+", *(("abs", side) for side in goal.claim[1:])))):
        found = [(region.value(objective, point), point) for point in points]
        found = [
            (value.mid(), p) for value, p in found if value.is_finite() and not value.contains(0)
        ]
        dips = [
            pair
            for k, pair in enumerate(found)
            if all(pair[0] <= value for value, _ in found[max(0, k - 1) : k + 2])
        ]
        dips.sort(key=lambda pair: pair[0])
        # The lowest dips often lie beside a case of equality, so some others are tried too.
        spread = dips[STARTS // 2 :: len(dips) // STARTS + 1]
        for value, point in (dips[: STARTS // 2] + spread)[:STARTS]:
            if not value < 0:
                point = region.climb(point, _lowers(region, objective, value))
            if fails(point := region.simplified(point, fails)):
                yield point


def _lowers(region: Region, objective: Expression, least: arb) -> Callable[[Point], bool]:
    def lowers(point: Point) -> bool:
        nonlocal least
        value = region.value(objective, point)
        if is_lower := bool(least > 0 and value < least):
            least = value.mid()
        return is_lower

    return lowers
