"""One search in progress: its deadline, and the bounds that it has proved so far."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextvars import ContextVar, Token
from numbers import Real
from time import monotonic
from types import MappingProxyType
from typing import Any, Generic, NamedTuple, Self, TypeVar

from .computed import computed_number, is_float
from .errors import brief
from .hooks import hook
from .interval import Interval
from .numbers import Rational

Value = TypeVar("Value")
Item = TypeVar("Item")

QUIET_SECONDS = 2.0
SLICE_SECONDS = 0.03

CURRENT: ContextVar[Run[Any] | None] = ContextVar("run", default=None)
_KEEP: Any = object()


class Stop(BaseException):
    """Ends a search early: its time is up, or its question is settled.

    Like ``KeyboardInterrupt`` it passes through ``except Exception``.
    """


class Later(NamedTuple):
    """A witness that is built only if it is read. That may be after the deadline, so be quick."""

    build: Callable[[], Any]


class Run(Generic[Value]):
    """What a search is told, and where it reports.

    A search reports each bound as soon as it is proved, and calls ``tick`` (or takes its node
    budgets from ``budgets``) at least every tenth of a second. Timeouts, ``at_least`` and
    progress all follow from that: it never builds a ``Result``, and never says "exact".
    Inside ``with run:``, other runs inherit its deadline and show no progress of their own.

    Attributes
    ----------
    wants_witness
        False when only the number was asked for, so that a witness need not be built.
    certify
        Whether to set ``proof`` once the value is known.
    target
        The k of ``at_least(k)``, or None. A search may go straight to that question.
    tolerance
        A search sets it if its value may be irrational. The value is then an ``Interval``.
    definition
        A search from ``tt.define`` sets it to the table that its result carries.
    status
        Text to show as progress in place of the bounds.
    """

    lower: Any = -math.inf
    upper: Any = math.inf
    proof: Any = None
    definition: Any = None
    tolerance: Rational | None = None
    status: str | None = None
    parent: Run[Any] | None
    _witness: Any = None
    _progress: Any = None
    _enclosures: Mapping[Rational, Interval] = MappingProxyType({})
    _token: Token[Run[Any] | None]

    def __init__(
        self,
        name: str = "search",
        timeout: float | None = None,
        wants_witness: bool = True,
        certify: bool = False,
        target: Any = None,
    ) -> None:
        self.name = name
        self.wants_witness = wants_witness
        self.certify = certify
        self.target = target
        self.parent = CURRENT.get()
        self.started = monotonic()
        self.deadline: float = math.inf if self.parent is None else self.parent.deadline
        if timeout is not None:
            if not isinstance(timeout, Real) or not float(timeout) >= 0:
                raise ValueError(f"timeout is {brief(timeout)}; give seconds, 0 or more, or None")
            self.deadline = min(self.deadline, self.started + float(timeout))

    def __enter__(self) -> Self:
        self._token = CURRENT.set(self)
        return self

    def __exit__(self, *exception: object) -> None:
        CURRENT.reset(self._token)
        if self._progress is not None:
            self._progress.close()

    @property
    def witness(self) -> Any:
        if isinstance(self._witness, Later):
            self._witness = self._witness.build()
        return self._witness

    @witness.setter
    def witness(self, witness: Any) -> None:
        self._witness = witness

    @property
    def exact(self) -> bool:
        return bounds_meet(self.lower, self.upper, self.tolerance)

    @property
    def settles_target(self) -> bool:
        return self.target is not None and not self.lower < self.target <= self.upper

    def bound_below(self, value: Any, witness: Any = _KEEP) -> None:
        """Report that the quantity is at least ``value``. A weaker bound is ignored."""
        if type(value) is not int:
            value = self._ends(value)[0]
        if value >= self.lower:
            self.lower = value
            self._reported(witness)

    def bound_above(self, value: Any, witness: Any = _KEEP) -> None:
        """Report that the quantity is at most ``value``. A weaker bound is ignored."""
        if type(value) is not int:
            value = self._ends(value)[1]
        if value <= self.upper:
            self.upper = value
            self._reported(witness)

    def exactly(self, value: Any, witness: Any = _KEEP) -> None:
        """Report both bounds at once. The value may be symbolic."""
        lower, upper = (value, value) if type(value) is int else self._ends(value)
        if isinstance(lower, Real) and not (self.lower <= upper and lower <= self.upper):
            self._contradiction(value)
        self.lower, self.upper = lower, upper
        if witness is not _KEEP:
            self.witness = witness

    def _ends(self, value: Any) -> tuple[Any, Any]:
        """What a reported number lies between. A rounded float is only an enclosure."""
        if type(value) is not int and is_float(value):
            value = computed_number(value, self.name)
        if isinstance(value, Interval):
            self.tolerance = max(self.tolerance or 0, value.width)
            self._enclosures = {**self._known_enclosures(), **dict.fromkeys(value.ends, value)}
            return value.ends
        # In bound_above(run.lower), the end of an enclosure stands for the number inside it.
        if self._enclosures and value in self._enclosures:
            return self._enclosures[value].ends
        return value, value

    def _known_enclosures(self) -> dict[Rational, Interval]:
        return {end: e for end, e in self._enclosures.items() if end in (self.lower, self.upper)}

    def _reported(self, witness: Any) -> None:
        if self.lower > self.upper:
            self._contradiction(self.lower)
        if witness is not _KEEP:
            self.witness = witness
        if self.settles_target:
            raise Stop

    def _contradiction(self, value: Any) -> None:
        raise RuntimeError(
            f"a bug in {self.name}: it reported {value} with the bounds {self.lower}, {self.upper}"
        )

    def next_question(self) -> int:
        """For a whole number found by asking "is it at least k?", the k to ask about next."""
        return int(self.lower + 1) if self.target is None else math.ceil(self.target)

    def remaining(self) -> float:
        """Seconds until the deadline, which may be ``math.inf``."""
        return max(0.0, self.deadline - monotonic())

    def timeout(self, parts: int = 1) -> float | None:
        """The ``timeout`` of a call that may take one of so many parts of the time that is left."""
        return None if self.deadline == math.inf else self.remaining() / parts

    def postpone(self, seconds: float) -> None:
        """Leave time that was spent compiling out of this run's and its parents' timeouts."""
        self.deadline += seconds
        if self.parent is not None:
            self.parent.postpone(seconds)

    def tick(self) -> None:
        """Raise ``Stop`` if the time is up, and else keep the progress display current."""
        now = monotonic()
        if now >= self.deadline:
            raise Stop
        top = self
        while top.parent is not None:
            top = top.parent
        if now - top.started > QUIET_SECONDS:
            if top._progress is None:
                top._progress = hook("progress")()
            top._progress.show(top)

    def budgets(self, first: int = 1 << 10) -> Iterator[int]:
        """Amounts of work for the slices of a resumable search, without end.

        It ticks between slices, and adapts the amount so that each takes some 30 ms. A slice
        that ends early makes the next one larger, so each search needs a generator of its own.
        """
        budget = first
        while True:
            started = monotonic()
            yield budget
            ratio = SLICE_SECONDS / max(monotonic() - started, 1e-6)
            budget = min(max(1, round(budget * min(4.0, max(0.25, ratio)))), 1 << 40)
            self.tick()


def ticking(items: Iterable[Item]) -> Iterator[Item]:
    """The items, with a tick of the current run before each, for set-up that is given no run."""
    run = CURRENT.get()
    for item in items:
        if run is not None:
            run.tick()
        yield item


def bounds_meet(lower: Any, upper: Any, tolerance: Rational | None) -> bool:
    if tolerance is None:
        return bool(lower == upper)
    return lower != -math.inf and upper != math.inf and bool(upper - lower <= tolerance)
