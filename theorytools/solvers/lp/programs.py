"""Exact linear programs and matrix games.

A small program is pivoted in integers. For a large one, HiGHS guesses the basis and flint solves
it; if that is not optimal in exact arithmetic, the integer pivots go on from there.
"""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, Literal, NamedTuple

from ...core.config import require_memory
from ...core.numbers import Rational, common_denominator, lowest
from ...core.run import Run
from ..polynomial_max.averages import dot
from .tableau import Tableau

Row = Sequence[Rational] | Mapping[int, Rational]
Status = Literal["optimal", "infeasible", "unbounded"]

SMALL = 4_000
"""The largest rows * columns * min(rows, columns) that goes straight to integer pivots."""

ENTRY_BYTES = 250
"""For each coefficient other than 0, through all the copies that are made of a program."""


class Solution(NamedTuple):
    """The answer to "maximise c.x with Ax <= b", with its certificate.

    ``dual`` has a number y_i for each row, 0 or more unless the row is an equality.

    ``"optimal"``
        ``primal`` is feasible; yA >= c, with equality at free variables; c.x = y.b = ``value``.
    ``"infeasible"``
        ``dual`` holds Farkas multipliers: yA >= 0, with equality at free variables, and y.b < 0.
    ``"unbounded"``
        The program is feasible, and ``primal`` is a direction in which c.x grows without end.
    """

    status: Status
    value: Any  # a Rational if the status is "optimal", and else None
    primal: tuple[Rational, ...]
    dual: tuple[Rational, ...]


class Game(NamedTuple):
    """The value of a matrix game, and an optimal mixture for each player."""

    value: Rational
    rows: tuple[Rational, ...]
    columns: tuple[Rational, ...]


class _Answer(NamedTuple):
    """A solution's primal and dual as numerators over ``scale``."""

    status: Status
    x: list[int]
    y: list[int]
    scale: int


def maximize(
    run: Run[Any],
    objective: Sequence[Rational],
    rows: Sequence[Row],
    bounds: Sequence[Rational],
    equal: Collection[int] = (),
    free: Collection[int] = (),
) -> Solution:
    """Maximise ``objective . x`` subject to ``rows[i] . x <= bounds[i]`` and x >= 0.

    A row is a list, or a mapping from positions to coefficients. The rows whose positions are in
    ``equal`` are equalities, and the variables whose positions are in ``free`` may be negative.

    >>> maximize(Run(), [1, 1], [[2, 1], {1: 2}], [2, 1])[:3]
    ('optimal', Fraction(5, 4), (Fraction(3, 4), Fraction(1, 2)))
    """
    # A free variable is a difference of two, and an equality is two inequalities.
    width, equal = len(objective), sorted(set(equal))
    negative = {j: width + k for k, j in enumerate(sorted(set(free)))}
    costs, unit = common_denominator([*objective, *(-objective[j] for j in negative)])
    A: list[dict[int, int]] = []
    b, units = [], []
    for row, bound in zip(rows, bounds, strict=True):
        run.tick()
        entries = {j: a for j, a in (row.items() if hasattr(row, "items") else enumerate(row)) if a}
        if entries and not 0 <= min(entries) <= max(entries) < width:
            raise ValueError(f"row {len(A)} reaches outside the objective's {width} variables")
        entries.update({negative[j]: -a for j, a in entries.items() if j in negative})
        numerators, denominator = common_denominator([*entries.values(), bound])
        A.append(dict(zip(entries, numerators)))
        b.append(numerators[-1])
        units.append(denominator)
    A += [{j: -a for j, a in A[i].items()} for i in equal]
    b += [-b[i] for i in equal]
    status, x, y, scale = _solve(run, costs, A, b)
    value = lowest(Fraction(dot(costs, x), scale * unit)) if status == "optimal" else None
    if x:
        x = [x[j] - (x[negative[j]] if j in negative else 0) for j in range(width)]
    if y:
        for k, i in enumerate(equal):
            y[i] -= y[len(units) + k]
    dual = _over((y_i * denominator for y_i, denominator in zip(y, units)), scale * unit)
    return Solution(status, value, _over(x, scale), dual)


def matrix_game(run: Run[Any], cost: Sequence[Sequence[Rational]]) -> Game:
    """The game in which the row player pays ``cost[i][j]`` to the column player.

    >>> matrix_game(Run(), [[1, 0], [0, 1]]).value
    Fraction(1, 2)
    """
    require_memory(ENTRY_BYTES * sum(map(len, cost)), "this matrix game")
    columns = []
    for column in zip(*cost, strict=True):
        run.tick()
        columns.append(common_denominator(column))
    unit = math.lcm(*(denominator for _, denominator in columns))
    # With positive costs, the row player's mixture over the value is the largest x with xA <= 1.
    shift = 1 - min(min(entries) * (unit // denominator) for entries, denominator in columns)
    A = []
    for entries, denominator in columns:
        run.tick()
        factor = unit // denominator
        A.append({i: entry * factor + shift for i, entry in enumerate(entries)})
    _, x, y, scale = _solve(run, [1] * len(cost), A, [1] * len(A))
    total = sum(x)
    value = lowest(Fraction(scale - shift * total, total * unit))
    return Game(value, _over(x, total), _over(y, total))


def _solve(run: Run[Any], c: list[int], A: list[dict[int, int]], b: list[int]) -> _Answer:
    """Maximise c.x with Ax <= b and x >= 0."""
    height, width, guess = len(A), len(c), None
    if height * width * min(height, width) > SMALL:
        from .basis import confirm, guess_basis

        guess = guess_basis(run, c, A, b)
        if guess.infeasible:
            # The dual of "loosen every row by the least amount" holds Farkas multipliers.
            loosened = [0] * width + [-1], [row | {width: -1} for row in A], b
            found = confirm(run, *loosened, guess_basis(run, *loosened))
            if found and found[0][-1] > 0:
                return _Answer("infeasible", [], *found[1:])
        elif found := confirm(run, c, A, b, guess):
            return _Answer("optimal", *found)
        require_memory(80 * height * width, "pivoting this linear program exactly")
    tableau = Tableau(c, [[row.get(j, 0) for j in range(width)] for row in A], b, run.tick)
    if guess is not None:
        tableau.install(guess.columns, guess.tight)
    if (r := tableau.make_feasible()) is not None:
        return _Answer("infeasible", [], tableau.multipliers(r), tableau.scale)
    if (s := tableau.optimize()) is not None:
        ray = [-entry for entry in tableau.column(s)]
        if tableau.nonbasic[s] < width:
            ray[tableau.nonbasic[s]] = tableau.scale
        return _Answer("unbounded", ray, [], tableau.scale)
    return _Answer("optimal", tableau.column(-1), tableau.multipliers(-1), tableau.scale)


def _over(numerators: Iterable[int], scale: int) -> tuple[Rational, ...]:
    return tuple(Fraction(a, scale) if a % scale else a // scale for a in numerators)
