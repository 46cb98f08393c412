"""The maximum of averages over the simplex, by branch and bound on Bernstein coefficients.

On any simplex a polynomial is a convex combination of its Bernstein coefficients, so it is at
most the largest; and a convex function is at most the linear one that agrees with it at the
vertices. The search halves the cell with the highest bound, and drops a cell only if its bound is
no more than a value that is attained. All arithmetic is in integers: exact on small problems, and
64-bit and rounded upward on large ones, so that a bound stays a bound.
"""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import combinations, count
from typing import Any

import numpy as np

from ...core.config import require_memory, settings
from ...core.numbers import Rational, primitive
from ...core.run import Run
from ..compositions import Compositions, compositions
from .averages import Average, Point, dot, greatest
from .de_casteljau import Cut, Layer, split

HALF = Fraction(1, 2)
EXACT_WORK = 1500
"""A cut that takes up to this many steps is made in exact arithmetic."""
CELL_BYTES = 800
"""A rough size of a cell without its coefficients, for the memory limit."""
CACHED_NUMBERS = 1 << 21
"""The coefficients that each branch caches: 16 MB, if they are 64-bit."""
HUGE = 1 << 999
"""A number below this converts to a float without overflow."""


@dataclass(slots=True, eq=False)
class Cell:
    """A simplex. Its vertices have equal sums.

    ``layers`` holds a polynomial's coefficients on it. With maxima there is a layer per vertex:
    the mean of the convex functions' values at that vertex. They can be dropped and rebuilt.
    """

    vertices: tuple[Point, ...]
    parent: Cell | None = None
    depth: int = 0
    cut: Cut | None = None
    parts: tuple[Cell, ...] = ()
    layers: list[Layer] | None = None

    def divide(self, i: int, j: int, t: Fraction) -> tuple[Cell, ...]:
        old, (part, whole) = self.vertices, t.as_integer_ratio()
        new = tuple((whole - part) * a + part * b for a, b in zip(old[i], old[j]))
        kept = [tuple(whole * x for x in vertex) for vertex in old]
        self.cut = i, j, t
        self.parts = tuple(
            Cell((*kept[:lost], new, *kept[lost + 1 :]), self, self.depth + 1) for lost in (j, i)
        )
        return self.parts

    def path(self) -> list[tuple[Cut, int]]:
        """The cuts that lead here from the whole simplex, and the part taken at each."""
        steps, cell = [], self
        while cell.parent is not None and cell.parent.cut is not None:
            steps.append((cell.parent.cut, cell.parent.parts.index(cell)))
            cell = cell.parent
        return steps[::-1]

    def preorder(self) -> tuple[Cut | None, ...]:
        listed, stack = [], [self]
        while stack:
            cell = stack.pop()
            listed.append(cell.cut)
            stack.extend(reversed(cell.parts))
        return tuple(listed)


def _through(run: Run[Any], cell: Cell, points: Sequence[Sequence[int]]) -> Iterator[Cell]:
    """Parts of the cell that meet the points only in vertices. Points weigh the cell's vertices."""
    run.tick()
    points = [w for w in points if min(w) >= 0 and sum(map(bool, w)) > 1]
    if not points:
        yield cell
        return
    i, j = [place for place, weight in enumerate(points[0]) if weight][:2]
    share = {i: points[0][i], j: points[0][j]}
    both = share[i] + share[j]
    for part, kept, lost in zip(cell.divide(i, j, Fraction(share[j], both)), (i, j), (j, i)):
        moved = [[weight * share[lost] for weight in w] for w in points]
        for new, w in zip(moved, points):
            new[kept], new[lost] = w[kept] * share[lost] - w[lost] * share[kept], w[lost] * both
        yield from _through(run, part, [primitive(tuple(new)) for new in moved])


def _inside(run: Run[Any], cell: Cell, halfspaces: Sequence[Point]) -> Iterator[Cell]:
    """Parts of the cell that fill what lies in each half-space normal . x >= 0."""
    run.tick()
    heights = [[dot(normal, vertex) for vertex in cell.vertices] for normal in halfspaces]
    crossed = [row for row in heights if min(row) < 0]
    if not crossed:
        yield cell
    elif all(max(row) > 0 for row in crossed):
        row = crossed[0]
        i, j = sorted((row.index(max(row)), row.index(min(row))))
        for part in cell.divide(i, j, Fraction(row[i], row[i] - row[j])):
            yield from _inside(run, part, halfspaces)


