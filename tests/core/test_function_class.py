import operator
import pickle
from fractions import Fraction
from itertools import product

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array

import theorytools as tt
from tests.support.cases import random_rows, seeds
from theorytools import STAR, FunctionClass


def test_equal_rows_merge_and_keep_the_first():
    F = FunctionClass([[1, 0], [0, 0], [True, 0.0]], names="abc")
    assert (list(F), F.names) == ([(1, 0), (0, 0)], ("a", "b"))


@pytest.mark.parametrize("dtype", [bool, np.uint8, np.int64, np.uint64, float, object])
def test_large_arrays_merge_like_lists(dtype):
    table = np.random.default_rng(0).integers(0, 2, (700, 9))
    expected = list(dict.fromkeys(map(tuple, table.tolist())))
    for given in (table.astype(dtype), np.asfortranarray(table.astype(dtype)), csr_array(table)):
        assert list(FunctionClass(given)) == expected


@pytest.mark.parametrize(
    "values", [[-128, -2], [200, 255], [-3, 0, 90], [0, 1000], [2**63 - 1, -(2**63)], [0.5, 0.1]]
)
def test_array_values_survive(values):
    assert [y for (y,) in FunctionClass(np.array([values]).T)] == list(map(tt.rational, values))


def test_a_float_is_its_decimal_even_beside_its_binary_value():
    assert len(FunctionClass([[0.1], [Fraction(0.1)], [Fraction(1, 10)]])) == 2


def test_equality_ignores_order_and_names_but_not_labels():
    F = FunctionClass(["01", "11"], points="xy")
    G = FunctionClass(["11", "10"], points="yx", names="ab")
    assert F == G and hash(F) == hash(G)
    assert FunctionClass(["01", "11"], points="xy", labels=[0, 1, 2]) != F
    assert FunctionClass(["10", "11"], points="xy") != F


def test_the_input_array_is_not_shared():
    table = np.array([[0, 1]], np.int8)
    F = FunctionClass(table)
    table[0, 0] = 1
    assert list(F) == [(0, 1)]
    with pytest.raises(AttributeError):
        F.points = ()


def test_operations_match_their_definitions_dense_and_sparse():
    for rng in seeds(60):
        rows, points = random_rows(rng, (-1, 0, 0, 2), 8, 4)
        other = [tuple(rng.choices((0, 3), k=points)) for _ in range(3)]
        if not rows:
            continue
        dense = FunctionClass(rows)
        for build in (np.array, lambda table: csr_array(np.array(table))):
            F, G = FunctionClass(build(rows)), FunctionClass(build(other))
            some = rng.sample(range(points), rng.randint(0, points))
            assert dense == F and hash(F) == hash(dense) and pickle.loads(pickle.dumps(F)) == F
            assert set(F.restrict(some)) == {tuple(f[x] for x in some) for f in rows}
            assert set(F.where({0: 0})) == {f for f in rows if f[0] == 0}
            assert F.where({0: 7}).labels == F.restrict(some).labels == F.labels
            assert set(F.dual()) == set(zip(*F))
            assert set(F | G) == {*rows, *other}
            assert set(F.product(G)) == {f + g for f, g in product(rows, other)}
            assert set(abs(F)) == {tuple(map(abs, f)) for f in rows}
            assert set(np.int64(-2) * F) == {tuple(-2 * y for y in f) for f in rows}
            assert set(F + other[0]) == {tuple(map(operator.add, f, other[0])) for f in rows}
            assert set(F.combine(max, G)) == {tuple(map(max, *fg)) for fg in product(rows, other)}


def test_partial_classes():
    F = FunctionClass(["0*", "*0"], labels=(0, 1))
    assert F.is_partial and (0, STAR) in F and list(F.map({0: 5, 1: 6})) == [(5, STAR), (STAR, 5)]
    totals = [sorted(G) for G in F.disambiguations()]
    assert sorted(totals) == [[(0, 0)], [(0, 0), (0, 1)], [(0, 0), (1, 0)], [(0, 1), (1, 0)]]


