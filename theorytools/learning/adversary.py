"""The worst that an adversary can do to a given learner."""

import math
import sys
from collections.abc import Callable, Hashable, Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from ..checkers.adversaries import Lasso, NoWorseSequence, mistake_arena, supervised_arena
from ..checkers.rademacher import per_round
from ..checkers.rowsets import everything
from ..complexity.horizons import bounds_if_too_large
from ..core.config import require_memory
from ..core.function_class import FunctionClass
from ..core.interval import Interval
from ..core.numbers import Rational, lowest
from ..core.problem import LearningProblem
from ..core.quantities import quantity
from ..core.roots import Scale
from ..core.run import Run
from ..model.arenas import Arena, General, RuleLearner
from ..model.mixtures import Number, is_declared_symmetric
from ..model.rules import spread
from .version_learners import Halving, Soa

UNIT = 1 << 128
"""Regret is counted in parts this small. An ``Interval`` is rounded outward to whole parts."""


class Trail(NamedTuple):
    """A sequence, as its last move and the trail before that, with its cost and where it ends."""

    cost: Rational
    move: int = -1
    before: "Trail | None" = None
    end: Hashable = None

    def steps(self) -> Iterator["Trail"]:
        """This trail and its beginnings, longest first."""
        trail: Trail | None = self
        while trail is not None:
            yield trail
            trail = trail.before

    def sequence(self, arena: Arena) -> tuple[Any, ...]:
        return tuple(arena.moves[trail.move] for trail in self.steps() if trail.move >= 0)[::-1]


def _size(value: Any) -> int:
    """Roughly the bytes that a state takes."""
    parts = value if isinstance(value, tuple | frozenset) else ()
    return sys.getsizeof(value) + sum(map(_size, parts))


def _in_parts(p: Number) -> tuple[Rational, Rational]:
    if not isinstance(p, Interval):
        return (lowest(p * UNIT),) * 2
    (a, b), (c, d) = p.lower.as_integer_ratio(), p.upper.as_integer_ratio()
    return a * UNIT // b, -(-c * UNIT // d)


