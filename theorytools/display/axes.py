"""Curves, or points of the plane, on a pair of axes, as a scene."""

import math
from collections.abc import Iterator

from .blocks import Plane, Plot
from .scene import COLOURS, PAGE_WIDTH, SMALL_SIZE, Box, Line, Scene, Text, text_width

WIDTH, HEIGHT = 220, 130
SIDE, MOST_STRETCH = 170, 6
"""The plane's longer side. Its axes have one scale, unless one is so many times the other."""


def _ticks(values: list[float]) -> list[float]:
    """Round numbers from below the least to above the greatest."""
    low, high = min(values, default=0), max(values, default=1)
    low = 0 if 0 < low < high / 2 or 0 < low == high else low
    if high - low <= 1e-12 * abs(low):  # floats could not tell the ticks apart
        high = low + max(1, abs(low) / 8)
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
        self.ends = self.ticks[0], self.ticks[-1]

    def thin(self, most: float) -> None:
        """Keep about so many ticks."""
        self.ticks = self.ticks[:: math.ceil((len(self.ticks) - 1) / max(most, 1))]

    def text(self, tick: float) -> str:
        """With enough digits to tell the ticks apart."""
        forms = (f".{digits}g" for digits in range(6, 18))
        apart = (f for f in forms if len({format(t, f) for t in self.ticks}) == len(self.ticks))
        return format(tick, next(apart, "g"))

    def share(self, value: float) -> float:
        ends = value, *self.ends
        place, first, last = map(math.log, ends) if self.logarithmic else ends
        return (place - first) / (last - first)


class _Frame:
    """Two axes of these lengths, with room on their left for the ticks and a name."""

    def __init__(self, xs: _Axis, ys: _Axis, width: float, height: float, top: float = 6) -> None:
        self.xs, self.ys, self.width, self.height = xs, ys, width, height
        self.left = max(text_width(ys.text(y), SMALL_SIZE) for y in ys.ticks) + 22
        self.top, self.bottom = top, top + height

    def at(self, x: float, y: float) -> tuple[float, float]:
        across, up = (self.width - 5) * self.xs.share(x), (self.height - 5) * self.ys.share(y)
        return self.left + 5 + across, self.bottom - 5 - up

    def shapes(self) -> Iterator[Line | Text]:
        left, bottom, across, up = self.left, self.bottom, self.xs.ticks, self.ys.ticks
        yield Line(((left, self.top), (left, bottom), (left + self.width, bottom)))
        for tick in across:
            x, _ = self.at(tick, up[0])
            yield Line(((x, bottom), (x, bottom + 3)))
            yield Text(x, bottom + 9, self.xs.text(tick), style="tick")
        for tick in up:
            _, y = self.at(across[0], tick)
            yield Line(((left - 3, y), (left, y)))
            yield Text(left - 5, y, self.ys.text(tick), 1, "tick")


def plane(points: Plane) -> Scene:
    """Marked points are large and filled. A name goes where it covers least."""
    xs, ys = (_Axis(list(values), False) for values in zip(*(p[:2] for p in points.points)))
    spans = [axis.ticks[-1] - axis.ticks[0] for axis in (xs, ys)]
    is_even = max(spans) <= MOST_STRETCH * min(spans)
    width, height = (5 + SIDE * (span / max(spans) if is_even else 1) for span in spans)
    for axis, length, room in (xs, width, 24), (ys, height, 12):
        axis.thin(length / room)
    frame = _Frame(xs, ys, width, height, top=14)
    ordered = sorted(points.points, key=lambda p: p[3])
    dots = [
        Box(*frame.at(x, y), 7, 7, "dot 2", 3.5)
        if marked
        else Box(*frame.at(x, y), 4, 4, "open dot 1", 2)
        for x, y, _, marked in ordered
    ]
    shapes, taken = [*frame.shapes(), *dots], list(dots)
    for (_, _, name, _), dot in zip(reversed(ordered), reversed(dots)):
        if name:
            gap = dot.width / 2 + 1
            places = [
                Text(dot.x + dx * gap, dot.y + dy * (gap + 2), name, -dx, "tick")
                for dx, dy in ((1, -1), (-1, -1), (1, 1), (-1, 1))
            ]
            inside = [t for t in places if t.box.x - t.box.width / 2 > frame.left]
            inside = [t for t in inside if t.y + SMALL_SIZE / 2 < frame.bottom]
            shapes.append(text := min(inside, key=lambda t: sum(map(t.box.overlaps, taken))))
            taken.append(text.box)
    right = max(frame.left + width + 14, *(box.x + box.width / 2 for box in taken))
    return Scene(right, frame.bottom + 14, list(shapes))


def plot(curves: Plot) -> Scene:
    points = [p[:2] for s in curves.series for part in (*s.lines, s.marks) for p in part]
    xs, ys = (_Axis([p[i] for p in points], name in curves.log) for i, name in enumerate("xy"))
    frame = _Frame(xs, ys, WIDTH, HEIGHT)
    left, top, bottom, at = frame.left, frame.top, frame.bottom, frame.at
    legend = max(
        (text_width(series.name) + 34 for series in curves.series if series.name), default=8
    )
    is_beside = left + WIDTH + legend <= PAGE_WIDTH
    below = 0 if is_beside else 13 * sum(bool(series.name) for series in curves.series)
    scene = Scene(left + WIDTH + (legend if is_beside else 8), bottom + 27 + below)
    corner = [left + WIDTH + 10, top + 6] if is_beside else [left, bottom + 34]
    add = scene.shapes.append
    scene.shapes += frame.shapes()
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
