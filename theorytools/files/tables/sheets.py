"""The cells of a worksheet."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from ...core.config import require_memory
from ...core.errors import TooLarge, brief, import_extra
from ..options import Options
from .grid import Grid

MOST_LINES = 1 << 20
"""As in Excel."""

Lines = list[tuple[int, list[Any]]]


def workbook(path: Path, options: Options) -> Grid:
    """The cells of the one sheet that has any, or of the sheet that the options name."""
    openpyxl = import_extra("openpyxl", "xlsx")
    try:
        with path.open("rb") as file:
            unpacked = sum(part.file_size for part in ZipFile(file).infolist())
            require_memory(unpacked, f"unpacking {path.name}")
            # In its other mode, openpyxl builds every cell up to the farthest one with a format.
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
            sheets = {sheet.title: _filled_lines(sheet) for sheet in book}
    except TooLarge:
        raise
    except Exception as error:  # a damaged workbook fails in many ways, in zip and in XML
        raise ValueError(f"it is not an xlsx workbook that can be read ({error})") from None
    filled = [title for title, lines in sheets.items() if lines]
    if options.sheet not in sheets and (options.sheet is not None or len(filled) > 1):
        raise ValueError(f"it has the sheets {brief(filled)}; choose one with sheet=")
    chosen = sheets[options.sheet or filled[0]] if filled else []
    return Grid.of_rows(_texts([line for line in chosen if line[0] > options.skip_lines]))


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
    width = max((len(row) for _, row in lines), default=0)
    for line, row in lines:
        if dates := [cell for cell in row if hasattr(cell, "isoformat")]:
            raise ValueError(
                f"line {line} has the date {dates[0]}; if it was a fraction, format the cell as "
                f"text and type it again; if it is in a title, give skip_lines={line}"
            )
        yield line, ["" if cell is None else str(cell) for cell in row] + [""] * (width - len(row))
