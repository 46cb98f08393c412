"""Pseudo-dimension."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...core.arguments import require_numeric
from ...core.function_class import FunctionClass
from ...core.quantities import quantity
from ...core.run import Run
from ...define.shattered_sets.search import SetSearch
from ...define.small_tables import quick_sizes
from ...solvers.splits import COLUMN
from ..gaps import Gaps, gap_sides, midpoint, settled_quickly
from .split_search import DenseSearch, all_shattered, most_shattered


@quantity(
    claim="pseudo",
    latex=r"\operatorname{Pdim}",
    symmetries=("points", "flip"),
    checker="multiclass",
    always_finite=True,
    monotone=True,
    witness_size=lambda k: (2**k, k),
    ignores_copies=True,
)
def pseudo_dimension(run: Run[int], F: FunctionClass) -> None:
    """The most points with a level each, such that F takes every pattern of above and below.

    It is due to Pollard ("Empirical processes: theory and applications"). The empty class has
    dimension -1. The witness is a tuple of ``(point, level)``.

    >>> pseudo_dimension(tt.FunctionClass([[0, 0], [1, 5], [2, 1], [3, 7]]))
    2
    """
    require_numeric(F, "pseudo_dimension")
    if not settled_quickly(run, F, _any_gap(F), quick_sizes):
        most_shattered(run, _level_search(F))


def _any_gap(F: FunctionClass) -> Gaps:
    return Gaps(np.arange(1, len(F.labels) + 1), len(F.labels) == 2)


def _level_search(F: FunctionClass) -> DenseSearch:
    splits, sides = gap_sides(F, _any_gap(F))
    return SetSearch(sides), lambda found: tuple(
        (F.points[split[COLUMN]], midpoint(F.labels, split)) for split in splits[found]
    )


@pseudo_dimension.provides("witnesses")
def _pseudo_sets(run: Run[int], size: int, F: FunctionClass) -> Iterator[Any]:
    """Levels are real, so only those midway between two values at the point are listed."""
    return all_shattered(run, size, _level_search(F))
