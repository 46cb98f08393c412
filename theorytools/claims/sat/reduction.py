"""Reducing a claim about every finite class to one about classes of bounded size.

Suppose that the cases sought are those that meet one of finitely many conjunctions of comparisons
of monotone quantities with constants. Cut such a case down to a witness for each lower bound of
its conjunction. The lower bounds survive because the witnesses do, and the upper bounds because
the quantities are monotone. So if there is a case at all, there is one of bounded size.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from ...core.run import Run
from ..language.binding import Statement
from ..language.evaluation import UNSETTLED, Evaluator, Question, Scope, StandIn
from ..language.syntax import Node, call, constant
from ..search.query import Query
from ..spaces.kinds import MAX_POINTS, ClassSpace
from ..wording import counted
from .comparisons import (
    SIZE,
    comparison,
    ignores_copies,
    is_monotone,
    mentions_a_class,
    witness_size,
)
from .conditions import MAX_COMBINATIONS

MAX_CONJUNCTIONS = 1 << 12
MAX_VALUE = 1 << 12
"""A witness size is not even computed for a larger bound, since it may be exponential in it."""

Conjunction = frozenset[tuple[Question, float]]
"""Its lower bounds. Upper bounds take no room, so they are left out."""


class NoReduction(Exception):
    """Its text is the reason, as a clause."""


@dataclass(frozen=True)
class Reduction:
    """The answer over every class is the answer of ``query``, which is over a finite space."""

    query: Query
    sentence: str


def reduction(run: Run[Any], query: Query, best: Any = None) -> Reduction:
    """For an optimum, the finite space has a case that is better than ``best``, if any class is."""
    name = query.staged[0]
    space = query.ranges[name]
    if query.staged[1:] or query.dependent:
        raise NoReduction("something other than the class varies with it")
    reader, claim = _Reader(run), query.claim.node
    if not query.optimizes:
        targets = [call("not", claim) if query.goal == "check" else claim, constant(True)]
    elif best is None:
        targets = [constant(True)]
    else:
        sign = ">" if query.goal == "maximize" else "<"
        targets = [call(sign, claim, constant(best)), call(sign + "=", claim, constant(best))]
    # The last target gives the finite space a case that meets the premise, or attains ``best``.
    if query.goal == "find":
        targets.pop()
    premise = constant(True) if query.where is None else query.where.node
    functions = points = 1
    for number, scope in enumerate(query.scopes({name: StandIn()})):
        if number >= MAX_COMBINATIONS:
            raise NoReduction("its parameters have too many values")
        for target in targets:
            for bounds in reader.conjunctions(call("and", premise, target), scope, True):
                sizes = _sizes(bounds | {(SIZE, space.min_size if space.min_size > 1 else 0)})
                functions, points = max(functions, sizes[0]), max(points, sizes[1])
    if not all(map(_survives_renaming, query.statements)):
        raise NoReduction('it is not declared to have the symmetry "points"')
    if points > MAX_POINTS:
        raise NoReduction(f"its witnesses may need more than {MAX_POINTS:,} points")
    functions = min(functions, space.max_size or functions)
    # Copies of a point bring any smaller class up to the full number of points.
    padded = all(map(ignores_copies, reader.questions))
    counts = (points,) if padded else tuple(range(1, points + 1))
    finite = ClassSpace(counts, space.values, space.min_size, functions)
    sentence = _sentence(query, list(reader.questions), functions, points, padded)
    return Reduction(replace(query, ranges=query.ranges | {name: finite}), sentence)


def _survives_renaming(statement: Statement) -> bool:
    """Symmetries that are derived from a table do not count: they are known on a few pools only."""
    return "points" in statement.symmetries


def _sizes(bounds: Conjunction) -> tuple[int, int]:
    """The functions and the points of a witness for each bound, added up."""
    highest: dict[Question, float] = {}
    for question, k in bounds:
        highest[question] = max(k, highest.get(question, k))
    functions = points = 0
    for question, k in highest.items():
        if k > MAX_VALUE:
            raise NoReduction(f"a witness for {_name(question)} would be too large")
        if (size := witness_size(question, k)) is None:
            raise NoReduction(f"{_name(question)} declares no witness_size")
        functions, points = functions + size[0], points + size[1]
    return functions, points


class _Reader:
    """Puts conditions in disjunctive normal form, and notes the quantities that they bound."""

    def __init__(self, run: Run[Any]) -> None:
        self.run = run
        self.questions: dict[Question, None] = {}

    def conjunctions(self, node: Node, scope: Scope, wanted: bool) -> set[Conjunction]:
        """The ways for a condition to have this truth value. None is dropped as contradictory."""
        self.run.tick()
        name = node.function
        if name == "not":
            return self.conjunctions(node.args[0], scope, not wanted)
        if name not in ("and", "all", "or", "any"):
            return self._compared(node, scope, wanted)
        parts = [self.conjunctions(part, scope, wanted) for part in node.args]
        if (name in ("or", "any")) == wanted:
            return set().union(*parts)
        whole: set[Conjunction] = {frozenset()}
        for part in parts:
            if len(whole) * len(part) > MAX_CONJUNCTIONS:
                raise NoReduction("it comes to too many conjunctions")
            whole = {a | b for a, b in product(whole, part)}
        return whole

    def _compared(self, node: Node, scope: Scope, wanted: bool) -> set[Conjunction]:
        is_code = any(part.form == "predicate" for part in node.walk())
        if not (is_code or mentions_a_class(node, scope)):
            try:
                return {frozenset()} if Evaluator().truth(node, scope) == wanted else set()
            except UNSETTLED:
                raise NoReduction("some part of it has no value") from None
        found = None if is_code else comparison(node, scope)
        if found is None:
            raise NoReduction("it is not made of comparisons of one quantity with a constant")
        question = found.question
        if not is_monotone(question):
            raise NoReduction(f"{_name(question)} is not declared monotone and always finite")
        self.questions[question] = None
        # Only a quantity with a witness size is known to be whole, and none other may be bounded
        # below. So an equality must count as a lower bound, even where no whole number meets it.
        spans = (found.true if wanted else found.false) or [(0, 0)]
        return {frozenset([] if low == -math.inf else [(question, low)]) for low, _ in spans}


def _name(question: Question) -> str:
    return question[0] if isinstance(question[0], str) else question[0].claim


def _listed(questions: list[Question]) -> str:
    *names, last = dict.fromkeys(map(_name, questions))
    return f"{', '.join(names)} and {last}" if names else last


def _sentence(
    query: Query, questions: list[Question], functions: int, points: int, padded: bool
) -> str:
    case = {"check": "counterexample", "find": "example"}.get(query.goal, "better case")
    size = f"at most {counted(functions, 'function')} on at most {counted(points, 'point')}"
    if not questions:
        return "The answer does not depend on the class."
    text = (
        f"Since {_listed(questions)} cannot rise when a function or a point is dropped, any {case} "
        f"remains one when it is cut down to the witnesses of its lower bounds, which take {size}"
    )
    if padded and points > 1:
        text += f"; and since repeating a point changes nothing, it may be taken to have {points}"
    own = [key for key in questions if not (isinstance(key[0], str) or key[0].builtin)]
    return f"{text}." + (f" This trusts what you declared of {_listed(own)}." if own else "")
