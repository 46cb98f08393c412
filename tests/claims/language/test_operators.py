"""Operators on classes and trees, formulas, and quantifiers that are evaluated in batches."""

import multiprocessing
import pickle
import random
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction
from itertools import combinations, permutations, product

import pytest

import theorytools as tt
from tests.support.cases import seeds
from theorytools.claims.language import evaluation
from theorytools.claims.language.binding import read_statement
from theorytools.claims.language.vectorised import Vectorised

EVERY = {"points", "reverse", "flip"}
RULES = {
    "pointwise_and": all,
    "pointwise_or": any,
    "pointwise_xor": lambda bits: sum(bits) % 2,
    "majority": lambda bits: 2 * sum(bits) > len(bits),
}


def random_class(rng, points, values=(0, 1), most=6):
    rows = [rng.choices(values, k=points) for _ in range(rng.randint(1, most))]
    return tt.FunctionClass(rows, labels=[y for y in values if y is not tt.STAR])


def test_pointwise_operations_follow_their_definitions():
    for seed, rng in enumerate(seeds(12)):
        low, high = rng.choice([(0, 1), (-1, 1), ("no", "yes")])
        classes = {f"F{i}": random_class(rng, 3, (low, high), 3) for i in range(1 + seed % 4)}
        for name, rule in RULES.items():
            rows = [
                [high if rule([y == high for y in column]) else low for column in zip(*functions)]
                for functions in product(*classes.values())
            ]
            found = tt.evaluate(f"{name}({', '.join(classes)})", **classes)
            assert found == tt.FunctionClass(rows, labels=(low, high))


def test_flip_reverses_the_labels_at_some_points():
    F = tt.FunctionClass([[0, 1, 2], [tt.STAR, 0, 0]])
    assert list(tt.evaluate("flip(F, (0, 2))", F)) == [(2, 1, 0), (tt.STAR, 0, 2)]
    assert list(tt.evaluate("flip(1)", F)) == [(0, 1, 2), (tt.STAR, 2, 0)]
    with pytest.raises(ValueError, match="not always among the labels"):
        tt.evaluate("flip(0)", tt.FunctionClass([[0], [1], [5]]))


def test_families_of_the_catalogue():
    claim = "ldim(thresholds(n)) == floor(log2(n + 1)) and vc(small_sets(n, k=1)) == 1"
    assert tt.check(claim, n=range(1, 20)).status == "holds"
    assert tt.evaluate("rtd(warmuth)") == 3
    assert tt.check("ldim <= ldim(thresholds(points))", tt.spaces.classes(2)).status == "refuted"
    s = tt.symbols
    assert tt.check(s.vc(s.intervals(s.n)) <= 2, n=range(1, 6)).status == "holds"
    with pytest.raises(ValueError, match=r"thresholds\(n\): missing"):
        tt.evaluate("vc(thresholds)")


def test_parts_of_trees():
    F, z = tt.classes.thresholds(3), tt.Tree([[1], [2, 0]])
    assert tt.evaluate("(root(z), left(z), right(z))", z=z) == (1, z.left, z.right)
    assert tt.evaluate("sum(x for p in paths(z) for x in p)", z=z) == 8
    assert tt.evaluate("sum(depth(t) for t in subtrees(z))", z=z) == 4
    assert tt.evaluate("is_shattered(z)", F, z=z) == tt.is_shattered(F, z)
    space, trees = tt.spaces.classes(3), tt.spaces.trees(2)
    step = "all(is_shattered(t) for t in subtrees(z)) and depth(z) <= ldim"
    assert tt.check(step, space, "is_shattered(z)", z=trees).status == "holds"
    assert (
        tt.check("vc == max(size(S) for S in subsets if is_shattered(S))", space).status == "holds"
    )
    assert tt.check("root(z) >= 0", F, z=tt.Tree([])).status == "unknown"


