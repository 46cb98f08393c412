"""Functions of a distribution p that are the mean, over n draws from p, of a convex function of p.

They are piecewise polynomials, held here in integers. A point of the simplex is a tuple of whole
numbers, to be divided by their sum.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from operator import mul
from typing import NamedTuple

import numpy as np

from ..compositions import Compositions

Point = tuple[int, ...]


def largest(array: np.ndarray) -> int:
    """The greatest absolute value."""
    return int(max(array.max(), -array.min()))


def fitted(array: np.ndarray, headroom: int) -> np.ndarray:
    """The array as int64 if ``headroom`` times any entry fits, and else as Python integers."""
    fits = max(largest(array), 1) * headroom < 1 << 62
    return array.astype(np.int64 if fits else object, copy=False)


def dot(left: Iterable[int], right: Iterable[int]) -> int:
    return sum(map(mul, left, right))


class MaxTerms(NamedTuple):
    """Terms ``weight[t] * p**counts[owner[t]] * max_j (slopes[choice[t, j]] @ p - offsets[t, j])``.

    The weights are positive, and those of one owner add up to at most its multinomial.
    """

    owner: np.ndarray
    weight: np.ndarray
    slopes: np.ndarray
    choice: np.ndarray
    offsets: np.ndarray

    def at(self, point: Point) -> np.ndarray:
        """Each maximum, times the sum of the point."""
        unit = sum(point)
        heights = fitted(self.slopes.astype(object) @ np.array(point, object), 1)
        lines = heights[self.choice] - fitted(self.offsets, unit) * unit
        return lines.max(axis=1).astype(object)


@dataclass(frozen=True, eq=False)
class Average:
    """``(sum_c p**c * linear[c] @ p + max_terms) / denominator``, over the rows c of ``grid``.

    ``linear`` has a column per coordinate, or one column that serves for all. The function
    is defined where ``normal @ p >= 0`` for each of the ``halfspaces``.
    """

    grid: Compositions
    linear: np.ndarray
    denominator: int
    max_terms: MaxTerms | None = None
    halfspaces: tuple[Point, ...] = ()

    def __neg__(self) -> "Average":
        """Only for a function without ``max_terms``, which would turn concave."""
        return Average(self.grid, -self.linear, self.denominator, None, self.halfspaces)

    def coefficients(self, point: Point) -> np.ndarray:
        """What multiplies each ``p**c`` at the point, times its sum and the denominator."""
        along = point if self.linear.shape[1] > 1 else (sum(point),)
        linear = self.linear if self.linear.dtype == object else fitted(self.linear, sum(point))
        values = (linear @ np.array(along, linear.dtype)).astype(object)
        if self.max_terms is not None:
            np.add.at(
                values, self.max_terms.owner, self.max_terms.weight * self.max_terms.at(point)
            )
        return values

    def is_defined(self, point: Point) -> bool:
        return all(dot(normal, point) >= 0 for normal in self.halfspaces)

    def at(self, point: Point, monomials: np.ndarray | None = None) -> Fraction:
        monomials = self.grid.monomials(point) if monomials is None else monomials
        scale = self.denominator * sum(point) ** (self.grid.total + 1)
        return Fraction(monomials @ self.coefficients(point), scale)

    def magnitude(self) -> Fraction:
        """A bound on the function that is averaged, and so on every Bernstein coefficient."""
        bound = largest(abs(self.linear).max(axis=1) // self.grid.multinomials) + 1
        if self.max_terms is not None:
            bound += largest(self.max_terms.slopes) + largest(self.max_terms.offsets)
        return Fraction(bound, self.denominator)


def greatest(branches: Sequence[Average], point: Point) -> Fraction:
    """The largest of the branches that are defined at the point. They share one grid."""
    monomials = branches[0].grid.monomials(point)
    return max(branch.at(point, monomials) for branch in branches if branch.is_defined(point))
