"""Running a resumable search on several threads, once it turns out to be long.

A *worker* is one thread's state of a search (see ``status``). In a *slice*, every worker
advances by the same budget, at once. Between slices they all rest, and the calling thread alone
checks the deadline, reports bounds and changes what they share.

``work_together``
    The loop for workers that answer one question, and share a memo or a counter of tasks.
``first_largest``
    A maximum over tasks that are Python generators, made as they are needed.
``maximise_over_tasks``
    A maximum over numbered tasks that are kernels, with an upper bound that may fall meanwhile.

In both maxima the earliest of the best tasks wins, so no witness depends on the threads.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import partial
from threading import Lock
from time import monotonic
from typing import Any, Protocol, TypeVar

from ..core.config import settings
from ..core.run import Run
from .first_calls import INTERPRETING
from .jit import holding_ctrl_c

Worker = TypeVar("Worker")
Answer = TypeVar("Answer")

# Starting and joining threads, and their workers' cold caches, cost about 0.3 ms. After this long
# on one thread, that is a small part of a search that turns out to be nearly over.
ALONE_SECONDS = 0.002
FIRST_MICROSECONDS = 1000  # the first budget of ``first_largest``


def slices(run: Run[Any], first: int) -> Iterator[tuple[int, int]]:
    """``(budget, threads)`` without end: one thread at first, so that a small search is cheap."""
    started = None
    for budget in run.budgets(first):
        is_long = started is not None and monotonic() - started > ALONE_SECONDS
        interpreted = INTERPRETING.calls
        yield budget, settings.threads if is_long else 1
        # A slice that was spent compiling or interpreting says nothing about the search's length.
        started = None if INTERPRETING.calls != interpreted else started or monotonic()


@contextmanager
def side_by_side() -> Iterator[
    Callable[[Callable[..., Any], Sequence[tuple[Any, ...]]], list[Any]]
]:
    """Gives ``each(step, calls)``, which returns ``step(*call)`` for each call, run at once.

    The first runs on the calling thread. No thread outlives the block.
    """
    pool = None

    def each(step: Callable[..., Any], calls: Sequence[tuple[Any, ...]]) -> list[Any]:
        nonlocal pool
        if len(calls) == 1:
            return [step(*calls[0])]
        pool = pool or ThreadPoolExecutor(max(1, settings.threads - 1))
        with INTERPRETING.suspended():
            others = []
            try:
                with holding_ctrl_c():  # a pool never joins a thread whose start was interrupted
                    others = [pool.submit(step, *call) for call in calls[1:]]
                return [step(*calls[0]), *(other.result() for other in others)]
            except BaseException:
                wait(others)  # they still share memory
                raise

    try:
        yield each
    finally:
        if pool is not None:
            pool.shutdown()


def _bytes(part: object) -> int:
    return sum(map(_bytes, part)) if isinstance(part, tuple) else getattr(part, "nbytes", 1)


def work_together(
    run: Run[Any],
    budget: int,
    first: Worker,
    join: Callable[[int], Worker | None],
    advance: Callable[[Worker, int], Answer],
    settled: Callable[[list[Worker], list[Answer]], bool],
    most: int | None = None,
) -> None:
    """Advance the workers slice by slice, until ``settled`` says so of them and their answers.

    ``join(number)`` makes one more worker, or gives None if no more can help. There are at
    ``most`` so many, and no more than fit in half of the memory, with arrays like the first's.
    ``settled`` runs while all workers rest. So it may report bounds, change what they share, and
    take finished workers out of the list, as long as one stays.
    """
    workers = [first]
    if settled(workers, [advance(first, budget)]):
        return run.tick()
    room = settings.memory // 2 // _bytes(first)
    with side_by_side() as each:
        for share, threads in slices(run, budget):
            while len(workers) < min(threads, room, most or threads):
                if (worker := join(len(workers))) is None:
                    break
                workers.append(worker)
            if settled(workers, each(advance, [(worker, share) for worker in workers])):
                return


Task = Callable[[Callable[[], int]], Iterator[tuple[int, Any] | None]]
"""Given what tells the size to beat, it yields each larger size with its find, and often None.

It may run on any thread, so it must not tick. The size to beat may only cut its search short.
"""


def no_task(_: Callable[[], int]) -> Iterator[None]:
    """A pause in the making of tasks, where the deadline can take effect."""
    return iter(())


def first_largest(
    run: Run[Any], tasks: Iterable[Task], describe: Callable[[Any], Any], task_bytes: int
) -> None:
    """Report the largest size that any task finds, with the first find of that size as witness.

    ``run`` must have whole bounds on both sides.
    """
    waiting, lock = enumerate(tasks), Lock()
    reported = record = run.lower, -1, None  # the size, the number of its task, and the find

    def floor(number: int) -> int:
        """The size that this task must beat. One that is earlier than the record's wins a tie."""
        size, holder, _ = record
        return int(size - 1 if number < holder else size)

    def worker(_: int) -> Iterator[bool]:
        """Works on task after task, and says at each step if it has found something."""
        nonlocal record
        while record[0] < run.upper:
            with lock:
                number, task = next(waiting, (0, None))
            if task is None:
                return
            for found in task(partial(floor, number)):
                with lock:
                    if found is not None and found[0] > floor(number):
                        record = found[0], number, found[1]
                yield found is not None
                if floor(number) >= run.upper:
                    break
            yield False

    def advance(steps: Iterator[bool], microseconds: int) -> bool:
        """Whether the worker has run out of tasks."""
        until = monotonic() + microseconds / 1e6
        for found in steps:
            may_settle_target = found and run.target is not None
            if may_settle_target or monotonic() > until:
                return False
        return True

    def settled(_: object, done: list[bool]) -> bool:
        nonlocal reported
        if record is not reported:
            reported = record
            run.bound_below(record[0], describe(record[2]) if run.wants_witness else None)
        return all(done) or (run.exact and not run.wants_witness)

    most = max(1, settings.memory // 2 // task_bytes)
    work_together(run, FIRST_MICROSECONDS, worker(0), worker, advance, settled, most)
    run.bound_above(run.lower)


class Runner(Protocol):
    """One thread's resumable search of a task."""

    def begin(self, task: int, floor: int) -> None:
        """Start to seek the task's value, if that is above ``floor``."""

    def advance(self, budget: int) -> bool:
        """Work, and say whether the task is finished."""

    def value(self) -> int:
        """The best value that the task has reached so far. At ``floor`` or below it is ignored."""


AnyRunner = TypeVar("AnyRunner", bound=Runner)


def maximise_over_tasks(
    run: Run[Any],
    tasks: int,
    new_runner: Callable[[], AnyRunner],
    floor: int,
    ceiling: Callable[[int], int],
    first_budget: int,
) -> Iterator[tuple[int, AnyRunner]]:
    """Yields ``(task, runner)`` whenever a task takes the lead with a value above ``floor``.

    After each slice it asks ``ceiling(best)`` for an upper bound. A task is dropped once it
    could not take the lead even by reaching that. An earlier task takes the lead on a tie, so
    keep the last that is yielded, or the witness will depend on the threads.
    """
    best, leader, started = floor, -1, 0
    idle: list[AnyRunner] = []
    busy: dict[int, AnyRunner] = {}
    with side_by_side() as each:
        for budget, threads in slices(run, first_budget):
            most = ceiling(best)
            busy = {task: runner for task, runner in busy.items() if best < most or task < leader}
            while len(busy) < threads and started < tasks and best < most:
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
