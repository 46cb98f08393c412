"""The arguments that each rule takes.

A certificate may come from any file, and a rule is sound only for arguments of the kinds that it
expects. For example, text in place of a relation would be read letter by letter as a comparison
whose variables no substitution reaches.
"""

import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from .expressions import OPPOSITE
from .reading import OPERATORS
from .standard_facts import FACTS

Kind = Callable[[Any], bool]


def _of_type(*types: type) -> Kind:
    return lambda x: type(x) in types


def _among(*names: str) -> Kind:
    return lambda x: type(x) is str and x in names


def _tuple_of(*first: Kind, then: Kind = lambda _: False) -> Kind:
    """A tuple that starts with one item of each kind, and goes on with any number of one kind."""
    return lambda x: (
        type(x) is tuple
        and len(x) >= len(first)
        and all(fits(item) for fits, item in zip(first, x))
        and all(map(then, x[len(first) :]))
    )


_is_whole, _is_flag, _is_rational = _of_type(int), _of_type(bool), _of_type(int, Fraction)


def _is_name(x: Any) -> bool:
    return type(x) is str and (x.isidentifier() or re.fullmatch("#[0-9]+", x) is not None)


def _is_operator(x: Any) -> bool:
    return type(x) is str and (x in OPERATORS or (x[1:] == "()" and x[0].isalpha()))


def _is_expression(x: Any) -> bool:
    return _is_rational(x) or _is_name(x) or _is_call(x) or _is_sum(x)


def _is_relation(x: Any) -> bool:
    return _is_comparison(x) or _is_compound(x)


def _is_source(x: Any) -> bool:
    return _is_whole(x) or x == "denial" or _is_standard_fact(x)


_is_call = _tuple_of(_is_operator, then=_is_expression)
_is_sum = _tuple_of(_among("sum"), _is_name, _is_expression, _is_expression, _is_expression)
_is_comparison = _tuple_of(_among(*OPPOSITE), _is_expression, _is_expression)
_is_compound = _tuple_of(_among("and", "or"), _is_relation, then=_is_relation)
_is_standard_fact = _tuple_of(_among(*FACTS), then=_is_expression)

SIGNATURES: dict[str, Kind] = {
    "evident": _tuple_of(),
    "subdivision": _tuple_of(_is_whole),
    "real_roots": _tuple_of(),
    "combination": _tuple_of(then=_tuple_of(_is_expression, then=_is_source)),
    "parts": _tuple_of(),
    "lemma": _tuple_of(_is_relation),
    "cases": _tuple_of(_is_expression, _is_expression, _is_flag),
    "induction": _tuple_of(_is_name, _is_whole, _is_whole, _is_flag),
    "product": _tuple_of(_is_expression, _is_expression),
    "subtraction": _tuple_of(_is_source, _is_expression),
    "increasing": _tuple_of(_among("log", "square"), _is_expression),
    "termwise": _tuple_of(_is_name, _is_expression, _is_expression),
    "substitution": _tuple_of(
        _is_name, _is_name, _is_expression, _is_expression, then=_is_comparison
    ),
    "monotone": _tuple_of(_is_name, _is_expression, _is_whole, _is_flag),
    "concave": _tuple_of(_is_name, _is_expression, _is_expression),
}

is_point = _tuple_of(then=_tuple_of(_is_name, _is_expression))
"""Pairs of a variable and its value."""
