"""What ``conjecture`` found: the standing of each inequality, and the order that they make."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import networkx as nx
import numpy as np

from .. import atlas
from ..claims.language.binding import as_text
from ..claims.language.syntax import Node
from ..claims.search.verdicts import Verdict
from ..claims.wording import counted, sketch
from ..core.errors import brief, readable
from ..core.function_class import FunctionClass
from ..core.hooks import Displayable
from ..display.blocks import Block, Caption, Network, Note
from .library import Source, resolved

THEOREM, CONJECTURE, REFUTED, UNKNOWN = "theorem", "conjecture", "refuted", "unknown"
STANDING = THEOREM, CONJECTURE

_MINIMALITY = {
    "proved": "No smaller class does so.",
    "over": "No smaller class of the space does so.",
    "local": "No point or function can be dropped from it.",
}


MOST_LINES = 8
"""Of a counterexample that is printed."""


def _filled(text: str, indent: str = "") -> str:
    return textwrap.fill(
        text, 88, subsequent_indent=indent, break_on_hyphens=False, break_long_words=False
    )


def class_text(F: FunctionClass) -> str:
    """Code for the class, with each function as a string if that gives the same class."""
    if len(text := repr(F)) > 80 and F.labels == (0, 1) and not F.is_partial:
        rows = ["".join(map(str, row)) for row in F]
        if FunctionClass(rows) == F:
            text = f"FunctionClass({rows!r})"
    return text


def _counterexample_text(F: FunctionClass) -> str:
    text = _filled(f"    F = {class_text(F)}", " " * 8) if F.codes.size <= 88 * MOST_LINES else ""
    if 0 < len(text.splitlines()) <= MOST_LINES:
        return text
    return "The class is too large to print. It is .counterexample, and --json has it in a shell."


def _only(domain: str | None) -> list[str]:
    return [] if domain is None else [f"This is only about {domain}."]


@dataclass(frozen=True, repr=False)
class Relation:
    """One inequality.

    Attributes
    ----------
    claim
        As text for ``tt.check``.
    status
        "theorem", "conjecture" or "refuted"; or "unknown", if no larger class could be tried.
    sources
        For a theorem, the published statements that imply it. If a quantity was too slow on a
        counterexample, those that bound it by one in ``values``.
    verdict
        For a theorem that one finite search settled for all classes, that search's verdict.
    scope, tried, points
        For a conjecture, the classes on which it was tried, how many were known beforehand, and the
        most points that any of them has.
    counterexample, values
        If it is refuted, a class and the value of each quantity on it.
    minimality
        "proved" if no class is smaller, by points and then by functions; "over" if none in that
        space is; "local" if no point or function can be dropped; and else None.
    tight
        Its equality cases in ``over``: a least class for each vector of values.
    domain
        The classes that ``status`` and ``minimality`` are about, or None for all with the values
        0 and 1.
    """

    claim: str
    status: str
    sources: tuple[Source, ...] = ()
    verdict: Verdict | None = field(default=None, compare=False)
    scope: str | None = None
    tried: int = 0
    points: int = 0
    counterexample: FunctionClass | None = None
    values: dict[str, Any] = field(default_factory=dict, compare=False)
    minimality: str | None = None
    tight: tuple[FunctionClass, ...] = ()
    domain: str | None = None

    @property
    def source(self) -> str | None:
        """Why it is a theorem, in words."""
        if self.status != THEOREM:
            return None
        if self.verdict is not None:
            return self.verdict.summary
        return "; ".join(map(str, self.sources)) or "arithmetic alone"

    @property
    def reason(self) -> str:
        """A paragraph on its source, its scope or its counterexample."""
        return " ".join([*_only(self.domain), self._evidence()])

    def _evidence(self) -> str:
        if self.status == THEOREM:
            return (
                str(self.source) if self.verdict is not None else f"It follows from {self.source}."
            )
        if self.status == REFUTED:
            values = ", ".join(f"{name} = {readable(x)}" for name, x in self.values.items())
            least = _MINIMALITY.get(self.minimality or "", "There may be a smaller one.")
            known = "".join(f", and {source}" for source in self.sources)
            return f"It fails on {sketch(self.counterexample)}, where {values}{known}. {least}"
        if self.status == UNKNOWN:
            return "It was decided on no larger class: time ran out, or a side had no value."
        widest = counted(self.points, "point")
        return f"We have no proof. It holds on {self.scope}. None of these has more than {widest}."

    def __str__(self) -> str:
        text = _filled(f"{self.claim}: {self.status}. {self.reason}")
        F = self.counterexample
        return text if F is None else f"{text}\n{_counterexample_text(F)}"

    def __repr__(self) -> str:
        return f"<Relation: {self.status}: {self.claim}>"

    def __bool__(self) -> bool:
        raise TypeError(f"a relation may be unproved, so compare its .status, here {self.status!r}")


@dataclass(frozen=True)
class Place:
    """Where one quantity lies among the others, on every class that was tried.

    ``below`` and ``above`` have the nearest, and ``further_below`` and ``further_above`` the rest.
    For each of these and of the equals, ``points`` has the most points of a class on which the
    relation was tried, or None if it is a theorem. There was no time to try the ``unknown`` ones.
    """

    name: str
    equal: tuple[str, ...]
    below: tuple[str, ...]
    above: tuple[str, ...]
    further_below: tuple[str, ...]
    further_above: tuple[str, ...]
    incomparable: tuple[str, ...]
    unknown: tuple[str, ...]
    points: Mapping[str, int | None] = field(hash=False)

    def _listed(self, names: Sequence[str]) -> str:
        # The line is not broken at a non-breaking space.
        return ", ".join(f"{name}\xa0[{self.points[name] or 'theorem'}]" for name in names)

    def __str__(self) -> str:
        rows = [
            ("equals", self.equal),
            ("is at least", self.below),
            ("  and also", self.further_below),
            ("is at most", self.above),
            ("  and also", self.further_above),
        ]
        lines = [f"On every class tried, {self.name}"]
        for words, names in rows:
            if names:
                lines.append(_filled(f"  {words} {self._listed(names)}", " " * 6))
        if not self.points:
            lines = [f"{self.name} has no neighbour."]
        if any(self.points.values()):
            lines.append(
                "[n] marks a conjecture, which was tried on some classes of up to n points."
            )
        if self.incomparable:
            lines.append(f"It is incomparable with {counted(len(self.incomparable), 'other')}.")
        if self.unknown:
            lines.append(_filled(f"It could not be compared with {', '.join(self.unknown)}."))
        return "\n".join(lines).replace("\xa0", " ")


@dataclass(frozen=True, repr=False, eq=False)
class Conjectures(Displayable):
    """The answer of ``conjecture``. ``R[a, b]`` is the ``Relation`` for ``a <= b``.

    Attributes
    ----------
    quantities
        The claim text of each, by name.
    pairs
        The relation for each ordered pair of names, or with a ``focus`` for each pair that has it.
    facets
        Those of the convex hull of the values on ``over``, whatever their status, and each equation
        of the hull as two inequalities. None if the hull was not found. If ``notes`` says that part
        of the space was left out, it is the hull of the rest.
    survivors
        The facets and the pairs that stand, without those that the rest imply. With a ``focus``,
        the pairs with its equals and its nearest neighbours.
    focus
        The name of the one quantity that was placed among the atlas's parameters, if any.
    notes
        What was left undone, in sentences.
    """

    quantities: Mapping[str, str]
    pairs: Mapping[tuple[str, str], Relation]
    facets: Sequence[Relation] | None
    survivors: Sequence[Relation]
    focus: str | None
    notes: tuple[str, ...]

    @property
    def inequalities(self) -> list[str]:
        """The survivors, as claim text."""
        return [relation.claim for relation in self.survivors]

    @cached_property
    def _nodes(self) -> dict[str, Node]:
        return {name: resolved(text) for name, text in self.quantities.items()}

    def _name(self, quantity: Any) -> str:
        if isinstance(quantity, str) and quantity in self.quantities:
            return quantity
        try:
            text = as_text(quantity)
            node = resolved(atlas.parameters.get(text, text) if text is quantity else text)
            return next(name for name, known in self._nodes.items() if known == node)
        except (StopIteration, TypeError, ValueError):
            known = ", ".join(self.quantities)
            raise KeyError(f"{brief(quantity)} was not compared; choose from {known}") from None

    def __getitem__(self, pair: tuple[Any, Any]) -> Relation:
        if not isinstance(pair, tuple) or len(pair) != 2:
            raise TypeError(f'the key is {brief(pair)}; give two quantities, as in R["vc", "ldim"]')
        a, b = map(self._name, pair)
        if a == b:
            return Relation(f"{self.quantities[a]} <= {self.quantities[a]}", THEOREM)
        if (a, b) not in self.pairs:
            raise KeyError(f"each was compared only with {self.focus}; give tt.conjecture a list")
        return self.pairs[a, b]

    def __iter__(self) -> Iterator[Relation]:
        return iter(self.pairs.values())

    def _order(self) -> nx.DiGraph:
        """The pairs that stand, but for any that would make a chain to a refuted one.

        There is such a chain if a quantity on it was too slow on the counterexample. One of its
        links is then false, and the least tried is left out.
        """
        numbers = {name: i for i, name in enumerate(self.quantities)}
        refuted, reaches = np.zeros((len(numbers),) * 2, bool), np.eye(len(numbers), dtype=bool)
        for (a, b), relation in self.pairs.items():
            refuted[numbers[a], numbers[b]] = relation.status == REFUTED
        order = nx.empty_graph(numbers, nx.DiGraph)
        standing = {pair: r for pair, r in self.pairs.items() if r.status in STANDING}
        for a, b in sorted(
            standing, key=lambda p: (standing[p].status != THEOREM, -standing[p].tried)
        ):
            implied = np.outer(reaches[:, numbers[a]], reaches[numbers[b]])
            if not (implied & refuted).any():
                reaches |= implied
                order.add_edge(a, b)
        return order

    @cached_property
    def hasse(self) -> nx.DiGraph:
        """The Hasse diagram of the pairs that stand, with an edge from the smaller to the larger.

        A node is a tuple of the names that were equal on every class tried. An edge has its
        ``relation``, which is a theorem if one joins those nodes.
        """
        order = self._order()
        condensed, diagram = nx.condensation(order), nx.DiGraph()
        groups: dict[int, tuple[str, ...]] = {}
        for name in self.quantities:
            group = condensed.graph["mapping"][name]
            groups[group] = (*groups.get(group, ()), name)
        diagram.add_nodes_from(groups.values())
        for low, high in sorted(nx.transitive_reduction(condensed).edges):
            pairs = [(a, b) for a in groups[low] for b in groups[high] if order.has_edge(a, b)]
            pair = min(pairs, key=lambda pair: self.pairs[pair].status != THEOREM)
            diagram.add_edge(groups[low], groups[high], pair=pair, relation=self.pairs[pair])
        return diagram

    def place(self, quantity: Any = None) -> Place:
        """Where a quantity fits: by default, the one that was given alone."""
        name = self._name(self.focus if quantity is None else quantity)
        others = [other for other in self.quantities if other != name]
        up = {other: self[name, other] for other in others}
        down = {other: self[other, name] for other in others}
        group = next(node for node in self.hasse if name in node)
        # A chain through others may put one in the group that was not tried in both directions.
        equal = tuple(
            q for q in group if q != name and UNKNOWN not in (up[q].status, down[q].status)
        )
        near = {other for node in (group, *self._neighbours(group)) for other in node}

        def side(relations: dict[str, Relation], is_near: bool) -> tuple[str, ...]:
            standing = (q for q in others if relations[q].status in STANDING and q not in equal)
            return tuple(q for q in standing if (q in near) == is_near)

        points = {}
        for q in others:
            if standing := [r for r in (up[q], down[q]) if r.status in STANDING]:
                points[q] = min((r.points for r in standing if r.status != THEOREM), default=None)
        return Place(
            name,
            equal,
            side(down, True),
            side(up, True),
            side(down, False),
            side(up, False),
            tuple(q for q in others if up[q].status == down[q].status == REFUTED),
            tuple(q for q in others if UNKNOWN in (up[q].status, down[q].status)),
            points,
        )

    def _neighbours(self, group: tuple[str, ...]) -> list[tuple[str, ...]]:
        """The nearest. The diagram joins a focus to all that are comparable with it."""
        nodes = list(nx.all_neighbors(self.hasse, group))
        if self.focus is None or not self.survivors:
            return nodes
        claims = set(self.inequalities)
        near = {q for pair, r in self.pairs.items() if r.claim in claims for q in pair}
        return [node for node in nodes if near.intersection(node)]

    def blocks(self) -> Iterator[Block]:
        """The Hasse diagram, for a notebook, ``draw`` and ``latex``."""
        diagram = self.hasse
        if self.focus is not None:
            group = next(node for node in diagram if self.focus in node)
            diagram = diagram.subgraph([group, *self._neighbours(group)])
        heights = {
            v: h for h, layer in enumerate(nx.topological_generations(diagram)) for v in layer
        }
        nodes = list(heights)
        edges = [
            (nodes.index(low), nodes.index(high), "" if relation.status == THEOREM else "?")
            for low, high, relation in diagram.edges(data="relation")
        ]
        yield Caption("The larger quantity is above.")
        yield Network([" = ".join(node) for node in nodes], edges, list(heights.values()))
        yield Note("An edge or an equation may be only a conjecture; print this for its status.")
        yield from map(Note, _only(next(iter(self)).domain))

    def page(self, title: str = "Inequalities between quantities") -> str:
        """The text of a self-contained web page, on which each pair opens its evidence."""
        from .web_page import page

        return page(self, title)

    def __str__(self) -> str:
        if self.focus is not None:
            lines = [str(self.place())]
        else:
            statuses = [relation.status for relation in self]
            kinds = (s for s in (*STANDING, REFUTED, UNKNOWN) if s in statuses)
            tally = ", ".join(f"{status} {statuses.count(status)}" for status in kinds)
            lines = [f"Of {len(statuses)} inequalities between two quantities: {tally}."]
            if self.survivors:
                lines.append("These imply every pair and every facet that stands:")
            lines += [f"  {relation.status:<12}{relation.claim}" for relation in self.survivors]
        return "\n".join([*lines, *map(_filled, self.remarks)])

    @property
    def remarks(self) -> list[str]:
        """The classes that it is about, unless they are all the binary ones, and the notes."""
        return [*_only(next(iter(self)).domain), *self.notes]

    def __repr__(self) -> str:
        return f"<Conjectures: {brief(list(self.quantities))}>"
