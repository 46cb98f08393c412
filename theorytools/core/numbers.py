"""Everything that a user may give as a number, turned into an exact one."""

import math
import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Real
from numbers import Rational as AnyRational
from typing import SupportsInt, TypeVar

import numpy as np

from .errors import brief
from .floats import read_float

Rational = int | Fraction
Key = TypeVar("Key")

MAX_EXPONENT = 10_000
NUMERAL = re.compile(
    r"\s*[-+]?(?:\d+\s*/\s*\d+|(?:\d+(?:\.\d*)?|\.\d+)(?:[eE]([-+]?\d+))?)\s*", re.A
)


def lowest(value: Rational) -> Rational:
    """The same number, as an ``int`` if it is whole."""
    return value.numerator if value.denominator == 1 else value


def is_number(value: object) -> bool:
    """Whether ``rational`` would read this as a number, if only to refuse it as NaN."""
    if isinstance(value, str):
        return NUMERAL.fullmatch(value) is not None
    return isinstance(value, Real | Decimal | np.bool_) or getattr(value, "is_Number", 0) is True


def rational(value: object, name: str = "the value") -> Rational:
    """The exact number that ``value`` stands for: an ``int`` or a ``Fraction``.

    A float is the shortest number that rounds to it: its binary value, a decimal or a fraction.
    If all three are long, it is a simple fraction within a few units in the last place, and
    failing that its printed decimal. ``name`` is how an error refers to the value.

    >>> rational(0.1 + 0.2), rational(1 / 3), rational("4/2")
    (Fraction(3, 10), Fraction(1, 3), 2)
    """
    if type(value) is int:
        return value
    if isinstance(value, Integral | np.bool_):
        return int(value)
    if isinstance(value, AnyRational):
        return lowest(Fraction(int(value.numerator), int(value.denominator)))
    if isinstance(value, str | Decimal):
        return _parse(str(value), name)
    if not is_number(value):
        raise TypeError(f"{name} is {brief(value)}, but must be a rational number such as '1/3'")
    if getattr(value, "_prec", None) == 53 and type(value)(float(value)) == value:  # type: ignore
        value = float(value)  # type: ignore[arg-type]  # a double that sympy has wrapped
    if isinstance(value, float | np.floating) and np.isfinite(value):
        return lowest(read_float(value))
    return _parse(str(value), name)


def _parse(text: str, name: str) -> Rational:
    match = NUMERAL.fullmatch(text)
    if match is None:
        raise ValueError(f"{name} is {brief(text)}; give a finite number such as 2, 0.5 or '1/3'")
    if abs(int(match[1] or 0)) > MAX_EXPONENT:
        raise ValueError(f"{name} is {brief(text)}; keep the exponent within {MAX_EXPONENT}")
    try:
        return lowest(Fraction("".join(text.split())))
    except ZeroDivisionError:
        raise ValueError(f"{name} is {brief(text)}; give a denominator other than 0") from None


def whole_number(value: object, name: str, least: int = 0) -> int:
    """A count, a depth or a number of rounds."""
    number = rational(value, name)
    if not isinstance(number, int) or number < least:
        raise ValueError(f"{name} is {brief(value)}, but must be a whole number, {least} or more")
    return number


def probabilities(weights: Mapping[Key, object], name: str) -> dict[Key, Rational]:
    """An exact distribution. Floats that sum to within 10^-12 of 1 are rescaled."""
    exact = {key: rational(p, f"{name}[{brief(key)}]") for key, p in weights.items()}
    for key, p in exact.items():
        if p < 0:
            raise ValueError(f"{name}[{brief(key)}] is {p}, but a probability must be 0 or more")
    total = sum(exact.values())
    if total == 1:
        return exact
    rounded = any(isinstance(p, float | np.floating) for p in weights.values())
    if rounded and abs(Fraction(total) - 1) * 10**12 <= 1:
        return {key: lowest(Fraction(p, total)) for key, p in exact.items()}
    raise ValueError(f"the probabilities in {name} sum to {total}; make them sum to 1")


def common_denominator(values: Iterable[Rational]) -> tuple[list[int], int]:
    """The numerators of ``values`` over their least common denominator, and that denominator."""
    values = list(values)
    denominator = math.lcm(*(value.denominator for value in values))
    return [value.numerator * (denominator // value.denominator) for value in values], denominator


def primitive(vector: Iterable[SupportsInt]) -> tuple[int, ...]:
    """The shortest vector in the direction of these integers, which are not all 0."""
    entries = list(map(int, vector))
    divisor = math.gcd(*entries)
    return tuple(entry // divisor for entry in entries)


def integer_array(integers: list[int], headroom: int = 1) -> np.ndarray:
    """An int64 array if ``headroom`` times any entry fits, and else one of Python integers."""
    fits = max(map(abs, integers), default=0) * headroom < 1 << 62
    return np.array(integers, dtype=np.int64 if fits else object)
