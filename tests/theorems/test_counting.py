"""The bounds by counting never cross the values that the searches find."""

import math
from itertools import product

import pytest

import theorytools as tt
from tests.support.cases import seeds
from theorytools.theorems import counting

TREE = tt.Tree([[0], [1, 1], [2, 3, 2, 3]])


def random_class(rng, size):
    return tt.FunctionClass([[rng.randrange(6) for _ in range(4)] for _ in range(size)])


def test_the_paths_of_a_tree():
    for z in (TREE, tt.classes.leaf_tree(4)):
        expected = {z.along(signs) for signs in product((-1, 1), repeat=z.depth)}
        assert sorted(counting.paths(z)) == sorted(expected)


@pytest.mark.parametrize("p", [1, math.inf])
def test_packings_against_the_search(p):
    for rng in seeds(25):
        F = random_class(rng, 8)
        packings, value = (
            counting.WeakPackings(F, TREE, 2, p),
            tt.weak_packing_number(F, TREE, 2, p),
        )
        assert packings.upper_bound(len(F)) == value
        assert all(packings.upper_bound(size) >= value for size in (1, 2, 3, 4))


def test_covers_against_the_search():
    attained = 0
    for rng in seeds(40):
        F = random_class(rng, 5)
        try:
            bound = counting.cover_lower_bound(F, TREE, 1, 2, lambda values: True)
        except ValueError:
            continue
        value = tt.sequential_covering_number(F, TREE, 1)
        assert bound <= value
        attained += bound == value
    assert attained


def test_a_centre_near_three_is_refused():
    with pytest.raises(ValueError, match="three"):
        counting.cover_lower_bound(tt.classes.cube(4), TREE, 1, 2, lambda values: True)
