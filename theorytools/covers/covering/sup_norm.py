"""Covers with free centres in the sup norm.

Intervals that meet in pairs have a common point, so a centre serves a group of demands exactly
when no two are rivals. The covering number is the chromatic number of the graph of rivals.
"""

import math
from collections.abc import Callable
from contextlib import ExitStack
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from ...checkers.cover_numbers import ConflictingRequirements, NoSmallCover, WeightedRequirements
from ...core.roots import Scale
from ...core.run import Run
from ...encodings.covering import Assignment, situations
from ...runtime.bitset import from_words
from ...solvers.colouring.kernels import FOUND, NONE
from ...solvers.colouring.search import Core, Exhaustive, Local, large_clique
from ..paths import View
from .conflict_graph import Demands, Layout, size_in_question
from .fractional_bound import weigh

FIRST_WORK = 1 << 20
WORK_BEFORE_WEIGHING = 1 << 24
WORK_PER_CONFLICT = 1 << 16
WORK_PER_PAIR = 1 << 11
"""SAT joins in once a round's work is this much for each pair of demands, to repay its clauses."""


def uniform_cover(run: Run[int], view: View, scale: Scale) -> Callable[[], Any]:
    """Report bounds, and return a function that proves the lower one."""
    search = _Search(run, Demands(run, Layout(run, view), scale, math.inf), scale)
    while not run.exact:
        search.settle(size_in_question(run))
    return search.proof


class _Search:
    def __init__(self, run: Run[int], demands: Demands, scale: Scale) -> None:
        self.run, self.demands, self.scale = run, demands, scale
        self.core = core = Core(demands.rivals)
        core.shrink(run, 0, [])
        clique = large_clique(core.graph, 1)
        run.bound_below(len(clique))
        self.clique = core.shrink(run, len(clique), clique)
        greedy = Exhaustive(core.graph, self.clique, len(core.graph))
        greedy.advance(run, 1 << 60)
        self.improve(greedy.colour)

    def improve(self, colour: np.ndarray) -> None:
        """Take a colouring of the core as the best so far."""
        self.colour = np.unique(colour, return_inverse=True)[1]
        if self.run.wants_witness:
            self.report(self.core.extend(self.run, self.colour))
        else:
            self.run.bound_above(int(self.colour.max()) + 1)

    def report(self, colour: np.ndarray) -> None:
        """Each centre is, at each node, half way between the extremes of its functions."""
        run, layout, size = self.run, self.demands.layout, int(colour.max()) + 1
        if size > run.upper or (size == run.upper and run.witness is not None):
            return
        if not run.wants_witness:
            return run.bound_above(size)
        codes, labels = layout.view.codes, layout.view.labels
        low = np.full((size, len(layout.children)), codes.max())
        high = np.full_like(low, codes.min())
        for nodes, columns, leaders in zip(layout.nodes, layout.columns, self.demands.leader):
            run.tick()
            cells = colour[leaders][:, None], nodes
            np.minimum.at(low, cells, codes[:, columns])
            np.maximum.at(high, cells, codes[:, columns])
        doubled = (labels[low] + labels[high]).tolist()
        run.bound_above(size, layout.trees(run, ([Fraction(y, 2) for y in v] for v in doubled)))

    def settle(self, size: int) -> None:
        """Find a smaller cover or raise the lower bound, by several methods in turn."""
        run, graph, work, lower = self.run, self.core.graph, FIRST_WORK, self.run.lower
        exhaustive, local, solver = Exhaustive(graph, self.clique, size), None, None
        with ExitStack() as stack:
            while True:
                if (answer := exhaustive.advance(run, work // 4)) == FOUND:
                    return self.improve(exhaustive.colour)
                if answer == NONE:
                    return run.bound_below(size + 1)
                local = local or Local(graph, self.colour)
                if local.advance(run, work):
                    return self.improve(local.colour)
                if work >= WORK_BEFORE_WEIGHING:
                    run.bound_below(self.weighed[0])
                    if run.lower > lower:
                        return
                if work >= max(WORK_BEFORE_WEIGHING, WORK_PER_PAIR * len(graph) ** 2):
                    if solver is None:
                        from ...solvers.sat import Solver

                        assignment = self.assignment(size)
                        solver = stack.enter_context(Solver(assignment.formula))
                    if found := solver.attempt(run, conflicts=work // WORK_PER_CONFLICT):
                        return self.improve(np.array(assignment.centres(solver.model())))
                    if found is not None:
                        return run.bound_below(size + 1)
                work *= 2

    @cached_property
    def weighed(self) -> tuple[int, list[int]]:
        demands, vertices = self.demands, self.core.vertices
        view, signs = demands.layout.view, [demands.layout.signs[k] for k in demands.path[vertices]]
        values = view.labels[demands.codes[vertices]].tolist()
        choices = situations(signs, values, view.limit(2 * self.scale, math.inf))
        return weigh(self.run, choices, len(vertices))

    def assignment(self, size: int) -> Assignment:
        return Assignment(list(map(from_words, self.core.graph)), self.clique, size, self.run.tick)

    def proof(self) -> Any:
        size, vertices, named = self.run.lower, self.core.vertices, self.demands.named
        if size == len(self.clique):
            return ConflictingRequirements(named(vertices[self.clique]))
        bound, weights = self.weighed
        if bound == size:
            return WeightedRequirements(
                named(vertices[np.flatnonzero(weights)]), (*filter(None, weights),)
            )
        from ...solvers.sat import refutation

        drat = refutation(self.run, self.assignment(size - 1).formula)
        return drat and NoSmallCover(named(vertices), size - 1, drat, tuple(self.clique))
