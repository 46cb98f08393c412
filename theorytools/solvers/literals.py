"""The rows of a table that have, or do not have, each code in each column.

Such a set is a *literal*, as "x = y" is in a formula. Searches over labelled points read these
bitsets in place of the table. A row with no value in a column is in none of its literals.
"""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ..core.config import require_memory, settings
from ..core.run import Run, ticking
from ..runtime.bitset import ZERO, bit, from_words, words_for
from ..runtime.jit import kernel
from .splits import list_codes

EVERY_CODE = -1
"""In a ``wanted`` array: take each code that occurs in this column. Below it: take none."""


class Literals(NamedTuple):
    """Sets of ``size`` rows, as a ``count_within`` table. Each belongs to a column and a code.

    Those of column c are numbered from ``starts[c]`` up to ``starts[c + 1]``.
    """

    table: np.ndarray  # word w of each literal in turn, then word w + 1
    size: int
    starts: np.ndarray
    columns: np.ndarray  # [literal]
    codes: np.ndarray  # [literal], rising within a column


@kernel
def pack_literals(codes: np.ndarray, top: int, wanted: np.ndarray, unequal: bool) -> Literals:
    """For each wanted code below ``top`` that occurs, the rows with it (or else with another)."""
    size, points = codes.shape
    starts = np.zeros(points + 1, np.int64)
    columns = np.empty(points * min(top, size), np.int64)
    taken = np.empty(len(columns), np.int64)
    seen, width = np.full(top, -1), 0
    for column in range(points):
        found = 0
        if wanted[column] == EVERY_CODE:
            found = list_codes(codes, column, seen, taken[width:])
        for row in range(size if wanted[column] >= 0 else 0):
            if codes[row, column] == wanted[column]:
                taken[width], found = wanted[column], 1
                break
        for literal in range(width, width + found):
            columns[literal] = column
        width += found
        starts[column + 1] = width
    table = np.zeros(words_for(size) * width, np.uint64)
    seen[:] = -1  # from here on, each code's literal in the last column that has one
    for word in range((size + 63) >> 6):
        words = table[word * width :]
        for column in range(points):
            first, last, defined = starts[column], starts[column + 1], ZERO
            for literal in range(first, last):
                seen[taken[literal]] = literal
            for row in range(64 * word, min(64 * word + 64, size)):
                code = codes[row, column]
                if code >= 0:
                    defined |= bit(row)
                    if first <= seen[code] < last:
                        words[seen[code]] |= bit(row)
            if unequal:
                for literal in range(first, last):
                    words[literal] ^= defined
    return Literals(table, size, starts, columns[:width], taken[:width])


def literals(
    codes: np.ndarray, top: int, wanted: np.ndarray | None = None, unequal: bool = False
) -> Literals:
    """``pack_literals``, refused at once if the table could not fit in memory."""
    size, points = codes.shape
    wanted = np.full(points, EVERY_CODE) if wanted is None else wanted
    most, each = points * min(top, size), size // 4 + 32
    if most * each > settings.memory:  # only then is it worth counting the codes that occur
        whole = np.flatnonzero(wanted == EVERY_CODE)
        most = points + sum(len(np.unique(codes[:, column])) - 1 for column in ticking(whole))
    require_memory(most * each, f"searching {most} labelled points of {size} rows")
    return pack_literals(codes, top, wanted, unequal)


def without_repeats(run: Run[Any], sets: Literals) -> Literals:
    """The same, but a column that has just the sets of an earlier column has none."""
    width, starts = len(sets.columns), sets.starts.tolist()
    kept, seen = np.zeros(width, bool), set()
    for first, last in pairwise(starts):
        column = frozenset(sets.table[side::width].tobytes() for side in range(first, last))
        kept[first:last] = column not in seen
        seen.add(column)
        run.tick()
    if kept.all():
        return sets
    table = sets.table.reshape(-1, width).compress(kept, axis=1).ravel()
    renumbered = np.append(0, np.cumsum(kept))[sets.starts]
    return Literals(table, sets.size, renumbered, sets.columns[kept], sets.codes[kept])


def independent(run: Run[Any], sets: Literals) -> int:
    """The rank of the sets over the field of two elements, modulo the set of all rows.

    It bounds the length of a list of sets in which each lacks a row that all earlier ones have,
    if some row is in all: the complements then have a triangle of ones.
    """
    basis = {sets.size: (1 << sets.size) - 1}
    for rows in as_integers(sets):
        while rows.bit_length() in basis:
            rows ^= basis[rows.bit_length()]
        if rows:
            basis[rows.bit_length()] = rows
        run.tick()
    return len(basis) - 1


def as_integers(sets: Literals) -> list[int]:
    """Each set as a Python bitset."""
    width = len(sets.columns)
    return [from_words(sets.table[literal::width]) for literal in range(width)]
