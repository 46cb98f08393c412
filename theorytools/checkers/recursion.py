"""Definitions that are recursions over subclasses, and the evidence that stands for one."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from ..core.function_class import FunctionClass
from ..core.numbers import Rational
from ..core.records import Record
from ..core.result import Result, Value, require
from .rowsets import functions_by_label


@dataclass(frozen=True)
class Recomputation(Record):
    """The statement that the definition gives ``value``.

    No short evidence for that is known, so the checker works the definition out itself.
    """

    value: Rational | float


def recomputed(result: Result[Any], definition: Callable[[], Value]) -> Value | None:
    """The value that a result's ``Recomputation`` proves, or None if it has no proof."""
    if result.proof is None:
        return None
    value = definition()
    require(value == result.proof.value, f"the definition gives {value}")
    return value


def label_sets(F: FunctionClass) -> list[list[int]]:
    """For each point, the set of functions with each label that occurs there."""
    at = functions_by_label(F)
    return [list(at(x).values()) for x in F.points]


def partitions(alive: int, columns: list[list[int]]) -> Iterator[list[int]]:
    """The parts of ``alive`` at each point where it takes two labels or more."""
    for column in columns:
        parts = [alive & side for side in column if alive & side]
        if len(parts) > 1:
            yield parts


def rank(below: list[int]) -> int:
    """The mistakes from a question on, given those after each answer: bet on the costliest."""
    ordered = sorted(below)
    return max(ordered[-1], ordered[-2] + 1) if len(ordered) > 1 else ordered[0]
