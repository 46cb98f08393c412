"""``python -m tests.support.reference`` rewrites docs/reference.md from the declarations."""

import inspect
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tests.support.calls import built_in

DOCS = Path(__file__).parents[2] / "docs"
PAGE = DOCS / "reference.md"
DEFINITIONS = (
    "dimensions packings covers games neighbours teaching learners stability protocols define"
)
TITLES = {
    "dimensions": "Dimensions and structure",
    "covers": "Covers and packings",
    "complexity": "Complexities",
    "learning": "Learning",
}
HEAD = """\
# Quantities

Each name leads to its definition. All have the
[same forms of call](objects.md#asking-for-a-quantity), and sweeps may use the
[symmetries](architecture.md#adding-a-quantity).
"""


class Section(NamedTuple):
    page: Path
    title: str
    text: str

    @property
    def anchor(self):
        return re.sub(r"[^\w -]", "", self.title.lower()).replace(" ", "-")


def sections(page):
    parts = re.split(r"^#+ (.*)\n", page.read_text(encoding="utf-8"), flags=re.M)
    return [Section(page, title, text) for title, text in zip(parts[1::2], parts[2::2])]


@cache
def definition(q):
    """The first section that has both the quantity's call and a formula."""
    for name in DEFINITIONS.split():
        for section in sections(DOCS / f"{name}.md"):
            if f"`{q.name}(" in section.text and "$" in section.text:
                return section
    return None


def signature(q):
    parameters = ", ".join(
        name if p.default is p.empty else f"{name}={p.default!r}"
        for name, p in q.parameters.items()
    )
    return f"{q.name}({parameters})"


def row(q):
    call = f"`{signature(q)}`"
    if found := definition(q):
        call = f"[{call}]({found.page.name}#{found.anchor})"
    summary = " ".join(inspect.getdoc(q).partition("\n\n")[0].split()).replace("``", "`")
    flips = [name for name in ("labels", "flip", "reverse") if name in q.symmetries][:1]
    symmetries = ", ".join(["points"] * ("points" in q.symmetries) + flips)
    cells = call, f"`{q.claim}`", summary.replace("|", r"\|"), symmetries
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
