"""Reading an expression as a term, with its sums."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from ..claims.language.syntax import ALWAYS, Node, show
from .facts import ATOMS, ONE, UNIT, ZERO, Beyond, atoms_of, terms
from .terms import Atoms, Term, constant

MAX_WRITTEN_OUT = 64
"""A sum with a fixed number of terms, up to this many, is read term by term."""

Scope = Mapping[str, Term]


class Series(NamedTuple):
    """A sum of ``body`` as ``variable`` goes from ``low`` to ``high``."""

    body: Node
    variable: str
    scope: Scope
    low: Term
    high: Term


class Terms(Atoms):
    """``depth`` counts the variables of sums that are free here."""

    depth = 0

    def inside(self, series: Series) -> tuple[Terms, Term]:
        """A branch with a new variable that lies between the limits."""
        inner = self.branch()
        inner.depth += 1
        index = inner.variable(inner.depth, whole=True)
        inner.assume(index.top - series.low.top)
        inner.assume(series.high.top - index.top)
        inner.note_signs(atoms_of(index.top) | atoms_of(series.high.top))
        return inner, index

    def term_at(self, series: Series, index: Term) -> Term:
        return self.read(series.body, {**series.scope, series.variable: index})

    def total(self, series: Series) -> Term:
        """The value of a sum: its terms added up if they are few, and else an atom."""
        low, high = series.low, series.high
        if not (self.is_whole_term(low) and self.is_whole_term(high)):
            raise Beyond("a limit of a sum may not be whole")
        if self.follows(low.top - high.top, strict=True):
            return Term(ZERO)  # the sum ends before it starts
        span = Term(high.top - low.top).rational
        if span is not None and span < MAX_WRITTEN_OUT:
            parts = (self.term_at(series, Term(low.top + j)) for j in range(int(span) + 1))
            return reduce(self.add, parts, Term(ZERO))
        # Sums that end a few terms apart are written with the same upper limit.
        shift = terms(high.top).get(UNIT, 0) if span is None else 0
        if 0 < shift <= 4 and self.follows(high.top - low.top):
            shorter = self.total(series._replace(high=Term(high.top - 1)))
            return self.add(shorter, self.term_at(series, high))
        if -4 <= shift < 0 and self.follows(high.top + 1 - low.top):
            with suppress(Beyond):
                longer = series._replace(high=Term(high.top + 1))
                return self.subtract(self.total(longer), self.term_at(series, longer.high))
        inner, index = self.inside(series)
        body = inner.term_at(series, index)
        i = self.atom("sum", inner.depth, body.key, low.key, high.key)
        if i not in self.meanings:
            self.meanings[i] = "sum", series
            if inner.follows(body.top):
                self.nonnegative.add(i)
            with suppress(Beyond):
                self._binomial_theorem(i, series, inner, index, body)
        return Term(ATOMS[i])

    def _binomial_theorem(
        self, i: int, series: Series, inner: Terms, index: Term, body: Term
    ) -> None:
        """For terms C(n, j) x^j from j = 0, with x > 0, the sum is at most (1 + x)^n."""
        for _, n, r in inner.of_kind("binomial"):
            if r != index.top or atoms_of(n) & atoms_of(r) or series.low.top != ZERO:
                continue
            if not (self.is_whole(n) and self.sign(n) > 0):
                continue
            x = self.multiply(self.term_at(series, Term(ONE)), self.inverse(Term(n)))
            if self.sign(x.top) <= 0:
                continue
            expected = inner.multiply(inner.binomial(Term(n), index), inner.power(x, index))
            if inner.subtract(body, expected).top.is_zero():
                whole = self.power(self.add(x, Term(ONE)), Term(n))
                complete = self.follows(series.high.top - n)
                self.assume(whole.top - ATOMS[i] * whole.bottom, "==" if complete else ">=")

    def read(self, node: Node, scope: Scope) -> Term:
        """The term that an expression stands for. It raises ``Beyond`` if that may not exist."""
        self.run.tick()
        name = node.value
        if node.form == "constant" and type(name) in (int, Fraction):
            return constant(name)
        if node.form == "name" and (name in scope or name == "e"):
            return scope[name] if name in scope else self.exp(Term(ONE))
        if node.form == "over" and name[0] == "sum":
            source, condition, body = node.args
            if source.function == "between" and condition is ALWAYS:
                low, high = (self.read(limit, scope) for limit in source.args)
                return self.total(Series(body, name[1], scope, low, high))
        if node.form == "call" and len(name) == 1 and name.isalpha():
            given = (x for a in node.args for x in (a.args if a.function == "tuple" else [a]))
            return Term(ATOMS[self.define(f"{name}()", *(self.read(x, scope) for x in given))[0]])
        if node.form == "call" and name in _FUNCTIONS:
            return _FUNCTIONS[name](self, *(self.read(part, scope) for part in node.args))
        raise Beyond(f"no rule reads {show(node)}")


def _minus(x: Term) -> Term:
    return Term(-x.top, x.bottom)


def _divide(known: Terms, a: Term, b: Term) -> Term:
    return known.multiply(a, known.inverse(b))


def _remainder(known: Terms, a: Term, b: Term) -> Term:
    return known.subtract(a, known.multiply(b, known.floor(_divide(known, a, b))))


def _log(known: Terms, x: Term, base: Term | None = None) -> Term:
    return known.log(x) if base is None else _divide(known, known.log(x), known.log(base))


_FUNCTIONS: dict[str, Callable[..., Term]] = {
    "+": Terms.add,
    "-": Terms.subtract,
    "*": Terms.multiply,
    "/": _divide,
    "^": Terms.power,
    "unary -": lambda _, x: _minus(x),
    "//": lambda known, a, b: known.floor(_divide(known, a, b)),
    "%": _remainder,
    "sqrt": lambda known, x: known.root(x, 2),
    "exp": Terms.exp,
    "log": _log,
    "log2": lambda known, x: _log(known, x, constant(2)),
    "abs": Terms.absolute,
    "max": lambda known, *values: reduce(lambda a, b: known.extreme(1, a, b), values),
    "min": lambda known, *values: reduce(lambda a, b: known.extreme(-1, a, b), values),
    "floor": Terms.floor,
    "ceil": lambda known, x: _minus(known.floor(_minus(x))),
    "binomial": Terms.binomial,
    "factorial": Terms.factorial,
}
