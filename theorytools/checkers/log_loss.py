"""Checking Shtarkov sums: a tree of points from below, and a table of bounds from above."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import Any

from ..core.function_class import FunctionClass
from ..core.labels import Point
from ..core.mistake_tree import MistakeTree
from ..core.numbers import Rational
from ..core.records import Record
from ..core.result import Proved, Result, require
from ..core.trampoline import Steps, trampoline
from ..model.forecasters import read_forecasts

Likelihoods = tuple[Rational, ...]
Bounds = Mapping[tuple[int | tuple[Point, ...], Likelihoods], Rational]
"""For the rounds or the points to come, and likelihoods whose greatest is 1: a bound on the sum."""


@dataclass(frozen=True)
class ShtarkovTree(Record):
    """The point to show after each history of outcomes. A missing edge counts for 0."""

    tree: MistakeTree


def check_shtarkov_sum(result: Result[Any], F: FunctionClass, rounds: Any, order: Any) -> Proved:
    forecasts, setting = read_forecasts(F, rounds, order)
    chances = dict(zip(F.labels, forecasts))
    at = {x: [chances[y] for y in column] for x, column in zip(F.points, zip(*F))}
    outcomes, start, horizon = range(len(forecasts[0])), (1,) * len(F), setting.rounds or 0

    def after(likelihoods: Likelihoods, x: Point, y: int) -> tuple[Rational, Likelihoods]:
        grown = [w * forecast[y] for w, forecast in zip(likelihoods, at[x], strict=True)]
        top = max(grown)
        return top, tuple(Fraction(w, top or 1) for w in grown)

    shown = dict(enumerate(setting.sequence or ()))

    def tree_sum(position: tuple[MistakeTree, Likelihoods, int]) -> Steps:
        node, likelihoods, t = position
        if not node.children:  # the likeliest function alone adds up to 1, however it goes on
            return 1
        require(t < horizon and node.children.keys() <= set(outcomes), "the tree is not of plays")
        require(setting.adaptive or shown.setdefault(t, node.point) == node.point, "it adapts")
        total = 0
        for y, child in node.children.items():
            top, onward = after(likelihoods, node.point, y)
            total += top * (yield child, onward, t + 1) if top else 0
        return total

    lower = upper = None
    if result.witness is not None:
        lower = trampoline(tree_sum, (result.witness.tree, start, 0))
    if result.proof is not None:
        bounds: Bounds = result.proof
        for (stage, likelihoods), bound in bounds.items():
            require(stage and isinstance(bound, int | Fraction), "a bound is malformed")
            points, later = (
                (F.points, stage - 1) if isinstance(stage, int) else (stage[:1], stage[1:])
            )
            for x in points:
                steps = (after(likelihoods, x, y) for y in outcomes)
                total = sum(top * (bounds[later, w] if later else 1) for top, w in steps if top)
                require(total <= bound, "a bound does not follow from those after it")
        stages: Any = [horizon if setting.sequence is None else setting.sequence]
        if setting.announced:
            stages = product(F.points, repeat=horizon)
        upper = max(bounds[stage, start] for stage in stages) if horizon else 1
    return Proved(lower, upper)


def check_log_loss_regret(result: Result[Any], F: FunctionClass, rounds: Any, order: Any) -> Proved:
    """The stated value must be the logarithm of the proved sum, as sympy writes it."""
    import sympy

    sums = check_shtarkov_sum(result, F, rounds, order)
    for total in sums:
        if total is not None:
            logarithm = sympy.log(sympy.Rational(total))
            require(result.lower == logarithm == result.upper, "the value is not the sum's log")
    return Proved(*(None if total is None else result.lower for total in sums))
