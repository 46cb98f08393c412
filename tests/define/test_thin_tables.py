"""Definitions on sparse classes, where the sparse searches take over."""

import pytest

import theorytools as tt
from tests.support.cases import seeds
from theorytools.define import thin_tables
from theorytools.define.games import search
from theorytools.define.shattered_sets import shape


def at_each_point(points, labels, first):
    for x in points:
        yield [{x: first}, {x: 1 - first}]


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
