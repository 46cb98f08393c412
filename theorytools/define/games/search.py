"""The value of a tree or of queries, with its witness and its proof."""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial, reduce
from operator import and_, or_
from typing import Any

import numpy as np

from ...checkers.defined_games import (
    Potential,
    query_bound_by_progress,
    query_bound_by_size,
    tree_bound_by_size,
)
from ...checkers.definitions import WeightedNode
from ...core.config import require_memory, settings
from ...core.errors import TooLarge, brief
from ...core.mistake_tree import MistakeTree, deferred_tree
from ...core.run import Later, Run, Stop, ticking
from ...core.trampoline import Steps, trampoline
from ...solvers.splits import Sides
from ...solvers.subclass_games.search import GameSearch
from ..code_splits import code_splits
from ..tables import Table
from ..thin_tables import is_large_for_trees, thinned
from ..trees.deepening import report_depth
from ..trees.search import SplitSearch
from ..trees.sparse_search import SparseSplitSearch
from .game import Game, weighted
from .kernels import HUGE, QUERIES, TREE, next_target

LATE_SECONDS = 0.1
"""How long a search that was cut short may take to build the witness for its bound."""

LEAF = MistakeTree()

Ask = Callable[[int, int], int]
"""``(target, rows)`` to a lower bound on the score that reaches the target, or an upper one."""


def search_tree(run: Run[Any], table: Table) -> None:
    if not (size := len(table.F)):
        return _settle(run, -1, None)
    run.bound_below(0, LEAF)
    # A proof and the sparse search both start from the set of functions on each side.
    is_plain = not run.certify and not is_large_for_trees(size * len(table.nodes))
    if is_plain and (found := code_splits(table)):
        return _search_code_splits(run, *found)
    nodes = weighted(table)
    for number, node in enumerate(ticking(nodes)):
        if on_every_side(node):
            return _settle(run, math.inf, MistakeTree(number))
    game = Game(TREE, size, nodes)
    ask = heaviest_tree(run, game)
    if run.certify:
        run.proof = _potential(run, game, ask, run.upper)


def _search_code_splits(run: Run[Any], numbers: np.ndarray, sides: Sides) -> None:
    def witness(splits: np.ndarray) -> MistakeTree:
        return deferred_tree(partial(_complete_tree, _binary_fork, numbers[splits]))

    report_depth(run, SplitSearch(sides), witness)


def _binary_fork(number: int, low: MistakeTree, high: MistakeTree) -> MistakeTree:
    return MistakeTree(number, {0: low, 1: high})


def heaviest_tree(run: Run[Any], game: Game) -> Ask:
    """Report the value of a tree, which must be finite, and a witness."""
    return _split_search(run, game) if game.is_splits else _general_search(run, game)


def on_every_side(node: WeightedNode) -> int:
    """The functions for which this node alone makes trees of any weight.

    A tree's value is infinite only for such a reason. Otherwise each branch that takes only sides
    that drop a function is shorter than the class.
    """
    return reduce(and_, (side if weight else 0 for side, weight in node))


def search_queries(run: Run[Any], table: Table) -> None:
    F, nodes = table.F, weighted(table)
    for number, node in enumerate(ticking(nodes)):
        if missing := on_no_side(node, len(F)):
            raise ValueError(
                f"the function {brief(F.row(missing.bit_length() - 1))} is on no side of node "
                f"{number} of {run.name}; a query needs an answer for every function"
            )
    if len(F) <= 1:
        return _settle(run, 0, LEAF)
    run.bound_below(0)
    game = Game(QUERIES, len(F), nodes)
    # Without such a pair, some query makes progress in every subclass.
    if pair := game.inseparable_pair():
        return _settle(run, math.inf, None, (pair, math.inf))
    star = game.star()
    by_star = -game.lightest * (star.bit_count() - 1)
    ask = _general_search(run, game, by_star)
    if run.certify and run.lower == game.value(by_star):
        run.proof = Potential(((star, run.lower),))
    elif run.certify:
        run.proof = _potential(run, game, ask, run.lower)


def on_no_side(node: WeightedNode, size: int) -> int:
    return (1 << size) - 1 - reduce(or_, (side for side, _ in node))


def _settle(run: Run[Any], value: Any, witness: Any, *bounds: tuple[int, float]) -> None:
    run.exactly(value, witness)
    if run.certify:
        run.proof = Potential(bounds)


def _narrow(
    run: Run[Any], game: Game, low: int, high: int, ask: Ask, witness: Callable[[int], Any]
) -> int:
    """Report ever closer bounds on the score, which lies from low to high, and return it."""
    reached, failed = (run.bound_below, run.bound_above)[:: game.sign]
    failed(game.value(high))
    reached(game.value(low))
    while low < high:
        target = next_target(low, high)
        if run.target is not None:  # the value is below k just if the score is above -k
            k = run.target / game.unit
            target = math.ceil(k) if game.sign == TREE else math.floor(k) + 1
        bound = ask(target, game.everything)
        if bound < target:
            high = bound
            failed(game.value(high))
        else:
            low = bound
            reached(game.value(low), witness(low) if run.wants_witness else None)
    return low


