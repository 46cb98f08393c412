"""Published values of the neighbouring dimensions, and the theorems that relate them."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

import theorytools as tt
from tests.support.cases import random_rows, seeds, shared
from tests.support.oracles import neighbours as oracle

classes = tt.classes


def proved(quantity, F, **arguments):
    result = quantity.solve(F, certify=True, **arguments)
    assert result.verify() == {"lower", "upper"}
    return result.value


def test_warmuth():
    F = classes.warmuth()
    assert proved(tt.randomized_littlestone_dimension, F) == Fraction(13, 8)
    quantities = tt.star_number, tt.eluder_dimension, tt.dual_vc_dimension
    assert [proved(quantity, F) for quantity in quantities] == [3, 4, 2]


@pytest.mark.parametrize("n", [1, 2, 5, 46, 47, 48, 70, 1100])
def test_singletons(n):
    F = tt.FunctionClass(np.eye(n, dtype=int), labels=(0, 1))
    assert tt.randomized_littlestone_dimension(F) == 1 - Fraction(2, 2**n)
    assert (tt.star_number(F), tt.hollow_star_number(F)) == (n - 1, n)


def test_thresholds_in_each_kind_of_order():
    bounds = tt.self_directed_complexity, tt.best_order_mistake_bound, tt.worst_order_mistake_bound
    assert [proved(bound, classes.thresholds(5)) for bound in bounds] == [1, 1, 2]


@pytest.mark.parametrize(
    ("F", "values"), [(classes.hexagon(), [1, 2, 2]), (classes.cantor(3), [1, 1, 3])]
)
def test_classes_that_part_the_multiclass_dimensions(F, values):
    dimensions = tt.natarajan_dimension, tt.ds_dimension, tt.graph_dimension
    assert [proved(dimension, F) for dimension in dimensions] == values


@pytest.mark.parametrize(("n", "k"), [(1, 2), (1, 6), (2, 4), (3, 3), (5, 2)])
def test_bandit_feedback_on_all_functions(n, k):
    assert proved(tt.bandit_littlestone_dimension, classes.all_functions(n, k)) == (k - 1) * n


def test_a_tree_too_large_to_build_at_each_depth_is_built_at_the_end():
    result = tt.bandit_littlestone_dimension.solve(classes.all_functions(3, 5))
    assert (result.value, result.verify()) == (12, {"lower"})


def test_a_maximum_class_meets_assouads_bound():
    F = classes.large_dual()
    assert (tt.vc_dimension(F), proved(tt.dual_vc_dimension, F)) == (1, 3)


def test_one_and_two_experts_with_a_budget():
    """Filmus et al.: k mistakes for one expert, and k + (k + 1/2) C(2k, k) / 4^k for two."""
    for k, middle in enumerate([1, 2, 6, 20, 70]):
        one = tt.FunctionClass(["01"])
        assert proved(tt.randomized_littlestone_dimension, one, mistakes=k) == k
        two = tt.FunctionClass(["00", "01"])
        expected = k + Fraction((2 * k + 1) * middle, 2 * 4**k)
        assert proved(tt.randomized_littlestone_dimension, two, mistakes=k) == expected


@pytest.mark.parametrize(
    ("rows", "name", "definition"),
    [
        ("0*00 *100 00*1 0001 100* 1001 1101", "vc_dimension", oracle.vc),
        ("1*10* *1011 1*111 01*10 0*0**", "littlestone_dimension", oracle.multiclass_littlestone),
    ],
)
def test_filling_in_can_cost_a_dimension(rows, name, definition):
    F, least = tt.FunctionClass(rows.split()), getattr(tt, f"disambiguated_{name}")
    table = [tuple(None if y is tt.STAR else y for y in f) for f in F]
    assert oracle.least_over_fillings(table, len(F.points), definition) == 2
    assert (getattr(tt, name)(F), proved(least, F)) == (1, 2)
    result = least.solve(F, certify=True)
    with pytest.raises(tt.CertificateError):
        replace(result, proof=replace(result.proof, trees=result.proof.trees[:1])).verify()


def test_the_theorems_that_the_order_searches_prune_with_hold_on_the_oracles():
    for rng in seeds(60):
        rows, n = random_rows(rng, rng.choice([(0, 1), (0, 1, 2)]), 16, 5)
        mistakes = oracle.order_mistakes(rows, n)
        assert oracle.self_directed(rows, n) <= min(mistakes)
        assert max(mistakes) <= oracle.multiclass_littlestone(rows, n)


@pytest.mark.parametrize(
    "claim",
    ["density <= vc and outdegree == ceil(density)", "vc > 0 or dual_vc <= 1"],
)
def test_relations_on_all_classes_up_to_four_points(claim):
    assert tt.check(claim, over=tt.spaces.classes(max_points=4)).status == "holds"


@pytest.mark.parametrize(
    "claim",
    [
        "natarajan <= ds <= graph <= 4.67 * log2(3) * natarajan",
        "natarajan <= pseudo and natarajan <= multiclass_ldim <= bandit_ldim",
    ],
)
def test_relations_on_small_classes_with_three_labels(claim):
    assert tt.check(claim, over=tt.spaces.classes(points=2, values=(0, 1, 2))).status == "holds"


def test_star_number_and_dual_vc_of_a_real_table():
    F = tt.FunctionClass(np.loadtxt(shared("data/tables/zoo-1.txt"), dtype=np.int8)[:, 1:])
    assert proved(tt.dual_vc_dimension, F) == 4
    result = tt.star_number.solve(F)
    assert (result.value, result.verify()) == (9, {"lower"})
