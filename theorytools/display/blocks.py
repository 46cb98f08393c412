"""The parts that every object is described in, once, for all of its forms."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..core.errors import brief
from ..core.numbers import whole_number

MORE = "…"


@dataclass(frozen=True)
class Options:
    """The keywords of ``.draw()`` and ``.latex()``.

    ``rows``, ``columns``, ``depth`` and ``trees`` say how much of a large object to show.
    ``digits`` asks for decimals, and ``math`` typesets what labels have between dollar signs.
    """

    rows: int = 20
    columns: int = 16
    depth: int = 5
    caption: bool = True
    kind: str | None = None
    trees: int | None = None
    digits: int | None = None
    math: bool = False

    def __post_init__(self) -> None:
        for name in ("rows", "columns", "depth"):
            whole_number(getattr(self, name), name, 1)
        for name in ("trees", "digits"):
            if getattr(self, name) is not None:
                whole_number(getattr(self, name), name, 1)
        if not isinstance(self.math, bool):
            raise TypeError(f"math is {brief(self.math)}; give True or False")
        if self.kind not in (None, "graph", "proof", "table"):
            raise ValueError(f"kind is {brief(self.kind)}; give 'graph', 'proof', 'table' or None")


class Caption(NamedTuple):
    """What the object is."""

    text: str


class Note(NamedTuple):
    """How to read a picture, or what was left out of it. It is always shown."""

    text: str


class Table(NamedTuple):
    """Rows of cells, the first of each being its name. ``marked`` has (row, column) pairs.

    Row -1 is the header. ``prose`` tables are aligned left.
    """

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    marked: frozenset[tuple[int, int]] = frozenset()
    prose: bool = False

    def numbered_rows(self) -> list[tuple[int, Sequence[str]]]:
        """Each row with its number, the header first if there is one."""
        header = [(-1, self.header)] if self.header else []
        return [*header, *enumerate(self.rows)]


@dataclass
class Fork:
    """A node of a tree, with a label on the edge to each child. A bare node has no frame.

    A drawing shows ``lines``, if there are any, in place of the label.
    """

    label: str
    children: list[tuple[str, Fork]] = field(default_factory=list)
    bare: bool = False
    marked: bool = False
    lines: Sequence[str] = ()


class Network(NamedTuple):
    """A graph. ``layers`` has a height for each node, or is None for a ring."""

    nodes: Sequence[str]
    edges: Sequence[tuple[int, int, str]]
    layers: Sequence[int] | None


class Series(NamedTuple):
    """Marks ``(x, y, filled)``, joined or not by ``lines``. A bound is dashed."""

    name: str
    lines: Sequence[Sequence[tuple[float, float]]]
    marks: Sequence[tuple[float, float, bool]] = ()
    dashed: bool = False


class Plot(NamedTuple):
    """Curves, and the table of their exact values that stands for them in text.

    ``log`` has the letter of each logarithmic axis.
    """

    x_name: str
    y_name: str
    series: Sequence[Series]
    table: Table
    log: str = ""


class Plane(NamedTuple):
    """Points ``(x, y, name, marked)`` in the plane, and the blocks that stand for them in text."""

    points: Sequence[tuple[float, float, str, bool]]
    text: Sequence[Block]


class Panel(NamedTuple):
    title: str
    blocks: Sequence[Block]


class Row(NamedTuple):
    """Pictures side by side."""

    panels: Sequence[Panel]


Block = Caption | Note | Table | Fork | Network | Plot | Plane | Row
