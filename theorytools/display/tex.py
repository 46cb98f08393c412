"""Each object as LaTeX: a tabular, or a TikZ picture. It needs amsmath, amssymb and tikz."""

from collections.abc import Iterator
from typing import Any

from ..core.latex_text import escaped
from .arrange import arrange, wrapped
from .blocks import Block, Caption, Note, Table
from .describe import describe, setting
from .labels import DOLLARS, pieces
from .scene import (
    FONT_SIZE,
    INK,
    LABEL_GAP,
    NODE_LINE,
    PAGE_WIDTH,
    PAPER,
    PORTS,
    SMALL_SIZE,
    STYLES,
    Box,
    Edge,
    Line,
    Node,
    Scene,
    Shape,
    Style,
    Text,
)

_GAP = " \\\\ \\noalign{\\smallskip}\n"


def latex(value: object, **options: Any) -> str:
    """One box, ready for a ``figure`` or a ``center`` environment."""
    blocks = describe(value, typeset=True, **options)
    with setting(DOLLARS, options.get("math", False)):
        parts = [_block(block) for block in blocks]
    return parts[0] if len(parts) == 1 else _tabular("@{}c@{}", [_GAP.join(parts)])


def _typeset(text: str) -> str:
    return "".join(f"${part}$" if is_math else escaped(part) for part, is_math in pieces(text))


def _block(block: Block) -> str:
    if isinstance(block, Caption | Note):
        font, size = (r"\footnotesize ", SMALL_SIZE) if isinstance(block, Note) else ("", FONT_SIZE)
        # The document's font is a point larger than that of a scene.
        lines = wrapped(block.text, size + 1, PAGE_WIDTH)
        lines = [f"{{{font}{_typeset(line)}}}" for line in lines]
        return lines[0] if len(lines) == 1 else _tabular("@{}c@{}", [f"{x} \\\\" for x in lines])
    return _table(block) if isinstance(block, Table) else _picture(arrange(block))


def _tabular(columns: str, lines: list[str]) -> str:
    return "\n".join([f"\\begin{{tabular}}{{{columns}}}", *lines, r"\end{tabular}"])


def _table(table: Table) -> str:
    lines = []
    for i, row in table.numbered_rows():
        cells = (
            rf"\underline{{\textbf{{{_typeset(cell)}}}}}"
            if (i, j) in table.marked
            else _typeset(cell)
            for j, cell in enumerate(row)
        )
        lines.append(" & ".join(cells) + (r" \\ \hline" if i < 0 else r" \\"))
    width = len(table.header or table.rows[0]) - 1
    # Many columns are set closer, to stay within the page.
    column = "l" if table.prose else "r" if width <= 6 else r"r@{\hspace{6pt}}"
    return _tabular(f"l|*{{{width}}}{{{column}}}" if width else "l", lines)


def _picture(scene: Scene) -> str:
    """Each shape has a named style, and each edge joins named nodes, so that both can be edited.

    The style ``tt picture``, if the document has one, comes last, and can change the others.
    """
    used = {shape.style for shape in scene.shapes}
    if any(isinstance(shape, Edge) and pieces(shape.label) for shape in scene.shapes):
        used.add("edge label")
    names = {node: f"n{i}" for i, node in enumerate(s for s in scene.shapes if isinstance(s, Node))}
    return "\n".join(
        [
            r"\begin{tikzpicture}[x=1pt, y=-1pt, inner sep=0pt,",
            *(
                f"  tt {name}/.style={{{', '.join(_style(name, style))}}},"
                for name, style in STYLES.items()
                if name in used
            ),
            "  tt picture/.try]",
            *(_shape(shape, names) for shape in scene.shapes),
            r"\end{tikzpicture}",
        ]
    )


def _style(name: str, style: Style) -> Iterator[str]:
    if style.stroke:
        yield f"draw={_colour(style.stroke)}, line width={style.width}pt"
    if style.dashed:
        yield "dashed"
    if style.fill:
        yield f"fill={_colour(style.fill)}"
    if style.size:
        series = r"\bfseries" if style.bold else ""
        yield rf"font=\fontsize{{{style.size}}}{{{NODE_LINE}}}\selectfont{series}"
    if style.ink != INK:
        yield f"text={_colour(style.ink)}"
    if name.endswith(("node", "leaf")):
        yield "align=center, rounded corners=3pt"
    if name == "edge label":
        yield f"inner sep={LABEL_GAP}pt"


def _colour(code: str) -> str:
    if code in (INK, PAPER):
        return "black" if code == INK else "white"
    return "{{rgb,255:red,{};green,{};blue,{}}}".format(*bytes.fromhex(code))


def _at(x: float, y: float) -> str:
    return f"({x:.1f},{y:.1f})"


def _shape(shape: Shape, names: dict[Node, str]) -> str:
    if isinstance(shape, Line):
        return rf"\path[tt {shape.style}] {' -- '.join(_at(*point) for point in shape.points)};"
    if isinstance(shape, Node):
        return _node(shape, names[shape])
    if isinstance(shape, Edge):
        return _edge(shape, names)
    return _box(shape) if isinstance(shape, Box) else _text(shape)


def _node(node: Node, name: str) -> str:
    size = f"minimum width={node.width:.0f}pt, minimum height={node.height:.0f}pt"
    if node.is_round:
        size = f"circle, minimum size={node.width:.0f}pt"
    text = r" \\ ".join(
        f"{{{_typeset(line)}}}" if node.lines[1:] else _typeset(line) for line in node.lines
    )
    return rf"\node[tt {node.style}, {size}] ({name}) at {_at(node.x, node.y)} {{{text}}};"


def _edge(edge: Edge, names: dict[Node, str]) -> str:
    start, end = (
        f"{names[node]}.{port}" if port else names[node] for node, port in zip(edge[:2], edge.ports)
    )
    path = f"({start}) --"
    if edge.stem:
        dx, dy = PORTS[edge.ports[1]]
        shift = f"xshift={dx * edge.stem:.0f}pt" if dx else f"yshift={-dy * edge.stem:.0f}pt"
        path += f" ([{shift}]{end}) --"
    if pieces(edge.label):
        dx, dy = edge.side
        side = f"{('above', '', 'below')[dy + 1]} {('left', '', 'right')[dx + 1]}".strip()
        path += f" node[tt edge label, pos={edge.along}, {side}] {{{_typeset(edge.label)}}}"
    return rf"\path[tt {edge.style}] {path} ({end});"


def _box(box: Box) -> str:
    if box.radius:
        return rf"\path[tt {box.style}] {_at(box.x, box.y)} circle ({box.radius}pt);"
    corner = _at(box.x - box.width / 2, box.y - box.height / 2)
    return rf"\path[tt {box.style}] {corner} rectangle +{_at(box.width, box.height)};"


def _text(text: Text) -> str:
    anchor = {-1: "base west", 0: "base", 1: "base east"}[text.anchor]
    options = f"tt {text.style}, anchor={anchor}" + ("" if text.upright else ", rotate=90")
    return rf"\node[{options}] at {_at(*text.baseline)} {{{_typeset(text.text)}}};"
