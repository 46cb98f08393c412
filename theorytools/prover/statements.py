"""What is given to ``prove``, as text with one meaning.

A ``Proof`` holds only text, so whatever a sympy symbol declares must become a premise, and two
things that the text would give one name must be refused.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from ..claims.language.syntax import Node, parse, refuse
from ..claims.language.vocabulary import CONNECTIVES, CONSTANTS, RELATIONS, WORDS
from ..core.errors import brief
from ..core.quantities import find_quantity

if TYPE_CHECKING:
    import sympy

_REAL_FUNCTIONS = {"sqrt", "log", "log2", "exp", "abs", "floor", "ceil", "min", "max", "tuple"}
_WHOLE_ARGUMENTS = {"between", "range", "binomial", "factorial"}
_FUNCTIONS = {*_REAL_FUNCTIONS, *_WHOLE_ARGUMENTS, *CONNECTIVES}

# sympy's assumptions as premises. Each comes before those that it implies, which are then left out.
_PREMISES = {
    ("zero", True): "{x} == 0",
    ("positive", True): "{x} > 0",
    ("negative", True): "{x} < 0",
    ("negative", False): "{x} >= 0",
    ("positive", False): "{x} <= 0",
    ("even", True): "{x} % 2 == 0",
    ("odd", True): "{x} % 2 == 1",
    ("integer", False): "{x} != floor({x})",
    ("zero", False): "{x} != 0",
    ("prime", True): "{x} >= 2 and all({x} % {k} != 0 for {k} in range(2, {x}))",
    ("composite", True): "{x} >= 4 and any({x} % {k} == 0 for {k} in range(2, {x}))",
}

MEANINGS = {"e": "Euler's number", "pi": "3.14159...", "π": "3.14159..."}
"""The constants that a reader might take for variables."""


class Statement(NamedTuple):
    """The arguments of ``prove`` as text. ``whole`` has the variables declared to be whole."""

    claim: str
    assuming: str | None
    whole: tuple[str, ...]
    via: tuple[str, ...]


def read_arguments(
    relation: object, assuming: object, whole: str | Iterable[object], via: object
) -> Statement:
    claim = _text(relation)
    premises = [_text(part) for part in _listed(assuming)]
    steps = tuple(_text(step) for step in _listed(via))
    names = whole.replace(",", " ").split() if isinstance(whole, str) else list(map(str, whole))
    for symbol in _free_symbols([relation, *_listed(assuming), *_listed(via)]):
        premises += _declared(symbol)
        if symbol.is_integer:
            names.append(symbol.name)
    if len(premises) > 1:
        premises = [f"({text})" for text in premises]
    where = " and ".join(premises) or None
    statement = Statement(claim, where, tuple(map(_as_parsed, names)), steps)
    _require_one_meaning(statement)
    return statement


def _listed(given: object) -> list[object]:
    if given is None:
        return []
    return list(given) if isinstance(given, list | tuple) else [given]


def _text(given: object) -> str:
    if hasattr(given, "free_symbols"):
        from ..claims.symbolic.conversion import to_text

        return to_text(given)
    if not isinstance(given, str):
        raise TypeError(
            f"prove was given {brief(given)}; give text or a sympy relation. "
            "With sympy, write Eq(a, b) for a == b"
        )
    return " ".join(given.split())


def _as_parsed(name: str) -> str:
    """The parser is Python's, which reads every name in this Unicode form."""
    return unicodedata.normalize("NFKC", name)


# sympy's symbols.


def _free_symbols(parts: list[object]) -> list[sympy.Symbol]:
    """The free symbols of the parts that are sympy's, once each name is known to mean one thing."""
    expressions: list[sympy.Basic] = [part for part in parts if hasattr(part, "free_symbols")]
    if not expressions:
        return []
    import sympy
    from sympy.core.function import AppliedUndef

    # The variable of a sum counts too, since as text it would capture a free one of its name.
    named: dict[str, sympy.Basic] = {}
    for expression in expressions:
        calls = expression.atoms(AppliedUndef)
        for item in (*expression.atoms(sympy.Symbol), *(applied.func for applied in calls)):
            name = _as_parsed(item.name)
            if named.setdefault(name, item) != item:
                raise ValueError(
                    f"two different sympy symbols or functions are both named {name}; "
                    "use one of them throughout, or rename one"
                )
            if name in (*CONSTANTS, "True", "False", "None"):
                raise ValueError(
                    f"a sympy symbol is named {name}, which is a constant of the claim language; "
                    "rename the variable, or write the constant as sympy does: E, pi or oo"
                )
        for applied in calls:
            if len(applied.name) > 1 or applied.func != sympy.Function(applied.name):
                raise ValueError(
                    f"prove cannot read the sympy function {applied.name}; name an arbitrary "
                    "function by one letter, and give it no assumptions"
                )
    return sorted({symbol for part in expressions for symbol in part.free_symbols}, key=str)


