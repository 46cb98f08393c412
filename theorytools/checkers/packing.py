"""Packings, weak and strong (Sridharan, Definitions 27 and 28)."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import accumulate, combinations, combinations_with_replacement
from typing import Any

from ..core.arguments import read_class, read_norm, read_on, require_numeric, require_total
from ..core.errors import brief
from ..core.function_class import FunctionClass
from ..core.labels import Point, Row, read_label
from ..core.numbers import common_denominator
from ..core.records import Record
from ..core.result import Proved, Result, require
from ..core.roots import Scale, integer_root, read_scale
from ..core.tree import Signs, Tree
from ..encodings.bitsets import members
from ..encodings.branching_proofs import LagrangianProof
from ..encodings.packing_trees import PackingTrees
from .covering import Norm, On, as_tree, distance_limit
from .lagrangian_bound import Options
from .lrat import require_refutation
from .rowsets import functions_by_label

Sample = tuple[Point, ...]


@dataclass(frozen=True)
class Packing(Record):
    """Functions that are separated on a tree or a sample.

    On a tree, ``paths[i]`` has the signs of a path on which ``functions[i]`` is far from all the
    others; in a strong packing they are all one path. On a sample there are no ``paths``.
    """

    on: Tree | Sample
    functions: tuple[Row, ...]
    paths: tuple[Signs, ...] = ()

    def __len__(self) -> int:
        return len(self.functions)


@dataclass(frozen=True)
class PackingCase(Record):
    """Evidence that few functions can each have one of some paths to itself.

    ``paths`` lists their points. An option ``(i, j)`` gives path j to the i-th function of the
    class restricted to those points, and so blocks the functions that are close to it there.
    """

    paths: tuple[Sample, ...]
    options: tuple[tuple[int, int], ...]
    proof: LagrangianProof


@dataclass(frozen=True)
class PackingProof(Record):
    """Evidence that no packing is larger than ``bound``.

    A weak packing has one of the ``cases`` for the whole tree, and a strong one has one for each
    path with more than ``bound`` traces. Over all trees, ``overall`` may take their place: a case
    for the sup norm on all the points. The last resort for weak packings is the LRAT proof
    ``refutation``.
    """

    bound: int
    cases: tuple[PackingCase, ...] = ()
    overall: PackingCase | None = None
    refutation: str | None = None


def closeness(F: FunctionClass, scale: Scale, p: Norm) -> Callable[[Sample], list[int]]:
    """A lookup from a path's points to the set of the functions within ``scale`` of each one."""
    numerators, denominator = common_denominator(F.labels)
    integer, by_label = dict(zip(F.labels, numerators)), functions_by_label(F)
    rows = [[integer[y] for y in f] for f in F]

    @cache
    def within(x: Point, radius: int) -> dict[int, int]:
        values, below = [integer[y] for y in by_label(x)], [0, *accumulate(by_label(x).values())]
        return {
            y: below[bisect_right(values, y + radius)] - below[bisect_left(values, y - radius)]
            for y in values
        }

    def close_on(path: Sample) -> list[int]:
        limit = distance_limit(scale * denominator, p, len(path))
        radius = limit if p == math.inf or not limit else integer_root(limit, int(p))
        columns, found = [F.column(x) for x in path], []
        tables = [within(x, radius) for x in path]
        for f in rows:
            close = (1 << len(rows)) - 1
            for table, c in zip(tables, columns):
                close &= table[f[c]]
            for g in members(close) if p != math.inf else ():
                if sum(abs(f[c] - rows[g][c]) ** p for c in columns) > limit:
                    close ^= 1 << g
            found.append(close)
        return found

    return close_on


def path_key(F: FunctionClass, path: Iterable[Point], p: Norm) -> tuple[int, ...]:
    """All that distances depend on: a path's multiset of points, or in the sup norm their set."""
    columns = [F.column(x) for x in path]
    return tuple(sorted(set(columns) if p == math.inf else columns))


def _paths(F: FunctionClass, z: Tree, p: Norm) -> Iterator[Sample]:
    """The points on each path, once for each ``path_key``."""
    seen = set()
    pending: list[tuple[Tree, Sample]] = [(z, ())]
    while pending:
        node, path = pending.pop()
        if (state := (id(node), path_key(F, path, p))) not in seen:
            seen.add(state)
            if node.depth:
                pending += [(child, (*path, node.root)) for child in (node.right, node.left)]
            else:
                yield path


def distinct_points(F: FunctionClass) -> Sample:
    """The points whose columns repeat no earlier one."""
    return F.dual().names or ()


def all_samples(F: FunctionClass, size: int, p: Norm) -> Iterator[Sample]:
    """Samples among which, at any scale, is a worst one of this size."""
    points = distinct_points(F)
    if p == math.inf:
        return combinations(points, min(size, len(points)))
    return combinations_with_replacement(points, size)


