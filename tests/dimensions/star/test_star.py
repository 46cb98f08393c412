"""The star number and the hollow star number."""

from dataclasses import replace
from itertools import product

import pytest

import theorytools as tt
from tests.support.cases import as_class, random_rows, seeds, symmetric_rows
from tests.support.neighbours import THREE, assert_agrees
from tests.support.oracles import neighbours as oracle
from theorytools.checkers.recursion import Recomputation
from theorytools.checkers.stars import NoLargerStar
from theorytools.dimensions.star import proofs, search, state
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


BOTH = pytest.mark.parametrize("quantity", [tt.star_number, tt.hollow_star_number], ids=repr)


def symmetric_class(rng):
    values, n = rng.choice([((0, 1), 8), ((0, 1), 9), (THREE, 5)])
    return as_class(symmetric_rows(rng, values, n, rng.randint(1, 4))[:60], n, values)


def claiming(result, proof):
    """A result that states the proof's bound and no other."""
    return replace(result, lower=0, upper=proof.size, witness=(), proof=proof)


@BOTH
def test_symmetries_never_cut_off_a_largest_family(quantity, monkeypatch, tmp_path):
    monkeypatch.setattr(search, "FIRST_BUDGET", 64)
    monkeypatch.setattr(search, "SLICES_BEFORE_SYMMETRY", 0)
    monkeypatch.setattr(search, "MOST_TRIAL_SLICES", 0)
    monkeypatch.setattr(proofs, "BYTES_BEFORE_SYMMETRY", 0)
    cited = []
    for rng in seeds(40):
        result = quantity.solve(symmetric_class(rng), certify=True)
        plain = replace(result, proof=Recomputation(result.value))
        assert result.verify() == plain.verify() == {"lower", "upper"}
        cited += [result] if getattr(result.proof, "orbital", ()) else []
    result = max(cited, key=lambda result: len(result.arguments["F"]))
    tt.save(result, tmp_path / "star.json")
    assert tt.load(tmp_path / "star.json").verify() == {"lower", "upper"}
    items, (number, _, firsts) = range(len(result.proof.examples)), result.proof.orbital[0]
    for forged in ((*items[1:], 0), (0,) * len(items), ()):
        proof = replace(result.proof, orbital=((number, (forged,), firsts),))
        with pytest.raises(tt.CertificateError, match="symmetry"):
            replace(result, proof=proof).verify()


@BOTH
def test_no_forged_proof_gives_a_bound_below_the_value(quantity):
    forged = 0
    for rng in seeds(30):
        result = quantity.solve(symmetric_class(rng), certify=True)
        if not isinstance(result.proof, NoLargerStar):
            continue
        low = replace(result.proof, size=result.value - 1)
        everything = tuple(range(len(low.examples)))
        forgeries = [low, NoLargerStar(low.size), replace(low, steps=low.steps[:1])]
        # A group that too many can join; a branch that is left open; examples that are left out.
        for j in (-1, 0, 1, low.size):
            forgeries.append(replace(low, steps=(((), ((j, everything),)),)))
        forgeries.append(replace(low, steps=((everything, ()),)))
        forgeries.append(NoLargerStar(low.size, low.examples[:1], steps=(((), ()),)))
        for proof in forgeries:
            with pytest.raises(tt.CertificateError):
                claiming(result, proof).verify()
            forged += bool(low.steps)
    assert forged


def test_proofs_with_a_centre_and_with_equal_sides():
    stepped = 0
    for rng in seeds(40):
        rows, n = random_rows(rng, THREE, 14, 5)
        # The new point shares one side with the first.
        F = as_class([(*row, min(row[0], THREE[1])) for row in rows], n + 1, THREE) if n else None
        for center in (None, rng.choices(THREE, k=n + 1)) if F else ():
            result = tt.star_number.solve(F, center, certify=True)
            assert result.verify() == {"lower", "upper"}
            stepped += bool(result.proof.steps)
    assert stepped


def test_the_rank_bounds_the_stars_of_parities():
    F = tt.classes.parities(6)
    for quantity, value in ((tt.star_number, 6), (tt.hollow_star_number, 7)):
        result = quantity.solve(F, certify=True)
        assert result.proof == NoLargerStar(value)
        assert result.verify() == {"lower", "upper"}


def test_a_proof_that_is_too_long_gives_way_to_a_recomputation(monkeypatch):
    monkeypatch.setattr(proofs, "BYTES_BEFORE_SYMMETRY", 0)
    monkeypatch.setattr(proofs, "MOST_BYTES", 0)
    result = tt.star_number.solve(tt.classes.thresholds(5), certify=True)
    assert result.proof == Recomputation(2)
    assert result.verify() == {"lower", "upper"}
