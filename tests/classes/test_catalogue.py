from itertools import combinations, groupby, pairwise, permutations, product

import pytest

import theorytools as tt
from theorytools import classes


def rows_where(test, points, top=1):
    return {row for row in product(range(top + 1), repeat=points) if test(row)}


def assert_rows(F, expected, labels=2):
    assert sorted(F) == sorted(expected)
    assert F.labels == tuple(range(labels))


@pytest.mark.parametrize("n", range(6))
def test_classes_on_a_line(n):
    def runs(row):
        return sum(value for value, _ in groupby(row))

    def steps(row):
        return [b - a for a, b in pairwise(row)]

    assert_rows(classes.thresholds(n), rows_where(lambda row: -1 not in steps(row), n))
    assert_rows(classes.singletons(n), rows_where(lambda row: sum(row) == 1, n))
    assert_rows(classes.intervals(n), rows_where(lambda row: runs(row) <= 1, n))
    assert_rows(classes.cube(n), product((0, 1), repeat=n))
    for k in (0, 1, 2, 3):
        assert_rows(classes.interval_unions(n, k), rows_where(lambda row, k=k: runs(row) <= k, n))
        assert_rows(classes.small_sets(n, k), rows_where(lambda row, k=k: sum(row) <= k, n))
        assert_rows(classes.all_functions(n, k + 1), product(range(k + 1), repeat=n), k + 1)
        rising = rows_where(lambda row: sorted(row) == list(row), n, k)
        assert_rows(classes.monotone(n, k), rising, k + 1)
        gentle = rows_where(lambda row, k=k: all(abs(step) <= k for step in steps(row)), n, 3)
        assert_rows(classes.lipschitz(n, 3, k), gentle, 4)


def test_the_large_ample_class_by_the_definitions():
    F = classes.ample_large_dual()
    columns = list(zip(*F))

    def shattered(size):
        return sum(len(set(zip(*some))) == 2**size for some in combinations(columns, size))

    assert shattered(3) == 0 < shattered(2) and 1 + shattered(1) + shattered(2) == len(F)
    assert {column[:5] for column in columns} == set(product((0, 1), repeat=5))


@pytest.mark.parametrize("n", range(4))
def test_boolean_functions(n):
    points = tuple(product((0, 1), repeat=n))
    terms = {
        tuple(int(all(want in (None, bit) for want, bit in zip(term, x))) for x in points)
        for term in product((0, 1, None), repeat=n)
    }
    lists = {
        tuple(
            next((b for i, a, b in zip(order, wants, says) if x[i] == a), says[n]) for x in points
        )
        for order in permutations(range(n))
        for wants in points
        for says in product((0, 1), repeat=n + 1)
    }
    sums = [tuple(sum(map(min, x, chosen)) % 2 for x in points) for chosen in points]
    expected = [
        (classes.monomials(n, empty=False), terms),
        (classes.monomials(n), terms | {(0,) * len(points)}),
        (classes.decision_lists(n), lists),
        (classes.parities(n), sums),
        (classes.dictators(n), zip(*points)),
    ]
    for F, rows in expected:
        assert F.points == points
        assert_rows(F, rows)


@pytest.mark.parametrize(("side", "dimension"), [(1, 1), (1, 3), (4, 1), (3, 2), (2, 3)])
def test_boxes(side, dimension):
    F = classes.boxes(side, dimension)
    ranges = [range(*ends) for ends in combinations(range(side + 1), 2)] + [()]
    sets = (set(product(*sides)) for sides in product(ranges, repeat=dimension))
    assert_rows(F, {tuple(int(x in box) for x in F.points) for box in sets})
    assert len(F.points) == side**dimension


@pytest.mark.parametrize("side", range(1, 6))
def test_halfplanes(side):
    F, rows = classes.halfplanes(side), {(0,) * side**2}
    for a, b in product(range(-2 * side, 2 * side + 1), repeat=2):
        heights = [a * x + b * y for x, y in F.points]
        rows |= {tuple(int(h >= c) for h in heights) for c in heights}
    assert_rows(F, rows)


def test_the_leaf_class():
    for n in (1, 2, 5, 12):
        F, z = classes.leaf_class(n), classes.leaf_tree(n)
        assert z.image == set(F.points)
        assert F.restrict(z.levels[-1]).codes.sum(axis=0).tolist() == [1] * 2 ** (n - 1)
        assert len(F) == F.codes.sum() == 2 ** (n - 1)
    assert len(classes.leaf_class(5).project(classes.leaf_tree(5))) == 16


def test_large_sparse_and_many_valued_classes():
    assert len(classes.singletons(10**5).where({7: 1})) == 1
    assert list(classes.monotone(1, 300)) == [(y,) for y in range(301)]
    assert classes.cantor(8).row(255) == (255,) * 8


def test_random_classes_follow_their_seed():
    assert classes.random(9, 9, seed=1) == classes.random(9, 9, seed=1) != classes.random(9, 9)
    assert list(classes.random(5, 2, density=1)) == [(1, 1)]
    assert 700 < classes.random(100, 100, "1/10").codes.sum() < 1300
    assert classes.random_valued(200, 2, 2) == classes.all_functions(2, 3)


@pytest.mark.parametrize(
    ("name", "others"),
    [
        *((name, ()) for name in ("thresholds", "intervals", "singletons", "cube", "cantor")),
        *((name, ()) for name in ("leaf_class", "leaf_tree", "boxes", "halfplanes")),
        *((name, ()) for name in ("dictators", "parities", "monomials", "decision_lists")),
        *((name, (3,)) for name in ("interval_unions", "small_sets", "all_functions", "monotone")),
        ("lipschitz", (3,)),
        ("random", (3,)),
        ("random_valued", (3, 3)),
    ],
)
def test_bad_sizes(name, others):
    build = getattr(classes, name)
    with pytest.raises(tt.TooLarge):
        build(10**12, *others)
    for size in (-1, 2.5, "many"):
        with pytest.raises((ValueError, TypeError), match=repr(size)):
            build(size, *others)


def test_other_refusals():
    for build, *arguments in ((classes.cube, 64), (classes.small_sets, 200, 100)):
        with pytest.raises(tt.TooLarge, match="the class"):
            build(*arguments)
    with pytest.raises(ValueError, match="density is 2"):
        classes.random(3, 3, 2)


def test_monomials_refuse_a_flag_given_as_text():
    with pytest.raises(TypeError, match="empty is 'False'"):
        classes.monomials(2, empty="False")
