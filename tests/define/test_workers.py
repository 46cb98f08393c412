"""The searches for sets and trees give the same witness however their workers interleave."""

import random
from contextlib import contextmanager
from itertools import combinations, repeat

import numpy as np
import pytest

import theorytools as tt
from tests.support.cases import seeds
from theorytools.core.run import Run
from theorytools.core.storage import Sparse
from theorytools.define.shattered_sets import search as sets
from theorytools.define.shattered_sets import sparse_search
from theorytools.define.trees import search as trees
from theorytools.runtime import parallel


@pytest.fixture
def widths(monkeypatch):
    """Workers take short turns of random length and order. Gives how many there were at once."""
    turns, seen = random.Random(0), set()

    def each(step, calls):
        seen.add(len(calls))
        order = turns.sample(range(len(calls)), len(calls))
        answers = {i: step(calls[i][0], 1 << turns.randrange(13)) for i in order}
        return [answers[i] for i in range(len(calls))]

    monkeypatch.setattr(parallel, "side_by_side", contextmanager(lambda: (yield each)))
    monkeypatch.setattr(parallel, "slices", lambda run, first: repeat((1, tt.settings.threads)))
    monkeypatch.setattr(sets, "FIRST_BUDGET", 1)
    monkeypatch.setattr(trees, "FIRST_BUDGET", 1)
    monkeypatch.setattr(sparse_search, "FIRST_PIVOTS", 1)
    return seen


def table(rng, functions, points, density):
    return np.random.default_rng(rng.getrandbits(32)).random((functions, points)) < density


@pytest.mark.parametrize("quantity", [tt.vc_dimension, tt.littlestone_dimension])
def test_dense_searches(quantity, widths):
    for rng in seeds(20):
        F = tt.FunctionClass(table(rng, rng.randint(60, 400), 13, rng.uniform(0.15, 0.4)))
        alone, shared = (quantity.solve(F, certify=True) for tt.settings.threads in (1, 3))
        assert alone == shared and shared.verify() == {"lower", "upper"}
        assert quantity(F) == shared.value
    assert widths >= {1, 3}


def test_the_sparse_search(widths):
    for rng in seeds(20):
        codes = np.unique(table(rng, 60, 10, rng.uniform(0.15, 0.3)), axis=0).astype(np.int8)
        ones = codes.nonzero()
        search = sparse_search.SparseSetSearch(
            Sparse.from_cells(codes.shape, *ones, codes[ones], 0)
        )
        size = max(
            len(points)
            for count in range(6)
            for points in combinations(range(10), count)
            if len(set(map(bytes, codes[:, points]))) == 2**count
        )
        alone, shared = (search.find(Run(), size) for tt.settings.threads in (1, 3))
        assert alone == shared and len(np.unique(codes[:, shared], axis=0)) == 2**size
        assert search.find(Run(), size + 1) is None
    assert widths >= {1, 3}
