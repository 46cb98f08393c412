"""The forms that a class can be given in, each turned into storage, points, labels and names."""

from collections.abc import Iterable, Mapping
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .errors import brief
from .hooks import hook
from .labels import Label, Point, distinct_names, encode, label_order
from .numbers import is_number
from .storage import Dense, Sparse, Storage

if TYPE_CHECKING:
    import networkx as nx

# A set system with at most this many cells is stored dense, which small searches read faster.
DENSE_CELLS = 1 << 16


Names = int | Iterable[Point] | None
"""A name for each row or column. A count, or None, stands for 0, 1, ..."""


class Parts(NamedTuple):
    """What ``FunctionClass.from_storage`` takes."""

    storage: Storage
    points: tuple[Point, ...]
    labels: tuple[Label, ...]
    names: tuple[Point, ...] | None


def table(rows: Any, points: Names, names: Names, labels: Iterable[Label] | None) -> Parts:
    """From nested lists, an array, a sparse matrix, a data frame or another class."""
    storage: Storage
    if hasattr(rows, "storage") and hasattr(rows, "points"):
        points = rows.points if points is None else points
        names = rows.names if names is None else names
        labels = rows.labels if labels is None else labels
    if hasattr(rows, "iloc") and hasattr(rows, "columns"):
        if points is not None:
            points = distinct_names(points, None, "points", "columns")
        all_points = points is not None and len(points) == len(rows.columns)
        rows, headings, index, labels = hook("read_frame")(rows, all_points, labels)
        points = headings if points is None else points
        names = index if names is None else names
    if hasattr(rows, "tocoo"):
        storage, declared = _sparse_matrix(rows, labels)
    else:
        codes, declared = encode(rows, labels)
        storage = Dense(np.ascontiguousarray(codes))
    height, width = storage.shape
    shapeless = height == width == 0  # no rows, so only ``points`` can give the width
    points = distinct_names(points, None if shapeless else width, "points", "columns")
    if shapeless:
        storage = Dense(np.zeros((0, len(points)), storage.codes.dtype))
    row_names = None if names is None else distinct_names(names, height, "names", "rows")
    return Parts(storage, points, declared, row_names)


def _sparse_matrix(matrix: Any, labels: Iterable[Any] | None) -> tuple[Sparse, tuple[Label, ...]]:
    """The storage and labels of a SciPy matrix. Zero is a label only if some cell is absent."""
    cells = matrix.tocoo(copy=True)
    cells.sum_duplicates()
    if not (finite := np.isfinite(cells.data)).all():
        at = np.argmin(finite)
        raise ValueError(
            f"the cell in row {cells.row[at]}, column {cells.col[at]} is {cells.data[at]}; "
            "give a finite number"
        )
    has_zero = cells.nnz < cells.shape[0] * cells.shape[1]
    values = np.append(cells.data, cells.data.dtype.type(0)) if has_zero else cells.data
    (codes,), declared = encode(values[None], labels)
    fill = int(codes[-1]) if len(codes) else 0
    return Sparse.from_cells(cells.shape, cells.row, cells.col, codes[: cells.nnz], fill), declared


def _indicators(
    height: int,
    points: tuple[Point, ...],
    rows: np.ndarray,
    columns: np.ndarray,
    names: tuple[Point, ...] | None,
) -> Parts:
    """The table with 1 in the cells ``(rows[i], columns[i])``, and 0 elsewhere."""
    ones = Sparse.from_cells((height, len(points)), rows, columns, np.ones(len(rows), np.int8), 0)
    storage = Dense(ones.dense()) if height * len(points) <= DENSE_CELLS else ones
    return Parts(storage, points, (0, 1), names)


