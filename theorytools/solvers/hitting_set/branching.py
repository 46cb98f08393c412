"""Whether a hypergraph has a hitting set of at most k vertices, by a bounded search tree.

A hitting set has a vertex of each edge, so it is complete to branch on the vertices of a smallest
edge that is not yet hit. Three rules cut the tree, and each keeps some solution if there is one.

- Pairwise disjoint edges need a vertex each.
- Once the branch on a vertex has failed, the later branches do without that vertex.
- A vertex is *dominated* if another is in every open edge that it is in. A solution could use the
  other instead, so it is dropped if the other will be tried, or has failed.

The search is resumable and allocates nothing, so one state serves for many small questions.
"""

from typing import NamedTuple

import numpy as np

from ...runtime.bitset import ONE, ZERO, bit, lowest_bit, popcount
from ...runtime.jit import hot, kernel
from ...runtime.status import NO, OPEN, YES

# The fields of ``state``.
DEPTH = 0  # the number of vertices chosen
LIMIT = 1  # the most that may be
IS_NEW = 2  # 1 if the node at this depth is not yet expanded
WORK = 3  # word operations so far, over all questions

SCORED_EDGES = 256
"""Vertices are ordered by their degree in the first so many open edges, which began smallest. The
order is only a heuristic, and this caps its cost."""

COMPARED_WORDS = 1 << 20
"""A node compares each vertex of its branch with all others only if that is at most this many words
for each edge. A node cannot be paused, so it must stay short."""


class HittingSetSearch(NamedTuple):
    """A hypergraph, and the stack of a search on it."""

    edges: np.ndarray  # [word, edge]: the vertices of each edge
    lists: np.ndarray  # the edges not yet hit, one depth after another
    starts: np.ndarray  # [depth]: where its list starts
    allowed: np.ndarray  # [depth, word]: the vertices that may still be chosen
    branch: np.ndarray  # [depth, word]: the vertices still to try
    failed: np.ndarray  # [depth, word]: the vertices with which no solution goes on from here
    scores: np.ndarray  # [depth, vertex]: higher ones are tried first
    chosen: np.ndarray  # [depth]; after YES, the first state[DEPTH] are the answer
    disjoint: np.ndarray  # pairwise disjoint edges, from ``disjoint_edges``
    scratch: np.ndarray  # [word]: a set of vertices
    sizes: np.ndarray  # [edge]: its number of vertices
    histogram: np.ndarray  # [size]: for the counting sort in ``begin``
    state: np.ndarray


