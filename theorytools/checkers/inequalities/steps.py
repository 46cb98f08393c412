"""A proof is a tree of steps, each of which reduces a goal to other goals.

A goal says that a relation has a value and is true wherever its premises have values and are true.
Each rule below returns goals that together imply the one that it is given, or raises
``CertificateError``. So a tree in which every goal has a step is a proof, whoever found it.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from ...core.errors import CertificateError, TooLarge
from ...core.numbers import lowest
from ...core.records import Record
from ...core.result import require
from ...core.run import ticking
from .context import Context, Fact, context
from .enclosures import bisect, enclose, is_positive_between
from .expressions import OPPOSITE, Expression, conjuncts, free, substitute
from .signatures import SIGNATURES
from .standard_facts import FACTS
from .terms import MAX_DEGREE, Term, derivative, is_zero, monomial, regularity, term

MAX_VALUES = 1000  # of a whole variable, that one step may go through


@dataclass(frozen=True)
class ProofStep(Record):
    """The name of a rule, its arguments, and a step for each goal that it leaves."""

    rule: str
    arguments: tuple[Any, ...] = ()
    steps: tuple[ProofStep, ...] = ()

    def walk(self) -> Iterator[ProofStep]:
        yield self
        for step in self.steps:
            yield from step.walk()


class Goal(NamedTuple):
    """The variables are real, apart from those in ``whole``."""

    whole: frozenset[str]
    premises: tuple[Expression, ...]
    claim: Expression

    @property
    def known(self) -> Context:
        return context(self.whole, self.premises)

    @property
    def names(self) -> set[str]:
        return free(self.claim, *self.premises) | self.whole

    def read(self) -> Fact:
        return self.known.compare(self.claim)

    def inequality(self) -> Fact:
        fact = self.read()
        require(fact.relation in (">", ">="), "this step needs an inequality")
        return fact

    def then(self, *claim: Expression) -> Goal:
        """Another relation, under the same premises."""
        return self._replace(claim=claim)

    def given(self, *premises: Expression) -> Goal:
        return self._replace(premises=tuple(dict.fromkeys(self.premises + premises)))

    def at(self, name: str, value: Expression) -> Goal:
        premises = tuple(substitute(premise, name, value) for premise in self.premises)
        return Goal(self.whole, premises, substitute(self.claim, name, value))


def check(goal: Goal, step: ProofStep) -> None:
    """Raises ``CertificateError`` unless the step, with those below it, proves the goal."""
    require(isinstance(step, ProofStep) and step.rule in RULES, "a step names no rule")
    try:
        require(SIGNATURES[step.rule](step.arguments), f"{step.rule} takes other arguments")
        check_each(RULES[step.rule](goal, *step.arguments), step.steps)
    except (TooLarge, RecursionError) as error:
        raise CertificateError(f"a step cannot be checked: {error}") from None


def check_each(goals: Sequence[Goal], steps: Sequence[ProofStep]) -> None:
    require(len(goals) == len(steps), f"there are {len(steps)} steps for {len(goals)} goals")
    for goal, step in ticking(zip(goals, steps)):
        check(goal, step)


# Steps that end a branch.


def evident(goal: Goal) -> list[Goal]:
    """The sign is evident, as ``Context.signs`` defines it, or no point meets the premises."""
    require(goal.known.is_empty or goal.known.holds(*goal.read()), "a sign is not evident")
    return []


def subdivision(goal: Goal, pieces: int) -> list[Goal]:
    """Interval arithmetic shows that the difference is positive on each piece of a box."""
    found = bisect(goal.inequality().term, goal.known.box, pieces)
    require(found is not None and found == pieces, "the subdivision does not show the inequality")
    return []


def real_roots(goal: Goal) -> list[Goal]:
    """A polynomial in one root of one atom is positive throughout that root's range."""
    t = goal.inequality().term
    require(len(t.atoms) == 1, "Sturm's theorem needs a polynomial in one atom")
    powers = {m[0][1] if m else 0: c for m, c in t.parts.items()}
    unit = math.lcm(*(k.denominator for k in powers))
    require(min(powers) >= 0 and max(powers) * unit <= MAX_DEGREE, "the degree is out of range")
    root = monomial([(t.atoms[0], lowest(Fraction(1, unit)))])
    scaled = {k * unit: c for k, c in powers.items()}
    coefficients = [scaled.get(k, 0) for k in range(int(max(scaled)) + 1)]
    is_positive = is_positive_between(coefficients, enclose(root, goal.known.box))
    require(is_positive, "the polynomial is not positive throughout")
    return []


