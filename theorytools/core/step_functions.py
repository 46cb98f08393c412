"""Step functions of the scale."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from .errors import Undecided
from .interval import Interval
from .numbers import Rational
from .records import Record
from .roots import Scale, read_scale


@dataclass(frozen=True, repr=False)
class Step(Record):
    """A range of scales, and bounds on a quantity there. The last step ends at ``math.inf``."""

    start: Any
    end: Any
    includes_start: bool
    includes_end: bool
    lower: Any
    upper: Any

    @property
    def value(self) -> Any:
        if self.lower != self.upper:
            raise Undecided(f"the value is only known to be {self!r}; use .lower and .upper")
        return self.lower

    def __contains__(self, scale: Any) -> bool:
        scale = read_scale(scale)
        after = self.start < scale or (self.includes_start and scale == self.start)
        return bool(after and (scale < self.end or (self.includes_end and scale == self.end)))

    def __repr__(self) -> str:
        value = self.lower if self.lower == self.upper else f"{self.lower} to {self.upper}"
        opening, closing = "(["[self.includes_start], ")]"[self.includes_end]
        return f"{value} on {opening}{self.start}, {self.end}{closing}"


@dataclass(frozen=True, repr=False)
class Profile(Record):
    """A quantity as a step function of the scale. Call it with a scale to read it.

    Attributes
    ----------
    quantity, arguments
        The quantity's name, and its other arguments by name.
    steps
        From the least scale up. A step whose bounds differ holds a breakpoint that was only
        enclosed, or scales for which the time ran out.
    proved
        Whether the steps are known to hold throughout. If not, the quantity was only sampled, at
        and between the differences of the class's values, and may do anything elsewhere.
    tolerance
        Where breakpoints can only be enclosed, the width at which an enclosure counts as exact.
    """

    quantity: str
    arguments: Mapping[str, Any] = field(hash=False)
    steps: tuple[Step, ...]
    proved: bool
    tolerance: Rational | None = None

    @property
    def exact(self) -> bool:
        return self.proved and all(map(self._is_settled, self.steps))

    def _is_settled(self, step: Step) -> bool:
        if step.lower == step.upper or self.tolerance is None or step.end == math.inf:
            return bool(step.lower == step.upper)
        return bool(step.end - step.start <= self.tolerance)

    @property
    def values(self) -> tuple[Any, ...]:
        """The value on each step that has one."""
        return tuple(step.lower for step in self.steps if step.lower == step.upper)

    @property
    def breakpoints(self) -> tuple[Scale | Interval, ...]:
        """Where each of ``values`` gives way to the next: a scale, or an enclosure of it."""
        if not all(map(self._is_settled, self.steps)):
            raise Undecided("this profile is unfinished; allow a longer timeout, or read .steps")
        known = [step for step in self.steps if step.lower == step.upper]
        pairs = ((a.end, b.start) for a, b in pairwise(known))
        return tuple(end if end == start else Interval(end, start) for end, start in pairs)

    def __call__(self, scale: Any) -> Any:
        for step in self.steps:
            if scale in step:
                return step.value
        raise ValueError(f"scale is {scale}, but {self.quantity} needs a scale above 0")

    def __repr__(self) -> str:
        kind = "Profile" if self.proved else "Sampled profile"
        return f"<{kind} of {self.quantity}: {'; '.join(map(repr, self.steps))}>"
