"""Making the calls of a plan within one time limit, and checking each witness."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from time import monotonic
from typing import Any, NamedTuple

from ..core.config import settings
from ..core.errors import CertificateError, TooLarge, Unfinished
from ..core.quantities import Quantity
from ..core.result import Result
from ..core.step_functions import Profile
from ..display.words import bounds, word
from .plan import Call, Line, halving_scales

Solve = Callable[[Quantity[Any], dict[str, Any], float], Result[Any]]

BYTES_PER_SECOND = 64 << 20
"""Building a table cannot be interrupted, so one too large for the share is refused."""

LEAST_CHECK_SECONDS = 1
NOTES = ("no witness to check", "witness checked", "both sides checked")
"""By the number of sides that a checker proved."""

LONGEST_NUMBER = 10
"""Characters. A longer fraction, as from a table of floats, is shown rounded, after a ≈."""


def short(result: Result[Any]) -> str:
    is_fraction = result.lower == result.upper and isinstance(result.lower, Fraction)
    return word(result.lower, LONGEST_NUMBER) if is_fraction else bounds(result)


class Finding(NamedTuple):
    """The outcome of a call. It has no result if it was too large or failed.

    A profile has a result for each of its steps, at the largest scale of the step. If there was
    no time to find the steps, ``profile`` is None and the results are at a few scales.
    """

    call: Call
    note: str
    results: tuple[Result[Any], ...] = ()
    checked: frozenset[str] = frozenset()
    error: Exception | None = None
    profile: Profile | None = None

    @property
    def exact(self) -> bool:
        found = self.profile is not None if self.call.is_profile else bool(self.results)
        return found and all(result.exact for result in self.results)

    @property
    def value(self) -> str:
        if not self.call.is_profile:
            return short(self.results[0]) if self.results else "unknown"
        link = "at" if self.profile is None else "up to"
        steps = [
            f"{bounds(r)} {link} {word(r.arguments['scale'], LONGEST_NUMBER)}" for r in self.results
        ]
        if self.profile is not None:
            last = self.profile.values[-1]
            steps.append(f"then {last}" if steps else str(last))
        return ", ".join(steps) or "unknown"


def plain_solve(
    quantity: Quantity[Any], arguments: dict[str, Any], seconds: float, certify: bool = False
) -> Result[Any]:
    return quantity.solve(**arguments, timeout=seconds, certify=certify)


def survey(
    lines: Sequence[Line], seconds: float, chosen: bool, solve: Solve = plain_solve
) -> Iterator[tuple[Line, list[Finding]]]:
    """Each line as it is finished. One that does not apply is dropped, unless it was ``chosen``."""
    waiting = sum(len(line.calls) for line in lines)
    for line in lines:
        findings = []
        for call in line.calls:
            # Most calls finish early, so each may take twice an even share.
            leads = _leads(call)
            share = seconds * 2 / (min(waiting, 3) + 1 if leads else waiting + 1)
            room = math.inf if chosen or leads else BYTES_PER_SECOND * max(share, 1)
            started, waiting = monotonic(), waiting - 1
            try:
                findings.append(_finding(call, share, room, solve))
            except ValueError:  # it does not apply: it needs two labels, say, or total functions
                if chosen:
                    raise
            except Exception as error:  # one quantity's bug should not cost the others
                findings.append(Finding(call, f"failed, which is a bug: {error!r}", error=error))
            if share < math.inf:
                # Time past the share went to compiling, or is no fault of those that follow.
                seconds = max(0, seconds - min(share, monotonic() - started))
        if findings:
            yield line, findings


def _leads(call: Call) -> bool:
    """Whether it may take half of the time that is left. With two labels, fat repeats VC."""
    if call.quantity.claim in ("fat", "seq_fat"):
        return not call.arguments["F"].is_binary
    return call.quantity.claim in ("vc", "ldim")


def _finding(call: Call, share: float, room: float, solve: Solve) -> Finding:
    profile = None
    try:
        with _memory_cap(room):
            if call.is_profile:
                profile, scales = _steps(call, share / 2)
                each = share / 2 / max(len(scales), 1)
                results = [
                    solve(call.quantity, call.arguments | {"scale": s}, each) for s in scales
                ]
            else:
                results = [solve(call.quantity, call.arguments, share)]
    except (TooLarge, MemoryError):
        limit = "its share of the time" if room < settings.memory else "the memory limit"
        return Finding(call, f"too large for {limit}")
    finding = Finding(call, NOTES[0], tuple(results), profile=profile)
    return _checked(finding, max(share / max(len(results), 1), LEAST_CHECK_SECONDS))


def _steps(call: Call, seconds: float) -> tuple[Profile | None, Sequence[Any]]:
    """The profile and the end of each step, or else a few scales in their place."""
    profile = call.quantity.profile(**call.arguments, timeout=seconds)
    if profile.exact:
        # A class is shattered at a scale exactly when some margins reach it, so steps are closed
        # on the right. Scale 0 is left out.
        return profile, [step.end for step in profile.steps if 0 < step.end < math.inf]
    labels = call.arguments["F"].labels
    return None, halving_scales(labels[-1] - labels[0])[::-1] if len(labels) > 1 else [1]


@contextmanager
def _memory_cap(size: float) -> Iterator[None]:
    before = settings.memory
    settings.memory = int(min(before, size))
    try:
        yield
    finally:
        settings.memory = before


def _checked(finding: Finding, seconds: float) -> Finding:
    try:
        proved = [frozenset(result.verify(seconds)) for result in finding.results]
    except Unfinished:
        return finding._replace(note="no time to check")
    except CertificateError as error:
        return finding._replace(note=f"WRONG: {error}", error=error)
    except (TooLarge, MemoryError):
        return finding._replace(note="too large to check")
    sides = frozenset.intersection(*proved) if proved else frozenset()
    return finding._replace(note=NOTES[len(sides)], checked=sides)
