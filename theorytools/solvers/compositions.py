"""The ways to share n among k parts: multisets of size n, and monomials of degree n."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import accumulate
from math import comb
from operator import mul

import numpy as np

from ..core.config import require_memory

CACHED_CELLS = 1 << 18
"""The most entries in a cached table of counts: 2 MB, and the cache keeps 64 tables."""


def count_compositions(parts: int, total: int) -> int:
    return comb(total + parts - 1, total)


class Compositions:
    """Every row of ``parts`` whole numbers with sum ``total``, in falling lexicographic order.

    The position of a row is a sum over its tails, in the combinatorial number system.

    >>> Compositions(3, 2).counts.tolist()
    [[2, 0, 0], [1, 1, 0], [1, 0, 1], [0, 2, 0], [0, 1, 1], [0, 0, 2]]
    """

    def __init__(self, parts: int, total: int) -> None:
        self.parts, self.total = parts, total
        self.size = count_compositions(parts, total)
        require_memory(24 * self.size * parts, f"a list of {self.size:,} multisets")
        # before[j, s] rows share a prefix of length j - 1 and have less than s from part j on.
        self.before = np.zeros((parts + 1, total + 2), np.int64)
        self.before[parts] = 1
        for j in range(parts - 1, 0, -1):
            self.before[j, 1:] = np.cumsum(self.before[j + 1, 1:])
        # _tails[row, j] is the sum of the row from part j on, which is read off its position.
        self._tails = np.zeros((self.size, parts + 1), np.int64)
        self._tails[:, 0] = total
        rest = np.arange(self.size)
        for j in range(1, parts):
            self._tails[:, j] = np.searchsorted(self.before[j], rest, "right") - 1
            rest -= self.before[j, self._tails[:, j]]
        self.counts = self._tails[:, :-1] - self._tails[:, 1:]
        self._lines: dict[tuple[int, int], tuple[np.ndarray, np.ndarray]] = {}

    def rank(self, counts: np.ndarray) -> np.ndarray:
        """The position of each row."""
        tails = np.cumsum(counts[..., :0:-1], axis=-1)
        return np.asarray(self.before[np.arange(self.parts - 1, 0, -1), tails].sum(axis=-1))

    @cached_property
    def grown(self) -> np.ndarray:
        """``grown[row, part]``: the position, at ``total + 1``, of the row with one more there."""
        parts, tails = np.arange(1, self.parts), self._tails[:, 1:-1]
        steps = self.before[parts, tails + 1] - self.before[parts, tails]
        return np.cumsum(np.column_stack([np.arange(self.size), steps]), axis=1)

    @cached_property
    def vertices(self) -> np.ndarray:
        """The position of the row that gives everything to each part."""
        return self.rank(self.total * np.eye(self.parts, dtype=np.int64))

    @cached_property
    def _present(self) -> list[tuple[np.ndarray, np.ndarray]]:
        return [(rows, column[rows]) for column in self.counts.T for rows in column.nonzero()]

    def _products(self, factors: Sequence[list[int]]) -> np.ndarray:
        """For each row the product of ``factors[part][count]``, where count 0 gives 1."""
        products = np.ones(self.size, object)
        for (rows, counts), table in zip(self._present, factors):
            products[rows] *= np.array(table, object)[counts]
        return products

    @cached_property
    def multinomials(self) -> np.ndarray:
        """The number of sequences with each row of counts."""
        factorials = list(accumulate(range(1, self.total + 1), mul, initial=1))
        return factorials[-1] // self._products([factorials] * self.parts)

    def monomials(self, point: Sequence[int]) -> np.ndarray:
        return self._products([list(accumulate([x] * self.total, mul, initial=1)) for x in point])

    def lines(self, i: int, j: int) -> tuple[np.ndarray, np.ndarray]:
        """The rows, in runs along which one unit at a time moves from part i to part j.

        Returns the order of the rows, and where each run starts, with the end last.
        """
        if (i, j) not in self._lines:
            others = [self.counts[:, z] for z in range(self.parts) if z not in (i, j)]
            order = np.lexsort([self.counts[:, j], *others])
            starts = np.flatnonzero(self.counts[order, j] == 0)
            self._lines[i, j] = order, np.append(starts, self.size)
        return self._lines[i, j]


_cached = lru_cache(64)(Compositions)


def compositions(parts: int, total: int) -> Compositions:
    """The same as the class, but small ones are built once."""
    small = count_compositions(parts, total) * parts <= CACHED_CELLS
    return (_cached if small else Compositions)(parts, total)
