"""Premises, and the signs that are evident from them without any search."""

from __future__ import annotations

import math
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from ...core.errors import CertificateError, TooLarge
from ...core.numbers import Rational
from . import reading
from .enclosures import BITS, EVERYTHING, Range, enclose, is_infinite, power, times
from .expressions import OPPOSITE, Expression, free, has, substitute, unused
from .terms import Atom, Term, factor, monomial, term

Signs = frozenset[int]
"""The signs that a number may have."""

SIGNS: dict[str, Signs] = {
    relation: frozenset(signs)
    for relation, signs in {
        ">": [1], ">=": [0, 1], "==": [0], "!=": [-1, 1], "<": [-1], "<=": [-1, 0]
    }.items()
}  # fmt: skip
ANY: Signs = frozenset([-1, 0, 1])


class Fact(NamedTuple):
    """``term`` stands in ``relation`` to 0, which is ``>=``, ``>``, ``==`` or ``!=``."""

    term: Term
    relation: str

    @property
    def expression(self) -> Expression:
        return self.relation, self.term.expression, 0


def _times(a: Signs, b: Signs, k: Rational = 1) -> Signs:
    """The signs of x y^k, where it has a value."""
    allowed = (y for y in b if (y or k > 0) and (y >= 0 or k % 1 == 0))
    return frozenset(x * (y if k % 2 else abs(y)) for y in allowed for x in a)


def _plus(a: Signs, b: Signs) -> Signs:
    return frozenset(s for x in a for y in b for s in (ANY if x * y < 0 else [x or y]))


def _sign(x: Rational) -> Signs:
    return frozenset([(x > 0) - (x < 0)])


