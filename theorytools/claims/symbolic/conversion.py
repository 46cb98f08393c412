"""Claims as sympy expressions and back. sympy only states them; it never decides them."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from fractions import Fraction
from functools import reduce

import sympy
from sympy.logic.boolalg import BooleanAtom

from ...core.errors import brief
from ...core.numbers import Rational, lowest, rational
from ...core.quantities import find_quantity
from ..language.operators import find_operator
from ..language.syntax import ALWAYS, Node, call, constant, parse, show
from ..language.vocabulary import CLASS_VALUED, OF_A_CLASS
from .expressions import ARITHMETIC, Call, Name, Total, Unevaluated, is_class, to_operand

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
_CONSTANTS = {"e": sympy.E, "pi": sympy.pi, "π": sympy.pi, "inf": sympy.oo}
_OF_ONE_OPERAND = {"unary -", "sqrt", "exp", "floor", "ceil", "abs", "factorial", "log"}


def to_sympy(text: str) -> sympy.Basic:
    """The expression that the text states, with nothing evaluated or reordered."""
    return _expression(parse(text))


def _expression(node: Node) -> sympy.Basic:
    name = node.value
    if node.form == "constant":
        return to_operand(name)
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
    is_arithmetic = not node.keywords and all(isinstance(part, sympy.Expr) for part in parts)
    if is_arithmetic and len(parts) == (1 if name in _OF_ONE_OPERAND else 2):
        if name in ARITHMETIC:
            return ARITHMETIC[name](*parts)
        if name in _SAME:
            return _SAME[name](*parts, evaluate=False)
    return Name(name)(*parts, **{key: _expression(part) for key, part in node.keywords})


def to_text(expression: sympy.Basic) -> str:
    """Text of the claim language with the same meaning."""
    if isinstance(expression, BooleanAtom):
        raise ValueError(
            f"sympy has already turned the claim into {expression}, which it does not do "
            "rigorously; give the claim as text, or build it with evaluate=False"
        )
    return show(to_node(expression))


def require_classes_unsimplified(expression: sympy.Basic, classes: Collection[str]) -> None:
    """Refuse a class inside a sum or a product that sympy has built, and so may have rewritten."""
    for part in sympy.preorder_traversal(expression):
        evaluated = isinstance(part, sympy.Add | sympy.Mul) and not isinstance(part, Unevaluated)
        if evaluated and is_class(part, classes.__contains__):
            raise ValueError(
                f"{part} is a class, but sympy has simplified it as if it were a number, for "
                "which F + F is 2*F; use + - * / on capitals of tt.symbols, or give text"
            )


def require_constants_distinct(expression: sympy.Basic, parameters: Collection[str]) -> None:
    """Refuse a symbol and a constant that would be taken for each other, once they are text."""
    symbols = {x.name for x in expression.free_symbols if not isinstance(x, Name)}
    for name in _CONSTANTS:
        if name in symbols and name not in parameters:
            raise ValueError(
                f"the symbol {name} has no value; pass {name}=..., or use tt.symbols.{name} "
                "for the constant"
            )
    require_constants_visible(expression, parameters, "parameter")


def require_constants_visible(
    expression: sympy.Basic, names: Collection[str], what: str = "definition of"
) -> None:
    """Refuse a constant whose name, once it is text, would mean something of the user's."""
    for name, value in _CONSTANTS.items():
        if name in names and expression.has(value, -value):
            raise ValueError(f"the {what} {name} would hide the constant {name}; rename it")


