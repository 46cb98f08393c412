"""Reading an expression as a term. It succeeds only if every part evidently has a value."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from typing import TYPE_CHECKING

from flint import fmpz

from ...core.errors import CertificateError, TooLarge
from ...core.numbers import Rational
from ...core.result import require
from .expressions import Expression, substitute
from .terms import MAX_DEGREE, Atom, Term, factor, monomial, term

if TYPE_CHECKING:
    from .context import Context

MAX_WRITTEN_OUT = 64  # a sum with a fixed number of terms, up to this many, is read term by term
MAX_SHIFT = 8  # n + k in a limit, a factorial or an exponent is reduced to n, for k up to this


class NeedsLemma(CertificateError):
    """An expression has a value only under a condition that is not evident."""

    def __init__(self, condition: Expression, complaint: str) -> None:
        super().__init__(complaint)
        self.condition = condition


def _need(known: Context, t: Term, relation: str, complaint: str) -> None:
    if not known.holds(t, relation):
        raise NeedsLemma((relation, t.expression, 0), complaint)


def read(known: Context, e: Expression) -> Term:
    if type(e) in (int, Fraction):
        return term(e)
    if type(e) is str:
        return term(Atom("variable", e))
    if e[0] == "sum":
        return _sum(known, e)
    parts = [known.read(part) for part in e[1:]]
    return term(Atom(e[0], *parts)) if e[0].endswith("()") else _FUNCTIONS[e[0]](known, *parts)


def _as_atom(t: Term) -> Atom:
    return t.atoms[0] if t.atoms and t == term(t.atoms[0]) else Atom("base", t)


def _factors(t: Term) -> tuple[Rational, list[tuple[Term, Rational]]]:
    c, common, factors = factor(t)
    return c, [*((term(atom), k) for atom, k in common), *factors]


def _magnitude(known: Context, t: Term) -> list[tuple[Term, Rational]]:
    """|t|, for t other than the constant 0, as powers of terms that are not negative."""
    c, factors = _factors(t)
    # A factor under a root is not negative, or t would have no value.
    found = [(f if k % 1 else _abs(known, f), k) for f, k in factors]
    for number, side in ((abs(c.numerator), 1), (c.denominator, -1)):
        primes = fmpz(number).factor() if number < 1 << 80 else [(number, 1)]
        found += [(term(int(p)), side * int(k)) for p, k in primes]
    return found


def _inverse(known: Context, t: Term) -> Term:
    _need(known, t, "!=", "a divisor may be 0")
    c, factors = _factors(t)
    require(c, "a divisor is 0")
    powers, scale = [], 1 / Fraction(c)
    for f, k in factors:
        if k % 1 == 0 and len(f.parts) > 1 and known.direction(f) < 0:
            f, scale = -f, -scale if k % 2 else scale
        powers.append((_as_atom(f), -k))
    return monomial(powers, scale)


def _power(known: Context, base: Term, exponent: Term) -> Term:
    k = exponent.rational
    if k is not None and k % 1 == 0:
        if abs(int(k)) > MAX_DEGREE and len(base.parts) > 1:
            raise TooLarge("an exponent is too large")
        return (base if k >= 0 else _inverse(known, base)) ** abs(int(k))
    if k is not None:
        _need(known, base, ">=" if k > 0 else ">", "a root is of a number that may be negative")
        if factor(base)[0] == 0:
            return Term()
        return monomial((_as_atom(f), count * k) for f, count in _magnitude(known, base))
    if known.holds(base, ">") or not (known.is_whole(exponent) and known.holds(exponent, ">=")):
        _need(known, base, ">", "a power needs a positive base, or a whole exponent of 0 or more")
        return _exp(known, exponent * _log(known, base))
    if 0 < exponent.parts.get((), 0) <= MAX_SHIFT and known.holds(exponent - 1, ">="):
        return base * _power(known, base, exponent - 1)
    return term(Atom("^", base, exponent))


def _log(known: Context, t: Term, base: Term | None = None) -> Term:
    if base is not None:
        return _log(known, t) * _inverse(known, _log(known, base))
    _need(known, t, ">", "a logarithm is of a number that may not be positive")
    total = Term()
    for f, k in _magnitude(known, t):
        atom = _as_atom(f)
        total += (atom.args[0] if atom.kind == "exp" else term(Atom("log", f))) * k
    return total


def _exp(known: Context, t: Term) -> Term:
    """The product of the exponentials of its monomials, with exp(c log p) read as p^c."""
    powers = []
    for m, c in t.parts.items():
        is_log = len(m) == 1 and m[0][0].kind == "log" and m[0][1] == 1
        powers.append((_as_atom(m[0][0].args[0]) if is_log else Atom("exp", monomial(m)), c))
    return monomial(powers)


def _abs(known: Context, t: Term) -> Term:
    if sign := known.direction(t):
        return t * sign
    scale = Fraction(next(iter(t.parts.values())))
    return term(Atom("abs", t * (1 / scale))) * abs(scale)


def _max(known: Context, *terms: Term) -> Term:
    return reduce(lambda a, b: (a + b + _abs(known, a - b)) * Fraction(1, 2), terms)


def _floor(known: Context, t: Term) -> Term:
    if t.rational is not None:
        return term(math.floor(t.rational))
    return t if known.is_whole(t) else term(Atom("floor", t))


def _factorial(known: Context, n: Term) -> Term:
    require(known.is_whole(n), "a factorial is of a number that may not be whole")
    _need(known, n, ">=", "a factorial is of a number that may be negative")
    shift = n.parts.get((), 0)
    if n.rational is not None and 0 <= shift <= 1000:
        return term(math.factorial(int(shift)))
    if 0 < shift <= MAX_SHIFT and known.holds(n - 1, ">="):
        return n * _factorial(known, n - 1)
    if -MAX_SHIFT <= shift < 0:
        return _factorial(known, n + 1) * _inverse(known, n + 1)
    return term(Atom("factorial", n))


def _binomial(known: Context, n: Term, k: Term) -> Term:
    require(
        known.is_whole(n) and known.is_whole(k), "a binomial is of numbers that may not be whole"
    )
    if known.holds(k, "<") or (known.holds(n, ">=") and known.holds(k - n, ">")):
        return Term()
    if k.rational is not None and k.rational <= MAX_DEGREE:
        factors = ((n - j) * Fraction(1, j + 1) for j in range(int(k.rational)))
        return math.prod(factors, start=term(1))
    is_summed = any(name.startswith("#") for name in k.names)  # left for the binomial theorem
    if not is_summed and known.holds(k, ">=") and known.holds(n - k, ">="):
        with suppress(NeedsLemma):
            below = _factorial(known, k) * _factorial(known, n - k)
            return _factorial(known, n) * _inverse(known, below)
    return term(Atom("binomial", n, k))


def _sum(known: Context, total: Expression) -> Term:
    _, index, first, last, body = total
    low, high = read(known, first), read(known, last)
    require(known.is_whole(low) and known.is_whole(high), "a limit of a sum may not be whole")

    def at(i: Term) -> Term:
        return read(known, substitute(body, index, i.expression))

    def up_to(end: Term) -> Term:
        return _sum(known, ("sum", index, first, end.expression, body))

    if known.holds(low - high, ">"):
        return Term()  # the sum ends before it starts
    span, shift = (high - low).rational, high.parts.get((), 0)
    if span is not None and span < MAX_WRITTEN_OUT:
        return sum((at(low + j) for j in range(int(span) + 1)), Term())
    # Sums that end a few terms apart are written with the same upper limit.
    if span is None and 0 < shift <= MAX_SHIFT and known.holds(high - low, ">="):
        return up_to(high - 1) + at(high)
    if span is None and -MAX_SHIFT <= shift < 0 and known.holds(high + 1 - low, ">="):
        with suppress(CertificateError):
            return up_to(high + 1) - at(high + 1)
    inner, i, renamed = known.inside(total)
    return term(Atom("sum", i, low, high, read(inner, renamed)))


def _quotient(known: Context, a: Term, b: Term) -> Term:
    return _floor(known, a * _inverse(known, b))


_FUNCTIONS: dict[str, Callable[..., Term]] = {
    "+": lambda _, *terms: sum(terms, Term()),
    "*": lambda _, *terms: math.prod(terms, start=term(1)),
    "-": lambda _, a, b: a - b,
    "/": lambda known, a, b: a * _inverse(known, b),
    "^": _power,
    "unary -": lambda _, t: -t,
    "//": _quotient,
    "%": lambda known, a, b: a - b * _quotient(known, a, b),
    "sqrt": lambda known, t: _power(known, t, term(Fraction(1, 2))),
    "pi": lambda _: term(Atom("pi")),
    "exp": _exp,
    "log": _log,
    "log2": lambda known, t: _log(known, t, term(2)),
    "abs": _abs,
    "max": _max,
    "min": lambda known, *terms: -_max(known, *(-t for t in terms)),
    "floor": _floor,
    "ceil": lambda known, t: -_floor(known, -t),
    "binomial": _binomial,
    "factorial": _factorial,
}
OPERATORS = frozenset(_FUNCTIONS)
