"""Published values and relations of the dimensions for many labels."""

import pytest

import theorytools as tt
from tests.support.neighbours import proved


@pytest.mark.parametrize(
    ("F", "values"), [(tt.classes.hexagon(), [1, 2, 2]), (tt.classes.cantor(3), [1, 1, 3])]
)
def test_classes_that_separate_the_multiclass_dimensions(F, values):
    dimensions = tt.natarajan_dimension, tt.ds_dimension, tt.graph_dimension
    assert [proved(dimension, F) for dimension in dimensions] == values


@pytest.mark.parametrize(("n", "k"), [(1, 2), (1, 6), (2, 4), (3, 3), (5, 2)])
def test_bandit_feedback_on_all_functions(n, k):
    assert proved(tt.bandit_littlestone_dimension, tt.classes.all_functions(n, k)) == (k - 1) * n


def test_a_tree_too_large_to_build_at_each_depth_is_built_at_the_end():
    result = tt.bandit_littlestone_dimension.solve(tt.classes.all_functions(3, 5))
    assert (result.value, result.verify()) == (12, {"lower"})


@pytest.mark.parametrize(
    "claim",
    [
        "natarajan <= ds <= graph <= 4.67 * log2(3) * natarajan",
        "natarajan <= pseudo and natarajan <= multiclass_ldim <= bandit_ldim",
    ],
)
def test_relations_on_small_classes_with_three_labels(claim):
    assert tt.check(claim, over=tt.spaces.classes(points=2, values=(0, 1, 2))).status == "holds"
