import math
from dataclasses import replace
from fractions import Fraction
from itertools import product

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
from tests.support.strain import short_slices
from theorytools.covers.packing import given_tree, worst_tree
from theorytools.solvers.independent_set import branch_and_bound

SCALES = [0, Fraction(1, 3), Fraction(1, 2), Fraction(2, 3), 1, Fraction(3, 2), 2]
NORMS = [1, 2, 3, math.inf, math.inf]
ON_TREES = [(tt.weak_packing_number, False), (tt.strong_packing_number, True)]


def small_case(rng, most_functions=9, most_points=5):
    rows, points = random_rows(rng, rng.choice(BINARY + MANY), most_functions, most_points)
    return rows, points, as_class(rows, points), rng.choice(SCALES), rng.choice(NORMS)


def uniform(rng, functions, points, top):
    return tt.FunctionClass([rng.choices(range(top + 1), k=points) for _ in range(functions)])


@pytest.mark.parametrize("as_if_large", [False, True])
def test_agrees_with_the_oracle_on_a_tree(as_if_large, monkeypatch):
    if as_if_large:
        monkeypatch.setattr(given_tree, "FEW_PROJECTIONS", 2)
        monkeypatch.setattr(given_tree, "FEW_PATHS", 2)
    for rng in seeds(80):
        rows, points, F, scale, p = small_case(rng)
        levels = random_levels(rng, points, rng.randint(0, 4))
        for quantity, strong in ON_TREES:
            expected = oracle.packing_number(rows, levels, scale, p, strong)
            assert_agrees(quantity, expected, F, tt.Tree(levels), scale, p)


def test_agrees_with_the_oracle_on_samples():
    for rng in seeds(80):
        rows, points, F, scale, p = small_case(rng, most_points=4)
        sample = rng.choices(range(points), k=rng.randint(0, 3))
        expected = oracle.packing_number(rows, oracle.constant(sample), scale, p, True)
        assert_agrees(tt.packing_number, expected, F, sample, scale, p)
        for quantity, _ in ON_TREES:
            assert quantity(F, tt.Tree.constant(sample), scale, p) == expected
        samples = map(oracle.constant, product(range(points), repeat=len(sample)))
        worst = oracle.worst_packing_number(rows, samples, scale, p, True)
        assert_agrees(tt.packing_number, worst, F, len(sample), scale, p)


def test_agrees_with_the_oracle_on_the_worst_tree():
    for rng in seeds(50):
        rows, points, F, scale, p = small_case(rng, 8, 4)
        depth = rng.choice([0, 1, 2, 2, 2, 3 if points <= 2 else 2])
        for quantity, strong in ON_TREES:
            expected = oracle.worst_packing_number(
                rows, oracle.trees(points, depth), scale, p, strong
            )
            assert_agrees(quantity, expected, F, depth, scale, p)


def test_the_worst_tree_is_the_best_of_all_trees_where_it_beats_every_sample():
    beats, scale = 0, 1
    for rng, p in product(seeds(4), (1, 2, math.inf)):
        F = uniform(rng, 12, 4, 4)
        best = max(tt.weak_packing_number(F, tt.Tree(z), scale, p) for z in oracle.trees(4, 2))
        assert_agrees(tt.weak_packing_number, best, F, 2, scale, p)
        beats += best > tt.packing_number(F, 2, scale, p)
    assert beats


def test_the_list_of_trees_takes_over_from_a_solver_that_does_not_finish(monkeypatch):
    cases = [(uniform(rng, 12, 4, 4), p) for rng in seeds(4) for p in (2, math.inf)]
    expected = [tt.weak_packing_number(F, 2, 1, p) for F, p in cases]
    monkeypatch.setattr(worst_tree, "CONFLICTS_PER_TREE", 0)
    monkeypatch.setattr("theorytools.solvers.sat.Solver.attempt", lambda *_: None)
    assert [tt.weak_packing_number(F, 2, 1, p) for F, p in cases] == expected
    assert expected != [tt.packing_number(F, 2, 1, p) for F, p in cases]


def test_twelve_functions_on_six_points_at_depth_three():
    result = tt.weak_packing_number.solve(uniform(next(seeds(1)), 12, 6, 7), 3, 2, 2, certify=True)
    assert result.exact and result.verify() == {"lower", "upper"}
    assert result.proof.refutation is not None


@pytest.mark.parametrize("functions", [63, 64, 65, 129])
def test_both_sides_are_proved_across_word_boundaries(functions):
    F, z = uniform(next(seeds(1)), functions, 12, 7), tt.Tree([[0], [1, 2]])
    assert len(F) == functions
    for quantity, _ in ON_TREES:
        assert_agrees(quantity, quantity(F, z, 2), F, z, 2)


