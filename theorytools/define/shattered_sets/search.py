"""Shattered sets of splits: the search behind VC dimension and its relatives.

This runs ``kernels.advance``: on one thread at first, then with the table's symmetries, and then
on all threads, which divide the choices of a first split between them.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, Protocol

import numpy as np

from ...core.run import Run
from ...runtime.status import NO, OPEN, YES
from ...solvers.splits import Sides, longest_pattern, radius, without_repeats
from ...solvers.symmetry.sides import NONE, Symmetries
from ..backtracking import FIRST_BUDGET, first_solution
from .cells import CHOSEN, MIRRORED, SetWorker, new_worker, smaller_sides
from .kernels import advance
from .subsets import remembering

FEWEST_SYMMETRIES = 3
"""A circle saves more than fewer permutations of the splits would, not counting the identity."""

PARTS = 3
"""The sets of five or more in a third of the splits are under 1% of all, so cost little to try."""


def most_shattered(size: int, smaller: np.ndarray) -> int:
    """A bound from counting: each of k shattered splits has 2**(k - 1) rows on its smaller side."""
    limit = size.bit_length() - 1
    while limit > 0 and np.count_nonzero(smaller >> (limit - 1)) < limit:
        limit -= 1
    return limit


def most_alternating(sides: Sides, most: int) -> int:
    """A bound from sign changes, or ``most`` >= 0 if that is less.

    Take a shattered set in the order of the table. Some row is on its sides low, high, low, ...,
    and another on high, low, high, .... The bound is tight for unions of intervals of a line.
    """
    highs = np.zeros((3, sides.splits), bool)
    highs[1] = True
    return longest_pattern(sides, highs[1:], longest_pattern(sides, highs[:2], most))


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
        self._smaller = smaller_sides(sides)
        by_counting = most_shattered(sides.size, self._smaller)
        self.limit = most_alternating(sides, radius(sides, by_counting)) if sides.size else -1
        self._symmetries = Symmetries(sides)
        self._moves, self._is_mirrored = NONE, False  # what ``_read_symmetries`` has found

    def find(self, run: Run[Any], count: int) -> list[int] | None:
        """So many shattered splits, or None. They are the same for any number of threads."""
        if not 0 < count <= self.limit:
            return [] if count == 0 and self.size else None
        on_circle = self._is_on_circle(count)
        first, next_task = self._worker(count), np.zeros(1, np.int64)
        # A symmetry may take rows across the boundary, so with one there is no use for them.
        for budget in self._symmetries.trial(run, FIRST_BUDGET) if not self.boundary else ():
            if (answer := advance(first, next_task, NONE, budget)) != OPEN:
                return self._numbers[_chosen(first)].tolist() if answer == YES else None
        self._read_symmetries()
        if on_circle != self._is_on_circle(count):
            first, next_task = self._worker(count), np.zeros(1, np.int64)
        finder = self._among_best_balanced(run, count) if self._is_on_circle(count) else None
        finder = finder or self._find_on_threads(run, first, next_task, count)
        return None if finder is None else self._numbers[_chosen(finder)].tolist()

    def _read_symmetries(self) -> None:
        """Find the distinct permutations of the splits, and whether one flips each in place."""
        images = self._symmetries.images
        if len(images):
            self._is_mirrored = bool((images == np.arange(images.shape[1]) ^ 1).all(axis=1).any())
            moves = images[:, ::2] >> 1  # the split that each low side goes to
            moves = moves[(moves != np.arange(moves.shape[1])).any(axis=1)]
            self._moves = np.array(list({move.tobytes(): move for move in moves}.values()))

    def _is_on_circle(self, count: int) -> bool:
        """Whether a circle is likely to be quicker than a line.

        It has fewer prefixes, but knows less about pairs. That pays if the search makes cells for
        sets of three splits: if it needs five, and three typical independent splits would pass.
        """
        if count < 5 or len(self._moves) >= FEWEST_SYMMETRIES:
            return False
        typical = int(self._smaller.sum()) / len(self._smaller) / self.size
        return self.size * typical**3 >= 1 << (count - 3)

    def _worker(self, count: int) -> SetWorker:
        return new_worker(self._distinct, count, self.boundary, self._is_on_circle(count), 1)

    def _among_best_balanced(self, run: Run[Any], count: int) -> SetWorker | None:
        """The worker that holds a set from the best balanced splits, if they have one.

        A set is likeliest there, and a line tries those first. A circle mixes them with the worst.
        """
        new = partial(new_worker, self._distinct, count, self.boundary, False, PARTS)
        next_task = np.zeros(1, np.int64)
        return first_solution(
            run,
            FIRST_BUDGET,
            new(),
            new,
            lambda worker, work: advance(worker, next_task, NONE, work),
        )

    def _find_on_threads(
        self, run: Run[Any], first: SetWorker, next_task: np.ndarray, count: int
    ) -> SetWorker | None:
        """Go on with the first worker's search. Returns the worker that holds a set, if any."""
        images = NONE if self._is_on_circle(count) else _in_order(self._moves, first)

        def prepared(worker: SetWorker) -> SetWorker:
            worker.state[MIRRORED] = self._is_mirrored
            return remembering(worker)

        return first_solution(
            run,
            4 * FIRST_BUDGET,
            prepared(first),
            lambda: prepared(self._worker(count)),
            lambda worker, budget: advance(worker, next_task, images, budget),
        )

    def find_all(self, run: Run[Any], count: int) -> Iterator[list[int]]:
        """Every set of so many shattered splits."""
        if not 0 < count <= self.limit:
            if count == 0 and self.size:
                yield []
            return
        # On a circle, a set may be found from two of its splits.
        worker = new_worker(self.sides, count, self.boundary, False, 1)
        next_task = np.zeros(1, np.int64)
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


def _in_order(moves: np.ndarray, worker: SetWorker) -> np.ndarray:
    """Where symmetries take the splits, in the numbering of a worker."""
    if not len(moves):
        return NONE
    places = np.zeros(moves.shape[1], np.int32)
    places[worker.order] = np.arange(len(worker.order))  # symmetries keep the sizes of sides
    return np.ascontiguousarray(places[moves[:, worker.order]])


def _chosen(worker: SetWorker) -> list[int]:
    return sorted(worker.order[worker.frames[:, CHOSEN]].tolist())
