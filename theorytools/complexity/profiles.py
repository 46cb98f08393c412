"""The whole step function of a quantity that has a scale."""

import math
from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate, pairwise
from typing import Any, NamedTuple, TypeVar

from ..core.arguments import read_tolerance, require_numeric
from ..core.config import require_memory
from ..core.function_class import FunctionClass
from ..core.numbers import Rational, lowest
from ..core.quantities import Quantity
from ..core.roots import Scale, read_scale
from ..core.run import Run, Stop, ticking
from ..core.step_functions import Profile, Step
from ..covers.scales import Unlisted

TOLERANCE = Fraction(1, 10**6)
"""The default width to which a breakpoint is enclosed, if it cannot be found exactly."""

BY_GAPS = ("fat_shattering_dimension", "sequential_fat_shattering_dimension")
"""These only ask whether differences of values are at least the scale, and never rise with it."""

FIRST_SHARE = 1 / 8
"""Of the time that is left, what one scale may take before the others have had their turn."""

Bounds = tuple[Any, Any]
UNKNOWN = -math.inf, math.inf
Place = TypeVar("Place", int, Rational)


class Gaps(NamedTuple):
    """As breakpoints, the differences of these increasing values, which are too many to list.

    The function is continuous from the left.
    """

    values: tuple[Rational, ...]

    def between(self, low: Rational, high: Rational) -> Rational | None:
        """A difference strictly between these, with a quarter of the others on each side."""
        values, medians, first, last = self.values, [], 0, 0
        for x in ticking(values):
            above, below = x + low, x + high
            while first < len(values) and values[first] <= above:
                first += 1
            while last < len(values) and values[last] < below:
                last += 1
            if first < last:
                medians.append((values[(first + last) // 2] - x, last - first))
        medians.sort()
        counts = list(accumulate(count for _, count in medians))
        return lowest(medians[bisect_left(counts, counts[-1] / 2)][0]) if medians else None


class Outline(NamedTuple):
    """No breakpoints are known, so scales up to ``top`` are tried, and bound those between them."""

    top: Rational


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
    by_gaps = quantity.name in BY_GAPS and quantity.__module__.startswith("theorytools.")
    proved = by_gaps or "breakpoints" in quantity.parts

    def bounds(scale: Scale) -> Bounds:
        result = quantity.solve(scale=scale, **arguments)
        return result.lower, result.upper

    run: Run[Any] = Run(f"the profile of {quantity.name}", timeout)
    steps: tuple[Step, ...] = (Step(0, math.inf, True, False, *UNKNOWN),)
    scales: Any = None
    with run, suppress(Stop):
        listing = quantity.parts.get("breakpoints", _gaps if by_gaps else _differences)
        # Real values may have millions of candidates, whose listing must leave time for answers.
        with Run[Any](run.name, run.remaining() / 2) as turn, suppress(Stop):
            listed = listing(turn, **arguments)
            scales = listed if isinstance(listed, Unlisted | Gaps) else _pieces(turn, listed)
        if proved:
            steps = staircase(run, bounds, scales or Outline(_spread(arguments)), width)
        else:
            grid = (Fraction(_spread(arguments) * k, 16) for k in range(1, 17))
            steps = _sampled(run, bounds, scales or _pieces(run, grid))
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


def _spread(arguments: dict[str, Any]) -> int:
    """A whole number above the differences of the class's values."""
    classes = [F for F in arguments.values() if isinstance(F, FunctionClass) and F.is_numeric]
    values: list[Any] = [y for F in classes for y in F.labels]
    return math.floor(max(values, default=0) - min(values, default=0)) + 1


def _gaps(run: Run[Any], F: FunctionClass, **_: Any) -> Gaps:
    require_numeric(F, run.name)
    return Gaps(F.labels)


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


def _at_zero(run: Run[Any], bounds: Callable[[Scale], Bounds]) -> dict[int, Bounds]:
    """The bounds at scale 0, unless the quantity refuses it."""
    try:
        with Run[Any](run.name, FIRST_SHARE * run.remaining()):
            return {0: bounds(0)}
    except (ValueError, ZeroDivisionError):
        return {}


def _sampled(
    run: Run[Any], bounds: Callable[[Scale], Bounds], scales: list[Scale]
) -> tuple[Step, ...]:
    known = _at_zero(run, bounds)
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
    """The steps of a function that never rises, given what is known of its breakpoints.

    A list of them has 0 first, and rises. When the time is up it returns what it has.
    """
    if isinstance(given, Unlisted):
        probes = _located(run, bounds, given, tolerance)
        scales: list[Scale] = [*sorted(probes)]
        known = {2 * place: probes[scale] for place, scale in enumerate(scales)}
        known[2 * len(scales) - 1] = probes[given.top]
        for place in range(len(scales) - 1):
            if _is_clear(given, scales[place], scales[place + 1]):
                known[2 * place + 1] = known[2 * place]
    elif isinstance(given, Gaps):
        scales, known = _at_gaps(run, bounds, given)
    elif isinstance(given, Outline):
        scales, known = _outlined(run, bounds, given.top, tolerance)
    else:
        scales, known = given, _at_zero(run, bounds)
        known |= _bisected(
            run,
            lambda piece: bounds(_inside(scales, piece)),
            (1, 2 * len(scales) - 1),
            lambda low, high: (low + high) // 2 if high - low > 1 else None,
        )[0]
    if 0 in known and known[0][0] != known[0][1] and run.remaining() not in (0, math.inf):
        known[0] = bounds(0)  # it had only its first share of the time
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


def _bisected(
    run: Run[Any],
    bounds: Callable[[Place], Bounds],
    ends: tuple[Place, Place],
    between: Callable[[Place, Place], Place | None],
) -> tuple[dict[Place, Bounds], set[Place]]:
    """Bounds at places that close in on each change, and the places next after another.

    The widest ranges come first, and a slow place is put off, so that a timeout leaves an outline.
    """
    known: dict[Place, Bounds] = dict.fromkeys(ends, UNKNOWN)
    late: set[Place] = set(ends)
    adjacent: set[Place] = set()

    def probe(place: Place, share: float) -> None:
        with Run[Any](run.name, share * run.remaining()) as turn:
            lower, upper = bounds(place)
            is_late = lower != upper and not turn.remaining()
        before = known.get(place, UNKNOWN)
        known[place] = max(lower, before[0]), min(upper, before[1])
        (late.add if is_late else late.discard)(place)

    with suppress(Stop):
        for share in FIRST_SHARE, 1:
            for place in sorted(late, reverse=True):
                run.tick()
                probe(place, share)
            pending = deque(pairwise(sorted(known)))
            while pending:
                run.tick()
                low, high = pending.popleft()
                if known[low][1] == known[high][0] or high in adjacent or {low, high} <= late:
                    continue
                if (middle := between(low, high)) is None:
                    adjacent.add(high)
                else:
                    probe(middle, share)
                    pending += [(low, middle), (middle, high)]
    return known, adjacent


def _at_gaps(
    run: Run[Any], bounds: Callable[[Scale], Bounds], gaps: Gaps
) -> tuple[list[Scale], dict[int, Bounds]]:
    """The scales that were tried, and the bounds on their pieces."""
    values = gaps.values
    least = lowest(min((y - x for x, y in pairwise(values)), default=1))
    beyond = math.floor(values[-1] - values[0]) + 1 if values else 1
    known = _at_zero(run, bounds)
    probes, adjacent = _bisected(run, bounds, (least, beyond), gaps.between)
    scales: list[Any] = [0, *sorted(probes)]
    known[2 * len(scales) - 1] = probes[beyond]
    for place, scale in enumerate(scales[1:], 1):
        known[2 * place] = probes[scale]
        if scale == least or scale in adjacent:  # no difference lies in the range before it
            known[2 * place - 1] = probes[scale]
    return scales, known


def _outlined(
    run: Run[Any], bounds: Callable[[Scale], Bounds], top: Rational, tolerance: Rational
) -> tuple[list[Scale], dict[int, Bounds]]:
    def between(low: Rational, high: Rational) -> Rational | None:
        third = Fraction(high - low, 3)
        return lowest(_simplest(low + third, high - third)) if high - low > tolerance else None

    known = _at_zero(run, bounds)
    probes = _bisected(run, bounds, (lowest(Fraction(top, 1000)), top), between)[0]
    scales: list[Any] = [0, *sorted(probes)]
    known |= {1: UNKNOWN, 2 * len(scales) - 1: UNKNOWN}
    return scales, known | {2 * place: probes[s] for place, s in enumerate(scales) if place}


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
