"""A maximum independent set of options, where each option has an owner and blocks some owners.

An option blocks its own owner, and two options are adjacent if either blocks the other's owner. In
a weak packing an owner is a function, its options are the paths, and an option blocks the functions
that are close to the owner on that path. A plain graph is the case of one option for each owner.

This module builds the graph, reduces it by domination, solves its connected components apart, and
writes proofs. The search is in ``lagrangian_branching``, and its bound in ``lagrangian_bound``.
"""

from collections.abc import Iterator
from itertools import chain, pairwise
from typing import Any

import numpy as np

from ...core.config import require_memory
from ...core.run import Run
from ...runtime.bitset import ZERO, transposed
from ...runtime.jit import hot
from ...runtime.packed_sets import gathered, stretches
from . import lagrangian_branching
from .branch_and_bound import BEST, BOTTOM, SLICE, TOP, BranchAndBound, WorkerState
from .graphs import components, reduction
from .lagrangian_bound import OptionGraph, pool_parts

Multipliers = tuple[tuple[int, tuple[int, ...]], ...]
"""Pairs of a multiplier, in UNITs, and its clique of options."""


@hot
def _within(small: np.ndarray, large: np.ndarray) -> bool:
    outside = ZERO
    for word in range(len(small)):
        outside |= small[word] & ~large[word]
    return not outside


@hot
def _mark_minimal(
    blocks: np.ndarray, owners: np.ndarray, kept: np.ndarray, room: np.ndarray
) -> None:
    """Set ``kept[owner, kind]`` for the first copy of each set that is minimal under inclusion."""
    for owner in owners:
        count = 0
        for new in range(len(blocks)):
            for place in range(count):
                if _within(blocks[room[place], owner], blocks[new, owner]):
                    break
            else:
                before, count = count, 0
                for place in range(before):
                    room[count] = room[place]
                    count += not _within(blocks[new, owner], blocks[room[place], owner])
                room[count] = new
                count += 1
        for place in range(count):
            kept[owner, room[place]] = True


def undominated_options(run: Run[Any], blocks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The owner and kind of each minimal set among an owner's ``blocks[kind, owner]``.

    An option that blocks all that another of its owner does can be replaced by that other.
    """
    kinds, owners, words = blocks.shape
    kept, room = np.zeros((owners, kinds), bool), np.empty(kinds, np.int64)
    for stretch in stretches(run, owners, kinds * kinds * words // 4):
        _mark_minimal(blocks, np.arange(owners)[stretch], kept, room)
    owner, kind = kept.nonzero()
    return owner, kind


class LagrangianSearch(BranchAndBound):
    """A search of the options with these owners, in rising order, and packed blocked owners."""

    tabu_first = True
    first_slice = SLICE // 4  # a step is slow, so a search of a few slices is worth sharing

    def __init__(self, run: Run[Any], owner: np.ndarray, blocked: np.ndarray) -> None:
        size, width = len(owner), 64 * blocked.shape[1]
        require_memory(size * (2 * size + width) // 4, f"the conflicts among {size} options")
        conflicts = gathered(run, blocked, np.arange(size), owner)
        blockers = transposed(blocked)
        for stretch in stretches(run, size, size // 8):
            conflicts[stretch] |= blockers[owner[stretch]]
        reduced = reduction(run, conflicts)
        super().__init__(run, conflicts, reduced, reduced.left)
        self._owner, self._blocked = owner[reduced.left], blocked[reduced.left]
        self.owners, numbers = np.unique(self._owner, return_inverse=True)
        starts = np.searchsorted(numbers, np.arange(len(self.owners) + 1))
        self.problem = OptionGraph(self.graph, numbers, starts)
        self.bound = len(reduced.chosen) + len(self.owners)

    def rounds(self, run: Run[Any], best: int) -> Iterator[list[int] | None]:
        """A search that one round does not finish goes on in each connected part by itself."""
        forced, parts = len(self.reduced.chosen), None
        for members in super().rounds(run, best):
            yield members
            if members is not None:
                best = len(members)
            elif parts is None and self.bound > forced + best:
                parts = components(run, self.graph)
                if len(parts) > 1:
                    yield from self._by_parts(run, parts, best)
                    return

    def _by_parts(
        self, run: Run[Any], parts: list[np.ndarray], best: int
    ) -> Iterator[list[int] | None]:
        """The maximum is the sum of the maxima of the components, and so is the upper bound."""
        forced = len(self.reduced.chosen)
        searches = [LagrangianSearch(run, self._owner[part], self._blocked[part]) for part in parts]
        found = [part[search.quick()] for part, search in zip(parts, searches)]
        size, most = sum(map(len, found)), sum(search.bound for search in searches)
        for number, (part, search) in enumerate(zip(parts, searches)):
            chosen, others = search.reduced.chosen, most - search.bound
            # A set of this part matters only if, with the most that the others give, it is better.
            floor = max(len(found[number]), best - others)
            steps = search.rounds(run, floor - len(chosen)) if search.bound > floor else ()
            for members in chain([None], steps):
                if members is not None:
                    size += len(chosen + members) - len(found[number])
                    found[number] = part[chosen + members]
                if size > best:
                    best = size
                    yield self.order[np.concatenate(found)].tolist()
                most = others + max(floor, search.bound)
                self.bound = min(self.bound, forced + max(most, best))
                yield None
                if self.bound == forced + best:
                    return

    def new_worker(self, levels: int) -> WorkerState:
        return lagrangian_branching.new_worker(len(self.order), levels)

    def first_worker(self, most: int) -> WorkerState:
        worker = super().first_worker(most)
        lagrangian_branching.start(self.problem, worker)
        return worker

    def advance(self, worker: WorkerState, budget: int) -> int:
        return int(lagrangian_branching.advance(self.problem, worker, budget))

    def steps(self, run: Run[Any], bound: int) -> Iterator[tuple[Multipliers, int | None]]:
        """The search that finds nothing above ``bound``, after the reduction.

        Each step has its cliques of options with their multipliers, and the owner to split on.
        """
        if len(self.reduced.chosen) + len(self.owners) <= bound:
            yield (), None
            return
        worker = self.first_worker(len(self.owners))
        worker.state[BEST] = best = bound - len(self.reduced.chosen)
        while worker.state[TOP] > worker.state[BOTTOM]:
            run.tick()
            row = worker.warm_starts[(worker.state[TOP] - 1) % len(worker.warm_starts)]
            owner = self.advance(worker, 0)
            if worker.state[BEST] > best:
                raise RuntimeError(f"a bug in {run.name}: its bound of {bound} is false")
            pool = pool_parts(row, len(self.order))
            ends = pool.ends[: pool.cliques[0] + 1].tolist()
            members = self.order[pool.members[: ends[-1]]].tolist()
            spans = zip(pool.multipliers[: len(ends) - 1].tolist(), pairwise(ends))
            cliques = tuple((y, tuple(members[a:b])) for y, (a, b) in spans if y)
            yield cliques, int(self.owners[owner]) if owner >= 0 else None
