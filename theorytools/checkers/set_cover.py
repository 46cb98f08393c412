"""Checking a lower bound on a proper cover, by branch and bound with Lagrangian bounds.

Each function serves a set of requirements. The maximal ones among those sets are numbered in
falling order, as Python integers.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from ..core.labels import Row
from ..core.records import Record
from ..core.result import require
from ..core.tree import Signs
from ..encodings.bitsets import members
from ..encodings.branching_proofs import OrbitalStep
from .symmetry import Permutation, orbital_cases, require_sets_kept

CoverStep = tuple[tuple[tuple[int, int], ...], int | None]
"""Pairs of an uncovered requirement and its weight, and a set to branch on, or None."""


@dataclass(frozen=True)
class NoSetCover(Record):
    """A branch and bound that finds no ``size`` functions to serve the requirements.

    A case has some sets taken and some banned, and the first are those of the ``orbital``
    branching. Each of the ``steps`` takes the latest open case, and has weights in ``unit``-ths.
    If their bound does not close the case, the step splits it on a set, or goes on with it.
    """

    requirements: tuple[tuple[Row, Signs], ...]
    size: int
    unit: int
    orbital: tuple[OrbitalStep, ...]
    steps: tuple[CoverStep, ...]


def require_no_set_cover(proof: NoSetCover, sets: Sequence[int], count: int) -> None:
    """No ``proof.size`` of these sets hold all of the ``count`` requirements."""
    unit, everything = proof.unit, (1 << len(sets)) - 1
    require(type(unit) is int and unit > 0, "the unit must be a positive integer")
    holders = [[j for j, held in enumerate(sets) if held >> d & 1] for d in range(count)]
    rows = [sum(1 << j for j in row) for row in holders]

    def require_symmetry(moved: Permutation) -> None:
        require_sets_kept(set(rows), moved, "the requirements")

    cases = orbital_cases(proof.orbital, len(sets), require_symmetry)
    for weights, branch in proof.steps:
        require(cases, "the proof goes on after its last case")
        taken, banned = cases.pop()
        # The sets that a cover adds number at least the total weight plus their reduced costs.
        slack, costs = (proof.size - taken.bit_count()) * unit, [unit] * len(sets)
        for d, weight in weights:
            require(type(weight) is int and weight >= 0, "a weight must be a whole number")
            require(0 <= d < count and not rows[d] & taken, "a weight is on nothing left to cover")
            slack -= weight
            for j in holders[d]:
                costs[j] -= weight
        free = list(members(everything & ~taken & ~banned))
        slack -= sum(min(costs[j], 0) for j in free)
        if slack < 0:
            continue
        # The other choice for each of these sets would cost more than the slack.
        taken |= sum(1 << j for j in free if -costs[j] > slack)
        banned |= sum(1 << j for j in free if costs[j] > slack)
        if branch is None:
            cases.append((taken, banned))
        else:
            require(0 <= branch < len(sets), "a step splits on a set that does not exist")
            cases += [(taken, banned | 1 << branch), (taken | 1 << branch, banned)]
    require(not cases, "the proof leaves a case open")
