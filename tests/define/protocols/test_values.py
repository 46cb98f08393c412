"""Protocols against brute force, published values and the built-in dimensions."""

import math
from fractions import Fraction
from itertools import combinations
from operator import ne

import pytest

import theorytools as tt
from tests.support.cases import as_class, random_rows, seeds
from tests.support.oracles import protocols as oracle
from tests.support.protocol_cases import random_rules

BOTH = {"lower", "upper"}


@pytest.fixture
def apple():
    feedback = lambda a, y: y if a == 1 else None  # noqa: E731
    return tt.define.protocol("apple", actions=(0, 1), loss=ne, feedback=feedback)


@pytest.fixture
def bandit():
    return tt.define.protocol("bandit", loss=ne, feedback=ne)


def random_game(rng, randomized):
    labels, realizable = rng.choice([(0, 1), (0, 1), (0, 1, 2)]), rng.random() < 0.6
    partial = realizable and rng.random() < 0.3
    rows, points = random_rows(rng, labels, 4 if randomized else 7, 2 if randomized else 3, partial)
    rounds = rng.choice(
        [0, 1, 2, 2, 2, 3 if len(labels) == 2 else 2] if randomized else [1, 2, 3, 3]
    )
    order = rng.choice(["adaptive", "adaptive", "announced", rng.choices(range(points), k=rounds)])
    setting = {"rounds": rounds, "randomized": randomized, "realizable": realizable, "order": order}
    return rows, points, labels, random_rules(rng, labels), setting


def assert_solved(quantity, F, expected, **setting):
    result = quantity.solve(F, certify=True, **setting)
    assert result.value == expected
    assert result.verify() == BOTH
    assert quantity(F, **setting) == result.value
    if result.value < math.inf:
        assert quantity.at_least(result.value, F, **setting)
        assert not quantity.at_least(result.value + Fraction(1, 10**6), F, **setting)
    hurried = quantity.solve(F, timeout=0, **setting)
    assert hurried.lower <= result.value <= hurried.upper
    hurried.verify()


@pytest.mark.parametrize(("randomized", "count"), [(False, 150), (True, 40)])
def test_random_protocols_agree_with_brute_force(randomized, count):
    for rng in seeds(count):
        rows, points, labels, rules, setting = random_game(rng, randomized)
        expected = oracle.value(rows, points, oracle.rules(labels, **rules), **setting)
        expected = pytest.approx(expected, abs=1e-6) if randomized else expected
        quantity = tt.define.protocol("drawn", **rules)
        assert_solved(quantity, as_class(rows, points, labels), expected, **setting)


def test_without_a_horizon_the_value_is_the_limit():
    kinds = set()
    for rng in seeds(100):
        labels = rng.choice([(0, 1), (0, 1, 2)])
        rows, points = random_rows(rng, labels, 5, 3, rng.random() < 0.3)
        rules = random_rules(rng, labels, signed=False)
        revealed = rules["feedback"] is rules["outcomes"] is None
        quantity = tt.define.protocol("drawn", **rules, randomized=revealed and rng.random() < 0.7)
        F = as_class(rows, points, labels)
        early, late = quantity(F, 60), quantity(F, 70)
        assert_solved(quantity, F, late if early == late else math.inf)
        kinds.add(early == late)
    assert kinds == {False, True}


def test_apple_tasting_on_singletons(apple):
    two, three = tt.classes.singletons(2), tt.classes.singletons(3)
    for rounds, mistakes in enumerate([1, 1, 2, 2], 1):
        assert_solved(apple, two, 1, rounds=rounds)
        assert_solved(apple, two, Fraction(rounds, rounds + 1), rounds=rounds, randomized=True)
        assert_solved(apple, three, mistakes, rounds=rounds)
    assert [apple(three, t, randomized=True) for t in (1, 2)] == [Fraction(1, 2), Fraction(9, 10)]


def test_bandit_feedback(bandit):
    for k in (2, 3, 4):
        constants = tt.FunctionClass([[y] for y in range(k)])
        assert_solved(bandit, constants, k - 1, rounds=k)
        assert_solved(bandit, constants, Fraction(k - 1, 2), rounds=k, randomized=True)
    F = tt.FunctionClass(["00", "01", "10", "22"])
    assert_solved(bandit, F, Fraction(27, 25), rounds=2, randomized=True)


def test_defined_dimensions_equal_the_built_ins(bandit):
    mistakes = tt.define.protocol("full_feedback", loss=ne)
    for rng in seeds(60):
        rows, points = random_rows(rng, (0, 1, 2), 25, 5)
        F = as_class(rows or [(0,) * points], points, (0, 1, 2))
        assert bandit(F) == tt.bandit_littlestone_dimension(F)
        assert mistakes(F) == tt.multiclass_littlestone_dimension(F)
        G = F.map(lambda y: y % 2)
        assert mistakes(G, randomized=True) == tt.randomized_littlestone_dimension(G)
        assert mistakes(G, 2, randomized=True) == tt.randomized_littlestone_dimension(G, 2)


def test_a_function_of_the_labels_may_have_parameters():
    @tt.define.protocol
    def list_mistakes(labels, k):
        return {"actions": combinations(labels, k), "loss": lambda a, y: y not in a}

    constants = tt.FunctionClass([[y] for y in range(3)])
    assert [list_mistakes(constants, k) for k in (1, 2, 3)] == [1, 1, 0]
    assert_solved(list_mistakes, constants, Fraction(1, 3), k=2, randomized=True)


def test_long_games_and_wide_classes(apple):
    assert_solved(apple, tt.classes.singletons(2), 1, rounds=300)
    wide = tt.define.protocol("full_feedback", loss=ne).solve(tt.classes.thresholds(140))
    assert wide.value == 7 and wide.verify() == {"lower"}
    blind = tt.define.protocol("blind", loss=ne, feedback=lambda a, y: None)
    assert_solved(blind, tt.FunctionClass(["0", "1"]), 20, rounds=39)


@pytest.mark.parametrize(
    "wrap", [lambda v: iter([v]), lambda v: (0, map(bool, [v])), lambda v: {0: v}.values()]
)
def test_feedback_that_is_an_iterator_is_compared_by_its_contents(wrap):
    bandit = tt.define.protocol("wrapped_bandit", loss=ne, feedback=lambda a, y: wrap(a == y))
    assert bandit(tt.classes.all_functions(1, 4)) == 3


def test_an_action_that_is_an_iterator_serves_every_outcome():
    pairs = tt.define.protocol(
        "reversed_pairs",
        loss=lambda a, y: y not in a,
        actions=lambda labels: map(reversed, combinations(labels, 2)),
    )
    assert pairs(tt.classes.cube(1)) == 0
