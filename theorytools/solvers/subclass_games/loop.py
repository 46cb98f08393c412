"""The loops that run a game's step. Each is compiled anew for each game, so the call is direct."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...runtime.jit import hot, kernel
from ...runtime.memo import new_table
from ...runtime.status import OPEN, YES
from ..literals import Literals, pack_literals
from .stack import ANSWER, DEPTH, LEVEL, GameStack

Step = Callable[[GameStack, Any, np.ndarray, int, int], int]
"""``step(stack, state, memo, level, answer)``, as the package's docstring describes."""

Advance = Callable[[GameStack, Any, np.ndarray, int], int]
"""``advance(stack, state, memo, budget)``: the root's answer, or OPEN once the budget is spent."""

QUICK_BUDGET = 1 << 21
"""The word operations for one question about a small class: of the order of a millisecond."""


def _named_after(game: Callable[..., Any], loop: Callable[..., Any]) -> Callable[..., Any]:
    """Machine code is linked and cached by name, so the loops of two games must not share one."""
    loop.__name__ += f"_{game.__name__}"
    loop.__qualname__ = f"{game.__module__}.{loop.__name__}"
    return loop


@hot
def begin(stack: GameStack, depth: int) -> None:
    """Ask whether ``positions[0]`` reaches this depth."""
    stack.frames[0, DEPTH] = depth
    stack.cursor[LEVEL], stack.cursor[ANSWER] = 0, OPEN


def resumable(step: Step) -> Advance:
    """The depth-first search with this step. Its budget is in word operations, roughly."""

    def advance(stack: GameStack, state: Any, memo: np.ndarray, budget: int) -> int:
        level, answer = stack.cursor[LEVEL], stack.cursor[ANSWER]
        # A step may read the whole table once, and its counts and scores a few times.
        cost = 100 + len(stack.table) + stack.words + 4 * stack.counts.shape[1]
        for _ in range(budget // cost + 1):
            answer = step(stack, state, memo, level, answer)
            if answer == OPEN:
                level += 1
            elif level:
                level -= 1
            else:
                return answer
        stack.cursor[LEVEL], stack.cursor[ANSWER] = level, answer
        return OPEN

    return hot(_named_after(step, advance))


def small_class_solver(
    start: Callable[[Literals, int], tuple[GameStack, Any]],
    advance: Advance,
    first_depth: int = 0,
    depth_step: int = 1,
) -> Callable[[np.ndarray, np.ndarray, int, np.ndarray], np.ndarray]:
    """A kernel that gives the value of each of many small classes, or -2 where that is hard.

    ``start(sets, levels)`` makes a stack and a state.
    The value is the greatest k for which the class reaches ``first_depth + k * depth_step``.
    """

    def values(codes: np.ndarray, starts: np.ndarray, top: int, wanted: np.ndarray) -> np.ndarray:
        found = np.full(len(starts) - 1, -1)
        budget: Any = np.int64(QUICK_BUDGET)  # a literal would compile ``advance`` a second time
        for number in range(len(found)):
            rows = codes[starts[number] : starts[number + 1]]
            sets = pack_literals(rows, top, wanted, np.bool_(False))
            # Every move, or in a game of two kinds of move every other one, drops a row.
            stack, state = start(sets, depth_step * len(rows) + 3)
            memo = new_table(min(4 * len(rows), 1024), stack.words + 1)
            while True:
                begin(stack, first_depth + depth_step * (found[number] + 1))
                answer = advance(stack, state, memo, budget)
                if answer != YES:
                    break
                found[number] += 1
            if answer == OPEN:
                found[number] = -2
        return found

    return kernel(_named_after(advance, values))
