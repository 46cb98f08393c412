"""The star number and the hollow star number."""

from dataclasses import replace
from itertools import product

import pytest

import theorytools as tt
from tests.support.cases import as_class, random_rows, seeds, symmetric_rows
from tests.support.neighbours import THREE, assert_agrees
from tests.support.oracles import neighbours as oracle
from theorytools.checkers.recursion import Recomputation
from theorytools.dimensions.star import search, state
from theorytools.dimensions.star.irredundant_families import advance
from theorytools.solvers.literals import literals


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


@pytest.mark.parametrize("hollow", [False, True])
def test_circuits_never_cut_off_a_largest_family(hollow):
    """Sparse tables have many candidates that are alone in their colour."""
    lowered = 0
    for rng in seeds(30):
        n = rng.randint(5, 7)
        rows = [rng.choices((0, 1), (3, 1), k=n) for _ in range(rng.randint(8, 20))]
        F = as_class(rows, n, (0, 1))
        expected = oracle.hollow_star(rows, n, (0, 1)) if hollow else oracle.star(rows, n)
        for order, floor in product((state.BY_SIZE, state.BY_CONFLICTS), (0, expected - 1)):
            worker = state.new_search(literals(F.codes, 2), hollow, order)
            worker.state[state.BEST] = floor
            assert advance(worker, 99, 1 << 40)
            assert worker.state[state.BEST] == expected
        # With one set for each point and no two in conflict, only circuits lower the root's bound.
        zeros = literals(F.codes, 2, F.codes[0].astype(int) * 0)
        worker = state.new_search(zeros, False, state.BY_SIZE)
        advance(worker, 99, 1)
        lowered += worker.colours[0, worker.remaining[0]] <= worker.remaining[0]
    assert lowered


@pytest.mark.parametrize("quantity", [tt.star_number, tt.hollow_star_number], ids=repr)
def test_symmetries_never_cut_off_a_largest_family(quantity, monkeypatch, tmp_path):
    monkeypatch.setattr(search, "FIRST_BUDGET", 64)
    monkeypatch.setattr(search, "SLICES_BEFORE_SYMMETRY", 0)
    monkeypatch.setattr(search, "MOST_TRIAL_SLICES", 0)
    cited = []
    for rng in seeds(40):
        values, n = rng.choice([((0, 1), 8), ((0, 1), 9), (THREE, 5)])
        F = as_class(symmetric_rows(rng, values, n, rng.randint(1, 4))[:60], n, values)
        result = quantity.solve(F, certify=True)
        # The checker finds the same value with the symmetries and without.
        plain = replace(result, proof=Recomputation(result.value))
        assert result.verify() == plain.verify() == {"lower", "upper"}
        cited += [result] if hasattr(result.proof, "symmetries") else []
    result = max(cited, key=lambda result: len(result.arguments["F"]))
    tt.save(result, tmp_path / "star.json")
    assert tt.load(tmp_path / "star.json").verify() == {"lower", "upper"}
    rows = range(len(result.arguments["F"]))
    for forged in ((1, 0, *rows[2:]), (0,) * len(rows), ()):
        with pytest.raises(tt.CertificateError, match="symmetry"):
            replace(result, proof=replace(result.proof, symmetries=(forged,))).verify()
