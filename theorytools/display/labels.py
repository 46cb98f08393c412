"""Text with mathematics in it. A plain ``str`` is only text, unless the user says ``math=True``."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextvars import ContextVar
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

DOLLARS: ContextVar[bool] = ContextVar("dollars", default=False)
"""Whether the user has asked for what lies between two dollar signs to be mathematics."""

_BETWEEN_DOLLARS = re.compile(r"\$([^$]+)\$")


class Piece(NamedTuple):
    source: str
    is_math: bool = False


class Label(str):
    """A string, which ``print`` shows, with the pieces that figures show in its place.

    Any string operation gives a plain ``str``, so no text can become mathematics by accident.
    """

    pieces: tuple[Piece, ...] = ()


def pieces(text: str) -> tuple[Piece, ...]:
    if isinstance(text, Label):
        return text.pieces
    if numbered := re.fullmatch(r"([fv])([0-9]+)", text):
        return (Piece(f"{numbered[1]}_{{{numbered[2]}}}", True),)
    parts = _BETWEEN_DOLLARS.split(text) if DOLLARS.get() else [text]
    return tuple(Piece(part, bool(i % 2)) for i, part in enumerate(parts) if part)


def _label(text: str, parts: Iterable[Piece]) -> Label:
    label = Label(text)
    label.pieces = tuple(
        Piece((" " if is_math else "").join(piece.source for piece in run), is_math)
        for is_math, run in groupby(filter(attrgetter("source"), parts), attrgetter("is_math"))
    )
    return label


def formula(tex: str, text: str | None = None) -> Label:
    """LaTeX of our own in figures, and ``text`` elsewhere."""
    return _label(tex if text is None else text, [Piece(tex, True)])


def in_figures(text: str, *shown: str) -> Label:
    """``text``, for which figures show these parts."""
    return _label(text, (piece for part in shown for piece in pieces(part)))


def joined(*parts: str, between: str = "") -> Label:
    spaced = [text for part in parts for text in (between, part)][1:]
    return in_figures("".join(spaced), *spaced)


def split_words(text: str) -> list[Label]:
    """The label as figures show it, split at the spaces outside its formulas."""
    found: list[list[Piece]] = [[]]
    for piece in pieces(text):
        first, *rest = [piece.source] if piece.is_math else piece.source.split(" ")
        found[-1].append(piece._replace(source=first))
        found += [[Piece(part)] for part in rest]
    words = [_label("".join(piece.source for piece in word), word) for word in found]
    return [word for word in words if word]


def glyphs(tex: str) -> str:
    """The formula without its markup, which is about as wide. Each symbol becomes X."""
    tex = re.sub(r"\\(?:math\w+|operatorname|mbox|text|overline|bar|left|right|frac)\b", "", tex)
    tex = re.sub(r"\\(log|min|max|exp|sin|cos)", r"\1", tex)
    tex = re.sub(r"\\(?:leq?|geq?|neq?|in|to|approx|circ)\b|=", " = ", re.sub(r" +(?!\w)", "", tex))
    return re.sub(r"[{}_^$]", "", re.sub(r"\\[a-zA-Z]+ ?", "X", tex))
