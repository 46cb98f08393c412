"""Claims as sympy expressions and back. sympy only states them; it never decides them."""

from __future__ import annotations

import math
from fractions import Fraction
from functools import reduce
from typing import Any

import sympy
from sympy.logic.boolalg import Boolean, BooleanAtom
from sympy.printing.precedence import PRECEDENCE

from ...core.errors import brief
from ...core.numbers import rational
from ...core.quantities import find_quantity
from ..language.syntax import ALWAYS, Node, call, constant, parse, show
from ..language.vocabulary import CLASS_VALUED, RELATIONS
from .unevaluated import ATOM, FACTOR, OPEN, RELATION, Plus, Power, Times, Total, operand

_SAME = {
    "<": sympy.StrictLessThan,
    "<=": sympy.LessThan,
    ">": sympy.StrictGreaterThan,
    ">=": sympy.GreaterThan,
    "==": sympy.Equality,
    "!=": sympy.Unequality,
    "exp": sympy.exp,
    "floor": sympy.floor,
    "ceil": sympy.ceiling,
    "abs": sympy.Abs,
    "binomial": sympy.binomial,
    "factorial": sympy.factorial,
    "log": sympy.log,
}
# sympy sorts the arguments of And and Or, so they become the connectives that have no order.
_NAMED = {kind: name for name, kind in _SAME.items()} | {
    sympy.Min: "min",
    sympy.Max: "max",
    sympy.And: "all",
    sympy.Or: "any",
    sympy.Not: "not",
    sympy.Mod: "%",
    sympy.Tuple: "tuple",
}
_CONDITIONS = {"and", "or", "not", "all", "any", "over all", "over any", *RELATIONS}
_CONSTANTS = {"e": sympy.E, "inf": sympy.oo}
_INFIX = {  # the sign, and how tightly an operand must hold together
    **dict.fromkeys(["and", "all"], (r"\land", RELATION)),
    **dict.fromkeys(["or", "any"], (r"\lor", RELATION)),
    "|": (r"\cup", OPEN),
    "%": (r"\bmod", FACTOR),
    "==": ("=", OPEN),
    "!=": (r"\neq", OPEN),
}
_QUANTIFIERS = {
    "all": r"\forall",
    "any": r"\exists",
    "min": r"\min",
    "max": r"\max",
    "sum": r"\sum",
}


def _symbol_latex(name: str) -> str:
    if name in ("min", "max", "log2"):
        return "\\" + name.replace("2", "_2")
    found = find_quantity(name)
    return found.latex if found else r"\operatorname{" + name.replace("_", r"\_") + "}"


class Name(sympy.Symbol):
    """A quantity, a function of the language or a parameter. Calling it gives a ``Call``."""

    def __call__(self, *args: Any, **keywords: Any) -> Call:
        named = (Call.of("=", Name(key), _operand(value)) for key, value in keywords.items())
        return Call.of(self.name, *map(_operand, args), *named)

    def _latex(self, printer: Any) -> str:
        known = {"size": r"\lvert F \rvert", "points": r"\lvert X \rvert"}
        found = find_quantity(self.name)
        plain = found.latex if found else printer._print_Symbol(sympy.Symbol(self.name))
        return str(known.get(self.name, plain))


