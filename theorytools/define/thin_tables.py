"""When a table of splits goes to the sparse searches. This never changes a value."""

import numpy as np

from ..core.config import settings
from ..core.function_class import FunctionClass
from ..core.storage import Sparse
from ..solvers.splits import Sides

THIN_CELLS = 1 << 19  # a smaller table is searched densely, however few its ones
DENSE_CELLS = 1 << 24  # the same for trees, where the dense search stays the faster for longer
RARE = 64  # a code is rare if it has at most one cell in so many: one for each word of a bitset


def rare_code(cells: int, ones: int) -> int | None:
    """Which of 0 and 1 is rare in a large table, if either is."""
    if cells < THIN_CELLS or RARE * min(ones, cells - ones) > cells:
        return None
    return int(2 * ones <= cells)


def is_large_for_trees(cells: int) -> bool:
    return cells > min(DENSE_CELLS, settings.memory // 8)


def sparse_table(F: FunctionClass) -> Sparse | None:
    """The table of a binary class, if that is total, and is stored sparse or has a rare label."""
    if isinstance(F.storage, Sparse):
        return None if F.is_partial or F.storage.fill < 0 else F.storage
    codes = F.codes
    if (code := rare_code(codes.size, int(np.count_nonzero(codes)))) is None or F.is_partial:
        return None
    rows, columns = np.divmod(np.flatnonzero(codes == code), codes.shape[1])
    return Sparse.from_cells(codes.shape, rows, columns, codes[rows, columns], 1 - code)


def thinned(sides: Sides) -> Sparse | None:
    """Halves as a table with 0 on each low side and 1 on each high side, if either is rare."""
    cells = sides.size * sides.splits
    if not sides.halves or cells < THIN_CELLS:
        return None
    lows = int.from_bytes(sides.table.tobytes()).bit_count()
    if (code := rare_code(cells, cells - lows)) is None:
        return None
    words = ~sides.table if code else sides.table
    places = np.flatnonzero(words)
    bits = np.unpackbits(words[places].view(np.uint8), bitorder="little")
    which, bit = np.divmod(np.flatnonzero(bits), 64)
    word, columns = np.divmod(places[which], sides.splits)
    rows = 64 * word + bit
    codes = np.where(rows < sides.size, code, 1 - code).astype(np.int8)  # the rest is padding
    return Sparse.from_cells((sides.size, sides.splits), rows, columns, codes, 1 - code)
