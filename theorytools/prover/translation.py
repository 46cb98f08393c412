"""Between the claim language and the expressions that a certificate holds."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction
from functools import partial, reduce

from ..checkers.inequalities.expressions import (
    OPPOSITE,
    Expression,
    conjuncts,
    free,
    substitute,
    unused,
)
from ..checkers.inequalities.reading import OPERATORS
from ..claims.language.syntax import ALWAYS, Node, call, constant, show
from ..claims.language.vocabulary import CONSTANTS
from ..core.errors import CertificateError
from ..core.numbers import lowest
from .statements import is_arbitrary

_CONSTANTS = {"e": ("exp", 1), "pi": ("pi",), "π": ("pi",)}
_JOINS = {"all": "and", "any": "or"}


def to_expression(node: Node, bound: frozenset[str] = frozenset()) -> Expression:
    """Raises ``CertificateError`` for what no rule reads."""
    name = node.value
    if node.form == "constant" and type(name) in (int, Fraction):
        return name
    if node.form == "name" and (name in bound or name not in CONSTANTS):
        return name
    if node.form == "name" and name in _CONSTANTS:
        return _CONSTANTS[name]
    if node.form == "over" and name[0] == "sum":
        source, condition, body = node.args
        if source.function == "between" and condition is ALWAYS:
            limits = (to_expression(limit, bound) for limit in source.args)
            return "sum", name[1], *limits, to_expression(body, bound | {name[1]})
    if is_arbitrary(node):
        # f((i, j)) is f(i, j). No other tuple is opened, or f((i, j), k) would be f(i, (j, k)).
        is_tuple = len(node.args) == 1 and node.args[0].function == "tuple"
        given = node.args[0].args if is_tuple else node.args
        return f"{name}()", *(to_expression(x, bound) for x in given)
    if node.function in OPERATORS:
        return name, *(to_expression(part, bound) for part in node.args)
    raise CertificateError(f"no rule reads {show(node)}")


def to_relation(node: Node) -> Expression:
    """Comparisons of numbers, joined by "and", "or" and "not"."""
    name = _JOINS.get(node.function or "", node.function)
    if name in OPPOSITE:
        return name, *map(to_expression, node.args)
    if name in ("and", "or", "not"):
        return name, *map(to_relation, node.args)
    raise CertificateError(f"no rule reads {show(node)}")


def conjuncts_of(node: Node) -> list[Node]:
    if _JOINS.get(node.function or "", node.function) == "and":
        return [found for part in node.args for found in conjuncts_of(part)]
    return [node]


def to_premises(node: Node | None) -> tuple[Expression, ...]:
    """The conjuncts that can be read. Leaving out the others only makes a proof harder."""
    found = []
    for part in [] if node is None else conjuncts_of(node):
        with suppress(CertificateError):
            found += conjuncts(to_relation(part))
    return tuple(found)


def to_text(e: Expression) -> str:
    """Text of the claim language, written as a person would: with minus signs and fractions."""
    return re.sub(" ([*/]) ", r"\1", show(_to_node(e)))


def _is_negative(e: Expression) -> bool:
    if isinstance(e, tuple):
        return e[0] == "*" and len(e) > 1 and _is_negative(e[1])
    return not isinstance(e, str) and e < 0


def _negated(e: Expression) -> Expression:
    return ("*", _negated(e[1]), *e[2:]) if isinstance(e, tuple) else -e


def _is_long(e: Expression) -> bool:
    """Numbers, variables and their powers are written first in a product."""
    return isinstance(e, tuple) and len(e) > 1 and (e[0] != "^" or _is_long(e[1]))


def _as_power(e: Expression) -> Expression:
    """exp(y log x) as x^y."""
    match e:
        case ("exp", ("*", *factors)):
            logs = [f for f in factors if isinstance(f, tuple) and f[0] == "log" and len(f) == 2]
            if len(logs) == 1:
                return "^", logs[0][1], ("*", *(f for f in factors if f is not logs[0]))
    return e


def _product(factors: Iterable[Expression]) -> Node:
    above: list[Expression] = []
    below: list[Expression] = []
    for f in sorted(map(_as_power, factors), key=_is_long):
        if isinstance(f, int | Fraction):
            above.append(f.numerator)
            below.insert(0, f.denominator)
        elif f[0] == "^" and isinstance(f, tuple) and isinstance(f[2], int | Fraction) and f[2] < 0:
            below.append(("^", f[1], -f[2]) if f[2] != -1 else f[1])
        else:
            above.append(f)
    top, bottom = ([_to_node(f) for f in side if f != 1] for side in (above, below))
    node = reduce(partial(call, "*"), top or [constant(1)])
    return call("/", node, reduce(partial(call, "*"), bottom)) if bottom else node


def _minus(node: Node) -> Node:
    """The sign goes on the first factor, where it needs no brackets."""
    if node.function in ("*", "/"):
        return call(node.value, _minus(node.args[0]), node.args[1])
    return call("unary -", node)


def _to_node(e: Expression) -> Node:
    if isinstance(e, str):
        return Node("name", e.replace("#", "i_"))
    if _is_negative(e):
        return _minus(_to_node(_negated(e)))
    if not isinstance(e, tuple):
        return constant(lowest(e))
    sign, *parts = _as_power(e)
    if sign == "+":
        first, *rest = sorted(parts, key=_is_negative)
        node = _to_node(first)
        for part in rest:
            is_minus = _is_negative(part)
            node = call(
                "-" if is_minus else "+", node, _to_node(_negated(part) if is_minus else part)
            )
        return node
    if sign == "*" or (sign == "^" and isinstance(parts[1], int | Fraction) and parts[1] < 0):
        return _product(parts if sign == "*" else [e])
    if sign == "^" and parts[1] == Fraction(1, 2):
        return call("sqrt", _to_node(parts[0]))
    if sign == "sum":
        i = unused(free(e), "ijkl")
        limits, body = (
            call("between", *map(_to_node, parts[1:3])),
            substitute(parts[3], parts[0], i),
        )
        return Node("over", ("sum", i.replace("#", "i_")), (limits, ALWAYS, _to_node(body)))
    if names := [name for name, value in _CONSTANTS.items() if e == value]:
        return Node("name", names[0])
    return call(sign.removesuffix("()"), *map(_to_node, parts))
