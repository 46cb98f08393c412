"""The whole step function of a quantity that has a scale."""

import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate
from typing import Any

from ..checkers.steps import Profile, Step
from ..core.arguments import read_tolerance, require_numeric
from ..core.config import require_memory
from ..core.function_class import FunctionClass
from ..core.numbers import Rational, lowest
from ..core.quantities import Quantity
from ..core.roots import Scale, read_scale
from ..core.run import Run, Stop
from ..covers.scales import Unlisted

TOLERANCE = Fraction(1, 10**6)
"""The default width to which a breakpoint is enclosed, if it cannot be found exactly."""

BY_GAPS = ("fat_shattering_dimension", "sequential_fat_shattering_dimension")
"""These only compare the scale with differences of values, and never rise with it."""

Bounds = tuple[Any, Any]
UNKNOWN = -math.inf, math.inf


def profile(
    quantity: Quantity[Any],
    /,
    *args: Any,
    timeout: float | None = None,
    tolerance: Any = TOLERANCE,
    **kwargs: Any,
) -> Profile:
    """A quantity at every scale. Give all of its arguments but ``scale``, in their order.

    At the timeout, the steps that were not reached have bounds. ``tolerance`` is the width to
    which a breakpoint is enclosed if it cannot be found exactly.

    >>> tt.covering_number.profile(tt.FunctionClass([[0], [1], [3]]), [0])
    <Profile of covering_number: 3 on [0, 1/2); 2 on [1/2, 3/2); 1 on [3/2, inf)>
    """
    arguments, width = _without_scale(quantity, args, kwargs), read_tolerance(tolerance)
    proved = "breakpoints" in quantity.parts or (
        quantity.name in BY_GAPS and quantity.__module__.startswith("theorytools.")
    )

    def bounds(scale: Scale) -> Bounds:
        result = quantity.solve(scale=scale, **arguments)
        return result.lower, result.upper

    run: Run[Any] = Run(f"the profile of {quantity.name}", timeout)
    steps: tuple[Step, ...] = (Step(0, math.inf, True, False, *UNKNOWN),)
    scales = None
    with run, suppress(Stop):
        scales = quantity.parts.get("breakpoints", _differences)(run, **arguments)
        steps = staircase(run, bounds, scales, width) if proved else _sampled(run, bounds, scales)
    enclosed = isinstance(scales, Unlisted) and scales.denominator is None
    return Profile(quantity.name, arguments, steps, proved, width if enclosed else None)


def _without_scale(quantity: Quantity[Any], args: Any, kwargs: dict[str, Any]) -> dict[str, Any]:
    names = [name for name in quantity.parameters if name != "scale"]
    if len(names) == len(quantity.parameters):
        raise TypeError(f"{quantity.name} has no parameter named scale, so it has no profile")
    if len(args) > len(names) or kwargs.keys() & {"scale", *names[: len(args)]}:
        raise TypeError(
            f"{quantity.name}.profile takes {', '.join(names)}, once each, and no scale"
        )
    bound = quantity.bind(**dict(zip(names, args)), **kwargs, scale=1)
    return {name: bound[name] for name in names}


def _differences(run: Run[Any], **arguments: Any) -> set[Rational]:
    found: set[Rational] = set()
    classes = [F for F in arguments.values() if isinstance(F, FunctionClass)]
    if not classes:
        raise TypeError(f'{run.name} needs a class, or a part given by .provides("breakpoints")')
    for F in classes:
        require_numeric(F, run.name)
        for place, y in enumerate(F.labels):
            run.tick()
            found.update(y - x for x in F.labels[:place])
            require_memory(200 * len(found), "the differences of this class's values")
    return found


def _pieces(run: Run[Any], scales: Iterable[Any]) -> list[Scale]:
    """0 and the candidates in order. Piece 2i is the i-th, and piece 2i + 1 the range after it."""
    keyed = set()
    for scale in map(read_scale, scales):
        run.tick()
        keyed.add((math.floor(scale * (1 << 64)), scale))
    return [scale for _, scale in sorted(keyed | {(0, 0)})]


