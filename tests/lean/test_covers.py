"""Covers and packings on a given tree in Lean."""

import math
from dataclasses import replace
from fractions import Fraction
from unittest.mock import patch

import pytest

import theorytools as tt
from tests.lean.support import accepted, needs_lean
from tests.lean.test_rejection import changed, one_side
from tests.support.cases import MANY, as_class, seeds
from theorytools.checkers.mean_costs import NoAssignment
from theorytools.covers.covering import l1_l2
from theorytools.lean import covers, sat
from theorytools.lean.export import theorem_of

cover, zero_cover = tt.sequential_covering_number, tt.zero_cover_number
weak, strong = tt.weak_packing_number, tt.strong_packing_number

# At scale 1/2 in the sup norm, the conflict graph is a 5-cycle: it needs 3 centres, and has no
# clique of 3.
EDGES = [(i, (i + 1) % 5) for i in range(5)]
CYCLE = tt.FunctionClass([[{a: 0, b: 2}.get(i, 1) for a, b in EDGES] for i in range(5)])
# In l1 at scale 1/3, every two of these have a centre, and all four have none.
EVEN = tt.FunctionClass(["000", "011", "101", "110"])
PROPER = tt.FunctionClass(["0001", "0032", "0213", "0220"]), tt.Tree([[0], [0, 0], [1, 2, 3, 3]])


def by_mean_costs():
    with patch.object(l1_l2, "MODELS_BEFORE_MEANS", 0):
        result = cover.solve(EVEN, range(3), "1/3", 1, certify=True)
    assert isinstance(result.proof, NoAssignment)
    return result


def results():
    for rng in seeds(2):
        labels, depth = rng.choice(MANY), rng.randint(2, 3)
        F = as_class([rng.choices(labels, k=4) for _ in range(7)], 4)
        z = tt.Tree([rng.choices(range(4), k=2**t) for t in range(depth)])
        scale = Fraction(max(labels) - min(labels), rng.choice([3, 4]))
        yield zero_cover.solve(F, z)
        for p in (1, math.inf):
            yield cover.solve(F, z, scale, p, certify=True)
        for q, *proper in [(cover, True), (weak,), (strong,)]:
            yield q.solve(F, z, scale, rng.choice([1, 2, math.inf]), *proper, certify=True)
    yield cover.solve(CYCLE, range(5), "1/2", certify=True)
    yield cover.solve(EVEN, range(3), "1/3", 1, certify=True)
    yield by_mean_costs()
    yield cover.solve(EVEN, range(3), "1/2", 2)
    yield weak.solve(EVEN, range(3), "1/2", 1, certify=True)
    yield zero_cover.solve(tt.FunctionClass([["a", "b"], ["c", "b"]]), tt.Tree([[1], [0, 1]]))
    for F, z in [(as_class([], 2), tt.Tree([[0]])), (EVEN, tt.Tree([]))]:
        yield zero_cover.solve(F, z)
        for q, *proper in [(cover, False), (cover, True), (weak,), (strong,)]:
            yield q.solve(F, z, 0, 1, *proper, certify=True)


def forgeries():
    """Pairs of a theorem with one side of a result, and a false one made from it."""
    z = tt.Tree([[0], [1, 2]])
    near = tt.FunctionClass(["000", "001", "010", "220"])
    far = tt.FunctionClass(["000", "022", "200", "222"])
    kinds = [(cover, "1/2"), (cover, "1/4", 1), (cover, 1, math.inf, True), (weak, 1), (strong, 1)]
    for q, *arguments in [(zero_cover,), *kinds]:
        pair = [q.solve(F, z, *arguments, certify=True) for F in (near, far)]
        for result, other in (pair, pair[::-1]):
            true, wrong = one_side(result, other), theorem_of(other)
            yield true, changed(true, stated=wrong.stated)
    # Refutations under a larger scale, which fits the grid, but for which some clause is false.
    for result, old, new in [
        (cover.solve(CYCLE, range(5), "1/2", certify=True), "(1/2)", "1"),
        (cover.solve(EVEN, range(3), "1/3", 1, certify=True), "(1/3)", "(2/3)"),
    ]:
        true = one_side(result, replace(result, lower=1, upper=1))
        assert sum(", 1, fun i x" in text for text in true.certificates) == 1
        grid = [text.replace(", 1, fun i x", ", 2, fun i x") for text in true.certificates]
        statement, proof = (text.replace(old, new) for text in (true.statement, true.proof))
        yield true, changed(true, statement=statement, proof=proof, certificates=grid)
    # A bound that is too low, with the refutation of the true one.
    result = weak.solve(far, z, 1, certify=True)
    true = one_side(result, replace(result, lower=9, upper=9))
    yield true, changed(true, statement=true.statement.replace("w ≤ 4", "w ≤ 3"))


@needs_lean
def test_lean_accepts_both_sides_and_rejects_false_files(monkeypatch):
    monkeypatch.setattr(sat, "HINTS_PER_PART", 40)
    F, z = PROPER
    claim = "seq_cover(z, a, p, proper=True) <= weak_packing(z, a, p)"
    lemma_29 = tt.check(claim, F, z=z, a=1, p="inf", certify=True)
    honest, false = zip(*forgeries())
    true = [*map(theorem_of, [*results(), lemma_29]), *honest]
    assert accepted([*true, *false]) == [True] * len(true) + [False] * len(false)


def test_both_sides_are_stated_and_the_special_cases_need_their_proofs():
    for result in results():
        if result.proof is not None or result.quantity == "zero_cover_number":
            assert "Statement : Prop :=\n  IsL" in result.lean()
    assert "(.given (.pair " in cover.solve(CYCLE, range(5), "1/2", certify=True).lean()
    assert "(.given (.group " in cover.solve(EVEN, range(3), "1/3", 1, certify=True).lean()


@pytest.mark.parametrize(
    ("solve", "part"),
    [
        (lambda: zero_cover.solve(EVEN, 2), "worst tree"),
        (lambda: cover.solve(EVEN, 1, 1), "worst tree"),
        (lambda: weak.solve(EVEN, 2, 1), "worst tree"),
        (lambda: strong.solve(EVEN, [0, 1], "sqrt(2)"), "the scale"),
        (lambda: weak.solve(EVEN, [0] * 30, 1), "depth 30"),
        (lambda: cover.solve(EVEN, range(3), "1/2", 2, certify=True), "free centres for p = 2"),
    ],
)
def test_what_cannot_be_exported_is_named(solve, part):
    with pytest.raises(ValueError, match=part):
        solve().lean()


def test_a_proof_that_is_too_long_is_refused_and_the_witness_still_exports(monkeypatch):
    result = weak.solve(tt.classes.cube(4), range(4), "1/4", 1, certify=True)
    monkeypatch.setattr(sat, "MOST_CONFLICTS", 1)
    with pytest.raises(ValueError, match="no SAT proof"):
        result.lean()
    assert "HasWeakPacking F z 4 (.l 1) (1/4) 8" in replace(result, proof=None).lean()


def test_proving_a_bound_from_mean_costs_again_has_a_limit(monkeypatch):
    monkeypatch.setattr(covers, "MOST_ASSIGNMENTS", 1)
    with pytest.raises(ValueError, match="assignments"):
        by_mean_costs().lean()
