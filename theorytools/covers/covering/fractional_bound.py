"""The fractional lower bound on a cover, by linear programming duality.

Give the requirements any weights w >= 0. If no centre serves more weight than W, a cover needs at
least sum(w) / W centres. ``encodings.covering.heaviest`` computes W exactly, so the bound is sound
whatever weights the floating-point solver returns.
"""

from collections.abc import Iterable
from typing import Any

from ...core.run import Run
from ...encodings.bitsets import members
from ...encodings.covering import Option, heaviest

# The rows past which the linear program is not tried.
MOST_OPTIONS = 60_000
PRECISION = 1 << 20  # the whole number that stands for a weight of 1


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
