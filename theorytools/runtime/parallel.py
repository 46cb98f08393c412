"""Running the slices of one search on several threads."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from time import monotonic
from typing import Any

from ..core.config import settings
from ..core.run import Run

ALONE_SECONDS = 0.0003  # about what it costs to start a thread


def slices(run: Run[Any], first: int) -> Iterator[tuple[int, int]]:
    """``(budget, lanes)`` without end: one lane at first, so that a small search stays cheap."""
    started = None
    for budget in run.budgets(first):
        yield budget, settings.threads if started and monotonic() - started > ALONE_SECONDS else 1
        started = started or monotonic()  # the first slice may have been spent compiling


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
        others = [pool.submit(step, *call) for call in calls[1:]]
        return [step(*calls[0]), *(other.result() for other in others)]

    try:
        yield each
    finally:
        if pool is not None:
            pool.shutdown()
