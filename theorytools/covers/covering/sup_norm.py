"""Covers with free centres in the sup norm, as graph colouring.

Intervals that meet in pairs have a common point (Helly's theorem on the line), so a centre serves a
group of requirements exactly when no two conflict. The covering number is therefore the chromatic
number of the conflict graph.

A clique and the fractional bound give lower bounds, and tabu search gives upper ones. DSATUR and
SAT are each complete. They all take turns, with budgets that double, until one answers. SAT
breaks the symmetries of the graph, which include those of the class and tree.
"""

import math
from collections.abc import Callable
from contextlib import ExitStack
from fractions import Fraction
from functools import cached_property

import numpy as np

from ...checkers.cover_numbers import (
    ConflictingRequirements,
    LowerProof,
    NoSmallCover,
    WeightedRequirements,
)
from ...core.config import settings
from ...core.roots import Scale
from ...core.run import Run
from ...encodings.covering import CLAUSE_BYTES, Assignment
from ...runtime.bitset import from_words
from ...runtime.status import NO, YES
from ...solvers.colouring.search import DsaturSearch, ReducedGraph, TabuSearch, large_clique
from ...solvers.colouring.symmetries import ColouringSymmetry, colouring_symmetry
from ..paths import View
from .conflict_graph import Layout, Requirements, size_in_question
from .fractional_bound import weigh_requirements

# Work is counted in the colouring kernels' word operations. It decides only which method answers.
FIRST_WORK = 1 << 20
WORK_BEFORE_LP = 1 << 24  # easy graphs are done before they would pay for a linear program
WORK_PER_CONFLICT = 1 << 16  # what a conflict of the SAT solver is charged
WORK_PER_PAIR = 1 << 11  # SAT joins at this much per pair of vertices, to repay its clauses


def sup_norm_cover(run: Run[int], view: View, scale: Scale) -> Callable[[], LowerProof | None]:
    """Report bounds, and return a function that proves the lower one."""
    search = SupNormSearch(run, Requirements(run, Layout(run, view), scale, math.inf), scale)
    while not run.exact:
        search.settle(size_in_question(run))
    return search.proof


class SupNormSearch:
    def __init__(self, run: Run[int], requirements: Requirements, scale: Scale) -> None:
        self.run, self.requirements, self.scale = run, requirements, scale
        self.reduced = reduced = ReducedGraph(requirements.conflicts)
        reduced.shrink(run, 0, [])
        clique = large_clique(reduced.graph, 1)
        run.bound_below(len(clique))
        self.clique = reduced.shrink(run, len(clique), clique)
        # With a colour for each vertex, DSATUR never backtracks: it is the greedy heuristic.
        greedy = DsaturSearch(reduced.graph, self.clique, len(reduced.graph))
        greedy.advance(run, 1 << 60)
        self.improve(greedy.colour)

    def improve(self, colour: np.ndarray) -> None:
        """Take a colouring of the reduced graph as the best so far."""
        self.colour = np.unique(colour, return_inverse=True)[1]
        if self.run.wants_witness:
            self.report(self.reduced.extend(self.run, self.colour))
        else:
            self.run.bound_above(int(self.colour.max()) + 1)

    def report(self, colour: np.ndarray) -> None:
        """Each centre is, at each node, half way between the extremes of its functions."""
        run, layout, size = self.run, self.requirements.layout, int(colour.max()) + 1
        if size > run.upper or (size == run.upper and run.witness is not None):
            return
        if not run.wants_witness:
            return run.bound_above(size)
        codes, labels = layout.view.codes, layout.view.labels
        low = np.full((size, len(layout.children)), codes.max())
        high = np.full_like(low, codes.min())
        for nodes, columns, representatives in zip(
            layout.nodes, layout.columns, self.requirements.representative
        ):
            run.tick()
            cells = colour[representatives][:, None], nodes
            np.minimum.at(low, cells, codes[:, columns])
            np.maximum.at(high, cells, codes[:, columns])
        doubled = (labels[low] + labels[high]).tolist()
        run.bound_above(size, layout.trees(run, ([Fraction(y, 2) for y in v] for v in doubled)))

    def settle(self, size: int) -> None:
        """Find a smaller cover or raise the lower bound, by several methods in turn."""
        run, graph, work, lower = self.run, self.reduced.graph, FIRST_WORK, self.run.lower
        dsatur, local, solver = DsaturSearch(graph, self.clique, size), None, None
        # SAT is left out where its formula may not fit.
        fits = CLAUSE_BYTES * size * int(np.bitwise_count(graph).sum()) // 2 <= settings.memory // 2
        with ExitStack() as stack:
            while True:
                if (answer := dsatur.advance(run, work // 4)) == YES:
                    return self.improve(dsatur.colour)
                if answer == NO:
                    return run.bound_below(size + 1)
                local = local or TabuSearch(graph, self.colour)
                if local.advance(run, work):
                    return self.improve(local.colour)
                if work >= WORK_BEFORE_LP:
                    run.bound_below(self.fractional[0])
                    if run.lower > lower:
                        return
                if fits and work >= max(WORK_BEFORE_LP, WORK_PER_PAIR * len(graph) ** 2):
                    if solver is None:
                        from ...solvers.sat import Solver

                        self._refute_smaller(size, work // WORK_PER_CONFLICT)
                        assignment, lower = self.assignment(size), run.lower
                        solver = stack.enter_context(Solver(assignment.formula))
                    if found := solver.attempt(run, conflicts=work // WORK_PER_CONFLICT):
                        centres = np.array(assignment.centres(solver.model()))
                        return self.improve(centres[np.argsort(self.symmetry.order)])
                    if found is not None:
                        return run.bound_below(size + 1)
                work *= 2

    def _refute_smaller(self, size: int, conflicts: int) -> None:
        """Raise the lower bound while SAT finds that easy, for the sake of a timeout."""
        from ...solvers.sat import Solver

        for smaller in range(self.run.lower, size):
            with Solver(self.assignment(smaller).formula) as solver:
                if solver.attempt(self.run, conflicts=conflicts) is not False:
                    return
            self.run.bound_below(smaller + 1)

    @cached_property
    def symmetry(self) -> ColouringSymmetry:
        return colouring_symmetry(self.run, self.reduced.graph, self.clique)

    @cached_property
    def fractional(self) -> tuple[int, WeightedRequirements]:
        vertices = self.reduced.vertices
        return weigh_requirements(self.run, self.requirements, vertices, self.scale, math.inf)

    def assignment(self, size: int) -> Assignment:
        _, graph, clique, symmetries = self.symmetry
        return Assignment(list(map(from_words, graph)), clique, size, self.run.tick, symmetries)

    def proof(self) -> LowerProof | None:
        size, vertices, named = self.run.lower, self.reduced.vertices, self.requirements.named
        if size == len(self.clique):
            return ConflictingRequirements(named(vertices[self.clique]))
        bound, weighted = self.fractional
        if bound == size:
            return weighted
        from ...solvers.sat import refutation

        drat = refutation(self.run, self.assignment(size - 1).formula)
        if drat is None:
            return None
        order, _, clique, symmetries = self.symmetry
        return NoSmallCover(named(vertices[order]), size - 1, drat, clique, (), symmetries)
