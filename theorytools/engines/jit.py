"""How kernels are compiled: cached on disk, without the GIL, and outside any timeout."""

import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from time import monotonic
from typing import Any

from numba import njit
from numba.core import event
from numba.core.compiler_lock import global_compiler_lock

from ..core.run import CURRENT
from .forks import hold_while_forking
from .kernel_cache import KernelCache


def _compiled(function: Callable[..., Any], **options: Any) -> Any:
    options |= {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    compiled = njit(**options)(function)
    with suppress(RuntimeError, OSError):  # there is no writable folder to cache in, or no source
        compiled._cache = KernelCache(function)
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
    """Keeps Ctrl-C until the compiler's next pass. Raised in a call from LLVM, it would be lost."""

    handler: Any = None
    pressed = False

    def hold(self) -> None:
        if _on_main_thread() and callable(signal.getsignal(signal.SIGINT)):
            self.handler = signal.signal(signal.SIGINT, lambda *_: setattr(self, "pressed", True))

    def release(self) -> None:
        if _on_main_thread() and self.handler is not None:
            handler, self.handler = self.handler, None
            signal.signal(signal.SIGINT, handler)
            self._deliver(handler)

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
