"""Which encoding each quantity has in an unknown table."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import combinations, islice, permutations, product
from typing import Any

import numpy as np

from ...checkers.patterns import contains
from ...core.function_class import FunctionClass
from ...core.labels import Label
from ...core.quantities import Quantity
from ...core.roots import read_scale
from ...encodings.table_shapes import (
    DualShattering,
    LongestPattern,
    Node,
    Pattern,
    Shattering,
    Tree,
    splits,
)
from ...encodings.table_structure import Ample, HollowStars
from ...encodings.table_teaching import Size, Teaching
from ...encodings.unknown_class import gap_cuts
from ...encodings.unknown_table import Rows, TableEncoding, meet
from ..language.evaluation import Question
from ..spaces.pools import MAX_PERMUTED_LABELS, Pool
from .comparisons import SIZE
from .tree_encodings import UnknownTree, on_a_tree

MAX_PATTERN_ROWS = 1 << 10

Builder = Callable[..., TableEncoding | None]
"""``(q, pool, **arguments)``. It gives None for classes or arguments that it does not cover."""


def class_of(pool: Pool, rows: Rows) -> FunctionClass:
    """The class of these rows. Points that they lack are copies of their last."""
    padded = {(*row, *[row[-1]] * (len(pool.points) - len(row))) for row in rows}
    return pool.with_codes(np.array(sorted(padded), np.int8))


def far_apart(labels: Sequence[Label], scale: Any) -> Callable[[Any, Any], bool] | None:
    """Whether two labels may be the sides of a split. None if the scale does not suit them."""
    if scale is None:
        return (lambda low, high: True) if len(labels) <= 2 else None
    gap = read_scale(scale)
    if gap <= 0 or not all(hasattr(label, "denominator") for label in labels):
        return None
    return lambda low, high: high - low >= gap


def _mask(codes: Iterable[int]) -> int:
    return sum(1 << code for code in codes)


def _is_plain_binary(pool: Pool) -> bool:
    return len(pool.labels) == 2 and not pool.partial


def _at_a_scale(
    shape: type[Shattering | Tree], q: Quantity[Any], pool: Pool, scale: Any = None
) -> TableEncoding | None:
    test = far_apart(pool.labels, scale)
    if test is None or (scale is None and "scale" in q.parameters):
        return None
    cuts = [list(map(_mask, cut)) for cut in gap_cuts(pool.labels, test)]
    return shape(splits(len(pool.points), cuts), True)


def _on_two_labels(shape: type[Shattering | Tree], q: Quantity[Any], pool: Pool) -> TableEncoding:
    cuts = [(1 << a, 1 << b) for a, b in combinations(range(len(pool.labels)), 2)]
    return shape(splits(len(pool.points), cuts), True)


def _threshold(q: Quantity[Any], pool: Pool, center: Any = None) -> TableEncoding | None:
    def steps(k: int) -> list[list[int]]:
        return [[int(x < i) for x in range(k)] for i in range(k + 1)]

    if center is not None or not _is_plain_binary(pool):
        return None
    return Pattern(splits(len(pool.points), [(1, 2)]), True, steps, False)


def _star(q: Quantity[Any], pool: Pool, center: Any = None) -> TableEncoding | None:
    def centre_and_rays(k: int) -> list[list[int]]:
        return [[int(x == i) for x in range(k)] for i in range(-1, k)]

    if center is not None or pool.partial or len(pool.labels) < 2:
        return None
    codes = range(len(pool.labels))
    cuts = [(1 << y, _mask(codes) ^ 1 << y) for y in codes]
    return Pattern(splits(len(pool.points), cuts), True, centre_and_rays, True)


def _teaching(kind: str, q: Quantity[Any], pool: Pool, function: Any = None) -> Teaching | None:
    return Teaching(len(pool.points), kind) if function is None and not pool.partial else None


def _hollow_star(q: Quantity[Any], pool: Pool) -> TableEncoding | None:
    def largest(rows: Rows) -> list[int]:
        sample = q.solve(class_of(pool, rows)).witness or ()
        return [x * len(pool.labels) + pool.labels.index(y) for x, y in sample]

    return None if pool.partial else HollowStars(len(pool.points), largest)


def _ample(q: Quantity[Any], pool: Pool) -> TableEncoding | None:
    def loose(rows: Rows) -> Sequence[int]:
        result = q.solve(class_of(pool, rows))
        return () if result.lower else result.witness or ()

    return Ample(loose) if _is_plain_binary(pool) else None


def _dual_vc(q: Quantity[Any], pool: Pool) -> TableEncoding | None:
    return DualShattering(len(pool.points)) if len(pool.labels) == 2 else None


def _defined(q: Quantity[Any], pool: Pool, **arguments: Any) -> TableEncoding | None:
    """A tree or a shattering from ``tt.define``, if its sides are mappings of weight 1."""
    definition = q.parts["table"](class_of(pool, [(0,)]), **arguments).definition
    if any(isinstance(side, int) for side in definition.sides):
        return None
    if any(weight != 1 for weights in definition.weights for weight in weights):
        return None
    sides = [
        tuple(sorted((x, _mask(c for c, y in enumerate(pool.labels) if y in ys)) for x, ys in side))
        for side in definition.sides
    ]
    nodes = [tuple(sides[side] for side in node) for node in definition.nodes]
    plain = _is_plain(nodes, len(pool.points))
    if q.checker == "tree":
        return Tree(nodes, plain)
    # Two nodes are not shattered together if a side of one misses a side of the other.
    at_first = [node for node in nodes if plain and node[0][0][0] == 0]
    pairs = combinations(at_first, 2)
    apart = all(any(meet([s, t]) is None for s in a for t in b) for a, b in pairs)
    return Shattering(nodes, plain and apart)


def _pattern(q: Quantity[Any], pool: Pool, **arguments: Any) -> TableEncoding | None:
    """A pattern from ``tt.define``. A side stands for each entry, and a node for each reading."""
    # It lists no more rows than the class has functions, so give it as many as a class here has.
    count = min(pool.sizes[-1], MAX_PATTERN_ROWS)
    some = list(islice(product(pool.code_range, repeat=len(pool.points)), count))
    table = q.parts["definition"](class_of(pool, some), **arguments)
    if (None in table.rows and count < pool.sizes[-1]) or () in table.rows:
        return None
    rows = {d: listed for d, listed in enumerate(table.rows, 1) if listed}
    codes = range(len(pool.labels))
    if table.flips:
        entries = list(dict.fromkeys(y for listed in rows.values() for r in listed for y in r))
        if not 0 < len(entries) <= len(codes) <= MAX_PERMUTED_LABELS:
            return None
        readings = list(permutations(codes, len(entries)))
    else:
        entries, readings = list(pool.labels), [tuple(codes)]
        rows = {d: listed for d, listed in rows.items() if set().union(*listed) <= {*entries}}
    nodes = splits(len(pool.points), [[1 << code for code in reading] for reading in readings])
    branches = {d: [list(map(entries.index, row)) for row in rows[d]] for d in rows}
    implied = {d for d in rows if d - 1 in rows and contains(rows[d], rows[d - 1])}
    return LongestPattern(Pattern(nodes, True, branches.__getitem__, False), list(rows), implied)


def _is_plain(nodes: Sequence[Node], width: int) -> bool:
    cuts: list[list[list[int]]] = [[] for _ in range(width)]
    for node in nodes:
        if any(len(side) != 1 or side[0][0] != node[0][0][0] for side in node):
            return False
        cuts[node[0][0][0]].append([side[0][1] for side in node])
    return all(sorted(at_point) == sorted(cuts[0]) for at_point in cuts)


_BUILT_IN: dict[str, Builder] = {
    "vc_dimension": partial(_at_a_scale, Shattering),
    "fat_shattering_dimension": partial(_at_a_scale, Shattering),
    "natarajan_dimension": partial(_on_two_labels, Shattering),
    "littlestone_dimension": partial(_at_a_scale, Tree),
    "sequential_fat_shattering_dimension": partial(_at_a_scale, Tree),
    "multiclass_littlestone_dimension": partial(_on_two_labels, Tree),
    "threshold_dimension": _threshold,
    "star_number": _star,
    "hollow_star_number": _hollow_star,
    "dual_vc_dimension": _dual_vc,
    "teaching_dimension": partial(_teaching, "worst"),
    "best_case_teaching_dimension": partial(_teaching, "best"),
    "recursive_teaching_dimension": partial(_teaching, "recursive"),
    "is_ample": _ample,
}


def encoding_of(question: Question, pool: Pool) -> TableEncoding | None:
    """The encoding for the classes of this pool, whose points are 0, 1, and so on."""
    q, arguments = question
    if isinstance(q, str):
        return Size(pool.sizes[-1]) if question == SIZE else None
    if isinstance(dict(arguments).get("on"), UnknownTree):
        return on_a_tree(q, pool, **dict(arguments))
    builder = _BUILT_IN.get(q.name) if q.builtin else None
    # A definition that reads the class's functions has no one table for all, and lacks that part.
    if q.checker in ("tree", "shattered_nodes") and "table" in q.parts:
        builder = builder or _defined
    if q.checker == "pattern":
        builder = builder or _pattern
    return None if builder is None else builder(q, pool, **dict(arguments))
