"""Linear inequalities between numbered quantities: their text, and which imply which."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from ..claims.language.syntax import Node, call, constant, show
from ..core.numbers import Rational
from ..core.run import Run
from ..solvers.lp.programs import maximize


class Inequality(NamedTuple):
    """The sum of ``c * quantity[i]`` over the ``(i, c)`` of ``terms`` is at most ``bound``."""

    terms: tuple[tuple[int, Rational], ...]
    bound: Rational = 0

    @classmethod
    def of(cls, coefficients: Mapping[int, Rational], bound: Rational = 0) -> Inequality:
        return cls(tuple(sorted((i, c) for i, c in coefficients.items() if c)), bound)

    @classmethod
    def between(cls, small: int, large: int) -> Inequality:
        return cls.of({small: 1, large: -1} if small != large else {})

    @property
    def columns(self) -> list[int]:
        return [i for i, _ in self.terms]

    @property
    def numbers(self) -> list[Any]:
        """The coefficients, and then the bound."""
        return [*(c for _, c in self.terms), self.bound]

    @property
    def simplicity(self) -> tuple[Any, ...]:
        """A key by which those with fewer terms and smaller numbers come first."""
        return len(self.terms), sum(map(abs, self.numbers)), self

    def text(self, quantities: Sequence[Node]) -> str:
        """As a claim in which nothing is subtracted, so that it makes sense with infinities."""

        def side(sign: int) -> Node:
            terms = [(quantities[i], sign * c) for i, c in self.terms if sign * c > 0]
            parts = [q if c == 1 else call("*", constant(c), q) for q, c in terms]
            if sign * self.bound < 0 or not parts:
                parts.append(constant(max(0, -sign * self.bound)))
            return call("+", *parts) if parts[1:] else parts[0]

        return show(call("<=", side(1), side(-1)))


def premises(run: Run[Any], goal: Inequality, facts: Sequence[Inequality]) -> list[int] | None:
    """The positions of some facts of which a non-negative combination gives the goal, or None.

    By Farkas' lemma, facts that can all be true imply the goal just if there is one.
    """
    useful = _cancellable(goal, facts)
    if not useful:
        return [] if not goal.terms and goal.bound >= 0 else None
    rows: dict[int, dict[int, Rational]] = {i: {} for i in goal.columns}
    for place, k in enumerate(useful):
        for i, c in facts[k].terms:
            rows.setdefault(i, {})[place] = c
    wanted = dict(goal.terms)
    answer = maximize(
        run,
        [-1] * len(useful),  # the least total weight tends to use few facts
        [*rows.values(), [facts[k].bound for k in useful]],
        [*(wanted.get(i, 0) for i in rows), goal.bound],
        equal=range(len(rows)),
    )
    if answer.status != "optimal":
        return None
    return [k for k, weight in zip(useful, answer.primal) if weight]


def _cancellable(goal: Inequality, facts: Sequence[Inequality]) -> list[int]:
    """Each term of a fact that is used must be in the goal, or be cancelled by another fact."""
    useful, wanted = list(range(len(facts))), {(i, c > 0) for i, c in goal.terms}
    while True:
        offered = {(i, c > 0) for k in useful for i, c in facts[k].terms}
        if not wanted <= offered:
            return []
        allowed = wanted | {(i, not sign) for i, sign in offered}
        fewer = [k for k in useful if all((i, c > 0) in allowed for i, c in facts[k].terms)]
        if fewer == useful:
            return useful
        useful = fewer


def irredundant(run: Run[Any], inequalities: Sequence[Inequality]) -> list[Inequality]:
    """Some that imply all, with none implied by the rest. Earlier ones are preferred."""
    kept: list[Inequality] = []
    for inequality in inequalities:
        run.tick()
        if premises(run, inequality, kept) is None:
            kept.append(inequality)
    for inequality in reversed(kept.copy()):
        run.tick()
        if premises(run, inequality, others := [x for x in kept if x != inequality]) is not None:
            kept = others
    return kept


def linear_form(node: Node, atoms: dict[Node, int]) -> dict[int | None, Rational]:
    """The coefficient of each part that is not linear, numbered in ``atoms``, and of None for 1."""
    if node.form == "constant" and isinstance(node.value, int | Fraction):
        return {None: node.value}
    if node.function in ("+", "-", "unary -", "*", "/"):
        *left, right = (linear_form(part, atoms) for part in node.args)
        if node.function in ("+", "-", "unary -"):
            return combined(
                (1, left[0] if left else {}), (1 if node.function == "+" else -1, right)
            )
        if node.function == "*" and left[0].keys() == {None}:
            return combined((left[0][None], right))
        if right.keys() == {None} and right[None]:
            factor = right[None] if node.function == "*" else 1 / Fraction(right[None])
            return combined((factor, left[0]))
    return {atoms.setdefault(node, len(atoms)): 1}


def combined(*parts: tuple[Rational, Mapping[Any, Rational]]) -> dict[Any, Rational]:
    total: dict[Any, Rational] = {}
    for factor, form in parts:
        for key, c in form.items():
            total[key] = total.get(key, 0) + factor * c
    return total
