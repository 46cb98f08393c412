"""A least class for each vector of values that small classes take, and some larger examples.

The table is ``census.tsv``, which ``build_census`` writes. A column is a name in claims. The first
line has the names, and the second the number of points up to which each column is complete. Each
later line is a class, least first. Its functions are in hexadecimal, with the first point as the
highest bit, and a value that was not computed is empty.

Stored values only suggest: a search recomputes an example before it reports it, and the lack of one
proves nothing.
"""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..claims.language.binding import about_class, as_text, read_statement
from ..claims.language.evaluation import Evaluator
from ..claims.language.syntax import parse
from ..claims.language.vocabulary import CONSTANTS
from ..core.errors import Undecided, brief
from ..core.function_class import FunctionClass
from ..core.numbers import lowest
from ..core.quantities import find_quantity
from ..core.run import ticking
from ..core.storage import Dense

PATH = Path(__file__).with_name("census.tsv")


class Example(NamedTuple):
    """A stored class, with its stored value in each of the columns that were asked for."""

    F: FunctionClass
    values: dict[str, Any]


@cache
def _table() -> tuple[dict[str, int], dict[str, tuple[str, ...]]]:
    """How far each column is complete, and the cells of each."""
    names, reach, *rows = (line.split("\t") for line in PATH.read_text("ascii").splitlines())
    return dict(zip(names[1:], map(int, reach[1:]))), dict(zip(names, zip(*rows)))


def _class(row: int) -> FunctionClass:
    cells = _table()[1]
    width = int(cells["points"][row])
    numerals = np.array([int(f, 16) for f in cells["functions"][row].split()], np.int64)
    codes = (numerals[:, None] >> np.arange(width - 1, -1, -1) & 1).astype(np.int8)
    return FunctionClass.from_storage(Dense(codes), tuple(range(width)), (0, 1), distinct=True)


@cache
def _number(cell: str) -> Any:
    return math.inf if cell == "inf" else lowest(Fraction(cell))


def _column(name: str) -> str:
    """A quantity may be given by its name in Python too."""
    known = _table()[0]
    if name not in known and (q := find_quantity(name)) is not None and q.builtin:
        name = q.claim
    if name not in known:
        raise ValueError(f"the census has no column {brief(name)}; see tt.atlas.census.columns()")
    return name


def _distinct(names: list[str]) -> Iterator[tuple[int, dict[str, Any]]]:
    """The first row with each vector of values in these columns, and that vector."""
    cells, seen = _table()[1], set()
    vectors = zip(*(cells[_column(name)] for name in names)) if names else [()]
    for row, vector in enumerate(vectors):
        if vector not in seen and all(vector):
            seen.add(vector)
            yield row, dict(zip(names, map(_number, vector)))


def columns() -> dict[str, int]:
    """Each column, with the number of points up to which it is complete.

    If some columns are all complete up to n points, then every vector of values that they take on
    a class with at most n points is stored, with a least such class.

    >>> columns()["rtd"], columns()["threshold"]
    (5, 4)
    """
    return dict(_table()[0])


def classes() -> Iterator[FunctionClass]:
    """Every stored class, by points and then by functions."""
    return map(_class, range(len(_table()[1]["functions"])))


def stored(name: str) -> list[Any]:
    """A column's value for each of ``classes()``, or None where it was not computed."""
    return [_number(cell) if cell else None for cell in _table()[1][_column(name)]]


def examples(names: Iterable[str]) -> list[Example]:
    """The least stored class for each vector of stored values in these columns, least first.

    >>> examples(["vc", "ldim"])[2].values
    {'vc': 2, 'ldim': 2}
    """
    listed = [names] if isinstance(names, str) else list(names)
    return [Example(_class(row), values) for row, values in _distinct(listed)]


def names_in(text: str) -> list[str]:
    """The names that an expression has, as the columns that it needs."""
    return sorted({node.value for node in parse(text).walk() if node.form == "name"} - {*CONSTANTS})


def lookup(condition: Any, recompute: bool = False) -> FunctionClass | None:
    """The least stored class whose stored values meet a condition on the columns, or else None.

    With ``recompute``, the condition is also evaluated on the class, which loads the searches.

    >>> lookup("rtd > vc").is_isomorphic(tt.classes.warmuth(), flips=True)
    True
    """
    if not isinstance(text := as_text(condition), str):
        raise TypeError(f"the condition is {brief(condition)}; give text or a sympy relation")
    for F in _matches(text):
        with suppress(ArithmeticError, Undecided):
            if not recompute or Evaluator().truth(about_class(text).node, {"F": F}):
                return F
    return None


def suggestions(condition: str) -> Iterator[FunctionClass]:
    """For a search: the classes whose stored values meet a condition, if it is about columns."""
    with suppress(TypeError, ValueError):
        yield from _matches(condition)


def _matches(condition: str) -> Iterator[FunctionClass]:
    # The names are read as parameters, so nothing is computed.
    names = names_in(condition)
    kinds = dict.fromkeys(names, "value")
    rows = list(_distinct(names))
    node, evaluator = read_statement(condition, kinds, {}).node, Evaluator()
    for row, values in ticking(rows):
        with suppress(ArithmeticError, Undecided):
            if evaluator.truth(node, values):
                yield _class(row)
