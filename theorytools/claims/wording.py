"""Counts, ranges and values as a sentence has them."""

from __future__ import annotations

import inspect
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from ..core.function_class import FunctionClass
from ..core.problem import LearningProblem
from ..core.records import Record
from ..core.tree import Tree

if TYPE_CHECKING:
    from .spaces.pools import Pool


def counted(number: int, noun: str) -> str:
    plural = noun + "es" if noun.endswith("ss") else noun.replace("sis", "se") + "s"
    return f"{number:,} {noun if number == 1 else plural}"


def span(numbers: tuple[int, ...], noun: str) -> str:
    if numbers != tuple(range(numbers[0], numbers[0] + len(numbers))):
        return f"{', '.join(map(str, numbers[:-1]))} and {counted(numbers[-1], noun)}"
    return _counted_between(numbers[0], numbers[-1], noun)


def from_to(least: int, most: int) -> str:
    return f"{least} to {most}" if least < most else str(most)


def _counted_between(least: int, most: int, noun: str) -> str:
    return f"{least} to {counted(most, noun)}" if least < most else counted(most, noun)


def stage_text(*stages: Mapping[str, Pool]) -> str:
    """The classes of some consecutive stages."""
    if not stages[0]:
        return "this search"
    counts = sorted({len(pool.points) for stage in stages for pool in stage.values()})
    return f"the classes on {span(tuple(counts), 'point')}"


def set_text(values: Iterable[object]) -> str:
    return "{" + ", ".join(map(str, values)) + "}"


def size_text(least: int, most: int | None) -> str:
    if most is None:
        return f" of at least {least} functions" if least > 1 else ""
    return " of " + _counted_between(least, most, "function")


def sketch(value: object) -> str:
    """A value as a sentence refers to it."""
    if isinstance(value, FunctionClass):
        return (
            f"a class of {counted(len(value), 'function')} on {counted(len(value.points), 'point')}"
        )
    if isinstance(value, LearningProblem):
        shape = (
            counted(len(value.hypotheses), "hypothesis"),
            counted(len(value.instances), "instance"),
        )
        return "a problem of {} and {}".format(*shape)
    if inspect.isfunction(value):
        return value.__name__
    text = repr(value) if isinstance(value, Record | Tree | str) else str(value)
    return text if len(text) <= 80 else text[:77] + "..."
