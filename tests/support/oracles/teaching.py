"""Teaching, compression and the structure of classes, straight from the definitions."""

from itertools import combinations, permutations, product
from math import comb, inf


def subsets(items, most=None):
    items = list(items)
    sizes = range(len(items) + 1 if most is None else most + 1)
    return [chosen for size in sizes for chosen in combinations(items, size)]


def agree(f, g, points):
    return all(f[x] == g[x] for x in points)


def teaches(rows, f, points):
    return all(g == f or not agree(f, g, points) for g in rows)


def teaching_size(rows, f):
    return next(len(S) for S in subsets(range(len(f))) if teaches(rows, f, S))


def teaching(rows):
    return max((teaching_size(rows, f) for f in rows), default=-1)


def best_case(rows):
    return min((teaching_size(rows, f) for f in rows), default=-1)


def recursive(rows):
    """Remove the easiest functions, again and again."""
    if not rows:
        return -1
    least = best_case(rows)
    return max(least, recursive([f for f in rows if teaching_size(rows, f) > least]))


def clash(f, S, g, T):
    return agree(f, g, S) and agree(f, g, T)


def no_clash(rows):
    rows = sorted(set(rows))

    def extend(lessons, k):
        if len(lessons) == len(rows):
            return True
        f = rows[len(lessons)]
        return any(
            not any(clash(f, S, g, T) for g, T in lessons) and extend([*lessons, (f, S)], k)
            for S in combinations(range(len(f)), k)
        )

    return next(k for k in range(len(rows[0]) + 1) if extend([], k)) if rows else -1


def traces(rows, S):
    return {tuple(f[x] for x in S) for f in rows}


def shattered(rows, n):
    return [S for S in subsets(range(n)) if len(traces(rows, S)) == 2 ** len(S)]


def cube_at(rows, f, S):
    """The functions that agree with f outside S, if they take every pattern on S."""
    cube = {g for g in rows if agree(f, g, set(range(len(f))) - set(S))}
    return frozenset(cube) if len(cube) == 2 ** len(S) else None


def strongly_shattered(rows, n):
    return [S for S in subsets(range(n)) if any(cube_at(rows, f, S) for f in rows)]


def vc(rows, n):
    return max(map(len, shattered(rows, n)), default=-1)


def is_maximum(rows, n):
    return len(set(rows)) == sum(comb(n, i) for i in range(vc(rows, n) + 1))


def is_maximal(rows, n):
    others = set(product((0, 1), repeat=n)) - set(rows)
    return all(vc([*rows, g], n) > vc(rows, n) for g in others)


def is_ample(rows, n):
    return shattered(rows, n) == strongly_shattered(rows, n)


def is_intersection_closed(rows, n):
    return all(tuple(map(min, f, g)) in rows for f in rows for g in rows)


def shift(rows, x):
    lowered = {f: (*f[:x], 0, *f[x + 1 :]) for f in rows}
    return {f if g in rows else g for f, g in lowered.items()}


def corners(rows, n):
    """The functions that lie in just one maximal cube."""

    def maximal_cubes(f):
        cubes = {cube_at(rows, f, S) for S in subsets(range(n))} - {None}
        return [c for c in cubes if not any(c < d for d in cubes)]

    return {f for f in rows if len(maximal_cubes(f)) == 1}


def has_corner_peeling(rows, n):
    return not rows or any(has_corner_peeling(set(rows) - {f}, n) for f in corners(rows, n))


def samples(rows, n):
    return [tuple(zip(S, y)) for S in subsets(range(n)) for y in sorted(traces(rows, S))]


def keys_of(sample, k, labelled):
    return subsets(sample if labelled else [x for x, _ in sample], k)


def is_scheme(rows, n, rebuilt, labelled):
    return all(
        any(
            key in rebuilt and all(rebuilt[key][x] == y for x, y in sample)
            for key in keys_of(sample, n, labelled)
        )
        for sample in samples(rows, n)
    )


def compression(rows, n, labelled, proper):
    """Give each sample a key in turn; a key's samples must fit one hypothesis."""
    if not rows:
        return -1
    labels = {y for f in rows for y in f}
    hypotheses = set(rows) if proper else set(product(labels, repeat=n))
    todo = samples(rows, n)

    def extend(place, possible, k):
        if place == len(todo):
            return True
        fitting = {h for h in hypotheses if all(h[x] == y for x, y in todo[place])}
        keys = keys_of(todo[place], k, labelled)[::-1]
        if any(possible.get(key, hypotheses) <= fitting for key in keys):
            return extend(place + 1, possible, k)
        return any(
            (left := possible.get(key, hypotheses) & fitting)
            and extend(place + 1, possible | {key: left}, k)
            for key in keys
        )

    return next((k for k in range(n + 1) if extend(0, {}, k)), inf)


def isomorphic(rows, others, n, labels, flips):
    renamings = [dict(zip(labels, p)) for p in (permutations(labels) if flips else [labels])]
    return any(
        {tuple(r.get(f[x]) for x, r in zip(order, chosen)) for f in rows} == set(others)
        for order in permutations(range(n))
        for chosen in product(renamings, repeat=n)
    )
