"""Equitable partitions of a graph with labelled edges, and the exact test of an isomorphism.

Refinement compares hashes, and a collision only leaves two cells together.
"""

from typing import Any, NamedTuple

import numpy as np

from ...core.config import require_memory
from ...core.run import Run
from ...runtime.bitset import ONE, ZERO
from ...runtime.hashing import mix
from ...runtime.jit import kernel
from .orbits import Items

# A key for sorting has a colour in its high half, and a hash in its low half.
_HALF = np.uint64(32)

SLICE = 1 << 20  # the edges that a refinement follows between two checks of the deadline


class Graph(NamedTuple):
    """The edges at v go to ``ends[starts[v]:starts[v + 1]]``, and each has one of ``labels``."""

    starts: np.ndarray
    ends: np.ndarray
    labels: np.ndarray

    def refine(self, run: Run[Any], colours: np.ndarray, vertex: int) -> int:
        """Make a partition equitable. Unless ``vertex`` is -1, it must have been so before."""
        waiting, trace = np.zeros(len(colours), bool), 0
        if vertex < 0:
            waiting[colours] = True
        else:
            colours[vertex] += np.count_nonzero(colours == colours[vertex]) - 1
            waiting[colours[vertex]] = True
        budget = SLICE * (1 + (len(colours) >> 17))  # each call also goes through the vertices
        while np.count_nonzero(waiting):
            run.tick()
            trace = hash((trace, _refine(self, colours, waiting, budget)))
        return trace

    def match(self, other: "Graph", ours: np.ndarray, theirs: np.ndarray) -> np.ndarray | None:
        moved = np.empty(len(ours), np.int32)
        alike = len(self.ends) == len(other.ends)
        return moved if alike and _match(self, other, other is self, ours, theirs, moved) else None


def graph_bytes(vertices: int, edges: int) -> int:
    """The room to make a graph from lists of its edges, with those lists, and to refine it."""
    return 100 * vertices + 40 * edges


def new_graph(vertices: int, tails: Items, heads: Items, labels: Items | int = 0) -> Graph:
    """An undirected edge joins each ``tails[i]`` and ``heads[i]``, once. Labels have 32 bits."""
    edges = len(tails)
    require_memory(graph_bytes(vertices, edges), "the search for a renaming")
    graph = Graph(np.zeros(vertices + 1, np.int64), *np.empty((2, 2 * edges), np.int32))
    ends = (np.ascontiguousarray(column, np.int32) for column in (tails, heads))
    _fill(graph, *ends, np.full(edges, np.asarray(labels, np.int32)))
    return graph


@kernel
def _fill(graph: Graph, tails: np.ndarray, heads: np.ndarray, labels: np.ndarray) -> None:
    """List each edge at both of its ends. ``starts`` must be zero."""
    starts = graph.starts
    for edge in range(len(tails)):
        starts[tails[edge]] += 1
        starts[heads[edge]] += 1
    for v in range(1, len(starts)):
        starts[v] += starts[v - 1]
    for edge in range(len(tails)):
        for v, w in ((tails[edge], heads[edge]), (heads[edge], tails[edge])):
            starts[v] -= 1
            graph.ends[starts[v]], graph.labels[starts[v]] = w, labels[edge]


@kernel
def _by_colour(colours: np.ndarray) -> np.ndarray:
    """The vertices cell by cell, and in rising order within a cell."""
    order, used = np.empty(len(colours), np.int32), np.zeros(len(colours), np.int32)
    for v in range(len(colours)):
        order[colours[v] + used[colours[v]]] = v
        used[colours[v]] += 1
    return order


@kernel
def _refine(graph: Graph, colours: np.ndarray, waiting: np.ndarray, budget: int) -> np.uint64:
    """Split cells by their edges to each ``waiting`` cell. Returns a hash of the splits.

    This is Hopcroft's method: when a cell splits, its largest part need not split others.
    """
    n = len(colours)
    sizes = np.zeros(n, np.int32)
    for v in range(n):
        sizes[colours[v]] += 1
    stack, top = np.empty(n, np.int32), 0
    for cell in range(n):
        if waiting[cell]:
            stack[top] = cell
            top += 1
    order, place = _by_colour(colours), np.empty(n, np.int32)
    for at in range(n):
        place[order[at]] = at
    sums, seen = np.zeros(n, np.uint64), np.zeros(n, np.bool_)
    touched, keys, trace = np.empty(n, np.int32), np.empty(n, np.uint64), ZERO
    while top and budget > 0:
        top -= 1
        splitter, count = stack[top], 0
        waiting[splitter] = False
        for at in range(splitter, splitter + sizes[splitter]):
            budget -= graph.starts[order[at] + 1] - graph.starts[order[at]]
            for edge in range(graph.starts[order[at]], graph.starts[order[at] + 1]):
                w = graph.ends[edge]
                if sizes[colours[w]] > 1:
                    sums[w] += mix(mix(ONE, np.uint64(graph.labels[edge]) << ONE), ONE)
                    if not seen[w]:
                        touched[count], seen[w] = w, True
                        count += 1
        for i in range(count):
            w = touched[i]
            keys[i] = np.uint64(colours[w]) << _HALF | mix(ONE, sums[w]) >> _HALF
            sums[w], seen[w] = ZERO, False
        ranked, i = np.argsort(keys[:count], kind="mergesort"), 0
        while i < count:
            # The touched vertices of a cell go to its end, and each key starts a new cell there.
            cell = colours[touched[ranked[i]]]
            end, part = cell + sizes[cell], cell
            last = i
            while last < count and colours[touched[ranked[last]]] == cell:
                last += 1
            for j in range(i, last):
                w, at = touched[ranked[j]], end - (last - j)
                if j == i or keys[ranked[j]] != keys[ranked[j - 1]]:
                    sizes[part] = at - part
                    part = at
                    trace = mix(trace, keys[ranked[j]] + np.uint64(at))
                other = order[at]
                order[place[w]], place[other] = other, place[w]
                order[at], place[w], colours[w] = w, at, part
            sizes[part] = end - part
            i, largest, part = last, cell, cell
            while part < end and not waiting[cell]:
                if sizes[part] > sizes[largest]:
                    largest = part
                part += sizes[part]
            part = cell
            while part < end:
                if part != largest:
                    stack[top], waiting[part] = part, True
                    top += 1
                part += sizes[part]
    return trace


@kernel
def _match(
    graph: Graph, other: Graph, same: bool, ours: np.ndarray, theirs: np.ndarray, moved: np.ndarray
) -> bool:
    """Whether pairing off the cells of two partitions, in rising order, keeps every edge.

    The map is left in ``moved``. It is one to one, so between graphs with equally many edges it is
    an isomorphism. If they are the ``same`` graph, an edge between fixed vertices needs no test.
    """
    n = len(ours)
    sources, images = _by_colour(ours), _by_colour(theirs)
    for at in range(n):
        moved[sources[at]] = images[at]
    next_to, label = np.full(n, -1, np.int32), np.empty(n, np.int32)
    # A wrong map fails in a cell of several vertices, so the first of each cell is tested last.
    for step in range(2 * n):
        at = step if step < n else step - n
        v = sources[at]
        if (ours[v] == at) == (step >= n) and (moved[v] != v or not same):
            for edge in range(other.starts[moved[v]], other.starts[moved[v] + 1]):
                next_to[other.ends[edge]], label[other.ends[edge]] = v, other.labels[edge]
            for edge in range(graph.starts[v], graph.starts[v + 1]):
                w = moved[graph.ends[edge]]
                if next_to[w] != v or label[w] != graph.labels[edge]:
                    return False
    return True
