"""Subsets of n points as integers with a byte for each point, and the classes made of them."""

from collections.abc import Callable, Collection, Iterable
from typing import Any

import numpy as np

from ..core.config import require_memory, settings
from ..core.function_class import FunctionClass
from ..core.labels import Point, Row
from .tables import from_codes

DESCENTS = 24
"""How many random paths down a recursion estimate the size of a class that may not fit."""


def subset(positions: Iterable[int]) -> int:
    return sum(1 << 8 * position for position in positions)


def members(subset: int) -> list[int]:
    data = subset.to_bytes(subset.bit_length() // 8 + 1, "little")
    return np.flatnonzero(np.frombuffer(data, np.uint8)).tolist()


def _bytes_needed(functions: int, points: int) -> int:
    """For the table, and for each subset as a key and a value of a dictionary."""
    return functions * (3 * points + 100)


def fits(functions: int, points: int) -> bool:
    return _bytes_needed(functions, points) <= settings.memory


def require_size(
    functions: int, points: int, name: str, known: str = "", generic: int | None = None
) -> None:
    """Refuse a class of so many functions. ``known`` is "at least" or "about", if not exactly.

    ``generic`` is the number if the points are in general position.
    """
    if not fits(functions, points):
        size = f"{known} {_count(functions)} functions".strip()
        if generic is not None and generic != functions:
            size += f" ({_count(generic)} in general position)"
        require_memory(_bytes_needed(functions, points), f"the class of {name}, with {size},")


def _count(number: int) -> str:
    return f"{number:,}" if number < 10**18 else f"2^{number.bit_length() - 1}"


def from_subsets(
    subsets: Collection[int], points: Collection[Point], realise: Callable[[Row], dict[str, Any]]
) -> FunctionClass:
    """The indicators of distinct subsets, in lexicographic order, with their ``parameters``."""
    n = len(points)
    rows = np.fromiter((subset.to_bytes(n, "little") for subset in subsets), f"S{n}", len(subsets))
    codes = rows.view(np.int8).reshape(len(subsets), n)
    codes = codes[np.lexsort(np.packbits(codes, axis=1).T[::-1])]
    return from_codes(codes, points).with_parameters(realise)
