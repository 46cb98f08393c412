"""Whether a call that has no machine code yet is interpreted or compiled.

Compiling a search takes seconds, and interpreting it on a small input takes milliseconds. So a
kernel is interpreted until it has used its allowance of time, and only then compiled. Machine code
that is on disk is always used, and once it is loaded no call comes here.
"""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from time import thread_time
from typing import Any

import numba

from ..core.forks import hold_while_forking
from .numba_internals import Kernel, is_on_disk

ALLOWANCE_SECONDS = 1.0
"""For each kernel in a process. It is the most that a long search loses by starting interpreted,
and less than the few seconds that a search takes to compile."""

SHARE_FOR_ONE_CALL = 0.25
"""A call that takes more of the allowance is on a large input. This also bounds how long Ctrl-C
waits, and how much is kept for undoing the call."""


class Interpreting:
    """What all kernels share.

    Attributes
    ----------
    allowance
        Seconds for each kernel. With ``THEORYTOOLS_ALWAYS_COMPILE=1`` it is 0.
    calls
        How many calls have been interpreted.
    """

    def __init__(self) -> None:
        always_compile = os.environ.get("THEORYTOOLS_ALWAYS_COMPILE") == "1"
        self.allowance = 0.0 if always_compile else ALLOWANCE_SECONDS
        self.calls = 0
        self.lock = threading.RLock()
        self.suspensions: list[None] = []  # a list, since appending and popping are atomic

    @contextmanager
    def suspended(self) -> Iterator[None]:
        """Compile every kernel that is called in this block, on any thread.

        Threads that share memory need this: the interpreter's ``exchange`` is not atomic, and
        undoing a call could undo another thread's writes.
        """
        self.suspensions.append(None)
        try:
            yield
        finally:
            self.suspensions.pop()


INTERPRETING = Interpreting()
hold_while_forking(INTERPRETING.lock)


class FirstCalls:
    """Stands in for ``compile_for(*arguments)``, which gives Numba the function to call."""

    def __init__(
        self,
        kernel: Kernel,
        waiting: Callable[[], AbstractContextManager[None]],
        compile_for: Callable[..., Callable[..., Any]],
    ) -> None:
        self.kernel, self.waiting, self.compile_for = kernel, waiting, compile_for
        self.spent = 0.0
        self.not_on_disk: set[tuple[Any, ...]] = set()

    def __call__(self, *arguments: Any) -> Callable[..., Any]:
        if self.spent >= INTERPRETING.allowance or INTERPRETING.suspensions:
            return self.compile_for(*arguments)
        with self.waiting(), INTERPRETING.lock:
            started = thread_time()
            # After any failure nothing has changed, and a true error recurs in the compiled call.
            with suppress(Exception):
                if not self._is_on_disk(arguments):
                    from .interpreter.calls import interpret

                    seconds = SHARE_FOR_ONE_CALL * INTERPRETING.allowance
                    answer = interpret(self.kernel, arguments, seconds)
                    self.spent += thread_time() - started
                    INTERPRETING.calls += 1
                    return partial(_answered, answer)
        return self.compile_for(*arguments)

    def _is_on_disk(self, arguments: tuple[Any, ...]) -> bool:
        signature = tuple(map(numba.typeof, arguments))
        if signature not in self.not_on_disk and not is_on_disk(self.kernel, signature):
            self.not_on_disk.add(signature)
        return signature not in self.not_on_disk


def _answered(answer: Any, *_: object) -> Any:
    return answer
