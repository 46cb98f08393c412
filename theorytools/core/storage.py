"""The two ways to hold a table of label codes, behind one set of operations."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from .config import require_memory


def scramble(words: np.ndarray) -> np.ndarray:
    """A fixed mixing of 64-bit words, entry by entry."""
    words = (words.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    words = (words ^ (words >> np.uint64(32))) * np.uint64(0xD6E8FEB86659FD93)
    return words ^ (words >> np.uint64(29))


@dataclass(frozen=True, slots=True)
class Dense:
    """Every cell."""

    codes: np.ndarray

    @property
    def shape(self) -> tuple[int, int]:
        return self.codes.shape[0], self.codes.shape[1]

    def dense(self) -> np.ndarray:
        return self.codes

    def least_code(self) -> int:
        return int(self.codes.min(initial=0))

    def take_rows(self, rows: np.ndarray) -> Dense:
        return Dense(self.codes[rows])

    def take_columns(self, columns: np.ndarray) -> Dense:
        return Dense(self.codes.take(columns, axis=1))

    def transposed(self) -> Dense:
        return Dense(np.ascontiguousarray(self.codes.T))

    def recoded(self, recoding: np.ndarray) -> Dense:
        return Dense(recoding[self.codes])

    def row_key(self, row: int) -> bytes:
        return self.codes[row].tobytes()

    def row_digests(self) -> np.ndarray:
        """A word per row. Equal rows get equal words."""
        raw = np.ascontiguousarray(self.codes).view(np.uint8)
        if raw.shape[1] < 4:
            raw = np.pad(raw, ((0, 0), (0, 4)))
        # The last four bytes may overlap the word before. That spares a padded copy of the table.
        words, last = raw[:, : raw.shape[1] // 4 * 4].view(np.uint32), raw[:, -4:].view(np.uint32)
        weights = scramble(np.arange(words.shape[1] + 1))
        # NumPy pays for each run of its inner loop, so short rows are read column by column.
        digests = np.einsum("ij,j->i", words, weights[1:], order="F" if len(weights) < 13 else "C")
        return digests + last[:, 0] * weights[0] if raw.shape[1] % 4 else digests

    def weighted_sums(self, weights: np.ndarray) -> np.ndarray:
        """Each row's sum of code times weight, modulo 2^64."""
        return np.einsum("ij,j->i", self.codes, weights.view(np.int64))