@pytest.mark.parametrize("n", [2, 3, 6, 9])
def test_the_leaf_class(n):
    F, z = tt.classes.leaf_class(n), tt.classes.leaf_tree(n)
    assert tt.weak_packing_number(F, z, "1/2") == 2 ** (n - 1)
    assert tt.strong_packing_number(F, z, "1/2") == 2


@pytest.mark.parametrize(("n", "distance", "size"), [(5, 3, 4), (6, 3, 8), (7, 3, 16), (8, 4, 16)])
def test_the_sizes_of_binary_codes(n, distance, size):
    assert tt.packing_number(tt.classes.cube(n), range(n), Fraction(distance - 1, n), 1) == size


def test_a_distance_equal_to_the_scale_does_not_separate():
    F = tt.FunctionClass(["00", "01", "11"])
    assert tt.packing_number(F, [0, 1], "sqrt(1/2)", 2) == 2
    assert tt.packing_number(F, [0, 1], "sqrt(499999/1000000)", 2) == 3
    assert tt.packing_number(F, [0, 1], "root(1/2, 3)", 3) == 2
    assert tt.packing_number(tt.FunctionClass([[0], [0.1 + 0.2]]), [0], 0.3) == 1


@pytest.mark.parametrize("factor", [10**30, 2**31 + 1, Fraction(1, 10**30)])
def test_scaling_values_and_scale_together_changes_nothing(factor):
    for rng in seeds(15):
        _, points, F, scale, p = small_case(rng)
        for on in (tt.Tree(random_levels(rng, points, 3)), 2):
            for quantity, _ in ON_TREES:
                assert_agrees(
                    quantity, quantity(F, on, scale, p), factor * F, on, factor * scale, p
                )


def test_the_declared_symmetries():
    for rng in seeds(30):
        rows, points, F, scale, p = small_case(rng)
        ends = F.labels[0] + F.labels[-1] if rows else 0
        flipped = [(*f[1:], ends - f[0]) for f in reversed(rows)]
        G = tt.FunctionClass(flipped, points=[*range(1, points), 0])
        for on in (tt.Tree(random_levels(rng, points, 3)), 2):
            for quantity, _ in ON_TREES:
                assert quantity(G, on, scale, p) == quantity(F, on, scale, p)


def test_a_profile_has_the_value_at_every_scale():
    for rng in seeds(15):
        rows, points, F, _, p = small_case(rng, 6, 3)
        levels = random_levels(rng, points, 2)
        for quantity, strong in ON_TREES:
            given, worst = quantity.profile(F, tt.Tree(levels), p=p), quantity.profile(F, 2, p=p)
            for scale in SCALES:
                assert given(scale) == oracle.packing_number(rows, levels, scale, p, strong)
                assert worst(scale) == quantity(F, 2, scale, p)
    steps = tt.packing_number.profile(tt.FunctionClass(["00", "01", "11"]), [0, 1], p=2)
    assert [steps(scale) for scale in (0.7, "sqrt(1/2)", 0.99, 1)] == [3, 2, 2, 1]


def test_a_constant_tree_of_depth_sixty_has_one_path():
    z = tt.Tree.constant([0, 1, 2] * 20)
    assert_agrees(tt.weak_packing_number, 4, tt.classes.cube(3), z, "1/3", 1)
    assert_agrees(tt.weak_packing_number, 8, tt.classes.cube(3), 60, "1/2")


def test_is_packing_agrees_with_the_oracle():
    answers = set()
    for rng in seeds(200):
        rows, points, F, scale, p = small_case(rng)
        levels = random_levels(rng, points, rng.randint(0, 3))
        chosen, strong = rng.sample(rows, min(len(rows), rng.randint(0, 4))), rng.random() < 0.5
        expected = oracle.is_packing(chosen, levels, scale, p, strong)
        assert tt.is_packing(F, tt.Tree(levels), chosen, scale, p, strong) == expected
        answers.add(expected)
    assert answers == {False, True}
    assert not tt.is_packing(tt.FunctionClass(["00", "01"]), [0, 1], ["00", "11"])


def test_changed_evidence_is_refused():
    F, z = tt.classes.leaf_class(3), tt.classes.leaf_tree(3)
    weak = tt.weak_packing_number.solve(F, z, "1/2")
    packing = weak.witness
    for wrong in (
        replace(packing, paths=packing.paths[::-1]),
        replace(packing, paths=packing.paths[:-1]),
        replace(packing, functions=(packing.functions[0],) * 4),
        replace(packing, functions=((1,) * 7, *packing.functions[1:])),
        replace(packing, on=z.left),
    ):
        with pytest.raises(tt.CertificateError):
            replace(weak, witness=wrong).verify()
    with pytest.raises(tt.CertificateError):
        replace(weak, quantity="strong_packing_number").verify()


