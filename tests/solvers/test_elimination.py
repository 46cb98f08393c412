"""Sparse elimination, against FLINT's dense solver."""

import pytest
from flint import fmpz_mat

from tests.support.cases import seeds
from theorytools.solvers.lp.elimination import factorise, solve, solve_transposed


def test_both_systems_agree_with_a_dense_solver():
    singular = set()
    for rng in seeds(150):
        size = rng.randint(1, 12)
        rows = [rng.choices([0, 0, 0, 1, -1, 2], k=size) for _ in range(size)]
        sparse, dense = [dict(enumerate(row)) for row in rows], fmpz_mat(rows)
        singular.add(dense.det() == 0)
        if dense.det() == 0:
            with pytest.raises(ZeroDivisionError):
                factorise(sparse, lambda: None)
            continue
        pivots, b = factorise(sparse, lambda: None), rng.choices(range(-3, 4), k=size)
        column = fmpz_mat(size, 1, b)
        assert solve(pivots, b) == dense.solve(column).entries()
        assert solve_transposed(pivots, b) == dense.transpose().solve(column).entries()
    assert singular == {False, True}
