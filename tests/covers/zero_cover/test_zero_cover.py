from dataclasses import replace
from functools import cache
from itertools import product
from math import comb

import pytest

import theorytools as tt
from tests.support.cases import (
    BINARY,
    MANY,
    as_class,
    assert_agrees,
    random_levels,
    random_rows,
    seeds,
)
from tests.support.oracles import packings as oracle
from theorytools.core.run import Run
from theorytools.covers.growth import quantities
from theorytools.covers.paths import View
from theorytools.covers.zero_cover import most_leaves
from theorytools.covers.zero_cover.given_tree import ZeroCoverRecursion
from theorytools.covers.zero_cover.whole_levels import LevelRecursion
from theorytools.runtime import parallel


def small_case(rng, most_functions, most_points):
    rows, points = random_rows(rng, rng.choice(BINARY + MANY), most_functions, most_points)
    return rows, points, as_class(rows, points)


def drawn(rng, functions, points, values):
    return tt.FunctionClass([rng.choices(values, k=points) for _ in range(functions)])


@pytest.fixture(params=["whole", "sliced"])
def schedule(request, monkeypatch):
    """Small slices send even small classes through the threads and the sums of binomials."""
    if request.param == "sliced":
        monkeypatch.setattr(most_leaves, "FIRST_BUDGET", 1)
        monkeypatch.setattr(quantities, "FIRST_BUDGET", 1)
        monkeypatch.setattr(quantities, "SLICES_BEFORE_SAUER", 1)
        monkeypatch.setattr(parallel, "ALONE_SECONDS", 0)


def test_agrees_with_the_definition_on_a_tree():
    for rng in seeds(100):
        rows, points, F = small_case(rng, 5, 5)
        levels = random_levels(rng, points, rng.randint(0, 3))
        expected = oracle.zero_cover_number(rows, levels)
        assert oracle.zero_cover_by_recursion(rows, levels) == expected
        assert_agrees(tt.zero_cover_number, expected, F, tt.Tree(levels))


def test_agrees_with_all_trees(schedule):
    for rng in seeds(60):
        rows, points, F = small_case(rng, 16, 5)
        depth = rng.choice([0, 1, 2, 2, 2, 3 if points <= 2 else 2])
        expected = max(oracle.zero_cover_by_recursion(rows, z) for z in oracle.trees(points, depth))
        assert_agrees(tt.zero_cover_number, expected, F, depth)


def test_agrees_with_all_trees_of_depth_three():
    for rng in seeds(2):
        F = drawn(rng, 9, 4, [0, 0, 0, 1, 2])
        # A node that repeats the root's point, or whose children are swapped, adds nothing.
        trees = (z for z in oracle.trees(4, 3) if z[1][0] <= z[1][1] and z[0][0] not in z[1] + z[2])
        expected = max(oracle.zero_cover_by_recursion(list(F), z) for z in trees)
        assert_agrees(tt.zero_cover_number, expected, F, 3)


@pytest.mark.parametrize("values", [(0, 1), (0, 0, 0, 1), (0, 0, 0, 0, 0, 0, 1, 2), (0, 1, 2, 3)])
def test_both_sides_are_proved_on_larger_classes(schedule, values):
    for rng in seeds(5):
        F = drawn(rng, rng.choice([20, 63, 64, 65, 129]), 7, values)
        depth = rng.randint(3, 5) if max(values) == 1 else 3
        assert_agrees(tt.zero_cover_number, tt.zero_cover_number(F, depth), F, depth)
        assert_agrees(tt.growth_function, tt.growth_function(F, depth), F, depth)


def plain_leaves(rows, depth):
    sides = [frozenset(f for f in rows if f[x]) for x in range(len(rows[0]))]

    @cache
    def leaves(alive, depth):
        if len(alive) < 2 or not depth:
            return min(1, len(alive))
        return max(leaves(alive & s, depth - 1) + leaves(alive - s, depth - 1) for s in sides)

    return leaves(frozenset(rows), depth)


