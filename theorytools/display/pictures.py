"""Each object as a matplotlib figure."""

from __future__ import annotations

import io
import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

from ..core.errors import TooLarge, brief, import_extra
from .arrange import arrange
from .blocks import Caption, Note, Plane, Plot
from .describe import describe, setting
from .labels import DOLLARS, pieces
from .scene import COLOURS, STYLES, Box, Line, Scene, Stroke, stacked

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

POINTS_PER_INCH = 72
MOST_INCHES = 60
FONTS = ["STIXGeneral", "DejaVu Sans"]


# What matplotlib's mathtext has in place of some of LaTeX's commands.
_MATHTEXT = {
    "mbox": r"\text",
    "le": r"\leq",
    "lvert": "|",
    "rvert": "|",
    "land": r"\wedge",
    "lor": r"\vee",
}


def draw(value: object, ax: Axes | None = None, **options: Any) -> Figure:
    """A figure at its size in print, whose one set of axes is measured in points.

    With ``ax``, the picture is scaled to fill those axes, and their figure is returned. A curve, a
    profile or the plane is then plotted in its own coordinates, so that more can be drawn over it.
    """
    figure_type = _figure_type()
    if ax is not None and not isinstance(ax, import_extra("matplotlib.axes", "plot").Axes):
        raise TypeError(f"ax is {brief(ax)}; give one Axes, as from fig, ax = plt.subplots()")
    blocks = describe(value, typeset=True, **options)
    with setting(DOLLARS, options.get("math", False)):
        planes = [block for block in blocks if isinstance(block, Plane)]
        if ax is not None and planes:
            _plane(ax, planes[0])
            captions = (_mathtext(block.text) for block in blocks if isinstance(block, Caption))
            ax.set_title("\n".join(captions))
        elif ax is not None and isinstance(blocks[0], Plot):
            _plot(ax, blocks[0])
            if notes := [block.text for block in blocks if isinstance(block, Note)]:
                ax.set_title("\n".join(notes), fontsize="x-small")
        else:
            scene = stacked([arrange(block) for block in blocks])
            if ax is None:
                ax = figure_type(figsize=_inches(scene), dpi=150).add_axes((0, 0, 1, 1))
            _paint(ax, scene)
    return ax.figure.figure  # past any subfigure


def _inches(scene: Scene) -> tuple[float, float]:
    size = scene.width / POINTS_PER_INCH, scene.height / POINTS_PER_INCH
    if max(size) > MOST_INCHES:
        raise TooLarge(
            f"the picture would be {size[0]:.0f} by {size[1]:.0f} inches, and the limit is "
            f"{MOST_INCHES}; give smaller rows=, columns=, trees= or depth="
        )
    return size


def _paint(axes: Axes, scene: Scene) -> None:
    from matplotlib.artist import Artist

    axes.set(xlim=(0, scene.width), ylim=(scene.height, 0), aspect="equal")
    axes.set_axis_off()
    drawn = [(shape, _add(axes, shape)) for shape in scene.strokes()]
    for order, (_, artist) in enumerate(drawn):
        artist.set(zorder=order, in_layout=False)

    class Scaler(Artist):
        """Drawn first, it fits fonts and lines to the axes, whose size a layout may change."""

        def draw(self, renderer: Any) -> None:
            left, right = axes.transData.transform([(0, 0), (1, 0)])[:, 0]
            scale = (right - left) / renderer.points_to_pixels(1)
            for shape, artist in drawn:
                if isinstance(shape, Line | Box):
                    artist.set(linewidth=scale * STYLES[shape.style].width)
                else:
                    artist.set(fontsize=max(1, scale * shape.size))

    axes.add_artist(Scaler()).set(zorder=-1, in_layout=False)


def _plane(axes: Axes, plane: Plane) -> None:
    for marked, size, colour in (False, 4, COLOURS[0]), (True, 7, COLOURS[1]):
        if points := [point[:2] for point in plane.points if point[3] == marked]:
            fill = f"#{colour}" if marked else "white"
            axes.plot(*zip(*points), "o", color=f"#{colour}", ms=size, mfc=fill)
    for x, y, name, _ in plane.points:
        if name:
            axes.annotate(_mathtext(name), (x, y), (4, 4), textcoords="offset points", size="small")


