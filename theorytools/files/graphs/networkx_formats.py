"""Graph formats that networkx parses, with a check wherever it would read another graph."""

from __future__ import annotations

import re
from dataclasses import replace
from io import BytesIO
from typing import TYPE_CHECKING
from xml.etree import ElementTree

from ...core.config import require_memory
from ...core.errors import brief
from ...core.function_class import FunctionClass
from ..options import Options
from ..text import Source, parsing, read_bytes
from .vertices import labels_or_numbers, vertices_named

if TYPE_CHECKING:
    import networkx as nx

_GRAPH6 = re.compile(r"(?:>>(?:graph|sparse)6<<)?(:?)([?-~]+)")
_GRAPH_TAG = re.compile(rb"<(?:\w+:)?graph[\s>/]")


def read_xml(path: Source, options: Options) -> FunctionClass | list[FunctionClass]:
    """GraphML or GEXF. Of several graphs, networkx's plain reader would return the first."""
    from networkx.readwrite.graphml import GraphMLReader

    data = read_bytes(path)
    if len(_GRAPH_TAG.findall(data)) != 1:
        with parsing(options):
            root = ElementTree.fromstring(data)
        # A group that was drawn in yEd is a nested graph, which networkx does read.
        groups = root.findall(".//{*}node[@yfiles.foldertype='group']/{*}graph")
        count = len(root.findall(".//{*}graph")) - len(groups)
        if count != 1:
            with parsing(options):
                graphs = list(GraphMLReader()(string=data))
            if len(graphs) != count or not graphs:
                raise ValueError(f"it has {count} graphs; give one, or several unnested in GraphML")
            return [_neighbourhoods(graph, options) for graph in graphs]
    return _neighbourhoods(_parsed(data, options), options)


def read_gml(text: str, options: Options) -> FunctionClass:
    """GML, whose edges refer to ids. Labels are optional, and may repeat."""
    import networkx as nx

    with parsing(options):
        graph = nx.parse_gml(text, label=None)
    labels = {v: None if label is None else str(label) for v, label in graph.nodes(data="label")}
    return _neighbourhoods(nx.relabel_nodes(graph, labels_or_numbers(labels)), options)


def read_leda(text: str, options: Options) -> FunctionClass:
    """LEDA. networkx would merge vertices that have one label."""
    graph = _parsed(text.encode(), options)
    lines = [line for line in text.split("\n") if line.strip() and not line.startswith("#")]
    stated = "".join(lines[4:5]).strip()  # after the signature, two types and the direction
    if stated != str(len(graph)):
        raise ValueError(
            f"it states {brief(stated)} vertices, but has {len(graph)} different labels; give each "
            "vertex its own label, or none"
        )
    return _neighbourhoods(graph, options)


def read_graph6(text: str, options: Options) -> FunctionClass | list[FunctionClass]:
    """The graph on each line, in nauty's graph6 or sparse6."""
    from networkx.readwrite.graph6 import data_to_n

    graphs, vertices = [], 0
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if not line:
            continue
        if (match := _GRAPH6.fullmatch(line)) is None:
            raise ValueError(
                f"line {number}, {brief(line)}, is not sparse6 or graph6; use only '?' to '~'"
            )
        # In sparse6, a few characters can ask for any number of vertices.
        vertices += data_to_n([ord(mark) - ord("?") for mark in match[2][:8].ljust(8, "?")])[0]
        require_memory(200 * vertices, f"reading graphs with {vertices} vertices in all")
        format = "sparse6" if match[1] else "graph6"
        try:
            graph = _parsed((match[1] + match[2]).encode(), replace(options, format=format))
            graphs.append(_neighbourhoods(graph, options))
        except ValueError as error:
            raise ValueError(f"line {number}: {error}") from None
    if not graphs:
        raise ValueError("it has 0 graphs; give one on each line")
    return graphs if len(graphs) > 1 else graphs[0]


def is_graph6(text: str) -> bool:
    """Whether the first line is sparse6, or has just the length that graph6 gives its order."""
    from networkx.readwrite.graph6 import data_to_n

    if (match := _GRAPH6.fullmatch(text.lstrip().partition("\n")[0].strip())) is None:
        return False
    order, rest = data_to_n([ord(mark) - ord("?") for mark in match[2] + "?" * 8])
    return bool(match[1]) or len(rest) - 8 == (order * (order - 1) // 2 + 5) // 6


def _parsed(data: bytes, options: Options) -> nx.Graph:
    import networkx as nx

    with parsing(options):
        return getattr(nx, f"read_{options.format}")(BytesIO(data))


def _neighbourhoods(graph: nx.Graph, options: Options) -> FunctionClass:
    import networkx as nx

    if not len(graph):
        raise ValueError(f"it has no vertices; give a graph in the {options.format} format")
    if all(isinstance(v, str) for v in graph):
        graph = nx.relabel_nodes(graph, vertices_named(graph))
    return FunctionClass.from_graph(graph, options.closed)
