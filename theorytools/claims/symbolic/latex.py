"""The LaTeX of a claim, in the order in which it was written.

sympy's printer expects expressions that sympy has simplified. Given others, it leaves out brackets
and sets a number against a fraction, as if it were a mixed number. So each class of
``expressions.py`` is typeset here, and sympy's printer is called only for sympy's own classes.
"""

from __future__ import annotations

import re
from enum import IntEnum

import sympy
from sympy.core.alphabets import greeks
from sympy.printing.latex import LatexPrinter

from ...core.latex_text import escaped
from ...core.quantities import find_quantity
from .expressions import Absolute, Call, Name, Plus, Power, Times, Total


class Tightness(IntEnum):
    """How tightly typeset text holds together. ``OPEN`` would take in a factor that followed it."""

    RELATION = 0
    SUM = 1
    OPEN = 2
    PRODUCT = 3
    FACTOR = 4
    ATOM = 5


RELATION, SUM, OPEN, PRODUCT, FACTOR, ATOM = Tightness

_COUNTS = {"size": r"\lvert F \rvert", "points": r"\lvert X \rvert"}
_FUNCTIONS = {"min": r"\min", "max": r"\max", "log2": r"\log_2"}
_INFIX = {  # the sign, and how tightly an operand must hold together
    "and": (r"\land", RELATION),
    "all": (r"\land", RELATION),
    "or": (r"\lor", RELATION),
    "any": (r"\lor", RELATION),
    "|": (r"\cup", OPEN),
    "%": (r"\bmod", FACTOR),
    "==": ("=", OPEN),
    "!=": (r"\neq", OPEN),
}
_QUANTIFIERS = {
    "over all": r"\forall",
    "over any": r"\exists",
    "over min": r"\min",
    "over max": r"\max",
    "over sum": r"\sum",
}
_FENCED = (sympy.floor, sympy.ceiling, sympy.Abs, sympy.binomial, sympy.Tuple)


def typeset(x: sympy.Basic, printer: LatexPrinter) -> str:
    """One of our expressions. The printer calls back here for those among its parts."""
    if isinstance(x, Name):
        return _spelled(_name(x.name, printer))
    if isinstance(x, Call):
        return _call(x, printer)
    if isinstance(x, Plus):
        return _plus(x, printer)
    if isinstance(x, Times):
        return _times(x, printer)
    if isinstance(x, Power):
        return _power(x, printer)
    if isinstance(x, Absolute):
        return str(printer._print_Abs(x))
    variable, first, last = map(printer._print, x.args[1])
    return rf"\sum_{{{variable}={first}}}^{{{last}}} {_operand(x.args[0], OPEN, printer)}"


def _tightness(x: sympy.Basic) -> Tightness:
    if isinstance(x, Call):
        return OPEN if x.is_prefix else ATOM
    if isinstance(x, Total):
        return OPEN
    if isinstance(x, Power):
        return FACTOR
    if isinstance(x, Times):
        if x.args[0] == -1:
            return SUM
        if x.is_quotient:
            return FACTOR
        return OPEN if _tightness(x.args[1]) == OPEN else PRODUCT
    if x.is_Relational or (x.is_Boolean and x.args):
        return RELATION
    if x.is_Add or (isinstance(x, sympy.Expr) and x.could_extract_minus_sign()):
        return SUM
    if x.is_Mul or x.has(sympy.Sum, sympy.Mod):
        return OPEN
    is_fraction = x.is_Rational and not x.is_Integer
    return ATOM if isinstance(x, _FENCED) or (x.is_Atom and not is_fraction) else FACTOR


def _operand(x: sympy.Basic, least: Tightness, printer: LatexPrinter) -> str:
    """The LaTeX of x, in brackets unless it holds together at least so tightly."""
    text = str(printer._print(x))
    has_superscript = least == ATOM and x.is_Symbol and "^" in text
    return rf"\left({text}\right)" if _tightness(x) < least or has_superscript else text


def _spelled(source: str) -> str:
    """pdfLaTeX reads only ASCII in a formula, so any other letter is set as text."""
    return "".join(c if c.isascii() else rf"\text{{{escaped(c)}}}" for c in source)


def _name(name: str, printer: LatexPrinter) -> str:
    if name in _COUNTS:
        return _COUNTS[name]
    if quantity := find_quantity(name):
        return quantity.latex
    # In italics, a word would read as a product of its letters.
    first_word = re.split(r"[_\d]", name)[0]
    if len(first_word) > 1 and first_word.lower() not in greeks:
        return r"\mathrm{" + name.replace("_", r"\_") + "}"
    return str(printer._print_Symbol(sympy.Symbol(name)))


def _function_name(name: str) -> str:
    if name in _FUNCTIONS:
        return _FUNCTIONS[name]
    quantity = find_quantity(name)
    return quantity.latex if quantity else r"\operatorname{" + name.replace("_", r"\_") + "}"


def _call(x: Call, printer: LatexPrinter) -> str:
    name = x.function
    if name == "text":
        return rf"\text{{{escaped(x.operands[0].name)}}}"
    sign, least = _INFIX.get(name, (None, RELATION))
    parts = [_operand(part, least, printer) for part in x.operands]
    if sign:
        return r"\left(" + f" {sign} ".join(parts) + r"\right)"
    if name == "=":
        return " = ".join(parts)
    if name == "size" and len(parts) == 1:
        return rf"\lvert {parts[0]} \rvert"
    if name == "//":
        return rf"\left\lfloor \frac{{{parts[0]}}}{{{parts[1]}}} \right\rfloor"
    if name == "not":
        return rf"\neg \left({parts[0]}\right)"
    if name == "if":
        condition, then, otherwise = parts
        rows = rf"{then} & \text{{if }} {condition} \\ {otherwise} & \text{{otherwise}}"
        return rf"\begin{{cases}} {rows} \end{{cases}}"
    if name in _QUANTIFIERS:
        variable, source, condition, body = parts
        source = "X" if x.operands[1] == Name("points") else source
        test = "" if x.operands[2] is sympy.true else rf",\ {condition}"
        return rf"{_QUANTIFIERS[name]}_{{{variable} \in {source}{test}}} \left({body}\right)"
    return rf"{_spelled(_function_name(name))}\left({', '.join(parts)}\right)"


def _plus(x: Plus, printer: LatexPrinter) -> str:
    first, second = x.args
    sign = "+"
    if isinstance(second, Times) and second.args[0] == -1:
        sign, second = "-", second.args[1]
    elif second.is_Rational and second < 0:
        sign, second = "-", -second
    return f"{_operand(first, SUM, printer)} {sign} {_operand(second, OPEN, printer)}"


def _times(x: Times, printer: LatexPrinter) -> str:
    first, second = x.args
    if first == -1:
        return f"- {_operand(second, OPEN, printer)}"
    if x.is_quotient:
        return rf"\frac{{{printer._print(first)}}}{{{printer._print(second.base)}}}"
    left, right = _operand(first, PRODUCT, printer), _operand(second, OPEN, printer)
    # Side by side they might read as one number, a mixed number, or a function's value.
    misread = r"\d|\\frac" if first.is_Rational else r"\d|\\frac|\\left\("
    return left + (r" \cdot " if re.match(misread, right) else " ") + right


def _power(x: Power, printer: LatexPrinter) -> str:
    if x.exp == -1:
        return rf"\frac{{1}}{{{printer._print(x.base)}}}"
    if x.exp == sympy.S.Half:
        return rf"\sqrt{{{printer._print(x.base)}}}"
    return f"{_operand(x.base, ATOM, printer)}^{{{printer._print(x.exp)}}}"