class Call(sympy.Expr):
    """A function of the claim language, named by its first argument. sympy leaves it alone."""

    is_commutative = True
    is_number = False

    @classmethod
    def of(cls, name: str, *args: Any) -> Call:
        kind = Condition if name in _CONDITIONS or name.startswith(("is_", "has_")) else Call
        return kind(sympy.core.symbol.Str(name), *args)

    def __or__(self, other: Any) -> Any:
        return Call.of("|", self, other)

    def __ror__(self, other: Any) -> Any:
        return Call.of("|", other, self)

    def _sympystr(self, printer: Any) -> str:
        return show(_node(self), 100)

    @property
    def tightness(self) -> int:
        name = self.args[0].name
        return OPEN if name == "not" or name.startswith("over ") else ATOM

    @property
    def precedence(self) -> int:
        """For sympy's printers."""
        return 1000 if self.tightness == ATOM else PRECEDENCE["Add"]

    def _latex(self, printer: Any) -> str:
        name = self.args[0].name
        sign, least = _INFIX.get(name, (None, RELATION))
        parts = [operand(printer, part, least) for part in self.args[1:]]
        if name == "text":
            return r"\text{" + self.args[1].name.replace("_", r"\_") + "}"
        if name == "=":
            return " = ".join(parts)
        if name == "size":
            return rf"\lvert {parts[0]} \rvert"
        if name == "//":
            return rf"\left\lfloor \frac{{{parts[0]}}}{{{parts[1]}}} \right\rfloor"
        if name == "not":
            return rf"\neg \left({parts[0]}\right)"
        if name == "if":
            rows = rf"{parts[1]} & \text{{if }} {parts[0]} \\ {parts[2]} & \text{{otherwise}}"
            return rf"\begin{{cases}} {rows} \end{{cases}}"
        if name.startswith("over "):
            test = "" if self.args[3] is sympy.true else f",\\ {parts[2]}"
            source = "X" if self.args[2] == Name("points") else parts[1]
            bound = rf"{_QUANTIFIERS[name[5:]]}_{{{parts[0]} \in {source}{test}}}"
            return rf"{bound} \left({parts[3]}\right)"
        if sign:
            return r"\left(" + f" {sign} ".join(parts) + r"\right)"
        return rf"{_symbol_latex(name)}\left({', '.join(parts)}\right)"


class Condition(Boolean, Call):
    """A ``Call`` that is true or false. sympy holds that one never equals a number."""

    @property
    def binary_symbols(self) -> set[Any]:
        return set()


def _operand(value: Any) -> Any:
    """Text becomes a string of the language, so that it never reaches ``sympify``."""
    if isinstance(value, sympy.Basic):
        return value
    if isinstance(value, str):
        return Call.of("text", sympy.core.symbol.Str(value))
    if isinstance(value, tuple | list):
        return sympy.Tuple(*map(_operand, value))
    if value is None or isinstance(value, bool):
        return Name("None") if value is None else sympy.true if value else sympy.false
    return (
        sympy.oo if value == math.inf else sympy.Rational(Fraction(rational(value, "an argument")))
    )


def _negated(x: Any) -> Any:
    return -x if x.is_Rational else Times.of(sympy.S.NegativeOne, x)


def _quotient(a: Any, b: Any) -> Any:
    if a.is_Integer and b.is_Integer and b != 0:
        return sympy.Rational(a, b)
    reciprocal = Power.of(b, sympy.S.NegativeOne)
    return reciprocal if a is sympy.S.One else Times.of(a, reciprocal)


_ARITHMETIC: dict[str, Any] = {
    "+": Plus.of,
    "-": lambda a, b: Plus.of(a, _negated(b)),
    "unary -": _negated,
    "*": Times.of,
    "/": _quotient,
    "^": Power.of,
    "sqrt": lambda x: Power.of(x, sympy.S.Half),
}


def to_sympy(text: str) -> Any:
    """The expression that the text states, with nothing evaluated or reordered."""
    return _expression(parse(text))


def _expression(node: Node) -> Any:
    name = node.value
    if node.form == "constant":
        return _operand(name)
    if node.form == "name":
        return _CONSTANTS[name] if name in _CONSTANTS else Name(name)
    parts = [_expression(part) for part in node.args]
    if node.form == "over":
        source, condition, _ = node.args
        if name[0] == "sum" and source.function == "between" and condition is ALWAYS:
            return Total.of(parts[2], sympy.Tuple(Name(name[1]), *parts[0].args[1:]))
        return Call.of(f"over {name[0]}", Name(name[1]), *parts)
    if name == "tuple":
        return sympy.Tuple(*parts)
    if not node.keywords and all(isinstance(part, sympy.Expr) for part in parts):
        if name in _ARITHMETIC and len(parts) == 2 - (name in ("unary -", "sqrt")):
            return _ARITHMETIC[name](*parts)
        if name in _SAME and len(parts) == (1 if name.isalpha() and name != "binomial" else 2):
            return _SAME[name](*parts, evaluate=False)
    return Name(name)(*parts, **{key: _expression(part) for key, part in node.keywords})


