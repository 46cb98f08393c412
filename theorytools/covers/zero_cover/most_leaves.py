"""The worst tree for a 0-cover with two values at each point: the most non-empty leaves.

This module holds the search's tables and runs it in slices; ``most_leaves_kernels`` has the
algorithm. Threads try different root splits, and share one memo.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from ...core.config import require_memory, settings
from ...core.run import Run
from ...runtime.bitset import count_within, to_words
from ...runtime.memo import grown, new_table
from ...runtime.packed_sets import pack, stretches
from ...runtime.parallel import maximise_over_tasks
from ...runtime.status import OPEN
from .most_leaves_kernels import ANSWER, MOST, advance, begin, new_leaf_state

# The work, in word operations, that a question gets before threads or a larger memo are set up.
FIRST_BUDGET = 1 << 18


class LeafSearch:
    """Questions about a table of distinct rows that has at most two codes in each column.

    A set of rows is a Python integer, and an intersection of sides. An answer is exact if it is
    above the question's floor, and else an upper bound.
    """

    def __init__(self, run: Run[Any], codes: np.ndarray, depth: int) -> None:
        (height, width), self.depth = codes.shape, depth
        self.words, self.everything = (height + 63) // 64, (1 << height) - 1
        stack_size = (depth + 2) * (17 * width + 8 * self.words)
        require_memory(stack_size * (settings.threads + 1), "the search for a tree")
        table = np.empty((self.words, width), np.uint64)
        for block in stretches(run, width, 4 * height):
            table[:, block] = pack((codes[:, block] != codes[0, block]).T).T
        self.table = table.ravel()
        self.stack = new_leaf_state(depth, self.words, width)
        self.memo = new_table(1024, self.stack.keys.shape[1])

    def splits_of(self, rows: int) -> list[int]:
        """The columns that part a set, the most even first."""
        counts, size = np.empty(self.stack.counts.shape[1], np.int64), rows.bit_count()
        count_within(self.table, len(counts), to_words(rows, self.words), counts)
        gaps = [abs(2 * count - size) for count in counts.tolist()]
        return sorted((x for x, gap in enumerate(gaps) if gap < size), key=gaps.__getitem__)

    def attempt(self, rows: int, depth: int, floor: int) -> tuple[bool, int]:
        """After a little work: whether there is an answer, and that or else an upper bound."""
        begin(self.stack, to_words(rows, self.words), depth, floor, -1)
        answer = advance(self.table, self.stack, self.memo, FIRST_BUDGET)
        return answer != OPEN, int(self.stack.frames[0, MOST] if answer == OPEN else answer)

    def answer(self, run: Run[Any], rows: int, depth: int, floor: int = 0) -> int:
        if rows.bit_count() <= depth + 1:  # distinct rows can be split off one a level
            return rows.bit_count()
        done, answer = self.attempt(rows, depth, floor)
        run.tick()
        budgets = run.budgets(FIRST_BUDGET)
        while not done:
            self.memo = grown(self.memo)
            answer = advance(self.table, self.stack, self.memo, next(budgets))
            done = answer != OPEN
        return answer

    def roots(
        self, run: Run[Any], columns: list[int], floor: int, ceiling: Callable[[int], int]
    ) -> Iterator[tuple[int, int]]:
        """``(column, leaves)`` for each new leader in a maximum over these root splits."""

        def between_slices(best: int) -> int:
            self.memo = grown(self.memo)
            return ceiling(best)

        new_runner = partial(_Root, self, columns)
        for task, runner in maximise_over_tasks(
            run, len(columns), new_runner, floor, between_slices, FIRST_BUDGET
        ):
            yield columns[task], runner.value()


class _Root:
    """One thread's search. Task i is the trees whose root is ``columns[i]``."""

    def __init__(self, search: LeafSearch, columns: list[int]) -> None:
        self.search, self.columns, self.floor = search, columns, 0
        self.stack = new_leaf_state(search.depth, search.words, search.stack.counts.shape[1])

    def begin(self, task: int, floor: int) -> None:
        search, self.floor = self.search, floor
        everything = to_words(search.everything, search.words)
        begin(self.stack, everything, search.depth, floor, self.columns[task])

    def advance(self, budget: int) -> bool:
        return bool(advance(self.search.table, self.stack, self.search.memo, budget) != OPEN)

    def value(self) -> int:
        answer = int(self.stack.state[ANSWER])
        return answer if answer > self.floor else 0
