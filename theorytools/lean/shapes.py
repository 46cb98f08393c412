"""Writers for the ``tree``, ``queries`` and ``shattering`` shapes of ``tt.define``.

The statement has the table of nodes that the user's definition yielded for this class.
"""

import math
from collections.abc import Callable
from functools import reduce
from operator import and_, or_
from typing import Any

from ..checkers.defined_games import (
    Total,
    query_bound_by_progress,
    query_bound_by_size,
    tree_bound_by_size,
)
from ..checkers.definitions import Condition, Definition, weighted_nodes
from ..checkers.rowsets import everything
from ..core.function_class import FunctionClass
from ..core.labels import STAR
from ..core.mistake_tree import MistakeTree
from ..core.numbers import Rational
from ..core.result import Result
from ..core.trampoline import Steps, trampoline
from ..encodings.bitsets import members
from .document import Bounds, Fact, Theorem
from .masks import Masks, halves, set_bound, tree_bound, weighted_sides
from .syntax import NotExportable, lines, listing, memo, term

MOST_SUBCLASSES = 50_000  # the memo is one Lean term, and each entry is checked at every node


class _Table:
    """A class and its nodes, in Lean and as bitsets. Weights count multiples of ``1 / unit``."""

    def __init__(self, theorem: Theorem, result: Result[Any], F: FunctionClass) -> None:
        definition = result.definition
        assert isinstance(definition, Definition)
        self.theorem, self.F, self.whole = theorem, F, everything(F)
        self.weighted = weighted_nodes(definition, F)
        self.unit = math.lcm(*(w.denominator for node in self.weighted for _, w in node))
        self.nodes = [[(side, int(w * self.unit)) for side, w in node] for node in self.weighted]
        self.mask = Masks(len(F))
        theorem.use("definitions/sides")
        if F.is_numeric and not F.is_partial:
            self.codes: dict[Any, Any] = {y: y for y in F.labels}
            self.name = theorem.real_class(F)
        else:
            self.codes = {STAR: -1} | {y: code for code, y in enumerate(F.labels)}
            key = "Labels: " + ", ".join(f"{code} is {y!r}" for y, code in self.codes.items())
            self.name = theorem.table(F, ([self.codes[y] for y in row] for row in F), key)
        nodes = lines(
            listing(f"{self._side(definition.sides[i])} {term(w)}" for i, w in zip(*node))
            for node in zip(definition.nodes, definition.weights)
        )
        kind = f"List (Node (Fin {len(F.points)} → Rat))"
        name = theorem.given("nodes", kind, nodes, f"The nodes of {result.quantity}.")
        self.arguments = f"{name} {self.name}"

    def _side(self, side: Condition) -> str:
        if not isinstance(side, int):
            codes = self.codes
            allowed = [
                (self.F.column(x), sorted(codes[y] for y in labels if y in self.F.labels))
                for x, labels in side
            ]
            return f"labelled {term(allowed)}"
        if self.theorem.variables:
            raise NotExportable("a claim about a side that is a predicate", "export its result")
        return self.one_of(side)

    def one_of(self, functions: int) -> str:
        return f"oneOf {self.name} {term(list(members(functions)))}"

    def tabled(self) -> str:
        """A proof of ``Shape.Tabled``."""
        self.theorem.use("checkers/shapes")
        sides = weighted_sides(self.theorem, len(self.F), self.nodes)
        numbers = f"(w := {self.mask.width}) (unit := {self.unit})"
        return f"{numbers} (sides := {sides}) {self.theorem.decide}"

    def played(self, lemma: str, witness: MistakeTree, value: Rational, queries: bool) -> Fact:
        """The witness as a node for each subclass: the root of the best subtree that it meets."""
        best: dict[int, tuple[Total, int, int]] = {}

        def total(state: tuple[int, MistakeTree]) -> Steps:
            alive, fork = state
            if fork.point is None or (queries and alive.bit_count() <= 1):
                return 0
            totals = []
            for number, (side, weight) in enumerate(self.nodes[fork.point]):
                if number in fork.children and alive & side:
                    totals.append(weight + (yield alive & side, fork.children[number]))
            worth = max(totals) if queries else min(totals, default=math.inf)
            # Of equal subtrees the least deep, so that sides of weight 0 cannot go on for ever.
            rank = worth if queries else -worth, fork.depth, fork.point
            best[alive] = min(rank, best.get(alive, rank))
            return worth

        trampoline(total, (self.whole, witness))
        entries = memo({self.mask(alive): str(rank[2]) for alive, rank in best.items()})
        policy, decide = self.theorem.data("policy", "Memo Nat", entries), self.theorem.decide
        units = int(value * self.unit)
        steps = units + len(self.F) + 1  # each step uses some weight or drops a function
        return Fact(value, f"{lemma} {self.tabled()} {policy} {steps} {units} {decide} {decide}")

    def strategy(
        self, start: tuple[int, int], answer: Callable[[int, int, int, list[tuple[int, int]]], Any]
    ) -> dict[int, int]:
        """The subclasses that a strategy reaches, each with the bound that it must keep there.

        Our checker knows more bounds by size than Lean's, and that a bound passes to a larger or
        a smaller class. So each subclass goes with a guide, whose bound our checker has, and
        ``answer(alive, guide, bound, node)`` gives the next three, or None if Lean needs none.
        Bounds are signed so that the lesser is the stronger.
        """
        bounds: dict[int, int] = {}
        pending = [(self.whole, *start)]
        while pending:
            alive, guide, bound = pending.pop()
            if bound < bounds.get(alive, math.inf):
                bounds[alive] = bound
                if len(bounds) > MOST_SUBCLASSES:
                    raise NotExportable(f"a strategy on over {MOST_SUBCLASSES:,} subclasses")
                pending += filter(None, (answer(alive, guide, bound, node) for node in self.nodes))
        return bounds


