"""A definition as a table of nodes and sides, which checkers read in place of the user's code."""

from collections.abc import Callable
from dataclasses import dataclass

from ..core.function_class import FunctionClass
from ..core.labels import Label, Point
from ..core.numbers import Rational
from ..core.records import Record
from ..core.result import require
from .rowsets import everything, functions_by_label

Condition = tuple[tuple[Point, frozenset[Label]], ...] | int
"""A side: the labels that it allows at each of some points. For a predicate it is the set of
functions that satisfy it, with bit i for the i-th function of the class."""

WeightedNode = list[tuple[int, Rational]]
"""For each side of a node, the set of functions on it and its weight."""


@dataclass(frozen=True)
class Definition(Record):
    """What a definition yielded for one class.

    Side j of node i is ``sides[nodes[i][j]]``, and has the weight ``weights[i][j]``.
    """

    sides: tuple[Condition, ...]
    nodes: tuple[tuple[int, ...], ...]
    weights: tuple[tuple[Rational, ...], ...]


def functions_on_side(F: FunctionClass) -> Callable[[Condition], int]:
    """A lookup from a side to the set of functions on it. ``STAR`` matches no label."""
    at, whole = functions_by_label(F), everything(F)

    def functions(side: Condition) -> int:
        if isinstance(side, int):
            require(0 <= side <= whole, "a side has a function that is not in the class")
            return side
        members = whole
        for x, allowed in side:
            having = at(x)
            members &= sum(having.get(y, 0) for y in set(allowed))
        return members

    return functions


def weighted_nodes(definition: Definition, F: FunctionClass) -> list[WeightedNode]:
    """The nodes of a table that may have come from a file, once it is seen to be well formed."""
    require(isinstance(definition, Definition), "the result has no table of its definition")
    members = dict(enumerate(map(functions_on_side(F), definition.sides)))
    nodes = []
    for sides, weights in zip(definition.nodes, definition.weights, strict=True):
        require(sides, "a node has no sides")
        exact = all(isinstance(weight, Rational) and weight >= 0 for weight in weights)
        require(exact, "a weight is not a rational number, 0 or more")
        nodes.append([(members[side], w) for side, w in zip(sides, weights, strict=True)])
    return nodes
