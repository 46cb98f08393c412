"""Learners that keep the functions which still fit. A set of functions is a bitset of rows."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from ... import dimensions  # lazy, so that replaying Halving loads no search
from ...checkers.rowsets import everything, functions_by_label
from ...core.function_class import FunctionClass
from ...core.labels import Label, Point
from ...core.numbers import Rational, lowest
from ...core.records import Record


@dataclass(frozen=True)
class _VersionSpace(Record):
    F: FunctionClass

    @property
    def start(self) -> int:
        return everything(self.F)

    @cached_property
    def _at(self) -> Callable[[Point], dict[Label, int]]:
        return functions_by_label(self.F)

    @cached_property
    def _dimensions(self) -> dict[int, int]:
        return {}

    def _dimension(self, G: FunctionClass) -> int:
        return dimensions.multiclass_littlestone_dimension(G)

    def dimension(self, alive: int) -> int:
        if alive.bit_count() <= 1:
            return alive.bit_count() - 1
        if alive not in self._dimensions:
            rows = [i for i, digit in enumerate(reversed(f"{alive:b}")) if digit == "1"]
            self._dimensions[alive] = self._dimension(self.F.take(rows))
        return self._dimensions[alive]

    def _heaviest(self, alive: int, x: Point, weight: Callable[[int], int]) -> Label:
        sides = {y: alive & side for y, side in self._at(x).items() if alive & side}
        if len(sides) < 2:
            return next(iter(sides), self.F.labels[-1])
        return max(reversed(sides), key=lambda y: weight(sides[y]))

    def update(self, state: int, x: Point, y: Label) -> int:
        """A label that no function has leaves the state as it is."""
        return state & self._at(x).get(y, 0) or state

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}


@dataclass(frozen=True)
class Halving(_VersionSpace):
    """It predicts the label of the most functions."""

    def predict(self, state: int, x: Point) -> Label:
        return self._heaviest(state, x, int.bit_count)


@dataclass(frozen=True)
class Soa(_VersionSpace):
    """It predicts the label whose functions have the largest Littlestone dimension."""

    def predict(self, state: int, x: Point) -> Label:
        return self._heaviest(state, x, self.dimension)


@dataclass(frozen=True)
class FatSoa(_VersionSpace):
    """It predicts the mean of the grid values whose cells have the largest dimension."""

    scale: Rational

    loss = "absolute"

    def _dimension(self, G: FunctionClass) -> int:
        return dimensions.sequential_fat_shattering_dimension(G, self.scale)

    def centre(self, y: Rational) -> Rational:
        """The middle of y's cell. Cells start at -1, or lower if the labels do."""
        low = min(-1, self.F.labels[0])
        cell = max(1, math.ceil(Fraction(y - low, self.scale)))
        return lowest(low + (cell - Fraction(1, 2)) * self.scale)

    @cached_property
    def _grids(self) -> dict[Point, dict[Rational, int]]:
        return {}

    def cells(self, x: Point) -> dict[Rational, int]:
        if x not in self._grids:
            cells: dict[Rational, int] = {}
            for y, functions in self._at(x).items():
                cells[self.centre(y)] = cells.get(self.centre(y), 0) | functions
            self._grids[x] = cells
        return self._grids[x]

    def predict(self, state: int, x: Point) -> Rational:
        depths = {r: self.dimension(state & cell) for r, cell in self.cells(x).items()}
        top = max(depths.values(), default=0)
        best = [r for r, depth in depths.items() if depth == top] or [0]
        return lowest(Fraction(sum(best), len(best)))

    def update(self, state: int, x: Point, y: Rational) -> int:
        if -self.scale <= self.predict(state, x) - y <= self.scale:
            return state
        return self.restrict(state, x, y)

    def restrict(self, state: int, x: Point, y: Rational) -> int:
        return state & self.cells(x).get(self.centre(y), 0) or state


@dataclass(frozen=True)
class Expert(Record):
    """It runs another learner on its own predictions, overruling it in a few rounds.

    ``changes`` has a round, counted from 0, and a value for each. For Fat-SOA the value is played;
    for SOA it is a number of places to move along the labels. It never looks at the true label.
    """

    learner: Soa | FatSoa
    changes: tuple[tuple[int, Rational], ...]

    @property
    def F(self) -> FunctionClass:
        return self.learner.F

    @property
    def loss(self) -> str:
        return getattr(self.learner, "loss", "zero-one")

    @property
    def start(self) -> tuple[int, int]:
        return 0, self.learner.start

    def predict(self, state: tuple[int, int], x: Point) -> Any:
        change = dict(self.changes).get(state[0])
        if change is not None and isinstance(self.learner, FatSoa):
            return change
        guess, labels = self.learner.predict(state[1], x), self.F.labels
        return labels[(labels.index(guess) + int(change)) % len(labels)] if change else guess

    def update(self, state: tuple[int, int], x: Point, y: Any) -> tuple[int, int]:
        (t, alive), changes = state, dict(self.changes)
        if isinstance(self.learner, Soa):
            alive = self.learner.update(alive, x, self.predict(state, x))
        elif t in changes:
            alive = self.learner.restrict(alive, x, changes[t])
        # After the last change there is no need to count.
        return min(t, max(changes, default=-1)) + 1, alive