def test_other_sources():
    F = FunctionClass(["110", "111", "011"], points="abc")
    assert FunctionClass.from_sets(["ab", "abc", "cb"]) == F
    assert FunctionClass.from_graph(nx.path_graph("abc")) == F
    assert FunctionClass.from_edges(["ab", "cb", "ba", "aa"]) == F
    assert FunctionClass.from_functions(["ab".count, "abc".count, "bc".count], "abc") == F
    assert list(FunctionClass.from_graph(nx.path_graph(3), closed=False)) == [(0, 1, 0), (1, 0, 1)]
    frame = pd.DataFrame({"x": [2**60 + 1], "y": [0.5]}, index=["f"])
    assert FunctionClass(frame) == FunctionClass([[2**60 + 1, "1/2"]], points="xy")


def test_a_large_graph_is_never_dense():
    path = np.arange(100_000)
    tt.settings.memory = 100 << 20
    F = FunctionClass.from_edges(np.column_stack((path, path + 1)))
    assert (len(F), len(F.where({5: 1})), len(F.restrict([5, 6]))) == (100_001, 3, 4)
    assert F.dual() == F and tt.vc_dimension(F) == tt.littlestone_dimension(F) == 2
    with pytest.raises(tt.TooLarge, match="100001 x 100001"):
        F.storage.dense()


def test_repr_can_be_pasted_back():
    names = {"FunctionClass": FunctionClass, "STAR": STAR, "Fraction": Fraction}
    for F in (
        FunctionClass([["1/3", STAR], ["cat", (1, 2)]], points=[(0, 1), "é"], names="fg"),
        FunctionClass([], points=3, labels=[0, 1]),
        FunctionClass([[]]),
    ):
        assert eval(repr(F), names) == F


def test_projection_and_one_inclusion_graph():
    F = FunctionClass(["000", "001", "011"])
    assert F.project(tt.Tree([[1], [0, 0]])) == (tt.Tree([[0], [0, 0]]), tt.Tree([[1], [0, 0]]))
    assert sorted(x for *_, x in F.one_inclusion_graph().edges(data="point")) == [1, 2]


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: FunctionClass([[0, 1], [0]]), "row 1 has 1 values, but row 0 has 2"),
        (lambda: FunctionClass([[0, 1], [0, float("nan")]]), "row 1, column 1 is 'nan'"),
        (lambda: FunctionClass(np.array([[0, np.inf]])), "row 0, column 1 is 'inf'"),
        (lambda: FunctionClass(csr_array([[0, np.nan]])), "row 0, column 1 is nan"),
        (lambda: FunctionClass([[None]]), "write tt.STAR"),
        (lambda: FunctionClass([[[1]]]), "hashable"),
        (lambda: FunctionClass([0, 1]), "a list with a value per point"),
        (lambda: FunctionClass([{0, 1}]), "from_sets"),
        (lambda: FunctionClass([[2]], labels=[0, 1]), "add it to labels="),
        (lambda: FunctionClass([[0, 1]], points="aa"), "'a' twice"),
        (lambda: FunctionClass([[0, 1]], points="a"), "1 entries for 2 columns"),
        (lambda: FunctionClass([[0]]).restrict([4]), "4 is not a point"),
        (lambda: FunctionClass([[0]]) | FunctionClass([[0, 1]]), "different points"),
        (lambda: 2 * FunctionClass([["a"]]), "needs numbers"),
    ],
)
def test_bad_input_names_the_cause(build, message):
    with pytest.raises((ValueError, TypeError), match=message):
        build()


@pytest.mark.parametrize("dtype", ["i1", "u1", ">i2", "i8", "u8"])
@pytest.mark.parametrize("rare", [-128, -1, 2, 126, 127, 255, 256, 1 << 40])
def test_one_rare_value_in_a_large_array_is_seen(dtype, rare):
    table = np.eye(70, 12, dtype=dtype)
    table[33, 5] = np.int64(rare).astype(dtype)
    rows = list(dict.fromkeys(map(tuple, table.tolist())))
    assert list(FunctionClass(table)) == rows
    assert FunctionClass(table).labels == tuple(sorted({y for row in rows for y in row}))
