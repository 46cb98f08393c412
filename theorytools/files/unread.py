"""Formats that have no reader. Many would pass for a table or an edge list, of another class."""

import re
from typing import NamedTuple


class Unread(NamedTuple):
    """A format's name, its suffixes, and a pattern for a line near the top that only it has."""

    name: str
    suffixes: tuple[str, ...]
    signature: str | None = None


UNREAD = (
    Unread("DIMACS CNF", (".cnf",), r"^p +cnf +\d+ +\d+ *$"),
    Unread("METIS", (".metis", ".graph")),
    Unread("LIBSVM", (".libsvm", ".svm"), r"\A[-+]?[\d.]++(?: ++\d++:[-+\d.eE]++)++ *$"),
    Unread("bipartite KONECT", (), r"\A% *bip\b"),
    Unread("Graphviz", (".dot", ".gv")),
    Unread("Excel 97 or OpenDocument", (".xls", ".ods")),
)

HEAD_CHARACTERS = 1 << 14
"""How far a signature is looked for: past a few hundred lines of comments."""


def refuse_suffix(suffix: str) -> None:
    """Raise if the suffix is that of a format without a reader."""
    for format in UNREAD:
        if suffix in format.suffixes:
            raise ValueError(f"{_complaint(format)}; if it has another format, give format=")


def refuse_signature(text: str) -> None:
    """Raise if the text declares itself to have a format without a reader."""
    for format in UNREAD:
        if format.signature and re.search(format.signature, text[:HEAD_CHARACTERS], re.M):
            raise ValueError(_complaint(format))


def _complaint(format: Unread) -> str:
    return (
        f"the {format.name} format is not supported; save it as a table, a list of sets or an "
        "edge list"
    )
