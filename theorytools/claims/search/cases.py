"""Evaluating a query on one case: its premise, its claim, and the slack of each inequality."""

from __future__ import annotations

import operator
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from ...core.errors import Undecided
from ...core.interval import Interval
from ...core.run import CURRENT, Run, Stop
from ..language import normal_form, reals
from ..language.evaluation import UNDEFINED, UNSETTLED, Evaluator, Scope
from ..language.syntax import Node, call, parse, show
from ..language.vocabulary import number
from .query import Query

# The verdict does not need a slack, and its values may cost far more than the comparison did. So
# it gets a ration of time: this much for the first of its inequality, and this for any other.
SLACK_SECONDS = (5.0, 1.0)
INEQUALITIES = {"<": 1, "<=": 1, ">": -1, ">=": -1}
"""The step with which to read the two sides so that the smaller comes first."""


class Outcome(NamedTuple):
    """``kind`` is "unmet" (the premise), "hit", "miss", "value", "entry" (of a table),
    "vector" (of a survey, with an ``Interval`` as its two ends), "undefined" or "undecided".

    A hit is a counterexample, or an example for ``find``. ``detail`` is the slack of each
    inequality for a miss, the value to be maximised, or the reason that there is no answer.
    A slack is None if it is neither 0 nor below the least so far, or if it is ``unmeasured``.
    """

    kind: str
    detail: Any = ()
    unmeasured: bool = False


def inequalities(node: Node) -> list[Node]:
    """The inequalities that a claim asserts outright."""
    if node.function in ("and", "all"):
        return [found for part in node.args for found in inequalities(part)]
    return [node] if node.function in INEQUALITIES else []


def inequality_texts(query: Query) -> list[str]:
    text = query.claim.text
    return [] if text is None else [show(node) for node in inequalities(parse(text))]


_LEAST = Node("name", "least slack")


class _Gap(NamedTuple):
    """The conditions that the slack of a true inequality is 0, and is below ``_LEAST``."""

    tie: Node
    closer: Node

    @classmethod
    def of(cls, inequality: Node) -> _Gap:
        small, large = inequality.args[:: INEQUALITIES[inequality.value]]
        return cls(call(">=", small, large), call("<", large, call("+", small, _LEAST)))


class CaseEvaluator(Evaluator):
    """Gives the ``Outcome`` of each case of one query."""

    def __init__(self, query: Query) -> None:
        super().__init__()
        self.query = query
        self._gaps = [_Gap.of(node) for node in inequalities(query.claim.node)]

    def outcome(self, scope: Scope, least: Mapping[int, Any] | None = None) -> Outcome:
        """``least`` has the least slack so far of each inequality. Without it none is measured."""
        query = self.query
        try:
            if query.where is not None and not self.truth(query.where.node, scope):
                return Outcome("unmet")
            if query.goal == "tabulate":
                return Outcome("entry", _entry(self.value(query.claim.node, scope)))
            if query.goal == "survey":
                values = map(number, self.value(query.claim.node, scope))
                vector = tuple(x.ends if isinstance(x, Interval) else x for x in values)
                return Outcome("vector", vector)
            if query.optimizes:
                value = number(self.value(query.claim.node, scope))
                reals.outward(value)  # one that cannot be written down is undecided
                return Outcome(
                    "value", reals.multiply(1 if query.goal == "maximize" else -1, value)
                )
            if self.truth(query.claim.node, scope) != (query.goal == "check"):
                return Outcome("hit")
        except UNSETTLED as error:
            return Outcome("undefined" if isinstance(error, UNDEFINED) else "undecided", str(error))
        if query.goal != "check" or least is None:
            return Outcome("miss")
        slacks: list[Any] = [None] * len(self._gaps)
        unmeasured = len(slacks)
        for place, gap in enumerate(self._gaps):
            with suppress(*UNSETTLED):
                if not self.is_open(gap.tie, scope):
                    slacks[place] = self._slack(gap, scope)
                else:
                    with rationed(SLACK_SECONDS[1 if place in least else 0]):
                        slacks[place] = self._notable_slack(gap, scope, least.get(place))
                unmeasured -= 1
        return Outcome("miss", slacks, unmeasured > 0)

    def _slack(self, gap: _Gap, scope: Scope) -> Any:
        small, large = (self.value(part, scope) for part in gap.tie.args)
        if isinstance(small, float) and isinstance(large, float) and small == large:
            return 0
        slack = reals.subtract(large, small)
        reals.outward(slack)  # one that cannot be written down is undecided
        return slack

    def _notable_slack(self, gap: _Gap, scope: Scope, least: Any) -> Any:
        if self.truth(gap.tie, scope):
            return 0
        if least is not None and not isinstance(least, Interval):
            with suppress(Undecided):
                if least == 0 or not self.truth(gap.closer, {**scope, _LEAST.value: least}):
                    return None
        return self._slack(gap, scope)


@contextmanager
def rationed(seconds: float) -> Iterator[None]:
    """Raises ``Undecided`` after so long, or after half of the time that the search has left."""
    whole = CURRENT.get() or Run()
    try:
        with Run[Any](whole.name, min(seconds, whole.remaining() / 2)):
            yield
    except Stop:
        raise Undecided("this was given up for lack of time") from None


def _entry(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_entry, value))
    if isinstance(value, normal_form.Real | Interval):
        raise TypeError(
            f"a table needs exact rational values, and one lies in {reals.outward(value)}; "
            "tabulate its floor, or a comparison"
        )
    return value


def is_below(a: Any, b: Any) -> bool:
    """Whether a's lower end is provably below b's."""
    if type(a) is int and type(b) is int:
        return a < b
    with suppress(Undecided):
        return reals.compare(
            operator.lt, *(x.lower if isinstance(x, Interval) else x for x in (a, b))
        )
    return False
