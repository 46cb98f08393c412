"""Resuming a sweep from a small JSON file.

The file holds counts and chunk numbers, and no objects. The few chunks that supplied an example
are evaluated again on resuming, so nothing that a verdict shows is taken on trust from the file.
"""

from __future__ import annotations

import hashlib
import json
import os
import re
import sys
import time
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields, is_dataclass
from functools import cached_property, partial
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from ... import __version__
from ...core.function_class import FunctionClass
from ...core.problem import LearningProblem
from ...core.quantities import Quantity
from ...core.run import Run, Stop
from ...core.tree import Tree
from .chunks import Chunk, evaluate_chunk
from .query import Query
from .totals import COUNTS, RunningTotals

SECONDS_BETWEEN_SAVES = 1.0


def fingerprint(value: Any, seen: dict[int, Any] | None = None) -> str:
    """Text that tells values apart, and is the same in every process.

    It follows a user's code through every function, class and module that the code names.
    """
    seen = {} if seen is None else seen
    if isinstance(value, np.ndarray) and value.dtype != object:
        return f"{value.shape} {value.dtype} {hashlib.sha256(value.tobytes()).hexdigest()}"
    if isinstance(value, int):
        return hex(value)
    if isinstance(value, set | frozenset):
        return repr(sorted(fingerprint(member, dict(seen)) for member in value))
    if id(value) in seen:
        return f"number {seen[id(value)][0]} again"
    if (parts := _parts(value)) is None:
        return re.sub(r" at 0x[0-9a-f]+", "", repr(value))
    if not isinstance(value, tuple):
        seen[id(value)] = len(seen), value  # holding the value keeps its id in use
    return hashlib.sha256(repr([fingerprint(part, seen) for part in parts]).encode()).hexdigest()


def _parts(value: Any) -> Iterable[Any] | None:
    """What makes a value what it is, or None if its ``repr`` tells."""
    if isinstance(value, FunctionClass):
        return value.points, value.labels, value.codes
    if isinstance(value, Tree | LearningProblem | partial):
        return value.__reduce__()[1:]
    if isinstance(value, Quantity):
        return value.name, value.__wrapped__, value.parts  # type: ignore[attr-defined]
    if isinstance(value, CodeType):
        return value.co_code, value.co_consts, value.co_names
    if isinstance(value, FunctionType):
        held = [*(value.__defaults__ or ()), *(c.cell_contents for c in value.__closure__ or ())]
        if _is_users(value.__globals__.get("__name__")):
            _add_named(held, value.__globals__, _names(value.__code__))
        return value.__code__, value.__kwdefaults__, held
    if isinstance(value, MethodType):
        return value.__func__, value.__self__
    if isinstance(value, Mapping | tuple | list | np.ndarray):
        return value.items() if isinstance(value, Mapping) else value
    if isinstance(value, type):
        methods = [part for part in vars(value).items() if _is_telling(*part)]
        return [value.__name__, value.__bases__, methods] if _is_users(value.__module__) else None
    if isinstance(value, property | cached_property):
        return [value.fget if isinstance(value, property) else value.func]
    if isinstance(inner := getattr(value, "__wrapped__", None), FunctionType):
        return [inner]  # of a cache, a compiler or a static method
    if is_dataclass(value):
        return type(value), *(getattr(value, field.name) for field in fields(value))
    if isinstance(value, ModuleType):
        return [value.__name__]  # its repr has a path, which differs between machines
    if _is_users(type(value).__module__) or type(value).__repr__ is object.__repr__:
        slots = [getattr(value, name, None) for name in getattr(type(value), "__slots__", ())]
        return type(value), repr(value), getattr(value, "__dict__", None), slots
    return None


def _is_users(name: Any) -> bool:
    """Whether a module is neither this package, nor Python's own, nor installed."""
    if str(name).partition(".")[0] in ("theorytools", *sys.stdlib_module_names):
        return False
    path = Path(getattr(sys.modules.get(name), "__file__", None) or "")
    return name == "__main__" or not {"site-packages", "dist-packages"} & set(path.parts)


