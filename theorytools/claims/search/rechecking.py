"""Rechecking a verdict or an optimum from its text, trusting none of its evidence."""

from __future__ import annotations

import math
from typing import Any

from ...checkers.drat import require_refutation
from ...core.errors import CertificateError
from ...core.interval import Interval
from ...core.result import require
from ...core.run import Run
from ..language.evaluation import Scope
from ..sat.conditions import MAX_POOL, fits
from ..sat.synthesis import final_formula, to_beat
from ..spaces.kinds import Space
from .cases import CaseEvaluator
from .query import Query, read_query, width
from .reports import Original, case_of, ends
from .totals import RunningTotals
from .verdicts import Optimum, Unsaved, Verdict

_STATUSES = {"check": ("refuted", "holds"), "find": ("found", "none")}


def recheck(finding: Verdict | Optimum) -> set[str]:
    """An example is recomputed by the ordinary searches; a proof is held to a rebuilt formula."""
    try:
        with Run[Any]("verify") as run:
            return _recheck(run, finding)
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise CertificateError(f"the evidence is malformed: {error}") from error


def _recheck(run: Run[Any], finding: Verdict | Optimum) -> set[str]:
    functions = getattr(finding, "_functions", {})
    claim, where = functions.get("claim", finding.claim), functions.get("where", finding.where)
    if claim is None or where == "":
        return set()  # a Python function is not saved with its verdict

    def query(ranges: dict[str, Any], symmetries: Any = None) -> Query:
        others = {name: values for name, values in ranges.items() if name != finding.over}
        over = None if finding.over is None else ranges[finding.over]
        if finding.over is not None and over is None:
            over = iter([finding.example])
        read = read_query(finding.goal, claim, over, where, others, symmetries, strict=False)
        require(read.scope() == finding.scope, "the evidence is about another scope")
        require(read.over == finding.over, "the evidence is about another subject")
        return read

    totals, proved, placed = RunningTotals(), set(), False
    if finding.example is not None:
        require(finding.ranges is not None, "the example comes without its scope")
        asked = query(finding.ranges or {})
        scope = _scope(asked, finding)
        # A verdict that was neither saved nor changed has its example from the search itself.
        placed = _require_in_scope(run, asked, scope) or isinstance(functions, Original)
        totals.record(CaseEvaluator(asked).outcome(scope), scope)
    if isinstance(finding, Optimum):
        largest = finding.goal == "maximize"
        require(finding.quantity == ("maximum" if largest else "minimum"), "the goal has changed")
        title = finding.claim and " ".join(finding.claim.split())
        require(title in (None, finding.arguments["expression"]), "the expression has changed")
        require(finding.witness == finding.example, "the witness is not the example")
        low, high = (finding.lower, finding.upper) if largest else (-finding.upper, -finding.lower)
        sides = ("lower", "upper") if largest else ("upper", "lower")
        if finding.example is not None:
            require(totals.best, "the witness has no value, or does not meet the premise")
            require(
                low <= ends(totals.bound)[0] <= high, f"the witness does not attain {finding!r}"
            )
            proved |= {sides[0]} if placed else set()
    else:
        positive, negative = _STATUSES[finding.goal]
        require(finding.status in (positive, negative, "unknown"), "there is no such status")
        require(
            bool(totals.hits) == (finding.status == positive),
            "the example does not give this verdict",
        )
        require(
            finding.status != negative
            or (finding.finished and not finding.undefined and not finding.undecided),
            "a search that left cases open cannot give this verdict",
        )
        require(totals.hits or finding.minimality is None, "there is no example to be smallest")
        proved |= {"example"} if totals.hits and placed else set()
    if finding.proof is not None:
        whole = query(finding.proof.ranges, finding.symmetries)
        require(finding.ranges in (None, whole.ranges), "the proof is about another scope")
        _require_exhausted(run, whole, finding.proof.stages, totals)
        require(not totals.hits and not totals.undecided, "the proof leaves out an open case")
        if isinstance(finding, Optimum):
            reached = -math.inf if totals.bound is None else ends(totals.bound)[1]
            require(reached <= high, "the proof leaves out a better case")
            return proved | {sides[1]}
        require(not totals.undefined, "the proof leaves out an undefined case")
        proved.add("exhaustion")
    return proved


def _scope(query: Query, finding: Verdict | Optimum) -> Scope:
    given = finding.parameters | ({finding.over: finding.example} if finding.over else {})
    require(given.keys() == query.ranges.keys(), "the example is not of the names in the scope")
    scope = {name: given[name] for name in query.ranges}
    case = case_of(query, scope)
    require(
        _same(case.example, finding.example) and _same(case.parameters, finding.parameters),
        "the example is not the case that the parameters give",
    )
    return scope


def _same(a: Any, b: Any) -> bool:
    """Two enclosures are the same parameter if they have the same ends."""
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(_same(a[key], b[key]) for key in a)
    if isinstance(a, Interval) or isinstance(b, Interval):
        return type(a) is type(b) and a.ends == b.ends
    return a is b or (a == b) is True


def _require_in_scope(run: Run[Any], query: Query, scope: Scope) -> bool:
    """Raises if a value is outside its range. Returns whether every range was there to ask."""
    earlier: dict[str, Any] = {}
    for name, values in query.ranges.items():
        if not (isinstance(values, Unsaved) or (name == query.over and query.stream)):
            inside = _has(run, values, scope[name], earlier)
            require(inside, f"the example's {name} is outside the scope")
        earlier[name] = scope[name]
    widths = {width(scope[name]) for name in query.staged}
    require(len(widths) == 1 or not query.paired, "the example's classes have different points")
    return not any(isinstance(values, Unsaved) for values in query.ranges.values())


def _has(run: Run[Any], values: Any, value: Any, earlier: Scope) -> bool:
    if isinstance(values, range):
        return type(value) is int and value in values
    if isinstance(values, Space):
        return values.admits(value, earlier)
    for member in values if isinstance(values, tuple) else values.for_case(earlier):
        run.tick()
        if _same(member, value):
            return True
    return False


def _require_exhausted(run: Run[Any], query: Query, proofs: Any, totals: RunningTotals) -> None:
    """Evaluate each case that a proof sets aside, and check that its formula has no other model."""
    stages, evaluator, evaluated = query.stages(), CaseEvaluator(query), RunningTotals()
    require(stages and len(proofs) == len(stages), "there is not one proof for each stage")
    for stage, (excluded, proof) in zip(stages, proofs):
        require(fits(query, stage, MAX_POOL), "this scope has no formula")
        for members in excluded:
            classes = {}
            for (name, pool), places in zip(stage.items(), members, strict=True):
                valid = list(places) == sorted(set(places) & set(range(pool.function_count)))
                require(
                    valid and len(places) in pool.sizes, "an excluded class is not in the scope"
                )
                classes[name] = pool.take(list(places))
            for scope in query.scopes(classes):
                evaluated.record(evaluator.outcome(scope), scope)
        formula = final_formula(run, query, stage, excluded, to_beat(query, evaluated))
        require_refutation(formula, proof)
    totals.merge(evaluated)
