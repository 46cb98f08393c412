import math
import pickle
from dataclasses import replace
from fractions import Fraction
from itertools import count

import numpy as np
import pytest

import theorytools as tt
from tests.support.cases import MANY, as_class, random_levels, random_rows, seeds
from theorytools.core.roots import read_scale

PROBES = [Fraction(k, 12) for k in range(1, 40)] + [Fraction(1, 1000), 7, "sqrt(1/2)"]
NUDGE = Fraction(10**9 + 1, 10**9)


def assert_is_the_step_function(profile, value):
    assert profile.exact
    scales = [*map(read_scale, PROBES)]
    for point in profile.breakpoints:
        enclosed = isinstance(point, tt.Interval)
        scales += point.ends if enclosed else [point, point * NUDGE, point / NUDGE]
    for scale in scales:
        (step,) = (step for step in profile.steps if scale in step)
        assert step.lower <= value(scale) <= step.upper
    assert all(a > b for a, b in zip(profile.values, profile.values[1:]))


@pytest.mark.parametrize("p", [1, 2, math.inf])
@pytest.mark.parametrize("proper", [False, True])
def test_cover_profiles_agree_with_single_calls(p, proper):
    for rng in seeds(4):
        rows, points = random_rows(rng, rng.choice(MANY), 5, 3)
        F, z = as_class(rows, points), tt.Tree(random_levels(rng, points, 2))
        for number, on in rng.sample(
            [
                (tt.sequential_covering_number, z),
                (tt.sequential_covering_number, 2),
                (tt.covering_number, rng.choices(range(points), k=3)),
                (tt.covering_number, 2),
            ],
            2,
        ):
            profile = number.profile(F, on, p, proper)
            assert_is_the_step_function(profile, lambda a: number(F, on, a, p, proper))  # noqa: B023
            assert profile(0) == number(F, on, 0, p, proper)
            enclosed = [isinstance(point, tt.Interval) for point in profile.breakpoints]
            assert set(enclosed) <= {p == 2 and not proper}


@pytest.mark.parametrize(
    "name", ["fat_shattering_dimension", "sequential_fat_shattering_dimension"]
)
def test_fat_shattering_profiles_are_closed_on_the_right(name):
    dimension = getattr(tt, name)
    for rng in seeds(10):
        F = as_class(*random_rows(rng, rng.choice(MANY)))
        profile = dimension.profile(F)
        assert_is_the_step_function(profile, lambda a, F=F: dimension(F, a))
        assert all(step.includes_end and not step.includes_start for step in profile.steps[:-1])
        with pytest.raises(ValueError, match="above 0"):
            profile(0)


@pytest.mark.parametrize("p", [1, 2, 3, math.inf])
def test_packing_profiles_agree_with_single_calls(p):
    for rng in seeds(3):
        rows, points = random_rows(rng, rng.choice(MANY), 6, 3)
        F, on = as_class(rows, points), rng.choice([2, tt.Tree(random_levels(rng, points, 3))])
        profile = tt.weak_packing_number.profile(F, on, p=p)
        assert_is_the_step_function(profile, lambda a: tt.weak_packing_number(F, on, a, p))  # noqa: B023


def test_known_breakpoints_of_free_covers():
    F = tt.FunctionClass(["1100", "0001", "0110", "1111"])
    assert tt.covering_number.profile(F, range(4), 1).breakpoints[-1] == Fraction(7, 16)
    G = tt.FunctionClass(["100", "010", "001"])
    profile = tt.covering_number.profile(G, range(3), 2, tolerance="1e-20")
    assert profile.values == (3, 2, 1)
    for point, square in zip(profile.breakpoints, (Fraction(1, 6), Fraction(2, 9))):
        assert point.lower**2 < square < point.upper**2 and point.width * 10**20 <= 1
    with pytest.raises(tt.Undecided):
        profile("sqrt(2/9)")
    assert pickle.loads(pickle.dumps(profile)) == profile


def test_a_users_quantity_is_exact_only_with_its_own_breakpoints():
    @tt.quantity
    def values_above(F, scale):
        return sum(scale * 3 < y for y in F.labels)

    F = tt.FunctionClass([[1], [2]])
    sampled = values_above.profile(F)
    assert not sampled.exact and "Sampled" in repr(sampled)
    values_above.provides("breakpoints")(lambda run, F: [Fraction(y, 3) for y in F.labels])
    assert_is_the_step_function(values_above.profile(F), lambda a: values_above(F, a))


@pytest.fixture
def counted_time(monkeypatch):
    """Each reading of the clock takes a millisecond, and nothing else takes any time."""
    readings = count()
    monkeypatch.setattr("theorytools.core.run.monotonic", lambda: next(readings) / 1000)
    monkeypatch.setattr("theorytools.runtime.jit.monotonic", lambda: 0.0)
    tt.settings.threads = 1


