"""Estimating a best constant numerically, guessing its exact form, and proving both sides."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice, product
from typing import TYPE_CHECKING, Any

from ..checkers.inequalities.enclosures import EVERYTHING
from ..checkers.inequalities.expressions import Expression, substitute
from ..checkers.inequalities.sharpness import Place
from ..checkers.inequalities.steps import Goal, ProofStep
from ..checkers.inequalities.terms import derivative, is_zero
from ..core.ball_arithmetic import to_ball
from ..core.numbers import Rational
from ..core.run import Run, Stop
from .calculus import solve
from .refutation import Region, slack
from .sampling import Point, grid, simplest, values
from .search import FAILURES, Search
from .translation import to_text

if TYPE_CHECKING:
    from .best_constants import BestConstant

MOST_ORDER = 6  # of the term of a Taylor series that decides the constant
LARGEST = 10**6  # beyond this, the constant is taken to be infinite
WIDTHS = (Fraction(1, 10**6), Fraction(1, 10**3))  # of an enclosure, relative to the constant


class _Estimate:
    """``value`` is the most that any point so far demands of the constant, and ``point`` is it."""

    def __init__(self, run: Run[Any], goal: Goal, c: str) -> None:
        self.c, self.gap = c, slack(goal.claim)[0]
        self.region = Region(run, goal, goal.names - {c})
        ladder = [
            x for x in grid(goal.known.box.get(c, EVERYTHING), False) if -LARGEST <= x <= LARGEST
        ]
        points = self.region.points()
        few = points[:: len(points) // 100 + 1]
        failing = [sum(self.fails(point, x) for point in few) for x in ladder[1::4] + ladder[-1:]]
        self.least = not failing or failing[0] >= failing[-1]
        self.ladder = ladder if self.least else ladder[::-1]
        self.value: Rational | None = self.ladder[0] if ladder else None
        self.point: Point | None = None
        # The simplest points come first, so that they win a tie.
        for point in sorted(
            points, key=lambda p: sum(x.denominator + abs(Fraction(x)) for x in p.values())
        ):
            self.demands_more(point)
        if self.point is not None:
            self.region.climb(self.point, self.demands_more)

    def fails(self, point: Point, value: Rational) -> bool:
        return bool(self.region.value(self.gap, {**point, self.c: value}) < 0)

    def demands_more(self, point: Point) -> bool:
        if self.value is None or not self.fails(point, self.value):
            return False
        bad, sign = self.value, 1 if self.least else -1
        later = (x for x in self.ladder if (x - bad) * sign > 0)
        good = next((x for x in later if not self.fails(point, x)), None)
        for _ in range(60 if good is not None else 0):
            middle = Fraction(bad + (good or 0), 2)
            bad, good = (middle, good) if self.fails(point, middle) else (bad, middle)
        self.value, self.point = good and simplest(*sorted((good, 2 * good - bad))), point
        return True


def _simple(x: Rational, error: Fraction) -> list[Rational]:
    """The rational near x, if there is one too short to be there by chance."""
    guess = simplest(x - error, x + error)
    return [guess] if 30 * error * guess.denominator**2 < 1 and -LARGEST < guess < LARGEST else []


def _closed_forms(x: Rational) -> Iterator[Expression]:
    """Simple numbers that x may approximate: a rational, a root, an exponential or a logarithm."""
    yield from _simple(x, Fraction(1, 10**4))
    if isinstance(x, Fraction) and 1e-4 < x < 100:
        for name, inner in (("sqrt", x * x), ("exp", math.log(x)), ("log", math.exp(x))):
            guess = Fraction(inner).limit_denominator(12)
            if guess and abs(guess - Fraction(inner)) < 1e-5:
                yield name, guess


def _guesses(goal: Goal, c: str, point: Point) -> Iterator[tuple[Expression, Place]]:
    """The constant at which the slack vanishes at a point, or its first Taylor coefficient does."""
    for coordinates in islice(product(*map(_closed_forms, point.values())), 8):
        at = tuple(zip(point, coordinates))
        for x, side in [("", 0), *product(sorted(point.keys() - goal.whole), (1, -1))]:
            fixed, radius = goal, Fraction(side, 1000)
            for name, value in at:
                fixed = fixed if name == x else fixed.at(name, value)
            if x:
                ends = dict(at)[x], ("+", dict(at)[x], radius)
                fixed = fixed.given((">", x, ends[side < 0]), ("<", x, ends[side > 0]))
            with suppress(*FAILURES):
                t = fixed.read().term
                for order in range(MOST_ORDER + 1 if x else 1):
                    first = goal.known.read(substitute(t.expression, x, dict(at).get(x)))
                    if not is_zero(first):
                        if (root := solve(first, c)) is not None and (order or not x):
                            yield goal.known.read(root).expression, Place(at, order, x, radius)
                        break
                    t = derivative(t, x)


def _prove(run: Run[Any], goals: list[Goal]) -> tuple[ProofStep, ...] | None:
    """It takes at most half of the time left, so that another value can be tried."""
    search = Search(Run("prove", run.remaining() / 2))
    with search.run, suppress(Stop):
        for spare in range(3):
            steps = [step for goal in goals if (step := search.start(goal, spare))]
            if len(steps) == len(goals):
                return tuple(steps)
    run.tick()
    return None


def improvements(run: Run[Any], best: BestConstant) -> Iterator[BestConstant]:
    """Answers that each prove more than the one before."""
    goal, c = best.goal(), best.constant
    estimate = _Estimate(run, goal, c)
    yield (best := replace(best, least=estimate.least))
    if estimate.value is None or estimate.point is None:
        return
    value, point = estimate.value, estimate.point
    unit = abs(Fraction(value or 1)) * (1 if best.least else -1)

    def rounded(width: Fraction) -> Expression:
        return simplest(*sorted((value + width * unit / 2, value + width * unit)))

    exact = [
        (e, place)
        for e, place in _guesses(goal, c, point)
        if abs(values(e, [{}])[0] - to_ball(value)) < to_ball(WIDTHS[0] * abs(unit))
    ]
    inside = rounded(-WIDTHS[0])
    point = estimate.region.simplified(point, lambda p: estimate.fails(p, inside))
    candidates = [*_simple(value, WIDTHS[0] ** 2), *map(rounded, WIDTHS)]
    for limit, place in [*exact, (inside, Place(tuple(point.items())))]:
        with suppress(*FAILURES):
            if (steps := _prove(run, best.failing(to_text(limit), place))) is not None:
                best = replace(best, fails_beyond=to_text(limit), place=tuple(place))
                yield (best := replace(best, failure_steps=steps))
                candidates = [limit] * (limit is not inside) + candidates
                break
    for text in dict.fromkeys(map(to_text, candidates)):
        if (steps := _prove(run, [best.holding(text)])) is not None:
            yield replace(best, holds_at=text, steps=steps[0])
            return
