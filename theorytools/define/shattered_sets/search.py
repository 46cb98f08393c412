"""Shattered sets of splits: the search behind VC dimension and its relatives."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...core.config import settings
from ...core.run import Run
from ...runtime.parallel import side_by_side, slices
from ...solvers.automorphisms import NONE, Symmetries
from ...solvers.splits import Sides, without_repeats
from .kernels import CHOSEN, NO, OPEN, TASK, YES, Lane, advance, new_lane, smaller_sides

FIRST_BUDGET = 1 << 20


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
        self._numbers, sides = without_repeats(sides)
        self._distinct = sides
        self.limit = most_shattered(sides.size, smaller_sides(sides))
        self._symmetries = Symmetries(sides)

    def find(self, run: Run[Any], count: int) -> list[int] | None:
        """So many shattered splits, or None. They are the same for any number of threads."""
        if not 0 < count <= self.limit:
            return [] if count == 0 <= self.limit else None
        next_task = np.zeros(1, np.int64)
        lanes, started = [new_lane(self._distinct, count, self.boundary)], 1
        for budget in self._symmetries.trial(run, FIRST_BUDGET) if not self.boundary else ():
            if (answer := advance(lanes[0], next_task, NONE, budget)) != OPEN:
                return self._numbers[_chosen(lanes[0])].tolist() if answer == YES else None
        images = _in_order(self._symmetries.images, lanes[0])
        room = settings.memory // sum(array.nbytes for array in lanes[0])
        best: Lane | None = None
        with side_by_side() as each:
            for budget, threads in slices(run, 4 * FIRST_BUDGET):
                while best is None and started < min(threads, room):
                    lanes.append(new_lane(self._distinct, count, self.boundary))
                    started += 1
                answers = each(advance, [(lane, next_task, images, budget) for lane in lanes])
                for lane, answer in zip(lanes, answers):
                    if answer == YES and (best is None or lane.state[TASK] < best.state[TASK]):
                        best = lane
                # The set to return is the first in the fixed order, so earlier tasks must finish.
                lanes = [
                    lane
                    for lane, answer in zip(lanes, answers)
                    if answer == OPEN
                    and (
                        best is None or (run.wants_witness and lane.state[TASK] < best.state[TASK])
                    )
                ]
                if not lanes:
                    break
        return None if best is None else self._numbers[_chosen(best)].tolist()

    def find_all(self, run: Run[Any], count: int) -> Iterator[list[int]]:
        """Every set of so many shattered splits."""
        if not 0 < count <= self.limit:
            yield from [[]] * (count == 0 <= self.limit)
            return
        lane, next_task = new_lane(self.sides, count, self.boundary), np.zeros(1, np.int64)
        while (answer := advance(lane, next_task, NONE, 16 * FIRST_BUDGET)) != NO:
            if answer == YES:
                yield _chosen(lane)
            run.tick()


def _in_order(images: np.ndarray, lane: Lane) -> np.ndarray:
    """Where symmetries take the splits, in the numbering of a lane."""
    if not len(images):
        return NONE
    return np.argsort(lane.order)[images[:, 2 * lane.order] >> 1].astype(np.int32, order="C")


def _chosen(lane: Lane) -> list[int]:
    return sorted(lane.order[lane.frames[:, CHOSEN]].tolist())
