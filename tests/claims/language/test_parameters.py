"""A parameter has one meaning: a range or a value, a plain number or a point."""

import numbers
import re
import warnings
from typing import Hashable  # noqa: UP035

import numpy as np
import pytest
import sympy

import theorytools as tt
from theorytools.cli import main

CUBE = tt.classes.cube(3)


@pytest.mark.parametrize(
    "claim",
    [
        "growth(S) <= 2",
        "star(center=S) <= 3",
        "td(function=S) <= 3",
        "size(restrict(F, S)) <= 2",
        "size(without(F, S)) >= 4",
        "size(F | F + S) <= 15",
        "any(f == S for f in F)",
        "all(x < 3 for x in S)",
        "growth(S) <= 2 and all(S < 3 for S in points)",
        lambda F, S: tt.growth_function(F, S) <= 2,
    ],
)
@pytest.mark.parametrize("form", [tuple, np.array])
def test_a_tuple_that_could_be_a_range_or_a_value_is_refused(claim, form):
    spellings = "S=[(0, 1, 1)] for one value, or S=[0, 1, 1] for a range"
    with pytest.raises(ValueError, match=re.escape(spellings)):
        tt.check(claim, CUBE, S=form((0, 1, 1)))


def test_each_spelling_has_its_meaning(capsys):
    assert tt.check("growth(S) <= 2", CUBE, S=[(0, 1, 1)]).status == "refuted"
    assert tt.check("growth(S) <= 2", CUBE, S=[0, 1, 1]).status == "holds"
    command = ["check", "growth(S) <= 2", "cube(3)", "--let"]
    statuses = [main([*command, f"S={S}"]) for S in ("[(0, 1, 1)]", "[0, 1, 1]", "(0, 1, 1)")]
    assert statuses == [1, 0, 2] and "could be one value or a range" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("claim", "where"),
    [
        ("growth(n) <= 2^n", None),
        ("growth(n) <= 4", "n > 0"),
        ("seq_fat(n) <= 3", None),
        ("vc != n", None),
        ("vc(n * F) == 3", None),
    ],
)
def test_a_tuple_is_a_range_where_only_a_number_could_stand(claim, where):
    verdict = tt.check(claim, CUBE, where, n=(1, 2))
    assert (verdict.status, verdict.checked) == ("holds", 2)


def test_a_tuple_of_classes_or_of_trees_is_a_range():
    assert tt.check("size(G) == 2", G=(CUBE, CUBE)).status == "refuted"
    assert tt.check("zero_cover(z) == 2", CUBE, z=(tt.Tree([[0]]), tt.Tree([[1]]))).checked == 2


def test_a_list_that_is_one_value_is_a_sequence_like_any_other():
    assert tt.evaluate("S == (0, 1) and size(restrict(F, S)) == 4", CUBE, S=[0, 1])
    assert tt.check("S != (0, 1)", S=[[0, 1]]).status == "refuted"


def test_symmetries_are_kept_for_a_number_and_never_lost_in_silence():
    @tt.quantity(symmetries=["points"])
    def heavy_rows(F, k: numbers.Number):
        return sum(sum(f) >= k for f in F)

    @tt.quantity(symmetries=["points"])
    def ones_at(F, n: Hashable):
        return sum(f[n] for f in F)

    @tt.quantity(symmetries=["points"])
    def zeros_at(F, k: int):
        return sum(1 - f[k] for f in F)

    space = tt.spaces.classes(2)
    with warnings.catch_warnings(action="error"):
        assert tt.check("heavy_rows(k) <= size", space, k=(1, 2)).symmetries == {"points"}
        for claim in "ones_at(0) <= ones_at(1)", "ones_at(1) <= ones_at(0)":
            assert tt.check(claim, space).status == "refuted"
        assert tt.check("all(zeros_at(x) <= 2 for x in points)", space).symmetries == {"points"}
    for claim in "zeros_at(0) <= zeros_at(1)", "zeros_at(1) <= zeros_at(0)":
        with pytest.warns(UserWarning, match="k: numbers.Number") as caught:
            assert tt.check(claim, space).status == "refuted"
        assert caught[0].filename == __file__


def test_a_truth_value_that_stands_for_a_label_breaks_the_symmetries():
    space = tt.spaces.classes(2)
    assert tt.check("star(center=False) <= 1", space, where="size <= 3").status == "refuted"
    assert "flip" in tt.check("compression(labelled=False) <= 2", space).symmetries


def test_a_symbol_named_e_is_never_taken_for_the_constant():
    e = sympy.Symbol("e")
    with pytest.raises(ValueError, match="has no value"):
        tt.check(e > 2)
    with pytest.raises(ValueError, match="would hide the constant"):
        tt.check(e < sympy.E, e=2)
    assert tt.check(e > 2, e=2).status == "refuted"


@pytest.mark.parametrize("depends", [False, True])
@pytest.mark.parametrize("new", [lambda: [0], lambda: {0: 0}, lambda: np.zeros(1, int)])
def test_a_range_may_reuse_the_container_that_it_yields(new, depends):
    @tt.quantity
    def first_entry(F, w):
        return w[0]

    def reusing():
        w = new()
        for entry in (0, 1, 0):
            w[0] = entry
            yield w

    w = tt.spaces.depending(reusing) if depends else reusing()
    verdict = tt.check("first_entry(w) <= 0", tt.classes.cube(1), w=w)
    assert verdict.status == "refuted"
    assert verdict.parameters["w"][0] == 1
