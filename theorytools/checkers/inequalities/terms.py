"""A normal form: sums of rational multiples of products of rational powers of atoms.

The arithmetic here is formal, so it is right wherever its operands have values: where an atom with
a negative exponent is not 0, and one with a fractional exponent is not negative.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx

from ...core.errors import CertificateError, TooLarge
from ...core.numbers import Rational, lowest
from .expressions import Expression, free

# FLINT's operations cannot be interrupted, so these limits keep each one short.
MAX_PRODUCT = 20_000  # pairs of terms in one multiplication
MAX_BITS = 1 << 14  # of a coefficient
MAX_DEGREE = 120  # of a polynomial that is factored


class Atom(str):
    """A variable, or a function of terms. As a string, it is a key that determines it.

    The kind ``"base"`` is its argument itself, kept whole under a root or in a denominator.
    """

    kind: str
    args: tuple[Any, ...]
    expression: Expression
    names: set[str]
    depth: int

    def __new__(cls, kind: str, *args: Any) -> Atom:
        parts = [x.expression if isinstance(x, Term) else x for x in args]
        self = super().__new__(cls, f"{kind}{parts}")
        self.kind, self.args = kind, args
        self.expression = parts[0] if kind in ("variable", "base") else (kind, *parts)
        self.names = free(self.expression)
        inner = (atom for x in args if isinstance(x, Term) for atom in x.atoms)
        self.depth = 1 + max((atom.depth for atom in inner), default=0)
        return self


Monomial = tuple[tuple[Atom, Rational], ...]


class Term:
    """``parts`` has the coefficient of each monomial."""

    def __init__(self, parts: Iterable[tuple[Monomial, Rational]] = ()) -> None:
        total: dict[Monomial, Rational] = {}
        for m, c in parts:
            total[m] = total[m] + c if m in total else c
        self.parts = {m: lowest(total[m]) for m in sorted(total) if total[m]}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Term) and self.parts == other.parts

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash(tuple(self.parts.items()))

    def __add__(self, other: Term | Rational) -> Term:
        return Term([*self.parts.items(), *term(other).parts.items()])

    def __neg__(self) -> Term:
        return self * -1

    def __sub__(self, other: Term | Rational) -> Term:
        return self + -other

    def __mul__(self, other: Term | Rational) -> Term:
        if not isinstance(other, Term):
            return Term((m, c * other) for m, c in self.parts.items())
        if len(self.parts) * len(other.parts) > MAX_PRODUCT:
            raise TooLarge("a polynomial is too large to multiply out")
        pairs = ((a + b, c * d) for a, c in self.parts.items() for b, d in other.parts.items())
        return Term(part for m, c in pairs for part in monomial(m, c).parts.items())

    def __pow__(self, count: int) -> Term:
        """For a count of 0 or more."""
        if count < 2:
            return self if count else term(1)
        return (self * self) ** (count // 2) * self ** (count % 2)

    @property
    def rational(self) -> Rational | None:
        return None if any(self.parts) else self.parts.get((), 0)

    @cached_property
    def atoms(self) -> list[Atom]:
        return sorted({atom for m in self.parts for atom, _ in m})

    @cached_property
    def names(self) -> set[str]:
        return {name for atom in self.atoms for name in atom.names}

    @cached_property
    def expression(self) -> Expression:
        def power(atom: Atom, k: Rational) -> Expression:
            if atom.kind == "exp":
                return "exp", (atom.args[0] * k).expression
            return atom.expression if k == 1 else ("^", atom.expression, k)

        def joined(sign: str, parts: list[Expression]) -> Expression:
            return parts[0] if len(parts) == 1 else (sign, *parts)

        products = [
            joined("*", [c] * (c != 1 or not m) + [power(*pair) for pair in m])
            for m, c in self.parts.items()
        ]
        return joined("+", products or [0])

    def exponents(self, atom: Atom) -> list[Rational]:
        """Those that the atom has, in order. A monomial without it gives 0."""
        return sorted({dict(m).get(atom, 0) for m in self.parts})

    def coefficient(self, atom: Atom, k: Rational = 1) -> Term:
        """What multiplies the kth power of the atom."""
        found = ((m, c) for m, c in self.parts.items() if dict(m).get(atom, 0) == k)
        return Term((tuple(pair for pair in m if pair[0] != atom), c) for m, c in found)

    def linear(self, name: str) -> tuple[Term, Term] | None:
        """A and B without this variable x, such that the term is A x + B, if there are any."""
        x = Atom("variable", name)
        slope = self.coefficient(x)
        rest = self - slope * term(x)
        return None if name in slope.names | rest.names else (slope, rest)


def term(value: Term | Atom | Rational) -> Term:
    if isinstance(value, Atom):
        return value.args[0] if value.kind == "base" else Term([(((value, 1),), 1)])
    return value if isinstance(value, Term) else Term([((), value)])


def monomial(powers: Iterable[tuple[Atom, Rational]], c: Rational = 1) -> Term:
    """A product of powers. Whole powers of a base are multiplied out."""
    if max(abs(c.numerator), c.denominator).bit_length() > MAX_BITS:
        raise TooLarge("a coefficient is too large")
    total: dict[Atom, Rational] = {}
    for atom, k in powers:
        total[atom] = lowest(total.get(atom, 0) + k)
    expanded = []
    for atom, k in total.items():
        if atom.kind == "base" and (k >= 1 or (k < 0 and atom.args[0].rational)):
            count, total[atom] = divmod(k, 1)
            base = atom.args[0] if count > 0 else term(1 / Fraction(atom.args[0].rational))
            expanded.append(base ** abs(count))
    product = Term([(tuple(sorted(pair for pair in total.items() if pair[1])), c)])
    return math.prod(expanded, start=product) if expanded else product


@lru_cache(4096)
def factor(t: Term) -> tuple[Rational, Monomial, list[tuple[Term, int]]]:
    """t as a rational, times a monomial, times powers of sums that have no denominators."""
    lowest_powers = ((atom, t.exponents(atom)[0]) for atom in t.atoms)
    common = tuple(pair for pair in lowest_powers if pair[1])
    if below := tuple((atom, k) for atom, k in common if k < 0 and atom.kind == "base"):
        above = [(atom, -k) for atom, k in below]
        c, more, factors = factor(
            sum((monomial([*m, *above], c) for m, c in t.parts.items()), Term())
        )
        return c, (*below, *more), factors
    if t.rational is not None:
        return t.rational, (), []
    # Each atom's exponents, less the least, are whole multiples of one unit.
    least = dict(common)
    rows = [[dict(m).get(atom, 0) - least.get(atom, 0) for atom in t.atoms] for m in t.parts]
    units = [Fraction(1, math.lcm(*(k.denominator for k in column))) for column in zip(*rows)]
    degrees = [tuple(int(k / unit) for k, unit in zip(row, units)) for row in rows]
    if max(map(sum, degrees)) > MAX_DEGREE or len(degrees) > 500:
        return 1, common, [(Term((_without(m, least), c) for m, c in t.parts.items()), 1)]
    ring = fmpq_mpoly_ctx.get(("x", len(t.atoms)), "lex")
    values = (fmpq(c.numerator, c.denominator) for c in t.parts.values())
    scale, found = ring.from_dict(dict(zip(degrees, values))).factor()

    def back(powers: Iterable[Any]) -> Monomial:
        return tuple((a, lowest(int(k) * u)) for a, k, u in zip(t.atoms, powers, units) if k)

    factors = [(Term((back(m), exact(c)) for m, c in f.terms()), int(k)) for f, k in found]
    return exact(scale), common, sorted(factors, key=lambda pair: list(pair[0].parts.items()))


def _without(m: Monomial, powers: dict[Atom, Rational]) -> Monomial:
    left = {atom: dict(m).get(atom, 0) - powers.get(atom, 0) for atom in {*dict(m), *powers}}
    return tuple(sorted(pair for pair in left.items() if pair[1]))


def exact(value: fmpq) -> Rational:
    return lowest(Fraction(int(value.p), int(value.q)))


def is_zero(t: Term) -> bool:
    """Whether it is 0 once its denominators are cleared."""
    return factor(t)[0] == 0


@lru_cache(4096)
def derivative(t: Term, x: str) -> Term:
    """The derivative, which exists wherever ``regularity`` holds."""
    total = Term()
    for atom in t.atoms:
        if x not in atom.names:
            continue
        if atom.kind not in ("variable", "base", "exp", "log"):
            raise CertificateError(f"{atom.kind} has no derivative")
        inner = term(1) if atom.kind == "variable" else derivative(atom.args[0], x)
        if atom.kind == "exp":
            inner *= term(atom)
        elif atom.kind == "log":
            inner *= monomial([(Atom("base", atom.args[0]), -1)])
        powers = ((m, c * dict(m).get(atom, 0)) for m, c in t.parts.items())
        total += inner * sum((monomial([*m, (atom, -1)], c) for m, c in powers if c), Term())
    return total


def regularity(t: Term, x: str) -> Iterator[tuple[Term, str]]:
    """Terms with their relations to 0, under which t is an analytic function of x."""
    for atom, k in dict.fromkeys(pair for m in t.parts for pair in m if x in pair[0].names):
        if atom.kind != "variable":
            yield from regularity(atom.args[0], x)
        if atom.kind == "log":
            yield atom.args[0], ">"
        if atom.kind != "exp" and (k % 1 or k < 0):
            yield term(atom), ">" if k % 1 else "!="
