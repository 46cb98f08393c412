"""The symmetries under which a search may skip cases: those of its claim and of its ranges."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import product
from math import prod
from typing import TYPE_CHECKING, Any

from ...core.quantities import read_symmetries
from ..language.binding import Statement
from ..language.syntax import Node
from ..language.vocabulary import EVERY, NONE
from ..spaces.kinds import ClassSpace, SubclassSpace, TreeSpace

if TYPE_CHECKING:
    from .query import Query

# Past these, no symmetry is derived: a table is made for each pool and each choice of arguments.
MOST_FUNCTIONS = 1 << 12
MOST_CHOICES = 64


def respected(query: Query, declared: Any) -> frozenset[str]:
    """The symmetries under which a case and its image are both in scope, with one answer."""
    space = query.ranges.get(query.leader or "")
    if isinstance(space, SubclassSpace):
        # Only SAT uses these, and only the renamings that take the given class to itself.
        if len(query.staged) > 1 or query.dependent:
            return NONE
    elif not isinstance(space, ClassSpace):
        return NONE
    kept = _of_statements(query, declared, query.ranges)
    labels = space.values if isinstance(space, ClassSpace) else None
    for name, values in query.ranges.items():
        is_paired = isinstance(values, ClassSpace) and query.paired and values.values == labels
        if name == query.leader or is_paired:
            continue
        if name in query.dependent:
            kept &= read_symmetries(getattr(values, "symmetries", ()))
        elif query.kinds[name] == "tree":
            kept -= {"points"}
        elif query.kinds[name] != "value":
            return NONE
    return kept


def respected_by_trees(query: Query, declared: Any) -> frozenset[str]:
    """The claim's symmetries, if it ranges over one class, trees on its points, and numbers."""
    trees = [query.ranges[name] for name in query.dependent]
    others = [kind for name, kind in query.kinds.items() if name not in query.dependent]
    if (
        query.goal in ("find_all", "tabulate")  # these report every case
        or not trees
        or not all(isinstance(space, TreeSpace) and space.points is None for space in trees)
        or [kind for kind in others if kind != "value"] != ["class"]
    ):
        return NONE
    return _of_statements(query, declared, {})


def _of_statements(query: Query, declared: Any, ranges: Mapping[str, Any]) -> frozenset[str]:
    """What is declared is trusted of a Python function, and can only take away from text."""
    kept = EVERY if declared is None else read_symmetries(declared)
    for statement in query.statements:
        if statement.text is not None or declared is None:
            kept &= _over(statement, ranges)
    return kept


def _over(statement: Statement, ranges: Mapping[str, Any]) -> frozenset[str]:
    """Those of a quantity from ``tt.define`` are derived from its tables on these ranges."""
    if not statement.derived:
        return statement.symmetries
    bound = {node.value[1] for node in statement.node.walk() if node.form == "over"}
    free = {name: values for name, values in ranges.items() if name not in bound}
    kept = statement.symmetries_of_the_rest
    for call in statement.derived:
        kept = kept and kept & _of_call(call, free)
    return kept


def _of_call(call: Node, ranges: Mapping[str, Any]) -> frozenset[str]:
    """The arguments stay fixed while the class moves, so they may well be points or labels."""
    given = {
        name: (part.value,) if part.form == "constant" else ranges.get(part.value)
        for name, part in call.keywords
    }
    space = given.pop("F")
    if not isinstance(space, ClassSpace):
        return NONE
    choices: list[Any] = list(given.values())
    if not all(isinstance(values, tuple | range) for values in choices):
        return NONE
    if prod(len(values[: MOST_CHOICES + 1]) for values in choices) > MOST_CHOICES:
        return NONE
    pools = []
    for pool in space.pools():
        if pool.function_count > MOST_FUNCTIONS or len(pool.points) > MOST_FUNCTIONS.bit_length():
            return NONE
        pools.append(pool.with_codes(pool.codes.copy()))
    kept = EVERY
    for functions, choice in product(pools, product(*choices)):
        kept = kept and kept & call.value.parts["symmetries"](functions, **dict(zip(given, choice)))
    return kept
