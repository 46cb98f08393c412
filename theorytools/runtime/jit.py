"""How kernels are compiled: cached on disk, without the GIL, and outside any timeout."""

import _signal as signal  # its public wrapper costs more than a small kernel does
import threading
from collections.abc import Callable
from contextlib import suppress
from time import monotonic
from typing import Any

import numpy as np
from numba import njit
from numba.core import event
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher

from ..core.forks import hold_while_forking
from ..core.run import CURRENT
from .kernel_cache import KernelCache

_PLAIN = (None, bool, int, float, np.int64, np.uint64, np.ndarray)


class _ReturnsTuple(CPUDispatcher):
    """Numba runs Python code to build a tuple to return, and crashes if Ctrl-C is raised there."""

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        _INTERRUPT.hold()
        try:
            return super().__call__(*arguments, **keywords)
        finally:
            _INTERRUPT.release()


def _compiled(function: Callable[..., Any], **options: Any) -> Any:
    options |= {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    compiled = njit(**options)(function)
    if not isinstance(compiled, CPUDispatcher):  # NUMBA_DISABLE_JIT is set
        return compiled
    with suppress(RuntimeError, OSError):  # there is no writable folder to cache in, or no source
        compiled._cache = KernelCache(compiled)
    if function.__annotations__.get("return", tuple) not in _PLAIN:
        compiled.__class__ = _ReturnsTuple
    return compiled


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function that may allocate arrays."""
    return _compiled(function)


def hot(function: Callable[..., Any]) -> Any:
    """Compile a function that allocates nothing and returns no array.

    It counts no references, which makes slicing and passing named tuples of arrays free.
    """
    return _compiled(function, _nrt=False)


def inlined(function: Callable[..., Any]) -> Any:
    """Like ``hot``, for a step so short that passing it arrays would cost more than it does."""
    return _compiled(function, _nrt=False, forceinline=True)


class _HeldInterrupt(event.Listener):
    """Keeps Ctrl-C until the release, or the compiler's next pass. LLVM's calls would lose it."""

    handler: Any = None
    pressed = False
    holds = 0

    def hold(self) -> None:
        if _on_main_thread() and callable(signal.getsignal(signal.SIGINT)):
            if not self.holds:
                self.handler = signal.signal(signal.SIGINT, self._press)
            self.holds += 1

    def _press(self, *_: object) -> None:
        self.pressed = True

    def release(self) -> None:
        if _on_main_thread() and self.holds:
            self.holds -= 1
            if not self.holds:
                signal.signal(signal.SIGINT, self.handler)
                self._deliver(self.handler)

    def _deliver(self, handler: Any) -> None:
        if self.pressed and _on_main_thread():
            self.pressed = False
            handler(signal.SIGINT, None)

    def on_start(self, _: object) -> None:
        self._deliver(self.handler)

    def on_end(self, _: object) -> None:
        pass


def _on_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()


class _CompileClock(event.Listener):
    """Gives the time spent compiling or loading a kernel back to the run that waited for it."""

    waits = threading.local()

    def on_start(self, _: object) -> None:
        starts = vars(self.waits).setdefault("starts", [])
        if not starts and CURRENT.get() is not None:
            _INTERRUPT.hold()
        starts.append(monotonic())

    def on_end(self, _: object) -> None:
        starts = vars(self.waits).get("starts") or [monotonic()]
        started, run = starts.pop(), CURRENT.get()
        if not starts and run is not None:
            run.postpone(monotonic() - started)
            _INTERRUPT.release()


_INTERRUPT = _HeldInterrupt()
event.register("numba:run_pass", _INTERRUPT)
event.register("numba:compiler_lock", _CompileClock())
hold_while_forking(global_compiler_lock)
