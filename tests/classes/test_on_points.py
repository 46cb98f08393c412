"""Classes on given points, against an LP for each labelling and against their definitions."""

import pickle
import random
from fractions import Fraction
from itertools import combinations_with_replacement, product
from math import comb, prod

import highspy
import numpy as np
import pandas as pd
import pytest

import theorytools as tt
from theorytools import classes


def degenerate(seed, most=7):
    """Distinct points of a small grid, so that many are collinear, cocircular or tied."""
    rng = random.Random(seed)
    d = rng.choice([2, 2, 3, 4])
    drawn = (tuple(rng.randint(-1, 1 + (d == 2)) for _ in range(d)) for _ in range(most))
    return list(dict.fromkeys(drawn))


def separable(vectors, positive=()):
    lp, width = highspy.Highs(), len(vectors[0])
    lp.silent()
    lp.addVars(width, [-np.inf] * width, [np.inf] * width)
    for v in [*vectors, *positive]:
        lp.addRow(1, np.inf, width, range(width), v)
    found = set()
    for f in product((0, 1), repeat=len(vectors)):
        for i, y in enumerate(f):
            lp.changeRowBounds(i, *((1, np.inf) if y else (-np.inf, -1)))
        lp.run()
        if lp.getModelStatus() == highspy.HighsModelStatus.kOptimal:
            found.add(f)
    return found


def dot(w, x):
    return sum(a * b for a, b in zip(w, x, strict=True))


def assert_class(F, expected, value):
    assert sorted(F) == sorted(expected)
    for f in F[:: 1 + len(F) // 12]:
        assert tuple(value(x, **F.parameters(f)) for x in F.points) == f


@pytest.mark.parametrize("seed", range(16))
def test_linear_classes_agree_with_an_lp_for_each_labelling(seed):
    X = degenerate(seed)
    d = len(X[0])
    assert_class(
        classes.halfspaces(X), separable([(*x, 1) for x in X]), lambda x, w, b: dot(w, x) >= b
    )
    Y = [x for x in X if any(x)]
    assert_class(classes.halfspaces(Y, True), separable(Y), lambda x, w, b: dot(w, x) > 0)
    assert_class(
        classes.balls(X),
        separable([(*x, 1, -dot(x, x)) for x in X], [(*[0] * d, 0, 1)]),
        lambda x, centre, radius_squared: (
            sum((a - c) ** 2 for a, c in zip(x, centre)) <= radius_squared
        ),
    )
    assert_class(
        classes.polynomial_thresholds(X, 2),
        separable([[a * b for a, b in combinations_with_replacement((1, *x), 2)] for x in X]),
        lambda x, coefficients: sum(c * prod(map(pow, x, e)) for e, c in coefficients.items()) >= 0,
    )


def in_box(x, lower, upper):
    return all(low <= a <= high for low, a, high in zip(lower, x, upper))


def decide(x, tree):
    return tree if tree in (0, 1) else decide(x, tree[2 + (x[tree[0]] > tree[1])])


@pytest.mark.parametrize("seed", range(12))
def test_axis_parallel_classes_agree_with_their_definitions(seed):
    X = degenerate(seed)
    sides = product(combinations_with_replacement(range(-1, 3), 2), repeat=len(X[0]))
    boxes = {tuple(int(in_box(x, *zip(*box))) for x in X) for box in sides}
    assert_class(classes.boxes(X), boxes | {(0,) * len(X)}, in_box)
    tests = {tuple(x[i] <= t for x in X) for i in range(len(X[0])) for t in range(-1, 3)}
    trees = {(0,) * len(X), (1,) * len(X)}
    for depth in range(4):
        assert_class(classes.decision_trees(X, depth), trees, decide)
        if depth < 3:
            trees = {
                tuple(a if passed else b for passed, a, b in zip(test, f, g))
                for test, f, g in product(tests, trees, trees)
            }


def test_published_counts():
    cubes = [classes.halfspaces(product((0, 1), repeat=d)) for d in range(1, 6)]
    assert list(map(len, cubes)) == [4, 14, 104, 1882, 94572]
    for n, d in [(1, 3), (9, 1), (12, 2), (12, 3), (10, 6)]:
        moment_curve = [[t**k for k in range(1, d + 1)] for t in range(n)]
        assert len(classes.halfspaces(moment_curve)) == 2 * sum(
            comb(n - 1, i) for i in range(d + 1)
        )


def test_grids_and_lines_match_the_catalogue():
    grid = list(product(range(5), repeat=2))
    assert classes.halfspaces(grid) == classes.halfplanes(5)
    assert classes.boxes(grid) == classes.boxes(5)
    line = [3, 0, 2, 1, 3]
    assert_class(
        classes.thresholds(line), classes.thresholds(4).restrict(line), lambda x, t: x >= t
    )
    assert classes.intervals(line) == classes.intervals(4) == classes.balls(line)
    assert len(classes.polynomial_thresholds(line, 0)) == 2
    assert len(classes.polynomial_thresholds(line, 10**9)) == 16


def test_collinearity_is_exact():
    assert len(classes.halfspaces([(0.1, 0.3), (0.2, 0.6), (0.3, 0.9)])) == 6
    assert len(classes.halfspaces([(0, 0), (1, 1), (2, 2 + Fraction(1, 10**80))])) == 8
    frame = pd.DataFrame({"a": [2**60, 2**60 + 1], "b": [0.5, 0.5]})
    assert len(classes.halfspaces(frame).points) == 2


def test_a_class_too_large_is_refused_with_its_size():
    X = np.random.default_rng(0).integers(10**9, size=(200, 5))
    with pytest.raises(tt.TooLarge, match=f"{2 * sum(comb(199, i) for i in range(6)):,} functions"):
        classes.halfspaces(X)
    for build in (classes.balls, classes.boxes, lambda X: classes.decision_trees(X, 3)):
        with pytest.raises(tt.TooLarge, match=r"\d functions"):
            build(X)


def test_a_degenerate_class_is_built_though_a_generic_one_would_not_fit():
    tt.settings.memory = 8 << 20
    X = [(t, 0, 0) for t in range(100)] + [(0, 1, 0), (0, 0, 1)]
    assert len(classes.halfspaces(X)) == 800
    assert len(classes.boxes([(t, t, t) for t in range(60)])) == comb(61, 2) + 1


def test_parameters_follow_subclasses_and_pickles():
    F = pickle.loads(pickle.dumps(classes.thresholds([1, 5]))).where({5: 1}).rename("ab")
    assert F.parameters((0, 1)) == {"t": 5}
    with pytest.raises(ValueError, match="not a function"):
        F.parameters((0, 0))
    with pytest.raises(ValueError, match="no parameters"):
        (1 - F).parameters((1, 0))


@pytest.mark.parametrize(
    ("X", "message"),
    [
        ([], "at least one point"),
        ([(1, 2), (3,)], "point 1 has 1 coordinates"),
        ([(1, np.nan)], "coordinate 1 of point 0"),
        ([(0, 0)], "origin"),
        (5, "give a list"),
    ],
)
def test_bad_points(X, message):
    with pytest.raises((ValueError, TypeError), match=message):
        classes.halfspaces(X, homogeneous=True)


@pytest.mark.parametrize("X", [[{0: 5, 1: 6}, {0: 7, 1: 9}], [{3, 1}, {1, 2}]])
def test_the_keys_of_a_dict_and_the_members_of_a_set_are_not_coordinates(X):
    with pytest.raises(TypeError, match=r"point 0 .* as a list"):
        classes.halfspaces(X)
