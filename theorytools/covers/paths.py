"""A class as it looks on a tree or a sample: its projections, the paths, and exact distances."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..checkers.packing import distance_limit
from ..core.config import require_memory
from ..core.function_class import FunctionClass
from ..core.labels import Point, Row
from ..core.numbers import common_denominator, integer_array
from ..core.roots import Scale, root
from ..core.run import Run
from ..core.storage import Dense, first_rows
from ..core.tree import Signs, Tree
from ..runtime.packed_sets import pack, stretches

# The cells of a table that are computed between two checks of the deadline.
BLOCK_CELLS = 1 << 18

Rows = slice | list[int] | np.ndarray


class Path(NamedTuple):
    """A sign per level, the last of which is -1, and the view's column at each level."""

    signs: Signs
    columns: tuple[int, ...]


class View:
    """The distinct projections of a total class on a tree, or on a sample as a constant tree.

    Distances are integers: the largest difference of ``values`` in the sup norm, and else the
    sum of the p-th powers. ``limit`` and ``scale_of`` translate between them and scales.

    Attributes
    ----------
    points, column
        The distinct points of the tree, and the position of each among them.
    rows
        For each projection, the position in F of the first function that has it.
    codes
        A row per projection and a column per point, of positions in ``F.labels``.
    """

    def __init__(self, F: FunctionClass, on: Tree | Sequence[Point]) -> None:
        self.F = F
        if not isinstance(on, Tree):
            on = Tree.constant(F.points[F.column(x)] for x in on)
        self.tree, self.depth = on, on.depth
        self.points = tuple(dict.fromkeys(node.root for node in reversed(on.nodes())))
        self.column = {point: column for column, point in enumerate(self.points)}
        traces = F.storage.take_columns(np.array([F.column(x) for x in self.points], np.intp))
        self.rows = first_rows(traces)
        self.codes = traces.take_rows(self.rows).dense()
        self._near_at: dict[int, np.ndarray] = {}

    def __len__(self) -> int:
        return len(self.rows)

    def functions(self, projections: Sequence[int]) -> tuple[Row, ...]:
        """A function of F for each of these distinct projections."""
        rows, width = self.rows[list(projections)], len(self.F.points)
        require_memory(8 * len(rows) * width, "the functions of this witness")
        if len(rows) * width <= BLOCK_CELLS:
            return tuple(self.F.take(rows.tolist()))
        blocks = stretches(Run(), len(rows), 16 * (width + 16))  # under the caller's deadline
        return tuple(f for block in blocks for f in self.F.take(rows[block].tolist()))

    def leftmost(self) -> Path:
        signs = (-1,) * self.depth
        return Path(signs, tuple(self.column[x] for x in self.tree.along(signs)))

    def paths(self, run: Run[Any]) -> Iterator[Path]:
        """The paths from left to right. Of a node's two subtrees, if equal, only the left is taken.

        That is sound for free covers too, since a covering tree can repeat its own left subtree.
        """
        pending: list[tuple[Tree, Signs, tuple[int, ...]]] = [(self.tree, (), ())]
        while pending:
            run.tick()
            node, signs, columns = pending.pop()
            while node.depth:
                columns += (self.column[node.root],)
                if node.right is not node.left:
                    pending.append((node.right, (*signs, 1), columns))
                node, signs = node.left, (*signs, -1)
            yield Path(signs, columns)

    def distinct_paths(self, run: Run[Any], p: int | float) -> Iterator[Path]:
        """One path for each multiset of points, or in the sup norm for each set of points.

        This is for packings and proper covers only: a free covering tree shares its nodes.
        """
        # A prefix is known by a number whose digits count its points, or only mark them.
        digit = 1 if p == math.inf else self.depth.bit_length()
        seen: set[tuple[int, int]] = set()
        pending: list[tuple[Tree, Signs, tuple[int, ...], int]] = [(self.tree, (), (), 0)]
        while pending:
            node, signs, columns, key = pending.pop()
            if (id(node), key) in seen:
                continue
            seen.add((id(node), key))
            if len(seen) % 256 == 0:
                run.tick()
                require_memory(len(seen) * (200 + key.bit_length() // 8), "listing these paths")
            if not node.depth:
                yield Path(signs, columns)
                continue
            columns += (self.column[node.root],)
            mark = 1 << (digit * columns[-1])
            key = key | mark if p == math.inf else key + mark
            if node.right is not node.left:
                pending.append((node.right, (*signs, 1), columns, key))
            pending.append((node.left, (*signs, -1), columns, key))

    def distinct_on(self, columns: Sequence[int]) -> np.ndarray:
        """The first projection with each trace on these columns."""
        return first_rows(Dense(self.codes.take(np.array(columns, np.intp), axis=1)))

    # The rest needs numeric labels.

    @cached_property
    def _integers(self) -> tuple[list[int], int]:
        return common_denominator(self.F.labels)

    @property
    def denominator(self) -> int:
        return self._integers[1]

    @cached_property
    def labels(self) -> np.ndarray:
        """``F.labels`` times ``denominator``: int64 if differences fit, else Python integers."""
        return integer_array(self._integers[0], 2)

    @cached_property
    def values(self) -> np.ndarray:
        """``codes``, as the entries of ``labels``."""
        require_memory(8 * self.codes.size, "a table of this class's values")
        return self.labels[self.codes]

    def limit(self, scale: Scale, p: int | float) -> int:
        """The largest integer distance that is within ``scale``."""
        return distance_limit(scale * self.denominator, p, self.depth)

    def tells_all_apart(self, scale: Scale, p: int | float, depth: int) -> bool:
        """Whether, on paths of this depth, only equal traces are within ``scale``."""
        if len(self.labels) < 2:
            return True
        least = int(np.diff(self.labels).min())
        limit = distance_limit(scale * self.denominator, p, depth)
        return limit < (least if p == math.inf else least**p)

    def scale_of(self, distance: int, p: int | float) -> Scale:
        """The least scale that this integer distance is within."""
        if p == math.inf:
            return root(Fraction(int(distance), self.denominator), 1)
        return root(Fraction(int(distance), max(self.depth, 1) * self.denominator**p), int(p))

    def distances(
        self,
        columns: Sequence[int],
        p: int | float,
        rows: Rows = slice(None),
        to: Rows = slice(None),
    ) -> np.ndarray:
        """The integer distances along these columns, from the projections ``rows`` to ``to``.

        The array is int64 if every distance fits, and else holds Python integers.
        """
        these, those = self.values[rows], self.values[to]
        spread = int(self.labels[-1] - self.labels[0]) if len(self.labels) else 0
        bits = spread.bit_length() * (1 if p == math.inf else int(p)) + len(columns).bit_length()
        kind = np.int64 if bits < 63 and self.labels.dtype != object else object
        cell = 24 if kind is np.int64 else 120 + bits // 3
        require_memory(cell * len(these) * len(those), "a table of distances")
        total = np.zeros((len(these), len(those)), kind)
        for column in columns:
            gaps = abs(these[:, column, None] - those[:, column]).astype(kind, copy=False)
            total = np.maximum(total, gaps) if p == math.inf else total + gaps**p
        return total

    def distance_blocks(
        self, run: Run[Any], columns: Sequence[int], p: int | float, rows: np.ndarray
    ) -> Iterator[np.ndarray]:
        """The distances among ``rows``, a few rows of the table at a time, ticking between."""
        slow = self.labels.dtype == object or 3 < p < math.inf
        cells = BLOCK_CELLS if slow else 8 * BLOCK_CELLS
        step = max(1, cells // (len(rows) * len(columns) + 1))
        for start in range(0, len(rows), step):
            run.tick()
            yield self.distances(columns, p, rows[start : start + step], rows)

    def near(
        self,
        run: Run[Any],
        columns: Sequence[int],
        scale: Scale,
        p: int | float,
        rows: np.ndarray | None = None,
    ) -> np.ndarray:
        """For each projection, the packed set of those within ``scale`` of it, itself included.

        With ``rows``, only those projections count, and they are numbered in that order.
        """
        limit, size = self.limit(scale, p), len(self if rows is None else rows)
        require_memory(size * size // 2, f"comparing {size} functions in pairs")
        tables = self._near_at_each_point(limit, p) if rows is None and len(columns) else None
        if tables is not None:
            return np.bitwise_and.reduce(tables[list(set(columns))])
        blocks = self.distance_blocks(run, columns, p, np.arange(size) if rows is None else rows)
        return np.concatenate(
            [pack(np.zeros((0, size), bool)), *(pack(b <= limit) for b in blocks)]
        )

    def near_on_each(
        self, run: Run[Any], paths: Sequence[Path], scale: Scale, p: int | float
    ) -> np.ndarray:
        """``near`` for each of these paths."""
        size, words = len(self), (len(self) + 63) // 64
        require_memory(16 * len(paths) * size * words, "comparing these functions on every path")
        tables = self._near_at_each_point(self.limit(scale, p), p)
        close = np.empty((len(paths), size, words), np.uint64)
        if tables is None:
            for number, path in enumerate(paths):
                run.tick()
                close[number] = self.near(run, path.columns, scale, p)
            return close
        columns = np.array([path.columns for path in paths])
        for block in stretches(run, len(paths), 8 * self.depth * size * words):
            close[block] = np.bitwise_and.reduce(tables[columns[block]], axis=1)
        return close

    def _near_at_each_point(self, limit: int, p: int | float) -> np.ndarray | None:
        """In the sup norm, ``near`` on a path is the intersection of these. None if too large."""
        size, kinds = len(self), min(len(self), len(self.labels))
        if p != math.inf or not self.depth or max(kinds, size // 64) * self.codes.size > 1 << 20:
            return None
        if limit not in self._near_at:
            values = self.values.T
            if kinds < size:
                tables = pack(abs(self.labels[:, None] - values[:, None]) <= limit)
                tables = tables[np.arange(len(values))[:, None], self.codes.T]
            else:
                tables = pack(abs(values[:, :, None] - values[:, None]) <= limit)
            self._near_at = {limit: tables}
        return self._near_at[limit]


def padded(points: Sequence[Point], F: FunctionClass, size: int) -> tuple[Point, ...]:
    """A sample of this size: these points, then the last of them again and again."""
    if size and not F.points:
        raise ValueError(f"on is {size}, but this class has no points to ask about; give 0")
    require_memory(2000 * size, f"a witness on {size} rounds")
    last = tuple(points[-1:] or F.points[:1])
    return (*points, *last * (size - len(points)))


def require_sample(on: object, quantity: str, instead: str) -> None:
    if isinstance(on, Tree):
        raise TypeError(
            f"on is a Tree, but {quantity} takes a list of points or a size; use {instead}"
        )
