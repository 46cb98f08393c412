"""Proper covers, as a minimum hitting set.

The centres are projections, so each requirement has a finite set of those that serve it, and a
cover is a set that hits them all. Two searches are each complete: that of ``solvers.hitting_set``,
whose steps are cheap, and that of ``set_cover``, whose bound is strong. They take turns with a
local search. Lower bounds also come from counting, from requirements whose sets are disjoint, and
from the fractional bound.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import count
from typing import Any

import numpy as np

from ...checkers.cover_numbers import (
    ConflictingRequirements,
    LowerProof,
    Requirement,
    WeightedRequirements,
)
from ...checkers.set_cover import NoSetCover
from ...core.config import require_memory, settings
from ...core.roots import Scale
from ...core.run import Run, Stop
from ...core.tree import Signs, Tree
from ...encodings.covering import maximal
from ...runtime.bitset import from_words, transposed
from ...runtime.packed_sets import pack, unpack
from ...runtime.status import NO, YES
from ...solvers.colouring.search import SLICE, large_clique
from ...solvers.hitting_set import branching, local_search
from ..paths import View
from .conflict_graph import size_in_question
from .fractional_bound import fractional_bound
from .set_cover import SetCoverSearch, SetSystem
from .set_cover_kernels import UNIT

# Easy instances are done before they would pay for a linear program.
SLICES_BEFORE_LP = 8
FIRST_WORK = 1 << 19  # of a slice; it doubles up to ``SLICE``

# A step of the Lagrangian search reads the whole table, and ``maximal`` compares all pairs of sets.
MOST_CELLS, MOST_SETS = 1 << 22, 2048


def projections(view: View, chosen: Iterable[int]) -> Iterator[Tree]:
    """The trees f(z) of these projections."""
    labels, nodes = view.F.labels, view.tree.to_nodes()
    for f in chosen:
        row = view.codes[f].tolist()
        yield Tree.from_nodes((labels[row[view.column[x]]], a, b) for x, a, b in nodes)


def proper_cover(
    run: Run[int], view: View, scale: Scale, p: int | float
) -> Callable[[], LowerProof | None]:
    """Report bounds, and return a function that proves the lower one."""
    names, near = _requirements(run, view, scale, p)
    most_served = int(np.bitwise_count(transposed(near)).sum(axis=1).max())
    counted = -(-len(near) // most_served)

    def by_counting() -> LowerProof:
        return WeightedRequirements(_named(view, names), (1,) * len(names))

    try:
        run.bound_below(counted)
        search = ProperSearch(run, view, names, near)
        while not run.exact:
            search.settle(size_in_question(run))
    except Stop:
        if run.certify and run.lower == counted:  # this proof needs no more search
            run.proof = by_counting()
        raise
    return by_counting if run.lower == counted > len(search.apart) else search.proof


def _named(view: View, names: list[tuple[int, Signs]]) -> tuple[Requirement, ...]:
    row = cache(lambda f: view.F.row(view.rows[f]))
    return tuple((row(f), signs) for f, signs in names)


class ProperSearch:
    """``near`` has for each requirement the packed set of the projections that can serve it."""

    def __init__(
        self, run: Run[int], view: View, names: list[tuple[int, Signs]], near: np.ndarray
    ) -> None:
        self.run, self.view = run, view
        self._searches: dict[int, SetCoverSearch] = {}
        self.report(_greedy(run, near, len(view)))
        kept = _least_rows(run, near)
        self.names, self.near = [names[d] for d in kept], near[kept]
        require_memory(len(kept) * (len(view) + len(kept)), f"comparing {len(kept)} requirements")
        graph = np.array([_disjoint(run, self.near, row) for row in self.near])
        self.apart = large_clique(graph, 1)
        run.bound_below(len(self.apart))

    def report(self, chosen: Sequence[int]) -> None:
        self.chosen, trees = list(chosen), []
        for tree in projections(self.view, chosen) if self.run.wants_witness else ():
            self.run.tick()
            trees.append(tree)
        self.run.bound_above(len(chosen), tuple(trees) if trees else None)

    def settle(self, size: int) -> None:
        """Find a cover of this size or less, or raise the lower bound above it."""
        run, shape, upper = self.run, (len(self.near), len(self.view)), self.run.upper
        require_memory(branching.search_bytes(*shape), "a search for a proper cover")
        search, local = branching.new_search(*shape), None
        search.edges[:] = self.near.T
        branching.begin(search, np.ones(len(self.near), bool), size)
        cells = shape[0] * shape[1]
        lagrangian = cells <= min(MOST_CELLS, settings.memory // 256) and shape[1] <= MOST_SETS
        for slices in count():
            run.tick()
            work = min(FIRST_WORK << min(slices, 32), SLICE)
            answer = branching.advance(search, work // 4)
            if answer == YES:
                return self.report(sorted(search.chosen[: search.state[branching.DEPTH]].tolist()))
            if answer == NO:
                return run.bound_below(size + 1)
            local = local or local_search.new_search(self.near, self.incidence, self.chosen[1:])
            if (
                local_search.advance(local, 1 + work // 16 // (sum(shape) + self.near.size // 4))
                == YES
            ):
                return self.report(sorted(local.chosen.tolist()))
            if lagrangian:
                self._ask(size, 2 * work)
            if slices == SLICES_BEFORE_LP and run.lower <= size:
                run.bound_below(self.fractional[0])
            # A share goes to the least open size, so that a timeout leaves a better lower bound.
            if lagrangian and slices >= SLICES_BEFORE_LP and run.lower < min(size, run.upper):
                self._ask(run.lower, work // 2)
            if run.lower > size or run.upper < upper:
                return

    def _ask(self, size: int, work: int) -> None:
        """Go on with the Lagrangian search for a cover of this size, and report its answer."""
        run = self.run
        self._searches = {k: s for k, s in self._searches.items() if run.lower <= k < run.upper}
        if size not in self._searches:
            self._searches[size] = SetCoverSearch(self.system, size)
        answer = self._searches[size].advance(work)
        if answer == YES:
            self.report(sorted(self.centres[j] for j in self._searches[size].cover))
        elif answer == NO:
            run.bound_below(size + 1)

    @cached_property
    def centres(self) -> list[int]:
        """A projection for each maximal set of requirements that one serves, in a proof's order."""
        having = {served: f for f, served in enumerate(self.serves)}
        return [having[served] for served in maximal(having)]

    @cached_property
    def system(self) -> SetSystem:
        require_memory(2 * len(self.near) * len(self.view), "a search for a proper cover")
        return SetSystem(self.run, unpack(self.near, len(self.view))[:, self.centres])

    @cached_property
    def incidence(self) -> np.ndarray:
        return transposed(self.near)[: len(self.view)]

    @cached_property
    def serves(self) -> list[int]:
        return list(map(from_words, self.incidence))

    @cached_property
    def fractional(self) -> tuple[int, list[int]]:
        return fractional_bound(
            self.run, [[([], served) for served in set(self.serves)]], len(self.near)
        )

    def proof(self) -> LowerProof | None:
        size, requirements = self.run.lower, _named(self.view, self.names)
        if size == len(self.apart):
            return ConflictingRequirements(tuple(requirements[d] for d in self.apart))
        if size == self.fractional[0]:
            weighted = [
                (d, weight) for d, weight in zip(requirements, self.fractional[1]) if weight
            ]
            return WeightedRequirements(*zip(*weighted))
        return NoSetCover(requirements, size - 1, UNIT, *self.system.refutation(size - 1))


