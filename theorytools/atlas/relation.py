"""A stated relation between two parameters, and what a search finds about it."""

from dataclasses import dataclass
from typing import Any

from ..claims import spaces
from ..claims.search.entry_points import check, minimize
from ..claims.search.verdicts import Optimum, Verdict
from ..core.function_class import FunctionClass
from . import census
from .parameter_list import parameters

_SIGNS = {"larger": ">=", "equivalence": "=="}
_SCALED = {
    "larger_c": ("{b}", "{b} > 0"),
    "sqrt": ("sqrt({b})", "{b} > 0"),
    "log": ("log2({b})", "{b} > 1"),
    "inv_log": ("{b}/log2(points)", "points > 1 and {b} > 0"),
}
"""For each kind that hides a constant: what the constant multiplies, and when that is positive."""


@dataclass(frozen=True)
class Finding:
    """What ``Relation.examine`` found.

    Attributes
    ----------
    status
        "false", as literally stated under our reading of the names; else "theorem", if the relation
        has a source; else "searched", if it is true as far as the search went; else "unknown".
    example
        The counterexample, or the class that allows no larger constant.
    constant
        If one is hidden, the largest that fits all the classes tried. The true one may be smaller.
    evidence
        The verdict or the optimum, which has the scope and ``verify()``.
    """

    status: str
    example: FunctionClass | None
    constant: Any
    evidence: Verdict | Optimum


@dataclass(frozen=True)
class Relation:
    """``number``, ``kind`` and the two names are the database's. Only a theorem has a ``source``.

    >>> tt.atlas.relations[126].claim
    'threshold >= c*(log2(ldim))'
    """

    number: int
    first: str
    kind: str
    second: str
    source: str | None = None

    @property
    def has_constant(self) -> bool:
        return self.kind in _SCALED

    @property
    def claim(self) -> str:
        """As claim text, with ``c`` for a hidden constant."""
        if self.has_constant:
            return f"{parameters[self.first]} >= c*({self._scaled()[0]})"
        return f"{parameters[self.first]} {_SIGNS[self.kind]} {parameters[self.second]}"

    @property
    def where(self) -> str | None:
        """If a constant is hidden, the classes on which it multiplies a positive number."""
        # With one function every such term is 0, or is undefined.
        return f"size > 1 and {self._scaled()[1]}" if self.has_constant else None

    def _scaled(self) -> list[str]:
        return [form.format(b=parameters[self.second]) for form in _SCALED[self.kind]]

    def examine(self, max_points: int = 4) -> Finding:
        """Try every class on at most so many points, and then those that the census suggests."""
        space = spaces.classes(max_points=max_points)
        if self.has_constant:
            ratio = f"{parameters[self.first]}/({self._scaled()[0]})"
            swept = minimize(ratio, space, self.where).example
            stored = [F for F, _ in census.examples(census.names_in(ratio))]
            best = minimize(ratio, stored if swept is None else [swept, *stored], self.where)
            status = self._status(best.value == 0, best.value is not None)
            return Finding(status, best.example, best.value, best)
        verdict = check(self.claim, space)
        F = None if verdict.status == "refuted" else census.lookup(f"not {self.claim}", True)
        if F is not None:
            verdict = check(self.claim, F)
        status = self._status(verdict.status == "refuted", verdict.status == "holds")
        return Finding(status, verdict.counterexample, None, verdict)

    def _status(self, failed: bool, survived: bool) -> str:
        if failed:
            return "false"
        return "theorem" if self.source else "searched" if survived else "unknown"
