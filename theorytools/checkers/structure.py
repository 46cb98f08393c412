"""Maximum, maximal, ample and intersection-closed classes, and corner peelings."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations
from math import comb

import numpy as np

from ..core.function_class import FunctionClass
from ..core.labels import Point, Row
from ..core.records import Record
from ..core.result import Proved, Result, require
from ..core.storage import blocks
from ..encodings.extensions import extensions
from .lrat import require_refutation
from .rowsets import functions_by_label
from .shattering import is_shattered, no_larger_set
from .teaching import row_numbers


@dataclass(frozen=True)
class Cubes(Record):
    """Strongly shattered sets, each with the number of a row that can be changed on it at will."""

    cubes: tuple[tuple[tuple[Point, ...], int], ...]


@dataclass(frozen=True)
class Extension(Record):
    """A largest shattered set, and a function that can join the class with none larger."""

    shattered: tuple[Point, ...]
    function: Row


@dataclass(frozen=True)
class NoExtension(Record):
    """Evidence that a class is maximal.

    Each of ``gaps`` is a pattern of 0s and 1s on ``dimension + 1`` columns, the only one that
    the class lacks there. ``refutation`` is an LRAT proof that any new function fills a gap.
    """

    dimension: int
    gaps: tuple[tuple[tuple[int, int], ...], ...]
    refutation: str


@dataclass(frozen=True)
class AllCases(Record):
    """The statement that there is no witness. The checker goes through the cases itself."""


def bit_rows(F: FunctionClass) -> Iterator[int]:
    """Each function of a total binary class, as the set of columns with the larger label."""
    for block in blocks(F.storage):
        for row in np.packbits(block, axis=1, bitorder="little"):
            yield int.from_bytes(row, "little")


def cube(f: int, free: int) -> Iterator[int]:
    """The rows that agree with f outside the columns ``free``."""
    part = free
    while part:
        yield f ^ part
        part = (part - 1) & free  # the next smaller subset of ``free``
    yield f


def sauer_bound(points: int, dimension: int) -> int:
    return sum(comb(points, size) for size in range(dimension + 1))


def _rows(F: FunctionClass) -> list[int]:
    require(F.is_binary and not F.is_partial, "the class must be binary and total")
    return list(bit_rows(F))


def _columns(F: FunctionClass, points: Iterable[Point]) -> int:
    return sum({1 << F.column(x) for x in points})


def _both(value: bool) -> Proved:
    return Proved(value, value)


def _shatters_no_more(F: FunctionClass, size: int) -> None:
    at = functions_by_label(F)
    sides = (tuple(at(x).values()) for x in F.points)
    no_larger_set(F, size, [(pair[0], pair[1]) for pair in sides if len(pair) == 2])


def check_is_ample(result: Result[bool], F: FunctionClass) -> Proved:
    """By the sandwich theorem, a class is ample once it strongly shatters as many sets as it has
    functions (Bollobás and Radcliffe, "Defect Sauer results").
    """
    witness, rows = result.witness, _rows(F)
    present = set(rows)
    if witness is None:
        return Proved()
    if isinstance(witness, Cubes):
        cubes = {_columns(F, points): rows[number] for points, number in witness.cubes}
        require(len(cubes) == len(rows), "there must be as many sets as functions")
        for free, f in cubes.items():
            require(present.issuperset(cube(f, free)), "a cube is not in the class")
        return _both(True)
    require(is_shattered(F, tuple(witness)), "the set is not shattered")
    free = _columns(F, witness)
    require(not any(present.issuperset(cube(f, free)) for f in rows), "it is strongly shattered")
    return _both(False)


def check_is_maximum(result: Result[bool], F: FunctionClass) -> Proved:
    witness = result.witness
    if witness is None:
        return Proved()
    if isinstance(witness, Cubes):
        # An ample class shatters these sets and no others.
        check_is_ample(result, F)
        dimension = max((len(set(points)) for points, _ in witness.cubes), default=-1)
        return _both(len(F) == sauer_bound(len(F.points), dimension))
    require(not F.is_partial and is_shattered(F, tuple(witness)), "the set is not shattered")
    require(len(F) < sauer_bound(len(F.points), len(witness)), "the class meets Sauer's bound")
    return _both(False)


def check_is_maximal(result: Result[bool], F: FunctionClass) -> Proved:
    witness, proof, rows = result.witness, result.proof, _rows(F)
    if witness is not None:
        require(is_shattered(F, witness.shattered), "the set is not shattered")
        larger = F | FunctionClass([witness.function], F.points, labels=F.labels)
        require(len(larger) > len(F) and not larger.is_partial, "the function is not a new one")
        _shatters_no_more(larger, len(witness.shattered))
        return _both(False)
    if proof is None:
        return Proved()
    _shatters_no_more(F, proof.dimension)
    # A class that meets Sauer's bound has no room for another function.
    if len(F) != sauer_bound(len(F.points), proof.dimension):
        for gap in proof.gaps:
            # A function with the one missing pattern would make the class shatter these columns.
            on = sum({1 << x for x, _ in gap})
            ones = sum({1 << x for x, y in gap if y})
            require(on.bit_count() == len(gap) == proof.dimension + 1, "a gap has the wrong size")
            require(len({f & on for f in rows} | {ones}) == 1 << len(gap), "a gap is not alone")
        require_refutation(extensions(rows, len(F.points), proof.gaps)[0], proof.refutation)
    return _both(True)


def check_is_intersection_closed(result: Result[bool], F: FunctionClass) -> Proved:
    rows = _rows(F)
    present = set(rows)
    if result.witness is not None:
        f, g = row_numbers(F, result.witness)
        require(rows[f] & rows[g] not in present, "their intersection is in the class")
        return _both(False)
    if result.proof is None:
        return Proved()
    require(all(f & g in present for f, g in combinations(rows, 2)), "an intersection is missing")
    return _both(True)


def _is_corner(f: int, present: set[int] | frozenset[int], points: int) -> bool:
    """A cube at f lies along its edges, so there is one maximal cube if the edges span a cube."""
    free = sum(1 << x for x in range(points) if f ^ (1 << x) in present)
    return present.issuperset(cube(f, free))


def check_has_corner_peeling(result: Result[bool], F: FunctionClass) -> Proved:
    rows, points = _rows(F), len(F.points)
    if result.witness is not None:
        order, present = row_numbers(F, result.witness), set(rows)
        require(sorted(order) == list(range(len(F))), "the order must have each function once")
        for number in order:
            require(_is_corner(rows[number], present, points), "a function is not a corner")
            present.remove(rows[number])
        return _both(True)
    if result.proof is None:
        return Proved()
    level = {frozenset(rows)}
    for _ in rows:
        level = {left - {f} for left in level for f in left if _is_corner(f, left, points)}
    require(not level, "the class has a corner peeling")
    return _both(False)
