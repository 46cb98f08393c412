"""Splits of the rows of a table into two disjoint sides, and their packed form.

A split is five numbers: a column, then the first and last code of its low side, then those of
its high side. Rows with any other code in that column are on neither side.
"""

from typing import NamedTuple

import numpy as np

from ..core.config import require_memory
from ..runtime.bitset import ONE, ZERO, count_within, fill_first, words_for
from ..runtime.hashing import EMPTY, slots_for
from ..runtime.jit import hot, kernel

COLUMN, LOW_FIRST, LOW_LAST, HIGH_FIRST, HIGH_LAST = range(5)

MOST_COMPARED = 1 << 24  # words, which take a tenth of a second


class Sides(NamedTuple):
    """The sides of ``splits`` splits of ``size`` rows, as a ``count_within`` table.

    It has the low sides, then the high sides. ``halves`` says that each split covers all rows
    and that any two rows are parted by some split; the high sides are then left out.
    """

    table: np.ndarray  # word w of each side in turn, then word w + 1
    size: int
    splits: int
    halves: bool


@hot
def list_codes(codes: np.ndarray, column: int, seen: np.ndarray, present: np.ndarray) -> int:
    """Write the codes that occur in a column to ``present``, in order. Returns how many.

    ``seen`` has an entry for each code: the last column that had it, or -1.
    """
    height, top = len(codes), len(seen)
    # Marking finds the codes that are present, and stops early if they all are. They are put in
    # order by a pass over all codes, or by sorting if they are only a few of very many.
    found = 0
    for row in range(-1, height - 1):  # in a sorted table the last row is least like the first
        code = codes[row, column]
        if code >= 0 and seen[code] != column:
            seen[code] = column
            present[found] = code
            found += 1
            if found == top:
                break
    if top <= 64 * found:
        found = 0
        for code in range(top):
            if seen[code] == column:
                present[found] = code
                found += 1
    else:
        _insertion_sort(present, found)
    return found


@kernel
def gap_splits(codes: np.ndarray, above: np.ndarray) -> np.ndarray:
    """The splits into "code <= c" and "code >= above[c]" that no other such split contains.

    ``above`` does not fall, ``above[c] > c``, and ``len(above)`` means that nothing is above.
    They come in order of column, and both inner codes occur in the column.
    """
    height, width = codes.shape
    top = len(above)
    splits = np.empty((width * max(0, min(top, height) - 1), 5), np.int64)
    present, seen, count = np.empty(min(top, height), np.int64), np.full(top, -1), 0
    for column in range(width):
        found, high = list_codes(codes, column, seen, present), 0
        for low in range(found):
            previous = high
            while high < found and present[high] < above[present[low]]:
                high += 1
            if high == found:
                break
            if high == previous:
                count -= 1  # the same high side with a larger low side
            split = splits[count]
            split[COLUMN], split[LOW_FIRST], split[LOW_LAST] = column, 0, present[low]
            split[HIGH_FIRST], split[HIGH_LAST] = present[high], top - 1
            count += 1
    return splits[:count]


@kernel
def _insertion_sort(values: np.ndarray, count: int) -> None:
    for end in range(1, count):
        value, place = values[end], end
        while place and values[place - 1] > value:
            values[place] = values[place - 1]
            place -= 1
        values[place] = value


@hot
def _find_zeros(codes: np.ndarray, zeros: np.ndarray) -> None:
    """Which of the first 64 rows have the code 0, for each column. The columns run on vectors."""
    for first in range(0, 64, 8):
        rows, kept = codes[first:], ~ZERO if first else ZERO
        for column in range(np.uint64(len(zeros))):
            eight = ZERO
            for row in range(8):
                eight |= np.uint64(rows[row, column] == 0) << np.uint64(row)
            zeros[column] = zeros[column] & kept | eight << np.uint64(first)


@kernel
def pack_sides(codes: np.ndarray, splits: np.ndarray, halves: bool) -> Sides:
    """The rows on each side of each split."""
    size, count = len(codes), len(splits)
    width = count if halves else 2 * count
    table = np.zeros(words_for(size) * width, np.uint64)
    is_binary = halves
    for split in range(count):
        is_binary &= splits[split, LOW_FIRST] == splits[split, LOW_LAST] == 0
    # A block of 64 rows is turned on its side, so that a word is one pass over 64 codes.
    block = np.full((codes.shape[1], 64), -1, codes.dtype)
    zeros = np.empty(codes.shape[1], np.uint64)
    for word in range(words_for(size)):
        rows = min(64, size - 64 * word)
        if is_binary and rows == 64:
            _find_zeros(codes[64 * word :], zeros)
            for split in range(count):
                table[word * width + split] = zeros[splits[split, COLUMN]]
            continue
        for column in range(np.uint64(codes.shape[1])):
            for row in range(np.uint64(rows)):
                block[column, row] = codes[np.uint64(64 * word) + row, column]
        for side in range(width):
            split, at = (side, LOW_FIRST) if side < count else (side - count, HIGH_FIRST)
            column, first, last = splits[split, COLUMN], splits[split, at], splits[split, at + 1]
            members = np.uint64(0)
            for row in range(np.uint64(64)):
                code = block[np.uint64(column), row]
                members |= np.uint64((first <= code) & (code <= last)) << np.uint64(row)
            table[word * width + side] = members & ~ZERO >> np.uint64(64 - rows)
    return Sides(table, size, count, halves)


