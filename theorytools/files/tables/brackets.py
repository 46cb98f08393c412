"""The cells of a matrix in brackets, as NumPy, Sage, sympy, MATLAB or Mathematica prints it."""

import re

from ..text import Lines

_OPENING = r"\s*+(?:[\w.]++\s*+=\s*+)?(?:[\w.]++\(\s*+(?:\w++,\s*+)?)?"  # "A = matrix(QQ, "
_CLOSING = r"(?:,\s*+dtype=[^\s()]++\s*+)?\)?;?\s*+"
_ROW = r"[\[{]([^\[\]{}]*+)[\]}]"
_ROWS = rf"(?:{_ROW}[\s,]*+)++"
_STARTS_MATRIX = re.compile(rf"{_OPENING}[\[{{]")
_STARTS_NESTED = re.compile(rf"{_OPENING}\[\s*+\[")
_MATRIX = re.compile(rf"{_OPENING}(?:[\[{{]\s*+{_ROWS}[\]}}]\s*+|{_ROWS}){_CLOSING}")
_QUOTED = re.compile(r"""'(.*)'|"(.*)\"""")


def rows(lines: Lines) -> list[tuple[int, list[str]]] | None:
    """Each row with the number of its first line, or None if the lines are not one matrix."""
    if not lines.texts or not _STARTS_MATRIX.match("\n".join(lines.texts[:2])):
        return None
    text = "\n".join(lines.texts)
    if not _MATRIX.fullmatch(text):
        if _STARTS_NESTED.match(text):
            raise ValueError(
                f"line {lines.numbers[0]} opens a matrix, but what follows is not just its rows in "
                "brackets; give one matrix, closed, and with nothing left out as '...'"
            )
        return None
    pieces = [(row.start(1), row[1]) for row in re.finditer(_ROW, text)]
    if len(pieces) == 1:
        pieces = _rows_in_one_bracket(*pieces[0])
    found, line, position = [], 0, 0
    for start, row in pieces:
        line += text.count("\n", position, start)
        position = start
        parts = row.strip().removesuffix(",").split("," if "," in row else None)
        found.append((int(lines.numbers[line]), list(map(_unquoted, parts))))
    return found


def _rows_in_one_bracket(start: int, inside: str) -> list[tuple[int, str]]:
    """MATLAB ends a row at a semicolon or a line's end, where NumPy only wraps a long row."""
    if ";" not in inside and "\n" in inside.strip():
        raise ValueError(
            "one pair of brackets spans several lines, which may be one row or several; put each "
            "row in its own brackets, or end it with ';'"
        )
    return [(start + row.start(), row[0]) for row in re.finditer(r"[^;\s][^;\n]*", inside)]


def _unquoted(cell: str) -> str:
    quoted = _QUOTED.fullmatch(cell.strip())
    return "".join(quoted.groups("")) if quoted else cell
