"""The star number and the hollow star number."""

from functools import partial
from typing import Any

import numpy as np

from ...checkers.sequences import read_center
from ...checkers.stars import NoLargerStar
from ...core.arguments import require_total
from ...core.batch import ClassBatch
from ...core.function_class import FunctionClass
from ...core.quantities import quantity
from ...core.run import Run
from ...encodings.stars import stars
from ...encodings.unknown_class import Ladder, UnknownClass
from ...solvers.literals import independent, literals, without_repeats
from ..labelled_points import (
    as_sample,
    attach_recomputation,
    over_batch,
    settled_at_once,
    wanted_codes,
)
from .irredundant_families import quick_sizes
from .proofs import refutation
from .search import largest_irredundant

_QUICK = {hollow: partial(quick_sizes, hollow) for hollow in (False, True)}


@quantity(
    claim="star",
    latex=r"\mathfrak{s}",
    symmetries=("points", "labels"),
    checker="sequences",
    always_finite=True,
    monotone=True,
    witness_size=lambda k: (k + 1, k),
    ignores_copies=True,
)
def star_number(run: Run[int], F: FunctionClass, center: Any = None) -> None:
    """The size of a largest star (Hanneke and Yang, "Minimax analysis of active learning").

    A star is a labelled sample that some function fits, and where for each example some function
    differs from that example alone. ``center``, a row that need not be in F, fixes the labels.
    The empty class has -1. The witness is a tuple of ``(point, label)``.

    >>> star_number(tt.classes.intervals(5)), star_number(tt.classes.thresholds(5))
    (5, 2)
    """
    require_total(F, "star_number")
    wanted = wanted_codes(F, read_center(F, center))
    if not settled_at_once(run, F, _QUICK[False], wanted):
        run.bound_below(0, ())
        run.bound_above(min(len(F.points), len(F) - 1))
        _largest(run, F, wanted, hollow=False)


@quantity(
    claim="hollow_star",
    latex=r"k_{\circ}",
    symmetries=("points", "labels"),
    checker="sequences",
    always_finite=True,
)
def hollow_star_number(run: Run[int], F: FunctionClass) -> None:
    """The size of a largest labelled sample that no function fits, unless one example is dropped.

    It is also the dual Helly number (Bousquet, Hanneke, Moran and Zhivotovskiy, "Proper learning,
    Helly number, and an optimal SVM bound"). A point may occur with two labels, so a cube has 2.
    The empty class has -1. The witness is a tuple of ``(point, label)``.

    >>> hollow_star_number(tt.FunctionClass(["100", "010", "001"]))
    3
    """
    require_total(F, "hollow_star_number")
    wanted = wanted_codes(F)
    if len(F) == 1:
        wrong = [(x, y) for x, value in zip(F.points[:1], F.row(0)) for y in F.labels if y != value]
        run.exactly(len(wrong[:1]), tuple(wrong[:1]))
        attach_recomputation(run)
    elif not settled_at_once(run, F, _QUICK[True], wanted):
        run.bound_below(0, ())
        run.bound_above(min(max(len(F.points), 2), len(F)))
        _largest(run, F, wanted, hollow=True)


def _largest(run: Run[int], F: FunctionClass, wanted: np.ndarray, hollow: bool) -> None:
    sets = without_repeats(run, literals(F.codes, len(F.labels), wanted))
    # A star is an eluder sequence, and so is a hollow star without one of its examples.
    run.bound_above(independent(run, sets) + hollow)
    first_upper = run.upper
    order = largest_irredundant(run, sets, hollow, lambda found: as_sample(F, sets, sorted(found)))
    if run.certify and run.upper == first_upper:
        run.proof = NoLargerStar(run.upper)
    elif run.certify:
        attach_recomputation(run)  # it stands if time or memory is too short for the steps
        if found := refutation(run, sets, hollow, order, run.upper):
            examples = as_sample(F, sets, range(len(sets.columns)))
            run.proof = NoLargerStar(run.upper, examples, *found)


@star_number.provides("encoding")
def _star_encoding(F: UnknownClass, center: Any = None) -> Ladder | None:
    return stars(F) if center is None and not F.is_partial else None


@star_number.provides("batch")
def _star_batch(batch: ClassBatch, center: Any = None) -> np.ndarray | None:
    return over_batch(batch, _QUICK[False]) if center is None else None


@hollow_star_number.provides("batch")
def _hollow_batch(batch: ClassBatch) -> np.ndarray | None:
    sizes = over_batch(batch, _QUICK[True])
    if sizes is not None and len(batch.labels) > 1 and batch.codes.shape[1]:
        sizes[sizes == 0] = 1  # one function, and a label that it does not take
    return sizes
