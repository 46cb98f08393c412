"""Packings, 0-covers and the growth function, by trying everything.

A class is a list of row tuples, and a tree is a list of levels of column numbers.
"""

import math
from fractions import Fraction
from itertools import combinations, product


def walks(levels):
    """The places (level, position) on each path. A tree of depth 0 has one empty path."""
    depth = len(levels)
    return [
        [(t, leaf >> (depth - 1 - t)) for t in range(depth)] for leaf in range(2**depth // 2 or 1)
    ]


def paths(levels):
    return [[levels[t][i] for t, i in walk] for walk in walks(levels)]


def constant(sample):
    return [[x] * 2**t for t, x in enumerate(sample)]


def trees(points, depth):
    return product(*(product(range(points), repeat=2**t) for t in range(depth)))


def far(f, g, path, scale, p):
    gaps = [abs(f[x] - g[x]) for x in path]
    if p == math.inf or not path:
        return max(gaps, default=0) > scale
    return Fraction(sum(gap**p for gap in gaps), len(path)) > Fraction(scale) ** p


def is_packing(functions, levels, scale, p, strong):
    def alone(i, path):
        return all(far(functions[i], g, path, scale, p) for j, g in enumerate(functions) if j != i)

    members = range(len(functions))
    if strong:
        return any(all(alone(i, path) for i in members) for path in paths(levels))
    return all(any(alone(i, path) for path in paths(levels)) for i in members)


def packing_number(rows, levels, scale, p, strong, known=0):
    """The packing number, or ``known`` if that is larger. Subsets of packings are packings."""
    rows = list(set(rows))
    while any(is_packing(s, levels, scale, p, strong) for s in combinations(rows, known + 1)):
        known += 1
    return known


def worst_packing_number(rows, candidates, scale, p, strong):
    best = 0
    for levels in candidates:
        best = packing_number(rows, levels, scale, p, strong, best)
    return best


def zero_cover_number(rows, levels):
    """The fewest partial trees among which the pairs of a function and a path can be shared."""
    needs = {
        tuple(((t, i), f[levels[t][i]]) for t, i in walk) for f in rows for walk in walks(levels)
    }
    needs = sorted(needs)

    def fits(done, cover, size):
        if done == len(needs):
            return True
        for i, tree in enumerate([*cover, {}][:size]):
            if all(tree.get(place, value) == value for place, value in needs[done]):
                grown = [*cover[:i], tree | dict(needs[done]), *cover[i + 1 :]]
                if fits(done + 1, grown, size):
                    return True
        return False

    return next(size for size in range(len(rows) + 1) if fits(0, [], size))


def zero_cover_by_recursion(rows, levels):
    """The same, from the root down. It reaches sizes that the definition does not."""
    if not levels or not rows:
        return min(1, len(rows))
    x = levels[0][0]
    left = [level[: len(level) // 2] for level in levels[1:]]
    right = [level[len(level) // 2 :] for level in levels[1:]]
    pieces = ([f for f in rows if f[x] == y] for y in {f[x] for f in rows})
    return sum(max(zero_cover_by_recursion(p, side) for side in (left, right)) for p in pieces)


def growth_function(rows, points, size):
    samples = product(range(points), repeat=size)
    return max(len({tuple(f[x] for x in sample) for f in rows}) for sample in samples)


def largest_choice(options):
    """The most ``(owner, blocked owners)`` of which none blocks another's owner."""
    if not options:
        return 0
    (owner, blocked), rest = options[0], options[1:]
    beside = [
        (other, blocks) for other, blocks in rest if other not in blocked and owner not in blocks
    ]
    return max(largest_choice(rest), 1 + largest_choice(beside))
