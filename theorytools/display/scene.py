"""A picture as shapes, in printer's points with y downward. Three modules render it."""

from __future__ import annotations

import math
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from .labels import glyphs, pieces

PAGE_WIDTH, PAGE_HEIGHT = 345, 550
"""In points: the text area of LaTeX's article class at 10 pt."""

FONT_SIZE = 9
SMALL_SIZE = 7
LINE_HEIGHT = 13
NODE_HEIGHT = 14
NODE_LINE = 10
LABEL_GAP = 1.5

INK, GREY, PAPER, TINT = "000000", "555555", "FFFFFF", "FCE3B4"
COLOURS = ("0072B2", "D55E00", "009E73", "CC79A7", "E69F00", "56B4E9")
"""Okabe and Ito's colours, which stay apart for colour-blind readers."""

Place = tuple[float, float]


class Style(NamedTuple):
    """``stroke`` and ``fill`` are for lines and frames; ``size``, ``ink`` and ``bold`` for text."""

    stroke: str | None = None
    fill: str | None = None
    width: float = 0.5
    dashed: bool = False
    size: int | None = None
    ink: str = INK
    bold: bool = False


STYLES = {
    "text": Style(size=FONT_SIZE),
    "marked text": Style(size=FONT_SIZE, bold=True),
    "note": Style(size=SMALL_SIZE, ink=GREY),
    "tick": Style(size=SMALL_SIZE),
    "rule": Style(INK),
    "marked cell": Style(fill=TINT),
    "node": Style(INK, PAPER, size=FONT_SIZE),
    "marked node": Style(INK, TINT, size=FONT_SIZE),
    "leaf": Style(size=FONT_SIZE),
    "marked leaf": Style(fill=TINT, size=FONT_SIZE),
    "edge": Style(INK),
    "marked edge": Style(INK, width=1.4),
    "edge label": Style(size=SMALL_SIZE),
}
for _number, _colour in enumerate(COLOURS, 1):
    STYLES[f"curve {_number}"] = Style(_colour, width=1)
    STYLES[f"bound {_number}"] = Style(_colour, width=1.4, dashed=True)
    STYLES[f"dot {_number}"] = Style(_colour, _colour)
    STYLES[f"open dot {_number}"] = Style(_colour, PAPER)


class Text(NamedTuple):
    """``anchor`` is -1, 0 or 1: (x, y) is the middle of the left end, the centre or the right."""

    x: float
    y: float
    text: str
    anchor: int = 0
    style: str = "text"
    upright: bool = True

    @property
    def size(self) -> int:
        return STYLES[self.style].size or FONT_SIZE

    @property
    def baseline(self) -> Place:
        """The anchor on the baseline, which lies a third of the font's size below the middle."""
        drop = 0.33 * self.size
        return (self.x, self.y + drop) if self.upright else (self.x + drop, self.y)

    @property
    def box(self) -> Box:
        """The room that upright text takes."""
        width = text_width(self.text, self.size)
        return Box(self.x - self.anchor * width / 2, self.y, width, self.size, self.style)


class Line(NamedTuple):
    points: tuple[Place, ...]
    style: str = "rule"


class Box(NamedTuple):
    """Centred on (x, y), with corners of this radius."""

    x: float
    y: float
    width: float
    height: float
    style: str
    radius: float = 0

    def overlaps(self, other: Box) -> bool:
        across = 2 * abs(self.x - other.x) < self.width + other.width
        return across and 2 * abs(self.y - other.y) < self.height + other.height

    def is_crossed(self, line: Line) -> bool:
        for (x, y), (u, v) in pairwise(line.points):
            hull = Box((x + u) / 2, (y + v) / 2, abs(u - x), abs(v - y), line.style)
            # Only the axes and the segment's normal can separate the two.
            offset = (self.x - x) * (v - y) - (self.y - y) * (u - x)
            reach = self.width * hull.height + self.height * hull.width
            if self.overlaps(hull) and 2 * abs(offset) < reach:
                return True
        return False


