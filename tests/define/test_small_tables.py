import numpy as np
import pytest

from tests.support.cases import seeds
from tests.support.oracles import shattering
from theorytools.define import small_tables


def tables(rng, labels, partial, most_rows, points):
    for _ in range(6):
        weights = [rng.random() for _ in range(labels + partial)]
        rows = (rng.choices(range(-partial, labels), weights, k=points) for _ in range(most_rows))
        yield list(dict.fromkeys(map(tuple, rows)))[: rng.randint(0, most_rows)]


def arguments(classes, points, labels, gap, partial):
    codes = np.array([row for rows in classes for row in rows], np.int8).reshape(-1, points)
    codes.flags.writeable = False
    above = np.minimum(np.arange(labels) + gap, labels)
    return codes, np.cumsum([0, *map(len, classes)]), above, labels == 2 == gap + 1 and not partial


def test_small_tables_have_the_oracles_values():
    for rng in seeds(40):
        labels, gap, partial = rng.choice([2, 2, 3, 5]), rng.choice([1, 1, 2]), rng.random() < 0.3
        classes = list(tables(rng, labels, partial, 12, points := rng.randint(1, 4)))
        given = arguments(classes, points, labels, gap, partial)
        plain = [[tuple(None if y < 0 else y for y in row) for row in rows] for rows in classes]
        assert small_tables.quick_sizes(*given).tolist() == [
            shattering.fat(F, points, gap) for F in plain
        ]
        depths = [shattering.sequential_fat(F, points, gap) for F in plain]
        assert small_tables.quick_depths(*given).tolist() == depths


@pytest.mark.parametrize("trees", [False, True])
def test_one_word_agrees_with_the_general_search_up_to_its_limits(trees):
    general, values = (
        (small_tables._general_depth, small_tables.quick_depths)
        if trees
        else (small_tables._general_size, small_tables.quick_sizes)
    )
    cube = [tuple(number >> x & 1 for x in range(6)) for number in range(64)]
    assert values(*arguments([cube, cube[1:]], 6, 2, 1, False)).tolist() == [6, 5]
    for rng in seeds(60):
        labels, points = rng.choice([(2, 7), (2, 20), (2, 256), (2, 257), (4, 6), (64, 4), (65, 3)])
        gap, partial = rng.randint(1, labels // 2), rng.random() < 0.3
        classes = list(tables(rng, labels, partial, 70, points))
        codes, starts, *rest = arguments(classes, points, labels, gap, partial)
        for start, stop, value in zip(starts, starts[1:], values(codes, starts, *rest)):
            assert general(codes[start:stop], *rest) in (value, small_tables.HARD)
