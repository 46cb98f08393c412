"""``load``: from a path to the reader for its format."""

import os
from collections.abc import Callable, Iterable
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from ..core.config import require_memory
from ..core.errors import brief
from . import unread
from .graphs import edge_lists, networkx_formats, pajek, set_systems
from .json.decoding import decode
from .options import Options
from .tables import arrays, reading, sheets
from .text import read_text

Reader = Callable[[Path, Options], object]


class Format(NamedTuple):
    """A format's reader, the options of ``load`` that it takes, and the suffixes that choose it."""

    read: Reader
    options: set[str]
    suffixes: tuple[str, ...] = ()

    @property
    def is_graph(self) -> bool:
        return "closed" in self.options


def _of_text(read: Callable[[str, Options], object]) -> Reader:
    """A reader of paths, from a reader of text."""

    def read_path(path: Path, options: Options) -> object:
        text = read_text(path, options.encoding)
        unread.refuse_signature(text.split("\n", options.skip_lines)[-1])
        return read(text, options)

    return read_path


def _table_or_sets(text: str, options: Options, delimited: bool) -> object:
    """With no format named, a file is a table, unless every line is a set in braces."""
    if set_systems.is_in_braces(text, options):
        _refuse_unused(options, "sets")
        return set_systems.read_sets(text, options)
    return reading.read(text, options, may_list_sets=not delimited)


_TABLE = {"header", "row_names", "drop_columns", "skip_lines", "decimal", "missing", "labels"}
_LINES = {"header", "skip_lines", "encoding", "comments"}
_TEXT_TABLE = _TABLE | _LINES | {"delimiter"}
_TEXT_GRAPH = {"closed", "encoding"}

FORMATS = {
    "table": Format(_of_text(reading.read), _TEXT_TABLE, (".table",)),
    "bits": Format(_of_text(reading.read), _TEXT_TABLE, (".bits",)),
    "losses": Format(_of_text(reading.read), _TEXT_TABLE, (".losses",)),
    "xlsx": Format(sheets.read, _TABLE | {"sheet"}, (".xlsx", ".xlsm")),
    "npy": Format(arrays.read, {"drop_columns", "labels"}, (".npy",)),
    "json": Format(_of_text(lambda text, _: decode(text)), set(), (".json",)),
    "sets": Format(_of_text(set_systems.read_sets), _LINES, (".sets",)),
    "edgelist": Format(
        _of_text(edge_lists.read),
        _LINES | {"drop_columns", "delimiter", "closed"},
        (".edgelist", ".edges"),
    ),
    "adjlist": Format(_of_text(set_systems.read_adjacency), _LINES | {"closed"}, (".adjlist",)),
    "pajek": Format(_of_text(pajek.read), _TEXT_GRAPH, (".pajek", ".net")),
    "gml": Format(_of_text(networkx_formats.read_gml), _TEXT_GRAPH, (".gml",)),
    "leda": Format(_of_text(networkx_formats.read_leda), _TEXT_GRAPH, (".leda",)),
    "graph6": Format(_of_text(networkx_formats.read_graph6), _TEXT_GRAPH, (".graph6", ".g6")),
    "sparse6": Format(_of_text(networkx_formats.read_sparse6), _TEXT_GRAPH, (".sparse6", ".s6")),
    "graphml": Format(networkx_formats.read_xml, {"closed"}, (".graphml",)),
    "gexf": Format(networkx_formats.read_xml, {"closed"}, (".gexf",)),
}
"""Every format, by the name that ``format=`` takes. Those that are refused are in ``unread``."""

_DELIMITED = {"csv": None, "tsv": "\t"}
"""Other names for ``"table"``, each with its delimiter. Spreadsheets write "csv" with several."""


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
    comments: bool | None = None,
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
    comments
        Whether a line such as ``#1,0,1`` is a comment. With False, no line is.
    """
    path = Path(path).expanduser()
    if format in _DELIMITED:
        format, delimiter = "table", delimiter or _DELIMITED[format]
    if format and format not in FORMATS:
        raise ValueError(f"format is {brief(format)}; choose from {', '.join(FORMATS)}")
    options = Options(
        format=format or format_of(path),
        header=header,
        row_names=row_names,
        drop_columns=[drop_columns] if isinstance(drop_columns, int | str) else tuple(drop_columns),
        skip_lines=skip_lines,
        delimiter=delimiter,
        decimal=decimal,
        missing=missing,
        labels=None if labels is None else tuple(labels),
        closed=closed,
        sheet=sheet,
        encoding=encoding,
        comments=comments,
    )
    # Opening it here gives the usual error for a missing file, whichever library reads it.
    with path.open("rb"):
        require_memory(path.stat().st_size, f"reading {path.name}")
    try:
        return _read(path, options)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def format_of(path: Path) -> str | None:
    """The format that a file's suffix stands for, if any."""
    suffix = _suffix(path)
    return next((name for name, format in FORMATS.items() if suffix in format.suffixes), None)


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _read(path: Path, options: Options) -> object:
    if options.format is not None:
        _refuse_unused(options, options.format)
        return FORMATS[options.format].read(path, options)
    unread.refuse_suffix(_suffix(path))
    _refuse_unused(options, "table")
    delimited = _suffix(path).removeprefix(".") in _DELIMITED
    return _of_text(partial(_table_or_sets, delimited=delimited))(path, options)


def _refuse_unused(options: Options, format: str) -> None:
    """An option that a reader ignored would leave the user thinking that it had been applied."""
    for field in fields(options):
        given = getattr(options, field.name) != field.default
        if given and field.name not in {"format", *FORMATS[format].options}:
            raise ValueError(f"{field.name}= does not apply to the {format} format; leave it out")
