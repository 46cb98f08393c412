"""A result's witness, shown on the class or the tree that it is about."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from ..checkers.packing import Packing
from ..checkers.patterns import Occurrence
from ..checkers.shattering import Shattered
from ..checkers.teaching import Teacher
from ..claims.wording import counted
from ..core.function_class import FunctionClass
from ..core.labels import STAR, NamedPoint, Point
from ..core.mistake_tree import MistakeTree
from ..core.result import Result
from ..core.tree import Tree
from . import covers, defined_sets, trees, words
from .blocks import Block, Note, Options, Plane
from .labels import in_figures
from .matrices import matrix, row_numbers, values_at

MOST_DRAWN, MOST_NAMED = 2000, 30
"""Of the points in a picture of the plane. Past the second, only marked points have their names."""


def in_context(result: Result[Any], options: Options) -> Iterator[Block] | None:
    """None if the class adds nothing to the witness. A witness is known by its form."""
    F, witness = result.arguments.get("F"), result.witness
    scale, on = result.arguments.get("scale"), result.arguments.get("on")
    instances = getattr(result.arguments.get("problem"), "instances", ())
    if isinstance(witness, Mapping) and witness and witness.keys() <= set(instances):
        chances = {"probability": list(witness.values())}
        return trees.on_sample(list(witness), chances, options, "instance")
    if not isinstance(F, FunctionClass):
        return None
    if result.checker == "shattered_nodes":
        return defined_sets.shattered_nodes(result, F, options)
    if isinstance(witness, Occurrence):
        return defined_sets.occurrence(witness, F, options)
    if isinstance(witness, Tree) and on is None and F.is_binary:
        return trees.shattered(F, witness, options)
    if isinstance(witness, Shattered):
        if isinstance(witness.points, Tree) and isinstance(witness.levels, Tree):
            return trees.shattered(F, witness.points, options, witness.levels, scale)
        return _patterns(F, witness.points, witness.levels, scale, options)
    if isinstance(witness, MistakeTree):
        return trees.mistake_tree(witness, options, F)
    if isinstance(witness, Teacher):
        return _lessons(F, witness, options)
    if isinstance(witness, Packing):
        if isinstance(witness.on, Tree):
            return covers.packing(F, witness.on, witness.functions, witness.paths, options)
        return _functions(F, witness.functions, witness.on, options)
    if (
        isinstance(witness, tuple)
        and witness
        and isinstance(on, Tree | tuple)
        and "scale" in result.arguments
    ):
        return covers.cover(on, witness, options)
    if isinstance(witness, tuple) and witness:
        return _sequence(result, F, witness, options)
    return None


def _are_points(F: FunctionClass, values: Sequence[Any]) -> bool:
    return set(F.points).issuperset(values)


def _sequence(
    result: Result[Any], F: FunctionClass, witness: tuple[Any, ...], options: Options
) -> Iterator[Block] | None:
    if result.quantity == "dual_vc_dimension":
        return _functions(F, witness, (), options)
    if result.quantity == "vc_dimension":
        return _patterns(F, witness, None, None, options)
    if _are_points(F, witness):
        return _points(F, witness, witness, options)
    labelled = all(isinstance(part, tuple) and part for part in witness)
    if labelled and _are_points(F, points := [part[0] for part in witness]):
        return _points(F, points, witness, options)
    return None


def _points(
    F: FunctionClass, points: Sequence[Point], witness: Any, options: Options
) -> Iterator[Block]:
    yield from matrix(F, options, points)
    yield Note(f"The witness is {words.word(witness, 120)}.")


def _functions(
    F: FunctionClass, functions: Sequence[Any], points: Sequence[Point], options: Options
) -> Iterator[Block]:
    rows = row_numbers(F, functions)
    cells = [(row, x) for row in rows[: options.rows] for x in points]
    yield from matrix(F, options, points, cells, rows)
    yield Note(f"The witness has {counted(len(functions), 'function')}, whose names are marked.")


def _patterns(
    F: FunctionClass, points: Any, levels: Any, scale: Any, options: Options
) -> Iterator[Block]:
    """The first function with each pattern of signs is marked."""
    codes, sides = values_at(F, points), np.zeros((len(F), len(points)), np.int8)
    for j in range(len(points)):
        side = [
            _side(F, y, None if levels is None else levels[j], scale) for y in (*F.labels, STAR)
        ]
        sides[:, j] = np.array(side)[codes[:, j]]
    decided = np.flatnonzero(sides.all(axis=1))
    first = (
        decided[np.unique(sides[decided], axis=0, return_index=True)[1]] if points else decided[:0]
    )
    cells = [(row, x) for row in first[: options.rows].tolist() for x in points]
    table = list(matrix(F, options, points, cells))
    yield from _in_the_plane(F, points, table) if options.kind != "table" else table
    around = "" if levels is None else f" at the levels {words.word(levels, 80)}"
    listed = f"The points {words.word(points, 120)} are shattered{around}."
    yield Note(listed if around else in_figures(listed, "The marked points are shattered."))


def _in_the_plane(F: FunctionClass, marked: Sequence[Point], table: list[Block]) -> list[Block]:
    """In place of the table, if every point is a pair of numbers that a picture can hold."""
    if not 0 < len(F.points) <= MOST_DRAWN or not all(map(_is_in_the_plane, F.points)):
        return table
    points: list[Any] = list(F.points)
    named = [x for x in points if isinstance(x, NamedPoint)]
    shown = {*marked, *(named if len(named) <= MOST_NAMED else ())}
    dots = [
        (float(x[0]), float(x[1]), words.word(x, 20) if x in shown else "", x in marked)
        for x in points
    ]
    return [Plane(dots, table)]


def _is_in_the_plane(x: Point) -> bool:
    return (
        isinstance(x, tuple)
        and len(x) == 2
        and all(type(a) in (int, Fraction, float) and (not a or 1e-50 < abs(a) < 1e50) for a in x)
    )


def _side(F: FunctionClass, y: Any, level: Any, scale: Any) -> int:
    if y is STAR:
        return 0
    if level is None:
        return 1 if y == F.labels[-1] else -1
    return int(2 * (y - level) >= scale) - int(2 * (level - y) >= scale)


def _lessons(F: FunctionClass, teacher: Teacher, options: Options) -> Iterator[Block]:
    lessons = teacher.lessons[: options.rows]
    rows = row_numbers(F, (function for function, _ in lessons))
    cells = [(row, x) for row, (_, points) in zip(rows, lessons) for x in points]
    yield from matrix(F, options, (), cells, rows)
    yield Note("The marked values of a function are those that teach it.")
