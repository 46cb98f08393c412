"""The table of a class, in the forms that searches and other libraries read."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from .config import require_memory
from .errors import brief
from .labels import STAR, UNDEFINED, Label, Point, Row
from .numbers import common_denominator, integer_array
from .storage import Storage, blocks

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd


class FunctionTable:
    """What can be read from a ``FunctionClass`` without making another."""

    storage: Storage
    points: tuple[Point, ...]
    labels: tuple[Label, ...]
    names: tuple[Any, ...] | None

    def __len__(self) -> int:
        return self.storage.shape[0]

    def __iter__(self) -> Iterator[Row]:
        values = np.fromiter((*self.labels, STAR), object, len(self.labels) + 1)
        for block in blocks(self.storage):
            yield from map(tuple, values[block].tolist())

    @property
    def codes(self) -> np.ndarray:
        """The dense table of positions in ``labels``, with -1 for ``STAR``."""
        return self.storage.dense()

    @cached_property
    def is_partial(self) -> bool:
        return self.storage.least_code() == UNDEFINED

    @property
    def is_binary(self) -> bool:
        return len(self.labels) <= 2

    @property
    def is_numeric(self) -> bool:
        return all(isinstance(label, int | Fraction) for label in self.labels)

    @cached_property
    def _columns(self) -> dict[Point, int]:
        return {point: column for column, point in enumerate(self.points)}

    def column(self, point: Point) -> int:
        """The position of a point in ``points``."""
        try:
            return self._columns[point]
        except (KeyError, TypeError):
            raise ValueError(
                f"{brief(point)} is not a point of this class; use one of {brief(self.points)}"
            ) from None

    def integer_table(self, headroom: int = 1) -> tuple[np.ndarray, int]:
        """The values of a total numeric class as integers, and their common denominator.

        The array is int64 if ``headroom`` times any entry fits, and else holds Python integers.
        """
        numerators, denominator = common_denominator(self.labels)
        require_memory(8 * len(self) * len(self.points), "a table of this class's values")
        return integer_array(numerators, headroom)[self.codes], denominator

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        """The values: int64 if they fit, and else exact objects, unless a type is asked for."""
        if copy is False:
            raise ValueError("a class holds codes, so an array of its values is always a copy")
        require_memory(8 * len(self) * len(self.points), "a table of this class's values")
        if not self.is_partial and all(isinstance(label, int) for label in self.labels):
            values = integer_array(list(self.labels))
        else:
            values = np.fromiter((*self.labels, STAR), object)
        return np.asarray(values[self.codes], dtype)

    def to_pandas(self) -> pd.DataFrame:
        """A frame of the exact values, with a row per function and a column per point."""
        import pandas as pd

        index, columns = (
            None if names is None else pd.Index(list(names), tupleize_cols=False)
            for names in (self.names, self.points)
        )
        return pd.DataFrame(np.asarray(self), index, columns)

    def one_inclusion_graph(self) -> nx.Graph:
        """The graph that joins two rows if they differ at just one point, the edge's ``point``."""
        import networkx as nx

        rows = list(self)
        graph = nx.Graph()
        graph.add_nodes_from(rows)
        for column, point in enumerate(self.points):
            alike: dict[Row, list[Row]] = {}
            for row in rows:
                others = alike.setdefault(row[:column] + row[column + 1 :], [])
                graph.add_edges_from(((other, row) for other in others), point=point)
                others.append(row)
        return graph
