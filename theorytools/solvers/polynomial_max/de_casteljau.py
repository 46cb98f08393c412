"""De Casteljau's algorithm on a simplex: Bernstein coefficients on the two sides of a cut."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np

from ..compositions import Compositions

Cut = tuple[int, int, Fraction]
"""The point ``(1 - t) v_i + t v_j`` replaces v_j in the first part, and v_i in the second."""
Layer = tuple[np.ndarray, int]
"""Bernstein coefficients, as numerators and their scale."""


def _split_lines(left: Any, right: Any, order: Any, starts: Any, part: int, whole: int) -> None:
    """Cut each line at ``part / whole``, rounding up. ``right`` starts as the coefficients."""
    for line in range(len(starts) - 1):
        first, end = starts[line], starts[line + 1]
        for done in range(end - first):
            left[order[first + done]] = here = right[order[first]]
            for place in range(first, end - done - 1):
                after = right[order[place + 1]]
                if whole == 2:
                    right[order[place]] = (here + after + 1) >> 1
                else:
                    right[order[place]] = -(-(here * (whole - part) + after * part) // whole)
                here = after


@cache
def _compiled() -> Callable[..., None]:
    from ...runtime.jit import hot

    return hot(_split_lines)


def split(grid: Compositions, layer: Layer, cut: Cut) -> tuple[Layer, Layer]:
    """The coefficients on the two parts of a cut.

    Python integers stay exact. An int64 array keeps its scale, and is rounded up.
    """
    (numerators, scale), (i, j, t) = layer, cut
    order, starts = grid.lines(i, j)
    if numerators.dtype != object:
        left, right = np.empty_like(numerators), numerators.copy()
        _compiled()(left, right, order, starts, t.numerator, t.denominator)
        return (left, scale), (right, scale)
    factor = t.denominator**grid.total
    near, far = [0] * grid.size, (numerators * factor).tolist()
    _split_lines(near, far, order.tolist(), starts.tolist(), t.numerator, t.denominator)
    return (np.array(near, object), scale * factor), (np.array(far, object), scale * factor)
