"""The minimax regret of sequential probability assignment, through Shtarkov sums.

With likelihoods w so far and t rounds left, S(t, w) = max over x of the sum over y of
S(t - 1, w p(y | x)), and S(0, w) = max w. S is homogeneous in w, so a state holds w as coprime
integers, and histories that lead to the same ratios meet.
"""

import math
from collections.abc import Iterable
from fractions import Fraction
from itertools import product
from typing import Any

import numpy as np

from ...checkers.log_loss import ShtarkovTree
from ...core.ball_arithmetic import precision, to_ball, to_interval
from ...core.config import require_memory
from ...core.function_class import FunctionClass
from ...core.labels import Point
from ...core.mistake_tree import MistakeTree
from ...core.numbers import Rational, common_denominator, lowest
from ...core.quantities import quantity
from ...core.run import Run, Stop, ticking
from ...core.trampoline import Steps, trampoline
from ...model.forecasters import read_forecasts

Stage = int | tuple[Point, ...]
State = tuple[Stage, tuple[int, ...]]
"""The rounds or the points to come, and the likelihoods."""


@quantity(latex=r"\operatorname{Sh}", symmetries=["points"], checker="log_loss")
def shtarkov_sum(
    run: Run[Rational], F: FunctionClass, rounds: int | None = None, order: Any = "adaptive"
) -> None:
    """The greatest sum, over all sequences of outcomes, of the best likelihood in F.

    A label is the chance of the outcome 1, or a tuple with the chance of each outcome. The
    maximum is over trees of points, as in Liu, Attias and Roy, "Sequential probability assignment
    with contexts". With ``order="announced"`` it is over sequences, and a list fixes the points.

    >>> shtarkov_sum(tt.FunctionClass([[0], ["1/2"], [1]]), rounds=2)
    Fraction(5, 2)
    """
    search = _Search(run, F, rounds, order)
    for stage in search.stages():
        if (total := search.value(stage)) > run.lower:
            run.bound_below(total, search.tree(stage) if run.wants_witness else None)
    run.bound_above(run.lower)
    if run.certify:
        run.proof = search.bounds()


@quantity(latex=r"\operatorname{Reg}_{\log}", symmetries=["points"], checker="log_loss")
def log_loss_regret(
    run: Run[Any], F: FunctionClass, rounds: int | None = None, order: Any = "adaptive"
) -> None:
    """The minimax total regret under the log loss, in nats: the logarithm of ``shtarkov_sum``.

    It is exact, as a sympy expression. On a timeout the bounds are rational, and have no evidence.

    >>> log_loss_regret(tt.FunctionClass([[0], ["1/2"], [1]]), rounds=2)
    log(5/2)
    """
    import sympy

    sums = shtarkov_sum.solve(F, rounds, order, certify=run.certify)
    if not sums.exact:
        with precision(64):
            low, high = (to_interval(to_ball(end).log()) for end in (sums.lower, sums.upper))
        run.bound_below(max(0, low.lower))
        run.bound_above(high.upper)
        raise Stop
    run.exactly(0 if sums.value == 1 else sympy.log(sympy.Rational(sums.value)), sums.witness)
    run.proof = sums.proof


class _Search:
    def __init__(self, run: Run[Any], F: FunctionClass, rounds: int | None, order: Any) -> None:
        forecasts, self.setting = read_forecasts(F, rounds, order)
        self.run, self.F, self.rounds = run, F, self.setting.rounds or 0
        outcomes = len(forecasts[0])
        run.bound_below(1, ShtarkovTree(MistakeTree()))
        # The sum has a term of at most 1 for each sequence, and each function's terms add up to 1.
        run.bound_above(min(len(F), outcomes ** min(self.rounds, len(F).bit_length())))
        chances, self.unit = common_denominator(p for forecast in forecasts for p in forecast)
        # By point and outcome: each function's chance, times the unit.
        require_memory(8 * outcomes * (len(F) + 8) * len(F.points), "the forecasts of this class")
        by_outcome = np.array(chances, object).reshape(-1, outcomes).T
        columns = ticking(zip(F.points, F.codes.T))
        self.chances = {x: by_outcome[:, column].tolist() for x, column in columns}
        self.sums: dict[State, tuple[int, Point]] = {}  # S times unit^t, and the best point
        self.state_bytes = 300 + len(F) * (40 + self.rounds * self.unit.bit_length() // 8)

    def stages(self) -> Iterable[Stage]:
        """Games that the adversary may choose. A shorter one gives an early lower bound."""
        if self.setting.announced:
            return product(self.F.points, repeat=self.rounds)
        if self.setting.sequence is not None:
            return [self.setting.sequence]
        hurried = self.run.target is not None or self.run.deadline < math.inf
        return [*(1 << k for k in range(self.rounds.bit_length() - 1) if hurried), self.rounds]

    def _children(self, state: State, x: Point) -> Iterable[tuple[int, int, State]]:
        """Each possible outcome, the common factor of the likelihoods after it, and the state."""
        stage, likelihoods = state
        later = stage - 1 if isinstance(stage, int) else stage[1:]
        for y, chances in enumerate(self.chances[x]):
            grown = [w * p for w, p in zip(likelihoods, chances)]
            if factor := math.gcd(*grown):
                yield y, factor, (later, tuple(w // factor for w in grown))

    def _sum(self, state: State) -> Steps:
        stage, likelihoods = state
        if not stage:
            return max(likelihoods)
        if state not in self.sums:
            totals = dict.fromkeys(self.F.points if isinstance(stage, int) else stage[:1], 0)
            for x in totals:
                self.run.tick()
                for _, factor, child in self._children(state, x):
                    totals[x] += factor * (yield child)
            self.sums[state] = max(totals.values()), max(totals, key=totals.__getitem__)
            require_memory(len(self.sums) * self.state_bytes, "the likelihoods of this game")
        return self.sums[state][0]

    def _scale(self, stage: Stage) -> int:
        return int(self.unit ** (stage if isinstance(stage, int) else len(stage)))

    def value(self, stage: Stage) -> Rational:
        require_memory(self.rounds * self.state_bytes, "the likelihoods of this game")
        total = trampoline(self._sum, (stage, (1,) * len(self.F)), memoised=False)
        return lowest(Fraction(total, self._scale(stage)))

    def tree(self, stage: Stage) -> ShtarkovTree:
        def build(state: State) -> Steps:
            self.run.tick()
            if not state[0]:
                return MistakeTree()
            x, children = self.sums[state][1], {}
            for y, _, child in self._children(state, x):
                children[y] = yield child
            return MistakeTree(x, children)

        return ShtarkovTree(trampoline(build, (stage, (1,) * len(self.F))))

    def bounds(self) -> dict[Any, Rational]:
        bounds = {}
        for (stage, likelihoods), (total, _) in ticking(self.sums.items()):
            top = max(likelihoods)
            ratios = tuple(lowest(Fraction(w, top)) for w in likelihoods)
            bounds[stage, ratios] = lowest(Fraction(total, top * self._scale(stage)))
        return bounds
