"""The depth of a deepest tree of splits, by asking a search about one depth after another."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...core.run import Run
from .search import SplitSearch
from .sparse_search import SparseSplitSearch


def report_depth(
    run: Run[int], search: SplitSearch | SparseSplitSearch, witness: Callable[[np.ndarray], Any]
) -> None:
    """Report the depth, given that ``run`` has its first lower bound: 0, or -1 if there is no row.

    ``witness`` takes the split at each node of a tree, level by level.
    """
    run.bound_above(search.limit)
    target = None if run.target is None else run.next_question()
    reached = search.probe(run, target) if isinstance(search, SplitSearch) else 0
    run.bound_above(search.limit)
    while not run.exact:
        depth = max(reached, run.next_question())
        if not run.wants_witness:
            if depth == reached or search.reaches(run, depth):
                run.bound_below(depth)
                continue
        elif (found := search.tree(run, depth)) is not None:
            run.bound_below(depth, witness(found))
            continue
        run.bound_above(depth - 1)
