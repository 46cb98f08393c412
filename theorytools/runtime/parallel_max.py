"""Maximising over numbered tasks on several threads. The earliest of the best tasks wins."""

from collections.abc import Callable, Iterator
from typing import Any, Protocol

from ..core.run import Run
from .parallel import side_by_side, slices


class Runner(Protocol):
    """One thread's resumable search of a task."""

    def begin(self, task: int, floor: int) -> None:
        """Start to seek the task's value, if that is above ``floor``."""

    def advance(self, budget: int) -> bool:
        """Work, and say whether the task is finished."""

    def value(self) -> int:
        """The best value that the task has reached so far. At ``floor`` or below it is ignored."""


def contest(
    run: Run[Any],
    tasks: int,
    new_runner: Callable[[], Runner],
    floor: int,
    ceiling: Callable[[int], int],
    first_budget: int,
) -> Iterator[tuple[int, Any]]:
    """Yields ``(task, runner)`` whenever a task takes the lead with a value above ``floor``.

    After each slice it asks ``ceiling(best)`` for an upper bound. A task is dropped once it
    could not take the lead even by reaching that. An earlier task takes the lead on a tie, so
    keep the last that is yielded, or the witness will depend on the threads.
    """
    best, leader, started = floor, -1, 0
    idle: list[Runner] = []
    busy: dict[int, Runner] = {}
    with side_by_side() as each:
        for budget, lanes in slices(run, first_budget):
            most = ceiling(best)
            busy = {task: runner for task, runner in busy.items() if best < most or task < leader}
            while len(busy) < lanes and started < tasks and best < most:
                busy[started] = idle.pop() if idle else new_runner()
                busy[started].begin(started, best)
                started += 1
            if not busy:
                return
            finished = each(
                lambda runner, work: runner.advance(work), [(r, budget) for r in busy.values()]
            )
            for (task, runner), done in zip(list(busy.items()), finished):
                if (runner.value(), -task) > (best, -leader):
                    best, leader = runner.value(), task
                    yield task, runner
                if done:
                    idle.append(busy.pop(task))
