"""One short form for all the numbers of a picture: fractions, or else decimals to one place."""

from __future__ import annotations

import math
from contextvars import ContextVar
from dataclasses import dataclass, field
from decimal import ROUND_HALF_EVEN, Context, Decimal
from fractions import Fraction

DIGITS = 3
"""The significant digits of the largest rounded number, unless more tell two numbers apart."""
MOST_PLACES = 6
FEW = 40
"""Among more numbers than this, some are bound to be close, and they may be shown alike."""


def significant(value: Fraction, digits: int, rounding: str = ROUND_HALF_EVEN) -> Decimal:
    return Context(digits, rounding).divide(Decimal(value.numerator), Decimal(value.denominator))


@dataclass
class Numerals:
    """A picture is described once to collect its numbers, and again if they need decimals.

    Whole numbers of up to nine digits are always written in full.
    """

    seen: set[Fraction] = field(default_factory=set)
    places: int | None = None
    digits: int | None = None  # for scientific notation
    is_rounded: bool = False

    def text(self, value: Fraction) -> str:
        self.seen.add(value)
        if value.denominator == 1 and abs(value) < 10**9:
            return str(value)
        if self.digits is not None or abs(value) >= 10**9:
            shown = significant(value, self.digits or DIGITS)
            self.is_rounded |= Fraction(shown) != value
            return f"{shown:.{(self.digits or DIGITS) - 1}e}".replace("e+", "e")
        if self.places is None:
            return str(value) if _is_short(value) else "0.000"  # it takes as much room
        units = round(value * 10**self.places)
        self.is_rounded |= units != value * 10**self.places
        whole, rest = divmod(abs(units), 10**self.places)
        return f"{'-' if value < 0 else ''}{whole}.{rest:0{self.places}}"

    def as_decimals(self, digits: int | None) -> Numerals | None:
        """The form for what was seen, or None if fractions will do."""
        parts = [v for v in self.seen if v.denominator > 1 and abs(v) < 10**9]
        if not parts:
            return None
        if digits is None:
            if all(v.denominator <= 16 and _is_short(v) for v in parts):
                return None
            for places in range(1, 5):
                if all(10**places % v.denominator == 0 for v in parts):
                    return Numerals(places=places)
            if all(map(_is_short, parts)):
                return None
        size = significant(max(map(abs, parts)), DIGITS).adjusted()
        if size < -3:
            return Numerals(digits=digits or DIGITS)
        places = max(1, (digits or DIGITS) - 1 - size)
        if digits is None and len(self.seen) <= FEW:
            tried = range(places, max(places, MOST_PLACES) + 1)
            places = max(tried, key=lambda k: len({round(v * 10**k) for v in self.seen}))
        return Numerals(places=places)


def _is_short(value: Fraction) -> bool:
    """At most six digits, as in 35/128."""
    top, bottom = abs(value.numerator), value.denominator
    return max(top, bottom) < 10**5 and len(f"{top}{bottom}") <= 6


NUMERALS: ContextVar[Numerals | None] = ContextVar("numerals", default=None)


def in_picture(value: object) -> str | None:
    """The text of a number in the picture that is being described, if there is one."""
    numerals = NUMERALS.get()
    if numerals is None or isinstance(value, bool):
        return None
    if isinstance(value, float) and math.isfinite(value):
        return numerals.text(Fraction(str(value)))
    return numerals.text(Fraction(value)) if isinstance(value, int | Fraction) else None
