"""Dual VC dimension."""

from collections.abc import Iterator
from typing import Any

from ...core.arguments import require_binary
from ...core.function_class import FunctionClass
from ...core.quantities import quantity
from ...core.run import Run
from ...define.shattered_sets.search import SetSearch
from ...define.small_tables import quick_sizes
from ...encodings.stars import dual_shattering
from ...encodings.unknown_class import Ladder, UnknownClass
from ...solvers.splits import COLUMN
from ..gaps import BINARY, gap_sides, settled_quickly
from .split_search import binary_search, most_shattered


@quantity(
    claim="dual_vc",
    latex=r"\operatorname{VC}^{*}",
    symmetries=("points", "reverse"),
    checker="multiclass",
    always_finite=True,
    monotone=True,
    witness_size=lambda k: (k, 2**k),
    ignores_copies=True,
)
def dual_vc_dimension(run: Run[int], F: FunctionClass) -> None:
    """The most functions of a binary class on which the points take every sign pattern.

    It is the VC dimension of ``F.dual()`` (Assouad, "Densité et dimension"), so it is -1 if there
    is no point, and otherwise 0 for the empty class. The witness is a tuple of functions.

    >>> dual_vc_dimension(tt.classes.cube(4))
    2
    """
    require_binary(F, "dual_vc_dimension", "a multiclass dimension of F.dual()")
    dual = _dual(F)
    if not settled_quickly(run, dual, BINARY, quick_sizes):
        search, columns = binary_search(dual)
        most_shattered(run, (search, lambda found: tuple(F.take(columns(found)))))


def _dual(F: FunctionClass) -> FunctionClass:
    return FunctionClass.from_storage(F.storage.transposed(), tuple(range(len(F))), F.labels)


@dual_vc_dimension.provides("witnesses")
def _dual_sets(run: Run[int], size: int, F: FunctionClass) -> Iterator[Any]:
    splits, sides = gap_sides(_dual(F), BINARY)
    every = SetSearch(sides).find_all(run, size)
    return (tuple(F.take(splits[found, COLUMN].tolist())) for found in every)


@dual_vc_dimension.provides("encoding")
def _dual_encoding(F: UnknownClass) -> Ladder | None:
    return dual_shattering(F) if len(F.labels) <= 2 else None
