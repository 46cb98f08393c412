"""Which cells of a grid are values, and which are titles, point names and row names.

A line is taken for names, or for values, only where the cells show it. Else the reader asks.
"""

import re
from itertools import pairwise
from statistics import mode
from typing import Any, NamedTuple

import numpy as np

from ...core.errors import brief
from ..options import Options
from . import cells
from .cells import Kind
from .grid import Grid, present

MOST_TITLE_LINES = 30
_CORNER = re.compile(r"#|id|index|row|(?:name|function|concept)s?|hypothes[ie]s|.+\\.+", re.I)
_SUMMARY = re.compile(r"(?:grand )?totals?:?|sum|mean|average", re.I)


class Layout(NamedTuple):
    """The rows and columns of the grid that hold values, and the names of each."""

    rows: np.ndarray
    columns: list[int]
    points: list[Any]
    names: list[Any] | None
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
    rows = rows[_titles(grid, rows, span, width, options.missing is not None) :]

    top = rows[0]
    words = grid.kinds[grid.ids[top]] == Kind.WORD
    short = grid.lengths[top] == width - 1 and len(rows) > 1 and words[: width - 1].all()
    if short and (grid.kinds[grid.ids[rows[1], 0]] == Kind.WORD or options.row_names):
        # R and pandas give the column of row names no cell in the header.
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


def _titles(grid: Grid, rows: np.ndarray, span: int, width: int, gaps_allowed: bool) -> int:
    """How many of the first rows are text that does not have the table's shape."""
    head = [grid.kinds[ids[ids > 0]] for ids in grid.ids[rows[:MOST_TITLE_LINES]]]
    last = grid.kinds[grid.ids[rows[-10:]]]
    numeric = 3 * np.count_nonzero(last == Kind.VALUE) > np.count_nonzero(
        last[len(last) // 2 :] == Kind.WORD
    )
    headers = [
        numeric and span - 1 <= len(kinds) <= width and bool((kinds == Kind.WORD).all())
        for kinds in head
    ]
    for at, kinds in enumerate(head[:-1]):
        header_below = any(headers[at + 1 :])
        alone = len(kinds) == 1 and span > 1 and grid.ids[rows[at], 0] > 0
        misshapen = alone or len(kinds) > width or len(kinds) < span - 1 + header_below
        prose = (kinds == Kind.WORD).all() and (numeric or alone)
        if alone and grid.ids[rows[at], 0] in grid.ids[rows[at + 1 : at + 200]]:
            return at  # its word is a label, so it is a row with gaps
        if gaps_allowed and grid.lengths[rows[at]] == grid.lengths[rows[-1]]:
            prose = False
        if not (kinds[0] == Kind.WORD and misshapen and (header_below or prose)):
            return at
    return len(head) - 1


def layout(grid: Grid, options: Options) -> Layout:
    rows, everything = extent(grid, options)
    columns = grid.kept_columns(everything, rows[0], options.drop_columns)
    if not columns:
        raise ValueError("no column is left; drop fewer")
    if False not in (options.header, options.row_names):
        columns = _names_first(grid, rows, columns)
    header, named = _margins(grid, rows, columns, options)
    top, rows, side, columns = rows[0], rows[header:], columns[0], columns[named:]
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


def _names_first(grid: Grid, rows: np.ndarray, columns: list[int]) -> list[int]:
    """A column of words under a heading such as "name" names the rows wherever it stands."""
    headed = [c for c in columns if _CORNER.fullmatch(grid.texts[grid.ids[rows[0], c]])]
    if len(headed) == 1 and (grid.kinds[grid.ids[rows, headed[0]]] == Kind.WORD).all():
        return headed + [column for column in columns if column != headed[0]]
    return columns


def _names(texts: list[str], places: list[str], axis: str, option: str) -> list[Any]:
    names: dict[Any, None] = {}
    for text, place in zip(texts, places):
        if not text or (name := cells.name(text)) in names:
            fault = f"a second {axis} named {brief(text)}" if text else f"a {axis} without a name"
            raise ValueError(
                f"{place} has {fault}; give each {axis} its own name, or {option} if these are "
                "values" + ", or leave the names out with drop_columns=0" * (axis == "row")
            )
        names[name] = None
    return list(names)


def _margins(
    grid: Grid, rows: np.ndarray, columns: list[int], options: Options
) -> tuple[bool, bool]:
    """Whether the first row names the points, and whether the first column names the rows."""
    top, side = grid.ids[rows[0], columns], grid.ids[rows, columns[0]]
    header, named = options.header, options.row_names
    if len(columns) == 1:
        kinds = grid.kinds[side[:2]].tolist()
        return kinds == [Kind.WORD, Kind.VALUE] if header is None else header, bool(named)
    corner = grid.texts[top[0]]
    framed = _CORNER.fullmatch(corner) if corner else _is_frame(grid, top[1:], side[1:])
    if framed and False not in (header, named):
        return True, True
    sample = rows[1:][:: 1 + len(rows) * len(columns) // 10**6]
    body = grid.ids[sample][:, columns[1:]]
    line = grid.lines[rows[0]]
    if named is None and (grid.kinds[side[1:]] == Kind.WORD).all() and len(rows) > 1:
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
    steps = {b - a for a, b in pairwise(numbers)}
    counting = steps == {1} and numbers[0] in (0, 1)
    if len(line) > 2 and (counting or (len(steps) == 1 and len(new) and min(steps) > 0)):
        return None
    binary = grid.kinds[used].tolist() == [Kind.VALUE] * 2 and body.size > 3
    spoils_binary = binary and len(new) and min(steps) > 0
    return None if spoils_binary or (repetitive and 2 * len(new) > len(line)) else False
