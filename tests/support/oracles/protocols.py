"""Online protocols by brute force. A row is a tuple of labels, with None where it is undefined.

A deterministic game is searched over whole histories. A randomised one is the normal form: every
pure learner against every pure adversary, solved in floats by SciPy.
"""

import math
from fractions import Fraction
from functools import cache
from itertools import combinations, product
from types import SimpleNamespace

import numpy as np
from scipy.optimize import linprog


def rules(labels, loss, actions=None, feedback=None, outcomes=None):
    def allows(label, y):
        return label is not None and (label == y if outcomes is None else loss(label, y) == 0)

    return SimpleNamespace(
        actions=labels if actions is None else actions,
        outcomes=labels if outcomes is None else outcomes,
        loss=loss,
        feedback=feedback or (lambda a, y: y),
        allows=allows,
    )


def value(rows, points, game, rounds, randomized=False, realizable=True, order="adaptive"):
    if order == "adaptive":
        schedules = [[range(points)] * rounds]
    else:
        sequences = product(range(points), repeat=rounds) if order == "announced" else [order]
        schedules = [[[x] for x in sequence] for sequence in sequences]
    values = []
    for schedule in schedules:
        targets = [
            f
            for f in set(rows)
            if all(
                any(game.allows(f[x], y) or not realizable for x in xs for y in game.outcomes)
                for xs in schedule
            )
        ]
        if targets and schedule:
            solve = normal_form if randomized else deterministic
            values.append(solve(targets, game, schedule, realizable))
    return max(values, default=0)


def deterministic(rows, game, schedule, realizable):
    """``worlds`` lists each f and sequence of outcomes that fit what the learner has seen."""

    def play(t, worlds):
        if t == len(schedule):
            return max(total for _, total in worlds)
        values = []
        for x in schedule[t]:
            replies = []
            for a in game.actions:
                seen = {}
                for (f, total), y in product(worlds, game.outcomes):
                    if not realizable or game.allows(f[x], y):
                        cost = game.loss(a, y) - (0 if realizable else game.loss(f[x], y))
                        seen.setdefault(game.feedback(a, y), set()).add((f, total + cost))
                replies.append(max((play(t + 1, w) for w in seen.values()), default=-math.inf))
            values.append(min(replies))
        return max(values)

    return play(0, {(f, 0) for f in rows})


def normal_form(rows, game, schedule, realizable):
    """Pure strategies are added while some best reply beats the current mixtures."""

    def moves(f, t):
        pairs = product(schedule[t], game.outcomes)
        return [(x, y) for x, y in pairs if f is None or game.allows(f[x], y)]

    def total(history):
        own = 0 if realizable else min(sum(game.loss(f[x], y) for x, y, _ in history) for f in rows)
        return float(sum(game.loss(a, y) for _, y, a in history) - own)

    def view(history):
        return tuple((x, a, game.feedback(a, y)) for x, y, a in history)

    def act(learner, history, x):
        return learner.get((view(history), x), game.actions[0])

    def move(adversary, history):
        f, plan = adversary
        return plan.get(history) or moves(f, len(history))[0]

    def outcome(learner, adversary):
        history = ()
        for _ in schedule:
            x, y = move(adversary, history)
            history += ((x, y, act(learner, history, x)),)
        return total(history)

    def best_adversary(f, history, mixture):
        if len(history) == len(schedule):
            return total(history) * sum(p for p, _ in mixture), {}
        options = []
        for x, y in moves(f, len(history)):
            worth, plan = 0, {history: (x, y)}
            for a in game.actions:
                if part := [(p, L) for p, L in mixture if act(L, history, x) == a]:
                    more, onward = best_adversary(f, (*history, (x, y, a)), part)
                    worth, plan = worth + more, plan | onward
            options.append((worth, plan))
        return max(options, key=lambda option: option[0])

    def best_learner(cases):
        seen = view(cases[0][2])
        if len(seen) == len(schedule):
            return sum(p * total(history) for p, _, history in cases), {}
        worth, plan = 0, {}
        for x in schedule[len(seen)]:
            options = []
            for a in game.actions:
                groups = {}
                for p, adversary, history in cases:
                    shown, y = move(adversary, history)
                    if shown == x:
                        case = p, adversary, (*history, (x, y, a))
                        groups.setdefault(game.feedback(a, y), []).append(case)
                replies = [best_learner(group) for group in groups.values()]
                onward = {key: b for _, part in replies for key, b in part.items()}
                options.append((sum(more for more, _ in replies), onward | {(seen, x): a}))
            more, onward = min(options, key=lambda option: option[0])
            worth, plan = worth + more, plan | onward
        return worth, plan

    targets = rows if realizable else [None]
    learners, adversaries = [{}], [(targets[0], {})]
    while True:
        costs = np.array([[outcome(L, A) for L in learners] for A in adversaries])
        shift = 1 - costs.min()
        solved = linprog(-np.ones(len(learners)), costs + shift, np.ones(len(adversaries)))
        p, q = solved.x / -solved.fun, solved.ineqlin.marginals / solved.fun
        mixture = [pair for pair in zip(p, learners) if pair[0] > 0]
        replies = [(*best_adversary(f, (), mixture), f) for f in targets]
        upper, plan, f = max(replies, key=lambda reply: reply[0])
        lower, learner = best_learner([(w, A, ()) for w, A in zip(q, adversaries) if w > 0])
        if upper - lower < 1e-7:
            return upper
        learners.append(learner)
        adversaries.append((f, plan))


def set_littlestone(rows, points, sets):
    """The depth of a tree with, for each guess, an edge whose set of labels leaves it out."""
    labels = set().union(*sets, *rows) - {None}

    @cache
    def depth(V):
        best = 0
        for x in range(points):
            parts = [(S, frozenset(f for f in V if f[x] in S)) for S in sets]
            guesses = []
            for guess in labels:
                wrong = [W for S, W in parts if W and guess not in S]
                if V not in wrong:
                    guesses.append(max((1 + depth(W) for W in wrong), default=0))
            best = max(best, min(guesses, default=0))
        return best

    return depth(frozenset(rows))


def shtarkov(rows, points, rounds, order="adaptive"):
    """Over every tree or sequence. A label is a tuple of the outcomes' chances."""
    outcomes = range(len(rows[0][0]))
    paths = list(product(outcomes, repeat=rounds))
    if order == "adaptive":
        nodes = sorted({path[:t] for path in paths for t in range(rounds)})
        plans = (dict(zip(nodes, xs)) for xs in product(range(points), repeat=len(nodes)))
    else:
        sequences = product(range(points), repeat=rounds) if order == "announced" else [order]
        plans = ({p[:t]: xs[t] for p in paths for t in range(rounds)} for xs in sequences)

    def likelihood(f, plan, path):
        return math.prod((f[plan[path[:t]]][y] for t, y in enumerate(path)), start=Fraction(1))

    return max(sum(max(likelihood(f, plan, p) for f in rows) for p in paths) for plan in plans)


def subsets(labels, size):
    return [frozenset(S) for S in combinations(labels, size)]
