from itertools import combinations, count, product

import numpy as np

import theorytools as tt
from tests.support.cases import seeds
from theorytools.runtime.packed_sets import pack
from theorytools.runtime.status import NO, OPEN, YES
from theorytools.solvers.colouring.search import (
    DsaturSearch,
    ReducedGraph,
    TabuSearch,
    large_clique,
)


def is_proper(colour, edges):
    return min(colour) >= 0 and all(colour[u] != colour[v] for u, v in edges)


def random_graphs():
    """Packed graphs with their edges, and their chromatic numbers by brute force."""
    for rng in seeds(40):
        size, density = rng.randint(2, 7), rng.uniform(0.3, 0.8)
        edges = {(0, 1)} | {e for e in combinations(range(size), 2) if rng.random() < density}
        adjacent = np.zeros((size, size), bool)
        for u, v in edges:
            adjacent[u, v] = adjacent[v, u] = True
        for colours in count(2):
            if any(is_proper(c, edges) for c in product(range(colours), repeat=size)):
                yield pack(adjacent), edges, colours
                break


def decide(search):
    """The answer, from slices so small that the search is resumed after each step."""
    while (answer := search.advance(tt.Run(), 1)) == OPEN:
        pass
    return answer


def test_dsatur_finds_the_chromatic_number():
    for graph, edges, colours in random_graphs():
        assert decide(DsaturSearch(graph, [], colours - 1)) == NO
        search = DsaturSearch(graph, large_clique(graph, 1), colours)
        assert decide(search) == YES
        assert is_proper(search.colour, edges) and search.colour.max() < colours


def test_a_colouring_of_the_reduced_graph_extends_with_no_new_colour():
    for graph, edges, colours in random_graphs():
        reduced = ReducedGraph(graph)
        clique = reduced.shrink(tt.Run(), colours, large_clique(graph, 1))
        search = DsaturSearch(reduced.graph, clique, colours)
        assert decide(search) == YES
        whole = reduced.extend(tt.Run(), search.colour)
        assert is_proper(whole, edges) and whole.max() < colours


def test_tabu_search_gets_down_to_the_chromatic_number_and_no_further():
    for graph, edges, colours in random_graphs():
        colour = np.arange(len(graph))
        while (search := TabuSearch(graph, colour)).advance(tt.Run(), 100_000):
            colour = search.colour
            assert is_proper(colour, edges)
        assert colour.max() + 1 == colours
