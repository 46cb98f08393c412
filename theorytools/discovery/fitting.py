"""Formulas that fit the first terms of a sequence, in exact arithmetic.

Each function in ``FITS`` sees only those terms, and offers the simplest formula of its kind. The
caller then tries it on the others.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import pairwise, product
from typing import Any, NamedTuple

import flint
import sympy
from sympy.codegen.cfunctions import log2
from sympy.matrices.expressions.matexpr import MatrixElement

from ..core.numbers import Rational, common_denominator
from ..core.run import ticking

n = sympy.Symbol("n")

MAX_COEFFICIENTS = 16
"""Of a polynomial, a rational function or a recurrence."""
MAX_PERIOD = 8
"""Of the remainder that a floor drops."""

Terms = Mapping[int, Rational]
"""The value at each n, by rising n."""


class Fit(NamedTuple):
    """``at`` is the value of ``formula``, without sympy. It is None where there is none.

    A slowly changing sequence meets some floor or short recurrence by chance. So such a fit asks
    for a sequence whose value changes at least ``changes`` times.
    """

    formula: sympy.Expr
    at: Callable[[int], Rational | None]
    changes: int = 0
    recurrence: str | None = None


def _kernel(rows: Sequence[Sequence[Rational]]) -> list[int] | None:
    """The solution of rows * x = 0, if there is just one up to a factor."""
    basis, nullity = flint.fmpz_mat([common_denominator(row)[0] for row in rows]).nullspace()
    return [int(basis[i, 0]) for i in range(basis.nrows())] if nullity == 1 else None


def _horner(coefficients: Sequence[Any], x: Any) -> Any:
    total = 0
    for coefficient in reversed(coefficients):
        total = total * x + coefficient
    return total


def _quotient(terms: Terms, above: int, below: int) -> tuple[list[int], list[int]] | None:
    """The coefficients of p and q, so many of each, with p(n) = value * q(n) and q(n) not 0."""
    rows = [
        [*(k**i for i in range(above)), *(-value * k**i for i in range(below))]
        for k, value in terms.items()
    ]
    found = _kernel(rows)
    if found is None or not all(_horner(found[above:], k) for k in terms):
        return None
    return found[:above], found[above:]


def _rational_function(terms: Terms, most_below: int) -> Fit | None:
    for count in ticking(range(2, min(len(terms), MAX_COEFFICIENTS) + 2)):
        for below in range(1, min(count - 1, most_below) + 1):
            if found := _quotient(terms, count - below, below):
                p, q = found
                formula = sympy.factor(sympy.S(_horner(p, n)) / _horner(q, n))
                return Fit(formula, partial(_ratio, p, q))
    return None


def _ratio(p: Sequence[int], q: Sequence[int], k: int) -> Fraction | None:
    return Fraction(_horner(p, k), divisor) if (divisor := _horner(q, k)) else None


def _binomial_sum(top: int, last: int) -> int | None:
    return sum(math.comb(top, i) for i in range(min(last, top) + 1)) if top >= 0 else None


def polynomial(terms: Terms) -> Fit | None:
    """One that is Sauer's sum is written as that."""
    fit = _rational_function(terms, 1)
    if fit is None or (degree := sympy.degree(fit.formula, n)) < 2:
        return fit
    if all(fit.at(k) == _binomial_sum(k, degree) for k in range(degree + 1)):
        parts = (sympy.binomial(n, i, evaluate=False) for i in range(degree + 1))
        return fit._replace(formula=sympy.Add(*parts))
    return fit


def rational_function(terms: Terms) -> Fit | None:
    return _rational_function(terms, MAX_COEFFICIENTS)


def floor_of_polynomial(terms: Terms) -> Fit | None:
    """On every period-th term it is a polynomial, which gives all but the constant."""
    items = list(terms.items())
    for degree, period in ticking(product((1, 2, 3), range(2, MAX_PERIOD + 1))):
        spaced = dict(items[::period][: degree + 1])
        if len(spaced) <= degree or not (found := _quotient(spaced, degree + 1, 1)):
            continue
        p, divisor = common_denominator([0, *(Fraction(c, found[1][0]) for c in found[0][1:])])
        p = [max(divisor * value - _horner(p, k) for k, value in items), *p[1:]]

        def at(k: int, p: Sequence[Any] = p, divisor: int = divisor) -> Any:
            return _horner(p, k) // divisor

        if all(at(k) == value for k, value in items):
            formula = sympy.floor(sympy.expand(_horner(p, n)) / sympy.S(divisor))
            return Fit(formula, at, 2 + degree + period)
    return None


