"""The neighbours of VC and Littlestone dimension, by brute force on lists of rows.

Points are 0..n-1, and None stands for an undefined cell.
"""

from fractions import Fraction
from functools import cache
from itertools import combinations, permutations, product


def parts(rows, x):
    """The rows by their label at x."""
    found = {}
    for f in rows:
        if f[x] is not None:
            found.setdefault(f[x], []).append(f)
    return [frozenset(part) for part in found.values()]


def multiclass_littlestone(rows, n):
    @cache
    def value(V):
        pairs = (pair for x in range(n) for pair in combinations(parts(V, x), 2))
        return max((1 + min(map(value, pair)) for pair in pairs), default=0)

    return value(frozenset(rows)) if rows else -1


def bandit_littlestone(rows, n, labels):
    @cache
    def shatters(V, depth):
        if depth == 0 or not V:
            return bool(V)
        return any(
            all(
                shatters(frozenset(f for f in V if f[x] not in (y, None)), depth - 1)
                for y in labels
            )
            for x in range(n)
        )

    depth = 0
    while shatters(frozenset(rows), depth):
        depth += 1
    return depth - 1


def randomized_littlestone(rows, n):
    @cache
    def value(V):
        splits = [sides for x in range(n) if len(sides := parts(V, x)) == 2]
        return max((Fraction(1 + value(a) + value(b), 2) for a, b in splits), default=0)

    return value(frozenset(rows)) if rows else -1


def expected_mistakes(rows, n, rounds, mistakes):
    """The game itself: the learner picks the chance of saying 1, and then the label is chosen."""

    @cache
    def value(errors, left):
        best = Fraction(0)
        for x in range(n if left else 0):
            after = [
                tuple(min(e + (f[x] != y), mistakes + 1) for e, f in zip(errors, rows))
                for y in (0, 1)
            ]
            values = [value(e, left - 1) for e in after if min(e) <= mistakes]
            if values:
                best = max(best, *values, (1 + sum(values)) / 2 * (len(values) - 1))
        return best

    return value((0,) * len(rows), rounds) if rows else -1


def best_guess(costs):
    return min(max(c + (i != guess) for i, c in enumerate(costs)) for guess in range(len(costs)))


def self_directed(rows, n):
    @cache
    def value(V):
        splits = [sides for x in range(n) if len(sides := parts(V, x)) > 1]
        return min((best_guess([value(side) for side in sides]) for sides in splits), default=0)

    return value(frozenset(rows)) if rows else -1


def order_mistakes(rows, n):
    """The mistake bound for each order."""

    @cache
    def value(V, order):
        if len(V) == 1:
            return 0
        return best_guess([value(side, order[1:]) for side in parts(V, order[0])])

    return [value(frozenset(rows), order) if rows else -1 for order in permutations(range(n))]


def differences(rows, points, center):
    return {tuple(f[x] != center[x] for x in points) for f in rows}


def longest(rows, n, center, arrangements, fits):
    """The most points, in some arrangement, whose patterns of difference from a centre fit."""
    for k in range(n, -1, -1):
        for points in arrangements(range(n), k):
            if any(fits(differences(rows, points, c), k) for c in ([center] if center else rows)):
                return k
    return -1


def star(rows, n, center=None):
    def fits(patterns, k):
        return all(tuple(j == i for j in range(k)) in patterns for i in range(k + 1))

    return longest(rows, n, center, combinations, fits)


def eluder(rows, n, center=None):
    def fits(patterns, k):
        return {(*pattern, True).index(True) for pattern in patterns} == set(range(k + 1))

    return longest(rows, n, center, permutations, fits)


def threshold(rows, n, center):
    def fits(patterns, k):
        return all(tuple(j < i for j in range(k)) in patterns for i in range(k + 1))

    return longest(rows, n, center, permutations, fits)


def hollow_star(rows, n, labels):
    def fitted(sample):
        return any(all(f[x] == y for x, y in sample) for f in rows)

    for k in range(max(n, 2), 0, -1):
        for sample in combinations(product(range(n), labels), k):
            if not fitted(sample) and all(map(fitted, combinations(sample, k - 1))):
                return k
    return 0 if rows else -1


def eluder_at_scale(rows, n, scale, center=None, pairs=False):
    """With ``pairs``, both functions may change along the sequence."""
    best = 0 if rows else -1
    for centers in [rows] if pairs and rows else [[c] for c in ([center] if center else rows)]:
        gaps = [[abs(a - b) for a, b in zip(f, c)] for f in rows for c in centers]
        sums = {sum(g[x] ** 2 for x in S) for g in gaps for S in subsets(range(n))}
        for square in {scale**2} | {s for s in sums if s >= scale**2}:
            sequences = [()]
            while sequences:
                best = max(best, len(sequences[0]))
                sequences = [
                    (*S, x)
                    for S in sequences
                    for x in range(n)
                    if any(sum(g[j] ** 2 for j in S) <= square < g[x] ** 2 for g in gaps)
                ]
    return best


def subsets(items):
    return (S for k in range(len(items) + 1) for S in combinations(items, k))


def largest_set(rows, n, shattered):
    """The most points whose fully defined traces pass the test."""
    k = 0
    while any(
        shattered({t for f in rows if None not in (t := tuple(f[x] for x in S))}, k)
        for S in combinations(range(n), k)
    ):
        k += 1
    return k - 1


def natarajan(rows, n):
    def shattered(traces, k):
        pairs = (combinations({t[i] for t in traces}, 2) for i in range(k))
        return any(all(t in traces for t in product(*box)) for box in product(*pairs))

    return largest_set(rows, n, shattered)


def compared(rows, n, test):
    def shattered(traces, k):
        levels = product(*({t[i] for t in traces} for i in range(k)))
        return any(len({tuple(map(test, t, s)) for t in traces}) == 2**k for s in levels)

    return largest_set(rows, n, shattered)


def graph(rows, n):
    return compared(rows, n, lambda a, b: a == b)


def pseudo(rows, n):
    return compared(rows, n, lambda a, b: a >= b)


def vc(rows, n):
    return largest_set(rows, n, lambda traces, k: len(traces) == 2**k)


def dual_vc(rows, n):
    return vc([tuple(f[x] for f in rows) for x in range(n)], len(rows))


def ds(rows, n):
    def shattered(traces, k):
        def has_neighbours(t):
            near = ([i for i in range(k) if t[i] != u[i]] for u in traces)
            return len({where[0] for where in near if len(where) == 1}) == k

        while (kept := set(filter(has_neighbours, traces))) != traces:
            traces = kept
        return bool(traces)

    return largest_set(rows, n, shattered)


def edges(rows, n):
    lines = {
        frozenset(g for g in rows if all(f[j] == g[j] for j in range(n) if j != x))
        for f in rows
        for x in range(n)
    }
    return [line for line in lines if len(line) > 1]


def density(rows, n):
    rows, lines = list(set(rows)), edges(rows, n)
    ratios = (
        Fraction(sum(max(len(line.intersection(S)) - 1, 0) for line in lines), len(S))
        for S in subsets(rows)
        if S
    )
    return max(ratios, default=0)


def outdegree(rows, n):
    lines = edges(rows, n)
    return min(
        max((sum(f in line and f != h for line, h in zip(lines, heads)) for f in rows), default=0)
        for heads in product(*lines)
    )


def least_over_fillings(rows, n, dimension):
    options = [list(product(*((0, 1) if y is None else (y,) for y in f))) for f in set(rows)]
    return min(dimension(list(total), n) for total in set(map(frozenset, product(*options))))
