"""Which cells of a grid are values, and which are titles, point names and row names.

A line is taken for names, or for values, only where the cells show it. Else the reader asks.
"""

import re
from collections.abc import Iterable
from itertools import islice, pairwise
from statistics import mode
from typing import NamedTuple

import numpy as np

from ...core.errors import brief
from ...core.labels import Point
from ..options import Options
from ..text import comment_or_data
from . import cells
from .cells import Kind
from .grid import Grid, present

MOST_TITLE_LINES = 30
"""How far down the table may start."""

NAME_HEADING = re.compile(
    r"#|id|index|row|(?:name|function|concept)s?|hypothes[ie]s|Unnamed: 0|.+\\.+", re.I
)
"""Headings of the column of row names. "Unnamed: 0" is what pandas calls an empty corner."""

_UNNAMED = re.compile(r"Unnamed: \d+(?:\.\d+)*")
_RENAMED_INDEX = ("X", "level_0", "...1")  # what R, pandas and readr call a former index
_SUMMARY = re.compile(r"(?:grand )?totals?:?|sum|mean|average", re.I)


class Layout(NamedTuple):
    """The rows and columns of the grid that hold values, and the names of each."""

    rows: np.ndarray
    columns: list[int]
    points: list[Point]
    names: list[Point] | None
    has_header: bool