class Coefficients:
    """The Bernstein coefficients of one branch on its cells. Without ``scale`` they are exact."""

    def __init__(self, run: Run[Any], branch: Average, scale: int | None) -> None:
        self.run, self.branch, self.scale = run, branch, scale
        self.grid = branch.grid
        if branch.max_terms is not None or branch.linear.shape[1] > 1:
            self.grid = compositions(branch.grid.parts, branch.grid.total + 1)
        self._at = lru_cache(max(8, CACHED_NUMBERS // self.grid.size))(self._at_point)

    def _at_point(self, point: Point) -> Layer:
        """On the whole simplex, the mean of the convex functions' values at a fixed point."""
        self.run.tick()
        values, counts = self.branch.coefficients(point), self.branch.grid.multinomials
        unit = self.branch.denominator * sum(point)
        if self.scale is None:
            common = math.lcm(*counts)
            return values * (common // counts), common * unit
        return (-(values * -self.scale // (counts * unit))).astype(np.int64), self.scale

    @cached_property
    def _polynomial(self) -> Layer:
        """Without maxima, the coefficients on the whole simplex."""
        vertices = _unit_vertices(self.grid.parts)
        if self.grid is self.branch.grid:
            return self._at(vertices[0])
        return self._interpolated([self._at(vertex) for vertex in vertices])

    def _follow(self, grid: Compositions, layer: Layer, path: Iterable[tuple[Cut, int]]) -> Layer:
        for cut, side in path:
            self.run.tick()
            layer = split(grid, layer, cut)[side]
        return layer

    def _interpolated(self, layers: list[Layer]) -> Layer:
        """The sum of each vertex's layer times its barycentric coordinate."""
        grid, degree = self.branch.grid, self.grid.total
        total = np.zeros(self.grid.size, layers[0][0].dtype)
        common = self.scale or degree * math.lcm(*(scale for _, scale in layers))
        for i, (numerators, scale) in enumerate(layers):
            if self.scale is None:
                shares = numerators * (common // (degree * scale))
            else:
                shares = (numerators + (degree - 1)) // degree
            total[grid.grown[:, i]] += shares * (grid.counts[:, i] + 1)
        return total, common

    def _vertex_layer(self, vertex: Point, cell: Cell) -> Layer:
        return self._follow(self.branch.grid, self._at(primitive(vertex)), cell.path())

    def layers(self, cell: Cell) -> list[Layer]:
        if self.branch.max_terms is None:
            return [self._follow(self.grid, self._polynomial, cell.path())]
        return [self._vertex_layer(vertex, cell) for vertex in cell.vertices]

    def bounding(self, layers: list[Layer]) -> Layer:
        """A polynomial that is at least the branch on the cell, and equal at the vertices."""
        return layers[0] if self.branch.max_terms is None else self._interpolated(layers)

    def halve(self, cell: Cell, layers: list[Layer], i: int, j: int) -> tuple[Cell, ...]:
        parts = cell.divide(i, j, HALF)
        grid = self.grid if self.branch.max_terms is None else self.branch.grid
        for part, halves in zip(
            parts, zip(*(split(grid, layer, (i, j, HALF)) for layer in layers))
        ):
            part.layers = list(halves)
        if self.branch.max_terms is not None:
            middle = split(grid, self._vertex_layer(parts[0].vertices[j], cell), (i, j, HALF))
            for part, lost, layer in zip(parts, (j, i), middle):
                assert part.layers is not None
                part.layers[lost] = layer
        return parts


class Search:
    """Bounds on the largest value that any branch takes. They tighten with each ``step``.

    ``lower`` is the value at ``point``, the best of the exact ``values``. ``tolerance`` is the
    least gap that will be asked for. The first cuts go through the ``centers``.
    """

    def __init__(
        self,
        run: Run[Any],
        branches: Sequence[Average],
        tolerance: Rational,
        centers: Sequence[Point] = (),
    ) -> None:
        self.run, self.branches, self.tolerance = run, branches, tolerance
        grid = branches[0].grid
        self.k, self.degree = grid.parts, grid.total + 1
        passes = 1 if branches[0].max_terms is None else 4 * self.k
        self.work = passes * grid.size * (1 + self.degree // self.k)
        self.roots = [Cell(_unit_vertices(self.k)) for _ in branches]
        self.point = centers[0] if centers else (1,) * self.k
        self.lower = greatest(branches, self.point)
        self.values = {self.point: self.lower}
        self._heap: list[tuple[float, Fraction, int, Coefficients, Cell]] = []
        self._order = count()
        self._held = 0
        starts = [
            [
                cell
                for part in _through(run, root, centers)
                for cell in _inside(run, part, branch.halfspaces)
            ]
            for branch, root in zip(branches, self.roots)
        ]
        magnitude = max(branch.magnitude() for branch in branches)
        scale = self._choose_scale(magnitude, [cell for cells in starts for cell in cells])
        for branch, cells in zip(branches, starts):
            coefficients = Coefficients(run, branch, scale)
            for cell in cells:
                self._push(coefficients, cell, magnitude)

    def _choose_scale(self, magnitude: Fraction, cells: list[Cell]) -> int | None:
        """The scale of 64-bit coefficients, or None to be exact."""
        if self.work <= EXACT_WORK or not self.tolerance:
            return None
        headroom = max([2, *(cut[2].denominator for cell in cells for cut, _ in cell.path())])
        # A cut multiplies a coefficient by at most its denominator, which must fit an int64.
        scale = (1 << 61) // (headroom * magnitude)
        # Each cut may add a unit per degree, which must stay far below the tolerance.
        rounding = self.degree * self.k
        return scale if scale * min(self.tolerance, magnitude) > 256 * rounding else None

    def try_point(self, point: Point) -> None:
        if (point := primitive(point)) not in self.values:
            self.values[point] = value = greatest(self.branches, point)
            if value > self.lower or (value == self.lower and sum(point) < sum(self.point)):
                self.lower, self.point = value, point

    def _push(self, coefficients: Coefficients, cell: Cell, bound: Fraction) -> None:
        if bound <= self.lower + self.tolerance or self._held > settings.memory // 4:
            cell.layers = None
        if bound <= self.lower:  # no point of the cell beats the best one known
            return
        self._held += _bytes(cell)
        order = next(self._order)
        if not order % 1024:
            require_memory(2 * order * CELL_BYTES, "a subdivision fine enough for this tolerance")
        # Rounding is monotone, so the float only speeds up the exact order.
        rough = float(bound) if abs(bound) < HUGE else math.inf if bound > 0 else -math.inf
        heapq.heappush(self._heap, (-rough, -bound, -order, coefficients, cell))

    @property
    def upper(self) -> Fraction:
        return max(self.lower, -self._heap[0][1]) if self._heap else self.lower

    def step(self) -> None:
        """Work on the cell with the highest bound. Call it only while ``lower < upper``."""
        self.run.tick()
        *_, coefficients, cell = heapq.heappop(self._heap)
        self._held -= _bytes(cell)
        layers, cell.layers = cell.layers or coefficients.layers(cell), None
        grid, (numerators, scale) = coefficients.grid, coefficients.bounding(layers)
        # The coefficient at a vertex is the value there, up to rounding: try the best exactly.
        at_vertices = numerators[grid.vertices]
        if int(at_vertices.max()) > (self.lower + Fraction(self.tolerance, 4)) * scale:
            self.try_point(cell.vertices[at_vertices.argmax()])
        bound = Fraction(int(numerators.max()), scale)
        if bound <= self.lower + self.tolerance:
            return self._push(coefficients, cell, bound)
        for part in coefficients.halve(cell, layers, *_edge(grid, numerators, cell)):
            assert part.layers is not None
            numerators, scale = coefficients.bounding(part.layers)
            self._push(coefficients, part, Fraction(int(numerators.max()), scale))

    def open_cells(self, most: int) -> list[Cell]:
        """The cells with the highest bounds, of those that may hold a better point."""
        return [entry[-1] for entry in heapq.nsmallest(most, self._heap) if -entry[1] > self.lower]

    def cuts(self) -> tuple[tuple[Cut | None, ...], ...]:
        """Each branch's tree of cuts in preorder, with None at the leaves."""
        return tuple(root.preorder() for root in self.roots)


def _unit_vertices(k: int) -> tuple[Point, ...]:
    return tuple(tuple(int(i == j) for j in range(k)) for i in range(k))


def _bytes(cell: Cell) -> int:
    return sum(
        numerators.size * (40 + scale.bit_length() // 8 if numerators.dtype == object else 8)
        for numerators, scale in cell.layers or ()
    )


def _edge(grid: Compositions, numerators: np.ndarray, cell: Cell) -> tuple[int, int]:
    """The edge along which the coefficients bend most at their peak, or at times the longest."""
    top = numerators.argmax()
    peak = grid.counts[top]
    edges = list(combinations(peak.nonzero()[0].tolist(), 2))
    # The choice affects only speed. Halving the longest edge now and then keeps cells from
    # growing thin.
    if edges and (cell.depth + 1) % (4 * grid.parts):
        moves = np.zeros((len(edges), len(peak)), np.int64)
        moves[np.arange(len(edges))[:, None], edges] = 1, -1
        beside = numerators[grid.rank(np.stack([peak + moves, peak - moves]))]
        bends = (2 * numerators[top] - beside.sum(axis=0)).astype(object)
        bends *= peak[np.array(edges)].prod(axis=1)
        if bends.max() > 0:
            return edges[bends.argmax()]
    v = cell.vertices
    pairs = combinations(range(len(v)), 2)
    return max(pairs, key=lambda e: sum((a - b) ** 2 for a, b in zip(v[e[0]], v[e[1]])))
