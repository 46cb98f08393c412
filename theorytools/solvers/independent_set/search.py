"""Maximum cliques, sought as largest sets of vertices of which no two conflict."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...core.run import Run
from . import colouring_bound
from .branch_and_bound import Branching, Lane
from .graphs import pack, reduction
from .lagrangian_search import ChoiceSearch

CAREFUL_ORDER = 4096

PATIENCE, LARGE = 3, 14
"""After so many rounds, a search for cliques this large goes on with prices in place of colours.

The linear relaxation costs far more per step, but its lead over a colouring grows with the clique.
"""


class CliqueSearch(Branching):
    """A search of one graph, given as each vertex's packed conflicts, which include itself."""

    def __init__(self, run: Run[Any], conflicts: np.ndarray) -> None:
        reduced = reduction(run, conflicts)
        order = reduced.left
        self.bound = len(reduced.chosen)
        if len(order):
            left = np.zeros(len(conflicts), bool)
            left[order] = True
            degrees = np.bitwise_count(conflicts & pack(left)).sum(axis=1, dtype=np.int64)[order]
            if len(order) <= CAREFUL_ORDER:
                colouring_bound.degeneracy_order(conflicts, order, degrees)
            else:
                order = order[np.argsort(degrees, kind="stable")]
        super().__init__(run, conflicts, reduced, order)
        if len(order):
            self.bound += colouring_bound.colour(self.graph, self.new_lane(0), self.everything)

    def rounds(self, run: Run[Any], best: int) -> Iterator[list[int] | None]:
        forced, done = len(self.reduced.chosen), 0
        for members in super().rounds(run, best):
            yield members
            best, done = (best, done + 1) if members is None else (len(members), done)
            if done >= PATIENCE and LARGE <= best < self.bound - forced:
                break
        else:
            return
        priced = ChoiceSearch(run, np.arange(len(self.order)), self.graph)
        chosen = priced.reduced.chosen
        for members in priced.rounds(run, best - len(chosen)) if priced.bound > best else ():
            self.bound = min(self.bound, forced + priced.bound)
            yield None if members is None else self.order[chosen + members].tolist()

    def new_lane(self, levels: int) -> Lane:
        return colouring_bound.new_lane(len(self.order), levels)

    def advance(self, lane: Lane, budget: int) -> int:
        return int(colouring_bound.advance(self.graph, lane, budget))
