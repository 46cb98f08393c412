"""Giving a class's symmetries to a SAT search, once it turns out to be long."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

import numpy as np

from ..core.function_class import FunctionClass
from ..core.run import Run
from ..encodings.lex_leader import Symmetry
from ..solvers.turns import Turns, idle

FIRST_WORK = 100_000
"""In microseconds. A search that ends sooner does not load the kernels that find symmetries."""

MOST_IMAGES = 64
MOST_SYMMETRIES = 192
"""For one link of the chain, and about the most in all. Each adds some 200 clauses."""


def break_symmetries_later(
    run: Run[Any], F: FunctionClass, break_symmetry: Callable[[Symmetry], None]
) -> Turns[Any]:
    """Wait for the other searches to do some work, and then break symmetries. It never answers.

    Generators alone break little. So it goes down a chain of stabilisers, of the first row and then
    of each column, and takes a symmetry for each image of that row or column.
    """
    rows, columns = F.codes.shape
    yield FIRST_WORK + rows * columns
    from ..solvers.symmetry.groups import table_group

    group, broken = table_group(run, F.codes, relabel=True), 0
    for vertex in [0, *range(rows, rows + columns)]:
        if broken < MOST_SYMMETRIES and len(group.orbit(vertex)) > 1:
            for moved in islice(_transversal(group.generators, vertex), MOST_IMAGES):
                images = moved[rows : rows + columns] - rows
                break_symmetry((tuple(moved[:rows].tolist()), tuple(images.tolist())))
                broken += 1
                run.tick()
            group = group.stabiliser(run, [vertex])
    yield from idle()


def _transversal(generators: np.ndarray, vertex: int) -> Iterator[np.ndarray]:
    """For each other vertex of its orbit, a product of the generators that takes it there."""
    found, reached = [np.arange(generators.shape[1])], {vertex}
    for moved in found:  # the list grows as it is read
        for generator in generators:
            if (image := generator[moved[vertex]]) not in reached:
                reached.add(image)
                found.append(generator[moved])
                yield found[-1]
