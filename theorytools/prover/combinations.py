"""Finding a combination of facts that contradicts the denial of a goal, by linear programming."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, permutations
from typing import Any, NamedTuple

from ..checkers.inequalities.context import Fact
from ..checkers.inequalities.expressions import Expression, substitute
from ..checkers.inequalities.steps import Goal, cited
from ..checkers.inequalities.terms import Atom, Monomial, Term, monomial, term
from ..core.errors import CertificateError, TooLarge
from ..core.numbers import Rational, common_denominator
from ..core.run import Run
from ..solvers.lp.programs import maximize

MAX_ROWS = 700  # in one linear program
FEW_ROWS = 30  # with more than this, a program in floats first picks the useful ones


class Row(NamedTuple):
    """``weight`` times the facts with these ``sources`` gives ``term``."""

    term: Term
    relation: str
    weight: Term
    sources: tuple[Any, ...]


def _atoms(t: Term) -> Iterator[tuple[Atom, Rational]]:
    """Each power of an atom, also inside other atoms, but not inside a sum."""
    for atom, k in (pair for m in t.parts for pair in m):
        yield atom, k
        for inner in atom.args if atom.kind not in ("variable", "sum") else ():
            yield from _atoms(inner)


def _instances(powers: list[tuple[Atom, Rational]]) -> Iterator[tuple[Any, ...]]:
    """The standard facts that are about these atoms."""
    logs: list[Expression] = [1]
    roots: dict[Any, list[Expression]] = {}
    for atom, k in powers:
        _, *args = atom.expression if atom.kind not in ("variable", "base") else (None,)
        if k % 1 and atom.kind != "exp":
            roots.setdefault(abs(k), [1]).append(atom.expression)
        if atom.kind == "log":
            logs.append(args[0])
        elif atom.kind == "exp":
            for multiple in (k, -k):
                yield "the tangent of exp", (atom.args[0] * multiple).expression
        elif atom.kind == "floor":
            yield from (("rounding down", *args), ("the error of rounding", *args))
            yield "the monotonicity of floor", 1, *args
        elif atom.kind == "abs":
            yield from (("the definition of abs", e) for e in (args[0], ("unary -", args[0])))
        elif atom.kind == "binomial":
            yield from ((name, *args) for name in ("counting subsets", "Pascal's rule"))
            for place in ("in a row", "in a column", "on a diagonal"):
                yield f"the ratio of binomials {place}", *args
        elif atom.kind == "sum":
            index, _, last, body = args
            for inner in atom.args[3].atoms:
                if inner.kind == "binomial" and inner.expression[2] == index:
                    n = inner.expression[1]
                    x = "/", substitute(body, index, 1), n
                    yield "the binomial theorem", n, x, last
                    yield "part of the binomial theorem", n, x, last
    for a, b in permutations(dict.fromkeys(logs), 2):
        yield "the tangent of log", a if b == 1 else ("/", a, b)
        yield "the monotonicity of log", a, b
    for k, bases in roots.items():
        for a, b in permutations(dict.fromkeys(bases), 2):
            yield "the monotonicity of powers", a, b, k


@lru_cache(64)
def facts_for(goal: Goal) -> list[tuple[Any, Fact]]:
    """The context's facts and the standard ones that may bear on a goal, each with its source."""
    t, known = goal.read().term, goal.known
    found: dict[Fact, Any] = {fact: i for i, fact in enumerate(known.facts)}
    powers = dict.fromkeys(pair for u in (t, *(f.term for f in found)) for pair in _atoms(u))
    for source in dict.fromkeys(_instances(list(powers))):
        with suppress(CertificateError, TooLarge):
            found.setdefault(cited(goal, source), source)
    return [(source, f) for f, source in found.items() if f.relation != "!=" and f.term.atoms]


