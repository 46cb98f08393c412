"""Sharing out each hyperedge's units among its vertices, so that every vertex gets its due."""

from typing import Any, NamedTuple

import numpy as np

from ...core.run import Run
from ...runtime.jit import kernel

_UNREACHED, _SOURCE = -1, -2


class Hypergraph(NamedTuple):
    """Incidences, listed edge by edge: those of edge e are ``starts[e]`` to ``starts[e + 1]``."""

    starts: np.ndarray
    vertices: np.ndarray


@kernel
def _phase(
    graph: Hypergraph,
    edges: np.ndarray,
    by_vertex: Hypergraph,
    shares: np.ndarray,
    surplus: np.ndarray,
    gains_at: np.ndarray,
) -> bool:
    """Move units along a breadth-first forest from the vertices in surplus. Says if any moved."""
    queue, gives_at = np.empty(len(surplus), np.int64), np.empty(len(surplus), np.int64)
    seen, done, count, moved = np.zeros(len(graph.starts), np.bool_), 0, 0, False
    for vertex in range(len(surplus)):
        gains_at[vertex], queue[count] = _SOURCE if surplus[vertex] > 0 else _UNREACHED, vertex
        count += surplus[vertex] > 0
    while done < count:
        vertex, done = queue[done], done + 1
        for given in by_vertex.vertices[by_vertex.starts[vertex] : by_vertex.starts[vertex + 1]]:
            if shares[given] and not seen[edges[given]]:
                seen[edges[given]] = True
                for gained in range(graph.starts[edges[given]], graph.starts[edges[given] + 1]):
                    other = graph.vertices[gained]
                    if gains_at[other] == _UNREACHED:
                        gains_at[other], gives_at[other], queue[count] = gained, given, other
                        count += 1
    for short in queue[:count]:
        amount, vertex = -surplus[short], short
        while amount > 0 and gains_at[vertex] != _SOURCE:
            amount, vertex = min(amount, shares[gives_at[vertex]]), graph.vertices[gives_at[vertex]]
        amount = min(amount, surplus[vertex])
        if amount > 0:
            surplus[vertex] -= amount
            surplus[short] += amount
            vertex, moved = short, True
            while gains_at[vertex] != _SOURCE:
                shares[gains_at[vertex]] += amount
                shares[gives_at[vertex]] -= amount
                vertex = graph.vertices[gives_at[vertex]]
    return moved


def share_out(
    run: Run[Any], graph: Hypergraph, units: int, dues: np.ndarray
) -> tuple[np.ndarray, np.ndarray | None]:
    """A whole share at each incidence, ``units`` in each edge, and None if all dues are met.

    If they cannot be, the second is a mask of vertices that are due more than their edges hold.
    """
    sizes = np.diff(graph.starts)
    edges = np.repeat(np.arange(len(sizes)), sizes)
    degrees = np.bincount(graph.vertices, minlength=len(dues))
    by_vertex = Hypergraph(np.append(0, degrees.cumsum()), graph.vertices.argsort(kind="stable"))
    shares = (units + np.arange(len(edges)) - graph.starts[edges]) // sizes[edges]
    surplus, gains_at = -dues, np.empty(len(dues), np.int64)
    np.add.at(surplus, graph.vertices, shares)
    while _phase(graph, edges, by_vertex, shares, surplus, gains_at):
        run.tick()
    # An edge that meets an unreached vertex gives all of its units to unreached vertices.
    return shares, gains_at == _UNREACHED if surplus.min(initial=0) < 0 else None
