"""The growth function."""

from collections.abc import Callable
from functools import partial
from math import comb
from typing import Any

import numpy as np

from ...checkers.packing import Sample, distinct_points
from ...checkers.zero_cover import AllSamples
from ...core.arguments import require_total
from ...core.config import require_memory, settings
from ...core.function_class import FunctionClass
from ...core.quantities import quantity
from ...core.run import Run, ticking
from ...runtime.parallel import maximise_over_tasks
from ..paths import padded, require_sample
from .trace_search import TraceRunner

# The work of a search's first slice, in rows visited.
FIRST_BUDGET = 1 << 18

# The Sauer-Shelah bound needs a dimension, which a search shorter than this would not repay.
SLICES_BEFORE_SAUER = 6

# The local search makes at most so many swaps for each column of a sample, and tries at most one
# in so many of all the samples.
SWAPS_PER_COLUMN = 100
SETS_PER_TRY = 200


@quantity(
    claim="growth",
    latex=r"\Pi",
    symmetries=("points", "labels"),
    checker="zero_cover",
    always_finite=True,
)
def growth_function(run: Run[int], F: FunctionClass, on: Sample | int) -> None:
    """The most distinct traces that F has on ``on`` points, or their number on a given sample.

    For a size n it is the maximum of ``|{(f(x_1), ..., f(x_n)) : f in F}|`` over x_1, ..., x_n,
    which may repeat. The labels need not be numbers. The witness is the sample. On a binary class a
    long search stops at the bound of the Sauer-Shelah lemma.

    >>> [growth_function(tt.classes.intervals(6), n) for n in range(5)]
    [1, 2, 4, 7, 11]
    """
    require_total(F, "growth_function")
    require_sample(on, "growth_function", "zero_cover_number")
    if not isinstance(on, int):
        return run.exactly(len(F.restrict(on)), tuple(F.points[F.column(x)] for x in on))
    run.bound_below(min(1, len(F)), padded((), F, on))
    run.bound_above(len(F) if on else run.lower)
    if not run.exact:
        points = distinct_points(F)

        def found(traces: int, columns: list[int]) -> None:
            run.bound_below(traces, padded([points[column] for column in columns], F, on))

        codes = F.storage.take_columns(np.array([F.column(x) for x in points])).dense()
        most_traces(run, F, codes, on, run.next_question() - 1, found, run.bound_above)
    if run.certify:
        run.proof = AllSamples(run.upper)


def most_traces(
    run: Run[Any],
    F: FunctionClass,
    codes: np.ndarray,
    size: int,
    floor: int,
    found: Callable[[int, list[int]], object],
    narrowed: Callable[[int], object],
) -> None:
    """Seek ``size`` columns of F's ``codes``, or all of them, with over ``floor`` traces."""
    height, width = codes.shape
    size, kinds = min(size, width), len(F.labels)
    require_memory(
        4 * height * (width + 2 * settings.threads * (size + 1)), "the search for a sample"
    )
    most = min(height, kinds ** min(size, 64))
    narrowed(most)
    best = floor
    columns = np.empty((width, height), np.uint32)
    for column in range(width):
        run.tick()
        columns[column] = codes[:, column]

    def shatters(dimension: int) -> bool:
        from ...dimensions.vc.quantities import vc_dimension

        return vc_dimension.at_least(dimension, F)

    # Branch and bound changes its last columns first, so where there are very many sets it is slow
    # to find a good one.
    sets = comb(width, min(size, width - size, 20))
    swaps = min(SWAPS_PER_COLUMN * size, sets // SETS_PER_TRY // width)
    new_runner = partial(TraceRunner, columns, size, kinds)

    def offer(traces: int, chosen: list[int]) -> None:
        nonlocal best
        if traces > best:
            best = traces
            found(traces, chosen)

    if swaps > size:
        samples = new_runner().local_search(run, swaps)
        offer(*next(samples))  # a first bound, before any more passes over the table
        if best < most:
            most = min(most, most_by_weight(columns, size, kinds))
            narrowed(most)
    ceiling = sauer_ceiling(size, most, shatters if F.is_binary else None, narrowed)
    while swaps > size and best < ceiling(best) and (sample := next(samples, None)):
        offer(*sample)
    for _, runner in maximise_over_tasks(
        run, width - size + 1, new_runner, best, ceiling, FIRST_BUDGET
    ):
        best = runner.value()
        found(best, runner.search.found.tolist())
    narrowed(best)


def most_by_weight(columns: np.ndarray, size: int, kinds: int) -> int:
    """A bound on the traces on ``size`` columns, which is good for a sparse table.

    The *weight* of a trace counts the columns at which it lacks the commonest code. The weights of
    distinct traces sum to at most the number of such cells, and the lightest traces go furthest.
    """
    rare = sorted(len(column) - int(np.bincount(column).max()) for column in ticking(columns))
    cells, traces = sum(rare[-size:]), 1
    for weight in range(1, size + 1):
        taken = min(comb(size, weight) * (kinds - 1) ** weight, cells // weight)
        if not taken:
            break
        cells, traces = cells - taken * weight, traces + taken
    return traces


def sauer_ceiling(
    rounds: int, most: int, reaches: Callable[[int], bool] | None, narrowed: Callable[[int], object]
) -> Callable[[int], int]:
    """A ``ceiling`` for ``maximise_over_tasks``, which after a while tries the Sauer-Shelah bound.

    The sum of C(rounds, i) up to d is a bound if the dimension that ``reaches`` tests is <= d.
    """
    calls, tested = 0, -1

    def ceiling(best: int) -> int:
        nonlocal calls, tested, most
        calls += 1
        if reaches is not None and calls > SLICES_BEFORE_SAUER and best < most:
            # Only the least dimension whose sum reaches ``best`` could end the search.
            dimension, total = 0, 1
            while total < best:
                dimension += 1
                total += comb(rounds, dimension)
            if total < most and dimension > tested:
                tested = dimension
                if not reaches(dimension + 1):
                    most = total
                    narrowed(most)
        return most

    return ceiling
