"""Shattered sets for many labels, and for the dual class."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from itertools import combinations

from ..core.arguments import require_binary, require_numeric
from ..core.function_class import FunctionClass
from ..core.labels import STAR, Label, Point, Row
from ..core.result import Proved, Result, require
from .one_inclusion import lines
from .recursion import recomputed
from .rowsets import everything, functions_by_label
from .shattering import check_vc_dimension, no_larger_set
from .teaching import row_numbers

ByLabel = dict[Label, int]
"""The functions with each label at one point."""


def _shattering(
    result: Result[int],
    F: FunctionClass,
    sides: Callable[..., tuple[int, int]],
    choices: Callable[[ByLabel], Iterable[tuple[Label, ...]]],
) -> Proved:
    """The witness lists points, each with a choice, whose sides must meet in every combination."""
    lower = None if len(F) else -1
    if result.witness is not None:
        traces = F.restrict(x for x, *_ in result.witness)
        at, cells = functions_by_label(traces), [everything(traces)]
        for x, *choice in result.witness:
            cells = [cell & side for side in sides(at(x), *choice) for cell in cells]
            require(all(cells), "the class does not shatter the witness")
        require(all(cells), "the empty class has no witness")
        lower = len(result.witness)
    if result.proof is None:
        return Proved(lower)
    columns = map(functions_by_label(F), F.points)
    splits = [sides(column, *choice) for column in columns for choice in choices(column)]
    return Proved(lower, no_larger_set(F, result.proof.size, splits))


def check_pseudo_dimension(result: Result[int], F: FunctionClass) -> Proved:
    require_numeric(F, "pseudo_dimension")

    def sides(column: ByLabel, level: Label) -> tuple[int, int]:
        low = sum(side for y, side in column.items() if y < level)
        return low, sum(column.values()) - low

    return _shattering(result, F, sides, partial(combinations, r=1))


def check_natarajan_dimension(result: Result[int], F: FunctionClass) -> Proved:
    def sides(column: ByLabel, a: Label, b: Label) -> tuple[int, int]:
        require(a != b, "the two labels at a point must differ")
        return column.get(a, 0), column.get(b, 0)

    return _shattering(result, F, sides, partial(combinations, r=2))


def check_graph_dimension(result: Result[int], F: FunctionClass) -> Proved:
    def sides(column: ByLabel, y: Label) -> tuple[int, int]:
        return column.get(y, 0), sum(column.values()) - column.get(y, 0)

    return _shattering(result, F, sides, partial(combinations, r=1))


def check_dual_vc_dimension(result: Result[int], F: FunctionClass) -> Proved:
    require_binary(F, "dual_vc_dimension", "a binary class")
    dual = FunctionClass.from_storage(F.storage.transposed(), tuple(range(len(F))), F.labels)
    points = None if result.witness is None else tuple(row_numbers(F, result.witness))
    return check_vc_dimension(replace(result, witness=points), dual)


def _core(traces: set[Row]) -> set[Row]:
    """The union of the pseudo-cubes: drop each trace that lacks a neighbour in some direction."""
    while lonely := {line[0] for _, line in lines(traces) if len(line) == 1}:
        traces = traces - lonely
    return traces


def check_ds_dimension(result: Result[int], F: FunctionClass) -> Proved:
    def traces(points: Iterable[Point]) -> set[Row]:
        return {trace for trace in F.restrict(points) if STAR not in trace}

    def definition() -> int:
        size = 0  # a pseudo-cube projects to a pseudo-cube, so the first size that fails ends it
        while any(_core(traces(points)) for points in combinations(F.points, size)):
            size += 1
        return size - 1

    lower, cube = None if len(F) else -1, result.witness
    if cube is not None:
        require(isinstance(cube, FunctionClass), "the witness is not a class")
        require(len(cube) and set(cube) <= traces(cube.points), "the witness is not made of traces")
        require(_core(set(cube)) == set(cube), "the witness is not a pseudo-cube")
        lower = len(cube.points)
    return Proved(lower, recomputed(result, definition))
