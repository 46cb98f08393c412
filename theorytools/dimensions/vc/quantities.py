"""VC dimension, and its form with a scale."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ...checkers.shattering import Exhaustion, Shattered
from ...core.arguments import require_binary
from ...core.batch import ClassBatch
from ...core.function_class import FunctionClass
from ...core.labels import Point
from ...core.quantities import quantity
from ...core.roots import Scale
from ...core.run import Run
from ...core.storage import Sparse
from ...define.shattered_sets.search import SetSearch, widen
from ...define.shattered_sets.sparse_search import SparseSetSearch
from ...define.small_tables import quick_sizes
from ...solvers.splits import COLUMN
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
    claim="vc",
    latex=r"\operatorname{VC}",
    symmetries=("points", "flip"),
    checker="shattering",
    always_finite=True,
    monotone=True,
    witness_size=lambda k: (2**k, k),
    ignores_copies=True,
)
def vc_dimension(run: Run[int], F: FunctionClass) -> None:
    """The size of a largest set of points on which a binary class takes every sign pattern.

    A function gives no pattern on a set where it is undefined at some point. The empty class has
    dimension -1. The witness is a shattered tuple of points; the proof is an ``Exhaustion``.

    >>> vc_dimension(tt.classes.intervals(5))
    2
    """
    instead = "natarajan_dimension, pseudo_dimension or fat_shattering_dimension"
    require_binary(F, "vc_dimension", instead)
    _largest_set(run, F, BINARY, _points)


@quantity(
    claim="fat",
    latex=r"\operatorname{fat}",
    symmetries=("points", "flip"),
    checker="shattering",
    always_finite=True,
    monotone=True,
    witness_size=lambda k: (2**k, k),
    ignores_copies=True,
)
def fat_shattering_dimension(run: Run[int], F: FunctionClass, scale: Scale) -> None:
    """The size of a largest set that F shatters at this scale (Sridharan, Definition 13).

    There must be a level at each point such that for every sign pattern some f is at least
    ``scale / 2`` above the levels at the +1 points, and that far below at the others. The empty
    class has dimension -1. The witness is ``Shattered(points, levels)``; the proof is an
    ``Exhaustion``.

    >>> fat_shattering_dimension(tt.FunctionClass([[0], [1], [2], [3]]), 1)
    1
    """
    gaps = checked_gaps(F, scale, "fat_shattering_dimension")
    _largest_set(run, F, gaps, _points_and_levels)


def _largest_set(
    run: Run[int],
    F: FunctionClass,
    gaps: Gaps,
    describe: Callable[[FunctionClass, np.ndarray], Any],
) -> None:
    """Report the most splits across these gaps that F shatters.

    Two splits of one point are never shattered: the lower's low side misses the other's high side.
    """
    if settled_quickly(run, F, gaps, quick_sizes):
        return
    splits, table = sparse_sides(F, gaps) or gap_sides(F, gaps, every_row=False)
    search = SparseSetSearch(table) if isinstance(table, Sparse) else SetSearch(table)
    widen(run, search, lambda found: describe(F, splits[found]))
    if run.certify:
        run.proof = Exhaustion(run.upper)


def _points(F: FunctionClass, splits: np.ndarray) -> tuple[Point, ...]:
    return tuple(F.points[column] for column in splits[:, COLUMN].tolist())


def _points_and_levels(F: FunctionClass, splits: np.ndarray) -> Shattered:
    return Shattered(_points(F, splits), tuple(midpoint(F.labels, split) for split in splits))


@vc_dimension.provides("witnesses")
def _shattered_sets(run: Run[int], size: int, F: FunctionClass) -> Iterator[tuple[Point, ...]]:
    splits, sides = gap_sides(F, BINARY)
    return (_points(F, splits[found]) for found in SetSearch(sides).find_all(run, size))


@fat_shattering_dimension.provides("witnesses")
def _fat_sets(run: Run[int], size: int, F: FunctionClass, scale: Scale) -> Iterator[Shattered]:
    """Levels are real, so only those in the middle of a widest gap are listed."""
    splits, sides = gap_sides(F, at_scale(F.labels, scale))
    return (_points_and_levels(F, splits[found]) for found in SetSearch(sides).find_all(run, size))


@vc_dimension.provides("batch")
@fat_shattering_dimension.provides("batch")
def _sizes(batch: ClassBatch, scale: Scale | None = None) -> np.ndarray | None:
    return on_batch(batch, quick_sizes, scale)
