"""Orbits, as the classes of an equivalence relation."""

from collections.abc import Iterable, Sequence

import numpy as np

from ...core.run import ticking
from ...runtime.jit import kernel

Items = Sequence[int] | np.ndarray


@kernel
def join(least: np.ndarray, tails: np.ndarray, heads: np.ndarray) -> None:
    """Merge the classes of each tail and its head. ``least[v]`` is the first of v's class."""
    for pair in range(len(tails)):
        a, b = least[tails[pair]], least[heads[pair]]
        while least[a] != a:
            least[a] = a = least[least[a]]
        while least[b] != b:
            least[b] = b = least[least[b]]
        least[max(a, b)] = min(a, b)
    for v in range(len(least)):
        least[v] = least[least[v]]


def classes_of(size: int, pairs: Iterable[tuple[Items, Items]]) -> np.ndarray:
    """The least of each item's class, if the i-th of each first list goes with the i-th of its
    second."""
    least = np.arange(size, dtype=np.int32)
    for tails, heads in ticking(pairs):
        join(least, np.array(tails, np.int32), np.array(heads, np.int32))
    return least


def orbit_leaders(size: int, generators: Iterable[Items]) -> np.ndarray:
    """The least of each item's orbit."""
    return classes_of(size, ((np.arange(size), moved) for moved in generators))