def cited(goal: Goal, source: Any) -> Fact:
    """The context's fact of this number, the goal's denial, or an instance of a standard fact."""
    known = goal.known
    if type(source) is int:
        return known.facts[source]
    if source == "denial":
        t, relation = goal.inequality()
        return known.cleared(Fact(-t, ">" if relation == ">=" else ">="))
    conclusion, *conditions = FACTS[source[0]](*source[1:])
    for condition in conditions:
        require(known.holds(*known.compare(condition)), f"{source[0]} does not apply")
    return known.cleared(known.compare(conclusion))


def combination(goal: Goal, *rows: tuple[Any, ...]) -> list[Goal]:
    """Each row is a weight times facts. None is negative, so neither is their sum; yet it is."""
    known, total, strict = goal.known, Term(), False
    for weight, *sources in rows:
        scale, facts = known.read(weight), [cited(goal, source) for source in sources]
        relations = {relation for _, relation in facts}
        is_signed = "!=" not in relations and known.holds(scale, ">=")
        require("==" in relations or is_signed, "a row of a combination may be negative")
        strict |= relations <= {">"} and known.holds(scale, ">")
        total += math.prod((t for t, _ in facts), start=scale)
    require(known.holds(total, "<=" if strict else "<"), "the combination is no contradiction")
    return []


# Logic.


def parts(goal: Goal) -> list[Goal]:
    """Each conjunct, both halves of an equation, or the last alternative if the others fail."""
    claim = goal.claim
    if claim[0] == "or":
        for other in claim[1:-1]:
            goal.known.compare(other)  # it must have a value, to be true or false
        return [goal.given(*((OPPOSITE[e[0]], *e[1:]) for e in claim[1:-1])).then(*claim[-1])]
    if claim[0] == "==":
        return [goal.then(sign, *claim[1:]) for sign in ("<=", ">=")]
    return [goal.then(*part) for part in conjuncts(claim)]


def lemma(goal: Goal, relation: Expression) -> list[Goal]:
    return [goal.then(*relation), goal.given(relation)]


def cases(goal: Goal, left: Expression, right: Expression, strict: bool) -> list[Goal]:
    goal.known.read(("-", left, right))  # both have values
    return [goal.given((sign, left, right)) for sign in ("<" if strict else "<=", ">=")]


def induction(goal: Goal, n: str, first: int, last: int, assume: bool) -> list[Goal]:
    """n is at least ``first``. The values up to ``last`` are proved singly, and then the rest.

    With ``assume``, the rest are proved from the claim one step earlier, which is at hand only if
    the premises held there too.
    """
    require(n in goal.whole, "induction needs a whole variable")
    require(0 <= last - first < MAX_VALUES, "the first values are none, or too many")
    goals = [goal.then(">=", n, first), *(goal.at(n, k) for k in range(first, last + 1))]
    if not assume:
        return [*goals, goal.given((">", n, last))]
    later = goal.at(n, ("+", n, 1)).given((">=", n, last))
    earlier = [premise for premise in goal.premises if n in free(premise)]
    return [*goals, *(later.then(*e) for e in earlier), later.given(*earlier, goal.claim)]


# Algebra.


def product(goal: Goal, a: Expression, b: Expression) -> list[Goal]:
    t, relation = goal.read()
    require(is_zero(t - goal.known.read(("*", a, b))), "the difference is not this product")
    return [goal.then(relation, a, 0), goal.then(relation, b, 0)]


def subtraction(goal: Goal, source: Any, weight: Expression) -> list[Goal]:
    """Take a multiple of a fact from the difference."""
    (t, relation), (f, known_relation) = goal.read(), cited(goal, source)
    require(source != "denial" and known_relation != "!=", "this fact cannot be subtracted")
    rest = goal.then(relation, (t - f * goal.known.read(weight)).expression, 0)
    if known_relation == "==":
        return [rest]
    require(relation in (">", ">="), "only an equation can be subtracted here")
    return [goal.then(">=", weight, 0), rest]


def increasing(goal: Goal, function: str, right: Expression) -> list[Goal]:
    """Write the difference as left - right, and compare their logarithms or their squares."""
    t, relation = goal.inequality()
    left = (t + goal.known.read(right)).expression
    if function == "log":  # they have values only if both sides are positive
        return [goal.then(relation, ("log", left), ("log", right))]
    return [goal.then(">=", left, 0), goal.then(relation, ("^", left, 2), ("^", right, 2))]


