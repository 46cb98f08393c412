"""Each casebook reaches its conclusion at the small size, and each saved finding verifies."""

import re
import runpy
from fractions import Fraction
from itertools import pairwise
from math import comb
from pathlib import Path

import jupytext
import pytest

import theorytools as tt
from theorytools.cli import main

FOLDER = Path(__file__).parent.parent / "casebooks"
NAMES = sorted({path.stem for path in FOLDER.glob("*.py")} - {"casebook", "run"})
FINDINGS = sorted((FOLDER / "findings").glob("*.json*"))


@pytest.fixture
def book(request, monkeypatch):
    """The names that the casebook of this test defines."""
    monkeypatch.syspath_prepend(FOLDER)
    return runpy.run_path(str(FOLDER / f"{request.node.name.removeprefix('test_')}.py"))


def falls(values):
    return all(a > b for a, b in pairwise(values))


def test_thresholds(book):
    assert set(book["values"]["VC dimension"]) == {1} and book["halving"] == [1, 2, 3, 4]
    assert (book["mistakes"].value, tt.littlestone_dimension(book["F"])) == (3, 2)


def test_covers_and_packings(book):
    assert book["weak"] == [2, 4, 8, 16] and book["covers"] == book["strong"] == [2] * 4
    assert book["gap"] == Fraction(4 * 4, 4 + 1)


def test_theorem_30(book):
    assert book["wrong_scale"].status == "refuted" and len(book["wrong_scale"].example) == 2
    assert book["four_values"].value == 3
    assert {verdict.status for verdict in book["sharper"].values()} == {"holds"}
    assert book["covers"] == [4, 7, 11]


def test_lemma_29(book):
    assert (book["cover"].value, book["packing"].value, book["fewest_paths"]) == (3, 2, 3)
    assert (len(book["F"]), len(book["F"].points)) == (4, 4)
    assert book["free_cover"] == 2
    assert (book["sup_cover"].value, book["sup_packing"].value) == (32, 31)
    assert (book["l1_cover"].value, book["l1_packing"].value) == (3, 2) and book["verified"]


def test_lemma_29_smaller(book):
    assert (len(book["cycle"]), book["in_sup_norm"], book["gaps"]) == (21, [11, 10], [0] * 6)
    assert (len(book["armed"]), book["in_l1"]) == (24, [3, 2])
    assert (len(book["round_class"]), book["l2_packing"], book["l2_refutes"]) == (55, 26, True)
    assert [(v.status, v.checked) for v in book["in_subclasses"]] == [("none", 21), ("none", 24)]


def test_open_questions(book):
    searches = book["searches"]
    assert all(search.verdict.finished for search in searches)
    assert {s.question for s in searches if s.verdict.status == "found"} == {2, 3}
    assert {s.question for s in searches if s.verdict.status == "none"} == {2, 4, 5, 7, 8, 9}
    assert {s.question for s in searches if s.is_proved} == {2, 9}
    for m, k, a in book["products"]:
        assert len(book["elements"](book["semidirect"](m, k, a))) == m * k
    # Dropping orbits loses no invariant class of VC dimension 2.
    turn = book["affine"](5, 1)
    spaces = (tt.spaces.classes(5), book["orbits_within"](tt.vc_dimension, 2, turn))
    hardest = [tt.maximize("td_min", space, "vc <= 2", symmetry=turn).lower for space in spaces]
    assert hardest == [3, 3]
    assert book["taught"].status == book["dual"].status == "found" and len(book["ample"]) == 151
    # The casebook's quantity agrees with the package, and its encoding finds what a sweep does.
    space = tt.spaces.classes(3)
    agrees = tt.check(lambda F: book["cornerless"](F, 3) == (not tt.corners(F)), space)
    assert agrees.status == "holds"
    by = {how: tt.minimize("size", space, "cornerless(3)", method=how) for how in ("sat", "sweep")}
    assert by["sat"].value == by["sweep"].value == 6


def test_improper_rules(book):
    assert {book[name].status for name in ("theorem_7", "theorem_8", "lemma_18")} == {"refuted"}
    # The library's inequalities have the closed forms that the casebook compares with the rates.
    sides = {
        "consistent_aerm_is_stable": (book["instability"](4, 9), 2),
        "main_converse": (book["least_risk"](4, 9), 3),
        "consistent_generalizer_is_aerm": (book["aerm_gap"](4, 9), 3 * book["consistency"](4) + 2),
    }
    for name, expected in sides.items():
        left, right = tt.theorems.get(name).variants["printed"].claim.split("<=")
        claim = f"{left} == a and {right} == b and m == 2"
        assert tt.evaluate(claim, n=4, K=9, m=2, a=expected[0], b=expected[1]) is True