def require_room(rows: int, splits: int, halves: bool) -> None:
    """Refuse a table on which a search could not fit in memory."""
    # An estimate: four copies of the table, and four words at each level of the search.
    table_words = (rows + 63) // 64 * (1 if halves else 2)
    per_split = 8 * (4 * table_words + 4 * (rows.bit_length() + 2))
    require_memory(per_split * splits, f"searching {splits} splits of {rows} rows")


def packed(codes: np.ndarray, splits: np.ndarray, halves: bool = False) -> Sides:
    """``pack_sides``, after ``require_room``."""
    require_room(len(codes), len(splits), halves)
    return pack_sides(codes, splits, halves)


@kernel
def side_sizes(sides: Sides) -> np.ndarray:
    """The number of rows on each low side, and then on each high side."""
    splits, everything = sides.splits, np.empty(words_for(sides.size), np.uint64)
    fill_first(everything, sides.size)
    sizes = np.empty(2 * splits, np.int32)
    count_within(sides.table, splits * (1 if sides.halves else 2), everything, sizes)
    for split in range(splits if sides.halves else 0):
        sizes[splits + split] = sides.size - sizes[split]
    return sizes


@kernel
def longest_pattern(sides: Sides, highs: np.ndarray, most: int) -> int:
    """The longest rising list of splits with one row on given sides, or ``most`` >= 0 if less.

    If a split is the k-th of the list, from 0, ``highs[k % 2, split]`` says which side is meant.
    """
    splits, found = sides.splits, 0
    reached = np.empty(most + 1, np.uint64)  # [k]: those of 64 rows that have a list of k
    for word in range(words_for(sides.size)):
        for count in range(most + 1):
            reached[count] = ZERO
        fill_first(reached, min(64, sides.size - 64 * word))
        row = sides.table[word * splits * (1 if sides.halves else 2) :]
        for split in range(splits):
            if found == most:
                return found
            low = row[split]
            high = ~low if sides.halves else row[splits + split]
            even, odd = high if highs[0, split] else low, high if highs[1, split] else low
            for count in range(found if even | odd else -1, -1, -1):
                reached[count + 1] |= reached[count] & (odd if count & 1 else even)
            found += reached[found + 1] != ZERO
    return found


@kernel
def radius(sides: Sides, most: int) -> int:
    """The most splits that have one row on their smaller sides, or ``most`` >= 0 if that is less.

    It bounds the depth of a tree, which has a leaf on the smaller side of each split above it, and
    likewise the size of a shattered set.
    """
    splits, sizes, highs = sides.splits, side_sizes(sides), np.empty((2, sides.splits), np.bool_)
    for split in range(splits):
        highs[0, split] = highs[1, split] = sizes[splits + split] < sizes[split]
    return longest_pattern(sides, highs, most)


@kernel
def _as_rows(sides: Sides) -> np.ndarray:
    """A row of words per split. Of halves, it is the side without the table's first row."""
    words = words_for(sides.size) * (1 if sides.halves else 2)
    rows, everything = np.empty((sides.splits, words), np.uint64), np.zeros(words, np.uint64)
    fill_first(everything, sides.size if sides.halves else 0)
    for word in range(words):
        for split in range(sides.splits):
            flip = everything[word] if sides.table[split] & ONE else ZERO
            rows[split, word] = sides.table[word * sides.splits + split] ^ flip
    return rows


def without_repeats(sides: Sides) -> tuple[np.ndarray, Sides]:
    """The splits that part the rows as no earlier one does, and their table.

    No shattered set has two equal splits, and in a tree either can stand for the other. A table
    that is too large to compare keeps its repeats, which cost only time.
    """
    if not 0 < len(sides.table) <= MOST_COMPARED:
        return np.arange(sides.splits), sides
    slots = slots_for(_as_rows(sides))
    kept = np.sort(slots[slots != EMPTY])
    return kept, only(sides, kept)


def only(sides: Sides, kept: np.ndarray) -> Sides:
    """The table of these splits, whose numbers rise."""
    if len(kept) == sides.splits:
        return sides
    table = sides.table.reshape(-1, sides.splits).take(kept, axis=1).ravel()
    return Sides(table, sides.size, len(kept), sides.halves)


@hot
def place(split: int, halves: int) -> int:
    """Where a split's low side is in a row of blocks. Its high side, if stored, is 8 further on."""
    return split if halves else split + (split & ~7)


@hot
def row_length(splits: int, halves: int) -> int:
    """The words that 64 rows take in blocks."""
    return place((splits + 7) & ~7, halves)


@kernel
def in_blocks(sides: Sides, order: np.ndarray, room: int) -> np.ndarray:
    """The table of these splits, in this order, in blocks of eight that vectors can load.

    Empty splits fill the last block, and ``room`` spare words follow the table.
    """
    copies, stride = 1 if sides.halves else 2, row_length(len(order), sides.halves)
    pool = np.empty(words_for(sides.size) * stride + room + 8, np.uint64)
    # Start at a multiple of 64 bytes, so that a block is one cache line.
    misaligned = -(np.int64(pool.ctypes.data) >> 3) & 7
    pool = pool[misaligned:]
    for word in range(words_for(sides.size)):
        row, source = pool[word * stride :], sides.table[word * copies * sides.splits :]
        for at in range(max(0, stride - 16), stride):
            row[at] = ZERO
        for split in range(len(order)):
            for copy in range(copies):
                side = source[copy * sides.splits + order[split]]
                row[place(split, sides.halves) + 8 * copy] = side
    return pool
