"""Dual VC dimension."""

import theorytools as tt
from tests.support.neighbours import proved


def test_a_maximum_class_meets_assouads_bound():
    F = tt.classes.large_dual()
    assert (tt.vc_dimension(F), proved(tt.dual_vc_dimension, F)) == (1, 3)
