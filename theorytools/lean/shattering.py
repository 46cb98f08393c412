"""Writers for the Littlestone, VC and fat-shattering dimensions."""

from collections.abc import Sequence
from itertools import product
from typing import Any

from ..checkers.rowsets import everything
from ..checkers.shattering import Cuts, Strategy
from ..core.function_class import FunctionClass
from ..core.labels import Label, Point
from ..core.result import Result
from ..core.roots import Scale
from ..core.tree import Tree
from .document import Bounds, Fact, Theorem
from .masks import set_bound, tree_bound
from .syntax import rational, rows, term


def littlestone_dimension(theorem: Theorem, result: Result[int], F: FunctionClass) -> Bounds:
    theorem.use("definitions/littlestone")
    return _Dimension(theorem, F, None).bounds("ShattersTree", result, trees=True)


def sequential_fat_shattering_dimension(
    theorem: Theorem, result: Result[int], F: FunctionClass, scale: Scale
) -> Bounds:
    theorem.use("definitions/sequential_fat")
    return _Dimension(theorem, F, scale).bounds("FatShattersTree", result, trees=True)


def vc_dimension(theorem: Theorem, result: Result[int], F: FunctionClass) -> Bounds:
    theorem.use("definitions/vc")
    return _Dimension(theorem, F, None).bounds("ShattersSet", result, trees=False)


def fat_shattering_dimension(
    theorem: Theorem, result: Result[int], F: FunctionClass, scale: Scale
) -> Bounds:
    theorem.use("definitions/fat")
    return _Dimension(theorem, F, scale).bounds("FatShattersSet", result, trees=False)


class _Dimension:
    """A class and its splits, in the order of ``signSplits`` or ``gapSplits`` in Lean."""

    def __init__(self, theorem: Theorem, F: FunctionClass, scale: Scale | None) -> None:
        self.theorem, self.F, self.cuts = theorem, F, Cuts(F, scale)
        self.scaled = scale is not None
        self.splits: dict[tuple[Point, Label, Label], tuple[int, int]] = {}
        if self.scaled:
            self.name = theorem.real_class(F)
            self.arguments = f"{self.name} {term(rational(scale, 'the scale'))}"
            for x in F.points:
                self.splits |= {(x, *gap): sides for gap, sides in self.cuts.widest(x).items()}
        else:
            self.name = self.arguments = theorem.sign_class(F)
            low, high = [None, None, *F.labels][-2:]
            for x in F.points:
                at = self.cuts.at(x)
                self.splits[x, low, high] = at.get(low, 0), at.get(high, 0)

    def bounds(self, definition: str, result: Result[int], trees: bool) -> Bounds:
        holds = f"{definition} {self.arguments}"
        self.theorem.use("checkers/splits")
        # What a proof of the definition is made of.
        parts = "⟨z, s, h⟩" if self.scaled else "⟨z, h⟩"
        if not len(self.F):
            proof = f"fun d {parts} => nomatch h (.replicate d true) (paths_length.2 (by simp))"
            return Bounds(holds, True, otherwise=(f"∀ d, ¬ {holds} d", proof))
        attained = None if result.witness is None else self._witness(result.witness, trees)
        if result.proof is None:
            return Bounds(holds, True, attained)
        question = "(fun i => (z i, s i))" if self.scaled else "z"
        if trees:
            self.theorem.use("checkers/split_trees")
            most = result.proof.mistakes
            nodes = [[(side, 1) for side in sides] for sides in self.splits.values()]
            bound = tree_bound(self.theorem, len(self.F), nodes, self._subclasses(result.proof))
            proof = f"depth_le (z := {question}) {self._within()}\n    {bound} h"
        else:
            self.theorem.use("checkers/split_sets")
            most, decide = result.proof.size, self.theorem.decide
            width, sides = set_bound(self.theorem, len(self.F), list(self.splits.values()))
            proof = (
                f"size_le {question} {self._within()} {width} {sides} {most} {decide} {decide} h"
            )
        return Bounds(holds, True, attained, Fact(most, f"fun _ {parts} => {proof}"))

    def _within(self) -> str:
        """A proof that the splits stand for all questions."""
        if not self.scaled:
            self.theorem.use("checkers/sign_splits")
            return f"(sign_within {self.name})"
        self.theorem.use("checkers/gap_splits")
        table = rows(self.cuts.widest(x) for x in self.F.points)
        gaps = self.theorem.data("gaps", "List (List (Rat × Rat))", table)
        return f"(gap_within {self.arguments} {gaps} {self.theorem.decide})"

    def _witness(self, witness: Any, trees: bool) -> Fact:
        parts = [witness.points, witness.levels] if self.scaled else [witness]
        points, *levels = (part if trees else Tree.constant(part) for part in parts)
        terms = [self._listed(tree, trees) for tree in (points.map(self.F.column), *levels)]
        functions = []
        for path in product((-1, 1), repeat=points.depth):
            alive = everything(self.F)
            for sign, x, *level in zip(path, *(tree.along(path) for tree in (points, *levels))):
                sides = self.cuts.around(x, *level) if level else self._only_split(x)
                alive &= sides[sign > 0]
            functions.append((alive & -alive).bit_length() - 1)
        chosen = self.theorem.data("rows", "List Nat", term(functions))
        return Fact(points.depth, f"⟨{', '.join(terms)}, by_rows {chosen} {self.theorem.decide}⟩")

    def _only_split(self, x: Point) -> tuple[int, int]:
        low, high = self.F.labels
        return self.splits[x, low, high]

    def _listed(self, tree: Tree, trees: bool) -> str:
        if trees:
            return self.theorem.levels(tree)
        return f"fun t => List.getD {term(list(tree.along((1,) * tree.depth)))} t 0"

    def _subclasses(self, strategy: Strategy) -> dict[int, int]:
        """The subclasses that the learner can be left with, and the mistakes still allowed."""
        allowed: dict[int, int] = {}
        number = {split: i for i, split in enumerate(strategy.splits)}
        questions: Sequence[Any] = [(number.get(key), sides) for key, sides in self.splits.items()]
        checked: set[tuple[int, int]] = set()

        # The same walk as in ``checkers.shattering``, so every move that it needs is there.
        def visit(alive: int, left: int, state: int) -> None:
            checked.add((alive, left))
            allowed[alive] = min(left, allowed.get(alive, left))
            moves = dict(strategy.states[state])
            for question, sides in questions:
                if all((alive & side).bit_count() >> left for side in sides):
                    side = int(2 * question + 1 in moves)
                    if (alive & sides[side], left - 1) not in checked:
                        visit(alive & sides[side], left - 1, moves[2 * question + side])

        visit(everything(self.F), strategy.mistakes, -1)
        return allowed
