"""Eluder dimension, without a scale and with one."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from ...checkers.sequences import Sample, read_center, scaled_centers
from ...core.arguments import require_numeric, require_total
from ...core.batch import ClassBatch
from ...core.function_class import FunctionClass
from ...core.labels import Row
from ...core.numbers import Rational
from ...core.quantities import quantity
from ...core.roots import Scale
from ...core.run import Run
from ...runtime.parallel import Task, first_largest, no_task
from ...solvers.subclass_games.search import GameSearch
from ..labelled_points import (
    attach_recomputation,
    longest_sequence,
    over_batch,
)
from .game import eluder_game, small_eluder_dimensions
from .scaled_search import longer_sequences


@quantity(
    claim="eluder",
    latex=r"\mathfrak{e}",
    symmetries=("points", "flip"),
    checker="sequences",
    always_finite=True,
    monotone=True,
    witness_size=lambda k: (k + 1, k),
    ignores_copies=True,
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
        longest_sequence(run, F, row, small_eluder_dimensions, eluder_game, _sequence)
    else:
        _longest_at_scale(run, F, scale, row)


def _sequence(run: Run[int], game: GameSearch, length: int) -> list[int]:
    """The sides of an eluder sequence of this length, carried on while it can be, or none."""
    found: list[int] = []
    position = game.everything
    while game.reaches(run, max(length - len(found), 1), position):
        found.append(game.side)
        position = game.successor
    return found


def _longest_at_scale(run: Run[int], F: FunctionClass, scale: Scale, center: Row | None) -> None:
    """Search once for each centre f and each error ``level`` that is the least to surprise."""
    centers = scaled_centers(F, center)
    if len(F):
        run.bound_below(0, ())
    else:
        run.bound_below(-1)
    run.bound_above(min(len(F.points), len(F) - 1))
    table, denominator = F.integer_table()
    if int(abs(table).max(initial=0)) >> 29:  # a squared difference might not fit 62 bits
        table = table.astype(object)

    def search(
        f: Row, squares: np.ndarray, level: int, floor: Callable[[], int]
    ) -> Iterator[tuple[int, Sample] | None]:
        # In whole numbers, a^2 just below level^2 allows a sum of level^2 - 1.
        for found in longer_sequences(squares, level * level - 1, floor):
            yield None if found is None else (len(found), tuple((F.points[j], f[j]) for j in found))

    def tasks() -> Iterator[Task]:
        for f in centers:
            gaps = abs(table - np.array([int(y * denominator) for y in f], table.dtype))
            levels, squares, widest = np.unique(gaps).tolist(), gaps * gaps, gaps.max(axis=0)
            first = bisect_left(levels, True, key=lambda gap: Fraction(gap, denominator) > scale)
            # Raising a to just below the next gap loses no surprise, and only allows more error.
            for level in levels[first:]:
                # Each point of a sequence has an error of this level, and later levels have fewer.
                if np.count_nonzero(widest >= level) <= run.lower:
                    break
                yield partial(search, f, squares, level)
            yield no_task

    first_largest(run, tasks(), lambda sample: sample, 64 * table.size + 1)
    attach_recomputation(run)


@eluder_dimension.provides("breakpoints")
def _gaps(run: Run[Any], F: FunctionClass, center: Any = None) -> set[Rational]:
    require_numeric(F, "eluder_dimension with a scale")
    gaps = set()
    for low, high in combinations(F.labels, 2):
        gaps.add(high - low)
        run.tick()
    return gaps


@eluder_dimension.provides("batch")
def _eluder_batch(batch: ClassBatch, scale: Any = None, center: Any = None) -> np.ndarray | None:
    return over_batch(batch, small_eluder_dimensions) if scale is None and center is None else None
