"""Seeded small inputs, and the way to the data that is not part of the project."""

import os
import random
from fractions import Fraction
from pathlib import Path

import pytest

import theorytools as tt

SHARED = Path(os.environ.get("THEORYTOOLS_SHARED", Path(__file__).parents[3] / "shared"))

# THEORYTOOLS_ROUNDS=100 runs a hundred times as many seeded cases.
ROUNDS = int(os.environ.get("THEORYTOOLS_ROUNDS", "1"))

BINARY = [(0, 1), (-1, 1)]
MANY = [(0, 1, 2), (0, 1, 2, 3, 5), (Fraction(-1, 2), 0, Fraction(1, 3), 1)]


def shared(path):
    """A file of real data or of the baseline. The test skips where there is none."""
    if not (SHARED / path).exists():
        pytest.skip(f"{path} is not in the shared folder beside this checkout")
    return SHARED / path


def seeds(count):
    """``count`` independent random generators, or more with THEORYTOOLS_ROUNDS."""
    return (random.Random(seed) for seed in range(count * ROUNDS))


def random_rows(rng, values, most_functions=12, most_points=4, partial=False):
    """``(rows, points)``, perhaps empty, perhaps with a repeated row or column. None is STAR."""
    points = rng.randint(1, most_points)
    pool = [*values, *rng.choices(values, k=rng.randint(0, 2)), *[None] * partial]
    rows = [rng.choices(pool, k=points) for _ in range(rng.randint(0, most_functions))]
    if points > 1 and rng.random() < 0.2:
        rows = [[*row[:-1], row[0]] for row in rows]
    return [tuple(row) for row in rows], points


def symmetric_rows(rng, values, points, orbits):
    """The orbits of some random rows, under a random renaming of the points and of their values."""
    moves = [
        (x, dict(zip(values, rng.sample(values, len(values)))))
        for x in rng.sample(range(points), points)
    ]
    rows = set()
    for _ in range(orbits):
        row = tuple(rng.choices(values, k=points))
        while row not in rows:
            rows.add(row)
            row = tuple(renamed[row[x]] for x, renamed in moves)
    return sorted(rows)


def as_class(rows, points, labels=None):
    table = [[tt.STAR if value is None else value for value in row] for row in rows]
    return tt.FunctionClass(table, points=range(points), labels=labels)


def random_levels(rng, points, depth):
    """The levels of a random tree on the points 0 to ``points - 1``."""
    return [[rng.randrange(points) for _ in range(1 << t)] for t in range(depth)]


def assert_agrees(quantity, expected, *arguments):
    """Every interface to a whole-numbered quantity gives the value, with both sides proved."""
    assert quantity(*arguments) == expected
    result = quantity.solve(*arguments, certify=True)
    assert result.value == expected
    assert result.verify() == {"lower", "upper"}
    assert quantity.at_least(expected, *arguments)
    assert not quantity.at_least(expected + 1, *arguments, timeout=60)
