"""Fractional orientation of a hypergraph, as a maximum flow by augmenting paths.

Each edge has the same whole number of units to send to its vertices, and each vertex requires so
many. From an even split, units move along alternating paths, from vertices with a surplus to
vertices with a deficit. If a deficit is left that no path reaches, the unreached vertices already
get all the units of every edge that meets them. So they violate Hall's condition, and no
orientation exists.
"""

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
    flow: np.ndarray,
    surplus: np.ndarray,
    gains_at: np.ndarray,
) -> bool:
    """Move units along a breadth-first forest from the vertices in surplus. Says if any moved.

    ``flow`` and ``edges`` are by incidence, and ``by_vertex`` lists each vertex's incidences.
    A vertex that is reached gains at the incidence ``gains_at``, and its parent gives at
    ``gives_at``, in the same edge.
    """
    queue, gives_at = np.empty(len(surplus), np.int64), np.empty(len(surplus), np.int64)
    seen = np.zeros(len(graph.starts), np.bool_)
    done, count, moved = 0, 0, False
    for vertex in range(len(surplus)):
        gains_at[vertex] = _UNREACHED
        if surplus[vertex] > 0:
            gains_at[vertex], queue[count] = _SOURCE, vertex
            count += 1
    while done < count:
        vertex = queue[done]
        done += 1
        for given in by_vertex.vertices[by_vertex.starts[vertex] : by_vertex.starts[vertex + 1]]:
            if flow[given] and not seen[edges[given]]:
                seen[edges[given]] = True
                for gained in range(graph.starts[edges[given]], graph.starts[edges[given] + 1]):
                    other = graph.vertices[gained]
                    if gains_at[other] == _UNREACHED:
                        gains_at[other], gives_at[other], queue[count] = gained, given, other
                        count += 1
    for end in queue[:count]:
        # Fill its deficit, as far as the path back to the source and the source's surplus allow.
        amount, vertex = -surplus[end], end
        while amount > 0 and gains_at[vertex] != _SOURCE:
            amount = min(amount, flow[gives_at[vertex]])
            vertex = graph.vertices[gives_at[vertex]]
        amount = min(amount, surplus[vertex])
        if amount > 0:
            surplus[vertex] -= amount
            surplus[end] += amount
            vertex, moved = end, True
            while gains_at[vertex] != _SOURCE:
                flow[gains_at[vertex]] += amount
                flow[gives_at[vertex]] -= amount
                vertex = graph.vertices[gives_at[vertex]]
    return moved


def orient(
    run: Run[Any], graph: Hypergraph, units: int, required: np.ndarray
) -> tuple[np.ndarray, np.ndarray | None]:
    """A whole flow at each incidence, ``units`` in each edge, and None if each vertex has enough.

    If that cannot be, the second is a mask of vertices that require more than their edges hold.
    """
    sizes = np.diff(graph.starts)
    edges = np.repeat(np.arange(len(sizes)), sizes)
    degrees = np.bincount(graph.vertices, minlength=len(required))
    by_vertex = Hypergraph(np.append(0, degrees.cumsum()), graph.vertices.argsort(kind="stable"))
    # An even split: the floors of (units + i) / s, for i below s, sum to units.
    flow = (units + np.arange(len(edges)) - graph.starts[edges]) // sizes[edges]
    surplus, gains_at = -required, np.empty(len(required), np.int64)
    np.add.at(surplus, graph.vertices, flow)
    while _phase(graph, edges, by_vertex, flow, surplus, gains_at):
        run.tick()
    if surplus.min(initial=0) >= 0:
        return flow, None
    return flow, gains_at == _UNREACHED
