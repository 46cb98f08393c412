"""Trees and queries for many classes that are drawn from one table's functions."""

from functools import reduce
from operator import or_

import numpy as np

from ...checkers.definitions import WeightedNode
from ...core.config import require_memory
from ...runtime.memo import new_table
from ...runtime.packed_sets import unpack
from ...runtime.status import HARD
from ..small_tables import quick_depths
from ..tables import Table, as_words
from .game import Game, weighted
from .kernels import HUGE, QUERIES, TREE, score_each
from .search import on_every_side, on_no_side

MOST_FUNCTIONS = 1 << 12
"""A class is searched as a set of the table's functions, which is slow if those are many."""


def tree_values(table: Table, places: np.ndarray, starts: np.ndarray) -> np.ndarray | None:
    if table.is_splits:
        codes, halves = table.split_codes()
        rows = codes.take(places, axis=0)
        rows.flags.writeable = False  # as a class's codes are, so that the kernel is the same
        depths = quick_depths(rows, starts, np.array([1, 2]), halves)
        return np.ma.masked_equal(depths, HARD) if depths.min(initial=0) == HARD else depths
    return heaviest_trees(len(table.F), weighted(table), places, starts)


def heaviest_trees(
    size: int, nodes: list[WeightedNode], places: np.ndarray, starts: np.ndarray
) -> np.ndarray | None:
    # A class that has one of these functions is left to be solved alone, and is infinite.
    endless = reduce(or_, map(on_every_side, nodes), 0)
    nodes = [[(side & ~endless, weight) for side, weight in node] for node in nodes]
    values = _values(Game(TREE, size, nodes), places, starts)
    if values is not None:
        before = np.append(0, unpack(as_words([endless], size)[0], size)[places].cumsum())
        values[(np.diff(before[starts]) > 0) | (np.diff(starts) == 0)] = np.ma.masked
    return values


def query_values(table: Table, places: np.ndarray, starts: np.ndarray) -> np.ndarray | None:
    nodes, size = weighted(table), len(table.F)
    if size > MOST_FUNCTIONS or any(on_no_side(node, size) for node in nodes):
        return None
    game = Game(QUERIES, size, nodes)
    return None if game.inseparable_pair() else _values(game, places, starts)


def _values(game: Game, places: np.ndarray, starts: np.ndarray) -> np.ndarray | None:
    """A value is masked if it is hard to find, or is not a whole number."""
    top, bottom = game.unit.as_integer_ratio()
    if game.size > MOST_FUNCTIONS or max(abs(top) * game.heaviest * game.size, bottom) >= HUGE:
        return None
    scores = np.zeros(len(starts) - 1, np.int64)
    if game.moves:
        sets, levels = game.literals, min(game.most_moves, int(np.diff(starts).max(initial=0))) + 3
        require_memory(24 * levels * (len(sets.columns) + len(sets.starts)), "this batch")
        stack, rules = game.start(sets, levels)
        score_each(stack, rules, new_table(1 << 14, stack.words + 1), places, starts, scores)
    is_hard = scores == HUGE
    values, remainders = np.divmod(np.where(is_hard, 0, scores) * top, bottom)
    return np.ma.array(values, mask=is_hard | (remainders != 0))
