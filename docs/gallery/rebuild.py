"""Redraw the images of pictures.md. Each is the figure that an example there gives its name."""

import doctest
import re
from pathlib import Path

import theorytools as tt

FOLDER = Path(__file__).parent

if __name__ == "__main__":
    page = (FOLDER.parent / "pictures.md").read_text(encoding="utf-8")
    names = {"tt": tt}
    for example in doctest.DocTestParser().get_examples(page):
        exec(example.source, names)
    for name in re.findall(r"\(gallery/(\w+)\.png\)", page):
        names[name].savefig(FOLDER / f"{name}.png", dpi=150)