def _costs(run: Run[Any], arena: Arena, state: Hashable) -> Iterator[tuple[Rational, Rational]]:
    """The ends of the learner's expected loss on each move, in parts."""
    for i in range(len(arena.moves) // arena.group):
        probabilities, columns = arena.bet(state, i)
        ends = [_in_parts(p) for p in probabilities]
        for losses in columns:
            first = losses[0]
            low = high = first * UNIT
            for (least, most), loss in zip(ends, losses):
                if loss > first:
                    low, high = low + least * (loss - first), high + most * (loss - first)
                elif loss < first:
                    low, high = low + most * (loss - first), high + least * (loss - first)
            yield low, high
            run.tick()


def _report(run: Run[Any], low: Rational, high: Any, witness: Any) -> None:
    """Report the value, which is as exact as the learner's probabilities are."""
    if low != high and high != math.inf:
        run.tolerance = high - low
    run.bound_below(low, witness)
    run.upper = high  # the bound that the checker reaches, even if rounding made it the weaker
    run.proof = NoWorseSequence() if run.certify else None


def _regret_layers(
    run: Run[Any], arena: Arena, rounds: int, greedy: bool
) -> Iterator[tuple[Trail, Rational]]:
    """After each round, the worst sequence so far and an upper bound on its regret, in parts.

    Sequences merge when the learner's state and the comparators' lags are the same. A greedy
    search follows only the worst one.
    """
    compared = []
    for k in range(len(arena.moves)):
        run.tick()
        compared.append(arena.compared(k))
    layer: dict[Any, Any] = {arena.start: {(0,) * len(compared[0]): (Trail(0), 0)}}
    held = 0
    for t in range(rounds):
        layer, before, count, moves = {}, layer, 0, {}
        for state, standings in before.items():
            costs, targets = [], []
            for k, cost in enumerate(_costs(run, arena, state)):
                costs.append(cost)
                following = arena.step(state, k) if t < rounds - 1 else None
                targets.append(layer.setdefault(following, {}))
            for lags, (trail, high) in standings.items():
                run.tick()
                if lags not in moves:
                    moves[lags] = [_lagged(run, lags, losses) for losses in compared]
                for k, (after, best) in enumerate(moves[lags]):
                    low, most = trail.cost + costs[k][0] - best, high + costs[k][1] - best
                    known = targets[k].get(after)
                    if known is None:
                        targets[k][after], count = (Trail(low, k, trail), most), count + 1
                    elif low > known[0].cost or most > known[1]:
                        worse = Trail(low, k, trail) if low > known[0].cost else known[0]
                        targets[k][after] = worse, max(most, known[1])
            if not t or count >> 8:
                size = count * 2 * (700 + _size(state))
                size += len(moves) * len(costs) * (100 + _size(lags))
                require_memory(held + size, f"the table of the learner's states in round {t + 1}")
        held += 50 * count
        entries = [(*entry, s, lags) for s in layer for lags, entry in layer[s].items()]
        trail, high, state, lags = max(entries, key=lambda entry: entry[0].cost)
        if greedy:
            layer = {state: {lags: (trail, high)}}
        yield trail, max(entry[1] for entry in entries)


def _lagged(
    run: Run[Any], lags: Sequence[Rational], losses: Sequence[Rational]
) -> tuple[Any, Rational]:
    """How far each comparator is behind after a move, and the rise in the best loss, in parts."""
    run.tick()
    totals = [lag + loss for lag, loss in zip(lags, losses)]
    best = min(totals)
    return tuple(total - best for total in totals), best * UNIT


def _worst_regret(run: Run[Any], arena: Arena, rounds: int, total: bool, widest: Any) -> None:
    """``widest`` bounds the regret of one round."""

    def reported(parts: Rational) -> Rational:
        return per_round(Fraction(parts, UNIT), rounds, total)

    require_memory(300 * rounds, f"a sequence of {rounds} rounds")
    high: Rational = reported(0)
    trail = Trail(high)
    if widest < math.inf:
        run.bound_above(reported(rounds * widest * UNIT))
    if rounds and (run.deadline < math.inf or run.target is not None):
        *_, (trail, _) = _regret_layers(run, arena, rounds, greedy=True)
        run.bound_below(reported(trail.cost), trail.sequence(arena))
    with bounds_if_too_large(run):
        layers = _regret_layers(run, arena, rounds, greedy=False)
        for left in reversed(range(rounds)):
            trail, high = next(layers)
            if widest < math.inf:
                run.bound_above(reported(high + left * widest * UNIT))
        _report(run, reported(trail.cost), reported(high), trail.sequence(arena))


@quantity(latex=r"\operatorname{Regret}", checker="adversaries")
def worst_case_regret(
    run: Run[Number], problem: LearningProblem, learner: Any, rounds: int, total: bool = False
) -> None:
    """The learner's largest average regret, in expectation, over all sequences of instances.

    ``learner`` is a learner, a rule, or a name or factory from ``tt.learners``. The value is an
    ``Interval`` if it depends on probabilities that are. The witness is the worst sequence.

    >>> P = tt.LearningProblem([[0, 1], [1, 0]])
    >>> result = worst_case_regret.solve(P, "follow_the_leader", 4)
    >>> result.value, result.witness
    (Fraction(1, 2), (1, 0, 1, 0))
    """
    arena = General(problem, learner, rounds=rounds)
    if isinstance(arena.learner, RuleLearner) and not is_declared_symmetric(arena.learner.rule):
        instances, length = len(problem.instances), max(0, rounds - 1)
        require_memory(
            1000 * instances ** min(length, 1000),
            f"playing an order-dependent rule on {instances}^{length} samples",
        )
    _worst_regret(run, arena, rounds, total, spread(problem))


@quantity(latex=r"\operatorname{Regret}^{\mathrm{sup}}", checker="adversaries")
def worst_case_supervised_regret(
    run: Run[Number],
    F: FunctionClass,
    learner: Any,
    rounds: int,
    loss: str = "absolute",
    total: bool = False,
) -> None:
    """The largest average regret against F of a learner that sees each point before it predicts.

    The adversary gives any labels from ``F.labels``. The witness is the worst sequence of pairs.

    >>> worst_case_supervised_regret(tt.FunctionClass(["0", "1"]), "soa", 4)
    Fraction(3, 4)
    """
    _worst_regret(run, supervised_arena(F, learner, rounds, loss), rounds, total, math.inf)


Edges = Callable[[Hashable], list[tuple[int, Hashable, tuple[Rational, Rational]]]]


def _longest(
    run: Run[Any], start: Hashable, edges: Edges, side: int, rounds: int | None
) -> Iterator[tuple[Trail, Trail | None]]:
    """Costlier and costlier trails, by one end of each cost.

    A trail that comes back to a position at a cost is the last, and comes with its beginning.
    """
    fresh = {start: Trail(0, end=start)}
    most: dict[Hashable, Rational] = {start: 0}
    record: Rational = 0
    length = 0
    while fresh and length != rounds:
        fresh, before, length = {}, fresh, length + 1
        require_memory(200 * length * len(before), f"the sequences of {length} rounds")
        for position, trail in before.items():
            run.tick()
            for k, end, ends in edges(position):
                cost, known = trail.cost + ends[side], most.get(end)
                if known is not None and cost <= known:
                    continue
                most[end], fresh[end] = cost, Trail(cost, k, trail, end)
                if known is not None and rounds is None:
                    for earlier in trail.steps():
                        if earlier.end == end:
                            yield fresh[end], earlier
                            return
                if cost > record:
                    record = cost
                    yield fresh[end], None


@quantity(latex=r"\operatorname{M}", checker="adversaries")
def mistake_bound(
    run: Run[Any], F: FunctionClass, learner: Any, rounds: int | None = None, scale: Scale = 0
) -> None:
    """The most errors above ``scale`` that the learner makes on a sequence that some f labels.

    A randomised learner's errors count in expectation. ``learner`` is a learner, a function that
    makes one from F, or a name from ``tt.learners``. The witness is a worst sequence of pairs
    (x, y), of at most ``rounds``. If there is no bound, the value is ``math.inf`` and the witness
    a ``Lasso``. Without ``rounds``, the learner must have finitely many states.

    For F's own SOA and Halving at scale 0, the search prunes with Littlestone's theorems that each
    mistake lowers the dimension, or halves the class. ``verify`` uses neither.

    >>> F = tt.FunctionClass(["000", "001", "011", "111"])
    >>> mistake_bound(F, tt.learners.soa(F)), mistake_bound(F, "halving")
    (2, 2)
    """
    arena, fits = mistake_arena(F, learner, rounds, scale)
    if type(arena.learner) in (Halving, Soa) and len(F) and not scale and arena.learner.F == F:
        from .version_mistakes import most_mistakes  # it loads the kernels

        most_mistakes(run, F, arena.learner, rounds)
        return _report(run, run.lower, run.lower, run.witness)
    known: dict[Hashable, list[Any]] = {}
    # The edges share one copy of each position, and of each cost.
    shared: dict[Hashable, Any] = {}
    costs: dict[Hashable, Any] = {}
    held, enclosed = 0, False

    def edges(position: Any) -> list[Any]:
        nonlocal held, enclosed
        if position not in known:
            (state, alive), found, positions, pairs = position, [], len(shared), len(costs)
            for k, (low, high) in enumerate(_costs(run, arena, state)):
                if alive & fits[k]:
                    end = arena.step(state, k), alive & fits[k]
                    if high or end != position:  # a round that changes nothing is left out
                        ends = _whole(max(0, low)), _whole(high)
                        found.append((k, shared.setdefault(end, end), costs.setdefault(ends, ends)))
                    enclosed |= low != high
            held += 400 + 100 * len(found) + (len(shared) - positions) * (400 + _size(position))
            held += 300 * (len(costs) - pairs)
            require_memory(held, "the table of the learner's states, which rounds= would limit,")
            known[position] = found
        return known[position]

    run.bound_below(0, ())
    start = arena.start, everything(F)
    run.bound_above(math.inf if rounds is None else rounds)
    with bounds_if_too_large(run):
        for trail, earlier in _longest(run, start, edges, 0, rounds):
            sequence = trail.sequence(arena)
            if earlier is not None:
                prefix = earlier.sequence(arena)
                return run.exactly(math.inf, Lasso(prefix, sequence[len(prefix) :]))
            run.bound_below(lowest(trail.cost), sequence)
        high: Any = run.lower
        for trail, earlier in _longest(run, start, edges, 1, rounds) if enclosed else ():
            high = lowest(trail.cost) if earlier is None else math.inf
        _report(run, run.lower, high, run.witness)


def _whole(parts: Rational) -> Rational:
    return Fraction(parts, UNIT) if parts % UNIT else parts // UNIT