def test_contraction(book):
    assert book["constants"] == {3: 1, 4: Fraction(3, 2)} and book["ratio"] == Fraction(3, 2)
    assert book["two_points"].status == "holds"
    assert list(book["swept"].values()) == [1, Fraction(3, 2), 1, Fraction(4, 3)]
    assert book["folding_gain"](book["H"], 3) == Fraction(4, 3)
    assert sorted(book["ratios"]) == [1, book["constants"][4]]  # two methods for two rounds


def test_game_value(book):
    assert {best.value for best in book["swept"].values()} == {Fraction(1, 2)}
    assert book["ratios"][3, 2] == Fraction(2, 3) > book["repeated"]["3 symbols"][1]


def test_stability_notions(book):
    rates = book["coin_rates"]
    assert set(rates["majority, uniform-loo"]) == {1} and falls(rates["majority, all-i-loo"])
    assert rates["parity, on-average-loo"][-1] < 0.02 and rates["parity, loo"][-1] > 0.4
    assert book["loo"] <= Fraction(2, book["n"]) < book["all_i"]
    for vanishing, staying in (book["example_4"], book["example_5"]):
        assert vanishing < 0.2 and staying > 0.8
    assert book["risks"]["ERM"][-1] < book["risks"]["generic rule"][-1] < book["objective"][-1]


def test_uniform_convergence(book):
    assert falls(book["convergence"][::-1]) and falls(book["erm"][::-1])
    assert all(abs(a - b) < 0.01 for a, b in zip(book["erm"], book["unseen"]))
    assert set(book["mended"]) == {0}


def test_stability_and_regret(book):
    regrets, bounds, rates = book["regrets"], book["bounds"], book["rates"]
    assert min(regrets["follow the leader"]) >= Fraction(1, 2)
    assert all(a < b for a, b in zip(regrets["Hedge"], bounds["Theorem 33"]))
    assert regrets["mirror descent"] == bounds["descent's bound"]
    assert falls(rates["online stability"]) and falls(rates["always-AERM gap"])
    assert min(rates["regret on one sequence"]) > Fraction(1, 5)


def test_teaching(book):
    assert book["is_warmuths"] and book["four"] == book["five"] == {} and book["cyclic"].met
    verdicts = [book["no_clash"], book["cyclic"], *book["labelled"], book["unlabelled"]]
    assert {verdict.status for verdict in verdicts} == {"holds"}
    assert len(book["family"]) == 13 > comb(5, 2)
    assert (book["wide_vc"].value, book["wide_dual"].value) == (2, 5)
    assert book["shattered"] == len(book["wide"]) == 211


def test_census(book):
    assert book["totals"] == [2, 5, 21, 401]
    assert all(rtd <= vc <= ldim for vc, ldim, rtd in book["tables"][4])
    assert book["shares"]["Ldim > VC, in %"][:3] == [0, 0, 100 / 21]


def test_atlas_relations(book):
    assert len(book["findings"]) >= 120 and not book["counts"]["unknown"]
    for number, relation in book["relations"].items():
        assert (book["findings"][number].status == "theorem") == (relation.source is not None)
    # Three functions in a row have VC dimension 1 and mean degree 4/3.
    assert book["outcome"](80).endswith("has 1 and 4/3") and len(book["least"][80].example) == 3
    assert {19, 54, 62, 80, 92, 116, 150} <= book["least"].keys()
    assert (book["degree"], book["dimension"], book["statuses"][78]) == (11, 10, "false")


def test_recent_papers(book):
    assert {book[name].status for name in ("factor_two", "below_ldim", "exact")} == {"holds"}
    assert {book[name].status for name in ("half", "one_point", "binary")} == {"refuted"}
    assert (book["dimension"].value, book["loss"].value) == (1, Fraction(3, 4))
    assert book["robust"].value == book["ternary"].value == 1


def test_your_conjecture(book):
    assert (book["verdict"].status, len(book["F"])) == ("refuted", 3)
    assert book["best"].value == Fraction(8, 5)
    source = (FOLDER / "your_conjecture.py").read_text(encoding="utf-8")
    assert len([line for line in source.splitlines() if line]) <= 30


@pytest.mark.parametrize("name", NAMES)
def test_a_casebook_is_a_notebook_with_a_test_and_an_index_entry(name):
    cells = jupytext.read(FOLDER / f"{name}.py").cells
    assert cells[0].cell_type == "markdown" and "conclude(" in cells[-1].source
    assert f"test_{name}" in globals()
    assert f"({name}.py)" in (FOLDER / "README.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("path", FINDINGS, ids=lambda path: path.stem)
def test_the_verify_command_accepts_a_finding(path):
    lower_side_only = path.stem in ("contraction_three_after", "game_value_swept")
    assert main(["verify", str(path)]) == (3 if lower_side_only else 0)


def test_the_index_links_to_every_finding_and_to_no_missing_file():
    text = (FOLDER / "README.md").read_text(encoding="utf-8")
    links = {FOLDER / link.partition("#")[0] for link in re.findall(r"\]\((\S+)\)", text)}
    assert set(FINDINGS) <= links and all(link.exists() for link in links)
