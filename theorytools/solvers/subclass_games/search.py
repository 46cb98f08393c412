"""Asking questions of a game, within a deadline and on several threads.

All workers search from the same root, and share their work only through the memo.
"""

from collections.abc import Callable
from copy import deepcopy
from typing import Any

from ...core.config import require_memory, settings
from ...core.errors import TooLarge
from ...core.run import Run
from ...runtime.bitset import from_words, to_words
from ...runtime.memo import grown, new_table
from ...runtime.parallel import work_together
from ...runtime.status import OPEN, YES
from ..literals import Literals
from .loop import Advance, begin
from .stack import DEPTH, MOVE, SIDE, GameStack, new_in_progress, stack_for_worker
from .steps import MOST_LEVELS

FIRST_BUDGET = 1 << 21
"""The word operations before threads or a larger memo are considered. Most questions take fewer."""

Worker = tuple[GameStack, Any]
"""A stack, and the game's own state."""


class GameSearch:
    """One game on one table of sides. It keeps what it learns between questions.

    A position is an integer with the bits of the stack's words, and ``everything`` is the first.
    No play may have more than ``moves`` moves, and no question may ask for more than that plus one.
    ``start(sets, levels)`` makes the first worker. ``extra_bytes`` is what one level takes beyond
    a set of rows, and a count and a score for each side.
    """

    def __init__(
        self,
        start: Callable[[Literals, int], Worker],
        advance: Advance,
        sets: Literals,
        moves: int,
        extra_bytes: int = 0,
    ) -> None:
        levels = moves + 3
        level_bytes = 8 * max(len(sets.columns), len(sets.starts)) + sets.size // 8 + 108
        require_memory(levels * (level_bytes + extra_bytes), f"a search that is {moves} moves deep")
        if levels > MOST_LEVELS:
            raise TooLarge(f"a play may have {moves} moves, and the limit is {MOST_LEVELS - 3}")
        self._advance, self._workers = advance, [start(sets, levels)]
        self._answered = self._workers[0][0]
        self.words = self._answered.words
        self.everything = from_words(self._answered.positions[0])
        self._memo = new_table(64, self.words + 1)

    def ask(self, run: Run[Any], depth: int, position: int) -> int:
        """The root's answer. It and the move that gives it are the same on any threads."""
        stack, state = self._workers[0]
        stack.positions[0] = to_words(position, self.words + 1)
        begin(stack, depth)
        answer = self._advance(stack, state, self._memo, FIRST_BUDGET)
        self._answered = stack
        run.tick()
        return answer if answer != OPEN else self._finish_on_threads(run, depth)

    def _finish_on_threads(self, run: Run[Any], depth: int) -> int:
        answer, in_progress = OPEN, new_in_progress(settings.threads)
        first_stack, first_state = self._workers[0]

        def join(number: int) -> Worker:
            if number == len(self._workers):
                self._workers.append((stack_for_worker(first_stack, number), deepcopy(first_state)))
            stack, state = self._workers[number]
            stack.positions[0] = first_stack.positions[0]
            begin(stack, depth)
            return stack._replace(in_progress=in_progress), state

        def advance(worker: Worker, budget: int) -> int:
            return self._advance(*worker, self._memo, budget)

        def settled(workers: list[Worker], answers: list[int]) -> bool:
            nonlocal answer
            for (stack, _), found in zip(workers, answers):
                if found != OPEN:
                    self._answered, answer = stack, found
                    return True
            self._memo = grown(self._memo)
            return False

        self._memo = grown(self._memo)
        first = first_stack._replace(in_progress=in_progress), first_state
        work_together(run, FIRST_BUDGET, first, join, advance, settled, len(in_progress))
        return answer

    def reaches(self, run: Run[Any], depth: int, position: int) -> bool:
        return self.ask(run, depth, position) == YES

    @property
    def move(self) -> int:
        """The move that settled the last question."""
        return int(self._answered.frames[0, MOVE])

    @property
    def side(self) -> int:
        """The side that was played last from the position of the last question."""
        return int(self._answered.frames[0, SIDE])

    @property
    def successor(self) -> int:
        """The position after that move."""
        return from_words(self._answered.positions[1])

    @property
    def depth_left(self) -> int:
        """The depth that was asked of that position."""
        return int(self._answered.frames[1, DEPTH])