def to_node(x: sympy.Basic, is_argument: bool = False) -> Node:
    """In the argument of a function of classes, sympy's ``F | G`` is a union and not an "or"."""
    if isinstance(x, BooleanAtom):
        return ALWAYS if x else constant(False)
    if x.is_Rational or x.is_Float:
        return constant(rational(x) if x.is_Rational else _read_float(x))
    if x == -sympy.oo:
        return call("unary -", Node("name", "inf"))
    if names := [name for name, value in _CONSTANTS.items() if x == value]:
        return Node("name", names[0])
    if x.is_Symbol and x.name.isidentifier():
        return Node("name", x.name)
    if isinstance(x, Call):
        return _called(x.function, x.operands)
    if isinstance(x, sympy.core.function.AppliedUndef):
        return _called(x.name, x.args)
    if isinstance(x, sympy.Sum) and all(len(limit) == 3 for limit in x.limits):
        return _sum(x)
    if isinstance(x, sympy.Piecewise) and x.args[-1].cond is sympy.true:
        otherwise = to_node(x.args[-1].expr)
        for piece in reversed(x.args[:-1]):
            otherwise = call("if", to_node(piece.cond), to_node(piece.expr), otherwise)
        return otherwise
    if isinstance(x, sympy.Or) and is_argument:
        return reduce(lambda a, b: call("|", a, b), (to_node(part, True) for part in x.args))
    is_arithmetic = isinstance(x, sympy.Add | sympy.Mul | sympy.Abs)
    parts = [to_node(part, is_argument and is_arithmetic) for part in x.args]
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
    if x.func in _NAMED:
        return call(_NAMED[x.func], *parts)
    if type(x).__name__ == "log2":
        return call("log2", *parts)
    raise ValueError(f"the claim has {brief(x)}, which is not part of the claim language")


def _read_float(x: sympy.Float) -> Rational:
    """A double is read as everywhere else, and any other as the shortest that rounds to it."""
    printed = rational(x)
    if x == sympy.Float(float(x)):
        return printed
    binary = Fraction(rational(sympy.Rational(x)))
    readings = [Fraction(printed), binary.limit_denominator(10**6), binary]
    exact = (q for q in readings if sympy.Float(sympy.Rational(q), precision=x._prec) == x)
    return lowest(min(exact, key=lambda q: abs(q.numerator) * q.denominator))


def _sum(x: sympy.Sum) -> Node:
    """In the claim language, a sum that ends before it starts is 0. In sympy it is minus the sum
    of the terms between its limits (Karr's convention). So sympy's is the difference of two of
    ours, of which one is always empty. A ``Total`` came from our own text."""
    body = to_node(x.function)
    for variable, low, high in x.limits:
        forwards = _sum_between(body, variable.name, low, high)
        if isinstance(x, Total) or (high - low + 1).is_nonnegative:
            body = forwards
        else:
            body = call("-", forwards, _sum_between(body, variable.name, high + 1, low - 1))
    return body


def _sum_between(body: Node, variable: str, low: sympy.Expr, high: sympy.Expr) -> Node:
    source = call("between", to_node(low), to_node(high))
    return Node("over", ("sum", variable), (source, ALWAYS, body))


def _called(name: str, args: Sequence[sympy.Basic]) -> Node:
    if name == "text":
        return constant(args[0].name)
    if name.startswith("over "):
        return Node("over", (name[5:], args[0].name), tuple(map(to_node, args[1:])))
    of_classes = name in (*CLASS_VALUED, *OF_A_CLASS) or bool(
        find_quantity(name) or find_operator(name)
    )
    named = [part for part in args if isinstance(part, Call) and part.function == "="]
    parts = tuple(to_node(part, of_classes) for part in args if part not in named)
    keywords = tuple((part.args[1].name, to_node(part.args[2], True)) for part in named)
    return Node("call", name, parts, keywords)


def _plus(a: Node, b: Node) -> Node:
    if b.form == "constant" and b.value < 0:
        return call("-", a, constant(-b.value))
    return call("-", a, b.args[0]) if b.function == "unary -" else call("+", a, b)


def _times(a: Node, b: Node) -> Node:
    if b.function == "/" and b.args[0] == constant(1):
        return call("/", a, b.args[1])
    return call("unary -", b) if a == constant(-1) else call("*", a, b)
