"""The sympy classes that claims are built from: names, calls, and unevaluated arithmetic.

sympy simplifies as it builds, by the laws of numbers. Classes do not obey them: F + F is
{f + g : f, g in F}, which is not 2 F, and F - F is not 0. So arithmetic stays as it was written
if it was parsed from text, or if an operand may be a class.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from numbers import Number
from typing import Any

import sympy
from sympy.core.symbol import Str
from sympy.logic.boolalg import Boolean
from sympy.printing.precedence import PRECEDENCE

from ...core.numbers import rational
from ..language.operators import gives_a_class
from ..language.syntax import show
from ..language.vocabulary import CLASS_VALUED, RELATIONS

_CONDITIONS = {"and", "or", "not", "all", "any", "over all", "over any", *RELATIONS}


def is_class(x: sympy.Basic, names_a_class: Callable[[str], bool]) -> bool:
    """Whether the value of x is a class, given which names are."""
    if isinstance(x, Call):
        if x.function not in ("abs", "if"):
            return gives_a_class(x.function)
        parts = x.operands
    elif isinstance(x, sympy.Add | sympy.Mul | sympy.Abs | sympy.Or):
        parts = x.args
    else:
        return isinstance(x, sympy.Symbol) and (x.name in CLASS_VALUED or names_a_class(x.name))
    return any(is_class(part, names_a_class) for part in parts)


def _may_be_class(x: object) -> bool:
    """An expression is built before its names have values, so a capital is taken for a class."""
    return isinstance(x, sympy.Basic) and is_class(x, lambda name: name[:1].isupper())


def _operator(sign: str, method: str) -> Callable[..., Any]:
    """The special method of this name: sympy's own, unless an operand may be a class."""
    reflected = not hasattr(operator, method)

    def apply(self: sympy.Expr, *others: Any) -> Any:
        is_scalar = all(isinstance(x, sympy.Basic | Number | tuple | list) for x in others)
        if not (is_scalar and any(map(_may_be_class, (self, *others)))):
            return getattr(super(_Operand, self), method)(*others)
        operands = [self, *map(to_operand, others)]
        return ARITHMETIC[sign](*(reversed(operands) if reflected else operands))

    return apply


class _Operand(sympy.Expr):
    """What all our expressions share: their operators and their LaTeX."""

    # Above sympy's scalars (10), so that ``Integer(2) * F`` comes here; below its matrices (10.01).
    _op_priority = 10.005

    __add__, __radd__ = _operator("+", "__add__"), _operator("+", "__radd__")
    __sub__, __rsub__ = _operator("-", "__sub__"), _operator("-", "__rsub__")
    __mul__, __rmul__ = _operator("*", "__mul__"), _operator("*", "__rmul__")
    __truediv__ = _operator("/", "__truediv__")
    __neg__ = _operator("unary -", "__neg__")
    __abs__ = _operator("abs", "__abs__")

    def _latex(self, printer: Any) -> str:
        """``sympy.latex`` calls this."""
        from .latex import typeset

        return typeset(self, printer)


class _Compound(_Operand):
    """Not a bare name, which may be a truth value: so ``|`` is the union of classes."""

    def __or__(self, other: sympy.Basic) -> Call:
        return Call.of("|", self, other)

    def __ror__(self, other: sympy.Basic) -> Call:
        return Call.of("|", other, self)


class Name(_Operand, sympy.Symbol):
    """A quantity, a function of the language or a parameter. Calling it gives a ``Call``."""

    def __call__(self, *args: Any, **keywords: Any) -> Call:
        named = (Call.of("=", Name(key), to_operand(value)) for key, value in keywords.items())
        return Call.of(self.name, *map(to_operand, args), *named)


