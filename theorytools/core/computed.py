"""The numbers that a user's code computes, which have rounding error if they are floats."""

import math
from decimal import Context, Decimal, getcontext
from fractions import Fraction
from typing import Any

import numpy as np

from .errors import brief
from .interval import Interval
from .numbers import is_number, lowest, rational

EXACT_DIGITS = 12
"""A computed float is exact only if its binary value has at most so many significant digits."""

RELATIVE_ERROR = {2: Fraction(1, 10), 4: Fraction(1, 10**4), 8: Fraction(1, 10**10)}
"""What any other float is trusted to, by its bytes. For a double, this allows 400,000 roundings."""

LEAST_MAGNITUDE = Fraction(1, 100)
"""A smaller float is given the error of one this large. It is often a difference of larger numbers,
and then has their error: ``math.log(243, 3) - 5`` is -8.9e-16, which does not show a sign."""


def computed_number(value: Any, name: str) -> Any:
    """A rational, an infinity, an exact root or sympy number, or an ``Interval`` around a float.

    ``name`` is the code that computed it. Anything that is not a number comes back as it is.

    >>> computed_number(0.375, "f"), 1 / 3 in computed_number(1 / 3, "f")
    (Fraction(3, 8), True)
    """
    if getattr(value, "is_number", 0) is True and not value.is_Rational:
        if not (value.is_Float or value.is_infinite) or not value.is_extended_real:
            return _sympy_number(value, name)
        value = float(value) if value.is_infinite else value
    if not is_float(value):
        return rational(value, f"the value of {name}") if is_number(value) else value
    if math.isnan(value):
        raise ValueError(f"the value of {name} is nan; return a number")
    if value in (math.inf, -math.inf):
        return float(value)
    exact, digits, relative = _parts(value)
    if Context(digits).divide(exact.numerator, exact.denominator) == exact:
        return lowest(exact)
    error = max(abs(exact), LEAST_MAGNITUDE) * relative
    return Interval(exact - error, exact + error)


def is_float(value: object) -> bool:
    """Whether it is a floating-point number of Python, NumPy, ``decimal``, mpmath or sympy."""
    return isinstance(value, float | np.floating | Decimal) or hasattr(value, "_mpf_")


def _parts(value: Any) -> tuple[Fraction, int, Fraction]:
    """A finite float's value, the most digits with which it is exact, and its relative error."""
    if isinstance(value, float | np.floating):
        width = min(getattr(value, "itemsize", 8), 8)
        return Fraction(*value.as_integer_ratio()), EXACT_DIGITS, RELATIVE_ERROR[width]
    if isinstance(value, Decimal):
        precision = getcontext().prec
        exact, unit = Fraction(value), Fraction(10, 10**precision)
        digits = max(1, min(EXACT_DIGITS, precision // 2))
    else:
        sign, mantissa, exponent, _ = value._mpf_
        exact = (-1) ** sign * int(mantissa) * Fraction(2) ** int(exponent)
        unit = Fraction(2, 2 ** (getattr(value, "_prec", None) or value.context.prec))
        digits = EXACT_DIGITS
    # The precision is the user's. A low one is allowed a hundred roundings.
    return exact, digits, max(RELATIVE_ERROR[8], 100 * unit)


def _sympy_number(value: Any, name: str) -> Any:
    if value.is_extended_real is False or value.is_Number:
        raise ValueError(f"the value of {name} is {brief(value)}; return a real number")
    if any(part.is_Float for part in value.atoms()):
        return computed_number(float(value), name)
    return value
