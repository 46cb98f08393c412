"""Randomised Littlestone dimension, with a horizon and with a budget."""

from fractions import Fraction

import theorytools as tt
from tests.support.cases import as_class, random_rows, seeds
from tests.support.neighbours import TWO, assert_agrees, proved
from tests.support.oracles import neighbours as oracle


def test_a_horizon_and_a_budget_give_the_value_of_the_game():
    for rng in seeds(60):
        rows, n = random_rows(rng, TWO, 6, 4, partial=rng.random() < 0.2)
        rounds, mistakes = rng.randint(0, 6), rng.randint(0, 2)
        expected = oracle.expected_mistakes(rows, n, rounds, mistakes)
        F = as_class(rows, n, TWO)
        assert_agrees(
            tt.randomized_littlestone_dimension, expected, F, rounds=rounds, mistakes=mistakes
        )


def test_a_budget_without_a_horizon_is_the_limit_of_long_games():
    for rng in seeds(12):
        rows, n = random_rows(rng, TWO, 4, 3)
        F, mistakes = as_class(rows, n, TWO), rng.randint(1, 2)
        result = tt.randomized_littlestone_dimension.solve(F, mistakes=mistakes, certify=True)
        assert result.verify() == {"lower", "upper"}
        # Sixty rounds need more bits than the kernel keeps.
        long = tt.randomized_littlestone_dimension(F, 60, mistakes)
        assert long == oracle.expected_mistakes(rows, n, 60, mistakes)
        assert 0 <= result.value - long < Fraction(1, 10**9)


def test_one_and_two_experts_with_a_budget():
    """Filmus et al.: k mistakes for one expert, and k + (k + 1/2) C(2k, k) / 4^k for two."""
    for k, middle in enumerate([1, 2, 6, 20, 70]):
        one = tt.FunctionClass(["01"])
        assert proved(tt.randomized_littlestone_dimension, one, mistakes=k) == k
        two = tt.FunctionClass(["00", "01"])
        expected = k + Fraction((2 * k + 1) * middle, 2 * 4**k)
        assert proved(tt.randomized_littlestone_dimension, two, mistakes=k) == expected
