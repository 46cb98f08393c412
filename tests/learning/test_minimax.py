from dataclasses import replace
from fractions import Fraction
from itertools import product
from math import comb

import numpy as np
import pytest

import theorytools as tt
from tests.support.cases import BINARY, MANY, random_rows, seeds
from tests.support.oracles import games as oracle
from theorytools.learning.online import minimax

BOTH = {"lower", "upper"}
HUGE = (0, Fraction(1, 10**30 + 57), Fraction(2, 3), Fraction(10**25, 10**25 + 1))
TWO = tt.LearningProblem([[0, 0, 1, 1], [0, 1, 0, 1]])
HARD = tt.LearningProblem(np.random.RandomState(0).randint(0, 50, (12, 14)))


def cover(rounds):
    """Half the expected distance of a random walk from its start."""
    walk = sum(comb(rounds, k) * abs(rounds - 2 * k) for k in range(rounds + 1))
    return Fraction(walk, 2 ** (rounds + 1))


def test_two_experts_follow_covers_formula():
    for rounds in (*range(1, 31), 200):
        assert tt.minimax_regret(TWO, rounds, total=True) == cover(rounds)


def test_two_constant_classifiers_defeat_a_deterministic_learner():
    P = tt.LearningProblem.supervised(tt.FunctionClass([[-1], [1]]))
    for rounds in range(1, 13):
        assert tt.minimax_regret(P, rounds, randomized=False) == Fraction((rounds + 1) // 2, rounds)


def test_seeing_the_point_first_helps():
    F = tt.classes.singletons(3)
    assert tt.minimax_supervised_regret(F, 1) == Fraction(1, 2)
    assert tt.minimax_regret(tt.LearningProblem.supervised(F), 1) == Fraction(2, 3)


@pytest.mark.parametrize("cells", [minimax.REUSED_CELLS, 0])
def test_the_general_game_agrees_with_brute_force(monkeypatch, cells):
    monkeypatch.setattr(minimax, "REUSED_CELLS", cells)
    for rng in seeds(40):
        rows, points = random_rows(rng, rng.choice([*BINARY, *MANY, HUGE]), 4, 3)
        rows, rounds, randomized = rows or [(1,) * points], rng.randint(0, 4), rng.random() < 0.7
        comparators = set(rng.choices(range(len(rows)), k=rng.choice([2, 20])))
        P = tt.LearningProblem(rows, comparators=comparators)
        result = tt.minimax_regret.solve(
            P, rounds, randomized, True, timeout=rng.choice([None, 600])
        )
        assert result.value == oracle.minimax_regret(rows, comparators, rounds, randomized)
        assert result.value == tt.minimax_regret(P, rounds, randomized, True)
        assert result.verify() == BOTH


@pytest.mark.parametrize("loss", oracle.LOSSES)
def test_the_supervised_game_agrees_with_brute_force(loss):
    for rng in seeds(25):
        labels = rng.choice([*BINARY, MANY[0], MANY[2], HUGE[:3]])
        rows, points = random_rows(rng, labels, 5, 2)
        rows, rounds, realizable = (
            rows or [labels[:1] * points],
            rng.randint(0, 3),
            rng.random() < 0.4,
        )
        arguments = tt.FunctionClass(rows, labels=labels), rounds, loss, realizable, True
        result = tt.minimax_supervised_regret.solve(*arguments)
        assert result.value == oracle.minimax_supervised_regret(rows, labels, *arguments[1:4])
        assert result.value == tt.minimax_supervised_regret(*arguments)
        assert result.value == tt.minimax_supervised_regret(-arguments[0], *arguments[1:])
        assert result.verify() == BOTH


@pytest.mark.parametrize("memory", [2 << 30, 1 << 20])
def test_interchangeable_experts(monkeypatch, memory):
    """The value comes from the game with sorted scores, and the strategies from the full one."""
    monkeypatch.setattr(tt.settings, "memory", memory)
    result = tt.minimax_regret.solve(tt.LearningProblem(list(zip(*product((0, 1), repeat=4)))), 5)
    assert result.verify() == BOTH


def test_changed_strategies_are_refused():
    result = tt.minimax_regret.solve(TWO, 3)
    witness = result.witness
    for change in (
        {"learner": (({0: 1},), *witness.learner[1:])},
        {"learner": (({0: "1/4", 1: "1/4"},), *witness.learner[1:])},
        {"adversary": (({1: 1},), *witness.adversary[1:])},
        {"adversary": (({1: 2, 2: -1},), *witness.adversary[1:])},
        {"positions": tt.minimax_regret.solve(TWO, 2).witness.positions},
    ):
        with pytest.raises(tt.CertificateError):
            replace(result, witness=replace(witness, **change)).verify()
    with pytest.raises(tt.CertificateError):
        replace(result, arguments={**result.arguments, "randomized": False}).verify()


def test_an_unrealisable_strategy_proves_nothing_about_the_realisable_game():
    result = tt.minimax_supervised_regret.solve(tt.classes.thresholds(2), 4)
    with pytest.raises(tt.CertificateError):
        replace(result, arguments={**result.arguments, "realizable": True}).verify()


def test_limits_give_bounds_or_a_refusal(monkeypatch):
    result = tt.minimax_regret.solve(HARD, 40, timeout=0.2)
    assert 0 <= result.lower < result.upper and result.verify() == set()
    assert tt.minimax_regret.at_least("1/10", HARD, 40)
    monkeypatch.setattr(minimax, "LONGEST_BITS", 200)
    with pytest.raises(tt.TooLarge, match="bits"):
        tt.minimax_supervised_regret(tt.FunctionClass([[0], [1]]), 40, "squared")
    monkeypatch.setattr(tt.settings, "memory", 1 << 20)
    with pytest.raises(tt.TooLarge, match="40-round"):
        tt.minimax_regret(HARD, 40)
    result = tt.minimax_regret.solve(HARD, 40, timeout=600)
    assert 0 < result.lower < result.upper < 50


def test_bad_input():
    F = tt.FunctionClass([["a"], ["b"]])
    assert tt.minimax_supervised_regret(F, 1, "zero-one") == Fraction(1, 2)
    for call, complaint in (
        (lambda: tt.minimax_regret(TWO, 0), "0 rounds"),
        (lambda: tt.minimax_supervised_regret(F, 1), "needs numbers"),
        (lambda: tt.minimax_supervised_regret(F, 1, "hinge"), "loss is 'hinge'"),
        (lambda: tt.minimax_supervised_regret(F.take([]), 1), "needs a function"),
    ):
        with pytest.raises(ValueError, match=complaint):
            call()
    with pytest.raises(TypeError, match="randomized is 'no'"):
        tt.minimax_regret(TWO, 1, "no")
