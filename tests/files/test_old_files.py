"""Whatever a release saved still opens, and verifies the same sides."""

import json
import re
import tomllib
from dataclasses import is_dataclass
from importlib import import_module
from pathlib import Path

import pytest

import theorytools as tt
from tests.support.solved import BUILT_IN
from theorytools.checkers.families import MODULES, SHAPES, find_checker
from theorytools.core.records import Record
from theorytools.files.json.encoding import encode
from theorytools.files.json.tags import RECORDS, read_tag, record_class, tag_of

SAMPLES = Path(__file__).parent / "samples"
NAMES = sorted(path.relative_to(SAMPLES).as_posix()[:-5] for path in SAMPLES.rglob("*.json"))
VERIFIED = {
    name: sides
    for path in SAMPLES.rglob("verified.toml")
    for name, sides in tomllib.loads(path.read_text(encoding="utf-8")).items()
}
PACKAGE = Path(tt.__file__).parent


def saved(kind, version=1):
    """The bodies of all the objects of this kind in the samples of one version of the format."""
    for name in NAMES:
        document = json.loads((SAMPLES / f"{name}.json").read_text(encoding="utf-8"))
        if document["version"] == version:
            yield from (entry[kind] for entry in document["objects"] if kind in entry)


@pytest.mark.parametrize("name", NAMES)
def test_a_sample_verifies_the_same_sides_before_and_after_it_is_saved_again(name, tmp_path):
    old = tt.load(SAMPLES / f"{name}.json")
    tt.save(old, tmp_path / "again.json")
    again = tt.load(tmp_path / "again.json")
    assert encode(again) == encode(old)
    if name in VERIFIED:
        assert sorted(old.verify()) == sorted(again.verify()) == VERIFIED[name]
    else:
        assert not hasattr(old, "verify")


def test_every_record_of_format_1_has_a_sample():
    types = {body["type"] for body in saved("record")}
    assert len(types) == len(set(map(read_tag, types))) == 82


def test_every_quantity_of_format_1_has_a_sample():
    results = list(saved("result"))
    assert {body["checker"] for body in results} - {None} <= MODULES.keys()
    quantities = {body["quantity"] for body in results}
    assert len(quantities) == 64
    assert quantities <= {q.name for q in BUILT_IN}


def test_every_later_record_quantity_and_checker_has_a_sample():
    """To add one, see ``tests/support/samples.py``."""
    records = [*saved("record"), *saved("record", 2)]
    assert RECORDS.keys() - {read_tag(body["type"]) for body in records} == set()
    results = [*saved("result"), *saved("result", 2)]
    checked = {q.name for q in BUILT_IN if q.checker}
    assert checked - {body["quantity"] for body in results} == set()
    assert {*MODULES, *SHAPES} - {body["checker"] for body in results} == set()


def test_every_declared_checker_is_found():
    assert all(find_checker(q.checker, q.name) for q in BUILT_IN if q.checker)


def subclasses(kind):
    for child in kind.__subclasses__():
        yield from (child, *subclasses(child))


def test_every_record_class_has_a_tag_that_leads_back_to_it():
    for path in PACKAGE.rglob("*.py"):
        if re.search(r"^@dataclass", path.read_text(encoding="utf-8"), re.MULTILINE):
            import_module(".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts))
    ours = [kind for kind in subclasses(Record) if kind.__module__.startswith("theorytools.")]
    # A class that only serves as a base is never saved.
    concrete = {kind for kind in ours if is_dataclass(kind) and not kind.__subclasses__()}
    assert [kind for kind in concrete if tag_of(kind) is None] == []
    assert all(tag_of(record_class(tag)) == tag for tag in RECORDS)
