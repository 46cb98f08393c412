"""Seeded random online protocols."""

from fractions import Fraction
from itertools import product


def random_rules(rng, labels, signed=True):
    """Keywords for a protocol. Any feedback, weights of 0, spare actions and other outcomes."""
    actions = [*labels, *["spare"] * (rng.random() < 0.3)]
    outcomes = list("pqr") if rng.random() < 0.25 else None
    costs = rng.choice([[1], [0, 1, 1], [0, 1, 2, Fraction(1, 2)], [-1 if signed else 3, 0, 1]])
    cells = list(product(actions, outcomes or labels))
    fair = rng.random() < 0.7
    loss = {(a, y): 0 if fair and a == y else rng.choice(costs) for a, y in cells}
    if outcomes:
        loss |= {(a, rng.choice(outcomes)): 0 for a in rng.choices(labels, k=4)}
    seen = {cell: rng.choice([None, 0, cell[1]]) for cell in cells}
    feedback = rng.choice([None, lambda *cell: loss[cell], *[lambda *cell: seen[cell]] * 2])
    return {
        "loss": lambda *cell: loss[cell],
        "actions": actions,
        "feedback": feedback,
        "outcomes": outcomes,
    }
