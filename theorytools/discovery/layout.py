"""Places for the nodes and edges of a large Hasse diagram, in layers (Sugiyama, Tagawa and Toda).

An edge that skips layers gets a bend in each, which takes room there like a narrow node. So no edge
runs behind a node.
"""

from __future__ import annotations

from collections.abc import Mapping
from itertools import pairwise
from statistics import fmean
from typing import Any, NamedTuple

import networkx as nx

GAP, LAYER_GAP = 10, 34
SWEEPS = 12

Point = tuple[float, float]


class Layout(NamedTuple):
    """The centre of each node and the corners of each edge, with y downward."""

    width: float
    height: float
    centres: dict[Any, Point]
    routes: dict[tuple[Any, Any], list[Point]]


def _layers(diagram: nx.DiGraph) -> dict[Any, int]:
    """As low as it can be, unless more edges leave a node than enter it: then as high."""
    layer = {v: h for h, nodes in enumerate(nx.topological_generations(diagram)) for v in nodes}
    for v in reversed(list(layer)):
        if diagram.out_degree(v) > diagram.in_degree(v):
            layer[v] = min(layer[above] for above in diagram.successors(v)) - 1
    return layer


def _packed(wanted: list[float], widths: list[float]) -> list[float]:
    """The centres nearest to those wanted that keep their order and do not overlap.

    Less the room that the earlier nodes take, they must rise. That is isotonic regression, which
    pooling adjacent violators solves.
    """
    offsets = [0.0]
    for left, right in pairwise(widths):
        offsets.append(offsets[-1] + (left + right) / 2 + GAP)
    pools: list[list[float]] = []
    for x, offset in zip(wanted, offsets):
        pools.append([x - offset])
        while pools[1:] and fmean(pools[-2]) > fmean(pools[-1]):
            pools[-2:] = [pools[-2] + pools[-1]]
    return [x + offset for x, offset in zip((fmean(p) for p in pools for _ in p), offsets)]


def layout(diagram: nx.DiGraph, sizes: Mapping[Any, Point]) -> Layout:
    """``sizes`` has the width and height of each node. An edge points upward."""
    layer, graph, paths = _layers(diagram), nx.Graph(), {}
    graph.add_nodes_from(diagram)
    for low, high in diagram.edges:
        bends = {(low, high, h): h for h in range(layer[low] + 1, layer[high])}
        layer |= bends
        paths[low, high] = [low, *bends, high]
        nx.add_path(graph, paths[low, high])
    rows = [[v for v in layer if layer[v] == h] for h in range(max(layer.values()) + 1)]
    size = {v: sizes.get(v, (0, 0)) for v in layer}
    x = dict.fromkeys(layer, 0.0)
    for sweep in range(SWEEPS):
        for row in rows[:: -1 if sweep % 2 else 1]:
            # Each node moves towards the mean of its neighbours.
            wanted = {v: fmean([x[u] for u in graph[v]] or [x[v]]) for v in row}
            row.sort(key=wanted.__getitem__)
            x |= zip(row, _packed([wanted[v] for v in row], [size[v][0] for v in row]))
    left = min(x[v] - size[v][0] / 2 for v in layer) - GAP
    spans: dict[Any, Point] = {}
    top = float(GAP)
    for row in reversed(rows):
        height = max((size[v][1] for v in row), default=0)
        spans |= dict.fromkeys(row, (top + height, top))
        top += height + LAYER_GAP
    centres = {v: (x[v] - left, fmean(spans[v])) for v in diagram}
    routes = {
        edge: [(x[v] - left, y) for v in path for y in spans[v]][1:-1]
        for edge, path in paths.items()
    }
    routes = {(a, b): [centres[a], *route, centres[b]] for (a, b), route in routes.items()}
    width = max(x[v] + size[v][0] / 2 for v in layer) - left + GAP
    return Layout(width, top - LAYER_GAP + GAP, centres, routes)
