"""Every quantity against its oracle, as drawn and in disguise.

``THEORYTOOLS_ROUNDS=100 pytest tests/test_truths.py`` makes it 1,600 calls for each quantity.
"""

from fractions import Fraction

import pytest

from tests.support.calls import built_in
from tests.support.cases import seeds
from tests.support.disguises import Disguise, random_call
from tests.support.truths import TRUTHS


def answered_call(rng, truth):
    """A call, and the oracle's bounds. Most small calls have a dull answer, so it draws again."""
    for _ in range(rng.choice([1, 8, 8])):
        expected = None
        while expected is None:
            expected = truth.oracle(call := random_call(rng, truth))
        low, high = expected if isinstance(expected, tuple) else (expected, expected)
        if low is False or round(low, 3) not in (-1, 0, 1):
            break
    return call, low, high


def test_every_quantity_has_an_oracle():
    assert TRUTHS.keys() == {quantity.name for quantity in built_in()}


@pytest.mark.parametrize("quantity", built_in(), ids=lambda q: q.claim)
def test_the_value_is_the_oracles_in_any_order_with_repeats_and_at_any_scale(quantity):
    truth = TRUTHS[quantity.name]
    for rng in seeds(16):
        call, low, high = answered_call(rng, truth)
        plain = quantity.solve(**Disguise(call).arguments(quantity))
        assert plain.exact and low <= plain.upper and plain.lower <= high, call

        degree = truth.degree(call) if callable(truth.degree) else truth.degree
        factor = 1 if degree is None else rng.choice([1, 3, Fraction(2, 7), 10**30])
        disguise, gain = Disguise(call, rng, truth.repeat_points, factor), factor ** (degree or 0)
        found = quantity.solve(**disguise.arguments(quantity), certify=True)
        assert found.exact, call
        assert gain * plain.lower <= found.upper and found.lower <= gain * plain.upper, call
        found.verify()
