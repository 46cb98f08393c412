"""Eluder dimension and threshold dimension: the longest sequences of two kinds."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from ...checkers.sequences import read_center, scaled_centers, threshold_center
from ...core.arguments import require_numeric, require_total
from ...core.batch import ClassBatch
from ...core.function_class import FunctionClass
from ...core.labels import Row
from ...core.quantities import quantity
from ...core.roots import Scale
from ...core.run import Run
from ...runtime.parallel import Task, first_largest, no_task
from ...solvers.literals import independent, literals, without_repeats
from ...solvers.subclass_games.search import SubsetGame, quick_values
from ...solvers.subclass_games.stack import CHAIN, LADDER
from ..labelled_points import as_sample, over_batch, settled_at_once, vouch, wanted_codes
from .scaled_search import longer_sequences

_QUICK = {game: partial(quick_values, game) for game in (CHAIN, LADDER)}


@quantity(
    claim="eluder",
    latex=r"\mathfrak{e}",
    symmetries=("points", "flip"),
    checker="sequences",
    always_finite=True,
)
def eluder_dimension(
    run: Run[int], F: FunctionClass, scale: Scale | None = None, center: Any = None
) -> None:
    """The length of a longest sequence of points of which each can surprise.

    Some function fits the labelled sequence, and for each example some function fits all the
    earlier ones but not that one (Hanneke, "The star number and eluder dimension").
    ``center``, a row, fixes the labels.

    With a scale, there is an a >= ``scale`` such that for each example some function is more than
    a from its label, though its squared errors on the earlier ones sum to at most a^2 (Foster,
    Rakhlin, Simchi-Levi and Xu, "Instance-dependent complexity of contextual bandits and
    reinforcement learning"); a ``center`` must then be in F. Russo and Van Roy ("Eluder dimension
    and the sample complexity of optimistic exploration") let both functions change along the
    sequence: theirs is ``eluder_dimension(F + -F, scale, center=0)``.

    The empty class has dimension -1. The witness is a tuple of ``(point, label)``.

    >>> eluder_dimension(tt.classes.thresholds(5)), eluder_dimension(tt.classes.cube(3), "1/2")
    (5, 3)
    """
    require_total(F, "eluder_dimension")
    row = read_center(F, center)
    if scale is None:
        _longest(run, F, row, CHAIN, _chain)
    else:
        _longest_at_scale(run, F, scale, row)


@quantity(
    claim="threshold",
    latex=r"\operatorname{Tdim}",
    symmetries=("points", "reverse"),
    checker="sequences",
    always_finite=True,
)
def threshold_dimension(run: Run[int], F: FunctionClass, center: Any = None) -> None:
    """The largest k with k points on which a binary class has k + 1 nested traces.

    For each i from 0 to k, some function takes the larger label on just the first i points.
    With ``center``, a row, it differs from the centre on just those, and F may have any labels.
    Alon, Livni, Malliaris and Moran ("Private PAC learning implies finite Littlestone dimension")
    ask for k traces only, which gives k or k + 1. The empty class has dimension -1. The witness
    is a tuple of ``(point, the centre's label)``.

    >>> threshold_dimension(tt.classes.thresholds(5))
    5
    """
    require_total(F, "threshold_dimension")
    _longest(run, F, threshold_center(F, center), LADDER, _ladder)


def _chain(run: Run[int], game: SubsetGame, length: int) -> list[int]:
    """A sequence of this length, carried on while it can be. It is empty if there is none."""
    found: list[int] = []
    alive = game.everything
    while game.reaches(run, max(length - len(found), 1), alive):
        found.append(game.side)
        alive = game.successor
    return found


def _ladder(run: Run[int], game: SubsetGame, length: int) -> list[int]:
    found: list[int] = []
    position = game.everything
    while game.reaches(run, 2 * (left := max(length - len(found), 1)) + 1, position):
        game.reaches(run, 2 * left, game.successor)
        found.append(game.choice)
        position = game.successor
    return found


def _longest(
    run: Run[int], F: FunctionClass, center: Row | None, kind: int, line: Callable[..., list[int]]
) -> None:
    wanted = wanted_codes(F, center)
    if settled_at_once(run, F, _QUICK[kind], wanted):
        return
    most = min(len(F.points), len(F) - 1)
    run.bound_below(0, ())
    run.bound_above(most)
    sets = without_repeats(run, literals(F.codes, len(F.labels), wanted))
    run.bound_above(most := min(most, independent(run, sets)))
    game = SubsetGame(kind, sets, 2 * most + 2 if kind == LADDER else most)
    while not run.exact:
        length = run.next_question()
        if found := line(run, game, length):
            run.bound_below(len(found), as_sample(F, sets, found))
        else:
            run.bound_above(length - 1)
    vouch(run)


def _longest_at_scale(run: Run[int], F: FunctionClass, scale: Scale, center: Row | None) -> None:
    centers = scaled_centers(F, center)
    run.bound_below(*((0, ()) if len(F) else (-1, None)))
    run.bound_above(min(len(F.points), len(F) - 1))
    table, denominator = F.integer_table()
    if int(abs(table).max(initial=0)) >> 29:
        table = table.astype(object)

    def search(f: Row, squares: np.ndarray, level: int, floor: Callable[[], int]) -> Iterator[Any]:
        for found in longer_sequences(squares, level * level - 1, floor):
            yield None if found is None else (len(found), tuple((F.points[j], f[j]) for j in found))

    def tasks() -> Iterator[Task]:
        for f in centers:
            gaps = abs(table - np.array([int(y * denominator) for y in f], table.dtype))
            levels, squares, widest = np.unique(gaps).tolist(), gaps * gaps, gaps.max(axis=0)
            first = bisect_left(levels, True, key=lambda gap: Fraction(gap, denominator) > scale)
            # Raising a to just below the next gap loses no surprise, and only allows more error.
            for level in levels[first:]:
                if np.count_nonzero(widest >= level) <= run.lower:
                    break
                yield partial(search, f, squares, level)
            yield no_task

    first_largest(run, tasks(), lambda sample: sample, 64 * table.size + 1)
    vouch(run)


@eluder_dimension.provides("breakpoints")
def _gaps(run: Run[Any], F: FunctionClass, center: Any = None) -> set[Any]:
    require_numeric(F, "eluder_dimension with a scale")
    gaps = set()
    for low, high in combinations(F.labels, 2):
        gaps.add(high - low)
        run.tick()
    return gaps


@eluder_dimension.provides("batch")
def _eluder_batch(batch: ClassBatch, scale: Any = None, center: Any = None) -> np.ndarray | None:
    return over_batch(batch, _QUICK[CHAIN]) if scale is None and center is None else None


@threshold_dimension.provides("batch")
def _threshold_batch(batch: ClassBatch, center: Any = None) -> np.ndarray | None:
    usable = center is None and len(batch.labels) <= 2
    return over_batch(batch, _QUICK[LADDER], code=0) if usable else None
