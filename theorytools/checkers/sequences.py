"""Labelled sequences of points: stars, hollow stars, eluder sequences and thresholds."""

from collections.abc import Callable, Collection, Sequence
from functools import reduce
from operator import and_
from typing import Any

from ..core.arguments import require_binary, require_numeric, require_total
from ..core.errors import brief
from ..core.function_class import FunctionClass
from ..core.labels import STAR, Label, Point, Row
from ..core.numbers import Rational
from ..core.result import Proved, Result, require
from ..core.roots import Scale
from ..core.sources import values_on
from ..core.trampoline import Steps, trampoline
from .recursion import recomputed
from .rowsets import everything, functions_by_label
from .stars import NoLargerStar, require_no_larger_star

Sample = tuple[tuple[Point, Label], ...]
Test = Callable[[int, Sequence[int]], bool]
"""Given all functions, and those that agree with each example: is this such a sequence?"""


def read_center(F: FunctionClass, center: Any) -> Row | None:
    """A centre that is given as a row, a mapping, a callable or one number, as a row."""
    if center is None:
        return None
    text = isinstance(center, str) and len(center) == len(F.points)
    given = FunctionClass([center if text else values_on(center, F.points)], F.points)
    row = given.row(0)
    if STAR in row or len({*row, *F.labels}) > max(2, len(F.labels)):
        raise ValueError(f"center is {brief(center)}; use the labels {brief(F.labels)}")
    return row


def _is_star(functions: int, sides: Sequence[int]) -> bool:
    return bool(reduce(and_, sides, functions)) and _has_neighbours(functions, sides)


def _is_hollow(functions: int, sides: Sequence[int]) -> bool:
    return not reduce(and_, sides, functions) and _has_neighbours(functions, sides)


def _has_neighbours(functions: int, sides: Sequence[int]) -> bool:
    """For each example, some function differs from that one alone."""
    once = twice = 0  # the functions that differ from at least one example, and at least two
    for side in sides:
        twice |= once & ~side
        once |= functions & ~side
    return all(functions & ~side & ~twice for side in sides)


def _eludes(functions: int, sides: Sequence[int]) -> bool:
    """Among the functions that fit the earlier examples, some fit each one and some do not."""
    for side in sides:
        if functions & side in (0, functions):
            return False
        functions &= side
    return True


def _is_threshold(functions: int, sides: Sequence[int]) -> bool:
    """For each i, some function differs from the first i examples and agrees with the rest."""
    steps = [functions]
    for side in sides:
        steps = [*(step & side for step in steps), steps[-1] & ~side]
    return all(steps)


def _sides(F: FunctionClass, center: Row | None) -> list[int]:
    at = functions_by_label(F)
    if center is None:
        return [at(x).get(y, 0) for x in F.points for y in F.labels]
    return [at(x).get(y, 0) for x, y in zip(F.points, center)]


def _length(result: Result[int], F: FunctionClass, center: Row | None, test: Test) -> int | None:
    """The lower bound that the witness proves."""
    require_total(F, result.quantity)
    sample, at = result.witness, functions_by_label(F)
    if sample is None:
        return None if len(F) else -1
    require(len(F), "the empty class has no witness")
    for x, y in sample:
        allowed = F.labels if center is None else [center[F.column(x)]]
        require(y in allowed, f"the witness has the wrong label at {brief(x)}")
    sides = [at(x).get(y, 0) for x, y in sample]
    require(not sample or test(everything(F), sides), "the witness does not fit the definition")
    return len(sample)


def _largest(F: FunctionClass, center: Row | None, test: Test) -> int:
    """The largest star or hollow star. Without its last example, either is a star."""
    functions, best = everything(F), 0
    pending: list[tuple[list[int], list[int]]] = [([], list(dict.fromkeys(_sides(F, center))))]
    while pending:
        star, later = pending.pop()
        if len(star) + len(later) <= best:
            continue
        if any(test(functions, [*star, side]) for side in later):
            best = max(best, len(star) + 1)
        later = [side for side in later if _is_star(functions, [*star, side])]
        pending += (([*star, side], later[:i]) for i, side in enumerate(later))
    return best if functions else -1


