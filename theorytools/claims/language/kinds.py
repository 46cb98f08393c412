"""The kinds of the parts of a claim, and what they imply for tuples and for symmetries."""

from collections.abc import Mapping, Set
from typing import Any

from ...core.quantities import Quantity
from .operators import built_in_operator
from .parameters import is_flag, is_plain
from .syntax import Node
from .vocabulary import CLASS_VALUED, EVERY, MAKERS, NONE, POINTS

CLASSES = ("class", "dual")

Bound = tuple[Node, str]
"""A part of a claim with its names resolved, and its kind: "class", "dual", "problem", "tree",
"function", "subset", "point", "tuple", "value" (a number, a truth value or text) or "object"."""

# The functions for which a tuple is one operand: a sample, a subset, a row, an order of hypotheses.
_OF_TUPLES = {"tuple", "size", "functions", "restrict", "without", "if", *MAKERS}
_ARITHMETIC_OF_CLASSES = ("+", "-", "*", "/", "unary -", "abs", "if")


def ranges_over_flips(
    source: Node, variable: str, parts: tuple[Node, ...], kinds: Mapping[str, str]
) -> bool:
    """Whether ``... for S in subsets(X)`` sees the case only as ``flip(X, S)`` and plain values.

    Flipping X then only reorders the terms, whether or not each of them respects flips.
    """
    flip = Node("operator", built_in_operator("flip"), (source.args[0], Node("name", variable)))
    of_the_class = {part.value for part in source.walk() if part.form == "name"}

    def is_closed(node: Node, free: Set[str]) -> bool:
        if node.form == "name":
            return node.value in free
        if node.form == "over":
            inner = node.value[1]
            return (
                inner not in of_the_class | {variable}
                and is_closed(node.args[0], free)
                and all(is_closed(part, {*free, inner}) for part in node.args[1:])
            )
        return node == flip or all(is_closed(part, free) for part in node.children)

    values = {name for name, kind in kinds.items() if kind == "value"} - {variable}
    return variable not in of_the_class and all(is_closed(part, values) for part in parts)


def is_of_kind(kind: str | None, wanted: str) -> bool:
    return kind in CLASSES if wanted == "class" else kind == wanted


def kind_of_other_use(function: str, kinds: list[str]) -> str:
    """The kind of the result, where the function's ``forms`` do not list these operands."""
    if function == "supervised":
        return "problem"
    of_a_class = function in _ARITHMETIC_OF_CLASSES and any(kind in CLASSES for kind in kinds)
    return "class" if of_a_class or function in CLASS_VALUED else "value"


def takes_tuples(function: str, operands: list[Bound]) -> bool:
    """Whether a name among these operands could stand for a tuple."""
    if function in ("+", "-"):  # a class may be shifted by a row
        return any(kind in CLASSES for _, kind in operands)
    if function in ("==", "!="):  # unless it is compared with what can only be a number
        return all(part.form == "name" or kind != "value" for part, kind in operands)
    return function in _OF_TUPLES


def kept_by_argument(
    q: Quantity[Any], name: str, argument: Bound, of_a_dual: bool
) -> frozenset[str]:
    """The symmetries that move this argument of a quantity along with the class, or leave it."""
    part, kind = argument
    if kind in CLASSES:
        return EVERY
    if kind == "value":
        is_option = part.form == "constant" and is_flag(q, name, part.value)
        return EVERY if is_option or is_plain(q, name) else NONE
    # A dual has other points than the class, and a point that is used as a number is not moved.
    if of_a_dual or (kind == "point" and is_plain(q, name)):
        return NONE
    if kind == "tree":
        return EVERY if name == "on" else POINTS
    return POINTS if kind in ("point", "function") else NONE