def _declared(symbol: sympy.Symbol) -> list[str]:
    """Premises that say all that the symbol declares. One that declares no domain is real."""
    import sympy

    declared = symbol.assumptions0
    # A counterexample is always rational, and a proof covers every real, so these need no premise.
    said = {word: True for word in ("integer", "rational", "algebraic") if declared.get(word)}

    def implied() -> dict[str, bool]:
        return dict(sympy.Symbol("x", real=True, **said).assumptions0)

    premises = []
    for (word, value), premise in _PREMISES.items():
        if declared.get(word) == value and word not in implied():
            said[word] = value
            premises.append(premise.format(x=symbol.name, k="j" if symbol.name == "k" else "k"))
    unsaid = [word for word, value in declared.items() if implied().get(word) != value]
    if symbol.is_complex and not symbol.is_real:
        unsaid.append("complex")
    if not symbol.is_commutative:
        unsaid = ["commutative"]
    if unsaid:
        word = max(sorted(unsaid), key=lambda word: declared[word])  # a true one reads better
        raise ValueError(
            f"prove cannot use the assumption {word}={declared[word]} of the symbol {symbol.name}; "
            "declare it real or an integer, and give any other condition as assuming="
        )
    return premises


# The names in a parsed statement.


def is_arbitrary(node: Node) -> bool:
    """Whether this calls an arbitrary function, which is one named by a single letter."""
    return node.form == "call" and len(node.value) == 1 and node.value.isalpha()


def variables_of(text: str, node: Node, bound: frozenset[str] = frozenset()) -> Iterator[str]:
    """The free variables. It refuses the parts of the claim language that are not about numbers."""
    name = node.value
    if node.form == "name" and name not in bound and name not in CONSTANTS:
        yield name
    is_named_call = node.form == "call" and name.isidentifier()
    if is_named_call and name not in _FUNCTIONS and not is_arbitrary(node):
        hint = "write an arbitrary function as one letter, or use check"
        refuse(text, node.at, f"prove has no function {name}; {hint}")
    if node.keywords:
        refuse(text, node.at, f"{name} takes no keywords; give its arguments in order")
    for place, child in enumerate(node.children):
        inner = bound | {name[1]} if node.form == "over" and place else bound
        yield from variables_of(text, child, inner)


def counting_names(node: Node, counting: bool = False) -> Iterator[str]:
    """The free names that are added or multiplied to give a limit, or an argument of a binomial."""
    if counting and node.form == "name":
        yield node.value
    keeps = counting and node.function in ("+", "-", "*", "unary -")
    for place, child in enumerate(node.children):
        # An index says nothing about a variable of the same name outside its sum.
        index = node.value[1] if node.form == "over" and place else None
        names = counting_names(child, keeps or node.function in _WHOLE_ARGUMENTS)
        yield from (name for name in names if name != index)


def _require_one_meaning(statement: Statement) -> None:
    """Refuse a name that its writer may have meant as something else than it is read as."""
    texts = filter(None, (statement.claim, statement.assuming, *statement.via))
    parsed = {text: parse(text) for text in texts}
    for name, meaning in MEANINGS.items():
        remedy = f"{name} is {meaning}; give a variable another name"
        if name in statement.whole:
            raise ValueError(remedy)
        if (premises := statement.assuming) is not None:
            for node in parsed[premises].walk():
                # A premise such as e > 0 says nothing unless e is meant to vary.
                is_about_it = node.function in RELATIONS and name in node.free_names()
                if is_about_it and not any(variables_of(premises, node)):
                    refuse(premises, node.at, f"this premise has no variable: {remedy}")

    for text, tree in parsed.items():
        # rho is short for a quantity, but is also too common a variable to refuse.
        free = tree.free_names() - {"rho", *CONSTANTS}
        for node in tree.walk():
            name = node.value
            if node.form == "name" and name in free and (name in WORDS or find_quantity(name)):
                refuse(
                    text, node.at, f"{name} is not a number; use check for a claim about classes"
                )
    numbers = {
        node.value for tree in parsed.values() for node in tree.walk() if node.form == "name"
    }
    for text, tree in parsed.items():
        for node in filter(is_arbitrary, tree.walk()):
            if node.value in (*numbers, *CONSTANTS):
                hint = f"write {node.value}*(...) for a product, or call another letter"
                refuse(text, node.at, f"{node.value} is both a number and a function; {hint}")


def require_one_spelling(texts: Iterable[str]) -> None:
    """Refuse two names that look different, but that the parser reads as one."""
    spellings: dict[str, str] = {}
    for text in texts:
        for word in re.finditer(r"[^\W\d]\w*", text):
            read = _as_parsed(word[0])
            other = read if read in CONSTANTS else spellings.setdefault(read, word[0])
            if other != word[0]:
                refuse(text, word.start(), f"{word[0]} and {other} read as one name; rename one")
