"""Specifying sets: points on which at most one function agrees with a given labelling."""

from collections.abc import Sequence
from functools import reduce
from itertools import combinations
from operator import and_

from ..core.arguments import require_total
from ..core.function_class import FunctionClass
from ..core.result import Proved, Result, require
from .recursion import label_sets, recomputed
from .rowsets import everything, functions_by_label


def check_extended_teaching_dimension(result: Result[int], F: FunctionClass) -> Proved:
    require_total(F, "extended_teaching_dimension")

    def is_specified(agreeing: Sequence[int], size: int) -> bool:
        """``agreeing`` has, for each point, the functions that agree with the labelling there."""
        left = (reduce(and_, some, everything(F)) for some in combinations(agreeing, size))
        return any(alive.bit_count() <= 1 for alive in left)

    def definition() -> int:
        """Label the points in turn. A set that specifies the start of a labelling specifies all."""
        columns, size = label_sets(F), 0  # an unused label specifies by itself
        pending: list[list[int]] = [[]]
        while pending:
            agreeing = pending.pop()
            if len(agreeing) == len(columns):
                while not is_specified(agreeing, size):
                    size += 1
            elif not is_specified(agreeing, min(size, len(agreeing))):
                pending += ([*agreeing, same] for same in columns[len(agreeing)])
        return size

    lower = 0 if result.lower == 0 else None
    if result.witness is not None and result.lower > 0:
        at = functions_by_label(F)
        agreeing = [at(x).get(y, 0) for x, y in zip(F.points, result.witness, strict=True)]
        lower = result.lower
        require(lower <= len(F.points), "all the points specify any labelling")
        require(not is_specified(agreeing, lower - 1), "fewer points specify the witness")
    return Proved(lower, recomputed(result, definition))
