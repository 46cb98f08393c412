"""Littlestone dimension, and its form with a scale."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from ...checkers.shattering import Shattered, Strategy
from ...core.arguments import require_binary
from ...core.batch import ClassBatch
from ...core.function_class import FunctionClass
from ...core.quantities import quantity
from ...core.roots import Scale
from ...core.run import Later, Run
from ...core.tree import EMPTY, Tree, listed_tree
from ...define.small_tables import quick_depths
from ...define.thin_tables import is_large_for_trees
from ...define.trees.deepening import report_depth
from ...define.trees.search import SplitSearch
from ...define.trees.sparse_search import SparseSplitSearch
from ...runtime.bitset import from_words
from ...solvers.splits import COLUMN, HIGH_FIRST, LOW_LAST, Sides
from ..gaps import (
    BINARY,
    Gaps,
    at_scale,
    checked_gaps,
    gap_sides,
    midpoint,
    on_batch,
    settled_quickly,
    sparse_sides,
)


@quantity(
    claim="ldim",
    latex=r"\operatorname{Ldim}",
    symmetries=("points", "flip"),
    checker="shattering",
    always_finite=True,
    monotone=True,
    witness_size=lambda k: (2**k, 2**k - 1),
    ignores_copies=True,
)
def littlestone_dimension(run: Run[int], F: FunctionClass) -> None:
    """The depth of a deepest tree that a binary class shatters (Sridharan, Definition 24).

    F shatters a tree if for every path some f has the path's signs along it, the larger label
    being +1. A function is on neither side at a point where it is undefined. The empty class has
    dimension -1. The witness is a shattered ``Tree``; the proof is a learner's ``Strategy``.

    >>> littlestone_dimension(tt.FunctionClass(["000", "001", "011", "111"]))
    2
    """
    instead = "multiclass_littlestone_dimension or sequential_fat_shattering_dimension"
    require_binary(F, "littlestone_dimension", instead)
    _deepest_tree(run, F, BINARY, _points)


@quantity(
    claim="seq_fat",
    latex=r"\operatorname{fat}^{\mathrm{seq}}",
    symmetries=("points", "flip"),
    checker="shattering",
    always_finite=True,
    monotone=True,
    witness_size=lambda k: (2**k, 2**k - 1),
    ignores_copies=True,
)
def sequential_fat_shattering_dimension(run: Run[int], F: FunctionClass, scale: Scale) -> None:
    """The depth of a deepest tree that F shatters at this scale (Sridharan, Definition 25).

    There must be a real tree s such that for every path some f is at least ``scale / 2`` above s
    wherever the path has +1, and that far below wherever it has -1. The empty class has
    dimension -1. The witness is ``Shattered(tree, s)``; the proof is a learner's ``Strategy``.

    >>> sequential_fat_shattering_dimension(tt.FunctionClass([[0], [1], [2], [3]]), 1)
    2
    """
    gaps = checked_gaps(F, scale, "sequential_fat_shattering_dimension")
    _deepest_tree(run, F, gaps, _points_and_levels)


Labelled = Callable[[Callable[[int], Any]], Tree]
"""A tree of splits, as ``Tree.map`` gives it: call it with a label for each split."""

Describe = Callable[[FunctionClass, np.ndarray, Labelled], Tree | Shattered]
"""Makes a witness, given the class, its splits and a tree of them."""

QUICK_DEPTH = 14  # a witness this deep is built, even node by node, in a tenth of a second


def _points(F: FunctionClass, splits: np.ndarray, tree: Labelled) -> Tree:
    return tree(lambda split: F.points[splits[split, COLUMN]])


def _points_and_levels(F: FunctionClass, splits: np.ndarray, tree: Labelled) -> Shattered:
    return Shattered(_points(F, splits, tree), tree(lambda s: midpoint(F.labels, splits[s])))


def _deepest_tree(run: Run[int], F: FunctionClass, gaps: Gaps, describe: Describe) -> None:
    if settled_quickly(run, F, gaps, quick_depths):
        return
    large = is_large_for_trees(len(F) * len(F.points))
    # A strategy answers every question at every state, so it needs the dense table anyway.
    if large and not run.certify and (sparse := sparse_sides(F, gaps)):
        splits, storage = sparse
        deepen(run, SparseSplitSearch(storage), lambda tree: describe(F, splits, tree))
        return
    # The checker of a strategy counts the functions on a side, so that needs them all.
    splits, sides = gap_sides(F, gaps, every_row=run.certify)
    search = SplitSearch(sides)
    deepen(run, search, lambda tree: describe(F, splits, tree))
    if run.certify:
        run.proof = _strategy(run, F, splits, search)


def deepen(
    run: Run[int], search: SplitSearch | SparseSplitSearch, describe: Callable[[Labelled], Any]
) -> None:
    """Report the depth that a search reaches. ``describe`` makes a witness of a tree of splits."""
    size = search.size
    run.bound_below(0 if size else -1, describe(EMPTY.map) if size and run.wants_witness else None)

    def witness(found: np.ndarray) -> Any:
        build = partial(describe, partial(listed_tree, found))
        return build() if len(found) >> QUICK_DEPTH else Later(build)

    report_depth(run, search, witness)


def _side_sets(sides: Sides) -> list[tuple[int, int]]:
    """Each split's low and high side, as bitsets of rows."""
    columns = sides.table.reshape((sides.size + 63) // 64, -1).T if sides.splits else ()
    sets = [from_words(column) for column in columns]
    if sides.halves:
        return [(low, low ^ ((1 << sides.size) - 1)) for low in sets]
    return list(zip(sets, sets[sides.splits :]))


def _strategy(run: Run[int], F: FunctionClass, splits: np.ndarray, search: SplitSearch) -> Strategy:
    """The evidence that F does not reach the next depth: a side that fails, for every split."""
    names = [
        (F.points[split[COLUMN]], F.labels[split[LOW_LAST]], F.labels[split[HIGH_FIRST]])
        for split in splits.tolist()
    ]
    states: list[tuple[tuple[int, int], ...]] = []
    number: dict[tuple[int, int], int] = {}

    def refute(alive: int, depth: int, live: list[tuple[int, int, int]]) -> int:
        """The state for rows that do not reach this depth. ``live`` has splits with sides."""
        if (alive, depth) not in number:
            live = [(s, low & alive, high & alive) for s, low, high in live]
            live = [split for split in live if split[1] and split[2]]
            moves, need = [], 1 << (depth - 1)
            for split, low, high in live:
                lows, highs = low.bit_count(), high.bit_count()
                # A side that is too small needs no move: the checker counts it.
                if lows >= need and highs >= need:
                    side = int(highs < lows)
                    if search.reaches(run, depth - 1, (low, high)[side]):
                        side = 1 - side  # the smaller side does not fail, so the larger must
                    moves.append((2 * split + side, refute((low, high)[side], depth - 1, live)))
            number[alive, depth] = len(states)
            states.append(tuple(moves))
        return number[alive, depth]

    if len(F):
        every_split = [(s, low, high) for s, (low, high) in enumerate(_side_sets(search.sides))]
        refute(search.everything, run.upper + 1, every_split)
    return Strategy(run.upper, tuple(names), tuple(states))


def _all_trees(
    run: Run[int], depth: int, F: FunctionClass, gaps: Gaps, describe: Describe
) -> Iterator[Any]:
    """Every shattered tree. It enters only sides that reach their depth, so none is a dead end."""
    splits, table = gap_sides(F, gaps)
    search, sides = SplitSearch(table), _side_sets(table)

    def trees(alive: int, depth: int) -> Iterator[Tree]:
        run.tick()
        if depth == 0:
            yield EMPTY
            return
        for split, pair in enumerate(sides):
            if all(search.reaches(run, depth - 1, alive & side) for side in pair):
                for left in trees(alive & pair[0], depth - 1):
                    for right in trees(alive & pair[1], depth - 1):
                        yield Tree.join(split, left, right)

    if depth >= 0:
        yield from (describe(F, splits, tree.map) for tree in trees(search.everything, depth))


@littlestone_dimension.provides("witnesses")
def _shattered_trees(run: Run[int], depth: int, F: FunctionClass) -> Iterator[Tree]:
    return _all_trees(run, depth, F, BINARY, _points)


@sequential_fat_shattering_dimension.provides("witnesses")
def _fat_trees(run: Run[int], depth: int, F: FunctionClass, scale: Scale) -> Iterator[Shattered]:
    """Levels are real, so only those in the middle of a widest gap are listed."""
    return _all_trees(run, depth, F, at_scale(F.labels, scale), _points_and_levels)


@littlestone_dimension.provides("batch")
@sequential_fat_shattering_dimension.provides("batch")
def _depths(batch: ClassBatch, scale: Scale | None = None) -> np.ndarray | None:
    return on_batch(batch, quick_depths, scale)
