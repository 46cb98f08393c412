"""Online learners from their definitions: each maps the whole history to a distribution."""

import math
from collections import Counter
from fractions import Fraction
from itertools import combinations

from .shattering import littlestone


def totals(losses, comparators, history):
    return {h: sum(losses[h][z] for z in history) for h in comparators}


def normalised(weights):
    return {h: weight / sum(weights.values()) for h, weight in weights.items()}


def leader(losses, comparators, history, ties="first", penalty=lambda i, h: 0):
    scores = {
        h: total + sum(penalty(i, h) for i in range(len(history) + 1))
        for h, total in totals(losses, comparators, history).items()
    }
    tied = [h for h in comparators if scores[h] == min(scores.values())]
    chosen = {"first": tied[:1], "last": tied[-1:], "uniform": tied}[ties]
    return normalised(dict.fromkeys(chosen, Fraction(1)))


def exponential_weights(losses, comparators, history, rate):
    """In floating point."""
    scores = totals(losses, comparators, history)
    return normalised({h: math.exp(-rate * total) for h, total in scores.items()})


def scheduled_weights(losses, comparators, history):
    """The rate after n rounds is sqrt(8 ln d) / (B (1 + 1/sqrt(1) + ... + 1/sqrt(n)))."""
    spread = max(max(column) - min(column) for column in zip(*losses))
    steps = 1 + sum(t**-0.5 for t in range(1, len(history) + 1))
    rate = math.sqrt(8 * math.log(len(comparators))) / (spread * steps) if spread else 0
    return exponential_weights(losses, comparators, history, rate)


def _nearest_distribution(point):
    """The nearest of the projections on each face of the simplex that land in that face."""
    candidates = []
    for size in range(1, len(point) + 1):
        for face in combinations(point, size):
            shift = (1 - sum(point[h] for h in face)) / size
            candidates.append({h: point[h] + shift if h in face else Fraction(0) for h in point})
    inside = [p for p in candidates if min(p.values()) >= 0]
    return min(inside, key=lambda p: sum((p[h] - point[h]) ** 2 for h in point))


def gradient_descent(losses, comparators, history, step):
    p = normalised(dict.fromkeys(comparators, Fraction(1)))
    for z in history:
        p = _nearest_distribution({h: p[h] - step * losses[h][z] for h in p})
    return p


def version_space(rows, history):
    """An example that no remaining function fits is ignored."""
    for x, y in history:
        rows = [f for f in rows if f[x] == y] or rows
    return rows


def halving(rows, history, x):
    votes = Counter(f[x] for f in version_space(rows, history))
    return {max(votes, key=lambda y: (votes[y], y)): 1}


def soa(rows, history, x):
    """For two labels."""
    rows = version_space(rows, history)
    points = len(rows[0])
    depths = {y: littlestone([f for f in rows if f[x] == y], points) for y in {f[x] for f in rows}}
    return {max(depths, key=lambda y: (depths[y], y)): 1}
