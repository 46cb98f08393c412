"""The text form of each object."""

from collections.abc import Iterator
from itertools import zip_longest

from .blocks import Block, Caption, Fork, Network, Note, Plane, Plot, Row, Table
from .describe import describe

LINE_LENGTH = 100


def text(value: object) -> str:
    return "\n".join(line for block in describe(value) for line in _lines(block))


def _lines(block: Block) -> Iterator[str]:
    if isinstance(block, Caption | Note):
        yield block.text
    elif isinstance(block, Fork):
        yield block.label
        yield from _branches(block, "")
    elif isinstance(block, Row):
        yield from _side_by_side(block)
    elif isinstance(block, Plane):
        yield from (line for part in block.text for line in _lines(part))
    elif isinstance(block, Network):
        yield from (f"{block.nodes[u]} -- {block.nodes[v]} at {x}" for u, v, x in block.edges)
    else:
        yield from _table(block.table if isinstance(block, Plot) else block)


def _side_by_side(row: Row) -> Iterator[str]:
    lines: list[str] = []
    for title, blocks in row.panels:
        panel = [title, *(line for block in blocks for line in _lines(block))]
        left = max(map(len, lines)) + 3 if lines else 0
        if lines and left + max(map(len, panel)) > LINE_LENGTH:
            yield from [*lines, ""]
            lines, left = [], 0
        lines = [(a.ljust(left) + b).rstrip() for a, b in zip_longest(lines, panel, fillvalue="")]
    yield from lines


def _table(table: Table) -> Iterator[str]:
    """A marked cell is in brackets."""
    rows = table.numbered_rows()
    pad = " " if table.marked else ""
    cells = [
        [f"[{cell}]" if (i, j) in table.marked else pad + cell + pad for j, cell in enumerate(row)]
        for i, row in rows
    ]
    widths = [max(map(len, column)) for column in zip(*cells)]
    align, gap = (str.ljust, "  ") if table.prose else (str.rjust, " ")
    for (i, _), (name, *rest) in zip(rows, cells):
        values = gap.join(map(align, rest, widths[1:]))
        yield f"{name:<{widths[0]}} | {values}".rstrip()
        if i < 0:
            length = sum(widths[1:]) + (len(widths) - 2) * len(gap) + 1
            yield f"{'-' * widths[0]}-+{'-' * length}"


def _branches(fork: Fork, indent: str) -> Iterator[str]:
    for number, (label, child) in enumerate(fork.children, 1):
        last = number == len(fork.children)
        edge = "└─ " if last else "├─ "
        if label:
            edge += f"{label}: "
        yield indent + edge + (f"[{child.label}]" if child.marked else child.label)
        yield from _branches(child, indent + (" " if last else "│") + "  ")
