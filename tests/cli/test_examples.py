"""The commands in the help and in the manual's sentences run. Others test those with an output."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

import theorytools as tt
from tests.discovery.conftest import brief_attacks  # noqa: F401
from tests.support.reference import DOCS
from theorytools.cli import commands, main
from theorytools.cli.program import EPILOG

FILES = {
    "table.csv": "a,b,label\n0,0,1\n0,1,1\n1,1,0\n",
    "edges.txt": "1 2\n2 3\n3 4\n",
    "losses.csv": "0,1\n1,0\n",
    "points.csv": "x,y,label\n0,0,1\n0,1,0\n1,0,0\n",
}
HELP = [EPILOG, *(p.read_text("utf-8") for p in Path(commands.__file__).parent.glob("*.py"))]
PAGES = [p for p in (DOCS.parent / "README.md", *DOCS.glob("*.md")) if p.name != "CHANGELOG.md"]
IN_HELP = re.findall(r"^  theorytools (.*)", "\n".join(HELP), re.M)
# A command alone is a mention, and so is one with a word in capitals for the reader to fill in.
IN_SENTENCES = [
    example
    for page in PAGES
    for example in re.findall(r"`theorytools ([a-z-]+ [^`]+)`", page.read_text("utf-8"))
    if not re.search(r" [A-Z]{2,}\b", example)
]


def test_the_examples_were_found():
    assert len(IN_HELP) > 25 and len(IN_SENTENCES) > 10


@pytest.mark.usefixtures("brief_attacks", "only_built_ins")
@pytest.mark.parametrize("example", sorted({*IN_HELP, *IN_SENTENCES} - {"warm-up"}))
def test_an_example_runs(example, tmp_path, monkeypatch, capsys):
    words = shlex.split(example)
    if "--lean" in words and not shutil.which("lean"):
        pytest.skip("put lean on the PATH")
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text)
    if words[0] == "verify":
        tt.save(tt.vc_dimension.solve(tt.classes.cube(1), certify=True), words[-1])
    # These go on until their time is up, and have the status 3 if that was too soon.
    is_cut_short = words[0] == "conjecture" or (words[0] == "analyze" and "--only" not in words)
    monkeypatch.setattr(tt.atlas, "parameters", dict(list(tt.atlas.parameters.items())[:6]))
    status = main([*words, "--timeout", "1"] if is_cut_short else words)
    out, err = capsys.readouterr()
    assert status in ((0, 3) if is_cut_short else (0, 1)), out + err
    assert out or "--page" in words
