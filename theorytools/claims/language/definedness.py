"""Whether a condition has a value on every class, as far as its form shows.

A search by SAT may pass over such a condition where it cannot change the answer. Any other has to
be evaluated on each class that reaches it, since one undefined case withholds the verdict.
"""

import math
from fractions import Fraction
from typing import Any

from .evaluation import Scope, StandIn
from .syntax import ALWAYS, Node
from .vocabulary import CLASS_VALUED

_ARITHMETIC = ("+", "-", "unary -", "*", "/", "//", "%", "^")
_FINITE_FOLDERS = ("theorytools.dimensions.", "theorytools.covers.", "theorytools.complexity.")


def is_defined(node: Node, scope: Scope) -> bool:
    """``scope`` has a ``StandIn`` for each class that varies, and none of those is empty."""
    name, args = node.function, node.args
    if node.form == "predicate" or (node.form == "quantity" and _may_run_a_users_code(node.value)):
        return False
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
        return any(_is_positive(part, scope) for part in args)
    if name == "supervised":
        return not any(callable(scope.get(part.value)) for part in args if part.form == "name")
    return name not in ("binomial", "factorial", "between", "range")


def _may_run_a_users_code(q: Any) -> bool:
    own = not q.__module__.startswith("theorytools.")
    return own or bool(q.parameters.keys() & {"rule", "learner", "loss", "distribution"})


def _inside(over: Node, scope: Scope) -> Scope:
    """The scope of a quantifier's body, where the variable is an infinity if it might be one."""
    source = over.args[0]
    sort: Any = 0 if source.function in ("labels", "subsets", "range", "between") else math.inf
    if source.function == "subclasses":
        sort = StandIn()
    elif source.function == "functions" and _varies(source.args[0], scope):
        sort = ()
    return {**scope, over.value[1]: sort}


def _varies(node: Node, scope: Scope) -> bool:
    return node.form == "name" and isinstance(scope[node.value], StandIn)


def _is_positive(node: Node, scope: Scope) -> bool:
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
        q = node.value
        return bool(q.__module__.startswith(_FINITE_FOLDERS) and q.name != "compression_size")
    if node.form == "over" and node.value[0] in ("min", "max"):
        source, condition, body = node.args
        whole = Node("call", "points" if source.function == "points" else "size", source.args)
        filled = source.function != "tuple" and condition is ALWAYS and _is_positive(whole, scope)
        return filled and _is_finite(body, _inside(node, scope))
    if node.form == "over" or node.function in (
        "size",
        "points",
        "labels",
        "value at",
        *CLASS_VALUED,
    ):
        return True
    return all(_is_finite(part, scope) for part in node.children)
