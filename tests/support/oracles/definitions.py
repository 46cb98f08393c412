"""Trees and queries by their definitions. A node is a list of (set of rows, weight)."""

import math
from functools import cache
from itertools import combinations, permutations, product


def tree_value(rows, nodes):
    """The best tree of each depth, until more depth changes nothing or the value must be infinite.

    If it is finite, some branch of any tree drops a row at each side that counts.
    """
    rows = frozenset(rows)
    if not rows:
        return -1
    reachable, pending = {rows}, [rows]
    while pending:
        alive = pending.pop()
        new = {alive & side for node in nodes for side, _ in node if alive & side} - reachable
        reachable |= new
        pending += new
    most_if_finite = len(rows) * max((w for node in nodes for _, w in node), default=0)
    best = dict.fromkeys(reachable, 0)
    while best[rows] <= most_if_finite:
        deeper = {
            alive: max(
                [0]
                + [
                    min(w + best[alive & side] for side, w in node)
                    for node in nodes
                    if all(alive & side for side, _ in node)
                ]
            )
            for alive in reachable
        }
        if deeper == best:
            return best[rows]
        best = deeper
    return math.inf


def query_value(rows, nodes):
    """The best query tree with no more levels than there are rows."""

    @cache
    def cost(alive, levels):
        if len(alive) <= 1:
            return 0
        worst = (
            max(w + cost(alive & side, levels - 1) for side, w in node if alive & side)
            for node in nodes
        )
        return min(worst, default=math.inf) if levels else math.inf

    return cost(frozenset(rows), len(rows))


def having(rows, points, y):
    return frozenset(f for f in rows if all(f[x] == y for x in points))


def list_littlestone(rows, points, labels, k):
    lists = product(range(points), combinations(labels, k + 1))
    return tree_value(rows, [[(having(rows, [x], y), 1) for y in ys] for x, ys in lists])


def scaled_littlestone(rows, points, labels):
    pairs = product(range(points), combinations(labels, 2))
    nodes = [[(having(rows, [x], y), abs(a - b)) for y in (a, b)] for x, (a, b) in pairs]
    return tree_value(rows, nodes)


def robust_littlestone(rows, points, labels, near):
    """The adversary shows z, and then says which x it came from, and that point's label."""
    nodes = [
        [(having(rows, near[x], a), 1), (having(rows, near[w], b), 1)]
        for z, x, w in product(range(points), repeat=3)
        if z in near[x] and z in near[w]
        for a, b in permutations(labels, 2)
    ]
    return tree_value(rows, nodes)


def membership_queries(rows, points, labels):
    return query_value(
        set(rows), [[(having(rows, [x], y), 1) for y in labels] for x in range(points)]
    )


def equivalence_queries(rows, points, hypotheses):
    def answers(h):
        wrong = {(x, f[x]) for f in rows for x in range(points) if f[x] != h[x]}
        return [(frozenset([h]), 1)] + [(having(rows, [x], y), 1) for x, y in wrong]

    return query_value(set(rows), [answers(h) for h in hypotheses])


def extended_teaching(rows, points, labels):
    def specifying_size(h):
        for size in range(points + 1):
            for some in combinations(range(points), size):
                if sum(all(f[x] == h[x] for x in some) for f in set(rows)) <= 1:
                    return size

    return max(map(specifying_size, product(labels, repeat=points)), default=0)
