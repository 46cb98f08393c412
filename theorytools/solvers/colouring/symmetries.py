"""The automorphisms that a SAT search for a colouring breaks, once a clique has its colours."""

from typing import Any, NamedTuple

import numpy as np

from ...core.run import Run
from ...runtime.packed_sets import gathered, unpack
from ..symmetry.groups import graph_group, packed_edges

LEAST_ORDER = 3  # a smaller group does not repay the clauses that it needs


class ColouringSymmetry(NamedTuple):
    """The vertices in a new order. The other fields number them by their places in it."""

    order: np.ndarray
    graph: np.ndarray
    clique: tuple[int, ...]
    symmetries: tuple[tuple[int, ...], ...]


def colouring_symmetry(run: Run[Any], graph: np.ndarray, clique: list[int]) -> ColouringSymmetry:
    """Automorphisms that take the clique to itself, for lex-leader clauses.

    Those compare only the first vertices. So the clique comes first, and then always a vertex with
    the most neighbours among the earlier ones, whose colours constrain each other most.
    """
    size, edges = len(graph), packed_edges(run, graph)
    group = graph_group(run, np.isin(np.arange(size), clique), *edges) if edges else None
    if group is None or group.order < LEAST_ORDER:
        return ColouringSymmetry(np.arange(size), graph, tuple(clique), ())
    order, earlier = np.empty(size, np.int64), np.zeros(size, np.int64)
    for place in range(size):
        run.tick()
        order[place] = v = clique[place] if place < len(clique) else int(earlier.argmax())
        earlier += unpack(graph[v], size)
        earlier[v] = -size
    places = np.argsort(order)
    elements = group.along_chain(run, order.tolist())
    symmetries = tuple(tuple(places[moved[order]].tolist()) for moved in elements)
    graph = gathered(run, graph, order, order)
    return ColouringSymmetry(order, graph, tuple(range(len(clique))), symmetries)
