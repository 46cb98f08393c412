"""Each kind of block laid out as a scene."""

import math

from . import graph_layout
from .axes import plane, plot
from .blocks import Block, Caption, Fork, Note, Panel, Plane, Plot, Row, Table
from .labels import Label, joined, split_words
from .scene import (
    FONT_SIZE,
    LINE_HEIGHT,
    PAGE_WIDTH,
    SMALL_SIZE,
    Box,
    Line,
    Scene,
    Text,
    stacked,
    text_width,
)

PANEL_GAP = 12
NARROWEST_PARAGRAPH = 110


def arrange(block: Block) -> Scene:
    if isinstance(block, Caption | Note):
        return _paragraph(block, PAGE_WIDTH)
    if isinstance(block, Table):
        return _table(block)
    if isinstance(block, Fork):
        return graph_layout.tree(block)
    if isinstance(block, Row):
        return _row(block)
    if isinstance(block, Plane):
        return plane(block)
    return plot(block) if isinstance(block, Plot) else graph_layout.network(block)


def wrapped(text: str, size: int, width: float = PAGE_WIDTH) -> list[str]:
    lines: list[str] = []
    for paragraph in [text] if isinstance(text, Label) else text.splitlines():
        for number, word in enumerate(split_words(paragraph)):
            if number and text_width(longer := joined(lines[-1], " ", word), size) <= width:
                lines[-1] = longer
            else:
                lines.append(word)
    return lines


def _paragraph(block: Caption | Note, width: float) -> Scene:
    size, style = (FONT_SIZE, "text") if isinstance(block, Caption) else (SMALL_SIZE, "note")
    lines, step = wrapped(block.text, size, width), size + 4
    scene = Scene(max((text_width(line, size) for line in lines), default=0), step * len(lines))
    for i, line in enumerate(lines):
        scene.shapes.append(Text(scene.width / 2, (i + 0.5) * step, line, 0, style))
    return scene


def _table(table: Table) -> Scene:
    rows = table.numbered_rows()
    stretch = 1.12 if table.marked else 1  # bold is wider
    widths = [stretch * max(map(text_width, cells)) + 9 for cells in zip(*(row for _, row in rows))]
    scene = Scene(sum(widths), LINE_HEIGHT * len(rows))
    for line, (i, row) in enumerate(rows):
        left, y = 0.0, (line + 0.5) * LINE_HEIGHT
        for j, (cell, width) in enumerate(zip(row, widths)):
            if marked := (i, j) in table.marked:
                scene.shapes.append(Box(left + width / 2, y, width, LINE_HEIGHT, "marked cell"))
            x, anchor = (left + 4, -1) if table.prose or not j else (left + width - 4.5, 1)
            style = "marked text" if marked and not table.prose else "text"
            scene.shapes.append(Text(x, y, cell, anchor, style))
            left += width
    if table.header:
        scene.shapes.append(Line(((0, LINE_HEIGHT), (scene.width, LINE_HEIGHT))))
    if len(widths) > 1:
        scene.shapes.append(Line(((widths[0], 0), (widths[0], scene.height))))
    return scene


def _panel(panel: Panel) -> Scene:
    """Its words are wrapped to the width of its pictures."""
    blocks = [Caption(panel.title), *panel.blocks]
    drawn = [None if isinstance(block, Caption | Note) else arrange(block) for block in blocks]
    width = max([NARROWEST_PARAGRAPH, *(scene.width for scene in drawn if scene)])
    scenes = [
        _paragraph(block, width) if isinstance(block, Caption | Note) else scene
        for block, scene in zip(blocks, drawn)
    ]
    return stacked([scene for scene in scenes if scene], gap=3, margin=0)


def _row(row: Row) -> Scene:
    """Side by side, on as few lines as the page's width allows, and those evenly filled."""
    panels = [_panel(panel) for panel in row.panels]
    lines = _filled(panels, len(panels))
    even = _filled(panels, math.ceil(len(panels) / len(lines)))
    return stacked(even if len(even) == len(lines) else lines, gap=8, margin=0)


def _filled(panels: list[Scene], most: int) -> list[Scene]:
    lines: list[Scene] = []
    count = most
    for scene in panels:
        if count == most or lines[-1].width + PANEL_GAP + scene.width > PAGE_WIDTH:
            lines.append(Scene(-PANEL_GAP, 0))
            count = 0
        line, count = lines[-1], count + 1
        line.place(scene, line.width + PANEL_GAP, 0)
        line.width += PANEL_GAP + scene.width
        line.height = max(line.height, scene.height)
    return lines