def set_system(
    sets: Iterable[Iterable[Point]], points: Names, names: tuple[Point, ...] | None = None
) -> Parts:
    """The indicators of the sets, on ``points`` or else on their sorted union."""
    members = [tuple(members) for members in sets]
    if points is None:
        points = sorted(set(chain.from_iterable(members)), key=label_order)
    points = distinct_names(points, None, "points", "columns")
    position = {point: column for column, point in enumerate(points)}
    try:
        columns = np.fromiter(map(position.__getitem__, chain.from_iterable(members)), np.int64)
    except KeyError as error:
        raise ValueError(
            f"a set has {brief(error.args[0])}, which is not in points; add it, or leave points out"
        ) from None
    rows = np.repeat(np.arange(len(members)), np.array(list(map(len, members)), np.intp))
    return _indicators(len(members), points, rows, columns, names)


def graph(G: "nx.Graph", closed: bool) -> Parts:
    """The neighbourhoods of a networkx graph, which are out-neighbourhoods if it is directed."""
    if not hasattr(G, "adjacency"):
        raise TypeError(f"G is {brief(G)}; give a networkx graph, or use from_edges")
    vertices = tuple(G)
    sets = ((v, *G.adj[v]) if closed else G.adj[v] for v in vertices)
    return set_system(sets, vertices, vertices)


def edge_list(edges: Any, closed: bool) -> Parts:
    """The neighbourhoods of the undirected graph with these edges, loops left out."""
    if hasattr(edges, "iloc"):  # iterating over a frame would give its headings
        edges = edges.to_numpy()
    if isinstance(edges, np.ndarray) and edges.dtype.kind in "iu" and edges.shape[1:] == (2,):
        # Where the vertex numbers are dense, counting them is quicker than sorting them.
        if edges.size and edges.min() >= 0 and edges.max() < 8 * edges.size:
            used = np.bincount(edges.ravel().astype(np.int64)) > 0
            found, ends = np.flatnonzero(used), (np.cumsum(used) - 1)[edges]
        else:
            found, ends = np.unique(edges, return_inverse=True)
        vertices = tuple(found.tolist())
    else:
        pairs = [tuple(edge) for edge in edges]
        for number, pair in enumerate(pairs):
            if len(pair) != 2:
                raise ValueError(f"edge {number} is {brief(pair)}; give two vertices per edge")
        vertices = tuple(sorted(set(chain.from_iterable(pairs)), key=label_order))
        position = {vertex: number for number, vertex in enumerate(vertices)}
        ends = np.fromiter(map(position.__getitem__, chain.from_iterable(pairs)), np.int64)
    tails, heads = ends.reshape(-1, 2).T
    proper = tails != heads
    tails, heads = tails[proper], heads[proper]
    own = np.arange(len(vertices) if closed else 0)
    rows, columns = np.concatenate((tails, heads, own)), np.concatenate((heads, tails, own))
    return _indicators(len(vertices), vertices, rows, columns, vertices)


def stacked(top: Storage, bottom: Storage) -> Storage:
    """The rows of one table, then those of another with the same columns and labels."""
    if isinstance(top, Sparse) and isinstance(bottom, Sparse) and top.fill == bottom.fill:
        starts = np.concatenate((top.starts, top.starts[-1] + bottom.starts[1:]))
        columns = np.concatenate((top.columns, bottom.columns))
        codes = np.concatenate((top.codes, bottom.codes))
        return Sparse(starts, columns, codes, top.width, top.fill)
    return Dense(np.vstack((top.dense(), bottom.dense())))


def values_on(h: Any, points: tuple[Point, ...]) -> list[Any]:
    """The row of one function that is given as a number, a row, a mapping or a callable."""
    if is_number(h):
        return [h] * len(points)
    if isinstance(h, Mapping):
        if missing := [x for x in points if x not in h]:
            raise ValueError(f"the function has no value at {brief(missing)}; give one per point")
        return [h[x] for x in points]
    row = [h(x) for x in points] if callable(h) else list(h)
    if len(row) != len(points):
        raise ValueError(f"the function has {len(row)} values; give {len(points)}, one per point")
    return row
