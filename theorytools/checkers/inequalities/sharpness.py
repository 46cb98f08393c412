"""That an inequality fails for every value of a constant beyond some limit."""

from fractions import Fraction
from typing import Any, NamedTuple

from ...core.result import require
from .expressions import OPPOSITE, Expression, free, substitute
from .signatures import is_point
from .steps import Goal
from .terms import derivative, regularity


class Place(NamedTuple):
    """Where it fails: at ``point``, or else arbitrarily near it.

    If ``order`` is positive, the variable ``x`` moves from the point by less than the signed
    ``radius``, and the first term of the slack's Taylor series has that order and is negative.
    """

    point: tuple[tuple[str, Expression], ...]
    order: int = 0
    x: str = ""
    radius: Any = 0


def failure(goal: Goal, c: str, beyond: Expression, place: Place) -> list[Goal]:
    """Goals that imply: for each c that satisfies ``beyond``, the claim is false somewhere.

    Premises about c alone are assumed, and the others are shown to hold at that place.
    """
    require(is_point(place.point), "the point is malformed")
    point, order, x, radius = dict(place.point), *place[1:]
    require(point.keys() == goal.names - {c} and not free(*point.values()), "no such point")
    require(all(type(point[n]) is int for n in goal.whole), "a whole variable is not whole")
    require(type(order) is int and order >= 0, "the order is not a whole number")
    assumed = Goal(frozenset(), (beyond, *(e for e in goal.premises if free(e) == {c})), goal.claim)
    needed = [e for e in goal.premises if free(e) != {c}]
    for name, value in point.items():
        if not (order and name == x):
            assumed, needed = assumed.at(name, value), [substitute(e, name, value) for e in needed]
    if not order:
        sign, left, right = assumed.claim
        return [*(assumed.then(*e) for e in needed), assumed.then(OPPOSITE[sign], left, right)]

    require(x not in goal.whole and type(radius) in (int, Fraction) and radius, "no room to move")
    side, start = 1 if radius > 0 else -1, point[x]
    near = assumed.given(("><"[side < 0], x, start), ("<>"[side < 0], x, ("+", start, radius)))
    t = near.inequality().term

    def at_start(relation: str, e: Expression) -> Goal:
        return assumed.then(relation, substitute(e, x, start), 0)

    goals = [near.then(*e) for e in needed]
    goals += [at_start(relation, u.expression) for u, relation in regularity(t, x)]
    for _ in range(order):
        goals.append(at_start("==", t.expression))
        t = derivative(t, x) * side
    return [*goals, at_start("<", t.expression)]
