"""Protocols beside their definitions in plain Python, and how far randomised ones reach."""

import math
import random
from functools import cache, partial
from operator import ne

import theorytools as tt
from tests.benchmarks.harness import Case


def taste(a, y):
    return y if a == 1 else None


def plain(F, loss, feedback, rounds, realizable):
    """The memoised recursion on each function's total, as a researcher would write it."""
    rows, labels = list(F), F.labels

    @cache
    def value(t, totals):
        if not t:
            return 0
        best = -math.inf
        for x in range(len(F.points)):
            least = math.inf
            for a in labels:
                groups = {}
                for f, total in totals:
                    for y in [rows[f][x]] if realizable else labels:
                        new = total + loss(a, y) - loss(rows[f][x], y)
                        group = groups.setdefault(feedback(a, y), {})
                        group[f] = max(new, group.get(f, new))
                worst = -math.inf
                for group in groups.values():
                    top = max(group.values())
                    onward = tuple((f, total - top) for f, total in group.items())
                    worst = max(worst, top + value(t - 1, onward))
                least = min(least, worst)
            best = max(best, least)
        return best

    return value(rounds, tuple((f, 0) for f in range(len(rows))))


def drawn(functions, points, labels):
    rng = random.Random(1)
    return tt.FunctionClass([rng.choices(range(labels), k=points) for _ in range(functions)])


def cases():
    def shown(a, y):
        return y

    def distance(a, y):
        return abs(a - y)

    def direction(a, y):
        return (a < y) - (y < a)

    games = [
        ("full feedback, 64 x 10", drawn(64, 10, 2), ne, shown, 7, True),
        ("bandit, 30 x 6, 3 labels", drawn(30, 6, 3), ne, ne, 7, True),
        ("apple tasting, 14 x 7", drawn(14, 7, 2), ne, taste, 7, True),
        ("apple tasting, 7 singletons", tt.classes.singletons(7), ne, taste, 8, True),
        ("higher or lower, 20 x 4, 5 labels", drawn(20, 4, 5), distance, direction, 5, True),
        ("agnostic apple tasting, 8 x 5", drawn(8, 5, 2), ne, taste, 13, False),
    ]
    for name, F, loss, feedback, rounds, realizable in games:
        quantity = tt.define.protocol("timed", loss=loss, feedback=feedback)
        ours = partial(quantity, F, rounds, realizable=realizable)
        baseline = partial(plain, F, loss, feedback, rounds, realizable)
        yield Case("deterministic protocols", f"{name}, {rounds} rounds", ours, baseline)

    apple, regret = tt.apple_tasting_mistakes, tt.transductive_regret
    full, bandit = (tt.define.protocol("timed", loss=ne, feedback=seen) for seen in (shown, ne))
    singletons = tt.classes.singletons
    reach = {
        "apple tasting, 2 singletons, 7 rounds": partial(apple, singletons(2), 7, True),
        "apple tasting, 3 singletons, 5 rounds": partial(apple, singletons(3), 5, True),
        "apple tasting, 5 singletons, 3 rounds": partial(apple, singletons(5), 3, True),
        "agnostic apple tasting, 2 singletons, 4 rounds": partial(
            apple, singletons(2), 4, True, False
        ),
        "bandit, 9 x 3, 3 labels, 3 rounds": partial(bandit, drawn(9, 3, 3), 3, True),
        "full feedback, 32 x 10, no horizon": partial(full, drawn(32, 10, 2), None, True),
        "transductive regret, thresholds(4), 6 rounds": partial(
            regret, tt.classes.thresholds(4), 6
        ),
    }
    yield from (Case("randomised protocols", name, call) for name, call in reach.items())
