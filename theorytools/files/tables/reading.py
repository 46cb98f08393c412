"""A class from a table: a row per function and a column per point."""

import re
from typing import Any, NoReturn

import numpy as np

from ...core.errors import brief
from ...core.function_class import FunctionClass
from ...core.labels import label_set, recoding
from ...core.numbers import is_number
from ...core.problem import LearningProblem
from ...core.storage import Dense
from ..graphs import END_OF_EDGE
from ..options import Options
from . import cells
from .cells import Kind
from .grid import Grid, present
from .layout import Layout, layout

_BITS = re.compile(r"[01*]+|[-+*]+")
_PACKED = re.compile(r"\W*\d[\d.]*(?:[^\w.]+\d[\d.]*)+\W*")
_DIGITS_OR_NUMBER = (
    "which may be one number or a value per digit; give format='table' or format='bits'"
)
_FEW_LABELS = 10


def table(grid: Grid, options: Options) -> FunctionClass | LearningProblem:
    found = layout(grid, options)
    ids = grid.ids[found.rows]
    if len(found.columns) < ids.shape[1]:
        ids = ids.take(found.columns, axis=1)
    body = _Body(grid, found, ids, grid.texts, options)
    if options.format == "bits" or (options.format is None and body.holds_bit_strings()):
        body = body.cut_into_characters()
    values = body.values()
    if options.format is None and _may_list_edges(body.found, values):
        raise ValueError(
            f"from line {grid.lines[found.rows[0]]} on it may list edges, or functions on two "
            "points; give format='edgelist' or format='table'"
        )
    labels = label_set(values if body.declared is None else body.declared)
    codes = recoding(values, labels)
    of_id = np.zeros(len(body.texts), codes.dtype)
    of_id[body.used] = codes[:-1]
    names = None if found.names in (None, list(range(len(ids)))) else tuple(found.names or ())
    if options.format == "losses":
        if strays := [text for text, y in zip(body.seen, values) if not is_number(y)]:
            body.refuse(strays, "which is not a loss; write a number")
        return LearningProblem(np.array(labels, object)[of_id[body.ids]], names, found.points)
    storage = Dense(np.ascontiguousarray(of_id[body.ids]))
    return FunctionClass.from_storage(storage, tuple(body.found.points), labels, names)


def _may_list_edges(found: Layout, values: list[Any]) -> bool:
    if len(found.points) != 2 or found.names is not None:
        return False
    if found.has_header:
        return all(END_OF_EDGE.fullmatch(str(x)) and len(x) > 1 for x in found.points)
    return len(values) > _FEW_LABELS and all(isinstance(y, int) and y >= 0 for y in values)


class _Body:
    """The cells that hold values."""

    def __init__(
        self, grid: Grid, found: Layout, ids: np.ndarray, texts: list[str], options: Options
    ) -> None:
        self.grid, self.found, self.ids, self.texts, self.options = grid, found, ids, texts, options
        self.used = present(ids, len(texts))
        self.seen = [texts[i] for i in self.used.tolist()]
        self.declared = None if options.labels is None else list(map(_given, options.labels))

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
            self.refuse(self.seen, _DIGITS_OR_NUMBER)
        return False

    def cut_into_characters(self) -> "_Body":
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
        return _Body(self.grid, found, ids, texts, self.options)

    def values(self) -> list[Any]:
        """The label or ``STAR`` for each of ``seen``."""
        declared = self.declared or []
        of_kind: dict[Kind, list[str]] = {kind: [] for kind in Kind}
        for text in self.seen:
            of_kind[Kind.WORD if text in declared else cells.kind(text)].append(text)
        numerals, words = of_kind[Kind.VALUE], of_kind[Kind.WORD]
        gaps = of_kind[Kind.BLANK] + of_kind[Kind.MISSING]
        if "-" in numerals and "+" not in numerals and -1 not in declared:
            gaps += ["-"] * bool(set(self.seen) - {"-", "*"})
        if of_kind[Kind.BROKEN]:
            self.refuse(of_kind[Kind.BROKEN], "which is not a value; write a finite number, or *")
        if self.declared is None:
            words = [word for word in words if not word.startswith("'")]
            self._check_words(words, [text for text in numerals if text not in ("*", *gaps)])
        if gaps and self.options.missing is None:
            self.refuse(
                gaps,
                "so a value is missing; say what it stands for, as in missing='*' (undefined) or "
                "missing=0"
                + "; for names, give header=True and row_names=True"
                * (not self.ids[0, 0]),
            )
        self._check_numerals(numerals)
        values = []
        for text in self.seen:
            try:
                values.append(_given(self.options.missing) if text in gaps else cells.value(text))
            except ValueError as error:
                self.refuse([text], f"which is not a number: {error}".replace("{", "{{"))
        if self.declared is not None:
            allowed = {*label_set(declared), cells.SYMBOLS["*"]}
            if strays := [text for text, y in zip(self.seen, values) if y not in allowed]:
                self.refuse(strays, "which is not a declared label; add it to labels=")
        return values

    def _check_words(self, words: list[str], numerals: list[str]) -> None:
        if packed := list(filter(_PACKED.fullmatch, words)):
            self.refuse(
                packed, "which looks like several values; say what parts them with delimiter="
            )
        if words and any(not text.isalpha() for text in numerals):
            self.refuse(
                words,
                "among numbers; correct it, or list every label with labels=; for a column of "
                "notes give drop_columns={column}; for names, header=True or row_names=True; for "
                "a title, skip_lines={line}",
            )
        if words and numerals:
            self.refuse(words, "among truth values; correct it, or list every label with labels=")
        spellings: dict[str, str] = {}
        for word in words:
            if spellings.setdefault(word.casefold(), word) != word:
                self.refuse(
                    [word, spellings[word.casefold()]],
                    "which is also written in another case; correct it, or list both with labels=",
                )

    def _check_numerals(self, numerals: list[str]) -> None:
        padded = list(filter(cells.LEADING_ZERO.fullmatch, numerals))
        if padded and self.options.format in (None, "xlsx"):
            self.refuse(padded, _DIGITS_OR_NUMBER)
        marked = {mark: [text for text in numerals if mark in text] for mark in ".,"}
        decimal = self.options.decimal
        for mark, other in (".,", ",."):
            if not marked[mark] or decimal == mark:
                continue
            if decimal is not None or (marked[other] and len(marked[mark]) <= len(marked[other])):
                self.refuse(
                    marked[mark],
                    f"but the decimal mark is '{other}'; use one mark, and do not group digits",
                )
            doubtful = mark == "," or self.grid.delimiter == ";"
            if doubtful and all(map(cells.GROUPED.fullmatch, marked[mark])):
                self.refuse(
                    marked[mark],
                    f"where '{mark}' may part thousands; remove it, or give decimal='{mark}'",
                )


def _given(label: Any) -> Any:
    """A label that came as an option, where text is read as in a cell."""
    return cells.value(label) if isinstance(label, str) else label
