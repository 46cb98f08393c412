"""The best rule of all, by a linear programme in floats, and the Dudley bound."""

import math
from itertools import combinations, pairwise, product

from scipy.optimize import linprog

from tests.support.oracles.covering import free_number, least_cost


def minimax_excess_risk(literal, family):
    """``literal`` is a ``Definitions``. There is a variable for each sequence and hypothesis."""
    cells = list(product(literal.samples, range(len(literal.losses))))
    risks = [[math.prod(D[z] for z in S) * literal.risk(D, h) for S, h in cells] for D in family]
    sums = [[S == T for T, _ in cells] + [0] for S in literal.samples]
    limits = [(0, 1)] * len(cells) + [(None, None)]
    bests = [literal.best(D) for D in family]
    costs = [0] * len(cells) + [1]
    return linprog(costs, [[*r, -1] for r in risks], bests, sums, [1] * len(sums), limits).fun


def generic_objective(literal):
    """The variables are a mixture for each multiset, then the gap, then the stability rate."""
    multisets = sorted({tuple(sorted(S)) for S in literal.samples})
    cells = list(product(multisets, range(len(literal.losses))))

    def loss(S, z):
        return [literal.losses[h][z] * (tuple(sorted(S)) == T) for T, h in cells]

    gaps = [[literal.empirical(S, h) * (S == T) for T, h in cells] + [-1, 0] for S in multisets]
    changes = [
        [a - b for a, b in zip(loss((*S[:i], new, *S[i + 1 :]), z), loss(S, z))] + [0, -1]
        for S, i, new, z in product(multisets, range(literal.n), literal.Z, literal.Z)
    ]
    bounds = [*map(literal.best_empirical, multisets), *[0] * len(changes)]
    sums = [[S == T for T, _ in cells] + [0, 0] for S in multisets]
    limits = [(0, 1)] * len(cells) + [(None, None)] * 2
    costs = [0] * len(cells) + [1, 1]
    return linprog(costs, gaps + changes, bounds, sums, [1] * len(sums), limits).fun


def dudley_bound(demands):
    """The covering number changes only at a group's radius, so the best a is 0, 1 or a radius."""
    n = len(demands[0][0])
    groups = (group for k in range(2, len(demands) + 1) for group in combinations(demands, k))
    ends = sorted({0, 1, *(min(1, math.sqrt(least_cost(group, 2) / n)) for group in groups)})
    areas = [
        (b - a) * math.sqrt(math.log(free_number(demands, (a + b) / 2, 2)))
        for a, b in pairwise(ends)
    ]
    return min(4 * a + 12 / math.sqrt(n) * sum(areas[i:]) for i, a in enumerate(ends))
