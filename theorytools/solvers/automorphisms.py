"""Permutations of a table's sides that take its rows to its rows.

Side 2i is the low side of split i, and 2i + 1 the high one. The method is individualisation and
refinement, as in McKay's nauty, but without backtracking. Sides get colours that any symmetry
keeps, and are singled out one after another until no two share a colour. Singling out another
side of the same colour ends in a second colouring, and matching the two suggests a permutation.

Colours are hashes and only suggest: each generator is checked on every row in full. So a symmetry
may be missed, which costs time alone. That allows a refinement that never colours a row, and so
reads 64 cells at a time; ``classes/isomorphism.py`` must decide, and needs the full one.
"""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..core.run import Run
from ..runtime.bitset import ONE, ZERO, count_within, fill_first, popcount, transposed, words_for
from ..runtime.hashing import digest
from ..runtime.jit import hot, kernel
from ..runtime.packed_sets import stretches
from .splits import Sides

# Each limit bounds the time spent here or in using the group. Past it, fewer symmetries are used.
MOST_ELEMENTS = 256  # a search goes through the whole list for each set that it stores or tests
MOST_SPLITS = 1 << 11  # ``_by_pairs`` takes a pass over the table for each tied side
MOST_WORDS = 1 << 22  # checking a generator copies the table, which is here 32 MB
MOST_STEPS = 256  # sides to single out; each suggestion refines once for each of them
MOST_FAILURES = 8  # wrong suggestions, which show that the colours are too coarse for this table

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
            self._tied = colours if _first_tie(colours) >= 0 else None
        if self._tied is not None:
            # Looking costs in proportion to the table, so a larger one searches for longer first.
            for _ in range(1 + (len(self.sides.table) >> 13)):
                yield 3 * first
                run.tick()
            self.images = _group(run, self.sides, self._tied)[1:]
        self._settled = True


def _group(run: Run[Any], sides: Sides, colours: np.ndarray) -> np.ndarray:
    """The identity, then other symmetries.

    ``base`` has the sides singled out, and ``stages[k]`` the colours before ``base[k]`` is. At
    level k it seeks symmetries that fix ``base[:k]`` and move ``base[k]`` to a side of its colour.
    """
    elements = np.arange(len(colours), dtype=np.int32)[None]
    stages = [_by_pairs(run, sides, colours)]
    base: list[int] = []
    while (side := _first_tie(stages[-1])) >= 0:
        if len(base) == MOST_STEPS:
            return elements
        base.append(side)
        stages.append(_singled_out(sides, stages[-1], side))
        run.tick()
    rows, failures = _sorted_rows(sides, elements[0]), 0
    generators: list[np.ndarray] = []
    for level, side in enumerate(base):
        tied = np.flatnonzero(stages[level] == stages[level][side])
        if generators and len(elements) * len(tied) > 2 * MOST_ELEMENTS:
            return elements  # the next generator would most likely make too many
        for image in tied[::-1].tolist():
            sought = [*base[:level], image]
            if (elements[:, base[: level + 1]] == sought).all(axis=1).any():
                continue  # a known symmetry does this already
            moved = _suggested(run, sides, stages[level:], base[level:], image)
            if moved is not None:
                larger = _products(elements, [*generators, moved])
                if generators and len(larger) >= MOST_ELEMENTS:
                    return elements
                if np.array_equal(_sorted_rows(sides, moved), rows):
                    elements, generators = larger, [*generators, moved]
                    continue
            failures += 1
            if failures == MOST_FAILURES:
                return elements
    return elements


def _by_pairs(run: Run[Any], sides: Sides, colours: np.ndarray) -> np.ndarray:
    """Tell the sides of the commonest colour apart by how they meet the others."""
    tied, finer = np.flatnonzero(colours == colours[_first_tie(colours)]), colours.copy()
    for stretch in stretches(run, len(tied), len(sides.table) >> 4):
        _add_meetings(sides, colours, tied[stretch], finer)
    return finer


def _suggested(
    run: Run[Any], sides: Sides, stages: list[np.ndarray], base: list[int], image: int
) -> np.ndarray | None:
    """The permutation that comes of singling out ``image`` in place of ``base[0]``, if any."""
    colours = _singled_out(sides, stages[0], image)
    for stage, side in zip(stages[1:], base[1:]):
        run.tick()
        colours = _singled_out(sides, colours, int((colours == stage[side]).argmax()))
    theirs, ours = np.argsort(colours), np.argsort(stages[-1])
    moved = np.empty(len(colours), np.int32)
    moved[ours] = theirs
    keeps_colours = (colours[moved] == stages[-1]).all()
    keeps_splits = (moved[::2] ^ 1 == moved[1::2]).all()
    return moved if keeps_colours and keeps_splits else None


def _products(elements: np.ndarray, generators: list[np.ndarray]) -> np.ndarray:
    """These elements and their products with the generators, up to ``MOST_ELEMENTS`` in all."""
    found = list(elements)
    seen = {element.tobytes() for element in found}
    for element in found:  # the list grows as it is read
        for generator in generators:
            product = generator[element]
            if len(found) < MOST_ELEMENTS and (key := product.tobytes()) not in seen:
                seen.add(key)
                found.append(product)
    return np.array(found)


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
def _singled_out(sides: Sides, colours: np.ndarray, side: int) -> np.ndarray:
    """The refined colours, once the two sides of this side's split have colours of their own."""
    colours = colours.copy()
    colours[side] += ONE
    colours[side ^ 1] -= ONE
    _refine(sides, colours, np.full(1, side))
    _refine_by_colour(sides, colours)
    return colours


@kernel
def _add_meetings(sides: Sides, colours: np.ndarray, tied: np.ndarray, finer: np.ndarray) -> None:
    """Add to each tied side's ``finer`` colour the sum of all colours when refined by it alone."""
    for number in range(len(tied)):
        refined = colours.copy()
        _refine(sides, refined, tied[number : number + 1])
        for colour in refined:
            finer[tied[number]] += colour


def _first_tie(colours: np.ndarray) -> int:
    """The first side of the commonest colour, or -1 if no two sides share one."""
    counts = Counter(listed := colours.tolist())
    if len(counts) == len(listed):
        return -1
    return listed.index(max(counts, key=counts.__getitem__))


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
        hashes[number] = digest(rows[number]) & ~numbers | np.uint64(number)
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
