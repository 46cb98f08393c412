"""Why a case is an example: a certified result for each quantity, and their use in ``verify``.

The claim is evaluated as always, but each quantity starts from the bounds that its result gives.
Where those settle the comparison, no search runs.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Set
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from ...core.errors import CertificateError, Undecided
from ...core.function_class import FunctionClass
from ...core.interval import Interval
from ...core.quantities import SIDES
from ...core.result import Result, require
from ...core.run import Run, Stop
from ..language import reals
from ..language.at_least import Bounds
from ..language.evaluation import Scope
from ..language.vocabulary import RELATIONS
from .cases import Outcome
from .query import Query
from .stated_bounds import NO_VALUE, StatedBounds, as_text, outermost
from .verdicts import Comparison, Evidence

EVIDENCE_SECONDS = 2.0
"""For whole values with their proofs, which can cost far more than the comparison did."""
MAX_RESULTS = 256
"""A quantifier may ask for a quantity on every subset. Later ones get no result."""

_NO_BOUND: dict[str, Any] = {"lower": -math.inf, "upper": math.inf}

Results = dict[str, Result[Any]]


def evidence_for(query: Query, case: Scope, seconds: float, certify: bool) -> Evidence | None:
    """What can be had in ``seconds``. It is None if the claim has no quantity or comparison."""
    results: Results = {}
    comparisons: tuple[Comparison, ...] = ()
    with Run[Any](query.goal, seconds) as run:
        with Run[Any](run.name, EVIDENCE_SECONDS) as brief, suppress(Stop, *NO_VALUE):
            _add_values(brief, query, case, results)
        if certify:
            with suppress(Stop, *NO_VALUE):
                _add_needed_sides(run, query, case, results)
        with Run[Any](run.name, EVIDENCE_SECONDS), suppress(Stop, *NO_VALUE):
            comparisons = tuple(_comparisons(query, case, results))
    return Evidence(results, comparisons) if results or comparisons else None


def _share(run: Run[Any]) -> float:
    """Half of what is left, so that one hard quantity leaves time for the others."""
    run.tick()
    return run.remaining() / 2


def _add_values(run: Run[Any], query: Query, case: Scope, results: Results) -> None:
    def solve(text: str, bounds: Bounds) -> None:
        share = _share(run)
        if len(results) >= MAX_RESULTS:
            raise Stop
        if text not in results:
            results[text] = bounds.q.solve(**bounds.arguments, timeout=share, certify=True)
            _start_from(bounds, results[text])

    evaluator = StatedBounds(query, case, solve)
    evaluator.prepare_outermost()
    if any(node.form == "over" for node in query.nodes):
        evaluator.outcome(case)


def _add_needed_sides(run: Run[Any], query: Query, case: Scope, results: Results) -> None:
    """Prove each side that the claim uses, and leave out the other sides that have no proof."""
    reached: dict[str, Bounds] = {}

    def start(text: str, bounds: Bounds) -> None:
        if (result := _result_for(results, text, bounds)) is not None:
            _start_from(bounds, result)
        if result is not None or (text not in results and len(reached) < MAX_RESULTS):
            reached.setdefault(text, bounds)

    evaluator, used = StatedBounds(query, case, start), defaultdict(set)
    evaluator.prepare_outermost()
    evaluator.outcome(case)
    for bounds, side in evaluator.used:
        used[bounds].add(side)
    for text, bounds in reached.items():
        provable = bounds.q.certifies(**bounds.arguments)
        needed = used[bounds] & provable
        for result in _attempts(run, bounds, needed, results.get(text)):
            proved = _proved_sides(result, provable)
            if all(side in proved and _reaches(result, bounds, side) for side in needed):
                unproved = provable - proved if proved else ()
                results[text] = replace(result, **{side: _NO_BOUND[side] for side in unproved})
                break


def _attempts(
    run: Run[Any], bounds: Bounds, needed: Set[str], first: Result[Any] | None
) -> Iterator[Result[Any]]:
    """Results that may prove the needed sides of these bounds, the cheapest first."""
    q, arguments = bounds.q, bounds.q.bind(**bounds.arguments)
    if first is not None:
        yield first
    if len(needed) == 1 and (first is None or not first.exact):
        # A search that stops at the bound may have a witness of it, long before it has the value.
        k = bounds.lower if "lower" in needed else bounds.upper + 1
        search = Run[Any](q.name, _share(run), target=k if type(k) is int else None)
        q._search(search, arguments)
        yield q._result(search, arguments)
    if needed:
        whole = q.solve(**bounds.arguments, timeout=_share(run), certify=True)
        yield from (replace(whole, proof=None), whole)


def _proved_sides(result: Result[Any], provable: set[str]) -> set[str]:
    if result.proof is not None and result.exact:
        return provable  # checking a proof can take far longer than writing it did
    try:
        return result.verify()
    except CertificateError:  # a search that stops early need not have a witness of its bound
        return set()


def _reaches(result: Result[Any], bounds: Bounds, side: str) -> bool:
    if result.exact or bounds.known:
        return result.exact or same(getattr(result, side), bounds.lower)
    return bool(result.lower >= bounds.lower if side == "lower" else result.upper <= bounds.upper)


def _start_from(bounds: Bounds, result: Result[Any], sides: Set[str] = frozenset(SIDES)) -> None:
    if bounds.known:
        return
    if result.exact and len(sides) == 2:
        bounds.lower = bounds.upper = result.value
        bounds.known = True
        return
    if "lower" in sides and type(result.lower) in (int, Fraction):
        bounds.lower = max(bounds.lower, result.lower)
    if "upper" in sides and type(result.upper) in (int, Fraction):
        bounds.upper = min(bounds.upper, result.upper)


def _result_for(
    results: Mapping[str, Result[Any]], text: str, bounds: Bounds
) -> Result[Any] | None:
    result = results.get(text)
    if result is None or result.quantity != bounds.q.name:
        return None
    return result if same(dict(result.arguments), bounds.q.bind(**bounds.arguments)) else None


def _comparisons(
    query: Query, case: Scope, results: Mapping[str, Result[Any]]
) -> Iterator[Comparison]:
    """Those outside the quantifiers whose sides follow from the stated values."""

    def stated(text: str, bounds: Bounds) -> None:
        result = _result_for(results, text, bounds)
        if result is None or not result.exact:
            raise Undecided(f"the value of {text} is not stated")
        _start_from(bounds, result)

    evaluator = StatedBounds(query, case, stated)
    for node in outermost(query):
        if node.function in RELATIONS:
            with suppress(*NO_VALUE):
                left, right = (reals.outward(evaluator.value(part, case)) for part in node.args)
                if all(isinstance(x, int | Fraction | float | Interval) for x in (left, right)):
                    texts = as_text(node.args[0]), node.value, as_text(node.args[1])
                    yield Comparison(*texts, left, right, evaluator.truth(node, case))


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
                table = "definition" in q.parts and q.parts["definition"](**arguments)
                require(result.definition == table, f"the table is not the definition of {text}")
            sides = replace(result, arguments=arguments, checker=q.checker).verify()
            _start_from(bounds, result, sides)
        checked.append((text, bounds, result, (bounds.lower, bounds.upper)))

    evaluator = StatedBounds(query, case, check)
    outcome = evaluator.outcome(case)
    searched = evaluator.batched | {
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
