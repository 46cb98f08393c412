"""The symmetries of the quantities from ``tt.define`` in a claim, on the spaces that it is over."""

from collections.abc import Mapping
from itertools import product
from math import prod
from typing import Any

from ..language.binding import Statement
from ..language.syntax import Node
from ..language.vocabulary import EVERY, NONE
from ..spaces.kinds import ClassSpace

# Past these, no symmetry is derived: a table is made for each pool and each choice of arguments.
MOST_FUNCTIONS = 1 << 12
MOST_CHOICES = 64


def symmetries_over(statement: Statement, ranges: Mapping[str, Any]) -> frozenset[str]:
    """Those that leave the statement's value unchanged, wherever in their ranges its names are."""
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