def tree(theorem: Theorem, result: Result[Any], F: FunctionClass) -> Bounds:
    theorem.use("definitions/tree_shape", "checkers/tree_bound")
    table, decide = _Table(theorem, result, F), theorem.decide
    holds, unit = f"HasTree {table.arguments}", table.unit
    if not len(F):
        proof = f"fun _ h => TreeBound.nonempty {decide} h rfl"
        return Bounds(holds, True, otherwise=(f"∀ v, ¬ {holds} v", proof))
    if result.lower == math.inf and result.witness is not None:
        theorem.use("checkers/shapes")
        on_all = (reduce(and_, (side if w else 0 for side, w in node)) for node in table.nodes)
        j, shared = next(pair for pair in enumerate(on_all) if pair[1])
        proof = f"Shape.unbounded {shared.bit_length() - 1} {j} {unit} {decide}"
        return Bounds(holds, True, otherwise=(f"∀ v, {holds} v", proof))
    attained = None
    if result.witness is not None:
        attained = table.played("Shape.tree", result.witness, result.lower, queries=False)
    if result.proof is None or result.upper == math.inf:
        return Bounds(holds, True, attained)
    listed, by_size = dict(result.proof.bounds), tree_bound_by_size(table.weighted)
    halving = halves(table.nodes, unit)

    def most(guide: int) -> Total:
        return unit * min(listed.get(guide, math.inf), by_size(guide.bit_count()))

    def answer(alive: int, guide: int, bound: int, node: list[tuple[int, int]]) -> Any:
        options = []
        for side, w in node:
            size = (alive & side).bit_count()
            if not size or (halving and w + unit * (size.bit_length() - 1) <= bound):
                return None
            if w + most(guide & side) <= bound:
                options.append((size, (alive & side, guide & side, bound - w)))
            elif not w:
                options.append((size, (alive & side, guide, bound)))
        return min(options)[1]

    bounds = table.strategy((table.whole, int(result.upper * unit)), answer)
    bound = tree_bound(theorem, len(F), table.nodes, bounds, unit)
    proof = f"fun v h => TreeBound.divide ({bound} v h) {decide}"
    return Bounds(holds, True, attained, Fact(result.upper, proof))


