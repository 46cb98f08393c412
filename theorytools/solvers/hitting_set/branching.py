"""Hitting sets: at most so many vertices, of which every edge holds one.

The search branches on the vertices of a smallest edge that is not yet hit. It is resumable, and
allocates nothing, so that a caller can ask many small questions with one ``Hitting``.
"""

from typing import NamedTuple

import numpy as np

from ...runtime.bitset import ZERO, bit, lowest_bit, popcount
from ...runtime.jit import hot, kernel

NO, YES, PAUSED = range(3)
DEPTH, LIMIT, FRESH, WORK = range(4)
SCORED_EDGES = 256
THOROUGH_WORDS = 1 << 20
"""A node may compare each vertex with all others if that reads at most this many words."""


class Hitting(NamedTuple):
    """A hypergraph, and the stack of a search on it."""

    edges: np.ndarray  # [word, edge]: the vertices of each edge
    lists: np.ndarray  # the edges not yet hit, one depth after another
    starts: np.ndarray  # [depth]: where its list starts
    allowed: np.ndarray  # [depth, word]: the vertices that may still be chosen
    branch: np.ndarray  # [depth, word]: the vertices still to try
    failed: np.ndarray  # [depth, word]: the vertices with which no solution goes on from here
    scores: np.ndarray  # [depth, vertex]: higher ones are tried first
    chosen: np.ndarray  # [depth]; after YES, the first at[DEPTH] are the answer
    apart: np.ndarray  # pairwise disjoint edges, from ``disjoint_edges``
    used: np.ndarray
    sizes: np.ndarray
    tally: np.ndarray
    at: np.ndarray  # DEPTH, LIMIT, FRESH (the node is not yet expanded), WORK done


