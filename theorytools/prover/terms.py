"""Expressions as quotients of polynomials in atoms, with the facts that define each atom.

Each operation proves that it has a value, or raises ``Beyond``.
"""

from __future__ import annotations

import math
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple

from ..claims.language import normal_form, reals
from ..core.run import Run
from .facts import (
    ATOMS,
    MAX_DEGREE,
    ONE,
    UNIT,
    ZERO,
    Beyond,
    Knowledge,
    Polynomial,
    fraction,
    monomial,
    number,
    terms,
    times,
)

MAX_EXPONENT = 1000  # exp(x) is given numeric bounds only for a constant x up to this size
PLACES = 10**12  # such bounds are rounded outwards to multiples of 1 / PLACES


class Term(NamedTuple):
    """A quotient whose ``bottom`` is known to be positive."""

    top: Polynomial
    bottom: Polynomial = ONE

    @property
    def key(self) -> tuple[str, str]:
        return str(self.top), str(self.bottom)

    @property
    def rational(self) -> Fraction | None:
        constant = self.top.is_constant() and self.bottom == ONE
        return terms(self.top).get(UNIT, Fraction(0)) if constant else None


def constant(value: Any) -> Term:
    return Term(number(value))


class Atoms(Knowledge):
    """``meanings`` has the kind and the arguments of each atom that has been defined here."""

    def __init__(self, run: Run[Any], degree: int = 2) -> None:
        super().__init__(run)
        self.degree = degree  # roots are powers of the root of this degree, where they can be
        self.meanings: dict[int, tuple[Any, ...]] = {}
        self.values: dict[int, Any] = {}  # of the atoms that are constants

    def variable(self, name: Any, whole: bool) -> Term:
        i = self.atom("variable", name)
        if whole:
            self.whole.add(i)
        return Term(ATOMS[i])

    def of_kind(self, kind: str) -> list[tuple[Any, ...]]:
        return [(i, *rest) for i, (found, *rest) in self.meanings.items() if found == kind]

    def define(self, kind: str, *arguments: Any) -> tuple[int, bool]:
        """The atom, and whether it is new here."""
        i = self.atom(kind, *(x.key if isinstance(x, Term) else str(x) for x in arguments))
        new = i not in self.meanings
        self.meanings[i] = kind, *arguments
        return i, new

    def _enclose(self, i: int, value: Any) -> None:
        self.values[i] = value
        low, high = normal_form.enclosure(value).ends
        self.assume(ATOMS[i] - number(Fraction(math.floor(low * PLACES), PLACES)))
        self.assume(number(Fraction(math.ceil(high * PLACES), PLACES)) - ATOMS[i])

    # Arithmetic.

    def _lowest(self, top: Polynomial, bottom: Polynomial) -> Term:
        if not bottom.is_constant():
            common = top.gcd(bottom)
            if sign := self.sign(common):
                top, bottom = top / (sign * common), bottom / (sign * common)
        size = abs(bottom.leading_coefficient())
        return Term(top / size, bottom / size)

    def add(self, a: Term, b: Term) -> Term:
        if a.bottom == b.bottom:
            return self._lowest(a.top + b.top, a.bottom)
        top = times(a.top, b.bottom) + times(b.top, a.bottom)
        return self._lowest(top, times(a.bottom, b.bottom))

    def subtract(self, a: Term, b: Term) -> Term:
        return self.add(a, Term(-b.top, b.bottom))

    def multiply(self, a: Term, b: Term) -> Term:
        return self._lowest(times(a.top, b.top), times(a.bottom, b.bottom))

    def inverse(self, x: Term) -> Term:
        if sign := self.sign(x.top):
            return self._lowest(sign * x.bottom, sign * x.top)
        if self.follows(square := times(x.top, x.top), strict=True):
            return Term(times(x.top, x.bottom), square)
        raise Beyond("a divisor may be 0")

    def is_whole_term(self, x: Term) -> bool:
        return x.bottom == ONE and self.is_whole(x.top)

    def power(self, base: Term, exponent: Term) -> Term:
        if (fixed := exponent.rational) is None:
            if self.sign(base.top) > 0:
                return self.exp(self.multiply(exponent, self.log(base)))
            return self._whole_power(base, exponent)
        if fixed.denominator > 1:
            base = self.root(base, fixed.denominator)
        if fixed < 0:
            base = self.inverse(base)
        if base.rational is not None:
            return constant(reals.power(base.rational, abs(fixed.numerator)))
        if abs(fixed.numerator) > MAX_DEGREE:
            raise Beyond("an exponent is too large")
        return reduce(self.multiply, [base] * abs(fixed.numerator), Term(ONE))

    def _whole_power(self, base: Term, exponent: Term) -> Term:
        if not (self.is_whole_term(exponent) and self.follows(exponent.top)):
            raise Beyond("a power needs a positive base, or a whole exponent that is not negative")
        i, new = self.define("power", base, exponent)
        if new and self.follows(base.top):
            self.nonnegative.add(i)
        for j, other, count in self.of_kind("power") if new else ():
            if other == base and (step := (exponent.top - count.top)) in (ONE, -ONE):
                high, low = (i, j) if step == ONE else (j, i)
                self.assume(ATOMS[high] * base.bottom - ATOMS[low] * base.top, "==")
        return Term(ATOMS[i])

    def _positive_factors(self, p: Polynomial, strict: bool) -> list[tuple[Polynomial, int]]:
        """Factors, none of them negative, of a polynomial that is not negative."""
        scale, factors = p.factor()
        signs = [self.sign(f) if strict else self.weak_sign(f) for f, _ in factors]
        if not all(signs):
            return [(p, 1)]
        found = [(sign * f, int(count)) for sign, (f, count) in zip(signs, factors)]
        # If the signs multiply to the wrong one, p is 0, and so is one of these.
        return [(number(abs(fraction(scale))), 1), *found]

    def root(self, x: Term, degree: int) -> Term:
        if degree > 12 or not self.follows(x.top, rounds=1):
            raise Beyond("a root has a high degree, or is of a number that may be negative")
        common = self.degree if self.degree % degree == 0 else degree
        sides = []
        for p in x:
            powers = (
                self.power(self._root(f, common), constant(count * common // degree))
                for f, count in self._positive_factors(p, strict=False)
            )
            sides.append(reduce(self.multiply, powers))
        return self.multiply(sides[0], self.inverse(sides[1]))

    def _root(self, p: Polynomial, degree: int) -> Term:
        fixed = Term(p).rational
        value = None if fixed is None else reals.power(fixed, Fraction(1, degree))
        if isinstance(value, int | Fraction):
            return constant(value)
        i, new = self.define("root", p, degree)
        if new:
            self.nonnegative.add(i)
            if self.sign(p) > 0:
                self.positive.add(i)
            self.assume(ATOMS[i] ** degree - p, "==")
            if value is not None:
                self._enclose(i, value)
            others = [(ATOMS[j], q) for j, q, d in self.of_kind("root") if d == degree and j != i]
            self._order(i, p, [(ONE, ONE), *others])
        return Term(ATOMS[i])

    def _order(self, i: int, argument: Polynomial, others: list[tuple[Any, Any]]) -> None:
        """An increasing function keeps the order of its arguments."""
        for value, other in others:
            if sign := self.weak_sign(argument - other):
                strict = self.follows(sign * (argument - other), strict=True)
                self.assume(sign * (ATOMS[i] - value), ">" if strict else ">=")

    def log(self, x: Term) -> Term:
        if self.sign(x.top) <= 0:
            raise Beyond("a logarithm is of a number that may not be positive")
        total = Term(ZERO)
        for p, side in zip(x, (1, -1)):
            for f, count in self._positive_factors(p, strict=True):
                total = self.add(total, self.multiply(constant(side * count), self._log(f)))
        return total

    def _log(self, p: Polynomial) -> Term:
        if (fixed := Term(p).rational) is not None:
            value = reals.log(fixed)
            parts: Any = value.terms if isinstance(value, normal_form.Real) else ()
            logs = (
                number(count) * self._log_atom(number(atom[1])).top for ((atom, _),), count in parts
            )
            return Term(sum(logs, ZERO))
        for i, argument in self.of_kind("exp"):
            if p == ATOMS[i]:
                return argument
        for i, radicand, degree in self.of_kind("root"):
            if p == ATOMS[i]:
                return self.multiply(constant(Fraction(1, degree)), self.log(Term(radicand)))
        return self._log_atom(p)

    def _log_atom(self, p: Polynomial) -> Term:
        i, new = self.define("log", p)
        if new:
            if (fixed := Term(p).rational) is not None:
                self._enclose(i, reals.log(fixed))
            others = [(ZERO, ONE), *((ATOMS[j], q) for j, q in self.of_kind("log") if j != i)]
            for value, q in others:  # the logarithm lies below its tangents
                self.assume(p - q - q * (ATOMS[i] - value))
                self.assume(q - p - p * (value - ATOMS[i]))
            self._order(i, p, others)
            self.note_signs([i])
        return Term(ATOMS[i])

    def exp(self, x: Term) -> Term:
        """The product of the exponentials of the terms of x, with exp(c log p) read as p^c."""
        logs = {ATOMS[i].monoms()[0]: p for i, p in self.of_kind("log")}
        product = Term(ONE)
        for m, coefficient in terms(x.top).items():
            if x.bottom == ONE and m in logs:
                factor = self.power(Term(logs[m]), constant(coefficient))
            else:
                whole = coefficient.denominator == 1 and abs(coefficient) <= 8
                direction = 1 if coefficient > 0 else -1
                count = coefficient if whole else direction
                argument = self._lowest(number(coefficient / count) * monomial(m), x.bottom)
                factor = self.power(self._exp_atom(argument), constant(count))
            product = self.multiply(product, factor)
        return product

    def _exp_atom(self, x: Term) -> Term:
        i, new = self.define("exp", x)
        if new:
            self.nonnegative.add(i)
            self.positive.add(i)
            # exp(x) >= 1 + x, and the same at -x.
            self.assume((ATOMS[i] - 1) * x.bottom - x.top)
            self.assume(x.bottom - ATOMS[i] * (x.bottom - x.top))
            self._order(i, x.top, [(ONE, ZERO)])
            if x.rational is not None and abs(x.rational) <= MAX_EXPONENT:
                self._enclose(i, reals.exp(x.rational))
        return Term(ATOMS[i])

    def absolute(self, x: Term) -> Term:
        if sign := self.weak_sign(x.top):
            return Term(sign * x.top, x.bottom)
        p = x.top if x.top.leading_coefficient() > 0 else -x.top
        i, _ = self.define("abs", p)
        self.nonnegative.add(i)
        self.assume(ATOMS[i] - p)
        self.assume(ATOMS[i] + p)
        return Term(ATOMS[i], x.bottom)

    def extreme(self, sign: int, a: Term, b: Term) -> Term:
        """(a + b + sign |a - b|) / 2: the larger for the sign 1, and the smaller for -1."""
        gap = self.multiply(constant(sign), self.absolute(self.subtract(a, b)))
        return self.multiply(constant(Fraction(1, 2)), self.add(self.add(a, b), gap))

    def floor(self, x: Term) -> Term:
        if x.rational is not None or self.is_whole_term(x):
            return x if x.rational is None else constant(math.floor(x.rational))
        i, _ = self.define("floor", x)
        self.whole.add(i)
        self.assume(x.top - ATOMS[i] * x.bottom)
        self.assume((ATOMS[i] + 1) * x.bottom - x.top, ">")
        for least in (0, 1):
            if self.follows(x.top - least * x.bottom):
                self.assume(ATOMS[i] - least)
        self.note_signs([i])
        return Term(ATOMS[i])

    def binomial(self, x: Term, k: Term) -> Term:
        if not (self.is_whole_term(k) and self.is_whole_term(x)):
            raise Beyond("a binomial coefficient is of numbers that may not be whole")
        if k.rational is not None and k.rational <= MAX_DEGREE:
            factors = ((x.top - j) / (j + 1) for j in range(int(k.rational)))
            return Term(reduce(times, factors, ONE) if k.rational >= 0 else ZERO)
        i, new = self.define("binomial", x.top, k.top)
        if new:
            self.whole.add(i)
            if self.follows(x.top):
                self.nonnegative.add(i)
                if self.follows(k.top - x.top, strict=True):
                    self.assume(ATOMS[i], "==")
                elif self.follows(k.top) and self.follows(x.top - k.top):
                    self.assume(ATOMS[i] - 1, "==" if k == x else ">=")
            # Pascal's rule and the ratios of neighbouring coefficients, for those that occur.
            known = {(str(n), str(r)): ATOMS[j] for j, n, r in self.of_kind("binomial")}
            for j, n, r in self.of_kind("binomial"):
                left, up, corner = (
                    known.get((str(n - a), str(r - b))) for a, b in ((0, 1), (1, 0), (1, 1))
                )
                for difference in (
                    up and corner and ATOMS[j] - up - corner,
                    left and r * ATOMS[j] - (n - r + 1) * left,
                    up and (n - r) * ATOMS[j] - n * up,
                    corner and r * ATOMS[j] - n * corner,
                ):
                    if difference is not None:
                        self.assume(difference, "==")
        return Term(ATOMS[i])

    def factorial(self, x: Term) -> Term:
        if not (self.is_whole_term(x) and self.follows(x.top)):
            raise Beyond("a factorial is of a number that may be negative or not whole")
        if x.rational is not None:
            return constant(reals.factorial(int(x.rational)))
        if terms(x.top).get(UNIT, 0) in range(1, 9) and self.follows(x.top - 1):
            return self.multiply(x, self.factorial(Term(x.top - 1)))
        i, _ = self.define("factorial", x)
        self.whole.add(i)
        self.assume(ATOMS[i] - 1)
        self.note_signs([i])
        return Term(ATOMS[i])
