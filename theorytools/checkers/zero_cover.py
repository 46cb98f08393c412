"""0-covers (Sridharan, after Definition 26) and the growth function."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import combinations_with_replacement

from ..core.arguments import require_total
from ..core.function_class import FunctionClass
from ..core.labels import Label, Point, Row
from ..core.records import Record
from ..core.result import Proved, Result, require
from ..core.tree import Signs, Tree
from .covering import On, is_cover
from .packing import Sample, distinct_points, require_place
from .rowsets import everything, functions_by_label

Groups = tuple[int, ...]
"""Disjoint sets of functions, as in ``rowsets``, that must share one tree."""


@dataclass(frozen=True)
class ZeroCover(Record):
    """A least 0-cover on the tree ``on``, and as many functions that show it to be least.

    ``functions[i]`` goes with ``paths[i]``. Any two differ at a node that is on both their paths,
    so no covering tree serves both. ``cover`` is None if the search stopped before building it.
    """

    on: Tree
    cover: tuple[Tree, ...] | None
    functions: tuple[Row, ...]
    paths: tuple[Signs, ...]


@dataclass(frozen=True)
class AllTrees(Record):
    """Evidence that no tree needs a 0-cover of more than ``bound`` trees.

    A claim ``(groups, depth, most)`` says that on every tree of that depth the groups' 0-cover
    numbers sum to at most ``most``. Bit i of a group is the i-th function.
    """

    bound: int
    claims: tuple[tuple[Groups, int, int], ...]


@dataclass(frozen=True)
class AllSamples(Record):
    """The statement that no sample has more than ``bound`` traces. The checker tries them all."""

    bound: int


class Parts:
    """How the points of a class, less repeated ones, cut groups of its functions."""

    def __init__(self, F: FunctionClass) -> None:
        self.points = distinct_points(F)
        self._by_label = functions_by_label(F)

    def at(self, x: Point, groups: Iterable[int]) -> Groups:
        """The pieces, largest first."""
        sides = self._by_label(x).values()
        return in_order(piece for group in groups for side in sides if (piece := group & side))

    def kinds(self) -> int:
        """The most labels at one point."""
        return max((len(self._by_label(x)) for x in self.points), default=1)


def in_order(groups: Iterable[int]) -> Groups:
    return tuple(sorted(groups, key=lambda group: (-group.bit_count(), group)))


def plain_bound(group: int, kinds: int, depth: int) -> int:
    """Each level multiplies the size of a 0-cover by at most the number of labels."""
    return int(min(group.bit_count(), kinds ** min(depth, 64)))


def _require_apart(F: FunctionClass, witness: ZeroCover) -> None:
    z, pairs = witness.on, list(zip(witness.functions, witness.paths, strict=True))
    for point in z.image:
        F.column(point)
    for f, path in pairs:
        require(f in F, "the witness has a function that is not in the class")
        require(len(path) == z.depth and set(path) <= {-1, 1}, "a path does not fit the tree")
    # Each list has pairs that have shared their nodes so far, and agreed at all of them.
    pending = [(z, pairs)]
    while pending:
        node, alike = pending.pop()
        if len(alike) > 1:
            require(node.depth, "two functions agree on all of one path")
            by_value: dict[Label, list[tuple[Row, Signs]]] = {}
            for f, path in alike:
                by_value.setdefault(f[F.column(node.root)], []).append((f, path))
            for still in by_value.values():
                signs = {path[-node.depth] for _, path in still}
                require(len(signs) == 1, "two functions agree until their paths part")
                pending.append((node.right if 1 in signs else node.left, still))


def _require_all_trees(F: FunctionClass, depth: int, proof: AllTrees) -> None:
    """On a tree, N(F) is the sum over the root's pieces of the larger of their two N's below.

    So a claim holds if, for each root and each way to send the pieces left and right, the bounds
    for the two sides sum to no more. Pieces not yet sent are bounded as if each had its own tree.
    """
    parts, claimed = Parts(F), {(groups, d): most for groups, d, most in proof.claims}
    kinds = parts.kinds()

    def alone(group: int, d: int) -> int:
        plain = plain_bound(group, kinds, d)
        return min(plain, claimed.get(((group,), d), plain))

    def known(groups: Groups, d: int) -> int:
        apart = sum(alone(group, d) for group in groups)
        return min(apart, claimed.get((groups, d), apart))

    @cache
    def labels(piece: int) -> list[int]:
        return [len(parts.at(y, [piece])) for y in parts.points]

    def holds_below(pieces: Groups, d: int, most: int) -> bool:
        if d == 1 and sum(alone(piece, d) for piece in pieces) > most:
            children = combinations_with_replacement(zip(*map(labels, pieces)), 2)
            return all(sum(map(max, left, right)) <= most for left, right in children)
        # A single function adds 1 on either side. By symmetry the first other piece goes left.
        most -= sum(piece.bit_count() == 1 for piece in pieces)
        pieces = tuple(piece for piece in pieces if piece.bit_count() > 1)
        pending: list[tuple[Groups, Groups]] = [(pieces[:1], ())]
        while pending:
            left, right = pending.pop()
            rest = pieces[len(left) + len(right) :]
            if known(left, d) + known(right, d) + sum(alone(piece, d) for piece in rest) > most:
                if not rest:
                    return False
                pending += [((*left, rest[0]), right), (left, (*right, rest[0]))]
        return True

    for (groups, d), most in claimed.items():
        require(type(d) is type(most) is int and d > 0, "a claim needs a depth and a bound")
        require(all(0 < group <= everything(F) for group in groups), "a group is not of functions")
        if len(groups) == 1 or sum(alone(group, d) for group in groups) > most:
            for x in parts.points:
                pieces = parts.at(x, groups)
                # A root that cuts nothing can be traded for one that does, unless none does.
                if len(pieces) > 1 or pieces[0].bit_count() == 1:
                    require(holds_below(pieces, d - 1, most), "a claim does not follow")
    require(known((everything(F),), depth) <= proof.bound, "the claims do not give the bound")


def check_zero_cover_number(result: Result[int], F: FunctionClass, on: On) -> Proved:
    require_total(F, "zero_cover_number")
    witness, proof, lower, upper = result.witness, result.proof, None, None
    if witness is not None:
        require_place(witness.on, on)
        _require_apart(F, witness)
        lower = len(witness.functions)
        if witness.cover is not None:
            require(is_cover(F, witness.on, witness.cover), "the witness is not a 0-cover")
            require(len(witness.cover) == lower, "the cover is not shown to be least")
            upper = None if isinstance(on, int) else lower
    if proof is not None and isinstance(on, int):
        _require_all_trees(F, on, proof)
        upper = proof.bound
    return Proved(lower, upper)


def check_growth_function(result: Result[int], F: FunctionClass, on: Sample | int) -> Proved:
    require_total(F, "growth_function")
    lower = None
    if result.witness is not None:
        require_place(tuple(result.witness), on)
        lower = len(F.restrict(result.witness))
    if not isinstance(on, int):
        return Proved(lower, lower)
    if result.proof is None:
        return Proved(lower)
    parts, bound = Parts(F), result.proof.bound
    kinds = parts.kinds()
    # Each entry has the traces so far, the next point to take or skip, and how many are to take.
    pending: list[tuple[Groups, int, int]] = [((everything(F),), 0, min(on, len(parts.points)))]
    while pending:
        cells, first, left = pending.pop()
        if sum(plain_bound(cell, kinds, left) for cell in cells) > bound:
            require(left, f"some sample has more than {bound} traces")
            if first + left < len(parts.points):
                pending.append((cells, first + 1, left))
            pending.append((parts.at(parts.points[first], cells), first + 1, left - 1))
    return Proved(lower, bound)
