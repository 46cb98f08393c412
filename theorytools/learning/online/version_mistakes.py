"""The worst sequences for SOA and Halving, found without listing their states.

On a sequence that some function labels, the state of either is the version space. SOA's mistake
bound is the Littlestone dimension (Littlestone), so it is found as a shattered tree. Halving's is
at most log2 |F|, and is the value of the game in ``halving_game``.
"""

from collections.abc import Iterator
from typing import Any

from ...core.function_class import FunctionClass
from ...core.labels import Label, Point
from ...core.run import Run
from ...define.trees.search import SplitSearch
from ...dimensions.labelled_points import as_sample
from ...dimensions.multiclass.quantities import label_pairs
from ...solvers.literals import literals
from .halving_game import halving_game
from .version_learners import Halving, Soa


def most_mistakes(
    run: Run[Any], F: FunctionClass, learner: Halving | Soa, rounds: int | None
) -> None:
    """Report the mistake bound of a learner that starts from F, which is not empty."""
    run.bound_below(0, ())
    # Once a point has its label, the functions that are left agree there.
    rounds = None if rounds is None or rounds >= min(len(F.points), len(F) - 1) else rounds
    run.bound_above(min(len(F).bit_length() - 1, len(F.points) if rounds is None else rounds))
    if run.exact:
        return
    if isinstance(learner, Soa):
        _against_soa(run, F, learner)
    else:
        _against_halving(run, F, rounds)


def _against_soa(run: Run[Any], F: FunctionClass, learner: Soa) -> None:
    """A shattered tree forces a mistake in each round, and SOA makes no more than its depth."""
    question, sides = label_pairs(run, F)
    search = SplitSearch(sides)
    while not run.exact:
        depth = run.next_question()
        if search.reaches(run, depth):
            run.bound_below(depth, None)  # playing SOA is as hard as finding the value
        else:
            run.bound_above(depth - 1)

    def branch(tree: Any) -> Iterator[tuple[Point, Label]]:
        state, node = learner.start, 1
        while node <= len(tree):
            x, *labels = question(tree[node - 1])
            high = learner.predict(state, x) == labels[0]
            yield x, labels[high]
            state, node = learner.update(state, x, labels[high]), 2 * node + high

    if run.wants_witness and run.lower:
        run.witness = tuple(branch(search.tree(run, run.lower)))


def _against_halving(run: Run[Any], F: FunctionClass, rounds: int | None) -> None:
    sets = literals(F.codes, len(F.labels))
    game, start = halving_game(sets, min(len(F.points), len(F) - 1), rounds)

    def sides() -> Iterator[int]:
        yield game.side
        while game.depth_left:
            game.reaches(run, game.depth_left, game.successor)
            yield game.side

    while not run.exact:
        depth = run.next_question()
        if game.reaches(run, depth, start):
            run.bound_below(depth, as_sample(F, sets, sides()) if run.wants_witness else None)
        else:
            run.bound_above(depth - 1)
