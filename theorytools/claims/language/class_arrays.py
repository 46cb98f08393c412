"""A class for each of many cases, with the operations of claims done to all of them at once."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ...core.batch import ClassBatch
from ...core.function_class import FunctionClass
from .operations import SeveralPoints, flipped_codes

MOST_CELLS = 1 << 12
"""On a larger class a search costs more than calling it does, so nothing is gained by a batch."""


class Unbatched(Exception):
    """These cases have to be evaluated one by one."""


class Subsets(NamedTuple):
    """A row of numbered points for each case. ``single``: each row stands for its one point."""

    members: np.ndarray
    single: bool

    def take(self, cases: np.ndarray) -> Subsets:
        return Subsets(self.members[cases], self.single)


@dataclass(frozen=True)
class Classes:
    """``names[case, column]`` is the number that ``numbering`` gives to that column's point."""

    batch: ClassBatch
    names: np.ndarray
    numbering: dict[Any, int]

    @classmethod
    def of_batch(cls, batch: ClassBatch) -> Classes:
        shape = len(batch.starts) - 1, batch.codes.shape[1]
        return cls(
            batch, np.broadcast_to(np.arange(shape[1]), shape), {x: x for x in range(shape[1])}
        )

    @classmethod
    def of_one(cls, F: FunctionClass, numbering: dict[Any, int]) -> Classes:
        """``numbering`` gains the points that it lacks."""
        if len(F) * len(F.points) > MOST_CELLS or F.codes.dtype != np.int8:
            raise Unbatched
        names = np.array([[numbering.setdefault(x, len(numbering)) for x in F.points]], np.int64)
        starts = np.array([0, len(F)], np.int64)
        return cls(ClassBatch(np.array(F.codes, order="C"), starts, F.labels), names, numbering)

    def counts(self, what: str) -> np.ndarray:
        """The "size", or the number of "points" or "labels", of each class."""
        if what == "size":
            return np.diff(self.batch.starts)
        count = self.names.shape[1] if what == "points" else len(self.batch.labels)
        return np.full(len(self.names), count, np.int64)

    def has_points_in_order(self) -> bool:
        """Whether every class has the points 0, 1, ..., as those of a batch do."""
        numbered = all(type(x) is int and x == number for x, number in self.numbering.items())
        return numbered and bool((self.names == np.arange(self.names.shape[1])).all())

    def _owners(self) -> np.ndarray:
        """The case of each row."""
        return np.arange(len(self.names)).repeat(self.counts("size"))

    def _with(self, codes: np.ndarray, sizes: np.ndarray, names: np.ndarray) -> Classes:
        starts = np.append(0, sizes.cumsum(dtype=np.int64))
        batch = ClassBatch(np.ascontiguousarray(codes), starts, self.batch.labels)
        return Classes(batch, names, self.numbering)

    def _keeping(self, rows: np.ndarray) -> Classes:
        sizes = np.bincount(self._owners()[rows], minlength=len(self.names))
        return self._with(self.batch.codes.take(rows, axis=0), sizes, self.names)

    def take(self, cases: np.ndarray) -> Classes:
        sizes = self.counts("size")[cases]
        shifts = self.batch.starts[cases] - (sizes.cumsum() - sizes)
        rows = np.arange(sizes.sum()) + shifts.repeat(sizes)
        return self._with(self.batch.codes.take(rows, axis=0), sizes, self.names[cases])

    def subclasses(self, masks: np.ndarray) -> Classes:
        """Bit i of a case's mask keeps its function i."""
        owners = self._owners()
        positions = np.arange(len(owners)) - self.batch.starts[owners]
        return self._keeping(np.flatnonzero(masks[owners] >> positions & 1))

    def subsets_named(self, given: Any) -> Subsets:
        """One point or one tuple of points, for every case."""
        single = not isinstance(given, SeveralPoints) and given in self.numbering
        points = [given] if single else list(dict.fromkeys(given))
        if not (single or isinstance(given, tuple)) or not self.numbering.keys() >= set(points):
            raise Unbatched
        numbers = np.array([self.numbering[x] for x in points], np.int64)
        return Subsets(np.broadcast_to(numbers, (len(self.names), len(points))), single)

    def _matches(self, S: Subsets) -> np.ndarray:
        """``[case, i, column]``: whether member i of the subset is the point of that column."""
        # Where points are tuples, these may equal a point. The ``Evaluator`` tells them apart.
        if not S.single and any(isinstance(x, tuple) for x in self.numbering):
            ambiguous = (x for x in self.numbering if isinstance(x, tuple))
            if any(self.numbering.keys() >= set(x) for x in ambiguous):
                raise Unbatched
        matches = S.members[:, :, None] == self.names[:, None, :]
        if not matches.any(axis=2).all():
            raise Unbatched
        return matches

    def _on(self, columns: np.ndarray) -> Classes:
        """The distinct traces on these columns of each class, in the order of first occurrence."""
        owners, width = self._owners(), columns.shape[1]
        base = len(self.batch.labels) + 1
        if base**width * len(self.names) >= 1 << 62:
            raise Unbatched
        traces = np.take_along_axis(self.batch.codes, columns[owners], axis=1)
        # Codes run from -1, so these keys are numerals in that base, shifted by a constant.
        keys = owners * base**width + traces @ base ** np.arange(width, dtype=np.int64)
        first = np.sort(np.unique(keys, return_index=True)[1])
        sizes = np.bincount(owners[first], minlength=len(self.names))
        return self._with(traces[first], sizes, np.take_along_axis(self.names, columns, axis=1))

    def restrict(self, S: Subsets) -> Classes:
        return self._on(self._matches(S).nonzero()[2].reshape(S.members.shape))

    def without(self, S: Subsets) -> Classes:
        kept = self._matches(S).sum(axis=1) == 0
        return self._on(kept.nonzero()[1].reshape(len(kept), kept.shape[1] - S.members.shape[1]))

    def flip(self, S: Subsets) -> Classes:
        where = self._matches(S).any(axis=1).repeat(self.counts("size"), axis=0)
        codes = flipped_codes(self.batch.codes, self.batch.labels, where)
        return replace(self, batch=self.batch._replace(codes=codes))

    def where(self, x: Subsets, label: Any) -> Classes:
        if not x.single or label not in self.batch.labels:
            raise Unbatched
        columns = self._matches(x).nonzero()[2].repeat(self.counts("size"))
        codes = self.batch.codes[np.arange(len(columns)), columns]
        return self._keeping(np.flatnonzero(codes == self.batch.labels.index(label)))
