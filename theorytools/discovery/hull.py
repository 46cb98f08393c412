"""The facets of the convex hull of rational points, by the double description method.

A valid inequality a.x <= b is a vector (b, -a) whose product with (1, x) is at least 0 at every
point. These vectors form a cone. Its lines are the equations that all the points meet, and its
extreme rays are the facets. Points are added one at a time, as in Fukuda and Prodon, "Double
description method revisited". All arithmetic is in Python integers.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import flint
import numpy as np

from ..core.config import require_memory
from ..core.numbers import Rational, common_denominator, primitive
from ..core.run import Run

Vector = tuple[int, ...]


class Hull(NamedTuple):
    """Vectors (c, c_1, ...) for c + c_1 x_1 + ... == 0, and for the same >= 0.

    Each equation gives one coordinate by earlier ones, and no facet uses such a coordinate.
    """

    equations: list[Vector]
    facets: list[Vector]


def independent(rows: Sequence[Sequence[int]]) -> list[int]:
    """The positions of the rows that are no combination of earlier ones."""
    reduced, _, rank = flint.fmpz_mat([list(column) for column in zip(*rows)]).rref()
    return [next(j for j, x in enumerate(row) if x) for row in reduced.tolist()[:rank]]


def homogeneous(points: Sequence[Sequence[Rational]]) -> list[list[int]]:
    """A whole multiple of (1, x) for each point x."""
    return [list(common_denominator([1, *point])[0]) for point in points]


def convex_hull(run: Run[Any], points: Sequence[Sequence[Rational]]) -> Hull:
    """The equations and the facets of the hull of one or more points.

    >>> convex_hull(Run(), [(0, 0), (1, 1), (3, 3)])
    Hull(equations=[(0, -1, 1)], facets=[(0, 1, 0), (3, -1, 0)])
    """
    # In dictionary order each point is outside the hull of those before it, and the hulls on the
    # way tend to stay small.
    rows = homogeneous(sorted(set(map(tuple, points))))
    width, kept = len(rows[0]), independent(list(zip(*rows)))
    basis, nullity = flint.fmpz_mat(rows).nullspace()
    equations = [primitive(vector) for vector in basis.transpose().tolist()[:nullity]]
    equations = [max(v, tuple(-x for x in v), key=lambda v: v[::-1]) for v in equations]
    rays = _extreme_rays(run, [[row[j] for j in kept] for row in rows]) if kept[1:] else []
    facets = [tuple(dict(zip(kept, ray)).get(j, 0) for j in range(width)) for ray in rays]
    return Hull(equations, sorted(facets))


def _extreme_rays(run: Run[Any], rows: list[list[int]]) -> list[Vector]:
    """Those of the cone on which every row is at least 0. The rows must have full rank."""
    first, dimension = independent(rows), len(rows[0])
    inverse, _ = flint.fmpq_mat([rows[i] for i in first]).inv().numer_denom()
    rays = np.array([primitive(ray) for ray in inverse.transpose().tolist()], object)
    # For each ray, the bits of the rows so far at which it is 0.
    zeros = np.zeros((dimension, -(-len(rows) // 64)), np.uint64)
    for ray, i in enumerate(first):
        _mark(zeros, np.arange(dimension) != ray, i)
    for i in sorted(set(range(len(rows))) - set(first)):
        run.tick()
        require_memory(len(rays) * (64 * dimension + 3 * zeros[0].nbytes), "this convex hull")
        products = rays @ np.array(rows[i], object)
        inside, outside = products > 0, products < 0
        new_rays, new_zeros = [], []
        for p, q in _adjacent(run, zeros, inside, outside, dimension):
            new_rays.append(primitive(products[p] * rays[q] - products[q] * rays[p]))
            new_zeros.append(zeros[p] & zeros[q])
        rays = np.vstack([rays[~outside], np.array(new_rays, object).reshape(-1, dimension)])
        zeros = np.vstack([zeros[~outside], *new_zeros])
        _mark(zeros, np.append(~inside[~outside], np.ones(len(new_rays), bool)), i)
    return list(map(tuple, rays))


def _mark(zeros: np.ndarray, rays: np.ndarray, row: int) -> None:
    zeros[rays, row // 64] |= np.uint64(1 << row % 64)


def _adjacent(
    run: Run[Any], zeros: np.ndarray, inside: np.ndarray, outside: np.ndarray, dimension: int
) -> Iterator[tuple[int, int]]:
    """Two rays are adjacent if no third is 0 at all the rows where both are.

    They then share at least ``dimension - 2`` such rows, and so would that third ray.
    """
    words = np.ascontiguousarray(zeros.T)
    for q in np.flatnonzero(outside):
        run.tick()
        shared = words & zeros[q, :, None]
        near = np.flatnonzero(np.bitwise_count(shared).sum(axis=0, dtype=np.int32) >= dimension - 2)
        candidates = near[inside[near]]
        covering = ~(shared[:, candidates, None] & ~shared[:, None, near]).any(axis=0)
        yield from ((int(p), int(q)) for p in candidates[covering.sum(axis=1) == 2])
