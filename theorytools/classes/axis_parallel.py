"""Classes that compare one coordinate of the user's points at a time with a number."""

import random
from collections.abc import Iterator
from functools import cache, partial
from itertools import accumulate, compress
from math import comb, prod
from typing import Any

from ..core.function_class import FunctionClass
from ..core.labels import Row
from ..core.numbers import Rational, whole_number
from .points import Points, read_points
from .subsets import DESCENTS, fits, from_subsets, members, require_size, subset

Axis = dict[Rational, int]
"""The subset of the points at each value of one coordinate, by rising value."""


def _axes(points: Points) -> list[Axis]:
    axes = []
    for values in zip(*points.rows):
        axes.append(dict.fromkeys(sorted(set(values)), 0))
        for position, value in enumerate(values):
            axes[-1][value] |= subset([position])
    return axes


def on_a_line(X: Any, functions: str) -> Points:
    points = read_points(X)
    if points.dimension > 1:
        raise ValueError(
            f"{functions} need numbers, but the points have {points.dimension} coordinates; give "
            "one column, or use stumps or boxes"
        )
    return points


def thresholds_on(points: Points) -> FunctionClass:
    n = len(points.rows)
    require_size(n + 1, n, points.describe("thresholds"))
    found = list(accumulate(reversed(_axes(points)[0].values()), initial=0))
    return from_subsets(found, points.names, partial(_threshold, points))


def _threshold(points: Points, f: Row) -> dict[str, Any]:
    return {"t": min(compress(points.names, f), default=max(points.names) + 1)}


class _Sides:
    """The intervals of one axis that cut a set without taking away all of any of its ``faces``.

    A set that a box cuts out has one least box, in which every face holds a point. So choosing
    such an interval on each axis in turn gives each set once, and no choice is a dead end.
    """

    def __init__(self, axis: Axis, inside: int, faces: tuple[int, ...]) -> None:
        self.faces = faces
        self.levels = [met for level in axis.values() if (met := level & inside)]
        self.below = below = list(accumulate(self.levels, initial=0))
        self.ends: list[range] = []  # for each first level, the last levels that go with it
        last, count = 0, len(self.levels)
        for first in range(count):
            last = max(last, first)
            while last < count and not all(map((below[last + 1] ^ below[first]).__and__, faces)):
                last += 1
            if last == count:
                break
            self.ends.append(range(last, count))

    def inside(self, first: int, last: int) -> int:
        return self.below[last + 1] ^ self.below[first]

    def cut(self, axis: Axis, first: int, last: int) -> "_Sides":
        """The choices on the next axis, after this one."""
        faces = (*self.faces, self.levels[first], self.levels[last])
        return _Sides(axis, self.inside(first, last), faces)

    def choices(self) -> Iterator[tuple[int, int]]:
        return ((first, last) for first, ends in enumerate(self.ends) for last in ends)


def boxes_on(points: Points, functions: str = "boxes") -> FunctionClass:
    n, name = len(points.rows), points.describe(functions)
    intervals = [comb(len(set(values)) + 1, 2) for values in zip(*points.rows)]
    require_size(max(n, *intervals) + 1, n, name, "at least" if len(intervals) > 1 else "")
    axes = _axes(points)
    root = _Sides(axes[0], subset(range(n)), ())
    if not fits(min(prod(intervals), 2**n), n):
        rng = random.Random(0)
        estimate = sum(_estimate(root, axes, rng) for _ in range(DESCENTS)) // DESCENTS
        require_size(estimate, n, name, "about")
    found = [0]
    stack = [(root, root.choices())]
    while stack:
        sides, choices = stack[-1]
        if len(stack) == len(axes):
            require_size(len(found) + sum(map(len, sides.ends)), n, name, "at least")
            found += (sides.inside(*choice) for choice in choices)
        if (choice := next(choices, None)) is None:
            stack.pop()
        else:
            following = sides.cut(axes[len(stack)], *choice)
            stack.append((following, following.choices()))
    return from_subsets(found, points.names, partial(_box, points))


def _estimate(sides: _Sides, axes: list[Axis], rng: random.Random) -> int:
    """Knuth's estimate of the number of boxes, from one random choice on each axis."""
    size = sum(map(len, sides.ends))
    for axis in axes[1:]:
        (first,) = rng.choices(range(len(sides.ends)), list(map(len, sides.ends)))
        sides = sides.cut(axis, first, rng.choice(sides.ends[first]))
        size *= sum(map(len, sides.ends))
    return size


