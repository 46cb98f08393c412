"""Classes of sets: listed a set per line, or as the neighbourhoods of a graph."""

import re
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np

from ..core import sources
from ..core.config import require_memory
from ..core.errors import brief
from ..core.function_class import FunctionClass
from ..core.labels import distinct_names
from .options import Options
from .tables import cells
from .tables.cells import Kind
from .tables.grid import Grid, content, present
from .tables.layout import extent

NETWORKX_FORMATS = ("adjlist", "gexf", "gml", "graph6", "graphml", "leda", "pajek", "sparse6")
XML_FORMATS = ("gexf", "graphml")

END_OF_EDGE = re.compile(
    r"(?:source|target|from|to|src|dst|tail|head|node|vertex)[ _]?(?:node)?(?:id|[12ab])?|[uv]",
    re.I,
)
_ATTRIBUTES = re.compile(r"^(?>(.*?)[^\S\n]\{).*\}[ \t]*$", re.M)
_SET = re.compile(r"(?:([^{}:=]++)[:=])?\s*+(?:\{([^{}]*)\}[\s,;]*|([^{}]*))")
_SPARSE6 = re.compile(r"(?:>>sparse6<<)?:([?-~]+)")
_MEMBER = re.compile(r'"([^"]*)"|([^\s,;"]+)')


def edge_list(text: str, options: Options) -> FunctionClass:
    """The neighbourhoods of the undirected graph that has an edge on each line."""
    edges = _integer_pairs(text, options)
    if edges is None:
        plain = _ATTRIBUTES.sub(r"\1", text) if "{" in text else text
        edges = _pairs(Grid.of_text(plain, options), options)
    if options.header is None and isinstance(edges, np.ndarray) and len(edges) > 2:
        order, size = edges[0].tolist()
        if size == len(edges) - 1 and order >= edges[1:].max():
            raise ValueError(
                f"line {content(text, options.skip_lines)[0][0]}, '{order} {size}', may be an edge "
                "or count the vertices and edges; give header=False or header=True"
            )
    return FunctionClass.from_edges(edges, options.closed)


def _integer_pairs(text: str, options: Options) -> np.ndarray | None:
    """The edges of a file that has nothing but two integers on a line, and comments."""
    if options.header or options.drop_columns or options.delimiter:
        return None
    lines = text.split("\n")[options.skip_lines :]
    if not any(line[:1].isdigit() for line in lines):
        return None
    try:
        edges = np.loadtxt(lines, np.int64, ndmin=2)
    except ValueError:
        return None
    return edges if edges.shape[1] == 2 else None


def _pairs(grid: Grid, options: Options) -> Any:
    rows, columns = extent(grid, options)
    columns = grid.kept_columns(columns, rows[0], options.drop_columns)
    top, line = grid.ids[rows[0], columns], grid.lines[rows[0]]
    ends = [column for column, text in zip(columns, grid.text(top)) if END_OF_EDGE.fullmatch(text)]
    if len(columns) > 2 and len(ends) == 2:
        columns, top = ends, grid.ids[rows[0], ends]
    if len(columns) != 2:
        raise ValueError(
            f"line {line} has {len(columns)} cells, but an edge has two ends; leave out a column "
            "of weights or numbers with drop_columns=2 or drop_columns=0"
        )
    ids = grid.ids[rows][:, columns]
    header = options.header
    if header is None:
        below = present(ids[1:], len(grid.texts))
        header = (len(below) > 0 or len(ends) == 2) and (grid.kinds[top] == Kind.WORD).all()
        header = header and not np.isin(top, below).any()
        if header and len(ends) < 2 and Kind.WORD in grid.kinds[below]:
            raise ValueError(
                f"line {line}, {brief(grid.text(top))}, may be an edge or name the columns; give "
                "header=False or header=True"
            )
    ids, lines = ids[int(header) :], grid.lines[rows[int(header) :]]
    if not len(ids):
        raise ValueError("it has no edges; give two vertices on each line")
    vertices = [_member(text) for text in grid.texts]
    named = np.array([isinstance(vertex, str) for vertex in vertices])[ids]
    numbered = 2 * np.count_nonzero(named) < named.size
    wrong = named if numbered and options.header is None else ids == 0
    if wrong.any():
        row = wrong.any(axis=1).argmax()
        raise ValueError(
            f"line {lines[row]}, {brief(grid.text(ids[row]))}, is not a pair of vertices like the "
            "others; correct it, or allow names among numbers with header=False or header=True"
        )
    used = [vertices[i] for i in present(ids, len(vertices)).tolist()]
    if all(type(vertex) is int and abs(vertex) < 1 << 62 for vertex in used):
        return np.array([v if type(v) is int and abs(v) < 1 << 62 else 0 for v in vertices])[ids]
    return [(vertices[u], vertices[v]) for u, v in ids.tolist()]


