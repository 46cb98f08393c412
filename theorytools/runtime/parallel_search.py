"""Running a resumable search on more lanes once it turns out to be long."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from threading import Lock
from time import monotonic
from typing import Any, TypeVar

from ..core.config import settings
from ..core.run import Run
from .parallel import side_by_side, slices

Lane = TypeVar("Lane")
Answer = TypeVar("Answer")

Task = Callable[[Callable[[], int]], Iterator[tuple[int, Any] | None]]
"""Given what tells the size to beat, it yields each larger size with its find, and often None.

It may run on any thread, so it must not tick. The size to beat may only cut its search short.
"""

FIRST_MICROSECONDS = 1000


def _bytes(part: Any) -> int:
    return sum(map(_bytes, part)) if isinstance(part, tuple) else getattr(part, "nbytes", 1)


def work_together(
    run: Run[Any],
    budget: int,
    first: Lane,
    join: Callable[[int], Lane],
    advance: Callable[[Lane, int], Answer],
    settled: Callable[[list[Lane], list[Answer]], bool],
    most: int | None = None,
) -> None:
    """Advance the lanes slice by slice, until ``settled`` says so of them and their answers.

    ``join(number)`` makes one more lane, up to ``most`` and while arrays like the first's fit.
    ``settled`` runs while all lanes rest, so it may report bounds and change what they share.
    """
    lanes = [first]
    if settled(lanes, [advance(first, budget)]):
        return run.tick()
    room = settings.memory // 2 // _bytes(first)
    with side_by_side() as each:
        for share, count in slices(run, budget):
            while len(lanes) < min(count, room, most or count):
                lanes.append(join(len(lanes)))
            if settled(lanes, each(advance, [(lane, share) for lane in lanes])):
                return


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
    reported = record = run.lower, 1, None  # the size, minus the number of its task, and the find

    def floor(number: int) -> int:
        size, order, _ = record
        return int(size - (number < -order))

    def lane(_: int) -> Iterator[bool]:
        """Works on task after task, and says at each step if it has set a record."""
        nonlocal record
        while record[0] < run.upper:
            with lock:
                number, task = next(waiting, (0, None))
            if task is None:
                return
            for found in task(partial(floor, number)):
                with lock:
                    if found is not None and found[0] > floor(number):
                        record = found[0], -number, found[1]
                yield found is not None
                if floor(number) >= run.upper:
                    break
            yield False

    def advance(steps: Iterator[bool], microseconds: int) -> bool:
        until = monotonic() + microseconds / 1e6
        return not any((found and run.target is not None) or monotonic() > until for found in steps)

    def settled(_: Any, done: list[bool]) -> bool:
        nonlocal reported
        if record is not reported:
            reported = record
            run.bound_below(record[0], describe(record[2]) if run.wants_witness else None)
        return all(done) or (run.exact and not run.wants_witness)

    most = max(1, settings.memory // 2 // task_bytes)
    work_together(run, FIRST_MICROSECONDS, lane(0), lane, advance, settled, most)
    run.bound_above(run.lower)
