"""sympy's arithmetic, unevaluated, and typeset as it was written.

sympy's LaTeX printer expects expressions that sympy has simplified. Given others, it leaves out
brackets and sets a number against a fraction, as if it were a mixed number.
"""

from __future__ import annotations

import re
from typing import Any

import sympy

# How tightly typeset text holds together. OPEN would take in a factor that followed it.
RELATION, SUM, OPEN, PRODUCT, FACTOR, ATOM = range(6)


def tightness(x: Any) -> int:
    if hasattr(x, "tightness"):
        return int(x.tightness)
    if x.is_Relational or (x.is_Boolean and x.args):
        return RELATION
    if x.is_Add or (isinstance(x, sympy.Expr) and x.could_extract_minus_sign()):
        return SUM
    if x.is_Mul or x.has(sympy.Sum, sympy.Mod):
        return OPEN
    fenced = isinstance(x, sympy.floor | sympy.ceiling | sympy.Abs | sympy.binomial | sympy.Tuple)
    return ATOM if fenced or (x.is_Atom and (x.is_Integer or not x.is_Rational)) else FACTOR


def operand(printer: Any, x: Any, least: int) -> str:
    """The LaTeX of x, in brackets unless it holds together at least so tightly."""
    text = str(printer._print(x))
    raised = least == ATOM and x.is_Symbol and "^" in text
    return rf"\left({text}\right)" if tightness(x) < least or raised else text


class _Written(sympy.Expr):
    """Whatever sympy makes out of one, as by ``subs`` or ``simplify``, is of its own class."""

    is_commutative = True

    @classmethod
    def of(cls, *args: Any) -> Any:
        return sympy.Expr.__new__(cls, *args)  # the constructors would simplify

    @property
    def func(self) -> Any:
        return type(self).__bases__[-1]

    def _new_rawargs(self, *args: Any, **options: Any) -> Any:
        return self.func._from_args(args)

    def __reduce_ex__(self, protocol: Any) -> Any:
        return self.of, self.args


class Plus(_Written, sympy.Add):
    """Of two terms."""

    tightness = SUM

    def _latex(self, printer: Any) -> str:
        first, second = self.args
        sign = "+"
        if isinstance(second, Times) and second.args[0] == -1:
            sign, second = "-", second.args[1]
        elif second.is_Rational and second < 0:
            sign, second = "-", -second
        return f"{operand(printer, first, SUM)} {sign} {operand(printer, second, OPEN)}"


class Times(_Written, sympy.Mul):
    """Of two factors. It is a quotient if the second is a reciprocal."""

    @property
    def is_quotient(self) -> bool:
        return isinstance(self.args[1], Power) and self.args[1].exp == -1

    @property
    def tightness(self) -> int:
        if self.args[0] == -1:
            return SUM
        return FACTOR if self.is_quotient else OPEN if tightness(self.args[1]) == OPEN else PRODUCT

    def _latex(self, printer: Any) -> str:
        first, second = self.args
        if first == -1:
            return f"- {operand(printer, second, OPEN)}"
        if self.is_quotient:
            return rf"\frac{{{printer._print(first)}}}{{{printer._print(second.base)}}}"
        left, right = operand(printer, first, PRODUCT), operand(printer, second, OPEN)
        # Side by side they might read as one number, a mixed number, or a function's value.
        misread = r"\d|\\frac" if first.is_Rational else r"\d|\\frac|\\left\("
        return left + (r" \cdot " if re.match(misread, right) else " ") + right


class Power(_Written, sympy.Pow):
    tightness = FACTOR

    def _latex(self, printer: Any) -> str:
        if self.exp == -1:
            return rf"\frac{{1}}{{{printer._print(self.base)}}}"
        if self.exp == sympy.S.Half:
            return rf"\sqrt{{{printer._print(self.base)}}}"
        return f"{operand(printer, self.base, ATOM)}^{{{printer._print(self.exp)}}}"


class Total(_Written, sympy.Sum):
    """Over one variable."""

    tightness = OPEN

    def _latex(self, printer: Any) -> str:
        variable, first, last = map(printer._print, self.args[1])
        return rf"\sum_{{{variable}={first}}}^{{{last}}} {operand(printer, self.args[0], OPEN)}"
