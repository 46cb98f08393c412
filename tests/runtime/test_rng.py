"""The generator of kernels, against integer arithmetic."""

import numpy as np
import pytest

from theorytools.runtime.rng import random_below, random_bits


@pytest.mark.parametrize("seed", [0, 1, -5])
def test_it_is_the_stated_generator_and_touches_only_its_field(seed):
    state, expected = np.array([7, seed, 9]), seed
    for _ in range(50):
        expected = (expected * 6364136223846793005 + 1442695040888963407) % 2**64
        assert random_bits(state, 1) == expected >> 33
    assert (state[0], state[2]) == (7, 9)


def test_draws_take_every_value_below_the_bound():
    state = np.zeros(1, np.int64)
    assert {random_below(state, 0, 7) for _ in range(200)} == set(range(7))
