"""An irrational number as a sum of products of powers, with its sign and its enclosures.

Whatever does not cancel in this form is compared in ball arithmetic, at rising precision.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from ...core.errors import TooLarge, Undecided
from ...core.interval import Interval
from ...core.numbers import Rational, lowest

MAX_BITS = 1 << 17
PRECISIONS = (64, 256, 1024, 4096, 16384)

# An atom is a positive number: an integer above 1, (kind, x) for exp(x), |log(x)| or |x|, or
# ("pi", None).
Atom = int | tuple[str, Any]
Powers = frozenset[tuple[Atom, Rational]]
NO_POWERS: Powers = frozenset()


@dataclass(frozen=True, slots=True)
class Real:
    """A sum of rational multiples of products of powers of atoms."""

    terms: frozenset[tuple[Powers, Rational]]

    def __float__(self) -> float:
        return float(enclosure(self))


def terms_of(x: Any) -> Iterable[tuple[Powers, Rational]]:
    return x.terms if isinstance(x, Real) else [(NO_POWERS, x)]


def collected(pairs: Iterable[tuple[Any, Rational]]) -> dict[Any, Rational]:
    totals: dict[Any, Rational] = {}
    for key, amount in pairs:
        totals[key] = totals.get(key, 0) + amount
    return {key: small(total) for key, total in totals.items() if total}


def from_terms(terms: Iterable[tuple[Powers, Rational]]) -> Any:
    totals = collected(terms)
    if totals.keys() <= {NO_POWERS}:
        return totals.get(NO_POWERS, 0)
    return Real(frozenset(totals.items()))


def bit_length(x: Rational) -> int:
    return max(x.numerator.bit_length(), x.denominator.bit_length())


def require_bits(bits: int) -> None:
    if bits > MAX_BITS:
        raise TooLarge(f"this number needs more than {MAX_BITS:,} bits; compare logarithms instead")


def small(x: Rational) -> Rational:
    if type(x) is int and x.bit_length() <= MAX_BITS:
        return x
    require_bits(bit_length(x))
    return lowest(x)


def _ball(x: Any) -> Any:
    from ...core.ball_arithmetic import to_ball

    if not isinstance(x, Real):
        return to_ball(x)
    total = to_ball(0)
    for powers, factor in x.terms:
        term = to_ball(factor)
        for atom, exponent in powers:
            if isinstance(atom, int):
                base = to_ball(atom)
            elif atom[0] == "pi":
                base = term.pi()
            else:
                inner = _ball(atom[1])
                base = inner.exp() if atom[0] == "exp" else inner
                base = abs(base.log() if atom[0] == "log" else base)
            term *= base ** to_ball(exponent)
        total += term
    return total


def balls(x: Real) -> Iterator[Any]:
    from ...core.ball_arithmetic import precision

    for bits in PRECISIONS:
        with precision(bits):
            ball = _ball(x)
        yield ball


@lru_cache(4096)
def _real_sign(x: Real) -> int | None:
    for ball in balls(x):
        if ball > 0 or ball < 0:
            return 1 if ball > 0 else -1
    return None


def sign(x: Any) -> int:
    if not isinstance(x, Real):
        return 0 if x == 0 else 1 if x > 0 else -1
    if all(factor > 0 for _, factor in x.terms):  # every atom is positive
        return 1
    if (found := _real_sign(x)) is None:
        raise Undecided(f"neither rewriting nor {PRECISIONS[-1]} bits settle a comparison")
    return found


def enclosure(x: Any) -> Interval:
    """A finite number as an interval: for a ``Real``, of relative width about 2^-100 or less."""
    if not isinstance(x, Real):
        return Interval.of(x)
    return _real_enclosure(x)


@lru_cache(1024)
def _real_enclosure(x: Real) -> Interval:
    from ...core.ball_arithmetic import to_interval

    for ball in balls(x):
        if ball.rel_accuracy_bits() >= 100:
            break
    return to_interval(ball)
