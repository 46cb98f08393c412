"""Writers for 0-covers and sequential covering numbers on a given tree."""

import math
from collections.abc import Sequence
from itertools import combinations

from ..checkers.cover_numbers import LowerProof, Requirement
from ..checkers.covering import Norm, On, as_tree
from ..checkers.mean_costs import NoAssignment
from ..core.function_class import FunctionClass
from ..core.labels import Label
from ..core.numbers import Rational, rational
from ..core.result import Result
from ..core.roots import Scale
from ..core.run import Run
from ..core.tree import Tree
from ..encodings.bitsets import members
from . import sat
from .document import Bounds, Fact, Theorem
from .grid import Grid, booleans
from .syntax import NotExportable, lines, rows, term

MOST_ASSIGNMENTS = 50_000
"""Each adds clauses to the formula, so a proof that needs more would be too long for Lean."""

Conflict = Sequence[tuple[int, int]]
"""Positions of requirements that no centre serves together, with weights that show it in l1."""


def zero_cover_number(theorem: Theorem, result: Result[int], F: FunctionClass, on: On) -> Bounds:
    theorem.use("definitions/zero_covers", "definitions/covers", "checkers/zero_covers")
    witness = result.witness
    number = {y: i for i, y in enumerate(F.labels)}

    def code(y: Label) -> Rational:
        """A centre's value that is no label serves no function, so any number can replace it."""
        return rational(y) if F.is_numeric else number.get(y, 0)

    if F.is_numeric:
        name, numeric = theorem.real_class(F), F
    else:
        numeric = F.map(code)
        notes = [f"{i} stands for the label {y!r}." for y, i in number.items()]
        name = theorem.table(F, numeric, *notes)
    cover = () if witness is None else witness.cover or ()
    centres = [tree.map(code) for tree in cover]
    grid = Grid(theorem, name, numeric, on, 0, math.inf, centres)
    attained = limit = None
    if witness is not None:
        functions = [tuple(map(code, f)) for f in witness.functions]
        least = _Colouring(grid, list(zip(functions, witness.paths))).bound(len(functions))
        limit = Fact(len(functions), f"fun w h => {least} w (hasZeroCover_iff.1 h)")
        if witness.cover is not None:
            attained = Fact(len(centres), f"hasZeroCover_iff.2 ({_free_cover(grid, centres)})")
    return Bounds(f"HasZeroCover {grid.place}", False, attained, limit)


def sequential_covering_number(
    theorem: Theorem,
    result: Result[int],
    F: FunctionClass,
    on: On,
    scale: Scale,
    p: Norm,
    proper: bool,
) -> Bounds:
    cover = None if isinstance(on, int) else result.witness
    centres = [as_tree(v).map(lambda y: rational(y, "a centre")) for v in cover or ()]
    grid = Grid(theorem, theorem.real_class(F), F, on, scale, p, centres)
    attained = limit = None
    if cover is not None:
        attained = Fact(len(cover), (_proper_cover if proper else _free_cover)(grid, centres))
    if proper:
        theorem.use("definitions/proper_covers", "checkers/proper_covers")
        # A count that a timeout leaves as the proof is far too hard for a SAT refutation.
        if result.proof is not None and result.exact:
            limit = Fact(result.lower, _set_cover_bound(grid, result.lower))
        return Bounds(f"HasProperCover {grid.arguments}", False, attained, limit)
    theorem.use("definitions/covers")
    if (proof := result.proof) is not None:
        if p not in (1, math.inf):
            raise NotExportable(
                f"a lower bound on covers with free centres for p = {p}",
                "solve without certify=True to export the cover",
            )
        if isinstance(proof, NoAssignment):
            proof = _without_mean_costs(grid, proof.size)
        colouring = _Colouring(grid, proof.requirements, getattr(proof, "apart", ()))
        limit = Fact(result.lower, colouring.bound(result.lower, getattr(proof, "conflicts", ())))
    return Bounds(f"HasCover {grid.arguments}", False, attained, limit)


def _without_mean_costs(grid: Grid, size: int) -> LowerProof:
    """Lean has no checker for mean costs, so the bound is proved again, by SAT."""
    from ..covers.covering.l1_l2 import proof_by_sat
    from ..covers.paths import View

    with Run[int]("the Lean export") as run:
        proof = proof_by_sat(run, View(grid.F, grid.z), grid.scale, 1, size, MOST_ASSIGNMENTS)
    if proof is None:
        raise NotExportable(
            f"a bound that SAT does not prove in {MOST_ASSIGNMENTS:,} assignments to centres",
            "solve without certify=True to export the cover",
        )
    return proof


def _free_cover(grid: Grid, centres: Sequence[Tree]) -> str:
    theorem = grid.theorem
    theorem.use("checkers/covers")
    trees = lines(theorem.levels(tree.map(grid.whole)) for tree in centres)
    name = theorem.data("centres", "List (Tree Nat)", trees)
    return f"{grid.fits}.hasCover {name} {theorem.decide}"


def _proper_cover(grid: Grid, centres: Sequence[Tree]) -> str:
    columns = grid.z.map(grid.F.column)
    number = {columns.map(f.__getitem__): i for i, f in enumerate(grid.F)}
    return f"{grid.fits}.hasProperCover {term([number[v] for v in centres])} {grid.theorem.decide}"


