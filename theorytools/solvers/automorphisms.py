"""Permutations of a table's sides that take its rows to its rows.

Side 2i is the low side of split i, and 2i + 1 the high one. Candidates come from giving sides
colours, singling out one side after another until no two share a colour, without backtracking.
Colours are hashes and only suggest: each generator is checked on every row in full. So a symmetry
may be missed, which costs time alone.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..core.run import Run
from ..runtime.bitset import ONE, ZERO, count_within, fill_first, popcount, transposed, words_for
from ..runtime.hashing import all_among, digest, slots_for
from ..runtime.jit import hot, kernel
from .independent_set.graphs import stretches
from .splits import Sides

MOST_ELEMENTS = 256
MOST_SPLITS = 1 << 11
MOST_WORDS = 1 << 22
MOST_STEPS = 256
MOST_FAILURES = 8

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
            for _ in range(1 + (len(self.sides.table) >> 13)):
                yield 8 * first
                run.tick()
            self.images = _group(run, self.sides, self._tied)[1:]
        self._settled = True


def _group(run: Run[Any], sides: Sides, colours: np.ndarray) -> np.ndarray:
    """The identity, then other symmetries."""
    elements = np.arange(len(colours), dtype=np.int32)[None]
    stages = [_by_pairs(run, sides, colours)]
    base: list[int] = []
    while (side := _first_tie(stages[-1])) >= 0:
        if len(base) == MOST_STEPS:
            return elements
        base.append(side)
        stages.append(_singled_out(sides, stages[-1], side))
        run.tick()
    rows = _rows(sides, elements[0])
    slots, failures = slots_for(rows), 0
    generators: list[np.ndarray] = []
    for level, side in enumerate(base):
        tied = np.flatnonzero(stages[level] == stages[level][side])
        if generators and len(elements) * len(tied) > 2 * MOST_ELEMENTS:
            return elements  # the next generator would most likely make too many
        for image in tied[::-1].tolist():
            if (elements[:, base[: level + 1]] == [*base[:level], image]).all(axis=1).any():
                continue
            moved = _suggested(run, sides, stages[level:], base[level:], image)
            if moved is not None:
                larger = _products(elements, [*generators, moved])
                if generators and len(larger) >= MOST_ELEMENTS:
                    return elements
                # Moving is one to one, so if it gives only rows, it gives every row.
                if all_among(_rows(sides, moved), rows, slots):
                    elements, generators = larger, [*generators, moved]
                    continue
            if (failures := failures + 1) == MOST_FAILURES:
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
    fits = (colours[moved] == stages[-1]).all() and (moved[::2] ^ 1 == moved[1::2]).all()
    return moved if fits else None


def _products(elements: np.ndarray, generators: list[np.ndarray]) -> np.ndarray:
    """These elements and their products with the generators, up to ``MOST_ELEMENTS`` in all."""
    found = list(elements)
    seen = {element.tobytes() for element in found}
    for element in found:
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
    parts = np.empty(3, np.uint64)
    for side in range(2 * splits):
        low = counts[side >> 1]
        parts[0], parts[1 + (side & 1)] = colours[side], low
        parts[2 - (side & 1)] = size - low if sides.halves else counts[splits + (side >> 1)]
        colours[side] = digest(parts)


@kernel
def _refine_by_colour(sides: Sides, colours: np.ndarray) -> None:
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
    colours = colours.copy()
    colours[side] += ONE
    colours[side ^ 1] -= ONE
    _refine(sides, colours, np.full(1, side))
    _refine_by_colour(sides, colours)
    return colours


@kernel
def _add_meetings(sides: Sides, colours: np.ndarray, tied: np.ndarray, finer: np.ndarray) -> None:
    for number in range(len(tied)):
        refined = colours.copy()
        _refine(sides, refined, tied[number : number + 1])
        for colour in refined:
            finer[tied[number]] += colour


def _first_tie(colours: np.ndarray) -> int:
    """The first side of the commonest colour, or -1 if no two sides share one."""
    _, firsts, counts = np.unique(colours, return_index=True, return_counts=True)
    return int(firsts[counts.argmax()]) if len(firsts) < len(colours) else -1


@kernel
def _rows(sides: Sides, order: np.ndarray) -> np.ndarray:
    """Each row as the set of those i for which it is on side ``order[i]``; of halves, 2i."""
    step = 2 if sides.halves else 1
    sets = np.empty((len(order) // step, words_for(sides.size)), np.uint64)
    for number in range(len(sets)):
        for word in range(sets.shape[1]):
            sets[number, word] = _word_of(sides, np.int64(order[step * number]), word)
    return transposed(sets)[: sides.size]
