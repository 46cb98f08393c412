"""The four shattering dimensions in Lean."""

from fractions import Fraction

import theorytools as tt
from tests.lean.support import assert_proved, needs_lean
from tests.support.cases import as_class, random_rows, seeds

pytestmark = needs_lean


def results():
    for rng in seeds(3):
        labels = rng.choice([(0, 1), (-1, 1), ("no", "yes")])
        F = as_class(*random_rows(rng, labels, 24, 6, partial=rng.random() < 0.4))
        G = as_class(*random_rows(rng, [-1, 0, Fraction(1, 2), 2], 16, 3))
        scale = rng.choice([Fraction(1, 2), 1, Fraction(3, 2)])
        yield tt.littlestone_dimension.solve(F, certify=True)
        yield tt.vc_dimension.solve(F, certify=True)
        yield tt.sequential_fat_shattering_dimension.solve(G, scale, certify=True)
        yield tt.fat_shattering_dimension.solve(G, scale, certify=True)
    for F in (as_class([], 2), as_class([[1, 1]], 2), tt.classes.singletons(9)):
        yield tt.littlestone_dimension.solve(F, certify=True)
        yield tt.vc_dimension.solve(F)
        yield tt.fat_shattering_dimension.solve(F, 1, certify=True)


def test_lean_accepts_both_sides():
    assert_proved(list(results()))
