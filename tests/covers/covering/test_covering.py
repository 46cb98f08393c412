import math
import random
from dataclasses import replace
from fractions import Fraction
from itertools import combinations_with_replacement, product

import pytest

import theorytools as tt
from tests.support.cases import BINARY, MANY, as_class, random_levels, random_rows, seeds
from tests.support.oracles import covering as oracle
from theorytools.checkers.cover_numbers import (
    ConflictingRequirements,
    NoSmallCover,
    WeightedRequirements,
)
from theorytools.checkers.set_cover import NoSetCover
from theorytools.covers.covering import centres, given_tree, sup_norm
from theorytools.covers.paths import View
from theorytools.runtime.status import OPEN
from theorytools.solvers.hitting_set import branching

INF = math.inf
BOTH = {"lower", "upper"}
SCALES = [0, Fraction(1, 4), Fraction(1, 3), Fraction(1, 2), Fraction(2, 3), 1, Fraction(3, 2)]
KINDS = [(INF, False), (1, False), (2, False), (INF, True), (1, True), (2, True), (3, True)]
sequential, statistical = tt.sequential_covering_number, tt.covering_number


def uniform_class(seed, functions, points, top):
    rng = random.Random(seed)
    return tt.FunctionClass([rng.choices(range(top + 1), k=points) for _ in range(functions)])


def full_tree(depth):
    return tt.Tree(range((1 << t) - 1, (2 << t) - 1) for t in range(depth))


def odd_cycle(length=5):
    """Functions that are 2 apart if they are neighbours on a cycle, and else 1."""
    steps = range(length)
    return tt.FunctionClass([[{0: 0, 1: 2}.get((f - x) % length, 1) for x in steps] for f in steps])


@pytest.mark.parametrize(("p", "proper"), KINDS)
def test_a_given_tree_agrees_with_brute_force(p, proper):
    hard = p != INF and not proper
    for rng in seeds(25 if hard else 80):
        rows, points = random_rows(rng, rng.choice(BINARY + MANY), 8 if proper else 5, 5)
        levels = random_levels(rng, points, rng.randint(0, 2 if hard and len(rows) > 3 else 3))
        F, z, scale = as_class(rows, points), tt.Tree(levels), rng.choice(SCALES)
        expected = oracle.sequential_covering_number(rows, levels, scale, p, proper)
        result = sequential.solve(F, z, scale, p, proper, certify=True)
        assert result.value == sequential(F, z, scale, p, proper) == expected
        assert result.verify() == BOTH
        cover = [v.levels for v in result.witness]
        assert len(cover) == expected
        assert oracle.is_cover(oracle.on_tree(rows, levels), cover, scale, p)
        for k in (expected, expected + 1):
            assert sequential.at_least(k, F, z, scale, p, proper) == (k == expected)


@pytest.mark.parametrize(("p", "proper"), KINDS)
def test_a_sample_agrees_with_brute_force(p, proper):
    for rng in seeds(25):
        rows, points = random_rows(rng, rng.choice(BINARY + MANY), 7, 5)
        sample, scale = rng.choices(range(points), k=rng.randint(0, 4)), rng.choice(SCALES)
        F = as_class(rows, points)
        result = statistical.solve(F, sample, scale, p, proper, certify=True)
        assert result.value == oracle.covering_number(rows, sample, scale, p, proper)
        assert result.value == sequential(F, tt.Tree.constant(sample), scale, p, proper)
        assert result.verify() == BOTH
        assert all(len(row) == len(sample) for row in result.witness)


@pytest.mark.parametrize(("p", "proper"), KINDS)
def test_the_worst_tree_and_sample_are_the_worst_of_all(p, proper):
    for rng in seeds(10):
        depth = rng.choice([0, 1, 2, 2, 3])
        rows, points = random_rows(rng, rng.choice(MANY), 7, 2 if depth == 3 else 4)
        F, rest = as_class(rows, points), (rng.choice(SCALES[:5]), p, proper)
        trees = map(tt.Tree, oracle.all_trees(points, depth))
        samples = combinations_with_replacement(range(points), depth)
        for number, choices in ((sequential, trees), (statistical, samples)):
            result = number.solve(F, depth, *rest, certify=True)
            assert result.value == max(number(F, on, *rest) for on in choices)
            assert result.value == len(result.witness.cover) == number(F, result.witness.on, *rest)
            assert result.verify() == {"lower"}
            assert number.at_least(result.value, F, depth, *rest)
            assert not number.at_least(result.value + 1, F, depth, *rest)


