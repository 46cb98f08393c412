"""The relatives of VC dimension: for real values, for many labels, and for the dual class."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from ...checkers.shattering import Exhaustion
from ...core.arguments import require_binary, require_numeric
from ...core.batch import ClassBatch
from ...core.config import require_memory
from ...core.function_class import FunctionClass
from ...core.quantities import quantity
from ...core.run import Run
from ...core.storage import Sparse
from ...define.shattered_sets.search import SetSearch
from ...define.small_tables import quick_sizes
from ...encodings.stars import dual_shattering
from ...encodings.unknown_class import Ladder, UnknownClass
from ...runtime.parallel import first_largest
from ...solvers.literals import literals
from ...solvers.splits import COLUMN, HIGH_FIRST, LOW_LAST, Sides, packed, require_room
from ..gaps import BINARY, Gaps, gap_sides, midpoint, on_batch, settled_quickly, sparse_sides
from ..labelled_points import as_sample, vouch
from ..vc.quantities import widen
from ..vc.sparse_search import SparseSetSearch
from .pseudocubes import pseudocube_tasks

ANY_LABELS = ("points", "labels")

Search = tuple[Any, Callable[[list[int]], Any]]
"""A search for shattered splits, and what makes a witness of their numbers."""


@quantity(
    claim="dual_vc",
    latex=r"\operatorname{VC}^{*}",
    symmetries=("points", "reverse"),
    checker="multiclass",
    always_finite=True,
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
        search, columns = _binary_search(dual)
        _widen(run, search, lambda found: tuple(F.take(columns(found))))


@quantity(
    claim="pseudo",
    latex=r"\operatorname{Pdim}",
    symmetries=("points", "flip"),
    checker="multiclass",
    always_finite=True,
)
def pseudo_dimension(run: Run[int], F: FunctionClass) -> None:
    """The most points with a level each, such that F takes every pattern of above and below.

    It is due to Pollard ("Empirical processes: theory and applications"). The empty class has
    dimension -1. The witness is a tuple of ``(point, level)``.

    >>> pseudo_dimension(tt.FunctionClass([[0, 0], [1, 5], [2, 1], [3, 7]]))
    2
    """
    require_numeric(F, "pseudo_dimension")
    if not settled_quickly(run, F, _any_gap(F), quick_sizes):
        _widen(run, *_level_search(F))


@quantity(
    claim="natarajan",
    latex=r"\operatorname{Ndim}",
    symmetries=ANY_LABELS,
    checker="multiclass",
    always_finite=True,
)
def natarajan_dimension(run: Run[int], F: FunctionClass) -> None:
    """The most points with two labels each, such that F takes every choice between them.

    It is from Natarajan, "On learning sets and functions". The empty class has dimension -1.
    The witness is a tuple of ``(point, label, other label)``.

    >>> natarajan_dimension(tt.classes.hexagon())
    1
    """
    if not (F.is_binary and settled_quickly(run, F, BINARY, quick_sizes)):
        _widen(run, *_pair_search(run, F))


@quantity(
    claim="graph",
    latex=r"\operatorname{Gdim}",
    symmetries=ANY_LABELS,
    checker="multiclass",
    always_finite=True,
)
def graph_dimension(run: Run[int], F: FunctionClass) -> None:
    """The most points with a label each, such that F takes every pattern of equal and unequal.

    It is from Natarajan, "On learning sets and functions". The empty class has dimension -1.
    The witness is a tuple of ``(point, label)``.

    >>> graph_dimension(tt.classes.hexagon())
    2
    """
    if not (F.is_binary and settled_quickly(run, F, BINARY, quick_sizes)):
        # Either of two labels parts the class in the same way.
        _widen(run, *_label_search(F, np.zeros(len(F.points), int) if F.is_binary else None))


@quantity(
    claim="ds",
    latex=r"\operatorname{DS}",
    symmetries=ANY_LABELS,
    checker="multiclass",
    always_finite=True,
)
def ds_dimension(run: Run[int], F: FunctionClass) -> None:
    """The most points on which some traces of F form a pseudo-cube.

    In a pseudo-cube, for each trace and each point, another trace differs at just that point
    (Daniely and Shalev-Shwartz, "Optimal learners for multiclass problems"). The empty class has
    dimension -1. The witness is the pseudo-cube, as a class on those points.

    >>> ds_dimension(tt.classes.hexagon())
    2
    """
    if F.is_binary and not F.is_partial:  # a binary pseudo-cube is a cube
        if not settled_quickly(run, F, BINARY, quick_sizes):
            search, columns_of = _binary_search(F)
            widen(run, search, lambda found: F.restrict(F.points[j] for j in columns_of(found)))
        return vouch(run)
    run.bound_below(*((0, F.restrict([])) if len(F) else (-1, None)))
    run.bound_above(min(len(F).bit_length() - 1, len(F.points)))
    need = 16 * len(F) * len(F.points) + 1
    require_memory(need, "searching this class for pseudo-cubes")

    def cube(found: tuple[list[int], list[int]]) -> FunctionClass:
        return F.take(found[1]).restrict(F.points[column] for column in sorted(found[0]))

    first_largest(run, pseudocube_tasks(F.codes, len(F.labels)), cube, need)
    vouch(run)


def label_pairs(run: Run[int], F: FunctionClass) -> tuple[Callable[[int], Any], Sides]:
    """The splits of F into two labels at a point, and ``(point, label, label)`` by number.

    It first reports the bounds that hold for any depth or size reached with such splits.
    """
    run.bound_below(0 if len(F) else -1)
    run.bound_above(len(F).bit_length() - 1)
    codes = F.codes
    sets = literals(codes, len(F.labels))
    counts = np.diff(sets.starts)
    require_memory(200 * int((counts * counts).sum()), "listing the pairs of labels at each point")
    pairs: list[tuple[int, ...]] = []
    for column in range(len(F.points)):
        present = sets.codes[sets.starts[column] : sets.starts[column + 1]].tolist()
        pairs += [(column, a, a, b, b) for a, b in combinations(present, 2)]
        run.tick()
    splits = np.array(pairs, np.int64).reshape(-1, 5)

    def question(number: int) -> Any:
        split = pairs[number]
        return F.points[split[COLUMN]], F.labels[split[LOW_LAST]], F.labels[split[HIGH_FIRST]]

    return question, packed(codes, splits, F.is_binary and not F.is_partial)


def _widen(run: Run[int], search: Any, describe: Callable[[list[int]], Any]) -> None:
    widen(run, search, describe)
    if run.certify:
        run.proof = Exhaustion(run.upper)


def _dual(F: FunctionClass) -> FunctionClass:
    return FunctionClass.from_storage(F.storage.transposed(), tuple(range(len(F))), F.labels)


def _any_gap(F: FunctionClass) -> Gaps:
    return Gaps(np.arange(1, len(F.labels) + 1), len(F.labels) == 2)


def _level_search(F: FunctionClass) -> Search:
    splits, sides = gap_sides(F, _any_gap(F))
    return SetSearch(sides), lambda found: tuple(
        (F.points[split[COLUMN]], midpoint(F.labels, split)) for split in splits[found]
    )


def _pair_search(run: Run[int], F: FunctionClass) -> Search:
    question, sides = label_pairs(run, F)
    return SetSearch(sides), lambda found: tuple(map(question, found))


def _label_search(F: FunctionClass, wanted: np.ndarray | None) -> Search:
    equal = literals(F.codes, len(F.labels), wanted)
    require_room(len(F), len(equal.columns), halves=False)
    unequal = literals(F.codes, len(F.labels), wanted, unequal=True)
    shape = (len(F) + 63) // 64, len(equal.columns)
    table = np.hstack((equal.table.reshape(shape), unequal.table.reshape(shape))).ravel()
    return SetSearch(Sides(table, len(F), shape[1], False)), partial(as_sample, F, equal)


def _binary_search(F: FunctionClass) -> Search:
    """The search for sets that a binary class shatters, and the columns of a set found."""
    splits, table = sparse_sides(F, BINARY) or gap_sides(F, BINARY)
    search = SparseSetSearch(table) if isinstance(table, Sparse) else SetSearch(table)
    return search, lambda found: splits[found, COLUMN].tolist()


def _all(run: Run[int], size: int, search: Search) -> Iterator[Any]:
    return map(search[1], search[0].find_all(run, size))


@pseudo_dimension.provides("witnesses")
def _pseudo_sets(run: Run[int], size: int, F: FunctionClass) -> Iterator[Any]:
    """Levels are real, so only those midway between two values at the point are listed."""
    return _all(run, size, _level_search(F))


@natarajan_dimension.provides("witnesses")
def _natarajan_sets(run: Run[int], size: int, F: FunctionClass) -> Iterator[Any]:
    return _all(run, size, _pair_search(run, F))


@graph_dimension.provides("witnesses")
def _graph_sets(run: Run[int], size: int, F: FunctionClass) -> Iterator[Any]:
    return _all(run, size, _label_search(F, None))


@dual_vc_dimension.provides("witnesses")
def _dual_sets(run: Run[int], size: int, F: FunctionClass) -> Iterator[Any]:
    splits, sides = gap_sides(_dual(F), BINARY)
    every = SetSearch(sides).find_all(run, size)
    return (tuple(F.take(splits[found, COLUMN].tolist())) for found in every)


@dual_vc_dimension.provides("encoding")
def _dual_encoding(F: UnknownClass) -> Ladder | None:
    return dual_shattering(F) if len(F.labels) <= 2 else None


@natarajan_dimension.provides("batch")
@graph_dimension.provides("batch")
@ds_dimension.provides("batch")
def _binary_batch(batch: ClassBatch) -> np.ndarray | None:
    """With two labels each of them is VC dimension."""
    return on_batch(batch, quick_sizes)