class _Program:
    def __init__(self, run: Run[Any], goal: Goal) -> None:
        self.run, self.goal = run, goal
        facts = [("denial", cited(goal, "denial")), *facts_for(goal)]
        self.given = [Row(*fact, term(1), (source,)) for source, fact in facts]

    def is_signed(self, m: Monomial, relation: str = ">=") -> bool:
        return self.goal.known.holds(Term([(m, 1)]), relation)

    def consequences(self, rounds: int) -> list[Row]:
        """Each round multiplies the facts by the monomials that could cancel a term."""
        found = {row[:2]: row for row in self.given}
        reached = set(self.given[0].term.parts)
        done: set[Monomial] = {()}
        extra = list(self.products())
        for _ in range(rounds):
            for target in sorted(reached - done):
                self.run.tick()
                extra += self.multiples(target) if len(extra) < MAX_ROWS else ()
            done |= reached
            for row in extra[: max(0, MAX_ROWS - len(found))]:
                found.setdefault(row[:2], row)
                reached |= row.term.parts.keys()
            extra = []
        return list(found.values())

    def products(self) -> Iterator[Row]:
        """Products of two short inequalities in the goal's variables."""
        names = self.given[0].term.names
        short = (row for row in self.given[1:] if len(row.term.parts) <= 4)
        near = [row for row in short if row.relation != "==" and row.term.names <= names]
        for a, b in combinations(near[:8], 2):
            relation = ">" if a.relation == b.relation == ">" else ">="
            yield Row(a.term * b.term, relation, term(1), a.sources + b.sources)

    def multiples(self, target: Monomial) -> Iterator[Row]:
        """Consequences that have a term in ``target``."""
        for row in self.given:
            for m in filter(None, row.term.parts):
                if (rest := _quotient(target, m)) and (
                    row.relation == "==" or self.is_signed(rest)
                ):
                    weak = row.relation == ">" and not self.is_signed(rest, ">")
                    weight = Term([(rest, 1)])
                    yield Row(
                        row.term * weight, ">=" if weak else row.relation, weight, row.sources
                    )
        # The squares (a + b)^2 and (a - b)^2, for a power a and for a power b or b = 1.
        present = [(atom, min(k, 1)) for atom, k in target]
        for pair in [*combinations(present, 2), *combinations(present, 1)]:
            rest = _quotient(target, pair)
            if rest is not None and self.is_signed(rest):
                a, b = monomial(pair[:1]), monomial(pair[1:])
                for square in (monomial(rest) * (a + b * sign) ** 2 for sign in (1, -1)):
                    yield Row(square, ">=", square, ())

    def table(self, rows: list[Row]) -> dict[Monomial, dict[int, Rational]]:
        """For each monomial, its coefficient in each row."""
        table: dict[Monomial, dict[int, Rational]] = {(): {}}
        for column, row in enumerate(rows):
            for m, c in row.term.parts.items():
                table.setdefault(m, {})[column] = c
        return table

    def promising(self, rows: list[Row]) -> list[Row]:
        """The rows that a contradiction found in floats uses."""
        from ..solvers.lp.basis import guess_basis

        opposite = [row for row in rows if row.relation == "=="]
        signed = [*rows, *(row._replace(term=-row.term) for row in opposite)]
        A = []
        for m, line in self.table(signed).items():
            entries = common_denominator(line.values())[0]
            for sign in (1,) if self.is_signed(m) else (1, -1):
                A.append({column: sign * entry for column, entry in zip(line, entries)})
        strict = [int(row.relation == ">") for row in signed]
        A.append({column: 1 for column, weight in enumerate(strict) if weight})
        weights = guess_basis(self.run, strict, A, [0] * (len(A) - 1) + [1]).values
        if sum(weight for weight, counts in zip(weights, strict) if counts) < 1 / 2:
            return []
        return [row for weight, row in zip(weights, rows + opposite) if weight > 0]

    def solve(self, rounds: int) -> tuple[Any, ...] | None:
        rows = self.consequences(rounds)
        units = [Term([(m, 1)]) for m in self.table(rows) if self.is_signed(m, ">")]
        rows += [Row(unit, ">", unit, ()) for unit in units]
        rows = self.promising(rows) if len(rows) > FEW_ROWS else rows
        if not 0 < len(rows) <= 3 * FEW_ROWS:
            return None
        table, strict = self.table(rows), [int(row.relation == ">") for row in rows]
        solution = maximize(
            self.run,
            strict,
            [*table.values(), {column: 1 for column, weight in enumerate(strict) if weight}],
            [0] * len(table) + [1],
            equal=[line for line, m in enumerate(table) if not self.is_signed(m)],
            free=[column for column, row in enumerate(rows) if row.relation == "=="],
        )
        if not solution.value:
            return None
        used = [(weight, row) for weight, row in zip(solution.primal, rows) if weight]
        unit = 1 / abs(Fraction(used[0][0]))
        return tuple(((row.weight * (w * unit)).expression, *row.sources) for w, row in used)


def _quotient(a: Monomial, b: Monomial) -> Monomial | None:
    powers = dict(a)
    for atom, k in b:
        powers[atom] = powers.get(atom, 0) - k
    return None if min(powers.values()) < 0 else tuple(pair for pair in powers.items() if pair[1])


def find_combination(run: Run[Any], goal: Goal, rounds: int) -> tuple[Any, ...] | None:
    """The rows of a step by ``combination``. With no ``rounds``, the facts are only scaled."""
    return _Program(run, goal).solve(rounds)