def _is_telling(name: str, member: Any) -> bool:
    return isinstance(member, FunctionType) or not name.startswith(("__", "_abc_"))


def _add_named(held: list[Any], namespace: Mapping[str, Any], names: list[str]) -> None:
    """Add what these names stand for in the namespace, and in each user's module that is held."""
    held += [namespace[name] for name in names if name in namespace]
    opened = set()
    for module in held:  # which grows
        if isinstance(module, ModuleType) and _is_users(module.__name__) and module not in opened:
            opened.add(module)
            held += [vars(module)[name] for name in names if name in vars(module)]


def _names(code: CodeType) -> list[str]:
    inner = (part for part in code.co_consts if isinstance(part, CodeType))
    return [*code.co_names, *(name for part in inner for name in _names(part))]


class Checkpoint:
    """``trail`` is a digest of the query and of every chunk that is done."""

    def __init__(self, path: Any, query: Query) -> None:
        self.path, self.query = Path(path), query
        asked = [__version__, query.goal, query.statements, query.ranges, query.symmetries]
        self.trail = self.key = fingerprint(asked)
        self.done, self.saved_at = 0, time.monotonic()
        self.notable: list[int] = []
        self.counts: dict[str, int] = {}

    def _refuse(self, complaint: str) -> ValueError:
        return ValueError(f"checkpoint {self.path} {complaint}; delete it or choose another path")

    def resume(self, run: Run[Any], chunks: Iterator[Chunk], totals: RunningTotals) -> None:
        """Skip the chunks that are done, and bring the totals up to date."""
        if not self.path.exists():
            self.save()
            return
        try:
            saved = json.loads(self.path.read_text(encoding="utf-8"))
            key, trail, done = saved["key"], saved["trail"], int(saved["done"])
            notable = {int(number) for number in saved["notable"]}
            counts = {name: int(count) for name, count in saved["counts"].items()}
        except (AttributeError, LookupError, TypeError, ValueError):
            raise self._refuse("is not a checkpoint file") from None
        if key != self.key:
            raise self._refuse("is of another claim, space or version")
        for number, chunk in zip(range(done), chunks):
            run.tick()
            self._pass(chunk)
            if number in notable:
                part = evaluate_chunk(run, self.query, chunk)
                totals.merge(part)
                if not part.complete:
                    raise Stop
        if self.trail != trail:
            raise self._refuse("is of other cases than these")
        self.notable, self.counts = sorted(notable), counts
        for name in COUNTS:
            setattr(totals, name, counts.get(name, 0))
        for place, closest in totals.closest.items():
            totals.closest[place] = closest._replace(ties=counts.get(f"ties {place}", 0))

    def _pass(self, chunk: Chunk) -> None:
        self.trail = fingerprint([self.trail, chunk.members, chunk.sizes])
        self.done += 1

    def advance(self, chunk: Chunk, totals: RunningTotals, notable: bool) -> None:
        """Note one more finished chunk, which ``totals`` already includes."""
        if notable:
            self.notable.append(self.done)
        self._pass(chunk)
        self.counts = {name: getattr(totals, name) for name in COUNTS}
        self.counts |= {f"ties {place}": closest.ties for place, closest in totals.closest.items()}
        if time.monotonic() - self.saved_at >= SECONDS_BETWEEN_SAVES:
            self.save()

    def save(self) -> None:
        state = {
            name: getattr(self, name) for name in ("key", "trail", "done", "notable", "counts")
        }
        partial_file = self.path.with_name(self.path.name + ".partial")
        with partial_file.open("w", encoding="utf-8") as file:
            json.dump(state, file)
            file.flush()
            os.fsync(file.fileno())
        partial_file.replace(self.path)
        self.saved_at = time.monotonic()
