"""What a search has seen: counts of cases, and the first few of each kind that is worth showing."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from ...core.interval import Interval
from ..language import reals
from ..language.evaluation import Scope
from .cases import Outcome, is_below

TIGHT_CASES = 10


@dataclass
class Closest:
    """How near one inequality came to failing."""

    least: Any
    scope: Scope
    ties: int
    tight: list[Scope]


@dataclass
class RunningTotals:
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

    def merge(self, later: RunningTotals) -> bool:
        """Take in a later totals. Returns whether it changed anything but the counts."""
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
