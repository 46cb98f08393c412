"""The tree of depth 1 or 2 that cuts some groups of a table's rows into the most pieces.

Each group is cut by its codes at the root's column. Each piece is then cut by its codes at
the column of the left child or of the right one, whichever gives more.

The search tries every root and pair of children, and skips a pair only if a bound on its total is
no better than the best so far.
"""

from typing import Any

import numpy as np

from ...runtime.bitset import ONE, lowest_bit
from ...runtime.jit import hot, kernel


@hot
def _count_codes(
    codes: np.ndarray, row: int, following: np.ndarray, marks: Any, counts: Any
) -> None:
    """How many codes the linked list of rows that starts at ``row`` has in each column."""
    for column in range(codes.shape[1]):
        counts[column], other = 0, row
        while other >= 0:
            counts[column] += not marks[codes[other, column]]
            marks[codes[other, column]], other = True, following[other]
        other = row
        while other >= 0:
            marks[codes[other, column]], other = False, following[other]


@kernel
def best_two_levels(
    codes: np.ndarray, kinds: int, groups: np.ndarray, roots: tuple[int, int], floor: int
) -> tuple[int, int, int, int]:
    """``(pieces, root, left, right)`` for the first best tree with its root in this range.

    The root -1 cuts nothing, and has equal children. ``pieces`` is ``floor`` if no tree beats that.
    """
    height, width = codes.shape
    # The rows of a piece are a linked list: ``first`` by code, then ``following`` by row.
    # ``counts[piece, column]`` is the parts that the column cuts it into, and ``totals`` their sum.
    first, following = np.full(kinds, -1, np.int64), np.empty(height, np.int64)
    heads, marks = np.empty(height, np.int64), np.zeros(kinds, np.bool_)
    counts, totals = np.empty((height // 2 + 1, width), np.int32), np.empty(width, np.int64)
    best = floor, -1, -1, -1
    for root in range(roots[0], roots[1]):
        pieces, alone, most_parts = 0, 0, 0
        for column in range(width):
            totals[column] = 0
        for group in groups:
            used = 0
            for word in range(len(group)):
                rest = group[word]
                while rest:
                    row = (word << 6) + lowest_bit(rest)
                    rest &= rest - ONE
                    code = codes[row, root] if root >= 0 else 0
                    heads[used] = code
                    used += first[code] < 0
                    following[row], first[code] = first[code], row
            for code in heads[:used]:
                row, first[code] = first[code], -1
                if following[row] < 0:
                    alone += 1
                    continue
                _count_codes(codes, row, following, marks, counts[pieces])
                most = 0
                for column in range(width):
                    totals[column] += counts[pieces, column]
                    most = max(most, counts[pieces, column])
                pieces, most_parts = pieces + 1, most_parts + most
        for left in range(width):
            for right in range(left, width if root >= 0 else left + 1):
                # Each piece counts at least once on the side that it does not take.
                if alone + min(most_parts, totals[left] + totals[right] - pieces) > best[0]:
                    total = alone
                    for piece in range(pieces):
                        total += max(counts[piece, left], counts[piece, right])
                    if total > best[0]:
                        best = total, root, left, right
            if alone + most_parts <= best[0]:
                break
    return best
