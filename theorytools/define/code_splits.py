"""Packing a table's sides straight from the class, if each node compares one value to intervals.

Most definitions of a dimension are of this kind. A Python integer for the functions on each side
would often cost more than the search.
"""

from functools import cache

import numpy as np

from ..core.labels import Label
from ..core.storage import Dense
from ..solvers.splits import COLUMN, Sides, only, packed, side_sizes
from .tables import Table


def code_splits(table: Table) -> tuple[np.ndarray, Sides] | None:
    """The numbers of the nodes that have a function on both sides, and those sides in their order.

    It is None unless each node has two disjoint sides of weight 1 at one point, and the labels of
    each side are consecutive among those of the class.
    """
    F, conditions = table.F, table.definition.sides
    if not isinstance(F.storage, Dense) or set(table.weights) != {(1, 1)}:
        return None
    if not all(type(side) is tuple and len(side) == 1 for side in conditions):
        return None
    code_of = {y: code for code, y in enumerate(F.labels)}

    @cache
    def interval(labels: frozenset[Label]) -> tuple[int, int, int]:
        """The first and the last code, and how many there are."""
        codes = [code_of[y] for y in labels]
        return min(codes, default=0), max(codes, default=-1), len(codes)

    listed: list[int] = []
    for ((x, labels),) in conditions:  # type: ignore[misc]
        listed += F.column(x), *interval(labels)
    pairs = np.array(listed).reshape(-1, 4)[np.array(table.nodes)]  # [node, side, field]
    column, first, last, count = pairs.transpose(2, 1, 0)
    disjoint = (last[0] < first[1]) | (last[1] < first[0])
    if not (disjoint & (column[0] == column[1]) & (count == last - first + 1)).all():
        return None
    splits = np.array([column[0], first[0], last[0], first[1], last[1]]).T.copy()
    halves = not F.is_partial and bool((count.sum(axis=0) == len(F.labels)).all())
    # Halves must also part any two functions. The general way tests that, where it is not clear.
    if halves and not (
        len(F.labels) == 2 and count.all() and len(set(splits[:, COLUMN].tolist())) == len(F.points)
    ):
        return None
    sides = packed(F.codes, splits, halves)
    numbers = side_sizes(sides).reshape(2, -1).all(axis=0).nonzero()[0]
    return numbers, only(sides, numbers)
