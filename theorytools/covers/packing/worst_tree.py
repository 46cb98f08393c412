"""The sample, and the tree, on which a class has its largest packing.

Samples are searched by branch and bound. Moving two functions apart cannot shrink a packing, so a
prefix is bounded by giving every pair its largest gap at each place that is left.

For a weak packing, a SAT solver is asked for a tree with a larger packing than the best so far,
until there is none. Its formula, ``encodings.packing_trees``, ranges over all the trees.
"""

import math
from collections.abc import Iterator
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from ...checkers.packing import Sample, distance_limit, distinct_points, packing_trees
from ...core.config import require_memory
from ...core.function_class import FunctionClass
from ...core.roots import Scale
from ...core.run import Run, ticking
from ...core.tree import EMPTY, Tree
from ...encodings.packing_trees import PackingTrees
from ...runtime.packed_sets import pack
from ...solvers.independent_set.search import IndependentSetSearch
from ..growth.quantities import most_traces
from ..paths import View, padded
from .given_tree import Incumbent, search_strong, search_weak, strong_packing

# The solver's conflicts in one slice, and how many it may spend for each tree that a list would
# have.
CONFLICTS, CONFLICTS_PER_TREE = 500, 1


def overall_packing(run: Run[Any], F: FunctionClass, scale: Scale) -> int:
    """The sup-norm packing number on all the points, which no packing on any tree passes."""
    return len(strong_packing(run, View(F, distinct_points(F)), scale, math.inf)[0])


def _lower_bounds_only(incumbent: Incumbent) -> Incumbent:
    """An incumbent for one tree among many: its packings count, and its upper bounds do not."""
    return Incumbent(
        incumbent.floor, lambda own: incumbent.offer(own.view, own.projections, own.paths)
    )


def search_samples(
    run: Run[Any], F: FunctionClass, size: int, scale: Scale, p: int | float, incumbent: Incumbent
) -> None:
    """Branch and bound over the sets of points in the sup norm, and else over the multisets."""
    whole = View(F, distinct_points(F))

    def on_columns(columns: list[int]) -> View:
        return View(F, padded([whole.points[column] for column in columns], F, size))

    def attempt(columns: list[int]) -> None:
        search_strong(run, on_columns(columns), scale, p, _lower_bounds_only(incumbent))

    if p == math.inf and size >= len(whole.points):
        return search_strong(run, View(F, padded(whole.points, F, size)), scale, p, incumbent)
    if whole.tells_all_apart(scale, p, size):

        def found(traces: int, columns: list[int]) -> None:
            view = on_columns(columns)
            incumbent.offer(view, list(range(traces)), [view.leftmost()] * traces, ties=True)

        return most_traces(run, F, whole.codes, size, incumbent.floor, found, incumbent.at_most)
    gaps, limit = _gaps(run, whole, size, scale, p)
    widest = np.empty_like(gaps)  # over the columns from each one on
    later = np.zeros_like(gaps[0])
    for column in reversed(range(len(gaps))):
        run.tick()
        widest[column] = later = np.maximum(gaps[column], later)
    step = int(p == math.inf)  # whether a column may not come again

    def search(distances: np.ndarray) -> IndependentSetSearch:
        return IndependentSetSearch(run, pack(distances <= limit))

    most = search(size * widest[0]).bound
    if p == math.inf:
        # At one point, the values fall into as many runs within the scale as a largest packing
        # has members. Two functions that share a run at each point of a sample are close on it.
        most = min(most, math.prod(sorted(search(gap).bound for gap in ticking(gaps))[-size:]))
    incumbent.at_most(most)
    # A greedy sample first, so that the branch and bound has a packing to beat.
    greedy: list[int] = []
    total = np.zeros_like(gaps[0])
    for done in range(1, size + 1):
        # Of each prefix, ask what it would give if it were repeated to the full size.
        stretch = 1 if step else size // done
        bounds = [search(np.minimum(total + gap, limit + 1) * stretch).bound for gap in gaps]
        greedy.append(bounds.index(max(bounds)))
        total = total + gaps[greedy[-1]]
    attempt(greedy)
    # Depth first through the sorted samples. ``total`` has the distances on ``chosen``.
    chosen: list[int] = []
    column, total = 0, np.zeros_like(total)
    while True:
        left = size - len(chosen)
        # No way to go on from here puts any two functions further apart than this.
        if (
            incumbent.floor < most
            and column + step * (left - 1) < len(gaps)
            and search(total + left * widest[column]).bound > incumbent.floor
        ):
            if left > 1:
                chosen.append(column)
                total, column = total + gaps[column], column + step
                continue
            if search(total + gaps[column]).largest(run, incumbent.floor, incumbent.floor + 1):
                attempt([*chosen, column])
            column += 1
        elif chosen:
            column = chosen.pop() + 1
            total = total - gaps[column - 1]
        else:
            return incumbent.at_most()


