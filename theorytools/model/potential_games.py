"""Online games as a potential sees them: states, and at each a matrix of losses and next states.

A state is either the comparators' total losses, or the functions that still fit, as the bits of an
integer. In both cases the learner can work it out from what it has seen.
"""

from collections.abc import Hashable, Iterator, Mapping
from typing import Any, NamedTuple

from ..core.function_class import FunctionClass
from ..core.labels import STAR, Point
from ..core.numbers import Rational
from ..core.problem import LearningProblem
from ..encodings.bitsets import members
from .protocols import ProtocolTable, own_actions

State = tuple[Rational, ...] | int


class Cell(NamedTuple):
    """What follows from one action and one outcome."""

    loss: Rational
    feedback: Hashable
    state: State


Matrix = list[list[Cell]]
"""A row for each action, and a column for each outcome that can occur."""


class RegretGame:
    """The outcome is free and is revealed. The state is each comparator's total loss so far."""

    def __init__(self, table: ProtocolTable, actions_at: Mapping[Point, list[int]]) -> None:
        """``actions_at[x]`` has the position of each comparator's action at x."""
        self.table, self.actions_at = table, actions_at
        self.start: State = (0,) * max(map(len, actions_at.values()), default=0)
        if not self.start:
            raise ValueError("the regret needs a function and a point; give a class with both")
        if any(len(set(seen)) < len(seen) for seen in table.feedback):
            raise ValueError(
                "the feedback hides the outcome, so a learner cannot know the comparators' losses; "
                "use realizable=True, or a protocol that reveals it"
            )

    @staticmethod
    def of_problem(problem: LearningProblem) -> "RegretGame":
        """A problem is a protocol with one point, None, and the hypotheses as its actions."""
        instances = problem.instances
        feedback = (instances,) * len(problem.hypotheses)
        table = ProtocolTable((), problem.hypotheses, instances, problem.losses, feedback, ())
        return RegretGame(table, {None: list(problem.comparator_rows)})

    @staticmethod
    def of_class(table: ProtocolTable, F: FunctionClass) -> "RegretGame":
        action = dict(zip(F.labels, own_actions(F.labels, table.actions, "with realizable=False")))
        columns = zip(F.points, zip(*F))
        return RegretGame(table, {x: [action[y] for y in ys] for x, ys in columns})

    def names(self, state: Any) -> dict[str, Any]:
        return {"L": state}

    def least_at_the_end(self, state: Any) -> Rational:
        return -min(state)

    def matrices(self, state: Any) -> Iterator[tuple[Point, Matrix]]:
        table = self.table
        for x, actions in self.actions_at.items():
            after = [
                tuple(total + table.loss[a][y] for total, a in zip(state, actions))
                for y in range(len(table.outcomes))
            ]
            yield x, [list(map(Cell, *row, after)) for row in zip(table.loss, table.feedback)]


class RealizableGame:
    """Some function fits all the outcomes. The state is the set of those that fit the feedback."""

    def __init__(self, table: ProtocolTable, F: FunctionClass) -> None:
        if not len(F):
            raise ValueError("the class is empty, so there is no target; give it a function")
        self.table, self.F = table, F
        self.start: State = (1 << len(F)) - 1
        # allowing[x][y] is the set of functions under which the outcome y can occur at x.
        self.allowing = {x: [0] * len(table.outcomes) for x in F.points}
        for i, f in enumerate(F):
            for x, label in zip(F.points, f):
                for y in () if label is STAR else table.possible[F.labels.index(label)]:
                    self.allowing[x][y] |= 1 << i

    def names(self, state: Any) -> dict[str, Any]:
        return {"F": self.F.take(members(state))}

    def least_at_the_end(self, state: Any) -> Rational:
        return 0

    def matrices(self, state: Any) -> Iterator[tuple[Point, Matrix]]:
        for x, allowing in self.allowing.items():
            outcomes = [y for y, functions in enumerate(allowing) if functions & state]
            matrix = []
            for losses, feedback in zip(self.table.loss, self.table.feedback):
                fitting: dict[Hashable, int] = {}
                for y in outcomes:
                    fitting[feedback[y]] = fitting.get(feedback[y], 0) | (allowing[y] & state)
                matrix.append(
                    [Cell(losses[y], feedback[y], fitting[feedback[y]]) for y in outcomes]
                )
            if outcomes:
                yield x, matrix