def to_text(expression: Any) -> str:
    """Text of the claim language with the same meaning."""
    if isinstance(expression, BooleanAtom):
        raise ValueError(
            f"sympy has already turned the claim into {expression}, which it does not do "
            "rigorously; give the claim as text, or build it with evaluate=False"
        )
    return show(_node(expression))


def _node(x: Any, is_argument: bool = False) -> Node:
    if isinstance(x, BooleanAtom):
        return ALWAYS if x else constant(False)
    if x.is_Rational or x.is_Float:
        return constant(rational(x if x.is_Rational else float(x)))
    if x in (sympy.E, sympy.oo, -sympy.oo):
        positive = Node("name", "e" if x == sympy.E else "inf")
        return call("unary -", positive) if x == -sympy.oo else positive
    if x.is_Symbol and x.name.isidentifier():
        return Node("name", x.name)
    if isinstance(x, Call | sympy.core.function.AppliedUndef):
        name, args = (x.args[0].name, x.args[1:]) if isinstance(x, Call) else (x.name, x.args)
        return _called(name, args)
    if isinstance(x, sympy.Sum) and all(len(limit) == 3 for limit in x.limits):
        body = _node(x.function)
        for variable, *limits in x.limits:
            source = call("between", *map(_node, limits))
            body = Node("over", ("sum", variable.name), (source, ALWAYS, body))
        return body
    if isinstance(x, sympy.Piecewise) and x.args[-1].cond is sympy.true:
        pieces = [(_node(piece.cond), _node(piece.expr)) for piece in reversed(x.args)]
        return reduce(lambda rest, piece: call("if", *piece, rest), pieces[1:], pieces[0][1])
    if isinstance(x, sympy.Or) and is_argument:
        return reduce(lambda a, b: call("|", a, b), (_node(part, True) for part in x.args))
    parts = [_node(part) for part in x.args]
    if isinstance(x, sympy.Implies):
        return call("or", call("not", parts[0]), parts[1])
    if isinstance(x, sympy.Equivalent):
        return call("==", call("all", *parts), call("any", *parts))
    if x.is_Add or x.is_Mul:
        return reduce(_plus if x.is_Add else _times, parts)
    if x.is_Pow and x.exp == sympy.S.Half:
        return call("sqrt", parts[0])
    if x.is_Pow and x.exp == -1:
        return call("/", constant(1), parts[0])
    if x.is_Pow:
        return call("^", *parts)
    if type(x) in _NAMED:
        return call(_NAMED[type(x)], *parts)
    if type(x).__name__ == "log2":
        return call("log2", *parts)
    raise ValueError(f"the claim has {brief(x)}, which is not part of the claim language")


def _called(name: str, args: Any) -> Node:
    if name == "text":
        return constant(args[0].name)
    if name.startswith("over "):
        return Node("over", (name[5:], args[0].name), tuple(map(_node, args[1:])))
    of_classes = name in (*CLASS_VALUED, "size", "points") or find_quantity(name) is not None
    named = [part for part in args if isinstance(part, Call) and part.args[0].name == "="]
    parts = tuple(_node(part, of_classes) for part in args if part not in named)
    keywords = tuple((part.args[1].name, _node(part.args[2], True)) for part in named)
    return Node("call", name, parts, keywords)


def _plus(a: Node, b: Node) -> Node:
    if b.form == "constant" and b.value < 0:
        return call("-", a, constant(-b.value))
    return call("-", a, b.args[0]) if b.function == "unary -" else call("+", a, b)


def _times(a: Node, b: Node) -> Node:
    if b.function == "/" and b.args[0] == constant(1):
        return call("/", a, b.args[1])
    return call("unary -", b) if a == constant(-1) else call("*", a, b)
