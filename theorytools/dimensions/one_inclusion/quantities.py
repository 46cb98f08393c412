"""The density of the one-inclusion graph, and its best orientation."""

from collections.abc import Callable
from fractions import Fraction
from math import ceil
from typing import Any

import numpy as np

from ...core.arguments import require_total
from ...core.config import require_memory
from ...core.function_class import FunctionClass
from ...core.labels import Point, Row
from ...core.numbers import Rational, lowest
from ...core.quantities import quantity
from ...core.run import Run
from ..labelled_points import ANY_LABELS
from .hyperedges import lines
from .hypergraph_orientation import orient

Orientation = list[tuple[tuple[Row, Point], int]]
"""Each ``(f, x)`` to which some of f's edge at x points, with the units that do."""


@quantity(
    claim="density",
    latex=r"\operatorname{dens}",
    symmetries=ANY_LABELS,
    checker="one_inclusion",
    always_finite=True,
)
def one_inclusion_density(run: Run[Rational], F: FunctionClass) -> None:
    """The most edges per function in the one-inclusion graph of any subclass.

    An edge joins two functions that differ at one point (Haussler, Littlestone and Warmuth,
    "Predicting {0, 1}-functions on randomly drawn points"). With more labels, s functions that
    differ only at one point are one edge, and count s - 1. The empty class has 0. The witness is
    the subclass. The proof is a fractional orientation: ``proof[f, x]`` is the part of f's edge
    at x that points to f.

    >>> one_inclusion_density(tt.classes.thresholds(5))
    Fraction(5, 6)
    """
    graph = OneInclusionGraph(run, F)

    def report(density: Rational, rows: list[int]) -> None:
        run.bound_below(density, F.take(rows) if run.wants_witness and rows else None)

    density, _, flow = graph.densest(lowest, report)
    run.bound_above(density)
    if run.certify:
        run.proof = {key: lowest(Fraction(amount, density.denominator)) for key, amount in flow()}


@quantity(
    claim="outdegree",
    latex=r"\operatorname{out}",
    symmetries=ANY_LABELS,
    checker="one_inclusion",
    always_finite=True,
)
def one_inclusion_outdegree(run: Run[int], F: FunctionClass) -> None:
    """The least, over orientations of the one-inclusion graph, of the greatest out-degree.

    Each edge points to one of its functions, and out of the others. The value is
    ``one_inclusion_density`` rounded up. The witness is the set of ``(f, x)`` such that f's edge at
    the point x points to f. The proof is a subclass that is too dense for less.

    >>> one_inclusion_outdegree(tt.classes.cube(3))
    2
    """
    graph = OneInclusionGraph(run, F)
    degree, rows, flow = graph.densest(ceil, lambda least, _: run.bound_below(int(least)))
    run.bound_above(int(degree), frozenset(key for key, _ in flow()) if run.wants_witness else None)
    if run.certify and rows:
        run.proof = F.take(rows)


class OneInclusionGraph:
    def __init__(self, run: Run[Any], F: FunctionClass) -> None:
        require_total(F, run.name)
        require_memory(8 * len(F) * len(F.points), "the one-inclusion graph of this class")
        run.bound_below(0)
        run.bound_above(len(F.points))
        self.run, self.F = run, F
        self.edges, self.columns = lines(run, F.codes, len(F.labels))
        self.degrees = np.bincount(self.edges.vertices, minlength=len(F))

    def _density(self, inside: np.ndarray) -> Fraction:
        """That of a subclass, in which an edge that meets s > 0 of its functions counts s - 1."""
        met = np.diff(np.append(0, inside[self.edges.vertices].cumsum())[self.edges.starts])
        return Fraction(int(met.sum() - np.count_nonzero(met)), int(inside.sum()) or 1)

    def densest(
        self, rounded: Callable[[Fraction], Rational], report: Callable[[Rational, list[int]], None]
    ) -> tuple[Rational, list[int], Callable[[], Orientation]]:
        """The rounded density, rows that have it, and a function that lists an orientation.

        It is Dinkelbach's iteration. Out-degree p/q is possible if, of q units per edge, each
        function can get all but p of those of its edges. Otherwise the functions that cannot are
        a denser subclass, whose density is tried next.
        """
        inside: np.ndarray | None = np.ones(len(self.F), bool)
        while inside is not None:
            level, rows = rounded(self._density(inside)), np.flatnonzero(inside).tolist()
            report(level, rows)
            required = level.denominator * self.degrees - level.numerator
            flow, inside = orient(self.run, self.edges, level.denominator, required)
            self.run.tick()

        def listed() -> Orientation:
            functions, points = list(self.F), self.F.points
            cells = zip(self.edges.vertices.tolist(), self.columns.tolist(), flow.tolist())
            return [((functions[i], points[j]), amount) for i, j, amount in cells if amount]

        return level, rows, listed
