"""The private names of CPython that the package uses. It works without each of them.

Without ``_signal``, a call to some kernels takes a few microseconds more. Without the means to
interrupt a thread, code that never ticks, such as a checker, notices its timeout only at its end.
"""

import ctypes
import sys
from contextlib import suppress
from types import FrameType
from typing import Any

signal: Any
"""``signal.signal`` and ``getsignal``, without wrappers that cost more than a small kernel does."""
try:
    import _signal as signal  # type: ignore[no-redef]
except ImportError:
    import signal  # noqa: F401


def frame_of(thread: int) -> FrameType | None:
    """The frame that a thread is running, or None if that cannot be known."""
    return sys._current_frames().get(thread) if hasattr(sys, "_current_frames") else None


def raise_in(thread: int, exception: type[BaseException]) -> None:
    """Have another thread raise an exception at its next step, if that can be done."""
    with suppress(AttributeError):
        identifier, raised = ctypes.c_ulong(thread), ctypes.py_object(exception)
        ctypes.pythonapi.PyThreadState_SetAsyncExc(identifier, raised)
