"""A picture as shapes, in printer's points with y downward. Three modules render it."""

from __future__ import annotations

import unicodedata
from dataclasses import dataclass, field
from typing import NamedTuple

FONT_SIZE = 9
SMALL_SIZE = 7
LINE_HEIGHT = 13

INK, GREY, PAPER, TINT = "000000", "666666", "FFFFFF", "FCE3B4"
COLOURS = ("0072B2", "D55E00", "009E73", "CC79A7", "E69F00", "56B4E9")
"""Okabe and Ito's colours, which stay apart for colour-blind readers."""


class Text(NamedTuple):
    """``anchor`` is -1, 0 or 1: (x, y) is the middle of the left end, the centre or the right."""

    x: float
    y: float
    text: str
    anchor: int = 0
    size: int = FONT_SIZE
    colour: str = INK
    bold: bool = False
    upright: bool = True

    @property
    def baseline(self) -> tuple[float, float]:
        """The anchor on the baseline, which lies a third of the font's size below the middle."""
        drop = 0.33 * self.size
        return (self.x, self.y + drop) if self.upright else (self.x + drop, self.y)


class Line(NamedTuple):
    points: tuple[tuple[float, float], ...]
    colour: str = INK
    width: float = 0.5
    dashed: bool = False


class Box(NamedTuple):
    """Centred on (x, y), with corners of this radius."""

    x: float
    y: float
    width: float
    height: float
    fill: str = PAPER
    edge: str | None = None
    radius: float = 0


Shape = Text | Line | Box


@dataclass
class Scene:
    """Later shapes cover earlier ones."""

    width: float
    height: float
    shapes: list[Shape] = field(default_factory=list)

    def place(self, other: Scene, x: float, y: float) -> None:
        for shape in other.shapes:
            if isinstance(shape, Line):
                moved = tuple((a + x, b + y) for a, b in shape.points)
                self.shapes.append(shape._replace(points=moved))
            else:
                self.shapes.append(shape._replace(x=shape.x + x, y=shape.y + y))


def stacked(scenes: list[Scene], gap: float = 6, margin: float = 3) -> Scene:
    """One above the other, centred."""
    whole = Scene(max((scene.width for scene in scenes), default=0) + 2 * margin, margin - gap)
    for scene in scenes:
        whole.place(scene, (whole.width - scene.width) / 2, whole.height + gap)
        whole.height += gap + scene.height
    whole.height = max(whole.height, 0) + margin
    return whole


def text_width(text: str, size: int = FONT_SIZE) -> float:
    """Enough room for the text in a serif font."""
    return size * sum(map(_advance, text))


def _advance(character: str) -> float:
    if character in " .,;[]|'!iljft":
        return 0.36
    if character in "mwMW%&…→" or unicodedata.east_asian_width(character) in "WF":
        return 1.0
    return 0.8 if character.isupper() or character in "+-=<>≤≥≈#@" else 0.54
