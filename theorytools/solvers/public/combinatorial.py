"""Maximum cliques and minimum hitting sets."""

import math
from itertools import chain
from typing import Any

import numpy as np

from ...core.arguments import read_flag
from ...core.config import require_memory
from ...core.errors import brief
from ...core.labels import label_order
from ...core.result import Result
from ...core.run import Run
from ...encodings.hitting import hitting_formula
from ...runtime.packed_sets import pack
from ...runtime.status import NO, OPEN
from ..hitting_set import branching
from ..independent_set.lagrangian_search import LagrangianSearch
from ..independent_set.search import IndependentSetSearch
from ..sat import refutation
from .results import listed, solved


def maximum_clique(
    graph: Any, *, certify: bool = True, timeout: float | None = None
) -> Result[int]:
    """The most vertices that are pairwise adjacent, in a networkx graph or a list of edges.

    Loops are ignored. The witness is a clique. The proof is a branch and bound with Lagrangian
    bounds; it can cost more than the value does, and ``certify=False`` leaves it out.

    >>> tt.solvers.maximum_clique([(0, 1), (1, 2), (0, 2), (2, 3)]).witness
    (0, 1, 2)
    """
    vertices, edges = _graph(graph)
    size, certify = len(vertices), read_flag(certify, "certify")
    require_memory(size * size, f"a graph with {size} vertices")

    def search(run: Run[int]) -> None:
        run.bound_below(min(size, 1), vertices[:1])
        run.bound_above(size)
        if not size:
            return
        # A clique is an independent set of the complement.
        position = {v: i for i, v in enumerate(vertices)}
        apart = np.ones((size, size), bool)
        for u, v in edges:
            apart[position[u], position[v]] = apart[position[v], position[u]] = False
        conflicts = pack(apart)

        def report(members: list[int]) -> None:
            run.bound_below(len(members), tuple(vertices[i] for i in members))

        cliques = IndependentSetSearch(run, conflicts)
        cliques.largest(run, 1, math.inf, report, lambda most: run.bound_above(max(most, 1)))
        run.bound_above(run.lower)
        if certify:
            proof = LagrangianSearch(run, np.arange(size), conflicts).proof(run, run.lower)
            run.proof = dict(vars(proof))

    return solved("maximum_clique", {"vertices": vertices, "edges": edges}, search, timeout)


def _graph(graph: Any) -> tuple[tuple[Any, ...], tuple[tuple[Any, ...], ...]]:
    """The vertices, and the edges that are not loops."""
    if hasattr(graph, "adjacency"):
        if graph.is_directed():
            raise ValueError("the graph is directed; give graph.to_undirected()")
        vertices, pairs = tuple(graph), list(graph.edges())
    else:
        pairs = [listed(edge, "an edge") for edge in listed(graph, "graph")]
        for pair in pairs:
            if len(pair) != 2:
                raise ValueError(f"an edge is {brief(pair)}; give two vertices per edge")
        vertices = tuple(sorted(set(chain.from_iterable(pairs)), key=label_order))
    return vertices, tuple((u, v) for u, v in pairs if u != v)


def minimum_hitting_set(
    sets: Any, *, certify: bool = True, timeout: float | None = None
) -> Result[Any]:
    """The fewest elements that meet each of the ``sets``. It is ``inf`` if one is empty.

    The witness is a hitting set. The proof is an LRAT refutation of any smaller one; it can cost
    more than the value does, and ``certify=False`` leaves it out.

    >>> tt.solvers.minimum_hitting_set([{1, 2}, {2, 3}, {4}]).witness
    (2, 4)
    """
    family = tuple(
        tuple(sorted(set(listed(members, f"sets[{i}]")), key=label_order))
        for i, members in enumerate(listed(sets, "sets"))
    )
    certify = read_flag(certify, "certify")
    elements = sorted(set(chain.from_iterable(family)), key=label_order)
    shape = len(family), len(elements)
    require_memory(branching.search_bytes(*shape) + math.prod(shape), "this hitting set search")

    def search(run: Run[Any]) -> None:
        if not all(family):
            return run.exactly(math.inf)
        position = {x: j for j, x in enumerate(elements)}
        incidence = np.zeros(shape, bool)
        for i, members in enumerate(family):
            incidence[i, [position[x] for x in members]] = True

        def report(chosen: list[int]) -> None:
            run.bound_above(len(chosen), tuple(elements[j] for j in sorted(chosen)))

        run.bound_below(0)
        report(sorted({position[members[0]] for members in family}))
        if not family:
            return
        state = branching.new_search(*shape)
        state.edges[:] = pack(incidence).T
        while not run.exact:
            branching.begin(state, np.ones(len(family), bool), run.upper - 1)
            run.bound_below(int(branching.disjoint_edges(state, 0, run.upper)))
            if run.exact:
                break
            answers = (branching.advance(state, budget) for budget in run.budgets())
            if next(answer for answer in answers if answer != OPEN) == NO:
                run.bound_below(run.upper)
            else:
                report(state.chosen[: state.state[branching.DEPTH]].tolist())
        if certify:
            run.proof = refutation(run, hitting_formula(family, run.upper - 1))

    return solved("minimum_hitting_set", {"sets": family}, search, timeout)
