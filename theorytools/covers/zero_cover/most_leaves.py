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
from ...runtime.bitset import to_words
from ...runtime.memo import grown, new_table
from ...runtime.packed_sets import pack, stretches
from ...runtime.parallel import maximise_over_tasks
from ...runtime.status import OPEN
from ...solvers.splits import Sides
from ...solvers.symmetry.sides import Symmetries
from .most_leaves_kernels import (
    ANSWER,
    ANY,
    LISTED,
    MOST,
    LeafState,
    advance,
    begin,
    list_tree,
    new_leaf_state,
    new_listing,
)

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
        stack_size = (depth + 2) * (17 * width + 16 * self.words)
        require_memory(stack_size * (settings.threads + 1), "the search for a tree")
        table = np.empty((self.words, width), np.uint64)
        for block in stretches(run, width, 4 * height):
            table[:, block] = pack((codes[:, block] != codes[0, block]).T).T
        self.table = table.ravel()
        # The kernel numbers each split's two sides the other way round, which keeps the images.
        self.symmetries = Symmetries(Sides(self.table, height, width, True))
        self.stack = new_leaf_state(depth, self.words, width)
        self.memo = new_table(1024, self.stack.keys.shape[1])

    def advance(self, stack: LeafState, budget: int) -> int:
        return advance(self.table, stack, self.memo, self.symmetries.images, budget)

    def attempt(self, run: Run[Any], floor: int) -> tuple[bool, int]:
        """Whether a little work gives the answer for all the rows, and that or an upper bound.

        A search that goes on for long enough looks for the symmetries here.
        """
        begin(self.stack, to_words(self.everything, self.words), self.depth, floor, ANY)
        for budget in self.symmetries.trial(run, FIRST_BUDGET):
            if (answer := self.advance(self.stack, budget)) != OPEN:
                return True, answer
            self.memo = grown(self.memo)
        return False, int(self.stack.frames[0, MOST])

    def answer(self, run: Run[Any], rows: int, depth: int) -> int:
        begin(self.stack, to_words(rows, self.words), depth, 0, ANY)
        budgets = run.budgets(FIRST_BUDGET)
        while (answer := self.advance(self.stack, next(budgets))) == OPEN:
            self.memo = grown(self.memo)
        run.tick()
        return answer

    def tree(self, run: Run[Any], root: int = ANY, greedy: bool = False) -> np.ndarray:
        """The ``nodes`` of a ``Listing``: of a best tree with this root, or of the greedy tree."""
        everything = to_words(self.everything, self.words)
        listing = new_listing(everything, self.everything.bit_length(), self.depth)
        images, budgets = self.symmetries.images, run.budgets(FIRST_BUDGET)
        while not list_tree(
            self.table, self.stack, self.memo, images, listing, root, greedy, next(budgets)
        ):
            self.memo = grown(self.memo)
        return listing.nodes[: listing.state[LISTED]]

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
        return self.search.advance(self.stack, budget) != OPEN

    def value(self) -> int:
        answer = int(self.stack.state[ANSWER])
        return answer if answer > self.floor else 0
