"""From a path to the lines of text that hold data."""

import gzip
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BytesIO, TextIOWrapper
from itertools import compress
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np

from ..core.config import require_memory
from ..core.errors import brief
from .options import Options

BLOCK_SIZE = 1 << 24
"""How much is read between checks of the memory, since a packed file does not state its size."""

SPREADSHEET_ERROR = r"#(?:N/A|[A-Z/0]{3,7}[!?])"

_BLANK_OR_FENCE = re.compile(r"\s*+(?:$|```)")
# "#" before a delimiter heads a column of row numbers, and "#DIV/0!" is a cell.
_COMMENT = re.compile(rf"\s*+(?:(?!{SPREADSHEET_ERROR})#(?![,;\t])|%[%\s]|%$|//)")
_MARK_JOINED_TO_TEXT = re.compile(r"\s*+(?:#++|//++)\S")
_REMARK = re.compile(r"\s#(?:\s|$)")
_MORE_CELLS = re.compile(r"[,;\t|][-+*\d./ ]++[,;\t| ]{0,99}$")


Source = Path | bytes
"""A file, or the bytes of a stream or of pasted text."""


@contextmanager
def parsing(options: Options) -> Iterator[None]:
    """Turn whatever another library's parser raises into a ``ValueError``."""
    try:
        yield
    except Exception as error:
        raise ValueError(f"it cannot be read as {options.format} ({error})") from None


def read_text(path: Source, encoding: str) -> str:
    """The text of a file, unpacked if its name ends in ``.gz``."""
    try:
        text = "".join(_blocks(path, "rt", encoding))
        if "\0" in text:
            raise UnicodeError("it has a zero byte")
    except (UnicodeError, LookupError) as error:
        raise ValueError(
            f"it cannot be read as text ({error}); save it as UTF-8, or name its encoding, as in "
            "encoding='utf-16' or encoding='cp1252'"
        ) from None
    return text


def read_bytes(path: Source) -> bytes:
    """The bytes of a file, unpacked if its name ends in ``.gz``."""
    return b"".join(_blocks(path, "rb", None))


def _blocks(path: Source, mode: str, encoding: str | None) -> list[Any]:
    if isinstance(path, bytes):
        return [path if encoding is None else TextIOWrapper(BytesIO(path), encoding).read()]
    opener: Callable[..., IO[Any]] = gzip.open if path.suffix.lower() == ".gz" else open
    blocks: list[Any] = []
    try:
        with opener(path, mode, encoding=encoding) as file:
            while block := file.read(BLOCK_SIZE):
                require_memory(len(blocks) * BLOCK_SIZE, f"unpacking {path.name}")
                blocks.append(block)
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise ValueError(f"it cannot be unpacked ({error})") from None
    return blocks


class Lines(NamedTuple):
    """The lines of a file without blank lines and comments, and their numbers in the file.

    ``doubtful`` has the comments, by number, that may instead begin with a name such as ``#1``.
    Only the reader knows what its data look like, so it must refuse those that could be data.
    """

    numbers: np.ndarray
    texts: list[str]
    doubtful: dict[int, str]


def data_lines(text: str, options: Options, in_cells: bool = False) -> Lines:
    """The lines that hold data, from ``options.skip_lines`` on. ``in_cells`` is for tables."""
    lines, first = text.split("\n")[options.skip_lines :], options.skip_lines + 1
    kept = [line[:1].isdigit() for line in lines]  # most lines of most files, found quickly
    doubtful = {}
    for at in np.flatnonzero(np.logical_not(kept)).tolist():
        line = lines[at]
        if options.comments is False or not _COMMENT.match(line):
            kept[at] = not _BLANK_OR_FENCE.match(line)
        elif options.comments is None and _MARK_JOINED_TO_TEXT.match(line):
            doubtful[first + at] = line
    lines = list(compress(lines, kept))
    if "#" in text and options.comments is not False:
        spare_cells = in_cells and options.comments is None
        lines = [_without_remark(line, spare_cells) if "#" in line else line for line in lines]
    return Lines(np.flatnonzero(kept) + first, lines, doubtful)


def _without_remark(line: str, spare_cells: bool) -> str:
    """The line up to `` # ``, unless cells follow and are to be spared, as in ``item # 1,0,1``."""
    remark = _REMARK.search(line, line.rfind('"') + 1)
    if remark is None or (spare_cells and _MORE_CELLS.search(line, remark.end())):
        return line
    return line[: remark.start()]


def comment_or_data(number: int, line: str) -> ValueError:
    """The error for a line of ``Lines.doubtful`` that has the form of the data."""
    return ValueError(
        f"line {number}, {brief(line)}, may be a comment or data; give comments=True or "
        "comments=False"
    )
