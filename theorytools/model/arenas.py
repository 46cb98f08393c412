"""What a learner is, and what it pays in the general and in the supervised game.

An ``Arena`` is the rules of one game, with no search. The searches for a worst sequence and their
checkers both rely on it, so ``verify`` cannot find a fault here: tests/model/test_arenas.py
compares it with the definitions directly.
"""

import inspect
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.config import require_memory
from ..core.errors import TooLarge, Undecided, Unfinished, brief
from ..core.function_class import FunctionClass
from ..core.hooks import hook
from ..core.labels import STAR, read_label
from ..core.numbers import Rational, rational
from ..core.problem import LearningProblem
from ..core.records import Record
from ..core.run import ticking
from .mixtures import Number, Rule, expected, is_declared_symmetric, read_output, read_weights

Play = tuple[Sequence[Number], Sequence[Sequence[Rational]]]
"""A play's probabilities, and for each move that may answer it, the loss of each outcome."""

BUILT_IN_FACTORIES: list[Callable[..., Any]] = []
"""The functions of ``tt.learners``, which that module lists here as it loads."""


class LearnerError(ValueError):
    """A learner raised an error, or made a play that the game does not have."""


@dataclass(frozen=True)
class RuleLearner(Record):
    """It plays the rule's output on the instances so far, which are its state."""

    rule: Rule
    problem: LearningProblem | None = None

    start = ()
    finite = False

    def predict(self, state: tuple[Any, ...]) -> Any:
        return self.rule(state)

    def update(self, state: tuple[Any, ...], z: Any) -> tuple[Any, ...]:
        if self.problem is not None and is_declared_symmetric(self.rule):
            return tuple(sorted((*state, z), key=self.problem.column))
        return (*state, z)


def is_learner(value: Any) -> bool:
    parts = ("start", "predict", "update")
    return not isinstance(value, type) and all(hasattr(value, part) for part in parts)


def sees_points(learner: Any) -> bool:
    """Whether ``predict`` takes a point as well as a state."""
    return len(inspect.signature(learner.predict).parameters) > 1


def read_learner(
    learner: Any, against: LearningProblem | FunctionClass | None, **context: Any
) -> Any:
    """The learner that this stands for, in the game on a problem or on a class.

    A built-in one may be given by its name or its factory. Any other function is a rule on a
    problem, and a factory on a class.
    """
    supervised = isinstance(against, FunctionClass)
    name = learner if isinstance(learner, str) else None
    if any(learner is factory for factory in BUILT_IN_FACTORIES):
        name = learner.__name__
    if name is not None:
        # The learner is the thing under test, so even a checker has to run it.
        learner = hook("learner")(name, against, context)
    elif callable(learner) and not is_learner(learner):
        if isinstance(against, FunctionClass) or isinstance(learner, type):
            learner = learner(against)
        else:
            learner = RuleLearner(learner, against)
    if not is_learner(learner):
        raise TypeError(
            f"learner is {brief(learner)}; give an object with start, predict and update, "
            "or a name from tt.learners"
        )
    if against is not None and sees_points(learner) != supervised:
        raise TypeError(
            "learner must take a point here: predict(state, x); see tt.learners.predictor"
            if supervised
            else "learner takes a point, but a problem has none; use worst_case_supervised_regret"
        )
    return learner


