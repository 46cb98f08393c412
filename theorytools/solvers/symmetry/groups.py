"""The automorphism group of a coloured graph or of a table, its orbits and its stabilisers."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np

from ...core.config import require_memory, settings
from ...core.run import Run
from ...runtime.packed_sets import stretches, unpack
from .graphs import Graph, graph_bytes, new_graph
from .orbits import Items
from .search import find_generators

MOST_EDGES = 1 << 22  # a larger graph would take seconds, and gets the trivial group

# The elements that ``along_chain`` gives for one link, and about the most in all. Each adds some
# 200 clauses to a formula.
MOST_IMAGES, MOST_ELEMENTS = 64, 192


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

    def stabiliser(self, run: Run[Any], *sets: Items) -> "Group":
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

    def along_chain(self, run: Run[Any], vertices: Iterable[int]) -> Iterator[np.ndarray]:
        """Elements for lex-leader clauses, since generators alone break little symmetry.

        It goes down the chain of stabilisers of these vertices, and gives an element for each
        image of each vertex.
        """
        group, given = self, 0
        for vertex in vertices:
            if given >= MOST_ELEMENTS or not len(group.generators):
                return
            if len(group.orbit(vertex)) > 1:
                for moved in islice(group._transversal(vertex), MOST_IMAGES):
                    yield moved
                    given += 1
                    run.tick()
                group = group.stabiliser(run, [vertex])

    def _transversal(self, vertex: int) -> Iterator[np.ndarray]:
        """For each other vertex of its orbit, a product of the generators that takes it there."""
        found, reached = [np.arange(len(self.orbits), dtype=np.int32)], {vertex}
        for moved in found:  # the list grows as it is read
            for generator in self.generators:
                if (image := generator[moved[vertex]]) not in reached:
                    reached.add(image)
                    found.append(generator[moved])
                    yield found[-1]


def is_affordable(vertices: int, edges: int) -> bool:
    """Symmetry is optional, so it is sought only where that takes half of the memory or less."""
    return edges <= MOST_EDGES and graph_bytes(vertices, edges) <= settings.memory // 2


def graph_group(
    run: Run[Any], colours: Items, tails: Items, heads: Items, labels: Items | int = 0
) -> Group:
    """The group of ``new_graph`` that keeps the integer ``colours`` of its vertices."""
    colours = np.asarray(colours, np.int64)
    if not is_affordable(len(colours), len(tails)):
        return Group(run, None, colours)
    return Group(run, new_graph(len(colours), tails, heads, labels), colours)


def packed_edges(run: Run[Any], graph: np.ndarray) -> tuple[np.ndarray, np.ndarray] | None:
    """The edges of a graph with a row of words for each vertex, in rising order, without loops.

    If they are too many it gives those of the complement, which has the same group; or else None.
    """
    size = len(graph)
    edges = int(np.bitwise_count(graph).sum()) // 2
    dense = not is_affordable(size, edges)
    if dense and not is_affordable(size, size * size // 2 - edges):
        return None
    places = [
        block.start * size
        + np.flatnonzero(np.triu(unpack(graph[block], size) != dense, block.start + 1))
        for block in stretches(run, size, size)
    ]
    return np.divmod(np.concatenate(places), size)


def table_graph(table: np.ndarray, relabel: bool = False) -> tuple[Graph, np.ndarray]:
    """A graph and its colours, whose isomorphisms permute the rows and the columns of a table.

    For n rows, row i is the vertex i, and column j is n + j. Rows have the lowest colour. With
    ``relabel`` the values may also be permuted in each column by itself, and each value that a
    column has is a further vertex. A negative entry is undefined, and stays so.
    """
    n, m = table.shape
    require_memory(graph_bytes(n + m, table.size), "the search for a renaming")
    defined = table >= 0
    rows = np.repeat(np.arange(n, dtype=np.int32), defined.sum(axis=1))
    columns = np.broadcast_to(np.arange(n, n + m, dtype=np.int32), (n, m))
    if not relabel:
        graph = new_graph(n + m, rows, columns[defined], table[defined])
        return graph, np.repeat([0, 1], [n, m])
    # Each column's values are numbered in rising order, after those of the columns before it.
    order = np.argsort(table, axis=0, kind="stable")
    ordered = np.take_along_axis(table, order, axis=0)
    is_new = ordered >= 0
    is_new[1:] &= ordered[1:] != ordered[:-1]
    counts, cells = is_new.sum(axis=0), np.empty((n, m), np.int32)
    np.put_along_axis(cells, order, is_new.cumsum(axis=0, dtype=np.int32), axis=0)
    cells += n + m - 1 + counts.cumsum() - counts
    del order, ordered
    colours = np.repeat([0, 1, 2], [n, m, counts.sum()])
    tails = np.concatenate([rows, np.arange(n, n + m).repeat(counts)], dtype=np.int32)
    heads = np.concatenate([cells[defined], np.arange(n + m, len(colours))], dtype=np.int32)
    del rows, cells
    return new_graph(len(colours), tails, heads), colours


def table_group(run: Run[Any], table: np.ndarray, relabel: bool = False) -> Group:
    """The group of ``table_graph``."""
    values = min(len(table), int(table.max(initial=0)) + 1) * table.shape[1] if relabel else 0
    if not is_affordable(sum(table.shape) + values, table.size + values):
        return Group(run, None, np.zeros(sum(table.shape), np.int64))
    return Group(run, *table_graph(table, relabel))