class Context:
    """The points at which the premises have values and are true.

    ``facts`` hold at all of them, and ``box`` has bounds on the variables. A premise that cannot
    be read is left out, which only makes a proof harder.
    """

    def __init__(self, whole: frozenset[str], premises: tuple[Expression, ...]) -> None:
        self.whole, self.premises = whole, premises
        self.names = free(*premises) | whole
        self.facts: list[Fact] = []
        self.box: dict[str, Range] = {}
        self.is_empty = False
        self._signs: dict[tuple[Term, float] | Atom, Signs] = {}
        self._read: dict[Expression, Term] = {}
        for premise in premises * 2:  # a premise may need a later one to be read
            with suppress(CertificateError, TooLarge):
                self._assume(self.cleared(self.compare(premise)))

    def _assume(self, fact: Fact) -> None:
        t, relation = fact
        if t.rational is not None:
            self.is_empty |= not _sign(t.rational) <= SIGNS[relation]
            return
        if fact not in self.facts:
            self.facts.append(fact)
        for x in sorted(t.names) if relation != "!=" else ():
            for side in [t, -t] if relation == "==" else [t]:
                if line := side.linear(x):
                    self._bound(x, *line, relation == ">")
        self._signs.clear()
        self._read.clear()

    def _bound(self, x: str, slope: Term, rest: Term, strict: bool) -> None:
        """Narrow the range of x, given that slope * x + rest is at least 0."""
        slopes = enclose(slope, self.box)
        if slopes[0] <= 0 <= slopes[1]:
            return
        sign = 1 if slopes[0] > 0 else -1
        roots = times(enclose(-rest, self.box), power(slopes, -1))
        if is_infinite(end := roots[0] if sign > 0 else -roots[1]):
            return
        if x in self.whole:
            end, strict = math.floor(end) + 1 if strict else math.ceil(end), False
        low, high = self.box.get(x, EVERYTHING)
        low, high = self.box[x] = (max(low, end), high) if sign > 0 else (low, min(high, -end))
        self.is_empty |= low > high
        bound = Fact(term(Atom("variable", x)) * sign - end, ">" if strict else ">=")
        if rest.names and strict and bound not in self.facts:  # the box has closed sides
            self.facts.append(bound)

    def read(self, e: Expression) -> Term:
        if e not in self._read:
            self._read[e] = reading.read(self, e)
        return self._read[e]

    def compare(self, relation: Expression) -> Fact:
        """A comparison of two sides, as one of their difference with 0."""
        if relation[0] not in OPPOSITE:
            raise CertificateError("a condition is not a comparison of numbers")
        sign, left, right = relation
        gap = self.read(left) - self.read(right)
        return Fact(-gap, sign.replace("<", ">")) if "<" in sign else Fact(gap, sign)

    def cleared(self, fact: Fact) -> Fact:
        """The same fact without denominators. A positive whole number is at least 1."""
        t, relation = fact
        above, sign = [], 1
        for atom in t.atoms:
            if (k := -t.exponents(atom)[0]) > 0:
                signs = _times(SIGNS[">"], self._of_atom(atom), -k)
                above.append((atom, k + 1 if len(signs) > 1 else k))  # an even power is positive
                sign *= -1 if signs == SIGNS["<"] else 1
        t = sum((monomial([*m, *above], c * sign) for m, c in t.parts.items()), Term())
        return Fact(t - 1, ">=") if relation == ">" and self.is_whole(t) else Fact(t, relation)

    def is_whole(self, t: Term) -> bool:
        def is_whole_power(atom: Atom, k: Rational) -> bool:
            if atom.kind == "variable" and atom.args[0] in self.whole:
                return k > 0 and k % 1 == 0
            return atom.kind in ("floor", "binomial", "factorial") and k > 0 and k % 1 == 0

        return all(
            c % 1 == 0 and all(is_whole_power(*pair) for pair in m) for m, c in t.parts.items()
        )

    def inside(self, total: Expression) -> tuple[Context, str, Expression]:
        """The context of the terms of a sum, with a new name for its index, and its term."""
        _, old, first, last, body = total
        i = unused(self.names | free(total))
        limits = (">=", i, first), ("<=", i, last)
        # A premise with a sum is left out, since reading it would lead back here.
        outer = tuple(e for e in self.premises if not has(e, "sum"))
        return context(self.whole | {i}, outer + limits), i, substitute(body, old, i)

    def holds(self, t: Term, relation: str) -> bool:
        return self.signs(t) <= SIGNS[relation]

    def direction(self, t: Term) -> int:
        """1 if t is evidently not negative, -1 if not positive, and else 0."""
        return 1 if self.holds(t, ">=") else -1 if self.holds(t, "<=") else 0

    def signs(self, t: Term, depth: float = math.inf) -> Signs:
        """The signs that t may have, judged whole and then factor by factor.

        Only facts about atoms below this depth are used, so an atom's sign never rests on itself.
        """
        if t.rational is not None:
            return _sign(t.rational)
        if (t, depth) not in self._signs:
            signs = self._by_one_fact(t, depth)
            if len(signs) > 1:
                c, common, factors = factor(t)
                product = _sign(c)
                for atom, k in common:
                    product = _times(product, self._of_atom(atom), k)
                for f, k in factors:
                    product = _times(product, self._by_one_fact(f, depth), k)
                signs &= product
            self._signs[t, depth] = signs
        return self._signs[t, depth]

    def _by_one_fact(self, t: Term, depth: float) -> Signs:
        """t is a multiple of a fact, plus a remainder of plain sign."""
        signs = self._plainly(t)
        for f, relation in self.facts:
            if any(atom.depth >= depth for atom in f.atoms):
                continue
            ratios = {Fraction(t.parts[m], c) for m, c in f.parts.items() if m and m in t.parts}
            for ratio in sorted(ratios) if len(signs) > 1 else ():
                multiple = _times(_sign(ratio), SIGNS[relation])
                signs &= _plus(multiple, self._plainly(t - f * ratio))
        return signs

    def _plainly(self, t: Term) -> Signs:
        """By the signs of its monomials, and by interval arithmetic."""
        signs = SIGNS["=="]
        for m, c in t.parts.items():
            product = _sign(c)
            for atom, k in m:
                product = _times(product, self._of_atom(atom), k)
            signs = _plus(signs, product)
        return signs & self._by_enclosure(t) if len(signs) > 1 else signs

    def _by_enclosure(self, t: Term) -> Signs:
        low, high = enclose(t, self.box)
        if not t.names and low <= 0 <= high:
            low, high = enclose(t, {}, 40 * BITS)
        return frozenset([-1] * (low < 0) + [0] * (low <= 0 <= high) + [1] * (high > 0))

    def _of_atom(self, atom: Atom) -> Signs:
        if atom not in self._signs:
            t, kind, first = term(atom), atom.kind, atom.args[0] if atom.args else term(0)
            signs = self._by_enclosure(t)
            for f, relation in self.facts:
                if f.parts.keys() == t.parts.keys() and kind != "base":
                    signs &= _times(_sign(*f.parts.values()), SIGNS[relation])
            if kind == "exp":
                signs = SIGNS[">"]
            elif kind in ("base", "log"):
                signs &= self.signs(first - 1 if kind == "log" else first, atom.depth)
            elif kind == "abs":
                signs &= _times(SIGNS[">"], self.signs(first, atom.depth), 2)
            elif kind in ("^", "binomial", "floor") and -1 not in self.signs(first, atom.depth):
                signs &= SIGNS[">="]
            elif kind == "sum":
                inner, _, body = self.inside(atom.expression)
                with suppress(CertificateError):
                    signs &= SIGNS[">="] if inner.holds(inner.read(body), ">=") else ANY
            self._signs[atom] = signs
        return self._signs[atom]


@lru_cache(256)
def context(whole: frozenset[str], premises: tuple[Expression, ...]) -> Context:
    return Context(whole, premises)
