"""Which linear inequalities follow from published statements.

The statements are those of ``tt.theorems`` and the atlas's relations with a source. Each is read
as linear inequalities between its non-linear parts, and a goal must be a non-negative combination
of them, which an exact linear program finds. No search of classes takes part.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from .. import atlas
from ..claims.language.binding import about_class
from ..claims.language.syntax import Node, call
from ..claims.search.cases import INEQUALITIES
from ..claims.spaces.kinds import ClassSpace
from ..core.labels import STAR, Label
from ..core.run import Run
from ..theorems.entry import OPEN, REFUTED
from ..theorems.library import entries
from .linear import Inequality, combined, linear_form, premises


class Source(NamedTuple):
    """A statement that a theorem rests on, where it is from, and its hypotheses if it has any."""

    claim: str
    source: str
    where: str | None = None

    def __str__(self) -> str:
        hypotheses = f" if {self.where}" if self.where else ""
        return f"{self.claim}{hypotheses} ({self.source})"


def resolved(claim: Any) -> Node:
    """Text about the class F, with its names resolved, so that two spellings compare equal."""
    return about_class(claim).node


def _statements(values: Sequence[Label], where: Node | None) -> Iterator[Source]:
    """Those whose hypotheses hold for every class with these values that meets the premise.

    An entry is taken to be about total classes with as many labels as its own space has.
    """
    if STAR in values:
        return
    premise = resolved(f"labels <= {len(values)}")
    if where is not None:
        premise = call("and", premise, where)
    for entry in entries():
        space = entry.over
        if entry.status in (OPEN, REFUTED) or entry.ranges or not isinstance(space, ClassSpace):
            continue
        fits = len(values) == len(space.values) and "over" not in entry.fixed
        if fits and (entry.where is None or _implies(premise, resolved(entry.where))):
            yield Source(entry.claim, entry.source, entry.where)
    if tuple(values) == (0, 1):
        for relation in atlas.relations.values():
            if relation.source and not relation.has_constant:
                yield Source(relation.claim, relation.source)


def _implies(premise: Node, hypothesis: Node) -> bool:
    """Whether that can be seen from their forms alone."""
    if hypothesis.function == "and":
        return all(_implies(premise, part) for part in hypothesis.args)
    return (
        premise == hypothesis
        or (premise.function == "and" and any(_implies(p, hypothesis) for p in premise.args))
        or (hypothesis.function == "or" and any(_implies(premise, h) for h in hypothesis.args))
    )


def _sides(claim: Node) -> Iterator[tuple[Node, Node]]:
    """Pairs (a, b) for which the claim asserts a <= b."""
    if claim.function == "and":
        for part in claim.args:
            yield from _sides(part)
    elif claim.function == "==" or claim.function in INEQUALITIES:
        for step in (1, -1) if claim.function == "==" else (INEQUALITIES[claim.value],):
            small, large = claim.args[::step]
            yield small, large
            if small.function == "max":
                yield from ((part, large) for part in small.args)
            if large.function == "min":
                yield from ((small, part) for part in large.args)


class Library:
    """What is published about some quantities, on classes with these values and this premise."""

    def __init__(
        self, quantities: Sequence[Node], values: Sequence[Label], where: Node | None
    ) -> None:
        atoms: dict[Node, int] = {}
        self._forms = [linear_form(node, atoms) for node in quantities]
        self._sources: dict[Inequality, Source] = {}
        for statement in _statements(values, where):
            for small, large in _sides(resolved(statement.claim)):
                form = combined((1, linear_form(small, atoms)), (-1, linear_form(large, atoms)))
                # Two names for one quantity give 0 <= 0, which is the source of nothing.
                if (fact := _at_most_zero(form)).terms:
                    self._sources.setdefault(fact, statement)
        self._facts = list(self._sources)

    def sources(self, run: Run[Any], inequality: Inequality) -> tuple[Source, ...] | None:
        """The statements that imply it, or None. It needs none if it is an identity."""
        form = combined(*((c, self._forms[i]) for i, c in inequality.terms))
        goal = _at_most_zero(combined((1, form), (-1, {None: inequality.bound})))
        if goal in self._sources:
            return (self._sources[goal],)
        if (used := premises(run, goal, self._facts)) is None:
            return None
        return tuple(dict.fromkeys(self._sources[self._facts[k]] for k in used))


def _at_most_zero(form: dict[Any, Any]) -> Inequality:
    return Inequality.of({i: c for i, c in form.items() if i is not None}, -form.get(None, 0))
