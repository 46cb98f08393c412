"""``save``: an object in one of the formats that we write, put in place whole or not at all."""

import csv
import gzip
import io
import os
import secrets
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from ..core.config import require_memory
from ..core.errors import brief
from ..core.function_class import FunctionClass
from ..core.hooks import hook
from ..core.problem import LearningProblem
from ..encodings.formula import Formula
from .json.encoding import encode
from .tables.cells import written

PICTURES = ("pdf", "png", "svg")


def save(obj: Any, path: str | os.PathLike[str], format: str | None = None) -> None:
    """Write an object to a file. If the write fails, any older file there is left as it was.

    A name that ends in ``.gz`` is compressed. The format follows from the suffix before that,
    unless it is given:

    ``json``
        Classes, trees, problems, results, verdicts and plain data, exactly, for ``load``.
    ``csv``, ``tsv``
        The table of a class or a problem.
    ``cnf``, ``dimacs``
        A SAT formula, with the names of its variables in comments.
    ``lean``
        A Lean 4 proof of a result, of a refuted claim, or of each in a list.
    ``tex``, ``pdf``, ``png``, ``svg``
        The object's LaTeX or picture.
    """
    path = Path(path).expanduser()
    data = WRITERS[read_format(path, format)](obj)
    data = data.encode() if isinstance(data, str) else data
    _replace(path.resolve(), gzip.compress(data, mtime=0) if path.suffix.lower() == ".gz" else data)


def read_format(path: Path, format: str | None = None) -> str:
    """The format to write. It fails now if the path is one that cannot be written later."""
    format = format or Path(path.name.lower().removesuffix(".gz")).suffix[1:]
    if format not in WRITERS:
        raise ValueError(
            f"{path.name} cannot be written as {brief(format)}; end its name with one of "
            + ", ".join(f".{name}" for name in WRITERS)
        )
    if not path.parent.is_dir():
        raise FileNotFoundError(f"there is no folder {path.parent}; create it first")
    if path.exists() and not path.is_file():
        raise ValueError(f"{path} is not an ordinary file; give another name")
    return format


def _replace(path: Path, data: bytes) -> None:
    draft = path.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    except OSError as error:
        raise type(error)(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)


def _delimited(obj: Any, delimiter: str) -> str:
    rows: Iterable[Iterable[Any]]
    if isinstance(obj, FunctionClass):
        require_memory(8 * len(obj) * len(obj.points), "a table of this class")
        columns, names, rows = obj.points, obj.names or range(len(obj)), obj
    elif isinstance(obj, LearningProblem):
        if not obj.is_proper:
            raise ValueError("a table cannot say which rows are comparators; save this as .json")
        columns, names, rows = obj.instances, obj.hypotheses, obj.losses
    else:
        raise TypeError(f"{brief(obj)} is not a class or a problem; save it as .json")
    known: dict[Any, str] = {}
    text = io.StringIO()
    # Outside quotes, "#" starts a comment, and other marks could be taken for the delimiter.
    spelled = "".join(map(str, [*columns, *names, *getattr(obj, "labels", ())]))
    quoting: Any = csv.QUOTE_ALL if set(spelled) & set("#;|\t&,") else csv.QUOTE_MINIMAL
    writer = csv.writer(text, delimiter=delimiter, lineterminator="\n", quoting=quoting)
    writer.writerow(["name", *map(written, columns)])
    for name, row in zip(names, rows):
        writer.writerow(
            [written(name), *(known.get(y) or known.setdefault(y, written(y)) for y in row)]
        )
    table = text.getvalue()
    # Without a byte-order mark, Excel reads UTF-8 in a local code page.
    return table if table.isascii() else "\ufeff" + table


def _dimacs(formula: Any) -> str:
    if not isinstance(formula, Formula):
        raise TypeError(f"{brief(formula)} is not a SAT formula; save it as .json")
    lines = [
        "c 1 true",
        *(f"c {variable} {' '.join(name.splitlines())}" for variable, name in formula.names()),
        f"p cnf {formula.variables} {len(formula.clauses)}",
        *(" ".join(map(str, [*clause, 0])) for clause in formula.clauses),
    ]
    return "\n".join(lines) + "\n"


def _picture(format: str) -> Callable[[Any], bytes]:
    def write(obj: Any) -> bytes:
        data = io.BytesIO()
        hook("draw")(obj).savefig(data, format=format, dpi=200)
        return data.getvalue()

    return write


WRITERS: dict[str, Callable[[Any], str | bytes]] = {
    "json": encode,
    "csv": lambda obj: _delimited(obj, ","),
    "tsv": lambda obj: _delimited(obj, "\t"),
    "cnf": _dimacs,
    "dimacs": _dimacs,
    "lean": lambda obj: hook("lean")(obj),
    "tex": lambda obj: hook("latex")(obj) + "\n",
    **{format: _picture(format) for format in PICTURES},
}