@pytest.mark.parametrize("proper", [False, True])
def test_the_worst_tree_of_depth_three_on_four_points(proper):
    halves = [
        tt.Tree([[x], leaves])
        for x in range(4)
        for leaves in combinations_with_replacement(set(range(4)) - {x}, 2)
    ]
    for rng in seeds(1):
        F = uniform_class(rng.random(), 10, 4, 4)
        trees = (
            tt.Tree.join(x, *pair)
            for x in range(4)
            for pair in combinations_with_replacement([z for z in halves if x not in z.image], 2)
        )
        worst = max(sequential(F, z, 1, proper=proper) for z in trees)
        assert sequential(F, 3, 1, proper=proper) == worst


def test_one_centre_is_not_a_question_about_pairs_or_midpoints():
    F = tt.FunctionClass(["1100", "0001", "0110", "1111"])
    assert [statistical(F, range(4), a, 1) for a in ("7/16", "0.43749999999999999999")] == [1, 2]
    G = tt.FunctionClass(["100", "010", "001"])
    scales = "12/25", "sqrt(2/9)", f"sqrt({Fraction(2, 9) - Fraction(1, 10**40)})"
    assert [statistical(G, range(3), a, 2) for a in scales] == [1, 1, 2]


def test_equal_paths_in_unequal_subtrees_are_not_merged():
    z = tt.Tree([[0], [1, 1], [2, 3, 2, 4]])
    for last, size in (("01100", 4), ("01010", 3)):
        F = tt.FunctionClass(["00000", "00001", "01000", last])
        assert sequential(F, z, 0) == sequential(F, z, "1/10", 1) == size


def test_the_leaf_class_needs_two_trees_but_all_its_projections():
    F, z = tt.classes.leaf_class(7), tt.classes.leaf_tree(7)
    assert (sequential(F, z, 0), sequential(F, z, 0, proper=True)) == (2, 64)


def test_norms_and_kinds_of_centre_are_ordered():
    for rng in seeds(12):
        F, scale = uniform_class(rng.random(), 8, 7, 3), rng.choice(SCALES[3:])
        free, proper = (
            [sequential(F, full_tree(3), scale, p, kind) for p in (1, 2, INF)]
            for kind in (False, True)
        )
        assert free == sorted(free) and proper == sorted(proper)
        for p, fewer, more in zip((1, 2, INF), free, proper):
            assert tt.strong_packing_number(F, full_tree(3), 2 * scale, p) <= fewer <= more
            assert statistical(F, [0, 1, 3], scale, p) <= fewer


@pytest.mark.parametrize(("p", "proper"), KINDS)
def test_symmetries_and_huge_values_change_nothing(p, proper):
    for rng in seeds(4):
        F, z = uniform_class(rng.random(), 7, 7, 3), full_tree(3)
        expected = sequential(F, z, "2/3", p, proper)
        flipped = tt.FunctionClass([(3 - f[0], *f[1:])[::-1] for f in F][::-1], range(6, -1, -1))
        assert sequential(flipped, z, "2/3", p, proper) == expected
        for factor in (10**30, Fraction(1, 7**40)):
            G = F.map(lambda y, factor=factor: factor * y + 10**40)
            assert sequential(G, z, Fraction(2, 3) * factor, p, proper) == expected
            assert statistical(G, 2, factor, p, proper) == statistical(F, 2, 1, p, proper)