def test_classes_with_a_symmetry_that_moves_points_and_flips_labels(monkeypatch):
    monkeypatch.setattr(most_leaves, "FIRST_BUDGET", 1)
    symmetric = []
    for rng in seeds(25):
        order, flips = rng.sample(range(8), 8), rng.choices((0, 1), k=8)
        rows, size = set(), rng.randint(20, 70)
        while len(rows) < size:
            f = tuple(rng.choices((0, 0, 0, 1), k=8))
            while f not in rows:
                rows.add(f)
                f = tuple(f[x] ^ flip for x, flip in zip(order, flips))
        F, depth = tt.FunctionClass(sorted(rows)), rng.randint(5, 6)
        assert_agrees(tt.zero_cover_number, plain_leaves(list(rows), depth), F, depth)
        search = most_leaves.LeafSearch(Run(), F.codes, depth)
        search.attempt(Run(), 0)
        symmetric.append(len(search.symmetries.images) > 0)
    assert any(symmetric)


def test_the_oracles_obey_the_sums_of_binomials_that_the_searches_prune_with():
    for rng in seeds(30):
        rows, points = random_rows(rng, (0, 1), 6, 4)
        F = as_class(rows, points)
        worst = max(oracle.zero_cover_by_recursion(rows, z) for z in oracle.trees(points, 2))
        assert worst <= sum(comb(2, i) for i in range(tt.littlestone_dimension(F) + 1))
        traces = oracle.growth_function(rows, points, 3)
        assert traces <= sum(comb(3, i) for i in range(tt.vc_dimension(F) + 1))


def test_maximum_classes_meet_those_sums():
    assert tt.zero_cover_number(tt.classes.small_sets(40, 2), 15) == 1 + 15 + comb(15, 2)


@pytest.mark.parametrize("n", [2, 3, 7])
def test_the_leaf_class(n):
    F, z = tt.classes.leaf_class(n), tt.classes.leaf_tree(n)
    assert len(F.project(z)) == 2 ** (n - 1)
    assert_agrees(tt.zero_cover_number, 2, F, z)


def test_three_pieces_must_share_two_subtrees():
    F = tt.FunctionClass(["0000", "0100", "1000", "1010", "2000", "2001"])
    assert_agrees(tt.zero_cover_number, 5, F, 2)


def test_equal_paths_in_unequal_subtrees_are_not_merged():
    z = tt.Tree([[0], [1, 1], [2, 3, 2, 4]])
    for last, expected in (("01100", 4), ("01010", 3)):
        F = tt.FunctionClass(["00000", "00001", "01000", last])
        assert_agrees(tt.zero_cover_number, expected, F, z)


def test_deep_trees():
    F = tt.classes.thresholds(7)
    assert_agrees(tt.zero_cover_number, 8, F, 1500)
    assert_agrees(tt.zero_cover_number, 3, F, tt.Tree.constant([1, 4] * 750))


def test_labels_and_points_may_be_anything():
    for rng in seeds(30):
        rows, points, F = small_case(rng, 12, 4)
        names = [dict(zip(F.labels, rng.sample("vwxyz", 5))) for _ in range(points)]
        renamed = [[name[y] for name, y in zip(names, f)][::-1] for f in rows]
        G = tt.FunctionClass(renamed, points="abcd"[:points])
        for quantity in (tt.zero_cover_number, tt.growth_function):
            assert_agrees(quantity, quantity(F, 2), G, 2)


def test_the_witness_does_not_depend_on_the_threads(schedule, monkeypatch):
    for rng, quantity in product(seeds(4), (tt.zero_cover_number, tt.growth_function)):
        F, found = drawn(rng, 60, 12, (0, 0, 0, 1)), []
        for threads in (1, 4):
            monkeypatch.setattr(tt.settings, "threads", threads)
            found.append(quantity.solve(F, 5).witness)
        assert found[0] == found[1]


def test_a_memo_that_is_cleared_changes_nothing(monkeypatch):
    F = drawn(next(seeds(1)), 40, 7, (0, 0, 0, 0, 1, 2))
    expected = tt.zero_cover_number.solve(F, 4)
    monkeypatch.setattr(tt.settings, "memory", 150_000)
    assert tt.zero_cover_number.solve(F, 4).witness == expected.witness


