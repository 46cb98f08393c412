"""Which names in a claim are the user's own, and which are built in.

A saved answer lists its own names. It is read again by that list, and not by what the process
that verifies it happens to have declared.
"""

from collections.abc import Container
from typing import Any

from ...core.quantities import Quantity, find_quantity
from .operators import built_in_operator, users_definition
from .syntax import parse
from .vocabulary import CONSTANTS, RESERVED


def _names_in(*texts: object) -> list[str]:
    nodes = (
        node for text in texts if text and isinstance(text, str) for node in parse(text).walk()
    )
    return sorted({node.value for node in nodes if node.form in ("name", "call")})


def is_word(name: str, is_called: bool = True) -> bool:
    """Whether it is built in here, whatever the user defines.

    A constant is never called, and the parser has already taken each sum that is a quantifier.
    """
    return name in RESERVED and name not in ("sum", "Sum") and not (is_called and name in CONSTANTS)


def is_own(name: str, is_called: bool = True) -> bool:
    """Whether it now means a definition of the user's."""
    return not is_word(name, is_called) and users_definition(name) is not None


def own_names(*texts: object) -> tuple[str, ...]:
    return tuple(filter(is_own, _names_in(*texts)))


def gives_way(name: str) -> bool:
    """Whether it is built in, but only until the user defines something with this name."""
    return name not in RESERVED and (name in (*CONSTANTS, "len") or bool(built_in_operator(name)))


def own_names_in_format_1(*texts: object) -> tuple[str, ...]:
    """That format has no list. None of the names that give way was built in yet."""
    return tuple(name for name in _names_in(*texts) if gives_way(name) or is_own(name))


def name_of(q: Quantity[Any], parameters: Container[str] = ()) -> str | None:
    """A name that means this very quantity in a claim. A later definition may have taken both."""
    free = (name for name in (q.name, q.claim) if name not in RESERVED and name not in parameters)
    return next((name for name in free if name.isidentifier() and find_quantity(name) is q), None)
