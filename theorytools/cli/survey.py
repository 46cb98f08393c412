"""The quantities that apply to a class or a problem, solved within one time limit."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from time import monotonic
from typing import Any, NamedTuple

from ..core.config import settings
from ..core.errors import CertificateError, TooLarge, Unfinished
from ..core.function_class import FunctionClass
from ..core.quantities import Quantity, all_quantities, find_quantity
from ..core.result import Result
from ..core.roots import read_scale
from ..display.calls import call_text
from ..display.words import bounds
from .output import Status, plain
from .solving import solve

FIRST = ("vc", "ldim", "fat", "seq_fat")
"""Each of these may take half of the time that is left."""

BYTES_PER_SECOND = 64 << 20
"""Building a table cannot be interrupted, so one too large for the share is refused."""

LEAST_CHECK_SECONDS = 1
SIZES = ("on", "n", "rounds", "depth")
NOTES = {
    frozenset(): "no witness to check",
    frozenset({"lower"}): "lower bound checked",
    frozenset({"upper"}): "upper bound checked",
    frozenset({"lower", "upper"}): "both bounds checked",
}


class Finding(NamedTuple):
    """One row. A quantity that was too large for the memory, or failed, has no result."""

    name: str
    title: str
    note: str
    result: Result[Any] | None = None
    checked: frozenset[str] = frozenset()
    status: Status = Status.YES

    @property
    def value(self) -> str:
        return "unknown" if self.result is None else bounds(self.result)

    def for_scripts(self) -> dict[str, Any]:
        found = plain(self.result) or {"quantity": self.name, "exact": False, "value": None}
        return {**found, "checked": self.checked, "note": self.note}


class Survey:
    """A quantity is tried if it needs no more than the subject, a scale and a size."""

    def __init__(self, subject: Any, scale: Any, depth: int, only: list[str] | None) -> None:
        is_class = isinstance(subject, FunctionClass)
        known = {"F" if is_class else "problem": subject} | dict.fromkeys(SIZES, depth)
        if scale is not None:
            known["scale"] = read_scale(scale, "--scale")
        elif is_class and subject.is_numeric and not subject.is_binary:
            known["scale"] = min(b - a for a, b in pairwise(subject.labels))
        self.chosen = only is not None
        self.calls: list[tuple[Quantity[Any], dict[str, Any]]] = []
        for q in map(_named, only) if only else sorted(all_quantities(), key=_rank):
            needed = [name for name, p in q.parameters.items() if p.default is p.empty]
            if lacking := [name for name in needed if name not in known]:
                if only:
                    raise ValueError(f"{q.claim} needs {lacking[0]}; use `theorytools compute`")
            elif needed and known[needed[0]] is subject:
                self.calls.append((q, {name: known[name] for name in needed}))
        self.width = max((len(call_text(q.name, given)) for q, given in self.calls), default=0)

    def findings(self, seconds: float, certify: bool) -> Iterator[Finding]:
        for done, (q, arguments) in enumerate(self.calls):
            waiting = len(self.calls) - done
            # Most finish early, so each may take twice an even share.
            share = seconds * 2 / (min(waiting, 3) + 1 if q.claim in FIRST else waiting + 1)
            started, title = monotonic(), call_text(q.name, arguments)
            room = math.inf if self.chosen or q.claim in FIRST else BYTES_PER_SECOND * max(share, 1)
            try:
                with _memory_cap(room):
                    result = solve(q, arguments, share, certify)
            except (TooLarge, MemoryError):
                limit = "its share of the time" if room < settings.memory else "the memory limit"
                yield Finding(q.name, title, f"too large for {limit}")
                continue
            except ValueError:
                if self.chosen:
                    raise
                continue  # it does not apply: it needs two labels, say, or total functions
            except Exception as error:  # one quantity's bug should not cost the others
                yield Finding(
                    q.name, title, f"failed, which is a bug: {error!r}", status=Status.BUG
                )
                continue
            solved = monotonic()
            finding = _checked(title, result, max(share, LEAST_CHECK_SECONDS))
            if share < math.inf:
                # Time past the share went to compiling, or is no fault of those that follow.
                spent = min(share, solved - started) + min(share, monotonic() - solved)
                seconds = max(0, seconds - spent)
            yield finding


@contextmanager
def _memory_cap(size: float) -> Iterator[None]:
    before = settings.memory
    settings.memory = int(min(before, size))
    try:
        yield
    finally:
        settings.memory = before


def _checked(title: str, result: Result[Any], seconds: float) -> Finding:
    try:
        sides = frozenset(result.verify(seconds))
    except Unfinished:
        return Finding(result.quantity, title, "no time to check", result)
    except CertificateError as error:
        return Finding(result.quantity, title, f"WRONG: {error}", result, status=Status.NO)
    except (TooLarge, MemoryError):
        return Finding(result.quantity, title, "too large to check", result)
    return Finding(result.quantity, title, NOTES[sides], result, sides)


def _named(name: str) -> Quantity[Any]:
    if (found := find_quantity(name.strip())) is None:
        raise ValueError(f"there is no quantity {name}; `theorytools list quantities` shows them")
    return found


def _rank(q: Quantity[Any]) -> tuple[int, int]:
    needed = sum(p.default is p.empty for p in q.parameters.values())
    return FIRST.index(q.claim) if q.claim in FIRST else len(FIRST), needed