def _plot(axes: Axes, plot: Plot) -> None:
    handles = {}
    for i, series in enumerate(plot.series):
        colour, style = f"#{COLOURS[i % len(COLOURS)]}", "dashed" if series.dashed else "solid"
        for line in filter(None, series.lines):
            (handle,) = axes.plot(*zip(*line), color=colour, linestyle=style)
            if series.name and series.name not in handles:
                handles[series.name] = handle
                handle.set_label(_mathtext(series.name))
        for x, y, filled in series.marks:
            axes.plot(x, y, "o", color=colour, ms=4, mfc=colour if filled else "white")
    axes.set(xlabel=_mathtext(plot.x_name), ylabel=_mathtext(plot.y_name))
    axes.set(**{f"{axis}scale": "log" for axis in plot.log})
    if handles:
        axes.legend()


@cache
def _figure_type() -> type[Figure]:
    class Picture(import_extra("matplotlib.figure", "plot").Figure):  # type: ignore[misc]
        """A figure that a notebook shows without pyplot, which would keep every one alive."""

        def _repr_png_(self) -> bytes:
            data = io.BytesIO()
            self.savefig(data, format="png")
            return data.getvalue()

    return Picture


def _add(axes: Axes, shape: Stroke) -> Artist:
    from matplotlib.lines import Line2D
    from matplotlib.patches import Circle, FancyBboxPatch

    style = STYLES[shape.style]
    stroke, fill = (f"#{colour}" if colour else "none" for colour in (style.stroke, style.fill))
    if isinstance(shape, Line):
        xs, ys = zip(*shape.points)
        dashes: Any = (0, (4, 2)) if style.dashed else "solid"
        return axes.add_line(Line2D(xs, ys, color=stroke, ls=dashes, solid_capstyle="round"))
    if isinstance(shape, Box) and shape.width == shape.height == 2 * shape.radius:
        return axes.add_artist(Circle((shape.x, shape.y), shape.radius, fc=fill, ec=stroke))
    if isinstance(shape, Box):
        corner = shape.x - shape.width / 2, shape.y - shape.height / 2
        outline = f"round,pad=0,rounding_size={shape.radius}" if shape.radius else "square,pad=0"
        return axes.add_artist(
            FancyBboxPatch(corner, shape.width, shape.height, outline, fc=fill, ec=stroke)
        )
    return axes.text(
        *shape.baseline,
        _mathtext(shape.text),
        ha=("left", "center", "right")[shape.anchor + 1],
        va="baseline",
        rotation=0 if shape.upright else 90,
        rotation_mode="anchor",
        fontsize=shape.size,
        fontfamily=FONTS,
        math_fontfamily="stix",
        fontweight="bold" if style.bold else "normal",
        color=f"#{style.ink}",
        parse_math=True,
        usetex=False,
    )


def _mathtext(text: str) -> str:
    """The label for matplotlib, which has only a part of LaTeX. Other formulas stay as source."""
    parts: list[str] = []
    for source, is_math in pieces(text):
        formula = re.sub(r"\\([a-z]+)", lambda found: _MATHTEXT.get(found[1], found[0]), source)
        if is_math and _parses(formula):
            # A backslash before the dollar sign would make that text.
            parts += [" " if "".join(parts).endswith("\\") else "", f"${formula}$"]
        else:
            source = re.sub(r"(?<!\w)-(?=\d|$)", "−", source)
            parts.append(source.replace(" <= ", " ≤ ").replace(" >= ", " ≥ ").replace("$", r"\$"))
    return "".join(parts)


@lru_cache(maxsize=4096)
def _parses(formula: str) -> bool:
    from matplotlib.mathtext import MathTextParser

    try:
        MathTextParser("path").parse(f"${formula}$")
    except ValueError:
        return False
    return True
