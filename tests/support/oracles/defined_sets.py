"""Shattered nodes and patterns, straight from their definitions. A function is a tuple."""

from itertools import combinations, permutations, product


def shattering(functions, nodes):
    """A node is a list of sides, and a side is a predicate of a function."""
    return max(
        (
            size
            for size in range(len(nodes) + 1)
            for chosen in combinations(nodes, size)
            if all(
                any(all(side(f) for side in sides) for f in functions) for sides in product(*chosen)
            )
        ),
        default=-1,
    )


def pattern(functions, points, labels, rows_of, flips=False):
    if not functions:
        return -1
    return max(
        (
            d
            for d in range(1, points + 1)
            if _occurs(functions, points, labels, rows_of(d), d, flips)
        ),
        default=0,
    )


def _occurs(functions, points, labels, rows, d, flips):
    rows = [tuple(row) for row in rows]
    entries = [sorted({row[j] for row in rows}) for j in range(d)]
    meanings = [
        [dict(zip(column, image)) for image in permutations(labels, len(column))]
        if flips
        else [dict(zip(column, column))]
        for column in entries
    ]
    for chosen in permutations(range(points), d):
        traces = {tuple(f[x] for x in chosen) for f in functions}
        for meaning in product(*meanings):
            if all(tuple(m[y] for m, y in zip(meaning, row)) in traces for row in rows):
                return True
    return False


def list_natarajan(functions, points, labels, k):
    return max(
        (
            size
            for size in range(points + 1)
            for chosen in combinations(range(points), size)
            for lists in product(combinations(labels, k + 1), repeat=size)
            if set(product(*lists)) <= {tuple(f[x] for x in chosen) for f in functions}
        ),
        default=-1,
    )
