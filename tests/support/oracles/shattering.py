"""Definitions 13, 24 and 25 by brute force. Rows are tuples, and None is "undefined"."""

from fractions import Fraction
from functools import cache
from itertools import combinations, product


@cache
def fits(value, sign, level, scale):
    return value is not None and 2 * sign * (value - level) >= scale


def levels_at(rows, x, scale):
    """A level can be lowered until it is half the scale above some value."""
    return {row[x] + Fraction(scale) / 2 for row in rows if row[x] is not None}


def sequential_fat(rows, points, scale):
    @cache
    def depth(alive):
        if not alive:
            return -1
        best = 0
        for x in range(points):
            for level in levels_at(alive, x, scale):
                sides = [
                    frozenset(f for f in alive if fits(f[x], e, level, scale)) for e in (-1, 1)
                ]
                if all(sides):
                    best = max(best, 1 + min(map(depth, sides)))
        return best

    return depth(frozenset(rows))


def shatters_tree(rows, tree, levels, scale):
    """``tree`` and ``levels`` are lists of levels."""

    def follows(f, signs):
        node = 0
        for t, sign in enumerate(signs):
            if not fits(f[tree[t][node]], sign, levels[t][node], scale):
                return False
            node = 2 * node + (sign > 0)
        return True

    return all(any(follows(f, s) for f in rows) for s in product((-1, 1), repeat=len(tree)))


def shatters_set(rows, chosen, levels, scale):
    return all(
        any(all(fits(f[x], e, s, scale) for x, e, s in zip(chosen, signs, levels)) for f in rows)
        for signs in product((-1, 1), repeat=len(chosen))
    )


def fat(rows, points, scale):
    best = -1
    for size in range(points + 1):
        if not any(
            shatters_set(rows, chosen, levels, scale)
            for chosen in combinations(range(points), size)
            for levels in product(*(levels_at(rows, x, scale) for x in chosen))
        ):
            break
        best = size
    return best


def littlestone(rows, points):
    """For labels 0/1 or -1/+1."""
    return sequential_fat(rows, points, 1)


def vc(rows, points):
    return fat(rows, points, 1)
