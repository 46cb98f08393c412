"""What may be given for each parameter of a quantity: a plain number, a point, or a sequence."""

import inspect
import numbers
from collections.abc import Mapping
from typing import Any, Protocol

from ...core.quantities import Quantity
from ...core.roots import Root

PLAIN_NAMES = frozenset(
    {"on", "n", "rounds", "depth", "size", "scale", "p", "epsilon", "delta", "tolerance"}
    | {"loss", "notion", "proper", "total", "randomized", "realizable", "mistakes"}
)
"""The names that built-in quantities give to parameters that are neither points nor labels."""

_SEQUENCE_NAMES = frozenset({"on", "center", "function", "distribution", "family"})
"""The parameters of built-in quantities for which a tuple is one value."""

_NUMBER_TYPES = frozenset(numbers.__all__)
_POINT_TYPES = frozenset({"Hashable", "Point", "Label"})
_SCALAR_TYPES = _NUMBER_TYPES | {"int", "float", "bool", "str", "Fraction"}


class Declared(Protocol):
    """A quantity or an operator."""

    @property
    def builtin(self) -> bool: ...
    @property
    def parameters(self) -> Mapping[str, inspect.Parameter]: ...


def _annotation(q: Declared, name: str) -> str:
    """The type's bare name, whether the annotation was evaluated or left as text."""
    annotation = q.parameters[name].annotation
    return str(getattr(annotation, "__name__", annotation)).rpartition(".")[2]


def is_plain(q: Declared, name: str) -> bool | None:
    """Whether a number given for this parameter is neither a point nor a label. None: not known.

    A symmetry moves points and labels along with the class. A claim that gives one as a constant
    does not move it, and so loses the symmetry. Points are often integers, so ``int`` says nothing.
    """
    if q.builtin:
        return name in PLAIN_NAMES or name == "k"  # the length of a list
    if _annotation(q, name) in _NUMBER_TYPES:
        return True
    if _annotation(q, name) in _POINT_TYPES:
        return False
    # In a user's quantity, p is as likely a point as a norm.
    return True if name in PLAIN_NAMES and name != "p" else None


def ignores_point_names(q: Quantity[Any], arguments: Mapping[str, object]) -> bool:
    """Whether the value stays when the points of the class alone are renamed, as in a batch."""
    return "points" in q.symmetries and all(
        is_plain(q, name) and isinstance(value, numbers.Number | Root | str | None)
        for name, value in arguments.items()
    )


def is_flag(q: Declared, name: str, value: object) -> bool:
    """Whether this constant only sets an option. Elsewhere True may be the point or the label 1."""
    takes_truth = _annotation(q, name) == "bool" or isinstance(q.parameters[name].default, bool)
    return value is None or (isinstance(value, bool) and takes_truth)


def is_scalar(q: Declared, name: str) -> bool:
    """Whether the parameter is annotated as a number, a truth value or text."""
    return _annotation(q, name) in _SCALAR_TYPES


def may_be_sequence(q: Declared, name: str) -> bool:
    """Whether a tuple could be one value of this parameter."""
    if q.builtin or name in _SEQUENCE_NAMES:
        return name in _SEQUENCE_NAMES
    return not is_plain(q, name) and not is_scalar(q, name)
