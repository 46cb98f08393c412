"""Trees of splits: the search behind Littlestone dimension and its relatives."""

from typing import Any

import numpy as np

from ...core.config import settings
from ...core.run import Run
from ...runtime.bitset import to_words
from ...runtime.memo import grown, new_table
from ...runtime.parallel import side_by_side, slices
from ...solvers.automorphisms import Symmetries
from ...solvers.splits import Sides, without_repeats
from .kernels import advance
from .stack import NO, OPEN, SHARED, YES, Lane, begin, new_lane

FIRST_BUDGET = 1 << 18


class SplitSearch:
    """Answers questions about one table of sides, and keeps what it learns between them.

    A set of rows *reaches* depth 0 if it is not empty, and depth d if both sides of some split
    reach d - 1 within it. ``run`` gives the deadline.
    """

    def __init__(self, sides: Sides) -> None:
        self.sides, self.size = sides, sides.size
        self._numbers, sides = without_repeats(sides)
        self._distinct = sides
        # The leaves of a tree have different rows, and no split occurs twice on a branch.
        self.limit = min(sides.size.bit_length() - 1, sides.splits)
        self.words = (sides.size + 63) // 64
        self.everything = (1 << sides.size) - 1
        self._memo = new_table(256, (2 * sides.splits + 63) // 64)
        self._symmetries = Symmetries(sides)
        self._lanes: dict[tuple[int, bool], Lane] = {}

    def reaches(self, run: Run[Any], depth: int, rows: int | None = None) -> bool:
        """Whether ``rows``, a bitset that is an intersection of sides, reaches ``depth``."""
        return self._ask(run, depth, rows, records=False)

    def tree(self, run: Run[Any], depth: int, rows: int | None = None) -> np.ndarray | None:
        """The split at each node of a tree of that depth, level by level, or None.

        It is the same tree for any memo and any number of threads.
        """
        # Threads share a search best when none has to keep to the order, so that comes second.
        if not self.reaches(run, depth, rows):
            return None
        self._ask(run, depth, rows, records=True)
        return self._numbers[self._lane(0, True).tree[1 : 1 << depth]]

    def _lane(self, number: int, records: bool) -> Lane:
        if (number, records) not in self._lanes:
            self._lanes[number, records] = new_lane(self._distinct, records)
        return self._lanes[number, records]

    def _ask(self, run: Run[Any], depth: int, rows: int | None, records: bool) -> bool:
        if depth > self.limit:
            return False
        mask = to_words(self.everything if rows is None else rows, self.words)
        lanes = [self._lane(0, records)]
        begin(lanes[0], self._distinct, mask, depth)
        for budget in self._symmetries.trial(run, FIRST_BUDGET):
            answers = [advance(lanes[0], self._memo, self._symmetries.images, budget)]
            if answers[0] != OPEN:
                run.tick()
                return bool(answers[0] == YES)
            self._memo = grown(self._memo)
        images = self._symmetries.images
        room = max(1, settings.memory // 2 // sum(array.nbytes for array in lanes[0]))
        with side_by_side() as each:
            for budget, count in slices(run, 4 * FIRST_BUDGET):
                self._memo = grown(self._memo)
                while len(lanes) < min(count, room) and YES not in answers:
                    lanes.append(self._lane(len(lanes), False))
                    begin(lanes[-1], self._distinct, mask, depth)
                for lane in lanes:
                    lane.state[SHARED] = len(lanes) > 1
                found = each(advance, [(lane, self._memo, images, budget) for lane in lanes])
                if NO in found or YES in found[: 1 if records else None]:
                    return YES in found
                if YES in found:  # only the recording lane has anything left to do
                    answers, lanes = found, lanes[:1]
        raise AssertionError("slices never end")
