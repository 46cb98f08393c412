"""What the dimensions that search over labelled points share."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from ..checkers.recursion import Recomputation
from ..checkers.sequences import Sample
from ..core.batch import ClassBatch
from ..core.function_class import FunctionClass
from ..core.labels import Row
from ..core.run import Run
from ..solvers.literals import EVERY_CODE, Literals, independent, literals, without_repeats
from ..solvers.subclass_games.search import GameSearch

ANY_LABELS = ("points", "labels")
"""The symmetries of a quantity that only compares labels for equality."""

QUICK_CELLS = 1 << 10
"""Up to so many cells, a search first tries one compiled call, without deadline or witness."""

Quick = Callable[[np.ndarray, np.ndarray, int, np.ndarray], np.ndarray]
"""``(codes, starts, labels, wanted)`` to a value per stretch of rows, or -2 where that is hard."""


def wanted_codes(F: FunctionClass, center: Row | None = None) -> np.ndarray:
    """The code of the centre at each point, as ``literals`` takes it."""
    if center is None:
        return np.full(len(F.points), EVERY_CODE)
    code = {y: number for number, y in enumerate(F.labels)}
    no_code = EVERY_CODE - 1  # for a label that the class does not have
    return np.array([code.get(y, no_code) for y in center or [None] * len(F.points)], int)


def as_sample(F: FunctionClass, sets: Literals, chosen: Iterable[int]) -> Sample:
    return tuple((F.points[sets.columns[i]], F.labels[sets.codes[i]]) for i in chosen)


def settled_at_once(run: Run[int], F: FunctionClass, quick: Quick, wanted: np.ndarray) -> bool:
    """Report the value of the empty class, or of a small one if no witness is wanted."""
    size, value = len(F), -2
    if not size:
        value = -1
    elif not run.wants_witness and size * len(F.points) <= QUICK_CELLS:
        value = quick(F.codes, np.array((0, size)), len(F.labels), wanted).item()
    if value >= -1:
        run.exactly(value)
        attach_recomputation(run)
    return value >= -1


def attach_recomputation(run: Run[Any]) -> None:
    """Once the value is known, let ``verify`` work it out again, if a proof was asked for."""
    if run.certify:
        run.proof = Recomputation(run.upper)


def longest_sequence(
    run: Run[int],
    F: FunctionClass,
    center: Row | None,
    quick: Quick,
    new_game: Callable[[Literals, int], GameSearch],
    sequence: Callable[[Run[int], GameSearch, int], list[int]],
) -> None:
    """Report the length of a longest sequence of examples in which each rules out a new function.

    ``sequence(run, game, length)`` gives the sides of one that is at least so long, or none.
    """
    wanted = wanted_codes(F, center)
    if settled_at_once(run, F, quick, wanted):
        return
    longest = min(len(F.points), len(F) - 1)
    run.bound_below(0, ())
    run.bound_above(longest)
    sets = without_repeats(run, literals(F.codes, len(F.labels), wanted))
    longest = min(longest, independent(run, sets))
    run.bound_above(longest)
    game = new_game(sets, longest)
    while not run.exact:
        length = run.next_question()
        if found := sequence(run, game, length):
            run.bound_below(len(found), as_sample(F, sets, found))
        else:
            run.bound_above(length - 1)
    attach_recomputation(run)


def over_batch(
    batch: ClassBatch, quick: Quick, code: int = EVERY_CODE, partial: bool = False
) -> np.ndarray | None:
    """The "batch" part of such a dimension, with this code wanted at each point."""
    codes = batch.frozen_codes
    if not partial and codes.min(initial=0) < 0:
        return None
    values = quick(codes, batch.starts, len(batch.labels), np.full(codes.shape[1], code))
    return values if values.min(initial=0) >= -1 else None
