import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import sympy

import theorytools as tt
from tests.support.cases import seeds
from theorytools.core.numbers import probabilities
from theorytools.core.roots import read_scale


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        (True, 1),
        (np.int8(-3), -3),
        (np.bool_(True), 1),
        (2.0, 2),
        (1e30, 10**30),
        (" -4 / 2 ", -2),
        ("1e-3", Fraction(1, 1000)),
        (Decimal("0.1"), Fraction(1, 10)),
        (sympy.Rational(2, 6), Fraction(1, 3)),
        (np.float32(0.1), Fraction(1, 10)),
        (1 / 3, Fraction(1, 3)),
        (0.1 + 0.2, Fraction(3, 10)),
        (0.333333333333, Fraction(333333333333, 10**12)),
        (math.pi, Fraction("3.141592653589793")),
    ],
)
def test_numbers_mean_what_was_meant(given, meant):
    assert (tt.rational(given), type(tt.rational(given))) == (meant, type(meant))


def test_a_float_grid_is_the_rational_grid():
    grid = [tt.rational(x) for x in np.linspace(-1, 1, 21)]
    assert grid == [Fraction(k, 10) for k in range(-10, 11)]


def test_tiny_floats_stay_apart():
    assert tt.rational(math.exp(-40)) > tt.rational(math.exp(-50)) > 0


@pytest.mark.parametrize("bad", [math.nan, math.inf, Decimal("NaN"), "one", "1/0", "1e999999999"])
def test_what_is_no_finite_number_is_refused(bad):
    with pytest.raises(ValueError, match="weight is"):
        tt.rational(bad, "weight")


def test_only_float_probabilities_are_rescaled():
    weights = np.exp([0.3, 0.7, 1.1])
    assert sum(probabilities(dict(enumerate(weights / weights.sum())), "q").values()) == 1
    with pytest.raises(ValueError, match="sum to"):
        probabilities({0: 1 - Fraction(1, 10**15)}, "q")
    with pytest.raises(ValueError, match="0 or more"):
        probabilities({0: 2, 1: -1}, "q")


def test_roots_are_exact():
    half = read_scale("sqrt(1/2)")
    assert (
        half == read_scale(sympy.sqrt(2) / 2) == read_scale("root(1/4, 4)") == read_scale(str(half))
    )
    assert (half**2, read_scale("sqrt(9/4)"), 0 * half) == (Fraction(1, 2), Fraction(3, 2), 0)
    assert math.floor(half * 10**30) == math.isqrt(10**60 // 2) == math.ceil(half * 10**30) - 1
    assert -1 < Fraction(7071, 10**4) < half < read_scale("root(1/2, 3)") < 1 < math.inf
    for bad in ("sqrt(-1)", -1, sympy.pi, "sqrt(x)"):
        with pytest.raises(ValueError):
            read_scale(bad)


def test_interval_arithmetic_encloses():
    for rng in seeds(100):
        (a, x, b), (c, y, d) = (
            sorted(Fraction(rng.randint(-9, 9), 4) for _ in "abc") for _ in "xy"
        )
        X, Y = tt.Interval(a, b), tt.Interval(c, d)
        assert x + y in X + Y and x - y in X - Y and x * y in X * Y and abs(x) in abs(X)
        assert 1 - x in 1 - X and (c * d <= 0 or x / y in X / Y)


def test_interval_comparisons_never_guess():
    unit = tt.Interval(0, 1)
    assert unit <= 1 and unit >= 0 and unit != 2 and unit < math.inf and tt.Interval(1, 1) == 1
    for undecided in (lambda: unit < 1, lambda: unit > 0, lambda: unit == unit, lambda: bool(unit)):
        with pytest.raises(tt.Undecided):
            undecided()


def test_an_interval_prints_outward():
    assert str(tt.Interval("-1/3", "1/3")) == "[-0.333333333333334, 0.333333333333334]"
    assert str(tt.Interval(0, 10)) == "[0, 10]"


@pytest.mark.parametrize("width", [np.float32, np.float64])
@pytest.mark.parametrize("steps", [7, 99, 512, 1000, 4096])
def test_a_grid_of_floats_is_read_exactly_at_its_own_width(width, steps):
    grid = np.arange(steps, dtype=width) / steps
    assert [tt.rational(x) for x in grid] == [Fraction(k, steps) for k in range(steps)]


def test_a_float_with_a_short_binary_value_keeps_it():
    for exact in (1 - Fraction(1, 2**20), 2**60, -(2**200), 1 + Fraction(1, 2**45)):
        assert tt.rational(float(exact)) == tt.rational(sympy.Float(float(exact))) == exact
    assert (tt.rational(1e30), tt.rational(sum([0.1] * 10))) == (10**30, 1)
    column = (np.arange(512, dtype=np.float32) / 512)[:, None]
    assert tt.sequential_fat_shattering_dimension(tt.FunctionClass(column), "1/512") == 9


def test_any_float_is_read_as_a_number_near_it_whatever_the_print_options():
    for rng in seeds(300):
        x = rng.uniform(-1, 1) * 10.0 ** rng.randint(-300, 300)
        with np.printoptions(legacy="1.13"):
            assert abs(tt.rational(x) - Fraction(x)) <= 128 * Fraction(math.ulp(x))


@pytest.mark.parametrize("levels", [63, 127, 255])
def test_single_precision_intensities_are_read_as_fractions(levels):
    # The binary digits of 191/255 repeat, and round to a number of only 18 bits.
    grid = np.arange(levels + 1, dtype=np.float32) / levels
    assert [tt.rational(x) for x in grid] == [Fraction(k, levels) for k in range(levels + 1)]


@pytest.mark.parametrize("width, bits", [(np.float16, 8), (np.float16, 10), (np.float32, 16)])
def test_a_table_of_narrow_floats_is_read_on_one_grid(width, bits):
    steps = range(0, 2**bits, 1 if bits < 16 else 7)
    F = tt.FunctionClass((np.array(steps) / 2**bits).astype(width)[:, None])
    assert F.labels == tuple(Fraction(k, 2**bits) for k in steps)
    typed = tt.FunctionClass(np.array([[0.5], [0.6194], [0.25]], np.float32))
    assert typed.labels[-1] == Fraction(6194, 10000)