def hitting_bytes(edges: int, vertices: int) -> int:
    return (min(edges, vertices) + 2) * (4 * edges + 3 * vertices) + edges * (vertices // 8 + 24)


@kernel
def new_hitting(edges: int, vertices: int) -> Hitting:
    words, depths = max(1, (vertices + 63) >> 6), min(edges, vertices) + 2
    return Hitting(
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
def begin(h: Hitting, present: np.ndarray, limit: int) -> None:
    """Pose the question for the edges marked ``present``, listing them smallest first."""
    count, sizes, tally = len(present), h.sizes, h.tally
    for edge in range(count):
        sizes[edge] = 0
    for word in range(len(h.edges)):
        h.allowed[0, word], h.failed[0, word] = ~ZERO, ZERO
        row = h.edges[word]
        for edge in range(count):
            sizes[edge] += popcount(row[edge])
    for size in range(len(tally)):
        tally[size] = 0
    for edge in range(count):
        tally[sizes[edge] + 1] += present[edge]
    for size in range(1, len(tally)):
        tally[size] += tally[size - 1]
    h.starts[0], h.starts[1] = 0, tally[len(tally) - 1]
    for edge in range(count):
        if present[edge]:
            h.lists[tally[sizes[edge]]] = edge
            tally[sizes[edge]] += 1
    h.at[DEPTH], h.at[LIMIT], h.at[FRESH] = 0, limit, 1
    h.at[WORK] += count * len(h.edges) + len(tally)


@hot
def disjoint_edges(h: Hitting, depth: int, enough: int) -> int:
    """A lower bound: greedily many edges with no allowed vertex in common, put in ``apart``."""
    edges, used, words, found = h.edges, h.used, len(h.edges), 0
    for word in range(words):
        used[word] = ZERO
    for edge in h.lists[h.starts[depth] : h.starts[depth + 1]]:
        shared = ZERO
        for word in range(words):
            shared |= edges[word, edge] & used[word]
        if not shared:
            for word in range(words):
                used[word] |= edges[word, edge] & h.allowed[depth, word]
            h.apart[found] = edge
            found += 1
            if found >= min(enough, len(h.apart)):
                break
    return found


@hot
def _common(edges: np.ndarray, left: np.ndarray, among: np.ndarray, vertex: int, skip: int) -> int:
    """A vertex of ``among`` that all these edges hold, or -1.

    An edge is passed over if its bit for ``vertex`` equals ``skip``.
    """
    marks, shift, keep = edges[vertex >> 6], np.uint64(vertex & 63), np.uint64(skip)
    for word in range(len(edges)):
        shared, row = among[word], edges[word]
        for edge in left:
            shared &= row[edge] | ((((marks[edge] >> shift) & np.uint64(1)) ^ keep) - np.uint64(1))
            if not shared:
                break
        if shared:
            return 64 * word + lowest_bit(shared)
    return -1


@hot
def _smallest_edge(h: Hitting, depth: int, left: np.ndarray) -> int:
    """Put the allowed vertices of an edge with the fewest into ``branch``, and count them."""
    edges, allowed, best, fewest = h.edges, h.allowed[depth], left[0], 1 << 40
    for edge in left:
        size = 0
        for word in range(len(edges)):
            size += popcount(edges[word, edge] & allowed[word])
        if size < fewest:
            best, fewest = edge, size
            if size <= 1:
                break
    for word in range(len(edges)):
        h.branch[depth, word] = edges[word, best] & allowed[word]
    return fewest


@hot
def _expand(h: Hitting, depth: int) -> bool:
    """Fill in a node's branch, or finish the hitting set here and say so."""
    left = h.lists[h.starts[depth] : h.starts[depth + 1]]
    spare, allowed, branch = h.at[LIMIT] - depth, h.allowed[depth], h.branch[depth]
    if len(left) == 0:
        return True
    if spare == 0 or (2 < spare < len(left) and disjoint_edges(h, depth, spare + 1) > spare):
        for word in range(len(branch)):
            branch[word] = ZERO
        return False
    size = _smallest_edge(h, depth, left)
    h.at[WORK] += len(branch) * (len(left) + 16 * size)
    thorough = size * len(branch) <= THOROUGH_WORDS
    for word in range(len(branch)):
        rest = branch[word]
        while rest:
            vertex = 64 * word + lowest_bit(rest)
            rest ^= bit(vertex)
            branch[word] ^= bit(vertex)
            if spare == 1 or (spare == 2 and thorough):
                h.chosen[depth] = vertex
                missed = False
                for edge in left:
                    if not h.edges[word, edge] & bit(vertex):
                        missed = True
                        break
                if not missed:
                    h.at[DEPTH] = depth + 1
                    return True
                if spare == 2:
                    h.chosen[depth + 1] = _common(h.edges, left, allowed, vertex, np.int64(1))
                    if h.chosen[depth + 1] >= 0:
                        h.at[DEPTH] = depth + 2
                        return True
                continue
            for at in range(len(branch) * thorough):
                h.used[at] = branch[at] | h.failed[depth, at]
            if thorough and _common(h.edges, left, h.used, vertex, np.int64(0)) >= 0:
                # A vertex that will be tried, or has failed, is in every edge that this one is in.
                allowed[word] ^= bit(vertex)
            else:
                branch[word] ^= bit(vertex)
                score = 0
                for edge in left[:SCORED_EDGES]:
                    score += (h.edges[word, edge] & bit(vertex)) != ZERO
                h.scores[depth, vertex] = score
    return False


@hot
def _descend(h: Hitting, depth: int) -> bool:
    """Choose the best vertex left in the branch, if there is one, and list what it misses."""
    best, branch = -1, h.branch[depth]
    for word in range(len(branch)):
        rest = branch[word]
        while rest:
            vertex = 64 * word + lowest_bit(rest)
            rest ^= bit(vertex)
            if best < 0 or h.scores[depth, vertex] > h.scores[depth, best]:
                best = vertex
    if best < 0:
        return False
    h.chosen[depth] = best
    # Once this child fails, no solution here has the vertex, so its siblings may not use it.
    branch[best >> 6] ^= bit(best)
    h.allowed[depth, best >> 6] ^= bit(best)
    for word in range(len(branch)):
        h.allowed[depth + 1, word] = h.allowed[depth, word]
        h.failed[depth + 1, word] = h.failed[depth, word]
    h.failed[depth, best >> 6] |= bit(best)
    marks, mask, lists, end = h.edges[best >> 6], bit(best), h.lists, h.starts[depth + 1]
    h.at[WORK] += end - h.starts[depth] + 16
    for edge in lists[h.starts[depth] : end]:
        lists[np.uint64(end)] = edge
        end += (marks[edge] & mask) == ZERO
    h.starts[depth + 2] = end
    return True


@hot
def resume(h: Hitting, until: int) -> int:
    """Search on, until the answer is YES or NO or ``at[WORK]`` reaches ``until``."""
    at = h.at
    while at[WORK] < until:
        if at[FRESH] and _expand(h, at[DEPTH]):
            return YES
        at[FRESH] = _descend(h, at[DEPTH])
        at[DEPTH] += 1 if at[FRESH] else -1
        if at[DEPTH] < 0:
            return NO
    return PAUSED