def _split_search(run: Run[Any], game: Game) -> Ask:
    run.bound_above(game.value(game.size.bit_length() - 1))
    sides = game.splits()
    # The sparse search answers only about the whole class, and a proof asks about subclasses.
    is_large = not run.certify and is_large_for_trees(sides.size * sides.splits)
    sparse = thinned(sides) if is_large else None
    search = SplitSearch(sides) if sparse is None else SparseSplitSearch(sparse)

    def ask(target: int, rows: int) -> int:
        if isinstance(search, SparseSplitSearch):
            assert rows == game.everything
            return target if search.reaches(run, target) else target - 1
        return target if search.reaches(run, target, rows) else target - 1

    def witness(depth: int) -> MistakeTree:
        moves = search.tree(run, depth)
        assert moves is not None
        return deferred_tree(partial(_complete_tree, partial(_split_fork, game), moves))

    reached = search.probe(run) if isinstance(search, SplitSearch) and run.target is None else 0
    if reached:
        run.bound_below(game.value(reached), witness(reached) if run.wants_witness else None)
    _narrow(run, game, reached, search.limit, ask, witness)
    return ask


def _split_fork(game: Game, move: int, low: MistakeTree, high: MistakeTree) -> MistakeTree:
    below, number = dict(zip(game.moves[move], (low, high))), game.numbers[move]
    edges = {edge: below[side] for edge, (side, _) in enumerate(game.nodes[number])}
    return game.fork(number, edges)


def _complete_tree(
    fork: Callable[[int, MistakeTree, MistakeTree], MistakeTree], moves: np.ndarray
) -> MistakeTree:
    """The tree whose moves are listed level by level, with equal subtrees built once."""
    made: dict[tuple[int, int, int], MistakeTree] = {}
    trees = [LEAF] * (2 * len(moves) + 1)
    for at, move in reversed(list(enumerate(moves.tolist()))):
        low, high = trees[2 * at + 1], trees[2 * at + 2]
        if (key := (move, id(low), id(high))) not in made:
            made[key] = fork(move, low, high)
        trees[at] = made[key]
    return trees[0]


def _general_search(run: Run[Any], game: Game, most: int = HUGE) -> Ask:
    """``most`` is a bound on the score that is already proved."""
    if not game.moves:
        run.bound_above(0)
        return lambda target, rows: 0
    high, low, search = min(most, int(game.ceilings[-1])), int(game.floors[-1]), game.search()

    def ask(target: int, rows: int) -> int:
        return search.ask(run, target, rows) - HUGE

    def late_witness(score: int) -> MistakeTree | None:
        with suppress(Stop), Run[Any](run.name, LATE_SECONDS) as late:
            return _witness(late, game, search, score)
        return None

    score = _narrow(run, game, low, high, ask, lambda score: Later(partial(late_witness, score)))
    if run.wants_witness:
        run.witness = _witness(run, game, search, score)
    return ask


def _witness(run: Run[Any], game: Game, search: GameSearch, score: int) -> MistakeTree | None:
    """A tree that reaches the score, or None if it does not fit in memory."""
    best: dict[int, tuple[int, MistakeTree]] = {}
    room = settings.memory

    def grow(state: tuple[int, int]) -> Steps:
        nonlocal room
        rows, target = state
        if rows.bit_count() == 1 or (game.sign == TREE and target <= 0):
            return 0, LEAF
        if rows not in best or best[rows][0] < target:
            search.ask(run, target, rows)
            number, least, edges = game.numbers[search.move], HUGE, {}
            for edge, (side, weight) in enumerate(game.nodes[number]):
                if 0 != rows & side != rows:
                    gain = game.score_of[weight]
                    below, edges[edge] = yield rows & side, target - gain
                    least = min(least, gain + below)
            room -= 1000 + 100 * len(edges) + game.size // 4
            if room < 0:
                raise TooLarge
            best[rows] = least, game.fork(number, edges)
        return best[rows]

    with suppress(TooLarge):
        return trampoline(grow, (game.everything, score), memoised=False)[1]
    return None


def _potential(run: Run[Any], game: Game, ask: Ask, value: Any) -> Potential:
    """The strategy that holds the value: a side that keeps to the bound, for every node."""
    by_size = (tree_bound_by_size if game.sign == TREE else query_bound_by_size)(game.nodes)
    ceilings: dict[int, int] = {}
    listed: dict[int, int] = {}

    def known(rows: int) -> int:
        """The upper bound on the score that the checker will have."""
        if (size := rows.bit_count()) not in ceilings:
            ceilings[size] = math.ceil(by_size(size) / game.unit)
        return min(ceilings[size], listed.get(rows, HUGE))

    def hold(state: tuple[int, int, list[dict[int, int]]]) -> Steps:
        rows, most, moves = state
        run.tick()
        require_memory(len(listed) * (200 + game.size // 8), "the proof")
        if game.sign == TREE:
            moves = [move for move in moves if all(rows & side for side in move)]
        elif query_bound_by_progress(game.nodes, rows) >= game.value(most):
            moves = []
        else:
            moves = [move for move in moves if all(rows & ~side for side in move)]
        for move in ticking(moves):
            sides = [(rows & s, most - gain) for s, gain in move.items() if 0 != rows & s != rows]
            if all(known(part) > left for part, left in sides):
                sides.sort(key=lambda side: game.sign * side[0].bit_count())
                yield *next(side for side in sides if holds(*side)), moves
        listed[rows] = most

    def holds(rows: int, most: int) -> bool:
        if rows.bit_count() == 1 or (game.sign == TREE and most < 0):
            return most >= 0
        return ask(most + 1, rows) <= most

    score = int(value / game.unit)
    if known(game.everything) > score:
        trampoline(hold, (game.everything, score, game.moves), memoised=False)
    return Potential(tuple((rows, game.value(most)) for rows, most in listed.items()))
