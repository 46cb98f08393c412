"""Lower bounds on free l1 and l2 covers, by a search that shares requirements among the centres.

A centre's group is ruled out if even the best centre's mean cost is over the limit. That takes no
linear program, but a sharing that passes need not be a cover, so this search only refutes. Where
it takes long, it branches on the orbits of the first centre's group. ``checkers.mean_costs``
follows the same steps, and explains the prefix requirements of ``bundles``.
"""

import math
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from ...checkers.mean_costs import NoAssignment, Prefix, prefix_requirement
from ...core.config import require_memory
from ...core.run import Run
from ...encodings.branching_proofs import OrbitalStep
from ...solvers.symmetry.groups import Group, graph_group
from ...solvers.symmetry.orbital_branching import Case, orbital_branching
from .centre_local_search import node_ranges
from .centres import CentreFinder

MOST_ITEMS, MOST_CELLS = 512, 1 << 17  # each step goes through a table with a row for each item
STEPS_BEFORE_SYMMETRY = 256
UNIT = 4  # costs are counted in quarters, in which what a bundle has spent is whole

Step = tuple[int, tuple[int, ...]]


def bundles(run: Run[Any], finder: CentreFinder, size: int) -> list[tuple[int, ...]]:
    """Sets of ``size + 1`` requirements that begin alike on one path, and then differ in pairs.

    An easy prefix requirement would lower the mean cost of its group. So those are left out that
    the middle of each node's range serves, and of those with the same prefix all but the hardest.
    """
    requirements, p = finder.requirements, finder.p
    nodes, values = requirements.nodes, finder.offsets.astype(np.int64)
    low, high = node_ranges(nodes, values)
    # Twice a distance is whole, and so is 2**p times a cost.
    from_middle, limit = (
        abs(2 * values - (low + high)[nodes]) ** p,
        math.floor(finder.allowed * 2**p),
    )
    found: dict[bytes, tuple[int, tuple[int, ...]]] = {}
    pending = np.split(np.arange(len(nodes)), np.flatnonzero(np.diff(requirements.path)) + 1)
    while pending:
        if len(alike := pending.pop()) <= size:
            continue
        run.tick()
        rows = values[alike]
        common = int((rows != rows[0]).any(axis=0).argmax())  # the rows of a path are distinct
        pending += [alike[rows[:, common] == y] for y in np.unique(rows[:, common])]
        chosen, gap = _far_apart(rows, size + 1, p)
        if (cost := int(from_middle[alike[0], :common].sum()) + gap) > limit:
            prefix = np.array([nodes[alike[0], :common], rows[0, :common]])
            key = prefix[:, low[prefix[0]] < high[prefix[0]]].tobytes()
            found[key] = max(found.get(key, (0, ())), (cost, tuple(alike[chosen].tolist())))
    return [bundle for _, bundle in sorted(found.values(), reverse=True)[:MOST_ITEMS]]


