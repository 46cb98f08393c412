"""The relatives of VC dimension for many labels: Natarajan, graph and DS dimension."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from ...core.batch import ClassBatch
from ...core.config import require_memory
from ...core.function_class import FunctionClass
from ...core.labels import Label, Point
from ...core.quantities import quantity
from ...core.run import Run
from ...define.shattered_sets.search import SetSearch, widen
from ...define.small_tables import quick_sizes
from ...runtime.parallel import first_largest
from ...solvers.literals import literals
from ...solvers.splits import COLUMN, HIGH_FIRST, LOW_LAST, Sides, packed, require_room
from ..gaps import BINARY, on_batch, settled_quickly
from ..labelled_points import ANY_LABELS, as_sample, attach_recomputation
from ..vc.split_search import DenseSearch, all_shattered, binary_search, most_shattered
from .pseudocubes import pseudocube_tasks

LabelPair = tuple[Point, Label, Label]


@quantity(
    claim="natarajan",
    latex=r"\operatorname{Ndim}",
    symmetries=ANY_LABELS,
    checker="multiclass",
    always_finite=True,
    monotone=True,
    witness_size=lambda k: (2**k, k),
    ignores_copies=True,
)
def natarajan_dimension(run: Run[int], F: FunctionClass) -> None:
    """The most points with two labels each, such that F takes every choice between them.

    It is from Natarajan, "On learning sets and functions". The empty class has dimension -1.
    The witness is a tuple of ``(point, label, other label)``.

    >>> natarajan_dimension(tt.classes.hexagon())
    1
    """
    if not (F.is_binary and settled_quickly(run, F, BINARY, quick_sizes)):
        most_shattered(run, _pair_search(run, F))


@quantity(
    claim="graph",
    latex=r"\operatorname{Gdim}",
    symmetries=ANY_LABELS,
    checker="multiclass",
    always_finite=True,
    monotone=True,
    witness_size=lambda k: (2**k, k),
    ignores_copies=True,
)
def graph_dimension(run: Run[int], F: FunctionClass) -> None:
    """The most points with a label each, such that F takes every pattern of equal and unequal.

    It is from Natarajan, "On learning sets and functions". The empty class has dimension -1.
    The witness is a tuple of ``(point, label)``.

    >>> graph_dimension(tt.classes.hexagon())
    2
    """
    if not (F.is_binary and settled_quickly(run, F, BINARY, quick_sizes)):
        # Either of two labels splits the class in the same way.
        most_shattered(run, _label_search(F, np.zeros(len(F.points), int) if F.is_binary else None))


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
            search, columns_of = binary_search(F)
            widen(run, search, lambda found: F.restrict(F.points[j] for j in columns_of(found)))
        return attach_recomputation(run)
    if len(F):
        run.bound_below(0, F.restrict([]))
    else:
        run.bound_below(-1)
    # A pseudo-cube on d points has at least 2**d traces.
    run.bound_above(min(len(F).bit_length() - 1, len(F.points)))
    need = 16 * len(F) * len(F.points) + 1
    require_memory(need, "searching this class for pseudo-cubes")

    def cube(found: tuple[list[int], list[int]]) -> FunctionClass:
        return F.take(found[1]).restrict(F.points[column] for column in sorted(found[0]))

    first_largest(run, pseudocube_tasks(F.codes, len(F.labels)), cube, need)
    attach_recomputation(run)


def label_pairs(run: Run[int], F: FunctionClass) -> tuple[Callable[[int], LabelPair], Sides]:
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

    def question(number: int) -> LabelPair:
        split = pairs[number]
        return F.points[split[COLUMN]], F.labels[split[LOW_LAST]], F.labels[split[HIGH_FIRST]]

    return question, packed(codes, splits, F.is_binary and not F.is_partial)


def _pair_search(run: Run[int], F: FunctionClass) -> DenseSearch:
    question, sides = label_pairs(run, F)
    return SetSearch(sides), lambda found: tuple(map(question, found))


def _label_search(F: FunctionClass, wanted: np.ndarray | None) -> DenseSearch:
    equal = literals(F.codes, len(F.labels), wanted)
    require_room(len(F), len(equal.columns), halves=False)
    unequal = literals(F.codes, len(F.labels), wanted, unequal=True)
    shape = (len(F) + 63) // 64, len(equal.columns)
    table = np.hstack((equal.table.reshape(shape), unequal.table.reshape(shape))).ravel()
    return SetSearch(Sides(table, len(F), shape[1], False)), partial(as_sample, F, equal)


@natarajan_dimension.provides("witnesses")
def _natarajan_sets(run: Run[int], size: int, F: FunctionClass) -> Iterator[Any]:
    return all_shattered(run, size, _pair_search(run, F))


@graph_dimension.provides("witnesses")
def _graph_sets(run: Run[int], size: int, F: FunctionClass) -> Iterator[Any]:
    return all_shattered(run, size, _label_search(F, None))


@natarajan_dimension.provides("batch")
@graph_dimension.provides("batch")
@ds_dimension.provides("batch")
def _binary_batch(batch: ClassBatch) -> np.ndarray | None:
    """With two labels each of them is VC dimension."""
    return on_batch(batch, quick_sizes)