def extent(grid: Grid, options: Options) -> tuple[np.ndarray, list[int]]:
    """The rows and columns of the table, header included, without titles and margins."""
    rows = np.flatnonzero(grid.filled)
    if not len(rows):
        raise ValueError("it has no data, only separators; give a line for each function")
    lower = rows[len(rows) // 2 :][-100:]
    width = mode(grid.lengths[lower[::-1]].tolist())
    used = np.flatnonzero(grid.ids[lower, :width].any(axis=0))
    span = int(used[-1] - used[0] + 1) if len(used) else width
    rows = rows[_title_count(grid, rows, span, width, options.missing is not None) :]

    top = rows[0]
    words = grid.kinds[grid.ids[top]] == Kind.WORD
    short = grid.lengths[top] == width - 1 and len(rows) > 1 and words[: width - 1].all()
    if short and (
        options.row_names or grid.starts_quoted or grid.kinds[grid.ids[rows[1], 0]] == Kind.WORD
    ):
        # R and pandas give the column of row names no cell in the header. R quotes the names.
        grid.ids[top] = np.roll(grid.ids[top], 1)
        grid.lengths[top] = width
    used = np.flatnonzero((grid.ids if len(rows) == len(grid.ids) else grid.ids[rows]).any(axis=0))
    first, last = int(used[0]), int(used[-1])
    if options.missing is not None and not words[first + 1 :].any() and grid.delimiter != "|":
        first, last = 0, max(last, width - 1)
    uneven = (grid.lengths[rows] <= min(last, width - 1)) | grid.ids[rows, width:].any(axis=1)
    if uneven.any():
        row = rows[uneven.argmax()]
        usual = rows[(grid.lengths[rows] == width).argmax()]
        advice = "for a set on each line, give format='sets'"
        if row < usual:
            advice = (
                f"if it is a title, give skip_lines={grid.lines[row]}; if it names all columns "
                f"but the first, give row_names=True; {advice}"
            )
        raise ValueError(
            f"line {grid.lines[row]} has {grid.lengths[row]} cells, but line {grid.lines[usual]} "
            f"has {width}; give every line as many; {advice}"
        )
    return rows, list(range(first, last + 1))


def _title_count(grid: Grid, rows: np.ndarray, span: int, width: int, gaps_allowed: bool) -> int:
    """How many of the first rows are text that cannot be a row of the table.

    A row of the table has ``width`` cells, of which ``span`` lie between the empty margins.
    """
    head = [grid.kinds[ids[ids > 0]] for ids in grid.ids[rows[:MOST_TITLE_LINES]]]
    last = grid.kinds[grid.ids[rows[-10:]]]
    # Only the lower half of the last rows is sure to be below the header.
    word_count = np.count_nonzero(last[len(last) // 2 :] == Kind.WORD)
    numeric = 3 * np.count_nonzero(last == Kind.VALUE) > word_count
    headers = [
        numeric and span - 1 <= len(kinds) <= width and bool((kinds == Kind.WORD).all())
        for kinds in head
    ]
    for at, kinds in enumerate(head[:-1]):
        row, below = rows[at], rows[at + 1]
        header_below = any(headers[at + 1 :])
        alone = len(kinds) == 1 and span > 1 and grid.ids[row, 0] > 0
        narrowest = span if header_below else span - 1  # a header may lack its corner
        misshapen = alone or not narrowest <= len(kinds) <= width
        prose = (kinds == Kind.WORD).all() and (numeric or alone)
        if alone and grid.ids[row, 0] in grid.ids[rows[at + 1 : at + 200]]:
            return at  # its word is a label, so it is a row with gaps
        if grid.lengths[row] == grid.lengths[rows[-1]]:
            # Padded to the full width, "f,," may be a named row whose values are all missing.
            adjoins = grid.lines[below] == grid.lines[row] + 1
            named_below = grid.kinds[grid.ids[below, 0]] == Kind.WORD and Kind.VALUE in head[at + 1]
            if gaps_allowed or (adjoins and named_below):
                prose = False
        if not (kinds[0] == Kind.WORD and misshapen and (header_below or prose)):
            return at
    return len(head) - 1


def layout(grid: Grid, options: Options) -> Layout:
    """Part the table into its values and the names of its rows and columns."""
    rows, everything = extent(grid, options)
    columns = grid.kept_columns(everything, rows[0], options.drop_columns)
    if not columns:
        raise ValueError("no column is left; drop fewer")
    if False not in (options.header, options.row_names):
        columns = _names_first(grid, rows, columns)
    header, named = _margins(grid, rows, columns, options)
    top, side = rows[0], columns[0]
    rows = rows[1:] if header else rows
    columns = columns[1:] if named else columns
    if not len(rows) or not columns:
        raise ValueError(
            f"it has names in line {grid.lines[top]} but no values; if these are values, give "
            "header=False and row_names=False"
        )
    if options.missing is not None and grid.delimiter and not grid.filled[top:].all():
        raise ValueError(
            f"line {grid.lines[top + grid.filled[top:].argmin()]} has only empty cells, so it may "
            "be a function or padding; write a value in one cell, or delete the line"
        )
    points = [column - everything[0] - named for column in columns]
    if header:
        places = [f"line {grid.lines[top]}"] * len(columns)
        points = _names(grid.text(grid.ids[top, columns]), places, "column", "header=False")
        for point, column in zip(points, columns):
            below = (grid.texts[i] for i in grid.ids[rows, column])
            if options.row_names is None and is_former_index(point, below):
                raise ValueError(
                    f"the column {brief(point)} may number the rows; leave it out with "
                    f"drop_columns={brief(point)}, or keep it as a point with row_names={named}"
                )
    _refuse_commented_rows(grid, rows, columns)
    names = None
    if named:
        texts, lines = grid.text(grid.ids[rows, side]), grid.lines[rows].tolist()
        if options.row_names is None and _SUMMARY.fullmatch(texts[-1]):
            raise ValueError(
                f"line {lines[-1]} is named {texts[-1]!r}, so it may not be a function; delete "
                "it, or keep it with row_names=True"
            )
        names = _names(texts, [f"line {line}" for line in lines], "row", "row_names=False")
    return Layout(rows, columns, points, names, header)


def counts_up(texts: Iterable[str]) -> bool:
    """Whether these are three or more cells that read 0, 1, 2, ... or 1, 2, 3, ..."""
    rest = iter(texts)
    head = list(islice(rest, 3))
    if head not in (["0", "1", "2"], ["1", "2", "3"]):
        return False
    return all(text == str(number) for number, text in enumerate(rest, int(head[-1]) + 1))


def is_former_index(heading: object, texts: Iterable[str]) -> bool:
    """Whether a column among the points may be the row numbers from an earlier saving."""
    if not isinstance(heading, str):
        return False
    if NAME_HEADING.fullmatch(heading) or heading in _RENAMED_INDEX:
        return heading.startswith("Unnamed") or counts_up(texts)
    return _UNNAMED.fullmatch(heading) is not None


def _refuse_commented_rows(grid: Grid, rows: np.ndarray, columns: list[int]) -> None:
    """Where rows may start with a name or a word, ``#1,0,1`` may be one of them."""
    if not grid.doubtful:
        return
    starts_with_number = columns[0] == 0 and Kind.WORD not in grid.kinds[grid.ids[rows, 0]]
    if starts_with_number:
        return
    labels = set(grid.text(present(grid.ids[rows][:, columns], len(grid.texts))))
    for number, line in grid.doubtful.items():
        row = grid.split(line)
        if columns[-1] < len(row) <= grid.lengths[rows].max():
            values = [row[column] for column in columns if column > 0]
            if all(text in labels or cells.kind(text) != Kind.WORD for text in values):
                raise comment_or_data(number, line)


def _names_first(grid: Grid, rows: np.ndarray, columns: list[int]) -> list[int]:
    """A column of words under a heading such as "name" names the rows wherever it stands."""
    headed = [c for c in columns if NAME_HEADING.fullmatch(grid.texts[grid.ids[rows[0], c]])]
    if len(headed) == 1 and (grid.kinds[grid.ids[rows, headed[0]]] == Kind.WORD).all():
        return headed + [column for column in columns if column != headed[0]]
    return columns


def _names(texts: list[str], places: list[str], axis: str, option: str) -> list[Point]:
    """The names of the rows or of the columns, which must all be there and differ."""
    names: dict[Point, None] = {}
    for text, place in zip(texts, places):
        name = cells.name(text)
        if not text or name in names:
            fault = f"a second {axis} named {brief(text)}" if text else f"a {axis} without a name"
            advice = f"give each {axis} its own name, or {option} if these are values"
            if axis == "row":
                advice += ", or leave the names out with drop_columns=0"
            raise ValueError(f"{place} has {fault}; {advice}")
        names[name] = None
    return list(names)


def _margins(
    grid: Grid, rows: np.ndarray, columns: list[int], options: Options
) -> tuple[bool, bool]:
    """Whether the first row names the points, and whether the first column names the rows."""
    top, side = grid.ids[rows[0], columns], grid.ids[rows, columns[0]]
    header, named = options.header, options.row_names
    if len(columns) == 1:
        if header is None:
            header = grid.kinds[side[:2]].tolist() == [Kind.WORD, Kind.VALUE]
        return header, bool(named)
    corner = grid.texts[top[0]]
    framed = NAME_HEADING.fullmatch(corner) if corner else _is_frame(grid, top[1:], side[1:])
    if framed and False not in (header, named):
        return True, True
    # About a million cells, evenly spread, show what the values are like.
    sample = rows[1:][:: 1 + len(rows) * len(columns) // 10**6]
    body = grid.ids[sample][:, columns[1:]]
    line = grid.lines[rows[0]]
    if named is None and (grid.kinds[side[1:]] == Kind.WORD).all() and len(rows) > 1:
        # Only "yes" is final here: a doubt may be settled once the header is known.
        named = _are_names(grid, side[1:], body, options) or None
    if header is None:
        if named:
            header = _are_names(grid, top[1:], body, options)
        else:
            header = _are_names(grid, top, grid.ids[sample][:, columns], options)
            if header is None and _are_names(grid, top[1:], body, options):
                header = True
        if header is None:
            raise ValueError(
                f"line {line}, {brief(grid.text(top))}, may name the points or be a function; "
                "give header=True or header=False"
            )
    if named is None:
        body = body if header else np.vstack((top[1:], body))
        named = _are_names(grid, side[header:], body, options)
        if named is None:
            raise ValueError(
                f"the first column from line {line}, {brief(grid.text(side[header:][:7]))}, may "
                "name the rows or hold values; give row_names=True or row_names=False"
            )
    return header, named


def _is_frame(grid: Grid, top: np.ndarray, side: np.ndarray) -> bool:
    """Whether the cells beside and below an empty corner are names, as in a data frame."""
    lines = [grid.text(top), grid.text(side)]
    distinct = all(len(set(line)) == len(line) and all(line) for line in lines)
    worded = any((grid.kinds[ids] == Kind.WORD).all() for ids in (top, side))
    return distinct and (worded or all(line == list(map(str, range(len(line)))) for line in lines))


def _are_names(grid: Grid, line: np.ndarray, body: np.ndarray, options: Options) -> bool | None:
    """Whether a row or column at the edge of ``body`` holds names. None: it could be either."""
    kinds = grid.kinds[line]
    used = present(body, len(grid.texts))
    if not len(line) or not body.size:
        return None if Kind.WORD in kinds else False
    new = np.setdiff1d(line, used)
    distinct = len(np.unique(line)) == len(line)
    # Where labels recur three times on average, a line of new ones is unlikely to be values.
    repetitive = body.size >= 3 * len(used)
    if Kind.WORD in kinds:
        declared = {str(label) for label in options.labels or ()}
        if not len(new) or declared.issuperset(grid.text(line[kinds == Kind.WORD])):
            return False
        # Most cells decide, so that a stray word is reported as that.
        if 2 * np.count_nonzero(grid.kinds[body] == Kind.WORD) < body.size:
            return Kind.VALUE not in kinds
        if not distinct:
            return False
        return True if len(new) == len(line) > 1 and repetitive else None
    if not distinct or len(line) < 2 or (kinds != Kind.VALUE).any() or options.format == "bits":
        return False
    numbers = [cells.name(text) for text in grid.text(line[:1000])]
    if any(isinstance(number, str) for number in numbers):
        return False
    # Numbers are never taken for names unasked. The reader asks if they step evenly, as indices
    # and grid points do, or if they would add labels to a table that has few.
    steps = {b - a for a, b in pairwise(numbers)}
    counting = steps == {1} and numbers[0] in (0, 1)
    if len(line) > 2 and (counting or (len(steps) == 1 and len(new) and min(steps) > 0)):
        return None
    binary = grid.kinds[used].tolist() == [Kind.VALUE] * 2 and body.size > 3
    spoils_binary = binary and len(new) and min(steps) > 0
    return None if spoils_binary or (repetitive and 2 * len(new) > len(line)) else False
