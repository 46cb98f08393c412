import math
from dataclasses import replace
from fractions import Fraction
from functools import cache

import pytest

import theorytools as tt
from theorytools.cli import main

HOEFFDING = "log(1 - p + p*exp(x)) <= p*x + c*x^2", "c", "0 <= p <= 1"
PINSKER = "p*log(p/q) + (1 - p)*log((1 - p)/(1 - q)) >= c*(p - q)^2"


@cache
def best_of(arguments):
    return tt.best_constant(*arguments, timeout=None)


@pytest.mark.parametrize(
    ("arguments", "least", "text"),
    [
        (HOEFFDING, True, "1/8"),
        ((PINSKER, "c", "0 < p < 1 and 0 < q < 1"), False, "2"),
        (("(exp(x) + exp(-x))/2 <= exp(c*x^2)",), True, "1/2"),
        (("exp(x) <= 1 + x + c*x^2", "c", "x <= 1"), True, "e - 2"),
        (("log(x) <= k*x", "k", "x > 0"), True, "exp(-1)"),
        (("log(1 + x) >= x - x^2/c", "c", "x >= 0 and c > 0"), False, "2"),
        (("n^2 <= c*2^n", "c", "n >= 0", "n"), True, "9/8"),
    ],
)
def test_known_constants(arguments, least, text):
    best = best_of(arguments)
    assert (best.status, best.least, best.holds_at) == ("exact", least, text)
    assert best.verify() == {"exhaustion"} and "It fails for every" in best.latex()


def test_a_constant_without_a_closed_form_is_enclosed():
    best = tt.best_constant("x*exp(-x) - x^2/4 <= c", assuming="0 <= x <= 1", timeout=None)
    largest = max(x * math.exp(-x) - x * x / 4 for x in (k / 10**5 for k in range(10**5)))
    assert best.status == "enclosed" and best.verify() == {"exhaustion"}
    assert largest - 1e-5 < best.value.lower < largest < best.value.upper < largest + 1e-3


def test_both_sides_are_checked(tmp_path):
    best = best_of(HOEFFDING)
    tt.save(best, tmp_path / "best.json")
    assert tt.load(tmp_path / "best.json").value == Fraction(1, 8)
    assert main(["verify", str(tmp_path / "best.json")]) == 0
    for change in (
        {"holds_at": "1/9"},
        {"fails_beyond": "1/7"},
        {"least": False},
        {"steps": None},
        {"failure_steps": ()},
        {"assuming": "0 <= p <= 1/3"},
        {"assuming": "0 <= p <= 1 and x^2 >= 1"},
        {"whole": ("x",)},
    ):
        with pytest.raises(tt.CertificateError):
            replace(best, **change).verify()


@pytest.mark.parametrize("timeout", [0, None])
def test_no_constant_is_unknown(timeout):
    best = tt.best_constant("exp(x) <= c*x", assuming="x >= 1", timeout=timeout)
    assert (best.status, best.verify()) == ("unknown", set())
    with pytest.raises(ValueError, match="unknown"):
        _ = best.value


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("x <= k*x",), "not a real variable"),
        (("x < c",), "one inequality"),
        (("x <= c", "c", "x <= c/2"), "ties c"),
        (("x <= c", "c", "any(x == k for k in (1, 2))"), "by comparisons"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(ValueError, match=message):
        tt.best_constant(*arguments)