def queries(theorem: Theorem, result: Result[Any], F: FunctionClass) -> Bounds:
    theorem.use("definitions/queries_shape", "checkers/shapes")
    table, decide = _Table(theorem, result, F), theorem.decide
    holds, unit = f"Identifies {table.arguments}", table.unit
    if result.lower == math.inf and result.proof is not None:
        proof = f"Shape.never ({table.one_of(_inseparable(table))} 0).on {decide}"
        return Bounds(holds, False, otherwise=(f"∀ v, ¬ {holds} v", proof))
    attained = None
    if result.witness is not None and result.upper != math.inf:
        attained = table.played("Shape.queries", result.witness, result.upper, queries=True)
    if result.proof is None:
        return Bounds(holds, False, attained)
    if short := _by_progress(table, result.lower):
        return Bounds(holds, False, attained, Fact(result.lower, short))
    listed, by_size = dict(result.proof.bounds), query_bound_by_size(table.weighted)

    def suffices(guide: int, need: Rational) -> bool:
        known = max(listed.get(guide, 0), by_size(guide.bit_count()))
        return need <= unit * known or need <= unit * query_bound_by_progress(table.weighted, guide)

    def answer(alive: int, guide: int, bound: int, node: list[tuple[int, int]]) -> Any:
        if not bound or any(
            alive & side == alive or (alive & side and w >= -bound) for side, w in node
        ):
            return None
        largest_first = sorted(node, key=lambda side: -(alive & side[0]).bit_count())
        return next(
            (alive & side, guide & side, bound + w)
            for side, w in largest_first
            if guide & side and suffices(guide & side, -bound - w)
        )

    need = int(result.lower * unit)
    guide = next(guide for guide in (table.whole, *listed) if suffices(guide, need))
    bounds = table.strategy((guide, -need), answer)
    entries = memo({table.mask(alive): str(-bound) for alive, bound in bounds.items()})
    known = theorem.data("bounds", "Memo Nat", entries)
    proof = f"Shape.adversary {table.tabled()} {known} {need} {decide} {decide}"
    return Bounds(holds, False, attained, Fact(result.lower, proof))


def _by_progress(table: _Table, least: Rational) -> str | None:
    """A proof without a strategy, if it is enough that each answer can drop few functions."""
    size, nodes, decide = len(table.F), table.weighted, table.theorem.decide
    dropped = max((min(size - side.bit_count() for side, _ in node) for node in nodes), default=0)
    if size < 2 or not dropped:
        return None
    cost, k = min(w for node in nodes for _, w in node), (size - 2) // dropped
    enough = least <= (k + 1) * cost
    return f"Shape.slow {term(cost)} {dropped} {k} {decide} {decide}" if enough else None


def _inseparable(table: _Table) -> int:
    """Two functions that share a side of every node. Without such a pair, queries end."""
    for f in (1 << i for i in range(len(table.F))):
        others = table.whole ^ f
        for node in table.nodes:
            others &= reduce(or_, (side for side, _ in node if side & f))
        if others:
            return f | (others & -others)
    raise AssertionError("the result was verified")


def shattered_nodes(theorem: Theorem, result: Result[int], F: FunctionClass) -> Bounds:
    theorem.use("definitions/shattering_shape")
    table, decide = _Table(theorem, result, F), theorem.decide
    holds = f"ShattersNodes {table.arguments}"
    if not len(F):
        theorem.use("checkers/set_bound")
        return Bounds(holds, True, otherwise=(f"∀ d, ¬ {holds} d", f"SetBound.empty {decide}"))
    attained = None
    if result.witness is not None:
        theorem.use("checkers/shattered_nodes")
        attained = Fact(len(result.witness), f"by_positions {term(list(result.witness))} {decide}")
    if result.proof is None:
        return Bounds(holds, True, attained)
    width, sides = set_bound(theorem, len(F), [[side for side, _ in node] for node in table.nodes])
    base, most = 2 if halves(table.nodes, 1) else 1, result.proof.size
    proof = f"SetBound.sound {width} {base} {sides} {most} {decide} {decide}"
    return Bounds(holds, True, attained, Fact(most, proof))
