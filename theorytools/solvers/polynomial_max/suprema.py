"""The supremum of averages over all distributions.

With two outcomes and a low degree, an average is piecewise a polynomial in one variable, and its
maximum is at the end of a piece or a root of the derivative (``real_roots``). Otherwise branch and
bound (``bernstein``) narrows it to the tolerance. A Bernstein bound is tight at a cell's vertices,
so a second search, with the best points as vertices, may then prove the value exactly.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from ...core.numbers import Rational, common_denominator
from ...core.run import Run
from .averages import Average, Point
from .bernstein import Search
from .de_casteljau import Cut

ROOT_DEGREE = 24
"""Up to this many draws from two outcomes, the critical points are isolated by algebra."""
SETTLING_WORK = 2_000_000
SETTLING_STEPS = 150
"""Limits on the attempt to turn close bounds into an exact value: its arithmetic steps in all, and
its cuts for each outcome. Past either, the bounds stand as they are."""
CENTERS = 12
"""The most points of equal value through which that attempt cuts."""
SIMPLE = 1024
"""A point with a denominator up to this may be a true maximiser, and is worth keeping exactly."""

Cuts = tuple[tuple[Cut | None, ...], ...]


class Bounds(NamedTuple):
    """``lower`` is the value at each of ``points``. The cuts of a ``search`` prove ``upper``."""

    lower: Fraction
    upper: Rational
    points: list[Point]
    search: Search | None = None


def _best(values: dict[Point, Fraction]) -> list[Point]:
    """The points of greatest value, the simplest first."""
    top = max(values.values())
    return sorted((point for point, value in values.items() if value == top), key=sum)


def _by_roots(run: Run[Any], branches: Sequence[Average], tolerance: Rational) -> Bounds:
    from .real_roots import Line, peak, pieces

    line = Line((1, 0), (-1, 1), 0, 1)
    peaks = [peak(piece, tolerance) for branch in branches for piece in pieces(run, branch, line)]
    ranked = sorted((value, x) for values, _ in peaks for x, value in values.items())
    points = _best({(x.denominator - x.numerator, x.numerator): value for value, x in ranked})
    return Bounds(ranked[-1][0], max(upper for _, upper in peaks), points)


def _try_simple_points(search: Search) -> None:
    """Try small denominators near the best point, and that point's near the other open cells."""
    shares = [Fraction(x, sum(search.point)) for x in search.point]
    for limit in (4, 16, 64, 256, SIMPLE):
        search.run.tick()
        near = [share.limit_denominator(limit) for share in shares]
        if sum(near) == 1:
            search.try_point(tuple(common_denominator(near)[0]))
    if (unit := sum(search.point)) <= SIMPLE:
        for cell in search.open_cells(min(SETTLING_STEPS, SETTLING_WORK // search.work)):
            search.run.tick()
            if sum(point := rounded(cell.vertices[0], unit)) == unit:
                search.try_point(point)


def rounded(point: Point, unit: int) -> Point:
    """The nearest multiples of 1 / unit, in that unit."""
    return tuple((2 * x * unit // sum(point) + 1) // 2 for x in point)


def _settled(run: Run[Any], search: Search) -> Search:
    """A search that proves the best points optimal, if a few exact cuts through them do."""
    steps = min(SETTLING_STEPS * search.k, SETTLING_WORK // search.work)
    centers = _best(search.values)[:CENTERS]
    # Cutting through a point with s coordinates above 0 makes about 2**(s - 1) cells.
    supports = [sum(x != 0 for x in point) for point in centers]
    parts = len(search.branches) * sum(2 ** (s - 1) for s in supports)
    if sum(search.point) > SIMPLE or parts > steps:
        return search
    exact = Search(run, search.branches, 0, centers)
    for _ in range(steps):
        if exact.lower == exact.upper or exact.lower > search.lower:
            break
        exact.step()
    return exact if exact.lower == exact.upper else search


def supremum(run: Run[Any], branches: Sequence[Average], tolerance: Rational) -> Iterator[Bounds]:
    """Tighter and tighter bounds, the last within the tolerance, and if possible equal."""
    grid = branches[0].grid
    if grid.parts == 2 and grid.total <= ROOT_DEGREE:
        yield _by_roots(run, branches, tolerance)
        return
    search = Search(run, branches, tolerance)
    reported = None
    while (gap := search.upper - search.lower) > tolerance:
        if reported is None or 8 * gap < 7 * reported:  # report when an eighth has gone
            reported = gap
            yield Bounds(search.lower, search.upper, [search.point])
        search.step()
    if gap:
        _try_simple_points(search)
        yield Bounds(search.lower, search.upper, [search.point])
        if search.lower < search.upper:
            search = _settled(run, search)
    yield Bounds(search.lower, search.upper, [search.point], search)


def cuts_below(
    run: Run[Any], branches: Sequence[Average], bounds: Bounds, ceiling: Rational
) -> Cuts | None:
    """Cuts on whose parts no branch exceeds ``ceiling``, which is at least the upper bound.

    None if they are not found, as when the ceiling is attained at an irrational point.
    """
    if bounds.search is not None:
        return bounds.search.cuts()
    search = Search(run, branches, 0, bounds.points if bounds.lower == ceiling else ())
    for _ in range(20 * SETTLING_STEPS):
        if search.upper <= ceiling:
            return search.cuts()
        search.step()
    return None
