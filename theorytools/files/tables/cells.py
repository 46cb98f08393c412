"""What the text of one cell means."""

import re
import unicodedata
from enum import IntEnum
from fractions import Fraction

from ...core.labels import STAR, SYMBOLS, Label, Point
from ...core.numbers import NUMERAL, lowest, rational
from ..text import SPREADSHEET_ERROR


class Kind(IntEnum):
    """What a cell holds: nothing, a number or symbol, other text, "NA", or "inf" and errors."""

    BLANK = 0
    VALUE = 1
    WORD = 2
    MISSING = 3
    BROKEN = 4


MISSING = {"?", "na", "n/a", "nan", "null", "none", "<na>", "#n/a"}
BROKEN = re.compile(rf"[-+]?(?:inf|infinity|∞)|{SPREADSHEET_ERROR}|\.\.\.|[…⋯⋮⋱]", re.I)
COMMA_NUMERAL = re.compile(r"[-+]?\d+,\d+(?:[eE][-+]?\d+)?%?", re.A)
GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}", re.A)
LEADING_ZERO = re.compile(r"0\d+", re.A)


def tidy(text: str) -> str:
    """A cell without stray spaces, with a plain minus sign, and with accents in one form."""
    text = unicodedata.normalize("NFC", text.strip().strip("\u200b\ufeff"))
    return "-" + text[1:] if text.startswith(("−", "–")) else text


def kind(text: str) -> Kind:
    """The kind of a tidy cell."""
    lower = text.lower()
    if not text:
        return Kind.BLANK
    if lower in SYMBOLS or NUMERAL.fullmatch(text.removesuffix("%")):
        return Kind.VALUE
    if lower in MISSING:
        return Kind.MISSING
    if COMMA_NUMERAL.fullmatch(text):
        return Kind.VALUE
    return Kind.BROKEN if BROKEN.fullmatch(text) else Kind.WORD


def value(text: str) -> Label:
    """The label in a cell. A number that is printed as programs print floats is that float."""
    if text.lower() in SYMBOLS:
        return SYMBOLS[text.lower()]
    if kind(text) != Kind.VALUE:
        return _unescaped(text)
    if text.endswith("%"):
        return lowest(Fraction(value(text[:-1].strip()), 100))
    text = text.replace(",", ".")
    if len(text) > 13 and "." in text:
        near = float(text)
        if text in (repr(near), f"{near:.18e}", f"{near:.17g}", f"{near:.15g}"):
            return rational(near)
    return rational(text, "the cell")


def name(text: str) -> Point:
    """The name of a point or a row: a number if it is written as one, and else the text."""
    if NUMERAL.fullmatch(text) and not LEADING_ZERO.fullmatch(text):
        return rational(text, "a name")
    return _unescaped(text)


def _unescaped(text: str) -> str:
    marked = text.startswith("'") and (not text.endswith("'") or _is_active(text[1:]))
    return text[1:] if marked else text


def _is_active(text: str) -> bool:
    """Whether a spreadsheet would take the text for a formula, or a reader for a mark."""
    return text.lstrip().startswith(("=", "+", "-", "@", "'", "#"))


def written(label: Label) -> str:
    """The cell for a label or a name. An apostrophe marks text that would be read as more."""
    if label is STAR:
        return "*"
    if isinstance(label, int | Fraction):
        # Spreadsheets take 1/2 for a date.
        short = (
            -(10**6) < label < 10**6 and 10**6 % label.denominator == 0 and label.denominator > 1
        )
        return f"{float(label):.6f}".rstrip("0") if short else str(label)
    text = str(label)
    return f"'{text}" if _is_active(text) or kind(text) != Kind.WORD else text
