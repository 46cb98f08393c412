"""Values and objects in a few words."""

import math
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields, is_dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from typing import Any

from ..claims.wording import counted
from ..core.function_class import FunctionClass
from ..core.interval import Interval
from ..core.labels import NamedPoint
from ..core.mistake_tree import MistakeTree
from ..core.numbers import Rational
from ..core.problem import LearningProblem
from ..core.records import Record
from ..core.result import Result
from ..core.tree import Tree
from .blocks import MORE
from .calls import LONGEST_ARGUMENT, call_of, call_text
from .labels import DOLLARS
from .numerals import in_picture

PLACES = 10


def cut(text: str, width: int) -> str:
    """One line of at most so many characters. A formula of the user's is never cut."""
    if DOLLARS.get() and "$" in text:
        width = len(text)
    line = "".join(c if c.isprintable() else " " for c in text[: width + 1])
    return line if len(line) <= width else line[: width - 1] + MORE


def exact(value: object) -> str:
    """A number in full, as claim text, even past the length at which ``str`` refuses."""
    if isinstance(value, int | Fraction) and not isinstance(value, bool):
        top, bottom = Decimal(value.numerator), Decimal(value.denominator)
        return f"{top}" if bottom == 1 else f"{top}/{bottom}"
    if getattr(value, "is_number", False) is True:
        from ..claims.symbolic.conversion import to_text

        with suppress(ValueError):  # it has a function that claims lack
            return to_text(value)
    return str(value)


def word(value: object, width: int = 32) -> str:
    """A label, a name or any plain data, on one short line. A number is rounded, and never cut."""
    text = _spelled(value, width)
    return text if isinstance(value, int | Fraction) else cut(text, width)


def _spelled(value: object, room: int) -> str:
    if (numeral := in_picture(value)) is not None:
        return numeral
    if isinstance(value, int | Fraction) and not isinstance(value, bool):
        if len(digits := exact(value)) <= room:
            return digits
        # The digits that would be cut off give a number its size.
        return f"≈{Decimal(value.numerator) / value.denominator:.5g}"
    if isinstance(value, NamedPoint):
        return value.name
    if isinstance(value, Interval):
        return str(value.lower) if not value.width else "[{}, {}]".format(*_decimals(*value.ends))
    if isinstance(value, tuple | list | set | frozenset | Mapping):
        if room <= 0:
            return MORE
        unordered = isinstance(value, set | frozenset)
        parts, used = [], 0
        for part in islice(sorted(value, key=str) if unordered else value, room):
            text = _spelled(part, max(room - used - 1, 0) if _is_nested(part) else 32)
            if isinstance(value, Mapping):
                text += f": {_spelled(value[part], room // 2 + 8)}"
            parts.append(text)
            if (used := used + len(text) + 2) > room + 2:
                break
        return ("({})" if isinstance(value, tuple | list) else "{{{}}}").format(", ".join(parts))
    if isinstance(value, FunctionClass | LearningProblem | Tree | MistakeTree | Result | Record):
        return summary(value)
    return getattr(value, "__name__", None) or str(value)


def _is_nested(value: object) -> bool:
    return isinstance(value, tuple | list | set | frozenset | Mapping)


def function(row: tuple[Any, ...], width: int = 32) -> str:
    """A row of values, run together if each is one character."""
    values = [word(y) for y in row[: width + 1]]
    if row and all(len(y) == 1 for y in values):
        return cut("".join(values), width)
    return word(row, width)


def kind(record: object) -> str:
    """``WorstSample`` as "worst sample"."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", type(record).__name__).lower()


def summary(value: object) -> str:
    """What an object is, and how large."""
    if isinstance(value, FunctionClass):
        noun = "partial function" if value.is_partial else "function"
        size = f"{counted(len(value), noun)} on {counted(len(value.points), 'point')}"
        if len(value.labels) > 6:
            return f"{size}, {counted(len(value.labels), 'label')}"
        return f"{size}, labels {{{word(value.labels, 48)[1:].removesuffix(')')}}}"
    if isinstance(value, LearningProblem):
        hypotheses = counted(len(value.hypotheses), "hypothesis")
        return f"losses of {hypotheses} on {counted(len(value.instances), 'instance')}"
    if isinstance(value, Tree | MistakeTree):
        return f"a {kind(value)} of depth {value.depth}"
    if isinstance(value, Result):
        return statement(value)
    return kind(value) if isinstance(value, Record) else word(value)


def named_parts(record: object) -> dict[str, Any]:
    """A record's fields, without those that are None."""
    names = [field.name for field in fields(record)] if is_dataclass(record) else []
    return {name: part for name in names if (part := getattr(record, name)) is not None}


def _decimals(lower: Rational, upper: Rational) -> tuple[str, str]:
    """Two ends, rounded outward."""
    return _decimal(math.floor(lower * 10**PLACES)), _decimal(math.ceil(upper * 10**PLACES))


def _decimal(units: int) -> str:
    """So many units in the last place, without trailing zeros."""
    whole, fraction = divmod(abs(units), 10**PLACES)
    text = f"{exact(whole)}.{fraction:0{PLACES}}".rstrip("0").rstrip(".")
    return f"-{text}" if units < 0 else text


def ends(result: Result[Any]) -> tuple[str, str]:
    """The bounds as text that is still true: exact, or else rounded outward."""
    lower, upper = result.lower, result.upper
    if all(isinstance(end, int | Fraction) for end in (lower, upper)):
        # A long fraction is worth reading if it is the value, and not if it is only a bound.
        largest_denominator = 10**30 if lower == upper else 10**4
        if max(lower.denominator, upper.denominator) > largest_denominator:
            return _decimals(lower, upper)
    return exact(lower), exact(upper)


def bounds(result: Result[Any]) -> str:
    """The value, an enclosure ``[a, b]`` within the tolerance, or the bounds ``a to b``."""
    low, high = ends(result)
    if low == high:
        return low
    if isinstance(result.lower, bool) or (low, high) == ("-inf", "inf"):
        return "unknown"
    return f"[{low}, {high}]" if result.exact else f"{low} to {high}"


def call(result: Result[Any]) -> str:
    """The quantity with its arguments, as claim text."""
    return call_text(result.quantity, result.arguments)


def statement(result: Result[Any]) -> str:
    """The quantity with its arguments, and its value or bounds."""
    low, high = ends(result)
    if bounds(result) == "unknown":
        text = f"{call(result)} is unknown"
    elif low == high:
        text = f"{call(result)} = {low}"
    else:
        text = f"{low} <= {call(result)} <= {high}"
    return text + legend(result)


def legend(result: Result[Any]) -> str:
    """A clause that says what the names in a statement stand for, if it has any."""
    named = call_of(result.quantity, result.arguments).named
    meanings = [f"{name} is {sketch(value)}" for name, value in named.items()]
    return f", where {' and '.join(meanings)}" if meanings else ""


def sketch(value: object) -> str:
    """An argument that claim text cannot spell. A rule or a learner comes with its settings."""
    if isinstance(value, Tree) and value.depth <= 3 and len(repr(value)) <= LONGEST_ARGUMENT:
        return word(repr(value), LONGEST_ARGUMENT)
    if isinstance(value, Record):
        settings = {
            name: part
            for name, part in named_parts(value).items()
            if not isinstance(part, FunctionClass | LearningProblem)
        }
        return kind(value) + (f" {word(settings, LONGEST_ARGUMENT)}" if settings else "")
    return word(value, LONGEST_ARGUMENT)
