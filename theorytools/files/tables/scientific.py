"""Matrix Market, MATLAB and ARFF through scipy.io, with a check wherever it would misread."""

import csv
import re
import struct
import zlib
from dataclasses import replace
from io import BytesIO, StringIO
from typing import Any

import numpy as np

from ...core.config import require_memory, settings
from ...core.errors import brief
from ...core.function_class import FunctionClass
from ..options import Options
from ..text import Source, parsing, read_bytes
from . import reading
from .arrays import of_matrix
from .grid import Grid

_ENTRY = {
    "pattern": "",
    "integer": r"-?\d+",
    "real": r"-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?",
}
_WHOLE = re.compile(r"[-+]?\d+", re.A)
_MATLAB_NUMBERS = re.compile(r"double|single|u?int\d+|logical|sparse")
_MATLAB_COMPRESSED = 15
_MATLAB_PLAIN_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16}  # integers, floats and UTF-8


def read_matrix_market(text: str, options: Options) -> FunctionClass:
    """A dense or sparse matrix, with a row per function."""
    from scipy.io import mminfo, mmread

    lines = [(n, " ".join(line.split())) for n, line in enumerate(text.split("\n"), 1)]
    lines = [(n, line) for n, line in lines if line]
    body = [(n, line) for n, line in lines[1:] if not line.startswith("%")]
    data = "".join(f"{line}\n" for _, line in lines[:1] + body).encode()
    with parsing(options):
        height, width, entries, layout, field, symmetry = mminfo(BytesIO(data))
    if field not in _ENTRY or (field, layout) == ("pattern", "array"):
        raise ValueError(f"it is a {field} {layout} matrix; give real or integer entries")
    if not (height and width) or (symmetry != "general" and height != width):
        raise ValueError(f"a {symmetry} matrix cannot be {height} x {width}; correct its size")
    require_memory(100 * (height + width + entries), f"a {height} x {width} matrix")
    # scipy.io stops at the first mark that it does not expect, so it reads the integer "1.5" as 1.
    form = re.compile((r"\d+ \d+ " * (layout == "coordinate") + _ENTRY[field]).strip(), re.A)
    for number, line in body[1:]:
        if not form.fullmatch(line):
            raise ValueError(
                f"line {number}, {brief(line)}, is no entry of a {field} {layout} matrix"
            )
        value = line.rpartition(" ")[2]
        if field == "real" and _WHOLE.fullmatch(value) and float(value) != int(value):
            raise ValueError(
                f"line {number} has {brief(value)}, which a real matrix would round; call the "
                "matrix integer, or save it as CSV"
            )
    if layout == "array" and symmetry != "general":
        entries = height * (height + (-1 if symmetry == "skew-symmetric" else 1)) // 2
    if len(body) - 1 != entries:
        raise ValueError(f"it states {entries} entries, but has {len(body) - 1}; correct either")
    with parsing(options):
        matrix = mmread(BytesIO(data))
    if layout == "coordinate" and matrix.tocsr().nnz < matrix.nnz:
        raise ValueError(
            "it gives a cell twice, so the values may add or not; list each cell once, and of a "
            "symmetric matrix only one triangle"
        )
    return of_matrix(matrix, options)


def read_matlab(source: Source, options: Options) -> FunctionClass:
    """The one matrix in a file up to version 7, or the variable that ``sheet`` names."""
    from scipy.io.matlab import loadmat, matfile_version, varmats_from_mat, whosmat

    data = read_bytes(source)
    if data.startswith(b"MATLAB 7.3"):
        raise ValueError("MATLAB's version 7.3 is not supported; save it with the option '-v7'")
    with parsing(options):
        variables = whosmat(BytesIO(data))
    shapes = {name: shape for name, shape, kind in variables if _MATLAB_NUMBERS.fullmatch(kind)}
    name = next(iter(shapes)) if options.sheet is None and len(shapes) == 1 else options.sheet
    if name not in shapes:
        raise ValueError(f"its numeric variables are {brief(list(shapes))}; name one with sheet=")
    require_memory(100 * sum(shapes[name]), f"the matrix {brief(name)}")
    with parsing(options):
        if is_version_5 := matfile_version(BytesIO(data))[0] == 1:
            data = dict(varmats_from_mat(BytesIO(data)))[name].getvalue()
    if is_version_5:
        _check_element_types(data, options)
    with parsing(options):
        matrix = loadmat(BytesIO(data), variable_names=[name])[name]
        if hasattr(matrix, "check_format"):
            matrix.check_format(full_check=True)
    return of_matrix(matrix, options)


def _check_element_types(data: bytes, options: Options) -> None:
    """scipy.io crashes the process on an unknown type. The file has one variable."""
    tag = struct.Struct("<II" if data[126:128] == b"IM" else ">II")
    element = data[128:]
    with parsing(options):
        if tag.unpack_from(element)[0] == _MATLAB_COMPRESSED:
            element = zlib.decompressobj().decompress(element[8:], settings.memory + 1)
    require_memory(len(element), "unpacking the matrix")
    at = 24  # past the matrix's own tag and its flags
    while at + 8 <= len(element):
        kind, size = tag.unpack_from(element, at)
        if kind & 0xFFFF not in _MATLAB_PLAIN_TYPES:
            raise ValueError("its matrix is damaged; save it again")
        # An element of up to four bytes has its size in the upper half of its type.
        at += 8 if kind >> 16 else 8 + size + -size % 8


def read_arff(text: str, options: Options) -> Any:
    """Weka's table: an attribute per point, and an instance per function."""
    from scipy.io.arff import loadarff

    lines = [(n, line.strip()) for n, line in enumerate(text.split("\n"), 1)]
    lines = [(n, line) for n, line in lines if line and not line.startswith("%")]
    start = next((at for at, (_, line) in enumerate(lines, 1) if line.lower() == "@data"), 0)
    if not 0 < start < len(lines):
        raise ValueError("it has no data; give a line @data, and then a line for each function")
    width = sum(line.lower().startswith("@attribute") for _, line in lines[:start])
    written = []
    for number, line in lines[start:]:
        if line.startswith("{"):
            raise ValueError(f"line {number} is sparse ARFF, which is not supported; save it dense")
        with parsing(options):
            (row,) = csv.reader([line.replace("\t", ",")], quotechar="'", skipinitialspace=True)
        if len(row) != width:  # scipy.io would drop the extra cells
            raise ValueError(f"line {number} has {len(row)} values for {width} attributes")
        written.append((number, [text.strip() for text in row]))
    with parsing(options):
        records, header = loadarff(StringIO("".join(f"{line}\n" for _, line in lines)))
    rows = [(lines[start - 1][0], header.names())]
    for (number, texts), record in zip(written, records.tolist(), strict=True):
        rows.append((number, list(map(_cell, record, texts))))
    return reading.table(Grid.of_rows(rows), replace(options, header=True, row_names=False))


def _cell(value: Any, text: str) -> str:
    if isinstance(value, float):
        if _WHOLE.fullmatch(text):  # scipy.io rounds even an integer attribute to a float
            return text
        return "?" if np.isnan(value) else repr(value)
    return value.decode() if isinstance(value, bytes) else str(value)