def _inside(scales: list[Scale], piece: int) -> Scale:
    """A scale of this piece."""
    low = scales[piece // 2]
    if piece % 2 == 0:
        return low
    if piece // 2 + 1 == len(scales):  # the last range has no end
        return math.floor(low) + 1
    grid = 1
    while not (between := Fraction(math.floor(low * grid) + 1, grid)) < scales[piece // 2 + 1]:
        grid *= 2
    return lowest(between)


def _step(scales: list[Scale], first: int, last: int, bounds: Bounds) -> Step:
    end = scales[(last + 1) // 2] if last + 1 < 2 * len(scales) else math.inf
    return Step(scales[first // 2], end, first % 2 == 0, last % 2 == 0, *bounds)


def _at_zero(bounds: Callable[[Scale], Bounds]) -> dict[int, Bounds]:
    """The bounds at scale 0, unless the quantity refuses it."""
    try:
        return {0: bounds(0)}
    except (ValueError, ZeroDivisionError):
        return {}


def _sampled(run: Run[Any], bounds: Callable[[Scale], Bounds], given: Any) -> tuple[Step, ...]:
    scales = _pieces(run, given)
    known = _at_zero(bounds)
    with suppress(Stop):
        for piece in range(1, 2 * len(scales)):
            run.tick()
            known[piece] = bounds(_inside(scales, piece))
    steps = [_step(scales, piece, piece, found) for piece, found in known.items()]
    if (missing := max(known, default=0) + 1) < 2 * len(scales):
        steps.append(_step(scales, missing, 2 * len(scales) - 1, UNKNOWN))
    return _joined(steps)


def staircase(
    run: Run[Any], bounds: Callable[[Scale], Bounds], given: Any, tolerance: Rational
) -> tuple[Step, ...]:
    """The steps of a function that never rises, from the part "breakpoints" of its quantity.

    When the time is up it returns what it has.
    """
    if isinstance(given, Unlisted):
        probes = _located(run, bounds, given, tolerance)
        scales: list[Scale] = [*sorted(probes)]
        known = {2 * place: probes[scale] for place, scale in enumerate(scales)}
        known[2 * len(scales) - 1] = probes[given.top]
        for place in range(len(scales) - 1):
            if _is_clear(given, scales[place], scales[place + 1]):
                known[2 * place + 1] = known[2 * place]
    else:
        scales = _pieces(run, given)
        known, last = _at_zero(bounds), 2 * len(scales) - 1
        known |= {piece: bounds(_inside(scales, piece)) for piece in {1, last}}
        pending = [(1, last)]
        with suppress(Stop):
            while pending:
                run.tick()
                low, high = pending.pop()
                if high - low > 1 and known[low][1] != known[high][0]:
                    middle = (low + high) // 2
                    known[middle] = bounds(_inside(scales, middle))
                    pending += [(low, middle), (middle, high)]
    # An upper bound holds at all larger scales, and a lower bound at all smaller ones.
    pieces = sorted(known)
    uppers = list(accumulate((known[piece][1] for piece in pieces), min))
    lowers = list(accumulate((known[piece][0] for piece in reversed(pieces)), max))[::-1]
    steps = []
    for place, piece in enumerate(pieces):
        if place and piece > (first := pieces[place - 1] + 1):
            steps.append(_step(scales, first, piece - 1, (lowers[place], uppers[place - 1])))
        steps.append(_step(scales, piece, piece, (lowers[place], uppers[place])))
    return _joined(steps)


def _located(
    run: Run[Any], bounds: Callable[[Scale], Bounds], given: Unlisted, tolerance: Rational
) -> dict[Any, Bounds]:
    """Probes that close in on each breakpoint. The function is continuous from the right."""
    probes = {scale: bounds(scale) for scale in (0, lowest(given.top))}
    pending: list[tuple[Any, Any]] = [(0, lowest(given.top))]
    with suppress(Stop):
        while pending:
            run.tick()
            low, high = pending.pop()
            if probes[low][1] == probes[high][0] or _is_clear(given, low, high):
                continue
            if probes[low][0] < probes[low][1] and probes[high][0] < probes[high][1]:
                continue  # both are too close to a breakpoint to be decided
            if given.denominator is not None or 2 * (high - low) > tolerance:
                middle = lowest(_probe(given, low / given.unit, high / given.unit) * given.unit)
                probes[middle] = bounds(middle)
                pending += [(low, middle), (middle, high)]
    return probes


def _is_clear(given: Unlisted, low: Any, high: Any) -> bool:
    """Whether every other possible breakpoint is too far below ``high`` to be above ``low``."""
    if given.denominator is None:
        return False
    return bool((high - low) * (high / given.unit).denominator * given.denominator <= given.unit)


def _probe(given: Unlisted, low: Fraction, high: Fraction) -> Fraction:
    """A simple fraction near the middle, unless one stands out as the breakpoint."""
    width = high - low
    if given.denominator is not None:
        if 4 * width * high.denominator**2 < 1:
            return high - Fraction(1, high.denominator * given.denominator)
        if 4 * width * (simplest := _simplest(low, high)).denominator ** 2 < 1:
            return simplest
    return _simplest(low + width / 3, high - width / 3)


def _simplest(low: Fraction, high: Any) -> Fraction:
    """The fraction with the least denominator strictly between these, by continued fractions."""
    whole = math.floor(low)
    if whole + 1 < high:
        return Fraction(whole + 1)
    return whole + 1 / _simplest(1 / (high - whole), 1 / (low - whole) if low > whole else math.inf)


def _joined(steps: list[Step]) -> tuple[Step, ...]:
    joined = steps[:1]
    for step in steps[1:]:
        if (step.lower, step.upper) == (joined[-1].lower, joined[-1].upper):
            joined[-1] = replace(joined[-1], end=step.end, includes_end=step.includes_end)
        else:
            joined.append(step)
    return tuple(joined)
