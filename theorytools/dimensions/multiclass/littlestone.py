"""Littlestone dimension for many labels, with full feedback and with bandit feedback."""

import numpy as np

from ...checkers.definitions import WeightedNode
from ...checkers.rowsets import functions_by_label
from ...core.batch import ClassBatch
from ...core.config import require_memory
from ...core.function_class import FunctionClass
from ...core.labels import Label, Point
from ...core.mistake_tree import MistakeTree
from ...core.quantities import quantity
from ...core.run import Run, ticking
from ...core.tree import EMPTY
from ...define.batches import pool_of
from ...define.games.batches import heaviest_trees
from ...define.games.game import Game
from ...define.games.kernels import TREE
from ...define.games.search import heaviest_tree
from ...define.small_tables import quick_depths
from ...define.trees.search import SplitSearch
from ..gaps import BINARY, on_batch, settled_quickly
from ..labelled_points import (
    ANY_LABELS,
    attach_recomputation,
)
from ..littlestone.quantities import Labelled, deepen
from .quantities import label_pairs


@quantity(
    claim="multiclass_ldim",
    latex=r"\operatorname{Ldim}",
    symmetries=ANY_LABELS,
    checker="mistakes",
    always_finite=True,
    monotone=True,
    witness_size=lambda k: (2**k, 2**k - 1),
    ignores_copies=True,
)
def multiclass_littlestone_dimension(run: Run[int], F: FunctionClass) -> None:
    """The depth of a deepest complete tree, with two labels at each node, that F shatters.

    Some function must have the labels of each branch (Daniely, Sabato, Ben-David and
    Shalev-Shwartz, "Multiclass learnability and the ERM principle"). The empty class has
    dimension -1. The witness is a ``MistakeTree``.

    >>> multiclass_littlestone_dimension(tt.classes.all_functions(2, 3))
    2
    """
    if F.is_binary and settled_quickly(run, F, BINARY, quick_depths):
        return
    question, sides = label_pairs(run, F)

    def labelled(splits: Labelled) -> MistakeTree:
        tree, made = splits(int), {id(EMPTY): MistakeTree()}
        for node in tree.nodes():
            x, a, b = question(node.root)
            made[id(node)] = MistakeTree(x, {a: made[id(node.left)], b: made[id(node.right)]})
        return made[id(tree)]

    deepen(run, SplitSearch(sides), labelled)
    attach_recomputation(run)


@quantity(
    claim="bandit_ldim",
    latex=r"\operatorname{BLdim}",
    symmetries=ANY_LABELS,
    checker="mistakes",
    always_finite=True,
)
def bandit_littlestone_dimension(run: Run[int], F: FunctionClass) -> None:
    """The least mistake bound of a deterministic learner that is told only "right" or "wrong".

    It is the depth of a deepest tree with an edge for every label at each node, such that some
    function differs from every label on each branch (Daniely, Sabato, Ben-David and
    Shalev-Shwartz, "Multiclass learnability and the ERM principle"). The empty class has
    dimension -1. The witness is that ``MistakeTree``, without the edges for labels that no
    remaining function takes; it is None if it would not fit in memory.

    >>> bandit_littlestone_dimension(tt.classes.all_functions(2, 3))
    4
    """
    if len(F):
        run.bound_below(0, MistakeTree())
        run.bound_above(min(len(F) - 1, len(F.points) * max(0, len(F.labels) - 1)))
        guesses, nodes = _wrong_guesses(F)

        def fork(number: int, below: dict[int, MistakeTree]) -> MistakeTree:
            x, labels = guesses[number]
            return MistakeTree(x, {labels[side]: tree for side, tree in below.items()})

        heaviest_tree(run, Game(TREE, len(F), nodes, fork))
    else:
        run.exactly(-1)
    attach_recomputation(run)


def _wrong_guesses(F: FunctionClass) -> tuple[list[tuple[Point, list[Label]]], list[WeightedNode]]:
    """Each point with its labels, and its node: the functions left if each guess is wrong.

    A label that no function has there is never the learner's best guess, so it needs no side.
    """
    sides = len(F.points) * min(len(F.labels), len(F))
    require_memory(sides * (len(F) // 2 + 300), f"searching {sides} labelled points")
    at, guesses, nodes = functions_by_label(F), [], []
    for x in ticking(F.points):
        if len(having := at(x)) > 1:
            defined = sum(having.values())
            guesses.append((x, list(having)))
            nodes.append([(defined - rows, 1) for rows in having.values()])
    return guesses, nodes  # type: ignore[return-value]


@multiclass_littlestone_dimension.provides("batch")
def _multiclass_batch(batch: ClassBatch) -> np.ndarray | None:
    return on_batch(batch, quick_depths)


@bandit_littlestone_dimension.provides("batch")
def _bandit_batch(batch: ClassBatch) -> np.ndarray | None:
    pool, places = pool_of(batch)
    return heaviest_trees(len(pool), _wrong_guesses(pool)[1], places, batch.starts)
