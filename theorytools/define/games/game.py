"""A table in the form that the searches take: useful nodes only, each once, with whole weights."""

import math
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cached_property

import numpy as np

from ...checkers.defined_games import multiplicity
from ...checkers.definitions import WeightedNode
from ...core.errors import TooLarge
from ...core.mistake_tree import MistakeTree
from ...core.numbers import Rational, common_denominator, lowest
from ...core.run import ticking
from ...runtime.bitset import from_words, transposed
from ...runtime.hashing import EMPTY, slots_for
from ...solvers.literals import Literals
from ...solvers.splits import Sides, require_room
from ...solvers.subclass_games.search import GameSearch
from ...solvers.subclass_games.stack import GameStack, column_stack
from ..tables import Table, as_words
from .kernels import (
    HUGE,
    ORDER_UNIT,
    TREE,
    Rules,
    advance,
    ceilings_by_size,
    inseparable_from,
    star_around,
)

STAR_WORK = 1 << 24
"""The word operations for ``Game.star``. In a larger table it tries only some of the centres."""

MOST_PAIRED = 1 << 11
"""With more rows than this, comparing every pair costs more than hashing them first."""

Fork = Callable[[int, dict[int, MistakeTree]], MistakeTree]
"""Makes a fork of a witness, from the number of a node and the subtree for each of its sides."""


def weighted(table: Table) -> list[WeightedNode]:
    """Each side as its set of functions, with its weight."""
    members, nodes = table.members, ticking(zip(table.nodes, table.weights))
    return [[(members[side], w) for side, w in zip(node, weights)] for node, weights in nodes]


