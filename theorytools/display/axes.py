"""Curves on a pair of axes, as a scene."""

import math

from .blocks import Plot
from .scene import COLOURS, PAGE_WIDTH, SMALL_SIZE, Box, Line, Scene, Text, text_width

WIDTH, HEIGHT = 220, 130


def _ticks(values: list[float]) -> list[float]:
    """Round numbers from below the least to above the greatest."""
    low, high = min(values, default=0), max(values, default=1)
    low = 0 if 0 < low < high / 2 or 0 < low == high else low
    high = high if high > low else low + 1
    unit = 10.0 ** math.floor(math.log10((high - low) / 6))
    step = next(unit * m for m in (1, 2, 5, 10) if unit * m * 6 >= high - low)
    if all(value == round(value) for value in values):
        step = max(step, 1)
    return [i * step for i in range(math.floor(low / step), math.ceil(high / step - 1e-9) + 1)]


class _Axis:
    """The ticks for some values, and where between the first and the last a value lies."""

    def __init__(self, values: list[float], logarithmic: bool) -> None:
        self.logarithmic = logarithmic
        if logarithmic and values:
            base = 2 if all(math.log2(value).is_integer() for value in values) else 10
            low, high = (math.log(end, base) for end in (min(values), max(values)))
            first, last = math.floor(low + 1e-9), math.ceil(high - 1e-9)
            step = 1 + (last - first) // 9
            self.ticks = [float(base) ** k for k in range(first, max(last, first + 1) + step, step)]
        else:
            self.ticks = [1, 10] if logarithmic else _ticks(values)

    def share(self, value: float) -> float:
        ends = value, self.ticks[0], self.ticks[-1]
        place, first, last = map(math.log, ends) if self.logarithmic else ends
        return (place - first) / (last - first)


def plot(curves: Plot) -> Scene:
    points = [p[:2] for s in curves.series for part in (*s.lines, s.marks) for p in part]
    xs, ys = (_Axis([p[i] for p in points], name in curves.log) for i, name in enumerate("xy"))
    across, up = xs.ticks, ys.ticks
    left = max(text_width(f"{y:g}", SMALL_SIZE) for y in up) + 22
    top, bottom = 6, 6 + HEIGHT

    def at(x: float, y: float) -> tuple[float, float]:
        return left + 5 + (WIDTH - 5) * xs.share(x), bottom - 5 - (HEIGHT - 5) * ys.share(y)

    legend = max(
        (text_width(series.name) + 34 for series in curves.series if series.name), default=8
    )
    is_beside = left + WIDTH + legend <= PAGE_WIDTH
    below = 0 if is_beside else 13 * sum(bool(series.name) for series in curves.series)
    scene = Scene(left + WIDTH + (legend if is_beside else 8), bottom + 27 + below)
    corner = [left + WIDTH + 10, top + 6] if is_beside else [left, bottom + 34]
    add = scene.shapes.append
    add(Line(((left, top), (left, bottom), (left + WIDTH, bottom))))
    for tick in across:
        x, _ = at(tick, up[0])
        add(Line(((x, bottom), (x, bottom + 3))))
        add(Text(x, bottom + 9, f"{tick:g}", style="tick"))
    for tick in up:
        _, y = at(across[0], tick)
        add(Line(((left - 3, y), (left, y))))
        add(Text(left - 5, y, f"{tick:g}", 1, "tick"))
    add(Text(left + WIDTH / 2, bottom + 21, curves.x_name))
    add(Text(6, top + HEIGHT / 2, curves.y_name, upright=False))
    for i, series in enumerate(curves.series):
        number = i % len(COLOURS) + 1
        lines = [tuple(at(*point) for point in line) for line in series.lines]
        marks = [(*at(x, y), filled) for x, y, filled in series.marks]
        if series.name:
            x, y = corner
            corner[1] += 13
            lines.append(((x, y), (x + 18, y)))
            if marks:
                marks.append((x + 9, y, True))
            add(Text(x + 22, y, series.name, -1))
        style = f"{'bound' if series.dashed else 'curve'} {number}"
        scene.shapes += [Line(line, style) for line in lines if len(line) > 1]
        for x, y, filled in marks:
            add(Box(x, y, 4, 4, f"{'dot' if filled else 'open dot'} {number}", 2))
    return scene
