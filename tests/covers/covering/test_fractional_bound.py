"""The bound from weights on free covers in l1 and l2."""

from dataclasses import replace
from fractions import Fraction
from itertools import combinations, product

import pytest

import theorytools as tt
from tests.support.cases import MANY, as_class, random_levels, random_rows, seeds
from tests.support.oracles import covering as oracle
from theorytools.checkers.cover_numbers import WeightedRequirements
from theorytools.covers.covering import fractional_bound
from theorytools.encodings.covering import heaviest, maximal_cliques, situations

# The sides have squared lengths from 130 to 144, and the diagonals from 346 to 400.
PENTAGON = [(0, 10), (10, 3), (6, -8), (-6, -8), (-10, 3)]


def subsets(items):
    return [set(s) for size in range(len(items) + 1) for s in combinations(items, size)]


def test_maximal_cliques_agree_with_brute_force():
    for rng in seeds(60):
        vertices, density = range(rng.randint(1, 7)), rng.random()
        edges = {frozenset(e) for e in combinations(vertices, 2) if rng.random() < density}
        graph = [sum(({u, v} in edges or u == v) << v for v in vertices) for u in vertices]
        cliques = [s for s in subsets(vertices) if all({*e} in edges for e in combinations(s, 2))]
        expected = [sum(1 << v for v in s) for s in cliques if not any(s < t for t in cliques)]
        assert sorted(maximal_cliques(graph, lambda: None)) == sorted(expected)


@pytest.mark.parametrize("p", [1, 2])
def test_the_heaviest_option_is_the_heaviest_set_without_a_conflict(p):
    for rng in seeds(60):
        count, width = rng.randint(1, 7), rng.randint(0, 6)
        signs = [rng.choices((-1, 1), k=3) for _ in range(count)]
        values = [rng.choices(range(4), k=3) for _ in range(count)]
        weights = rng.choices(range(1, 9), k=count)
        conflicts = [
            {d, e}
            for d, e in combinations(range(count), 2)
            for shared in [[t for t in range(3) if signs[d][:t] == signs[e][:t]]]
            if sum(abs(values[d][t] - values[e][t]) ** p for t in shared) > width
        ]
        free = [s for s in subsets(range(count)) if not any(pair <= s for pair in conflicts)]
        expected = max(sum(weights[d] for d in s) for s in free)
        assert heaviest(list(situations(signs, values, width, p)), weights) == expected


@pytest.mark.parametrize("p", [1, 2])
def test_no_weights_prove_more_than_the_covering_number(p):
    for rng in seeds(15):
        rows, points = random_rows(rng, rng.choice(MANY), 5, 4)
        levels, scale = random_levels(rng, points, 2), Fraction(rng.randint(1, 4), 4)
        F, z = as_class(rows, points), tt.Tree(levels)
        more = oracle.sequential_covering_number(rows, levels, scale, p, False) + 1
        requirements = tuple(product(F, [(-1, 1), (1, 1)]))
        proof = WeightedRequirements(requirements, tuple(rng.randint(1, 2) for _ in requirements))
        result = tt.sequential_covering_number.solve(F, z, scale, p)
        with pytest.raises(tt.CertificateError):
            replace(result, lower=more, upper=more, witness=None, proof=proof).verify()


def test_weights_prove_more_than_a_clique_and_may_be_given_up(monkeypatch):
    # A centre serves a side of the pentagon and no diagonal. Six more functions are far from all.
    F = tt.FunctionClass([*PENTAGON, *((100 * k, 0) for k in range(1, 7))])
    result = tt.covering_number.solve(F, range(2), "sqrt(20)", 2, certify=True)
    assert (result.value, type(result.proof)) == (9, WeightedRequirements)
    assert result.verify() == {"lower", "upper"}
    with pytest.raises(tt.CertificateError):
        replace(result, arguments={**result.arguments, "scale": 7}).verify()
    monkeypatch.setattr(fractional_bound, "MOST_STEPS", 3)
    result = tt.covering_number.solve(F, range(2), "sqrt(20)", 2, certify=True)
    assert result.value == 9 and not isinstance(result.proof, WeightedRequirements)
    assert result.verify() == {"lower", "upper"}