@pytest.mark.parametrize("p", [1, 2, math.inf])
def test_a_timeout_leaves_true_bounds_at_every_scale(p, counted_time):
    F = tt.classes.random_valued(9, 4, 3, seed=1)
    truths = {scale: tt.covering_number(F, range(4), scale, p) for scale in PROBES[:20]}
    for timeout in (0, 0.01, 0.03, 0.1, 0.3):
        profile = tt.covering_number.profile(F, range(4), p, timeout=timeout)
        assert timeout or not profile.exact
        for scale, truth in truths.items():
            (step,) = (step for step in profile.steps if scale in step)
            assert step.lower <= truth <= step.upper


def test_bad_input_names_the_remedy():
    F = tt.classes.thresholds(2)
    with pytest.raises(TypeError, match="no parameter named scale"):
        tt.littlestone_dimension.profile(F)
    with pytest.raises(TypeError, match="no scale"):
        tt.covering_number.profile(F, 2, scale=1)
    with pytest.raises(ValueError, match="tolerance"):
        tt.covering_number.profile(F, 2, tolerance=0)
    with pytest.raises(ValueError, match="proper=True"):
        tt.covering_number.profile(F, 2, 3)
    with pytest.raises(ValueError, match=r"\[-1, 1\]"):
        tt.dudley_bound(2 * F, 2)
    with pytest.raises(ValueError, match="depth of 1"):
        tt.dudley_bound(F, 0)
    with pytest.raises(ValueError, match="no points"):
        tt.dudley_bound(tt.FunctionClass([[]]), 2)


@pytest.mark.parametrize("depth", [1, 6, 7, 12, 40])
def test_the_dudley_bound_of_three_constants(depth):
    """N_2 is 3 below 1/4, then 2 below 3/4. The infimum is at a quarter."""
    F = tt.FunctionClass([[-1], ["-1/2"], ["1/2"]])
    heights = [12 * math.sqrt(math.log(size) / depth) for size in (3, 2, 2, 1)]
    least = min(a + sum(heights[a:]) / 4 for a in range(5))
    for on in ([0] * depth, depth):
        result = tt.dudley_bound.solve(F, on)
        assert result.exact and result.lower - 1e-12 <= least <= result.upper + 1e-12
        assert result.verify() == (set() if on == depth else {"upper"})


def test_the_dudley_bound_is_above_the_rademacher_complexity():
    for rng in seeds(5):
        rows, points = random_rows(rng, (-1, 0, Fraction(1, 2), 1), 5, 3)
        F, z = as_class([*rows, [0] * points], points), tt.Tree(random_levels(rng, points, 3))
        assert tt.sequential_rademacher_complexity(F, z) <= tt.dudley_bound(F, z)


def test_a_changed_dudley_witness_is_refused():
    result = tt.dudley_bound.solve(tt.FunctionClass([[0], [1]]), [0] * 9)
    earlier = tuple((scale / 2, cover) for scale, cover in result.witness)
    for witness in (earlier, result.witness[::-1], result.witness[:1]):
        with pytest.raises(tt.CertificateError):
            replace(result, witness=witness).verify()
    late = tt.dudley_bound.solve(tt.FunctionClass([[0], [1]]), [0] * 9, timeout=0)
    assert late.lower <= result.lower and result.upper <= late.upper and late.verify() == {"upper"}


def test_a_timeout_on_real_values_leaves_the_scales_that_were_reached(counted_time):
    """There are 65,000 differences, and listing them would take all of the time."""
    F = tt.FunctionClass(np.random.default_rng(0).random((60, 6)))
    q = tt.sequential_fat_shattering_dimension
    profile = q.profile(F, timeout=3)
    bounded = [step for step in profile.steps if 0 < step.end < math.inf]
    assert not profile.exact and any(step.lower == step.upper for step in bounded)
    for step in bounded:
        scale = step.end if step.includes_end else (step.start + step.end) / Fraction(2)
        assert step.lower <= q(F, scale) <= step.upper


def test_candidates_that_cannot_be_listed_in_time_leave_true_bounds(counted_time):
    @tt.quantity
    def values_over(F, scale):
        return sum(y > scale for y in F.labels)

    @values_over.provides("breakpoints")
    def endless(run, F):
        while True:
            run.tick()

    F = tt.FunctionClass([["1/7"], ["1/2"], [3]])
    profile = values_over.profile(F, timeout=1)
    assert not profile.exact and profile(1) == 1
    for scale in [*map(tt.rational, PROBES[:20]), *F.labels]:
        (step,) = (step for step in profile.steps if scale in step)
        assert step.lower <= values_over(F, scale) <= step.upper
