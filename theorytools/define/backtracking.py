"""What the searches for shattered sets and for patterns share: threads, and sets of rows.

Each is a backtracking kernel whose *tasks* are its first choices, in a fixed order. Workers share
a counter of tasks, and all come to the same tasks in the same order.
"""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from ..core.run import Run
from ..runtime.bitset import popcount
from ..runtime.jit import hot, inlined
from ..runtime.parallel import work_together
from ..runtime.simd import exchange
from ..runtime.status import OPEN, YES

Worker = TypeVar("Worker")

FIRST_BUDGET = 1 << 20
"""Word operations: enough for a small question to end before any thread starts."""

TASK = 0
"""The field of a worker's ``state`` that counts the tasks it has come to, whoever searched them."""


def first_solution(
    run: Run[Any],
    budget: int,
    first: Worker,
    new: Callable[[], Worker],
    step: Callable[[Worker, int], int],
) -> Worker | None:
    """The worker that holds the solution of the earliest task that has one, if any does."""
    finder: Worker | None = None
    tasks_wanted = True

    def is_earlier(worker: Any) -> bool:
        best: Any = finder
        return best is None or bool(worker.state[TASK] < best.state[TASK])

    def settled(workers: list[Worker], answers: list[int]) -> bool:
        nonlocal finder, tasks_wanted
        for worker, answer in zip(workers, answers):
            # After NO no task is left, and after YES those that are left come too late.
            tasks_wanted &= answer == OPEN
            if answer == YES and is_earlier(worker):
                finder = worker
        if finder is not None and not run.wants_witness:
            return True
        # The witness must not depend on the threads, so earlier tasks must finish.
        unfinished = [worker for worker, answer in zip(workers, answers) if answer == OPEN]
        workers[:] = filter(is_earlier, unfinished)
        return not workers

    work_together(run, budget, first, lambda _: new() if tasks_wanted else None, step, settled)
    return finder


@inlined
def takes_task(state: np.ndarray, next_task: np.ndarray) -> bool:
    """Come to the next task, and say whether this worker is the first to do so."""
    state[TASK] += 1
    return exchange(next_task, state[TASK] - 1, state[TASK])


@inlined
def share(cells: np.ndarray, cell: int, sides: np.ndarray, side: int, need: int) -> bool:
    """Whether a cell and a side, each a row of words, have ``need`` >= 1 members in common."""
    for word in range(np.uint64(cells.shape[1])):
        need -= popcount(cells[np.uint64(cell), word] & sides[np.uint64(side), word])
        if need <= 0:
            return True
    return False


def answering_each(begin: Callable[..., None], advance: Callable[..., int]) -> Callable[..., None]:
    """The kernel that runs a search, given as its two kernels, on each class of a batch."""

    @hot
    def answer_each(
        question: Any, worker: Any, classes: np.ndarray, budget: int, answers: np.ndarray
    ) -> None:
        """What ``advance`` says of each class. The spare last answer counts the tasks."""
        for number in range(len(classes)):
            begin(question, worker, classes[number])
            answers[-1] = 0
            answers[number] = advance(question, worker, answers[-1:], budget)

    return answer_each


def classes_as_words(places: np.ndarray, starts: np.ndarray, pool_size: int) -> np.ndarray:
    """Each class of a batch as a set of places in the pool, with a row of words for each."""
    words = np.zeros((len(starts) - 1, max(1, (pool_size + 63) // 64)), np.uint64)
    at = np.arange(0, words.size, words.shape[1]).repeat(np.diff(starts)) + (places >> 6)
    np.add.at(words.ravel(), at, np.uint64(1) << (places & 63).astype(np.uint64))
    return words
