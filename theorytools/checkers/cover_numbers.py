"""Checking covering numbers: a cover for the upper side, and several kinds of proof for the lower.

Every proof lists some requirements, and shows that a smaller cover cannot serve even those.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import combinations
from typing import Any

import numpy as np

from ..core.function_class import FunctionClass
from ..core.labels import Label, Point, Row, read_label
from ..core.records import Record
from ..core.result import Proved, Result, require
from ..core.roots import Scale
from ..core.tree import Signs, Tree
from ..encodings.bitsets import as_set
from ..encodings.covering import Assignment, Option, heaviest, maximal, selection, situations
from .covering import Norm, On, as_tree, is_cover
from .lrat import require_refutation
from .mean_costs import NoAssignment, Prefix, least_cost, require_no_assignment
from .set_cover import NoSetCover, require_no_set_cover
from .symmetry import require_graph_symmetry

Requirement = tuple[Row, Signs]
"""A function and a path. Some member of a cover must be close to that function on that path."""


@dataclass(frozen=True)
class WorstCover(Record):
    """The worst tree or sample that was found, and the least cover that was found on it."""

    on: Tree | tuple[Point, ...]
    cover: tuple[Tree | Row, ...] | None


@dataclass(frozen=True)
class ConflictingRequirements(Record):
    """A clique in the conflict graph: no centre serves two. On one path this is a packing."""

    requirements: tuple[Requirement, ...]


@dataclass(frozen=True)
class WeightedRequirements(Record):
    """The dual of the fractional cover.

    A cover's size is at least the total weight over the most weight that one centre can serve.
    """

    requirements: tuple[Requirement, ...]
    weights: tuple[int, ...]


@dataclass(frozen=True)
class NoSmallCover(Record):
    """An LRAT proof that ``size`` centres cannot serve the requirements.

    ``apart`` has the positions of requirements of which no centre serves two. Each of ``conflicts``
    pairs positions with weights under which the mean cost of any centre is too high, so that no
    centre serves them all. In l1 the weights are Farkas multipliers. In place of those there may be
    ``symmetries``: permutations of the positions that keep the conflict graph, and ``apart``.
    """

    requirements: tuple[Requirement, ...]
    size: int
    refutation: str
    apart: tuple[int, ...] = ()
    conflicts: tuple[tuple[tuple[int, int], ...], ...] = ()
    symmetries: tuple[tuple[int, ...], ...] = ()


LowerProof = (
    ConflictingRequirements | WeightedRequirements | NoSmallCover | NoAssignment | NoSetCover
)


def check_sequential_covering_number(
    result: Result[int], F: FunctionClass, on: On, scale: Scale, p: Norm, proper: bool
) -> Proved:
    cover, worst = result.witness, isinstance(on, int)
    if isinstance(on, int):
        if cover is None:
            return Proved()
        require(isinstance(cover, WorstCover), "the witness must be a WorstCover")
        require(as_tree(cover.on).depth == on, f"the witness's tree must have depth {on}")
        on, cover = cover.on, cover.cover
    z = as_tree(on)
    if cover is not None:
        require(is_cover(F, z, cover, scale, p), "the witness is not a cover")
        if proper:
            require(set(map(as_tree, cover)) <= set(F.project(z)), "the cover is not proper")
    lower = None if result.proof is None else _fewest(result.proof, F, z, scale, p, proper)
    # A cover of one tree says nothing about the worst tree, but a lower bound on one tree does.
    return Proved(lower, None if worst or cover is None else len(cover))


def check_covering_number(result: Result[int], on: On, **arguments: Any) -> Proved:
    if isinstance(result.witness, WorstCover):
        require(not isinstance(result.witness.on, Tree), "the witness must be on a sample")
    return check_sequential_covering_number(result, on=on, **arguments)


def _fewest(
    proof: LowerProof,
    F: FunctionClass,
    z: Tree,
    scale: Scale,
    p: Norm,
    proper: bool,
) -> int:
    """The lower bound that a proof gives."""
    require(isinstance(proof, LowerProof), "unknown proof")
    require(
        all(f in F for f, _ in proof.requirements), "a requirement's function is not in the class"
    )
    signs = [tuple(path) for _, path in proof.requirements]
    require(all(len(path) == z.depth for path in signs), "a path must have a sign per level")
    columns = [[F.column(x) for x in z.along(path)] for path in signs]
    values = [[read_label(f[c]) for c in path] for (f, _), path in zip(proof.requirements, columns)]
    count = len(values)
    if scale == 0:
        p = math.inf  # at scale 0 all the norms agree

    def within(these: Sequence[Label], those: Sequence[Label], radius: Scale) -> bool:
        gaps = [abs(a - b) for a, b in zip(these, those)]
        if p == math.inf:
            return all(gap <= radius for gap in gaps)
        return bool(sum(gap**p for gap in gaps) <= z.depth * radius ** int(p))

    def in_conflict(d: int, e: int) -> bool:
        """By the triangle inequality on the nodes that the two paths share."""
        shared = next((t + 1 for t in range(z.depth) if signs[d][t] != signs[e][t]), z.depth)
        return not within(values[d][:shared], values[e][:shared], 2 * scale)

    serves = maximal(_served(F, columns, values, z.depth, scale, p)) if proper else []
    if isinstance(proof, ConflictingRequirements):
        if proper:
            require(all(s.bit_count() <= 1 for s in serves), "a function serves two requirements")
        else:
            pairs = combinations(range(count), 2)
            require(all(in_conflict(d, e) for d, e in pairs), "a centre serves two requirements")
        return count
    if isinstance(proof, WeightedRequirements):
        require(len(proof.weights) == count and _positive(proof.weights), "wrong weights")
        width = 2 * scale if p == math.inf else z.depth * (2 * scale) ** int(p)
        whole: list[list[Option]] = [[([], served) for served in serves]]
        choices = whole if proper else situations(signs, values, width, p)
        return math.ceil(Fraction(sum(proof.weights), heaviest(list(choices), proof.weights)))
    require(type(proof.size) is int and 0 <= proof.size < count, "the refuted size is out of range")
    if isinstance(proof, NoAssignment):  # what free centres cannot do, proper ones cannot
        paths = [Prefix([s[:t] for t in range(z.depth)], row) for s, row in zip(signs, values)]
        require(p in (1, 2), "mean costs prove nothing in this norm")
        require_no_assignment(proof, paths, z.depth * scale ** int(p), p)
        return proof.size + 1
    if isinstance(proof, NoSetCover):
        require(proper, "a set cover proves nothing about free centres")
        require_no_set_cover(proof, serves, count)
        return proof.size + 1
    if proper:
        require_refutation(selection(serves, count, proof.size)[0], proof.refutation)
        return proof.size + 1
    graph = [sum(in_conflict(d, e) << e for e in range(count)) for d in range(count)]
    require(set(proof.apart) <= set(range(count)), "a position is not that of a requirement")
    require(all(graph[d] >> e & 1 for d, e in combinations(proof.apart, 2)), "not apart")
    for moved in proof.symmetries:
        require_graph_symmetry(graph, moved)
        require({moved[d] for d in proof.apart} == set(proof.apart), "a symmetry moves the clique")
        require(not proof.conflicts, "a symmetry of the graph need not keep the larger conflicts")
    assignment = Assignment(graph, proof.apart, proof.size, symmetries=proof.symmetries)
    for conflict in proof.conflicts:
        group, weights = zip(*conflict)
        require(p in (1, 2) and _positive(weights), "a conflict has wrong weights")
        nodes = [[signs[d][:t] for t in range(z.depth)] for d in group]
        cost = least_cost(nodes, [values[d] for d in group], weights, p)
        # A centre that served them all would cost at most depth * scale^p on each.
        require(cost > sum(weights) * z.depth * scale ** int(p), "a centre serves a whole conflict")
        assignment.forbid(group)
    require_refutation(assignment.formula, proof.refutation)
    return proof.size + 1


def _served(
    F: FunctionClass,
    columns: list[list[int]],
    values: list[list[Label]],
    depth: int,
    scale: Scale,
    p: Norm,
) -> Iterator[int]:
    """For each function, the requirements that it serves. Costs are in whole units."""
    require(not F.is_partial, "the class is partial")
    unit, power = math.lcm(*(y.denominator for y in F.labels)), 1 if p == math.inf else int(p)
    whole = [int(y * unit) for y in F.labels]
    fits = (2 * max(map(abs, whole), default=0)) ** power * max(depth, 1) < 1 << 63
    labels = np.array(whole, np.int64 if fits else object)
    wanted = np.array([[int(y * unit) for y in row] for row in values], labels.dtype)
    places = np.array(columns, np.intp).reshape(len(columns), depth)
    limit = scale if p == math.inf else depth * scale**power
    is_close = cache(lambda cost: bool(Fraction(cost, unit**power) <= limit))
    for codes in F.codes:
        gaps = abs(labels[codes[places]] - wanted.reshape(places.shape))
        costs = gaps.max(axis=1, initial=0) if p == math.inf else (gaps**power).sum(axis=1)
        yield as_set(list(map(is_close, costs.tolist())))


def _positive(weights: Sequence[int]) -> bool:
    return all(type(weight) is int and weight > 0 for weight in weights)
