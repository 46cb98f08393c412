"""Labels, and the table of label numbers that stands for a user's rows."""

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence, Set
from enum import Enum
from fractions import Fraction
from itertools import chain
from typing import Any

import numpy as np

from .errors import brief
from .floats import on_binary_grid
from .numbers import is_number, rational

Label = Any
Point = Any
Row = tuple[Label, ...]

UNDEFINED = -1
"""The code of ``STAR``. Any other code is a position in the sorted label set."""


class Star(Enum):
    """The type of ``STAR``, the value of a function where it is undefined."""

    STAR = "*"

    def __repr__(self) -> str:
        return "STAR"

    def __str__(self) -> str:
        return "*"


STAR = Star.STAR

SIGNS: dict[str, Label] = {"+": 1, "-": -1, "*": STAR}
"""What these marks mean in a cell, whether of a file, a string or a list."""

SYMBOLS: dict[str, Label] = SIGNS | {"true": 1, "yes": 1, "false": 0, "no": 0}
"""The signs, and the words that are numbers in a file or a frame, in lower case."""

_NOT_A_CELL = frozenset(" \t\r\n,;|?")  # in a file they part cells, or mark a missing value


def dash_is_missing(cells: Collection[object], labels: Collection[Label]) -> bool:
    """Whether ``-`` stands among other values with no ``+``, where tables use it for a gap."""
    if "-" not in cells or "+" in cells or -1 in labels:
        return False
    return any(cell not in ("-", "*", STAR) for cell in cells)


def read_label(value: Any, name: str = "the label") -> Label:
    """A number in its exact form, and any other hashable value as it is."""
    if is_number(value):
        return rational(value, name)
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        raise ValueError(f"{name} is {value}; write tt.STAR where a function is undefined")
    if not isinstance(value, Hashable):
        raise TypeError(f"{name} is {brief(value)}; give a number or another hashable label")
    return str(value) if isinstance(value, str) else value


def read_label_among(value: Any, labels: Collection[Label]) -> Label:
    """A label of a class, where ``"+"`` or ``"yes"`` is 1 unless the class has that very text."""
    if isinstance(value, str) and value not in labels:
        return SYMBOLS.get(value.lower(), read_label(value))
    return read_label(value)


class NamedPoint(tuple[Any, ...]):
    """Coordinates with a ``name``, which pictures show. It equals the plain tuple."""

    name: str

    @classmethod
    def of(cls, coordinates: Iterable[Any], name: str) -> "NamedPoint":
        point = cls(coordinates)
        point.name = name
        return point


def label_order(label: Label) -> tuple[Any, ...]:
    """A sort key for labels and points of any types: numbers first, in their own order."""
    if isinstance(label, int | Fraction | float):
        return 0, label
    if isinstance(label, str):
        return 1, label
    if isinstance(label, tuple):
        return 2, tuple(map(label_order, label))
    if isinstance(label, frozenset):
        return 3, len(label), tuple(sorted(map(label_order, label)))
    return 4, type(label).__name__, repr(label)


def label_set(values: Iterable[Any]) -> tuple[Label, ...]:
    """The distinct labels among ``values``, sorted, without ``STAR``."""
    return tuple(sorted({read_label(value) for value in values} - {STAR}, key=label_order))


def distinct_names(values: Any, count: int | None, name: str, of: str) -> tuple[Any, ...]:
    """Names for ``count`` things, all different. An ``int`` or None stands for 0, 1, ..."""
    if values is None or isinstance(values, int):
        stated = count if values is None else values
        names = tuple(range(stated or 0))
    else:
        names = tuple(values.tolist() if isinstance(values, np.ndarray) else values)
        if len(set(names)) < len(names):
            seen: set[Any] = set()
            for value in names:
                if value in seen:
                    raise ValueError(f"{name} has {brief(value)} twice; make them all different")
                seen.add(value)
    if count is not None and len(names) != count:
        raise ValueError(f"{name} has {len(names)} entries for {count} {of}; give one for each")
    return names


def code_type(labels: int) -> type[np.signedinteger]:
    """The narrowest integer type for the codes of this many labels."""
    if labels < 1 << 7:
        return np.int8
    return np.int16 if labels < 1 << 15 else np.int32


def recoding(values: Iterable[Label], labels: Sequence[Label]) -> np.ndarray:
    """An array that takes a position in ``values`` to its code in ``labels``, and -1 to -1."""
    position = {label: code for code, label in enumerate(labels)} | {STAR: UNDEFINED}
    try:
        codes = [position[value] for value in values]
    except KeyError as error:
        raise ValueError(
            f"the value {brief(error.args[0])} is not among the labels {brief(tuple(labels))}; "
            "add it to labels=, or leave labels= out"
        ) from None
    return np.array([*codes, UNDEFINED], dtype=code_type(len(labels)))