def _steps_are_one(terms: Terms) -> bool:
    return all(b == a + 1 for a, b in pairwise(terms))


def linear_recurrence(terms: Terms) -> Fit | None:
    """With constant coefficients. It must hold from the first term on."""
    if not _steps_are_one(terms):
        return None
    values, start = list(terms.values()), min(terms)
    for order in ticking(range(1, min(len(values) // 2, MAX_COEFFICIENTS) + 1)):
        found = _kernel([values[i : i + order + 1] for i in range(len(values) - order)])
        if found and found[0] and found[-1]:
            weights = [Fraction(-c, found[-1]) for c in found[:-1]]
            at = partial(_recur, weights, values[:order], start)
            earlier = (w * sympy.Function("a")(n - order + i) for i, w in enumerate(weights))
            formula = _solved(found, values[:order], start)
            return Fit(formula, at, 2 * order + 2, f"a(n) = {sum(earlier)}")
    return None


def _recur(weights: list[Fraction], window: list[Rational], start: int, k: int) -> Rational | None:
    for _ in range(k - start):
        window = [*window[1:], sum(w * value for w, value in zip(weights, window))]
    return window[0]


def _solved(characteristic: list[int], first: list[Rational], start: int) -> sympy.Expr:
    """In powers and Fibonacci numbers if it can be, and else by the companion matrix."""
    basis = []
    for factor, multiplicity in flint.fmpz_poly(characteristic).factor()[1]:
        coefficients = list(map(int, factor.coeffs()))
        if len(coefficients) == 2:
            solutions = [sympy.Rational(-coefficients[0], coefficients[1]) ** n]
        elif coefficients == [-1, -1, 1]:
            solutions = [sympy.fibonacci(n), sympy.fibonacci(n + 1)]
        else:
            monic = sympy.Poly(characteristic[::-1], n, domain="QQ").monic()
            step = sympy.ImmutableMatrix(sympy.Matrix.companion(monic).T)
            power = sympy.MatPow(step, n - start)
            entries = (MatrixElement(power, 0, j) for j in range(len(first)))
            return sympy.Add(*(sympy.S(value) * entry for value, entry in zip(first, entries)))
        basis += [n**i * solution for solution in solutions for i in range(multiplicity)]
    table = sympy.Matrix([[b.subs(n, start + i) for b in basis] for i in range(len(first))])
    return table.LUsolve(sympy.Matrix(first)).dot(basis)


def hypergeometric(terms: Terms) -> Fit | None:
    """The ratio of each term to the one before is a rational function, as for C(2n, n)."""
    if not _steps_are_one(terms) or not all(terms.values()):
        return None
    ratios = {a: Fraction(terms[b], terms[a]) for a, b in pairwise(terms)}
    if (ratio := rational_function(ratios)) is None:
        return None
    start, i = min(terms), sympy.Symbol("i")

    def at(k: int) -> Rational | None:
        factors: list[Any] = [ratio.at(j) for j in range(start, k)]
        return None if None in factors else math.prod(factors, start=terms[start])

    formula = sympy.S(terms[start]) * sympy.Product(ratio.formula.subs(n, i), (i, start, n - 1))
    return Fit(formula, at, 5)


class _Shape(NamedTuple):
    """A candidate, but for a constant to be added. ``constants`` counts those chosen in it."""

    constants: int
    at: Callable[[int], int | None]
    formula: Callable[[], sympy.Expr]


def _lines(slopes: Sequence[int], shifts: Sequence[int]) -> Iterator[_Shape]:
    def line(a: int, b: int) -> _Shape:
        return _Shape((a != 1) + (b != 0), lambda k: a * k + b, lambda: a * n + b)

    return (line(a, b) for a, b in product(slopes, shifts))


def _simplest(terms: Terms, shapes: Iterator[_Shape], changes: int) -> Fit | None:
    """The shape plus a constant that fits with the fewest constants in all."""
    first, fits = min(terms), []
    for shape in ticking(shapes):
        if (base := shape.at(first)) is not None:
            shift = terms[first] - base
            if all(shape.at(k) == value - shift for k, value in terms.items()):
                fits.append((shape.constants + (shift != 0), shape, shift))
    if not fits:
        return None
    constants, shape, shift = min(fits, key=lambda fit: fit[0])

    def at(k: int) -> Rational | None:
        return None if (value := shape.at(k)) is None else value + shift

    return Fit(shape.formula() + sympy.S(shift), at, changes + 2 * constants)


def binomial_sum(terms: Terms) -> Fit | None:
    """Sauer's sum with a limit that grows: the sum of C(an + b, i) for i up to (cn + d)/e."""
    i = sympy.Symbol("i")

    def shape(top: Any, last: Any, divisor: int) -> _Shape:
        def formula() -> sympy.Expr:
            limit = last.formula() if divisor == 1 else sympy.floor(last.formula() / divisor)
            return sympy.Sum(sympy.binomial(top.formula(), i), (i, 0, limit))

        return _Shape(0, lambda k: _binomial_sum(top.at(k), last.at(k) // divisor), formula)

    # A sum with k terms has at least k bits, so larger n cannot fit, and would be slow to try.
    if any(k > 16 * (abs(int(value)).bit_length() + 2) for k, value in terms.items()):
        return None
    choices = product(_lines((1, 2, 3), (0, 1, -1)), _lines((1,), (0, 1, -1)), (1, 2, 3, 4))
    return _simplest(terms, (shape(*choice) for choice in choices), 4)


def _floor_log(x: int, base: int) -> int:
    return int(sympy.integer_log(x, base)[0])


Rounded = tuple[int, Callable[[int], int], Callable[[Any], Any]]
"""A function of a positive integer: the constants that it counts as, its value, its formula."""

_LOGARITHMS: list[Rounded] = [
    (0, lambda x: x.bit_length() - 1, lambda x: sympy.floor(log2(x))),
    (0, lambda x: (x - 1).bit_length(), lambda x: sympy.ceiling(log2(x))),
    (1, lambda x: _floor_log(x, 3), lambda x: sympy.floor(sympy.log(x, 3))),
    (1, lambda x: _floor_log(3 * x - 1, 3), lambda x: sympy.ceiling(sympy.log(x, 3))),
    (1, lambda x: 2 * x.bit_length() - 2, lambda x: 2 * sympy.floor(log2(x))),
]
_ROOTS: list[Rounded] = [
    (1, math.isqrt, lambda x: sympy.floor(sympy.sqrt(x))),
    (1, lambda x: math.isqrt(x - 1) + 1, lambda x: sympy.ceiling(sympy.sqrt(x))),
]


def rounded_logarithm(terms: Terms) -> Fit | None:
    """A floor or ceiling of the logarithm of a small polynomial or of n!, or of a square root."""

    def sauer(degree: int, shift: int) -> _Shape:
        return _Shape(
            1 + (shift != 0),
            lambda k: (_binomial_sum(k, degree) or 0) + shift,
            lambda: sympy.factor(
                sympy.expand_func(sum(sympy.binomial(n, i) for i in range(degree + 1))) + shift
            ),
        )

    def square(line: Any) -> _Shape:
        return _Shape(
            1 + line.constants, lambda k: k * k + line.at(k), lambda: n**2 + line.formula()
        )

    def shape(rounded: Any, inner: Any) -> _Shape:
        constants, value, formula = rounded
        return _Shape(
            constants + inner.constants,
            lambda k: value(x) if (x := inner.at(k)) > 0 else None,
            lambda: formula(inner.formula()),
        )

    shifts = 0, 1, -1, 2, -2, 3
    inner = [*_lines((1, 2, 3), shifts), *map(square, _lines((0, 1, -1), shifts))]
    inner += [sauer(degree, shift) for degree in (2, 3, 4) for shift in (0, -1)]
    if min(terms) >= 0 and max(terms) <= 1000:
        inner.append(_Shape(1, math.factorial, lambda: sympy.factorial(n)))
    pairs = [*product(_LOGARITHMS, inner), *product(_ROOTS, _lines((1, 2, 3), shifts))]
    fit = _simplest(terms, (shape(*pair) for pair in pairs), 1)
    return fit and fit._replace(changes=max(3, fit.changes))


def capped(terms: Terms) -> Fit | None:
    """The least of a constant and n, n - 1 or n + 1: a dimension that only the points limit."""
    cap = terms[max(terms)]
    for shift in (0, -1, 1):
        if all(value == min(k + shift, cap) for k, value in terms.items()):
            return Fit(
                sympy.Min(n + shift, sympy.S(cap)), partial(_capped, shift, cap), 3 * abs(shift)
            )
    return None


def _capped(shift: int, cap: Rational, k: int) -> Rational:
    return min(k + shift, cap)


FITS: dict[str, Callable[[Terms], Fit | None]] = {
    "polynomial": polynomial,
    "minimum": capped,
    "rational function": rational_function,
    "floor of a polynomial": floor_of_polynomial,
    "linear recurrence": linear_recurrence,
    "binomial sum": binomial_sum,
    "hypergeometric term": hypergeometric,
    "rounded logarithm or root": rounded_logarithm,
}
