"""Checking both players' strategies in an online protocol, each against a best reply.

An adversary may stop early. Each round that is left then counts for the least that a round can
cost, which is a lower bound however play goes on.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import product
from typing import Any

from ..core.function_class import FunctionClass
from ..core.labels import STAR, Point
from ..core.numbers import Rational
from ..core.result import Proved, Result, require
from ..core.trampoline import Steps, trampoline
from ..model.protocols import (
    Next,
    ProtocolAdversary,
    ProtocolLearner,
    ProtocolTable,
    RandomAdversary,
    RepeatedPoint,
    Setting,
    read_setting,
)

Order = tuple[Point, ...] | None
Rivals = tuple[tuple[int, Rational], ...]
"""The functions in play, each with how much more it has lost than the best. A target loses 0."""


def check_protocol(result: Result[Any], F: FunctionClass) -> Proved:
    names = "rounds", "randomized", "realizable", "order"
    setting = read_setting(F, *(result.arguments[name] for name in names))
    rules = _Rules(result.definition, F, setting)
    if setting.rounds == 0 or not rules.rivals(setting.sequence):
        return Proved(0, 0)
    witness = result.witness
    if isinstance(witness, RepeatedPoint):
        _require_endless(rules, witness)
        return Proved(math.inf, math.inf)
    lower = None
    if witness is not None:
        order = witness.sequence if setting.announced else setting.sequence
        fits = setting.adaptive or (order is not None and len(order) == setting.rounds)
        require(fits and rules.rivals(order), "the adversary announces no valid sequence")
        if setting.randomized:
            lower = _forced_on_average(rules, witness, order)
        else:
            lower = _forced(rules, witness, order)
    return Proved(lower, None if result.proof is None else _conceded(rules, result.proof))


class _Rules:
    """The game, by the names of its points, actions and outcomes."""

    def __init__(self, table: ProtocolTable, F: FunctionClass, setting: Setting) -> None:
        require(table.labels == F.labels, "the table is for other labels")
        for names in (table.actions, table.outcomes):
            require(len(set(names)) == len(names), "an action or an outcome is listed twice")
        self.table, self.points, self.setting = table, F.points, setting
        self.rounds: Any = math.inf if setting.rounds is None else setting.rounds
        self.functions = [dict(zip(F.points, row)) for row in F]
        cells = list(product(enumerate(table.actions), enumerate(table.outcomes)))
        self.loss = {(a, y): table.loss[i][j] for (i, a), (j, y) in cells}
        self.feedback = {(a, y): table.feedback[i][j] for (i, a), (j, y) in cells}
        require(all(map(_is_rational, self.loss.values())), "a loss is not rational")
        # For each label: the outcomes that may come with it, and what its function then loses.
        self.beside: dict[Any, dict[Any, Rational]] = {STAR: {}}
        for label, possible in zip(table.labels, table.possible, strict=True):
            if setting.realizable:
                self.beside[label] = {table.outcomes[j]: 0 for j in possible}
            else:
                self.beside[label] = {y: self.loss[label, y] for y in table.outcomes}
        outcomes = [pair for own in self.beside.values() for pair in own.items()]
        self.least = min(
            (self.loss[a, y] - own for a in table.actions for y, own in outcomes), default=0
        )
        require(self.least >= 0 or self.rounds < math.inf, "a loss below 0 needs a horizon")

    def outcomes(self, f: int, x: Point) -> dict[Any, Rational]:
        return self.beside[self.functions[f][x]]

    def rivals(self, order: Order) -> Rivals:
        """The functions that can be played on all of a sequence, or else at some point."""
        test, points = (any, self.points) if order is None else (all, order)
        numbers = range(len(self.functions))
        return tuple((f, 0) for f in numbers if test(self.outcomes(f, x) for x in points))

    def shown(self, order: Order, left: Any) -> tuple[Point, ...]:
        """The points that may be shown with so many rounds left."""
        return self.points if order is None else (order[-left],)

    def after(self, rivals: Rivals, x: Point, y: Any) -> tuple[Rivals, Rational]:
        """The rivals after an outcome, and how much the least of their losses has grown."""
        lost = [(f, by + self.outcomes(f, x)[y]) for f, by in rivals if y in self.outcomes(f, x)]
        require(lost, "no function fits the adversary's moves")
        least = min(by for _, by in lost)
        return tuple((f, by - least) for f, by in lost), least

    def rest(self, left: Any) -> Rational:
        return 0 if left == math.inf else left * self.least


def _is_rational(number: object) -> bool:
    return isinstance(number, int | Fraction)


def _require_distribution(chances: Iterable[Rational]) -> None:
    listed = list(chances)
    positive = all(_is_rational(p) and p > 0 for p in listed)
    require(positive and sum(listed) == 1, "some chances are not a distribution")


def _earlier(following: Next, state: int) -> Next:
    require(following is None or 0 <= following < state, "a strategy may never end")
    return following


def _conceded(rules: _Rules, learner: ProtocolLearner) -> Any:
    """The most that an adversary can get from the learner, by dynamic programming."""
    setting, states = rules.setting, learner.states
    require(learner.table == rules.table, "the learner is for another protocol")
    require(learner.rounds == setting.rounds, "the learner is for another horizon")

    def worst(position: tuple[Any, Rivals, Order, Any]) -> Steps:
        state, rivals, order, left = position
        if not left:
            return 0
        require(state is not None and state >= 0, "the learner stops too early")
        totals: list[Rational] = [0] if left == math.inf else []
        for x in rules.shown(order, left):
            for y in rules.outcomes(rivals[0][0], x):
                play, (onward, own) = states[state][x], rules.after(rivals, x, y)
                _require_distribution(chance for chance, _ in play.values())
                require(setting.randomized or len(play) == 1, "the learner is not deterministic")
                total = -own
                for a, (chance, following) in play.items():
                    then = following[rules.feedback[a, y]]
                    if left == math.inf:
                        if then == state and len(play) == 1 and not rules.loss[a, y]:
                            continue  # the round costs nothing and changes nothing
                        _earlier(then, state)
                    later = yield then, onward, order and order[1:], left - 1
                    total += chance * (rules.loss[a, y] + later)
                totals.append(total)
        return max(totals)

    def openings() -> Iterator[tuple[Any, Rivals, Order, Any]]:
        orders: Iterable[Order] = [setting.sequence]
        if setting.announced:
            orders = product(rules.points, repeat=rules.rounds)
        for order in orders:
            rivals = rules.rivals(order)
            # Without chance, the regret against the best f is the worst of those against each.
            together = setting.randomized and not setting.realizable
            for group in [rivals] if together else [(rival,) for rival in rivals]:
                yield learner.starts[order], group, order, rules.rounds

    def overall(position: Any) -> Steps:
        if position is not None:
            return (yield from worst(position))
        totals = []
        for opening in openings():
            totals.append((yield opening))
        return max(totals)

    return trampoline(overall, None)


def _forced(rules: _Rules, adversary: ProtocolAdversary, order: Order) -> Any:
    """The least, over sequences of actions, of the worst total that fits the feedback."""

    def least(position: tuple[Next, tuple[tuple[int, Rational], ...], Any]) -> Steps:
        state, totals, left = position  # each function's worst total, less the greatest
        if state is None or not left:
            return rules.rest(left)
        x, replies = adversary.states[state]
        require(x in rules.shown(order, left), "the adversary shows a point that it may not")
        values = []
        for a in rules.table.actions:
            feedback, following = replies[a]
            worst: dict[int, Rational] = {}
            for f, total in totals:
                for y, own in rules.outcomes(f, x).items():
                    if rules.feedback[a, y] == feedback:
                        new = total + rules.loss[a, y] - own
                        worst[f] = max(new, worst.get(f, new))
            require(worst, "no function fits the adversary's feedback")
            top = max(worst.values())
            onward = tuple((f, total - top) for f, total in worst.items())
            values.append(top + (yield _earlier(following, state), onward, left - 1))
        return min(values)

    first = len(adversary.states) - 1 if adversary.states else None
    return trampoline(least, (first, rules.rivals(order), rules.rounds))


Belief = Mapping[tuple[Next, Rivals], Rational]
"""The chance of each state of the adversary, together with all that the learner has seen."""


def _forced_on_average(rules: _Rules, adversary: RandomAdversary, order: Order) -> Any:
    """The expected total of the best reply, which acts on its posterior."""
    _require_distribution(chance for chance, _, _ in adversary.starts)
    everyone = rules.rivals(order)
    adapts = any(isinstance(move[3], Mapping) for moves in adversary.states for move in moves)
    prior: dict[tuple[Next, Rivals], Rational] = defaultdict(int)
    for chance, target, state in adversary.starts:
        if target is None:
            require(not (adapts and rules.setting.realizable), "the adversary has no target")
        else:
            require(rules.setting.realizable and (target, 0) in everyone, "it is not a target")
        prior[state, everyone if target is None else ((target, 0),)] += chance

    def given(belief: Belief, left: Any) -> Steps:
        mass = Fraction(sum(belief.values()))
        return mass * (yield frozenset((key, p / mass) for key, p in belief.items()), left)

    def best(position: tuple[Iterable[tuple[tuple[Next, Rivals], Rational]], Any]) -> Steps:
        belief, left = position
        total: Rational = 0
        by_point = defaultdict(list)
        for (state, rivals), p in belief:
            if state is None or not left:
                total += p * rules.rest(left)
                continue
            _require_distribution(move[0] for move in adversary.states[state])
            for chance, x, y, following in adversary.states[state]:
                require(
                    x in rules.shown(order, left), "the adversary shows a point that it may not"
                )
                onward, own = rules.after(rivals, x, y)
                by_point[x].append((p * chance, y, state, following, onward))
                total -= p * chance * own
        for moves in by_point.values():
            values = []
            for a in rules.table.actions:
                value = sum(p * rules.loss[a, y] for p, y, *_ in moves)
                posteriors: dict[Any, Any] = defaultdict(lambda: defaultdict(int))
                for p, y, state, following, onward in moves:
                    then = following[a] if isinstance(following, Mapping) else following
                    posteriors[rules.feedback[a, y]][_earlier(then, state), onward] += p
                for posterior in posteriors.values():
                    value += yield from given(posterior, left - 1)
                values.append(value)
            total += min(values)
        return total

    return trampoline(best, (frozenset(prior.items()), rules.rounds))


def _require_endless(rules: _Rules, witness: RepeatedPoint) -> None:
    """No label is ever ruled out, and each round costs one of them, so some total has no bound.

    Against chance it must be one outcome, which is drawn before the action.
    """
    require(rules.rounds == math.inf, "the game has a horizon")
    present = {f[witness.point] for f in rules.functions}
    require(witness.labels and present.issuperset(witness.labels), "a label is not at the point")
    allowed = [rules.beside[label] for label in witness.labels]
    require(not rules.setting.randomized or list(map(len, allowed)) == [1], "it needs one outcome")
    for a in rules.table.actions:
        common = set.intersection(*({rules.feedback[a, y] for y in ys} for ys in allowed))
        costly = {rules.feedback[a, y] for ys in allowed for y in ys if rules.loss[a, y] > 0}
        require(common & costly, "some action teaches the learner, or costs nothing")
