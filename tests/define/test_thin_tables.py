"""Definitions on sparse classes, where the sparse searches take over."""

import numpy as np
import pytest
from scipy.sparse import csr_array

import theorytools as tt
from tests.support.cases import seeds
from theorytools.define import thin_tables
from theorytools.define.games import search
from theorytools.define.shattered_sets import shape


def at_each_point(points, labels, first):
    for x in points:
        yield [{x: {first}}, {x: 1 - first}]


@pytest.mark.parametrize(
    ("define", "built_in", "module"),
    [
        (tt.define.shattering, tt.vc_dimension, shape),
        (tt.define.tree, tt.littlestone_dimension, search),
    ],
)
def test_the_sparse_searches_agree_with_the_dense(define, built_in, module, monkeypatch):
    classes = [
        tt.FunctionClass.from_sets([rng.sample(range(25), 3) for _ in range(90)], range(25))
        for rng in seeds(6)
    ]
    classes = [tt.FunctionClass(list(F)) for F in classes]
    expected, q, tables = list(map(built_in, classes)), define(at_each_point), []

    def thinned(sides):
        tables.append(thin_tables.thinned(sides))
        return tables[-1]

    monkeypatch.setattr(module, "thinned", thinned)
    for name, value in {"THIN_CELLS": 0, "DENSE_CELLS": 0, "RARE": 3}.items():
        monkeypatch.setattr(thin_tables, name, value)
    for F, value in zip(classes, expected):
        for first in (0, 1):
            result = q.solve(F, first)
            assert (result.value, result.verify()) == (value, {"lower"})
            assert tables[-1].fill == first


@tt.define.shattering
def listed_nodes(points, labels, nodes):
    yield from nodes


def test_nodes_at_single_points_are_read_from_a_sparse_class_without_a_table():
    for rng in seeds(40):
        rows = np.array([[rng.random() < 0.3 for _ in range(8)] for _ in range(rng.randint(1, 40))])
        sparse, dense = (tt.FunctionClass(t, labels=(0, 1)) for t in (csr_array(rows), rows))
        points = rng.sample(range(8), rng.randint(0, 8))
        nodes = [[{x: y} for y in rng.sample((0, 1), 2)] for x in points]
        if rng.random() < 0.5:  # one that needs the table, or that repeats a point
            others = [{0: 0}, {1: 1}], [{0: 0}, {0: 0}], [{0: 0}, {0: 1}], [{0: 1, 1: 1}, {0: 0}]
            nodes.insert(rng.randint(0, len(nodes)), rng.choice(others))
        result, expected = (listed_nodes.solve(F, nodes, certify=True) for F in (sparse, dense))
        assert result.value == expected.value == listed_nodes(sparse, nodes)
        assert result.definition == expected.definition
        assert result.verify() == {"lower", "upper"}
