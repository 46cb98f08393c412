"""The value of the online game (Sridharan, Eq. 4.2.1), from the two players' strategies.

The most that the learner's strategy can lose bounds the value from above, and the least that the
adversary's can force bounds it from below.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..core.arguments import require_numeric, require_total
from ..core.errors import brief
from ..core.function_class import FunctionClass
from ..core.labels import Label, Point
from ..core.numbers import Rational, probabilities, rational
from ..core.problem import LOSSES, LearningProblem
from ..core.records import Record
from ..core.result import Proved, Result, require
from .positions import Link, Positions, checked_links
from .rademacher import per_round

State = tuple[int, int]
"""The number of rounds played, and the number of a position."""
Worth = dict[Any, Rational]
"""For each legal move of the adversary, the regret still to come, less this round's own loss."""


@dataclass(frozen=True, repr=False)
class _Strategies(Record):
    moves: tuple[Any, ...]
    positions: Positions
    learner: tuple[tuple[Any, ...], ...]
    adversary: tuple[tuple[Any, ...], ...]

    start = 0, 0

    def _plan(self, state: State) -> Any:
        if state[0] >= len(self.learner):
            raise ValueError(f"this strategy ends after {state[0]} rounds; solve a longer game")
        return self.learner[state[0]][state[1]]

    def _after(self, state: State, move: Any) -> State:
        self._plan(state)
        t, i = state
        j = self.positions.after[t][i][self.moves.index(move)] if move in self.moves else -1
        if j < 0:
            raise ValueError(f"{brief(move)} is not a move that this game allows in round {t + 1}")
        return t + 1, j

    def __repr__(self) -> str:
        count = sum(map(len, self.learner))
        return f"<{type(self).__name__} for {len(self.learner)} rounds, in {count} positions>"


@dataclass(frozen=True, repr=False)
class Strategies(_Strategies):
    """Both players' strategies in the general game. It can be played as a learner.

    ``moves`` are the instances. In position i after t rounds, ``learner[t][i]`` is a distribution
    over hypotheses and ``adversary[t][i]`` one over instances. In the deterministic game they
    are a hypothesis, and the instance that answers each hypothesis.
    """

    def predict(self, state: State) -> Any:
        return self._plan(state)

    def update(self, state: State, z: Any) -> State:
        return self._after(state, z)


@dataclass(frozen=True, repr=False)
class SupervisedStrategies(_Strategies):
    """Both players' strategies in the supervised game. It can be played as a learner.

    ``moves`` are the pairs (x, y). In position i after t rounds, ``learner[t][i]`` maps each point
    to a prediction, and ``adversary[t][i]`` is a point and a distribution over labels.
    """

    def predict(self, state: State, x: Point) -> Any:
        return self._plan(state)[x]

    def update(self, state: State, x: Point, y: Label) -> State:
        return self._after(state, (x, y))


def read_loss(F: FunctionClass, loss: object, quantity: str) -> Callable[[Label, Label], Rational]:
    """The loss of a prediction on a label, for a class that can be played against."""
    if not isinstance(loss, str) or loss not in LOSSES:
        raise ValueError(f"loss is {brief(loss)}; give one of {list(LOSSES)}")
    require_total(F, quantity)
    if not (len(F) and F.points):
        raise ValueError(f"{quantity} needs a function and a point; give F at least one of each")
    if loss != "zero-one":
        require_numeric(F, f"the {loss} loss")
    return LOSSES[loss]


def _mixture(play: Any) -> dict[Any, Rational]:
    return probabilities(play, "a strategy") if isinstance(play, Mapping) else {play: 1}


def _mean(mixture: Mapping[Any, Rational], value: Callable[[Any], Rational]) -> Rational:
    return sum(p * value(outcome) for outcome, p in mixture.items())


def _guarantees(
    strategies: _Strategies,
    moves: Sequence[Any],
    links: Iterable[tuple[int, list[list[Link]]]],
    least: Callable[[Any, Worth], Rational],
    most: Callable[[Any, Worth], Rational],
) -> tuple[Rational, Rational]:
    """Backward induction. ``least`` and ``most`` value a plan, given each move's worth."""
    require(strategies.moves == tuple(moves), "the strategies are for other moves")

    def worth(row: list[Link], later: list[Rational]) -> Worth:
        return {z: later[link[0]] + link[1] for z, link in zip(moves, row) if link is not None}

    lows: list[Rational] = [0]
    highs: list[Rational] = [0]
    for t, layer in links:
        attacks = zip(strategies.adversary[t], layer, strict=True)
        defences = zip(strategies.learner[t], layer, strict=True)
        lows = [least(plan, worth(row, lows)) for plan, row in attacks]
        highs = [most(plan, worth(row, highs)) for plan, row in defences]
    return lows[0], highs[0]


def check_minimax_regret(
    result: Result[Any], problem: LearningProblem, rounds: int, randomized: bool, total: bool
) -> Proved:
    if result.witness is None:
        return Proved()
    loss = problem.loss

    def least(plan: Any, worth: Worth) -> Rational:
        if not randomized:
            return min(loss(h, plan[h]) + worth[plan[h]] for h in problem.hypotheses)
        q = _mixture(plan)
        best = min(sum(p * loss(h, z) for z, p in q.items()) for h in problem.hypotheses)
        return best + _mean(q, worth.__getitem__)

    def most(plan: Any, worth: Worth) -> Rational:
        q = _mixture(plan)
        require(randomized or len(q) == 1, "a deterministic learner plays one hypothesis")
        return max(sum(p * loss(h, z) for h, p in q.items()) + worth[z] for z in worth)

    # Regret is the learner's loss plus the best comparator's total gain, which is minus its loss.
    gains = [[-loss(h, z) for h in problem.comparators] for z in problem.instances]
    links = checked_links(result.witness.positions, gains, rounds)
    bounds = _guarantees(result.witness, problem.instances, links, least, most)
    return Proved(*(per_round(bound, rounds, total) for bound in bounds))


def check_minimax_supervised_regret(
    result: Result[Any], F: FunctionClass, rounds: int, loss: str, realizable: bool, total: bool
) -> Proved:
    if result.witness is None:
        return Proved()
    cost = read_loss(F, loss, result.quantity)

    def least(plan: Any, worth: Worth) -> Rational:
        x, q = plan[0], _mixture(plan[1])
        # The best guess is a mode, a median or the mean.
        guesses = [_mean(q, lambda y: y)] if loss == "squared" else F.labels
        return min(sum(p * (cost(g, y) + worth[x, y]) for y, p in q.items()) for g in guesses)

    def most(plan: Any, worth: Worth) -> Rational:
        guesses = {
            x: _mixture(plan[x]) if loss == "zero-one" else {rational(plan[x]): 1} for x in F.points
        }
        return max(
            sum(p * cost(g, y) for g, p in guesses[x].items()) + worth[x, y] for x, y in worth
        )

    moves = [(x, y) for x in F.points for y in F.labels]
    gains = [[-cost(value, y) for value in column] for column in zip(*F) for y in F.labels]
    links = checked_links(result.witness.positions, gains, rounds, realizable)
    bounds = _guarantees(result.witness, moves, links, least, most)
    return Proved(*(per_round(bound, rounds, total) for bound in bounds))
