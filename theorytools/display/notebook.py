"""The notebook form of each object: HTML, with pictures as SVG. It needs no extra."""

from collections.abc import Sequence
from html import escape

from .arrange import arrange
from .blocks import Block, Caption, Note, Table
from .describe import describe
from .labels import glyphs, pieces
from .scene import STYLES, TINT, Box, Line, Scene, Stroke, stacked

PIXELS_PER_POINT = 1.6


def html(value: object) -> str:
    # The classes stop MathJax from typesetting a label that has dollar signs.
    blocks = "\n".join(map(_block, describe(value)))
    return f'<div class="tex2jax_ignore mathjax_ignore">\n{blocks}\n</div>'


def _escaped(text: str) -> str:
    """Jupyter lifts out what lies between two dollar signs before it reads the HTML."""
    return escape(text).replace("$", "&#36;").replace("\\", "&#92;")


def _block(block: Block) -> str:
    if isinstance(block, Caption | Note):
        style = ";font-size:smaller;opacity:0.7" if isinstance(block, Note) else ""
        return f'<p style="white-space:pre-wrap{style}">{_escaped(block.text)}</p>'
    return _table(block) if isinstance(block, Table) else _svg(stacked([arrange(block)]))


def _table(table: Table) -> str:
    def row(i: int, cells: Sequence[str]) -> str:
        parts = []
        for j, cell in enumerate(cells):
            tag = "th" if i < 0 or not j else "td"
            style = f"text-align:{'left' if table.prose or not j else 'center'}"
            if (i, j) in table.marked:
                style += f";background:#{TINT};color:#000;font-weight:bold"
            parts.append(f'<{tag} style="{style}">{_escaped(cell)}</{tag}>')
        return f"<tr>{''.join(parts)}</tr>"

    head = f"<thead>{row(-1, table.header)}</thead>" if table.header else ""
    body = "\n".join(row(i, cells) for i, cells in enumerate(table.rows))
    return f'<table style="margin-left:0">{head}<tbody>{body}</tbody></table>'


def _as_drawn(text: str) -> str:
    """A scene has room for what figures show. SVG cannot typeset, so ``f_{3}`` becomes f3."""
    parts = pieces(text)
    if any(is_math and "\\" in source for source, is_math in parts):
        return text
    return "".join(glyphs(source) if is_math else source for source, is_math in parts)


def _svg(scene: Scene) -> str:
    width, height = scene.width * PIXELS_PER_POINT, scene.height * PIXELS_PER_POINT
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height:.0f}" '
        f'viewBox="0 0 {scene.width:.1f} {scene.height:.1f}" font-family="Times, serif" '
        f'style="background:#fff;max-width:100%">{"".join(map(_shape, scene.strokes()))}</svg>'
    )


def _shape(shape: Stroke) -> str:
    style = STYLES[shape.style]
    paint = f'fill="#{style.fill}"' if style.fill else 'fill="none"'
    if style.stroke:
        paint += f' stroke="#{style.stroke}" stroke-width="{style.width}"'
    if isinstance(shape, Line):
        points = " ".join(f"{x:.1f},{y:.1f}" for x, y in shape.points)
        dashes = ' stroke-dasharray="4 2"' if style.dashed else ""
        return f'<polyline points="{points}" {paint}{dashes}/>'
    if isinstance(shape, Box):
        x, y = shape.x - shape.width / 2, shape.y - shape.height / 2
        return (
            f'<rect x="{x:.1f}" y="{y:.1f}" width="{shape.width:.1f}" height="{shape.height:.1f}" '
            f'rx="{shape.radius}" {paint}/>'
        )
    turn = "" if shape.upright else f' transform="rotate(-90 {shape.x:.1f} {shape.y:.1f})"'
    return (
        f'<text x="{shape.x:.1f}" y="{shape.y + 0.33 * shape.size:.1f}" font-size="{shape.size}" '
        f'text-anchor="{("start", "middle", "end")[shape.anchor + 1]}" fill="#{style.ink}"'
        f"{turn}>{_escaped(_as_drawn(shape.text))}</text>"
    )
