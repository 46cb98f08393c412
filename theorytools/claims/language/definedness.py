"""Whether a condition has a value on every class, as far as its form shows.

A search by SAT may pass over such a condition where it cannot change the answer. Any other has to
be evaluated on each class that reaches it, since one undefined case withholds the verdict.
"""

from fractions import Fraction
from typing import Any

from ...core.quantities import Quantity
from .evaluation import Scope, StandIn
from .syntax import ALWAYS, Node
from .vocabulary import CLASS_VALUED

_ARITHMETIC = ("+", "-", "unary -", "*", "/", "//", "%", "^")
_NEVER_INFINITE = ("size", "points", "labels", "value at", *CLASS_VALUED)
_RUN_A_USERS_CODE = {"rule", "learner", "loss", "distribution"}

# What stands for the variable of a quantifier. Each is known by its identity.
_FINITE_MEMBER: Any = object()
_ANY_MEMBER: Any = float("inf")


def is_defined(node: Node, scope: Scope) -> bool:
    """``scope`` has a ``StandIn`` for each class that varies, and none of those is empty."""
    name, args = node.function, node.args
    if node.form in ("predicate", "operator") or name in ("paths", "subtrees"):
        return False
    if node.form == "quantity":
        # A quantity may refuse an argument, such as 0 rounds, that only some classes lead to.
        others = (part for _, argument in node.keywords[1:] for part in argument.walk())
        if not _has_a_value(node.value) or any(_may_change(part, scope) for part in others):
            return False
    if node.form == "name" and callable(scope[node.value]):
        return False  # whatever is given it may call it
    if node.form == "over":
        inner = _inside(node, scope)
        if node.value[0] == "sum" and not _is_finite(args[2], inner):
            return False
        return is_defined(args[0], scope) and all(is_defined(part, inner) for part in args[1:])
    if not all(is_defined(part, scope) for part in node.children):
        return False
    if name in _ARITHMETIC and not all(_is_finite(part, scope) for part in args):
        return False
    if name in ("/", "//", "%", "sqrt", "log2"):
        return _is_positive(args[-1], scope)
    if name == "log":
        return len(args) == 1 and _is_positive(args[0], scope)
    if name == "^":
        # A base that may be 0 or negative has no negative power, and no root.
        base, exponent = args
        whole = exponent.form != "constant" or isinstance(exponent.value, int)
        return _is_positive(base, scope) or (whole and _is_positive(exponent, scope))
    return name not in ("binomial", "factorial", "between", "range")


def _has_a_value(q: Quantity[Any]) -> bool:
    """Ours have one, perhaps infinite, for whatever they accept. A user's must declare it."""
    return (q.builtin or q.always_finite) and not q.parameters.keys() & _RUN_A_USERS_CODE


def _inside(over: Node, scope: Scope) -> Scope:
    """The scope of a quantifier's body, where the variable is an infinity if it might be one."""
    source = over.args[0]
    is_finite = source.function in ("labels", "subsets", "range", "between")
    sort = _FINITE_MEMBER if is_finite else _ANY_MEMBER
    if source.function == "subclasses":
        sort = StandIn()
    elif source.function == "functions" and _varies(source.args[0], scope):
        sort = ()
    return {**scope, over.value[1]: sort}


def _varies(node: Node, scope: Scope) -> bool:
    return node.form == "name" and isinstance(scope[node.value], StandIn)


def _may_change(node: Node, scope: Scope) -> bool:
    """Whether it is a class that varies, or a variable over anything but a class's functions."""
    if node.form != "name":
        return node.form == "over"
    value = scope[node.value]
    return isinstance(value, StandIn) or value is _FINITE_MEMBER or value is _ANY_MEMBER


def _is_positive(node: Node, scope: Scope) -> bool:
    """Whether it is a positive constant, or a count of functions or points that cannot be 0."""
    if node.function == "size":
        return _varies(node.args[0], scope)
    if node.function == "points" and _varies(node.args[0], scope):
        return bool(scope[node.args[0].value].answers.get(("points", ())))
    return node.form == "constant" and isinstance(node.value, int | Fraction) and node.value > 0


def _is_finite(node: Node, scope: Scope) -> bool:
    """Whether it is anything but an infinity, wherever it has a value."""
    if node.form in ("constant", "name"):
        return not isinstance(node.value if node.form == "constant" else scope[node.value], float)
    if node.form == "quantity":
        return bool(node.value.always_finite)
    if node.form == "over" and node.value[0] in ("min", "max"):
        source, condition, body = node.args
        whole = Node("call", "points" if source.function == "points" else "size", source.args)
        filled = source.function != "tuple" and condition is ALWAYS and _is_positive(whole, scope)
        return filled and _is_finite(body, _inside(node, scope))
    if node.form == "over" or node.function in _NEVER_INFINITE:
        return True
    return all(_is_finite(part, scope) for part in node.children)