def _box(points: Points, f: Row) -> dict[str, Any]:
    inside = list(compress(points.rows, f)) or [tuple(a + 1 for a in max(points.rows))]
    lower, upper = Points([tuple(map(end, zip(*inside))) for end in (min, max)]).names
    return {"lower": lower, "upper": upper}


def stumps(X: Any) -> FunctionClass:
    """The indicators of ``x[i] <= t`` and of ``x[i] > t`` on the points X, with both constants.

    These are the ``decision_trees`` of depth 1.

    >>> len(stumps([(0, 0), (0, 1), (1, 0), (1, 1)]))
    6
    """
    return decision_trees(X, 1)


def decision_trees(X: Any, depth: int) -> FunctionClass:
    """The trees of at most this depth on X, with tests ``x[i] <= t`` and 0 or 1 at each leaf.

    ``F.parameters(f)`` has a ``tree``: a label, or ``(i, t, tree if x[i] <= t, tree otherwise)``.

    >>> F = decision_trees([(0, 0), (0, 1), (1, 0), (1, 1)], 2)
    >>> len(F), F.parameters((0, 1, 1, 0))
    (16, {'tree': (0, 0, (1, 0, 0, 1), (1, 0, 1, 0))})
    """
    points = read_points(X)
    n, name = len(points.rows), points.describe(f"decision trees of depth {depth}")
    depth = min(whole_number(depth, "depth"), n - 1)
    # Some tree has depth + 1 leaves with points in them, and each test gives two functions.
    levels = max(len(set(values)) for values in zip(*points.rows)) if depth else 1
    require_size(max(2 << depth, 2 * levels), n, name, "at least")
    axes = _axes(points) if depth else []
    require_size(_fewest_trees(axes, subset(range(n)), depth), n, name, "at least")

    @cache
    def subtrees(inside: int, depth: int) -> list[int]:
        return list(trees(inside, depth))

    def trees(inside: int, depth: int) -> set[int]:
        found, size = {0, inside}, inside.bit_count()
        for left in _parts(axes, inside) if depth else ():
            if len(found) == 1 << size:
                break
            # A subtree of depth 1 is made again when needed, as there are very many of them.
            below = subtrees if depth > 2 else trees
            lefts, rights = below(left, depth - 1), below(inside ^ left, depth - 1)
            require_size(max(len(found), len(lefts) * len(rights)), n, name, "at least")
            for a in lefts:
                found.update(map(a.__or__, rights))
        return found

    found = trees(subset(range(n)), depth)
    subtrees.cache_clear()
    require_size(len(found), n, name)
    return from_subsets(found, points.names, partial(_decision_tree, points, depth))


def _parts(axes: list[Axis], inside: int) -> list[int]:
    """The sides that pass a test. Even splits, which give the most functions, come first."""
    size, parts = inside.bit_count(), {left for _, _, left in _tests(axes, inside)}
    return sorted(parts, key=lambda part: abs(2 * part.bit_count() - size))


def _fewest_trees(axes: list[Axis], inside: int, depth: int) -> int:
    """A lower bound on the size: fix all tests but the last ones, which then vary independently."""
    if not depth or not (parts := _parts(axes, inside)):
        return 2
    if depth == 1:
        return 2 + len({*parts, *(inside ^ part for part in parts)})
    return prod(_fewest_trees(axes, side, depth - 1) for side in (parts[0], inside ^ parts[0]))


def _tests(axes: list[Axis], inside: int) -> Iterator[tuple[int, Rational, int]]:
    """Each test ``x[i] <= t`` that parts a set, with the points that pass it."""
    for i, axis in enumerate(axes):
        left = 0
        for t, level in axis.items():
            if met := level & inside:
                left |= met
                if left != inside:
                    yield i, t, left


def _decision_tree(points: Points, depth: int, f: Row) -> dict[str, Any]:
    axes = _axes(points)

    @cache
    def tree(inside: int, depth: int) -> Any:
        labels = {f[position] for position in members(inside)}
        if len(labels) == 1:
            return labels.pop()
        for i, t, left in _tests(axes, inside) if depth else ():
            low = tree(left, depth - 1)
            if low is not None and (high := tree(inside ^ left, depth - 1)) is not None:
                return i, t, low, high
        return None

    shallowest = (tree(subset(range(len(f))), limit) for limit in range(depth + 1))
    return {"tree": next(found for found in shallowest if found is not None)}
