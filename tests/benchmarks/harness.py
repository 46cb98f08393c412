"""Timing us beside a baseline, in one run."""

import gc
import sys
import time
from collections.abc import Callable
from typing import Any, NamedTuple

from tests.support.cases import SHARED

sys.dont_write_bytecode = True  # the shared folder is not ours to write in
sys.path.insert(0, str(SHARED / "bench"))


class Case(NamedTuple):
    """One row. ``ours`` and ``baseline`` take no arguments and must return equal values.

    Without a baseline the row shows our time alone. With ``compare=False`` the baseline is
    only a yardstick, and may return anything; we are then set against ``share`` of its time.
    """

    family: str
    name: str
    ours: Callable[[], Any]
    baseline: Callable[[], Any] | None = None
    compare: bool = True
    share: float = 1.0


def timed(call):
    """The value, and the least time of up to three runs. Slow calls are run once."""
    best, spent = float("inf"), 0.0
    gc.collect()
    for _ in range(3):
        started = time.perf_counter()
        value = call()
        elapsed = time.perf_counter() - started
        best, spent = min(best, elapsed), spent + elapsed
        if spent > 0.7:
            break
    return value, best


def repeated(call, times):
    """A call that is too short to time alone, made ``times`` times."""

    def run():
        for _ in range(times - 1):
            call()
        return call()

    return run
