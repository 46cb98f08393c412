"""The most shattered splits, or the deepest tree of splits, of many small tables in one call."""

from functools import partial

import numpy as np

from .jit import kernel
from .shatter_kernel import NO, YES, quick_answer
from .sides import Sides, gap_splits, pack_sides
from .split_kernel import quick_depth

SET_BUDGET, TREE_BUDGET = 1 << 20, 1 << 18


@kernel
def _quick_size(sides: Sides, budget: int) -> int:
    wanted, answer = np.int64(-1), YES
    while answer == YES:
        wanted += 1
        answer = quick_answer(sides, wanted, np.int64(0), budget)
    return wanted - 1 if answer == NO else -2  # type: ignore[return-value]


@kernel
def quick_values(
    trees: bool, codes: np.ndarray, starts: np.ndarray, above: np.ndarray, halves: bool
) -> np.ndarray:
    """For each stretch of rows, the depth or the size that its ``gap_splits`` reach.

    It is -2 where that is hard.
    """
    values = np.empty(len(starts) - 1, np.int64)
    for number in range(len(values)):
        rows = codes[starts[number] : starts[number + 1]]
        sides = pack_sides(rows, gap_splits(rows, above), halves)
        if trees:
            values[number] = quick_depth(sides, np.int64(TREE_BUDGET))
        else:
            values[number] = _quick_size(sides, np.int64(SET_BUDGET))
    return values


quick_sizes, quick_depths = partial(quick_values, False), partial(quick_values, True)