def test_a_users_operator():
    @tt.define.operator(symmetries=["points"])
    def shifted_down(F, x):
        lowered = [(*f[:x], 0, *f[x + 1 :]) for f in F]
        return tt.FunctionClass([f if g in F else g for f, g in zip(F, lowered)], labels=F.labels)

    verdict = tt.check("all(vc(shifted_down(x)) <= vc for x in points)", tt.spaces.classes(3))
    assert (verdict.status, set(verdict.symmetries)) == ("holds", {"points"})
    fixed = tt.check("size(shifted_down(F, x=0)) == size", tt.spaces.classes(3))
    assert (fixed.status, set(fixed.symmetries)) == ("holds", set())
    assert tt.check("ldim(shifted_down(0)) == ldim", tt.spaces.classes(3)).verify() == {"example"}

    @tt.define.operator
    def not_a_class(F):
        return 3

    with pytest.raises(TypeError, match="return a FunctionClass"):
        tt.evaluate("size(not_a_class(F))", tt.classes.cube(1))
    for name in ("dual", "vc"):
        not_a_class.__name__ = name
        with pytest.raises(ValueError, match="choose another name"):
            tt.define.operator(not_a_class)


FORMULAS = [
    "max(rtd(restrict(F, S)) for S in subsets)",
    "max(td_min(G) for G in subclasses)",
    "min(threshold(flip(F, S)) for S in subsets)",
    "max(threshold(flip(F, S)) - threshold for S in subsets)",
    "sum(threshold(flip(F, S)) * size(S) for S in subsets)",
    "max(threshold(flip(restrict(F, S), T)) for S in subsets for T in subsets(restrict(F, S)))",
    "sum(size(without(F, S)) / (1 + size(S)) for S in subsets)",
    "min(size(G) for G in subclasses if vc(G) >= 2)",
    "any(is_intersection_closed(flip(F, S)) for S in subsets)",
    "all(vc(G) == ldim(G) or size(G) > 4 for G in subclasses)",
    "max(min(ldim(where(F, x, y)) for y in labels) for x in points)",
    "max(dual_vc(G) if vc(G) > 1 else -size(G) for G in subclasses)",
    "sum(2^(40 * vc(restrict(F, S))) for S in subsets)",
    "max(floor(size(G) / vc(G)) for G in subclasses if vc(G) > 0 and not is_ample(G))",
    "size(pointwise_xor(F, F, F)) + size(majority(F, F, F))",
    "size(pointwise_xor(F, F) | F) + size(majority(F, F))",
]


@pytest.mark.parametrize("text", FORMULAS)
def test_a_formula_has_true_symmetries_and_batches(text, monkeypatch):
    q, space = tt.define.formula("some_formula", text), tt.spaces.classes(3, max_size=5)
    table = tt.tabulate(q, space, symmetries=())
    monkeypatch.setattr(evaluation.Evaluator, "fewest_batched", 99)
    values = {F: tt.evaluate(text, F) for F in space}
    assert table == Counter(values.values())
    moves = {
        "points": lambda f: (f[1], f[2], f[0]),
        "reverse": lambda f: [1 - y for y in f],
        "flip": lambda f: (1 - f[0], *f[1:]),
    }
    for name in moves.keys() & q.symmetries:
        for F, value in values.items():
            assert values[tt.FunctionClass(list(map(moves[name], F)), labels=(0, 1))] == value


@pytest.mark.parametrize("text", FORMULAS[:-2])
def test_batched_quantifiers_agree_with_plain_ones(text, monkeypatch):
    monkeypatch.setattr(evaluation.Evaluator, "fewest_batched", 99)
    node = read_statement(text, {"F": "class"}, {"class": "F"}).node
    rng = random.Random(text)
    for points in ("abcd", [3, 1, 0, 2]):
        F = tt.FunctionClass(list(random_class(rng, 4, most=8)), points, labels=(0, 1))
        batched = Vectorised(evaluation.Evaluator().of_arguments).in_one_case(node, {"F": F})
        assert repr(batched) == repr(tt.evaluate(text, F))


