"""The fractional lower bound on a cover: weights on the demands, of which no centre serves much."""

from collections.abc import Iterable
from typing import Any

from ...core.run import Run
from ...encodings.bitsets import members
from ...encodings.covering import Option, heaviest

MOST_OPTIONS = 60_000
PRECISION = 1 << 20


def weigh(run: Run[Any], choices: Iterable[list[Option]], demands: int) -> tuple[int, list[int]]:
    """A lower bound on the number of centres, and the whole weights that prove it.

    The weights solve the dual of a flow through the situations. They are found in floating point,
    but the bound is computed from them exactly. With too many situations it is 0.
    """
    from ...solvers.lp.basis import guess_basis

    listed, rows = [], [{demands: 1}]
    for situation, options in enumerate(choices):
        listed.append(options)
        for children, ended in options:
            run.tick()
            row = dict.fromkeys([*members(ended), *(demands + child for child in children)], 1)
            rows.append(row | {demands + situation: -1})
        if len(rows) > MOST_OPTIONS:
            return 0, []
    objective, bounds = [1] * demands + [0] * len(listed), [1] + [0] * (len(rows) - 1)
    values = guess_basis(run, objective, rows, bounds).values
    weights = [round(y * PRECISION) if 0 < y < 2 else 0 for y in values[:demands]]
    return -(-sum(weights) // heaviest(listed, weights)) if any(weights) else 0, weights
