"""What each step of a search showed, and the one place where a verdict is derived from that.

A step vouches only for its own stages. "Holds" needs some step to have covered each stage, so a
step that is cut short, skipped or never planned can only make the answer "unknown".
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from .plan import Step
from .query import Query
from .totals import Totals
from .verdicts import Exhaustion, StageProof, TableProof


class Ending(Enum):
    COVERED = auto()
    """Every case of the step's stages was evaluated, or ruled out by a symmetry or a solver."""
    PARTIAL = auto()
    """It did all that it set out to do, which was less: it met an example, or tried only some."""
    TIMED_OUT = auto()
    GAVE_UP = auto()
    """It stopped at a limit of its own, or it is a search that has no end."""
    UNSUITABLE = auto()
    """The method cannot take these stages, so they are planned again."""


@dataclass(frozen=True)
class StepOutcome:
    """What one step showed.

    Attributes
    ----------
    totals
        Of every case evaluated so far, in this step and those before.
    minimality
        "proved" if, among the decided cases of its stages, no example is smaller than the one in
        ``totals``; "local" if no point or function can be dropped from that one.
    symmetries
        Those under which it skipped cases.
    note
        A sentence on what was done.
    """

    step: Step
    ending: Ending
    totals: Totals
    minimality: str | None = None
    symmetries: frozenset[str] = frozenset()
    proof: StageProof | TableProof | None = None
    note: str = ""


@dataclass(frozen=True)
class Conclusion:
    """What a whole search showed. Its fields mean what those of a ``Verdict`` do.

    Attributes
    ----------
    exhausted
        Every case in the scope was evaluated or ruled out. Some may have had no answer.
    settled
        Moreover, none of those stands in the way of "holds", "none", an optimum or a table.
    seconds_left
        Of the timeout, for the evidence of an example.
    note, reduced
        For a search of every finite class: what was done, and the finite query that settled it,
        whose steps are the ``outcomes``.
    """

    outcomes: tuple[StepOutcome, ...]
    totals: Totals
    status: str
    exhausted: bool
    settled: bool
    finished: bool
    minimality: str | None
    symmetries: frozenset[str]
    proof: Exhaustion | None
    seconds_left: float = math.inf
    note: str = ""
    reduced: Query | None = None


STATUSES = {"check": ("refuted", "holds"), "find": ("found", "none")}
"""For each goal that has a verdict: the status with an example, and with none in the scope."""


def conclude(query: Query, outcomes: Sequence[StepOutcome]) -> Conclusion:
    totals = outcomes[-1].totals if outcomes else Totals()
    covering = [outcome for outcome in outcomes if outcome.ending is Ending.COVERED]
    covered = {number for outcome in covering for number in outcome.step.numbers}
    exhausted = not query.is_unbounded and covered == set(range(len(query.stages)))
    settled = exhausted and settles(query, totals)

    with_example, without = STATUSES.get(query.goal, ("unknown", "unknown"))
    status = with_example if totals.hits else without if settled else "unknown"

    minimality = None
    for outcome in outcomes:
        if outcome.minimality == "local":
            minimality = "local"
        elif outcome.minimality == "proved" and query.is_ordered and not totals.undecided:
            earlier = range(outcome.step.numbers.start)
            minimality = "proved" if covered.issuperset(earlier) else None

    proofs = tuple(outcome.proof for outcome in covering if outcome.proof is not None)
    certified = settled and 0 < len(proofs) == len(query.stages)
    cut_short = any(o.ending in (Ending.TIMED_OUT, Ending.GAVE_UP) for o in outcomes)
    return Conclusion(
        outcomes=tuple(outcomes),
        totals=totals,
        status=status,
        exhausted=exhausted,
        settled=settled,
        finished=bool(totals.hits) or not cut_short,
        minimality=minimality,
        symmetries=frozenset().union(*(outcome.symmetries for outcome in outcomes)),
        proof=Exhaustion(query.ranges, proofs) if certified else None,
    )


def conclude_by_reduction(query: Query, reduced: Query, finite: Conclusion, why: str) -> Conclusion:
    """The conclusion over every class, which is that of a finite search that it reduces to."""
    proof = finite.proof and replace(finite.proof, ranges=query.ranges)
    return replace(finite, proof=proof, note=why, reduced=reduced)


def conclude_from_part(
    query: Query, totals: Totals, minimality: str | None, note: str
) -> Conclusion:
    """The conclusion over every class, after a search of only some."""
    status = STATUSES[query.goal][0] if totals.hits else "unknown"
    found = bool(totals.hits)
    return Conclusion(
        (), totals, status, False, False, found, minimality, frozenset(), None, note=note
    )


def settles(query: Query, totals: Totals) -> bool:
    """Whether these cases give an answer about the whole scope, if all others are ruled out."""
    if totals.hits or totals.undecided:
        return False
    if query.optimizes:
        return totals.best is not None  # an optimum is over the cases that have a value
    # A claim whose premise no case meets is not said to hold.
    return not totals.undefined and (totals.met > 0 or query.goal != "check")
