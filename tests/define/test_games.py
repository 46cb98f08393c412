"""Trees and queries against brute force, on random definitions."""

import math
from dataclasses import replace
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest

import theorytools as tt
from tests.support.cases import seeds
from tests.support.oracles.definitions import query_value, tree_value
from theorytools.checkers.defined_games import Potential
from theorytools.core.batch import ClassBatch

BOTH = {"lower", "upper"}
LABELS = (0, 1, 2)


@tt.define.tree
def given_tree(points, labels, nodes):
    return nodes


@tt.define.queries
def given_queries(points, labels, nodes):
    return nodes


SHAPES = pytest.mark.parametrize(
    ("quantity", "oracle"), [(given_tree, tree_value), (given_queries, query_value)], ids=["t", "q"]
)


def is_on(f, side):
    return side(f) if callable(side) else all(f[x] in ys for x, ys in side.items())


def random_case(rng, covering):
    """Rows on 3 points, and nodes whose sides may overlap, be empty, or be predicates."""
    values = [*LABELS, tt.STAR] if rng.random() < 0.3 else LABELS
    rows = list({tuple(rng.choices(values, k=3)) for _ in range(rng.choice([0, 1, 4, 8, 12, 16]))})
    weights = rng.choice([[1], [1], [2], [0, 1, 1, 1], [1, 2, 3], [0, Fraction(1, 2), 1, 1, 2]])

    def some_side():
        points = rng.sample(range(3), rng.choice([0, 1, 1, 1, 1, 1, 1, 2]))
        return {x: set(rng.sample(LABELS, rng.choice([0, 1, 1, 1, 1, 2, 2]))) for x in points}

    def some_node():
        x, style = rng.randrange(3), rng.random()
        if style < 0.4:
            sides = [{x: {y}} for y in rng.sample(LABELS, rng.choice([2, 2, 3]))]
        elif style < 0.6:
            sides = [{x: set(LABELS) - {y}} for y in LABELS]
        else:
            sides = [some_side() for _ in range(rng.randint(2, 4))]
        if covering or rng.random() < 0.2:
            sides.append(lambda f, others=tuple(sides): not any(is_on(f, s) for s in others))
        return [(side, rng.choice(weights)) for side in sides]

    return rows, [some_node() for _ in range(rng.choice([0, 2, 4, 6, 9]))]


def as_sets(rows, nodes):
    return [[(frozenset(f for f in rows if is_on(f, s)), w) for s, w in node] for node in nodes]


def cases(quantity, oracle, count):
    for rng in seeds(count):
        rows, nodes = random_case(rng, quantity is given_queries)
        F = tt.FunctionClass(rows, points=3, labels=LABELS)
        yield rng, F, nodes, oracle(rows, as_sets(rows, nodes))


@SHAPES
def test_values_and_evidence(quantity, oracle):
    seen = set()
    for _, F, nodes, expected in cases(quantity, oracle, 300):
        result = quantity.solve(F, nodes, certify=True)
        assert (result.value, quantity(F, nodes), result.verify()) == (expected, expected, BOTH)
        for k in (0, Fraction(1, 3), 1, 2, Fraction(5, 2), 4):
            assert quantity.at_least(k, F, nodes) == (expected >= k)
        seen.add(expected)
    assert {0, 1, 2, 3, 4, math.inf} < seen and any(isinstance(v, Fraction) for v in seen)


@SHAPES
def test_batches_agree(quantity, oracle):
    answered = 0
    for rng, F, nodes, _ in cases(quantity, oracle, 60):
        if len(F) > 1:
            parts = [F.take(rng.sample(range(len(F)), rng.randint(1, len(F)))) for _ in range(6)]
            codes, starts = np.vstack([G.codes for G in parts]), np.cumsum([0, *map(len, parts)])
            values = quantity.parts["batch"](ClassBatch(codes, starts, LABELS), nodes=nodes)
            for G, value in zip(parts, () if values is None else values):
                if value is not np.ma.masked:
                    assert value == oracle(list(G), as_sets(list(G), nodes))
                    answered += 1
    assert answered > 40


@SHAPES
def test_no_evidence_proves_a_wrong_value(quantity, oracle):
    for _, F, nodes, expected in cases(quantity, oracle, 100):
        result = quantity.solve(F, nodes, certify=True)
        if not 0 < expected < math.inf:
            continue
        for shift in (Fraction(-1, 4), Fraction(1, 4), math.inf):
            wrong = expected + shift
            moved = Potential(tuple((rows, bound + shift) for rows, bound in result.proof.bounds))
            bare = Potential((((1 << len(F)) - 1, wrong),))
            for proof in (moved, bare, Potential(())):
                with pytest.raises(tt.CertificateError):
                    replace(result, lower=wrong, upper=wrong, proof=proof).verify()
                if (shift < 0) == (quantity is given_tree):  # the proof alone must fail
                    with pytest.raises(tt.CertificateError):
                        replace(
                            result, lower=wrong, upper=wrong, proof=proof, witness=None
                        ).verify()