def _check_stars(result: Result[int], F: FunctionClass, center: Row | None, hollow: bool) -> Proved:
    test, proof = _is_hollow if hollow else _is_star, result.proof
    lower = _length(result, F, center, test)
    if isinstance(proof, NoLargerStar):
        require_no_larger_star(proof, F, _sides(F, center), hollow)
        return Proved(lower, proof.size)
    return Proved(lower, recomputed(result, lambda: _largest(F, center, test)))


def check_star_number(result: Result[int], F: FunctionClass, center: Any) -> Proved:
    return _check_stars(result, F, read_center(F, center), hollow=False)


def check_hollow_star_number(result: Result[int], F: FunctionClass) -> Proved:
    return _check_stars(result, F, None, hollow=True)


def threshold_center(F: FunctionClass, center: Any) -> Row | None:
    """The given centre, or else the smaller label at every point."""
    if center is not None:
        return read_center(F, center)
    require_binary(F, "threshold_dimension", "center= to compare each function with one row")
    return F.labels[:1] * len(F.points)


def check_threshold_dimension(result: Result[int], F: FunctionClass, center: Any) -> Proved:
    row = threshold_center(F, center)

    def longest(state: tuple[int, frozenset[int]]) -> Steps:
        """``alive`` differs at all earlier points; ``sides`` hold all earlier functions."""
        (alive, sides), best = state, 0
        for f in (1 << i for i in range(len(F)) if alive >> i & 1):
            kept = frozenset(side for side in sides if side & f and alive & ~side)
            for side in kept:
                best = max(best, 1 + (yield alive & ~side, kept))
        return best

    def definition() -> int:
        if not len(F):
            return -1
        return int(trampoline(longest, (everything(F), frozenset(_sides(F, row)))))

    return Proved(_length(result, F, row, _is_threshold), recomputed(result, definition))


def scaled_centers(F: FunctionClass, center: Row | None) -> list[Row]:
    require_numeric(F, "eluder_dimension with a scale")
    if center is not None and len(F) and center not in F:
        raise ValueError(f"center is {brief(center)}; with a scale it must be a function of F")
    return list(F) if center is None or not len(F) else [center]


def _gaps(F: FunctionClass, points: Sequence[Point], values: Row) -> list[list[Rational]]:
    return [[abs(v - y) for v, y in zip(f, values)] for f in F.restrict(points)]


def _surprises(
    gaps: list[list[Rational]], earlier: Collection[int], column: int, level: Rational
) -> bool:
    """The definition, for a scale just below ``level``."""
    return any(
        gap[column] >= level and sum(gap[j] ** 2 for j in earlier) < level**2 for gap in gaps
    )


def _levels(gaps: list[list[Rational]], scale: Scale) -> set[Rational]:
    """Raising the scale to just below the next gap keeps every surprise, so these are enough."""
    return {level for gap in gaps for level in gap if level > scale}


def _longest_at_scale(F: FunctionClass, center: Row, scale: Scale) -> int:
    gaps, best = _gaps(F, F.points, center), 0
    for level in _levels(gaps, scale):
        sets: set[frozenset[int]] = {frozenset()}
        while sets:
            best = max(best, len(next(iter(sets))))
            columns = range(len(F.points))
            sets = {S | {x} for S in sets for x in columns if _surprises(gaps, S, x, level)}
    return best


def check_eluder_dimension(
    result: Result[int], F: FunctionClass, scale: Scale | None, center: Any
) -> Proved:
    row = read_center(F, center)
    if scale is None:
        sides = _sides(F, row)

        def longest(alive: int) -> Steps:
            best = 0
            for smaller in {alive & side for side in sides} - {0, alive}:
                best = max(best, 1 + (yield smaller))
            return best

        upper = recomputed(result, lambda: trampoline(longest, everything(F)) if len(F) else -1)
        return Proved(_length(result, F, row, _eludes), upper)

    def eludes(functions: int, sides: Sequence[int]) -> bool:
        points, values = zip(*result.witness)
        gaps = _gaps(F, points, values)
        return (
            len(set(points)) == len(points)
            and bool(reduce(and_, sides, functions))
            and any(
                all(_surprises(gaps, range(i), i, level) for i in range(len(points)))
                for level in _levels(gaps, scale)
            )
        )

    centers = scaled_centers(F, row)
    upper = recomputed(
        result, lambda: max((_longest_at_scale(F, f, scale) for f in centers), default=-1)
    )
    return Proved(_length(result, F, row, eludes), upper)
