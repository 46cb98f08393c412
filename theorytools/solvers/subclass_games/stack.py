"""The tables and the stack on which ``subset_kernel`` plays its games."""

from typing import NamedTuple

import numpy as np

from ...runtime.bitset import bit, fill_first, words_for
from ...runtime.jit import kernel
from ..literals import Literals

CHAIN, ELIMINATION, DIRECTED, LADDER, AVERAGE, HALVING = range(6)
"""The games. Each is described at its step in the kernel."""

# The fields of ``state``. A position has WORDS words, then a last one for what else tells it from
# others. FIRST_PART is the words of a ladder's rows, or of one layer of an average.
GAME, LEVEL, ANSWER, SIZE, POINTS, WIDTH, WORDS, FIRST_PART, TOTAL, LANE = range(10)

# The fields of a frame.
DEPTH, COUNT, COUNTED, KNOWN, CHOICE, SIDE, LAST, FOUND, BEST, ROUNDED, COMPANY = range(11)

SHARED_LEVELS = 6  # lanes keep out of each other's way down to this level


class Stack(NamedTuple):
    """A game's fixed data, then arrays with a row per level."""

    state: np.ndarray
    table: np.ndarray
    starts: np.ndarray
    needs: np.ndarray  # the fewest rows that can reach each depth
    frames: np.ndarray
    masks: np.ndarray
    counts: np.ndarray
    scores: np.ndarray  # positive for the moves that are still to be tried
    paths: np.ndarray  # [lane, level, 0], shared: a hash of the position, plus the move


@kernel
def new_stack(game: int, sets: Literals, levels: int, layers: int) -> Stack:
    """A stack whose root position has every row (in each layer; for a ladder, every column too)."""
    size, points, width = sets.size, len(sets.starts) - 1, len(sets.columns)
    part, table, moves = words_for(size), sets.table, points
    words, room = part * layers, width
    if game == LADDER:
        words, table = part + words_for(width), _ladder_table(sets)
        moves = room = max(size, width) + 2
    if game == HALVING:
        moves = room = max(points, width)
    state = np.zeros(10, np.int64)
    state[GAME], state[SIZE], state[POINTS], state[WIDTH] = game, size, points, width
    state[WORDS], state[FIRST_PART] = words, part
    needs, most = np.ones(levels + 1, np.int64), 2
    for point in range(points):
        most = max(most, sets.starts[point + 1] - sets.starts[point])
    for depth in range(levels):
        # The commonest of ``most`` labels takes at least its share of the rows with it.
        more = (needs[depth] + most - 2) // (most - 1) if game == ELIMINATION else 1
        needs[depth + 1] = min(
            size + 1, needs[depth] * 2 if game in (DIRECTED, HALVING) else needs[depth] + more
        )
    masks = np.zeros((levels, words + 1), np.uint64)
    for layer in range(layers):
        fill_first(masks[0, layer * part :], size)
    if game == LADDER:
        fill_first(masks[0, part:], width)
    frames = np.zeros((levels, 11), np.int64)
    counts, scores = np.empty((levels, room), np.int32), np.empty((levels, moves), np.int32)
    paths = np.zeros((1, 0, 0), np.uint64)
    return Stack(state, table, sets.starts, needs, frames, masks, counts, scores, paths)


def new_paths(lanes: int) -> np.ndarray:
    return np.zeros((lanes, SHARED_LEVELS + 1, 8), np.uint64)  # each has a cache line to itself


def stack_beside(stack: Stack, lane: int) -> Stack:
    """An empty stack for another lane of the same game."""
    own = {
        name: np.zeros(getattr(stack, name).shape, getattr(stack, name).dtype)
        for name in ("frames", "masks", "counts", "scores")
    }
    state = stack.state.copy()
    state[LANE] = lane
    return stack._replace(state=state, **own)


@kernel
def _ladder_table(sets: Literals) -> np.ndarray:
    """For each set the rows outside it, then for each row the sets that hold it."""
    size, width, first = sets.size, len(sets.columns), len(sets.table)
    table = np.zeros(first + words_for(width) * size, np.uint64)
    for row in range(size):
        for side in range(width):
            if sets.table[(row >> 6) * width + side] & bit(row):
                table[first + (side >> 6) * size + row] |= bit(side)
            else:
                table[(row >> 6) * width + side] |= bit(row)
    return table