def test_forged_witnesses():
    F, nodes = tt.FunctionClass(["00", "01", "11"]), [[{x: 0}, {x: 1}] for x in (0, 1)]
    fork = tt.MistakeTree
    unshattered = fork(0, {0: fork(1, {0: None, 1: None}), 1: fork(1, {0: None, 1: None})})
    one_sided = fork(0, {0: fork(1, {0: None, 1: None})})
    for witness, value in ((unshattered, 2), (one_sided, 2), (fork(0), math.inf), (fork(-1), 1)):
        forged = replace(given_tree.solve(F, nodes), lower=value, upper=value, witness=witness)
        with pytest.raises(tt.CertificateError):
            forged.verify()
    for witness in (fork(0, {0: None, 1: None}), fork(0, {1: None}), fork()):
        forged = replace(given_queries.solve(F, nodes), lower=0, upper=1, witness=witness)
        with pytest.raises(tt.CertificateError):
            forged.verify()


def test_a_side_of_weight_zero_cannot_be_repeated():
    F, nodes = tt.FunctionClass(["0"]), [[({}, 0), {}]]
    result = given_tree.solve(F, nodes)
    assert result.value == 0
    with pytest.raises(tt.CertificateError):
        replace(result, lower=math.inf, upper=math.inf, witness=tt.MistakeTree(0)).verify()
    assert given_queries(tt.FunctionClass(["0", "1"]), [[({}, 0)]]) == math.inf


def test_a_light_query_that_tells_nothing_does_not_weaken_the_proof():
    F = tt.FunctionClass([[y] for y in range(4)])
    answers = ({0}, {1, 2}, {3}), ({0}, {2}, {1, 3})
    nodes = [[({}, 0), {0: 0}], *([({0: ys}, 2) for ys in node] for node in answers)]
    result = given_queries.solve(F, nodes, certify=True)
    assert (result.value, result.verify()) == (4, BOTH)


@tt.define.tree
def own_ldim(points, labels):
    for x in points:
        yield [{x: 0}, {x: 1}]


@tt.define.tree
def own_fat(points, labels, scale):
    for x in points:
        for s in labels:
            yield [{x: {y for y in labels if y <= s}}, {x: {y for y in labels if y >= s + scale}}]


@tt.define.tree
def own_bandit(points, labels):
    for x in points:
        yield [{x: set(labels) - {y}} for y in labels]


@tt.define.tree
def own_multiclass(points, labels):
    for x in points:
        for a, b in combinations(labels, 2):
            yield [{x: a}, {x: b}]


def random_class(rng, functions, points, labels):
    return tt.FunctionClass([rng.choices(labels, k=points) for _ in range(functions)])


def test_definitions_equal_the_built_ins():
    for rng in seeds(12):
        F = random_class(rng, rng.randint(10, 150), 9, [0, 1, 1, 0, tt.STAR][: rng.choice([4, 5])])
        G = random_class(rng, rng.randint(10, 90), 5, range(4))
        for result, expected in (
            (own_ldim.solve(F, certify=True), tt.littlestone_dimension(F)),
            (own_fat.solve(G, 2, certify=True), tt.sequential_fat_shattering_dimension(G, 2)),
            (own_multiclass.solve(G, certify=True), tt.multiclass_littlestone_dimension(G)),
        ):
            assert (result.value, result.verify()) == (expected, BOTH)
        assert own_bandit(G) == tt.bandit_littlestone_dimension(G)


@SHAPES
def test_both_sides_verify_on_classes_of_several_words(quantity, oracle):
    for rng in seeds(3):
        F = random_class(rng, rng.randint(70, 200), 6, LABELS)
        nodes = [[({x: y}, rng.randint(1, 40)) for y in LABELS] for x in F.points]
        nodes += [[({x: {0, 1}}, rng.randint(1, 9)), ({x: {1, 2}}, 0)] for x in F.points[:2]]
        nodes += [[({x: 0}, rng.randint(1, 9)), ({x: {1, 2}}, 7)] for x in F.points[2:]]
        assert quantity.solve(F, nodes, certify=True).verify() == BOTH


def test_a_timeout_gives_bounds_with_a_witness():
    F = tt.FunctionClass(np.random.default_rng(0).integers(0, 3, (3000, 60)))
    result = own_bandit.solve(F, timeout=0.5)
    assert 0 <= result.lower < result.upper <= 19
    assert result.verify() == ({"lower"} if result.witness is not None else set())
    assert own_bandit.solve(F, timeout=0).verify() == set()
    assert own_bandit.at_least(6, F) and not own_bandit.at_least(20, F)


def test_threads_change_neither_value_nor_witness(monkeypatch):
    F, results = tt.FunctionClass(np.random.default_rng(1).integers(0, 3, (130, 12))), []
    for threads in (1, 3):
        monkeypatch.setattr(tt.settings, "threads", threads)
        results.append(own_bandit.solve(F))
    assert results[0] == results[1] and results[0].value == tt.bandit_littlestone_dimension(F)


def test_weights_may_be_huge_or_tiny():
    F = tt.classes.all_functions(2, 2)
    for unit in (10**40, Fraction(1, 10**40)):
        nodes = [[({x: 0}, unit), ({x: 1}, 2 * unit)] for x in F.points]
        assert (given_tree(F, nodes), given_queries(F, nodes)) == (2 * unit, 4 * unit)
    with pytest.raises(tt.TooLarge, match="round them"):
        given_tree(F, [[({0: 0}, 1), ({0: 1}, 10**40)]])