def search_bytes(edges: int, vertices: int) -> int:
    return (min(edges, vertices) + 2) * (4 * edges + 3 * vertices) + edges * (vertices // 8 + 24)


@kernel
def new_search(edges: int, vertices: int) -> HittingSetSearch:
    words, depths = max(1, (vertices + 63) >> 6), min(edges, vertices) + 2
    return HittingSetSearch(
        np.empty((words, edges), np.uint64),
        np.empty(depths * edges, np.uint32),
        np.empty(depths + 1, np.int64),
        np.empty((depths, words), np.uint64),
        np.empty((depths, words), np.uint64),
        np.empty((depths, words), np.uint64),
        np.empty((depths, vertices), np.int16),
        np.empty(depths, np.int64),
        np.empty(depths, np.int64),
        np.empty(words, np.uint64),
        np.empty(edges, np.int64),
        np.empty(vertices + 2, np.int64),
        np.zeros(4, np.int64),
    )


@hot
def begin(search: HittingSetSearch, present: np.ndarray, limit: int) -> None:
    """Pose the question for the edges marked ``present``, listing them smallest first."""
    count, sizes, histogram = len(present), search.sizes, search.histogram
    for edge in range(count):
        sizes[edge] = 0
    for word in range(len(search.edges)):
        search.allowed[0, word], search.failed[0, word] = ~ZERO, ZERO
        row = search.edges[word]
        for edge in range(count):
            sizes[edge] += popcount(row[edge])
    for size in range(len(histogram)):
        histogram[size] = 0
    for edge in range(count):
        histogram[sizes[edge] + 1] += present[edge]
    for size in range(1, len(histogram)):
        histogram[size] += histogram[size - 1]
    search.starts[0], search.starts[1] = 0, histogram[len(histogram) - 1]
    for edge in range(count):
        if present[edge]:
            search.lists[histogram[sizes[edge]]] = edge
            histogram[sizes[edge]] += 1
    search.state[DEPTH], search.state[LIMIT], search.state[IS_NEW] = 0, limit, 1
    search.state[WORK] += count * len(search.edges) + len(histogram)


@hot
def disjoint_edges(search: HittingSetSearch, depth: int, enough: int) -> int:
    """A lower bound: greedily many edges with no allowed vertex in common, put in ``disjoint``."""
    edges, scratch, words, found = search.edges, search.scratch, len(search.edges), 0
    for word in range(words):
        scratch[word] = ZERO
    for edge in search.lists[search.starts[depth] : search.starts[depth + 1]]:
        shared = ZERO
        for word in range(words):
            shared |= edges[word, edge] & scratch[word]
        if not shared:
            for word in range(words):
                scratch[word] |= edges[word, edge] & search.allowed[depth, word]
            search.disjoint[found] = edge
            found += 1
            if found >= min(enough, len(search.disjoint)):
                break
    return found


@hot
def _common_vertex(
    edges: np.ndarray, left: np.ndarray, among: np.ndarray, vertex: int, skip: int
) -> int:
    """A vertex of ``among`` that all these edges hold, or -1.

    An edge is passed over if its bit for ``vertex`` equals ``skip``.
    """
    marks, shift, keep = edges[vertex >> 6], np.uint64(vertex & 63), np.uint64(skip)
    for word in range(len(edges)):
        shared, row = among[word], edges[word]
        for edge in left:
            # All ones if the edge is passed over, and else zero. A branch here would be erratic.
            passed_over = (((marks[edge] >> shift) & ONE) ^ keep) - ONE
            shared &= row[edge] | passed_over
            if not shared:
                break
        if shared:
            return 64 * word + lowest_bit(shared)
    return -1


@hot
def _smallest_edge(search: HittingSetSearch, depth: int, left: np.ndarray) -> int:
    """Put the allowed vertices of an edge with the fewest into ``branch``, and count them."""
    edges, allowed = search.edges, search.allowed[depth]
    best, fewest = left[0], 1 << 40
    for edge in left:
        size = 0
        for word in range(len(edges)):
            size += popcount(edges[word, edge] & allowed[word])
        if size < fewest:
            best, fewest = edge, size
            if size <= 1:
                break
    for word in range(len(edges)):
        search.branch[depth, word] = edges[word, best] & allowed[word]
    return fewest


@hot
def _expand(search: HittingSetSearch, depth: int) -> bool:
    """Fill in a node's branch, or finish the hitting set here and say so."""
    left = search.lists[search.starts[depth] : search.starts[depth + 1]]
    left_to_choose, allowed, branch = (
        search.state[LIMIT] - depth,
        search.allowed[depth],
        search.branch[depth],
    )
    if len(left) == 0:
        return True
    # With one or two vertices left, the direct test below is as cheap as the bound.
    if left_to_choose == 0 or (
        2 < left_to_choose < len(left)
        and disjoint_edges(search, depth, left_to_choose + 1) > left_to_choose
    ):
        for word in range(len(branch)):
            branch[word] = ZERO
        return False
    size = _smallest_edge(search, depth, left)
    search.state[WORK] += len(branch) * (len(left) + 16 * size)
    compares = size * len(branch) <= COMPARED_WORDS
    for word in range(len(branch)):
        rest = branch[word]
        while rest:
            vertex = 64 * word + lowest_bit(rest)
            rest ^= bit(vertex)
            branch[word] ^= bit(vertex)
            # The last one or two vertices are found directly, without a node for each.
            if left_to_choose == 1 or (left_to_choose == 2 and compares):
                search.chosen[depth] = vertex
                missed = False
                for edge in left:
                    if not search.edges[word, edge] & bit(vertex):
                        missed = True
                        break
                if not missed:
                    search.state[DEPTH] = depth + 1
                    return True
                if left_to_choose == 2:
                    search.chosen[depth + 1] = _common_vertex(
                        search.edges, left, allowed, vertex, np.int64(1)
                    )
                    if search.chosen[depth + 1] >= 0:
                        search.state[DEPTH] = depth + 2
                        return True
                continue
            if compares:
                for at in range(len(branch)):
                    search.scratch[at] = branch[at] | search.failed[depth, at]
            if (
                compares
                and _common_vertex(search.edges, left, search.scratch, vertex, np.int64(0)) >= 0
            ):
                # It is dominated by a vertex that will be tried, or has failed.
                allowed[word] ^= bit(vertex)
            else:
                branch[word] ^= bit(vertex)
                score = 0
                for edge in left[:SCORED_EDGES]:
                    score += (search.edges[word, edge] & bit(vertex)) != ZERO
                search.scores[depth, vertex] = score
    return False


@hot
def _descend(search: HittingSetSearch, depth: int) -> bool:
    """Choose the best vertex left in the branch, if there is one, and list what it misses."""
    best, branch = -1, search.branch[depth]
    for word in range(len(branch)):
        rest = branch[word]
        while rest:
            vertex = 64 * word + lowest_bit(rest)
            rest ^= bit(vertex)
            if best < 0 or search.scores[depth, vertex] > search.scores[depth, best]:
                best = vertex
    if best < 0:
        return False
    search.chosen[depth] = best
    # Once this child fails, no solution here has the vertex, so its siblings may not use it.
    branch[best >> 6] ^= bit(best)
    search.allowed[depth, best >> 6] ^= bit(best)
    for word in range(len(branch)):
        search.allowed[depth + 1, word] = search.allowed[depth, word]
        search.failed[depth + 1, word] = search.failed[depth, word]
    search.failed[depth, best >> 6] |= bit(best)
    marks, mask, lists, end = (
        search.edges[best >> 6],
        bit(best),
        search.lists,
        search.starts[depth + 1],
    )
    search.state[WORK] += end - search.starts[depth] + 16
    for edge in lists[search.starts[depth] : end]:
        lists[np.uint64(end)] = edge  # it stays only if the vertex misses it
        end += (marks[edge] & mask) == ZERO
    search.starts[depth + 2] = end
    return True


@hot
def advance(search: HittingSetSearch, budget: int) -> int:
    """Search on, for about ``budget`` word operations. Returns YES, NO or OPEN."""
    state = search.state
    until = state[WORK] + budget
    while state[WORK] < until:
        if state[IS_NEW] and _expand(search, state[DEPTH]):
            return YES
        state[IS_NEW] = _descend(search, state[DEPTH])
        state[DEPTH] += 1 if state[IS_NEW] else -1
        if state[DEPTH] < 0:
            return NO
    return OPEN
