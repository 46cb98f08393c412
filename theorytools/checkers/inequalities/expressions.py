"""Expressions and relations as plain data, which is how a certificate holds them.

An expression is a rational, a variable's name, or a tuple of an operator and its arguments, such
as ``("<=", ("log", "x"), "x")``. ``("sum", i, first, last, term)`` binds the name i, and the
operator ``"f()"`` is an arbitrary function f.
"""

from collections.abc import Iterable
from typing import Any

Expression = Any

OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}


def free(*expressions: Expression) -> set[str]:
    """The variables that no sum binds."""
    names: set[str] = set()
    for e in expressions:
        if isinstance(e, str):
            names.add(e)
        elif isinstance(e, tuple) and e[0] == "sum":
            names |= free(e[2], e[3]) | (free(e[4]) - {e[1]})
        elif isinstance(e, tuple):
            names |= free(*e[1:])
    return names


def has(e: Expression, operator: str) -> bool:
    return isinstance(e, tuple) and (e[0] == operator or any(has(x, operator) for x in e[1:]))


def unused(taken: Iterable[str], preferred: Iterable[str] = ()) -> str:
    """A name that is not taken. No variable of a statement starts with #."""
    taken = set(taken)
    numbered = (f"#{k}" for k in range(len(taken) + 1))
    return next(name for name in (*preferred, *numbered) if name not in taken)


def substitute(e: Expression, name: str, value: Expression) -> Expression:
    if not isinstance(e, tuple):
        return value if e == name else e
    if e[0] != "sum":
        return (e[0], *(substitute(part, name, value) for part in e[1:]))
    _, index, first, last, term = e
    # The index is renamed, so that it neither captures a variable of the value nor is replaced.
    new = unused(free(value, name) | (free(term) - {index}), [index])
    term = term if new == index else substitute(term, index, new)
    return ("sum", new, *(substitute(part, name, value) for part in (first, last, term)))


def conjuncts(e: Expression) -> list[Expression]:
    """Relations that together say the same."""
    if e[0] == "not" and e[1][0] in OPPOSITE:
        return [(OPPOSITE[e[1][0]], *e[1][1:])]
    return [found for part in e[1:] for found in conjuncts(part)] if e[0] == "and" else [e]
