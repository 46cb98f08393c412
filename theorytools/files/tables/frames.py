"""A pandas frame, read by the rules for the file that it came from."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, NoReturn

import numpy as np

from ...core.errors import brief
from ...core.labels import Label, Point
from ..options import Options
from . import cells
from .cells import Kind
from .layout import NAME_HEADING, counts_up, is_former_index
from .values import given_label, read_values

if TYPE_CHECKING:
    import pandas as pd

Table = tuple[object, list[Point], list[Point] | None, list[Label] | None]

_REPEAT_NUMBER = re.compile(r"(?<=.)\.\d+$")  # pandas renames a second column "0" to "0.1"


def read_frame(frame: pd.DataFrame, all_points: bool, labels: Iterable[Label] | None) -> Table:
    """The rows, points, row names and declared labels of a frame.

    ``all_points`` says that the caller has named a point for each column, so none holds names.
    """
    headings = frame.columns.tolist()
    if frame.dtypes.nunique() <= 1:
        columns = list(frame.to_numpy().T)
    else:
        columns = [column.to_numpy() for _, column in frame.items()]
    names = frame.index.tolist()
    has_names = names != list(range(len(frame)))
    declared = None if labels is None else list(labels)
    if not all_points:
        # An index of numbers may be what is left of 0, 1, 2, ... after choosing some rows.
        named_by_index = has_names and (frame.index.name or frame.index.dtype.kind not in "iu")
        at = None if named_by_index else _name_column(headings, columns, declared or [])
        if at is not None:
            del headings[at]
            names = list(map(_name, columns.pop(at).tolist()))
            has_names = names != list(range(len(frame)))
        _refuse_doubtful_points(headings, columns, has_names or at is not None)
    if texts := _texts(columns):
        has_numbers = any(column.dtype.kind in "biuf" for column in columns)
        meaning = _meanings(texts, has_numbers, declared)
        columns = [_replaced(column, meaning) for column in columns]
        declared = declared and list(map(given_label, declared))
    rows: object = zip(*columns)
    # Columns of different types have no common type that is sure to keep their values.
    if len({column.dtype for column in columns}) <= 1:
        rows = np.array(columns).T if columns else np.zeros((len(frame), 0))
    return rows, list(map(_name, headings)), names if has_names else None, declared


def _name(name: object) -> Point:
    return cells.name(cells.tidy(name)) if isinstance(name, str) else name


def _is_word(cell: object) -> bool:
    return isinstance(cell, str) and cells.kind(cells.tidy(cell)) == Kind.WORD


def _name_column(
    headings: list[Point], columns: list[np.ndarray], declared: list[Label]
) -> int | None:
    """The column of row names: one with a heading such as "name", or words beside values."""
    if len(columns) < 2 or not len(columns[0]):
        return None
    headed = [
        at
        for at, heading in enumerate(headings)
        if isinstance(heading, str) and NAME_HEADING.fullmatch(cells.tidy(heading))
    ]
    if len(headed) == 1 and all(map(_is_word, columns[headed[0]])):
        return headed[0]
    if 0 in headed:
        return 0
    if not all(map(_is_word, columns[0])) or set(declared).issuperset(columns[0]):
        return None
    first, words = set(columns[0]), set(filter(_is_word, _texts(columns[1:])))
    if not words:
        return 0
    if len(first) < len(columns[0]) or first & words or len(first) < 2:
        return None
    if len(first) * (len(columns) - 1) < 3 * len(words):  # too few cells to show the labels
        _ask(f"the column {brief(headings[0])} may name the rows", "give frame.set_index(...)")
    return 0


def _refuse_doubtful_points(headings: list[Point], columns: list[np.ndarray], named: bool) -> None:
    """Refuse a column of row numbers, and a function that pandas has taken for the header."""
    for heading, column in zip(headings, columns):
        if is_former_index(heading, map(str, column)):
            _ask(f"the column {brief(heading)} may number the rows", "drop it")
    if named or not headings or not all(isinstance(heading, str) for heading in headings):
        return
    counting = len(columns) > 1 and counts_up(map(str, columns[0]))
    if counting and not _spellings(columns[:1]) <= _spellings(columns[1:]):
        _ask(f"the column {brief(headings[0])} may number the rows", "drop it")
    spelled = set(headings)
    originals = {
        original if (original := _REPEAT_NUMBER.sub("", heading)) in spelled else heading
        for heading in headings
    }
    are_values = all(cells.kind(text) == Kind.VALUE for text in originals)
    if are_values and (len(originals) < len(headings) or originals <= _spellings(columns)):
        _ask(f"the headings {brief(headings)} may be a function", "read the file with header=None")


def _spellings(columns: list[np.ndarray]) -> set[str]:
    return {str(cell) for column in columns for cell in set(column.tolist())}


def _ask(doubt: str, remedy: str) -> NoReturn:
    raise ValueError(f"{doubt}; if so, {remedy}, and if not, name every column with points=")


def _texts(columns: list[np.ndarray]) -> list[str]:
    """The distinct cells that are text."""
    of_objects = (column for column in columns if column.dtype.kind in "OU")
    return list(dict.fromkeys(c for column in of_objects for c in column if isinstance(c, str)))


def _meanings(
    texts: list[str], has_numbers: bool, declared: list[Label] | None
) -> dict[str, Label]:
    """The label that each text has in a file."""

    def refuse(culprits: list[str], complaint: str) -> NoReturn:
        raise ValueError(
            f"the frame has {brief(culprits[0])}, {complaint.partition('; ')[0]}; correct it, "
            "list every label with labels=, or read the file with tt.load"
        )

    tidy = list(dict.fromkeys(map(cells.tidy, texts)))
    if has_numbers and declared is None:
        tidy.append("0")  # it stands for the numeric columns, beside which a word is a slip
    value = dict(zip(tidy, read_values(tidy, Options(labels=declared), "", refuse)))
    return {text: value[cells.tidy(text)] for text in texts}


def _replaced(column: np.ndarray, meaning: dict[str, Label]) -> np.ndarray:
    if column.dtype.kind not in "OU":
        return column
    return np.fromiter((meaning[c] if isinstance(c, str) else c for c in column), object)