def refutations(run: Run[Any], finder: CentreFinder, size: int) -> Iterator[NoAssignment | None]:
    """Yields None after each step, and at the end any proof that ``size`` centres are too few."""
    count = len(finder.nodes)
    # The sums in the table, and in l2 their squares, must fit in 63 bits.
    if finder.offsets.max() * finder.depth * MOST_ITEMS >= 1 << (56 // finder.p):
        return
    yield from MeanCostSearch(run, finder, bundles(run, finder, size)).refute(size)
    if count <= MOST_ITEMS:
        yield from MeanCostSearch(run, finder, [(d,) for d in range(count)]).refute(size)


def _far_apart(rows: np.ndarray, count: int, p: int) -> tuple[list[int], int]:
    """Some rows, each the farthest from those before it, and the least cost between two."""
    chosen, gaps, gap = [0], (abs(rows - rows[0]) ** p).sum(axis=1), 0
    while len(chosen) < count:
        chosen.append(int(gaps.argmax()))
        gap = int(gaps.max())
        gaps = np.minimum(gaps, (abs(rows - rows[chosen[-1]]) ** p).sum(axis=1))
    return chosen, gap


class MeanCostSearch:
    """A search on the prefix requirements, or *items*, of some bundles.

    ``table`` has a row for each item, and a group's cost is a function of the sum of its rows. In
    l1 a column is a value at a node, and has the item's distance from it. In l2 a node has three
    columns: 1, the value and its square.
    """

    def __init__(self, run: Run[Any], finder: CentreFinder, bundles: list[tuple[int, ...]]) -> None:
        self.run, self.finder, self.bundles, self.p = run, finder, bundles, finder.p
        at: dict[Any, dict[int, Any]] = {}
        spent = []
        for d, bundle in enumerate(bundles):
            run.tick()
            members = [Prefix(finder.nodes[e], finder.offsets[e].tolist()) for e in bundle]
            item = prefix_requirement(members, self.p)
            spent.append(int(UNIT * item.spent))
            for node, y in zip(item.nodes, item.values):
                at.setdefault(node, {})[d] = y
        self.spent = np.array(spent, np.int64)
        self.columns = [cells for cells in at.values() if len(set(cells.values())) > 1]

    def _tabulate(self) -> bool:
        """Make the table, unless it would be empty or too large."""
        kinds = [sorted(set(cells.values())) for cells in self.columns]
        widths = [len(values) if self.p == 1 else 3 for values in kinds]
        if not 0 < len(self.bundles) * sum(widths) <= MOST_CELLS:
            return False
        self.starts = np.cumsum([0, *widths[:-1]])
        self.table = np.zeros((len(self.bundles), sum(widths)), np.int64)
        for cells, values, start, width in zip(self.columns, kinds, self.starts, widths):
            ys = np.array(list(cells.values()))[:, None]
            entries = abs(ys - values) if self.p == 1 else ys ** np.arange(3)
            self.table[list(cells), start : start + width] = entries
        return True

    def _costs_with(self, group: list[int]) -> np.ndarray:
        """For each item, the least cost of this group and that item, in UNITs, rounded down."""
        sums = self.table + self.table[group].sum(axis=0)
        if self.p == 1:
            costs = UNIT * np.minimum.reduceat(sums, self.starts, axis=1)
        else:
            count, first, second = sums[:, 0::3], sums[:, 1::3], sums[:, 2::3]
            costs = UNIT * (count * second - first * first) // np.maximum(count, 1)
        return costs.sum(axis=1) + self.spent + self.spent[group].sum()

    def _group(self) -> Group:
        """The symmetries of the costs. A node is two joined vertices, which a reflection swaps."""
        size, edges = len(self.bundles), []
        for number, cells in enumerate(self.columns):
            up, low, high = size + 2 * number, min(cells.values()), max(cells.values())
            edges.append((up, up + 1, 0))
            for d, y in cells.items():
                edges += [(d, up, y - low), (d, up + 1, high - y)]
        colours = np.concatenate([self.spent, np.full(2 * len(self.columns), -1)])
        tails, heads, gaps = zip(*edges)
        return graph_group(self.run, colours, tails, heads, np.unique(gaps, return_inverse=True)[1])

    def refute(self, size: int) -> Iterator[NoAssignment | None]:
        """Yields None after each step, and then the proof, unless a sharing has passed."""
        if not self._tabulate():
            return
        items, orbital = len(self.bundles), tuple[OrbitalStep, ...]()
        limits = [
            min(math.floor(self.finder.allowed * UNIT * k), 1 << 62) for k in range(items + 2)
        ]
        steps: list[Step | None] = []
        search = self._steps(size, limits, [Case([], np.zeros(items, bool))])
        for step in islice(search, STEPS_BEFORE_SYMMETRY):
            steps.append(step)
            yield None
        if len(steps) == STEPS_BEFORE_SYMMETRY:
            cases, orbital = orbital_branching(self.run, self._group(), items, lambda _: self.spent)
            if orbital:
                steps, search = [], self._steps(size, limits, cases)
        for step in search:
            steps.append(step)
            require_memory(150 * len(steps), "this search")
            yield None
        if None not in steps:
            used = sorted({d for bundle in self.bundles for d in bundle})
            place = {d: i for i, d in enumerate(used)}
            bundles = tuple(tuple(map(place.__getitem__, bundle)) for bundle in self.bundles)
            named, taken = self.finder.requirements.named(used), tuple(filter(None, steps))
            yield NoAssignment(named, size, bundles, orbital, taken)

    def _steps(self, size: int, limits: list[int], cases: list[Case]) -> Iterator[Step | None]:
        """Each item that is shared out, with its possible centres. None if all have been.

        The next item is one with the fewest possible centres, and of those the least room.
        """
        pairs = {}
        for case in reversed(cases):
            # room[c, d] is negative if centre c cannot be given item d.
            room = np.tile(limits[1] - self._costs_with([]), (size, 1))
            room[0, case.banned] = room[1:, case.taken] = -1
            first = 1 if case.taken or case.banned.any() else 0
            pending: list[tuple[list[list[int]], np.ndarray]] = [([[]] * size, room)]
            while pending:
                self.run.tick()
                groups, room = pending.pop()
                choices = (room >= 0).sum(axis=0)
                choices[[d for group in groups for d in group]] = size + 1
                if choices.min() > size:
                    yield None
                    return
                fewest = np.flatnonzero(choices == choices.min())
                d = int(fewest[room[:, fewest].max(axis=0).argmin()])
                possible = np.flatnonzero(room[:, d] >= 0).tolist()
                centres = tuple(c for c in possible if groups[c] or [] not in groups[first:c])
                yield d, centres
                if centres and d not in pairs:
                    pairs[d] = self._costs_with([d]) > limits[2]
                for c in centres:
                    group, after = [*groups[c], d], room.copy()
                    after[c] = limits[len(group) + 1] - self._costs_with(group)
                    after[c, (room[c] < 0) | pairs[d]] = -1
                    pending.append(([*groups[:c], group, *groups[c + 1 :]], after))
