"""The rules of inference. Each returns the names of the rules that it used, or None."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial, reduce
from itertools import pairwise
from typing import Any

from ..claims.language import normal_form, reals
from ..claims.language.syntax import Node, call
from ..core.errors import TooLarge, Undecided
from ..core.numbers import Rational
from ..core.run import Run
from .facts import ATOMS, ONE, RING, ZERO, Beyond, Polynomial, atoms_of, terms, times
from .reading import Scope, Terms
from .terms import Term, constant

Rules = tuple[str, ...] | None

MAX_CASES = 64  # a whole variable with at most this many values is proved value by value
NESTING = 4  # how deeply the rules may call each other
FAILURES = (Beyond, TooLarge, Undecided, ArithmeticError)

_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}
_JOINS = {"and": "and", "all": "and", "or": "or", "any": "or"}


def _each(attempts: Iterable[Rules], *own: str) -> Rules:
    """All the rules that these attempts used, or None as soon as one fails."""
    used = list(own)
    for rules in attempts:
        if rules is None:
            return None
        used += rules
    return tuple(dict.fromkeys(used))


def _first(attempts: Iterable[Callable[[], Rules]]) -> Rules:
    """The rules of the first attempt that succeeds."""
    for attempt in attempts:
        with suppress(*FAILURES):
            if (rules := attempt()) is not None:
                return rules
    return None


def conjuncts(node: Node) -> list[Node]:
    if node.function == "not" and (inner := node.args[0]).function in _OPPOSITE:
        return [call(_OPPOSITE[inner.value], *inner.args)]
    if _JOINS.get(node.function or "") == "and":
        return [found for part in node.args for found in conjuncts(part)]
    return [node]


def _difference(known: Terms, node: Node, scope: Scope) -> tuple[Term, str]:
    """A relation as a term that is ``>=``, ``>``, ``==`` or ``!=`` 0."""
    if node.function not in _OPPOSITE:
        raise Beyond("a condition is not a comparison of numbers")
    left, right = (known.read(part, scope) for part in node.args)
    if "<" in node.value:
        return known.subtract(right, left), node.value.replace("<", ">")
    return known.subtract(left, right), node.value


def suppose(known: Terms, premises: Iterable[Node], scope: Scope) -> None:
    """A premise that cannot be read, even after the others, is left out."""
    waiting = list(premises)
    for _ in range(2):
        for node in list(waiting):
            with suppress(*FAILURES):
                (p, _), relation = _difference(known, node, scope)
                if relation == "!=":
                    p, relation = times(p, p), ">"
                known.assume(p, relation)
                known.note_signs({i for x in scope.values() for i in atoms_of(x.top)})
                waiting.remove(node)


# A polynomial against 0.


def holds(known: Terms, p: Polynomial, relation: str, nesting: int = NESTING) -> Rules:
    if p.is_zero() and relation in (">=", "=="):
        return ("identity",)
    if relation == "!=":
        return _first(partial(holds, known, sign * p, ">", nesting) for sign in (1, -1))
    if relation == "==":
        return _each(holds(known, sign * p, ">=", nesting) for sign in (1, -1))
    rules = _RULES if nesting > 0 else _RULES[:3]
    return _first(partial(rule, known, p, relation, nesting - 1) for rule in rules)


def _combination(rounds: int, known: Terms, p: Polynomial, relation: str, _: int) -> Rules:
    follows = rounds <= known.most_rounds and known.follows(p, relation == ">", rounds)
    return ("sum of inequalities",) if follows else None


def _sides(p: Polynomial) -> tuple[Polynomial, Polynomial]:
    """p as its terms with a plus, less its terms with a minus."""
    above = RING.from_dict({m: c for m, c in p.terms() if c > 0})
    return above, above - p


def _by_squares(known: Terms, p: Polynomial, relation: str, _: int) -> Rules:
    """If a >= 0, then a^2 >= b^2 gives a >= b. Squaring removes square roots."""
    above, below = _sides(p)
    if not (any(i in atoms_of(p) for i, *__ in known.of_kind("root")) and known.is_evident(above)):
        return None
    return _each([holds(known, times(p, above + below), relation, 0)], "squaring")


def _numerically(known: Terms, p: Polynomial, relation: str, _: int) -> Rules:
    if not atoms_of(p) <= known.values.keys():
        return None
    value = 0
    for m, coefficient in terms(p).items():
        powers = (reals.power(known.values[i], power) for i, power in enumerate(m) if power)
        value = reals.add(value, reduce(reals.multiply, powers, coefficient))
    least_sign = 1 if relation == ">" else 0
    return ("exact evaluation",) if normal_form.sign(value) >= least_sign else None


def _by_factors(known: Terms, p: Polynomial, relation: str, nesting: int) -> Rules:
    """Divide out the squares, and the factors whose sign is plain."""
    scale, factors = p.factor()
    if len(factors) == 1 and factors[0][1] == 1:
        return None
    rest = ONE if scale > 0 else -ONE
    for f, count in factors:
        if relation == ">" or count % 2:
            sign = known.sign(f) if relation == ">" else known.weak_sign(f)
            rest *= sign ** int(count) if sign else f ** (count if relation == ">" else 1)
    if rest.total_degree() == p.total_degree():
        return None
    return _each([holds(known, rest, relation, nesting + 1)], "factoring")


def _by_logarithms(known: Terms, p: Polynomial, relation: str, nesting: int) -> Rules:
    if not any(i in atoms_of(p) for i, _ in known.of_kind("exp")):
        return None
    inner = known.branch()
    gap = inner.subtract(*(inner.log(Term(side)) for side in _sides(p)))
    return _each([holds(inner, gap.top, relation, min(nesting, 1))], "logarithms")


def _by_terms(known: Terms, p: Polynomial, relation: str, nesting: int) -> Rules:
    """Sums with the same limits are added term by term, and the rest is proved apart."""
    sums = [(i, series) for i, series in known.of_kind("sum") if i in atoms_of(p)]
    if not sums:
        return None
    first = sums[0][1]
    sums = [(i, s) for i, s in sums if (s.low, s.high) == (first.low, first.high)]
    weights = [p.derivative(i) for i, _ in sums]
    if any(i in atoms_of(weight) for i, _ in sums for weight in weights):
        return None
    inner, index = known.inside(first)
    parts = (inner.multiply(Term(w), inner.term_at(s, index)) for w, (_, s) in zip(weights, sums))
    term = reduce(inner.add, parts)
    rest = p - sum((weight * ATOMS[i] for weight, (i, _) in zip(weights, sums)), ZERO)
    goals = (known, rest, relation), (inner, term.top, ">=")
    return _each((holds(*goal, nesting) for goal in goals), "term by term")


def _by_signs(known: Terms, p: Polynomial, relation: str, nesting: int) -> Rules:
    """The two cases of the first absolute value. Each case goes on to the next one."""
    for i, x in known.of_kind("abs"):
        branches = []
        for sign in (1, -1):
            inner = known.branch()
            branches.append(inner)
            del inner.meanings[i]
            inner.assume(sign * x)
            inner.assume(ATOMS[i] - sign * x, "==")
            inner.note_signs(atoms_of(x))
        return _each((holds(inner, p, relation, nesting) for inner in branches), "cases")
    return None


def cells(polynomials: Iterable[Polynomial], i: int) -> list[Rational]:
    """Rational points that include one in each interval between the roots in atom i, and beyond
    them, and the whole numbers next to each root."""
    import sympy

    x, product = sympy.Symbol("x"), reduce(times, polynomials)
    poly = sympy.Poly({(m[i],): sympy.Rational(c) for m, c in terms(product).items()}, x).sqf_part()
    if poly.degree() > 24 or max(c.height_bits() for c in product.coeffs()) > 512:
        raise Beyond("a polynomial is too large for its roots to be isolated")
    width = sympy.Rational(1, 2)
    while True:
        found = [
            [Fraction(int(e.p), int(e.q)) for e in ends] for ends, _ in poly.intervals(eps=width)
        ]
        if all(a[1] < b[0] for a, b in pairwise(found)):
            break
        width *= width
    whole = {math.floor(low) + step for low, _ in found for step in (-1, 0, 1, 2)}
    return sorted({0, *whole, *((a[1] + b[0]) / 2 for a, b in pairwise(found))})


def value_at(p: Polynomial, i: int, x: Rational) -> Rational:
    return sum(c * x ** m[i] for m, c in terms(p).items())


def _by_roots(known: Terms, p: Polynomial, relation: str, _: int) -> Rules:
    """A polynomial in one atom keeps its sign between its roots and those of its linear bounds."""
    if len(atoms := atoms_of(p)) != 1:
        return None
    (i,) = atoms
    bounds = [q for q, _ in known.facts if atoms_of(q) == atoms and q.total_degree() == 1]
    if i in known.nonnegative:
        bounds.append(ATOMS[i])
    points = cells([p, *bounds], i)
    if i in known.whole:
        inside = [x for x in points if x % 1 == 0 and all(value_at(q, i, x) >= 0 for q in bounds)]
    else:
        # By continuity the open intervals decide, unless there is none or a root is forbidden.
        inside = [x for x in points if all(value_at(q, i, x) > 0 for q in bounds)]
        if not inside or (relation == ">" and cells([p], i) != [0]):
            return None
    values = (value_at(p, i, x) for x in inside)
    settled = all(value > 0 if relation == ">" else value >= 0 for value in values)
    return ("real roots",) if settled else None


# Cheapest first. The first three call no other rule, and so end the nesting.
_RULES: list[Callable[[Terms, Polynomial, str, int], Rules]] = [
    _numerically,
    partial(_combination, 0),
    partial(_combination, 1),
    _by_factors,
    _by_terms,
    _by_roots,
    _by_logarithms,
    _by_squares,
    partial(_combination, 2),
    _by_signs,
    partial(_combination, 3),
]


# A statement.


@dataclass
class Prover:
    """``variables`` says of each whether it is whole. ``obstacle`` is why a goal was not read."""

    run: Run[Any]
    variables: dict[str, bool]
    premises: list[Node]
    degree: int
    obstacle: str = ""
    rounds: int = 1

    def start(self, **moves: Callable[[Term], Term]) -> tuple[Terms, Scope]:
        """The premises, after some variables have been replaced."""
        known = Terms(self.run, self.degree)
        known.most_rounds = self.rounds
        scope = {name: known.variable(name, whole) for name, whole in self.variables.items()}
        scope |= {name: move(scope[name]) for name, move in moves.items()}
        suppose(known, self.premises, scope)
        return known, scope

    def is_contradictory(self) -> bool:
        return self.start()[0].follows(-ONE)

    def directly(self, known: Terms, goal: Node, scope: Scope) -> Rules:
        if len(parts := conjuncts(goal)) > 1:
            return _each(self.directly(known, part, scope) for part in parts)
        goal, known = parts[0], known.branch()
        try:
            if _JOINS.get(goal.function or "") == "or":
                *others, last = goal.args
                for other in others:
                    _difference(known, other, scope)  # it must have a value to be true or false
                    suppose(known, conjuncts(call("not", other)), scope)
                return self.directly(known, last, scope)
            gap, relation = _difference(known, goal, scope)
        except FAILURES as error:
            self.obstacle = self.obstacle or str(error)
            return None
        return _first([partial(holds, known, gap.top, relation)])

    def prove(self, goal: Node, rounds: int) -> Rules:
        self.rounds = rounds
        mentioned = {node.value for node in goal.walk() if node.form == "name"}
        whole = [
            name for name, is_whole in self.variables.items() if is_whole and name in mentioned
        ]
        limits = (node.args[1] for node in goal.walk() if node.function == "between")
        ending = {node.value for limit in limits for node in limit.walk()}
        whole.sort(key=lambda name: name not in ending)
        known, scope = self.start()
        attempts = [partial(self.directly, known, goal, scope)]
        for name in whole:
            attempts.append(partial(self._over_whole_numbers, known, scope[name].top, name, goal))
        return _first(attempts)

    def _at(self, goal: Node, name: str, value: int) -> Rules:
        known, scope = self.start(**{name: lambda _: constant(value)})
        return () if known.follows(-ONE) else self.directly(known, goal, scope)

    def _over_whole_numbers(self, known: Terms, n: Polynomial, name: str, goal: Node) -> Rules:
        least, most = _bound(known, n), _bound(known, -n)
        if least is None:
            return None
        if most is not None and -most - least < MAX_CASES:
            return _each((self._at(goal, name, x) for x in range(least, 1 - most)), "cases")
        attempts = (partial(self._induction, goal, name, least, least + more) for more in (0, 1, 3))
        return _first(attempts)

    def _induction(self, goal: Node, name: str, least: int, last: int) -> Rules:
        """The cases up to ``last`` are proved singly, and each later one from the one before."""

        def steps() -> Iterator[Rules]:
            yield from (self._at(goal, name, value) for value in range(least, last + 1))
            known, after = self.start(**{name: lambda n: Term(n.top + 1)})
            before = {**after, name: Term(after[name].top - 1)}
            known.assume(before[name].top - last)
            known.note_signs(atoms_of(before[name].top))
            # The hypothesis is at hand only where the premises held one step earlier.
            earlier = (node for node in self.premises if any(x.value == name for x in node.walk()))
            for node in earlier:
                yield None if self.directly(known, node, before) is None else ()
            old, relation = _difference(known, goal, before)
            new, _ = _difference(known, goal, after)
            if relation == "!=":
                yield None
            change = known.subtract(new, old).top
            kept = partial(holds, known.branch(), change, "==" if relation == "==" else ">=")
            known.assume(old.top, relation)
            yield _first([kept, partial(holds, known, new.top, relation)])

        return _each(steps(), f"induction on {name}")


def _bound(known: Terms, n: Polynomial) -> int | None:
    """The largest whole number that n is plainly at least, if that is of moderate size."""
    low, high = -(1 << 20), 1 << 20
    if not known.follows(n - low):
        return None
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if known.follows(n - middle) else (low, middle - 1)
    return low


def turning_points(prover: Prover, claim: Node) -> list[Rational]:
    """Where a claim in one variable, or its premises, may change, if they are polynomial."""
    with suppress(*FAILURES):
        known, scope = prover.start()
        found = [_difference(known, part, scope)[0].top for part in conjuncts(claim)]
        if any(atoms_of(p) == {0} for p in found):
            found += [fact.polynomial for fact in known.facts]
            return cells((p for p in found if atoms_of(p) == {0}), 0)
    return []
