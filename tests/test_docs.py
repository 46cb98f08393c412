"""The manual keeps up with the code. Its Python examples run as doctests."""

import doctest
import re
import shlex

import pytest

import theorytools as tt
from tests.support.calls import built_in
from tests.support.gallery import FLAGS, run_examples
from tests.support.reference import DOCS, PAGE, definition, page, sections
from theorytools.cli import main

README = DOCS.parent / "README.md"
PAGES = sorted(DOCS.glob("*.md"))


def text(path):
    return path.read_text(encoding="utf-8")


def test_the_reference_is_current():
    assert text(PAGE) == page(), "run: python -m tests.support.reference"
    assert all(f"`{q.name}(" in page() for q in built_in())


def test_every_quantity_has_a_section_with_a_formula():
    assert [q.name for q in built_in() if definition(q) is None] == []


def test_links_lead_somewhere():
    for path in [README, *PAGES]:
        for name, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", text(path)):
            target = path.parent / name if name else path
            assert target.exists(), f"{path.name} links to {name}"
            if anchor:
                assert anchor in [s.anchor for s in sections(target)], (
                    f"{path.name}: {name}#{anchor}"
                )


def test_the_readme_lists_every_page():
    table = text(README).split("## Manual")[1]
    assert [path.name for path in PAGES if f"(docs/{path.name})" not in table] == []


# The tests of the command line run the commands of its own page.
WITH_COMMANDS = [p for p in PAGES if "\n$ theorytools" in text(p) and p.name != "command-line.md"]


@pytest.mark.parametrize("path", WITH_COMMANDS, ids=lambda path: path.stem)
def test_commands_print_what_is_shown(path, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    if "tt.save(" in text(path):
        run_examples(path)  # for the files that the commands read
    for command, shown in re.findall(
        r"^\$ theorytools (.*)\n((?:(?!\$ |```).*\n)*)", text(path), re.M
    ):
        main(shlex.split(command))
        printed = capsys.readouterr().out
        assert doctest.OutputChecker().check_output(shown, printed, FLAGS), printed


def test_the_package_lists_its_names():
    assert "vc_dimension" in tt.__all__
