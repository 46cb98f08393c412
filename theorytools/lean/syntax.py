"""Python data as Lean terms. A user's text only ever goes through ``comment``."""

import textwrap
from collections.abc import Iterable, Mapping
from fractions import Fraction

from ..core.errors import brief
from ..core.numbers import Rational

WIDTH = 100
LONGEST_LIST = 25
"""Lean reads a long list in pieces of unknown type, and then takes quadratic time over numerals."""


class NotExportable(ValueError):
    """Some part of an answer has no form in Lean. The message names it."""

    def __init__(self, part: str, advice: str = "") -> None:
        super().__init__(part, advice)

    def __str__(self) -> str:
        part, advice = self.args
        return f"{part} cannot be exported to Lean" + (f"; {advice}" if advice else "")


def comment(text: str) -> str:
    """Line comments. Only a line break ends one, so no text can turn into code."""
    printable = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
    return "\n".join(f"-- {line}" for line in textwrap.wrap(printable, WIDTH - 3))


def rational(value: object, what: str = "the value") -> Rational:
    """The value, which must be one that Lean's ``Rat`` can hold."""
    if not isinstance(value, int | Fraction):
        raise NotExportable(f"{what} {brief(value)}", "it is not a rational number")
    return value


def term(value: object) -> str:
    """A number, a truth value, or lists and tuples of them, fit to be a function's argument."""
    text = _bare(value)
    return f"({text})" if isinstance(value, int | Fraction) and not text.isalnum() else text


def _bare(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, tuple):
        return f"({', '.join(map(_bare, value))})"
    if isinstance(value, list):
        return listing(map(_bare, value))
    top, bottom = rational(value).as_integer_ratio()
    return _whole(top) if bottom == 1 else f"{_whole(top)}/{_whole(bottom)}"


def _whole(number: int) -> str:
    return hex(number) if number.bit_length() > 64 else str(number)


def listing(items: Iterable[str]) -> str:
    """A list of terms."""
    return _list(list(items), ", ")


def lines(items: Iterable[str]) -> str:
    """A list of terms, one to a line."""
    return _list([f"\n  {item}" for item in items], ",")


def _list(items: list[str], comma: str) -> str:
    if len(items) <= LONGEST_LIST:
        return f"[{comma.join(items)}]"
    parts = [_list(items[i : i + LONGEST_LIST], comma) for i in range(0, len(items), LONGEST_LIST)]
    return f"(List.flatten {_list(parts, ', ')})"


def rows(table: Iterable[Iterable[object]]) -> str:
    """A list of lists, one to a line."""
    return lines(term(list(row)) for row in table)


def memo(entries: Mapping[int, str]) -> str:
    """A balanced ``Memo`` (checkers/memo.lean), whose values are these terms."""

    def balanced(keys: list[int]) -> str:
        if not keys:
            return ".nil"
        middle = len(keys) // 2
        left, right = balanced(keys[:middle]), balanced(keys[middle + 1 :])
        return f"(.node {left}\n  {_whole(keys[middle])} {entries[keys[middle]]} {right})"

    return balanced(sorted(entries))
