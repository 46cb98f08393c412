"""Wording the conclusion of a search, as a ``Verdict`` or an ``Optimum``. It decides nothing."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any, TypeVar

from ...core.function_class import FunctionClass
from ...core.interval import Interval
from ...core.problem import LearningProblem
from ...core.records import Record
from ..language import normal_form, reals
from ..language.evaluation import Scope
from ..language.names import own_names
from ..wording import counted, sketch, stage_text
from .cases import inequality_texts
from .evidence import evidence_for
from .outcomes import Conclusion, Ending
from .query import Query, Stage
from .totals import Totals
from .verdicts import Case, Optimum, Slack, Unsaved, Verdict

Answer = TypeVar("Answer", Verdict, Optimum)

EXTREMA = {"maximize": "maximum", "minimize": "minimum"}

# Each implies those after it, so only the first that was used is named.
_SYMMETRY_WORDS = {
    "labels": "permuting the labels at any point",
    "flip": "flipping the labels at any point",
    "reverse": "reversing the labels at all points",
}


def case_of(query: Query, scope: Scope) -> Case:
    parameters = {name: value for name, value in scope.items() if name != query.over}
    subjects = [name for name in scope if query.kinds[name] in ("class", "problem")]
    if query.over is not None or len(subjects) == 1:
        return Case(scope[query.over or subjects[0]], parameters)
    return Case({name: scope[name] for name in subjects or scope}, parameters)


def _shared(query: Query, conclusion: Conclusion, scope: Scope | None) -> dict[str, Any]:
    case, totals = Case(None, {}) if scope is None else case_of(query, scope), conclusion.totals
    return {
        "goal": query.goal,
        "claim": query.claim.text,
        "where": None if query.where is None else query.where.text or "",
        "scope": query.scope(),
        "over": query.over,
        "example": case.example,
        "parameters": case.parameters,
        "ranges": None if scope is None else _saveable_ranges(query),
        "finished": conclusion.finished,
        "checked": totals.checked,
        "met": totals.met,
        "undefined": totals.undefined,
        "undecided": totals.undecided,
        "symmetries": conclusion.symmetries,
        "proof": conclusion.proof,
        "own_names": own_names(*(statement.text for statement in query.statements)),
    }


def _saveable_ranges(query: Query) -> dict[str, Any]:
    ranges = dict(query.ranges)
    for name in query.dependent:
        values = ranges[name]
        if not isinstance(values, Record) or callable(getattr(values, "sizes", None)):
            ranges[name] = Unsaved(str(values), query.kinds[name])
    return ranges if query.stream is None else ranges | {str(query.over): None}


def _with_functions(finding: Answer, query: Query) -> Answer:
    """Keep Python functions at hand for ``verify``. They are not fields, so are never saved."""
    nodes = {"claim": query.claim.node, "where": query.where and query.where.node}
    functions = {k: node.value for k, node in nodes.items() if node and node.form == "predicate"}
    object.__setattr__(finding, "_functions", Original(functions))
    return finding


class Original(dict[str, Any]):
    """The Python functions of a verdict as the search made it. No copy has them."""

    def __reduce__(self) -> Any:
        return dict, ()


def verdict_of(query: Query, conclusion: Conclusion, certify: bool) -> Verdict:
    totals = conclusion.totals
    hit = totals.hits[0] if totals.hits else None
    slacks: tuple[Slack, ...] = ()
    evidence = None
    sentences = [verdict_opening(query, conclusion.status)]
    if hit is not None:
        sentences += _about_the_example(query, hit, conclusion.minimality)
        evidence = evidence_for(query, hit, conclusion.seconds_left, certify)
    else:
        sentences += _work(query, conclusion, certify)
        if conclusion.exhausted and not conclusion.settled and not totals.troubles:
            sentences.append("No case met the premise." if query.where else "There is no case.")
        slacks = _slacks(query, totals)
        sentences += _about_the_slacks(query, conclusion, slacks)
    verdict = Verdict(
        **_shared(query, conclusion, hit),
        summary=_paragraph(sentences, hit),
        status=conclusion.status,
        minimality=conclusion.minimality,
        slacks=slacks,
        unmeasured=totals.unmeasured if hit is None else 0,
        evidence=evidence,
    )
    return _with_functions(verdict, query)


def _about_the_example(query: Query, hit: Scope, minimality: str | None) -> Iterator[str]:
    if shown := _case(query, hit):
        noun = "counterexample" if query.goal == "check" else "example"
        ranked = any(query.kinds[name] in ("class", "problem") for name in query.varying)
        yield f"{'A smallest' if minimality == 'proved' and ranked else 'One'} {noun} is {shown}."
        if minimality == "local":
            yield "No point or function can be dropped, but a smaller one may exist."


def _slacks(query: Query, totals: Totals) -> tuple[Slack, ...]:
    texts, slacks = inequality_texts(query), []
    for place, (least, scope, ties, tight) in sorted(totals.closest.items()):
        cases = tuple(case_of(query, equal) for equal in tight)
        slacks.append(Slack(texts[place], reals.outward(least), case_of(query, scope), ties, cases))
    return tuple(slacks)


def _about_the_slacks(
    query: Query, conclusion: Conclusion, slacks: tuple[Slack, ...]
) -> Iterator[str]:
    totals = conclusion.totals
    for slack, place in zip(slacks, sorted(totals.closest)):
        first = _case(query, totals.closest[place].scope, ", first for ")
        if slack.ties:
            yield f"There is equality in {slack.inequality} in {slack.ties:,} of them{first}."
        elif not _solved(query, conclusion):  # a solver's few models say little about slack
            least = _number(slack.least)
            yield f"Among them the least slack in {slack.inequality} is {least}{first}."
    if totals.unmeasured:
        left_out = counted(totals.unmeasured, "case")
        yield f"The slack was too costly or too vague to find in {left_out}."


def optimum_of(query: Query, conclusion: Conclusion, certify: bool) -> Optimum:
    totals = conclusion.totals
    value, scope = totals.best or (-math.inf, None)
    low, high = ends(value)[0], ends(totals.bound)[1] if conclusion.settled else math.inf
    lower: Any
    upper: Any
    lower, upper = (low, high) if query.goal == "maximize" else (-high, -low)
    if scope is None:
        shown = "unknown: no case was found to have a value"
    elif conclusion.settled:
        shown = value_text(lower, upper)
    else:
        shown = bound_text(query.goal, lower, upper)
    attained = _case(query, scope, ", attained by ") if scope else ""
    opening = f"{optimum_opening(query, shown)}{attained}."
    shared = _shared(query, conclusion, scope)
    optimum = Optimum(
        quantity=EXTREMA[query.goal],
        arguments={"expression": query.claim.title},
        lower=lower,
        upper=upper,
        witness=shared["example"],
        tolerance=upper - lower if _encloses(lower, upper) else None,
        summary=_paragraph([opening, *_work(query, conclusion, certify)], scope),
        **shared,
    )
    return _with_functions(optimum, query)


def _encloses(lower: Any, upper: Any) -> bool:
    return bool(-math.inf < lower < upper < math.inf)


def optimum_opening(query: Query, value: str) -> str:
    """The statement of an optimum, without its full stop."""
    return f"The {EXTREMA[query.goal]} of {query.claim.title}{_over(query)} is {value}"


def value_text(lower: Any, upper: Any) -> str:
    return _number(Interval(lower, upper) if _encloses(lower, upper) else lower)


def bound_text(goal: str, lower: Any, upper: Any) -> str:
    """The side that an example shows."""
    return f"at least {_number(lower)}" if goal == "maximize" else f"at most {_number(upper)}"


def ends(value: Any) -> tuple[Any, Any]:
    return (value, value) if isinstance(value, float) else normal_form.enclosure(value).ends


def _over(query: Query) -> str:
    premise = "" if query.where is None else f" whenever {query.where.title}"
    return (f" for {query.scope()}" if query.ranges else "") + premise


def verdict_opening(query: Query, status: str) -> str:
    """The sentence that states a verdict."""
    title, over = query.claim.title, _over(query)
    claim = f"The claim {title} holds"
    if query.claim.text is None:
        claim = f"The claim given by {title} holds"
        title += " is true" if query.goal == "check" else " true"
    among = over.replace(" for ", " among ", 1).replace(" whenever ", " where ")
    if query.goal == "check":
        return {
            "holds": f"{claim}{over}.",
            "refuted": f"The claim that {title}{over} is false.",
            "unknown": f"It is unknown whether {title}{over}.",
        }[status]
    return {
        "found": f"There is a case with {title}{among}.",
        "none": f"There is no case with {title}{among}.",
        "unknown": f"It is unknown whether there is a case with {title}{among}.",
    }[status]


def _solved(query: Query, conclusion: Conclusion) -> list[Stage]:
    """The stages that a SAT solver covered."""
    return [
        stage
        for outcome in conclusion.outcomes
        if outcome.step.method in ("sat", "table") and outcome.ending is Ending.COVERED
        for stage in outcome.step.stages(conclusion.reduced or query)
    ]


def _work(query: Query, conclusion: Conclusion, certify: bool) -> Iterator[str]:
    """What was and was not searched."""
    totals, symmetries = conclusion.totals, conclusion.symmetries
    yield conclusion.note
    yield from (outcome.note for outcome in conclusion.outcomes)
    if solved := _solved(query, conclusion):
        others = "every case that was not evaluated among " if totals.checked else ""
        classes = "those classes" if conclusion.reduced else stage_text(*solved)
        yield f"A SAT solver ruled out {others}{classes}."
    if conclusion.outcomes and conclusion.outcomes[-1].ending is Ending.TIMED_OUT:
        yield "Time ran out before the whole scope was searched."
    if conclusion.proof is not None:
        yield f"Its proof has {counted(conclusion.proof.line_count(), 'line')}."
    elif certify and conclusion.exhausted:
        yield "There is no proof for the whole scope."

    moves = ["renaming the points"] if "points" in symmetries else []
    moves += [words for name, words in _SYMMETRY_WORDS.items() if name in symmetries][:1]
    if moves:
        yield f"It suffices to search up to {' and '.join(moves)}."
    if totals.checked:
        verb = "was" if totals.checked == 1 else "were"
        met = "" if query.where is None else f"; {totals.met:,} met the premise"
        yield f"{counted(totals.checked, 'case')} {verb} evaluated{met}."
    for kind, (reason, scope) in totals.troubles.items():
        count, first = counted(getattr(totals, kind), "case"), _case(query, scope, ", first for ")
        yield f"The value was {kind} in {count}{first} ({reason})."


def _number(value: Any) -> str:
    parts: Any = value.ends if isinstance(value, Interval) else [value]
    if any(not isinstance(x, float) and abs(x) > 10**100 for x in parts):
        return "a number of more than 100 digits"
    if not isinstance(value, Interval | float) and value.denominator > 10**100:
        value = Interval.of(value)
    return f"in {value}" if isinstance(value, Interval) else str(value)


def _case(query: Query, scope: Scope, lead: str = "") -> str:
    """What tells a case from the others in its scope, if anything, after ``lead``."""
    parts = [
        sketch(scope[name]) if name == query.over else f"{name} = {sketch(scope[name])}"
        for name in query.varying
    ]
    return lead + " and ".join(parts) if parts else ""


def _is_subject(value: Any) -> bool:
    return isinstance(value, FunctionClass | LearningProblem)


def _paragraph(sentences: list[str], scope: Scope | None) -> str:
    """The classes of the case follow the sentences, as code to paste."""
    code = [
        f"\n    {name} = {value!r}" for name, value in (scope or {}).items() if _is_subject(value)
    ]
    return " ".join(filter(None, sentences)) + "".join(code)
