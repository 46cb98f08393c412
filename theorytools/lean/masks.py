"""Sets of functions as checkers/masks.lean holds them, and the bounds that are checked on those."""

from collections.abc import Mapping, Sequence

from .document import Theorem
from .syntax import memo, rows, term


class Masks:
    """For a class of this size, turns a bitset of rows into a number with a digit for each row."""

    def __init__(self, size: int) -> None:
        self.width = (size + 1).bit_length()

    def __call__(self, bitset: int) -> int:
        return int(("0" * (self.width - 1)).join(f"{bitset:b}"), 2)


def tree_bound(
    theorem: Theorem,
    size: int,
    nodes: Sequence[Sequence[tuple[int, int]]],
    bounds: Mapping[int, int],
    unit: int = 1,
) -> str:
    """A proof of ``∀ v, HasTree nodes F v → v * unit ≤ b``, where b is the bound of all of F.

    A side is a bitset and a weight. Weights and bounds count multiples of ``1 / unit``.
    """
    theorem.use("checkers/tree_bound")
    mask = Masks(size)
    table = rows([(mask(side), weight) for side, weight in node] for node in nodes)
    sides = theorem.data("sides", "List (List (Nat × Nat))", table)
    entries = memo({mask(alive): term(bound) for alive, bound in bounds.items()})
    known = theorem.data("bounds", "Memo Nat", entries)
    halving = all(
        len(node) > 1 and not node[0][0] & node[1][0] and max(node[0][1], node[1][1]) <= unit
        for node in nodes
    )
    return (
        f"(TreeBound.sound {mask.width} {unit} {term(halving)} {sides} {known} "
        f"{bounds[(1 << size) - 1]} {theorem.decide} {theorem.decide})"
    )


def set_bound(theorem: Theorem, size: int, nodes: Sequence[Sequence[int]]) -> tuple[int, str]:
    """The width of a digit and the name of the sides, as ``SetBound.sound`` takes them."""
    theorem.use("checkers/set_bound")
    mask = Masks(size)
    table = rows(map(mask, node) for node in nodes)
    return mask.width, theorem.data("sides", "List (List Nat)", table)
