"""Searching for the proof of a relation between numbers, or for a point that refutes it."""

from __future__ import annotations

import math
import random
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import chain, product
from typing import TYPE_CHECKING, Any

from ..checkers.inequalities.steps import ProofStep
from ..claims.language.syntax import show
from ..core.errors import CertificateError
from ..core.numbers import Rational
from ..core.run import Run, Stop
from ..core.watchdog import before_deadline
from .proofs import Point, Proof, Question, rules_of
from .statements import (
    read_arguments,
)
from .translation import conjuncts_of

if TYPE_CHECKING:
    from .search import Search

# The values that are tried as counterexamples, the simplest first.
_SMALL = (1, 2, 0, 3, -1, 4, 5, -2, *range(6, 17))
_LARGE = (*range(17, 65), 100, 128, 256, 1000)
_HUGE = (*(10**power for power in (4, 6, 9, 12, 18, 40, 100)), -10, -1000, -(10**9))
_FRACTIONS = tuple(map(Fraction, ("1/2", "1/4", "3/2", "-1/2", "9/10", "1/10", "1e-3", "1e-9")))
_MOST_TERMS = 1000  # for a variable in a limit or a factorial, whose cost grows with its value


def prove(
    relation: object,
    assuming: object = None,
    whole: str | Iterable[object] = (),
    via: Iterable[object] = (),
    timeout: float | None = 30,
) -> Proof:
    """Whether a relation between numbers has a value and is true, wherever the assumptions are.

    "proved" comes from a checked certificate, and "refuted" from an exact evaluation at ``point``.

    Parameters
    ----------
    relation, assuming
        Text of the claim language or sympy relations; ``assuming`` may be a list of them. A letter
        that is called, as in ``f(i)``, is an arbitrary real function. ``e`` and ``pi`` are numbers.
        What a sympy symbol declares, such as ``positive`` or ``even``, is added to ``assuming``.
    whole
        The variables that are whole numbers, as in ``"n d"``. So are those in the limits of a sum,
        in a binomial coefficient or in a factorial, and sympy symbols declared as integers.
    via
        Expressions to put between the two sides. Each link of that chain is then proved.
    timeout
        Seconds, after which the status is "unknown".

    >>> prove("exp(x) <= 1 + x + x^2", assuming="x <= 1").verify()
    {'exhaustion'}
    >>> prove("n^2 <= 1000*n", assuming="n >= 1", whole="n").point
    {'n': 1001}
    """
    run: Run[Any] = Run("prove", timeout)
    question = Question(run, read_arguments(relation, assuming, whole, via))
    try:
        # Some steps, such as the isolation of roots, never look at the clock.
        return before_deadline(run, lambda: answer(question))
    except Stop:
        return replace(question.unknown, reason="time ran out")


def answer(question: Question) -> Proof:
    """Tries the cheap things first: small points, short proofs, distant points, long proofs."""
    from .refutation import least_slack, near_roots
    from .search import MOST_DISCREPANCIES, Search

    if (refuted := question.refute(_points(question, (*_SMALL, *_FRACTIONS[:4]), 60))) is not None:
        return refuted
    search = Search(question.run)
    if search.is_contradictory(question.goal()):
        return replace(question.unknown, reason="the assumptions contradict each other")
    goals = []
    for part in conjuncts_of(question.claim):
        with suppress(CertificateError):
            goals.append(question.goal(part))
    if (refuted := question.refute(_completed(question, map(near_roots, goals)))) is not None:
        return refuted
    steps: list[ProofStep | None] = []
    # Distant points are tried after one pass, or after two if they need long sums.
    early = int(bool(question.counting))
    for spare in range(MOST_DISCREPANCIES + 1):
        search.run = Run("prove", question.run.remaining() * (1 if spare > early else 1 / 2))
        with search.run, suppress(Stop):
            _extend(question, steps, search, spare)
        if len(steps) == len(question.parts):
            question.check(steps)
            proved = replace(question.unknown, status="proved", rules=rules_of(steps))
            return replace(proved, certificate=tuple(steps))
        question.run.tick()
        if spare == early:
            listed = _points(question, (*_SMALL, *_FRACTIONS, *_LARGE, *_HUGE), 400)
            lowest = _completed(question, (least_slack(question.run, goal) for goal in goals))
            if (refuted := question.refute(chain(listed, lowest))) is not None:
                return refuted
    reason = search.obstacle or f"no rule proved {show(question.parts[len(steps)])}"
    return replace(question.unknown, reason=f"{reason}, and no point that was tried refutes it")


def _extend(question: Question, steps: list[ProofStep | None], search: Search, spare: int) -> None:
    """Add a step for each further part, until one is not proved."""
    for part in question.parts[len(steps) :]:
        try:
            step = search.start(question.goal(part), spare)
        except CertificateError as error:
            step, search.obstacle = None, str(error)
        if step is None and not question.is_true_constant(part):
            return
        steps.append(step)


def _completed(question: Question, found: Iterable[Iterable[Point]]) -> Iterator[Point]:
    """The points, with 1 for each variable that they leave out."""
    return ({x: point.get(x, 1) for x in question.variables} for some in found for point in some)


def _points(question: Question, values: Sequence[Rational], most: int) -> Iterator[Point]:
    """Every point with these values, or if there are too many, a seeded sample of ``most``."""
    ranges = []
    for name, is_whole in question.variables.items():
        limit = _MOST_TERMS if name in question.counting else math.inf
        allowed = (x for x in values if isinstance(x, int) or not is_whole)
        ranges.append([x for x in allowed if -limit <= x <= limit])
    if math.prod(map(len, ranges)) <= most:
        yield from (dict(zip(question.variables, point)) for point in product(*ranges))
        return
    rng = random.Random(0)
    for count in range(most):
        # The early points keep to the first values, so that a counterexample is simple.
        drawn = [rng.choice(choices[: 2 + len(choices) * count // most]) for choices in ranges]
        yield dict(zip(question.variables, drawn))
