"""A class from a table: a row per function and a column per point."""

import re
from typing import NoReturn

import numpy as np

from ...core.errors import brief
from ...core.function_class import FunctionClass
from ...core.labels import Label, label_set, recoding
from ...core.numbers import is_number
from ...core.problem import LearningProblem
from ...core.storage import Dense
from ..graphs.edge_lists import END_OF_EDGE
from ..options import Options
from .grid import Grid, present
from .layout import Layout, layout
from .values import DIGITS_OR_NUMBER, given_label, read_values

_BITS = re.compile(r"[01*]+|[-+*]+")
_FEW_LABELS = 10
"""Two columns with more whole numbers than this are more often edges than functions."""


def read(
    text: str, options: Options, may_list_sets: bool = False
) -> FunctionClass | LearningProblem:
    """The table in a text. ``may_list_sets`` says that nothing has declared it to be a table."""
    return table(Grid.of_text(text, options), options, may_list_sets)


def table(
    grid: Grid, options: Options, may_list_sets: bool = False
) -> FunctionClass | LearningProblem:
    """The class of a grid, or its learning problem if the format is ``"losses"``."""
    found = layout(grid, options)
    ids = grid.ids[found.rows]
    if len(found.columns) < ids.shape[1]:
        ids = ids.take(found.columns, axis=1)
    body = Body(grid, found, ids, grid.texts)
    if options.format == "bits" or (options.format is None and body.holds_bit_strings()):
        body, may_list_sets = body.cut_into_characters(), False
    values = read_values(body.seen, options, grid.delimiter, body.refuse)
    first_line = grid.lines[found.rows[0]]
    if options.format is None and _may_list_edges(body.found, values):
        raise ValueError(
            f"from line {first_line} on it may list edges, or functions on two points; give "
            "format='edgelist' or format='table'"
        )
    if may_list_sets and _says_nothing_of_a_table(options) and _may_list_sets(body):
        raise ValueError(
            f"from line {first_line} on no line repeats a number, so it may list functions, sets "
            "or edges; give format='table', format='sets' or format='edgelist'"
        )
    labels = label_set(values if options.labels is None else map(given_label, options.labels))
    codes = recoding(values, labels)
    code_of_id = np.zeros(len(body.texts), codes.dtype)
    code_of_id[body.used] = codes[:-1]
    names = None
    if found.names is not None and found.names != list(range(len(ids))):
        names = tuple(found.names)
    if options.format == "losses":
        if strays := [text for text, y in zip(body.seen, values) if not is_number(y)]:
            body.refuse(strays, "which is not a loss; write a number")
        return LearningProblem(np.array(labels, object)[code_of_id[body.ids]], names, found.points)
    storage = Dense(np.ascontiguousarray(code_of_id[body.ids]))
    return FunctionClass.from_storage(storage, tuple(body.found.points), labels, names)


def _says_nothing_of_a_table(options: Options) -> bool:
    """Whether no option is given that only a table takes."""
    only_for_tables = options.row_names, options.labels, options.missing, options.decimal
    return all(option is None for option in only_for_tables)


def _may_list_sets(body: "Body") -> bool:
    """Whether the rows are sets of one size: different whole numbers, and not all the same ones."""
    height, width = body.ids.shape
    if body.found.has_header or body.found.names is not None or min(height, width) < 2:
        return False
    if len(body.seen) <= width or not all(map(str.isdigit, body.seen)):
        return False
    # In a table, the first rows nearly always settle it.
    return all(np.diff(np.sort(rows, axis=1)).all() for rows in (body.ids[:100], body.ids))


def _may_list_edges(found: Layout, values: list[Label]) -> bool:
    """Whether the table is two columns with the headings, or the many numbers, of edges."""
    if len(found.points) != 2 or found.names is not None:
        return False
    if found.has_header:
        return all(END_OF_EDGE.fullmatch(str(x)) and len(x) > 1 for x in found.points)
    return len(values) > _FEW_LABELS and all(isinstance(y, int) and y >= 0 for y in values)


class Body:
    """The cells that hold values. ``used`` has their distinct ids, and ``seen`` their texts."""

    def __init__(self, grid: Grid, found: Layout, ids: np.ndarray, texts: list[str]) -> None:
        self.grid, self.found, self.ids, self.texts = grid, found, ids, texts
        self.used = present(ids, len(texts))
        self.seen = [texts[i] for i in self.used.tolist()]

    def refuse(self, culprits: list[str], complaint: str) -> NoReturn:
        """Raise an error about the first cell that has one of these texts."""
        wanted = set(culprits)
        guilty = np.array([text in wanted for text in self.texts])
        row, column = divmod(int(guilty[self.ids].argmax()), self.ids.shape[1])
        text, point = self.texts[self.ids[row, column]], self.found.points[column]
        line = self.grid.lines[self.found.rows[row]]
        key = brief(point) if self.found.has_header else self.found.columns[column]
        complaint = complaint.format(line=line, column=key)
        cell = brief(text) if text else "an empty cell"
        raise ValueError(f"line {line} has {cell} in column {key}, {complaint}")

    def holds_bit_strings(self) -> bool:
        """Whether the one column has a whole function in each cell, such as ``01*1``."""
        if self.ids.shape[1] > 1 or max(map(len, self.seen)) < 2:
            return False
        even, bits = len(set(map(len, self.seen))) == 1, all(map(_BITS.fullmatch, self.seen))
        if self.found.has_header:
            # A header over one column names one point, unless the cells cannot be numbers.
            if bits and not all(text.isdigit() and text[0] != "0" for text in self.seen):
                return even
            even = even and bits and isinstance(self.found.points[0], str)
        elif bits:
            return True
        if even and all(map(str.isdigit, self.seen)):
            self.refuse(self.seen, DIGITS_OR_NUMBER)
        return False

    def cut_into_characters(self) -> "Body":
        """The table with a point for each character of a row."""
        rows = ["".join(map(self.texts.__getitem__, row)) for row in self.ids.tolist()]
        lines = self.grid.lines[self.found.rows]
        for line, row in zip(lines, rows):
            if len(row) != len(rows[0]):
                raise ValueError(
                    f"line {line} has {len(row)} characters, but line {lines[0]} has "
                    f"{len(rows[0])}; give each as many, or format='table' if they are numbers"
                )
        ids = np.frombuffer("".join(rows).encode("utf-32-le"), np.uint32).reshape(len(rows), -1)
        columns = list(range(ids.shape[1]))
        found = self.found._replace(columns=columns, points=columns, has_header=False)
        texts = [chr(code) for code in range(int(ids.max(initial=0)) + 1)]
        return Body(self.grid, found, ids, texts)