def _member(text: str) -> Any:
    return int(text) if cells.LEADING_ZERO.fullmatch(text) else cells.name(text)


def has_braces(text: str) -> bool:
    """Whether the file ends as a list of sets does, and as no table does."""
    return re.search(r"^[^{}\n\\#]*\{[^{}\n]*\}[ ,;]*$", text[-10_000:], re.M) is not None


def set_system(text: str, options: Options) -> FunctionClass:
    """The indicators of the sets on the lines: ``1 2 3``, ``{a, b}``, ``{}`` or ``A: x y``."""
    numbers, lines = content(text, options.skip_lines)
    first = int(bool(options.header))
    names, sets = [], []
    for number, line in zip(numbers[first:], lines[first:]):
        match = _SET.fullmatch(line.replace("∅", "{}"))
        if match is None or line.count('"') % 2:
            raise ValueError(f"line {number} is {brief(line)}; write one set, as in {{1, 2}}")
        found = _MEMBER.findall(match[2] or match[3] or "")
        if found or match[1] or match[2] is not None:
            names.append(match[1] and cells.name(match[1].strip()))
            sets.append((number, match[3] is None, [_member(cells.tidy(a or b)) for a, b in found]))
    if not sets:
        raise ValueError("it has no data; give a set on each line")
    if options.header is None:
        _refuse_titles(sets)
    labelled = distinct_names(names, None, "the list of names", "sets") if all(names) else None
    members = [members for _, _, members in sets]
    return FunctionClass.from_storage(*sources.set_system(members, None, labelled))


def _refuse_titles(sets: list[tuple[int, bool, list[Any]]]) -> None:
    """Prose reads as a set of words, so a line that is unlike most others needs an answer."""
    forms = [(braced, any(isinstance(x, str) for x in members)) for _, braced, members in sets]
    braces = 2 * sum(braced for braced, _ in forms) >= len(sets)
    numbers = 2 * sum(not worded for _, worded in forms) >= len(sets)
    for (number, _, members), (braced, worded) in zip(sets, forms):
        if worded and not braced and (braces or numbers):
            raise ValueError(
                f"line {number}, {brief(members)}, is unlike the other sets; if it is a title, "
                f"give skip_lines={number}, and if it is a set, header=False"
            )


def text_graph(text: str, format: str, options: Options) -> FunctionClass:
    """Networkx takes a byte-order mark for part of a name, and may fail on a blank line."""
    if format == "sparse6":
        _check_sparse6(text)
    lines = text.split("\n")
    if format == "adjlist":
        lines = [line for line in lines if line.partition("#")[0].strip()]
    return networkx_graph(BytesIO("\n".join(lines).encode()), format, options)


def _check_sparse6(text: str) -> None:
    """A few characters state the number of vertices, and networkx builds as many as they say."""
    from networkx.readwrite.graph6 import data_to_n

    order = 0
    for line in text.split():
        if (match := _SPARSE6.fullmatch(line)) is None:
            raise ValueError(f"{brief(line)} is not sparse6, which is ':' and then '?' to '~'")
        order += data_to_n([ord(mark) - 63 for mark in match[1][:8].ljust(8, "?")])[0]
    require_memory(1000 * order, f"a graph with {order} vertices")


def networkx_graph(source: Path | BytesIO, format: str, options: Options) -> FunctionClass:
    import networkx as nx

    try:
        graph = getattr(nx, f"read_{format}")(source)
    except Exception as error:  # each parser has failures of its own
        raise ValueError(f"networkx cannot read it as {format} ({error})") from None
    if isinstance(graph, list):
        raise ValueError(f"it has {len(graph)} graphs; give a file with one")
    if not len(graph):
        raise ValueError(f"it has no vertices; give a graph in the {format} format")
    renamed = {v: cells.name(v) if isinstance(v, str) else v for v in graph}
    if len(set(renamed.values())) == len(renamed):
        graph = nx.relabel_nodes(graph, renamed)
    return FunctionClass.from_graph(graph, options.closed)
