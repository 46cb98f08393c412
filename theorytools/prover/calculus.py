"""The proposals that use derivatives.

A difference is followed from a point where its sign is known. At a point of equality, the same is
then done for its derivative, which amounts to Taylor's theorem with a remainder. What lies away
from such points and from the ends is left to subdivision.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from ..checkers.inequalities.enclosures import EVERYTHING, bisect, is_infinite
from ..checkers.inequalities.expressions import Expression, free, substitute, unused
from ..checkers.inequalities.steps import Goal
from ..checkers.inequalities.terms import Atom, Term, derivative, factor, monomial, term
from ..core.errors import CertificateError, TooLarge
from .moves import Move, all_atoms, sampled, seen_signs, split_factors
from .sampling import balls, samples, simplest, values, violates

MAX_PIECES = 300  # of one subdivision
SIMPLE_POINTS = (0, 1, -1, 2, Fraction(1, 2), Fraction(-1, 2))


class Form(NamedTuple):
    """The difference over a positive ``divisor``. ``cost`` rates the derivative's complexity."""

    cost: tuple[int, int]
    divisor: Expression
    term: Term
    slope: Term

    def move(self, rule: str, *arguments: Expression) -> Move:
        move = Move(rule, arguments)
        return (
            move
            if self.divisor == 1
            else Move("product", (self.divisor, self.term.expression), move)
        )


def _divided(t: Term, inverse: Term, atom: Atom) -> Term:
    """t times an inverse, with the coefficient of each power of the atom in lowest terms."""
    total = Term()
    for k in t.exponents(atom):
        c, common, factors = factor(t.coefficient(atom, k) * inverse)
        powers = [*common, (atom, k)]
        for f, count in factors:
            sign = -1 if Atom("base", -f) in inverse.atoms else 1
            powers.append((Atom("base", f * sign), count))
            c *= sign**count
        total += monomial(powers, c)
    return total


def _forms(goal: Goal, x: str) -> list[Form]:
    """Dividing by the coefficient of an atom leaves it alone, so that its derivative is simpler."""
    t, known = goal.read().term, goal.known
    divisors: dict[Term, Atom | None] = {term(1): None}
    for atom in t.atoms:
        exponents = t.exponents(atom) if x in atom.names else []
        for k in exponents[:1] + exponents[-1:]:
            for divisor in [t.coefficient(atom, k)] * bool(k) + [monomial([(atom, k)])]:
                divisors.setdefault(divisor * known.direction(divisor), atom)
    forms: dict[Term, Form] = {}
    for divisor, alone in divisors.items():
        if (x in divisor.names or not forms) and known.holds(divisor, ">"):
            with suppress(CertificateError, TooLarge):
                divisor *= 1 / abs(Fraction(factor(divisor)[0]))
                u = (
                    t
                    if alone is None
                    else _divided(t, known.read(("/", 1, divisor.expression)), alone)
                )
                slope = derivative(u, x)
                left = split_factors(goal, slope, ">=")[1]
                atoms = {a for f in left for a in all_atoms(f) if x in a.names}
                weight = sum(2 if a.kind in ("exp", "log") else 1 for a in atoms)
                cost = weight, sum(len(f.parts) for f in left)
                forms.setdefault(u, Form(cost, divisor.expression, u, slope))
    return sorted(forms.values(), key=lambda form: form.cost)


def _ends(goal: Goal, x: str) -> dict[int, list[Expression]]:
    """The lower bounds on x under 1, and the upper bounds under -1, with the tightest first."""
    known = goal.known
    found: dict[int, list[Expression]] = {1: [], -1: []}
    for t, relation in known.facts:
        if relation != "!=" and (line := t.linear(x)) and (side := known.direction(line[0])):
            with suppress(CertificateError):
                found[side].append(
                    known.read(("/", (-line[1]).expression, line[0].expression)).expression
                )
    for side, end in zip((1, -1), known.box.get(x, EVERYTHING)):
        if not is_infinite(end) and all(map(free, found[side])):
            found[side].append(end)
        ends = list(dict.fromkeys(found[side]))
        loose = [a for a in ends for b in ends if seen_signs(goal, ("-", b, a)) == {side}]
        found[side] = [end for end in ends if end not in loose]
    return found


def solve(t: Term, x: str, value: Expression = 0) -> Expression | None:
    """An x at which t has this value, if x occurs in just one power of one atom."""
    varying = {pair for m in t.parts for pair in m if x in pair[0].names}
    if len(varying) != 1:
        return None
    ((atom, k),) = varying
    ratio = "/", ("-", value, t.coefficient(atom, 0).expression), t.coefficient(atom, k).expression
    root = "^", ratio, 1 / Fraction(k)
    if atom.kind == "variable":
        return root
    inverse = {"base": root, "exp": ("log", root), "log": ("exp", root)}
    return solve(atom.args[0], x, inverse[atom.kind]) if atom.kind in inverse else None


def _is_zero_at(goal: Goal, t: Term, x: str, point: Expression) -> bool:
    found = sampled(goal, substitute(t.expression, x, point))
    return any(v.is_finite() for v in found) and not any(violates(v, "==") for v in found)


