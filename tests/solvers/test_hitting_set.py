"""Both searches for a hitting set, against trying every set of vertices."""

from itertools import combinations

import numpy as np

from tests.support.cases import seeds
from theorytools.runtime.packed_sets import pack
from theorytools.runtime.status import NO, OPEN, YES
from theorytools.solvers.hitting_set import branching, local_search


def hypergraphs(count):
    """Incidence tables with vertices in two words, and the size of a smallest hitting set."""
    for rng in seeds(count):
        used = rng.sample(range(100), 10)
        edges = [set(rng.sample(used, rng.randint(1, 4))) for _ in range(rng.randint(1, 25))]
        sets = (chosen for size in range(11) for chosen in combinations(used, size))
        least = next(len(s) for s in sets if all(edge.intersection(s) for edge in edges))
        yield np.array([[vertex in edge for vertex in range(100)] for edge in edges]), least


def test_branching_decides_both_ways_when_paused_at_every_node():
    for table, least in hypergraphs(60):
        search = branching.new_search(*table.shape)
        search.edges[:] = pack(table).T
        for limit, expected in [(least - 1, NO), (least, YES)]:
            branching.begin(search, np.ones(len(table), bool), limit)
            answer = OPEN
            while answer == OPEN:
                answer = branching.advance(search, 1)
            assert answer == expected
        chosen = search.chosen[: search.state[branching.DEPTH]]
        assert len(chosen) == least and table[:, chosen].any(axis=1).all()


def test_local_search_finds_a_smallest_set_and_no_smaller():
    for table, least in hypergraphs(30):
        search = local_search.new_search(pack(table), pack(table.T), list(range(least)))
        assert local_search.advance(search, 10_000) == YES
        assert table[:, search.chosen].any(axis=1).all()
        if least > 1:
            search = local_search.new_search(pack(table), pack(table.T), list(range(least - 1)))
            assert local_search.advance(search, 200) == OPEN
