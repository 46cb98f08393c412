"""A result's statement as a formula in LaTeX."""

import re
from collections.abc import Mapping
from contextlib import suppress
from decimal import ROUND_CEILING, ROUND_FLOOR
from fractions import Fraction
from typing import Any

from ..core.function_class import FunctionClass
from ..core.latex_text import escaped
from ..core.quantities import find_quantity
from ..core.result import Result
from ..core.step_functions import Profile
from . import words
from .calls import LONGEST_ARGUMENT, Argument, call_of
from .labels import formula, in_figures, joined
from .numerals import NUMERALS, significant

LONGEST_FRACTION = 12
"""In characters. A title rounds a longer one to ``TITLE_DIGITS``."""
TITLE_DIGITS = 4


def number(text: str) -> str:
    if re.fullmatch(r"-?(?:inf|[\d./]+)", text):
        return text.replace("inf", r"\infty")
    if found := re.fullmatch(r"(-?[\d.]+)[Ee]\+?(-?\d+)", text):
        return rf"{found[1]} \cdot 10^{{{found[2]}}}"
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
        if "/" in argument.text and isinstance(argument.value, Fraction | float):
            shown = _exact_decimal(Fraction(argument.text)) or shown
    if not argument.is_optional:
        return shown
    name = argument.parameter
    return f"{name if len(name) == 1 else _text(name)} = {shown}"


def _exact_decimal(value: Fraction) -> str | None:
    """Its decimal form, if that ends, and the picture has decimals or the fraction is long."""
    numerals, decimal = NUMERALS.get(), significant(value, 20)
    wanted = (numerals is not None and numerals.places) or len(str(value)) > LONGEST_FRACTION
    return f"{decimal:f}" if wanted and Fraction(decimal) == value else None


def symbol(quantity: str, arguments: Mapping[str, object], scale: str | None = None) -> str:
    """The quantity applied to its arguments, with the formula ``scale`` in place of that one."""
    call = call_of(quantity, arguments)
    parts = [scale if scale and a.parameter == "scale" else _argument(a) for a in call.arguments]
    if call.subject is not None:
        is_class = isinstance(call.subject, FunctionClass)
        parts.insert(0, r"\mathcal{F}" if is_class else r"\mathcal{P}")
    declared = find_quantity(quantity)
    return f"{declared.latex if declared else _text(quantity)}({', '.join(parts)})"


def of_scale(profile: Profile) -> str:
    declared = find_quantity(profile.quantity)
    given = {**profile.arguments, "scale": object()}
    order = [name for name in (declared.parameters if declared else ()) if name in given]
    return symbol(profile.quantity, {name: given[name] for name in (*order, *given)}, r"\alpha")


def statement(result: Result[Any], drawn: object = None) -> str:
    """A result's statement, which figures show with the symbol that its quantity declares.

    It says what each name in it stands for, except that of the argument ``drawn`` under it.
    """
    parts = [stated(symbol(result.quantity, result.arguments), result)]
    for name, value in call_of(result.quantity, result.arguments).named.items():
        if value is not drawn:
            shown = formula(name) if len(name) == 1 else name
            parts += [" and " if parts[1:] else ", where ", shown, " is ", words.sketch(value)]
    return in_figures(words.statement(result), *parts)


def stated(call: str, result: Result[Any]) -> str:
    """The result's value or bounds, around this formula."""
    if words.bounds(result) == "unknown":
        return joined(formula(call), " is unknown")
    texts, ends = words.ends(result), (result.lower, result.upper)
    low, high = map(number, texts)
    if hasattr(result.lower, "free_symbols"):
        import sympy

        with suppress(TypeError):
            low, high = map(sympy.latex, ends)
    elif max(map(len, texts)) > LONGEST_FRACTION - 2 and any(type(e) is Fraction for e in ends):
        if result.lower == result.upper:
            near = significant(result.lower, TITLE_DIGITS)
            relation = "=" if Fraction(near) == result.lower else r"\approx"
            return formula(f"{call} {relation} {number(str(near))}")
        low, high = (
            number(str(significant(end, TITLE_DIGITS, way))) if type(end) is Fraction else text
            for end, way, text in zip(ends, (ROUND_FLOOR, ROUND_CEILING), (low, high))
        )
    return formula(f"{call} = {low}" if low == high else rf"{low} \le {call} \le {high}")


def claim(text: str) -> str | None:
    """The LaTeX of claim text, or None if it has none that is short."""
    import sympy

    from ..claims.symbolic.conversion import to_sympy

    if text.isascii() and len(text) <= LONGEST_ARGUMENT:
        with suppress(ValueError, TypeError):
            return str(sympy.latex(to_sympy(text)))
    return None
