"""A hitting set of a given size, by row weighting local search.

It follows Gao and others' method for set cover, where a row is an edge.

Each step swaps one chosen vertex for a vertex of a random edge that is not hit. An edge gains
weight while it is not hit, which drives the search out of local optima. A vertex's score is the
weight that it alone hits if it is chosen, and else the weight that it would newly hit. The search
can find a hitting set, and never shows that there is none.
"""

from typing import NamedTuple

import numpy as np

from ...runtime.bitset import ONE, lowest_bit
from ...runtime.jit import hot
from ...runtime.rng import random_below
from ...runtime.status import OPEN, YES

STEP, RANDOM = range(2)  # the fields of ``state``: the steps taken, and the generator


class WeightingSearch(NamedTuple):
    state: np.ndarray
    edges: np.ndarray  # [edge, word]: its vertices
    incidence: np.ndarray  # [vertex, word]: its edges
    chosen: np.ndarray  # the vertices of the set
    score: np.ndarray  # [vertex]
    moved: np.ndarray  # [vertex]: the step at which it last came or went
    weight: np.ndarray  # [edge]
    hits: np.ndarray  # [edge]: how many of its vertices are chosen
    hit_sum: np.ndarray  # [edge]: the sum of those vertices, which names it if there is just one


def new_search(edges: np.ndarray, incidence: np.ndarray, chosen: list[int]) -> WeightingSearch:
    """A search that starts from these vertices, and keeps their number."""
    search = WeightingSearch(
        state=np.zeros(2, np.int64),
        edges=edges,
        incidence=incidence,
        chosen=np.array(chosen),
        score=np.bitwise_count(incidence).sum(axis=1, dtype=np.int64),
        moved=np.zeros(len(incidence), np.int64),
        weight=np.ones(len(edges), np.int64),
        hits=np.zeros(len(edges), np.int64),
        hit_sum=np.zeros(len(edges), np.int64),
    )
    for vertex in chosen:
        _switch(search, vertex, 1)
    return search


@hot
def _add_to_scores(search: WeightingSearch, edge: int, amount: int) -> None:
    for at in range(search.edges.shape[1]):
        vertices = search.edges[edge, at]
        while vertices:
            search.score[64 * at + lowest_bit(vertices)] += amount
            vertices &= vertices - ONE


@hot
def _switch(search: WeightingSearch, vertex: int, sign: int) -> None:
    """Take a vertex in, or with the sign -1 out. Its own score stays as it is."""
    own = search.score[vertex]
    search.moved[vertex] = search.state[STEP]
    for at in range(search.incidence.shape[1]):
        edges = search.incidence[vertex, at]
        while edges:
            edge = 64 * at + lowest_bit(edges)
            edges &= edges - ONE
            others = search.hits[edge] - (sign < 0)  # the edge's other chosen vertices
            change = -sign * search.weight[edge]
            if others == 0:
                _add_to_scores(search, edge, change)
            elif others == 1:
                only_other = search.hit_sum[edge] - vertex * (sign < 0)
                search.score[only_other] += change
            search.hits[edge] += sign
            search.hit_sum[edge] += sign * vertex
    search.score[vertex] = own


@hot
def advance(search: WeightingSearch, steps: int) -> int:
    """Take so many steps, or stop with YES once ``chosen`` hits every edge."""
    score, moved, chosen = search.score, search.moved, search.chosen
    for _ in range(steps):
        missed, count = -1, 0
        for edge in range(len(search.edges)):
            if not search.hits[edge]:
                search.weight[edge] += 1
                _add_to_scores(search, edge, np.int64(1))
                count += 1
                if random_below(search.state, RANDOM, count) == 0:
                    missed = edge
        if missed < 0:
            return YES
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
    return OPEN
