"""A rate against n beside its bounds, and a quantity against its scale."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from ..core.errors import brief
from ..core.interval import Interval
from ..core.numbers import rational
from ..core.records import Record
from ..core.result import Result
from ..core.step_functions import Profile, Step
from . import texwords, words
from .blocks import MORE, Block, Note, Options, Plot, Series, Table
from .labels import formula, in_figures

Column = Callable[[Any], Any] | Iterable[Any]


@dataclass(frozen=True)
class Curve(Record):
    """Named rates and bounds, each with a value for each of ``at``. ``curve`` makes one."""

    at: tuple[Any, ...]
    rates: Mapping[str, tuple[Any, ...]] = field(hash=False)
    bounds: Mapping[str, tuple[Any, ...]] = field(hash=False)
    variable: str = "n"
    log: str = ""


def curve(
    at: Iterable[Any],
    rates: Mapping[str, Column],
    bounds: Mapping[str, Column] | None = None,
    variable: str = "n",
    log: str = "",
) -> Curve:
    """Rates against n, to print or draw beside bounds, which are dashed.

    Each rate or bound is a function of n, or lists its values. A value may be a number, an
    ``Interval`` or a ``Result``, whose bounds are drawn as a bar. ``log`` is "x", "y" or "xy"
    for logarithmic axes.

    >>> F = tt.classes.thresholds(7)
    >>> print(curve([1, 2], {"ldim": lambda n: tt.littlestone_dimension(F)}, {"4n": [4, 8]}))
    n | ldim 4n
    --+--------
    1 |    3  4
    2 |    3  8
    """
    if log not in ("", "x", "y", "xy"):
        raise ValueError(f"log is {brief(log)}; give 'x', 'y', 'xy' or ''")
    places = tuple(rational(n, variable) for n in at)

    def read(columns: Mapping[str, Column], name: str) -> dict[str, tuple[Any, ...]]:
        if not isinstance(columns, Mapping):
            raise TypeError(f"{name} is {brief(columns)}; give a dict, as in {{'name': function}}")
        found = {}
        for title, column in columns.items():
            found[str(title)] = values = tuple(map(column, places) if callable(column) else column)
            if len(values) != len(places):
                raise ValueError(f"{title} has {len(values)} values; give {len(places)}")
        return found

    return Curve(places, read(rates, "rates"), read(bounds or {}, "bounds"), variable, log)


def _span(value: Any) -> tuple[float, float]:
    ends = (value.lower, value.upper) if isinstance(value, Result | Interval) else (value, value)
    return float(ends[0]), float(ends[1])


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.6g}"
    return words.bounds(value) if isinstance(value, Result) else words.word(value)


def _limited(header: list[str], rows: list[list[str]], options: Options) -> Table:
    if len(rows) <= options.rows:
        return Table(header, rows)
    rest = [f"{MORE} {len(rows) - options.rows} more", *[""] * (len(header) - 1)]
    return Table(header, [*rows[: options.rows], rest])


def _can_be_drawn(span: tuple[float, float, float], log: str) -> bool:
    positive = all(value > 0 for value, axis in zip(span, "xy") if axis in log)
    return positive and all(map(math.isfinite, span))


def rates(curves: Curve, options: Options) -> Iterator[Block]:
    series, omitted = [], False
    for dashed, columns in ((False, curves.rates), (True, curves.bounds)):
        for name, values in columns.items():
            spans = [(float(n), *_span(value)) for n, value in zip(curves.at, values)]
            spans = [span for span in spans if _can_be_drawn(span, curves.log)]
            omitted |= len(spans) < len(values)
            middles = [(n, (low + high) / 2) for n, low, high in spans]
            bars = [((n, low), (n, high)) for n, low, high in spans if low < high]
            marks = [] if dashed else [(*middle, True) for middle in middles]
            series.append(Series(words.cut(name, 32), [middles, *bars], marks, dashed))
    listed = [*curves.rates.values(), *curves.bounds.values()]
    rows = [list(map(_cell, row)) for row in zip(curves.at, *listed)]
    header = [curves.variable, *(one.name for one in series)]
    x_name = curves.variable
    if len(x_name) == 1 and x_name.isascii() and x_name.isalpha():
        x_name = formula(x_name)
    yield Plot(x_name, "", series, _limited(header, rows, options), curves.log)
    if omitted:
        yield Note("Infinite values, and those of 0 or less on a log axis, are not drawn.")


def _scales(step: Step) -> str:
    if step.start == step.end:
        return words.word(step.start)
    ends = f"{words.word(step.start)}, {words.word(step.end)}"
    return ("[" if step.includes_start else "(") + ends + ("]" if step.includes_end else ")")


def profile(steps: Profile, options: Options) -> Iterator[Block]:
    """A filled end belongs to its step. Where only bounds are known, both are dashed."""
    edge = 1.25 * max((float(step.start) for step in steps.steps), default=0) or 1
    known, marks, open_lines, rows = [], [], [], []
    for step in steps.steps:
        start, end = float(step.start), min(float(step.end), edge)
        heights = [float(y) for y in {step.lower, step.upper} if math.isfinite(y)]
        lines = [((start, y), (end, y)) for y in sorted(heights)]
        value = words.word(step.lower)
        if step.lower == step.upper:
            known += lines
            marks += [(start, y, step.includes_start) for y in heights]
            marks += [(end, y, step.includes_end) for y in heights if end < edge]
        else:
            open_lines += lines
            value += f" to {words.word(step.upper)}"
        rows.append([_scales(step), value])
    series = [Series("", known, sorted(marks, key=lambda mark: mark[2]) if len(rows) <= 40 else [])]
    if open_lines:
        series.append(Series("bounds", open_lines, dashed=True))
    table = _limited(["scale", steps.quantity], rows, options)._replace(prose=True)
    x_name = in_figures("scale", "scale ", formula(r"\alpha"))
    y_name = formula(texwords.of_scale(steps), steps.quantity.replace("_", " "))
    yield Plot(x_name, y_name, series, table)
    if not steps.proved:
        yield Note("The quantity was only sampled, so it may have other steps.")
