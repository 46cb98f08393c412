"""Rigorous enclosures of irrational numbers, through Arb's ball arithmetic.

A comparison of balls is true only if it is proved, so it must never be negated. Convert to an
``Interval``, whose comparisons raise where they cannot tell.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction

from flint import arb, ctx, fmpq

from .errors import Undecided
from .forks import hold_while_forking
from .interval import Interval
from .numbers import Rational
from .roots import Root

MAX_BINARY_EXPONENT = 1 << 24

_PRECISION = threading.RLock()  # Arb's working precision is shared between threads
hold_while_forking(_PRECISION)


@contextmanager
def precision(bits: int) -> Iterator[None]:
    """Do ball arithmetic at this many bits."""
    with _PRECISION:
        before, ctx.prec = ctx.prec, bits
        try:
            yield
        finally:
            ctx.prec = before


def to_ball(value: Rational | Root | Interval) -> arb:
    """A ball that contains the value."""
    if isinstance(value, Interval):
        return to_ball(value.lower).union(to_ball(value.upper))
    if isinstance(value, Root):
        return to_ball(value.radicand).root(value.degree)
    return arb(fmpq(value.numerator, value.denominator))


def to_interval(ball: arb) -> Interval:
    """The ends of a ball, exactly. Raises ``Undecided`` if they are infinite or too long."""
    if not ball.is_finite():
        raise Undecided("ball arithmetic gave no finite enclosure at this precision")
    middle, radius = _dyadic(ball.mid()), _dyadic(ball.rad())
    return Interval(middle - radius, middle + radius)


def _dyadic(point: arb) -> Fraction:
    mantissa, exponent = map(int, point.man_exp())
    if abs(exponent) > MAX_BINARY_EXPONENT:
        raise Undecided(f"a number near 2^{exponent} is too long to write out as a fraction")
    return mantissa * Fraction(2) ** exponent
