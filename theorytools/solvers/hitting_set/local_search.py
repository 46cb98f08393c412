"""A local search for a hitting set of a fixed size, which trades one vertex for another.

An edge gains weight while it is not hit. A vertex's score is the weight that it alone hits if it is
chosen, and else the weight that it would newly hit.
"""

from typing import NamedTuple

import numpy as np

from ...runtime.bitset import ONE, lowest_bit
from ...runtime.jit import hot
from ..colouring.kernels import STEP, draw


class Trading(NamedTuple):
    state: np.ndarray
    edges: np.ndarray  # for each edge, its packed vertices
    incidence: np.ndarray  # for each vertex, its packed edges
    chosen: np.ndarray
    score: np.ndarray
    moved: np.ndarray  # for each vertex, the step at which it last came or went
    weight: np.ndarray
    hits: np.ndarray
    hitters: np.ndarray  # for each edge, the sum of its chosen vertices


def new_trading(edges: np.ndarray, incidence: np.ndarray, chosen: list[int]) -> Trading:
    score = np.bitwise_count(incidence).sum(axis=1, dtype=np.int64)
    weight, (hits, hitters) = np.ones(len(edges), np.int64), np.zeros((2, len(edges)), np.int64)
    state, moved = np.zeros(4, np.int64), np.zeros_like(score)
    search = Trading(state, edges, incidence, np.array(chosen), score, moved, weight, hits, hitters)
    for vertex in chosen:
        _switch(search, vertex, 1)
    return search


@hot
def _credit(search: Trading, edge: int, amount: int) -> None:
    for at in range(search.edges.shape[1]):
        vertices = search.edges[edge, at]
        while vertices:
            search.score[64 * at + lowest_bit(vertices)] += amount
            vertices &= vertices - ONE


@hot
def _switch(search: Trading, vertex: int, sign: int) -> None:
    """Take a vertex in, or with the sign -1 out. Its own score stays as it is."""
    own, search.moved[vertex] = search.score[vertex], search.state[STEP]
    for at in range(search.incidence.shape[1]):
        edges = search.incidence[vertex, at]
        while edges:
            edge = 64 * at + lowest_bit(edges)
            edges &= edges - ONE
            others, change = search.hits[edge] - (sign < 0), -sign * search.weight[edge]
            if others == 0:
                _credit(search, edge, change)
            elif others == 1:
                search.score[search.hitters[edge] - vertex * (sign < 0)] += change
            search.hits[edge] += sign
            search.hitters[edge] += sign * vertex
    search.score[vertex] = own


@hot
def trade(search: Trading, steps: int) -> bool:
    """Take so many steps, or fewer if every edge is hit, and say whether it is."""
    score, moved, chosen = search.score, search.moved, search.chosen
    for _ in range(steps):
        missed, count = -1, 0
        for edge in range(len(search.edges)):
            if not search.hits[edge]:
                search.weight[edge] += 1
                _credit(search, edge, np.int64(1))
                count += 1
                if draw(search.state, count) == 0:
                    missed = edge
        if missed < 0:
            return True
        # The vertex that came last stays, and of equal ones that which moved longest ago moves.
        place, least, best = 0, (1 << 62, 0), -1
        for k in range(len(chosen)):
            v = chosen[k]
            if moved[v] < search.state[STEP] and (score[v], moved[v]) < least:
                place, least = k, (score[v], moved[v])
        search.state[STEP] += 1
        _switch(search, chosen[place], np.int64(-1))
        for at in range(search.edges.shape[1]):
            vertices = search.edges[missed, at]
            while vertices:
                v = 64 * at + lowest_bit(vertices)
                vertices &= vertices - ONE
                if best < 0 or (score[v], -moved[v]) > (score[best], -moved[best]):
                    best = v
        chosen[place] = best
        _switch(search, best, np.int64(1))
    return False
