"""Lines of text cut into cells, with each distinct cell held once."""

import csv
import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import count

import numpy as np
from numpy.typing import ArrayLike

from ...core.config import require_memory
from ...core.errors import brief
from ..options import Options
from ..text import data_lines
from . import brackets, cells, latex
from .splitting import Splitter

_MARKDOWN_RULE = re.compile(r"(?=.*\|)(?=.*---)[-|:+\s]*$")
_QUOTED = re.compile(r'"[^"]*"')
_DECLARED = re.compile(r'"?sep=(.)"?\s*')  # Excel's way to state the delimiter


def _delimiter(lines: list[str]) -> str:
    """The mark that half of the last lines have, outside quotes. A space is any white space."""
    sample = [_QUOTED.sub("", line[:10_000]).rstrip(" ") for line in lines[-20:]]
    for mark, pattern in {"\t": r"[^,;]\t.", ";": ";", "|": r"\|", ",": ","}.items():
        if 2 * sum(bool(re.search(pattern, line)) for line in sample) >= len(sample):
            return mark
    return " "


class Grid:
    """Rows of cells. Cell ``ids[r, c]`` has the text ``texts[ids[r, c]]``, and 0 is a blank.

    Row r came from line ``lines[r]`` with ``lengths[r]`` cells, and is padded with blanks.
    A grid of delimited text also has its ``delimiter``, the ``doubtful`` comments of ``Lines``,
    and whether every line ``starts_quoted``.
    """

    def __init__(
        self, flat: np.ndarray, lengths: np.ndarray, lines: ArrayLike, texts: Iterable[str]
    ) -> None:
        if not len(lengths):
            raise ValueError("it has no data; give a line for each function, set or edge")
        position = _numbering()
        merged = np.array([position[cells.tidy(text)] for text in texts])
        if len(position) < len(merged):
            flat = merged.astype(np.min_scalar_type(len(position)))[flat]
        self.texts = list(position)
        self.kinds = np.array([cells.kind(text) for text in self.texts], np.int8)
        self.lengths, self.lines = lengths, np.asarray(lines)
        self.delimiter, self.starts_quoted = "", False
        self.doubtful: dict[int, str] = {}
        widest = int(lengths.max())
        if lengths.min() == widest:
            self.ids = flat.reshape(len(lengths), widest)
        else:
            require_memory(5 * len(lengths) * widest, "a table with rows this uneven")
            self.ids = np.zeros((len(lengths), widest), flat.dtype)
            self.ids[np.arange(widest) < lengths[:, None]] = flat

    @staticmethod
    def of_rows(rows: Iterable[tuple[int, Sequence[str]]]) -> "Grid":
        """From line numbers, each with its cells."""
        position, flat, lengths, lines = _numbering(), array("i"), [], []
        for line, row in rows:
            flat.fromlist(list(map(position.__getitem__, row)))
            lengths.append(len(row))
            lines.append(line)
        return Grid(np.asarray(flat), np.array(lengths), lines, position)

    @staticmethod
    def of_text(text: str, options: Options) -> "Grid":
        """From a LaTeX table, a matrix in brackets, or lines with a delimiter between cells."""
        if options.delimiter in (None, "&") and latex.is_latex(text):
            return Grid.of_rows(latex.rows(text, options.skip_lines))
        found = data_lines(text, options, in_cells=True)
        if options.delimiter is None and (rows := brackets.rows(found)):
            return Grid.of_rows(rows)
        numbers, lines, delimiter = found.numbers, found.texts, options.delimiter
        if lines and (declared := _DECLARED.fullmatch(lines[0])):
            delimiter, numbers, lines = delimiter or declared[1], numbers[1:], lines[1:]
        if "|" in text:
            # A Markdown table has one rule. A later "| --- |" is a row of signs.
            rule = next((at for at, line in enumerate(lines) if _MARKDOWN_RULE.match(line)), None)
            if rule is not None:
                numbers, lines = np.delete(numbers, rule), lines[:rule] + lines[rule + 1 :]
        delimiter = delimiter or _delimiter(lines)
        if '"' in text or not lines:
            grid = Grid.of_rows(_quoted_rows(numbers, lines, delimiter))
        else:
            position = _numbering()
            grid = Grid(*Splitter(delimiter, position).split(lines), numbers, position)
        grid.delimiter, grid.doubtful = delimiter, found.doubtful
        grid.starts_quoted = all(line.startswith('"') for line in lines)
        return grid

    def split(self, line: str) -> list[str]:
        """The cells of one more line, without their quotation marks."""
        parts = line.split(self.delimiter.strip() or None)
        return [cells.tidy(part).strip('"') for part in parts]

    @cached_property
    def filled(self) -> np.ndarray:
        """How many cells of each row are not blank."""
        return np.count_nonzero(self.ids, axis=1)

    def text(self, ids: np.ndarray) -> list[str]:
        """The texts of these cells."""
        return [self.texts[i] for i in ids.tolist()]

    def kept_columns(
        self, columns: Sequence[int], top: int, drop: Sequence[int | str]
    ) -> list[int]:
        """``columns`` without those that ``drop`` gives by name in row ``top``, or by number."""
        names, dropped = self.text(self.ids[top]), set()
        headed = any(cells.kind(name) != cells.Kind.VALUE for name in names)
        for key in map(str, drop):
            numbered = re.fullmatch(r"-?\d{1,9}", key) and -len(columns) <= int(key) < len(columns)
            if numbered:
                dropped.add(columns[int(key)])
            elif headed and key in names:
                dropped.add(names.index(key))
            else:
                raise ValueError(
                    f"there is no column {brief(key)} to drop; give a number from 0 to "
                    f"{len(columns) - 1}, or a name in line {self.lines[top]}"
                )
        return [column for column in columns if column not in dropped]


def present(ids: np.ndarray, size: int) -> np.ndarray:
    """Which of ``size`` ids occur in a table, in rising order."""
    seen = np.zeros(size, bool)
    step = max(1, (1 << 16) // max(1, ids.shape[1]))
    for start in range(0, len(ids), step):
        seen[ids[start : start + step].astype(np.intp)] = True
    return np.flatnonzero(seen)


def _numbering() -> defaultdict[str, int]:
    """A mapping that gives each new text the next number."""
    return defaultdict(count(1).__next__, {"": 0})


def _quoted_rows(
    numbers: np.ndarray, lines: list[str], delimiter: str
) -> Iterator[tuple[int, list[str]]]:
    """Rows by the rules of CSV, where a cell in quotes may hold delimiters and line ends."""
    if delimiter == " ":
        lines = [line.replace("\t", " ").strip() for line in lines]
    ended = (line + "\n" for line in lines)
    reader, start = csv.reader(ended, delimiter=delimiter, skipinitialspace=True), 0
    try:
        for row in reader:
            if row and row[-1].endswith("\n"):
                raise csv.Error("a quotation mark is not closed")
            yield numbers[start], row
            start = reader.line_num
    except csv.Error as error:
        raise ValueError(f"line {numbers[start]} cannot be cut into cells: {error}") from None