def encode(rows: Any, labels: Iterable[Any] | None) -> tuple[np.ndarray, tuple[Label, ...]]:
    """The table of codes for ``rows``, and the label set that it refers to."""
    if isinstance(rows, np.ndarray) and rows.ndim != 2 and rows.size:
        raise ValueError(f"rows has {rows.ndim} axes; give two: functions, then points")
    if np.ma.is_masked(rows):
        raise ValueError("rows has masked cells; write tt.STAR where a function is undefined")
    numeric = isinstance(rows, np.ndarray) and rows.ndim == 2 and rows.dtype.kind in "biuf"
    if numeric:
        positions, values = _number_array(np.asarray(rows))
    else:
        positions, values, in_strings = _any_rows(rows)
        labels = None if labels is None else list(labels)
        if in_strings and labels is not None:  # they are spelled as the rows are
            labels = _read_signs(labels, [-1])
        values = _read_signs(values, labels or [])
    try:
        read = [read_label(value) for value in values]
    except (TypeError, ValueError):
        # Read them again, now with each one's place in the message.
        for position, value in enumerate(values):
            if not isinstance(value, int):
                row, column = np.argwhere(positions == position)[0]
                read_label(value, f"the cell in row {row}, column {column}")
        raise
    declared = label_set(read if labels is None else labels)
    codes = recoding(read, declared)
    if codes[:-1].tolist() == list(range(len(read))):
        return positions.astype(codes.dtype, copy=False), declared
    return codes[positions], declared


def _read_signs(values: Sequence[Any], labels: Collection[Label]) -> list[Any]:
    """The distinct cells of a table, with ``+``, ``-`` and ``*`` read as they are in a file.

    A mark stays text if it is a declared label, and so does a sign beside other words.
    """
    texts = {value for value in values if isinstance(value, str)}
    marks = texts.intersection(SIGNS).difference(labels)
    if any(text not in SIGNS and not is_number(text) for text in texts):
        marks &= {"*"}
    if "-" in marks and dash_is_missing(values, labels):
        raise ValueError(
            "'-' stands among numbers with no '+', so it may be -1 or a missing value; write -1 or "
            "'*', or declare -1 with labels="
        )
    return [
        SIGNS[value] if isinstance(value, str) and value in marks else value for value in values
    ]


def _characters(row: str, number: int) -> list[Any]:
    """The cells of a row that is given as a string."""
    if not _NOT_A_CELL.isdisjoint(row):
        raise ValueError(
            f"row {number} is {brief(row)}; give one character per point, with nothing between "
            "them and '*' for undefined, or give a list of values"
        )
    return [STAR if mark == "*" else mark for mark in row.replace("−", "-").replace("–", "-")]


def _number_array(table: np.ndarray) -> tuple[np.ndarray, Sequence[Any]]:
    """The distinct values of a numeric array, and each cell's position among them."""
    if table.size and table.dtype.kind != "f":
        # Each pass over the table is slow, and a sample shows most values without one.
        seen = set(table.flat[:: table.size >> 7 | 1].tolist())
        # Read without a sign, a negative number is at least 128. So one pass may give both ends.
        unsigned = table.view(table.dtype.str.replace("i", "u"))
        if min(seen) == 0 and max(seen) < 127 and (high := int(unsigned.max())) < 127:
            low = 0
        else:
            low, high = int(table.min()), int(table.max())
        # In a narrow range, a value is found by its offset from the least, with no sorting.
        if high - low < 127 and abs(low) < 1 << 62:
            # The cast wraps around, and so does the subtraction, which undoes it.
            offsets = table.astype(np.int8, order="C")
            if low:
                offsets -= np.int64(low).astype(np.int8)
            present = [
                offset
                for offset in range(high - low + 1)
                if offset in (0, high - low) or low + offset in seen or (offsets == offset).any()
            ]
            if len(present) <= high - low:
                offsets = np.searchsorted(present, np.arange(127)).astype(np.int8)[offsets]
            return offsets, [low + offset for offset in present]
    values = np.unique(table)
    grid = on_binary_grid(values) if values.dtype.kind == "f" else None
    return np.searchsorted(values, table), grid or list(values)


def _any_rows(rows: Any) -> tuple[np.ndarray, Sequence[Any], bool]:
    """Each cell's position among the distinct cells, those cells, and whether rows are strings."""
    if isinstance(rows, str | Mapping) or not isinstance(rows, Iterable):
        raise TypeError(f"rows is {brief(rows)}; give a list with a row of values per function")
    table, in_strings = [], False
    for number, row in enumerate(rows):
        if not isinstance(row, tuple | list) and (
            isinstance(row, Mapping | Set) or not isinstance(row, Iterable)
        ):
            raise TypeError(
                f"row {number} is {brief(row)}; give a list with a value per point, "
                "or use FunctionClass.from_sets or FunctionClass.from_functions"
            )
        in_strings |= isinstance(row, str)
        table.append(_characters(row, number) if isinstance(row, str) else tuple(row))
        if len(table[-1]) != len(table[0]):
            raise ValueError(
                f"row {number} has {len(table[-1])} values, but row 0 has {len(table[0])}; "
                "give every row one value per point"
            )
    cells = list(chain.from_iterable(table))
    shape = len(table), len(table[0]) if table else 0
    # A float equals its binary value but stands for its decimal one, so it is kept apart.
    mixed = len(set(map(type, cells))) > 1
    keys: list[Any] = list(zip(cells, map(type, cells))) if mixed else cells
    try:
        position = {key: number for number, key in enumerate(dict.fromkeys(keys))}
    except TypeError:  # a cell is unhashable, and ``read_label`` will say which
        return np.arange(len(cells)).reshape(shape), cells, in_strings
    positions = np.fromiter(map(position.__getitem__, keys), code_type(len(position)), len(keys))
    return positions.reshape(shape), [key[0] if mixed else key for key in position], in_strings
