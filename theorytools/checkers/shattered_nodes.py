"""Shattered sets of the nodes of a definition."""

from typing import Any

from ..core.function_class import FunctionClass
from ..core.result import Proved, Result, require
from .definitions import Condition, Definition, weighted_nodes
from .rowsets import everything

MOST_COMPARED = 256  # comparing sets takes quadratic time, and only ever saves time


def described(definition: Definition, position: int) -> tuple[Any, ...]:
    """The sides of a node as a user writes them. A predicate is the numbers of its functions."""

    def side(condition: Condition) -> Any:
        if isinstance(condition, int):
            return frozenset(i for i, digit in enumerate(bin(condition)[:1:-1]) if digit == "1")
        return {x: next(iter(labels)) if len(labels) == 1 else labels for x, labels in condition}

    return tuple(side(definition.sides[number]) for number in definition.nodes[position])


def cut(cells: set[int], sides: list[int]) -> set[int]:
    """The functions on each choice of sides, with one more node.

    A set that contains another may be left out, since whatever meets the smaller one meets it.
    """
    parts = {cell & side for cell in cells for side in sides}
    if _are_disjoint(sides) or len(parts) > MOST_COMPARED:
        return parts
    least: list[int] = []
    for part in sorted(parts, key=int.bit_count):
        if all(smaller & ~part for smaller in least):
            least.append(part)
    return set(least)


def _are_disjoint(sets: list[int]) -> bool:
    """Adding them as numbers carries no bit."""
    return sum(sets).bit_count() == sum(map(int.bit_count, sets))


def _shatters_some(F: FunctionClass, nodes: list[list[int]], count: int) -> bool:
    # If each node has m or more disjoint sides, k nodes cut a cell into m**k disjoint parts.
    m = min(map(len, nodes), default=1) if all(map(_are_disjoint, nodes)) else 1
    if not len(F) or count == 0:
        return bool(len(F))

    def extensions(cells: set[int], later: list[list[int]], missing: int) -> Any:
        need = m ** (missing - 1)
        for cell in sorted(cells, key=int.bit_count):
            later = [n for n in later if all((cell & side).bit_count() >= need for side in n)]
        for i in range(len(later) - missing + 1):
            yield cut(cells, later[i]), later[i + 1 :], missing - 1

    stack = [extensions({everything(F)}, nodes, count)] if count <= len(nodes) else []
    while stack:
        if (position := next(stack[-1], None)) is None:
            stack.pop()
        elif position[2] == 0:
            return True
        else:
            stack.append(extensions(*position))
    return False


def check_shattered_nodes(result: Result[int], F: FunctionClass) -> Proved:
    weighted = weighted_nodes(result.definition, F)
    require(all(w == 1 for node in weighted for _, w in node), "shattering has no weights")
    nodes = [[side for side, _ in node] for node in weighted]
    lower = None if len(F) else -1
    if result.witness is not None:
        cells = {everything(F)}
        for position, sides in result.witness.items():
            require(position in range(len(nodes)), "the witness has a node that the table lacks")
            require(sides == described(result.definition, position), "a node has other sides")
            cells = cut(cells, nodes[position])
            require(all(cells), "the class does not shatter the witness")
        require(all(cells), "the empty class has no witness")
        lower = len(result.witness)
    if result.proof is None:
        return Proved(lower)
    size = result.proof.size
    require(type(size) is int and size >= -1, "the bound must be a whole number from -1 up")
    require(not _shatters_some(F, nodes, size + 1), "a larger set is shattered")
    return Proved(lower, size)
