"""Giving a class's symmetries to a SAT search, once it turns out to be long."""

from collections.abc import Callable
from typing import Any

from ..core.function_class import FunctionClass
from ..core.run import Run
from ..encodings.lex_leader import Symmetry
from ..solvers.turns import Turns, idle

FIRST_WORK = 100_000
"""In microseconds. A search that ends sooner does not load the kernels that find symmetries."""


def break_symmetries_later(
    run: Run[Any], F: FunctionClass, break_symmetry: Callable[[Symmetry], None]
) -> Turns[Any]:
    """Wait for the other searches to do some work, and then break symmetries. It never answers.

    They come from the chain of stabilisers of the first row and then of each column.
    """
    rows, columns = F.codes.shape
    yield FIRST_WORK + rows * columns
    from ..solvers.symmetry.groups import table_group

    group = table_group(run, F.codes, relabel=True)
    for moved in group.along_chain(run, [0, *range(rows, rows + columns)]):
        images = moved[rows : rows + columns] - rows
        break_symmetry((tuple(moved[:rows].tolist()), tuple(images.tolist())))
    yield from idle()