class Call(_Compound):
    """A function of the claim language, with its operands. sympy leaves it alone.

    Three kinds of ``function`` are not functions: ``"text"`` holds a string, ``"="`` a keyword and
    its value, and ``"over all"``, ``"over max"``, ... a variable, source, condition and body.
    """

    is_commutative = True
    is_number = False

    @classmethod
    def of(cls, function: str, *operands: sympy.Basic) -> Call:
        is_condition = function in _CONDITIONS or function.startswith(("is_", "has_"))
        return (Condition if is_condition else Call)(Str(function), *operands)

    @property
    def function(self) -> str:
        return str(self.args[0].name)

    @property
    def operands(self) -> tuple[sympy.Basic, ...]:
        return tuple(self.args[1:])

    @property
    def is_prefix(self) -> bool:
        """Whether it is typeset as a prefix, which would take in a factor that followed it."""
        return self.function == "not" or self.function.startswith("over ")

    @property
    def precedence(self) -> int:
        """For sympy's printers."""
        return int(PRECEDENCE["Add" if self.is_prefix else "Atom"])

    def _sympystr(self, printer: Any) -> str:
        from .conversion import to_node

        return show(to_node(self), tightest=100)


class Condition(Boolean, Call):
    """A ``Call`` that is true or false. sympy holds that one never equals a number."""

    @property
    def binary_symbols(self) -> set[sympy.Symbol]:
        return set()


def to_operand(value: object) -> sympy.Basic:
    """Text becomes a string of the language, so that it never reaches ``sympify``."""
    if isinstance(value, sympy.Basic):
        return value
    if isinstance(value, str):
        return Call.of("text", Str(value))
    if isinstance(value, tuple | list):
        return sympy.Tuple(*map(to_operand, value))
    if value is None:
        return Name("None")
    if isinstance(value, bool):
        return sympy.true if value else sympy.false
    if value in (math.inf, -math.inf):
        return sympy.oo if value == math.inf else -sympy.oo
    return sympy.Rational(Fraction(rational(value, "an argument")))


class Unevaluated(_Compound):
    """Whatever sympy makes out of one, as by ``subs`` or ``simplify``, is of sympy's own class."""

    is_commutative = True

    @classmethod
    def of(cls, *args: sympy.Basic) -> sympy.Expr:
        return sympy.Expr.__new__(cls, *args)  # the constructors would simplify

    @property
    def func(self) -> Any:
        return type(self).__bases__[-1]

    def _new_rawargs(self, *args: sympy.Basic, **options: Any) -> sympy.Expr:
        return self.func._from_args(args)

    def as_numer_denom(self) -> tuple[sympy.Expr, sympy.Expr]:
        """``Eq`` cancels terms through this, and would find that F + F equals 2 F."""
        if _may_be_class(self) and all(power.is_number for power in self.atoms(sympy.Pow)):
            return self, sympy.S.One
        return tuple(super().as_numer_denom())

    def __reduce_ex__(self, protocol: Any) -> Any:
        return self.of, self.args


class Plus(Unevaluated, sympy.Add):
    """Of two terms."""


class Times(Unevaluated, sympy.Mul):
    """Of two factors. It is a quotient if the second is a reciprocal."""

    @property
    def is_quotient(self) -> bool:
        return isinstance(self.args[1], Power) and self.args[1].exp == -1


class Power(Unevaluated, sympy.Pow):
    """Of a base and an exponent. Reciprocals and square roots are powers."""


class Absolute(Unevaluated, sympy.Abs):
    """sympy's own would simplify its operand."""


class Total(Unevaluated, sympy.Sum):
    """Over one variable."""


def _negated(x: sympy.Expr) -> sympy.Expr:
    return -x if x.is_Rational else Times.of(sympy.S.NegativeOne, x)


def _difference(a: sympy.Expr, b: sympy.Expr) -> sympy.Expr:
    return Plus.of(a, _negated(b))


def _square_root(x: sympy.Expr) -> sympy.Expr:
    return Power.of(x, sympy.S.Half)


def _quotient(a: sympy.Expr, b: sympy.Expr) -> sympy.Expr:
    if a.is_Integer and b.is_Integer and b != 0:
        return sympy.Rational(a, b)
    reciprocal = Power.of(b, sympy.S.NegativeOne)
    return reciprocal if a is sympy.S.One else Times.of(a, reciprocal)


ARITHMETIC: dict[str, Callable[..., sympy.Expr]] = {
    "+": Plus.of,
    "-": _difference,
    "unary -": _negated,
    "*": Times.of,
    "/": _quotient,
    "^": Power.of,
    "abs": Absolute.of,
    "sqrt": _square_root,
}
"""The unevaluated form of each operation of the claim language."""
