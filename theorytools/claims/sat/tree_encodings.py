"""When a tree is unknown beside the table, and the encodings of the quantities on it."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np

from ...core.function_class import FunctionClass
from ...core.quantities import Quantity
from ...core.tree import Tree
from ...encodings.covering import maximal
from ...encodings.table_trees import Cover, Separated, in_conflict, strongly_apart, weakly_apart
from ...encodings.unknown_table import Lemma, Rows, TableEncoding
from ..search.query import Query
from ..spaces.kinds import TreeSpace
from ..spaces.pools import Pool

MAX_DEPTH = 6
"""Each two functions of a witness take a clause for each two paths."""

_RULES = {
    "weak_packing_number": weakly_apart,
    "strong_packing_number": strongly_apart,
    "zero_cover_number": in_conflict,
    "sequential_covering_number": in_conflict,
}


@dataclass(frozen=True)
class UnknownTree:
    """Stands for the tree in a scope, as a ``StandIn`` does for the class."""

    name: str
    depth: int


def unknown_tree(query: Query) -> UnknownTree | None:
    """The one range that depends on the class, if it is of trees that a table can choose.

    The claim may use the tree only as the ``on`` of a packing or a cover of the class.
    """
    space = query.ranges[query.dependent[0]] if len(query.dependent) == 1 else None
    if not isinstance(space, TreeSpace) or space.as_samples or space.points is not None:
        return None
    if len(space.depths) != 1 or not 1 <= space.depths[0] <= MAX_DEPTH:
        return None
    (name,) = query.dependent
    uses = sum(node.form == "name" and node.value == name for node in query.nodes)
    for node in query.nodes:
        if node.form == "quantity" and node.value.builtin and node.value.name in _RULES:
            names = [part.value for _, part in node.keywords if part.form == "name"]
            on = dict(node.keywords).get("on")
            uses -= names[:1] == query.staged and on is not None and on.value == name
    return None if uses else UnknownTree(name, space.depths[0])


def tree_of(nodes: list[Any]) -> Tree:
    """The tree with these nodes, level by level."""
    return Tree(nodes[(1 << t) - 1 : (2 << t) - 1] for t in range(len(nodes).bit_length()))


def on_a_tree(q: Quantity[Any], pool: Pool, on: Any, **arguments: Any) -> TableEncoding | None:
    """Only in the sup norm, at a rational scale, and with free centres."""
    labels: Any = pool.labels if "scale" in arguments else range(len(pool.labels))
    scale = arguments.get("scale", 0)
    if not all(isinstance(number, int | Fraction) for number in (scale, *labels)) or scale < 0:
        return None
    p, proper = (
        arguments.get(name, q.parameters[name].default) if name in q.parameters else usual
        for name, usual in (("p", math.inf), ("proper", False))
    )
    if p != math.inf or proper is not False:
        return None
    depth, rule = on.depth, _RULES[q.name]
    nodes = list(range((1 << depth) - 1))
    by_node, tree = replace(pool, points=tuple(nodes)), tree_of(nodes)

    def class_of(rows: Rows) -> FunctionClass:
        return by_node.with_codes(np.unique(np.array(rows, np.int8), axis=0))

    def largest(rows: Rows) -> Lemma:
        witness = q.solve(class_of(rows), tree, **arguments).witness
        places = {tuple(pool.labels[code] for code in row): r for r, row in enumerate(rows)}
        pairs = zip(witness.functions, witness.paths)
        return sum(((places[tuple(f)], tree.along(signs)[-1]) for f, signs in pairs), ())

    def near(low: Any, high: Any) -> int:
        return sum(1 << code for code, y in enumerate(labels) if low <= y <= high)

    everything, traces = (1 << len(labels)) - 1, len(labels) ** depth
    if rule is not in_conflict:
        far = [everything ^ near(y - scale, y + scale) for y in labels]
        most = traces << depth - 1 if rule is weakly_apart else traces
        return Separated(depth, far, rule, largest, min(most, pool.sizes[-1]))

    windows, most = maximal(near(y, y + 2 * scale) for y in labels), min(traces, pool.sizes[-1])

    def least(rows: Rows) -> Lemma:
        centres = q.solve(class_of(rows), tree, **arguments).witness
        served = (near(y - scale, y + scale) for c in centres for level in c.levels for y in level)
        return tuple(next(i for i, w in enumerate(windows) if s & w == s) for s in served)

    # If no two windows overlap, it is the 0-cover of the class that gives each label's window.
    conflicts = None
    if sum(windows) == everything and sum(map(int.bit_count, windows)) == len(labels):
        far = [sum(w for w in windows if not w >> code & 1) for code in range(len(labels))]
        conflicts = Separated(depth, far, rule, largest, most)
    return Cover(depth, windows, least, conflicts, most)
