"""What the search proposes, and the proposals that are algebra."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple

from flint import arb, fmpq, fmpq_poly

from ..checkers.inequalities.enclosures import EVERYTHING, is_infinite
from ..checkers.inequalities.expressions import Expression, free, unused
from ..checkers.inequalities.steps import Goal
from ..checkers.inequalities.terms import MAX_DEGREE, Atom, Term, factor, monomial, term
from ..core.ball_arithmetic import to_interval
from ..core.numbers import Rational
from .combinations import facts_for
from .sampling import samples, values

MAX_CASES = 64  # a whole variable with at most this many values is proved value by value
DISCRETE = ("sum", "factorial", "binomial", "^")


class Move(NamedTuple):
    """A rule and its arguments. ``then`` is the move for the last goal that it leaves."""

    rule: str
    arguments: tuple[Any, ...] = ()
    then: Move | None = None


def sampled(goal: Goal, e: Expression) -> list[arb]:
    """The values of an expression at the goal's sample points."""
    return values(e, samples(goal.known, frozenset(free(goal.claim, e)))[1])


def seen_signs(goal: Goal, e: Expression) -> set[int]:
    return {1 if value > 0 else -1 for value in sampled(goal, e) if value > 0 or value < 0}


def all_atoms(t: Term) -> Iterator[Atom]:
    """The innermost first. Those inside a sum are left out."""
    for atom in t.atoms:
        for inner in atom.args if atom.kind not in ("variable", "sum") else ():
            yield from all_atoms(inner)
        yield atom


def split_factors(goal: Goal, t: Term, relation: str) -> tuple[Expression, list[Term]]:
    """t as a product that evidently has this relation to 0, times factors of other signs."""
    c, common, factors = factor(t)
    pieces = [(monomial([pair]), 1) for pair in common]
    plain: list[Expression] = []
    others, sign = [], 1 if c > 0 else -1
    for f, k in [*pieces, *factors]:
        if side := next((s for s in (1, -1) if goal.known.holds(f * s, relation)), 0):
            f, sign = f * side, sign * side**k
        elif k % 2 or relation == ">":
            others.append(f if k % 2 else f * f)
            k -= 1 if k % 2 else 2
        if k:
            plain.append(f.expression if k == 1 else ("^", f.expression, k))
    others = [others[0] * sign, *others[1:]] if others else [term(sign)]
    return (("*", abs(c), *plain) if plain else None), others


def by_factors(goal: Goal) -> Iterator[Move]:
    """Divide out the factors of evident sign, and then find the sign of each other one."""
    t, relation = goal.read()
    plain, others = split_factors(goal, t, relation)
    if plain is not None:
        yield Move("product", (plain, math.prod(others, start=term(1)).expression))
    elif len(others) > 1:
        others.sort(key=lambda f: len(f.parts))
        scale = term(abs(Fraction(factor(t)[0])))
        for f in others:
            if len(signs := seen_signs(goal, f.expression)) == 1:
                rest = math.prod((g for g in others if g is not f), start=scale * min(signs))
                yield Move("product", ((f * min(signs)).expression, rest.expression))
                return
        yield Move("cases", (others[0].expression, 0, False))


def by_signs(goal: Goal) -> Iterator[Move]:
    """The two cases of the innermost absolute value."""
    for t in (goal.read().term, *(fact.term for fact in goal.known.facts)):
        for atom in all_atoms(t):
            if atom.kind == "abs" and not goal.known.direction(atom.args[0]):
                yield Move("cases", (atom.expression[1], 0, False))
                return


def by_terms(goal: Goal) -> Iterator[Move]:
    sums = (atom for atom in goal.read().term.atoms if atom.kind == "sum")
    for limits in dict.fromkeys(atom.expression[2:4] for atom in sums):
        yield Move("termwise", (unused(goal.names, "ijkl"), *limits))


