"""Compiled steps of graph colouring. A graph is a row of words per vertex: its neighbours.

``backtrack`` is DSATUR with backtracking (Brélaz, "New methods to color the vertices of a graph").
It is complete: at each vertex it tries every colour in use that no neighbour has, and one new
colour, which stands for all the new ones.

``tabu_steps`` is a tabu search over partial colourings, like that of Blöchliger and Zufferey ("A
graph coloring heuristic using partial solutions and a reactive tabu scheme"), with weights on the
vertices. It proves nothing when it fails.
"""

from typing import NamedTuple

import numpy as np

from ...runtime.bitset import ONE, ZERO, bit, lowest_bit, popcount
from ...runtime.jit import hot
from ...runtime.rng import random_below
from ...runtime.status import NO, OPEN, YES

# The fields of ``state``. DSATUR uses the first: the vertices coloured. The tabu search uses the
# rest: the vertices without a colour, the steps taken, and the random generator.
DEPTH, UNCOLOURED, STEP, RANDOM = range(4)


@hot
def _is_dominated(graph: np.ndarray, alive: np.ndarray, u: int, common: np.ndarray) -> bool:
    """Whether another vertex is next to all the neighbours of u, so that u can take its colour."""
    words = len(alive)
    for word in range(words):
        common[word] = alive[word] & ~graph[u, word]
    common[u >> 6] &= ~bit(u)
    left = ZERO
    for word in range(words):
        left |= common[word]
    for at in range(words):
        neighbours = graph[u, at] & alive[at]
        while neighbours and left:
            row = graph[64 * at + lowest_bit(neighbours)]
            neighbours &= neighbours - ONE
            left = ZERO
            for word in range(words):
                common[word] &= row[word]
                left |= common[word]
    return bool(left)


@hot
def peel(
    graph: np.ndarray, alive: np.ndarray, vertices: np.ndarray, colours: int, common: np.ndarray
) -> int:
    """Remove those of ``vertices`` that can be coloured last, given ``colours`` or more.

    A vertex with fewer neighbours than colours always has a colour left, and a dominated one can
    copy a colour. The removed are moved to the front of ``vertices``, and counted.
    """
    removed = 0
    for u in vertices:
        degree = 0
        for word in range(len(alive)):
            degree += popcount(graph[u, word] & alive[word])
        if degree < colours or _is_dominated(graph, alive, u, common):
            alive[u >> 6] &= ~bit(u)
            vertices[removed] = u
            removed += 1
    return removed


@hot
def first_fit(graph: np.ndarray, order: np.ndarray, colour: np.ndarray, taken: np.ndarray) -> None:
    """Give each vertex of ``order`` the least colour that no neighbour has. -1 is no colour."""
    for u in order:
        for at in range(graph.shape[1]):
            neighbours = graph[u, at]
            while neighbours:
                taken[colour[64 * at + lowest_bit(neighbours)]] = u
                neighbours &= neighbours - ONE
        least = 0
        while taken[least] == u:
            least += 1
        colour[u] = least


class DsaturState(NamedTuple):
    """The next vertex to colour is the one whose neighbours have the most colours."""

    state: np.ndarray
    colour: np.ndarray  # for each vertex, or -1
    priority: np.ndarray  # the neighbours' colours times the size, plus the degree
    order: np.ndarray  # the vertex at each depth
    used: np.ndarray  # the colours in use before each depth
    blocked: np.ndarray  # for each colour, the vertices that cannot take it
    trail: np.ndarray  # for each depth, the vertices that it blocked


@hot
def _toggle(search: DsaturState, depth: int, change: int) -> None:
    """Apply or undo the colouring at this depth, in ``blocked`` and ``priority``."""
    blocked = search.blocked[search.colour[search.order[depth]]]
    for at in range(len(blocked)):
        fresh = search.trail[depth, at]
        blocked[at] ^= fresh
        while fresh:
            search.priority[64 * at + lowest_bit(fresh)] += change
            fresh &= fresh - ONE


