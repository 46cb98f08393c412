"""The exact number that a float was written for.

Many numbers round to one float. The one that is meant is taken to be the shortest, counted in bits.
A float of P bits has a reading of b bits by accident with a chance of about 2^(b - P), so a reading
counts only if it is well short of P.
"""

import math
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

import numpy as np


class _Limits(NamedTuple):
    """The most bits that a reading may have, for one width of float."""

    short: int
    """For one that rounds to the float, and is preferred to any fraction that is only near."""
    near: int
    """For a fraction that is a few units in the last place away."""
    long: int
    """For one that rounds to the float, when there is no such fraction."""


# By bytes. Forty bits are twelve decimal digits, or a numerator and a denominator of six each.
_LIMITS = {2: _Limits(10, 4, 10), 4: _Limits(21, 12, 21), 8: _Limits(40, 40, 48)}

_FRACTION_BITS = 3
"""Added to a fraction's length, so that a typed decimal is seldom taken for one by accident."""


def read_float(value: float | np.floating) -> Fraction:
    """The shortest of the binary value, the printed decimal and a fraction that rounds to it.

    If all are long, it is a simple fraction within the rounding error of a few operations; and
    failing that, the printed decimal. The value must be finite.
    """
    if value <= 0:
        return -read_float(-value) if value else Fraction(0)
    if not isinstance(value, np.floating) or (value.itemsize > 8 and value == np.float64(value)):
        value = np.float64(value)
    limits = _LIMITS[min(value.itemsize, 8)]
    text = np.format_float_scientific(value, trim="-")  # str() would obey the print options
    printed, digits = Decimal(text), int(text.partition("e")[0].replace(".", ""))
    top, bottom = value.as_integer_ratio()
    odd_part = top // (top & -top)
    if printed.as_integer_ratio() == (top, bottom):
        return Fraction(top, bottom)
    decimal = [(digits.bit_length(), printed.as_integer_ratio())]
    binary = [(odd_part.bit_length(), (top, bottom))]
    fractions = []
    # Four units in the last place. A small number is often a difference of numbers near 1, as in
    # linspace(-1, 1, 201), and then has their error: allow that too, up to 128 of its own units.
    allowed = 4 * min(32, max(1, 2 * bottom // top))
    near = None
    for p, q, units in _near_fractions(value, allowed, limits.long):
        bits = (p * q).bit_length()
        if 2 * units < 1:
            fractions.append((bits + _FRACTION_BITS, (p, q)))
            if bits < odd_part.bit_length():  # the added bits count only against a decimal
                binary = []
        if near is None and bits <= limits.near:
            near = p, q
    bits, shortest = min(decimal + binary + fractions, key=lambda reading: reading[0])
    if bits <= limits.short:
        return Fraction(*shortest)
    if near is not None:
        return Fraction(*near)
    return Fraction(*shortest) if bits <= limits.long else Fraction(printed)


def on_binary_grid(values: np.ndarray) -> list[Fraction] | None:
    """The binary values of a table's floats, if together they are shorter than their own readings.

    Alone, a narrow float such as 40593/65536 may be shorter as a decimal, here 0.6194. Among other
    multiples of 1/65536 it is not: that decimal would make the common denominator larger.
    """
    if values.itemsize >= 8 or not np.isfinite(values).all():
        return None
    significands = np.frexp(values.astype(np.float64))[0] * 2 ** _LIMITS[values.itemsize].short
    if (significands % 1).any():
        return None
    binary = [Fraction(*value.as_integer_ratio()) for value in values]
    alone = math.lcm(*(read_float(value).denominator for value in values))
    return binary if math.lcm(*(value.denominator for value in binary)) < alone else None


def _near_fractions(x: np.floating, units: int, bits: int) -> Iterator[tuple[int, int, Fraction]]:
    """Each p/q with pq < 2^bits that is under so many units in the last place from x, and how far.

    By Legendre's theorem, a fraction that is so near for its length is a convergent of x.
    """
    top, bottom = x.as_integer_ratio()
    unit_top, unit_bottom = (x - np.nextafter(x, type(x)(0))).as_integer_ratio()
    p, q, earlier_p, earlier_q = 1, 0, 0, 1
    # In Euclid's algorithm, each remainder is |top q - bottom p| for the convergent p/q.
    dividend, remainder = top, bottom
    while remainder:
        term = dividend // remainder
        dividend, remainder = remainder, dividend % remainder
        p, q, earlier_p, earlier_q = term * p + earlier_p, term * q + earlier_q, p, q
        if p * q >> bits:
            return
        if p and remainder * unit_bottom < units * unit_top * bottom * q:
            yield p, q, Fraction(remainder * unit_bottom, unit_top * bottom * q)
