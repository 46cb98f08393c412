"""The answers of the searches, with their scope and their evidence."""

from __future__ import annotations

import math
import textwrap
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NoReturn

from ...core.errors import readable
from ...core.function_class import FunctionClass
from ...core.hooks import hook, load
from ...core.interval import Interval
from ...core.problem import LearningProblem
from ...core.records import HasStatus, Record
from ...core.result import Result, Verifiable

MOST_SHOWN = 8
"""How many of the quantities of an example are printed or drawn."""

Members = tuple[tuple[int, ...], ...]
"""For each class of a case, the places of its functions in its pool."""

StageProof = tuple[tuple[Members, ...], str]
"""The classes that were evaluated one by one, and a refutation of the formula for all others."""


@dataclass(frozen=True)
class Case(Record):
    """``example`` is the class or problem, or a dict if there are several or none."""

    example: Any
    parameters: dict[str, Any] = field(hash=False)


@dataclass(frozen=True)
class Slack(Record):
    """The least slack of one inequality, a case that has it, and how many cases have none."""

    inequality: str
    least: Any
    case: Case
    ties: int
    tight: tuple[Case, ...]


@dataclass(frozen=True)
class Comparison(Record):
    """One comparison of a claim or its premise: its text, and the values of its two sides."""

    left_text: str
    relation: str
    right_text: str
    left: Any
    right: Any
    is_true: bool

    def __str__(self) -> str:
        text = f"{self.left_text} {self.relation} {self.right_text}"
        values = f"{_value_text(self.left)} {self.relation} {_value_text(self.right)}"
        return f"{text} reads {values}, which is {'true' if self.is_true else 'false'}"


@dataclass(frozen=True)
class Evidence(Record):
    """Why a case is an example.

    Attributes
    ----------
    quantities
        By its text in the claim or the premise, the result of each quantity on the example, with
        the witness and the proof that there was time for.
    comparisons
        Those outside any quantifier, if the values of both sides are known.
    """

    quantities: dict[str, Result[Any]] = field(hash=False)
    comparisons: tuple[Comparison, ...]

    def __str__(self) -> str:
        values = [bounds_text(*item) for item in islice(self.quantities.items(), MOST_SHOWN)]
        if len(self.quantities) > MOST_SHOWN:
            values.append(f"{len(self.quantities) - MOST_SHOWN:,} more values")
        sentences = [f"Here {', '.join(values)}."] if values else []
        for c in self.comparisons:
            sides = (c.left_text, c.left), (c.right_text, c.right)
            # Where each side is a number or a quantity, the values above say it all.
            if not all(text in (*self.quantities, _value_text(value)) for text, value in sides):
                sentences.append(f"The comparison {c}.")
        return " ".join(sentences)


def _value_text(value: Any) -> str:
    return str(value) if isinstance(value, Interval) else readable(value)


def bounds_text(text: str, result: Result[Any]) -> str:
    """As in ``ldim = 2``, ``ldim >= 2`` or ``2 <= ldim <= 3``."""
    if not result.exact and result.upper == math.inf:
        return f"{text} >= {readable(result.lower)}"
    if not result.exact and result.lower == -math.inf:
        return f"{text} <= {readable(result.upper)}"
    if not result.exact:
        return f"{readable(result.lower)} <= {text} <= {readable(result.upper)}"
    value = result.value
    return f"{text} {'in' if isinstance(value, Interval) else '='} {_value_text(value)}"


@dataclass(frozen=True)
class BoxProof(Record):
    """A refutation of one table's formula, with these lemmas and without these classes."""

    attempt: int
    lemmas: tuple[tuple[int, tuple[int, ...]], ...]
    excluded: tuple[Any, ...]
    lines: str


@dataclass(frozen=True)
class TableProof(Record):
    """The classes that show an optimum or a premise to be met, and a proof for each box."""

    cases: tuple[Any, ...]
    boxes: tuple[BoxProof, ...]


@dataclass(frozen=True)
class Exhaustion(Record):
    """Evidence that no case is a hit: a proof for each number of points."""

    ranges: dict[str, Any] = field(hash=False)
    stages: tuple[StageProof | TableProof, ...] = field(repr=False)

    def line_count(self) -> int:
        proofs = [
            [box.lines for box in stage.boxes] if isinstance(stage, TableProof) else [stage[1]]
            for stage in self.stages
        ]
        return sum(proof.count("\n") + 1 for stage in proofs for proof in stage)


@dataclass(frozen=True)
class Unsaved(Record):
    """In the place of a range that Python code computes, which no file can hold."""

    description: str
    kind: str

    def for_case(self, case: Any) -> NoReturn:
        raise ValueError(f"{self.description} was not saved; pass the range itself")

    def __str__(self) -> str:
        return self.description