class Node(NamedTuple):
    """A vertex with lines of text, centred on (x, y). A framed one is round if it is small."""

    x: float
    y: float
    lines: Sequence[str]
    style: str = "node"

    @property
    def width(self) -> float:
        return max(NODE_HEIGHT, max(map(text_width, self.lines)) + 4)

    @property
    def height(self) -> float:
        return NODE_LINE * len(self.lines) + (4 if STYLES[self.style].stroke else 1)

    @property
    def is_round(self) -> bool:
        return self.width == self.height == NODE_HEIGHT

    @property
    def box(self) -> Box:
        radius = NODE_HEIGHT / 2 if self.is_round else 3
        return Box(self.x, self.y, self.width, self.height, self.style, radius)

    def border(self, port: str, toward: Place) -> Place:
        """The middle of a side, or with no ``port`` where the way to ``toward`` leaves."""
        dx, dy = PORTS[port] if port else (toward[0] - self.x, toward[1] - self.y)
        if self.is_round:
            reach = 2 * math.hypot(dx, dy) / self.width
        else:
            reach = max(2 * abs(dx) / self.width, 2 * abs(dy) / self.height)
        return self.x + dx / reach, self.y + dy / reach


PORTS = {"north": (0, -1), "south": (0, 1), "west": (-1, 0), "east": (1, 0)}


class Edge(NamedTuple):
    """A line between nodes. With a ``stem``, its last so many points go straight into the port.

    The label is ``along`` its last stretch, and ``side`` has the signs of the way from there to
    the label, so that only the label's corner or side comes near the line.
    """

    start: Node
    end: Node
    ports: tuple[str, str] = ("", "")
    stem: float = 0
    label: str = ""
    side: tuple[int, int] = (1, 0)
    along: float = 0.5
    style: str = "edge"

    @property
    def line(self) -> Line:
        leaves, enters = self.ports
        origin = self.start.border(leaves, self.end[:2]) if leaves else self.start[:2]
        x, y = self.end.border(enters, origin)
        last = [(x, y)]
        if self.stem:
            last.insert(0, (x + self.stem * PORTS[enters][0], y + self.stem * PORTS[enters][1]))
        return Line((self.start.border(leaves, last[0]), *last), self.style)

    @property
    def text(self) -> Text:
        x, y = (a + self.along * (b - a) for a, b in zip(*self.line.points[-2:]))
        dx, dy = self.side
        drop = LABEL_GAP + SMALL_SIZE / 2
        return Text(x + dx * LABEL_GAP, y + dy * drop, self.label, -dx, "edge label")


Stroke = Text | Line | Box
Shape = Stroke | Node | Edge


def _moved(shape: Shape, x: float, y: float) -> Shape:
    if isinstance(shape, Line):
        return shape._replace(points=tuple((a + x, b + y) for a, b in shape.points))
    if isinstance(shape, Edge):
        start, end = (node._replace(x=node.x + x, y=node.y + y) for node in shape[:2])
        return shape._replace(start=start, end=end)
    return shape._replace(x=shape.x + x, y=shape.y + y)


@dataclass
class Scene:
    """Later shapes cover earlier ones. A node comes before its edges."""

    width: float
    height: float
    shapes: list[Shape] = field(default_factory=list)

    def place(self, other: Scene, x: float, y: float) -> None:
        self.shapes += [_moved(shape, x, y) for shape in other.shapes]

    def strokes(self) -> Iterator[Stroke]:
        """The shapes, with nodes and edges taken apart, and the nodes on top."""
        for shape in self.shapes:
            if isinstance(shape, Edge):
                yield from (shape.line, shape.text) if pieces(shape.label) else (shape.line,)
            elif not isinstance(shape, Node):
                yield shape
        for node in self.shapes:
            if isinstance(node, Node):
                yield node.box
                top = node.y - NODE_LINE * (len(node.lines) - 1) / 2
                for i, line in enumerate(node.lines):
                    yield Text(node.x, top + NODE_LINE * i, line, 0, node.style)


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
    shown = (glyphs(source) if is_math else source for source, is_math in pieces(text))
    return size * sum(map(_advance, "".join(shown)))


def _advance(character: str) -> float:
    if character in " .,;:[]|'!iljft":
        return 0.34
    if character in "mwMW%&…→" or unicodedata.east_asian_width(character) in "WF":
        return 1.0
    return 0.8 if character.isupper() or character in "+-=<>≤≥≠∈≈#@" else 0.54
