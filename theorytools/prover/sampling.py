"""Values at sample points, which guide the searches. No answer rests on them."""

from __future__ import annotations

import math
import operator
import random
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any

from flint import arb

from ..checkers.inequalities.context import Context
from ..checkers.inequalities.enclosures import EVERYTHING, Range, is_infinite
from ..checkers.inequalities.expressions import Expression
from ..core.ball_arithmetic import precision, to_ball
from ..core.numbers import Rational, lowest

Point = dict[str, Rational]
Balls = Mapping[str, arb]

BITS = 256  # enough for a difference that vanishes to the sixth order, at a distance of 10^-9
MOST_TERMS = 200  # of a sum that is sampled
SAMPLES = 48

_TINY = [Fraction(1, 10**power) for power in (9, 6, 4, 3, 2)]
_STEPS = [*_TINY, *(Fraction(1, k) for k in (32, 16, 8, 5, 4, 3)), Fraction(2, 5), Fraction(1, 2)]
_FAR = [Fraction(2, 3), *(Fraction(k, 4) for k in (3, 4, 5, 6, 8, 10))]
_FAR += map(Fraction, (3, 4, 5, 7, 10, 15, 30, 100, 1000, 10**6, 10**12))


def _power(a: arb, b: arb) -> arb:
    if b.is_integer() and abs(b) < 1000:
        count = int(b.unique_fmpz())
        return a**count if a > 0 or count < 0 else math.prod([a] * count, start=arb(1))
    return arb(0) if a.is_zero() and b > 0 else a**b


def _binomial(n: arb, k: arb) -> arb:
    if not (k.is_integer() and k < MOST_TERMS):
        return arb.nan()
    return arb(0) if k < 0 else n.bin(int(k.unique_fmpz()))


_FUNCTIONS: dict[str, Callable[..., arb]] = {
    "+": lambda *x: reduce(operator.add, x),
    "*": lambda *x: reduce(operator.mul, x),
    "-": operator.sub,
    "/": operator.truediv,
    "^": _power,
    "unary -": operator.neg,
    "//": lambda a, b: (a / b).floor(),
    "%": lambda a, b: a - b * (a / b).floor(),
    "log": lambda a, base=None: a.log() if base is None else a.log() / base.log(),
    "log2": lambda a: a.log() / arb(2).log(),
    "abs": abs,
    "max": lambda *x: reduce(arb.max, x),
    "min": lambda *x: reduce(arb.min, x),
    "binomial": _binomial,
    "factorial": lambda n: (n + 1).gamma(),
    **{name: getattr(arb, name) for name in ("sqrt", "exp", "floor", "ceil", "pi")},
}


@lru_cache(8192)
def _compiled(e: Expression) -> Callable[[Balls], arb]:
    if isinstance(e, str):
        return operator.itemgetter(e)
    if not isinstance(e, tuple):
        ball = to_ball(e)
        return lambda _: ball
    if e[0] == "sum":
        first, last, body = map(_compiled, e[2:])

        def total(at: Balls) -> arb:
            low, high = first(at).unique_fmpz(), last(at).unique_fmpz()
            if low is None or high is None or high - low > MOST_TERMS:
                return arb.nan()
            return sum((body({**at, e[1]: arb(i)}) for i in range(int(low), int(high) + 1)), arb(0))

        return total
    parts = [_compiled(part) for part in e[1:]]
    # An arbitrary function is sampled as an irregular one.
    function = _FUNCTIONS.get(e[0]) or (
        lambda *x: reduce(lambda a, b: 3 * a + b * b + b, x, arb(ord(e[0][0]))).sin()
    )
    return lambda at: function(*[part(at) for part in parts])


def balls(point: Point) -> Balls:
    with precision(BITS):
        return {name: to_ball(x) for name, x in point.items()}


def values(e: Expression, points: list[Balls]) -> list[arb]:
    """Each is NaN where the expression has no value."""
    with precision(BITS):
        return list(map(_compiled(e), points))


def violates(value: arb, relation: str) -> bool:
    """Whether a value seems not to stand in this relation to 0."""
    is_zero = value.contains(0) and value.rad() < 1e-65
    if relation in ("==", "!="):
        return is_zero if relation == "!=" else bool(value > 0 or value < 0)
    return bool(value < 0) or (relation == ">" and is_zero)


def grid(ends: Range, whole: bool) -> list[Rational]:
    """Values in a range, in order. They crowd towards its ends, or towards 0 if it has none."""
    low, high = ends
    distances: list[Rational] = [0, *_STEPS, *_FAR]
    if whole:
        distances = [*range(9), 11, 16, 30, 81]
    found = {low + d for d in distances if not is_infinite(low)}
    found |= {high - d for d in distances if not is_infinite(high)}
    if not (whole or is_infinite(low) or is_infinite(high)):
        shares = [0, *_STEPS, *(1 - step for step in _STEPS), 1]
        found = {low + (high - low) * share for share in shares}
    if low < 0 < high:
        found |= {sign * d for d in distances for sign in (1, -1)}
    return sorted(lowest(x) for x in found if low <= x <= high)


def _candidates(known: Context, names: tuple[str, ...]) -> Iterator[Point]:
    grids = {x: grid(known.box.get(x, EVERYTHING), x in known.whole) for x in names}
    if len(names) == 1:
        yield from ({names[0]: x} for x in grids[names[0]])
        return
    rng = random.Random(0)
    for _ in range(8 * SAMPLES if names and all(grids.values()) else int(not names)):
        yield {x: rng.choice(choices) for x, choices in grids.items()}


@lru_cache(256)
def samples(known: Context, names: frozenset[str]) -> tuple[list[Point], list[Balls]]:
    """Points that seem to meet the facts that bear on these variables, in order if there is one."""
    for _ in known.facts:
        names = names.union(*(t.names for t, _ in known.facts if t.names & names))
    facts = [(t.expression, relation) for t, relation in known.facts if t.names <= names]
    points: list[Point] = []
    found: list[Balls] = []
    for point in _candidates(known, tuple(sorted(names))):
        at = balls(point)
        results = ((values(e, [at])[0], relation) for e, relation in facts)
        if all(value.is_finite() and not violates(value, r) for value, r in results):
            points.append(point)
            found.append(at)
        if len(points) == SAMPLES and len(names) > 1:
            break
    return points, found


def simplest(low: Any, high: Any) -> Rational:
    """The rational of least denominator, and then least size, from low to high."""
    if low <= 0 <= high:
        return 0
    if high < 0:
        return -simplest(-high, -low)
    if (whole := math.ceil(low)) <= high:
        return int(whole)
    return int(whole) - 1 + 1 / Fraction(simplest(1 / (high - whole + 1), 1 / (low - whole + 1)))
