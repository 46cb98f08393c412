"""Turning what a search saw into a verdict, and into a paragraph."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Any

from ...core.function_class import FunctionClass
from ...core.interval import Interval
from ...core.problem import LearningProblem
from ...core.records import Record
from ..language import normal_form, reals
from ..language.evaluation import Scope
from ..wording import counted, sketch
from .cases import inequality_texts
from .query import Query, Stage
from .totals import RunningTotals
from .verdicts import Case, Exhaustion, Optimum, Slack, Unsaved, Verdict

_SYMMETRY_WORDS = {
    "labels": "permuting the labels at any point",
    "flip": "flipping the labels at any point",
    "reverse": "reversing the labels at all points",
}


@dataclass
class Progress:
    """``exhausted`` says that no case was left out. ``notes`` are sentences on what was done.

    ``symmetries`` are those that were used, and ``solved`` the stages that SAT settled.
    """

    totals: RunningTotals = field(default_factory=RunningTotals)
    exhausted: bool = False
    finished: bool = True
    minimality: str | None = None
    notes: list[str] = field(default_factory=list)
    proof: Exhaustion | None = None
    symmetries: frozenset[str] = frozenset()
    solved: list[Stage] = field(default_factory=list)


def case_of(query: Query, scope: Scope) -> Case:
    parameters = {name: value for name, value in scope.items() if name != query.over}
    subjects = [name for name in scope if query.kinds[name] in ("class", "problem")]
    if query.over is not None or len(subjects) == 1:
        return Case(scope[query.over or subjects[0]], parameters)
    return Case({name: scope[name] for name in subjects or scope}, parameters)


def _shared(query: Query, progress: Progress, scope: Scope | None) -> dict[str, Any]:
    case, totals = Case(None, {}) if scope is None else case_of(query, scope), progress.totals
    return {
        "goal": query.goal,
        "claim": query.claim.text,
        "where": None if query.where is None else query.where.text or "",
        "scope": query.scope(),
        "over": query.over,
        "example": case.example,
        "parameters": case.parameters,
        "ranges": None if scope is None else _saveable_ranges(query),
        "finished": progress.finished or bool(totals.hits),
        "checked": totals.checked,
        "met": totals.met,
        "undefined": totals.undefined,
        "undecided": totals.undecided,
        "symmetries": progress.symmetries,
    }


def _saveable_ranges(query: Query) -> dict[str, Any]:
    ranges = dict(query.ranges)
    for name in query.dependent:
        values = ranges[name]
        if not isinstance(values, Record) or callable(getattr(values, "sizes", None)):
            ranges[name] = Unsaved(str(values), query.kinds[name])
    return ranges if query.stream is None else ranges | {str(query.over): None}


def _with_functions(finding: Any, query: Query) -> Any:
    """Keep Python functions at hand for ``verify``. They are not fields, so are never saved."""
    nodes = {"claim": query.claim.node, "where": query.where and query.where.node}
    functions = {k: node.value for k, node in nodes.items() if node and node.form == "predicate"}
    object.__setattr__(finding, "_functions", Original(functions))
    return finding


class Original(dict[str, Any]):
    """The Python functions of a verdict as the search made it. No copy has them."""

    def __reduce__(self) -> Any:
        return dict, ()


def verdict_of(query: Query, progress: Progress) -> Verdict:
    totals, checking = progress.totals, query.goal == "check"
    settled = progress.exhausted and not totals.troubles and (totals.met > 0 or not checking)
    if totals.hits:
        status = "refuted" if checking else "found"
    else:
        status = "unknown" if not settled else "holds" if checking else "none"
    hit = totals.hits[0] if totals.hits else None
    slacks, sentences = [], [_headline(query, status)]
    if hit is None:
        sentences += _work(query, progress)
        if progress.exhausted and checking and not totals.met and not totals.troubles:
            sentences.append("No case met the premise." if query.where else "There is no case.")
        texts = inequality_texts(query)
        for place, closest in sorted(totals.closest.items()):
            tight = tuple(case_of(query, scope) for scope in closest.tight)
            least, case = reals.outward(closest.least), case_of(query, closest.scope)
            slacks.append(Slack(texts[place], least, case, closest.ties, tight))
            if closest.ties or not progress.solved:
                sentences.append(_slack(slacks[-1], _case(query, closest.scope, ", first for ")))
        if totals.unmeasured:
            left_out = counted(totals.unmeasured, "case")
            sentences.append(f"The slack was too costly or too vague to find in {left_out}.")
    elif shown := _case(query, hit):
        noun = "counterexample" if checking else "example"
        ranked = any(query.kinds[name] in ("class", "problem") for name in query.varying)
        lead = "A smallest" if progress.minimality == "proved" and ranked else "One"
        sentences.append(f"{lead} {noun} is {shown}.")
        if progress.minimality == "local":
            sentences.append("No point or function can be dropped, but a smaller one may exist.")
    verdict = Verdict(
        **_shared(query, progress, hit),
        summary=_paragraph(sentences, hit),
        status=status,
        minimality=progress.minimality if totals.hits else None,
        slacks=tuple(slacks),
        unmeasured=totals.unmeasured if hit is None else 0,
        proof=progress.proof if status in ("holds", "none") else None,
    )
    return _with_functions(verdict, query)


def optimum_of(query: Query, progress: Progress) -> Optimum:
    totals, largest = progress.totals, query.goal == "maximize"
    value, scope = totals.best or (-math.inf, None)
    closed = progress.exhausted and not totals.undecided and scope is not None
    low, high = ends(value)[0], ends(totals.bound if closed else math.inf)[1]
    enclosed = closed and low != high and (-math.inf < low and high < math.inf)
    lower, upper = (low, high) if largest else (-high, -low)
    subject = f"The {'maximum' if largest else 'minimum'} of {query.claim.title}{_over(query)}"
    if scope is None:
        sentences = [f"{subject} is unknown: no case was found to have a value."]
    else:
        shown = _number(Interval(lower, upper) if enclosed else lower if largest else upper)
        bound = "" if closed else "at least " if largest else "at most "
        attained = _case(query, scope, ", attained by ") if scope else ""
        sentences = [f"{subject} is {bound}{shown}{attained}."]
    shared = _shared(query, progress, scope)
    optimum = Optimum(
        quantity="maximum" if largest else "minimum",
        arguments={"expression": query.claim.title},
        lower=lower,
        upper=upper,
        witness=shared["example"],
        proof=progress.proof if closed else None,
        tolerance=upper - lower if enclosed else None,
        summary=_paragraph([*sentences, *_work(query, progress)], scope),
        **shared,
    )
    return _with_functions(optimum, query)


def ends(value: Any) -> tuple[Any, Any]:
    return (value, value) if isinstance(value, float) else normal_form.enclosure(value).ends


def _over(query: Query) -> str:
    premise = "" if query.where is None else f" whenever {query.where.title}"
    return (f" for {query.scope()}" if query.ranges else "") + premise


def _headline(query: Query, status: str) -> str:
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


def _work(query: Query, progress: Progress) -> list[str]:
    totals, symmetries = progress.totals, progress.symmetries
    moves = ["renaming the points"] * ("points" in symmetries)
    moves += [words for name, words in _SYMMETRY_WORDS.items() if name in symmetries][:1]
    count = (
        f"{counted(totals.checked, 'case')} {'was' if totals.checked == 1 else 'were'} evaluated"
    )

    if query.where is not None:
        count += f"; {totals.met:,} met the premise"
    sentences = list(progress.notes)
    if moves:
        sentences.append(f"It suffices to search up to {' and '.join(moves)}.")
    sentences += [count + "."] * (totals.checked > 0)
    for kind, (reason, scope) in totals.troubles.items():
        first = _case(query, scope, ", first for ")
        sentences.append(
            f"The value was {kind} in {counted(getattr(totals, kind), 'case')}{first} ({reason})."
        )
    return sentences


def _slack(slack: Slack, first: str) -> str:
    if slack.ties:
        return f"There is equality in {slack.inequality} in {slack.ties:,} of them{first}."
    return f"Among them the least slack in {slack.inequality} is {_number(slack.least)}{first}."


def _number(value: Any) -> str:
    parts: Any = value.ends if isinstance(value, Interval) else [value]
    if any(not isinstance(x, float) and abs(x) > 10**100 for x in parts):
        return "a number of more than 100 digits"
    if not isinstance(value, Interval | float) and value.denominator > 10**100:
        value = Interval.of(value)
    return f"in {value}" if isinstance(value, Interval) else str(value)


def _case(query: Query, scope: Scope, lead: str = "") -> str:
    """What tells a case from the others in its scope, if anything, after ``lead``."""
    names = query.varying
    parts = [f"{name} = " * (name != query.over) + sketch(scope[name]) for name in names]
    return lead * bool(parts) + " and ".join(parts)


def _is_subject(value: Any) -> bool:
    return isinstance(value, FunctionClass | LearningProblem)


def _paragraph(sentences: list[str], scope: Scope | None) -> str:
    """The classes of the case follow the sentences, as code to paste."""
    code = [
        f"\n    {name} = {value!r}" for name, value in (scope or {}).items() if _is_subject(value)
    ]
    return " ".join(filter(None, sentences)) + "".join(code)
