"""A Hasse diagram as one web page that needs no other file.

All that comes from a user travels as JSON, and the page's script sets it as text.
"""

from __future__ import annotations

import json
import textwrap
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .. import atlas
from ..core.function_class import FunctionClass
from .conjecturing import from_census
from .layout import layout
from .relations import UNKNOWN, Conjectures

TEMPLATE = Path(__file__).with_name("page.html")
LINE_LENGTH, CHARACTER_WIDTH, LINE_HEIGHT, PADDING = 14, 6.7, 13, 5
"""A name is wrapped to so many characters. The rest are in pixels, for the template's font."""


def _lines(name: str) -> list[str]:
    """A name is broken after an underscore, or at a space."""
    lines = textwrap.wrap(name.replace("_", "_ "), LINE_LENGTH + 1, break_on_hyphens=False)
    return [line.replace("_ ", "_") for line in lines] or [""]


def _diagram(found: Conjectures, numbers: Mapping[str, int]) -> dict[str, Any]:
    lines = {name: _lines(name) for name in numbers}
    heights = {name: LINE_HEIGHT * len(lines[name]) + 2 * PADDING for name in numbers}
    sizes = {
        group: (
            CHARACTER_WIDTH * max(len(line) for name in group for line in lines[name])
            + 2 * PADDING,
            sum(heights[name] for name in group),
        )
        for group in found.hasse
    }
    places, boxes = layout(found.hasse, sizes), {}
    for group, (x, y) in places.centres.items():
        width, top = sizes[group][0], y - sizes[group][1] / 2
        for name in group:
            box = [round(part, 1) for part in (x - width / 2, top, width, heights[name])]
            boxes[name] = {"box": box, "lines": lines[name]}
            top += heights[name]
    edges = [
        {
            "pair": [numbers[name] for name in pair],
            "points": " ".join(f"{x:.0f},{y:.0f}" for x, y in places.routes[low, high]),
        }
        for low, high, pair in found.hasse.edges(data="pair")
    ]
    size = [round(places.width), round(places.height)]
    return {"size": size, "nodes": [boxes[name] for name in numbers], "edges": edges}


def _table(F: FunctionClass) -> dict[str, Any]:
    gap = "" if all(len(str(y)) == 1 for y in F.labels) else " "
    return {"rows": [gap.join(map(str, row)) for row in F], "code": repr(F)}


def page(found: Conjectures, title: str, about: Mapping[str, str] | None = None) -> str:
    """``about`` has a paragraph on each quantity that has one."""
    numbers = {name: i for i, name in enumerate(found.quantities)}
    reasons: dict[str, int] = {}
    examples: dict[FunctionClass, int] = {}

    def entry(a: str, b: str) -> list[Any]:
        if a != b and (a, b) not in found.pairs:
            reason = f"Each was compared only with {found.focus}."
            return [UNKNOWN, reasons.setdefault(reason, len(reasons)), None]
        relation = found[a, b]
        F = relation.counterexample
        example = None if F is None else examples.setdefault(F, len(examples))
        return [relation.status, reasons.setdefault(relation.reason, len(reasons)), example]

    data = {
        "title": title,
        "notes": found.remarks,
        "names": list(numbers),
        "claims": list(found.quantities.values()),
        "about": [(about or {}).get(name, "") for name in numbers],
        "pairs": [[entry(a, b) for b in numbers] for a in numbers],
        "reasons": list(reasons),
        "examples": list(map(_table, examples)),
        **_diagram(found, numbers),
    }
    # Without "<", no text can end the script element that holds it.
    text = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    return TEMPLATE.read_text("utf-8").replace("DATA", text, 1)


def described(name: str) -> str:
    """What a parameter of the atlas means, and where that is from."""
    entry = atlas.descriptions[name]
    return " ".join(filter(None, (entry.meaning, entry.choice, f"Source: {entry.source}.")))


def atlas_page() -> str:
    """The text of the atlas's page: all its parameters, as its census orders them."""
    about = {name: described(name) for name in atlas.parameters}
    return page(from_census(atlas.parameters), "An atlas of combinatorial parameters", about)
