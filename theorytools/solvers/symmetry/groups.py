"""The automorphism group of a coloured graph or of a table, its orbits and its stabilisers."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ...core.config import require_memory
from ...core.run import Run
from .generators import find_generators
from .refinement import MOST_VERTICES, Graph, fill, join

MOST_EDGES = 1 << 22  # a refinement cannot be interrupted, so a larger graph gets the trivial group

Vertices = Sequence[int] | np.ndarray


class Group:
    """Automorphisms of a coloured graph. Each is tested exactly, but some may be missing.

    Attributes
    ----------
    generators
        A row for each, whose entry v is the image of the vertex v. The trivial group has none.
    orbits
        For each vertex, the least vertex of its orbit.
    order
        A lower bound on the number of elements. It is exact unless the search gave up somewhere.
    edges
        The size of the graph, to which the cost of a stabiliser is proportional.
    """

    def __init__(self, run: Run[Any], graph: Graph | None, colours: np.ndarray) -> None:
        found: list[np.ndarray] = []
        self.orbits, self.order = np.arange(len(colours), dtype=np.int32), 1
        if graph is not None and len(colours):
            found, self.orbits, self.order = find_generators(run, graph, colours)
        self.generators = np.array(found, np.int32).reshape(len(found), len(colours))
        self._graph = graph if found else None
        self.edges = 0 if graph is None else len(graph.ends) // 2

    def permutations(self, items: int) -> tuple[tuple[int, ...], ...]:
        """What the generators do to the first vertices, for a proof. They must keep that set."""
        moved = dict.fromkeys(map(tuple, self.generators[:, :items].tolist()))
        return tuple(g for g in moved if g != tuple(range(items)))

    def orbit(self, vertex: int) -> np.ndarray:
        return np.flatnonzero(self.orbits == self.orbits[vertex])

    def stabiliser(self, run: Run[Any], *sets: Vertices) -> "Group":
        """Automorphisms that take each of these sets of vertices to itself.

        They also take each orbit of this group to itself. So in orbital branching the orbits that
        were ruled out higher up need not be named again.
        """
        colours = self.orbits.astype(np.int64)
        for vertices in sets:
            colours *= 2
            colours[np.asarray(vertices, np.intp)] += 1
            colours = np.unique(colours, return_inverse=True)[1]
        return Group(run, self._graph, colours)


def orbits_of(run: Run[Any], size: int, pairs: Iterable[tuple[Vertices, Vertices]]) -> np.ndarray:
    """The least of each item's class, if the i-th of each first list goes with the i-th of its
    second. For lists of items and of their images, the classes are the orbits."""
    least = np.arange(size, dtype=np.int32)
    for items, images in pairs:
        run.tick()
        join(least, np.array(items, np.int32), np.array(images, np.int32))
    return least


def graph_group(
    run: Run[Any], colours: Vertices, tails: Vertices, heads: Vertices, labels: Vertices | int = 0
) -> Group:
    """The group of the undirected graph with an edge between each ``tails[i]`` and ``heads[i]``.

    It keeps the integer ``colours`` of the vertices and ``labels`` of the edges. Give each edge
    once.
    """
    colours, edges = np.asarray(colours, np.int64), len(tails)
    if edges > MOST_EDGES or len(colours) > MOST_VERTICES:
        return Group(run, None, colours)
    require_memory(48 * edges + 100 * len(colours), "looking for symmetries")
    starts = np.zeros(len(colours) + 1, np.int64)
    graph = Graph(starts, np.empty(2 * edges, np.int32), np.empty(2 * edges, np.int64))
    labels = np.full(edges, labels, np.int64)
    fill(graph, np.array(tails, np.int32), np.array(heads, np.int32), labels)
    return Group(run, graph, colours)


def table_group(run: Run[Any], table: np.ndarray, relabel: bool = False) -> Group:
    """The permutations of the rows and of the columns that together keep a table of small integers.

    With ``relabel`` the values may also be permuted in each column by itself. A negative entry is
    undefined, and stays so. For n rows, m columns and values below k, the vertices are: row i at i,
    column j at n + j, and the value y of column j at n + m + j * k + y.
    """
    (n, m), k = table.shape, int(table.max(initial=-1)) + 1
    require_memory(8 * (n + m + m * k), "looking for symmetries")
    if table.size + m * k > MOST_EDGES:
        return Group(run, None, np.zeros(n + m + m * k, np.int64))
    require_memory(48 * (table.size + m * k), "looking for symmetries")
    rows, columns = np.nonzero(table >= 0)
    cells = columns * k + table[rows, columns]
    kinds = np.tile(np.arange(k), m)
    if relabel:  # the values that a column lacks are numbered, since permuting them moves nothing
        lacking = np.bincount(cells, minlength=m * k).reshape(m, k) == 0
        kinds = (lacking.cumsum(axis=1) * lacking).ravel()
    colours = np.concatenate([np.full(n, -2), np.full(m, -1), kinds])
    tails = np.concatenate([rows, n + np.arange(m).repeat(k)])
    return graph_group(run, colours, tails, n + m + np.concatenate([cells, np.arange(m * k)]))
