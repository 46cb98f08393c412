"""Littlestone dimension for lists, for regression and under perturbations, each as a tree."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations, permutations
from math import comb
from typing import Any

from ...core.errors import brief
from ...core.labels import Label, Point
from ...core.numbers import Rational, whole_number
from ...core.run import ticking
from ...define.games.shapes import tree
from ...define.tables import require_sides

Nodes = Iterator[list[Any]]


@tree(
    claim="list_littlestone",
    latex=r"\operatorname{Ldim}^{\mathrm{list}}",
    symmetries=("points", "labels"),
    always_finite=True,
)
def list_littlestone_dimension(points: Sequence[Point], labels: Sequence[Label], k: int) -> Nodes:
    """The depth of a deepest shattered tree with k + 1 different labels at each node.

    It is finite just if a learner that predicts lists of k labels can bound its mistakes (Moran,
    Sharon, Tsubari and Yosebashvili, "List online classification").

    >>> list_littlestone_dimension(tt.classes.all_functions(2, 3), k=2)
    2
    """
    size = whole_number(k, "k", 1) + 1
    require_sides(len(points) * comb(len(labels), size) * size, "list_littlestone_dimension")
    for x in points:
        for ys in combinations(labels, size):
            yield [{x: y} for y in ys]


@tree(
    claim="scaled_littlestone",
    latex=r"\operatorname{Ldim}^{\mathrm{scaled}}",
    symmetries=("points", "flip"),
    always_finite=True,
)
def scaled_littlestone_dimension(points: Sequence[Point], labels: Sequence[Label]) -> Nodes:
    """The most, over shattered trees with two values at each node, of the least sum of their gaps.

    The sum is along a branch. This is the online dimension for the absolute loss (Attias, Hanneke,
    Kalavasis, Karbasi and Velegkas, "Optimal learners for realizable regression: PAC learning and
    online learning").

    >>> scaled_littlestone_dimension(tt.FunctionClass([[0, 0], [0, 1], [3, 0], [3, 2]]))
    4
    """
    if not all(isinstance(y, Rational) for y in labels):
        raise ValueError(
            f"scaled_littlestone_dimension needs numbers, but the labels are {brief(labels)}; "
            "give them values with F.map"
        )
    require_sides(len(points) * len(labels) ** 2, "scaled_littlestone_dimension")
    for x in points:
        for low, high in combinations(labels, 2):
            yield [({x: low}, high - low), ({x: high}, high - low)]


@tree(claim="robust_littlestone", latex=r"\operatorname{Ldim}^{\mathrm{rob}}", always_finite=True)
def robust_littlestone_dimension(
    points: Sequence[Point],
    labels: Sequence[Label],
    perturbations: Mapping[Point, Iterable[Point]] | None = None,
) -> Nodes:
    """The least mistake bound when the learner sees each point x only as some z in U(x).

    A node has two points whose sets meet, and a different label for each. A function is on a side
    if it has that label on all of U(x) (Ashkezari, "Robust online learning"). ``perturbations``
    maps x to U(x), which is {x} for a point that it leaves out.

    >>> near = {x: {max(x - 1, 0), x, min(x + 1, 6)} for x in range(7)}
    >>> robust_littlestone_dimension(tt.classes.thresholds(7), near)
    2
    """
    near = _perturbations(points, {} if perturbations is None else perturbations)
    sources: dict[Point, list[Point]] = {z: [] for z in points}
    for x in points:
        for z in near[x]:
            sources[z].append(x)
    position = {x: number for number, x in enumerate(points)}
    for x in ticking(points):
        for other in sorted({position[w] for z in near[x] for w in sources[z]}):
            pairs = combinations if other == position[x] else permutations
            for a, b in pairs(labels, 2) if other >= position[x] else ():
                yield [dict.fromkeys(near[x], a), dict.fromkeys(near[points[other]], b)]


def _perturbations(points: Sequence[Point], given: Any) -> dict[Point, set[Point]]:
    if not isinstance(given, Mapping) or not all(isinstance(U, Iterable) for U in given.values()):
        raise TypeError(f"perturbations is {brief(given)}; give a dict from points to sets of them")
    near = {x: {x} for x in points} | {x: set(U) for x, U in given.items()}
    if unknown := set(near).union(*near.values()).difference(points):
        raise ValueError(
            f"perturbations has {brief(unknown.pop())}, which is not a point of this class; "
            f"use only {brief(points)}"
        )
    return near
