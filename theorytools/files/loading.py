"""``load``: from a path to the reader for its format."""

import gzip
import os
import sys
import zlib
from collections.abc import Iterable
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np

from ..core.config import require_memory
from ..core.errors import brief
from ..core.function_class import FunctionClass
from . import graphs
from .json.decoding import decode
from .options import Options
from .tables import reading, sheets
from .tables.grid import Grid

_TABLE = {"header", "row_names", "drop_columns", "skip_lines", "decimal", "missing", "labels"}
FORMATS = {
    "table": _TABLE | {"delimiter", "encoding"},
    "bits": _TABLE | {"delimiter", "encoding"},
    "losses": _TABLE | {"delimiter", "encoding"},
    "sets": {"header", "skip_lines", "encoding"},
    "edgelist": {"header", "drop_columns", "skip_lines", "delimiter", "closed", "encoding"},
    "xlsx": _TABLE | {"sheet"},
    "npy": {"drop_columns", "labels"},
    "json": set(),
    **{name: {"closed", "encoding"} for name in graphs.NETWORKX_FORMATS},
    **{name: {"closed"} for name in graphs.XML_FORMATS},
}
"""Each format, with the options that it takes."""

_SUFFIXES = {
    **{f".{name}": name for name in FORMATS},
    ".edges": "edgelist",
    ".xlsm": "xlsx",
    ".g6": "graph6",
    ".s6": "sparse6",
    ".net": "pajek",
}
BLOCK_CHARACTERS = 1 << 24
_DELIMITED = {"csv": None, "tsv": "\t"}


def load(
    path: str | os.PathLike[str],
    format: str | None = None,
    *,
    header: bool | None = None,
    row_names: bool | None = None,
    drop_columns: Iterable[Any] | int | str = (),
    skip_lines: int = 0,
    delimiter: str | None = None,
    decimal: str | None = None,
    missing: Any = None,
    labels: Iterable[Any] | None = None,
    closed: bool = True,
    sheet: str | None = None,
    encoding: str = "utf-8-sig",
) -> Any:
    """The class in a table, a list of sets or a graph, or the object that ``save`` wrote.

    Where a file can be read in two ways, the ``ValueError`` names the line and the option that
    settles it. Loading runs no code from the file.

    Parameters
    ----------
    format
        ``"table"``, ``"bits"``, ``"sets"``, ``"edgelist"``, ``"xlsx"``, ``"npy"``, ``"json"``, or
        a graph format such as ``"graphml"``. By default it follows from the file's suffix.
        ``"losses"`` reads a table as a ``LearningProblem``.
    header, row_names
        Whether the first line names the points, and the first column the functions.
    drop_columns
        Columns to leave out, by name or by their position in the file, from 0.
    skip_lines
        How many lines at the top to ignore.
    delimiter, decimal
        The character between cells (a space for any white space), and the decimal mark.
    missing
        What an empty cell, ``NA`` or ``?`` stands for: ``"*"`` for undefined, or a label.
    labels
        The label set. It is needed if words and numbers are both labels.
    closed
        Whether a vertex belongs to its own neighbourhood.
    sheet, encoding
        The worksheet's name, and the text's encoding.
    """
    path = Path(path).expanduser()
    if format in _DELIMITED:
        format, delimiter = "table", delimiter or _DELIMITED[format]
    format = format or format_of(path)
    if format is not None and format not in FORMATS:
        raise ValueError(f"format is {brief(format)}; choose from {', '.join(FORMATS)}")
    drop = (drop_columns,) if isinstance(drop_columns, int | str) else tuple(drop_columns)
    declared = None if labels is None else tuple(labels)
    layout = header, row_names, drop, skip_lines, delimiter, decimal
    options = Options(format, *layout, missing, declared, closed, sheet, encoding)
    # Opening it here gives the usual error for a missing file, whichever library reads it.
    with path.open("rb"):
        require_memory(path.stat().st_size, f"reading {path.name}")
    try:
        return _read(path, options)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def format_of(path: Path) -> str | None:
    """The format that a file's suffix stands for, if any."""
    return _SUFFIXES.get(Path(path.name.lower().removesuffix(".gz")).suffix)


def _read(path: Path, options: Options) -> Any:
    format = options.format
    _refuse_unused(options, format or "table")
    if format in graphs.XML_FORMATS:
        return graphs.networkx_graph(path, format, options)
    if format == "xlsx":
        return reading.table(sheets.workbook(path, options), options)
    if format == "npy":
        return _array(path, options)
    text = _text(path, options.encoding)
    if format in graphs.NETWORKX_FORMATS:
        return graphs.text_graph(text, format, options)
    if format == "json":
        return decode(text)
    if format == "edgelist":
        return graphs.edge_list(text, options)
    if format == "sets" or (format is None and graphs.has_braces(text)):
        _refuse_unused(options, "sets")
        return graphs.set_system(text, options)
    return reading.table(Grid.of_text(text, options), options)


def _refuse_unused(options: Options, format: str) -> None:
    for field in fields(options)[1:]:
        if field.name not in FORMATS[format] and getattr(options, field.name) != field.default:
            raise ValueError(f"{field.name}= does not apply to the {format} format; leave it out")


def _text(path: Path, encoding: str) -> str:
    opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rt", encoding=encoding) as file:
            parts: list[str] = []
            while part := file.read(BLOCK_CHARACTERS):
                require_memory(len(parts) * BLOCK_CHARACTERS, f"unpacking {path.name}")
                parts.append(part)
        text = "".join(parts)
        if "\0" in text:
            raise UnicodeError("it has a zero byte")
        return text
    except (UnicodeError, LookupError) as error:
        raise ValueError(
            f"it cannot be read as text ({error}); save it as UTF-8, or name its encoding, as in "
            "encoding='utf-16' or encoding='cp1252'"
        ) from None
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise ValueError(f"it cannot be unpacked ({error})") from None


def _array(path: Path, options: Options) -> FunctionClass:
    try:
        # Mapping it checks the stated shape against the file's size before anything is allocated.
        rows = np.lib.format.open_memmap(path, "r")
    except Exception as error:  # a damaged header fails in the tokenizer too
        raise ValueError(f"it is not an array of numbers from numpy.save ({error})") from None
    if rows.ndim != 2:
        raise ValueError(f"its array has {rows.ndim} axes; give two: functions, then points")
    if not rows.nbytes:
        require_memory(1000 * max(rows.size, *rows.shape), "an array of this shape")
    if rows.dtype.kind == "U":
        characters = rows.ravel().view(rows.dtype.byteorder + "u4") if rows.nbytes else [0]
        if np.max(characters) > sys.maxunicode:
            raise ValueError("its array has text that is not Unicode; save it again")
    points = list(range(rows.shape[1]))
    try:
        dropped = {points[int(column)] for column in options.drop_columns}
    except (IndexError, ValueError):
        raise ValueError(f"drop_columns= needs numbers from 0 to {len(points) - 1}") from None
    points = [point for point in points if point not in dropped]
    try:
        return FunctionClass(np.asarray(rows)[:, points], points, labels=options.labels)
    except TypeError as error:
        raise ValueError(str(error)) from None
