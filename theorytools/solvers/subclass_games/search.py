"""Games on sets of rows: the search behind eluder, threshold and several mistake bounds."""

from typing import Any

import numpy as np

from ...core.config import require_memory, settings
from ...core.errors import TooLarge
from ...core.run import Run
from ...runtime.bitset import from_words, to_words
from ...runtime.jit import kernel
from ...runtime.memo import grown, new_table
from ...runtime.parallel import work_together
from ..literals import Literals, pack_literals
from .kernels import advance, begin
from .stack import (
    CHOICE,
    DEPTH,
    ELIMINATION,
    LADDER,
    SIDE,
    Stack,
    new_paths,
    new_stack,
    stack_beside,
)
from .steps import MOST_LEVELS, OPEN, YES

FIRST_BUDGET = QUICK_BUDGET = 1 << 21
QUICK_CELLS = 1 << 10


class SubsetGame:
    """One game of ``subset_kernel`` on one table. It keeps what it learns between questions.

    A position is a bitset of the kernel's words, and ``everything`` is the first. No play
    may have more than ``moves`` moves, and no question may ask for more than that plus one.
    """

    def __init__(self, game: int, sets: Literals, moves: int, layers: int = 1) -> None:
        width = max(len(sets.columns), len(sets.starts), sets.size * (game == LADDER))
        per_level = 8 * width + layers * (sets.size // 8 + 8) + 100
        require_memory((moves + 3) * per_level, f"a search that is {moves} moves deep")
        if moves + 3 > MOST_LEVELS:
            raise TooLarge(f"a play may have {moves} moves, and the limit is {MOST_LEVELS - 3}")
        self.stack = new_stack(game, sets, moves + 3, layers)
        self._lanes, self._answered = [self.stack], self.stack
        self._words = self.stack.masks.shape[1]
        self._memo = new_table(64, self._words)
        self.everything = from_words(self.stack.masks[0])

    def ask(self, run: Run[Any], depth: int, position: int) -> int:
        """The kernel's answer. It and the move that gives it are the same on any threads."""
        self.stack.masks[0] = to_words(position, self._words)
        begin(self.stack, depth)
        answer, self._answered = advance(self.stack, self._memo, FIRST_BUDGET), self.stack
        run.tick()
        return int(answer if answer != OPEN else self._go_on(run, depth))

    def _go_on(self, run: Run[Any], depth: int) -> int:
        answer, paths = OPEN, new_paths(settings.threads)

        def join(number: int) -> Stack:
            if number == len(self._lanes):
                self._lanes.append(stack_beside(self.stack, number))
            lane = self._lanes[number]._replace(paths=paths)
            lane.masks[0] = self.stack.masks[0]
            begin(lane, depth)
            return lane

        def step(lane: Stack, budget: int) -> int:
            return int(advance(lane, self._memo, budget))

        def settled(lanes: list[Stack], answers: list[int]) -> bool:
            nonlocal answer
            for self._answered, answer in zip(lanes, answers):
                if answer != OPEN:
                    return True
            self._memo = grown(self._memo)
            return False

        self._memo = grown(self._memo)
        first = self.stack._replace(paths=paths)
        work_together(run, FIRST_BUDGET, first, join, step, settled, len(paths))
        return answer

    def reaches(self, run: Run[Any], depth: int, position: int) -> bool:
        return self.ask(run, depth, position) == YES

    def within(self, moves: int) -> int:
        """The first position of a HALVING game that may have only so many moves."""
        return self.everything | (moves + 1) << 64 * (self._words - 1)

    @property
    def choice(self) -> int:
        """The column (in a ladder, the row or set) that settled the last question."""
        return int(self._answered.frames[0, CHOICE])

    @property
    def side(self) -> int:
        """The side that was played last from the position of the last question."""
        return int(self._answered.frames[0, SIDE])

    @property
    def successor(self) -> int:
        """The position after that move."""
        return from_words(self._answered.masks[1])

    @property
    def depth_left(self) -> int:
        """The depth that was asked of that position."""
        return int(self._answered.frames[1, DEPTH])


@kernel
def quick_values(
    game: int, codes: np.ndarray, starts: np.ndarray, top: int, wanted: np.ndarray
) -> np.ndarray:
    """For each stretch of rows, the depth that it reaches, or -2 if that is hard.

    A ladder's depth is counted in the sets picked.
    """
    values = np.full(len(starts) - 1, -1)
    for number in range(len(values)):
        rows = codes[starts[number] : starts[number + 1]]
        sets = pack_literals(rows, top, wanted, game == ELIMINATION)
        stack = new_stack(game, sets, 2 * len(rows) + 3, np.int64(1))
        memo = new_table(min(4 * len(rows), 1024), stack.masks.shape[1])
        answer = np.int64(YES)
        while answer == YES:
            depth = values[number] + 1
            begin(stack, 2 * depth + 1 if game == LADDER else depth)
            answer = advance(stack, memo, np.int64(QUICK_BUDGET))
            values[number] = -2 if answer == OPEN else depth - 1 + answer
    return values
