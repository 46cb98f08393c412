"""How kernels are compiled: when it pays, cached on disk, without the GIL, outside any timeout."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from signal import SIGINT
from time import monotonic
from typing import Any

import numpy as np
from numba import njit
from numba.extending import is_jitted

from ..core.cpython_internals import signal
from ..core.hooks import hook
from ..core.run import CURRENT
from . import numba_internals
from .first_calls import FirstCalls
from .kernel_cache import KernelFiles
from .numba_internals import NO_C_WRAPPER, NO_REFERENCE_COUNTS, Kernel

_PLAIN = (None, bool, int, float, np.int64, np.uint64, np.ndarray)


def _compiled(function: Callable[..., Any], **options: bool) -> Kernel:
    compiled = njit(nogil=True, error_model="numpy", **NO_C_WRAPPER, **options)(function)
    if not is_jitted(compiled):  # NUMBA_DISABLE_JIT is set
        return compiled
    numba_internals.cache_in(compiled, partial(KernelFiles, compiled))
    numba_internals.in_place_of_compiling(compiled, partial(FirstCalls, compiled, _as_if_compiling))
    # Numba runs Python code to build a tuple to return, and crashes if Ctrl-C is raised there.
    if function.__annotations__.get("return", tuple) not in _PLAIN:
        numba_internals.around_calls(compiled, _INTERRUPT.hold, _INTERRUPT.release)
    return compiled


def kernel(function: Callable[..., Any]) -> Kernel:
    """Compile a function that may allocate arrays."""
    return _compiled(function)


def hot(function: Callable[..., Any]) -> Kernel:
    """Compile a function that allocates nothing and returns no array.

    It counts no references, which makes slicing and passing named tuples of arrays free.
    """
    return _compiled(function, **NO_REFERENCE_COUNTS)


def inlined(function: Callable[..., Any]) -> Kernel:
    """Like ``hot``, for a step so short that passing it arrays would cost more than it does."""
    return _compiled(function, **NO_REFERENCE_COUNTS, forceinline=True)


class _HeldInterrupt:
    """Keeps Ctrl-C until the release, or the compiler's next pass. LLVM's calls would lose it."""

    handler: Any = None  # the one that was set before the hold
    pressed = False
    holds = 0

    def hold(self) -> None:
        if _on_main_thread() and callable(signal.getsignal(SIGINT)):
            if not self.holds:
                self.handler = signal.signal(SIGINT, self._press)
            self.holds += 1

    def _press(self, *_: object) -> None:
        self.pressed = True

    def release(self) -> None:
        if _on_main_thread() and self.holds:
            self.holds -= 1
            if not self.holds:
                signal.signal(SIGINT, self.handler)
                self.deliver()

    def deliver(self) -> None:
        if self.pressed and _on_main_thread():
            self.pressed = False
            self.handler(SIGINT, None)


@contextmanager
def holding_ctrl_c() -> Iterator[None]:
    """Ctrl-C takes effect at the end of this block."""
    _INTERRUPT.hold()
    try:
        yield
    finally:
        _INTERRUPT.release()


def _on_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()


class _CompileClock(threading.local):
    """Gives the time spent compiling or loading a kernel back to the run that waited for it."""

    def __init__(self) -> None:
        self.starts: list[float] = []  # a kernel compiles those that it calls, so these nest

    def start(self) -> None:
        if not self.starts and CURRENT.get() is not None:
            _INTERRUPT.hold()
        self.starts.append(monotonic())

    def end(self) -> None:
        started = self.starts.pop() if self.starts else monotonic()
        run = CURRENT.get()
        if not self.starts and run is not None:
            run.postpone(monotonic() - started)
            _INTERRUPT.release()


@contextmanager
def _as_if_compiling() -> Iterator[None]:
    """Interpreting is outside timeouts too, so a cold start gives bounds as good as a warm one."""
    _CLOCK.start()
    try:
        yield
    finally:
        _CLOCK.end()


class _Announcement:
    """Says that a search is being compiled. One thread compiles at a time."""

    depth = 0
    notice: Any = None

    def start(self) -> None:
        self.depth += 1
        if self.depth == 1 and (run := CURRENT.get()) is not None:
            self.notice = hook("compiling")(run)

    def end(self) -> None:
        self.depth -= 1
        if not self.depth and self.notice is not None:
            notice, self.notice = self.notice, None
            notice.close()


_INTERRUPT, _CLOCK, _ANNOUNCEMENT = _HeldInterrupt(), _CompileClock(), _Announcement()
numba_internals.around_generating_code(_ANNOUNCEMENT.start, _ANNOUNCEMENT.end)
numba_internals.before_each_pass(_INTERRUPT.deliver)
numba_internals.around_compiling(_CLOCK.start, _CLOCK.end)
numba_internals.hold_compiler_while_forking()
