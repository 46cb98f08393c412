"""A class from an array that ``numpy.save`` wrote."""

import sys
from typing import Any

import numpy as np

from ...core.config import require_memory
from ...core.function_class import FunctionClass
from ..options import Options
from ..text import Source


def read(path: Source, options: Options) -> FunctionClass:
    """The class of a two-dimensional array. Nothing is unpickled."""
    if isinstance(path, bytes):
        raise ValueError("an array can be read only from a file; give its path")
    try:
        # Mapping it checks the stated shape against the file's size before anything is allocated.
        rows = np.lib.format.open_memmap(path, "r")
    except Exception as error:  # a damaged header fails in the tokenizer too
        raise ValueError(f"it is not an array of numbers from numpy.save ({error})") from None
    if not rows.nbytes:
        require_memory(1000 * max((rows.size, *rows.shape)), "an array of this shape")
    if rows.dtype.kind == "U":
        characters = rows.ravel().view(rows.dtype.byteorder + "u4") if rows.nbytes else [0]
        if np.max(characters) > sys.maxunicode:
            raise ValueError("its array has text that is not Unicode; save it again")
    return of_matrix(np.asarray(rows), options)


def of_matrix(rows: Any, options: Options) -> FunctionClass:
    """The class of an array or a sparse matrix, without the columns that are dropped."""
    if rows.ndim != 2:
        raise ValueError(f"its array has {rows.ndim} axes; give two: functions, then points")
    points = list(range(rows.shape[1]))
    try:
        dropped = {points[int(column)] for column in options.drop_columns}
    except (IndexError, ValueError):
        raise ValueError(f"drop_columns= needs numbers from 0 to {len(points) - 1}") from None
    points = [point for point in points if point not in dropped]
    rows = rows.tocsc() if hasattr(rows, "tocsc") else rows
    try:
        return FunctionClass(rows[:, points], points, labels=options.labels)
    except TypeError as error:
        raise ValueError(str(error)) from None
