"""The arithmetic of claims, in which every comparison is proved or raises ``Undecided``.

A number is a rational, an infinity, an ``Interval`` or a ``Real``. Each operation keeps a ``Real``
in its normal form, so that ties such as ``log(8) / log(2) == 3`` cancel exactly.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any

from ...core.errors import TooLarge, Undecided
from ...core.interval import Interval
from ...core.numbers import Rational, lowest
from ...core.roots import MAX_DEGREE, Root, integer_root, root
from .normal_form import (
    PRECISIONS,
    Atom,
    Powers,
    Real,
    balls,
    bit_length,
    collected,
    enclosure,
    from_terms,
    require_bits,
    sign,
    small,
    terms_of,
)

MAX_TERMS = 2000
"""Products are multiplied out, so a power of a sum could otherwise grow without limit."""


class Undefined(ArithmeticError):
    """The expression has no value, as after a division by zero."""


PI = from_terms([(frozenset({(("pi", None), 1)}), 1)])

NUMBERS = (int, Fraction, float, Real, Interval)


def _product(factor: Rational, powers: Iterable[tuple[Atom, Rational]]) -> Any:
    """One term. Whole powers of integers and of sums are multiplied out."""
    kept, sums = [], []
    for atom, exponent in collected(powers).items():
        if isinstance(atom, int):
            whole, exponent = divmod(exponent, 1)
            factor *= _whole_power(atom, whole)
        elif atom[0] == "abs" and exponent == 1:
            sums.append(multiply(sign(atom[1]), atom[1]))
            continue
        if exponent:
            kept.append((atom, exponent))
    return reduce(multiply, sums, from_terms([(frozenset(kept), factor)]))


def _whole_power(base: Rational, exponent: int) -> Rational:
    if base in (0, 1, -1) and exponent:
        exponent = 2 + exponent % 2  # only its parity matters, and it may be huge
    require_bits((bit_length(base) - 1) * abs(exponent))
    return lowest(Fraction(base) ** exponent)


@lru_cache(4096)
def _factors(number: int) -> tuple[tuple[int, int], ...]:
    """The small prime factors with their exponents, and the rest as a power."""
    found = []
    for divisor in range(2, 1000):
        count = 0
        while number % divisor == 0:
            step = 1  # doubled while it divides, so that a huge power takes few divisions
            while number % divisor ** (2 * step) == 0:
                step *= 2
            number, count = number // divisor**step, count + step
        found.append((divisor, count))
        if number == 1:
            break
    exponent = 1
    for degree in (2, 3, 5, 7):
        while 1 < number < 1 << 4096 and (base := integer_root(number, degree)) ** degree == number:
            number, exponent = base, exponent * degree
    return tuple(pair for pair in [*found, (number, exponent)] if pair[0] > 1 and pair[1])


def _as_powers(x: Any) -> list[tuple[Atom, Rational]]:
    """|x| as a product of powers. Proportional sums share one atom."""
    terms: list[tuple[Powers, Any]] = list(terms_of(x))
    factor = max(abs(coefficient) for _, coefficient in terms)
    rest = terms[0][0] if len(terms) == 1 else [(("abs", multiply(x, 1 / Fraction(factor))), 1)]
    below = [(base, -exponent) for base, exponent in _factors(factor.denominator)]
    return [*_factors(factor.numerator), *below, *rest]


def _monotone(f: Callable[[Any], Any], x: Interval) -> Any:
    """The image of an interval on which f is monotone."""
    try:
        ends = [end for y in x.ends for end in enclosure(f(y)).ends]
    except Undefined as error:
        raise Undecided(f"{x} may hold a number for which there is no value: {error}") from None
    return inward(Interval(min(ends), max(ends)))


def inward(x: Any) -> Any:
    """A value of the rest of the package, as this arithmetic takes it."""
    if isinstance(x, Interval) and x.lower == x.upper:
        return x.lower
    return power(x.radicand, Fraction(1, x.degree)) if isinstance(x, Root) else x


def outward(x: Any, roots: bool = False) -> Any:
    """A ``Real`` as an ``Interval``, or with ``roots`` as a ``Root`` if it is one."""
    if not isinstance(x, Real):
        return x
    (powers, factor), *others = x.terms
    if roots and not others and factor > 0 and all(isinstance(atom, int) for atom, _ in powers):
        degree = math.lcm(*(exponent.denominator for _, exponent in powers))
        if degree <= MAX_DEGREE:
            return root(power(x, degree), degree)
    return enclosure(x)


# Operations.


def add(a: Any, b: Any) -> Any:
    if isinstance(a, float) or isinstance(b, float):
        if isinstance(a, float) and isinstance(b, float) and a != b:
            raise Undefined("inf - inf")
        return a if isinstance(a, float) else b
    if isinstance(a, Interval) or isinstance(b, Interval):
        return enclosure(a) + enclosure(b)
    if isinstance(a, Real) or isinstance(b, Real):
        return from_terms([*terms_of(a), *terms_of(b)])
    return small(a + b)


def subtract(a: Any, b: Any) -> Any:
    return add(a, multiply(-1, b))


def multiply(a: Any, b: Any) -> Any:
    if isinstance(a, float) or isinstance(b, float):
        if not sign(a) * sign(b):
            raise Undefined("0 * inf")
        return sign(a) * sign(b) * math.inf
    if isinstance(a, Interval) or isinstance(b, Interval):
        return inward(enclosure(a) * enclosure(b))
    if not (isinstance(a, Real) or isinstance(b, Real)):
        return small(a * b)
    pairs = [(s, t) for s in terms_of(a) for t in terms_of(b)]
    if len(pairs) > MAX_TERMS:
        raise TooLarge(f"this product has more than {MAX_TERMS} terms; simplify it")
    return from_terms(
        term for (p, c), (q, d) in pairs for term in terms_of(_product(c * d, [*p, *q]))
    )


def divide(a: Any, b: Any) -> Any:
    if isinstance(a, Real) and isinstance(b, Real) and len(b.terms) > 1 and sign(b):
        # If a is a rational multiple of the sum b, any one term shows which.
        powers, factor = next(iter(b.terms))
        ratio = Fraction(dict(a.terms).get(powers, 0)) / factor
        if multiply(ratio, b) == a:
            return lowest(ratio)
    return multiply(a, power(b, -1))


def power(base: Any, exponent: Any) -> Any:
    if isinstance(exponent, Real | Interval | float):
        if sign(base) == 0 and sign(exponent) > 0:
            return 0
        if sign(base) <= 0:
            require_rational(exponent)
        return exp(multiply(exponent, log(base)))
    if exponent == 0:
        return 1
    whole = isinstance(exponent, int)
    if isinstance(base, Interval):
        if exponent < 0:
            sign(base)  # a pole inside the interval leaves it undecided
        even = whole and exponent % 2 == 0
        return _monotone(lambda x: power(x, exponent), abs(base) if even else base)
    if whole and isinstance(base, Real) and 0 < exponent <= 8:
        return reduce(multiply, [base] * exponent)
    direction = sign(base)
    if direction == 0 and exponent < 0:
        raise Undefined("division by zero")
    if direction < 0 and not whole:
        raise Undefined("a root of a negative number")
    if whole and exponent % 2 == 0:
        direction = abs(direction)
    if isinstance(base, float) or direction == 0:
        return direction * math.inf if direction and exponent > 0 else 0
    if whole and not isinstance(base, Real):
        return _whole_power(base, exponent)
    return _product(direction, [(atom, old * exponent) for atom, old in _as_powers(base)])


def log(x: Any) -> Any:
    if isinstance(x, Interval):
        return _monotone(log, x)
    if sign(x) <= 0:
        raise Undefined("the logarithm of a number that is not positive")
    if isinstance(x, float):
        return x
    return reduce(add, (multiply(count, _atom_log(atom)) for atom, count in _as_powers(x)), 0)


def _atom_log(atom: Atom) -> Any:
    if not isinstance(atom, int) and atom[0] == "exp":
        return atom[1]
    x = _product(1, [(atom, 1)])
    # Atoms are positive, so log x is written as its sign times |log x|.
    return _product(sign(subtract(x, 1)), [(("log", x), 1)])


def log2(x: Any) -> Any:
    return _monotone(log2, x) if isinstance(x, Interval) else divide(log(x), log(2))


def exp(x: Any) -> Any:
    if isinstance(x, Interval):
        return _monotone(exp, x)
    if isinstance(x, float):
        return max(x, 0)
    return reduce(multiply, (_term_exp(*term) for term in terms_of(x)))


def _term_exp(powers: Powers, factor: Rational) -> Any:
    match list(powers):
        case [(("log", x), 1)]:
            return power(x, factor * sign(subtract(x, 1)))
    return _product(1, [(("exp", from_terms([(powers, 1)])), factor)])


def floor(x: Any) -> Any:
    if isinstance(x, Interval):
        return _monotone(floor, x)
    if not isinstance(x, Real):
        return x if isinstance(x, float) else math.floor(x)
    from ...core.ball_arithmetic import to_interval

    for ball in balls(x):
        if ball.is_finite():
            low, high = map(math.floor, to_interval(ball).ends)
            if low == high:
                return low
    raise Undecided(f"{PRECISIONS[-1]} bits do not tell the floor of a number")


def ceil(x: Any) -> Any:
    return multiply(-1, floor(multiply(-1, x)))


def absolute(x: Any) -> Any:
    return multiply(sign(x), x) if isinstance(x, Real) else abs(x)


def require_rational(*values: Any) -> None:
    """An enclosed number might be whole, so needing a whole one leaves it undecided."""
    if any(isinstance(value, Real | Interval) for value in values):
        raise Undecided("a whole number is needed where only an enclosure is known")


def binomial(n: Any, k: Any) -> Rational:
    """n (n - 1) ... (n - k + 1) / k!, and 0 for a negative k."""
    require_rational(n, k)
    if not isinstance(n, int | Fraction) or not isinstance(k, int):
        raise Undefined("a binomial coefficient that is not of a rational and a whole number")
    if isinstance(n, int) and n >= 0 and k >= 0:
        require_bits(min(n, min(k, n - k) * n.bit_length()))
        return math.comb(n, k)
    require_bits(8 * k * (bit_length(n) + k.bit_length()))
    return lowest(math.prod(Fraction(n - i, i + 1) for i in range(k))) if k >= 0 else 0


def factorial(n: Any) -> int:
    require_rational(n)
    if not isinstance(n, int) or n < 0:
        raise Undefined("the factorial of a number that is not whole, or is negative")
    require_bits(n * n.bit_length())
    return math.factorial(n)


def compare(relation: Callable[[Any, Any], Any], a: Any, b: Any) -> bool:
    if isinstance(a, Real) or isinstance(b, Real):
        a, b = subtract(a, b), 0
        a = sign(a) if isinstance(a, Real) else a
    return bool(relation(a, b))


def larger(a: Any, b: Any) -> Any:
    try:
        return a if compare(operator.ge, a, b) else b
    except Undecided:
        return inward(Interval(*map(max, enclosure(a).ends, enclosure(b).ends)))


def smaller(a: Any, b: Any) -> Any:
    return multiply(-1, larger(multiply(-1, a), multiply(-1, b)))
