"""Points from a table: a row per point and a column per coordinate."""

import re
from dataclasses import replace

from ...core.errors import brief
from ...core.labels import NamedPoint
from ...core.numbers import Rational
from ..options import Options
from . import cells
from .cells import Kind
from .grid import Grid
from .layout import NAME_HEADING, extent, layout
from .reading import Body
from .values import check_numerals

_LABEL_HEADING = re.compile(r"label|class|target", re.I)


def read(text: str, options: Options) -> list[tuple[Rational, ...]]:
    """The rows of numbers. Numbers are coordinates, unless a heading such as "id" is above them."""
    grid = Grid.of_text(text, options)
    found = layout(grid, _with_margins(grid, options))
    body = Body(grid, found, grid.ids[found.rows][:, found.columns], grid.texts)
    if strays := [t for t in body.seen if cells.kind(t) != Kind.VALUE or t in ("*", "+", "-")]:
        body.refuse(strays, "which is not a number; correct it, or give drop_columns={column}")
    check_numerals(body.seen, options, grid.delimiter, body.refuse)
    for heading in found.points if options.header is None else ():
        if _LABEL_HEADING.fullmatch(str(heading)):
            raise ValueError(
                f"the column {brief(heading)} may hold labels; leave it out with "
                f"drop_columns={brief(heading)}, or keep it as a coordinate with header=True"
            )
    value = dict(zip(body.used.tolist(), map(cells.value, body.seen)))
    rows = [tuple(map(value.__getitem__, row)) for row in body.ids.tolist()]
    if found.names is None or found.names == list(range(len(rows))):  # those only count the rows
        return rows
    return [NamedPoint.of(row, str(name)) for row, name in zip(rows, found.names)]


def _with_margins(grid: Grid, options: Options) -> Options:
    """The options, with ``header`` and ``row_names`` settled where the first cells are numbers."""
    rows, columns = extent(grid, options)
    columns = grid.kept_columns(columns, rows[0], options.drop_columns)
    if not columns:
        return options
    top, side = grid.ids[rows[0], columns], grid.ids[rows, columns[0]]
    corner = grid.texts[top[0]]
    if options.header is None and (grid.kinds[top] == Kind.VALUE).all():
        options = replace(options, header=False)
    may_name = not corner or NAME_HEADING.fullmatch(corner) or grid.starts_quoted
    if options.row_names is None and not may_name and grid.kinds[side[-1]] == Kind.VALUE:
        options = replace(options, row_names=False)
    return options
