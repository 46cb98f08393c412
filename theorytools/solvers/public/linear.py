"""Matrix games, linear programs and linear separation, in rational arithmetic."""

import math
from collections.abc import Iterable, Set
from fractions import Fraction
from typing import Any

from ...core.arguments import read_flag
from ...core.config import require_memory
from ...core.errors import brief
from ...core.numbers import Rational, lowest, rational, whole_number
from ...core.result import Result
from ...core.run import Run
from ..lp import programs
from .results import listed, solved

Vector = tuple[Rational, ...]

SIGNS = {"<=": 1, "==": 1, ">=": -1}
"""What turns a constraint of each sense into one of the form a.x <= b or a.x == b."""


def _require_room(rows: Iterable[Vector], copies: int = 1) -> None:
    entries = sum(len(row) - row.count(0) for row in rows)
    require_memory(programs.ENTRY_BYTES * copies * entries, "this linear program")


def _vector(values: Any, name: str, width: int | None = None) -> Vector:
    if isinstance(values, Set):
        raise TypeError(f"{name} is a set, which has no order; give a list")
    vector = tuple(rational(v, f"{name}[{j}]") for j, v in enumerate(listed(values, name)))
    if width is not None and len(vector) != width:
        raise ValueError(f"{name} has {len(vector)} entries; give {width}")
    return vector


def _matrix(rows: Any, name: str, width: int | None = None) -> tuple[Vector, ...]:
    """Rows of one length, which is ``width`` if that is given."""
    matrix = []
    for i, row in enumerate(listed(rows, name)):
        matrix.append(_vector(row, f"{name}[{i}]", width))
        width = len(matrix[0])
    return tuple(matrix)


def matrix_game(loss: Any, *, timeout: float | None = None) -> Result[Rational]:
    """The value of the game in which the row player pays ``loss[i][j]`` to the column player.

    The witness is ``(rows, columns)``: an optimal mixture for each player. The first proves the
    upper bound, and the second the lower.

    >>> result = tt.solvers.matrix_game([[2, 0], [0, 1]])
    >>> result.value, result.witness[0]
    (Fraction(2, 3), (Fraction(1, 3), Fraction(2, 3)))
    """
    matrix = _matrix(loss, "loss")
    if not matrix or not matrix[0]:
        raise ValueError("loss is empty; give each player at least one move")

    def search(run: Run[Rational]) -> None:
        # The best pure strategies give the first bounds.
        row, columns = min(matrix, key=max), list(zip(*matrix))
        column = max(columns, key=min)
        run.bound_below(min(column))
        run.bound_above(max(row), (_pure(matrix, row), _pure(columns, column)))
        if not run.exact:
            game = programs.matrix_game(run, matrix)
            run.exactly(game.value, (game.rows, game.columns))

    return solved("matrix_game", {"loss": matrix}, search, timeout)


def _pure(moves: Any, chosen: Vector) -> Vector:
    position = moves.index(chosen)
    return tuple(int(i == position) for i in range(len(moves)))


