"""The forms that a class can be given in, each turned into storage, points, labels and names."""

import re
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .errors import brief
from .hooks import hook
from .labels import Label, NamedPoint, Point, distinct_names, encode, label_order, read_label
from .numbers import is_number
from .storage import Dense, Sparse, Storage

if TYPE_CHECKING:
    import networkx as nx

# A set system with at most this many cells is stored dense, which small searches read faster.
DENSE_CELLS = 1 << 16

_MATRIX = re.compile(r"[\[{].*[,; ].*[\]}]\)?;?\s*$")


Names = int | Iterable[Point] | None
"""A name for each row or column. A count, or None, stands for 0, 1, ..."""


class Parts(NamedTuple):
    """What ``FunctionClass.from_storage`` takes."""

    storage: Storage
    points: tuple[Point, ...]
    labels: tuple[Label, ...]
    names: tuple[Point, ...] | None


def is_pasted(text: str) -> bool:
    """Whether a string is a matrix itself, and not the name of a file."""
    return (
        "\n" in text.strip() or text.lstrip().startswith("\\begin{") or bool(_MATRIX.search(text))
    )


def _pasted(text: str, labels: Iterable[Label] | None) -> Any:
    if not is_pasted(text):
        raise TypeError(
            f"rows is {brief(text)}; give a list with a row of values per function, or a matrix "
            "as lines of text. To read a file, use tt.load"
        )
    try:
        found = hook("load")(text, labels=labels)
    except ValueError as error:
        raise ValueError(f"{error}. For options, give the same text to tt.load") from None
    if isinstance(found, list):
        raise ValueError(f"the text has {len(found)} graphs; read them with tt.load")
    return found


def table(rows: Any, points: Names, names: Names, labels: Iterable[Label] | None) -> Parts:
    """From nested lists, an array, a sparse matrix, a data frame or another class."""
    storage: Storage
    if isinstance(rows, str):
        rows, labels = _pasted(rows, labels), None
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


def coordinate_rows(X: Any) -> list[tuple[Any, ...]]:
    """The rows of an array, a frame or a sequence. A number is a row of one coordinate."""
    if hasattr(X, "columns") and hasattr(X, "iloc"):
        if "Unnamed: 0" in X.columns:
            raise ValueError("the column 'Unnamed: 0' numbers the rows; read it with index_col=0")
        # Column by column, since a common type could round large integers.
        return list(zip(*(column.to_numpy() for _, column in X.items())))
    if hasattr(X, "__array__"):
        if np.ma.is_masked(X):
            raise ValueError("X has masked cells; give every coordinate of every point")
        X = np.asarray(X)
    if isinstance(X, str | Mapping) or not np.iterable(X):
        raise TypeError(f"X is {brief(X)}; give a list of numbers or of rows, an array or a frame")
    rows: list[tuple[Any, ...]] = []
    for number, x in enumerate(X):
        if isinstance(x, Mapping | set | frozenset):
            raise TypeError(f"point {number} is {brief(x)}; give its coordinates as a list")
        row = tuple(x) if np.iterable(x) and not isinstance(x, str) else (x,)
        rows.append(x if isinstance(x, NamedPoint) else row)
        if len(row) != len(rows[0]):
            raise ValueError(
                f"point {number} has {len(row)} coordinates, but point 0 has {len(rows[0])}; "
                "give each as many"
            )
    return rows


def named_like(given: tuple[Any, ...], row: tuple[Any, ...]) -> tuple[Any, ...]:
    """The row, with the name of the given one if that has a name."""
    return NamedPoint.of(row, given.name) if isinstance(given, NamedPoint) else row


def point_of(row: tuple[Any, ...]) -> Point:
    """The point with these coordinates: a tuple, or a number on a line."""
    return row[0] if len(row) == 1 else row


def evaluated(functions: Iterable[Any], X: Any) -> tuple[list[list[Any]], tuple[Point, ...]]:
    """The row of each callable or model with ``predict``, and the points."""
    functions = list(functions)
    is_table = getattr(X, "ndim", 0) == 2
    if not is_table and not any(hasattr(f, "predict") for f in functions):
        points = distinct_names(X, None, "points", "columns")
        return [[f(x) for x in points] for f in functions], points
    X = X if hasattr(X, "ndim") else list(X)
    first: dict[Point, int] = {}
    for at, row in enumerate(coordinate_rows(X)):
        exact = tuple(read_label(a, f"a coordinate of point {at}") for a in row)
        first.setdefault(point_of(named_like(row, exact)), at)
    rows = []
    for number, f in enumerate(functions):
        if not hasattr(f, "predict"):
            rows.append([f(getattr(X, "iloc", X)[at]) for at in first.values()])
            continue
        values = coordinate_rows(f.predict(X))
        if len(values) != len(X):
            raise ValueError(f"model {number} made {len(values)} predictions for {len(X)} points")
        rows.append([point_of(values[at]) for at in first.values()])
    return rows, tuple(first)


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
