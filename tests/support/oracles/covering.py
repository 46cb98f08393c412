"""Covering numbers by brute force. A tree is a list of levels, and a sample a list of points."""

import math
from fractions import Fraction
from functools import cache
from itertools import combinations, product

import numpy as np
from scipy.optimize import linprog, minimize


def paths(depth):
    """Each path, as its (level, position) nodes."""
    leaves = range(1 << max(depth - 1, 0))
    return [tuple((t, leaf >> (depth - 1 - t)) for t in range(depth)) for leaf in leaves]


def on_tree(rows, levels):
    """Each function on each path, as its nodes and its values there."""
    routes = paths(len(levels))
    return sorted(
        {(path, tuple(f[levels[t][i]] for t, i in path)) for f in rows for path in routes}
    )


def on_sample(rows, sample):
    path = tuple((t, 0) for t in range(len(sample)))
    return sorted({(path, tuple(f[x] for x in sample)) for f in rows})


def serves(centre, demand, scale, p):
    gaps = [abs(centre[t][i] - y) for (t, i), y in zip(*demand)]
    if p == math.inf:
        return all(gap <= scale for gap in gaps)
    return sum(gap**p for gap in gaps) <= len(gaps) * scale**p


def is_cover(demands, centres, scale, p):
    return all(any(serves(v, demand, scale, p) for v in centres) for demand in demands)


def proper_number(rows, levels, demands, scale, p):
    trees = [[[f[x] for x in level] for level in levels] for f in set(rows)]
    sets = {frozenset(d for d in demands if serves(v, d, scale, p)) for v in trees}
    for size in range(len(sets) + 1):
        if any(len(set().union(*chosen)) == len(demands) for chosen in combinations(sets, size)):
            return size


@cache
def least_cost(group, p):
    """The least largest sum of p-th powers that one centre has, from SciPy."""
    nodes = sorted({node for path, _ in group for node in path})
    places = np.array([[nodes.index(node) for node in path] for path, _ in group])
    values = np.array([row for _, row in group], float)
    goal = np.eye(len(nodes) + 1)[-1]
    if p == 1:
        A, b = [], []
        for at, row in zip(places, values):
            for signs in product((-1, 1), repeat=len(row)):
                A.append(-goal)
                A[-1][at] = signs
                b.append(row @ signs)
        return linprog(goal, A, b, bounds=(None, None)).fun

    def slack(x):
        return x[-1] - ((x[places] - values) ** 2).sum(axis=1)

    start, rule = 100 * goal, {"type": "ineq", "fun": slack}
    found = minimize(lambda x: x[-1], start, jac=lambda x: goal, constraints=rule, tol=1e-12)
    return found.x[-1] - slack(found.x).min()


def has_centre(group, scale, p):
    if p != math.inf:
        return least_cost(group, p) <= float(len(group[0][0]) * scale**p) + 1e-6
    at = {}
    for demand in group:
        for node, y in zip(*demand):
            at.setdefault(node, []).append(y)
    return all(Fraction(max(ys) - min(ys)) / 2 <= scale for ys in at.values())


def free_number(demands, scale, p):
    """The fewest groups, each with a centre, into which the demands can be put."""

    def fits(groups, done, most):
        if done == len(demands):
            return True
        for k, group in enumerate([*groups, ()][:most]):
            larger = (*group, demands[done])
            if (not group or has_centre(larger, scale, p)) and fits(
                [*groups[:k], larger, *groups[k + 1 :]], done + 1, most
            ):
                return True
        return False

    return next(most for most in range(len(demands) + 1) if fits([], 0, most))


def sequential_covering_number(rows, levels, scale, p, proper):
    demands = on_tree(rows, levels)
    if proper:
        return proper_number(rows, levels, demands, scale, p)
    return free_number(demands, scale, p)


def covering_number(rows, sample, scale, p, proper):
    demands = on_sample(rows, sample)
    if proper:
        return proper_number(rows, [[x] for x in sample], demands, scale, p)
    return free_number(demands, scale, p)


def all_trees(points, depth):
    return product(*(product(range(points), repeat=1 << t) for t in range(depth)))
