"""``python -m tests.support.gallery`` redraws docs/images from the manual's own examples."""

import contextlib
import doctest
import shutil
import tempfile
from pathlib import Path

import theorytools as tt
from tests.support.reference import DOCS

FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
PAGES = ("tutorial.md", "gallery.md")


def run_examples(page):
    """Run a page's Python examples in the current folder."""
    failed, _ = doctest.testfile(
        str(page), module_relative=False, globs={"tt": tt}, optionflags=FLAGS, encoding="utf-8"
    )
    assert not failed, f"an example in {page.name} failed"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for name in PAGES:
            run_examples(DOCS / name)
        for picture in Path().glob("*.png"):
            shutil.copy(picture, DOCS / "images")
