"""Trees of splits in a large sparse table with two codes.

At each column the rows that are listed are few. So one branch of a tree stays sparse, and
everything that hangs off that branch is a small dense table. The search tries every column at
each node of that branch, as the definition does, unless a side is too small or has failed before.
"""

from typing import Any

import numpy as np

from ...core.run import Run
from ...core.storage import Sparse
from ...solvers.splits import COLUMN, gap_splits, packed
from .search import SplitSearch


class SparseSplitSearch:
    """``SplitSearch`` for a total sparse table with distinct rows. A split is a column."""

    def __init__(self, storage: Sparse) -> None:
        self.size = storage.shape[0]
        self._storage, self._by_column = storage, storage.transposed()
        self._listed = np.diff(self._by_column.starts)
        self._order = np.argsort(-self._listed, kind="stable")
        # Either side of the root has half of the leaves.
        self.limit = min(self.size.bit_length() - 1, int(self._listed.max(initial=0)).bit_length())

    def reaches(self, run: Run[Any], depth: int) -> bool:
        return self.tree(run, depth) is not None

    def tree(self, run: Run[Any], depth: int) -> np.ndarray | None:
        """The column at each node of a tree of that depth, level by level, or None."""
        if depth > self.limit:
            return None
        return self._tree(run, np.ones(self.size, bool), depth, frozenset(), set())

    def _tree(
        self,
        run: Run[Any],
        alive: np.ndarray,
        depth: int,
        above: frozenset[int],
        failed: set[frozenset[int]],
    ) -> np.ndarray | None:
        """A tree for ``alive``, the rows that are listed in none of the columns ``above``.

        ``failed`` has the sets of columns that left no tree, in whatever order they were taken.
        """
        if depth == 0:
            return np.zeros(0, np.int64)
        starts, need, size = self._by_column.starts, 1 << (depth - 1), np.count_nonzero(alive)
        for column in self._order[: np.count_nonzero(self._listed >= need)].tolist():
            run.tick()
            rows = self._by_column.columns[starts[column] : starts[column + 1]]
            rows = rows[alive[rows]]
            # Each side holds half of the leaves, which have different rows.
            if not need <= len(rows) <= size - need or above | {column} in failed:
                continue
            few = self._dense_tree(run, rows, depth - 1)
            if few is not None:
                rest = alive.copy()
                rest[rows] = False
                many = self._tree(run, rest, depth - 1, above | {column}, failed)
                if many is not None:
                    # The listed rows have the code that is not the fill.
                    low, high = (few, many) if self._storage.fill else (many, few)
                    return _joined(column, low, high)
                failed.add(above | {column})
        return None

    def _dense_tree(self, run: Run[Any], rows: np.ndarray, depth: int) -> np.ndarray | None:
        part = self._storage.take_rows(rows)
        columns, places, counts = np.unique(part.columns, return_inverse=True, return_counts=True)
        # A root would need half of the leaves among its listed rows, and some row not listed.
        most_listed = counts[counts < len(rows)].max(initial=0)
        if depth and most_listed < 1 << (depth - 1):
            return None
        codes = Sparse(part.starts, places, part.codes, len(columns), part.fill).dense()
        codes.flags.writeable = False  # the type that the kernels are already compiled for
        splits = gap_splits(codes, np.array([1, 2]))
        found = SplitSearch(packed(codes, splits, halves=True)).tree(run, depth)
        return None if found is None else columns[splits[found, COLUMN]]


def _joined(root: int, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """The tree with this root and these subtrees, all listed level by level."""
    levels = [slice((1 << t) - 1, (2 << t) - 1) for t in range(len(low).bit_length())]
    return np.concatenate([[root], *(side[level] for level in levels for side in (low, high))])
