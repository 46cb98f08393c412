from fractions import Fraction

import pytest

import theorytools as tt
from theorytools.core.ball_arithmetic import precision, to_ball, to_interval


def test_a_root_is_enclosed():
    with precision(200):
        low, high = to_interval(to_ball(tt.Root(2, 2))).ends
    assert low**2 < 2 < high**2 and high - low < Fraction(1, 2**190)


def test_an_unbounded_ball_is_undecided():
    with precision(64), pytest.raises(tt.Undecided):
        to_interval(1 / to_ball(tt.Interval(-1, 1)))
