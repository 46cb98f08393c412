"""``python -m tests.support.reference`` rewrites docs/reference.md from the declarations."""

import inspect
from pathlib import Path

from tests.support.calls import built_in

PAGE = Path(__file__).parents[2] / "docs" / "reference.md"
TITLES = {
    "dimensions": "Dimensions and structure",
    "covers": "Covers and packings",
    "complexity": "Complexities",
    "learning": "Learning",
}
HEAD = """\
# Reference

Every quantity, from its declaration; `python -m tests.support.reference` rewrites this page.
`help(...)` gives the full definition. Each has the
[same forms of call](objects.md#asking-for-a-quantity), and the
[symmetries](architecture.md#adding-a-quantity) are those that sweeps may use.
"""


def row(q):
    parameters = ", ".join(
        name if p.default is p.empty else f"{name}={p.default!r}"
        for name, p in q.parameters.items()
    )
    summary = " ".join(inspect.getdoc(q).partition("\n\n")[0].split()).replace("``", "`")
    flips = [name for name in ("labels", "flip", "reverse") if name in q.symmetries][:1]
    symmetries = ", ".join(["points"] * ("points" in q.symmetries) + flips)
    cells = f"`{q.name}({parameters})`", f"`{q.claim}`", summary.replace("|", r"\|"), symmetries
    return f"| {' | '.join(cells)} |\n"


def page():
    text = HEAD
    for folder, title in TITLES.items():
        text += (
            f"\n## {title}\n\n| Function | In a claim | Meaning | Symmetries |\n|---|---|---|---|\n"
        )
        text += "".join(row(q) for q in built_in() if q.__module__.split(".")[1] == folder)
    return text


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
