"""Equitable partitions of a graph with labelled edges, and the exact test of an automorphism.

A partition is ordered, and is kept as an array of colours: a vertex's colour is the number of
vertices in earlier cells. Refinement never looks at the names of vertices, so it commutes with
every automorphism. It compares hashes, and a collision only leaves two cells together.
"""

from typing import NamedTuple

import numpy as np

from ...runtime.bitset import ONE, ZERO
from ...runtime.hashing import mix
from ...runtime.jit import kernel

MOST_VERTICES = 1 << 23  # a colour and 40 bits of a hash make one key for sorting
_HASH_BITS, _OTHER_BITS = np.uint64(40), np.uint64(24)


class Graph(NamedTuple):
    """The edges at v go to ``ends[starts[v]:starts[v + 1]]``, and each has one of ``labels``."""

    starts: np.ndarray
    ends: np.ndarray
    labels: np.ndarray


@kernel
def fill(graph: Graph, tails: np.ndarray, heads: np.ndarray, labels: np.ndarray) -> None:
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
def refine(graph: Graph, colours: np.ndarray, vertex: int) -> np.uint64:
    """Give ``vertex`` a cell of its own in an equitable partition, and make it equitable again.

    With a vertex of -1 the partition may be any. Returns a hash of the splits that were made.
    This is Hopcroft's method: when a cell splits, its largest part need not split others.
    """
    n = len(colours)
    sizes = np.zeros(n, np.int32)
    for v in range(n):
        sizes[colours[v]] += 1
    stack, waiting, top = np.empty(n, np.int32), np.zeros(n, np.bool_), 0
    if vertex >= 0:
        sizes[colours[vertex]] -= 1
        colours[vertex] += sizes[colours[vertex]]
        sizes[colours[vertex]] = 1
    for cell in range(n):
        if sizes[cell] and (vertex < 0 or cell == colours[vertex]):
            stack[top], waiting[cell] = cell, True
            top += 1
    order, place = _by_colour(colours), np.empty(n, np.int32)
    for at in range(n):
        place[order[at]] = at
    sums, seen = np.zeros(n, np.uint64), np.zeros(n, np.bool_)
    touched, keys, trace = np.empty(n, np.int32), np.empty(n, np.uint64), ZERO
    while top:
        top -= 1
        splitter, count = stack[top], 0
        waiting[splitter] = False
        for at in range(splitter, splitter + sizes[splitter]):
            for edge in range(graph.starts[order[at]], graph.starts[order[at] + 1]):
                w = graph.ends[edge]
                if sizes[colours[w]] > 1:
                    sums[w] += mix(mix(ONE, np.uint64(graph.labels[edge]) << ONE), ONE)
                    if not seen[w]:
                        touched[count], seen[w] = w, True
                        count += 1
        for i in range(count):
            w = touched[i]
            keys[i] = np.uint64(colours[w]) << _HASH_BITS | mix(ONE, sums[w]) >> _OTHER_BITS
            sums[w], seen[w] = ZERO, False
        ranked, i = np.argsort(keys[:count]), 0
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
def match(graph: Graph, ours: np.ndarray, theirs: np.ndarray, moved: np.ndarray) -> bool:
    """Whether pairing off the cells of two partitions, in rising order, keeps every edge.

    The permutation is left in ``moved``. It takes each labelled edge to one, and is one to one, so
    it is an automorphism. An edge between two fixed vertices needs no test.
    """
    n = len(ours)
    sources, images = _by_colour(ours), _by_colour(theirs)
    for at in range(n):
        moved[sources[at]] = images[at]
    next_to, label = np.full(n, -1, np.int32), np.empty(n, np.int64)
    for v in range(n):
        if moved[v] != v:
            for edge in range(graph.starts[moved[v]], graph.starts[moved[v] + 1]):
                next_to[graph.ends[edge]], label[graph.ends[edge]] = v, graph.labels[edge]
            for edge in range(graph.starts[v], graph.starts[v + 1]):
                w = moved[graph.ends[edge]]
                if next_to[w] != v or label[w] != graph.labels[edge]:
                    return False
    return True


@kernel
def join(least: np.ndarray, tails: np.ndarray, heads: np.ndarray) -> None:
    """Merge the classes of each tail and its head. ``least[v]`` is the first of v's class."""
    for pair in range(len(tails)):
        a, b = least[tails[pair]], least[heads[pair]]
        while least[a] != a:
            least[a] = a = least[least[a]]
        while least[b] != b:
            least[b] = b = least[least[b]]
        least[max(a, b)] = min(a, b)
    for v in range(len(least)):
        least[v] = least[least[v]]
