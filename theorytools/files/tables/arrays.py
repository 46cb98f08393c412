"""A class from an array that ``numpy.save`` wrote."""

import sys
from pathlib import Path

import numpy as np

from ...core.config import require_memory
from ...core.function_class import FunctionClass
from ..options import Options


def read(path: Path, options: Options) -> FunctionClass:
    """The class of a two-dimensional array. Nothing is unpickled."""
    try:
        # Mapping it checks the stated shape against the file's size before anything is allocated.
        rows = np.lib.format.open_memmap(path, "r")
    except Exception as error:  # a damaged header fails in the tokenizer too
        raise ValueError(f"it is not an array of numbers from numpy.save ({error})") from None
    if rows.ndim != 2:
        raise ValueError(f"its array has {rows.ndim} axes; give two: functions, then points")
    if not rows.nbytes:
        require_memory(1000 * max(rows.size, *rows.shape), "an array of this shape")
    if rows.dtype.kind == "U":
        characters = rows.ravel().view(rows.dtype.byteorder + "u4") if rows.nbytes else [0]
        if np.max(characters) > sys.maxunicode:
            raise ValueError("its array has text that is not Unicode; save it again")
    points = list(range(rows.shape[1]))
    try:
        dropped = {points[int(column)] for column in options.drop_columns}
    except (IndexError, ValueError):
        raise ValueError(f"drop_columns= needs numbers from 0 to {len(points) - 1}") from None
    points = [point for point in points if point not in dropped]
    try:
        return FunctionClass(np.asarray(rows)[:, points], points, labels=options.labels)
    except TypeError as error:
        raise ValueError(str(error)) from None