@dataclass(frozen=True, repr=False, kw_only=True)
class Finding(Record, Verifiable):
    """What a search was asked and what it did.

    Attributes
    ----------
    claim, where
        As text, or None for a Python function.
    scope
        The ranges, in words.
    example, parameters
        The case that was found, if any. ``parameters`` has every name but that of ``over``.
    ranges
        If there is such a case, the range of each name, to which ``verify`` holds it. That of an
        iterator is None.
    finished
        Whether it came to its end, rather than running out of time or of steps.
    checked, met, undefined, undecided
        How many cases were evaluated, met the premise, had no value, and could not be settled.
        Cases that a symmetry or the SAT solver ruled out are not counted.
    symmetries
        Those under which cases were skipped.
    summary
        A paragraph that says what was and was not searched.
    own_names
        The names in the claim and the premise that meant your own definitions. ``verify`` gives
        any other its built-in meaning. It is None in a file of format 1.
    """

    goal: str
    claim: str | None
    where: str | None
    scope: str
    over: str | None
    example: Any = field(hash=False)
    parameters: dict[str, Any] = field(hash=False)
    ranges: dict[str, Any] | None = field(default=None, hash=False)
    finished: bool = True
    checked: int
    met: int
    undefined: int
    undecided: int
    symmetries: frozenset[str]
    summary: str
    own_names: tuple[str, ...] | None = ()

    def __str__(self) -> str:
        paragraphs = self.summary.split("\n")
        if why := str(getattr(self, "evidence", None) or ""):
            paragraphs.append(why)
        return "\n".join(
            part if part.startswith(" ") else textwrap.fill(part, 88, break_on_hyphens=False)
            for part in paragraphs
        )

    def _verify(self) -> set[str]:
        return set(load("claims.search.rechecking").recheck(self))


@dataclass(frozen=True, repr=False, kw_only=True, eq=False)
class Verdict(HasStatus, Finding):
    """The answer of ``check`` or ``find``. It refuses ``bool``, since it has three values.

    ``verify()`` returns what it rechecked, out of "example" and "exhaustion".

    Attributes
    ----------
    status
        "refuted", "holds" or "unknown" from ``check``; "found", "none" or "unknown" from ``find``.
    minimality
        "proved" if nothing smaller in the scope is an example, "local" if dropping any one point
        or function spoils this one, and else None.
    slacks
        For each inequality that the claim asserts, how near it came to failing.
    unmeasured
        How many cases ``slacks`` leaves out, since a slack was too costly or too vague to find.
    proof
        With ``certify=True``, the evidence for "holds" or "none" if the SAT solver could give any.
    evidence
        For an example, the value of each quantity with its witness and proof. It gets two seconds.
        With ``certify=True`` the sides that the claim needs get what is left of the timeout.
    """

    status: str
    minimality: str | None
    slacks: tuple[Slack, ...]
    proof: Exhaustion | None
    unmeasured: int = 0
    evidence: Evidence | None = field(default=None, compare=False)

    @property
    def counterexample(self) -> Any:
        return self.example if self.status == "refuted" else None

    @property
    def tight(self) -> tuple[Case, ...]:
        """The first few equality cases of each inequality."""
        return tuple(case for slack in self.slacks for case in slack.tight)

    @property
    def _states_minimality(self) -> bool:
        """To be the smallest of one given class or problem is no statement."""
        case = self.parameters | {self.over: self.example}
        return self.minimality is not None and any(
            isinstance(case.get(name), FunctionClass | LearningProblem)
            and not (isinstance(values, tuple) and len(values) == 1)
            for name, values in (self.ranges or {}).items()
        )

    def explain(self) -> str:
        """The verdict as text, with the example's table and the witness of each quantity."""
        return str(hook("text")(self))

    def recomputed(self) -> set[str]:
        """The quantities of the example that ``verify`` has to search for again.

        They have no checker, or no certificate for the side that matters. If there are none, the
        example rests on the checkers alone.
        """
        return set(load("claims.search.rechecking").recomputed(self))

    def unproved(self, proved: set[str], timeout: float | None = None) -> set[str]:
        """What this states beyond ``proved``, which is what ``verify()`` returned.

        That is some of "example", "exhaustion" and "minimality". Minimality has no certificate,
        so the smaller cases are searched again, for at most ``timeout`` seconds. If one of them
        is an example, this raises ``CertificateError``.
        """
        if self.status == "unknown":
            return set()
        if self.example is None:
            return {"exhaustion"} - proved
        if "example" not in proved:
            return {"example", "minimality"} if self._states_minimality else {"example"}
        rechecking = load("claims.search.rechecking")
        if not self._states_minimality or rechecking.proves_minimality(self, timeout):
            return set()
        return {"minimality"}

    def __repr__(self) -> str:
        return f"<Verdict: {self.status}: {self.claim or 'a Python function'}>"


@dataclass(frozen=True, repr=False, kw_only=True, eq=False)
class Optimum(Finding, Result[Any]):
    """The ``Result`` of ``maximize`` or ``minimize``. Its ``witness`` is the best ``example``."""

    __eq__, __hash__ = Result.__eq__, Result.__hash__  # not those of ``Finding``

    def unproved(self, proved: set[str], timeout: float | None = None) -> set[str]:
        """The bounds that this states beyond ``proved``, which is what ``verify()`` returned."""
        stated = {"lower": self.lower != -math.inf, "upper": self.upper != math.inf}
        return {side for side in stated if stated[side]} - proved

    def __repr__(self) -> str:
        return Result.__repr__(self)
