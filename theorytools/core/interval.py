"""Enclosures of real numbers that may be irrational."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from .errors import Undecided, readable
from .numbers import Rational, lowest, rational


@dataclass(frozen=True, slots=True, eq=False)
class Interval:
    """An unknown real number between two rationals.

    A comparison that the ends do not settle raises ``Undecided``. That includes ``==``, since
    equal ends do not make equal numbers: compare ``.ends`` to compare the enclosures.

    >>> Interval(1, 2) < 3, 2 * Interval(1, 2) - 1
    (True, Interval(1, 3))
    """

    lower: Rational
    upper: Rational

    def __post_init__(self) -> None:
        object.__setattr__(self, "lower", rational(self.lower, "lower"))
        object.__setattr__(self, "upper", rational(self.upper, "upper"))
        if self.lower > self.upper:
            raise ValueError(f"lower is {self.lower}, above upper, {self.upper}; swap them")

    @staticmethod
    def of(value: Any) -> Interval:
        """``value`` if it is an interval, and else the interval of that one number."""
        return value if isinstance(value, Interval) else Interval(value, value)

    @property
    def ends(self) -> tuple[Rational, Rational]:
        return self.lower, self.upper

    @property
    def width(self) -> Rational:
        return lowest(self.upper - self.lower)

    def __contains__(self, value: Any) -> bool:
        return bool(self.lower <= value <= self.upper)

    def _settle(self, true: bool, false: bool, sign: str, other: Any) -> bool:
        if not (true or false):
            raise Undecided(
                f"the ends do not settle {self} {sign} {other}; "
                "compare .lower or .upper, or compute with a smaller tolerance. If it is a float "
                "from your own code, return an exact number, such as a Fraction or sympy.log(3)"
            )
        return true

    def __lt__(self, other: Any) -> bool:
        low, high = _ends(other)
        return self._settle(self.upper < low, self.lower >= high, "<", other)

    def __le__(self, other: Any) -> bool:
        low, high = _ends(other)
        return self._settle(self.upper <= low, self.lower > high, "<=", other)

    def __gt__(self, other: Any) -> bool:
        return not self <= other

    def __ge__(self, other: Any) -> bool:
        return not self < other

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Interval | int | float | Fraction):
            return NotImplemented
        low, high = _ends(other)
        same = self.lower == self.upper == low == high
        return self._settle(same, self.upper < low or self.lower > high, "==", other)

    def __hash__(self) -> int:
        return hash(self.lower if self.lower == self.upper else self.ends)

    def __bool__(self) -> bool:
        return self != 0

    def __neg__(self) -> Interval:
        return Interval(-self.upper, -self.lower)

    def __abs__(self) -> Interval:
        return Interval(max(self.lower, -self.upper, 0), max(self.upper, -self.lower))

    def __add__(self, other: Any) -> Interval:
        other = Interval.of(other)
        return Interval(self.lower + other.lower, self.upper + other.upper)

    def __sub__(self, other: Any) -> Interval:
        return self + -Interval.of(other)

    def __rsub__(self, other: Any) -> Interval:
        return -self + other

    def __mul__(self, other: Any) -> Interval:
        products = [a * b for a in self.ends for b in Interval.of(other).ends]
        return Interval(min(products), max(products))

    def __truediv__(self, other: Any) -> Interval:
        other = Interval.of(other)
        if not other:
            raise ZeroDivisionError("division by zero")
        return self * Interval(1 / Fraction(other.upper), 1 / Fraction(other.lower))

    def __rtruediv__(self, other: Any) -> Interval:
        return Interval.of(other) / self

    __radd__ = __add__
    __rmul__ = __mul__

    def __float__(self) -> float:
        """The midpoint, for plotting."""
        return float(Fraction(self.lower + self.upper, 2))

    def __repr__(self) -> str:
        ends = (end if isinstance(end, int) else str(end) for end in self.ends)
        return "Interval({!r}, {!r})".format(*ends)

    def __str__(self) -> str:
        """Fifteen decimal places, rounded outward; or the number, if it is known."""
        if self.lower == self.upper:
            return readable(self.lower)
        unit = 10**15
        ends = (self.lower * unit // 1, -(-self.upper * unit // 1))
        texts = (f"{'-' * (n < 0)}{abs(n) // unit}.{abs(n) % unit:015}" for n in ends)
        return "[{}, {}]".format(*(text.rstrip("0").rstrip(".") for text in texts))


def _ends(value: Any) -> tuple[Any, Any]:
    if isinstance(value, float) and abs(value) == float("inf"):
        return value, value
    return Interval.of(value).ends
