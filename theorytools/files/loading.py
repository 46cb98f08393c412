"""``load``: from a path to the reader for its format."""

import os
import re
from collections.abc import Callable, Iterable
from dataclasses import fields, replace
from pathlib import Path
from typing import IO, Any, NamedTuple

from ..core.config import require_memory, settings
from ..core.errors import brief
from ..core.sources import is_pasted
from . import unread
from .graphs import edge_lists, networkx_formats, numbered, pajek, set_systems
from .json.decoding import decode
from .options import Options
from .tables import arrays, contexts, points, reading, scientific, sheets
from .text import Source, read_text

Reader = Callable[[Any, Options], object]


class Format(NamedTuple):
    """A format's reader, the options of ``load`` that it takes, and the suffixes that choose it.

    ``signature`` is a pattern for a line near the top that only this format has. The reader is
    given the text, or the source itself if the format ``is_binary``.
    """

    read: Reader
    options: set[str]
    suffixes: tuple[str, ...] = ()
    signature: str | None = None
    is_binary: bool = False

    @property
    def is_graph(self) -> bool:
        return "closed" in self.options


def _table_or_sets(text: str, options: Options, delimited: bool) -> object:
    """With no format named, a file is a table, unless every line is a set in braces."""
    if set_systems.is_in_braces(text, options):
        _refuse_unused(options, "sets")
        return set_systems.read_sets(text, options)
    return reading.read(text, options, may_list_sets=not delimited)


_TABLE = {"header", "row_names", "drop_columns", "skip_lines", "decimal", "missing", "labels"}
_MATRIX = {"drop_columns", "labels"}
_LINES = {"header", "skip_lines", "encoding", "comments"}
_TEXT_TABLE = _TABLE | _LINES | {"delimiter"}
_TEXT_GRAPH = {"closed", "encoding"}

FORMATS = {
    "table": Format(reading.read, _TEXT_TABLE, (".table",)),
    "bits": Format(reading.read, _TEXT_TABLE, (".bits",)),
    "losses": Format(reading.read, _TEXT_TABLE, (".losses",)),
    "xlsx": Format(sheets.read, _TABLE | {"sheet"}, (".xlsx", ".xlsm"), is_binary=True),
    "npy": Format(arrays.read, _MATRIX, (".npy",), is_binary=True),
    "matlab": Format(scientific.read_matlab, _MATRIX | {"sheet"}, (".mat",), is_binary=True),
    "mtx": Format(
        scientific.read_matrix_market,
        _MATRIX | {"encoding"},
        (".mtx", ".mm"),
        r"^%%?MatrixMarket\b",
    ),
    "arff": Format(
        scientific.read_arff,
        _MATRIX | {"missing", "encoding"},
        (".arff",),
        r"(?i)^@(?:relation|attribute)[ \t]",
    ),
    "cxt": Format(contexts.read, {"encoding"}, (".cxt",), r"\AB *\n.*\n\d+ *\n\d+ *\n"),
    "points": Format(points.read, _TEXT_TABLE - {"labels", "missing"}),
    "json": Format(lambda text, _: decode(text), set(), (".json",)),
    "sets": Format(set_systems.read_sets, _LINES, (".sets",)),
    "edgelist": Format(
        edge_lists.read,
        _LINES | {"drop_columns", "delimiter", "closed"},
        (".edgelist", ".edges"),
    ),
    "adjlist": Format(set_systems.read_adjacency, _LINES | {"closed"}, (".adjlist",)),
    "dimacs": Format(
        numbered.read,
        _TEXT_GRAPH,
        (".dimacs", ".col", ".clq", ".gr"),
        rf"^p +(?:{'|'.join(numbered.GRAPHS + numbered.HYPERGRAPHS)})(?: +\d+){{2,4}} *$",
    ),
    "hmetis": Format(numbered.read, _TEXT_GRAPH, (".hgr",)),
    "pajek": Format(pajek.read, _TEXT_GRAPH, (".pajek", ".net")),
    "gml": Format(networkx_formats.read_gml, _TEXT_GRAPH, (".gml",)),
    "leda": Format(networkx_formats.read_leda, _TEXT_GRAPH, (".leda",)),
    "graph6": Format(networkx_formats.read_graph6, _TEXT_GRAPH, (".graph6", ".g6")),
    "sparse6": Format(networkx_formats.read_graph6, _TEXT_GRAPH, (".sparse6", ".s6")),
    "graphml": Format(networkx_formats.read_xml, {"closed"}, (".graphml",), is_binary=True),
    "gexf": Format(networkx_formats.read_xml, {"closed"}, (".gexf",), is_binary=True),
}
"""Every format, by the name that ``format=`` takes. Those that are refused are in ``unread``."""

