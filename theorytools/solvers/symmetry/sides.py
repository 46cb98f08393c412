"""Permutations of a table's sides that take its rows to its rows.

Side 2i is the low side of split i, and 2i + 1 the high one. The sides are the only vertices: the
refinement never colours a row, and so reads 64 cells at a time. On tables of thousands of rows that
is a hundred times as fast as a graph. Its colours only suggest, and a map is checked on every row.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from ...core.run import Run
from ...runtime.bitset import ONE, ZERO, count_within, fill_first, popcount, transposed, words_for
from ...runtime.hashing import digest, mix
from ...runtime.jit import hot, kernel
from ...runtime.packed_sets import stretches
from ..splits import Sides
from .search import partition, some_elements

# Each limit bounds the time spent here or in using the group. Past it, fewer symmetries are used.
MOST_ELEMENTS = 256  # a search goes through the whole list for each set that it stores or tests
MOST_SPLITS = 1 << 11  # the first refinement takes a pass over the table for each tied side
MOST_WORDS = 1 << 22  # checking a generator copies the table, which is here 32 MB

NONE = np.empty((0, 0), np.int32)


class Symmetries:
    """Looks for symmetries once a search has cost about as much as looking does.

    ``images[g, side]`` is where g takes a side. The identity is left out, and there are no rows
    before ``trial`` has run to its end.
    """

    def __init__(self, sides: Sides) -> None:
        self.sides, self.images = sides, NONE
        self._tied: np.ndarray | None = None  # the first colours, if two sides share one
        self._settled = sides.splits > MOST_SPLITS or len(sides.table) > MOST_WORDS

    def trial(self, run: Run[Any], first: int) -> Iterator[int]:
        """Budgets for a search to spend on one thread. They do not depend on the clock."""
        yield first
        run.tick()
        if self._settled:
            return
        if self._tied is None:
            colours = _first_colours(self.sides)
            self._tied = colours if len(set(colours.tolist())) < len(colours) else None
        if self._tied is not None:
            # Looking costs in proportion to the table, so a larger one searches for longer first.
            for _ in range(1 + (len(self.sides.table) >> 13)):
                yield 3 * first
                run.tick()
            self.images = some_elements(run, _Table(self.sides), self._tied, MOST_ELEMENTS)[1:]
        self._settled = True


class _Table:
    """The sides as a ``search.Structure``."""

    def __init__(self, sides: Sides) -> None:
        self.sides = sides

    def refine(self, run: Run[Any], colours: np.ndarray, vertex: int) -> int:
        run.tick()
        if vertex >= 0:
            hashes = _singled_out(self.sides, colours, vertex)
        else:  # tell the sides of the largest cell apart by how they meet the others
            tied = np.flatnonzero(colours == np.bincount(colours).argmax())
            hashes = colours.astype(np.uint64)
            for stretch in stretches(run, len(tied), len(self.sides.table) >> 4):
                _add_meetings(self.sides, colours, tied[stretch], hashes)
        colours[:] = partition(hashes)
        return int(hashes.sum())

    def match(self, other: "_Table", ours: np.ndarray, theirs: np.ndarray) -> np.ndarray | None:
        # The test reads the whole table, so it waits until each cell is a single side.
        if not np.bincount(theirs, minlength=len(theirs)).all():
            return None
        moved = np.argsort(theirs).astype(np.int32)[ours]
        if np.bincount(moved).max() > 1 or (moved[::2] ^ 1 != moved[1::2]).any():
            return None
        return moved if np.array_equal(_sorted_rows(other.sides, moved), self._rows) else None

    @cached_property
    def _rows(self) -> np.ndarray:
        return _sorted_rows(self.sides, np.arange(2 * self.sides.splits, dtype=np.int32))


@hot
def _word_of(sides: Sides, side: int, word: int) -> np.uint64:
    """A word of a side. Bits past the last row may be set."""
    split, high = side >> 1, side & 1
    if sides.halves:
        return sides.table[word * sides.splits + split] ^ (~ZERO if high else ZERO)
    return sides.table[(2 * word + high) * sides.splits + split]


@kernel
def _refine(sides: Sides, colours: np.ndarray, chosen: np.ndarray) -> None:
    """Mix into each colour how many rows of its split lie on an odd number of the chosen sides."""
    splits, width = sides.splits, sides.splits * (1 if sides.halves else 2)
    mask, counts, size = np.empty(words_for(sides.size), np.uint64), np.empty(width, np.int64), 0
    fill_first(mask, sides.size)
    for word in range(len(mask)):
        odd = ZERO if len(chosen) else ~ZERO
        for side in chosen:
            odd ^= _word_of(sides, side, word)
        mask[word] &= odd
        size += popcount(mask[word])
    count_within(sides.table, width, mask, counts)
    parts = np.empty(3, np.uint64)  # a side's colour, its own count, and the other side's count
    for side in range(2 * splits):
        low = counts[side >> 1]
        parts[0], parts[1 + (side & 1)] = colours[side], low
        parts[2 - (side & 1)] = size - low if sides.halves else counts[splits + (side >> 1)]
        colours[side] = digest(parts)


@kernel
def _refine_by_colour(sides: Sides, colours: np.ndarray) -> None:
    """Refine by the sides whose colour has its top bit set, which a symmetry keeps together."""
    chosen, count = np.empty(len(colours), np.int64), 0
    for side in range(len(colours)):
        chosen[count] = side
        count += popcount(colours[side] >> np.uint64(63))
    _refine(sides, colours, chosen[:count])


@kernel
def _first_colours(sides: Sides) -> np.ndarray:
    colours = np.zeros(2 * sides.splits, np.uint64)
    for _ in range(4):  # the first round chooses no side, and so counts all rows
        _refine_by_colour(sides, colours)
    return colours


@kernel
def _widened(colours: np.ndarray) -> np.ndarray:
    """A partition's colours as words, with unused ones between them."""
    words = np.empty(len(colours), np.uint64)
    for side in range(len(colours)):
        words[side] = 4 * colours[side]
    return words


