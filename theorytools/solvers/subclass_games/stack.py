"""The explicit stack of a game search, which lets it stop and go on later."""

from typing import Any, NamedTuple

import numpy as np

from ...runtime.bitset import fill_first, words_for
from ...runtime.jit import kernel
from ..literals import Literals

# The fields of ``cursor``, which says where a paused search goes on.
LEVEL = 0  # the node whose step is next
ANSWER = 1  # the answer of its last child, or OPEN if the node is new

# The fields of a frame. They mean the same in every game.
DEPTH = 0  # the depth that is asked of the position
SIZE = 1  # its number of rows
COUNTED = 2  # 1 if ``counts`` at this level belongs to this position
RECALLED = 3  # what the memo held for it on entry
MOVE = 4  # the move that was chosen last
SIDE = 5  # the side that the last child was cut down to
JOINED = 6  # how many other workers were on that move when it was chosen

SHARED_LEVELS = 6
"""Workers avoid each other's moves down to this level. It costs a hash for each move, which only
the large subtrees near the root repay."""

_CACHE_LINE = 8  # words


class GameStack(NamedTuple):
    """The sides, which never change, and then one worker's path from the root."""

    table: np.ndarray  # [word * width + side]: the rows of each side
    starts: np.ndarray  # the sides of column c are starts[c], ..., starts[c + 1] - 1
    points: int  # the number of columns
    width: int  # the number of sides
    words: int  # the length of a position
    worker: int
    cursor: np.ndarray
    frames: np.ndarray  # [level, field]
    positions: np.ndarray  # [level]: the memo's key, a position and one word for the game's own use
    counts: np.ndarray  # [level, side]: the rows of the position that are on the side
    scores: np.ndarray  # [level, move]: positive if it is still to be tried; highest goes first
    in_progress: np.ndarray  # [worker, level, 0], shared: a hash of the position, plus the move


@kernel
def new_stack(sets: Literals, levels: int, words: int, moves: int) -> GameStack:
    """A stack for nodes with so many moves. The root's first words are the set of all rows."""
    width = len(sets.columns)
    positions = np.zeros((levels, words + 1), np.uint64)
    fill_first(positions[0], sets.size)
    return GameStack(
        sets.table,
        sets.starts,
        len(sets.starts) - 1,
        width,
        words,
        0,
        np.zeros(2, np.int64),
        np.zeros((levels, JOINED + 1), np.int64),
        positions,
        np.empty((levels, max(width, moves)), np.int32),
        np.empty((levels, moves), np.int32),
        np.zeros((1, 0, 0), np.uint64),
    )


@kernel
def column_stack(sets: Literals, levels: int) -> GameStack:
    """The usual stack: a position is one set of rows, and a move is a column."""
    return new_stack(sets, levels, words_for(sets.size), len(sets.starts) - 1)


def new_in_progress(workers: int) -> np.ndarray:
    """Each entry has a cache line to itself, so that a write does not stall the other workers."""
    return np.zeros((workers, SHARED_LEVELS + 1, _CACHE_LINE), np.uint64)


def stack_for_worker(stack: GameStack, worker: int) -> GameStack:
    """An empty stack on the same sides."""
    own: dict[str, Any] = {
        name: np.zeros(getattr(stack, name).shape, getattr(stack, name).dtype)
        for name in ("cursor", "frames", "positions", "counts", "scores")
    }
    return stack._replace(worker=worker, **own)
