"""Two small tables whose deepest trees bound that of a table with many similar rows.

Call two rows *separated* if they are on opposite sides of some split, and colour the rows greedily
so that separated rows differ in colour. Then:

* The *merged* table has a row for each colour, which is on every side that a row of that colour is
  on. No split has it on both sides, as that would separate two rows of one colour. It can stand in
  for each of its rows, so every tree of the table is a tree of the merged table.
* The first row of each colour is a row of the table, so every tree of those is a tree of the table.

Rows of one colour can never be two leaves of a tree, but a search that counts rows does not see it.
"""

import numpy as np

from ...runtime.bitset import ONE, ZERO, bit, fill_first, lowest_bit, transposed
from ...runtime.jit import inlined, kernel
from ...runtime.simd import counted, load_counts, masked, reaching, toggled, word_at
from ...solvers.splits import Sides

# These change only the speed.
FEWEST_ROWS = 1 << 8  # a search among fewer is quick as it is
MOST_WORK = 1 << 28  # word operations, which nothing can interrupt: under a tenth of a second
_ROWS_PER_COLOUR = 5  # with fewer on average, the merged table seldom settles a question


def bounding_tables(sides: Sides) -> tuple[Sides, Sides] | None:
    """The first rows and the merged rows, on the same splits, if they are much fewer."""
    if sides.halves or sides.size < FEWEST_ROWS or not 0 < 64 * len(sides.table) <= MOST_WORK:
        return None
    by_word = sides.table.reshape(-1, 2 * sides.splits)
    sets = np.zeros((2 * sides.splits, (len(by_word) + 7) & ~7), np.uint64)
    sets[:, : len(by_word)] = by_word.T
    rows = transposed(sets)[: sides.size]
    merged, firsts = np.zeros_like(rows), np.empty(sides.size, np.int64)
    if not (colours := _colour(sets, rows, merged, firsts)):
        return None

    def table(some: np.ndarray) -> Sides:
        return Sides(transposed(some)[: len(sets)].T.flatten(), colours, sides.splits, False)

    return table(rows[firsts[:colours]]), table(merged[:colours])


@inlined
def _fill_colour(
    sets: np.ndarray, rows: np.ndarray, left: np.ndarray, merged: np.ndarray, barred: np.ndarray
) -> tuple[int, int]:
    """Move each row that fits, in turn, from ``left`` to a new colour. Returns how many, and work.

    ``merged`` gets the sides of those rows, and ``barred`` lists the opposite sides.
    """
    splits, count, taken, work = len(sets) >> 1, 0, 0, 0
    for first in range(0, len(left), 8):
        fitting, tested = load_counts(left, first), 0
        lanes = reaching(counted(fitting), 1)
        while lanes != ZERO and tested < count:
            fitting = toggled(fitting, masked(fitting, load_counts(sets[barred[tested]], first)))
            lanes, tested = reaching(counted(fitting), 1), tested + 1
        work += 8 * (tested + 1)
        while lanes:
            word, at = first + lowest_bit(lanes), tested
            fit, lanes = word_at(fitting, word - first), lanes & (lanes - ONE)
            while fit:
                if at < count:  # this side was barred after the eight words were tested
                    fit, at = fit & ~sets[np.uint64(barred[at]), np.uint64(word)], at + 1
                    continue
                row = 64 * word + lowest_bit(fit)
                left[word], fit, taken = left[word] ^ bit(row), fit ^ bit(row), taken + 1
                for part in range(np.uint64(len(merged))):
                    new = rows[np.uint64(row), part] & ~merged[part]
                    merged[part] |= new
                    while new:
                        side = 64 * np.int64(part) + lowest_bit(new)
                        barred[count] = side + splits if side < splits else side - splits
                        new, count = new & (new - ONE), count + 1
            work += at - tested
    return taken, work


@kernel
def _colour(sets: np.ndarray, rows: np.ndarray, merged: np.ndarray, firsts: np.ndarray) -> int:
    """Fill in each colour's sides and first row. Returns how many there are, or 0 if it gives up.

    ``sets`` has the rows on each side, and ``rows`` the sides of each row.
    """
    left, barred = np.zeros(sets.shape[1], np.uint64), np.empty(len(sets), np.int64)
    fill_first(left, len(rows))
    colours = coloured = word = spent = 0
    while coloured < len(rows):
        while left[word] == ZERO:
            word += 1
        firsts[colours] = 64 * word + lowest_bit(left[word])
        taken, work = _fill_colour(sets, rows, left, merged[colours], barred)
        colours, coloured, spent = colours + 1, coloured + taken, spent + work
        # The first colours of a sorted table lie in a corner, so they may be small for a while.
        hardly_merges = 2 * colours > coloured + 8 + len(rows) // 256
        if hardly_merges or _ROWS_PER_COLOUR * colours > len(rows) or spent > MOST_WORK:
            return 0
    return colours
