"""Eluder dimension at a scale."""

from fractions import Fraction

import theorytools as tt
from tests.support.cases import MANY, as_class, random_rows, seeds
from tests.support.neighbours import assert_agrees
from tests.support.oracles import neighbours as oracle


def test_eluder_dimension_at_a_scale():
    for rng in seeds(40):
        rows, n = random_rows(rng, rng.choice(MANY), 6, 4)
        scale = rng.choice([0, Fraction(1, 2), 1, 2])
        center = rng.choice(rows) if rows and rng.random() < 0.5 else None
        F, expected = as_class(rows, n), oracle.eluder_at_scale(rows, n, scale, center)
        assert_agrees(tt.eluder_dimension, expected, F, scale=scale, center=center)
        huge = 3**50
        moved = center and [huge * y for y in center]
        assert tt.eluder_dimension(huge * F, huge * scale, moved) == expected


def test_the_profile_of_eluder_dimension():
    for rng in seeds(8):
        rows, n = random_rows(rng, (0, 1, 3, 4), 5, 4)
        for step in tt.eluder_dimension.profile(as_class(rows, n)).steps:
            scale = step.start if step.includes_start else step.start + Fraction(1, 10)
            assert step.lower == step.upper == oracle.eluder_at_scale(rows, n, scale)


def test_the_eluder_dimension_of_russo_and_van_roy():
    for rng in seeds(15):
        rows, n = random_rows(rng, (0, 1, 2, 4), 4, 4)
        F, expected = as_class(rows, n), oracle.eluder_at_scale(rows, n, 1, pairs=True)
        assert tt.eluder_dimension(F + -F, 1, center=0) == expected
