"""Packings on a given tree, as maximum independent sets.

A strong packing on one path is an independent set of the graph that joins the functions within the
scale there, so each path has a search of its own. A weak packing gives each member a path: it is an
independent set of (function, path) options, where two are adjacent if either path has the two
functions within the scale.

The upper bounds, and why they are sound, are in ``solvers.independent_set``: ``colouring_bound``
for strong packings, and ``lagrangian_bound`` for weak ones and for every proof.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from ...checkers.packing import PackingCase
from ...core.roots import Scale
from ...core.run import Run
from ...runtime.packed_sets import stretches
from ...solvers.independent_set.lagrangian_search import LagrangianSearch, undominated_options
from ...solvers.independent_set.search import IndependentSetSearch, ShortSearch
from ..paths import Path, View

# Past so many projections, or cells, a table of all pairs may outlast the deadline. A greedy
# packing then comes first, and equal traces on a path are merged before the table is made.
FEW_PROJECTIONS = 512
FEW_CELLS = 1 << 16

# The paths on which a weak packing is first tried. Each further try has 8 times as many.
FEW_PATHS = 128


class Incumbent:
    """The best packing so far, and the size that another must beat to matter.

    ``found(incumbent)`` hears of each better packing, and ``narrowed`` of each upper bound.
    """

    def __init__(
        self,
        floor: int = 0,
        found: Callable[["Incumbent"], object] = lambda _: None,
        narrowed: Callable[[int], object] = lambda _: None,
    ) -> None:
        self.floor, self.found, self.narrowed = floor, found, narrowed
        self.size = 0
        self.view: View
        self.projections: list[int] = []
        self.paths: list[Path] = []

    def offer(
        self, view: View, projections: list[int], paths: list[Path], ties: bool = False
    ) -> None:
        """Take a packing, with a path for each member, if it is the largest so far.

        ``maximise_over_tasks`` needs ``ties``: its winner may come after an equal one.
        """
        if len(projections) + ties > self.size:
            self.view, self.projections, self.paths = view, projections, paths
            self.size, self.floor = len(paths), max(self.floor, len(paths))
            self.found(self)

    def at_most(self, *bounds: int) -> None:
        """What is left to search has no packing larger than all of these bounds."""
        self.narrowed(max((self.floor, *bounds)))


def strong_packing(
    run: Run[Any], view: View, scale: Scale, p: int | float
) -> tuple[list[int], Path]:
    """The projections in a largest strong packing, and its path. It reports nothing to ``run``."""
    incumbent = Incumbent()
    search_strong(run, view, scale, p, incumbent)
    return incumbent.projections, incumbent.paths[0] if incumbent.paths else view.leftmost()


def start_greedily(
    run: Run[Any], view: View, scale: Scale, p: int | float, incumbent: Incumbent
) -> None:
    """If the view is large, a first packing on one path, which needs no table of all pairs."""
    if len(view) <= FEW_PROJECTIONS and len(view) * len(view.F.points) <= FEW_CELLS:
        return
    path, limit = view.leftmost(), view.limit(scale, p)
    members: list[int] = []
    left = view.distinct_on(path.columns)
    while len(left) and len(members) < FEW_PROJECTIONS:
        members.append(int(left[0]))
        parts = (left[part] for part in stretches(run, len(left), 64 * view.depth))
        left = np.concatenate(
            [rows[view.distances(path.columns, p, members[-1:], rows)[0] > limit] for rows in parts]
        )
        if not len(left) or len(members).bit_count() == 1:
            incumbent.offer(view, members.copy(), [path] * len(members))


def search_strong(
    run: Run[Any], view: View, scale: Scale, p: int | float, incumbent: Incumbent
) -> None:
    """A maximum independent set for each path. In each batch of paths, the largest bound goes
    first.

    If only equal traces are within the scale, the distinct traces are the packing.
    """
    paths, discrete = view.distinct_paths(run, p), view.tells_all_apart(scale, p, view.depth)
    at_once = max(1, min(256, (1 << 28) // (len(view) ** 2 + 1)))
    following = list(islice(paths, at_once))
    short = None if discrete or len(view) > FEW_PROJECTIONS else ShortSearch(len(view))
    while following and incumbent.floor < len(view):
        batch, following, searches = following, list(islice(paths, at_once)), []
        for path in batch:
            run.tick()
            rows = None if short else view.distinct_on(path.columns)

            def offer(members: Any, rows: np.ndarray | None = rows, path: Path = path) -> None:
                members = members if rows is None else rows[members].tolist()
                incumbent.offer(view, members, [path] * len(members))

            if discrete:
                offer(slice(None))
            elif rows is None or len(rows) > incumbent.floor:
                near = view.near(run, path.columns, scale, p, rows)
                if short:
                    members, finished = short.attempt(near, incumbent.floor)
                    offer(members)
                    if finished:
                        continue
                search = IndependentSetSearch(run, near)
                offer(search.reduced.chosen)
                searches.append((search, offer))
        searches.sort(key=lambda pair: pair[0].bound)
        while searches and searches[-1][0].bound > incumbent.floor:
            search, offer = searches.pop()
            # A bound on the paths that come after this one.
            rest = searches[-1][0].bound if searches else 0
            if following:
                rest = len(view)
            incumbent.at_most(rest, search.bound)
            search.largest(run, incumbent.floor, np.inf, offer, partial(incumbent.at_most, rest))
    incumbent.at_most()


def _options(
    run: Run[Any], view: View, paths: Sequence[Path], scale: Scale, p: int | float
) -> tuple[list[tuple[int, int]], LagrangianSearch]:
    """The (projection, path) options, and their search.

    A path is left out if the projection is close there to all that it is close to on another.
    """
    close = view.near_on_each(run, paths, scale, p)
    owners, kinds = undominated_options(run, close)
    search = LagrangianSearch(run, owners, close[kinds, owners])
    return list(zip(owners.tolist(), kinds.tolist())), search


def search_weak(
    run: Run[Any], view: View, scale: Scale, p: int | float, incumbent: Incumbent
) -> None:
    """One search over the pairs of a projection and a path."""
    listing = view.distinct_paths(run, p)
    paths = list(islice(listing, FEW_PATHS))
    if len(paths) == 1:
        return search_strong(run, view, scale, p, incumbent)

    def offer(members: list[int]) -> None:
        chosen = [options[member] for member in members]
        incumbent.offer(view, [f for f, _ in chosen], [paths[path] for _, path in chosen])

    while incumbent.floor < len(view):
        options, search = _options(run, view, paths, scale, p)
        if not (more := list(islice(listing, 7 * len(paths)))):
            incumbent.at_most(search.bound)
            search.largest(run, incumbent.floor, np.inf, offer, incumbent.at_most)
            break
        # On a deep tree, a few of the paths are often enough for every projection.
        offer(search.quick())
        paths += more
    incumbent.at_most()


def upper_bound_evidence(
    run: Run[Any], view: View, scale: Scale, p: int | float, bound: int
) -> PackingCase:
    """The evidence that no weak packing on the view's tree is larger than ``bound``."""
    paths = list(view.distinct_paths(run, p))
    options, search = _options(run, view, paths, scale, p)
    points = tuple(tuple(view.points[column] for column in path.columns) for path in paths)
    return PackingCase(points, tuple(options), search.proof(run, bound))
