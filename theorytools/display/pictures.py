"""Each object as a matplotlib figure."""

from __future__ import annotations

import io
import re
from functools import cache
from typing import TYPE_CHECKING, Any

from ..core.errors import TooLarge, import_extra
from .arrange import arrange
from .describe import describe
from .scene import Box, Line, Shape, stacked

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

POINTS_PER_INCH = 72
MOST_INCHES = 60
FONTS = ["STIXGeneral", "DejaVu Sans"]


def draw(value: object, **options: Any) -> Figure:
    """A figure at its size in print, whose one set of axes is measured in points."""
    figure_type = _figure_type()
    scene = stacked([arrange(block) for block in describe(value, **options)])
    size = scene.width / POINTS_PER_INCH, scene.height / POINTS_PER_INCH
    if max(size) > MOST_INCHES:
        raise TooLarge(
            f"the picture would be {size[0]:.0f} by {size[1]:.0f} inches, and the limit is "
            f"{MOST_INCHES}; give smaller rows=, columns= or depth="
        )
    figure = figure_type(figsize=size, dpi=150)
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, scene.width), ylim=(scene.height, 0))
    axes.set_axis_off()
    for order, shape in enumerate(scene.shapes):
        _add(axes, shape).set_zorder(order)
    return figure


@cache
def _figure_type() -> type[Figure]:
    class Picture(import_extra("matplotlib.figure", "plot").Figure):  # type: ignore[misc]
        """A figure that a notebook shows without pyplot, which would keep every one alive."""

        def _repr_png_(self) -> bytes:
            data = io.BytesIO()
            self.savefig(data, format="png")
            return data.getvalue()

    return Picture


def _add(axes: Axes, shape: Shape) -> Artist:
    from matplotlib.lines import Line2D
    from matplotlib.patches import FancyBboxPatch

    if isinstance(shape, Line):
        xs, ys = zip(*shape.points)
        style: Any = (0, (4, 2)) if shape.dashed else "solid"
        return axes.add_line(Line2D(xs, ys, color=f"#{shape.colour}", lw=shape.width, ls=style))
    if isinstance(shape, Box):
        corner = shape.x - shape.width / 2, shape.y - shape.height / 2
        outline = f"round,pad=0,rounding_size={shape.radius}" if shape.radius else "square,pad=0"
        edge = f"#{shape.edge}" if shape.edge else "none"
        colours: dict[str, Any] = {"facecolor": f"#{shape.fill}", "edgecolor": edge, "lw": 0.5}
        return axes.add_artist(
            FancyBboxPatch(corner, shape.width, shape.height, outline, **colours)
        )
    return axes.text(
        *shape.baseline,
        re.sub(r"(?<!\w)-(?=\d|$)", "−", shape.text).replace(" <= ", " ≤ "),
        ha=("left", "center", "right")[shape.anchor + 1],
        va="baseline",
        rotation=0 if shape.upright else 90,
        rotation_mode="anchor",
        fontsize=shape.size,
        fontfamily=FONTS,
        fontweight="bold" if shape.bold else "normal",
        color=f"#{shape.colour}",
        parse_math=False,
        usetex=False,
    )
