"""A maximum independent set of options, where each option has an owner and blocks some owners.

An option blocks its own owner, and two options are adjacent if either blocks the other's owner. In
a weak packing an owner is a function, its options are the paths, and an option blocks the functions
that are close to the owner on that path. A plain graph is the case of one option for each owner.

This module builds the graph, reduces it by domination, solves its connected components apart, and
writes proofs. The search is in ``lagrangian_branching``, and its bound in ``lagrangian_bound``.
A symmetric graph may also be bounded from a few of its blocks; see ``symmetric_graphs``.
"""

from collections.abc import Iterator
from itertools import chain, pairwise
from typing import Any

import numpy as np

from ...core.config import require_memory
from ...core.run import Run
from ...encodings.branching_proofs import (
    BlockProof,
    LagrangianProof,
    Multipliers,
    bound_from_blocks,
)
from ...runtime.bitset import ZERO, transposed
from ...runtime.jit import hot
from ...runtime.packed_sets import gathered, stretches
from . import lagrangian_branching
from .branch_and_bound import BEST, BOTTOM, SLICE, TOP, WORK, BranchAndBound, WorkerState
from .graphs import components, reduction
from .lagrangian_bound import UNIT, OptionGraph, pool_parts

STEPS_BEFORE_PARTS = 64  # a proof of a graph that is not connected then treats each component apart

Parts = list[tuple[tuple[int, ...], int, "LagrangianSearch"]]
"""Choices of blocks, each with a bound on an independent set of their union, and its search."""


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
        forced, parts, tried = len(self.reduced.chosen), None, None
        for members in super().rounds(run, best):
            yield members
            if members is not None:
                best = len(members)
            elif parts is None and self.bound > forced + best:
                parts = components(run, self.graph)
                if len(parts) > 1:
                    yield from self._by_parts(run, parts, best)
                    return
            elif self.symmetry is not None and tried != best and self.bound > forced + best:
                tried = best
                if self._bounded_by_blocks(run, best):
                    self.bound = forced + best
                    yield None
                    return

    def _among(self, run: Run[Any], options: np.ndarray) -> "LagrangianSearch":
        return LagrangianSearch(run, self._owner[options], self._blocked[options])

    def _bounded_by_blocks(self, run: Run[Any], best: int) -> Parts:
        """Bounds on the unions of j blocks that leave no set above ``best``, or else nothing."""
        assert self.symmetry is not None
        if best < 1:
            return []
        blocks = self.symmetry.blocks
        count = int(blocks.max()) + 1
        for j in range(1, count // 2 + 1):
            most = max(c for c in range(best + 1) if bound_from_blocks(count, j, c) <= best)
            # The search of each union is exact, so it is begun only if tabu search beats none.
            parts: Parts = []
            for choice in self.symmetry.choices(j):
                parts.append((choice, most, self._among(run, np.isin(blocks, choice))))
                if len(parts[-1][2].quick()) > most:
                    break
            else:
                if parts and all(part.largest(run, most, most + 1) is None for *_, part in parts):
                    return parts
        return []

    def _by_parts(
        self, run: Run[Any], parts: list[np.ndarray], best: int
    ) -> Iterator[list[int] | None]:
        """The maximum is the sum of the maxima of the components, and so is the upper bound."""
        forced = len(self.reduced.chosen)
        searches = [self._among(run, part) for part in parts]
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
        # Each level of the stack requires one more owner. Propagation may not see that they are
        # too many for any independent set, so the depth is not bounded by ``most``.
        worker = super().first_worker(len(self.owners))
        worker.frames[0, 0] = most
        lagrangian_branching.start(self.problem, worker)
        cases = worker.state[TOP]
        worker.warm_starts[1:cases], worker.frames[1:cases] = (
            worker.warm_starts[0],
            worker.frames[0],
        )
        return worker

    def advance(self, worker: WorkerState, budget: int) -> int:
        return int(lagrangian_branching.advance(self.problem, worker, budget))

    def proof(self, run: Run[Any], bound: int) -> LagrangianProof:
        """The evidence that no independent set is larger than ``bound``, which must be true.

        As in the search, components and symmetry are used only if the first steps do not finish.
        """
        trail, best = tuple(self.reduced.trail), bound - len(self.reduced.chosen)
        if len(self.owners) <= best:
            return LagrangianProof(trail, UNIT, (((), None),))
        steps, size, whole = [], 0, None
        pending = self._steps(run, bound)
        while (step := next(pending, None)) is not None:
            steps.append(step[:2])
            size += sum(150 + 40 * len(clique) for _, clique in step[0])
            require_memory(size, "this proof")
            if len(steps) == STEPS_BEFORE_PARTS and len(parts := components(run, self.graph)) > 1:
                searches = [self._among(run, part) for part in parts]
                maxima = [len(search.largest(run) or ()) for search in searches]
                whole = _block_proof(
                    run, parts, (), [((i,), *pair) for i, pair in enumerate(zip(maxima, searches))]
                )
            elif self.finds_symmetry(run, step[2]):
                assert self.symmetry is not None
                if unions := self._bounded_by_blocks(run, best):
                    blocks = self.symmetry.blocks
                    parts = [np.flatnonzero(blocks == i) for i in range(blocks.max() + 1)]
                    whole = _block_proof(
                        run, parts, self.symmetry.group.permutations(len(blocks)), unions
                    )
                steps, size, pending = [], 0, self._steps(run, bound)
            if whole is not None:
                return LagrangianProof(trail, UNIT, (), blocks=whole)
        orbital = () if self.symmetry is None else self.symmetry.branching[1]
        return LagrangianProof(trail, UNIT, tuple(steps), orbital)

    def _steps(self, run: Run[Any], bound: int) -> Iterator[tuple[Multipliers, int | None, int]]:
        """The search that finds nothing above ``bound``, after the reduction.

        Each step has its cliques with their multipliers, the owner to split on, and its work.
        """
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
            yield cliques, int(self.owners[owner]) if owner >= 0 else None, int(worker.state[WORK])


def _block_proof(
    run: Run[Any], blocks: list[np.ndarray], generators: tuple[tuple[int, ...], ...], parts: Parts
) -> BlockProof:
    cases = tuple((choice, most, search.proof(run, most)) for choice, most, search in parts)
    return BlockProof(tuple(tuple(block.tolist()) for block in blocks), generators, cases)