def is_packing(
    F: FunctionClass, on: Any, packing: Any, scale: Any = 0, p: Any = math.inf, strong: bool = False
) -> bool:
    """Whether these functions of F are more than ``scale`` apart on a tree or a sample.

    On a tree each needs a path on which all the others are that far from it, and with ``strong``
    one path must serve them all. ``packing`` lists rows of F, and then every path is tried, or it
    is a ``Packing``, which names its paths.

    >>> F, z = tt.classes.leaf_class(3), tt.classes.leaf_tree(3)
    >>> is_packing(F, z, list(F), "1/2"), is_packing(F, z, list(F), "1/2", strong=True)
    (True, False)
    """
    F, on, scale, p = read_class(F), read_on(on), read_scale(scale), read_norm(p)
    if isinstance(on, int):
        raise TypeError(f"on is {on}, but is_packing needs a Tree or a list of points")
    require_total(F, "is_packing")
    require_numeric(F, "is_packing")
    z = as_tree(on)
    for point in z.image:
        F.column(point)
    rows, signs = (
        (packing.functions, packing.paths) if isinstance(packing, Packing) else (packing, ())
    )
    rows = _rows(F, rows)
    if len(set(rows)) < len(rows) or not all(f in F for f in rows):
        return False
    if not rows:
        return True
    close_on = cache(closeness(FunctionClass(rows, F.points, labels=F.labels), scale, p))
    if signs:
        shared = not strong or len(set(signs)) == 1
        own = all(close_on(z.along(path))[f] == 1 << f for f, path in enumerate(signs))
        return len(signs) == len(rows) and shared and own
    waiting = set(range(len(rows)))
    for path in _paths(F, z, p):
        alone = {f for f, close in enumerate(close_on(path)) if close == 1 << f}
        if waiting <= alone:
            return True
        if not strong:
            waiting -= alone
    return False


def _rows(F: FunctionClass, packing: Any) -> list[Row]:
    remedy = f"give a list of functions, each a row of {len(F.points)} values"
    if not isinstance(packing, Iterable):
        raise TypeError(f"packing is {brief(packing)}; {remedy}")
    rows = [tuple(map(read_label, f)) if isinstance(f, Iterable) else f for f in packing]
    for f in rows:
        if not isinstance(f, tuple) or len(f) != len(F.points):
            raise ValueError(f"packing has {brief(f)}; {remedy}")
    return rows


def require_place(found: Tree | Sample, on: On) -> None:
    """A witness must be on the given tree or sample, or on one of the given size."""
    if isinstance(on, int):
        require(as_tree(found).depth == on, f"the witness is not on {on} rounds")
    else:
        require(as_tree(found) == as_tree(on), "the witness is on another tree or sample")


def _require_few(
    F: FunctionClass,
    paths: Sequence[Sample],
    scale: Scale,
    p: Norm,
    bound: int,
    case: PackingCase | None,
) -> None:
    """No more than ``bound`` functions can each have one of these paths to itself."""
    traces = F.restrict(x for path in paths for x in path)
    if len(traces) <= bound:
        return
    require(case is not None, f"the proof has no case for the path {brief(paths[0])}")
    assert case is not None
    close_on = closeness(traces, scale, p)
    close = cache(close_on)
    owners = [f for f, _ in case.options]
    require(all(0 <= f < len(traces) for f in owners), "an option is not of a function")
    blocked = [close(case.paths[path])[f] for f, path in case.options]
    offered: dict[int, list[int]] = {}
    for f, blocks in zip(owners, blocked):
        offered.setdefault(f, []).append(blocks)
    # Any packing can trade each function's path for a listed option that blocks no more.
    for path in paths:
        for f, blocks in enumerate(close(path)):
            better = any(not other & ~blocks for other in offered.get(f, ()))
            require(better, "a function has a path that is better than its options")
    Options(owners, blocked).require_at_most(bound, case.proof)


def packing_trees(
    F: FunctionClass, depth: int, scale: Scale, p: Norm, tick: Callable[[], object] = lambda: None
) -> PackingTrees:
    """The formula for weak packings of F, whose columns are its ``distinct_points``."""
    table, denominator = F.restrict(distinct_points(F)).integer_table()
    limit = distance_limit(scale * denominator, p, depth)
    return PackingTrees(table.tolist(), depth, p, limit, tick)


def _upper(
    F: FunctionClass, on: On, scale: Scale, p: Norm, strong: bool, proof: PackingProof
) -> int:
    bound, paths = proof.bound, None
    require(type(bound) is int, "the bound must be a whole number")
    if len(F) <= bound:
        return bound
    if proof.overall is not None:  # no norm on any path is above the sup norm on all the points
        _require_few(F, [F.points], scale, math.inf, bound, proof.overall)
    elif not isinstance(on, int):
        paths = _paths(F, as_tree(on), p)
    elif strong or on <= 1:
        # Only one path counts, and a path is a sample.
        paths = all_samples(F, on, p)
    else:
        trees = packing_trees(F, on, scale, p)
        trees.formula.at_least(bound + 1, trees.chosen.values())
        require_refutation(trees.formula, proof.refutation)
    if paths is not None and (strong or isinstance(on, int)):
        cases = {path_key(F, case.paths[0], p): case for case in proof.cases}
        for path in paths:
            _require_few(F, [path], scale, p, bound, cases.get(path_key(F, path, p)))
    elif paths is not None:
        _require_few(F, list(paths), scale, p, bound, next(iter(proof.cases), None))
    return bound


def _check(
    result: Result[int], F: FunctionClass, on: On, scale: Scale, p: Norm, strong: bool
) -> Proved:
    require_total(F, result.quantity)
    require_numeric(F, result.quantity)
    packing, proof = result.witness, result.proof
    if packing is not None:
        require_place(packing.on, on)
        separated = is_packing(F, packing.on, packing, scale, p, strong)
        require(separated, "the witness is not a packing of this class")
    return Proved(
        None if packing is None else len(packing.functions),
        None if proof is None else _upper(F, on, scale, p, strong, proof),
    )


check_weak_packing_number = partial(_check, strong=False)
check_strong_packing_number = partial(_check, strong=True)


def check_packing_number(result: Result[int], **arguments: Any) -> Proved:
    on = getattr(result.witness, "on", ())
    require(not isinstance(on, Tree), "the witness must be on a sample")
    return _check(result, strong=True, **arguments)
