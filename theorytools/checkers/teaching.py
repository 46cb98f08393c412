"""Teaching sets, teaching plans and teachers without clashes."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.arguments import read_class, require_total
from ..core.errors import brief
from ..core.function_class import FunctionClass
from ..core.labels import Point, Row, read_label
from ..core.records import Record
from ..core.result import Proved, Result, require
from ..core.run import ticking
from ..encodings.bitsets import members
from ..encodings.clashes import Teachers, counting_bound
from ..encodings.formula import Formula
from ..encodings.lex_leader import Symmetry
from .lrat import require_refutation
from .rowsets import everything, functions_by_label
from .symmetry import require_table_symmetry


@dataclass(frozen=True)
class Teacher(Record):
    """Pairs of a function and the points at which its values are shown. A plan is in order."""

    lessons: tuple[tuple[Row, tuple[Point, ...]], ...]

    @property
    def size(self) -> int:
        """The most points in one lesson."""
        return max((len(points) for _, points in self.lessons), default=-1)


@dataclass(frozen=True)
class HardToTeach(Record):
    """Functions none of which has a teaching set of fewer than ``size`` points.

    For recursive teaching, that is so even among these functions alone.
    """

    size: int
    functions: tuple[Row, ...]


@dataclass(frozen=True)
class Clashes(Record):
    """Evidence that every teacher with fewer than ``size`` points per function has a clash.

    ``refutation`` is an LRAT proof that one of the ``pairs`` of row numbers must clash, in a
    teacher that is no earlier than its images under the ``symmetries``; ``direct`` chooses the
    encoding. Without one, the bound comes from counting, in the ``subclass`` if there is one.
    """

    size: int
    pairs: tuple[tuple[int, int], ...] = ()
    refutation: str | None = None
    symmetries: tuple[Symmetry, ...] = ()
    subclass: tuple[Row, ...] = ()
    direct: bool = False

    def formula(self, F: FunctionClass) -> Formula:
        """Clauses that have a model if F has such a teacher without a clash."""
        require(not self.direct or self.size == 2, "the direct encoding is for one point each")
        teachers = Teachers(F, self.size - 1, self.direct)
        for f, g in ticking(self.pairs):
            require(f != g and min(f, g) >= 0, "a pair must be two row numbers")
            teachers.keep_apart(f, g)
        for symmetry in ticking(self.symmetries):
            require_table_symmetry(F.codes.tolist(), *symmetry, relabel=True)
            teachers.break_symmetry(symmetry)
        return teachers.formula


def read_member(F: FunctionClass, function: Any) -> int:
    """The row number of a function given as a row or as a mapping from the points."""
    if not isinstance(function, Iterable):
        raise TypeError(f"function is {brief(function)}; give a row, with a value per point")
    values = [function.get(x) for x in F.points] if isinstance(function, Mapping) else function
    row = tuple(map(read_label, values))
    for number, member in enumerate(F):
        if member == row:
            return number
    raise ValueError(f"function is {brief(row)}, which is not in the class; give one of its rows")


def _consistent(F: FunctionClass) -> Callable[[Row, Iterable[Point]], int]:
    """A lookup of the set of functions that agree with a member of F on some points."""
    at = functions_by_label(F)

    def agreeing(f: Row, points: Iterable[Point]) -> int:
        functions = everything(F)
        for x in points:
            functions &= at(x)[f[F.column(x)]]
        return functions

    return agreeing


def is_teaching_set(F: FunctionClass, function: Any, points: Iterable[Point]) -> bool:
    """Whether no other function of F agrees with this one on the points.

    >>> F = tt.classes.thresholds(3)
    >>> is_teaching_set(F, (0, 1, 1), [0, 1]), is_teaching_set(F, (0, 1, 1), [0, 2])
    (True, False)
    """
    require_total(read_class(F), "is_teaching_set")
    return _consistent(F)(F.row(read_member(F, function)), points).bit_count() == 1


def row_numbers(F: FunctionClass, functions: Iterable[Row]) -> list[int]:
    """The position in F of each of these distinct functions. F is never listed all at once."""
    number = dict.fromkeys(listed := list(functions), -1)
    number.update((f, i) for i, f in enumerate(F) if f in number)
    numbers = [number[f] for f in listed]
    require(-1 not in numbers, "the evidence has a function that is not in the class")
    require(len(set(numbers)) == len(numbers), "the evidence has a function twice")
    return numbers


def _lessons(F: FunctionClass, teacher: Teacher, count: int) -> dict[int, int]:
    """For each function taught, in order, the other functions that fit its lesson."""
    require(not F.is_partial, "the class is partial")
    require(len(teacher.lessons) == count, f"the teacher must have {count} lessons")
    numbers, agreeing = row_numbers(F, (f for f, _ in teacher.lessons)), _consistent(F)
    return {i: agreeing(*lesson) ^ (1 << i) for i, lesson in zip(numbers, teacher.lessons)}


def _can_hit(differences: Sequence[int], size: int) -> bool:
    """Whether ``size`` points can meet each of these sets of points."""
    questions = [(differences, size)]
    while questions:
        sets, size = questions.pop()
        sets = sorted(set(sets), key=int.bit_count)
        used = disjoint = 0
        for points in sets:
            if not points & used:
                used, disjoint = used | points, disjoint + 1
        if disjoint > size:  # disjoint sets need a point each
            continue
        if not sets:
            return True
        # Take the first point of the first set, or do without that point.
        x = sets[0] & -sets[0]
        if x:
            questions.append(([points & ~x for points in sets], size))
            questions.append(([points for points in sets if not points & x], size - 1))
    return False


def _needs(F: FunctionClass, numbers: Iterable[int], size: int) -> int:
    """``size``, after an exhaustive search for smaller teaching sets of these rows."""
    require(type(size) is int and not F.is_partial, "the proof is malformed")
    # Twins, which part the functions in the same way, are interchangeable.
    at = functions_by_label(F)
    twins = {frozenset(at(x).values()): x for x in F.points}
    codes = F.codes[:, [F.column(x) for x in twins.values()]]
    for number in numbers:
        packed = np.packbits(np.delete(codes, number, axis=0) != codes[number], axis=1)
        differences = [int.from_bytes(row) for row in packed]
        require(not _can_hit(differences, size - 1), "a function has a smaller teaching set")
    return size


def _taught(F: FunctionClass, teacher: Teacher | None, count: int) -> int | None:
    if teacher is None:
        return None
    require(not any(_lessons(F, teacher, count).values()), "a lesson fits two functions")
    return teacher.size


def check_teaching_dimension(result: Result[int], F: FunctionClass, function: Any) -> Proved:
    teacher, hard = result.witness, result.proof
    if function is None and not len(F):
        return Proved(-1, -1)
    upper = _taught(F, teacher, len(F) if function is None else 1)
    if function is not None:
        f = F.row(read_member(F, function))
        require(teacher is None or teacher.lessons[0][0] == f, "another function is taught")
        require(hard is None or hard.functions == (f,), "the proof is about another function")
    require(hard is None or hard.functions, "the proof names no function")
    lower = None if hard is None else _needs(F, row_numbers(F, hard.functions), hard.size)
    return Proved(lower, upper)


def check_best_case_teaching_dimension(result: Result[int], F: FunctionClass) -> Proved:
    if not len(F):
        return Proved(-1, -1)
    lower = None if result.proof is None else _needs(F, range(len(F)), result.proof.size)
    return Proved(lower, _taught(F, result.witness, 1))


def check_recursive_teaching_dimension(result: Result[int], F: FunctionClass) -> Proved:
    plan, hard, lower, upper = result.witness, result.proof, None, None
    if not len(F):
        return Proved(-1, -1)
    if plan is not None:
        left, upper = everything(F), plan.size
        for number, fitting in _lessons(F, plan, len(F)).items():
            require(not fitting & left, "a lesson fits a function that comes later")
            left ^= 1 << number
    if hard is not None:
        # Whichever of these a plan teaches first, the others are still there.
        require(hard.functions, "the proof names no function")
        core = F.take(row_numbers(F, hard.functions))
        lower = _needs(core, range(len(core)), hard.size)
    return Proved(lower, upper)


def check_no_clash_teaching_dimension(result: Result[int], F: FunctionClass) -> Proved:
    teacher, proof = result.witness, result.proof
    if not len(F):
        return Proved(-1, -1)
    if teacher is not None:
        fitting = _lessons(F, teacher, len(F))
        for f, others in fitting.items():
            for g in members(others):
                require(not fitting[g] >> f & 1, "two functions fit each other's lessons")
    if proof is not None:
        require(type(proof.size) is int and not F.is_partial, "the proof is malformed")
        if proof.refutation is None:
            # A teacher for F is one for each subclass.
            counted = F.take(row_numbers(F, proof.subclass)) if proof.subclass else F
            require(counting_bound(counted) >= proof.size, "counting does not give the bound")
        else:
            require_refutation(proof.formula(F), proof.refutation)
    return Proved(None if proof is None else proof.size, None if teacher is None else teacher.size)
