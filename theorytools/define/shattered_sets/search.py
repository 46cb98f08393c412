"""Shattered sets of splits: the search behind VC dimension and its relatives.

This runs ``kernels.advance``: on one thread at first, then with the table's symmetries, and then
on all threads, which divide the choices of a first split between them.
"""

from collections.abc import Callable, Iterator
from typing import Any, Protocol

import numpy as np

from ...core.run import Run
from ...runtime.status import NO, OPEN, YES
from ...solvers.splits import Sides, radius, without_repeats
from ...solvers.symmetry.sides import NONE, Symmetries
from ..backtracking import FIRST_BUDGET, first_solution
from .cells import CHOSEN, SetWorker, new_worker, smaller_sides
from .kernels import advance
from .subsets import remembering


def most_shattered(size: int, smaller: np.ndarray) -> int:
    """A bound from counting: each of k shattered splits has 2**(k - 1) rows on its smaller side."""
    limit = size.bit_length() - 1
    while limit > 0 and np.count_nonzero(smaller >> (limit - 1)) < limit:
        limit -= 1
    return limit


class SetSearch:
    """Finds splits that are *shattered*: every choice of one side of each has a row in common.

    With a ``boundary``, they must be shattered by the rows before it and by the rest as well.
    """

    def __init__(self, sides: Sides, boundary: int = 0) -> None:
        self.sides, self.boundary = sides, boundary
        self.size = sides.size
        # The kernel sees each split once. ``_numbers`` has the caller's number for it.
        self._numbers, sides = without_repeats(sides)
        self._distinct = sides
        by_counting = most_shattered(sides.size, smaller_sides(sides))
        self.limit = radius(sides, by_counting) if sides.size else -1
        self._symmetries = Symmetries(sides)

    def find(self, run: Run[Any], count: int) -> list[int] | None:
        """So many shattered splits, or None. They are the same for any number of threads."""
        if not 0 < count <= self.limit:
            return [] if count == 0 and self.size else None
        first, next_task = new_worker(self._distinct, count, self.boundary), np.zeros(1, np.int64)
        # A symmetry may take rows across the boundary, so with one there is no use for them.
        for budget in self._symmetries.trial(run, FIRST_BUDGET) if not self.boundary else ():
            if (answer := advance(first, next_task, NONE, budget)) != OPEN:
                return self._numbers[_chosen(first)].tolist() if answer == YES else None
        finder = self._find_on_threads(run, first, next_task, count)
        return None if finder is None else self._numbers[_chosen(finder)].tolist()

    def _find_on_threads(
        self, run: Run[Any], first: SetWorker, next_task: np.ndarray, count: int
    ) -> SetWorker | None:
        """Go on with the first worker's search. Returns the worker that holds a set, if any."""
        images = _in_order(self._symmetries.images, first)
        return first_solution(
            run,
            4 * FIRST_BUDGET,
            remembering(first),
            lambda: remembering(new_worker(self._distinct, count, self.boundary)),
            lambda worker, budget: advance(worker, next_task, images, budget),
        )

    def find_all(self, run: Run[Any], count: int) -> Iterator[list[int]]:
        """Every set of so many shattered splits."""
        if not 0 < count <= self.limit:
            if count == 0 and self.size:
                yield []
            return
        worker, next_task = new_worker(self.sides, count, self.boundary), np.zeros(1, np.int64)
        while (answer := advance(worker, next_task, NONE, 16 * FIRST_BUDGET)) != NO:
            if answer == YES:
                yield _chosen(worker)
            run.tick()


class Search(Protocol):
    """A search among ``size`` rows, which shatter at most ``limit`` splits or nodes."""

    size: int
    limit: int

    def find(self, run: Run[Any], count: int) -> list[int] | None: ...


def widen(run: Run[int], search: Search, describe: Callable[[list[int]], Any]) -> None:
    """Report the most splits that are shattered. ``describe`` makes a witness of their numbers."""
    run.bound_below(0 if search.size else -1, describe([]) if search.size else None)
    run.bound_above(search.limit)
    while not run.exact:
        run.tick()
        count = run.next_question()
        found = search.find(run, count)
        if found is None:
            run.bound_above(count - 1)
        else:
            run.bound_below(count, describe(found))


def _in_order(images: np.ndarray, worker: SetWorker) -> np.ndarray:
    """Where symmetries take the splits, in the numbering of a worker."""
    if not len(images):
        return NONE
    moved = images[:, 2 * worker.order] >> 1  # the split that each low side goes to
    return np.argsort(worker.order)[moved].astype(np.int32, order="C")


def _chosen(worker: SetWorker) -> list[int]:
    return sorted(worker.order[worker.frames[:, CHOSEN]].tolist())
