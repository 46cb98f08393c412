"""The user's points, read as distinct rows of exact coordinates."""

import os
from typing import Any, NamedTuple

from ..core.errors import brief
from ..core.hooks import hook
from ..core.labels import Point
from ..core.numbers import Rational, rational
from ..core.sources import coordinate_rows, is_pasted, named_like, point_of

Vector = tuple[Rational, ...]


class Points(NamedTuple):
    """The coordinates of each point, in the order of the input."""

    rows: list[Vector]

    @property
    def dimension(self) -> int:
        return len(self.rows[0])

    @property
    def names(self) -> list[Point]:
        return list(map(point_of, self.rows))

    def describe(self, functions: str) -> str:
        return f"{functions} on {len(self.rows)} points in R^{self.dimension}"


def _names_a_table(text: str) -> bool:
    return "." in text or is_pasted(text) or os.path.exists(text)


def read_points(X: Any) -> Points:
    """From a sequence of numbers or of rows, an array, a frame, or the path of a table."""
    if isinstance(X, os.PathLike) or (isinstance(X, str) and _names_a_table(X)):
        X = hook("load")(X, "points")
    rows = [
        named_like(
            row, tuple(rational(a, f"coordinate {j} of point {i}") for j, a in enumerate(row))
        )
        for i, row in enumerate(coordinate_rows(X))
    ]
    if not rows or not rows[0]:
        raise ValueError(f"X is {brief(X)}; give at least one point, with at least one coordinate")
    return Points(list(dict.fromkeys(rows)))
