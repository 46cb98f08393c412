"""The functions of classes and trees that claims can call: ours, the catalogue's and a user's."""

from __future__ import annotations

import inspect
import keyword
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Any

from ...checkers.shattering import is_shattered
from ...core.errors import brief
from ...core.function_class import FunctionClass
from ...core.hooks import load
from ...core.quantities import Quantity, find_quantity, loaded_quantity, read_symmetries
from ...core.tree import Tree
from . import operations
from .parameters import is_plain
from .vocabulary import CLASS_VALUED, EVERY, NONE, POINTS, RESERVED

Operands = Sequence[tuple[str, str]]
"""For each argument of a call, the name of its parameter and its kind."""


@dataclass(frozen=True, eq=False)
class Operator:
    """``gives`` is the kind of its result, and ``respects`` the symmetries that commute with it."""

    name: str
    function: Callable[..., Any]
    gives: str
    respects: Callable[[Operator, Operands], frozenset[str]]
    builtin: bool = True

    @cached_property
    def parameters(self) -> Mapping[str, inspect.Parameter]:
        return dict(inspect.signature(self.function).parameters)

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        result = self.function(*args, **keywords)
        if not self.builtin and not isinstance(result, FunctionClass):
            raise TypeError(
                f"the operator {self.name} returned {brief(result)}; return a FunctionClass, "
                "or declare a function that returns a number with @tt.quantity"
            )
        return result


def _by_kinds(
    forms: Mapping[str, frozenset[str]], _: Operator, operands: Operands
) -> frozenset[str]:
    return forms.get(" ".join(kind for _, kind in operands), NONE)


def _pointwise(self_dual: bool, _: Operator, operands: Operands) -> frozenset[str]:
    """Negating an odd number of bits negates their parity and their majority."""
    if any(kind != "class" for _, kind in operands):
        return NONE
    return EVERY if self_dual and len(operands) % 2 else POINTS


def _constant(_: Operator, operands: Operands) -> frozenset[str]:
    return EVERY if all(kind in ("value", "tuple") for _, kind in operands) else NONE


def _as_declared(declared: frozenset[str], op: Operator, operands: Operands) -> frozenset[str]:
    """A symmetry moves classes, points and subsets together, and must leave the other arguments."""
    for name, kind in operands:
        if not (is_plain(op, name) if kind == "value" else _moves(op, name, kind)):
            return NONE
    return declared


def _moves(op: Operator, name: str, kind: str) -> bool:
    return kind == "class" or (kind in ("point", "subset") and not is_plain(op, name))


_FLIPS = EVERY - {"labels"}
_OF_A_TREE = partial(_by_kinds, {"tree": EVERY})
# A tree ties each label to a direction, so a flip changes whether it is shattered. A set does not.
_SHATTERS = {"class tree": POINTS, "class subset": _FLIPS}
_SHATTERS |= {f"{kinds} value": kept for kinds, kept in _SHATTERS.items()}

_OURS = {
    function.__name__: Operator(function.__name__, function, gives, respects)
    for function, gives, respects in (
        (
            operations.flip,
            "class",
            partial(_by_kinds, {"class point": _FLIPS, "class subset": _FLIPS}),
        ),
        (operations.pointwise_and, "class", partial(_pointwise, False)),
        (operations.pointwise_or, "class", partial(_pointwise, False)),
        (operations.pointwise_xor, "class", partial(_pointwise, True)),
        (operations.majority, "class", partial(_pointwise, True)),
        (operations.left, "tree", _OF_A_TREE),
        (operations.right, "tree", _OF_A_TREE),
        (operations.root, "point", _OF_A_TREE),
        (is_shattered, "value", partial(_by_kinds, _SHATTERS)),
    )
}
_USERS: dict[str, Operator] = {}


@cache
def _from_catalogue(name: str) -> Operator | None:
    """A family's points are its own, so no symmetry moves it: it has the kind of a dual."""
    function = getattr(load("classes"), name)
    returned = inspect.signature(function).return_annotation
    if returned in (FunctionClass, "FunctionClass"):
        return Operator(name, function, "dual", _constant)
    if returned in (Tree, "Tree"):
        return Operator(name, function, "tree", partial(_by_kinds, {}))
    return None


def built_in_operator(name: str) -> Operator | None:
    return _OURS.get(name) or (_from_catalogue(name) if name in load("classes").__all__ else None)


def find_operator(name: str) -> Operator | None:
    return _USERS.get(name) or built_in_operator(name)


def users_definition(name: str) -> Quantity[Any] | Operator | None:
    found = loaded_quantity(name) or _USERS.get(name)
    return None if found is None or found.builtin else found


def operator_names() -> list[str]:
    return [*_USERS, *_OURS, *filter(_from_catalogue, load("classes").__all__)]


def gives_a_class(name: str) -> bool:
    """Whether a call of the function with this name has a class as its value."""
    if name in CLASS_VALUED:
        return True
    found = find_operator(name)
    return found is not None and found.gives in ("class", "dual") and not find_quantity(name)


def require_free_name(name: Any) -> None:
    """Refuse a name for a formula or an operator that a claim could not reach."""
    if not isinstance(name, str) or not name.isidentifier() or keyword.iskeyword(name):
        raise ValueError(f"{brief(name)} cannot be a name in claims; use letters, digits and _")
    if name in RESERVED:
        raise ValueError(f"{name} is a word of the claim language; choose another name")


def operator(function: Any = None, /, *, symmetries: Iterable[str] = ()) -> Any:
    """Let claims call a function that returns a class. The function itself is left as it is.

    ``symmetries`` are those that commute with it: applying one to all of its arguments must apply
    it to the result, whose points must be among theirs. A first parameter named ``F`` may be left
    out of a claim, as for a quantity.

    >>> @tt.define.operator(symmetries=["points", "flip"])
    ... def with_negations(F):
    ...     return F | F.map({0: 1, 1: 0})
    >>> tt.check("vc(with_negations(F)) <= 2 * vc + 1", tt.spaces.classes(3)).status
    'holds'
    """
    if function is None:
        return partial(operator, symmetries=symmetries)
    name = getattr(function, "__name__", function)
    require_free_name(name)
    if find_quantity(name):
        raise ValueError(f"{name} is already a quantity; choose another name")
    respects = partial(_as_declared, read_symmetries(symmetries))
    _USERS[name] = Operator(name, function, "class", respects, builtin=False)
    return function
