"""What a search has seen: counts of cases, and the first few of each kind that is worth showing."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any, NamedTuple

from ...core.interval import Interval
from ..language import reals
from ..language.evaluation import Scope
from .cases import Outcome, is_below
from .query import Query

TIGHT_CASES = 10
"""How many equality cases are kept for each inequality. The rest are only counted."""

COUNTS = ("checked", "met", "undefined", "undecided", "unmeasured")


class Closest(NamedTuple):
    """How near one inequality came to failing: its least slack, and its cases of equality."""

    least: Any
    scope: Scope
    ties: int
    tight: tuple[Scope, ...]


@dataclass(frozen=True)
class Totals:
    """The cases that were evaluated. The counts mean what those of a ``Verdict`` do.

    Attributes
    ----------
    hits
        The counterexamples, or for ``find`` the examples.
    troubles
        The reason and the case, for the first "undefined" case and the first "undecided" one.
    closest
        By the place of each inequality in the claim.
    best, bound
        The largest proved value with its case, and the largest value, which may be an enclosure.
        A search for a minimum has the values negated.
    table
        For ``tabulate``, the number of cases with each value.
    """

    checked: int = 0
    met: int = 0
    undefined: int = 0
    undecided: int = 0
    unmeasured: int = 0
    hits: tuple[Scope, ...] = ()
    troubles: Mapping[str, tuple[str, Scope]] = field(default_factory=dict)
    closest: Mapping[int, Closest] = field(default_factory=dict)
    best: tuple[Any, Scope] | None = None
    bound: Any = None
    table: Mapping[Any, int] = field(default_factory=dict)


@dataclass
class RunningTotals:
    """``Totals`` while cases are being added. ``complete`` is false if time ran out in a chunk.

    ``firsts`` has, for a survey, the first case with each vector of values.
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
    firsts: dict[Any, Scope] = field(default_factory=dict)
    complete: bool = True

    @classmethod
    def after(cls, earlier: Totals) -> RunningTotals:
        totals = cls()
        totals.merge(earlier)
        return totals

    def frozen(self) -> Totals:
        return Totals(
            **{name: getattr(self, name) for name in COUNTS},
            hits=tuple(self.hits),
            troubles=MappingProxyType(dict(self.troubles)),
            closest=MappingProxyType(dict(self.closest)),
            best=self.best,
            bound=self.bound,
            table=MappingProxyType(dict(self.table)),
        )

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
            elif kind == "vector":
                self.firsts.setdefault(detail, scope)
            elif kind == "value":
                self._offer((detail, scope), detail)
            else:
                for place, slack in enumerate(detail):
                    if isinstance(slack, int) and slack == 0:
                        self._approach(place, Closest(0, scope, count, (scope,)))
                    elif slack is not None:
                        self._approach(place, Closest(slack, scope, 0, ()))

    def _offer(self, best: tuple[Any, Scope], bound: Any) -> None:
        if self.best is None or is_below(self.best[0], best[0]):
            self.best = best
        self.bound = bound if self.bound is None else reals.larger(self.bound, bound)

    def _approach(self, place: int, new: Closest) -> None:
        old = self.closest.get(place)
        if old is None:
            self.closest[place] = new
        elif (nearer := is_below(new.least, old.least)) or new.ties:
            least, scope = new[:2] if nearer else old[:2]
            tight = (old.tight + new.tight)[:TIGHT_CASES]
            self.closest[place] = Closest(least, scope, old.ties + new.ties, tight)

    def merge(self, later: Totals | RunningTotals) -> bool:
        """Take in later cases. Returns whether they changed anything but the counts."""
        before = self._shown()
        for name in COUNTS:
            setattr(self, name, getattr(self, name) + getattr(later, name))
        self.hits += later.hits
        self.table.update(later.table)
        for vector, scope in later.firsts.items() if isinstance(later, RunningTotals) else ():
            self.firsts.setdefault(vector, scope)
        self.troubles = {**later.troubles, **self.troubles}
        for place, closest in later.closest.items():
            self._approach(place, closest)
        if later.best is not None:
            self._offer(later.best, later.bound)
        return self._shown() != before

    def _shown(self) -> list[Any]:
        closest = [(id(c.scope), len(c.tight)) for c in self.closest.values()]
        bound = self.bound.ends if isinstance(self.bound, Interval) else self.bound
        return [len(self.hits), len(self.troubles), closest, id(self.best), bound]


def to_beat(query: Query, totals: RunningTotals) -> Any:
    """The best value so far, or for an interval the end that is known to be reached."""
    if totals.best is None:
        return None
    value = totals.best[0].lower if isinstance(totals.best[0], Interval) else totals.best[0]
    return reals.multiply(1 if query.goal == "maximize" else -1, value)
