"""The call that a result answers. Every printed form of its statement is made from this one.

A statement must be true as printed. So it has each argument that differs from its default, and
never a part of one: an argument is either written in full, as claim text, or stands as a name.
"""

import math
from collections.abc import Iterator, Mapping
from fractions import Fraction
from inspect import Parameter
from numbers import Integral
from typing import NamedTuple

import numpy as np

from ..core.function_class import FunctionClass
from ..core.numbers import rational
from ..core.problem import LearningProblem
from ..core.quantities import find_quantity
from ..core.roots import Root
from ..core.tree import Tree

LONGEST_ARGUMENT = 60
"""In characters: with the quantity's name, about a line."""

_USUAL_NAMES = {"rule": "A", "learner": "A", "distribution": "D", "on": "S", "function": "f"}


class Argument(NamedTuple):
    """``text`` is the value in the claim language if ``is_written``, and else a name for it."""

    parameter: str
    value: object
    text: str
    is_written: bool
    is_optional: bool


class Call(NamedTuple):
    """``subject`` is the first argument if that is a class or a problem. As in a claim, it is
    understood, and ``arguments`` are the others."""

    quantity: str
    subject: FunctionClass | LearningProblem | None
    arguments: tuple[Argument, ...]

    @property
    def named(self) -> dict[str, object]:
        """What each name in the text stands for."""
        return {given.text: given.value for given in self.arguments if not given.is_written}

    def __str__(self) -> str:
        listed = ", ".join(f"{given.parameter}={given.text}" for given in self.arguments)
        return f"{self.quantity}({listed})" if listed else self.quantity


def call_of(quantity: str, arguments: Mapping[str, object]) -> Call:
    given = dict(arguments)
    first = next(iter(given), "")
    subject = given.get(first)
    if not isinstance(subject, FunctionClass | LearningProblem):
        return Call(quantity, None, tuple(_stated(quantity, given)))
    del given[first]
    return Call(quantity, subject, tuple(_stated(quantity, given)))


def call_text(quantity: str, arguments: Mapping[str, object]) -> str:
    """As in ``compression_size(labelled=False)``."""
    return str(call_of(quantity, arguments))


def _stated(quantity: str, given: Mapping[str, object]) -> Iterator[Argument]:
    declared = _parameters(quantity) if given else {}
    defaults = {name: p.default for name, p in declared.items() if p.default is not p.empty}
    required = declared.keys() - defaults.keys()
    taken = {"F", "P", "problem"}
    for parameter, value in given.items():
        is_optional = parameter not in required
        text = claim_text(value)
        if parameter in defaults:
            default = defaults[parameter]
            if value is default or (text is not None and text == claim_text(default)):
                continue
        if text is not None:
            yield Argument(parameter, value, text, True, is_optional)
            continue
        name = "z" if isinstance(value, Tree) else _USUAL_NAMES.get(parameter, parameter)
        while name in taken:
            name += "1"
        taken.add(name)
        yield Argument(parameter, value, name, False, is_optional)


def _parameters(quantity: str) -> Mapping[str, Parameter]:
    """None are known for a quantity that is not declared, as after loading a user's result."""
    declared = find_quantity(quantity)
    return declared.parameters if declared is not None and declared.name == quantity else {}


def claim_text(value: object) -> str | None:
    """Short text that a claim reads as this value, or None if there is none."""
    if isinstance(value, float) and math.isfinite(value):
        value = rational(value)  # as a quantity reads it
    text = _literal(value, LONGEST_ARGUMENT)
    return text if text is not None and len(text) <= LONGEST_ARGUMENT else None


def _literal(value: object, room: int) -> str | None:
    """``room`` bounds the length, so that no time goes into text that is far too long."""
    if value is None or isinstance(value, bool | np.bool_):
        return str(value)
    if isinstance(value, Integral | Fraction):
        bits = int(value.numerator).bit_length() + int(value.denominator).bit_length()
        return str(value) if bits <= 4 * LONGEST_ARGUMENT else None
    if isinstance(value, float):
        # A point may be named by a float, which is not equal to the decimal that it prints as.
        return str(value) if math.isinf(value) else None
    if isinstance(value, Root):
        radicand = _literal(value.radicand, room)
        if radicand is None:
            return None
        return f"sqrt({radicand})" if value.degree == 2 else f"({radicand})^(1/{value.degree})"
    if isinstance(value, str):
        return f"'{value}'" if value.isprintable() and not set(value) & set("'\\") else None
    if isinstance(value, tuple | list) and len(value) < room:
        members = []
        for member in value:
            if (text := _literal(member, room // (len(value) + 1))) is None:
                return None
            members.append(text)
        return f"({members[0]},)" if len(members) == 1 else f"({', '.join(members)})"
    return None
