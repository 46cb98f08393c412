from dataclasses import replace
from fractions import Fraction
from itertools import combinations, product

import networkx as nx
import numpy as np
import pytest
from scipy.sparse import csr_array

import theorytools as tt
from tests.support.cases import BINARY, MANY, as_class, assert_agrees, random_rows, seeds, shared
from tests.support.oracles import shattering as oracle
from theorytools.checkers.shattering import Exhaustion

vc, fat = tt.vc_dimension, tt.fat_shattering_dimension


def test_vc_agrees_with_the_oracle_dense_and_sparse():
    for rng in seeds(150):
        rows, points = random_rows(rng, rng.choice(BINARY), 30, 6, partial=rng.random() < 0.3)
        F, expected = as_class(rows, points), oracle.vc(rows, points)
        assert_agrees(vc, expected, F)
        if rows and not F.is_partial:
            assert_agrees(vc, expected, tt.FunctionClass(csr_array(np.array(rows) > 0)))


def test_fat_agrees_with_the_oracle():
    for rng in seeds(80):
        rows, points = random_rows(rng, rng.choice(MANY), 20, 3, partial=rng.random() < 0.3)
        scale = rng.choice([Fraction(1, 3), Fraction(5, 6), 1, 2, 3])
        assert_agrees(fat, oracle.fat(rows, points, scale), as_class(rows, points), scale)


def patterns(table, columns):
    return len({tuple(row) for row in table[:, columns].tolist()})


@pytest.mark.parametrize("size", [63, 64, 65, 129, 500])
def test_every_largest_set_is_listed(size):
    for rng in seeds(3):
        table = np.random.default_rng(rng.randrange(99)).random((size, 12)) < rng.choice([0.2, 0.5])
        F = tt.FunctionClass(table)
        d = vc(F)
        found, larger = (
            {s for s in combinations(range(12), k) if patterns(table, s) == 2**k}
            for k in (d, d + 1)
        )
        assert found and not larger
        assert sorted(vc.witnesses(F)) == sorted(found)


def test_wide_classes_pass_the_checker():
    for rng in seeds(6):
        generator = np.random.default_rng(rng.randrange(10**6))
        table = generator.random((rng.choice([40, 300]), 70)) < rng.choice([0.03, 0.08])
        results = [vc.solve(tt.FunctionClass(t), certify=True) for t in (table, csr_array(table))]
        results.append(
            fat.solve(tt.FunctionClass(generator.integers(0, 7, (150, 9))), 3, certify=True)
        )
        assert all(result.verify() == {"lower", "upper"} for result in results)


def test_graphs_are_searched_sparse():
    G = nx.powerlaw_cluster_graph(600, 6, 0.7, seed=1)
    sparse = tt.FunctionClass.from_graph(G)
    dense = tt.FunctionClass(nx.to_numpy_array(G, dtype=int) + np.eye(600, dtype=int))
    assert sparse == dense and vc(sparse) == vc(dense) >= 4


def test_the_checker_agrees_with_the_oracle_on_any_set():
    verdicts = set()
    for rng in seeds(100):
        rows, points = random_rows(rng, (0, 1, 2), 25, 3, partial=True)
        chosen = rng.choices(range(points), k=rng.randint(0, 2))
        options = list(product([Fraction(1, 2), Fraction(3, 2)], repeat=len(chosen)))
        expected = [oracle.shatters_set(rows, chosen, levels, 1) for levels in options]
        F = as_class(rows, points)
        assert [tt.is_shattered(F, chosen, 1, levels) for levels in options] == expected
        assert tt.is_shattered(F, chosen, 1) == any(expected)
        verdicts.add(any(expected))
    assert verdicts == {True, False}


def test_a_false_upper_bound_is_rejected():
    result = vc.solve(tt.classes.intervals(6))
    with pytest.raises(tt.CertificateError, match="larger set"):
        replace(result, lower=1, upper=1, witness=(0,), proof=Exhaustion(1)).verify()


def test_threads_change_neither_value_nor_witness():
    F = tt.FunctionClass(np.random.default_rng(3).random((800, 36)) < 0.5)
    results = []
    for tt.settings.threads in (1, 3):
        results.append(vc.solve(F))
    assert results[0].exact and results[0] == results[1]


TABLES = {
    "zoo-1": (4, 5),
    "vote": (6, 8),
    "tic-tac-toe": (6, 8),
    "anneal": (4, 8),
    "kr-vs-kp": (7, 10),
    "mushroom": (9, 11),
}
GRAPHS = {
    "ca-HepPh.edgelist": 5,
    "facebook_combined.txt": 6,
    "gnutella31-d.txt": 4,
    "BIOGRID-MV-Physical-3.5.169.edgelist": 5,
    "oregon2_010331.txt": 6,
    "z-alue7065.txt": 3,
    "p2p-Gnutella09.edgelist": 5,
}


@pytest.mark.parametrize("name", TABLES)
def test_real_tables(name):
    F = tt.FunctionClass(np.loadtxt(shared(f"data/tables/{name}.txt"), dtype=int)[:, 1:])
    assert (vc(F), tt.littlestone_dimension(F)) == TABLES[name]


@pytest.mark.parametrize("name", GRAPHS)
def test_published_graph_dimensions(name):
    """From Coudert, Csikós, Ducoffe and Viennot, "Practical computation of graph VC-dimension"."""
    result = vc.solve(
        tt.FunctionClass.from_edges(np.loadtxt(shared(f"data/graphs/{name}"), dtype=int))
    )
    assert result.value == GRAPHS[name] and result.verify() == {"lower"}


@pytest.mark.parametrize("common", [0, 1])
def test_a_dense_table_with_a_rare_label_agrees_with_the_oracle(common, monkeypatch):
    monkeypatch.setattr("theorytools.define.thin_tables.THIN_CELLS", 0)
    monkeypatch.setattr("theorytools.define.thin_tables.RARE", 3)
    for rng in seeds(30):
        rows = [tuple(common ^ (rng.random() < 0.25) for _ in range(8)) for _ in range(25)]
        result = tt.vc_dimension.solve(as_class(rows, 8, (0, 1)))
        assert result.value == oracle.vc(rows, 8) and result.verify() == {"lower"}


def test_repeated_and_opposite_points_are_searched_once():
    half = np.random.default_rng(0).random((1000, 30)) < 0.3
    F = tt.FunctionClass(np.hstack([half, ~half] * 20))
    result = tt.vc_dimension.solve(F, timeout=60)  # 40^6 times the work otherwise
    assert result.value == tt.vc_dimension(tt.FunctionClass(half))
    assert result.verify() == {"lower"}
