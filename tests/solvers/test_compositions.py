from collections import Counter
from fractions import Fraction
from itertools import combinations_with_replacement, product
from math import prod

import numpy as np
import pytest

from tests.support.cases import seeds
from theorytools.solvers.compositions import Compositions
from theorytools.solvers.polynomial_max.de_casteljau import split


@pytest.mark.parametrize(("parts", "total"), [(1, 0), (1, 3), (2, 0), (2, 5), (3, 4), (7, 2)])
def test_rows_positions_and_counts(parts, total):
    grid, longer = Compositions(parts, total), Compositions(parts, total + 1)
    multisets = list(combinations_with_replacement(range(parts), total))
    sequences = Counter(tuple(sorted(S)) for S in product(range(parts), repeat=total))
    assert grid.counts.tolist() == [[S.count(z) for z in range(parts)] for S in multisets]
    assert grid.rank(grid.counts).tolist() == list(range(len(multisets)))
    assert grid.multinomials.tolist() == [sequences[S] for S in multisets]
    assert grid.monomials(range(parts)).tolist() == [prod(S) for S in multisets]
    assert (longer.counts[grid.grown] == grid.counts[:, None] + np.eye(parts)).all()


def value(grid, numerators, scale, weights):
    return Fraction(sum(grid.multinomials * grid.monomials(weights) * numerators), scale)


def test_a_cut_keeps_the_polynomial_and_rounds_only_upward():
    for rng in seeds(20):
        grid = Compositions(rng.randint(2, 4), rng.randint(1, 5))
        numerators = np.array([rng.randint(-(10**9), 10**9) for _ in range(grid.size)], object)
        i, j = sorted(rng.sample(range(grid.parts), 2))
        t = rng.choice([Fraction(1, 2), Fraction(2, 7)])
        exact = split(grid, (numerators, 1), (i, j, t))
        rounded = split(grid, (numerators.astype(np.int64), 1), (i, j, t))
        for lost, (part, scale), (near, _) in zip((j, i), exact, rounded):
            weights = [rng.randint(0, 5) for _ in range(grid.parts)]
            outer = [Fraction(weight * (z != lost)) for z, weight in enumerate(weights)]
            outer[i] += (1 - t) * weights[lost]
            outer[j] += t * weights[lost]
            assert value(grid, part, scale, weights) == value(grid, numerators, 1, outer)
            assert all(
                0 <= error <= grid.total * scale for error in near.astype(object) * scale - part
            )