def by_sides(goal: Goal) -> Iterator[Move]:
    """Squares remove a root, and logarithms take a product of exponentials apart."""
    t = goal.read().term
    negative = Term((m, -c) for m, c in t.parts.items() if c < 0)
    powers = {pair for m in t.parts for pair in m}
    if all(atom.kind in ("variable", "base", "floor") for atom in t.atoms):
        for atom, k in sorted(powers):
            if k == Fraction(1, 2):
                rooted = t.coefficient(atom, k) * monomial([(atom, k)])
                signs = (
                    seen_signs(goal, rooted.expression),
                    seen_signs(goal, (t - rooted).expression),
                )
                if signs in (({1}, {-1}), ({-1}, {1})):
                    yield Move(
                        "increasing",
                        ("square", (rooted - t if 1 in signs[0] else -rooted).expression),
                    )
                elif 1 in signs[0] and -1 in signs[0]:
                    yield Move("cases", (t.coefficient(atom, k).expression, 0, False))
                elif len(signs[1]) == 2:
                    yield Move("cases", ((t - rooted).expression, 0, False))
    curved = [a for a in t.atoms if a.kind == "exp" and a.names and not _is_linear(a.args[0])]
    if curved:
        yield Move("increasing", ("log", negative.expression))
    for atom in curved:
        alone = Term((m, c) for m, c in t.parts.items() if atom in dict(m))
        if len(t.parts) > 2 and len(signs_alone := seen_signs(goal, alone.expression)) == 1:
            right = alone - t if 1 in signs_alone else -alone
            yield Move("increasing", ("log", right.expression))


def _is_linear(t: Term) -> bool:
    varying = [pair for m in t.parts for pair in m if pair[0].names]
    return len(varying) == 1 and varying[0][0].kind == "variable" and varying[0][1] == 1


def count_sums(t: Term) -> int:
    return sum(atom.kind == "sum" for atom in t.atoms)


def by_elimination(goal: Goal, standard: bool) -> Iterator[Move]:
    """Subtract the multiple of a premise, or of a standard fact, that removes an atom."""
    t, is_equation = goal.read().term, goal.read().relation == "=="
    for source, (f, _) in reversed(facts_for(goal)):
        if isinstance(source, int) == standard:
            continue
        shared = [atom for atom in f.atoms if atom in t.atoms and atom.names]
        if all(atom.kind == "variable" for atom in f.atoms) and len(f.names) < 2:
            continue  # calculus deals with a bound on one variable
        weights = []
        for atom in sorted(shared, key=lambda atom: atom.kind not in DISCRETE):
            k = f.exponents(atom)[-1]
            a, b = t.coefficient(atom, k), f.coefficient(atom, k)
            if atom.kind == "sum" and count_sums(t * b - f * a) >= count_sums(t):
                continue  # it would only trade one sum for another
            if a.parts and k > 0 and (atom.kind != "variable" or not standard):
                weights.append(("/", a.expression, b.expression))
        # An induction hypothesis may differ in the terms of its sums, which are then compared.
        for mine, its in product(t.atoms, () if standard or is_equation else f.atoms):
            if (
                mine.kind == its.kind == "sum"
                and its not in t.atoms
                and mine.args[:3] == its.args[:3]
            ):
                weights.append(("/", t.coefficient(mine).expression, f.coefficient(its).expression))
        yield from (Move("subtraction", (source, weight)) for weight in weights)


def by_induction(goal: Goal) -> Iterator[Move]:
    t = goal.read().term
    ending = {x for atom in t.atoms if atom.kind == "sum" for x in atom.args[2].names}
    for n in sorted(t.names & goal.whole, key=lambda n: (n not in ending, n)):
        low, high = goal.known.box.get(n, EVERYTHING)
        if is_infinite(low):
            continue
        if not is_infinite(high) and high - low < MAX_CASES:
            yield Move("induction", (n, low, high, False))
        elif any(n in atom.names for atom in t.atoms if atom.kind != "variable"):
            yield from (Move("induction", (n, low, low + more, True)) for more in (0, 1, 3))


def real_roots_of(t: Term) -> list[Rational]:
    """Close approximations to the real roots, if this is a polynomial in one variable."""
    powers = {m[0][1] if m else 0: c for m, c in t.parts.items()}
    if [a.kind for a in t.atoms] != ["variable"] or not set(powers) <= set(range(MAX_DEGREE)):
        return []
    coefficients = [powers.get(k, 0) for k in range(int(max(powers)) + 1)]
    p = fmpq_poly([fmpq(c.numerator, c.denominator) for c in coefficients])
    exact = [Fraction(int(r.p), int(r.q)) for r, _ in p.roots()]
    others = [z.real for z, _ in p.complex_roots() if z.imag.is_zero()]
    near = [to_interval(r) for r in others]
    return sorted(
        [*exact, *(r.lower for r in near if not any(r.lower <= x <= r.upper for x in exact))]
    )


def by_rounding(goal: Goal) -> Iterator[Move]:
    """A whole variable lies on one side or the other of a root."""
    t = goal.read().term
    for n in sorted(t.names & goal.whole):
        low, high = goal.known.box.get(n, EVERYTHING)
        cuts = [math.floor(root) + 1 for root in real_roots_of(t)]
        yield from [Move("cases", (n, cut, True)) for cut in cuts if low < cut <= high][:1]
