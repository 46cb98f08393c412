import itertools
import math
import random
from fractions import Fraction

import pytest
import sympy

from theorytools.core.run import Run
from theorytools.discovery.hull import convex_hull
from theorytools.discovery.linear import Inequality, irredundant, premises


def slack(vector, point):
    return vector[0] + sum(c * x for c, x in zip(vector[1:], point))


def faces_by_brute_force(points):
    """Each facet as its set of points: a hyperplane through d of them with the rest on one side."""
    found = set()
    for chosen in itertools.combinations(points, len(points[0])):
        normals = sympy.Matrix([[1, *point] for point in chosen]).nullspace()
        if len(normals) == 1:
            slacks = [slack(list(normals[0]), point) for point in points]
            if min(slacks) >= 0 or max(slacks) <= 0:
                found.add(frozenset(p for p, s in zip(points, slacks) if s == 0))
    return found


@pytest.mark.parametrize("seed", range(12))
def test_facets_agree_with_brute_force_and_survive_an_embedding(seed):
    rng, dimension = random.Random(seed), 1 + seed % 4
    corners = {tuple(int(i == j) for j in range(dimension)) for i in range(-1, dimension)}
    drawn = {tuple(Fraction(rng.randrange(5), 2) for _ in range(dimension)) for _ in range(5)}
    points = sorted(corners | drawn)
    truth = faces_by_brute_force(points)
    for embed in (lambda p: p, lambda p: (7, *p, 10**30 * p[0] - 3 * p[-1] + 1)):
        hull = convex_hull(Run(), list(map(embed, points)))
        assert len(hull.equations) == len(embed(points[0])) - dimension
        assert all(slack(v, embed(p)) == 0 for v in hull.equations for p in points)
        assert all(slack(v, embed(p)) >= 0 for v in hull.facets for p in points)
        faces = [frozenset(p for p in points if slack(v, embed(p)) == 0) for v in hull.facets]
        assert len(faces) == len(truth) and set(faces) == truth


def test_published_counts():
    def count(points):
        return len(convex_hull(Run(), list(points)).facets)

    assert count(itertools.product(range(3), repeat=4)) == 8
    assert count(itertools.permutations(range(5))) == 2**5 - 2
    assert count([t**k for k in range(1, 5)] for t in range(12)) == 12 * 9 // 2  # cyclic
    assert count([(1, 2)]) == 0
    cuts = itertools.product((0, 1), repeat=5)
    assert count([a ^ b for a, b in itertools.combinations(s, 2)] for s in cuts) == 56
    assert all(math.gcd(*v) == 1 for v in convex_hull(Run(), [(0, 0), (6, 0), (0, 4)]).facets)


def test_implication():
    chain = [Inequality.between(0, 1), Inequality.between(2, 3), Inequality.of({1: 1, 2: -1}, 1)]
    assert premises(Run(), Inequality.of({0: 2, 3: -2}, 2), chain) == [0, 1, 2]
    assert premises(Run(), Inequality.of({0: 2, 3: -2}, 1), chain) is None
    assert premises(Run(), Inequality.between(1, 0), chain) is None
    assert irredundant(Run(), [Inequality.of({0: 1, 3: -1}, 1), *chain]) == chain