def _set_cover_bound(grid: Grid, least: int) -> str:
    """Refute ``Grid.setCover`` with fewer than ``least`` functions kept."""
    theorem, size = grid.theorem, len(grid.F)
    reasons = {
        near: term((i, booleans(signs)))
        for route, signs in grid.routes.items()
        for i, near in enumerate(grid.close_on(route))
    }
    minimal = [near for near in reasons if not any(o != near == o | near for o in reasons)]
    clauses = {reasons[near]: [(False, 0, j) for j in members(near)] for near in minimal}
    order = sat.counting_order(size, minimal)
    counted = sat.at_least(clauses, order, size + 1 - least)
    name, checked, _ = sat.refutation(theorem, "Sat.Counted Metric.Requirement", counted, size + 1)
    return f"{grid.fits}.le_properCover {size} {term(order)} {name} {theorem.decide} {checked}"


class _Colouring:
    """The conflict graph of some requirements, for ``Grid.colouring``."""

    def __init__(
        self, grid: Grid, requirements: Sequence[Requirement], apart: Sequence[int] = ()
    ) -> None:
        self.grid, self.count = grid, len(requirements)
        self.functions = grid.numbers(f for f, _ in requirements)
        self.signs = [tuple(signs) for _, signs in requirements]
        self.values = [
            [f[x] for x in grid.columns(grid.z.along(signs))] for f, signs in requirements
        ]
        self.graph = [0] * self.count
        for d, e in combinations(range(self.count), 2):
            if self._apart(d, e):
                self.graph[d] |= 1 << e
                self.graph[e] |= 1 << d
        self.clique = max([list(apart), *map(self._clique_from, range(self.count))], key=len)
        self.order = [*self.clique, *sorted(set(range(self.count)) - set(self.clique))]
        self.number = {d: place for place, d in enumerate(self.order)}

    def _apart(self, d: int, e: int) -> bool:
        depth, scale = self.grid.z.depth, self.grid.scale
        shared = (t for t in range(depth) if self.signs[d][:t] == self.signs[e][:t])
        gaps = [abs(self.values[d][t] - self.values[e][t]) for t in shared]
        if self.grid.p == 1:
            return bool(sum(gaps) > 2 * scale * depth)
        return bool(max(gaps, default=0) > 2 * scale)

    def _clique_from(self, d: int) -> list[int]:
        clique, able = [d], self.graph[d]
        while able:
            clique.append(max(members(able), key=lambda e: (self.graph[e] & able).bit_count()))
            able &= self.graph[clique[-1]]
        return clique

    def bound(self, least: int, conflicts: Sequence[Conflict] = ()) -> str:
        """A proof that every cover has at least so many centres."""
        theorem, order = self.grid.theorem, self.order
        theorem.use("checkers/colourings")
        if least <= len(self.clique):
            order, conflicts = self.clique, ()
            name, refuted = "⟨0, 0, 0, .nil⟩", f"(.inl {theorem.decide})"
        else:
            clauses = self._clauses(least - 1, conflicts)
            name, checked, used = sat.refutation(theorem, "Metric.Coloured", clauses, least - 1)
            refuted = f"(.inr {checked})"
            # A conflict that the proof does not use is left empty, to keep the others' numbers.
            kept = {int(reason.split()[1]) for reason in used if reason.startswith(".group")}
            conflicts = [conflict if g in kept else () for g, conflict in enumerate(conflicts)]
        needs = lines(term((self.functions[d], booleans(self.signs[d]))) for d in order)
        groups = rows(map(self._multipliers, conflicts))
        parts = [
            f"{self.grid.fits}.le_cover",
            theorem.data("requirements", "List Metric.Requirement", needs),
            str(len(self.clique)),
            theorem.data("groups", "List (List Metric.Weighted)", groups),
            f"{name} {theorem.decide} {theorem.decide} {refuted}",
        ]
        return " ".join(parts)

    def _clauses(self, colours: int, conflicts: Sequence[Conflict]) -> sat.Clauses:
        number = self.number
        clauses = {f".first {d}": [(True, d, d)] for d in range(len(self.clique))}
        for old, d in number.items():
            clauses[f".served {d}"] = [(True, d, c) for c in range(colours)]
            for e in (number[other] for other in members(self.graph[old]) if number[other] > d):
                # A member of the clique needs no centre but its own.
                for c in [d] if d < len(self.clique) else range(colours):
                    clauses[f".pair {d} {e} {c}"] = [(False, d, c), (False, e, c)]
        for g, conflict in enumerate(conflicts):
            for c in range(colours):
                clauses[f".group {g} {c}"] = [(False, number[d], c) for d, _ in conflict]
        return clauses

    def _multipliers(self, conflict: Conflict) -> list[tuple[int, int, list[Rational]]]:
        """At each node, -weight on the values below the weighted median and +weight above it.

        They sum to 0, and with them the values sum to the least weighted cost of any centre.
        """
        multipliers: list[list[Rational]] = [[] for _ in conflict]
        for t in range(self.grid.z.depth):
            at: dict[tuple[int, ...], list[tuple[Rational, int, int]]] = {}
            for place, (d, weight) in enumerate(conflict):
                at.setdefault(self.signs[d][:t], []).append((self.values[d][t], weight, place))
            for entries in at.values():
                # The weight above, less that below.
                excess = sum(weight for _, weight, _ in entries)
                for _, weight, place in sorted(entries):
                    multipliers[place].append(max(-weight, min(weight, weight - excess)))
                    excess -= 2 * weight
        return [(self.number[d], w, row) for (d, w), row in zip(conflict, multipliers)]
