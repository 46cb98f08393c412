"""Sets of functions as checkers/masks.lean holds them, and the bounds that are checked on those."""

from collections.abc import Mapping, Sequence

from .document import Theorem
from .syntax import memo, rows, term

Nodes = Sequence[Sequence[tuple[int, int]]]
"""For each side of each node, the bitset of its functions and its weight."""


class Masks:
    """For a class of this size, turns a bitset of rows into a number with a digit for each row."""

    def __init__(self, size: int) -> None:
        self.width = (size + 1).bit_length()

    def __call__(self, bitset: int) -> int:
        return int(("0" * (self.width - 1)).join(f"{bitset:b}"), 2)


def weighted_sides(theorem: Theorem, size: int, nodes: Nodes) -> str:
    mask = Masks(size)
    table = rows([(mask(side), weight) for side, weight in node] for node in nodes)
    return theorem.data("sides", "List (List (Nat × Nat))", table)


def halves(nodes: Nodes, unit: int) -> bool:
    """Whether each node starts with two disjoint sides of weight at most ``unit``."""
    return all(
        len(node) > 1 and not node[0][0] & node[1][0] and max(node[0][1], node[1][1]) <= unit
        for node in nodes
    )


def tree_bound(
    theorem: Theorem,
    size: int,
    nodes: Nodes,
    bounds: Mapping[int, int],
    unit: int = 1,
) -> str:
    """A proof of ``∀ v, HasTree nodes F v → v * unit ≤ b``, where b is the bound of all of F.

    Weights and bounds count multiples of ``1 / unit``.
    """
    theorem.use("checkers/tree_bound")
    mask, sides = Masks(size), weighted_sides(theorem, size, nodes)
    entries = memo({mask(alive): term(bound) for alive, bound in bounds.items()})
    known = theorem.data("bounds", "Memo Nat", entries)
    return (
        f"(TreeBound.sound {mask.width} {unit} {term(halves(nodes, unit))} {sides} {known} "
        f"{bounds[(1 << size) - 1]} {theorem.decide} {theorem.decide})"
    )


def set_bound(theorem: Theorem, size: int, nodes: Sequence[Sequence[int]]) -> tuple[int, str]:
    """The width of a digit and the name of the sides, as ``SetBound.sound`` takes them."""
    theorem.use("checkers/set_bound")
    mask = Masks(size)
    table = rows(map(mask, node) for node in nodes)
    return mask.width, theorem.data("sides", "List (List Nat)", table)
