"""A result's statement as a formula in LaTeX."""

import re
from contextlib import suppress
from typing import Any

from ..core.function_class import FunctionClass
from ..core.latex_text import escaped
from ..core.problem import LearningProblem
from ..core.quantities import find_quantity
from ..core.result import Result
from ..core.tree import Tree
from . import words


def _number(text: str) -> str:
    if re.fullmatch(r"-?(?:inf|[\d./]+)", text):
        return text.replace("inf", r"\infty")
    if found := re.fullmatch(r"sqrt\(([\d/]+)\)", text):
        return rf"\sqrt{{{found[1]}}}"
    return rf"\mbox{{{escaped(text)}}}"


def _argument(name: str, value: Any) -> str:
    if isinstance(value, FunctionClass | LearningProblem):
        return r"\mathcal{F}" if isinstance(value, FunctionClass) else r"\mathcal{P}"
    if isinstance(value, Tree):
        return r"\mathbf{z}"
    if value is True:
        return rf"\mbox{{{escaped(name)}}}"
    shown = _number(words.word(value, 40))
    return f"{name} = {shown}" if name == "p" else shown


def statement(result: Result[Any]) -> str:
    """A result's value or bounds as a formula, with the symbol that its quantity declares."""
    declared = find_quantity(result.quantity)
    symbol = declared.latex if declared else rf"\mbox{{{escaped(result.quantity)}}}"
    arguments = dict(list(result.arguments.items())[:1]) | words.further(result)
    call = f"{symbol}({', '.join(_argument(*pair) for pair in arguments.items())})"
    if words.bounds(result) == "unknown":
        return f"${call}$ is unknown"
    low, high = map(_number, words.ends(result))
    if hasattr(result.lower, "free_symbols"):
        import sympy

        with suppress(TypeError):
            low, high = sympy.latex(result.lower), sympy.latex(result.upper)
    return f"${call} = {low}$" if low == high else rf"${low} \le {call} \le {high}$"
