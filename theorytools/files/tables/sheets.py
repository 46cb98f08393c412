"""The cells of a worksheet."""

import re
from collections.abc import Iterator
from io import BytesIO
from typing import IO, Any
from zipfile import ZipFile

from ...core.config import require_memory
from ...core.errors import TooLarge, brief, import_extra
from ...core.function_class import FunctionClass
from ...core.problem import LearningProblem
from ..options import Options
from ..text import Source
from . import reading
from .grid import Grid

MOST_LINES = 1 << 20
"""As in Excel."""

Lines = list[tuple[int, list[object]]]

_FORMULA = re.compile(rb"<(?:\w+:)?f[ >/]")
_NEVER_CALCULATED = re.compile(rb'fullCalcOnLoad="(?:1|true)"')


def read(path: Source, options: Options) -> FunctionClass | LearningProblem:
    """The table on the one sheet that has any cells, or on the sheet that the options name."""
    openpyxl = import_extra("openpyxl", "xlsx")
    try:
        with BytesIO(path) if isinstance(path, bytes) else path.open("rb") as file:
            unpacked = sum(part.file_size for part in ZipFile(file).infolist())
            require_memory(unpacked, "unpacking the workbook")
            # In its other mode, openpyxl builds every cell up to the farthest one with a format.
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
            sheets = {sheet.title: _filled_lines(sheet) for sheet in book}
            unevaluated = _unevaluated_formulas(file, book, options.skip_lines)
    except TooLarge:
        raise
    except Exception as error:  # a damaged workbook fails in many ways, in zip and in XML
        raise ValueError(f"it is not an xlsx workbook that can be read ({error})") from None
    filled = [title for title, lines in sheets.items() if lines or title in unevaluated]
    if options.sheet not in sheets and (options.sheet is not None or len(filled) > 1):
        raise ValueError(f"it has the sheets {brief(filled)}; choose one with sheet=")
    title = options.sheet or (filled[0] if filled else "")
    if title in unevaluated:
        raise ValueError(
            f"cell {unevaluated[title]} has a formula with no stored value; open the workbook in a "
            "spreadsheet program and save it, or write values"
        )
    lines = [line for line in sheets.get(title, []) if line[0] > options.skip_lines]
    return reading.table(Grid.of_rows(_texts(lines)), options)


def _unevaluated_formulas(file: IO[bytes], values: Any, skip_lines: int) -> dict[str, str]:
    """The first formula of each sheet that no spreadsheet has evaluated, as a cell's address.

    Libraries store such a formula with no value, or with a 0 and a request to calculate it.
    ``values`` is the openpyxl workbook of the stored values.
    """
    archive = ZipFile(file)
    parts = [name for name in archive.namelist() if name.endswith(".xml")]
    if not any(_FORMULA.search(archive.read(name)) for name in parts):
        return {}
    stale = any(_NEVER_CALCULATED.search(archive.read(name)) for name in parts)
    found: dict[str, str] = {}
    for sheet in import_extra("openpyxl", "xlsx").load_workbook(file, read_only=True):
        sheet.reset_dimensions()
        rows = zip(*(s.iter_rows(min_row=skip_lines + 1) for s in (sheet, values[sheet.title])))
        for formula_row, value_row in rows:
            for cell, stored in zip(formula_row, value_row):
                # A formula whose result is the empty text has no value either, but is not numeric.
                absent = stored.value is None and stored.data_type == "n"
                if cell.data_type == "f" and (stale or absent):
                    found.setdefault(sheet.title, cell.coordinate)
    return found


def _filled_lines(sheet: Any) -> Lines:
    """Each line that has a value, up to its last one."""
    sheet.reset_dimensions()  # some programs state them wrongly
    lines, widest = [], 0
    for number, row in enumerate(map(list, sheet.values), 1):
        if number > MOST_LINES:
            raise ValueError(f"a sheet has over {MOST_LINES} lines")
        while row and row[-1] is None:
            row.pop()
        if row:
            lines.append((number, row))
            widest = max(widest, len(row))
            require_memory(16 * len(lines) * widest, "this sheet")
    return lines


def _texts(lines: Lines) -> Iterator[tuple[int, list[str]]]:
    """The lines as text of one width. A spreadsheet turns 1/2 into a date, so none is read."""
    width = max((len(row) for _, row in lines), default=0)
    for line, row in lines:
        if dates := [cell for cell in row if hasattr(cell, "isoformat")]:
            raise ValueError(
                f"line {line} has the date {dates[0]}; if it was a fraction, format the cell as "
                f"text and type it again; if it is in a title, give skip_lines={line}"
            )
        yield line, ["" if cell is None else str(cell) for cell in row] + [""] * (width - len(row))
