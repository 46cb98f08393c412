from itertools import product

import numpy as np
import pytest

import theorytools as tt
from tests.support.cases import as_class, seeds
from tests.support.oracles import shattering as oracle
from theorytools.core.run import Run
from theorytools.define.shattered_sets import search
from theorytools.define.trees import search as splits
from theorytools.dimensions.gaps import at_scale, gap_sides
from theorytools.runtime.bitset import transposed
from theorytools.runtime.packed_sets import pack
from theorytools.solvers.symmetry.sides import Symmetries


@pytest.fixture
def at_once(monkeypatch):
    """Look for symmetries before any search, as a small class would never need to."""
    monkeypatch.setattr(splits, "FIRST_BUDGET", 0)
    monkeypatch.setattr(search, "FIRST_BUDGET", 0)


def symmetric_rows(rng, points, top, most):
    """Orbits of random rows under moves of points and flips; at times with one row spoilt."""
    moves = []
    for _ in range(rng.randint(1, 2)):
        order, step = rng.sample(range(points), points), rng.randrange(1, points)
        order = order if rng.random() < 0.5 else [(x + step) % points for x in range(points)]
        moves.append((order, [rng.random() < 0.5] * points if rng.random() < 0.7 else order))
    pool = [*range(top + 1), *[0] * rng.randint(0, 2), *[None] * (rng.random() < 0.3)]
    rows = set()
    for _ in range(rng.randint(2, 30)):
        orbit = [tuple(rng.choices(pool, k=points))]
        for row, (order, flips) in ((row, move) for row in orbit for move in moves):
            pairs = zip(order, flips)
            new = tuple(top - row[x] if f % 2 and row[x] is not None else row[x] for x, f in pairs)
            if new not in orbit and len(orbit) <= most:
                orbit.append(new)
        rows |= set(orbit) if len(rows) + len(orbit) <= most else set()
    rows = sorted(rows, key=str)
    return rng.sample(rows, len(rows) - (len(rows) > 0 and rng.random() < 0.2))


def images_of(F, scale=1):
    found, sides = gap_sides(F, at_scale(F.labels, scale))
    symmetries = Symmetries(sides)
    for _ in symmetries.trial(Run(), 0):
        pass
    ranges = [(column, *ends[at : at + 2]) for column, *ends in found.tolist() for at in (0, 2)]
    rows = {tuple(a <= row[x] <= b for x, a, b in ranges) for row in F.codes.tolist()}
    return rows, symmetries.images.tolist()


def test_transposing_exchanges_words_and_bits():
    flags = np.random.default_rng(0).random((150, 70)) < 0.5
    assert transposed(pack(flags))[:70].tolist() == pack(flags.T).tolist()


def test_every_image_permutes_the_rows():
    found = 0
    for rng in seeds(150):
        points, top = rng.randint(2, 9), rng.choice([1, 1, 2, 3])
        F = as_class(symmetric_rows(rng, points, top, 150), points, range(top + 1))
        rows, images = images_of(F, rng.randint(1, top))
        for image in images:
            assert sorted(image) == list(range(len(image))) != image
            assert all(low ^ 1 == high for low, high in zip(image[::2], image[1::2]))
            assert {tuple(row[side] for side in image) for row in rows} == rows
        found += bool(images)
    assert found > 75


def test_known_groups_are_found():
    squares = [(a, b) for a in range(4) for b in range(a, 4)]
    grid = list(product(range(4), repeat=2))
    boxes = [[a <= x <= b and c <= y <= d for x, y in grid] for a, b in squares for c, d in squares]
    assert len(images_of(tt.FunctionClass(boxes))[1]) == 8 - 1
    for F in tt.classes.intervals(70), tt.classes.intervals(150), tt.classes.interval_unions(20, 2):
        assert len(images_of(F)[1]) == 2 - 1
    assert images_of(tt.FunctionClass(np.random.default_rng(0).random((200, 70)) < 0.5))[1] == []


def test_a_permutation_that_keeps_every_count_is_still_checked():
    # Any three of these 4 points take each pattern once, yet flipping one point is no symmetry.
    rows, images = images_of(tt.FunctionClass([f for f in tt.classes.cube(4) if sum(f) % 2]))
    assert images
    assert all({tuple(row[side] for side in image) for row in rows} == rows for image in images)


@pytest.mark.usefixtures("at_once")
def test_symmetric_classes_agree_with_the_oracles():
    for rng in seeds(30):
        points = rng.randint(4, 7)
        rows = symmetric_rows(rng, points, 1, 70)
        F = as_class(rows, points, (0, 1))
        assert tt.vc_dimension.solve(F).value == oracle.vc(rows, points)
        assert tt.littlestone_dimension.solve(F).value == oracle.littlestone(rows, points)
        rows, scale = symmetric_rows(rng, 4, 3, 36), rng.randint(1, 2)
        F = as_class(rows, 4, range(4))
        assert tt.fat_shattering_dimension.solve(F, scale).value == oracle.fat(rows, 4, scale)
        expected = oracle.sequential_fat(rows, 4, scale)
        assert tt.sequential_fat_shattering_dimension.solve(F, scale).value == expected


@pytest.mark.usefixtures("at_once")
@pytest.mark.parametrize("quantity", [tt.vc_dimension, tt.littlestone_dimension])
def test_larger_classes_have_both_sides_proved_on_any_threads(quantity):
    for rng in seeds(25):
        points = rng.randint(9, 14)
        F = as_class(symmetric_rows(rng, points, 1, 400), points, (0, 1))
        results = [quantity.solve(F, certify=True) for tt.settings.threads in (1, 3)]
        assert results[0].verify() == {"lower", "upper"}
        assert results[0].witness == results[1].witness