def _gaps(
    run: Run[Any], whole: View, size: int, scale: Scale, p: int | float
) -> tuple[np.ndarray, int]:
    """What each point adds to each distance, and the most that a sum within the scale can be.

    Gaps are clipped just above that limit, which changes no comparison with it. In the sup norm a
    gap is 1 if it is over the scale, and the limit is 0.
    """
    limit = distance_limit(scale * whole.denominator, p, size)
    most = 0 if p == math.inf else limit
    kind = np.min_scalar_type((most + 1) * (size + 1))
    cell = 64 + most.bit_length() // 7 if kind == np.dtype(object) else kind.itemsize
    count, rows = len(whole.points), np.arange(len(whole))
    require_memory(cell * (2 * count + 4) * len(rows) ** 2, "the distances at every point")
    gaps = np.empty((count, len(rows), len(rows)), kind)
    for column in range(count):
        done = 0
        for block in whole.distance_blocks(run, [column], p, rows):
            if p != math.inf and limit >> 62:
                block = block.astype(object)
            block = block > limit if p == math.inf else np.minimum(block, limit + 1)
            gaps[column, done : done + len(block)] = block
            done += len(block)
    return gaps, most


def sized_formula(
    run: Run[Any], F: FunctionClass, depth: int, scale: Scale, p: int | float
) -> PackingTrees:
    """``packing_trees``, refused if it cannot fit."""
    what = f"the formula for the trees of depth {depth}"
    require_memory(100 * len(F) * (len(F) + len(F.points)) << min(depth, 1000), what)
    calls = 0

    def tick() -> None:
        nonlocal calls
        calls += 1
        run.tick()
        require_memory(600 * calls, what)

    return packing_trees(F, depth, scale, p, tick)


def search_trees(
    run: Run[Any], F: FunctionClass, depth: int, scale: Scale, p: int | float, incumbent: Incumbent
) -> None:
    """From the worst sample, ask a SAT solver for a tree with a larger weak packing, and again."""
    if depth <= 1 or (p == math.inf and depth >= len(distinct_points(F))):
        return search_samples(run, F, depth, scale, p, incumbent)
    strong = Incumbent(
        0, lambda own: incumbent.offer(own.view, own.projections, own.paths, ties=True)
    )
    search_samples(run, F, depth, scale, p, strong)
    # The members that share a path are a strong packing, and there are 2^(depth - 1) paths.
    most = min(len(F), strong.size << min(depth - 1, 64))
    incumbent.at_most(most)
    if most > incumbent.floor:
        most = min(most, overall_packing(run, F, scale))
        incumbent.at_most(most)
    if most > incumbent.floor:
        for z in _better_trees(run, F, depth, scale, p, incumbent, most):
            search_weak(run, View(F, z), scale, p, _lower_bounds_only(incumbent))
            if incumbent.floor >= most:
                break
    incumbent.at_most()


def _better_trees(
    run: Run[Any],
    F: FunctionClass,
    depth: int,
    scale: Scale,
    p: int | float,
    incumbent: Incumbent,
    most: int,
) -> Iterator[Tree]:
    """Trees that beat the incumbent as it then stands, until none does.

    A solver is poor at counting, so with many functions and few trees it can take longer than a
    list of the trees would. After about that long, the list takes over.
    """
    from ...solvers.sat import Solver

    encoded, points = sized_formula(run, F, depth, scale, p), distinct_points(F)
    reached = encoded.formula.counter(encoded.chosen.values(), most)
    trees = 1
    for _ in range(depth):
        trees = min(len(points) * trees * (trees + 1) // 2, 1 << 62)
    with Solver(encoded.formula) as solver:
        # Slices of a fixed size keep the solver's models from depending on the clock.
        for _ in range(1 + int(CONFLICTS_PER_TREE * trees) // CONFLICTS):
            run.tick()
            while found := solver.attempt(run, [reached[incumbent.floor + 1]], CONFLICTS):
                yield Tree(encoded.levels(solver.model())).map(points.__getitem__)
            if found is not None:
                return
    yield from _up_to_swaps(points, depth, repeats=p != math.inf)


def _up_to_swaps(points: Sample, depth: int, repeats: bool) -> Iterator[Tree]:
    """The trees, in one order of each two subtrees, and perhaps with no point twice on a path."""
    if not depth:
        yield EMPTY
        return
    for at, x in enumerate(points):
        others = points if repeats else points[:at] + points[at + 1 :]
        for pair in combinations_with_replacement(_up_to_swaps(others, depth - 1, repeats), 2):
            yield Tree.join(x, *pair)
