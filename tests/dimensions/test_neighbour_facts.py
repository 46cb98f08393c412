"""Published values of the neighbouring dimensions, and the theorems that relate them."""

from fractions import Fraction

import numpy as np
import pytest

import theorytools as tt
from tests.support.cases import shared
from tests.support.neighbours import proved

classes = tt.classes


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


@pytest.mark.parametrize(
    "claim",
    ["density <= vc and outdegree == ceil(density)", "vc > 0 or dual_vc <= 1"],
)
def test_relations_on_all_classes_up_to_four_points(claim):
    assert tt.check(claim, over=tt.spaces.classes(max_points=4)).status == "holds"


def test_star_number_and_dual_vc_of_a_real_table():
    F = tt.FunctionClass(np.loadtxt(shared("data/tables/zoo-1.txt"), dtype=np.int8)[:, 1:])
    assert proved(tt.dual_vc_dimension, F) == 4
    result = tt.star_number.solve(F)
    assert (result.value, result.verify()) == (9, {"lower"})
