"""What it means for one label to be far enough above another, as the searches take it.

A level s with margin scale / 2 parts the functions at a point into those at most s - scale / 2
and those at least s + scale / 2. Both sides of that lie within the sides of a split into
"label <= y" and "label >= y + scale" for a label y, and larger sides shatter all that smaller ones
do. So the infinitely many levels come down to a few splits for each point.
"""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from ..core.arguments import require_numeric, require_positive
from ..core.batch import ClassBatch
from ..core.function_class import FunctionClass
from ..core.labels import Label
from ..core.numbers import Rational, lowest
from ..core.roots import Scale, read_scale
from ..core.run import Run
from ..core.storage import Sparse
from ..define.thin_tables import sparse_table
from ..runtime.status import HARD
from ..solvers.dominated_rows import without_dominated
from ..solvers.splits import COLUMN, HIGH_FIRST, LOW_LAST, Sides, gap_splits, packed

QUICK_CELLS = 1 << 12  # up to here, one kernel call is tried before a search is set up

QuickKernel = Callable[[np.ndarray, np.ndarray, np.ndarray, bool], np.ndarray]
"""``(codes, starts, above, halves)`` to a value per stretch of rows, or ``HARD``."""


class Gaps(NamedTuple):
    """``above[c]`` is the first code far enough above code c, as ``gap_splits`` takes it.

    ``two_sided`` says that there are just two labels and that they are far enough apart.
    """

    above: np.ndarray
    two_sided: bool


BINARY = Gaps(np.array([1, 2]), True)


def at_scale(labels: Sequence[Rational], scale: Scale) -> Gaps:
    """Labels are far enough apart when they differ by ``scale`` or more."""
    above = [bisect_left(labels, True, key=lambda y: y - x >= scale) for x in labels]
    return Gaps(np.array(above, np.int64), above == [1, 2])


def checked_gaps(F: FunctionClass, scale: Scale, quantity: str) -> Gaps:
    """``at_scale``, once the labels are known to be numbers and the scale to be positive."""
    require_numeric(F, quantity)
    require_positive(scale, quantity)
    return at_scale(F.labels, scale)


def midpoint(labels: Sequence[Label], split: np.ndarray) -> Rational:
    """The level half way across a split's gap."""
    return lowest(Fraction(labels[split[LOW_LAST]] + labels[split[HIGH_FIRST]], 2))


def gap_sides(F: FunctionClass, gaps: Gaps, every_row: bool = True) -> tuple[np.ndarray, Sides]:
    """The widest splits of F across such a gap, and their sides.

    Without ``every_row``, it may leave out functions that are not needed to shatter anything.
    """
    codes = F.codes
    splits = gap_splits(codes, gaps.above)
    if not every_row and not gaps.two_sided:
        codes = without_dominated(codes, splits)
    return splits, packed(codes, splits, gaps.two_sided and not F.is_partial)


def sparse_sides(F: FunctionClass, gaps: Gaps) -> tuple[np.ndarray, Sparse] | None:
    """A split per column and the table, if F is sparse and each point parts it in two."""
    if not gaps.two_sided or (storage := sparse_table(F)) is None:
        return None
    splits = np.zeros((storage.width, 5), np.int64)
    splits[:, COLUMN], splits[:, HIGH_FIRST:] = np.arange(storage.width), 1
    return splits, storage


def settled_quickly(run: Run[int], F: FunctionClass, gaps: Gaps, quick: QuickKernel) -> bool:
    """Report the value of a small class after one kernel call, if no witness is wanted."""
    size = len(F)
    if run.wants_witness or size * len(F.points) > QUICK_CELLS:
        return False
    halves = gaps.two_sided and not F.is_partial
    value = quick(F.codes, np.array((0, size)), gaps.above, halves).item()
    if value == HARD:
        return False
    run.exactly(value)
    return True


def on_batch(
    batch: ClassBatch, quick: QuickKernel, scale: Scale | None = None
) -> np.ndarray | None:
    """The "batch" part of a dimension: binary without a scale, or at this one."""
    if scale is None and len(batch.labels) <= 2:
        gaps = BINARY
    elif scale and read_scale(scale) > 0 and all(hasattr(y, "denominator") for y in batch.labels):
        gaps = at_scale(batch.labels, read_scale(scale))
    else:
        return None
    codes = batch.frozen_codes
    halves = bool(gaps.two_sided and codes.min(initial=0) >= 0)
    values = quick(codes, batch.starts, gaps.above, halves)
    return None if values.min(initial=0) == HARD else values
