"""A few bytes that stand for a huge object, or that a pattern could take very long to match."""

import gzip
import json
from contextlib import suppress
from dataclasses import replace

import numpy as np
import openpyxl
import pytest
from openpyxl.styles import Font

import theorytools as tt
from tests.files.test_fuzz import hang_detector
from tests.support.solved import BUILT_IN, solved


@pytest.fixture(autouse=True)
def _little_memory(_clean_slate):
    tt.settings.memory = 20 << 20


@hang_detector()
def test_a_format_in_the_last_cell_of_a_sheet_changes_nothing(tmp_path):
    book = openpyxl.Workbook()
    for row in ([0, 1, 1], [1, None, 1], [1, 1]):
        book.active.append(row)
    book.active["XFD1048576"].font = Font(bold=True)
    book.save(tmp_path / "a.xlsx")
    assert tt.load(tmp_path / "a.xlsx", missing="*") == tt.FunctionClass(["011", "1*1", "11*"])


@hang_detector()
def test_a_file_that_unpacks_past_the_memory_is_refused(tmp_path):
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(b"0,1\n" * (1 << 20)) * 20)
    (tmp_path / "a.s6").write_text(":~~~~~~~~\n")
    np.save(tmp_path / "a.npy", np.zeros((0, 10**10)))
    for name in ("a.csv.gz", "a.s6", "a.npy"):
        with pytest.raises(tt.TooLarge):
            tt.load(tmp_path / name)


def test_characters_outside_a_format_are_refused(tmp_path):
    (tmp_path / "a.s6").write_text(":éI`ES@obGkqegW~\n", "utf-8")
    np.save(tmp_path / "a.npy", np.array([[1 << 21]], np.uint32).view("U1"))
    for name in ("a.s6", "a.npy"):
        with pytest.raises(ValueError, match=r"is not (sparse6|Unicode)"):
            tt.load(tmp_path / name)


def test_a_long_range_is_kept_only_where_nothing_lists_it(tmp_path):
    path, long = tmp_path / "a.json", range(10**30)
    verdict = tt.check("n < 2", n=range(10**6))
    tt.save([long, verdict], path)
    assert tt.load(path)[0] == long and tt.load(path)[1].verify() == {"example"}
    tt.save(replace(solved(tt.vc_dimension), witness=long), path)
    with pytest.raises(tt.TooLarge, match="ranges"):
        tt.load(path)


LONG, BILLION = {"range": [0, 10**10, 1]}, {"symbolic": ["Rational", 10**9, 1]}


@pytest.mark.parametrize(
    "value",
    [
        {"dict": [LONG]},
        {"symbolic": ["Symbol", "p", LONG]},
        {"symbolic": ["Pow", BILLION, BILLION]},
        {"root": [2, {"symbolic": ["Rational", 2, 1]}]},
    ],
)
def test_a_part_that_would_be_listed_or_worked_out_is_refused(value, tmp_path):
    document = {"format": "theorytools", "version": 1, "objects": [], "value": value}
    (tmp_path / "a.json").write_text(json.dumps(document))
    with pytest.raises(ValueError, match="it is damaged"):
        tt.load(tmp_path / "a.json")


@pytest.mark.parametrize("name", ["n", "rounds", "on", "mistakes", "p"])
def test_a_huge_count_in_a_result_neither_hangs_nor_fills_the_memory(name):
    for q in BUILT_IN:
        if name in q.parameters:
            result = replace(solved(q), arguments={**solved(q).arguments, name: 10**11})
            with hang_detector(), suppress(tt.CertificateError, tt.TooLarge, tt.Unfinished):
                assert result.verify(timeout=0.02) <= {"lower", "upper"}


def test_a_proof_about_no_claim_is_wrong_evidence():
    with pytest.raises(tt.CertificateError):
        replace(tt.prove("n <= n + 1", whole=["n"]), claim=7).verify()


@pytest.mark.parametrize(
    ("format", "line"),
    [("sets", " " * 10**6 + "x}"), ("sets", "1" + " # " * 10**5 + '"'), ("edgelist", " {" * 10**5)],
    ids=["spaces", "remarks", "braces"],
)
@hang_detector()
def test_a_long_run_of_one_mark_is_refused_at_once(format, line, tmp_path):
    (tmp_path / "a").write_text(f"1 2\n2 3\n{line}\n")
    with pytest.raises(ValueError, match="line "):
        tt.load(tmp_path / "a", format)


def test_a_number_too_long_to_print_is_still_wrong_evidence():
    with pytest.raises(tt.CertificateError, match="malformed"):
        tt.Result("one", {}, 1, 1, checker=lambda result: {}[1 << 20000]).verify()
