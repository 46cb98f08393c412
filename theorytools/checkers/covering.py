"""The definition of a cover."""

import math
import operator
from collections.abc import Callable, Hashable, Iterable
from functools import cache
from typing import Any

from ..core.arguments import read_class, read_norm, read_on, require_numeric, require_total
from ..core.config import require_memory
from ..core.errors import brief
from ..core.function_class import FunctionClass
from ..core.labels import Label, Point, read_label
from ..core.numbers import rational
from ..core.records import Record
from ..core.roots import Scale, read_scale
from ..core.tree import Tree
from .rowsets import everything, functions_by_label

On = Tree | tuple[Point, ...] | int
"""A tree, a sample, or the size of the worst one."""
Norm = int | float
"""The p of an l_p norm: a whole number, or ``math.inf``."""
Standing = Iterable[tuple[Tree, int]]
"""Part of the way down a path: the rest of each covering tree, and how it has done so far."""


def is_cover(F: FunctionClass, on: Any, cover: Any, scale: Any = 0, p: Any = math.inf) -> bool:
    """Whether each f is, on each path, within ``scale`` of some member of ``cover``.

    This is Sridharan's Definition 26. On a ``Tree`` the members are trees of its depth; on a
    sample they are rows with a value for each of its places. At scale 0 the values may be any
    labels. The witness of a covering number may stand for its ``cover``.

    >>> F = tt.FunctionClass(["00", "01", "11"])
    >>> is_cover(F, [0, 1], [(0, "1/2"), (1, 1)], "1/2"), is_cover(F, [0, 1], [(0, 0), (1, 1)])
    (True, False)
    """
    F, on, scale, p = read_class(F), read_on(on), read_scale(scale), read_norm(p)
    if isinstance(on, int):
        raise TypeError(f"on is {on}, but is_cover needs a Tree or a list of points")
    require_total(F, "is_cover")
    if scale != 0:
        require_numeric(F, "is_cover")
    z = as_tree(on)
    for point in z.image:
        F.column(point)
    members = getattr(cover, "cover", None) if isinstance(cover, Record) else cover
    if not isinstance(members, Iterable):
        raise TypeError(f"cover is {brief(cover)}; give a list, or a witness that has its cover")
    trees = [_member(member, z.depth) for member in members]
    if scale == 0 or p == math.inf:
        return _covers_uniformly(F, z, trees, scale)
    # In whole multiples of one unit, the sums need no fractions.
    trees = [v.map(lambda y: rational(y, "a value of the cover")) for v in trees]
    unit = math.lcm(*(y.denominator for y in {*F.labels}.union(*(v.image for v in trees))))
    trees, traces = [v.map(lambda y: int(y * unit)) for v in trees], unit * F.restrict(z.image)
    allowed = distance_limit(scale * unit, p, z.depth)
    return all(
        _covers_in_sum(dict(zip(traces.points, f)), z, trees, allowed, int(p)) for f in traces
    )


def distance_limit(scale: Scale, p: Norm, depth: int) -> int:
    """The largest integer sum of ``depth`` p-th powers, or maximum, whose norm is within scale."""
    if p == math.inf:
        return math.floor(scale)
    require_memory(4096 * int(p), f"exact distances with p = {p}")
    return math.floor(scale ** int(p) * depth)


def as_tree(on: Tree | Iterable[Point]) -> Tree:
    """A tree as it is, and a sample as the tree that has it along every path."""
    return on if isinstance(on, Tree) else Tree.constant(on)


def _member(member: object, depth: int) -> Tree:
    if not isinstance(member, Tree | Iterable):
        raise TypeError(f"cover has {brief(member)}; give a list of trees, or of rows on a sample")
    tree = as_tree(member)
    if tree.depth != depth:
        raise ValueError(f"cover has a member of depth {tree.depth}; give each the depth {depth}")
    return tree


def _covers_uniformly(F: FunctionClass, z: Tree, trees: list[Tree], scale: Scale) -> bool:
    """Each covering tree carries the set of the functions that it has stayed close to."""
    by_label = functions_by_label(F)

    @cache
    def near(point: Point, kind: str, value: Label) -> int:
        """``kind`` keeps a float apart from its binary value, since it stands for its decimal."""
        if scale == 0:
            return by_label(point).get(read_label(value), 0)
        centre = rational(value, "a value of the cover")
        return sum(rows for y, rows in by_label(point).items() if abs(y - centre) <= scale)

    def step(point: Point, standing: Standing) -> Standing | None:
        after = [(v, close & near(point, type(v.root).__name__, v.root)) for v, close in standing]
        covered = 0
        for _, close in after:
            covered |= close
        return [pair for pair in after if pair[1]] if covered == everything(F) else None

    if not len(F):
        return True
    return _on_every_path(z, [(v, everything(F)) for v in trees], step, operator.or_)


def _covers_in_sum(f: dict[Point, int], z: Tree, trees: list[Tree], allowed: int, p: int) -> bool:
    """Each covering tree carries its sum of p-th powers of distances from f."""

    def step(point: Point, standing: Standing) -> Standing | None:
        y = f[point]
        after = [(v, spent + abs(y - v.root) ** p) for v, spent in standing]
        return [pair for pair in after if pair[1] <= allowed] or None

    return _on_every_path(z, [(v, 0) for v in trees], step, min)


def _on_every_path(
    z: Tree,
    start: list[tuple[Tree, int]],
    step: Callable[[Point, Standing], Standing | None],
    better: Callable[[int, int], int],
) -> bool:
    """Whether ``step`` never gives None. Paths that reach the same standing go on as one.

    Two covering trees whose rests are equal go on as one too, with the ``better`` record.
    """
    level: list[tuple[Tree, Standing]] = [(z, start)]
    for _ in range(z.depth):
        below: dict[Hashable, tuple[Tree, Standing]] = {}
        for node, standing in level:
            if (after := step(node.root, standing)) is None:
                return False
            for side in ("left", "right") if node.depth > 1 else ():
                merged: dict[int, tuple[Tree, int]] = {}
                for v, record in after:
                    rest = getattr(v, side)
                    known = merged.get(id(rest))
                    merged[id(rest)] = rest, record if known is None else better(known[1], record)
                child = getattr(node, side)
                key = id(child), frozenset((name, pair[1]) for name, pair in merged.items())
                below[key] = child, list(merged.values())
        level = list(below.values())
    return bool(start)
