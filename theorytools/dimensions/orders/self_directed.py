"""Self-directed learning: the learner chooses each next point, having seen the earlier labels."""

from itertools import cycle

import numpy as np

from ...core.arguments import require_total
from ...core.batch import ClassBatch
from ...core.function_class import FunctionClass
from ...core.mistake_tree import MistakeTree
from ...core.quantities import quantity
from ...core.run import Run
from ...core.trampoline import Steps, trampoline
from ...solvers.literals import as_integers, literals, without_repeats
from ..labelled_points import (
    ANY_LABELS,
    attach_recomputation,
    over_batch,
    settled_at_once,
    wanted_codes,
)
from .self_directed_game import self_directed_game, small_self_directed_complexities


@quantity(
    claim="self_directed",
    latex=r"M_{\mathrm{sd}}",
    symmetries=ANY_LABELS,
    checker="mistakes",
    always_finite=True,
)
def self_directed_complexity(run: Run[int], F: FunctionClass) -> None:
    """The least mistake bound of a learner that picks each next point, until it has done all.

    It is from Goldman and Sloan, "The power of self-directed learning". The empty class has -1.
    The witness is the learner, as a ``MistakeTree`` with a leaf for each function: it asks the
    root's point and predicts the label whose subtree would cost the most.

    >>> self_directed_complexity(tt.classes.thresholds(5))
    1
    """
    require_total(F, "self_directed_complexity")
    if settled_at_once(run, F, small_self_directed_complexities, wanted_codes(F)):
        return
    run.bound_below(0)
    run.bound_above(min(len(F).bit_length() - 1, len(F.points)))
    sets = without_repeats(run, literals(F.codes, len(F.labels)))
    game = self_directed_game(sets)
    # Questions far from the value are easy, so both bounds move in turn.
    from_above = cycle((False, run.target is None))
    while not run.exact:
        depth = run.upper if next(from_above) else run.next_question()
        if game.reaches(run, depth, game.everything):
            run.bound_below(depth)
        else:
            run.bound_above(depth - 1)
    attach_recomputation(run)

    def learner(state: tuple[int, int]) -> Steps:
        alive, mistakes = state
        if alive.bit_count() == 1:
            return leaf
        game.reaches(run, mistakes + 1, alive)  # it fails, by the learner's best question
        column, guess, children = game.move, game.side, {}
        for side in range(*sets.starts[column : column + 2]):
            if part := alive & sides[side]:
                children[F.labels[sets.codes[side]]] = yield part, mistakes - (side != guess)
        return MistakeTree(F.points[column], children)

    if run.wants_witness:
        sides, leaf = as_integers(sets), MistakeTree()
        run.witness = trampoline(learner, (game.everything, run.upper), memoised=False)


@self_directed_complexity.provides("batch")
def _self_directed_batch(batch: ClassBatch) -> np.ndarray | None:
    return over_batch(batch, small_self_directed_complexities)