def test_changed_witnesses_are_refused():
    F, z = tt.classes.thresholds(7), tt.Tree([[3], [1, 5], [0, 2, 4, 6]])
    result = tt.zero_cover_number.solve(F, z)
    witness = result.witness
    for wrong in (
        replace(witness, cover=witness.cover[1:]),
        replace(witness, cover=(witness.cover[1], *witness.cover[1:])),
        replace(witness, paths=witness.paths[::-1]),
        replace(witness, paths=(witness.paths[-1], *witness.paths[1:])),
        replace(witness, functions=(witness.functions[1], *witness.functions[1:])),
        replace(witness, on=z.map(lambda x: 6 - x)),
    ):
        with pytest.raises(tt.CertificateError):
            replace(result, witness=wrong).verify()


def test_no_proof_gives_a_bound_below_the_value():
    for rng in seeds(40):
        F = drawn(rng, rng.randint(1, 30), 5, rng.choice([(0, 0, 1), (0, 0, 0, 1, 2)]))
        depth = rng.randint(1, 4)
        for quantity in (tt.zero_cover_number, tt.growth_function):
            result = quantity.solve(F, depth, certify=True)
            less = result.value - 1
            proof = replace(result.proof, bound=less)
            if quantity is tt.zero_cover_number:
                claim = ((1 << len(F)) - 1,), depth, less
                proof = replace(proof, claims=(*proof.claims, claim))
            with pytest.raises(tt.CertificateError):
                replace(result, lower=less, upper=less, witness=None, proof=proof).verify()


@pytest.mark.parametrize(("timeout", "depth"), [(0, 10), (0.05, 10), (0.2, 8)])
def test_a_timeout_leaves_true_bounds(timeout, depth):
    for values in ((0,) * 9 + (1,), (0,) * 19 + (1, 2)):
        F = drawn(next(seeds(1)), 2000, 60, values)
        for quantity in (tt.zero_cover_number, tt.growth_function):
            result = quantity.solve(F, depth, timeout=timeout, certify=True)
            assert 1 <= result.lower < result.upper <= len(F)
            assert result.verify() == {"lower"}


def test_results_survive_a_file(tmp_path):
    F = drawn(next(seeds(1)), 30, 6, (0, 0, 0, 1, 2))
    for quantity in (tt.zero_cover_number, tt.growth_function):
        tt.save(quantity.solve(F, 3, certify=True), tmp_path / "result.json")
        assert tt.load(tmp_path / "result.json").verify() == {"lower", "upper"}


def test_bad_input():
    F = tt.classes.thresholds(3)
    for quantity in (tt.zero_cover_number, tt.growth_function):
        with pytest.raises(ValueError, match="total"):
            quantity(tt.FunctionClass(["0*"]), 1)
        with pytest.raises(ValueError, match="not a point"):
            quantity(F, [7])
        with pytest.raises(ValueError, match="whole number"):
            quantity(F, -1)
        with pytest.raises(ValueError, match="no points"):
            quantity(F.restrict([]), 1)
        with pytest.raises(tt.TooLarge):
            quantity.solve(F, 10**12)
    with pytest.raises(TypeError, match="zero_cover_number"):
        tt.growth_function(F, tt.Tree([[0]]))


def test_whole_levels_give_the_witness_of_the_recursion():
    for rng in seeds(40):
        F = drawn(rng, rng.randint(1, 70), 6, rng.choice([(0, 1), (0, 0, 0, 1), "abc", range(9)]))
        levels = random_levels(rng, 6, rng.randint(1, 6))
        run, view = Run(), View(F, tt.Tree(levels))
        arrays, plain = LevelRecursion(run, view), ZeroCoverRecursion(run, view)
        assert arrays.count == oracle.zero_cover_by_recursion(list(F), levels)
        assert (arrays.apart(run), arrays.cover(run)) == (plain.apart(run), plain.cover(run))
