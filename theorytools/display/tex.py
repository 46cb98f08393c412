"""Each object as LaTeX: a tabular, or a TikZ picture. It needs amsmath, amssymb and tikz."""

from typing import Any

from ..core.latex_text import escaped
from .arrange import arrange, wrapped
from .blocks import Block, Caption, Note, Table
from .describe import describe
from .scene import INK, PAPER, Box, Line, Scene, Shape, Text


def latex(value: object, **options: Any) -> str:
    """One box, ready for a ``figure`` or a ``center`` environment."""
    parts = [_block(block) for block in describe(value, typeset=True, **options)]
    if len(parts) == 1:
        return parts[0]
    return (
        "\\begin{tabular}{@{}c@{}}\n"
        + " \\\\ \\noalign{\\smallskip}\n".join(parts)
        + "\n\\end{tabular}"
    )


def _block(block: Block) -> str:
    if isinstance(block, Caption) and block.tex is not None:
        return block.tex
    if isinstance(block, Caption | Note):
        size = r"\footnotesize " if isinstance(block, Note) else ""
        lines = [f"{{{size}{escaped(line)}}}" for line in wrapped(block)]
        return lines[0] if len(lines) == 1 else _tabular("@{}c@{}", [f"{x} \\\\" for x in lines])
    return _table(block) if isinstance(block, Table) else _picture(arrange(block))


def _tabular(columns: str, lines: list[str]) -> str:
    return "\n".join([f"\\begin{{tabular}}{{{columns}}}", *lines, r"\end{tabular}"])


def _table(table: Table) -> str:
    lines = []
    for i, row in table.numbered_rows():
        cells = (
            rf"\underline{{\textbf{{{escaped(cell)}}}}}"
            if (i, j) in table.marked
            else escaped(cell)
            for j, cell in enumerate(row)
        )
        lines.append(" & ".join(cells) + (r" \\ \hline" if i < 0 else r" \\"))
    width = len(table.header or table.rows[0]) - 1
    # Many columns are set closer, to stay within the page.
    column = "l" if table.prose else "c" if width <= 10 else r"c@{\hspace{6pt}}"
    return _tabular(f"l|*{{{width}}}{{{column}}}" if width else "l", lines)


def _picture(scene: Scene) -> str:
    return "\n".join(
        [
            r"\begin{tikzpicture}[x=1pt, y=-1pt, inner sep=0pt, line width=0.5pt]",
            *map(_shape, scene.shapes),
            r"\end{tikzpicture}",
        ]
    )


def _colour(code: str) -> str:
    if code in (INK, PAPER):
        return "black" if code == INK else "white"
    return "{{rgb,255:red,{};green,{};blue,{}}}".format(*bytes.fromhex(code))


def _at(x: float, y: float) -> str:
    return f"({x:.1f},{y:.1f})"


def _shape(shape: Shape) -> str:
    if isinstance(shape, Line):
        return _line(shape)
    return _box(shape) if isinstance(shape, Box) else _text(shape)


def _line(line: Line) -> str:
    style = []
    if line.colour != INK:
        style.append(f"draw={_colour(line.colour)}, line width={line.width}pt")
    if line.dashed:
        style.append("dashed")
    options = f"[{', '.join(style)}]" if style else ""
    return rf"\draw{options} {' -- '.join(_at(*point) for point in line.points)};"


def _box(box: Box) -> str:
    style = [f"fill={_colour(box.fill)}"]
    if box.edge:
        style.append(f"draw={_colour(box.edge)}")
    if box.radius:
        style.append(f"rounded corners={box.radius}pt")
    corner = _at(box.x - box.width / 2, box.y - box.height / 2)
    return rf"\path[{', '.join(style)}] {corner} rectangle +{_at(box.width, box.height)};"


def _text(text: Text) -> str:
    anchor = {-1: "base west", 0: "base", 1: "base east"}[text.anchor]
    style = [f"anchor={anchor}", rf"font=\fontsize{{{text.size}}}{{{text.size}}}\selectfont"]
    if text.colour != INK:
        style.append(f"text={_colour(text.colour)}")
    if not text.upright:
        style.append("rotate=90")
    return rf"\node[{', '.join(style)}] at {_at(*text.baseline)} {{{escaped(text.text)}}};"
