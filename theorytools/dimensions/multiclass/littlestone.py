"""Littlestone dimension for many labels, with full feedback and with bandit feedback."""

from contextlib import suppress

import numpy as np

from ...core.batch import ClassBatch
from ...core.config import settings
from ...core.errors import TooLarge
from ...core.function_class import FunctionClass
from ...core.mistake_tree import MistakeTree
from ...core.quantities import quantity
from ...core.run import Run
from ...core.trampoline import Steps, trampoline
from ...core.tree import EMPTY
from ...define.small_tables import quick_depths
from ...define.trees.search import SplitSearch
from ...solvers.literals import as_integers, literals, without_repeats
from ..gaps import BINARY, on_batch, settled_quickly
from ..labelled_points import (
    ANY_LABELS,
    attach_recomputation,
    over_batch,
    settled_at_once,
    wanted_codes,
)
from ..littlestone.quantities import Labelled, deepen
from .bandit_game import bandit_game, small_bandit_dimensions
from .quantities import label_pairs

_SMALL_TREE = 500
"""The most nodes in the witness for a depth that may yet be beaten."""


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
    if settled_at_once(run, F, small_bandit_dimensions, wanted_codes(F)):
        return
    run.bound_below(0, MistakeTree())
    sets = literals(F.codes, len(F.labels), unequal=True)
    counts = np.diff(sets.starts)
    # A wrong guess rules out a label at a point, and the commonest takes its share of the class.
    labels = int(counts.max(initial=2))
    most, left = 0, len(F) * (labels - 1) // labels
    while left:
        most, left = most + 1, left * (labels - 1) // labels
    run.bound_above(min(most, int(np.maximum(counts - 1, 0).sum())))
    sets = without_repeats(run, sets)
    game = bandit_game(sets, run.upper)
    others = as_integers(sets) if run.wants_witness else []

    def tree(depth: int, room: int) -> MistakeTree | None:
        """A witness for this depth, or None if it has more than ``room`` distinct nodes."""

        def grow(state: tuple[int, int]) -> Steps:
            nonlocal room
            alive, depth = state
            room -= 1
            if room < 0:
                raise TooLarge
            if depth == 0:
                return leaf
            game.reaches(run, depth, alive)
            column, children = game.move, {}
            for side in range(*sets.starts[column : column + 2]):
                if alive & ~others[side]:
                    children[F.labels[sets.codes[side]]] = yield alive & others[side], depth - 1
            return MistakeTree(F.points[column], children)

        with suppress(TooLarge):
            return trampoline(grow, (game.everything, depth))
        return None

    leaf = MistakeTree()
    while not run.exact:
        depth = run.next_question()
        if not game.reaches(run, depth, game.everything):
            run.bound_above(depth - 1)
        else:  # a large tree costs more than the search, so only the last one is built
            run.bound_below(depth, tree(depth, _SMALL_TREE) if others and run.witness else None)
    attach_recomputation(run)
    if others and run.witness is None:
        node_bytes = 1000 + len(F) // 4
        run.witness = tree(run.lower, settings.memory // node_bytes)


@multiclass_littlestone_dimension.provides("batch")
def _multiclass_batch(batch: ClassBatch) -> np.ndarray | None:
    return on_batch(batch, quick_depths)


@bandit_littlestone_dimension.provides("batch")
def _bandit_batch(batch: ClassBatch) -> np.ndarray | None:
    return over_batch(batch, small_bandit_dimensions, partial=True)
