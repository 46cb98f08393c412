"""Many matrix games that differ only by a bonus on each column.

The column player's mixture q earns q.bonus + min_i (cost q)_i. That is a linear program whose
polytope does not depend on the bonus, so the simplex method's pivots can be kept and reused.
"""

from collections.abc import Sequence
from copy import copy
from operator import itemgetter, mul
from typing import Any

from ...core.config import settings
from ...core.run import Run
from .tableau import PATIENCE, Tableau


class Corner:
    """A basis. ``mixture``, over ``scale``, is the column player's strategy there."""

    def __init__(self, tableau: Tableau) -> None:
        self.tableau, self.scale = tableau, tableau.scale
        priced = [i for i, variable in enumerate(tableau.basic) if variable < tableau.width]
        self.prices = itemgetter(*(tableau.basic[i] for i in priced))
        *columns, self.amounts = zip(*(tableau.rows[i] for i in priced))
        # The slack of "the mixture sums to at most 1" is the last variable, and stays at 0.
        last = tableau.width + tableau.height - 1
        self.edges = sorted(
            (variable, s, column)
            for s, (variable, column) in enumerate(zip(tableau.nonbasic, columns))
            if variable != last
        )
        self.neighbours: dict[int, Corner] = {}

    @property
    def mixture(self) -> list[int]:
        return self.tableau.column(-1)[:-1]


class BonusGames:
    """The games in which the row player pays ``weight * cost[i][j] + bonus[j]``, in integers."""

    def __init__(self, run: Run[Any], cost: Sequence[Sequence[int]]) -> None:
        self.shift = 1 - min(map(min, cost))
        # The variables are q and the least payment w, with w <= (cost q)_i. The shift keeps w > 0.
        width, self.slacks = len(cost[0]), [0] * (len(cost) + 1)
        rows = [[*(-c - self.shift for c in row), 1] for row in cost] + [[1] * width + [0]]
        tableau = Tableau([0] * (width + 1), rows, [0] * len(cost) + [1], run.tick)
        tableau.pivot(len(cost), 0)
        tableau.pivot(min(range(len(cost)), key=lambda i: cost[i][0]), width)
        self.corner = Corner(tableau)
        self.corners: dict[frozenset[int], Corner] = {}
        entry = 48 + min(len(cost), width) * (max(map(max, cost)) + self.shift).bit_length() // 7
        self.most = settings.memory // 8 // (2000 + entry * len(rows) * width)

    def solve(self, weight: int, bonus: Sequence[int]) -> tuple[int, Corner]:
        """The value times the corner's scale, and an optimal corner. It starts from the last."""
        corner, prices, steps = self.corner, [*bonus, weight, *self.slacks], 0
        while True:
            basic, scale, best, entering = corner.prices(prices), corner.scale, 0, -1
            for variable, s, column in corner.edges:
                gain = scale * prices[variable] - sum(map(mul, basic, column))
                if gain > best:
                    best, entering = gain, s
                    if steps > PATIENCE + len(self.slacks):  # Bland's rule
                        break
            if not best:
                self.corner = corner
                return sum(map(mul, basic, corner.amounts)) - self.shift * weight * scale, corner
            corner, steps = (
                corner.neighbours.get(entering) or self._pivot(corner, entering),
                steps + 1,
            )

    def response(self, weight: int, bonus: Sequence[int], corner: Corner) -> list[int]:
        """The row player's optimal mixture, over ``weight * scale``, at an optimal corner."""
        basic, first = corner.prices([*bonus, weight]), len(bonus) + 1
        mixture = self.slacks[1:]
        for variable, _, column in corner.edges:
            if variable >= first:
                mixture[variable - first] = sum(map(mul, basic, column))
        return mixture

    def _pivot(self, corner: Corner, s: int) -> Corner:
        if len(self.corners) > self.most:
            for known in self.corners.values():
                known.neighbours.clear()
            self.corners.clear()
        old = corner.tableau
        r = old.leaving(s)
        assert r is not None  # the polytope is bounded
        basis = frozenset([*old.basic[:r], old.nonbasic[s], *old.basic[r + 1 :]])
        if basis not in self.corners:
            new = copy(old)
            new.rows, new.basic, new.nonbasic = (
                list(map(list, old.rows)),
                old.basic[:],
                old.nonbasic[:],
            )
            new.pivot(r, s)
            self.corners[basis] = Corner(new)
        corner.neighbours[s] = self.corners[basis]
        return self.corners[basis]
