"""The errors that are particular to this package. Bad input is a ValueError or a TypeError."""

from __future__ import annotations

import reprlib
from decimal import MAX_EMAX, MIN_EMIN, Context
from fractions import Fraction
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

from .hooks import hook

if TYPE_CHECKING:
    from .result import Result

MOST_PRINTED_BITS = 10_000


class TooLarge(Exception):
    """The work cannot fit. The message gives the size and the limit."""


class Undecided(ArithmeticError):
    """The ends of an interval do not settle a comparison."""


class CertificateError(Exception):
    """The evidence does not prove what the result says."""


class Unfinished(Exception):
    """The search stopped with bounds that do not meet. They are in ``.result``."""

    def __init__(self, result: Result[Any], message: str | None = None) -> None:
        super().__init__(result)
        self.result, self.message = result, message

    def __str__(self) -> str:
        result = self.result
        call = hook("call_text")(result.quantity, result.arguments)
        return self.message or (
            f"{call} is only known to lie between {readable(result.lower)} and "
            f"{readable(result.upper)}; "
            "allow a longer timeout, or call .solve(...) to work with the bounds"
        )


class _Brief(reprlib.Repr):
    def repr_int(self, x: int, level: int) -> str:
        return readable(x) if x.bit_length() > MOST_PRINTED_BITS else super().repr_int(x, level)


def brief(value: object) -> str:
    """A user's value as it appears in a message: its repr, cut short."""
    return _Brief().repr(value)


def readable(number: object) -> str:
    """A number as text: in full, unless it has thousands of digits, which Python will not print."""
    if isinstance(number, int | Fraction):
        top, bottom = number.as_integer_ratio()
        if max(top.bit_length(), bottom.bit_length()) > MOST_PRINTED_BITS:
            return f"about {Context(15, Emin=MIN_EMIN, Emax=MAX_EMAX).divide(top, bottom)}"
    return str(number)


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"this needs {module.partition('.')[0]}, which comes with the [{extra}] extra; "
            f'in a clone of theorytools, run: pip install ".[{extra}]"',
            name=error.name,
        ) from error
