"""Many matrix games that differ only by an offset on each column.

The column player's mixture q earns q.offset + min_i (cost q)_i. That is a linear program whose
polytope does not depend on the offset, so the simplex method's pivots can be kept and reused.
"""

from collections.abc import Sequence
from copy import copy
from functools import cached_property
from operator import itemgetter, mul
from typing import Any

from ...core.config import settings
from ...core.run import Run
from .tableau import PATIENCE, Tableau


class Vertex:
    """A feasible basis. ``mixture``, over ``scale``, is the column player's strategy there.

    Attributes
    ----------
    basic_costs
        Picks from an objective its coefficients at the basic variables that are not slacks.
    amounts
        The values of those variables, times ``scale``.
    edges
        For each variable that may enter: its number, its column, and that column's entries.
    neighbours
        The vertex that each column leads to, if that pivot has been made.
    """

    def __init__(self, tableau: Tableau) -> None:
        self.tableau, self.scale = tableau, tableau.scale
        in_objective = [i for i, variable in enumerate(tableau.basic) if variable < tableau.width]
        self.basic_costs = itemgetter(*(tableau.basic[i] for i in in_objective))
        *columns, self.amounts = zip(*(tableau.rows[i] for i in in_objective))
        # The slack of "the mixture sums to at most 1" is the last variable, and stays at 0.
        last = tableau.width + tableau.height - 1
        self.edges = sorted(
            (variable, s, column)
            for s, (variable, column) in enumerate(zip(tableau.nonbasic, columns))
            if variable != last
        )
        self.neighbours: dict[int, Vertex] = {}

    @cached_property
    def mixture(self) -> list[int]:
        return self.tableau.column(-1)[:-1]


class ParametricGames:
    """The games in which the row player pays ``weight * cost[i][j] + offset[j]``, in integers."""

    def __init__(self, run: Run[Any], cost: Sequence[Sequence[int]]) -> None:
        self.shift = 1 - min(map(min, cost))
        # The variables are q and the least payment w, with w <= (cost q)_i. The shift keeps w > 0.
        width, self.slacks = len(cost[0]), [0] * (len(cost) + 1)
        rows = [[*(-c - self.shift for c in row), 1] for row in cost] + [[1] * width + [0]]
        tableau = Tableau([0] * (width + 1), rows, [0] * len(cost) + [1], run.tick)
        # The first vertex: all of q on column 0, and w at the least entry of that column.
        tableau.pivot(len(cost), 0)
        tableau.pivot(min(range(len(cost)), key=lambda i: cost[i][0]), width)
        self.vertex = Vertex(tableau)
        self.vertices: dict[frozenset[int], Vertex] = {}
        # Keep as many tableaux as fit an eighth of the memory, by a rough size of each entry.
        entry = 48 + min(len(cost), width) * (max(map(max, cost)) + self.shift).bit_length() // 7
        self.most = settings.memory // 8 // (2000 + entry * len(rows) * width)

    def solve(self, weight: int, offset: Sequence[int]) -> tuple[int, Vertex]:
        """The value times the vertex's scale, and an optimal vertex. It starts from the last."""
        vertex, objective, steps = self.vertex, [*offset, weight, *self.slacks], 0
        while True:
            basic, scale, best, entering = vertex.basic_costs(objective), vertex.scale, 0, -1
            for variable, s, column in vertex.edges:
                # The reduced cost, times the scale. If none is positive, the vertex is optimal.
                gain = scale * objective[variable] - sum(map(mul, basic, column))
                if gain > best:
                    best, entering = gain, s
                    if steps > PATIENCE + len(self.slacks):  # Bland's rule
                        break
            if not best:
                self.vertex = vertex
                return sum(map(mul, basic, vertex.amounts)) - self.shift * weight * scale, vertex
            vertex = vertex.neighbours.get(entering) or self._pivot(vertex, entering)
            steps += 1

    def response(self, weight: int, offset: Sequence[int], vertex: Vertex) -> list[int]:
        """The row player's optimal mixture, over ``weight * scale``, at an optimal vertex."""
        basic, first = vertex.basic_costs([*offset, weight]), len(offset) + 1
        mixture = self.slacks[1:]
        for variable, _, column in vertex.edges:
            if variable >= first:
                mixture[variable - first] = sum(map(mul, basic, column))
        return mixture

    def _pivot(self, vertex: Vertex, s: int) -> Vertex:
        if len(self.vertices) > self.most:
            for known in self.vertices.values():
                known.neighbours.clear()
            self.vertices.clear()
        old = vertex.tableau
        r = old.leaving(s)
        assert r is not None  # the polytope is bounded
        basis = frozenset([*old.basic[:r], old.nonbasic[s], *old.basic[r + 1 :]])
        if basis not in self.vertices:
            new = copy(old)
            new.rows = [list(row) for row in old.rows]
            new.basic, new.nonbasic = list(old.basic), list(old.nonbasic)
            new.pivot(r, s)
            self.vertices[basis] = Vertex(new)
        vertex.neighbours[s] = self.vertices[basis]
        return self.vertices[basis]