_DELIMITED = {"csv": None, "tsv": "\t"}
"""Other names for ``"table"``, each with its delimiter. Spreadsheets write "csv" with several."""


def load(
    path: str | os.PathLike[str] | IO[Any],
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
    settles it. Loading runs no code from the file. A file of several graphs gives a list.

    Parameters
    ----------
    path
        A path, an open file, or the text itself if it has several lines or is a matrix in brackets.
    format
        ``"table"``, ``"bits"``, ``"sets"``, ``"edgelist"``, ``"xlsx"``, ``"npy"``, ``"json"``, or
        a graph format such as ``"graphml"``. By default it follows from the file's suffix.
        ``"losses"`` reads a table as a ``LearningProblem``, and ``"points"`` as a list of rows
        of coordinates, for ``tt.classes.halfspaces`` and the like.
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
        The name of the worksheet or MATLAB variable, and the text's encoding.
    comments
        Whether a line such as ``#1,0,1`` is a comment. With False, no line is.
    """
    source, name = _source(path, encoding)
    if format in _DELIMITED:
        format, delimiter = "table", delimiter or _DELIMITED[format]
    if format and format not in FORMATS:
        raise ValueError(f"format is {brief(format)}; choose from {', '.join(FORMATS)}")
    options = Options(
        format=format or (format_of(source) if isinstance(source, Path) else None),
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
    try:
        return _read(source, options)
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None


def _source(given: Any, encoding: str) -> tuple[Source, str]:
    """What to read, and what an error calls it."""
    if hasattr(given, "read"):
        data, name = given.read(settings.memory + 1), str(getattr(given, "name", "the stream"))
        require_memory(len(data), f"reading {name}")
        return data.encode(encoding) if isinstance(data, str) else data, name
    if isinstance(given, str) and is_pasted(given) and not os.path.exists(given):
        return given.encode(encoding), "the text"
    path = Path(given).expanduser()
    # Opening it here gives the usual error for a missing file, whichever library reads it.
    with path.open("rb"):
        require_memory(path.stat().st_size, f"reading {path.name}")
    return path, str(path)


def format_of(path: Path) -> str | None:
    """The format that a file's suffix stands for, if any."""
    suffix = _suffix(path)
    return next((name for name, format in FORMATS.items() if suffix in format.suffixes), None)


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _read(source: Source, options: Options) -> object:
    suffix = _suffix(source) if isinstance(source, Path) else ""
    if options.format is None:
        unread.refuse_suffix(suffix)
    elif FORMATS[options.format].is_binary:
        _refuse_unused(options, options.format)
        return FORMATS[options.format].read(source, options)
    text = read_text(source, options.encoding)
    top = text.split("\n", options.skip_lines)[-1][: unread.HEAD_CHARACTERS]
    unread.refuse_signature(top)
    declared = _declared_format(top)
    if options.format is None:
        if declared is None and isinstance(source, bytes) and networkx_formats.is_graph6(text):
            declared = "graph6"  # as nauty's programs write it to a pipe
        options = replace(options, format=declared)
    elif declared and FORMATS[declared].read != FORMATS[options.format].read:
        raise ValueError(
            f"it is not {options.format}, by its first lines; give format={declared!r}"
        )
    _refuse_unused(options, options.format or "table")
    if options.format is None:
        return _table_or_sets(text, options, suffix.removeprefix(".") in _DELIMITED)
    return FORMATS[options.format].read(text, options)


def _declared_format(top: str) -> str | None:
    for name, format in FORMATS.items():
        if format.signature and re.search(format.signature, top, re.M):
            return name
    return None


def _refuse_unused(options: Options, format: str) -> None:
    """An option that a reader ignored would leave the user thinking that it had been applied."""
    for field in fields(options):
        given = getattr(options, field.name) != field.default
        if given and field.name not in {"format", *FORMATS[format].options}:
            raise ValueError(f"{field.name}= does not apply to the {format} format; leave it out")
