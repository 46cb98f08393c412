"""A maximum independent set of a plain graph.

The graph is reduced by domination, and then searched by branch and bound with the colouring bound.
If that is slow and the sets are large, the search starts again with the Lagrangian bound, from the
best set so far. Each of the two searches is complete by itself.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...core.run import Run
from ...runtime.packed_sets import pack, unpack
from . import colouring_bound
from .branch_and_bound import BEST, TOP, BranchAndBound, WorkerState
from .graphs import reduction
from .lagrangian_search import LagrangianSearch

# The degeneracy order takes quadratic time in one call, so larger graphs are sorted by degree.
DEGENERACY_VERTICES = 4096

COLOURING_ROUNDS, LAGRANGIAN_SIZE = 3, 14
"""After so many rounds, a search for sets this large changes to the Lagrangian bound.

The linear relaxation costs far more per step, but its lead over a colouring grows with the set.
"""


SHORT_WORK = 1 << 17  # about what it costs, in Python, to set up a full search


class ShortSearch:
    """A few steps of the search on graphs of one size, as they are given.

    Most small graphs need no more, and so are spared the setting up of ``IndependentSetSearch``.
    """

    def __init__(self, size: int) -> None:
        self.worker = colouring_bound.new_worker(size, size + 3)
        self.whole = pack(np.array([[True], [False]]).repeat(size, axis=1))

    def attempt(self, conflicts: np.ndarray, floor: int) -> tuple[list[int], bool]:
        """The best set found above ``floor``, or []; and whether no set is larger than both."""
        worker, size = self.worker, len(conflicts)
        worker.stack[0], worker.frames[0] = self.whole, size
        worker.state[TOP], worker.state[BEST] = 1, floor
        colouring_bound.advance(conflicts, worker, SHORT_WORK)
        better = worker.state[BEST] > floor
        found = np.flatnonzero(unpack(worker.found, size)).tolist() if better else []
        return found, not worker.state[TOP]


class IndependentSetSearch(BranchAndBound):
    """A search of one graph, given as each vertex's packed neighbours, which include itself."""

    def __init__(self, run: Run[Any], conflicts: np.ndarray) -> None:
        reduced = reduction(run, conflicts)
        order = reduced.left
        self.bound = len(reduced.chosen)
        if len(order):
            left = np.zeros(len(conflicts), bool)
            left[order] = True
            degrees = np.bitwise_count(conflicts & pack(left)).sum(axis=1, dtype=np.int64)[order]
            if len(order) <= DEGENERACY_VERTICES:
                colouring_bound.degeneracy_order(conflicts, order, degrees)
            else:
                order = order[np.argsort(degrees, kind="stable")]
        super().__init__(run, conflicts, reduced, order)
        if len(order):
            self.bound += colouring_bound.colour(self.graph, self.new_worker(0), self.everything)

    def rounds(self, run: Run[Any], best: int) -> Iterator[list[int] | None]:
        forced, done = len(self.reduced.chosen), 0
        for members in super().rounds(run, best):
            yield members
            if members is None:
                done += 1
            else:
                best = len(members)
            if done >= COLOURING_ROUNDS and LAGRANGIAN_SIZE <= best < self.bound - forced:
                break
        else:
            return
        lagrangian = LagrangianSearch(run, np.arange(len(self.order)), self.graph)
        if lagrangian.bound <= best:
            return
        chosen = lagrangian.reduced.chosen
        for members in lagrangian.rounds(run, best - len(chosen)):
            self.bound = min(self.bound, forced + lagrangian.bound)
            yield None if members is None else self.order[chosen + members].tolist()

    def new_worker(self, levels: int) -> WorkerState:
        return colouring_bound.new_worker(len(self.order), levels)

    def advance(self, worker: WorkerState, budget: int) -> int:
        return int(colouring_bound.advance(self.graph, worker, budget))
