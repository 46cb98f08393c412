"""Enclosures of exp, ln and sqrt from the standard library, which rounds all three correctly."""

from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, ROUND_FLOOR, Context
from fractions import Fraction
from typing import Literal

from ..core.interval import Interval
from .mixtures import Number


def enclose(function: Literal["exp", "ln", "sqrt"], x: Number, digits: int) -> Interval:
    """The function's value at x, between decimals with this many significant digits."""
    ends = []
    for end, rounding in zip(Interval.of(x).ends, (ROUND_FLOOR, ROUND_CEILING)):
        context = Context(digits, rounding, MIN_EMIN, MAX_EMAX)
        nearest = getattr(context, function)(context.divide(end.numerator, end.denominator))
        step = context.next_minus if rounding == ROUND_FLOOR else context.next_plus
        # Each function is zero only where it is exact, and zero has no useful neighbour.
        ends.append(Fraction(step(nearest) if nearest else 0))
    return Interval(*ends)
