"""A result's statement as a formula in LaTeX."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from ..core.function_class import FunctionClass
from ..core.latex_text import escaped
from ..core.quantities import find_quantity
from ..core.result import Result
from . import words
from .calls import Argument, call_of


def number(text: str) -> str:
    if re.fullmatch(r"-?(?:inf|[\d./]+)", text):
        return text.replace("inf", r"\infty")
    if found := re.fullmatch(r"sqrt\(([\d/]+)\)", text):
        return rf"\sqrt{{{found[1]}}}"
    return _text(text)


def _text(text: str) -> str:
    return rf"\mbox{{{escaped(text)}}}"


def _argument(argument: Argument) -> str:
    """An optional argument comes with its name, since those before it may be left out."""
    if not argument.is_written:
        shown = argument.text if len(argument.text) == 1 else _text(argument.text)
    else:
        shown = _text(argument.value) if isinstance(argument.value, str) else number(argument.text)
    if not argument.is_optional:
        return shown
    name = argument.parameter
    return f"{name if len(name) == 1 else _text(name)} = {shown}"


def symbol(quantity: str, arguments: Mapping[str, object]) -> str:
    """The quantity applied to its arguments."""
    call = call_of(quantity, arguments)
    parts = [_argument(argument) for argument in call.arguments]
    if call.subject is not None:
        is_class = isinstance(call.subject, FunctionClass)
        parts.insert(0, r"\mathcal{F}" if is_class else r"\mathcal{P}")
    declared = find_quantity(quantity)
    return f"{declared.latex if declared else _text(quantity)}({', '.join(parts)})"


def statement(result: Result[Any]) -> str:
    """A result's value or bounds as a formula, with the symbol that its quantity declares."""
    return _formula(result) + escaped(words.legend(result))


def _formula(result: Result[Any]) -> str:
    call = symbol(result.quantity, result.arguments)
    if words.bounds(result) == "unknown":
        return f"${call}$ is unknown"
    low, high = map(number, words.ends(result))
    if hasattr(result.lower, "free_symbols"):
        import sympy

        with suppress(TypeError):
            low, high = sympy.latex(result.lower), sympy.latex(result.upper)
    return f"${call} = {low}$" if low == high else rf"${low} \le {call} \le {high}$"
