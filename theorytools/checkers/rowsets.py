"""Sets of a class's functions as Python integers: bit i stands for the i-th function."""

from collections.abc import Callable
from functools import cache

import numpy as np

from ..core.function_class import FunctionClass
from ..core.labels import Label, Point
from ..core.storage import Sparse
from ..encodings.bitsets import as_set


def everything(F: FunctionClass) -> int:
    return (1 << len(F)) - 1


def functions_by_label(F: FunctionClass) -> Callable[[Point], dict[Label, int]]:
    """A lookup from a point x to ``{y: the functions with f(x) = y}``, for the y that occur."""
    columns = F.storage.transposed()

    @cache
    def at(point: Point) -> dict[Label, int]:
        column = F.column(point)
        if isinstance(columns, Sparse):
            listed = slice(columns.starts[column], columns.starts[column + 1])
            codes = np.full(len(F), columns.fill, columns.codes.dtype)
            codes[columns.columns[listed]] = columns.codes[listed]
        else:
            codes = columns.codes[column]
        # Trying each of a few labels is quicker than sorting the column.
        few = len(F.labels) <= 8
        found = range(len(F.labels)) if few else np.unique(codes[codes >= 0]).tolist()
        having = {}
        for code in found:
            if rows := as_set(codes == code):
                having[F.labels[code]] = rows
        return having

    return at