def test_batched_restrictions_of_partial_classes():
    F = random_class(random.Random(0), 6, (0, 1, 2, tt.STAR), 40)
    subsets = [S for size in range(7) for S in combinations(F.points, size)]
    expected = sum(len(F.restrict(S)) * tt.natarajan_dimension(F.restrict(S)) for S in subsets)
    text = "sum(size(restrict(F, S)) * natarajan(restrict(F, S)) for S in subsets)"
    assert tt.evaluate(text, F) == expected


def test_the_witness_of_a_minimum_attains_it():
    q = tt.define.formula("some_formula", "min(abs(size(G) - 2) + 1/3 for G in subclasses)")
    result = q.solve(tt.classes.thresholds(3))
    assert (result.value, len(result.witness["G"])) == (Fraction(1, 3), 2)
    nothing = tt.define.formula("some_formula", "min(1 for x in points if vc > 5)")
    assert nothing.solve(tt.classes.thresholds(3)).value == float("inf")


def test_a_maximum_over_all_flips_respects_flips():
    assert tt.define.formula("some_formula", FORMULAS[2]).symmetries >= {"points", "flip"}
    assert "flip" not in tt.define.formula("some_formula", FORMULAS[3]).symmetries


def test_a_formula_is_an_ordinary_quantity():
    q = tt.define.formula("scaled_size", "max(size(restrict(F, S)) / k for S in subsets)", ["k"])
    F = tt.classes.thresholds(3)
    result = q.solve(F, k=3)
    assert (result.value, result.witness) == (Fraction(4, 3), {"S": (0, 1, 2)})
    assert q.at_least(1, F, 4) and not q.at_least(1, F, 5) and not q.builtin
    assert pickle.loads(pickle.dumps(q))(F, 2) == 2
    verdict = tt.check("scaled_size(k) * k == size", tt.spaces.classes(3), k=[1, 2])
    assert (verdict.status, set(verdict.symmetries)) == ("holds", EVERY)
    cut_short = q.solve(tt.classes.intervals(20), 1, timeout=0.2)
    assert 1 <= cut_short.lower < cut_short.upper == float("inf")
    tt.define.formula("ratio_to_vc", "ldim / vc")
    assert tt.check("ratio_to_vc >= 1", tt.spaces.classes(2)).status == "unknown"


@pytest.mark.parametrize(
    ("name", "text", "complaint"),
    [
        ("vc", "ldim", "already a built-in"),
        ("size", "ldim", "word of the claim language"),
        ("two words", "ldim", "cannot be a name"),
        ("some_formula", "ldim + k", "no name 'k'"),
        ("some_formula", len, "give text"),
        ("some_formula", "dual(F)", "must be a number"),
    ],
)
def test_a_bad_formula_is_refused(name, text, complaint):
    with pytest.raises((TypeError, ValueError), match=complaint):
        tt.define.formula(name, text)(tt.classes.cube(1))


def test_trees_are_listed_once_for_each_orbit():
    for seed, rng in enumerate(seeds(20)):
        flips = seed % 2
        F = random_class(rng, 3, most=5)
        group = [
            order
            for order in permutations(range(3))
            for mask in product(range(1 + flips), repeat=3)
            if {tuple(f[x] ^ bit for x, bit in zip(order, mask)) for f in F} == set(F)
        ]
        least = {min(tuple(g[x] for x in s) for g in group) for s in product(range(3), repeat=4)}
        symmetries = frozenset(["points", "flip"][: 1 + flips])
        assert list(tt.spaces.samples(4).for_case({"F": F}, symmetries)) == sorted(least)


@pytest.mark.parametrize(
    "expression",
    [
        "zero_cover(z) - size",
        "seq_rademacher(z) * size",
        "size * (is_shattered(z) and root(z) == 2)",
    ],
)
def test_skipping_trees_changes_no_answer(expression):
    trees = tt.spaces.trees(2)
    for F in tt.find_all("vc >= 1", tt.spaces.classes(3)):
        reduced, whole = (tt.maximize(expression, F, z=trees, symmetries=s) for s in (None, ()))
        assert (reduced.value, reduced.parameters) == (whole.value, whole.parameters)


