"""Threshold dimension."""

from typing import Any

import numpy as np

from ...checkers.sequences import threshold_center
from ...core.arguments import require_total
from ...core.batch import ClassBatch
from ...core.function_class import FunctionClass
from ...core.quantities import quantity
from ...core.run import Run
from ...solvers.subclass_games.search import GameSearch
from ..labelled_points import longest_sequence, over_batch
from .game import small_threshold_dimensions, threshold_game


@quantity(
    claim="threshold",
    latex=r"\operatorname{Tdim}",
    symmetries=("points", "reverse"),
    checker="sequences",
    always_finite=True,
    monotone=True,
    witness_size=lambda k: (k + 1, k),
    ignores_copies=True,
)
def threshold_dimension(run: Run[int], F: FunctionClass, center: Any = None) -> None:
    """The largest k with k points on which a binary class has k + 1 nested traces.

    For each i from 0 to k, some function takes the larger label on just the first i points.
    With ``center``, a row, it differs from the centre on just those, and F may have any labels.
    Alon, Livni, Malliaris and Moran ("Private PAC learning implies finite Littlestone dimension")
    ask for k traces only, which gives k or k + 1. The empty class has dimension -1. The witness
    is a tuple of ``(point, the centre's label)``.

    >>> threshold_dimension(tt.classes.thresholds(5))
    5
    """
    require_total(F, "threshold_dimension")
    row = threshold_center(F, center)
    longest_sequence(run, F, row, small_threshold_dimensions, threshold_game, _sequence)


def _sequence(run: Run[int], game: GameSearch, length: int) -> list[int]:
    """The sides of a half graph of this length, carried on while it can be, or none."""
    found: list[int] = []
    position = game.everything
    while True:
        left = max(length - len(found), 1)
        if not game.reaches(run, 2 * left + 1, position):  # this picks a row
            return found
        game.reaches(run, 2 * left, game.successor)  # and this a side
        found.append(game.move)
        position = game.successor


@threshold_dimension.provides("batch")
def _threshold_batch(batch: ClassBatch, center: Any = None) -> np.ndarray | None:
    usable = center is None and len(batch.labels) <= 2
    return over_batch(batch, small_threshold_dimensions, code=0) if usable else None
