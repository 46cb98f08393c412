"""A claim about one unknown table in disjunctive normal form.

A box is a conjunction of bounds on quantities. Each box gets a formula of its own, so that the
table can be cut down to that box's witnesses, and one of them given a fixed place.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import cache
from itertools import groupby, product
from typing import Any, NamedTuple

from ...core.quantities import find_quantity
from ...core.run import Run
from ...encodings.formula import FALSE, TRUE
from ...encodings.unknown_class import Ladder
from ...encodings.unknown_table import TableEncoding
from ..language.evaluation import Question, Scope, StandIn
from ..language.syntax import Node
from ..search.query import Query
from ..spaces.pools import Pool
from .comparisons import SIZE, Span, comparison
from .diagrams import Diagrams, Truth
from .table_encodings import encoding_of
from .tree_encodings import unknown_tree

MAX_BOXES = 256
"""A condition of more boxes than this is left to refinement."""
MAX_VALUES = 1024
"""So is one that is not a comparison with a constant, if its quantity has more values."""


class Bound(NamedTuple):
    """``low <= quantity < high``, where the quantity is numbered by ``Boxes.questions``."""

    quantity: int
    low: int
    high: float


Box = tuple[Bound, ...]

OPEN = Bound(-1, 1, math.inf)
"""In a box whose classes must meet some further condition, which has no encoding."""


def _common(a: Box, b: Box) -> Box | None:
    spans = {bound.quantity: bound for bound in a}
    for quantity, low, high in b:
        old = spans.get(quantity, Bound(quantity, low, high))
        spans[quantity] = Bound(quantity, max(low, old.low), min(high, old.high))
    return tuple(sorted(spans.values())) if all(x.low < x.high for x in spans.values()) else None


def _is_within(a: Box, b: Box) -> bool:
    return _common(a, b) == a


class Unions:
    """Gates whose literals number unions of boxes. They have no negation."""

    def __init__(self, run: Run[Any]) -> None:
        self.run = run
        self.boxes: dict[int, tuple[Box, ...]] = {TRUE: ((),), FALSE: ()}
        self._numbers = {boxes: number for number, boxes in self.boxes.items()}

    def literal(self, boxes: Iterable[Box | None]) -> int:
        kept: list[Box] = []
        for box in dict.fromkeys(boxes):
            self.run.tick()
            if box is not None and not any(_is_within(box, other) for other in kept):
                kept = [*(other for other in kept if not _is_within(other, box)), box]
            if len(kept) > MAX_BOXES:
                return self.literal([(OPEN,)])
        union = tuple(sorted(kept))
        number = self._numbers.setdefault(union, len(self._numbers))
        self.boxes[number] = union
        return number

    def any_of(self, literals: Iterable[int]) -> int:
        return self.literal([box for literal in literals for box in self.boxes[literal]])

    def all_of(self, literals: Iterable[int]) -> int:
        whole = TRUE
        for literal in literals:
            pairs = product(self.boxes[whole], self.boxes[literal])
            whole = self.literal(_common(a, b) for a, b in pairs)
        return whole


class Boxes(Diagrams):
    """The boxes of a query with one unknown class, on one pool. ``size`` is quantity 0."""

    gates: Unions
    max_leaves = 1 << 13  # the boxes are also listed to plan a search, which must be quick

    def __init__(self, run: Run[Any], query: Query, pool: Pool) -> None:
        super().__init__(run, query)
        self.pool, self.gates = pool, Unions(run)
        self.maybe = self.gates.literal([(OPEN,)])
        self.questions: list[Question] = [SIZE]
        self.encoding = cache(encoding_of)
        unknown = StandIn()
        unknown.answers = {("points", ()): len(pool.points), ("labels", ()): len(pool.labels)}
        self.tree = unknown_tree(query)
        tree = {self.tree.name: self.tree} if self.tree else {}
        self.scopes = list(query.scopes({query.staged[0]: unknown, **tree}))

    def listed(self, literal: int) -> list[Box]:
        """The boxes of a literal, with the least size that the space allows."""
        large = self._between(SIZE, (self.pool.min_size, math.inf))
        return list(self.gates.boxes[self.gates.all_of([literal, large])])

    def encoding_for(self, bound: Bound, pool: Pool) -> TableEncoding:
        encoding = self.encoding(self.questions[bound.quantity], pool)
        assert encoding is not None
        return encoding

    def _between(self, question: Question, span: Span) -> int:
        encoding, least = self.encoding(question, self.pool), int(question == SIZE)
        assert encoding is not None
        most = math.inf if encoding.most is None else encoding.most
        low, high = max(span[0], least), span[1] if span[1] <= most else math.inf
        if low > most or high <= low:
            return FALSE
        if (low, high) == (least, math.inf):
            return TRUE
        if question not in self.questions:
            self.questions.append(question)
        bound = Bound(self.questions.index(question), int(low) if low > least else 0, high)
        return self.gates.literal([(bound,)])

    def _atom(self, node: Node, scope: Scope) -> Truth:
        found = comparison(node, scope)
        if found is None or self.encoding(found.question, self.pool) is None:
            return super()._atom(node, scope)
        true, false = (
            self.gates.any_of([self._between(found.question, span) for span in spans])
            for spans in (found.true, found.false)
        )
        return Truth(true, false)

    def _ladder(self, F: Any, question: Question) -> Ladder | None:
        q = question[0]
        name = q if isinstance(q, str) else q.name
        if name == "is_maximum" and len(self.pool.labels) == 2 and not self.pool.partial:
            return self._maximum()
        encoding = self.encoding(question, self.pool)
        if encoding is None or encoding.most is None or encoding.most > MAX_VALUES:
            return None
        return Ladder(
            (False, True) if name == "is_ample" else range(question == SIZE, encoding.most + 1),
            lambda k: self._between(question, (k, math.inf)),
            lambda k: self._between(question, (0, k)),
        )

    def _maximum(self) -> Ladder:
        """By Sauer's lemma, a class is maximum if it has all the functions that some d allows."""
        dimension, points = find_quantity("vc_dimension"), len(self.pool.points)
        assert dimension is not None
        vc, gates, full, short = (dimension, ()), self.gates, [], []
        for d in range(points + 1):
            size = sum(math.comb(points, i) for i in range(d + 1))
            full.append([self._between(vc, (0, d + 1)), self._between(SIZE, (size, math.inf))])
            short.append([self._between(vc, (d, math.inf)), self._between(SIZE, (0, size))])
        true, false = (gates.any_of(map(gates.all_of, pairs)) for pairs in (full, short))
        return Ladder((False, True), lambda _: true, lambda _: false)

    def _chosen(self, ladder: Ladder, literals: list[int]) -> int:
        """Each box is joined with the widest runs of values that allow it, to keep them few."""
        assert ladder.below is not None
        gates, parts = self.gates, []
        unions = {literal: gates.boxes[literal] for literal in literals}
        for box in dict.fromkeys(box for union in unions.values() for box in union):
            self.run.tick()
            allows = {key: any(_is_within(box, b) for b in union) for key, union in unions.items()}
            start = 0
            for allowed, run in groupby(literals, allows.__getitem__):
                stop = start + len(list(run))
                if allowed:
                    low = ladder.at_least(ladder.values[start]) if start else TRUE
                    high = ladder.below(ladder.values[stop]) if stop < len(literals) else TRUE
                    parts.append(gates.all_of([low, high, gates.literal([box])]))
                start = stop
        return gates.any_of(parts)
