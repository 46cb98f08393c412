"""Graph formats that networkx parses, with a check wherever it would read another graph."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING
from xml.etree import ElementTree

from ...core.config import require_memory
from ...core.errors import brief
from ...core.function_class import FunctionClass
from ..options import Options
from ..text import read_bytes
from .vertices import labels_or_numbers, vertices_named

if TYPE_CHECKING:
    import networkx as nx

_SPARSE6 = re.compile(r"(?:>>sparse6<<)?:([?-~]+)")
_GRAPH_TAG = re.compile(rb"<(?:\w+:)?graph[\s>/]")


def read_xml(path: Path, options: Options) -> FunctionClass:
    """GraphML or GEXF. Of several graphs, networkx would return the first."""
    data = read_bytes(path)
    if len(_GRAPH_TAG.findall(data)) != 1:
        with _parsing(options):
            root = ElementTree.fromstring(data)
        # A group that was drawn in yEd is a nested graph, which networkx does read.
        groups = root.findall(".//{*}node[@yfiles.foldertype='group']/{*}graph")
        _require_one(len(root.findall(".//{*}graph")) - len(groups))
    return _neighbourhoods(_parsed(data, options), options)


def read_gml(text: str, options: Options) -> FunctionClass:
    """GML, whose edges refer to ids. Labels are optional, and may repeat."""
    import networkx as nx

    with _parsing(options):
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


def read_graph6(text: str, options: Options) -> FunctionClass:
    """One graph in nauty's graph6."""
    _require_one(len(text.split()))
    return _neighbourhoods(_parsed(text.strip().encode(), options), options)


def read_sparse6(text: str, options: Options) -> FunctionClass:
    """One graph in sparse6, where a few characters can ask for any number of vertices."""
    from networkx.readwrite.graph6 import data_to_n

    _require_one(len(text.split()))
    if (match := _SPARSE6.fullmatch(text.strip())) is None:
        raise ValueError(f"{brief(text)} is not sparse6, which is ':' and then '?' to '~'")
    order, _ = data_to_n([ord(mark) - ord("?") for mark in match[1][:8].ljust(8, "?")])
    require_memory(1000 * order, f"a graph with {order} vertices")
    return read_graph6(text, options)


def _require_one(graphs: int) -> None:
    if graphs != 1:
        raise ValueError(f"it has {graphs} graphs; give a file with one")


@contextmanager
def _parsing(options: Options) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # each parser has failures of its own
        raise ValueError(f"it cannot be read as {options.format} ({error})") from None


def _parsed(data: bytes, options: Options) -> nx.Graph:
    import networkx as nx

    with _parsing(options):
        return getattr(nx, f"read_{options.format}")(BytesIO(data))


def _neighbourhoods(graph: nx.Graph, options: Options) -> FunctionClass:
    import networkx as nx

    if not len(graph):
        raise ValueError(f"it has no vertices; give a graph in the {options.format} format")
    if all(isinstance(v, str) for v in graph):
        graph = nx.relabel_nodes(graph, vertices_named(graph))
    return FunctionClass.from_graph(graph, options.closed)
