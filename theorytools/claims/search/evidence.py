"""Why a case is an example: a certified result for each quantity, and their use in ``verify``.

The claim is evaluated as always, but each quantity starts from the bounds that its result gives.
Where those settle the comparison, no search runs.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from ...core.errors import Undecided
from ...core.function_class import FunctionClass
from ...core.interval import Interval
from ...core.result import Result, require
from ...core.run import Run, Stop
from ..language import reals
from ..language.at_least import Bounds
from ..language.evaluation import UNSETTLED, Scope
from ..language.syntax import Node, show
from ..language.vocabulary import CONSTANTS, RELATIONS
from ..wording import sketch
from .cases import CaseEvaluator, Outcome
from .query import Query
from .verdicts import Comparison, Evidence

EVIDENCE_SECONDS = 2.0
"""Without ``certify=True``. A proof of a value can cost far more than the comparison did."""
MAX_RESULTS = 256
"""A quantifier may ask for a quantity on every subset. Later ones get no result."""

# A part that the search never reached may be anything, such as ldim of a class with three labels.
_NO_VALUE = (*UNSETTLED, ValueError, TypeError)


class _Prepared(CaseEvaluator):
    """Calls ``prepare(text, bounds)`` before it first uses each quantity of one case."""

    def __init__(self, query: Query, case: Scope, prepare: Callable[[str, Bounds], None]) -> None:
        super().__init__(query)
        self._case, self._prepare = case, prepare
        self._prepared: dict[tuple[str, int], Bounds] = {}

    def _bounds_in(self, quantity: Node, scope: Scope) -> Bounds:
        bounds = super()._bounds_in(quantity, scope)
        names = sorted(quantity.free_names())
        inner = [n for n in names if n not in self._case or scope[n] is not self._case[n]]
        values = ", ".join(f"{name} = {sketch(scope[name])}" for name in inner)
        text = f"{as_text(quantity)} (for {values})" if inner else as_text(quantity)
        if (text, id(bounds)) not in self._prepared:
            self._prepare(text, bounds)
            self._prepared[text, id(bounds)] = bounds
        return bounds

    def prepare_outermost(self) -> None:
        """Reach each quantity outside the quantifiers, even one that ``or`` would skip."""
        for node in _outermost(self.query):
            if node.form == "quantity":
                with suppress(*_NO_VALUE):
                    self._bounds_in(node, self._case)


def _outermost(query: Query) -> Iterator[Node]:
    def outside(node: Node) -> Iterator[Node]:
        yield node
        for child in () if node.form == "over" else node.children:
            yield from outside(child)

    for statement in query.statements:
        yield from outside(statement.node)


def as_text(node: Node) -> str:
    return show(_as_written(node))


def _as_written(node: Node) -> Node:
    """With quantities as calls, and without the class where the claim left it understood."""

    def is_written(part: Node) -> bool:
        return not (part.form == "name" and part.at == node.at and node.form != "over")

    if node.form == "quantity":
        parts = [(name, _as_written(part)) for name, part in node.keywords if is_written(part)]
        leading = list(node.value.parameters)[:1]
        args = tuple(part for name, part in parts if name in leading)
        keywords = tuple((name, part) for name, part in parts if name not in leading)
        return Node("call" if parts else "name", node.value.claim, args, keywords)
    if node.form == "constant" and (names := [k for k, v in CONSTANTS.items() if v is node.value]):
        return Node("name", names[0])
    if node.function in ("size", "points", "labels") and not any(map(is_written, node.args)):
        return Node("name", node.value)
    return replace(node, args=tuple(map(_as_written, node.args))) if node.args else node


def _start_from(bounds: Bounds, result: Result[Any], sides: set[str]) -> None:
    if bounds.known:
        return
    if result.exact and sides == {"lower", "upper"}:
        bounds.lower = bounds.upper = result.value
        bounds.known = True
        return
    # Only a quantity with whole values is compared by its bounds.
    if "lower" in sides and type(result.lower) is int:
        bounds.lower = max(bounds.lower, result.lower)
    if "upper" in sides and type(result.upper) is int:
        bounds.upper = min(bounds.upper, result.upper)


def evidence_for(query: Query, case: Scope, seconds: float, certify: bool) -> Evidence | None:
    """What can be had in ``seconds``. It is None if the claim has no quantity or comparison."""
    results: dict[str, Result[Any]] = {}
    run = Run[Any](query.goal, seconds if certify else min(seconds, EVIDENCE_SECONDS))

    def solve(text: str, bounds: Bounds) -> None:
        run.tick()
        if len(results) >= MAX_RESULTS:
            raise Stop
        if text not in results:
            # Half of what is left, so that one hard quantity leaves time for the others.
            share = None if run.remaining() == math.inf else run.remaining() / 2
            results[text] = bounds.q.solve(**bounds.arguments, timeout=share, certify=True)
            _start_from(bounds, results[text], {"lower", "upper"})

    comparisons: tuple[Comparison, ...] = ()
    with run, suppress(Stop, *_NO_VALUE):
        evaluator = _Prepared(query, case, solve)
        evaluator.prepare_outermost()
        if any(node.form == "over" for node in query.nodes):
            evaluator.outcome(case)
        comparisons = tuple(_comparisons(query, case, results))
    return Evidence(results, comparisons) if results or comparisons else None


def _comparisons(
    query: Query, case: Scope, results: Mapping[str, Result[Any]]
) -> Iterator[Comparison]:
    """Those outside the quantifiers whose sides follow from the stated values."""

    def stated(text: str, bounds: Bounds) -> None:
        result = _result_for(results, text, bounds)
        if result is None or not result.exact:
            raise Undecided(f"the value of {text} is not stated")
        _start_from(bounds, result, {"lower", "upper"})

    evaluator = _Prepared(query, case, stated)
    for node in _outermost(query):
        if node.function in RELATIONS:
            with suppress(*_NO_VALUE):
                left, right = (reals.outward(evaluator.value(part, case)) for part in node.args)
                if all(isinstance(x, int | Fraction | float | Interval) for x in (left, right)):
                    texts = as_text(node.args[0]), node.value, as_text(node.args[1])
                    yield Comparison(*texts, left, right, evaluator.truth(node, case))


def _result_for(
    results: Mapping[str, Result[Any]], text: str, bounds: Bounds
) -> Result[Any] | None:
    result = results.get(text)
    if result is None or result.quantity != bounds.q.name:
        return None
    return result if same(dict(result.arguments), bounds.q.bind(**bounds.arguments)) else None


def same(a: object, b: object) -> bool:
    """Two enclosures are the same if they have the same ends, and two classes the same table."""
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(same(a[key], b[key]) for key in a)
    if isinstance(a, Interval) or isinstance(b, Interval):
        return isinstance(a, Interval) and isinstance(b, Interval) and a.ends == b.ends
    if isinstance(a, FunctionClass) and isinstance(b, FunctionClass) and a is not b:
        return (a.points, a.labels) == (b.points, b.labels) and np.array_equal(a.codes, b.codes)
    return a is b or (a == b) is True


def checked_outcome(
    query: Query, case: Scope, evidence: Evidence | None
) -> tuple[Outcome, set[str]]:
    """The outcome of the case, and the quantities for which the checkers were not enough.

    Raises ``CertificateError`` if some evidence is wrong, or is about another case.
    """
    results = {} if evidence is None else evidence.quantities
    checked: list[tuple[str, Bounds, Result[Any] | None, tuple[Any, Any]]] = []

    def check(text: str, bounds: Bounds) -> None:
        q, result = bounds.q, _result_for(results, text, bounds)
        if result is not None:
            # The quantity says how it is checked, and on what; the result only supplies evidence.
            arguments = q.bind(**bounds.arguments)
            if result.definition is not None:
                table = q.parts["definition"](**arguments)
                require(result.definition == table, f"the table is not the definition of {text}")
            sides = replace(result, arguments=arguments, checker=q.checker).verify()
            _start_from(bounds, result, sides)
        checked.append((text, bounds, result, (bounds.lower, bounds.upper)))

    evaluator = _Prepared(query, case, check)
    outcome = evaluator.outcome(case)
    searched = {
        text for text, b, _, (low, high) in checked if b.lower is not low or b.upper is not high
    }
    if evidence is not None:
        evaluator.prepare_outermost()
        used = {text for text, _, result, _ in checked if result is not None}
        require(used == results.keys(), "some of the evidence is about another case")
        for text, bounds, result, _ in checked:
            require(result is None or _confirms(bounds, result), f"{text} has another value")
        if evidence.comparisons:
            again = [vars(c) for c in _comparisons(query, case, results)]
            stated = [vars(c) for c in evidence.comparisons]
            agree = len(again) == len(stated) and all(map(same, again, stated))
            require(agree, "the sides of a comparison do not follow from the values")
    return outcome, searched


def _confirms(bounds: Bounds, result: Result[Any]) -> bool:
    """Whether the stated bounds are true. Those that no checker proved are searched for again.

    The value is sought only if it is stated, and so was within reach. Bounds that do not meet are
    tested at the whole numbers just outside them.
    """
    if result.exact:
        value = bounds.value()
        low, high = value.ends if isinstance(value, Interval) else (value, value)
        return bool(low <= result.upper and result.lower <= high)
    too_high = result.lower != -math.inf and not bounds.at_least(math.floor(result.lower))
    too_low = result.upper != math.inf and bounds.at_least(math.floor(result.upper) + 1)
    return not (too_high or too_low)
