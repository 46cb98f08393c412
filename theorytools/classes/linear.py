"""Signs of linear functions of the user's points, or of features of them."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from itertools import combinations_with_replacement
from math import comb, prod
from typing import Any

from ..core.arguments import read_flag
from ..core.config import require_memory
from ..core.function_class import FunctionClass
from ..core.labels import Row
from ..core.numbers import Rational, common_denominator, lowest, whole_number
from ..core.run import Run
from .arrangements import cells
from .points import Vector, read_points
from .subsets import from_subsets


def halfspaces(X: Any, homogeneous: bool = False) -> FunctionClass:
    """The indicators of ``w . x >= b`` on the points X, for all real w and b.

    If ``homogeneous``, of ``w . x > 0``, for each w with no point on its boundary.
    ``F.parameters(f)`` has ``w`` and ``b``.

    >>> F = halfspaces([(0, 0), (0, 1), (1, 0), (1, 1)])
    >>> len(F), F.parameters((0, 0, 0, 1))
    (14, {'w': (2, 2), 'b': 3})
    """
    points = read_points(X)
    vectors = points.rows
    if not read_flag(homogeneous, "homogeneous"):
        # On finitely many points, lowering b a little takes every point off the boundary.
        vectors = [(*x, -1) for x in vectors]
    elif not all(map(any, vectors)):
        raise ValueError("the origin is on the boundary of every homogeneous halfspace; drop it")
    found = cells(vectors, points.describe("halfspaces"))
    return from_subsets(found, points.names, partial(_halfspace, vectors, points.dimension))


def polynomial_thresholds(X: Any, degree: int) -> FunctionClass:
    """The indicators of ``p(x) >= 0`` on X, for all real polynomials of at most this total degree.

    ``F.parameters(f)`` has ``coefficients``, a mapping from tuples of exponents.

    >>> len(polynomial_thresholds(range(5), 2))
    22
    """
    points = read_points(X)
    n, d = len(points.rows), points.dimension
    name = points.describe(f"polynomial thresholds of degree {degree}")
    degree = min(whole_number(degree, "degree"), n - 1)  # this much interpolates any values
    require_memory(comb(d + degree, d) * (n + d) * (64 + 8 * degree), f"the monomials for {name}")
    exponents = [
        tuple(map(Counter(axes).__getitem__, range(d)))
        for total in range(degree + 1)
        for axes in combinations_with_replacement(range(d), total)
    ]
    vectors = [tuple(prod(map(pow, x, powers)) for powers in exponents) for x in points.rows]
    realise = partial(_polynomial, vectors, exponents)
    return from_subsets(cells(vectors, name), points.names, realise)


def balls(X: Any) -> FunctionClass:
    """The indicators of all closed Euclidean balls on the points X, with the empty one.

    ``F.parameters(f)`` has ``centre`` and ``radius_squared``.

    >>> len(balls([(0, 0), (0, 1), (1, 0), (1, 1)]))
    14
    """
    points = read_points(X)
    # A ball is w . x - a |x|^2 >= b with a > 0. The first vector stands for that condition.
    vectors: list[Vector] = [(*[0] * points.dimension, 1, 0)]
    vectors += [(*x, -sum(a * a for a in x), -1) for x in points.rows]
    found = cells(vectors, points.describe("balls"), both_signs=False)
    return from_subsets([cell >> 8 for cell in found], points.names, partial(_ball, vectors))


def _separator(vectors: Sequence[Vector], f: Row) -> list[int]:
    """Integers w with ``w . v > 0`` where f is 1, and ``w . v < 0`` where it is 0."""
    from ..solvers.lp.programs import maximize

    rows = [[-a if y else a for a in v] for v, y in zip(vectors, f)]
    width = len(rows[0])
    solution = maximize(Run(), [0] * width, rows, [-1] * len(rows), free=range(width))
    return common_denominator(solution.primal)[0]


def _halfspace(vectors: Sequence[Vector], dimension: int, f: Row) -> dict[str, Any]:
    w = [*_separator(vectors, f), 0]
    return {"w": tuple(w[:dimension]), "b": w[dimension]}


def _polynomial(
    vectors: Sequence[Vector], exponents: list[tuple[int, ...]], f: Row
) -> dict[str, Any]:
    return {"coefficients": {e: c for e, c in zip(exponents, _separator(vectors, f)) if c}}


def _ball(vectors: Sequence[Vector], f: Row) -> dict[str, Any]:
    centre: list[Rational]
    if not any(f):  # one point, beyond all of X
        centre = [max(v[0] for v in vectors) + 1, *[0] * (len(vectors[0]) - 3)]
        return {"centre": tuple(centre), "radius_squared": 0}
    *w, a, b = _separator(vectors, (1, *f))
    centre = [lowest(Fraction(c, 2 * a)) for c in w]
    square = lowest(sum(c * c for c in centre) - Fraction(b, a))
    return {"centre": tuple(centre), "radius_squared": square}
