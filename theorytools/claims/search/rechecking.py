"""Rechecking a verdict or an optimum from its text, trusting none of its evidence.

The query is read again from the claim, the premise and the ranges. An example is found in the
ranges, and evaluated from the bounds that the checkers get from its evidence; a quantity is
searched for again only if those are not enough. A proof is held to a formula that is built anew.
The counts and the slacks record what one run met, and are not part of what is proved.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from typing import Any

from ...checkers.lrat import require_refutation
from ...core.errors import CertificateError, TooLarge
from ...core.result import require
from ...core.run import Run, Stop
from ..language.evaluation import Scope
from ..language.names import own_names_in_format_1
from ..missing_code import note_missing
from ..sat import table_search
from ..sat.conditions import MAX_POOL, fits
from ..sat.reduction import NoReduction, reduction
from ..sat.synthesis import final_formula
from ..spaces.kinds import Space
from .cases import CaseEvaluator
from .evidence import checked_outcome, same
from .outcomes import STATUSES, settles
from .plan import Options, plan
from .query import Query, read_query, smallness, width
from .report import (
    EXTREMA,
    Original,
    bound_text,
    case_of,
    ends,
    optimum_opening,
    value_text,
    verdict_opening,
)
from .run import run_steps
from .saved_definitions import saved_definitions
from .shrinking import shrink
from .totals import RunningTotals, to_beat
from .verdicts import Optimum, StageProof, TableProof, Unsaved, Verdict

Answer = Verdict | Optimum


def recheck(answer: Answer) -> set[str]:
    """What the evidence proves. Raises ``CertificateError`` if it is at odds with the answer."""
    with saved_definitions(getattr(answer, "evidence", None)):
        return _recheck(answer)
    return set()  # it needs a definition that is neither declared nor saved


def _recheck(answer: Answer) -> set[str]:
    goals = EXTREMA if isinstance(answer, Optimum) else STATUSES
    require(answer.goal in goals, "there is no such goal")
    claim, where = _statements(answer)
    if claim is None or where == "":
        note_missing("the claim" if claim is None else "the premise")
        return set()  # a Python function is not saved with its verdict
    with Run[Any]("verify") as run:
        query, example, in_scope = None, RunningTotals(), False
        if answer.example is not None:
            query, scope = example_of(answer)
            in_scope = _require_in_scope(run, query, scope) or _is_original(answer)
            outcome, _ = checked_outcome(query, scope, getattr(answer, "evidence", None))
            example.record(outcome, scope)
        if isinstance(answer, Optimum):
            attained, exhausted = _require_optimum(answer, example)
        else:
            attained, exhausted = _require_verdict(answer, example)
        proved = {attained} if in_scope else set()
        if answer.proof is not None:
            query = _query(answer, answer.proof.ranges, answer.symmetries)
            require(answer.ranges in (None, query.ranges), "the proof is about another scope")
            _require_exhausted(run, answer, query, example)
            proved.add(exhausted)
    if query is not None:
        _require_wording(answer, query)
    return proved


def recomputed(verdict: Verdict) -> set[str]:
    """The parts of the claim whose values on the example do not follow from the checkers."""
    if verdict.example is None:
        return set()
    functions = {"a Python function"} if verdict.claim is None or verdict.where == "" else set()
    claim, where = _statements(verdict)
    if claim is None or where == "":
        return functions
    with saved_definitions(verdict.evidence):
        return functions | checked_outcome(*example_of(verdict), verdict.evidence)[1]
    return functions


def _is_original(answer: Answer) -> bool:
    """Whether it comes straight from its search, neither saved nor changed."""
    return isinstance(getattr(answer, "_functions", None), Original)


def _statements(answer: Answer) -> tuple[Any, Any]:
    """The claim and the premise, each as text or, if it is still at hand, a Python function."""
    functions = getattr(answer, "_functions", {})
    return functions.get("claim", answer.claim), functions.get("where", answer.where)


def _query(
    answer: Answer, ranges: Mapping[str, Any], symmetries: Iterable[str] | None = None
) -> Query:
    claim, where = _statements(answer)
    others = {name: values for name, values in ranges.items() if name != answer.over}
    over = None if answer.over is None else ranges[answer.over]
    if answer.over is not None and over is None:
        # What else the iterator gave is not known, so it can back an example but not a proof.
        require(answer.proof is None, "an iterator has no proof")
        over = iter([answer.example])
    own = own_names_in_format_1(claim, where) if answer.own_names is None else answer.own_names
    query = read_query(answer.goal, claim, over, where, others, symmetries, strict=False, own=own)
    require(query.scope() == answer.scope, "the evidence is about another scope")
    require(query.over == answer.over, "the evidence is about another subject")
    return query


def example_of(answer: Answer) -> tuple[Query, Scope]:
    require(answer.ranges is not None, "the example comes without its scope")
    query = _query(answer, answer.ranges or {})
    given = answer.parameters | ({answer.over: answer.example} if answer.over else {})
    require(given.keys() == query.ranges.keys(), "the example is not of the names in the scope")
    scope = {name: given[name] for name in query.ranges}
    case = case_of(query, scope)
    require(
        same(case.example, answer.example) and same(case.parameters, answer.parameters),
        "the example is not the case that the parameters give",
    )
    return query, scope


def _require_verdict(verdict: Verdict, example: RunningTotals) -> tuple[str, str]:
    """Holds the fields to the example. Returns the names of what it and a proof would show."""
    with_example, without = STATUSES[verdict.goal]
    require(verdict.status in (with_example, without, "unknown"), "there is no such status")
    require(
        (verdict.status == with_example) == bool(example.hits) == (verdict.example is not None),
        "the example does not give this verdict",
    )
    if verdict.status == without:
        left_open = not verdict.finished or verdict.undefined or verdict.undecided
        require(not left_open, "a search that left cases open cannot give this verdict")
    require(verdict.minimality in (None, "local", "proved"), "there is no such minimality")
    require(example.hits or verdict.evidence is None, "there is evidence but no example")
    require(example.hits or verdict.minimality is None, "there is no example to be smallest")
    return "example", "exhaustion"


def _require_optimum(optimum: Optimum, example: RunningTotals) -> tuple[str, str]:
    """Holds the fields to the witness. Returns the sides that it and a proof would show."""
    require(optimum.quantity == EXTREMA[optimum.goal], "the goal has changed")
    require(optimum.checker is None, "an optimum has no checker")
    require(optimum.arguments.keys() == {"expression"}, "the arguments have changed")
    if optimum.claim is not None:
        title = " ".join(optimum.claim.split())
        require(optimum.arguments["expression"] == title, "the expression has changed")
    require(same(optimum.witness, optimum.example), "the witness is not the example")
    low, high = _maximized_bounds(optimum)
    require(low <= high, "the bounds cross")
    if optimum.example is not None:
        require(example.best, "the witness has no value, or does not meet the premise")
        require(low <= ends(example.bound)[0] <= high, f"the witness does not attain {optimum!r}")
    return ("lower", "upper") if optimum.goal == "maximize" else ("upper", "lower")


def _maximized_bounds(optimum: Optimum) -> tuple[Any, Any]:
    """The totals of a search for a minimum hold negated values."""
    if optimum.goal == "maximize":
        return optimum.lower, optimum.upper
    return -optimum.upper, -optimum.lower


def _require_wording(answer: Answer, query: Query) -> None:
    """The summary is what gets printed, so it must open by stating what the fields do."""
    if isinstance(answer, Optimum):
        lower, upper = answer.lower, answer.upper
        true = [bound_text(answer.goal, lower, upper)]
        if answer.exact:
            true.append(value_text(lower, upper))
        openings = (optimum_opening(query, value) for value in true)
        agrees = any(answer.summary.startswith((f"{x}.", f"{x}, attained by ")) for x in openings)
    else:
        opening = verdict_opening(query, answer.status)
        agrees = answer.summary.startswith(opening) and (
            answer.minimality == "proved" or not answer.summary.startswith(f"{opening} A smallest")
        )
    require(agrees, "the summary states something other than the fields do")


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
    unsaved = [name for name, values in query.ranges.items() if isinstance(values, Unsaved)]
    note_missing(*(f"the range of {name}" for name in unsaved))
    return not unsaved


def _has(run: Run[Any], values: Any, value: object, earlier: Scope) -> bool:
    if isinstance(values, range):
        return type(value) is int and value in values
    if isinstance(values, Space):
        return values.admits(value, earlier)
    for member in values if isinstance(values, tuple) else values.for_case(earlier):
        run.tick()
        if same(member, value):
            return True
    return False


def _require_exhausted(run: Run[Any], answer: Answer, query: Query, example: RunningTotals) -> None:
    assert answer.proof is not None
    reduces = query.is_unbounded
    if reduces:
        try:
            query = reduction(run, query, to_beat(query, example)).query
        except NoReduction as error:
            raise CertificateError(f"no finite search settles this, since {error}") from None
    totals = _set_aside(run, query, answer.proof.stages)
    totals.merge(example)
    # The reduced space only has room to beat the example, so it bounds no larger value.
    unbeaten = not reduces or to_beat(query, totals) == to_beat(query, example)
    require(unbeaten, "the proof has a better case than the example")
    require(settles(query, totals.frozen()), "the proof leaves out an open case, or every case")
    if isinstance(answer, Optimum):
        low, high = _maximized_bounds(answer)
        best = ends(totals.bound)[1]
        require(best <= high, "the proof leaves out a better case")
        require(low <= best, "the proof shows that the bound is not attained")


def _set_aside(
    run: Run[Any], query: Query, proofs: tuple[StageProof | TableProof, ...]
) -> RunningTotals:
    """Evaluate the classes that the proofs set aside, and check that no other is in question."""
    evaluator, totals = CaseEvaluator(query), RunningTotals()
    require(0 < len(proofs) == len(query.stages), "there is not one proof for each stage")
    for stage, given in zip(query.stages, proofs):
        if isinstance(given, TableProof):
            table_search.require_proof(run, query, stage, given, totals)
            continue
        excluded, proof = given
        require(fits(query, stage, MAX_POOL), "this scope has no formula")
        for members in excluded:
            classes = {}
            for (name, pool), places in zip(stage.items(), members, strict=True):
                valid = list(places) == sorted(set(places) & set(range(pool.function_count)))
                require(valid and len(places) in pool.sizes, "an excluded class is out of scope")
                classes[name] = pool.take(list(places))
            for scope in query.scopes(classes):
                totals.record(evaluator.outcome(scope), scope)
        arguments = run, query, stage, excluded, to_beat(query, totals)
        try:
            require_refutation(final_formula(*arguments), proof)
        except CertificateError:
            # Release 0.2.0 had no encoding for these. Its formula has more models, so it will do.
            unencoded = {"is_ample", "threshold_dimension"}
            require_refutation(final_formula(*arguments, unencoded=unencoded), proof)
    return totals


def proves_minimality(verdict: Verdict, timeout: float | None) -> bool:
    """Whether the example, which is verified, is as small as the verdict says.

    There is no certificate for that, so the smaller cases are searched again. Raises
    ``CertificateError`` if one of them is an example.
    """
    if _is_original(verdict):
        return True
    with saved_definitions(None):  # the saved tables are of the example alone
        return _proves_minimality(verdict, timeout)
    return False


def _proves_minimality(verdict: Verdict, timeout: float | None) -> bool:
    query, scope = example_of(verdict)
    try:
        if verdict.minimality == "local":
            require(query.can_shrink, "an example in this scope is not shrunk")
            examples = [scope]
            with Run[Any]("verify", timeout) as run:
                minimal = shrink(run, query, examples)
            require(examples[0] is scope, "a point or a function can be dropped from the example")
            return minimal
        require(query.is_ordered, "the cases of this scope are not ordered by size")
        if query.leader not in query.varying:
            return True
        # No stage is to be refused, or left to a method that proves nothing.
        exact = Options(timeout=math.inf, known_examples=False)
        again = run_steps(query, exact, plan(query, exact), timeout)
    except (Stop, TooLarge):
        return False
    if not again.totals.hits:
        return False
    least = _rank(query, again.totals.hits[0])
    require(_rank(query, scope) <= least, "there is a smaller example")
    return again.minimality == "proved"


def _rank(query: Query, scope: Scope) -> tuple[list[int], int]:
    """The order of a search: by the points of each class in turn, then by functions in all."""
    sizes = [smallness(scope[name]) for name in query.staged or [str(query.leader)]]
    return [points for points, _ in sizes], sum(functions for _, functions in sizes)
