"""Enclosures of exp, ln and sqrt between decimals."""

from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, ROUND_FLOOR, Context
from fractions import Fraction
from typing import Literal

from ..core.ball_arithmetic import precision, to_ball, to_interval
from ..core.interval import Interval
from .mixtures import Number


def enclose(function: Literal["exp", "ln", "sqrt"], x: Number, digits: int) -> Interval:
    """The function's value at x, between decimals with this many significant digits."""
    ends = []
    # Each function rises, so each end of x gives the same end of the answer.
    for side, rounding in enumerate((ROUND_FLOOR, ROUND_CEILING)):
        # A digit is under four bits. The rest allows for cancellation, as in ln x near 1.
        with precision(8 * digits + 64):
            ball = to_ball(Interval.of(x).ends[side])
            value = {"exp": ball.exp, "ln": ball.log, "sqrt": ball.sqrt}[function]()
        end = to_interval(value).ends[side]
        context = Context(digits, rounding, MIN_EMIN, MAX_EMAX)
        ends.append(Fraction(context.divide(end.numerator, end.denominator)))
    return Interval(*ends)
