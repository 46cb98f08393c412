"""Interval arithmetic with exact or infinite ends, subdivision, and Sturm's theorem."""

import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from typing import Any

from flint import arb, fmpq, fmpq_poly

from ...core.ball_arithmetic import precision, to_ball, to_interval
from ...core.numbers import Rational
from .terms import Atom, Term, derivative, exact, regularity

Range = tuple[Any, Any]
"""The least and greatest value, each a rational or an infinity."""
Box = Mapping[str, Range]

EVERYTHING: Range = (-math.inf, math.inf)
BITS = 96
MAX_EXPONENT = 2000  # beyond this, powers are bounded crudely, to keep the ends short


def is_infinite(end: Any) -> bool:
    return isinstance(end, float)


def plus(a: Range, b: Range) -> Range:
    low, high = (x if is_infinite(x) else y if is_infinite(y) else x + y for x, y in zip(a, b))
    return low, high


def times(a: Range, b: Range) -> Range:
    def product(x: Any, y: Any) -> Any:
        if x and y and (is_infinite(x) or is_infinite(y)):
            return math.inf if (x > 0) == (y > 0) else -math.inf
        return x * y if x and y else 0

    ends = [product(x, y) for x in a for y in b]
    return min(ends), max(ends)


@lru_cache(4096)
def _image(function: Callable[..., arb], x: Rational, bits: int, *more: int) -> Range:
    with precision(bits):
        return to_interval(function(to_ball(x), *more)).ends


def _times_pi(x: arb) -> arb:
    return x * arb.pi()


def _exp(x: Any, bits: int) -> Range:
    if abs(x) > MAX_EXPONENT:
        return (
            (2**MAX_EXPONENT, math.inf)
            if x > 0
            else (0, Fraction(1, 2**MAX_EXPONENT) * (not is_infinite(x)))
        )
    return _image(arb.exp, x, bits)


def _log(x: Any, bits: int) -> Range:
    if x <= 0 or is_infinite(x):
        return (-math.inf, -math.inf) if x <= 0 else (x, x)
    return _image(arb.log, x, bits)


def power(a: Range, k: Rational, bits: int = BITS) -> Range:
    low, high = a
    if max(abs(k.numerator), k.denominator) > MAX_EXPONENT:
        return (0, math.inf) if low >= 0 else EVERYTHING
    if k.denominator > 1:
        low = _image(arb.root, low, bits, k.denominator)[0] if low > 0 else 0
        if not is_infinite(high):
            high = _image(arb.root, high, bits, k.denominator)[1] if high > 0 else 0
    count = abs(k.numerator)
    if count % 2 == 0 and low < 0:
        low, high = max(0, -high), max(-low, high)
    low, high = low**count, high**count
    if k > 0:
        return low, high
    if low < 0 < high:
        return EVERYTHING
    ends = ((high, -math.inf), (low, math.inf))
    low, high = (0 if is_infinite(x) else 1 / Fraction(x) if x else pole for x, pole in ends)
    return low, high


def enclose(t: Term, box: Box, bits: int = BITS) -> Range:
    """Bounds on t, at those points of the box where it has a value."""
    total: Range = (0, 0)
    for m, c in t.parts.items():
        product: Range = (c, c)
        for atom, k in m:
            product = times(product, _enclose_power(atom, k, box, bits))
        total = plus(total, product)
    return total


def _enclose_power(atom: Atom, k: Rational, box: Box, bits: int) -> Range:
    if atom.kind == "variable":
        return power(box.get(atom.args[0], EVERYTHING), k, bits)
    if atom.kind == "pi":
        return power(_image(_times_pi, 1, bits), k, bits)
    if atom.kind not in ("base", "exp", "log", "abs", "floor"):
        return power((1, math.inf) if atom.kind == "factorial" else EVERYTHING, k, bits)
    low, high = enclose(atom.args[0], box, bits)
    if atom.kind == "exp":
        low, high = times((low, high), (k, k))
        return _exp(low, bits)[0], _exp(high, bits)[1]
    if atom.kind == "log":
        low, high = _log(low, bits)[0], _log(high, bits)[1] if high > 0 else math.inf
    elif atom.kind == "abs":
        low, high = max(0, low, -high), max(-low, high)
    elif atom.kind == "floor":
        low, high = (x if is_infinite(x) else math.floor(x) for x in (low, high))
    return power((low, high), k, bits)


def _is_positive(t: Term, box: Box) -> bool:
    """By plain interval arithmetic, or by Taylor's theorem about the centre of the box."""
    if enclose(t, box)[0] > 0:
        return True
    for u, relation in (condition for x in box for condition in regularity(t, x)):
        low, high = enclose(u, box)
        if not (low > 0 or (high < 0 and relation == "!=")):
            return False
    centre = {x: (Fraction(a + b, 2),) * 2 for x, (a, b) in box.items()}
    steps = {x: (Fraction(a - b, 2), Fraction(b - a, 2)) for x, (a, b) in box.items()}
    total = enclose(t, centre)
    for x in box:
        slope = enclose(derivative(t, x), centre)
        for y in box:
            curvature = enclose(derivative(derivative(t, x), y), box)
            slope = plus(slope, times(curvature, (steps[y][0] / 2, steps[y][1] / 2)))
        total = plus(total, times(slope, steps[x]))
    return bool(total[0] > 0)


def bisect(t: Term, box: Box, most: int) -> int | None:
    """How many pieces of the box show that t > 0, halving the longest side; None if too many."""
    box = {x: box.get(x, EVERYTHING) for x in sorted(t.names)}
    if not box or any(is_infinite(end) for ends in box.values() for end in ends):
        return None
    waiting, count = [box], 1
    while waiting and count <= most:
        if not _is_positive(t, piece := waiting.pop()):
            x = max(piece, key=lambda x: piece[x][1] - piece[x][0])
            low, high = piece[x]
            middle = Fraction(low + high, 2)
            if high - low < Fraction(1, 1 << 60):
                return None
            waiting += [{**piece, x: (low, middle)}, {**piece, x: (middle, high)}]
            count += 1
    return None if waiting else count


def _fmpq(x: Rational) -> fmpq:
    return fmpq(x.numerator, x.denominator)


def is_positive_between(coefficients: list[Rational], ends: Range) -> bool:
    """Whether a polynomial is positive between these ends, and at those that are finite."""
    p = fmpq_poly(list(map(_fmpq, coefficients)))
    chain = [p, p.derivative()]
    while not chain[-1].is_zero():
        chain.append(-(chain[-2] % chain[-1]))

    def value(q: fmpq_poly, x: Any) -> Rational:
        if is_infinite(x):
            return exact(q.leading_coefficient() * (1 if x > 0 else -1) ** q.degree())
        return exact(q(_fmpq(x)))

    def changes(x: Any) -> int:
        signs = [y > 0 for q in chain[:-1] if (y := value(q, x))]
        return sum(a != b for a, b in pairwise(signs))

    return all(value(p, x) > 0 for x in ends) and changes(ends[0]) == changes(ends[1])
