"""The searches for packings on a given tree, and the evidence that none is larger."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from ...checkers.lagrangian_bound import LagrangianProof
from ...checkers.packing import PackingCase
from ...core.config import require_memory
from ...core.roots import Scale
from ...core.run import Run
from ...solvers.independent_set.graphs import stretches
from ...solvers.independent_set.lagrangian_bound import UNIT
from ...solvers.independent_set.lagrangian_search import ChoiceSearch, least_blocking
from ...solvers.independent_set.search import CliqueSearch
from ..paths import Path, View

FEW_PROJECTIONS = 512
FEW_PATHS = 128
FEW_CELLS = 1 << 16


class Tally:
    """The best packing so far, and the size that another must beat to matter.

    ``found(tally)`` hears of each better packing, and ``narrowed`` of each upper bound.
    """

    def __init__(
        self,
        floor: int = 0,
        found: Callable[["Tally"], object] = lambda _: None,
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

        A ``contest`` needs ``ties``: its winner may come after an equal one from another thread.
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
    tally = Tally()
    search_strong(run, view, scale, p, tally)
    return tally.projections, tally.paths[0] if tally.paths else view.leftmost()


def start_greedily(run: Run[Any], view: View, scale: Scale, p: int | float, tally: Tally) -> None:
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
            tally.offer(view, members.copy(), [path] * len(members))


def search_strong(run: Run[Any], view: View, scale: Scale, p: int | float, tally: Tally) -> None:
    """A maximum clique for each path. Paths come in batches, the most promising of each first."""
    paths, discrete = view.distinct_paths(run, p), view.tells_all_apart(scale, p, view.depth)
    at_once = max(1, min(256, (1 << 28) // (len(view) ** 2 + 1)))
    following = list(islice(paths, at_once))
    while following and tally.floor < len(view):
        batch, following, searches = following, list(islice(paths, at_once)), []
        for path in batch:
            run.tick()
            rows = None
            if discrete or len(view) > FEW_PROJECTIONS:
                rows = view.distinct_on(path.columns)

            def offer(members: Any, rows: Any = rows, path: Path = path) -> None:
                members = members if rows is None else rows[members].tolist()
                tally.offer(view, members, [path] * len(members))

            if discrete:
                offer(slice(None))
            elif rows is None or len(rows) > tally.floor:
                search = CliqueSearch(run, view.near(run, path.columns, scale, p, rows))
                offer(search.reduced.chosen)
                searches.append((search, offer))
        searches.sort(key=lambda pair: pair[0].bound)
        while searches and searches[-1][0].bound > tally.floor:
            search, offer = searches.pop()
            rest = len(view) if following else searches[-1][0].bound if searches else 0
            tally.at_most(rest, search.bound)
            search.largest(run, tally.floor, np.inf, offer, partial(tally.at_most, rest))
    tally.at_most()


def _options(
    run: Run[Any], view: View, paths: Sequence[Path], scale: Scale, p: int | float
) -> tuple[list[tuple[int, int]], ChoiceSearch]:
    """Each projection's paths, less those on which it is close to all that it is on another."""
    close = view.near_on_each(run, paths, scale, p)
    owners, kinds = least_blocking(run, close)
    search = ChoiceSearch(run, owners, close[kinds, owners])
    return list(zip(owners.tolist(), kinds.tolist())), search


def search_weak(run: Run[Any], view: View, scale: Scale, p: int | float, tally: Tally) -> None:
    """One search over the pairs of a projection and a path."""
    listing = view.distinct_paths(run, p)
    paths = list(islice(listing, FEW_PATHS))
    if len(paths) == 1:
        return search_strong(run, view, scale, p, tally)

    def offer(members: list[int]) -> None:
        chosen = [options[member] for member in members]
        tally.offer(view, [f for f, _ in chosen], [paths[path] for _, path in chosen])

    while tally.floor < len(view):
        options, search = _options(run, view, paths, scale, p)
        if not (more := list(islice(listing, 7 * len(paths)))):
            tally.at_most(search.bound)
            search.largest(run, tally.floor, np.inf, offer, tally.at_most)
            break
        # On a deep tree, a few of the paths are often enough for every projection.
        offer(search.quick())
        paths += more
    tally.at_most()


def crowding(run: Run[Any], view: View, scale: Scale, p: int | float, bound: int) -> PackingCase:
    """The evidence that no weak packing on the view's tree is larger than ``bound``."""
    paths = list(view.distinct_paths(run, p))
    options, search = _options(run, view, paths, scale, p)
    steps, size = [], 0
    for step in search.steps(run, bound):
        steps.append(step)
        size += sum(150 + 40 * len(clique) for _, clique in step[0])
        require_memory(size, "this proof")
    points = tuple(tuple(view.points[column] for column in path.columns) for path in paths)
    return PackingCase(
        points, tuple(options), LagrangianProof(tuple(search.reduced.trail), UNIT, tuple(steps))
    )
