"""The numbers that a user's code computes, which have rounding error if they are floats."""

import math
from decimal import Context, Decimal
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
        value = float(value)
    if not isinstance(value, float | np.floating):
        return rational(value, f"the value of {name}") if is_number(value) else value
    if math.isnan(value):
        raise ValueError(f"the value of {name} is nan; return a number")
    if math.isinf(value):
        return float(value)
    exact, decimal = Fraction(*value.as_integer_ratio()), Decimal(float(value))
    if Context(EXACT_DIGITS).plus(decimal) == exact:
        return lowest(exact)
    width = min(getattr(value, "itemsize", 8), 8)
    error = max(abs(exact), LEAST_MAGNITUDE) * RELATIVE_ERROR[width]
    return Interval(exact - error, exact + error)


def _sympy_number(value: Any, name: str) -> Any:
    if value.is_extended_real is False or value.is_Number:
        raise ValueError(f"the value of {name} is {brief(value)}; return a real number")
    if any(part.is_Float for part in value.atoms()):
        return computed_number(float(value), name)
    return value
