"""A deadline for plain Python that never looks at a clock, such as a checker."""

import ctypes
import math
import sys
import threading
from collections.abc import Callable
from types import FrameType
from typing import Any, TypeVar

from .run import Run, Stop

Answer = TypeVar("Answer")

RETRY_SECONDS = 0.02
SHELTERED = ("importlib", "numba", "threading", "theorytools.runtime", "theorytools.solvers")
"""Code that holds locks or native state is left to finish. A solver ticks, and so stops itself."""


def before_deadline(run: Run[Any], work: Callable[[], Answer]) -> Answer:
    """What ``work`` returns or raises inside ``run``, or else ``Stop`` once the time is up.

    A second thread raises ``Stop`` in this one, as Ctrl-C raises ``KeyboardInterrupt``. Whatever
    ``work`` concludes after the deadline is dropped, since a search in it may have been cut short.
    """
    if run.deadline == math.inf:
        with run:
            return work()
    _require_time(run)
    target, aiming, over = threading.get_ident(), threading.Lock(), threading.Event()

    def watch() -> None:
        while not over.wait(min(max(run.remaining(), RETRY_SECONDS), threading.TIMEOUT_MAX)):
            with aiming:
                if not run.remaining() and _is_exposed(sys._current_frames().get(target)):
                    stop = ctypes.py_object(Stop)
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(target), stop)

    watcher = threading.Thread(target=watch, name="theorytools watchdog", daemon=True)
    watcher.start()
    try:
        with run:
            try:
                return _watched(work)
            finally:
                # A Stop that was aimed just before the work ended lands here, and not later.
                with aiming:
                    _require_time(run)
    finally:
        over.set()
        watcher.join()


def _require_time(run: Run[Any]) -> None:
    if not run.remaining():
        raise Stop


def _watched(work: Callable[[], Answer]) -> Answer:
    """Marks the part of a thread's stack that may be interrupted."""
    return work()


def _is_exposed(frame: FrameType | None) -> bool:
    while frame is not None and not frame.f_globals.get("__name__", "").startswith(SHELTERED):
        if frame.f_code is _watched.__code__:
            return True
        frame = frame.f_back
    return False
