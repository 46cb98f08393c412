"""Whether one free centre serves a group of requirements in l1 or l2, decided exactly.

By the minimax theorem, either some centre keeps every cost within the limit, or there are weights
on the requirements under which even the best centre's mean cost is over it. Floating point guesses
one of the two, and integers check the guess. Where neither is confirmed, l1 is an exact linear
program, and l2 on a single path is an exact least enclosing ball. What is left, a tie in l2 across
paths, stays undecided.
"""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ...checkers.mean_costs import least_cost
from ...core.config import require_memory
from ...core.numbers import Rational, common_denominator
from ...core.roots import Scale
from ...core.run import Run
from ...solvers.lp.programs import maximize
from .centre_kernels import balance_l1, balance_l2
from .conflict_graph import Requirements
from .enclosing_ball import least_ball

GRIDS = (2, 60, 720_720, 1 << 50)
"""The denominators to which floats are rounded. The coarse ones land exactly on most ties."""

# A float kernel cannot be interrupted, so past this many operations the exact method runs instead.
QUICK_WORK = 1 << 28


class Answer(NamedTuple):
    """A centre by node, or weights by requirement that rule every centre out, or else neither."""

    centre: dict[int, Rational] | None = None
    weights: dict[int, int] | None = None


class CentreFinder:
    """The questions about one set of requirements, at one scale. Values are those of the view."""

    def __init__(self, run: Run[Any], requirements: Requirements, scale: Scale, p: int) -> None:
        view = requirements.layout.view
        self.run, self.p, self.depth = run, p, view.depth
        self.allowed = (scale * view.denominator) ** p * view.depth
        self.requirements, self._nodes = requirements, requirements.nodes
        columns, lowest = requirements.layout.columns[requirements.path], view.values.min(axis=0)
        # The values less the least of their column, as Python integers.
        self.offsets = offsets = (view.labels[requirements.codes] - lowest[columns]).astype(object)
        self._unit = max(offsets.max(), 1)
        self._spread = self._unit * 120 if self._unit < 1 << 12 else 1 << 20
        self._floats = (offsets / self._unit).astype(float)
        self._limit = float(min(self.allowed / Fraction(self._unit**p), self.depth + 1))
        self.nodes: list[list[int]] = requirements.nodes.tolist()
        self.values: list[list[int]] = view.labels[requirements.codes].tolist()
        self._base = dict(zip(self._nodes.ravel().tolist(), lowest[columns].ravel().tolist()))

    @cached_property
    def on_grid(self) -> tuple[np.ndarray, int]:
        """The values and the allowed cost in small integers: exactly, if the values are few."""
        spread = self._spread
        cost = self.allowed * Fraction(spread, self._unit) ** self.p
        limit = min(math.floor(cost), self.depth * spread**self.p)
        return np.rint(self._floats * spread).astype(np.int64), limit

    def _guess(self, group: Sequence[int]) -> tuple[bool, dict[int, float], list[float]]:
        """Whether the group seems to have a centre, the best centre, and the worst weights."""
        self.run.tick()
        used = sorted({node for d in group for node in self.nodes[d]})
        width, rows = len(group) + len(used), np.array(group)
        work = len(group) * self.depth * (width**2 if self.p == 1 else 30 * self.depth)
        if self.p == 2 and (work > QUICK_WORK or len(used) ** 2 * self.depth > QUICK_WORK >> 2):
            require_memory(8 * len(used) ** 2, f"a centre on {len(used)} nodes")
            # Across paths l2 has no exact method, so there the guess is made however slow it is.
            if self._on_one_path(group):
                return True, {}, []
        elif work > QUICK_WORK:
            return True, {}, []
        local, values = np.searchsorted(used, self._nodes[rows]), self._floats[rows]
        centre, weights = np.zeros(len(used)), np.zeros(len(group))
        if self.p == 1:
            lower = balance_l1(local, values, centre, weights)
        else:
            lower = balance_l2(local, values, centre, weights, self._limit)
        if not abs(lower + centre.sum() + weights.sum()) < 1e9:
            return True, {}, []
        return lower < self._limit + 1e-11, dict(zip(used, centre.tolist())), weights.tolist()

    def _on_one_path(self, group: Sequence[int]) -> bool:
        return len({self.nodes[d][-1] for d in group}) == 1

    def decide(self, group: Sequence[int], hint: np.ndarray | None = None) -> Answer:
        """The answer for a group. Weights are on as few of its members as can easily be found.

        ``hint`` is a centre in the units of ``on_grid``, for a group too large to guess one for.
        """
        feasible, centre, weights = self._guess(group)
        if not centre and hint is not None:
            centre = dict(enumerate((hint / self._spread).tolist()))
        if not feasible:
            fewer, fewer_weights = self._narrowed(group, weights)
            if found := self._ruled_out(fewer, fewer_weights):
                return Answer(weights=found)
        for numerators, denominator in self._rounded(centre):
            if self._serves(numerators, denominator, group):
                return Answer({u: Fraction(y, denominator) for u, y in numerators.items()})
        if found := self._ruled_out(group, weights):
            return Answer(weights=found)
        if self.p == 2 and not self._on_one_path(group):
            return Answer()
        cost, exact, mixture = self._program(group) if self.p == 1 else self._ball(group)
        if cost <= self.allowed:
            return Answer(exact)
        return Answer(weights={d: w for d, w in zip(group, common_denominator(mixture)[0]) if w})

    def _narrowed(
        self, group: Sequence[int], weights: list[float]
    ) -> tuple[list[int], list[float]]:
        """A part of the group that seems to have no centre, though each smaller part has one."""
        kept = {d: w for d, w in zip(group, weights) if w > 0 or self.p == 2}
        for d in sorted(kept, key=kept.__getitem__):
            # Pairs that have no centre conflict, and are kept apart already.
            if d in kept and len(kept) > 3:
                others = [e for e in kept if e != d]
                feasible, _, weights = self._guess(others)
                if not feasible:
                    kept = {e: w for e, w in zip(others, weights) if w > 0}
        return list(kept), list(kept.values())

    def _rounded(self, centre: dict[int, float]) -> Iterator[tuple[dict[int, int], int]]:
        """Rational centres near a guess, as numerators over one denominator."""
        if not centre:
            return
        ratios = {u: y.as_integer_ratio() for u, y in centre.items()}
        for grid in GRIDS:
            steps = 2 * grid * self._unit
            near = {
                u: (steps * top + bottom) // (2 * bottom) for u, (top, bottom) in ratios.items()
            }
            yield {u: y + grid * self._base[u] for u, y in near.items()}, grid
        for bound in (60, 3000, 10**6):
            # A tie has a simple centre in the units of the values, or in those of their spread.
            for inner, outer in ((self._unit, 1), (1, self._unit)):
                simple = (
                    (Fraction(y) * inner).limit_denominator(bound) * outer + self._base[u]
                    for u, y in centre.items()
                )
                numerators, denominator = common_denominator(simple)
                yield dict(zip(centre, numerators)), denominator

    def _serves(self, centre: dict[int, int], denominator: int, group: Sequence[int]) -> bool:
        p, limit = self.p, math.floor(self.allowed * denominator**self.p)
        return all(
            sum(
                abs(centre[u] - y * denominator) ** p for u, y in zip(self.nodes[d], self.values[d])
            )
            <= limit
            for d in group
        )

    def _ruled_out(self, group: Sequence[int], weights: list[float]) -> dict[int, int] | None:
        """Whole weights near a guess that prove, exactly, that the group has no centre; or None."""
        for grid in GRIDS[1:]:
            whole = {d: round(w * grid) for d, w in zip(group, weights) if w * grid > 0.6}
            nodes, values = [self.nodes[d] for d in whole], [self.values[d] for d in whole]
            cost = least_cost(nodes, values, list(whole.values()), self.p)
            if cost > self.allowed * sum(whole.values()):
                return whole
        return None

    def _program(
        self, group: Sequence[int]
    ) -> tuple[Rational, dict[int, Rational], Sequence[Rational]]:
        """The least largest cost in l1, with its centre and weights: ``balance_l1``, exactly."""
        at: dict[int, list[tuple[int, int]]] = {}
        for place, d in enumerate(group):
            for u, y in zip(self.nodes[d], self.values[d]):
                at.setdefault(u, []).append((place, y))
        variable = {u: len(group) + k for k, u in enumerate(at)}
        candidates = [(u, c) for u in at for c in sorted({y for _, y in at[u]})]
        rows = []
        for u, c in candidates:
            self.run.tick()
            rows.append({variable[u]: 1} | {place: -abs(y - c) for place, y in at[u]})
        rows.append(dict.fromkeys(range(len(group)), 1))
        objective, bounds = [0] * len(group) + [1] * len(at), [0] * len(candidates) + [1]
        best = maximize(self.run, objective, rows, bounds, free=list(variable.values()))
        centre: dict[int, Rational] = dict.fromkeys(at, 0)
        for (u, c), share in zip(candidates, best.dual):
            centre[u] += share * c
        return best.value, centre, best.primal[: len(group)]

    def _ball(
        self, group: Sequence[int]
    ) -> tuple[Rational, dict[int, Rational], Sequence[Rational]]:
        cost, centre, weights = least_ball(self.run, [self.values[d] for d in group])
        return cost, dict(zip(self.nodes[group[0]], centre)), weights
