from dataclasses import replace
from fractions import Fraction
from itertools import product
from math import comb

import numpy as np
import pytest

import theorytools as tt
from tests.support.cases import BINARY, MANY, random_levels, random_rows, seeds
from tests.support.oracles import games as oracle
from theorytools.solvers.score_dp import layers

sequential, statistical = tt.sequential_rademacher_complexity, tt.rademacher_complexity
BOTH = {"lower", "upper"}
HUGE = (0, Fraction(1, 10**30 + 57), Fraction(2, 3), 2**70)
WIDE = (0, 1, 2**54)
HARD = tt.FunctionClass(np.random.RandomState(0).randint(0, 9, (60, 30)))


def small_class(rng):
    rows, points = random_rows(rng, rng.choice([*BINARY, *MANY, HUGE, WIDE]), 6, 3)
    rows = rows or [(0,) * points]
    return rows, points, tt.FunctionClass(rows)


@pytest.fixture(params=["pairs", "leader"])
def pruning(request, monkeypatch):
    if request.param == "leader":
        monkeypatch.setattr(layers, "PAIRWISE_EXPERTS", 0)


@pytest.mark.usefixtures("pruning")
def test_the_worst_cases_agree_with_brute_force():
    for rng in seeds(40):
        (rows, _, F), n = small_class(rng), rng.randint(0, 4)
        for quantity, brute in (
            (sequential, oracle.worst_tree),
            (statistical, oracle.worst_sample),
        ):
            result = quantity.solve(F, n, total=True, certify=True, timeout=rng.choice([None, 600]))
            assert result.value == quantity(F, n, total=True) == brute(rows, n)
            assert result.verify() == BOTH
            assert quantity(F, result.witness, total=True) == result.value


@pytest.mark.usefixtures("pruning")
def test_given_trees_and_samples_agree_with_brute_force():
    for rng in seeds(60):
        (rows, points, F), n = small_class(rng), rng.randint(1, 5)
        levels, sample = random_levels(rng, points, n), rng.choices(range(points), k=n)
        on_tree, on_sample = sequential.solve(F, tt.Tree(levels)), statistical.solve(F, sample)
        assert on_tree.value == oracle.on_tree(rows, levels) / n
        assert on_sample.value == oracle.on_sample(rows, sample) / n
        assert on_tree.verify() == on_sample.verify() == BOTH


def test_the_worst_tree_is_the_best_of_all_trees():
    rows = [(0, -2, -2), (-1, 0, 0), (-2, 1, -1), (-2, 0, -2)]
    F = tt.FunctionClass(rows)
    listed = max(oracle.on_tree(rows, [[a], [b, c]]) for a, b, c in product(range(3), repeat=3))
    assert sequential(F, 2) == listed / 2 == Fraction(3, 4)
    assert sequential(abs(F), 2) == Fraction(7, 8)


def test_interchangeable_functions():
    for rows in (["1000", "0100", "0010", "0001", "1111"], ["2100", "1200", "0011", "0000"]):
        F = tt.FunctionClass(rows)
        result = sequential.solve(F, 5, total=True, certify=True)
        assert sequential(F, 5, total=True) == result.value == oracle.worst_tree(list(F), 5)
        assert result.verify() == BOTH


@pytest.mark.parametrize("values", [(0, 1, 2, 3), (0, 1, 700, 2**20), HUGE])
def test_layers_of_many_batches(values):
    for rng in seeds(1):
        F = tt.FunctionClass([rng.choices(values, k=5) for _ in range(9)])
        result = sequential.solve(F, 6, certify=True)
        assert max(map(len, result.proof.scores)) > layers.WIDTH and result.verify() == BOTH


def test_two_hundred_rounds_stay_exact():
    F, walk = tt.FunctionClass([[-1], [1]], points="x"), Fraction(200 * comb(200, 100), 2**200)
    result = sequential.solve(F, 200, total=True)
    assert result.value == statistical(F, 200, total=True) == walk
    assert result.witness == tt.Tree.constant("x" * 200) and result.verify() == {"lower"}


def test_declared_symmetries():
    for rng in seeds(15):
        rows, _, F = small_class(rng)
        flipped = tt.FunctionClass([(1 - f[0], *f[1:]) for f in rows])
        assert statistical(flipped, [0, 0, 0]) == statistical(F, [0, 0, 0])
        assert statistical(flipped, 3) == statistical(F, 3) <= sequential(F, 3)
        assert sequential(tt.FunctionClass([f[::-1] for f in rows]), 3) == sequential(F, 3)


@pytest.mark.parametrize("quantity", [sequential, statistical])
def test_changed_evidence_is_refused(quantity):
    result = quantity.solve(tt.classes.thresholds(3), 3, certify=True)
    proof, poor = result.proof, (0, 0, 0)
    lower = quantity(tt.classes.thresholds(3), poor)
    alone = tuple((0, None, None, None) for _ in proof.scores[1])
    for change in (
        {"witness": poor},
        {"witness": (0, 1)},
        {"witness": poor, "lower": lower, "upper": lower},
        {"proof": replace(proof, scores=(proof.scores[0], alone, proof.scores[2]))},
        {"proof": replace(proof, after=((proof.after[0][0][:2],), *proof.after[1:]))},
    ):
        with pytest.raises(tt.CertificateError):
            replace(result, **change).verify()


@pytest.mark.parametrize("quantity", [sequential, statistical])
def test_limits_give_bounds_or_a_refusal(quantity, monkeypatch):
    result = quantity.solve(HARD, 40, timeout=0.2)
    assert 0 <= result.lower < result.upper and result.verify() <= {"lower"}
    monkeypatch.setattr(tt.settings, "memory", 4 << 20)
    with pytest.raises(tt.TooLarge, match="40-round"):
        quantity(HARD, 40)
    assert quantity.solve(HARD, 40, timeout=600).verify() == {"lower"}
    assert quantity.at_least("1/10", HARD, 40) and not quantity.at_least(5, HARD, 40)


def test_one_function_and_bad_input():
    F = tt.FunctionClass(["01"])
    assert sequential(F, 3) == statistical(F, [0, 1]) == sequential(F, tt.Tree([]), True) == 0
    for call, complaint in (
        (lambda: sequential(F.take([]), 1), "empty class"),
        (lambda: sequential(tt.FunctionClass(["0*"]), 1), "total functions"),
        (lambda: sequential(tt.FunctionClass([["a"]]), 1), "needs numbers"),
        (lambda: sequential(F, 0), "0 rounds"),
        (lambda: statistical(F, [7]), "7 is not a point"),
    ):
        with pytest.raises(ValueError, match=complaint):
            call()
    for quantity in (statistical, sequential):
        with pytest.raises(TypeError, match="total is '1/2'"):
            quantity(F, 2, "1/2")
    with pytest.raises(TypeError, match="give a sample"):
        statistical(F, tt.Tree([[0]]))
    with pytest.raises(tt.TooLarge):
        sequential(F, 10**12)