class Game:
    """Scores are as in ``kernels``, and a score of 1 stands for the value ``unit``.

    Move i is the node ``numbers[i]`` of the table. ``moves[i]`` maps the set of rows on each of its
    sides to that side's score. ``move_of`` has the move of each useful node. The searches need the
    value to be finite.
    """

    def __init__(
        self, sign: int, size: int, nodes: list[WeightedNode], fork: Fork = MistakeTree
    ) -> None:
        self.sign, self.size, self.nodes, self.fork = sign, size, nodes, fork
        self.everything = (1 << size) - 1
        useful = {n: node for n, node in enumerate(ticking(nodes)) if self._is_useful(node)}
        weights = list({weight for node in useful.values() for _, weight in node})
        numerators, denominator = common_denominator(weights)
        divisor = math.gcd(*numerators) or 1
        self.unit = sign * Fraction(divisor, denominator)
        self.score_of = {w: sign * (top // divisor) for w, top in zip(weights, numerators)}
        self.heaviest = max(map(abs, self.score_of.values()), default=0)
        self.lightest = min(map(abs, self.score_of.values()), default=0)
        distinct: dict[frozenset[tuple[int, int]], int] = {}
        self.numbers: list[int] = []
        self.moves: list[dict[int, int]] = []
        self.move_of: dict[int, int] = {}
        for number, node in ticking(useful.items()):
            move: dict[int, int] = {}
            for side, weight in node:
                if side:
                    move[side] = min(move.get(side, math.inf), self.score_of[weight])  # type: ignore
            self.move_of[number] = distinct.setdefault(frozenset(move.items()), len(distinct))
            if len(distinct) > len(self.moves):
                self.numbers.append(number)
                self.moves.append(move)

    def _is_useful(self, node: WeightedNode) -> bool:
        """Below a side of weight 0 is a tree that does as well without the node."""
        if self.sign == TREE:
            return all(side and weight for side, weight in node)
        return all(side != self.everything for side, _ in node)

    def value(self, score: int) -> Rational:
        return lowest(score * self.unit)

    # The search for two disjoint sides of one weight.

    @property
    def is_splits(self) -> bool:
        if self.sign != TREE or self.heaviest != 1:
            return False
        return all(len(move) == 2 and not int.__and__(*move) for move in self.moves)

    def splits(self) -> Sides:
        """The first side of each move is the low one."""
        require_room(self.size, len(self.moves), halves=False)
        low, high = zip(*self.moves)
        words = as_words(low, self.size)
        halves = all(a | b == self.everything for a, b in zip(low, high))
        if halves:
            rows = transposed(words)[: self.size]
            halves = bool(np.count_nonzero(slots_for(rows) != EMPTY) == self.size)
        if not halves:
            words = np.vstack((words, as_words(high, self.size)))
        return Sides(words.T.flatten(), self.size, len(self.moves), halves)

    # The general search.

    @cached_property
    def _arrays(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The words of each distinct side, where each move's edges start, and each edge's side.

        Side 0 is on no edge. It is one that would make a move unusable in every position.
        """
        number = {0 if self.sign == TREE else self.everything: 0}
        sides = [number.setdefault(s, len(number)) for move in ticking(self.moves) for s in move]
        starts = np.cumsum([0, *map(len, self.moves)], dtype=np.int64)
        return as_words(number, self.size), starts, np.array(sides, np.int64)

    def inseparable_pair(self) -> int:
        """Two rows that share a side of every node, as a set, or else 0."""
        rows: Iterable[int] = range(self.size)
        if self.size > MOST_PAIRED:
            # Such rows are on the same side of each node whose sides are disjoint. So of the rows
            # that are alike at those nodes, the first has no earlier partner.
            disjoint = (move for move in ticking(self.moves) if multiplicity(move) == 1)
            sides = as_words({0}.union(*disjoint), self.size)
            rows = np.setdiff1d(np.arange(self.size), slots_for(transposed(sides))).tolist()
        for row in ticking(rows):
            if (other := inseparable_from(row, *self._arrays)) >= 0:
                return 1 << row | 1 << other
        return 0

    def star(self) -> int:
        """A set of rows in which each query has an answer that drops at most one.

        So it takes a query for each row but one, which search would take long to prove.
        """
        words, starts, sides = self._arrays
        stride = 1 + self.size * (len(sides) + len(starts) * words.shape[1]) // STAR_WORK
        stars = (
            (from_words(star_around(row, words, starts, sides)) & self.everything) | 1 << row
            for row in ticking(range(0, self.size, stride))
        )
        return max(stars, key=int.bit_count)

    @cached_property
    def ceilings(self) -> np.ndarray:
        if self.heaviest * (self.size + 1) >= HUGE // 2:
            raise TooLarge(
                f"the largest weight is a number of {self.heaviest.bit_length()} bits times the "
                "greatest common divisor of the weights, too many for this class; round them"
            )
        kinds: dict[tuple[int, int], int] = {}
        for move in ticking(self.moves):
            kind = multiplicity(move) if self.sign == TREE else 1, len(move)
            kinds[kind] = max(kinds.get(kind, -HUGE), *move.values())
        rows = np.array([(*kind, score) for kind, score in kinds.items()], np.int64)
        return ceilings_by_size(self.sign, self.size, rows.reshape(-1, 3))

    @property
    def floors(self) -> np.ndarray:
        """A tree may stop at once. Some query always drops a row."""
        return (np.arange(self.size + 1) - 1).clip(0) * (0 if self.sign == TREE else -self.heaviest)

    @property
    def literals(self) -> Literals:
        words, starts, _ = self._arrays
        unused = np.zeros(len(words), np.int64)
        return Literals(words.T.flatten(), self.size, starts, unused, unused)

    @property
    def most_moves(self) -> int:
        """Each move drops a row, makes one more side full, and in a tree lowers the target."""
        most = min(self.size, len(self._arrays[0]))
        return min(most, int(self.ceilings[-1]) // self.lightest + 1) if self.sign == TREE else most

    def start(self, sets: Literals, levels: int) -> tuple[GameStack, Rules]:
        weights = np.array([score for move in self.moves for score in move.values()], np.int64)
        logs = np.log2(np.arange(self.size + 1).clip(1))
        by_side = levels, len(sets.columns)
        return column_stack(sets, levels), Rules(
            self.sign,
            self.sign * self.lightest,
            self._arrays[2],
            weights,
            (ORDER_UNIT * (weights / max(1, self.heaviest))).astype(np.int64),
            (ORDER_UNIT * self.sign * logs).astype(np.int64),
            self.floors,
            self.ceilings,
            np.empty((levels, 3), np.int64),
            np.empty(by_side, np.int64),
            np.empty(by_side, np.int64),
        )

    def search(self) -> GameSearch:
        sets = self.literals
        return GameSearch(self.start, advance, sets, self.most_moves, 16 * len(sets.columns))
