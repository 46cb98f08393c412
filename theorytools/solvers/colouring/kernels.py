"""Compiled steps of graph colouring. A graph is a row of words per vertex: its neighbours."""

from typing import NamedTuple

import numpy as np

from ...runtime.bitset import ONE, ZERO, bit, lowest_bit, popcount
from ...runtime.jit import hot

OPEN, FOUND, NONE = range(3)
DEPTH, USED, STEP, RANDOM = range(4)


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

    They are moved to the front of ``vertices``, and counted.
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


class Backtrack(NamedTuple):
    """Brélaz's search: next comes the vertex whose neighbours have the most colours."""

    state: np.ndarray
    colour: np.ndarray
    urgency: np.ndarray  # the neighbours' colours times the size, plus the degree
    order: np.ndarray  # the vertex at each depth
    used: np.ndarray  # the colours in use before each depth
    blocked: np.ndarray  # for each colour, the vertices that cannot take it
    trail: np.ndarray  # for each depth, the vertices that it blocked


@hot
def _toggle(search: Backtrack, depth: int, change: int) -> None:
    blocked = search.blocked[search.colour[search.order[depth]]]
    for at in range(len(blocked)):
        fresh = search.trail[depth, at]
        blocked[at] ^= fresh
        while fresh:
            search.urgency[64 * at + lowest_bit(fresh)] += change
            fresh &= fresh - ONE


@hot
def backtrack(graph: np.ndarray, search: Backtrack, fixed: int, colours: int, budget: int) -> int:
    """Go on looking for a colouring. The first ``fixed`` vertices of ``order`` are a clique."""
    size, colour, state = len(graph), search.colour, search.state
    while budget > 0:
        budget -= size
        depth = state[DEPTH]
        if depth == size:
            return FOUND
        if search.order[depth] < 0:
            most = -1
            for v in range(size):
                if colour[v] < 0 and search.urgency[v] > most:
                    most, search.order[depth] = search.urgency[v], v
        u = search.order[depth]
        if colour[u] >= 0:
            _toggle(search, depth, -size)
        # The colours not yet in use are all alike, so only one of them is tried.
        limit, choice = min(colours, search.used[depth] + 1), colour[u] + 1
        while choice < limit and search.blocked[choice, u >> 6] & bit(u):
            choice += 1
        if choice >= limit:
            if depth <= fixed:
                return NONE
            colour[u], search.order[depth], state[DEPTH] = -1, -1, depth - 1
            continue
        colour[u], search.used[depth + 1] = choice, max(search.used[depth], choice + 1)
        for at in range(graph.shape[1]):
            search.trail[depth, at] = graph[u, at] & ~search.blocked[choice, at]
        _toggle(search, depth, size)
        state[DEPTH] = depth + 1
    return OPEN


class Walk(NamedTuple):
    """A local search over proper colourings that leave some vertices out.

    A step colours a vertex and evicts its neighbours of that colour. A vertex gains weight while
    it is out, so that the hard ones come to stay.
    """

    state: np.ndarray
    colour: np.ndarray
    weight: np.ndarray
    price: np.ndarray  # for each colour and vertex, the weight that it would evict
    barred: np.ndarray  # for each colour and vertex, the step until which it may not return
    outside: np.ndarray  # the first ``state[USED]`` have no colour


@hot
def draw(state: np.ndarray, bound: int) -> int:
    """The next number below ``bound`` of a fixed pseudo-random sequence."""
    state[RANDOM] = state[RANDOM] * 6364136223846793005 + 1442695040888963407
    return (((state[RANDOM] >> 33) & 0x7FFFFFFF) * bound) >> 31


@hot
def charge(graph: np.ndarray, walk: Walk, u: int, sign: int) -> None:
    price, amount = walk.price[walk.colour[u]], sign * walk.weight[u]
    for at in range(graph.shape[1]):
        neighbours = graph[u, at]
        while neighbours:
            price[64 * at + lowest_bit(neighbours)] += amount
            neighbours &= neighbours - ONE


@hot
def wander(graph: np.ndarray, walk: Walk, budget: int) -> int:
    state, colour = walk.state, walk.colour
    if state[STEP] == 0:
        for v in range(len(graph)):
            if colour[v] >= 0:
                charge(graph, walk, v, np.int64(1))
    while state[USED] and budget > 0:
        budget -= 4 * len(graph)
        state[STEP] += 1
        place = draw(state, state[USED])
        u, choice, least, ties = walk.outside[place], 0, 1 << 62, 0
        for c in range(len(walk.price)):
            if walk.barred[c, u] < state[STEP] and walk.price[c, u] <= least:
                ties = ties + 1 if walk.price[c, u] == least else 1
                least = walk.price[c, u]
                if draw(state, ties) == 0:
                    choice = c
        state[USED] -= 1
        walk.outside[place] = walk.outside[state[USED]]
        for v in range(len(graph)):
            if colour[v] == choice and graph[u, v >> 6] & bit(v):
                charge(graph, walk, v, np.int64(-1))
                colour[v], walk.outside[state[USED]] = -1, v
                walk.barred[choice, v] = state[STEP] + 1 + draw(state, np.int64(4))
                state[USED] += 1
        colour[u] = choice
        charge(graph, walk, u, np.int64(1))
        for place in range(state[USED]):
            walk.weight[walk.outside[place]] += 1
    return OPEN if state[USED] else FOUND
