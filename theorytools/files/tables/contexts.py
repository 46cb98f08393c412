"""Burmeister's ``.cxt`` files, the formal contexts of concept analysis."""

import re

import numpy as np

from ...core.errors import brief
from ...core.function_class import FunctionClass
from ..options import Options
from . import cells

_HEAD = (
    r"\A\s*+B[ \t]*+\n(?:.*+\n)??[ \t]*+(\d{1,9})[ \t]*+\n[ \t]*+(\d{1,9})[ \t]*+\n(?!\d+ *\n *\n)"
)
"""The letter B, a name that may be missing, and the numbers of objects and of attributes."""


def read(text: str, options: Options) -> FunctionClass:
    """The class with a function for each object and a point for each attribute."""
    if (head := re.match(_HEAD, text)) is None:
        raise ValueError(
            "a context starts with B, a name, and the numbers of objects and attributes"
        )
    height, width = int(head[1]), int(head[2])
    below = enumerate(text[head.end() :].split("\n"), head[0].count("\n") + 1)
    lines = [(number, cells.tidy(line)) for number, line in below if line.strip()]
    if len(lines) != 2 * height + width:
        raise ValueError(
            f"it states {height} objects and {width} attributes, so {2 * height + width} lines of "
            f"names and rows must follow, but {len(lines)} do"
        )
    for number, row in lines[height + width :]:
        if len(row) != width or row.strip("Xx."):
            raise ValueError(f"line {number} is {brief(row)}; give {width} marks, each X or '.'")
    names = [cells.name(line) for _, line in lines[: height + width]]
    crosses = [[mark != "." for mark in row] for _, row in lines[height + width :]]
    table = np.array(crosses, bool).reshape(height, width)
    return FunctionClass(table, names[height:], names[:height], (0, 1))
