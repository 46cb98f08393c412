"""The fractional lower bound on a cover, by linear programming duality.

Give the requirements any weights w >= 0. If no centre serves more weight than W, a cover needs at
least sum(w) / W centres. ``encodings.covering.heaviest`` computes W exactly, so the bound is sound
whatever weights the floating-point solver returns.
"""

from collections.abc import Iterable
from itertools import count
from typing import Any

import numpy as np

from ...checkers.cover_numbers import WeightedRequirements
from ...core.roots import Scale
from ...core.run import Run
from ...encodings.bitsets import members
from ...encodings.covering import Option, heaviest, situations
from .conflict_graph import Requirements

# The rows past which the linear program is not tried.
MOST_OPTIONS = 60_000
PRECISION = 1 << 20  # the whole number that stands for a weight of 1
# In l1 and l2 one situation can have exponentially many options, so the steps that list them count.
MOST_STEPS = 4 * MOST_OPTIONS


class TooManySteps(Exception):
    """Listing the options was given up."""


def weigh_requirements(
    run: Run[Any], requirements: Requirements, vertices: np.ndarray, scale: Scale, p: int | float
) -> tuple[int, WeightedRequirements]:
    """The fractional bound for free centres from these requirements, and its proof."""
    layout, steps = requirements.layout, count()

    def tick() -> None:
        run.tick()
        if next(steps) > MOST_STEPS:
            raise TooManySteps

    signs = [layout.signs[k] for k in requirements.path[vertices]]
    values = layout.view.labels[requirements.codes[vertices]].tolist()
    choices = situations(signs, values, layout.view.limit(2 * scale, p), p, tick)
    try:
        bound, weights = fractional_bound(run, choices, len(vertices))
    except TooManySteps:
        bound, weights = 0, []
    weighted = requirements.named(vertices[np.flatnonzero(weights)])
    return bound, WeightedRequirements(weighted, (*filter(None, weights),))


def fractional_bound(
    run: Run[Any], choices: Iterable[list[Option]], requirements: int
) -> tuple[int, list[int]]:
    """A lower bound on the number of centres, and the whole weights that prove it.

    ``choices`` has the options of each situation, as in ``encodings.covering``. The program
    maximises sum(w), with a variable for each situation that bounds the weight that a centre can
    serve from there, and is at most 1 at the start. With too many options the bound is 0.
    """
    from ...solvers.lp.basis import guess_basis

    listed, rows = [], [{requirements: 1}]
    for situation, options in enumerate(choices):
        listed.append(options)
        for children, ended in options:
            run.tick()
            row = dict.fromkeys([*members(ended), *(requirements + child for child in children)], 1)
            rows.append(row | {requirements + situation: -1})
        if len(rows) > MOST_OPTIONS:
            return 0, []
    objective, bounds = [1] * requirements + [0] * len(listed), [1] + [0] * (len(rows) - 1)
    values = guess_basis(run, objective, rows, bounds).values
    weights = [round(y * PRECISION) if 0 < y < 2 else 0 for y in values[:requirements]]
    if not any(weights):
        return 0, weights
    most = heaviest(listed, weights)
    return (sum(weights) + most - 1) // most, weights
