"""A deadline for plain Python that never looks at a clock, such as a checker or a user's function.

A second thread raises ``Stop`` in the one that is late, as Ctrl-C raises ``KeyboardInterrupt``. One
such thread serves the whole process, since a sweep makes millions of short calls. It ends when
there is nothing to watch.
"""

import inspect
import math
import os
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from types import FrameType
from typing import Any, TypeVar

from .cpython_internals import frame_of, raise_in
from .run import Run, Stop

Answer = TypeVar("Answer")

POLL_SECONDS = 0.02
SHELTERED = ("importlib", "numba", "threading", "theorytools.runtime", "theorytools.solvers")
"""Code that holds locks or native state is left to finish. A solver ticks, and so stops itself."""


@dataclass(eq=False, slots=True)
class _Watch:
    run: Run[Any]
    grace: float
    thread: int
    frame: FrameType | None
    """The call of ``interruptibly``. Only the work that it called may be interrupted."""
    interrupted: bool = False


class _Watchdog:
    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.watches: set[_Watch] = set()
        self.lock = threading.Lock()
        self.thread: threading.Thread | None = None
        self.wake = threading.Event()

    def add(self, watch: _Watch) -> None:
        with self.lock:
            self.watches.add(watch)
            if self.thread is None or not self.thread.is_alive():
                self.wake = threading.Event()
                self.thread = threading.Thread(None, self._poll, __name__, [self.wake], daemon=True)
                self.thread.start()

    def retire(self) -> None:
        """End the thread now, and not at its next poll, if there is nothing to watch."""
        with self.lock:
            if self.watches or self.thread is None or not self.thread.is_alive():
                return
            idle, self.thread = self.thread, None
            self.wake.set()
        idle.join()

    def _poll(self, wake: threading.Event) -> None:
        while not wake.wait(POLL_SECONDS):
            with self.lock:
                if wake.is_set():
                    return
                if not self.watches:
                    self.thread = None
                    return
                for watch in list(self.watches):
                    if time.monotonic() >= watch.run.deadline + watch.grace:
                        self._interrupt(watch)

    def _interrupt(self, watch: _Watch) -> None:
        stack = list(_frames(frame_of(watch.thread)))
        if watch.frame is None or watch.frame not in stack:
            # An exception landed before the watch was removed, or frames cannot be seen.
            self.watches.discard(watch)
            return
        called = stack[: stack.index(watch.frame)]
        if called and called[-1].f_code is _watched.__code__:
            modules = (frame.f_globals.get("__name__", "") for frame in called[:-1])
            if not any(module.startswith((*SHELTERED, __name__)) for module in modules):
                watch.interrupted = True
                raise_in(watch.thread, Stop)


_WATCHDOG = _Watchdog()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_WATCHDOG.reset)


def interruptibly(run: Run[Any], work: Callable[[], Answer], grace: float = 0.0) -> Answer:
    """What ``work`` returns or raises, or else ``Stop`` if it is ``grace`` seconds late.

    Whatever it concludes after an interruption is dropped, since it may have caught the ``Stop``.
    """
    if run.deadline == math.inf:
        return work()
    watch = _Watch(run, grace, threading.get_ident(), inspect.currentframe())
    _WATCHDOG.add(watch)
    try:
        return _watched(work)
    finally:
        # A Stop that was raised just before the work ended lands here, and not later.
        with _WATCHDOG.lock:
            _WATCHDOG.watches.discard(watch)
        del watch.frame
        if watch.interrupted:
            raise Stop


def before_deadline(run: Run[Any], work: Callable[[], Answer]) -> Answer:
    """What ``work`` returns or raises inside ``run``, or else ``Stop`` once the time is up.

    What it concludes after the deadline is dropped, as a search in it may have been cut short.
    """
    _require_time(run)
    with run:
        try:
            return interruptibly(run, work)
        finally:
            _WATCHDOG.retire()
            _require_time(run)


def _require_time(run: Run[Any]) -> None:
    if not run.remaining():
        raise Stop


def _watched(work: Callable[[], Answer]) -> Answer:
    """Marks the part of a thread's stack that may be interrupted."""
    return work()


def _frames(frame: FrameType | None) -> Iterator[FrameType]:
    while frame is not None:
        yield frame
        frame = frame.f_back
