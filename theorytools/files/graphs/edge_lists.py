"""The neighbourhoods of an undirected graph that is given as an edge on each line."""

import re

import numpy as np

from ...core.errors import brief
from ...core.function_class import FunctionClass
from ..options import Options
from ..tables.cells import Kind
from ..tables.grid import Grid, present
from ..tables.layout import extent
from ..text import comment_or_data, data_lines
from .vertices import Vertex, refuse_counts, vertices_named

END_OF_EDGE = re.compile(
    r"(?:source|target|from|to|src|dst|tail|head|node|vertex)[ _]?(?:node)?(?:id|[12ab])?|[uv]",
    re.I,
)
"""The usual headings of the two columns."""

_ATTRIBUTES = re.compile(r"^(?>(.*?)[^\S\n]\{).*\}[ \t]*$", re.M)  # as networkx writes them
_INTEGER_MARKS = np.frombuffer(b"0123456789 \t\n", np.uint8)

Edges = np.ndarray | list[tuple[Vertex, Vertex]]


def read(text: str, options: Options) -> FunctionClass:
    """The class of an edge list."""
    edges: Edges | None = _integer_pairs(text, options)
    if edges is None:
        plain = _ATTRIBUTES.sub(r"\1", text) if "{" in text else text
        edges = _named_pairs(Grid.of_text(plain, options), options)
    if options.header is None and isinstance(edges, np.ndarray) and len(edges) > 2:
        order, size = edges[0].tolist()
        if size == len(edges) - 1:
            line = data_lines(text, options).numbers[-len(edges)]
            refuse_counts(line, (order, size), (size, int(edges[1:].max())), "an edge")
    return FunctionClass.from_edges(edges, options.closed)


def _integer_pairs(text: str, options: Options) -> np.ndarray | None:
    """The edges, read quickly, if below any comments each line is two plain integers."""
    if options.header or options.drop_columns or options.delimiter or options.comments is False:
        return None
    lines = text.split("\n")[options.skip_lines :]
    start = next((at for at, line in enumerate(lines) if not line.startswith(("#", "% "))), 0)
    lines = lines[start:]
    data = np.frombuffer("\n".join(["", *lines, ""]).encode(), np.uint8)
    digit = data >= ord("0")
    if not digit.any() or not np.isin(data, _INTEGER_MARKS, kind="table").all():
        return None
    if (~digit[:-2] & (data[1:-1] == ord("0")) & digit[2:]).any():
        return None  # a leading zero makes the names text
    try:
        edges = np.loadtxt(lines, np.int64, ndmin=2)
    except ValueError:
        return None
    return edges if edges.shape[1] == 2 else None


def _named_pairs(grid: Grid, options: Options) -> Edges:
    rows, columns = extent(grid, options)
    columns = _end_columns(grid, rows[0], grid.kept_columns(columns, rows[0], options.drop_columns))
    header = options.header
    if header is None:
        header = _has_header(grid, grid.ids[rows][:, columns], grid.lines[rows[0]])
    edge_rows = rows[1:] if header else rows
    if not len(edge_rows):
        raise ValueError("it has no edges; give two vertices on each line")
    ids = grid.ids[edge_rows][:, columns]
    is_word = (grid.kinds != Kind.VALUE) | [not any(map(str.isdigit, t)) for t in grid.texts]
    words = is_word[ids]
    mostly_numbers = 2 * np.count_nonzero(words) < words.size
    wrong = words if mostly_numbers and options.header is None else ids == 0
    if wrong.any():
        row = wrong.any(axis=1).argmax()
        raise ValueError(
            f"line {grid.lines[edge_rows[row]]}, {brief(grid.text(ids[row]))}, is not a pair of "
            "vertices like the others; correct it, or allow names among numbers with header=False "
            "or header=True"
        )
    if words.any():
        _refuse_lines_left_out(grid, rows[0], header)
    used = present(ids, len(grid.texts))
    vertices = list(vertices_named(grid.text(used)).values())
    ends = np.searchsorted(used, ids)
    if all(isinstance(vertex, int) and abs(vertex) < 1 << 62 for vertex in vertices):
        return np.array(vertices)[ends]
    return [(vertices[u], vertices[v]) for u, v in ends.tolist()]


def _end_columns(grid: Grid, top: int, columns: list[int]) -> list[int]:
    """The two columns of vertices: the only two, or those with headings such as "source"."""
    headed = [c for c in columns if END_OF_EDGE.fullmatch(grid.texts[grid.ids[top, c]])]
    if len(headed) == 2:
        return headed
    if len(columns) != 2:
        raise ValueError(
            f"line {grid.lines[top]} has {len(columns)} cells, but an edge has two ends; leave out "
            "a column of weights or numbers with drop_columns=2 or drop_columns=0"
        )
    return columns


def _has_header(grid: Grid, ids: np.ndarray, line: int) -> bool:
    """Whether the first line is two words that are not vertices."""
    top, below = ids[0], present(ids[1:], len(grid.texts))
    if (grid.kinds[top] != Kind.WORD).any() or np.isin(top, below).any():
        return False
    names = grid.text(top)
    named_by_words = Kind.WORD in grid.kinds[below]
    if all(map(END_OF_EDGE.fullmatch, names)):
        # Among words, "u v" and "node1 node2" are as likely to be an edge.
        could_be_edge = all(len(name) == 1 or name[-1].isdigit() for name in names)
        if not (named_by_words and could_be_edge):
            return True
    if named_by_words:
        raise ValueError(
            f"line {line}, {brief(names)}, may be an edge or name the columns; give header=False "
            "or header=True"
        )
    return len(below) > 0


def _refuse_lines_left_out(grid: Grid, top: int, header: bool) -> None:
    """Where vertices are words, a title may be an isolated vertex, and ``#a b`` an edge."""
    if not header and (titles := np.flatnonzero(grid.filled[:top] == 1)).size:
        line = grid.lines[titles[-1]]
        raise ValueError(
            f"line {line} may be a title or a vertex without edges; give skip_lines={line} for a "
            "title, and format='adjlist' for a vertex"
        )
    for number, text in grid.doubtful.items():
        if len(grid.split(text)) == grid.lengths[top]:
            raise comment_or_data(number, text)
