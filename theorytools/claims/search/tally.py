"""What a search has seen so far, and the judging of a single case."""

from __future__ import annotations

import operator
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...core.errors import Undecided
from ...core.interval import Interval
from ...core.run import CURRENT, Run, Stop
from ..language import normal_form, reals
from ..language.evaluation import UNDEFINED, UNSETTLED, Evaluator, Scope
from ..language.syntax import Node, call, parse, show
from ..language.vocabulary import number
from .question import Inquiry

TIGHT_CASES = 10
# For a slack that the verdict does not need: the first of its inequality, and any other.
SLACK_SECONDS = (5.0, 1.0)
INEQUALITIES = {"<": 1, "<=": 1, ">": -1, ">=": -1}


class Outcome(NamedTuple):
    """``kind`` is "unmet" (the premise), "hit", "miss", "value", "entry" (of a table),
    "undefined" or "undecided".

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


def inequality_texts(inquiry: Inquiry) -> list[str]:
    text = inquiry.claim.text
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


class Judge(Evaluator):
    def __init__(self, inquiry: Inquiry) -> None:
        super().__init__()
        self.inquiry = inquiry
        self._gaps = [_Gap.of(node) for node in inequalities(inquiry.claim.node)]

    def outcome(self, scope: Scope, least: Mapping[int, Any] | None = None) -> Outcome:
        """``least`` has the least slack so far of each inequality. Without it none is measured."""
        inquiry = self.inquiry
        try:
            if inquiry.where is not None and not self.truth(inquiry.where.node, scope):
                return Outcome("unmet")
            if inquiry.goal == "tabulate":
                return Outcome("entry", _entry(self.value(inquiry.claim.node, scope)))
            if inquiry.optimizes:
                value = number(self.value(inquiry.claim.node, scope))
                reals.outward(value)  # one that cannot be written down is undecided
                return Outcome(
                    "value", reals.multiply(1 if inquiry.goal == "maximize" else -1, value)
                )
            if self.truth(inquiry.claim.node, scope) != (inquiry.goal == "check"):
                return Outcome("hit")
        except UNSETTLED as error:
            return Outcome("undefined" if isinstance(error, UNDEFINED) else "undecided", str(error))
        if inquiry.goal != "check" or least is None:
            return Outcome("miss")
        slacks: list[Any] = [None] * len(self._gaps)
        unmeasured = len(slacks)
        for place, gap in enumerate(self._gaps):
            with suppress(*UNSETTLED):
                if not self.is_open(gap.tie, scope):
                    slacks[place] = self._slack(gap, scope)
                else:
                    with rationed(SLACK_SECONDS[place in least]):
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


@dataclass
class Closest:
    """How near one inequality came to failing."""

    least: Any
    scope: Scope
    ties: int
    tight: list[Scope]


@dataclass
class Tally:
    """Counts of cases, and the first few of each kind that is worth showing.

    ``best`` has the largest proved value, and ``bound`` is the largest value.
    ``complete`` is false once a case has been skipped for lack of time.
    """

    checked: int = 0
    met: int = 0
    undefined: int = 0
    undecided: int = 0
    unmeasured: int = 0
    hits: list[Scope] = field(default_factory=list)
    troubles: dict[str, tuple[str, Scope]] = field(default_factory=dict)
    closest: dict[int, Closest] = field(default_factory=dict)
    best: tuple[Any, Scope] | None = None
    bound: Any = None
    table: Counter[Any] = field(default_factory=Counter)
    complete: bool = True

    @property
    def least(self) -> dict[int, Any]:
        """The least slack of each inequality."""
        return {place: closest.least for place, closest in self.closest.items()}

    def record(self, outcome: Outcome, scope: Scope, count: int = 1) -> None:
        """Take in ``count`` cases with one outcome, of which ``scope`` is the first."""
        kind, detail, unmeasured = outcome
        self.unmeasured += count * unmeasured
        self.checked += count
        if kind in ("undefined", "undecided"):
            setattr(self, kind, getattr(self, kind) + count)
            self.troubles.setdefault(kind, (detail, scope))
        elif kind != "unmet":
            self.met += count
            if kind == "hit":
                self.hits.append(scope)
            elif kind == "entry":
                self.table[detail] += count
            elif kind == "value":
                self._offer((detail, scope), detail)
            else:
                for place, slack in enumerate(detail):
                    tie = isinstance(slack, int) and slack == 0
                    if slack is not None:
                        self._approach(place, Closest(slack, scope, count * tie, [scope] * tie))

    def _offer(self, best: tuple[Any, Scope], bound: Any) -> None:
        if self.best is None or is_below(self.best[0], best[0]):
            self.best = best
        self.bound = bound if self.bound is None else reals.larger(self.bound, bound)

    def _approach(self, place: int, new: Closest) -> None:
        old = self.closest.setdefault(place, Closest(new.least, new.scope, 0, []))
        if is_below(new.least, old.least):
            old.least, old.scope = new.least, new.scope
        old.ties += new.ties
        old.tight += new.tight[: TIGHT_CASES - len(old.tight)]

    def merge(self, later: Tally) -> bool:
        """Take in a later tally. Returns whether it changed anything but the counts."""
        before = self._shown()
        for name in COUNTS:
            setattr(self, name, getattr(self, name) + getattr(later, name))
        self.hits += later.hits
        self.table.update(later.table)
        self.troubles = later.troubles | self.troubles
        for place, closest in later.closest.items():
            self._approach(place, closest)
        if later.best is not None:
            self._offer(later.best, later.bound)
        self.complete &= later.complete
        return self._shown() != before

    def _shown(self) -> list[Any]:
        closest = [(id(c.scope), len(c.tight)) for c in self.closest.values()]
        bound = self.bound.ends if isinstance(self.bound, Interval) else self.bound
        return [len(self.hits), len(self.troubles), closest, id(self.best), bound]


COUNTS = ("checked", "met", "undefined", "undecided", "unmeasured")