@kernel
def _singled_out(sides: Sides, colours: np.ndarray, side: int) -> np.ndarray:
    """The refined colours, once the two sides of this side's split have colours of their own."""
    hashes = _widened(colours)
    hashes[side] += ONE
    hashes[side ^ 1] += ONE + ONE
    _refine(sides, hashes, np.full(1, side))
    _refine_by_colour(sides, hashes)
    return hashes


@kernel
def _add_meetings(sides: Sides, colours: np.ndarray, tied: np.ndarray, finer: np.ndarray) -> None:
    """Add to each tied side's ``finer`` colour the sum of all colours when refined by it alone."""
    for number in range(len(tied)):
        refined = _widened(colours)
        _refine(sides, refined, tied[number : number + 1])
        for colour in refined:
            finer[tied[number]] += colour


def _sorted_rows(sides: Sides, order: np.ndarray) -> np.ndarray:
    """``_rows`` in an order that does not depend on the table's, unless two hashes are equal."""
    rows = _rows(sides, order)
    # Sorting words that end in the row's number is several times as fast as ``argsort``.
    numbers = np.uint64((1 << len(rows).bit_length()) - 1)
    return rows.take((np.sort(_numbered_hashes(rows, numbers)) & numbers).view(np.int64), axis=0)


@kernel
def _numbered_hashes(rows: np.ndarray, numbers: np.uint64) -> np.ndarray:
    """A hash of each row, with the row's number in the low bits that ``numbers`` has."""
    hashes = np.empty(len(rows), np.uint64)
    for number in range(len(rows)):
        mixed = ZERO
        for word in rows[number]:  # with one round, as in ``digest``, rows of intervals collide
            mixed = mix(mix(mixed, word), ONE)
        hashes[number] = mixed & ~numbers | np.uint64(number)
    return hashes


@kernel
def _rows(sides: Sides, order: np.ndarray) -> np.ndarray:
    """Each row as the set of those i for which it is on side ``order[i]``; of halves, 2i."""
    step = 2 if sides.halves else 1
    sets = np.empty((len(order) // step, words_for(sides.size)), np.uint64)
    for number in range(len(sets)):
        for word in range(sets.shape[1]):
            sets[number, word] = _word_of(sides, np.int64(order[step * number]), word)
    return transposed(sets)[: sides.size]
