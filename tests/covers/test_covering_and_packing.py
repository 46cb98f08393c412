"""Sridharan's Lemma 29: M(2a) <= N(a) <= D(a). The right half fails for proper covers."""

import math
from fractions import Fraction

import pytest

import theorytools as tt
from tests.support.cases import MANY, as_class, random_levels, random_rows, seeds
from tests.support.oracles import covering as oracle

PROPER_COUNTEREXAMPLES = [
    (math.inf, 1, "0000012 0110222 1122021 1202101", [[0], [1, 2], [3, 4, 5, 6]]),
    (math.inf, 1, "0311 0234 0022 0103", [[0], [0, 0], [1, 2, 3, 3]]),
    (1, Fraction(4, 3), "002 223 030 200", [[0], [1, 2], [0, 1, 0, 2]]),
    (2, "sqrt(3)", "113 332 200 030", [[0], [0, 1], [0, 2, 1, 1]]),
    (3, "root(17/3, 3)", "130 300 323 102", [[0], [0, 0], [0, 0, 1, 2]]),
]


@pytest.mark.parametrize(("p", "scale", "rows", "levels"), PROPER_COUNTEREXAMPLES)
def test_a_proper_cover_can_be_larger_than_every_weak_packing(p, scale, rows, levels):
    F, z = tt.FunctionClass(rows.split()), tt.Tree(levels)
    cover = tt.sequential_covering_number.solve(F, z, scale, p, proper=True, certify=True)
    packing = tt.weak_packing_number.solve(F, z, scale, p, certify=True)
    assert (cover.value, packing.value) == (3, 2)
    assert cover.verify() == packing.verify() == {"lower", "upper"}
    exact = cover.arguments["scale"]
    assert oracle.sequential_covering_number(list(F), levels, exact, p, True) == 3
    if p != 3:
        assert tt.sequential_covering_number(F, z, scale, p) <= 2


@pytest.mark.parametrize("p", [1, 2, math.inf])
def test_both_halves_hold_for_free_centres_on_small_trees(p):
    for rng in seeds(30):
        rows, points = random_rows(rng, rng.choice(MANY), 8, 5)
        F, z = as_class(rows, points), tt.Tree(random_levels(rng, points, 3))
        scale = Fraction(rng.randint(1, 6), 4)
        cover = tt.sequential_covering_number(F, z, scale, p)
        assert tt.strong_packing_number(F, z, 2 * scale, p) <= cover
        assert cover <= tt.weak_packing_number(F, z, scale, p)