@dataclass(frozen=True, slots=True)
class Sparse:
    """The cells that differ from ``fill``, row by row.

    Row i has ``codes[k]`` in column ``columns[k]`` for ``starts[i] <= k < starts[i + 1]``,
    and its columns rise.
    """

    starts: np.ndarray
    columns: np.ndarray
    codes: np.ndarray
    width: int
    fill: int

    @staticmethod
    def from_cells(
        shape: tuple[int, int], rows: np.ndarray, columns: np.ndarray, codes: np.ndarray, fill: int
    ) -> Sparse:
        """From cells in any order. A cell that is listed twice must have one code."""
        height, width = shape
        listed = codes != fill
        places, codes = (rows.astype(np.int64) * width + columns)[listed], codes[listed]
        if len(codes) and codes.min() < codes.max():
            order = np.argsort(places)
            places, codes = places[order], codes[order]
        else:
            places.sort()
        first = np.diff(places, prepend=-1) != 0
        places, codes = places[first], codes[first]
        starts = np.searchsorted(places, np.arange(height + 1) * width)
        return Sparse(starts, (places % max(width, 1)).astype(np.int32), codes, width, fill)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.starts) - 1, self.width

    def rows(self) -> np.ndarray:
        """The row of each listed cell."""
        return np.repeat(np.arange(self.shape[0]), np.diff(self.starts))

    def dense(self) -> np.ndarray:
        height, width = self.shape
        require_memory(height * width * self.codes.itemsize, f"a {height} x {width} dense table")
        table = np.full(self.shape, self.fill, self.codes.dtype)
        table[self.rows(), self.columns] = self.codes
        return table

    def least_code(self) -> int:
        filled = len(self.codes) < self.shape[0] * self.width
        return min(int(self.codes.min(initial=0)), self.fill if filled else 0)

    def take_rows(self, rows: np.ndarray) -> Sparse:
        lengths = self.starts[rows + 1] - self.starts[rows]
        starts = np.concatenate(([0], np.cumsum(lengths)))
        cells = np.repeat(self.starts[rows] - starts[:-1], lengths) + np.arange(starts[-1])
        return Sparse(starts, self.columns[cells], self.codes[cells], self.width, self.fill)

    def take_columns(self, columns: np.ndarray) -> Sparse:
        """The given columns, which are all different, in the given order."""
        position = np.full(self.width, -1)
        position[columns] = np.arange(len(columns))
        moved = position[self.columns]
        kept = np.flatnonzero(moved >= 0)
        rows = np.searchsorted(self.starts, kept, side="right") - 1
        shape = self.shape[0], len(columns)
        return Sparse.from_cells(shape, rows, moved[kept], self.codes[kept], self.fill)

    def transposed(self) -> Sparse:
        shape = self.width, self.shape[0]
        return Sparse.from_cells(shape, self.columns, self.rows(), self.codes, self.fill)

    def recoded(self, recoding: np.ndarray) -> Sparse:
        codes, fill = recoding[self.codes], int(recoding[self.fill])
        return Sparse.from_cells(self.shape, self.rows(), self.columns, codes, fill)

    def row_key(self, row: int) -> bytes:
        cells = slice(self.starts[row], self.starts[row + 1])
        return self.columns[cells].tobytes() + self.codes[cells].tobytes()

    def row_digests(self) -> np.ndarray:
        return self.weighted_sums(scramble(np.arange(self.width)))

    def weighted_sums(self, weights: np.ndarray) -> np.ndarray:
        signed = weights.view(np.int64)
        terms = signed[self.columns] * (self.codes.astype(np.int64) - self.fill)
        running = np.concatenate(([0], np.cumsum(terms)))
        return np.diff(running[self.starts]) + (signed * self.fill).sum()


Storage = Dense | Sparse


def first_rows(storage: Storage) -> np.ndarray:
    """The rows that repeat no earlier row, in order."""
    height, width = storage.shape
    kept = np.ones(height, bool)
    suspects: range | list[int] = range(height)
    if height > 64 and width:
        digests = storage.row_digests()
        rising = np.sort(digests)  # several times as fast as finding the order
        tied = rising[1:] == rising[:-1]
        if not tied.any():
            return np.arange(height)
        order = np.argsort(digests)
        if isinstance(storage, Dense):
            starts = np.flatnonzero(np.append(True, ~tied))
            first = np.empty(height, np.intp)
            first[order] = np.minimum.reduceat(order, starts).repeat(np.diff(starts, append=height))
            later = np.flatnonzero(first != np.arange(height))
            same = (storage.codes.take(later, 0) == storage.codes.take(first[later], 0)).all(axis=1)
            kept[later[same]], suspects = False, later[~same].tolist()
        else:
            suspects = np.union1d(order[1:][tied], order[:-1][tied]).tolist()
    # A digest only clears a row. Rows with one digest are compared in full.
    seen = set()
    for row in suspects:
        key = storage.row_key(row)
        if key in seen:
            kept[row] = False
        seen.add(key)
    return np.flatnonzero(kept)


def blocks(storage: Storage, cells: int = 1 << 20) -> Iterator[np.ndarray]:
    """The table as consecutive dense blocks of rows, each of about so many cells."""
    height, width = storage.shape
    step = max(1, cells // max(width, 1))
    for start in range(0, height, step):
        yield storage.take_rows(np.arange(start, min(start + step, height))).dense()
