"""The least or greatest constant for which an inequality holds, with a proof of each side."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from ..checkers.inequalities.enclosures import enclose
from ..checkers.inequalities.expressions import Expression, conjuncts, free
from ..checkers.inequalities.sharpness import Place, failure
from ..checkers.inequalities.steps import Goal, ProofStep, check_each
from ..checkers.inequalities.terms import Term
from ..claims.language.syntax import parse
from ..core.errors import CertificateError
from ..core.hooks import hook
from ..core.interval import Interval
from ..core.numbers import Rational
from ..core.records import HasStatus, Record
from ..core.result import Verifiable, require
from ..core.run import Run, Stop
from ..core.watchdog import before_deadline
from .proofs import Proof, Question
from .statements import read_arguments
from .translation import to_expression, to_relation, to_text


@dataclass(frozen=True, repr=False, eq=False)
class BestConstant(HasStatus, Record, Verifiable):
    """The answer of ``best_constant``.

    Attributes
    ----------
    claim, assuming, whole, constant
        The question, as text.
    least
        Whether the best constant is the least that works, and not the greatest.
    holds_at, steps
        A value for which the claim holds, as text, and the certificate of that. Or None.
    fails_beyond, place, failure_steps
        A value beyond which it always fails, or None; where it then fails; and the certificate.
    """

    claim: str
    assuming: str | None
    whole: tuple[str, ...]
    constant: str
    least: bool = True
    holds_at: str | None = None
    steps: ProofStep | None = None
    fails_beyond: str | None = None
    place: tuple[Any, ...] = ()
    failure_steps: tuple[ProofStep, ...] = ()

    example = None  # for the command line, which reads it of anything that has a status

    @property
    def status(self) -> str:
        """One of "exact", "enclosed" and "unknown"."""
        if self.holds_at is None or self.fails_beyond is None:
            return "unknown"
        return "exact" if self.holds_at == self.fails_beyond else "enclosed"

    @property
    def value(self) -> Rational | Interval:
        """The constant if it is exact and rational, and else an interval that contains it."""
        if self.holds_at is None or self.fails_beyond is None:
            raise ValueError("the best constant is unknown; print this for what was proved")
        ends = [x for e in (self.holds_at, self.fails_beyond) for x in enclose(_number(e), {})]
        return ends[0] if min(ends) == max(ends) else Interval(min(ends), max(ends))

    @property
    def scope(self) -> str:
        """What is claimed of the constant, and for which values of the variables."""
        proof = self._question().unknown
        others = replace(proof, real=tuple(x for x in proof.real if x != self.constant)).scope
        return f"{others}, where {self._summary()}"

    def _summary(self) -> str:
        best = f"the {'least' if self.least else 'greatest'} {self.constant}"
        if self.status == "exact":
            return f"{best} is {self.holds_at}"
        ends = [self.fails_beyond, self.holds_at][:: 1 if self.least else -1]
        bounds = [f"{word} {end}" for word, end in zip(("at least", "at most"), ends) if end]
        return f"{best} is {' and '.join(bounds) or 'unknown'}"

    def _question(self) -> Question:
        return Proof("unknown", self.claim, self.assuming, self.whole, ()).question()

    def goal(self) -> Goal:
        """The claim with all of its premises: none may be left out where it is shown to fail."""
        question = self._question()
        where = question.where
        premises = () if where is None else tuple(conjuncts(to_relation(where)))
        return question.goal(question.claim)._replace(premises=premises)

    def holding(self, value: str) -> Goal:
        """The claim at this value of the constant, which must meet the premises about it alone."""
        goal, c = self.goal(), self.constant
        own = [e for e in goal.premises if free(e) == {c}]
        others = tuple(e for e in goal.premises if e not in own)
        claim = ("and", *own, goal.claim) if own else goal.claim
        return Goal(goal.whole, others, claim).at(c, _number(value).expression)

    def failing(self, limit: str, place: Place) -> list[Goal]:
        beyond = "<" if self.least else ">", self.constant, _number(limit).expression
        return failure(self.goal(), self.constant, beyond, place)

    def _verify(self) -> set[str]:
        require(self.constant in self._question().unknown.real, "the constant is not a variable")
        require(self._question().unknown.whole == self.whole, "the variables have changed")
        if self.holds_at is not None:
            check_each([self.holding(self.holds_at)], [self.steps] if self.steps else [])
        if self.fails_beyond is not None:
            check_each(self.failing(self.fails_beyond, Place(*self.place)), self.failure_steps)
        return set() if self.status == "unknown" else {"exhaustion"}

    def latex(self, **options: Any) -> str:
        """The statement and its argument, as paragraphs and lists. It needs amsmath."""
        return str(hook("argument_latex")(self, **options))

    def __repr__(self) -> str:
        return f"<BestConstant: {self._summary()}>"

    def __str__(self) -> str:
        return "\n".join([f"{self.claim} for {self.scope}.", *hook("argument")(self)])


def _number(text: str) -> Term:
    e: Expression = to_expression(parse(text))
    require(not free(e), f"{text} is not a number")
    return Goal(frozenset(), (), ()).known.read(e)


def best_constant(
    relation: object,
    constant: object = "c",
    assuming: object = None,
    whole: str | Iterable[object] = (),
    timeout: float | None = 30,
) -> BestConstant:
    """The least constant for which an inequality holds, or the greatest if large ones fail.

    The other arguments are those of ``prove``. The answer is exact if the inequality is proved at
    some value, and shown to fail at every value beyond. Otherwise it is an enclosure, or unknown.

    >>> best_constant("exp(x) <= 1 + x + c*x^2", "c", assuming="x <= 1")
    <BestConstant: the least c is e - 2>
    """
    from .constant_search import improvements

    run: Run[Any] = Run("best_constant", timeout)
    proof = Question(run, read_arguments(relation, assuming, whole, ())).unknown
    if (c := str(constant)) not in proof.real:
        known = ", ".join(proof.real) or "none"
        raise ValueError(f"{c} is not a real variable of the claim, which has {known}")
    found = [BestConstant(proof.claim, proof.assuming, proof.whole, c)]
    try:
        goal = found[0].goal()
    except CertificateError as error:
        raise ValueError(f"{error}; state the claim and its premises by comparisons") from None
    if goal.claim[0] not in ("<=", ">=") or c not in free(goal.claim):
        raise ValueError(f"a best constant needs one inequality with <= or >= that has {c} in it")
    if mixed := [e for e in goal.premises if c in free(e) and free(e) != {c}]:
        raise ValueError(f"the premise {to_text(mixed[0])} ties {c} to a variable; leave it out")

    def search() -> None:
        for better in improvements(run, found[0]):
            better._verify()
            found.append(better)

    with suppress(Stop):
        before_deadline(run, search)
    return found[-1]
