"""The star number and the hollow star number."""

import theorytools as tt
from tests.support.cases import as_class, random_rows, seeds
from tests.support.neighbours import THREE, assert_agrees
from tests.support.oracles import neighbours as oracle


def test_a_centre_in_any_form():
    F = tt.FunctionClass(["000", "100", "010", "001"], points="abc")
    forms = ["000", 0, [0, 0, 0], dict.fromkeys("abc", 0), lambda x: 0]
    assert [tt.star_number(F, center) for center in forms] == [3] * 5
    assert tt.star_number(F, "100") == 2


def test_hollow_stars_with_three_labels():
    for rng in seeds(25):
        rows, n = random_rows(rng, THREE, 14, 4)
        expected = oracle.hollow_star(rows, n, THREE)
        assert_agrees(tt.hollow_star_number, expected, as_class(rows, n, THREE))
