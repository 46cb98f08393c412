"""The manual keeps up with the code. Its examples run as doctests."""

import re

from tests.support.calls import built_in
from tests.support.reference import PAGE, page

DOCS = PAGE.parent
README = DOCS.parent / "README.md"


def test_the_reference_is_current():
    assert PAGE.read_text(encoding="utf-8") == page(), "run: python -m tests.support.reference"
    assert all(f"`{q.name}(" in page() for q in built_in())


def test_links_lead_somewhere():
    for path in [README, *DOCS.glob("*.md")]:
        for target in re.findall(r"\]\(([\w./-]+\.\w+)[#)]", path.read_text(encoding="utf-8")):
            assert (path.parent / target).exists(), f"{path.name} links to {target}"


def test_the_readme_lists_every_page():
    text = README.read_text(encoding="utf-8")
    assert [path.name for path in DOCS.glob("*.md") if f"docs/{path.name}" not in text] == []