@hot
def backtrack(graph: np.ndarray, search: DsaturState, fixed: int, colours: int, budget: int) -> int:
    """Go on looking for a colouring. The first ``fixed`` vertices of ``order`` are a clique."""
    size, colour, state = len(graph), search.colour, search.state
    while budget > 0:
        budget -= size
        depth = state[DEPTH]
        if depth == size:
            return YES
        if search.order[depth] < 0:
            most = -1
            for v in range(size):
                if colour[v] < 0 and search.priority[v] > most:
                    most, search.order[depth] = search.priority[v], v
        u = search.order[depth]
        if colour[u] >= 0:
            _toggle(search, depth, -size)
        # The colours not yet in use are all alike, so only one of them is tried.
        limit, choice = min(colours, search.used[depth] + 1), colour[u] + 1
        while choice < limit and search.blocked[choice, u >> 6] & bit(u):
            choice += 1
        if choice >= limit:
            # Any colouring can be renamed to agree on the clique, so its colours are never revised.
            if depth <= fixed:
                return NO
            colour[u], search.order[depth], state[DEPTH] = -1, -1, depth - 1
            continue
        colour[u], search.used[depth + 1] = choice, max(search.used[depth], choice + 1)
        for at in range(graph.shape[1]):
            search.trail[depth, at] = graph[u, at] & ~search.blocked[choice, at]
        _toggle(search, depth, size)
        state[DEPTH] = depth + 1
    return OPEN


class PartialColouring(NamedTuple):
    """A local search over proper colourings that leave some vertices out.

    A step colours a vertex and evicts its neighbours of that colour. A vertex gains weight while
    it is out, so that the hard ones come to stay.
    """

    state: np.ndarray
    colour: np.ndarray  # for each vertex, or -1
    weight: np.ndarray  # for each vertex, 1 more than the steps that it has been out
    evicted: np.ndarray  # for each colour and vertex, the weight that it would evict
    tabu_until: np.ndarray  # for each colour and vertex, the step until which it may not return
    uncoloured: np.ndarray  # the first ``state[UNCOLOURED]`` have no colour


@hot
def _update_evicted(graph: np.ndarray, partial: PartialColouring, u: int, sign: int) -> None:
    """Add or subtract u's weight in what its neighbours would evict by taking its colour."""
    evicted, amount = partial.evicted[partial.colour[u]], sign * partial.weight[u]
    for at in range(graph.shape[1]):
        neighbours = graph[u, at]
        while neighbours:
            evicted[64 * at + lowest_bit(neighbours)] += amount
            neighbours &= neighbours - ONE


@hot
def tabu_steps(graph: np.ndarray, partial: PartialColouring, budget: int) -> int:
    """Give a random uncoloured vertex the colour, not tabu, that evicts the least; and again."""
    state, colour = partial.state, partial.colour
    if state[STEP] == 0:
        for v in range(len(graph)):
            if colour[v] >= 0:
                _update_evicted(graph, partial, v, np.int64(1))
    while state[UNCOLOURED] and budget > 0:
        budget -= 4 * len(graph)
        state[STEP] += 1
        place = random_below(state, RANDOM, state[UNCOLOURED])
        u, choice, least, ties = partial.uncoloured[place], 0, 1 << 62, 0
        for c in range(len(partial.evicted)):
            if partial.tabu_until[c, u] < state[STEP] and partial.evicted[c, u] <= least:
                ties = ties + 1 if partial.evicted[c, u] == least else 1
                least = partial.evicted[c, u]
                if random_below(state, RANDOM, ties) == 0:
                    choice = c
        state[UNCOLOURED] -= 1
        partial.uncoloured[place] = partial.uncoloured[state[UNCOLOURED]]
        for v in range(len(graph)):
            if colour[v] == choice and graph[u, v >> 6] & bit(v):
                _update_evicted(graph, partial, v, np.int64(-1))
                colour[v], partial.uncoloured[state[UNCOLOURED]] = -1, v
                partial.tabu_until[choice, v] = state[STEP] + 1 + random_below(state, RANDOM, 4)
                state[UNCOLOURED] += 1
        colour[u] = choice
        _update_evicted(graph, partial, u, np.int64(1))
        for place in range(state[UNCOLOURED]):
            partial.weight[partial.uncoloured[place]] += 1
    return OPEN if state[UNCOLOURED] else YES
