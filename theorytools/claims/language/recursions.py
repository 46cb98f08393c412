"""Memoised recursion over the subclasses of a class, for a user's own game dimensions."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Iterator
from copy import copy
from typing import Any, TypeVar

from ...checkers.rowsets import everything, functions_by_label
from ...core.arguments import read_class, snapshot
from ...core.config import settings
from ...core.function_class import FunctionClass
from ...core.labels import STAR, Label, Point, Row, read_label_among
from ...core.run import Run

Value = TypeVar("Value")

NESTING = 50
"""Calls on Python's stack at once. Each takes several frames, and Python allows 1,000."""

ENTRY_BYTES = 300
"""Roughly what a memo entry takes beside its bitset: a slot, a key and a value."""

_MUTABLE = list, set, dict


class Subclass:
    """Some of the functions of the class ``whole``, held as the bits of an integer.

    It has ``len``, iteration over rows, and ``&``, ``|`` and ``-`` with another subclass.
    """

    __slots__ = ("_at", "bits", "whole")

    def __init__(
        self, whole: FunctionClass, bits: int, at: Callable[[Point], dict[Label, int]]
    ) -> None:
        self.whole, self.bits, self._at = whole, bits, at

    def _with(self, bits: int) -> Subclass:
        return Subclass(self.whole, bits, self._at)

    @property
    def points(self) -> tuple[Point, ...]:
        return self.whole.points

    @property
    def labels(self) -> tuple[Label, ...]:
        return self.whole.labels

    def where(self, point: Point, label: Label) -> Subclass:
        """The functions that take this label at this point, read as ``F.where`` reads it."""
        having = self._at(point)
        if type(label) is not int:
            label = read_label_among(label, self.labels)
        if label is STAR:
            return self._with(self.bits & ~sum(having.values()))  # the sets are disjoint
        return self._with(self.bits & having.get(label, 0))

    def split(self, point: Point) -> dict[Label, Subclass]:
        """The non-empty ``where(point, label)``, by label."""
        parts = ((label, self.bits & rows) for label, rows in self._at(point).items())
        return {label: self._with(bits) for label, bits in parts if bits}

    def splits(self) -> Iterator[tuple[Subclass, ...]]:
        """Each distinct way that a point cuts this into two or more parts, in label order."""
        seen = set()
        for point in self.whole.points:
            parts = tuple(bits for rows in self._at(point).values() if (bits := self.bits & rows))
            if len(parts) > 1 and parts not in seen:
                seen.add(parts)
                yield tuple(map(self._with, parts))

    def as_class(self) -> FunctionClass:
        return self.whole.take(i for i, digit in enumerate(bin(self.bits)[::-1]) if digit == "1")

    def __iter__(self) -> Iterator[Row]:
        return iter(self.as_class())

    def __len__(self) -> int:
        return self.bits.bit_count()

    def __and__(self, other: Subclass) -> Subclass:
        return self._with(self.bits & other.bits)

    def __or__(self, other: Subclass) -> Subclass:
        return self._with(self.bits | other.bits)

    def __sub__(self, other: Subclass) -> Subclass:
        return self._with(self.bits & ~other.bits)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Subclass) and (self.whole, self.bits) == (other.whole, other.bits)

    def __hash__(self) -> int:
        return hash(self.bits)

    def __repr__(self) -> str:
        return f"<Subclass of {len(self)} of {len(self.whole)} functions>"


class _TooDeep(BaseException):
    """Unwinds Python's stack, so that the call in its arguments can be made from the top."""


def recursion(step: Callable[..., Value]) -> Callable[..., Value]:
    """Turn ``step(V, value, *state)`` into a memoised function of ``(F, *state)``.

    ``V`` is a ``Subclass``, at first all of F, and ``value(W, *state)`` is the recursive call.
    The state must be hashable. It obeys the timeout of a quantity or a claim that calls it, and
    the depth of the recursion is not limited. Put ``@tt.quantity`` on top to use it in claims.

    >>> @tt.quantity(symmetries=["points", "labels"])
    ... @recursion
    ... def longest_game(V, value):
    ...     return max((1 + max(map(value, parts)) for parts in V.splits()), default=0)
    >>> longest_game(tt.classes.thresholds(5))
    5
    """
    given = list(inspect.signature(step).parameters.values())
    if len(given) < 2 or any(p.kind != p.POSITIONAL_OR_KEYWORD for p in given):
        raise TypeError(f"{step.__name__} must take (V, value), and then any plain parameters")
    signature = inspect.Signature([given[0].replace(name="F"), *given[2:]])

    @functools.wraps(step)
    def solved(*args: Any, **kwargs: Any) -> Value:
        arguments = signature.bind(*args, **kwargs)
        arguments.apply_defaults()
        return _solve(step, read_class(arguments.args[0]), arguments.args[1:])

    solved.__signature__ = signature  # type: ignore[attr-defined]
    return solved


def _solve(step: Callable[..., Value], F: FunctionClass, state: tuple[Any, ...]) -> Value:
    """A call that is too deep is abandoned and made from the top; then its callers start again.

    ``waiting`` has the calls to be made from the top, and ``awaited`` the values that they gave.
    ``active`` has the calls under way, by which a cycle is noticed.
    """
    run: Run[Any] = Run()
    capacity = settings.memory // (ENTRY_BYTES + len(F) // 8)
    memo: dict[Any, Value] = {}
    awaited: dict[Any, Value] = {}  # never evicted, or a restart could fail to get further
    active: dict[Any, None] = {}

    def value(V: Subclass, *state: Any) -> Value:
        found = remembered(V, state)
        # The caller may update it in place, as in ``reached |= value(W)``.
        return copy(found) if isinstance(found, _MUTABLE) else found

    def remembered(V: Subclass, state: tuple[Any, ...]) -> Value:
        key = V.bits, state
        if key in memo:
            return memo[key]
        if key in awaited:
            return awaited[key]
        if key in active:
            raise ValueError(f"{step.__name__} calls itself on the same subclass; use V.splits()")
        if len(active) >= NESTING + len(waiting):
            raise _TooDeep(V, state)
        run.tick()
        active[key] = None
        try:
            found: Value = step(V, value, *state)
            if type(found) is not int:
                found = snapshot(found)
        finally:
            del active[key]
        if len(memo) >= capacity:
            memo.clear()
        memo[key] = found
        return found

    waiting = [(Subclass(F, everything(F), functions_by_label(F)), state)]
    while True:
        V, state = waiting[-1]
        try:
            found = awaited[V.bits, state] = value(V, *state)
        except _TooDeep as deeper:
            active[V.bits, state] = None
            waiting.append(deeper.args)
            continue
        waiting.pop()
        if not waiting:
            return found
        del active[waiting[-1][0].bits, waiting[-1][1]]
