"""Trees of splits: the search behind Littlestone dimension and its relatives.

This runs ``kernels.advance``: on one thread at first, then with the table's symmetries, and then
on all threads. If many rows are alike, it first asks the two small tables of ``colouring.py``.
"""

from typing import Any

import numpy as np

from ...core.run import Run
from ...runtime.bitset import to_words
from ...runtime.memo import grown, new_table
from ...runtime.parallel import work_together
from ...runtime.status import NO, OPEN, YES
from ...solvers.splits import Sides, radius, without_repeats
from ...solvers.symmetry.sides import Symmetries
from .colouring import bounding_tables
from .kernels import advance
from .stack import RECORDS, SHARED, TreeWorker, begin, new_worker

FIRST_BUDGET = 1 << 18
"""Word operations: enough for a small question to end before any thread starts."""

MOST_BRIEF = 1 << 24  # word operations for a question of ``probe``: about a millisecond
STRIDE = 3  # the trees on the way then add a seventh to the cost of the last


class SplitSearch:
    """Answers questions about one table of sides, and keeps what it learns between them.

    A set of rows *reaches* depth 0 if it is not empty, and depth d if both sides of some split
    reach d - 1 within it. ``run`` gives the deadline.
    """

    def __init__(self, sides: Sides, colours: bool = True) -> None:
        self.sides, self.size = sides, sides.size
        # The kernel sees each split once. ``_numbers`` has the caller's number for it.
        self._numbers, sides = without_repeats(sides)
        self._distinct = sides
        # The leaves of a tree have different rows.
        self.limit = radius(sides, sides.size.bit_length() - 1) if sides.size else -1
        self.words = (sides.size + 63) // 64
        self.everything = (1 << sides.size) - 1
        self._all_rows = to_words(self.everything, self.words)
        self._memo = new_table(256, (2 * sides.splits + 63) // 64)
        self._symmetries = Symmetries(sides)
        self._workers: dict[tuple[int, bool], TreeWorker] = {}
        self._trees: dict[int, np.ndarray] = {}  # those that ``probe`` recorded, by depth
        # Whatever all the rows of ``_firsts`` reach, all of ours do, and then all of ``_merged``.
        self._firsts = self._merged = None
        if colours and (tables := bounding_tables(sides)):
            self._firsts, self._merged = (SplitSearch(table, colours=False) for table in tables)
            self.limit = min(self.limit, self._merged.limit)

    def reaches(self, run: Run[Any], depth: int, rows: int | None = None) -> bool:
        """Whether ``rows``, a bitset that is an intersection of sides, reaches ``depth``."""
        return self._ask(run, depth, rows, records=False)

    def tree(self, run: Run[Any], depth: int, rows: int | None = None) -> np.ndarray | None:
        """The split at each node of a tree of that depth, level by level, or None.

        It is the same tree for any number of threads.
        """
        if rows is None and depth in self._trees:
            return self._trees[depth]
        # Threads share a search best when none has to keep to the order, so that comes second.
        if not self.reaches(run, depth, rows):
            return None
        self._ask(run, depth, rows, records=True)
        return self._recorded(depth)

    def _recorded(self, depth: int) -> np.ndarray:
        return self._numbers[self._worker(0, True).tree[1 : 1 << depth]]

    def probe(self, run: Run[Any], target: int | None = None) -> int:
        """A depth that is reached, from brief questions, which may also lower ``limit``.

        A tree that is found spares asking for shallower ones, so it goes down from ``limit``. But
        an open question costs its whole budget, so after the first it goes up from 0 instead.
        With a ``target`` it asks only about that depth, and only if there are small tables to ask.
        """
        if target is not None:
            return target if self._merged and self._from_above(run, target) else 0
        missed = self.limit + 1
        while missed > self.limit > 0:
            missed = self.limit
            if self._from_above(run, missed):
                return missed
        reached, last = 0, missed - 1
        for stride in (STRIDE, 1):
            for depth in reversed(range(missed - 1, reached, -stride)):
                if not self._briefly(run, depth, records=run.wants_witness and depth == last):
                    missed = depth
                    break
                reached = depth
        return reached

    def _from_above(self, run: Run[Any], depth: int) -> bool:
        """``_briefly``, for a depth that may well be too great even for the merged rows."""
        if self._merged and not self._merged._briefly(run, depth, records=False):
            self.limit = min(self.limit, self._merged.limit)
            return False
        return self._briefly(run, depth, records=run.wants_witness)

    def _briefly(self, run: Run[Any], depth: int, records: bool) -> bool:
        """Whether a short search finds that all the rows reach ``depth``."""
        if depth > self.limit:
            return False
        if self._firsts and self._firsts._briefly(run, depth, records):
            if records:
                self._trees[depth] = self._numbers[self._firsts._trees[depth]]
            return True
        run.tick()
        worker = self._worker(0, records)
        begin(worker, self._distinct, self._all_rows, depth)
        # A tree with no wrong turn takes about this: its nodes, and the repacking at each level.
        work = self._distinct.splits * ((6 << depth) + 8 * depth * self.words)
        answer = self._advance(worker, min(FIRST_BUDGET + work, MOST_BRIEF))
        if answer == YES and records:
            self._trees[depth] = self._recorded(depth)
        elif answer == NO:
            self.limit = depth - 1
        elif answer == OPEN:
            self._memo = grown(self._memo)
        return answer == YES

    def _worker(self, number: int, records: bool) -> TreeWorker:
        if (number, records) not in self._workers:
            self._workers[number, records] = new_worker(self._distinct, records)
        return self._workers[number, records]

    def _ask(self, run: Run[Any], depth: int, rows: int | None, records: bool) -> bool:
        if depth > self.limit:
            return False
        mask = self._all_rows if rows is None else to_words(rows, self.words)
        first = self._worker(0, records)
        begin(first, self._distinct, mask, depth)
        for budget in self._symmetries.trial(run, FIRST_BUDGET):
            if (answer := self._advance(first, budget)) != OPEN:
                run.tick()
                return answer == YES
            self._memo = grown(self._memo)
        return self._ask_on_threads(run, first, mask, depth)

    def _advance(self, worker: TreeWorker, budget: int) -> int:
        return advance(worker, self._memo, self._symmetries.images, budget)

    def _ask_on_threads(
        self, run: Run[Any], first: TreeWorker, mask: np.ndarray, depth: int
    ) -> bool:
        """Go on with the first worker's question. Each worker's answer is the whole answer."""
        reached = False

        def join(number: int) -> TreeWorker | None:
            if reached:
                return None
            worker = self._worker(number, False)
            begin(worker, self._distinct, mask, depth)
            first.state[SHARED] = worker.state[SHARED] = True
            return worker

        def settled(workers: list[TreeWorker], answers: list[int]) -> bool:
            nonlocal reached
            reached |= YES in answers
            if NO in answers or answers[0] == YES or (reached and not first.state[RECORDS]):
                return True
            if reached:  # only the recording worker has anything left to do
                del workers[1:]
                first.state[SHARED] = False
            self._memo = grown(self._memo)
            return False

        work_together(run, 4 * FIRST_BUDGET, first, join, self._advance, settled)
        return reached
