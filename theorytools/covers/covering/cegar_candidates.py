"""The candidates of the CEGAR loop in ``worst_tree``: trees that no cover so far can be adapted to.

``after(z, cover, size)`` is told a tree, and a cover of it with at most ``size`` centres. The sizes
never fall. It answers with the next tree to cover, or with None once every tree has a cover of that
size. A cover is adapted by heuristics, but a tree is ruled out only when exact integer costs show
that the adapted cover serves it. So a weak heuristic costs only more candidates.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import cycle, islice
from typing import Any, NamedTuple

import numpy as np

from ...core.config import require_memory
from ...core.roots import Scale
from ...core.run import Run
from ...core.tree import Tree
from ...encodings.formula import FALSE, Formula
from ..paths import View, distance_limit
from .shared_centres import AllLeavesTree, suits

# These limit the effort of adapting a cover, and so affect only the number of candidates.
MOST_STATES = 4000  # the sequences of points that a proper cover is tried on, below a node
MOST_STEPS = 300  # the steps of a search for new centres at a leaf
MOST_COVERS = 32  # the covers of samples that are kept, the last used first
GRID = 12  # new centres are multiples of 1/12 of the values' unit: halves, thirds and quarters

Budgets = tuple[tuple[int, ...], ...]
"""For each centre and function, the cost that may still be added on this path, or -1."""

Plan = frozenset[tuple[int, "Plan"]]
"""The points that some centres can deal with at a node, each with the plan for both children."""


class Setting(NamedTuple):
    """``view`` has a column for each point that a tree may use."""

    run: Run[Any]
    view: View
    depth: int
    scale: Scale
    p: int | float
    proper: bool


class CandidateTrees(ExitStack):
    """Each cover becomes a plan that serves many trees, and SAT finds a tree that escapes all.

    A plan keeps the cover's centres at the upper levels, lets either subtree go on either side,
    and finds new centres for every point at the last levels.
    """

    def __init__(self, setting: Setting) -> None:
        super().__init__()
        self.setting, self._formula = setting, Formula()
        # ``_at[node][column]`` is the literal that puts that point at that node.
        self._at: list[list[int]] = []
        self._escapes: dict[tuple[Plan, int], int] = {}

    def _start(self) -> None:
        """Build the formula of all the trees, up to swapping subtrees."""
        from ...solvers.sat import Solver

        run, view, depth, scale, p, proper = self.setting
        formula, width = self._formula, len(view.points)
        require_memory(300 * (depth + 8) * width << min(depth, 99), f"the trees of depth {depth}")
        at = self._at
        at.append([])  # the children of node i are 2i and 2i + 1
        for node in range(1, 1 << depth):
            run.tick()
            at.append([formula.variable() for _ in range(width)])
            formula.add(at[node])
            if node & 1 and node > 1:
                # Siblings may be swapped, and two equal leaves do no more than one.
                strict, earlier = 2 * node >= 1 << depth and width > 1, FALSE
                for left, right in zip(at[node - 1], at[node]):
                    before, earlier = earlier, formula.any_of([earlier, left])
                    formula.implies(right, before if strict else earlier)
            if p == math.inf:  # a point that is repeated on a path adds nothing
                for up in range(1, node.bit_length()):
                    formula.clauses += [[-a, -b] for a, b in zip(at[node], at[node >> up])]
        self._solver = self.enter_context(Solver(formula))
        self._all_leaves = (
            AllLeavesTree(run, view, depth, scale, int(p))
            if not proper and suits(view, depth, p)
            else None
        )

    def after(self, z: Tree, cover: Sequence[Tree], size: int) -> Tree | None:
        if not self._at:
            self._start()
        trees: list[Tree] | None = list(islice(cycle(cover), size))
        if self._all_leaves is not None:
            trees = self._all_leaves.cover(z, size, trees)
        while trees is not None:
            self._formula.add([self._escape(_Planner(self.setting, trees).plan(z), 1)])
            if (model := self._solver.solve(self.setting.run)) is None:
                return None
            points = self.setting.view.points
            chosen = [next(x for x, on in zip(points, row) if on in model) for row in self._at[1:]]
            z = Tree(chosen[(1 << t) - 1 : (2 << t) - 1] for t in range(self.setting.depth))
            trees = None if self._all_leaves is None else self._all_leaves.cover(z, size)
        return z

    def _escape(self, plan: Plan, node: int) -> int:
        """A literal that implies that the plan does not serve the subtree at this node."""
        if node >= len(self._at):
            return FALSE
        if (plan, node) not in self._escapes:
            self.setting.run.tick()
            escapes = self._escapes[plan, node] = self._formula.variable()
            for column, rest in sorted(plan, key=lambda option: option[0]):
                below = [self._escape(rest, 2 * node + side) for side in (0, 1)]
                self._formula.implies([escapes, self._at[node][column]], below)
        return self._escapes[plan, node]


class _Planner:
    """Turns the cover of one tree into a plan, which stands for trees that are covered too.

    It works in integers: the view's values, times enough to make the cover's whole too.
    """

    def __init__(self, setting: Setting, cover: list[Tree]) -> None:
        self.run, self.view, self.depth, scale, self.p, proper = setting
        self.cover, view = cover, setting.view
        values = {node.root * view.denominator for v in cover for node in v.nodes()}
        grid = math.lcm(GRID, *(value.denominator for value in values))
        self.unit = grid * view.denominator
        self.columns = [[y * grid for y in column] for column in view.values.T.tolist()]
        self.limit = distance_limit(scale * self.unit, self.p, self.depth)
        # At the last ``reach`` levels every point is tried, and not only that of the given tree.
        self.proper, self.reach = proper, 1
        while proper and self.reach < self.depth and len(self.columns) ** self.reach < MOST_STATES:
            self.reach += 1
        self._known: dict[tuple[Budgets, int], Plan] = {}

    def plan(self, z: Tree) -> Plan:
        if self.proper:
            own = [(self.columns[self.view.column[node.root]]) for node in z.nodes()]
            number = {trace: f for f, trace in enumerate(zip(*own))}
            self.members = [number[self._trace(z, v)] for v in self.cover]
        full = ((self.limit,) * len(self.view),) * len(self.cover)
        return self._plan(full, self.depth, [(z, self.cover)])

    def _trace(self, z: Tree, v: Tree) -> tuple[int, ...]:
        """The values of a projection at ``z.nodes()``."""
        at = {id(z): v}
        for node in reversed(z.nodes()):
            at[id(node.left)], at[id(node.right)] = at[id(node)].left, at[id(node)].right
        return tuple(int(at[id(node)].root * self.unit) for node in z.nodes())

    def _plan(self, budgets: Budgets, levels: int, given: list[tuple[Tree, list[Tree]]]) -> Plan:
        """The plan from these budgets. ``given`` has subtrees whose centres are known."""
        if not levels:
            return frozenset()
        self.run.tick()
        options: set[tuple[int, Plan]] = set()
        if levels <= self.reach:
            if (budgets, levels) not in self._known:
                self._known[budgets, levels] = frozenset(self._new_options(budgets, levels))
            if self.proper:
                return self._known[budgets, levels]
            options.update(self._known[budgets, levels])
        for z, trees in given:
            column, centres = self.view.column[z.root], [int(v.root * self.unit) for v in trees]
            sides = [(z.left, [v.left for v in trees]), (z.right, [v.right for v in trees])]
            after = self._spend(budgets, column, centres) if levels > 1 else budgets
            options.add((column, self._plan(after, levels - 1, sides)))
        return frozenset(options)

    def _new_options(self, budgets: Budgets, levels: int) -> Iterator[tuple[int, Plan]]:
        """The points that the centres can serve here, whether or not the given tree has them."""
        for column, values in enumerate(self.columns):
            self.run.tick()
            if not self.proper:
                if self._can_finish(budgets, values):
                    yield column, frozenset()
                continue
            after = self._spend(budgets, column, [values[g] for g in self.members])
            # Every function must have some centre with budget left.
            if min(map(max, zip(*after))) >= 0:
                yield column, self._plan(after, levels - 1, [])

    def _spend(self, budgets: Budgets, column: int, centres: list[int]) -> Budgets:
        """The budgets after a node with this point and these centres. The sup norm adds
        nothing up.
        """
        values, p = self.columns[column], self.p
        if p == math.inf:
            return tuple(
                tuple([left if abs(y - c) <= left else -1 for left, y in zip(row, values)])
                for row, c in zip(budgets, centres)
            )
        return tuple(
            tuple([max(left - abs(y - c) ** p, -1) for left, y in zip(row, values)])
            for row, c in zip(budgets, centres)
        )

    def _can_finish(self, budgets: Budgets, values: list[int]) -> bool:
        """Whether a short search finds last centres that keep some budget of every function."""
        needs = []
        for y, column in zip(values, zip(*budgets)):
            radii = [(j, left) for j, left in enumerate(column) if left >= 0]
            radii = [(j, math.isqrt(left)) for j, left in radii] if self.p == 2 else radii
            needs.append([(j, y - radius, y + radius) for j, radius in radii])
        needs.sort(key=len)
        ends = min(values), max(values)
        pending = [(0, [ends] * len(budgets))]
        for _ in range(MOST_STEPS + len(needs)):
            if not pending:
                break
            f, ranges = pending.pop()
            if f == len(needs):
                return True
            if any(low <= ranges[j][0] and ranges[j][1] <= high for j, low, high in needs[f]):
                pending.append((f + 1, ranges))
                continue
            for j, low, high in needs[f]:
                low, high = max(low, ranges[j][0]), min(high, ranges[j][1])
                if low <= high:
                    pending.append((f + 1, [*ranges[:j], (low, high), *ranges[j + 1 :]]))
        return False


class CandidateSamples(ExitStack):
    """Goes through the samples in order, passing over the prefixes that a recent cover settles.

    Each cover is first extended to all the points.
    """

    def __init__(self, setting: Setting) -> None:
        super().__init__()
        self.setting, view = setting, setting.view
        self._p = 1 if setting.p == math.inf else setting.p
        largest = (GRID * 2 * max(map(abs, view.labels.tolist()))) ** self._p * setting.depth
        self._values = view.values.astype(object if largest >> 62 else np.int64) * GRID
        limit = distance_limit(setting.scale * view.denominator * GRID, setting.p, setting.depth)
        self._limit = min(limit, largest)
        self._covers: list[tuple[np.ndarray, np.ndarray]] = []
        self._samples = self._listing()

    def after(self, z: Tree, cover: Sequence[Tree], size: int) -> Tree | None:
        view, values, signs = self.setting.view, self._values, (-1,) * z.depth
        columns, unit = [view.column[x] for x in z.along(signs)], view.denominator * GRID
        require_memory(24 * MOST_COVERS * len(cover) * values.size, "the covers of some samples")
        rows = np.array([[round(y * unit) for y in v.along(signs)] for v in cover], values.dtype)
        costs = self._total(abs(values[:, columns] - rows[:, None]) ** self._p)
        if self.setting.proper:
            centres = values[costs.argmin(axis=1)]
        else:
            groups = [values[costs.argmin(axis=0) == j] for j in range(len(cover))]
            groups = [group if len(group) else values for group in groups]
            centres = np.array([(group.min(axis=0) + group.max(axis=0)) // 2 for group in groups])
            if self.setting.p != math.inf:
                centres[:, columns] = rows
        each = abs(values - centres[:, None]) ** self._p
        # ``each[centre, f, x]`` is a cost at one point, and ``onward`` its maximum from x on.
        onward = np.maximum.accumulate(each[..., ::-1], axis=-1)[..., ::-1]
        self._covers = [(each, onward), *self._covers[: MOST_COVERS - 1]]
        return next(self._samples, None)

    def _total(self, costs: np.ndarray) -> np.ndarray:
        return costs.max(axis=-1, initial=0) if self.setting.p == math.inf else costs.sum(axis=-1)

    def _is_settled(self, prefix: list[int]) -> bool:
        """Whether one cover serves all the samples that go on from here with no earlier point."""
        missing = self.setting.depth - len(prefix)
        for place, (each, onward) in enumerate(self._covers):
            self.setting.run.tick()
            spent, rest = self._total(each[..., prefix]), onward[..., prefix[-1]]
            if self.setting.p == math.inf:
                spent = np.maximum(spent, rest) if missing else spent
            else:
                spent = spent + missing * rest
            if (spent <= self._limit).any(axis=0).all():
                self._covers.insert(0, self._covers.pop(place))
                return True
        return False

    def _listing(self) -> Iterator[Tree]:
        points, size = self.setting.view.points, self.setting.depth
        gap, prefix = int(self.setting.p == math.inf), [0]  # the sup norm needs no repeats
        while prefix:
            if prefix[-1] + gap * (size - len(prefix)) >= len(points):
                prefix.pop()
            elif not self._is_settled(prefix):
                if len(prefix) < size:
                    prefix.append(prefix[-1] + gap)
                    continue
                yield Tree.constant(points[column] for column in prefix)
            if prefix:
                prefix[-1] += 1
