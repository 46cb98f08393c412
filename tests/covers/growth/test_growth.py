from itertools import combinations
from math import comb

import pytest

import theorytools as tt
from tests.support.cases import (
    BINARY,
    MANY,
    as_class,
    assert_agrees,
    random_rows,
    seeds,
)
from tests.support.oracles import packings as oracle
from theorytools.covers.growth import quantities
from theorytools.runtime import parallel


@pytest.fixture(params=["whole", "sliced"])
def schedule(request, monkeypatch):
    """Small slices send even small classes through the threads and the sums of binomials."""
    if request.param == "sliced":
        monkeypatch.setattr(quantities, "FIRST_BUDGET", 1)
        monkeypatch.setattr(quantities, "SLICES_BEFORE_SAUER", 1)
        monkeypatch.setattr(parallel, "ALONE_SECONDS", 0)


def test_the_growth_function_agrees_with_the_oracle(schedule):
    for rng in seeds(80):
        rows, points = random_rows(rng, rng.choice(BINARY + MANY), 20, 6)
        F = as_class(rows, points)
        size = rng.randint(0, 3)
        assert_agrees(tt.growth_function, oracle.growth_function(rows, points, size), F, size)
        sample = rng.choices(range(points), k=size)
        traces = len({tuple(f[x] for x in sample) for f in rows})
        assert_agrees(tt.growth_function, traces, F, sample)
        assert_agrees(tt.zero_cover_number, traces, F, sample)


def test_a_maximum_class_meets_the_sauer_shelah_bound():
    assert tt.growth_function(tt.classes.intervals(40), 15) == 1 + 15 + comb(15, 2)


def test_the_swaps_and_the_bound_by_weight_change_no_value(monkeypatch):
    monkeypatch.setattr(quantities, "SETS_PER_TRY", 1)
    for rng in seeds(30):
        values, size = rng.choice([(0, 1), (*[0] * 9, 1), (*[1] * 12, 0, 2)]), rng.randint(3, 5)
        rows = [tuple(rng.choices(values, k=10)) for _ in range(rng.randint(5, 40))]
        expected = max(
            len({tuple(f[x] for x in sample) for f in rows})
            for sample in combinations(range(10), size)
        )
        assert_agrees(tt.growth_function, expected, as_class(rows, 10), size)