def termwise(goal: Goal, i: str, first: Expression, last: Expression) -> list[Goal]:
    """The sums with these limits are added term by term, and the rest is proved apart."""
    require(i not in goal.names | free(first, last), "the index is not new")
    (rest, relation), terms = goal.read(), []
    require(relation != "!=", "sums cannot be told apart term by term")
    for atom in rest.atoms:
        if atom.kind == "sum" and atom.expression[2:4] == (first, last):
            weight = rest.coefficient(atom)
            rest -= weight * term(atom)
            _, index, _, _, body = atom.expression
            terms.append(("*", weight.expression, substitute(body, index, i)))
    require(terms and i not in free(rest.expression), "no sum has these limits")
    inner = goal._replace(whole=goal.whole | {i}).given((">=", i, first), ("<=", i, last))
    return [
        goal.then(relation, rest.expression, 0),
        inner.then(relation[0] + "=", ("+", *terms), 0),
    ]


def substitution(
    goal: Goal, x: str, u: str, old: Expression, new: Expression, *bounds: Expression
) -> list[Goal]:
    """Put u = new(x), so that x = old(u). ``bounds`` are relations that u then satisfies."""
    require(u not in goal.names | free(new), "the name is not new")
    require(x not in free(old, *bounds) and u in free(old), "the substitution is circular")
    facts = [("==", old, x), *bounds]
    changed = goal.at(x, old).given(*bounds)
    return [*(goal.then(*substitute(fact, u, new)) for fact in facts), changed]


# Calculus.


def _elsewhere(goal: Goal, x: str) -> Goal:
    """The facts that stay true when x alone moves, over the reals."""
    facts = tuple(fact.expression for fact in goal.known.facts if x not in fact.term.names)
    bounds = (
        (sign, y, end)
        for y, ends in goal.known.box.items()
        for sign, end in zip((">=", "<="), ends)
        if y != x and not isinstance(end, float)
    )
    return Goal(goal.whole - {x}, (*bounds, *facts), goal.claim)


def _smooth(t: Term, x: str, closed: Goal, inside: Goal) -> list[Goal]:
    """t has a value, and so is continuous, on an interval, and it is smooth inside it."""
    conditions = (inside.then(r, u.expression, 0) for u, r in dict.fromkeys(regularity(t, x)))
    return [closed.then("==", ("*", 0, t.expression), 0), *conditions]


def monotone(goal: Goal, x: str, start: Expression, side: int, strictly: bool) -> list[Goal]:
    """The difference grows as x moves from ``start`` to the right (side 1) or left (side -1)."""
    require(x not in free(start) and side in (1, -1), "no such starting point")
    t, relation = goal.inequality()
    slope, away = derivative(t, x) * int(side), ">" if side == 1 else "<"
    closed = _elsewhere(goal, x).given((away + "=", x, start))
    inside = _elsewhere(goal, x).given((away, x, start))
    for fact in goal.known.facts:
        line = fact.term.linear(x)
        # A bound on the far side of x holds, strictly, all the way back to the start.
        if line and fact.relation in (">", ">=") and goal.known.holds(line[0] * int(side), "<"):
            closed = closed.given(fact.expression)
            inside = inside.given((">", fact.term.expression, 0))
    return [
        goal.then(away if strictly else away + "=", x, start),
        *_smooth(t, x, closed, inside),
        goal.then(">=" if strictly else relation, substitute(t.expression, x, start), 0),
        inside.then(">" if strictly else ">=", slope.expression, 0),
    ]


def concave(goal: Goal, x: str, low: Expression, high: Expression) -> list[Goal]:
    """The difference is concave in x, so it is least at an end of its interval."""
    require(x not in free(low, high), "the ends depend on the variable")
    t, relation = goal.inequality()
    closed = _elsewhere(goal, x).given((">=", x, low), ("<=", x, high))
    inside = _elsewhere(goal, x).given((">", x, low), ("<", x, high))
    return [
        goal.then(">=", x, low),
        goal.then("<=", x, high),
        *_smooth(t, x, closed, inside),
        *(goal.then(relation, substitute(t.expression, x, end), 0) for end in (low, high)),
        inside.then("<=", derivative(derivative(t, x), x).expression, 0),
    ]


RULES: dict[str, Callable[..., list[Goal]]] = {
    rule.__name__: rule
    for rule in (
        *(evident, subdivision, real_roots, combination),
        *(parts, lemma, cases, induction),
        *(product, subtraction, increasing, termwise, substitution),
        *(monotone, concave),
    )
}
