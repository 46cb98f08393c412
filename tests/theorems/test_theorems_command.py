import json

import pytest

import theorytools as tt
from tests.cli.test_commands import shell  # noqa: F401


@pytest.fixture
def theorems(shell):  # noqa: F811
    return lambda *words: shell("theorems", *words)


def test_listing_and_showing(theorems):
    assert len(theorems()[1].splitlines()) == len(tt.theorems.entries())
    assert len(theorems("--status", "corrected")[1].splitlines()) == 6
    assert theorems("sauer")[1].strip() == str(tt.theorems.get("sauer"))
    assert tt.theorems.get("sauer").latex() in theorems("sauer", "--latex")[1]
    records = json.loads(theorems("Lemma", "29", "--json")[1])
    assert [record["status"] for record in records] == ["as published", "refuted"]


@pytest.mark.parametrize(
    ("words", "status", "text"),
    [
        (["Theorem 30", "--check"], 0, "proved       sauer_recurrence"),
        (["sauer", "--on", "intervals(5)"], 0, "holds for a class of 16 functions"),
        (["finite_class", "--check", "--let", "n=7"], 0, "n = 7"),
        (["finite_class", "--on", "monotone(2, 3)"], 3, "No case met the premise"),
        (["contraction", "--form", "constant 1", "--check"], 1, "is false"),
        (["sauer", "--check", "--timeout", "0", "--json"], 3, '"status": "unknown"'),
        (["ample_dual", "--check"], 1, "is false"),
        (["zebra"], 2, "no entries match"),
        (["--on", "cube(2)"], 2, "no entry is named"),
        (["sauer", "--form", "weaker"], 2, "choose from stronger"),
        (["sauer", "--let", "n=2"], 2, "go with --check"),
        (["sauer", "--status", "open"], 2, "leave out --status"),
    ],
)
def test_checking(theorems, words, status, text):
    found, *printed = theorems(*words)
    assert found == status and text in " ".join(" ".join(printed).split(" ")).replace("\n", " ")


def test_a_saved_counterexample_verifies(theorems, shell):  # noqa: F811
    assert theorems("aerm_generalizes", "--form", "printed", "--check", "--save", "v.json")[0] == 1
    assert shell("verify", "v.json")[0] == 0


def test_a_saved_check_is_certified(theorems, shell):  # noqa: F811
    assert theorems("sauer", "--check", "--save", "v.json")[0] == 0
    assert shell("verify", "v.json")[0] == 0
