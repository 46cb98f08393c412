"""Each object as LaTeX: a tabular, or a TikZ picture. It needs amsmath, amssymb and tikz."""

from typing import Any

from ..core.latex_text import escaped
from .arrange import arrange, wrapped
from .blocks import Block, Caption, Note, Table
from .describe import describe
from .scene import INK, PAPER, Box, Line, Scene, Shape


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
    for i, row in [*enumerate([table.header] if table.header else [], -1), *enumerate(table.rows)]:
        cells = (
            rf"\underline{{\textbf{{{escaped(cell)}}}}}"
            if (i, j) in table.marked
            else escaped(cell)
            for j, cell in enumerate(row)
        )
        lines.append(" & ".join(cells) + r" \\" + r" \hline" * (i < 0))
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
        style = [f"draw={_colour(shape.colour)}, line width={shape.width}pt"] * (
            shape.colour != INK
        )
        path = " -- ".join(_at(*point) for point in shape.points)
        return rf"\draw[{', '.join(style + ['dashed'] * shape.dashed)}] {path};".replace("[]", "")
    if isinstance(shape, Box):
        style = [f"fill={_colour(shape.fill)}"]
        style += [f"draw={_colour(shape.edge)}"] if shape.edge else []
        style += [f"rounded corners={shape.radius}pt"] * bool(shape.radius)
        corner = _at(shape.x - shape.width / 2, shape.y - shape.height / 2)
        return rf"\path[{', '.join(style)}] {corner} rectangle +{_at(shape.width, shape.height)};"
    style = [f"anchor={('base west', 'base', 'base east')[shape.anchor + 1]}"]
    style += [rf"font=\fontsize{{{shape.size}}}{{{shape.size}}}\selectfont"]
    style += [f"text={_colour(shape.colour)}"] * (shape.colour != INK)
    style += ["rotate=90"] * (not shape.upright)
    drop = 0.33 * shape.size
    place = _at(shape.x + drop * (not shape.upright), shape.y + drop * shape.upright)
    return rf"\node[{', '.join(style)}] at {place} {{{escaped(shape.text)}}};"