def _splits(goal: Goal, x: str, forms: list[Form]) -> Iterator[tuple[int, Move]]:
    """Cases on either side of a point of equality or an optimum, or by the sign of a slope."""
    t = goal.read().term
    points: list[Expression] = [*SIMPLE_POINTS, *sorted(t.names - {x})]
    optima = []
    for form in forms:
        for f in split_factors(goal, form.slope, ">=")[1]:
            if x not in f.names and len(seen_signs(goal, f.expression)) == 2:
                yield 3, Move("cases", (f.expression, 0, False))
            elif (root := solve(f, x)) is not None:
                with suppress(CertificateError, TooLarge):
                    optima.append(goal.known.read(root).expression)
    for point in dict.fromkeys(points + optima):
        if len(seen_signs(goal, ("-", x, point))) == 2:
            if _is_zero_at(goal, t, x, point):
                yield 2, Move("cases", (x, point, False))
            elif point in optima:
                yield 3, Move("cases", (x, point, False))


def _cuts(
    goal: Goal, x: str, forms: list[Form], ends: dict[int, list[Expression]]
) -> Iterator[Move]:
    """In one variable, cut off a monotone piece at an end that subdivision cannot reach."""
    points = [point[x] for point in samples(goal.known, frozenset([x]))[0]]
    for side in (1, -1):
        end = ends[side][0] if ends[side] else None
        if (
            end is not None
            and sampled(goal, substitute(goal.read().term.expression, x, end))[0] > 0
        ):
            continue
        for form in forms:
            at_end = (
                None if end is None else sampled(goal, substitute(form.term.expression, x, end))[0]
            )
            # From an end with a value the form must rise. Towards one without, it must rise too.
            wanted = side if at_end is not None and at_end.is_finite() else -side
            slopes = sampled(goal, form.slope.expression)[::side]
            run = next((k for k, slope in enumerate(slopes) if slope * wanted < 0), 0)
            if run > 3:
                near = sorted(points[::side][run - 3 : run - 1])
                yield Move("cases", (x, simplest(*map(Fraction, near)), False))


def _substitutions(goal: Goal, x: str, ends: dict[int, list[Expression]]) -> Iterator[Move]:
    """A root becomes a variable, or infinity is brought to 0."""
    t, u = goal.read().term, unused(goal.names, "uvwz")
    changes: list[tuple[Expression, Expression, int]] = []
    for atom, k in sorted({pair for m in t.parts for pair in m if x in pair[0].names}):
        line = term(atom).linear(x)
        if k % 1 and line and goal.known.holds(line[0], ">"):
            old = "/", ("-", ("^", u, k.denominator), line[1].expression), line[0].expression
            changes.append((old, ("^", atom.expression, Fraction(1, k.denominator)), 1))
    has_exp = any(atom.kind == "exp" and x in atom.names for atom in all_atoms(t))
    if not ends[-1] and not has_exp and goal.known.holds(term(Atom("variable", x)), ">"):
        changes.append((("/", 1, u), ("/", 1, x), -1))
    for old, new, direction in changes:
        bounds: list[Expression] = [(">=" if direction == 1 else ">", u, 0)]
        for side in (1, -1):
            for end in ends[side]:
                with suppress(CertificateError):
                    image = goal.known.read(substitute(new, x, end)).expression
                    bounds.append((">=" if side == direction else "<=", u, image))
        yield Move("substitution", (x, u, old, new, *dict.fromkeys(bounds)))


def _ranked(goal: Goal, x: str) -> Iterator[tuple[int, tuple[int, int], Move]]:
    """Moves in one variable, each after its stage and its cost."""
    relation = goal.read().relation
    forms, ends = _forms(goal, x), _ends(goal, x)
    if not forms:
        return
    best = forms[0].cost
    for form in forms:
        stage = 0 if form.cost[0] == best[0] else 4
        signs = seen_signs(goal, form.slope.expression)
        for side in (1, -1):
            for end in ends[side] if -side not in signs else ():
                strictly = relation == ">" and _is_zero_at(goal, form.term, x, end)
                yield stage, form.cost, form.move("monotone", x, end, side, strictly)
        if ends[1] and ends[-1] and 1 not in seen_signs(goal, derivative(form.slope, x).expression):
            yield stage + 1, form.cost, form.move("concave", x, ends[1][0], ends[-1][0])
    yield from ((stage, best, move) for stage, move in _splits(goal, x, forms))
    points = samples(goal.known, frozenset(free(goal.claim)))[0]
    if points and points[0].keys() == {x}:
        yield from ((6, best, move) for move in _cuts(goal, x, forms, ends))
    if "u" not in goal.names or "v" not in goal.names:  # so substitutions come to an end
        yield from ((7, best, move) for move in _substitutions(goal, x, ends))


def _subdivision(goal: Goal) -> Iterator[Move]:
    t, box = goal.read().term, goal.known.box
    if all(x in box for x in t.names) and len(t.names) <= 2:
        corners = [{x: box[x][k >> j & 1] for j, x in enumerate(t.names)} for k in range(4)]
        if not any(is_infinite(end) for corner in corners for end in corner.values()):
            found = [*sampled(goal, t.expression), *values(t.expression, list(map(balls, corners)))]
            if all(value > 1e-7 for value in found) and (pieces := bisect(t, box, MAX_PIECES)):
                yield Move("subdivision", (pieces,))


def by_calculus(goal: Goal) -> Iterator[Move]:
    t = goal.read().term
    rough = {
        x for a in all_atoms(t) if a.kind not in ("variable", "base", "exp", "log") for x in a.names
    }
    ranked = [found for x in sorted(t.names - rough) for found in _ranked(goal, x)]
    ranked.sort(key=lambda found: found[:2])
    yield from (move for stage, _, move in ranked if stage < 3)
    if not rough:
        yield from _subdivision(goal)
    yield from (move for stage, _, move in ranked if stage >= 3)
