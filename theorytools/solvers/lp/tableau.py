"""The simplex method on integers, with Edmonds' fraction-free pivots.

Every entry is kept times ``scale``, the absolute determinant of the basis. By Cramer's rule it is
then an integer, so a pivot divides exactly and needs no gcd. The method ends, since a pivot that
makes progress never returns to a basis, and a long run of others falls under Bland's rule.
"""

from collections.abc import Callable, Iterable, Sequence

PATIENCE = 20
"""Pivots without progress after which Bland's rule, which cannot cycle, takes over."""


class Tableau:
    """A basis of "maximise c.x with Ax <= b and x >= 0", in integers.

    With n columns in A, variable j < n is x_j and variable n + i is the slack of row i. Row i
    reads ``scale * basic[i] + sum_j rows[i][j] * nonbasic[j] = rows[i][-1]``. After the
    constraints comes the objective, in the same form.
    """

    def __init__(
        self,
        objective: Sequence[int],
        matrix: Sequence[Sequence[int]],
        bounds: Sequence[int],
        tick: Callable[[], None],
    ) -> None:
        self.height, self.width = len(matrix), len(objective)
        self.rows = [[*row, bound] for row, bound in zip(matrix, bounds)]
        self.rows.append([*(-c for c in objective), 0])
        self.nonbasic = list(range(self.width))
        self.basic = list(range(self.width, self.width + self.height))
        self.scale = 1
        self.tick = tick

    def pivot(self, r: int, s: int) -> None:
        """Swap the variable of row r with that of column s. Every division is exact."""
        rows, old = self.rows, self.scale
        sign = 1 if rows[r][s] > 0 else -1
        chosen = rows[r] if sign > 0 else [-a for a in rows[r]]
        new = chosen[s]
        for i, row in enumerate(rows):
            factor = row[s]
            if i != r and (factor or new != old):
                rows[i] = [(a * new - factor * b) // old for a, b in zip(row, chosen)]
                rows[i][s] = -sign * factor
            if not i & 15:
                self.tick()
        chosen[s] = sign * old
        rows[r], self.scale = chosen, new
        self.basic[r], self.nonbasic[s] = self.nonbasic[s], self.basic[r]

    def install(self, columns: Iterable[int], tight: Iterable[int]) -> None:
        """From the first basis, bring these columns in on these rows, as far as they fit."""
        unused = list(tight)
        for s in columns:
            r = next((i for i in unused if self.rows[i][s]), None)
            if r is not None:
                unused.remove(r)
                self.pivot(r, s)

    def make_feasible(self) -> int | None:
        """The dual simplex method. Returns None, or a row that no x >= 0 satisfies."""
        rows, stalled = self.rows, 0
        if all(row[-1] >= 0 for row in rows[: self.height]):
            return None
        # It needs an objective for which this basis is optimal. Any such one will do.
        optimal = min(rows[-1][:-1], default=0) >= 0
        rows.append(list(rows[-1]) if optimal else [self.scale] * self.width + [0])
        while short := [i for i in range(self.height) if rows[i][-1] < 0]:
            r = min(short, key=lambda i: self.basic[i] if stalled > PATIENCE else rows[i][-1])
            s = _least_ratio(rows[-1], [-a for a in rows[r][:-1]], self.nonbasic)
            if s is None:
                rows.pop()
                return r
            stalled = 0 if rows[-1][s] else stalled + 1
            self.pivot(r, s)
        rows.pop()
        return None

    def optimize(self) -> int | None:
        """The primal simplex method. Returns None, or a column that can grow without end."""
        rows, stalled = self.rows, 0
        while gains := [j for j in range(self.width) if rows[-1][j] < 0]:
            s = min(gains, key=(self.nonbasic if stalled > PATIENCE else rows[-1]).__getitem__)
            r = self.leaving(s)
            if r is None:
                return s
            stalled = 0 if rows[r][-1] else stalled + 1
            self.pivot(r, s)
        return None

    def leaving(self, s: int) -> int | None:
        """The row whose variable first falls to 0 as that of column s grows."""
        rows = self.rows[: self.height]
        return _least_ratio([row[-1] for row in rows], [row[s] for row in rows], self.basic)

    def column(self, s: int) -> list[int]:
        """Column s, arranged by x's coordinates. Column -1 is the solution, times ``scale``."""
        x = [0] * self.width
        for variable, row in zip(self.basic, self.rows):
            if variable < self.width:
                x[variable] = row[s]
        return x

    def multipliers(self, r: int) -> list[int]:
        """How much of each original row went into row r. Row -1 gives the dual, times ``scale``."""
        y = [0] * self.height
        for variable, entry in zip(self.nonbasic, self.rows[r]):
            if variable >= self.width:
                y[variable - self.width] = entry
        if r >= 0 and self.basic[r] >= self.width:
            y[self.basic[r] - self.width] = self.scale
        return y


def _least_ratio(tops: Sequence[int], bottoms: Sequence[int], names: Sequence[int]) -> int | None:
    """The place of the least top / bottom among positive bottoms. Ties go to the least name."""
    best = None
    for i, bottom in enumerate(bottoms):
        if bottom > 0 and (
            best is None or (tops[i] * bottoms[best], names[i]) < (tops[best] * bottom, names[best])
        ):
            best = i
    return best
