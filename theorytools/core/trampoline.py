"""Recursion that is deeper than Python's stack allows."""

from collections.abc import Callable, Generator
from typing import Any

Steps = Generator[Any, Any, Any]
"""One call of a recursion. It yields the argument of each call that it makes, is sent the value
of that call, and returns its own value."""


def trampoline(step: Callable[[Any], Steps], start: Any, memoised: bool = True) -> Any:
    """The value of ``step(start)``, with the pending calls kept in a list.

    If it is ``memoised``, each argument is worked out once, and must be hashable. Turn that off
    where no argument comes twice: a memo of subclasses would only take |F|^2 bits.

    >>> def triangle(n):
    ...     return n + (yield n - 1) if n else 0
    >>> trampoline(triangle, 10_000)
    50005000
    """
    known: dict[Any, Any] = {}
    pending, value = [(start, step(start))], None
    while pending:
        try:
            argument = pending[-1][1].send(value)
        except StopIteration as finished:
            argument, value = pending.pop()[0], finished.value
            if memoised:
                known[argument] = value
            continue
        if memoised and argument in known:
            value = known[argument]
        else:
            pending.append((argument, step(argument)))
            value = None  # a generator that has not begun can be sent nothing else
    return value