class Arena:
    """A learner in a game. Moves are known by their numbers.

    Attributes
    ----------
    moves
        What the adversary can do.
    group
        The learner's play number i is answered by a move from ``i * group`` to the next multiple.
    """

    moves: tuple[Any, ...]
    group: int

    def __init__(self, learner: Any) -> None:
        self.learner = learner
        self.start = self._state(learner.start)

    def _ask(self, method: str, *arguments: Any, read: Callable[[Any], Any]) -> Any:
        """Call the learner and read its answer. A fault in either becomes a ``LearnerError``."""
        try:
            return read(getattr(self.learner, method)(*arguments))
        except (TooLarge, Undecided, Unfinished):
            raise
        except Exception as error:
            raise LearnerError(
                f"the learner's {method}({', '.join(map(repr, arguments))}) failed: "
                f"{type(error).__name__}: {error}"
            ) from error

    @staticmethod
    def _state(state: Any) -> Hashable:
        try:
            hash(state)
        except TypeError:
            raise TypeError(
                f"the state {brief(state)} is not hashable; use tuples, not lists or arrays"
            ) from None
        return state

    def number(self, move: Any) -> int:
        """The position of a move in ``moves``."""
        raise NotImplementedError

    def play(self, state: Hashable, i: int) -> Play:
        """What the learner plays at point i. The general game has only i = 0."""
        raise NotImplementedError

    def step(self, state: Hashable, k: int) -> Hashable:
        """The learner's state after move k."""
        raise NotImplementedError

    def compared(self, k: int) -> Sequence[Rational]:
        """Each comparator's loss on a move."""
        raise NotImplementedError

    def cost(self, state: Hashable, k: int) -> Number:
        """The learner's expected loss on a move."""
        probabilities, losses = self.play(state, k // self.group)
        return expected(probabilities, losses[k % self.group])


class General(Arena):
    """The learner plays a hypothesis, and is then told the instance."""

    def __init__(self, problem: LearningProblem, learner: Any, **context: Any) -> None:
        super().__init__(read_learner(learner, problem, **context))
        self.problem, self.moves, self.group = problem, problem.instances, len(problem.instances)

    def number(self, move: Any) -> int:
        return self.problem.column(move)

    def _read_play(self, output: Any) -> Play:
        rows, probabilities = zip(*read_output(self.problem, output))
        return probabilities, list(zip(*(self.problem.losses[row] for row in rows)))

    def play(self, state: Hashable, i: int) -> Play:
        return self._ask("predict", state, read=self._read_play)

    def step(self, state: Hashable, k: int) -> Hashable:
        return self._ask("update", state, self.moves[k], read=self._state)

    def compared(self, k: int) -> Sequence[Rational]:
        return [self.problem.losses[row][k] for row in self.problem.comparator_rows]


class Supervised(Arena):
    """The learner sees a point and predicts, and is then told the label."""

    def __init__(
        self,
        F: FunctionClass,
        learner: Any,
        loss_of: Callable[[Any, Any], Rational],
        **context: Any,
    ) -> None:
        super().__init__(read_learner(learner, F, **context))
        self.F, self.loss_of, self.group, self._numeric = F, loss_of, len(F.labels), F.is_numeric
        require_memory(64 * len(F.points) * len(F.labels), "listing each point with each label")
        self.moves = tuple((x, y) for x in ticking(F.points) for y in F.labels)
        self._values = (*F.labels, STAR)  # by their codes in F's storage

    def number(self, move: Any) -> int:
        x, y = read_pair(move)
        return self.F.column(x) * self.group + self.F.labels.index(self._label(y))

    def _label(self, y: Any) -> Any:
        if (label := read_label(y)) is STAR or label not in self.F.labels:
            raise ValueError(f"{brief(y)} is not a label; use one of {brief(self.F.labels)}")
        return label

    def _read_play(self, output: Any) -> Play:
        weights = read_weights(output, "the output") if isinstance(output, Mapping) else {output: 1}
        guesses = [
            rational(y, "a prediction") if self._numeric else self._label(y) for y in weights
        ]
        return [*weights.values()], [[self.loss_of(g, y) for g in guesses] for y in self.F.labels]

    def play(self, state: Hashable, i: int) -> Play:
        return self._ask("predict", state, self.F.points[i], read=self._read_play)

    def step(self, state: Hashable, k: int) -> Hashable:
        return self._ask("update", state, *self.moves[k], read=self._state)

    def compared(self, k: int) -> Sequence[Rational]:
        codes = self.F.storage.take_columns(np.array([k // self.group])).dense().ravel().tolist()
        by_code = {code: self.loss_of(self._values[code], self.moves[k][1]) for code in set(codes)}
        return list(map(by_code.__getitem__, codes))


def read_pair(move: Any) -> tuple[Any, Any]:
    if not (isinstance(move, tuple | list) and len(move) == 2):
        raise ValueError(f"the sequence has {brief(move)}; give pairs of a point and a label")
    return move[0], move[1]
