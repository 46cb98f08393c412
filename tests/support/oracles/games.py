"""Rademacher complexities and game values, straight from their definitions."""

from fractions import Fraction
from functools import cache
from itertools import combinations, product


def on_tree(rows, levels):
    """The total, for a tree given by its levels."""
    total = 0
    for bits in product((0, 1), repeat=len(levels)):
        path = [level[int("".join(map(str, (0, *bits[:t]))), 2)] for t, level in enumerate(levels)]
        total += max(sum((2 * b - 1) * f[x] for b, x in zip(bits, path)) for f in rows)
    return Fraction(total, 2 ** len(levels))


def on_sample(rows, sample):
    return on_tree(rows, [[x] * 2**t for t, x in enumerate(sample)])


def worst_sample(rows, n):
    return max(
        on_sample(rows, s) for s in product(range(len(rows[0])), repeat=n) if sorted(s) == [*s]
    )


def worst_tree(rows, n):
    @cache
    def value(scores, left):
        if not left:
            return max(scores)
        return max(
            Fraction(1, 2)
            * sum(
                value(tuple(s + e * y for s, y in zip(scores, column)), left - 1) for e in (-1, 1)
            )
            for column in zip(*rows)
        )

    return value((0,) * len(rows), n)


def _solve(equations):
    """The one solution of a square system, each row ending in its right side, or None."""
    rows = [[Fraction(a) for a in row] for row in equations]
    for j in range(len(rows)):
        i = next((i for i in range(j, len(rows)) if rows[i][j]), None)
        if i is None:
            return None
        rows[i], rows[j] = rows[j], rows[i]
        pivot = [a / rows[j][j] for a in rows[j]]
        rows = [[a - row[j] * b for a, b in zip(row, pivot)] for row in rows]
        rows[j] = pivot
    return [row[-1] for row in rows]


def game_value(cost):
    """The best of the row mixtures that level the columns of some square block."""
    values = []
    for size in range(1, min(len(cost), len(cost[0])) + 1):
        for rows in combinations(cost, size):
            columns = list(zip(*rows))
            for block in combinations(columns, size):
                found = _solve([[*column, -1, 0] for column in block] + [[1] * size + [0, 1]])
                if found and min(found[:-1]) >= 0:
                    values.append(max(sum(p * c for p, c in zip(found, col)) for col in columns))
    return min(values)


def minimax_regret(losses, comparators, rounds, randomized):
    @cache
    def value(history):
        if len(history) == rounds:
            return -min(sum(losses[h][z] for z in history) for h in comparators)
        later = [value(tuple(sorted((*history, z)))) for z in range(len(losses[0]))]
        cost = [[a + b for a, b in zip(row, later)] for row in losses]
        return game_value(cost) if randomized else min(map(max, cost))

    return value(())


LOSSES = {
    "zero-one": lambda a, y: int(a != y),
    "absolute": lambda a, y: abs(a - y),
    "squared": lambda a, y: (a - y) ** 2,
}


def _real_guesses(later, loss):
    """The labels, and the points at which two labels' costs cross."""
    yield from later
    for (a, u), (b, v) in combinations(sorted(later.items()), 2):
        yield Fraction(a + b, 2) + Fraction(v - u, 2) / (b - a if loss == "squared" else 1)


def minimax_supervised_regret(rows, labels, rounds, loss, realizable):
    cost = LOSSES[loss]

    def best(history):
        return min(sum(cost(f[x], y) for x, y in history) for f in rows)

    def at(history, x):
        longer = {y: tuple(sorted((*history, (x, y)))) for y in labels}
        later = {y: value(h) for y, h in longer.items() if not (realizable and best(h))}
        if loss == "zero-one":
            return game_value([[cost(a, y) + v for y, v in later.items()] for a in labels])
        return min(
            max(cost(a, y) + v for y, v in later.items()) for a in _real_guesses(later, loss)
        )

    @cache
    def value(history):
        if len(history) == rounds:
            return -best(history)
        return max(at(history, x) for x in range(len(rows[0])))

    return value(())


def worst_regret(losses, comparators, rounds, play):
    """``play(history)`` maps rows to probabilities."""
    return max(
        sum(p * losses[h][z] for t, z in enumerate(zs) for h, p in play(zs[:t]).items())
        - min(sum(losses[h][z] for z in zs) for h in comparators)
        for zs in product(range(len(losses[0])), repeat=rounds)
    )


def most_mistakes(rows, rounds, guess, scale=0):
    """``guess(history, x)`` is a label, for a history of pairs."""
    return max(
        sum(abs(guess([(u, f[u]) for u in xs[:t]], x) - f[x]) > scale for t, x in enumerate(xs))
        for f in rows
        for xs in product(range(len(f)), repeat=rounds)
    )


def worst_supervised_regret(rows, labels, rounds, loss, guess):
    """``guess(history, x)`` maps predictions to probabilities, for a history of pairs."""
    cost = LOSSES[loss]
    return max(
        sum(p * cost(a, y) for t, (x, y) in enumerate(zs) for a, p in guess(zs[:t], x).items())
        - min(sum(cost(f[x], y) for x, y in zs) for f in rows)
        for zs in product(product(range(len(rows[0])), labels), repeat=rounds)
    )