def test_a_symmetric_class_has_few_trees():
    verdict = tt.check("zero_cover(z) <= 4", tt.classes.cube(4), z=tt.spaces.trees(2))
    assert (verdict.status, verdict.checked) == ("holds", 5)  # the partitions of three nodes


def test_sat_does_not_skip_a_quantity_whose_argument_varies():
    claim = "seq_rademacher(eluder) >= 0 or vc <= ldim"
    for method in ("sweep", "sat"):
        with pytest.raises(ValueError, match="0"):
            tt.check(claim, tt.spaces.classes(3), method=method)


def test_definitions_travel_to_workers_and_resume_from_a_checkpoint(tmp_path):
    @tt.define.operator
    def first_half(F):
        return F.take(range((len(F) + 1) // 2))

    @tt.define.pattern(flips=True)
    def two_opposite_rows(d):
        return [[0] * d, [1] * d]

    tt.define.formula("widest_pair", "max(two_opposite_rows(G) for G in subclasses)")
    claim, space = "widest_pair(first_half(F)) <= two_opposite_rows", tt.spaces.classes(3)
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as executor:
        for _ in range(2):
            verdict = tt.check(claim, space, executor=executor, checkpoint=tmp_path / "sweep")
            assert (verdict.status, verdict.checked) == ("holds", 255)


def test_a_tie_with_a_float_says_what_to_return():
    @tt.quantity
    def float_logarithm(F):
        return 1.0986122886681098

    assert "sympy" in str(tt.check("float_logarithm <= log(3)", tt.classes.cube(1)))


def test_a_symbol_named_e_is_not_eulers_number():
    import sympy

    with pytest.raises(ValueError, match="the symbol e has no value"):
        tt.check(tt.symbols.vc <= sympy.Symbol("e"), tt.classes.cube(1))


@pytest.mark.parametrize("last", ["max(points)", "max(x for x in points)"])
def test_a_quantitys_argument_may_have_a_quantifier(last):
    verdict = tt.check(f"vc(restrict(F, {last})) >= vc", tt.spaces.classes(points=2))
    assert verdict.counterexample == tt.FunctionClass(["00", "10"])
    assert "example" in verdict.verify()


@pytest.mark.parametrize("points", [[()], [0, 1, (0, 1)], [0, 1, 2, (0, 1), (1, 2)]])
def test_a_subset_is_not_read_as_the_point_that_it_equals(points):
    F = tt.classes.singletons(len(points)).rename(points)
    for claim in (
        "points(restrict(F, S)) == size(S)",
        "points(without(F, S)) == points - size(S)",
        "all(restrict(flip(F, S), x) == flip(restrict(F, x), x) for x in S)",
    ):
        assert tt.check(f"all({claim} for S in subsets)", F).status == "holds"
    assert tt.check("all(points(restrict(F, x)) == 1 for x in points)", F).status == "holds"


def test_a_path_is_not_read_as_the_point_that_it_equals():
    F, z = tt.classes.cube(3).rename([0, 1, (0, 1)]), tt.Tree([[0], [1, 1]])
    assert tt.check("all(points(restrict(F, S)) == 2 for S in paths(z))", F, z=z).status == "holds"


@pytest.mark.parametrize(
    "claim",
    [
        "all(any(x == y for y in points(restrict(F, z))) for x in z)",
        "all(x != y for y in points(without(F, z)) for x in z)",
        "all(restrict(flip(F, z), x) == flip(restrict(F, x), x) for x in z)",
        "all(points(restrict(G, z)) == points(restrict(F, z)) for G in subclasses)",
    ],
)
def test_a_sample_is_not_read_as_the_point_that_it_equals(claim):
    F = tt.FunctionClass(["0000", "0001", "0010", "0011", "0100"], points=[0, 1, (0, 1), 2])
    assert tt.check(claim, F, z=tt.spaces.samples(2)).status == "holds"
