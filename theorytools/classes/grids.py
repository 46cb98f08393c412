"""Shapes on a grid. The points are tuples of coordinates in ``0..side-1``."""

from itertools import product
from math import gcd
from typing import Any

import numpy as np

from ..core.function_class import FunctionClass
from ..core.numbers import is_number, whole_number
from .axis_parallel import boxes_on
from .line import intervals
from .points import read_points
from .tables import from_codes, power, require_table


def boxes(side: Any, dimension: int | None = None) -> FunctionClass:
    """The indicators of all axis-parallel boxes on a grid or on given points, with the empty box.

    A number is the side of a grid, whose ``dimension`` is 2 by default. In its place, give points
    X. ``F.parameters(f)`` then has the corners ``lower`` and ``upper`` of a closed box.

    >>> len(boxes(3)), boxes(3).points[:4]
    (37, ((0, 0), (0, 1), (0, 2), (1, 0)))
    """
    if not is_number(side):
        points = read_points(side)
        if dimension not in (None, points.dimension):
            raise ValueError(f"the points have {points.dimension} coordinates; leave dimension out")
        return boxes_on(points)
    dimension = 2 if dimension is None else dimension
    side, dimension = whole_number(side, "side", 1), whole_number(dimension, "dimension", 1)
    count = power(side * (side + 1) // 2, dimension)
    require_table(count + 4 * dimension, power(side, dimension), f"boxes({side}, {dimension})")
    # A box that is not empty is a product of such intervals, one for each axis.
    rows = edges = intervals(side).codes[1:]
    for _ in range(dimension - 1 if side > 1 else 0):
        rows = np.kron(rows, edges)
    return from_codes(np.vstack((0 * rows[:1], rows)), product(range(side), repeat=dimension))


def halfplanes(side: int) -> FunctionClass:
    """The indicators of ``a x + b y >= c`` on a square grid, for all real a, b and c.

    Both constant functions are among them.

    >>> [len(halfplanes(side)) for side in (1, 2, 3, 4)]
    [2, 14, 58, 174]
    """
    side = whole_number(side, "side", 1)
    require_table(2 * side**4 // 3, side**2, f"halfplanes({side})")
    x, y = np.divmod(np.arange(side**2), side)
    blocks = [np.zeros((1, side**2), bool), np.ones((1, side**2), bool)]
    # Turn a separating line as far as it can go. It then holds two adjacent grid points, p inside
    # and p + (dx, dy) outside, and each such pair comes from exactly one halfplane.
    for dx, dy in product(range(1 - side, side), repeat=2):
        if gcd(dx, dy) == 1:
            # Order the points across the line, and break ties along it.
            heights = (dy * x - dx * y) * 4 * side**2 - (dx * x + dy * y)
            inside = (x + dx >= 0) & (x + dx < side) & (y + dy >= 0) & (y + dy < side)
            blocks.append(heights >= heights[inside, None])
    return from_codes(np.vstack(blocks).view(np.int8), product(range(side), repeat=2))