@pytest.mark.parametrize("size", [63, 64, 65, 129])
@pytest.mark.parametrize("proper", [False, True])
def test_sizes_around_a_word(size, proper):
    F = tt.FunctionClass([[y] for y in range(size)])
    for scale, each in ((0, 1), (1, 3)):
        result = statistical.solve(F, [0], scale, proper=proper, certify=True)
        assert (result.value, result.verify()) == (-(-size // each), BOTH)


@pytest.mark.parametrize("p", [1, 2])
def test_the_exact_methods_agree_with_the_confirmed_guesses(p, monkeypatch):
    cases = [(uniform_class(rng.random(), 8, 4, 2), rng.choice(SCALES[2:5])) for rng in seeds(8)]
    expected = [statistical(F, range(4), scale, p) for F, scale in cases]
    monkeypatch.setattr(centres, "QUICK_WORK", 0)
    for (F, scale), size in zip(cases, expected):
        result = statistical.solve(F, range(4), scale, p, certify=True)
        assert (result.value, result.verify()) == (size, BOTH)


def test_a_near_tie_in_l2_across_paths_gives_true_bounds():
    F, z = tt.FunctionClass(["030", "000", "310"]), tt.Tree([[0], [1, 2]])
    low, high, sides = Fraction(0), Fraction(2), set()
    for _ in range(70):
        result = sequential.solve(F, z, middle := (low + high) / 2, 2, certify=True)
        sides.add((result.lower, result.upper))
        assert result.verify() == BOTH
        low, high = (low, middle) if result.upper == 1 else (middle, high)
    assert {(1, 1), (1, 2), (2, 2)} <= sides
    assert sequential(F, z, "sqrt(65/36)", 2) == 1
    profile = sequential.profile(F, z, 2, tolerance="1e-30")
    assert not profile.exact and profile.values == (3, 2, 1)


@pytest.mark.parametrize("slow", ["DsaturSearch", "TabuSearch"])
def test_weights_and_sat_finish_what_the_other_searches_leave(slow, monkeypatch):
    cases = [uniform_class(seed, 40, 15, 7) for seed in range(8)]
    expected = [sequential(F, full_tree(4), 2) for F in cases]
    search = sup_norm.DsaturSearch.advance
    monkeypatch.setattr(
        sup_norm.DsaturSearch,
        "advance",
        lambda s, run, work: search(s, run, work) if work >> 59 else OPEN,
    )
    monkeypatch.setattr(sup_norm.TabuSearch, "advance", lambda *_: False)
    if slow == "TabuSearch":
        monkeypatch.setattr(sup_norm, "weigh_requirements", lambda *_: (0, None))
    for F, size in zip(cases, expected):
        result = sequential.solve(F, full_tree(4), 2, certify=True)
        assert (result.value, result.verify()) == (size, BOTH)


def test_the_local_search_for_proper_covers_reaches_the_exhaustive_value(monkeypatch):
    cases = [uniform_class(seed, 60, 15, 7) for seed in range(5)]
    expected = [sequential(F, full_tree(4), 2, 1, proper=True) for F in cases]
    monkeypatch.setattr(branching, "advance", lambda *_: branching.OPEN)
    for F, size in zip(cases, expected):
        run = tt.Run(target=size + 1)
        given_tree.least_cover(run, View(F, full_tree(4)), 2, 1, proper=True)
        assert len(run.witness) == size and tt.is_cover(F, full_tree(4), run.witness, 2, 1)


def test_is_cover_agrees_with_the_definition_on_changed_witnesses():
    verdicts = set()
    for rng in seeds(60):
        p, scale = rng.choice([1, 2, INF]), rng.choice(SCALES)
        F, levels = uniform_class(rng.random(), 5, 3, 2), random_levels(rng, 3, 3)
        result = sequential.solve(F, tt.Tree(levels), scale, p)
        cover = [list(map(list, v.levels)) for v in result.witness]
        level = rng.choice(rng.choice(cover))
        level[rng.randrange(len(level))] += rng.choice([-1, Fraction(1, 8)])
        expected = oracle.is_cover(oracle.on_tree(list(F), levels), cover, scale, p)
        assert tt.is_cover(F, tt.Tree(levels), map(tt.Tree, cover), scale, p) == expected
        verdicts.add(expected)
    assert verdicts == {False, True}


def proofs():
    """A result for each kind of proof."""
    cycle, corners = odd_cycle(), tt.FunctionClass(["100", "010", "001"])
    ring = tt.FunctionClass([[min((f - x) % 7, (x - f) % 7) for x in range(7)] for f in range(7)])
    yield ConflictingRequirements, statistical.solve(corners, range(3), "1/4", certify=True)
    yield (
        ConflictingRequirements,
        statistical.solve(corners, range(3), "1/2", proper=True, certify=True),
    )
    yield WeightedRequirements, statistical.solve(cycle, range(5), "1/2", certify=True)
    yield WeightedRequirements, statistical.solve(ring, range(7), 1, proper=True, certify=True)
    yield NoSmallCover, statistical.solve(corners, range(3), "0.47", 2, certify=True)
    F = tt.FunctionClass(["1100", "0001", "0110", "1111"])
    yield NoSmallCover, statistical.solve(F, range(4), "0.43", 1, certify=True)
    cube = tt.FunctionClass(list(product((0, 1), repeat=5)))
    yield NoSetCover, statistical.solve(cube, range(5), "1/5", 1, proper=True, certify=True)


def test_no_proof_or_witness_survives_a_change_that_makes_it_false():
    for kind, result in proofs():
        assert isinstance(result.proof, kind) and result.verify() == BOTH
        proof, looser = result.proof, {**result.arguments, "scale": 2 * result.arguments["scale"]}
        foreign = ((9,) * len(proof.requirements[0][0]), proof.requirements[0][1])
        for changed in (
            replace(result, arguments=looser),
            replace(result, proof=replace(proof, requirements=(foreign, *proof.requirements[1:]))),
            replace(
                result,
                proof=replace(proof, requirements=proof.requirements[:1] * len(proof.requirements)),
            ),
            replace(result, lower=result.value - 1, upper=result.value - 1),
            replace(result, witness=result.witness[1:], proof=None, lower=0),
            replace(result, proof="trust me"),
        ):
            with pytest.raises(tt.CertificateError):
                changed.verify()


def test_a_free_cover_is_not_accepted_as_a_proper_one():
    result = statistical.solve(tt.FunctionClass(["0", "2"]), [0], 1)
    with pytest.raises(tt.CertificateError, match="not proper"):
        replace(result, arguments={**result.arguments, "proper": True}).verify()


@pytest.mark.parametrize(("p", "proper"), KINDS[:5])
@pytest.mark.parametrize("on", [full_tree(5), 4])
def test_a_timeout_leaves_true_bounds(p, proper, on):
    F = uniform_class(0, 150, 31, 7)
    for timeout in (0, 0.1):
        result = sequential.solve(
            F, on, (4 if p == INF else 2) if proper else 1, p, proper, timeout=timeout, certify=True
        )
        assert 1 <= result.lower <= result.upper <= len(F) and (timeout or not result.exact)
        assert result.verify() == ({"upper"} if on != 4 and result.witness else set()) | (
            {"lower"} if result.proof else set()
        )


def test_deep_trees_with_shared_subtrees():
    F, z = tt.classes.thresholds(40), tt.Tree.constant(list(range(40)) * 30)
    result = sequential.solve(F, z, "1/4", certify=True)
    assert (result.value, result.verify()) == (41, BOTH)
    a = b = tt.Tree([])
    for _ in range(50):
        a, b = tt.Tree.join(0, a, b), tt.Tree.join(1, a, b)
    G = F.restrict([0, 1])
    assert tt.is_cover(G, a, G.project(a)) and not tt.is_cover(G, a, G.project(a)[1:])
    assert sequential(G, a, 0, proper=True) == 3
    with pytest.raises(tt.TooLarge, match="paths"):
        sequential(G, a, 0)


def test_is_cover_takes_a_witness_that_holds_its_cover():
    F = tt.classes.thresholds(3)
    for result in tt.zero_cover_number.solve(F, 2), tt.sequential_covering_number.solve(F, 2, 0):
        w = result.witness
        assert tt.is_cover(F, w.on, w)
        assert not tt.is_cover(F, w.on, replace(w, cover=w.cover[1:]))
        with pytest.raises(TypeError, match="a witness that has its cover"):
            tt.is_cover(F, w.on, replace(w, cover=None))


def test_bad_input_names_the_remedy():
    F, z = tt.FunctionClass(["01", "10"]), tt.Tree([[0]])
    for error, text, call in (
        (ValueError, "proper=True", lambda: sequential(F, z, 1, p=3)),
        (ValueError, "0 or more", lambda: sequential(F, z, -1)),
        (TypeError, "True or False", lambda: sequential(F, z, 1, proper="yes")),
        (ValueError, "not a point", lambda: sequential(F, tt.Tree([[7]]), 1)),
        (ValueError, "STAR", lambda: sequential(tt.FunctionClass(["*0"]), z, 1)),
        (ValueError, "F.map", lambda: sequential(tt.FunctionClass(["ab"]), z, 1)),
        (ValueError, "no points", lambda: sequential(tt.FunctionClass([[]]), 1, 1)),
        (TypeError, "sequential_covering_number", lambda: statistical(F, z, 1)),
        (TypeError, "Tree or a list", lambda: tt.is_cover(F, 1, [z])),
        (ValueError, "depth 1", lambda: tt.is_cover(F, z, [(0, 1)])),
    ):
        with pytest.raises(error, match=text):
            call()


def test_a_mapping_does_not_pass_for_the_function_that_its_keys_spell():
    result = tt.covering_number.solve(tt.FunctionClass([[0, 1]]), [0, 1], 1, certify=True)
    forged = replace(result.proof, requirements=(((0, 1), (-1, -1)), ({0: 9, 1: 9}, (-1, -1))))
    with pytest.raises(tt.CertificateError, match="mapping"):
        replace(result, lower=2, upper=2, witness=None, proof=forged).verify()