def test_no_proof_gives_a_bound_below_the_value():
    for rng in seeds(40):
        _, points, F, scale, p = small_case(rng)
        for on, (quantity, _) in product((tt.Tree(random_levels(rng, points, 3)), 2), ON_TREES):
            result = quantity.solve(F, on, scale, p, certify=True)
            less = result.value - 1
            proof = replace(result.proof, bound=less)
            with pytest.raises(tt.CertificateError):
                replace(result, lower=less, upper=less, witness=None, proof=proof).verify()


def test_a_proof_must_offer_each_function_its_best_paths():
    F, z = tt.classes.leaf_class(3), tt.classes.leaf_tree(3)
    strong = tt.strong_packing_number.solve(F | F.map(lambda _: 0), z, "1/2", certify=True)
    one_path = tt.weak_packing_number.solve(F, tt.Tree.constant(F.points), 1, certify=True)
    for result in (strong, one_path):
        arguments = {**result.arguments, "on": z, "scale": Fraction(1, 2)}
        forged = replace(result, quantity="weak_packing_number", arguments=arguments, witness=None)
        with pytest.raises(tt.CertificateError):
            forged.verify()


def test_the_witness_does_not_depend_on_the_threads(monkeypatch):
    monkeypatch.setattr(branch_and_bound, "SLICE", 2000)
    rng = next(seeds(1))
    F, z, found = uniform(rng, 50, 15, 7), tt.Tree(random_levels(rng, 15, 4)), []
    for threads in (1, 4):
        monkeypatch.setattr(tt.settings, "threads", threads)
        found.append(tt.weak_packing_number.solve(F, z, 3).witness)
    assert found[0] == found[1]


@pytest.mark.parametrize("timeout", [0, 0.05])
def test_a_timeout_leaves_true_bounds(timeout):
    rng = next(seeds(1))
    F, z = uniform(rng, 900, 30, 7), tt.Tree(random_levels(rng, 30, 7))
    for (quantity, _), on in product(ON_TREES, (z, 7)):
        result = quantity.solve(F, on, 2, 2, timeout=timeout, certify=True)
        assert 1 <= result.lower < result.upper <= len(F)
        assert result.verify() == {"lower"}


def test_results_survive_a_file(tmp_path):
    F = uniform(next(seeds(1)), 14, 5, 6)
    for on in (tt.Tree([[0], [1, 2], [3, 4, 4, 1]]), 2):
        tt.save(tt.weak_packing_number.solve(F, on, 2, 2, certify=True), tmp_path / "result.json")
        assert tt.load(tmp_path / "result.json").verify() == {"lower", "upper"}


def test_bad_input():
    F, z = tt.classes.thresholds(3), tt.Tree([[0], [1, 2]])
    with pytest.raises(ValueError, match="not a point"):
        tt.weak_packing_number(F, tt.Tree([[9]]), 0)
    with pytest.raises(ValueError, match="total"):
        tt.strong_packing_number(tt.FunctionClass(["0*"]), 1, 0)
    with pytest.raises(ValueError, match="numbers"):
        tt.packing_number(tt.FunctionClass([["a"], ["b"]]), 1, 0)
    with pytest.raises(ValueError, match="0 or more"):
        tt.weak_packing_number(F, z, -1)
    with pytest.raises(ValueError, match="no points"):
        tt.weak_packing_number(F.restrict([]), 1, 0)
    with pytest.raises(TypeError, match="strong_packing_number"):
        tt.packing_number(F, z, 0)
    with pytest.raises(TypeError, match="Tree or a list"):
        tt.is_packing(F, 2, [])
    with pytest.raises(ValueError, match="row of 3 values"):
        tt.is_packing(F, z, [(0, 1)])
    with pytest.raises(tt.TooLarge):
        tt.weak_packing_number(F, z, "1/3", p=10**12)
    with pytest.raises(tt.TooLarge):
        tt.packing_number(F, 10**12, 0)


@pytest.mark.parametrize("quantity", ["strong_packing", "weak_packing", "zero_cover"])
def test_a_tie_between_threads_does_not_change_the_worst_tree(quantity):
    search = getattr(tt, f"{quantity}_number")
    for rng in seeds(12):
        F = tt.FunctionClass([rng.choices((0, 0, 0, 1), k=14) for _ in range(11)])
        arguments, found = (F, 3) if quantity == "zero_cover" else (F, 3, 0), []
        for threads in (1, 4):
            tt.settings.threads = threads
            with short_slices(1):
                found.append(search.solve(*arguments).witness)
        assert found[0] == found[1]


def test_the_counterexample_to_lemma_29_has_a_certified_weak_packing_of_31(tmp_path):
    rows = list(tt.classes.cycle_class())
    next(seeds(1)).shuffle(rows)
    F, z = tt.FunctionClass(rows), tt.classes.cycle_tree()
    tt.save(tt.weak_packing_number.solve(F, z, 2, certify=True), tmp_path / "packing.json")
    result = tt.load(tmp_path / "packing.json")
    assert (result.value, result.verify()) == (31, {"lower", "upper"})
