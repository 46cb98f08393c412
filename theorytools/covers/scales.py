"""The scales at which a covering or a packing number can change."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from ..core.config import require_memory
from ..core.function_class import FunctionClass
from ..core.labels import Point
from ..core.roots import Scale, root
from ..core.run import Run
from ..core.tree import Tree
from .covering.conflict_graph import Layout
from .paths import View


class Unlisted(NamedTuple):
    """Breakpoints that are too many to list, for a value that is constant from ``top`` on.

    With ``denominator``, each is ``unit`` times a fraction whose denominator is at most that.
    """

    top: int | Fraction
    unit: Fraction = Fraction(1)
    denominator: int | None = None


def distance_scales(
    run: Run[Any], F: FunctionClass, on: Tree | Sequence[Point] | int, p: int | float
) -> list[Scale]:
    """Every distance between two functions on a path. If ``on`` is a size, on any path."""
    view = View(F, F.points if isinstance(on, int) else on)
    depth, found = on if isinstance(on, int) else view.depth, {0}

    def note(distances: Iterable[int]) -> None:
        run.tick()
        found.update(distances)
        require_memory(300 * len(found), "the distances between these functions")

    if p == math.inf:
        for column in view.values.T:
            values = set(column.tolist())
            for y in values:
                note(abs(y - other) for other in values)
        return [view.scale_of(distance, p) for distance in found]
    if not isinstance(on, int):
        for _, columns in view.distinct_paths(run, p):
            for block in view.distance_blocks(run, columns, p, view.distinct_on(columns)):
                note(block.ravel().tolist())
    else:
        profiles: set[frozenset[int]] = set()
        for row in view.values:
            run.tick()
            profiles.update(map(frozenset, abs(view.values - row).tolist()))
        for gaps in profiles:
            sums = {0}
            for _ in range(depth):
                run.tick()
                require_memory(100 * len(sums) * len(gaps), "the distances on all paths")
                sums = {total + gap ** int(p) for total in sums for gap in gaps}
            note(sums)
    scales, below = [], max(depth, 1) * view.denominator ** int(p)
    for distance in found:
        run.tick()
        scales.append(root(Fraction(distance, below), int(p)))
    return scales


def cover_scales(
    run: Run[Any],
    F: FunctionClass,
    on: Tree | Sequence[Point] | int,
    p: int | float,
    proper: bool,
    constant: bool,
) -> list[Scale] | Unlisted:
    """The scales at which a covering number can change. ``constant`` means on samples.

    A proper cover changes only at a distance between two functions, and a free one in the sup norm
    at half of one. In l1 the breakpoints are fractions of bounded denominator; in l2, algebraic.
    """
    if proper:
        return distance_scales(run, F, on, p)
    if p == math.inf:
        return [scale * Fraction(1, 2) for scale in distance_scales(run, F, on, p)]
    view = View(F, F.points if isinstance(on, int) else on)
    depth = on if isinstance(on, int) else view.depth
    if len(view) < 2 or not depth:
        return []
    spread = max((view.values.max(axis=0) - view.values.min(axis=0)).tolist())
    top = Fraction(spread, 2 * view.denominator)
    if p == 2:
        return Unlisted(top)
    # A group's least largest cost is a vertex of a linear program in the centre and that cost.
    # Its rows have depth + 1 entries, all 1 or -1, so Hadamard's inequality bounds a determinant.
    if constant or isinstance(on, int):
        if not constant:
            require_memory(1 << min(depth, 99), f"the trees of depth {depth}")
        nodes = depth if constant else (1 << depth) - 1
    else:
        nodes = len(Layout(run, view).children)
    bound = math.isqrt((depth + 1) ** (nodes + 1))
    return Unlisted(top, Fraction(1, depth * view.denominator), bound)