def linear_program(
    *,
    maximize: Any = None,
    minimize: Any = None,
    subject_to: Any = (),
    free: Any = (),
    timeout: float | None = None,
) -> Result[Any]:
    """The optimum of c.x, where c is given as ``maximize`` or as ``minimize``.

    ``subject_to`` lists constraints ``(row, sense, bound)``, with the sense "<=", ">=" or "==".
    Each variable is 0 or more, unless ``free`` has its position. The witness is a feasible x. The
    proof is ``{"multipliers": y}``, a solution of the dual. If there is no feasible x, the maximum
    is ``-inf`` and y holds Farkas multipliers. If there is no bound, the maximum is ``inf`` and
    the proof is ``{"direction": d}``. A minimum has the opposite infinities.

    >>> rows = [([2, 1], "<=", 2), ([0, 2], "<=", 1)]
    >>> result = tt.solvers.linear_program(maximize=[1, 1], subject_to=rows)
    >>> result.value, result.witness
    (Fraction(5, 4), (Fraction(3, 4), Fraction(1, 2)))
    """
    if (maximize is None) == (minimize is None):
        raise TypeError("give the objective as either maximize=[...] or minimize=[...]")
    goal, sign = ("maximize", 1) if minimize is None else ("minimize", -1)
    objective = _vector(maximize if minimize is None else minimize, goal)
    if not objective:
        raise ValueError(f"{goal} is empty; give a coefficient for each variable")
    constraints = tuple(
        _constraint(given, f"subject_to[{i}]", len(objective))
        for i, given in enumerate(listed(subject_to, "subject_to"))
    )
    positions = listed(free, "free")
    if any(isinstance(j, bool) for j in positions):
        raise TypeError("free has True or False; list the positions of the free variables")
    unsigned = tuple(sorted({whole_number(j, "a position in free") for j in positions}))
    if unsigned and unsigned[-1] >= len(objective):
        raise ValueError(f"free has {unsigned[-1]}; give positions from 0 to {len(objective) - 1}")

    def search(run: Run[Any]) -> None:
        _require_room((row for row, _, _ in constraints), 1 + bool(unsigned))
        signs = [SIGNS[sense] for _, sense, _ in constraints]
        rows = [[s * a for a in row] for s, (row, _, _) in zip(signs, constraints)]
        bounds = [s * bound for s, (_, _, bound) in zip(signs, constraints)]
        equal = [i for i, (_, sense, _) in enumerate(constraints) if sense == "=="]
        rest = rows, bounds, equal, unsigned
        answer = programs.maximize(run, [sign * c for c in objective], *rest)
        if answer.status == "unbounded":
            start = programs.maximize(run, [0] * len(objective), *rest).primal
            run.exactly(sign * math.inf, start)
            run.proof = {"direction": answer.primal}
            return
        if answer.status == "infeasible":
            run.exactly(-sign * math.inf)
        else:
            run.exactly(sign * answer.value, answer.primal)
        run.proof = {"multipliers": tuple(sign * s * y for s, y in zip(signs, answer.dual))}

    arguments = {goal: objective, "subject_to": constraints, "free": unsigned}
    return solved("linear_program", arguments, search, timeout)


def _constraint(given: Any, name: str, width: int) -> tuple[Vector, str, Rational]:
    parts = listed(given, name)
    if len(parts) != 3 or not isinstance(parts[1], str) or parts[1] not in SIGNS:
        raise ValueError(
            f"{name} is {brief(given)}; give (row, sense, bound), with the sense '<=', '>=' or '=='"
        )
    row = _vector(parts[0], f"the row of {name}", width)
    return row, parts[1], rational(parts[2], f"the bound of {name}")


def separable(
    positive: Any, negative: Any, homogeneous: bool = False, *, timeout: float | None = None
) -> Result[bool]:
    """Whether some w and b have w.x > b on the ``positive`` rows, and w.x < b on the ``negative``.

    With ``homogeneous``, b is 0. If so, the witness is ``(w, b)``, with a margin of 1 on each side.
    If not, the proof is ``(p, q)``: weights on the two sets of rows, 0 or more and not all 0, with
    equal weighted sums. Unless ``homogeneous``, each sums to 1, so the convex hulls meet there.

    >>> result = tt.solvers.separable([(0, 0), (1, 1)], [(0, 1), (1, 0)])
    >>> result.value, result.proof[0]
    (False, (Fraction(1, 2), Fraction(1, 2)))
    """
    above = _matrix(positive, "positive")
    below = _matrix(negative, "negative", len(above[0]) if above else None)
    homogeneous = read_flag(homogeneous, "homogeneous")

    def search(run: Run[bool]) -> None:
        run.lower, run.upper = False, True
        _require_room(above + below, 2)  # a free variable is a difference of two
        width = len((above or below or [()])[0])
        # The last variable is b. Strict inequalities can be scaled to a margin of 1.
        offset = int(not homogeneous)
        rows = [[*(-a for a in x), offset] for x in above] + [[*x, -offset] for x in below]
        variables = range(width + 1)
        answer = programs.maximize(run, [0] * (width + 1), rows, [-1] * len(rows), (), variables)
        if answer.status == "optimal":
            run.exactly(True, (answer.primal[:-1], offset * answer.primal[-1]))
            return
        total = Fraction(sum(answer.dual)) / (1 + offset)
        weights = tuple(lowest(y / total) for y in answer.dual)
        run.exactly(False)
        run.proof = weights[: len(above)], weights[len(above) :]

    arguments = {"positive": above, "negative": below, "homogeneous": homogeneous}
    return solved("separable", arguments, search, timeout)
