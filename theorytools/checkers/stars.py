"""Checking an upper bound on the star number or the hollow star number, by branch and bound.

A *side* is the set of the functions that fit an example. Call a star, or a hollow star, *large* if
it has more examples than the bound. Every proper part of either is a star.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import combinations
from operator import and_

from ..core.function_class import FunctionClass
from ..core.labels import Label, Point
from ..core.records import Record
from ..core.result import require
from ..encodings.bitsets import members
from ..encodings.branching_proofs import OrbitalStep
from .rowsets import everything, functions_by_label
from .symmetry import Permutation, orbital_cases, require_sets_kept

StarStep = tuple[tuple[int, ...], tuple[tuple[int, tuple[int, ...]], ...]]
"""Examples to branch on; and pairs of a number j and some examples of which at most j can join."""


@dataclass(frozen=True)
class NoLargerStar(Record):
    """A branch and bound that finds no star, or no hollow star, with more than ``size`` examples.

    A case has a sample, and candidates that may join it, as positions in ``examples``. The first
    are those of the ``orbital`` branching. Each of the ``steps`` takes the latest open case, opens
    one for each example that it branches on, and bounds how many of the other candidates can join.
    There are no steps if the number of points, or the rank of the sides, gives the bound.
    """

    size: int
    examples: tuple[tuple[Point, Label], ...] = ()
    orbital: tuple[OrbitalStep, ...] = ()
    steps: tuple[StarStep, ...] = ()


def require_no_larger_star(
    proof: NoLargerStar, F: FunctionClass, every_side: Sequence[int], hollow: bool
) -> None:
    """No star, or no hollow star, of ``every_side`` is large."""
    size, at, root = proof.size, functions_by_label(F), [everything(F)]
    require(type(size) is int and size >= 0, "the bound must be a whole number")
    if not proof.steps:
        points = max(len(F.points), 2 * hollow)
        least = min(points, _rank(everything(F), every_side) + hollow)
        return require(least <= size, "neither the points nor the rank give the bound")

    def may_be_part(sample: list[int]) -> bool:
        """Of a large one. That may be all of it."""
        return all(sample[1:]) and bool(sample[0] or (hollow and len(sample) - 1 > size))

    sides = [at(x).get(y, 0) for x, y in proof.examples]
    for side in set(every_side) - set(sides):
        require(not may_be_part(_joined(root, side)), "the proof leaves out an example")
    rows = set()
    for f in range(len(F)) if proof.orbital else ():
        rows.add(sum(1 << i for i, side in enumerate(sides) if side >> f & 1))

    def require_symmetry(moved: Permutation) -> None:
        require_sets_kept(rows, moved, "the class")

    cases = []
    for taken, banned in orbital_cases(proof.orbital, len(sides), require_symmetry):
        free = {i for i in range(len(sides)) if not (taken | banned) >> i & 1}
        cases.append((reduce(_joined, (sides[i] for i in members(taken)), root), free))
    for branches, limits in proof.steps:
        require(cases, "the proof goes on after its last case")
        sample, free = cases.pop()
        free = {i for i in free if may_be_part(_joined(sample, sides[i]))}
        for i in branches:
            require(i in free, "a step branches on an example that is no candidate")
            free = free - {i}
            cases.append((_joined(sample, sides[i]), free))
        if hollow and reduce(and_, (sides[i] for i in free), sample[0]):
            continue  # some function fits the sample, whichever of the others join
        for j, group in limits:
            for some in combinations([sides[i] for i in group], j + 1):
                require(not may_be_part(reduce(_joined, some, sample)), "more examples can join")
        joining = sum(j for j, _ in limits) + len(free.difference(*(group for _, group in limits)))
        # Each example that joins rules out a function that fits now, and a star keeps one more.
        joining = min(joining, sample[0].bit_count() - 1 + hollow)
        require(len(sample) - 1 + joining <= size, "a step does not bound its case")
    require(not cases, "the proof leaves a case open")


def _joined(sample: list[int], side: int) -> list[int]:
    """A sample with one more example.

    A sample is given as the functions that fit it and then, for each of its examples, those that
    differ from that one alone. So it is a star if none of these sets is empty.
    """
    return [*(functions & side for functions in sample), sample[0] & ~side]


def _rank(functions: int, sides: Sequence[int]) -> int:
    """The rank of the sides over the field of two elements, modulo the set of all functions.

    Those of a star are independent: on its centre and neighbours, each lacks one neighbour.
    """
    basis: list[int] = []
    for vector in (functions, *sides):
        for earlier in basis:
            vector = min(vector, vector ^ earlier)
        if vector:
            basis.append(vector)
    return len(basis) - 1
