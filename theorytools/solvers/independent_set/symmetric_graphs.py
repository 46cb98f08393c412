"""Two uses of a graph's automorphisms, in a search for a maximum independent set.

The first is orbital branching, which gives the search its first subproblems.

The second is a bound. Split the vertices into m blocks, and suppose that no j of them hold more
than c vertices of an independent set. Then the j-th fullest block, and each emptier one, holds at
most c // j, and the set has at most c + (m - j) * (c // j). If the group permutes the blocks, one
choice of j blocks from each orbit is enough.
"""

from functools import cached_property
from itertools import combinations
from math import comb
from typing import Any

import numpy as np

from ...core.run import Run
from ...encodings.branching_proofs import OrbitalStep
from ...runtime.packed_sets import pack, unpack
from ..symmetry.groups import Group, graph_group, packed_edges
from ..symmetry.orbital_branching import Case, orbital_branching
from ..symmetry.orbits import classes_of, orbit_leaders

# Beyond these, listing the choices of blocks, or searching one from each orbit, is not tried.
MOST_CHOICES, MOST_ORBITS = 1 << 12, 16


class SymmetricGraph:
    """A packed graph with its group. Each use is worked out when it is first asked for."""

    def __init__(self, run: Run[Any], graph: np.ndarray) -> None:
        self.run, self.graph, self.edges = run, graph, packed_edges(run, graph)
        colours = np.zeros(len(graph), np.int64)
        self.group = (
            graph_group(run, colours, *self.edges) if self.edges else Group(run, None, colours)
        )

    @cached_property
    def branching(self) -> tuple[np.ndarray, tuple[OrbitalStep, ...]]:
        """Packed sets, of which one holds an image of each independent set; and the proof."""
        cases, steps = orbital_branching(self.run, self.group, len(self.graph), self._degrees)
        return np.array([self._alive(case) for case in cases]), steps

    def _alive(self, case: Case) -> np.ndarray:
        out = unpack(np.bitwise_or.reduce(self.graph[case.taken]), len(self.graph))
        out[case.taken] = False
        return pack(~(out | case.banned))

    def _degrees(self, case: Case) -> np.ndarray:
        """The live neighbours of each vertex, less 1; so it is negative if there are none."""
        alive = self._alive(case)
        degrees = np.bitwise_count(self.graph & alive).sum(axis=1, dtype=np.int64)
        return degrees * unpack(alive, len(self.graph)) - 2

    @cached_property
    def blocks(self) -> np.ndarray:
        """A block's number for each vertex, such that the group permutes the blocks.

        They are the components that the small orbits of edges make, with as many orbits as leave
        more than one component. Vertices that few symmetries can part thus stay together.
        """
        assert self.edges
        size, (tails, heads) = len(self.graph), self.edges

        def keys(u: np.ndarray, v: np.ndarray) -> np.ndarray:
            return np.minimum(u, v).astype(np.int64) * size + np.maximum(u, v)

        edges = keys(tails, heads)  # they rise
        images = (np.searchsorted(edges, keys(g[tails], g[heads])) for g in self.group.generators)
        orbits = orbit_leaders(len(edges), images)
        lengths, blocks = np.bincount(orbits)[orbits], np.arange(size)
        for length in np.unique(lengths):
            short = lengths <= length
            joined = classes_of(size, [(tails[short], heads[short])])
            if not joined.any():
                break
            blocks = joined
        return np.unique(blocks, return_inverse=True)[1]

    def choices(self, j: int) -> list[tuple[int, ...]]:
        """One choice of j blocks from each orbit, or none if they are too many."""
        firsts = np.unique(self.blocks, return_index=True)[1]
        if comb(len(firsts), j) > MOST_CHOICES:
            return []
        every = list(combinations(range(len(firsts)), j))
        number, moves = {choice: i for i, choice in enumerate(every)}, []
        for moved in self.group.generators:
            self.run.tick()
            images = np.sort(self.blocks[moved[firsts]][np.array(every)]).tolist()
            moves.append([number[tuple(image)] for image in images])
        found = np.unique(orbit_leaders(len(every), moves))
        return [every[i] for i in found] if len(found) <= MOST_ORBITS else []
