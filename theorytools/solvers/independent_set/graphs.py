"""Graphs as bitsets, and the reduction by domination, which keeps a maximum independent set.

A graph is a row of words per vertex: its closed neighbourhood N[v], which has v itself. If N[u] is
a subset of N[v], then u dominates v: an independent set with v stays independent with u in its
place, so v can be dropped. A vertex with no neighbour left is in every maximum set.
"""

from typing import Any, NamedTuple

import numpy as np

from ...core.run import Run
from ...runtime.bitset import ONE, ZERO, bit, lowest_bit, popcount
from ...runtime.jit import hot
from ...runtime.packed_sets import pack, unpack

STEP_WORK = 1 << 23
"""The word operations after which a step skips its optional pruning, so that deadlines are met."""


def components(run: Run[Any], graph: np.ndarray) -> list[np.ndarray]:
    """The vertices of each connected part of a graph, the smallest part first."""
    parts, unseen = [], np.ones(len(graph), bool)
    while unseen.any():
        before, new = unseen.copy(), unseen.nonzero()[0][:1]
        while len(new):
            run.tick()
            unseen[new] = False
            new = (unpack(np.bitwise_or.reduce(graph[new]), len(graph)) & unseen).nonzero()[0]
        parts.append((before & ~unseen).nonzero()[0])
    return sorted(parts, key=len)


@hot
def degree(graph: np.ndarray, v: int, alive: np.ndarray) -> int:
    """The size of N[v] among the ``alive`` vertices. It counts v itself."""
    total = 0
    for word in range(len(alive)):
        total += popcount(graph[v, word] & alive[word])
    return total


@hot
def _dominated(graph: np.ndarray, alive: np.ndarray, u: int, common: np.ndarray) -> int:
    """Write in ``common`` the live vertices that u dominates: those next to all of N[u].

    Returns the work done, negated if there are none.
    """
    words, work = len(alive), 1
    for word in range(words):
        common[word] = graph[u, word] & alive[word]
    common[u >> 6] &= ~bit(u)
    for at in range(words):
        neighbours = graph[u, at] & alive[at]
        while neighbours:
            w = (at << 6) + lowest_bit(neighbours)
            neighbours &= neighbours - ONE
            some = ZERO
            for word in range(words):
                common[word] &= graph[w, word]
                some |= common[word]
            work += words
            if not some:
                return -work
    return work


@hot
def reduce(
    graph: np.ndarray, sets: np.ndarray, dirty: np.ndarray, trail: np.ndarray
) -> tuple[int, int]:
    """Drop each dominated vertex, and choose each vertex that has no neighbour left.

    ``sets`` has the candidates, then the chosen. ``dirty`` has the vertices still to be tried, then
    room to work. Those that drop another or are chosen go on the trail, from which a checker can
    replay the reduction. Returns how many they are, and the work done.
    """
    alive, chosen, untried, common = sets[0], sets[1], dirty[0], dirty[1]
    words, steps, work, again = len(alive), 0, 0, True
    while again:
        again = False
        for at in range(words):
            while untried[at] & alive[at] and work < STEP_WORK:
                u = (at << 6) + lowest_bit(untried[at] & alive[at])
                spent = _dominated(graph, alive, u, common)
                work += abs(spent) + words
                if spent > 0:
                    again = True
                    for source in range(words):
                        # A neighbour of a dropped vertex may now dominate others, so try it again.
                        dropped = common[source]
                        alive[source] &= ~dropped
                        while dropped:
                            v = (source << 6) + lowest_bit(dropped)
                            dropped &= dropped - ONE
                            for word in range(words):
                                untried[word] |= graph[v, word]
                untried[at] &= ~bit(u)
                alone = degree(graph, u, alive) == 1
                if alone:
                    alive[at] &= ~bit(u)
                    chosen[at] |= bit(u)
                if spent > 0 or alone:
                    trail[steps] = u
                    steps += 1
    return steps, work


class Reduction(NamedTuple):
    """What ``reduce`` does to a whole graph."""

    trail: list[int]  # the vertices that dropped others or were chosen, in order
    chosen: list[int]  # these, with a maximum independent set of ``left``, are one of the graph
    left: np.ndarray


def reduction(run: Run[Any], graph: np.ndarray) -> Reduction:
    """Reduce a whole graph until no vertex dominates another."""
    size = len(graph)
    flags = np.zeros((4, size), bool)
    flags[0] = flags[2] = True  # every vertex is a candidate, and untried
    sets, room, trail, work = pack(flags), np.empty(size, np.int32), [], STEP_WORK
    while work >= STEP_WORK:
        steps, work = reduce(graph, sets[:2], sets[2:], room)
        trail += room[:steps].tolist()
        run.tick()
    left, chosen = unpack(sets[:2], size)
    return Reduction(trail, chosen.nonzero()[0].tolist(), left.nonzero()[0])