def _requirements(
    run: Run[Any], view: View, scale: Scale, p: int | float
) -> tuple[list[tuple[int, Signs]], np.ndarray]:
    """A projection and a path for each distinct set of near projections, and those sets."""
    found: dict[bytes, tuple[int, Signs]] = {}
    for signs, columns in view.distinct_paths(run, p):
        run.tick()
        for f, row in enumerate(view.near(run, columns, scale, p)):
            found.setdefault(row.tobytes(), (f, signs))
        require_memory(len(found) * (200 + len(view) // 4), "the requirements on a proper cover")
    return list(found.values()), np.frombuffer(b"".join(found), np.uint64).reshape(len(found), -1)


def _least_rows(run: Run[Any], near: np.ndarray) -> list[int]:
    """The sets that hold no other. Whatever hits those hits all."""
    left, kept = np.argsort(np.bitwise_count(near).sum(axis=1), kind="stable"), []
    while len(left):
        run.tick()
        kept.append(int(left[0]))
        left = left[(near[left[0]] & ~near[left]).any(axis=1)]
    return kept


def _disjoint(run: Run[Any], near: np.ndarray, row: np.ndarray) -> np.ndarray:
    run.tick()
    return pack(~(near & row).any(axis=1))


def _greedy(run: Run[Any], near: np.ndarray, size: int) -> list[int]:
    """Take the projection that serves the most weight. Hard-to-serve requirements weigh more."""
    weights = (1 << 20) // np.bitwise_count(near).sum(axis=1, dtype=np.int64) + 1
    step = 1 + SLICE // size

    def total(requirements: np.ndarray) -> Any:
        sums = 0
        for start in range(0, len(requirements), step):
            run.tick()
            block = requirements[start : start + step]
            sums += np.einsum("d,df->f", weights[block], unpack(near[block], size))
        return sums

    left, chosen = np.arange(len(near)), []
    scores = total(left)
    while len(left):
        f = int(scores.argmax())
        chosen.append(f)
        served = (near[left, f >> 6] >> np.uint64(f & 63) & np.uint64(1)).astype(bool)
        scores, left = scores - total(left[served]), left[~served]
    return sorted(chosen)
