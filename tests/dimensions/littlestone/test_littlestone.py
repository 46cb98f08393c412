from dataclasses import replace
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from scipy.sparse import csr_array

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
from tests.support.oracles import shattering as oracle

ldim, seq_fat = tt.littlestone_dimension, tt.sequential_fat_shattering_dimension


def test_littlestone_agrees_with_the_oracle():
    for rng in seeds(200):
        rows, points = random_rows(rng, rng.choice(BINARY), 24, 6, partial=rng.random() < 0.3)
        assert_agrees(ldim, oracle.littlestone(rows, points), as_class(rows, points))


def test_sequential_fat_agrees_with_the_oracle():
    for rng in seeds(150):
        rows, points = random_rows(rng, rng.choice(MANY), 20, 4, partial=rng.random() < 0.3)
        scale = rng.choice([Fraction(1, 3), Fraction(5, 6), 1, 2, 3])
        expected = oracle.sequential_fat(rows, points, scale)
        assert_agrees(seq_fat, expected, as_class(rows, points), scale)


@pytest.mark.parametrize("size", [63, 64, 65, 129])
def test_sizes_around_a_word(size):
    for rng in seeds(1):
        rows = rng.sample(list(product((0, 1), repeat=8)), size)
        assert_agrees(ldim, oracle.littlestone(rows, 8), as_class(rows, 8))
        rows = rng.sample(list(product(range(4), repeat=4)), size)
        assert_agrees(seq_fat, oracle.sequential_fat(rows, 4, 2), as_class(rows, 4), 2)


def test_sparse_classes_agree_with_the_oracle(monkeypatch):
    monkeypatch.setattr("theorytools.define.thin_tables.DENSE_CELLS", 0)
    for rng in seeds(80):
        rows, points = random_rows(rng, (0, 1), 24, 6)
        if rows:
            F = tt.FunctionClass(csr_array(np.array(rows)), labels=(0, 1))
            for G in (F, -F):  # the listed label is the larger in one, and the smaller in the other
                result = ldim.solve(G)
                assert result.value == oracle.littlestone(rows, points)
                assert result.verify() == {"lower"}


def test_signs_make_fat_shattering_littlestone_up_to_scale_two():
    F = tt.FunctionClass([[1 if x >= t else -1 for x in range(7)] for t in range(8)])
    assert [seq_fat(F, a) for a in ("1/100", 1, "sqrt(2)", 2, "201/100")] == [3, 3, 3, 3, 0]


def test_huge_values_and_floats_are_exact():
    F = tt.FunctionClass([[10**30], [10**30 + 1]])
    assert (seq_fat(F, 1), seq_fat(F, 1 + Fraction(1, 10**30))) == (1, 0)
    assert seq_fat(tt.FunctionClass([[0], [0.1 + 0.2]]), 0.3) == 1
    assert seq_fat(tt.FunctionClass([[0], [0.3]]), 0.1 + 0.2) == 1


def test_the_checker_agrees_with_the_oracle_on_changed_witnesses():
    verdicts = set()
    for rng in seeds(150):
        rows, points = random_rows(rng, (0, 1, 2, 3), 20, 4, partial=True)
        F = as_class(rows, points)
        witness = seq_fat.solve(F, 1).witness
        if witness and witness.points.depth:
            tree, levels = ([list(t) for t in z.levels] for z in (witness.points, witness.levels))
            changed = rng.choice(rng.choice([tree, levels]))
            changed[rng.randrange(len(changed))] = rng.randrange(points)
            expected = oracle.shatters_tree(rows, tree, levels, 1)
            assert tt.is_shattered(F, tt.Tree(tree), 1, tt.Tree(levels)) == expected
            verdicts.add(expected)
    assert verdicts == {True, False}


def test_no_strategy_proves_a_false_bound():
    for rng in seeds(100):
        rows, points = random_rows(rng, (0, 1), 20, 6)
        result = ldim.solve(as_class(rows, points), certify=True)
        if result.value > 0:
            less = result.value - 1
            proof = replace(result.proof, mistakes=less)
            with pytest.raises(tt.CertificateError):
                replace(result, lower=less, upper=less, witness=None, proof=proof).verify()


def test_every_witness_is_listed():
    rows = [(0, 0, 0), (0, 0, 1), (0, 1, 1), (1, 1, 1), (1, 0, 1)]
    half = [[Fraction(1, 2)], [Fraction(1, 2)] * 2]
    trees = ([[a], [b, c]] for a, b, c in product(range(3), repeat=3))
    expected = {tt.Tree(z) for z in trees if oracle.shatters_tree(rows, z, half, 1)}
    assert len(expected) > 1
    assert set(ldim.witnesses(as_class(rows, 3))) == expected


def test_a_tree_is_shattered_with_some_levels():
    for rng in seeds(60):
        rows, points = random_rows(rng, (0, 1, 2), 12, 3)
        tree = random_levels(rng, points, 2)
        options = product([Fraction(1, 2), Fraction(3, 2)], repeat=3)
        expected = any(oracle.shatters_tree(rows, tree, [[a], [b, c]], 1) for a, b, c in options)
        assert tt.is_shattered(as_class(rows, points), tt.Tree(tree), 1) == expected


def test_threads_and_memory_change_neither_value_nor_witness():
    F = tt.FunctionClass(np.random.default_rng(1).random((6000, 50)) < 0.3)
    results = []
    for tt.settings.threads, tt.settings.memory in [(1, 1 << 30), (3, 1 << 30), (2, 1 << 20)]:
        results.append(ldim.solve(F))
    assert results[0].exact and results[0] == results[1] == results[2]


def test_a_timeout_gives_bounds_and_a_witness():
    F = tt.FunctionClass(np.random.default_rng(0).random((60000, 300)) < 0.2)
    with pytest.raises(tt.Unfinished) as caught:
        ldim(F, timeout=0.3)
    result = caught.value.result
    assert 0 <= result.lower < result.upper <= 15
    assert result.verify() == {"lower"}


def test_bad_input_names_the_remedy():
    F = tt.FunctionClass([[0], [1], [2]])
    with pytest.raises(ValueError, match="use multiclass_littlestone_dimension"):
        ldim(F)
    with pytest.raises(ValueError, match="scale above 0"):
        seq_fat(F, 0)
    with pytest.raises(ValueError, match=r"F\.map"):
        seq_fat(tt.FunctionClass([["a"], ["b"]]), 1)
    with pytest.raises(ValueError, match="not a point"):
        tt.is_shattered(F, [7], 1)


def test_is_shattered_does_not_read_a_definitions_node_numbers_as_points():
    @tt.define.tree
    def two_sided(points, labels):
        return ([{x: 0}, {x: 1}] for x in points)

    F = tt.classes.thresholds(3)
    with pytest.raises(TypeError, match=r"call \.verify\(\) on its result"):
        tt.is_shattered(F, two_sided.solve(F).witness)
