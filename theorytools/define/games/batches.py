"""Trees and queries for many classes that are drawn from one table's functions."""

from functools import reduce
from operator import or_

import numpy as np

from ...checkers.definitions import WeightedNode
from ...core.config import require_memory
from ...encodings.bitsets import members
from ...runtime.memo import new_table
from ...runtime.packed_sets import unpack
from ..batches import split_values
from ..small_tables import quick_depths
from ..tables import Table, as_words
from .game import Game, weighted
from .kernels import HUGE, QUERIES, TREE, score_each, score_each_with_own_moves
from .search import on_every_side, on_no_side

MOST_FUNCTIONS = 1 << 12
"""A class is searched as a set of the table's functions, which is slow if those are many."""

Owners = tuple[int, ...] | None


def tree_values(table: Table, places: np.ndarray, starts: np.ndarray) -> np.ndarray | None:
    if table.owners is None and table.is_splits:
        return split_values(quick_depths, table, places, starts)
    return heaviest_trees(len(table.F), weighted(table), places, starts, table.owners)


def heaviest_trees(
    size: int,
    nodes: list[WeightedNode],
    places: np.ndarray,
    starts: np.ndarray,
    owners: Owners = None,
) -> np.ndarray | None:
    # A class that has one of these functions is left to be solved alone, and is infinite.
    endless = reduce(or_, map(on_every_side, nodes), 0)
    nodes = [[(side & ~endless, weight) for side, weight in node] for node in nodes]
    values = _values(Game(TREE, size, nodes), places, starts, owners)
    if values is not None:
        before = np.append(0, unpack(as_words([endless], size)[0], size)[places].cumsum())
        values[(np.diff(before[starts]) > 0) | (np.diff(starts) == 0)] = np.ma.masked
    return values


def query_values(table: Table, places: np.ndarray, starts: np.ndarray) -> np.ndarray | None:
    nodes, size = weighted(table), len(table.F)
    if size > MOST_FUNCTIONS or any(on_no_side(node, size) for node in nodes):
        return None
    game = Game(QUERIES, size, nodes)
    owners = table.owners
    is_finite = not game.inseparable_pair() if owners is None else _own_nodes_part(game, owners)
    return _values(game, places, starts, owners) if is_finite else None


def _own_nodes_part(game: Game, owners: tuple[int, ...]) -> bool:
    """Whether any two functions are told apart by a query that one of them owns."""
    beside = [game.everything ^ 1 << f for f in range(game.size)]
    for f, node in zip(owners, game.nodes):
        beside[f] &= reduce(or_, (side for side, _ in node if side >> f & 1))
    return not any(beside[g] >> f & 1 for f in range(game.size) for g in members(beside[f]))


def _values(
    game: Game, places: np.ndarray, starts: np.ndarray, owners: Owners
) -> np.ndarray | None:
    """A value is masked if it is hard to find, or is not a whole number."""
    top, bottom = game.unit.as_integer_ratio()
    if game.size > MOST_FUNCTIONS or max(abs(top) * game.heaviest * game.size, bottom) >= HUGE:
        return None
    scores = np.zeros(len(starts) - 1, np.int64)
    if game.moves:
        sets, levels = game.literals, min(game.most_moves, int(np.diff(starts).max(initial=0))) + 3
        require_memory(24 * levels * (len(sets.columns) + len(sets.starts)), "this batch")
        stack, rules = game.start(sets, levels)
        # With owners, the memo is emptied for each class.
        memo = new_table(1 << 14 if owners is None else 1 << 9, stack.words + 1)
        arguments = stack, rules, memo, places, starts, scores
        if owners is None:
            score_each(*arguments)
        else:
            is_owner = np.zeros((len(game.moves), game.size), np.bool_)
            for node, move in game.move_of.items():
                is_owner[move, owners[node]] = True
            score_each_with_own_moves(*arguments, is_owner, rules.sides.copy())
    is_hard = scores == HUGE
    values, remainders = np.divmod(np.where(is_hard, 0, scores) * top, bottom)
    return np.ma.array(values, mask=is_hard | (remainders != 0))
