"""Checking that few free centres cannot cover in l1 or l2, by the mean cost of their groups.

A requirement's cost to a centre is the sum of the p-th powers of their differences along its path.
A centre that serves a group keeps each cost within the limit, and so keeps their mean within it.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import combinations
from typing import NamedTuple

from ..core.labels import Label, Row
from ..core.numbers import Rational
from ..core.records import Record
from ..core.result import require
from ..core.roots import Scale
from ..core.tree import Signs
from ..encodings.branching_proofs import OrbitalStep
from .covering import Norm
from .symmetry import Permutation, orbital_cases


@dataclass(frozen=True)
class NoAssignment(Record):
    """A search that fails to share some *prefix requirements* among ``size`` centres.

    Each of the ``bundles`` has the positions of one of the ``requirements``, or of ``size + 1``,
    and gives a prefix requirement; see ``prefix_requirement``. The ``orbital`` branching says which
    of those the first centre is given and denied. Each of the ``steps`` then takes the latest open
    case, and names a prefix requirement and the centres that may yet be given it.
    """

    requirements: tuple[tuple[Row, Signs], ...]
    size: int
    bundles: tuple[tuple[int, ...], ...]
    orbital: tuple[OrbitalStep, ...]
    steps: tuple[tuple[int, tuple[int, ...]], ...]


class Prefix(NamedTuple):
    """Some centre's cost for these values at these nodes, plus ``spent``, is within the limit."""

    nodes: Sequence[Hashable]
    values: Sequence[Rational]
    spent: Rational = 0


def least_cost(
    nodes: Sequence[Sequence[Hashable]],
    values: Sequence[Sequence[Rational]],
    weights: Sequence[int],
    p: Norm,
) -> Rational:
    """The least weighted sum of the requirements' costs that any centre has, for p = 1 or 2.

    Requirement d has ``values[d]`` at ``nodes[d]``, and costs the sum of the p-th powers of the
    differences. The sum splits over the nodes, each best at a weighted median or mean.
    """
    at: dict[Hashable, list[tuple[int, Label]]] = {}
    for path, row, weight in zip(nodes, values, weights, strict=True):
        for node, y in zip(path, row, strict=True):
            at.setdefault(node, []).append((weight, y))
    total: Rational = 0
    for pairs in at.values():
        if p == 1:
            total += min(sum(w * abs(y - centre) for w, y in pairs) for _, centre in pairs)
        elif len(pairs) > 1:
            mass, moment = sum(w for w, _ in pairs), sum(w * y for w, y in pairs)
            total += sum(w * y * y for w, y in pairs) - Fraction(moment * moment, mass)
    return total


def _cost(group: Sequence[Prefix], p: Norm) -> Rational:
    nodes, values, spent = zip(*group)
    return least_cost(nodes, values, [1] * len(group), p) + sum(spent)


def prefix_requirement(bundle: Sequence[Prefix], p: Norm) -> Prefix:
    """What follows if one centre serves two of these requirements, as it must if they outnumber
    the centres.

    On the levels where all agree, the two cost the same. On the others, one of them costs at least
    half the least cost of a pair, which leaves that much less for the common levels.
    """
    if len(bundle) == 1:
        return bundle[0]
    levels = list(zip(*(zip(d.nodes, d.values) for d in bundle)))
    common = next((t for t, level in enumerate(levels) if len(set(level)) > 1), len(levels))
    spent = Fraction(min(_cost(pair, p) for pair in combinations(bundle, 2)), 2)
    return Prefix(bundle[0].nodes[:common], bundle[0].values[:common], spent)


def _shapes(items: Sequence[Prefix]) -> Counter[tuple[tuple[int, Rational], ...]]:
    """The values at each node where they differ, up to a shift and a reflection.

    Every group's least cost depends on these alone.
    """
    at: dict[Hashable, list[tuple[int, Rational]]] = {}
    for d, item in enumerate(items):
        for node, y in zip(item.nodes, item.values):
            at.setdefault(node, []).append((d, y))
    shifted = ([(d, y - cells[0][1]) for d, y in cells] for cells in at.values())
    return Counter(
        min(tuple(cells), tuple((d, -y) for d, y in cells))
        for cells in shifted
        if any(y for _, y in cells)
    )


def require_no_assignment(
    proof: NoAssignment, requirements: Sequence[Prefix], limit: Scale, p: Norm
) -> None:
    """No ``proof.size`` centres keep the cost of each of these requirements within ``limit``."""
    size = proof.size
    require(all(len(b) in (1, size + 1) for b in proof.bundles), "a bundle has the wrong size")
    items = [prefix_requirement([requirements[d] for d in b], p) for b in proof.bundles]
    shapes = _shapes(items)

    def require_symmetry(moved: Permutation) -> None:
        images = [items[d] for d in moved]
        same = all(a.spent == b.spent for a, b in zip(items, images))
        require(same and _shapes(images) == shapes, "a symmetry does not keep the costs")

    @cache
    def too_costly(*group: int) -> bool:
        return bool(_cost([items[d] for d in group], p) > len(group) * limit)

    nobody: tuple[tuple[int, ...], ...] = ((),) * size
    cases = [(*case, nobody) for case in orbital_cases(proof.orbital, len(items), require_symmetry)]
    for d, centres in proof.steps:
        require(cases, "the proof goes on after its last case")
        require(0 <= d < len(items) and set(centres) <= set(range(size)), "a step is out of range")
        taken, banned, groups = cases.pop()
        first = 1 if taken | banned else 0  # from here on, centres with no group are alike
        for c, group in enumerate(groups):
            denied = (taken if c else banned) >> d & 1
            if c in centres:
                cases.append((taken, banned, (*groups[:c], (*group, d), *groups[c + 1 :])))
            elif not denied and (group or () not in groups[first:c]):
                parts = [*(group[:k] for k in range(len(group), -1, -1)), *zip(group)]
                ruled_out = any(too_costly(*part, d) for part in parts)
                require(ruled_out, "the proof leaves out a centre that may serve a requirement")
    require(not cases, "the proof leaves a case open")
