"""Lower bounds by mean costs, with symmetry forced on, for classes that have large groups."""

from dataclasses import replace
from fractions import Fraction
from itertools import product

import pytest

import theorytools as tt
from tests.support.cases import seeds
from tests.support.oracles import covering as oracle
from theorytools.checkers.mean_costs import NoAssignment, Prefix, require_no_assignment
from theorytools.covers.covering import l1_l2, mean_cost_search

BOTH = {"lower", "upper"}


def force(monkeypatch):
    monkeypatch.setattr(l1_l2, "MODELS_BEFORE_MEANS", 0)
    monkeypatch.setattr(mean_cost_search, "STEPS_BEFORE_SYMMETRY", 1)
    # With no cover found first, the search is also asked about sizes that do suffice.
    monkeypatch.setattr(l1_l2.L1L2Search, "start", lambda _: None)


def rotations(rng, length, count):
    rows = [rng.choices(range(3), k=length) for _ in range(count)]
    return [row[i:] + row[:i] for row in rows for i in range(length)]


@pytest.mark.parametrize("p", [1, 2])
def test_small_cyclic_classes_agree_with_brute_force(p, monkeypatch):
    force(monkeypatch)
    for rng in seeds(12):
        length = rng.choice([3, 4])
        rows, scale = rotations(rng, length, 1), Fraction(rng.randint(3, 8), 10)
        result = tt.covering_number.solve(
            tt.FunctionClass(rows), range(length), scale, p, certify=True
        )
        assert result.value == oracle.covering_number(rows, range(length), scale, p, False)
        assert result.verify() == BOTH


@pytest.mark.parametrize("p", [1, 2])
def test_larger_ones_agree_with_the_search_by_sat(p, monkeypatch):
    orbital = bundled = 0
    for rng in seeds(40):
        length = rng.choice([4, 5, 6])
        rows, scale = rotations(rng, length, rng.randint(1, 2)), Fraction(rng.randint(5, 12), 14)
        if rng.random() < 0.5:  # each function goes on in three ways
            rows = [row + end for row, end in product(rows, ([2, 0, 0], [0, 2, 0], [0, 0, 2]))]
            scale += Fraction(p - 1, 5)
        F, sample = tt.FunctionClass(rows), range(len(rows[0]))
        expected = tt.covering_number(F, sample, scale, p)
        with monkeypatch.context() as patch:
            force(patch)
            result = tt.covering_number.solve(F, sample, scale, p, certify=True)
        assert (result.value, result.verify()) == (expected, BOTH)
        if isinstance(result.proof, NoAssignment):
            orbital += bool(result.proof.orbital)
            bundled += len(result.proof.bundles[0]) > 1
            with pytest.raises(tt.CertificateError):
                replace(result, arguments={**result.arguments, "scale": 2 * scale}).verify()
    assert orbital >= 2 and bundled >= 1


def test_the_l1_counterexample_to_lemma_29_has_a_certified_cover_of_3(tmp_path):
    rows = list(tt.classes.hadamard_class())
    next(seeds(1)).shuffle(rows)
    F, z = tt.FunctionClass(rows), tt.classes.hadamard_tree()
    tt.save(
        tt.sequential_covering_number.solve(F, z, "24/37", 1, certify=True), tmp_path / "N.json"
    )
    result = tt.load(tmp_path / "N.json")
    assert (result.value, result.verify()) == (3, BOTH)
    with pytest.raises(tt.CertificateError, match="open"):
        replace(result, proof=replace(result.proof, steps=result.proof.steps[:-1])).verify()


def test_forged_proofs_are_refused():
    # Two centres cover 0, 1 and 5 within 1, and one does not.
    points, alone = [Prefix([0], [y]) for y in (0, 1, 5)], ((0,), (1,), (2,))
    require_no_assignment(NoAssignment((), 1, alone, (), ((0, (0,)), (2, ()))), points, 1, 1)
    for complaint, bundles, orbital, steps in (
        ("leaves out", alone, (), ((0, (0,)), (2, ()))),
        ("leaves out", alone, (), ((0, ()),)),
        ("wrong size", ((0, 2),), (), ((0, ()),)),
        ("leaves out", ((0, 1, 2),), (), ((0, ()),)),
        ("keep the costs", alone, ((0, ((1, 2, 0),), (0,)),), ()),
        # Once the first centre is given a point, it cannot stand in for the second.
        ("leaves out", alone, ((0, (), (2,)),), ((0, (0,)), (2, ()))),
    ):
        with pytest.raises(tt.CertificateError, match=complaint):
            require_no_assignment(NoAssignment((), 2, bundles, orbital, steps), points, 1, 1)
