"""The worst that an adversary can do to a given learner: its regret, and its mistakes.

Regret is found by forward dynamic programming. A round adds the learner's expected loss, which
depends only on its state, less the rise in the best comparator's total, which depends only on the
*gaps* between the comparators' totals and the least. So sequences of one length that agree on the
state and the gaps have the same futures, and it is enough to keep the worst of them.

A mistake bound is a longest path, found by Bellman-Ford relaxation. A position is the learner's
state and the version space, and an edge is an example that some function of that space fits. Costs
are 0 or more, so on finitely many positions the bound is infinite just if a reachable cycle has
a positive cost.
"""

import math
import sys
from collections.abc import Callable, Hashable, Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from ...checkers.adversaries import Lasso, NoWorseSequence, mistake_arena, supervised_arena
from ...checkers.rademacher import per_round
from ...checkers.rowsets import everything
from ...complexity.horizons import bounds_if_too_large
from ...core.config import require_memory
from ...core.function_class import FunctionClass
from ...core.interval import Interval
from ...core.numbers import Rational, lowest
from ...core.problem import LearningProblem
from ...core.quantities import quantity
from ...core.roots import Scale
from ...core.run import Run
from ...model.arenas import Arena, General, RuleLearner
from ...model.mixtures import Number, is_declared_symmetric
from ...model.rules import spread
from .version_learners import Halving, Soa

UNIT = 1 << 128
"""Losses are counted in units of 1 / UNIT, so that most arithmetic is on integers. An ``Interval``
is rounded outward to whole units, which are finer than the 30 places of the built-in Hedge. An
exact probability is never rounded."""


class Path(NamedTuple):
    """A sequence, as its last move and the path before that, with its cost and where it ends."""

    cost: Rational
    move: int = -1
    before: "Path | None" = None
    end: Hashable = None

    def steps(self) -> Iterator["Path"]:
        """This path and its beginnings, longest first."""
        path: Path | None = self
        while path is not None:
            yield path
            path = path.before

    def sequence(self, arena: Arena) -> tuple[Any, ...]:
        backwards = [arena.moves[path.move] for path in self.steps() if path.move >= 0]
        return tuple(reversed(backwards))


Gaps = tuple[Rational, ...]
"""Each comparator's total loss, less the least total."""

Layer = dict[Hashable, dict[Gaps, tuple[Path, Rational]]]
"""By the learner's state and the gaps: the sequence with the largest lower bound on its regret,
and an upper bound on the regret of every sequence that leads there."""


def _size(value: Any) -> int:
    """Roughly the bytes that a state takes."""
    members = value if isinstance(value, tuple | frozenset) else ()
    return sys.getsizeof(value) + sum(map(_size, members))


def _in_units(p: Number) -> tuple[Rational, Rational]:
    if not isinstance(p, Interval):
        exact = lowest(p * UNIT)
        return exact, exact
    (a, b), (c, d) = p.lower.as_integer_ratio(), p.upper.as_integer_ratio()
    return a * UNIT // b, -(-c * UNIT // d)


def _costs(run: Run[Any], arena: Arena, state: Hashable) -> Iterator[tuple[Rational, Rational]]:
    """The ends of the learner's expected loss on each move, in units."""
    plays = len(arena.moves) // arena.group if arena.moves else 0  # a class may have no labels
    for i in range(plays):
        probabilities, columns = arena.play(state, i)
        ends = [_in_units(p) for p in probabilities]
        for losses in columns:
            # As in ``expected``. Each term takes the end of its probability that suits its sign.
            first = losses[0]
            low = high = first * UNIT
            for (least, most), loss in zip(ends, losses):
                if loss > first:
                    low, high = low + least * (loss - first), high + most * (loss - first)
                elif loss < first:
                    low, high = low + most * (loss - first), high + least * (loss - first)
            yield low, high
            run.tick()


def _report(run: Run[Any], low: Rational, high: Any, witness: object) -> None:
    """Report the value, which is as exact as the learner's probabilities are."""
    if low != high and high != math.inf:
        run.tolerance = high - low
    run.bound_below(low, witness)
    run.upper = high  # the bound that the checker reaches, even if rounding made it the weaker
    run.proof = NoWorseSequence() if run.certify else None


def _regret_layers(
    run: Run[Any], arena: Arena, rounds: int, greedy: bool
) -> Iterator[tuple[Path, Rational]]:
    """After each round, the worst sequence so far and an upper bound on its regret, in units.

    A greedy search follows only the worst sequence of each round. That gives a quick lower
    bound, and the upper bounds that it yields hold only for the sequences that it tried.
    """
    compared = []
    for k in range(len(arena.moves)):
        run.tick()
        compared.append(arena.compared(k))
        require_memory(8 * len(arena.moves) * len(compared[0]), "the comparators' losses")
    no_gaps = (0,) * len(compared[0])
    layer: Layer = {arena.start: {no_gaps: (Path(0), 0)}}
    held = 0  # the bytes, roughly, of the sequences of earlier rounds
    for t in range(rounds):
        before, layer, count = layer, {}, 0
        moves: dict[Gaps, list[tuple[Gaps, Rational]]] = {}  # what each move does to these gaps
        for state, by_gaps in before.items():
            costs, targets = [], []
            for k, cost in enumerate(_costs(run, arena, state)):
                costs.append(cost)
                # After the last round the state no longer matters, so all states merge.
                following = arena.step(state, k) if t < rounds - 1 else None
                targets.append(layer.setdefault(following, {}))
            for gaps, (path, high) in by_gaps.items():
                run.tick()
                if gaps not in moves:
                    moves[gaps] = [_gaps_after(run, gaps, losses) for losses in compared]
                for k, (after, best) in enumerate(moves[gaps]):
                    low, most = path.cost + costs[k][0] - best, high + costs[k][1] - best
                    known = targets[k].get(after)
                    if known is None:
                        targets[k][after], count = (Path(low, k, path), most), count + 1
                    elif low > known[0].cost or most > known[1]:
                        worse = Path(low, k, path) if low > known[0].cost else known[0]
                        targets[k][after] = worse, max(most, known[1])
            if t == 0 or count >= 256:  # small layers are not worth measuring
                size = count * 2 * (700 + _size(state))
                size += len(moves) * len(costs) * (100 + _size(gaps))
                require_memory(held + size, f"the table of the learner's states in round {t + 1}")
        held += 50 * count
        entries = [(*entry, s, gaps) for s in layer for gaps, entry in layer[s].items()]
        path, high, state, gaps = max(entries, key=lambda entry: entry[0].cost)
        if greedy:
            layer = {state: {gaps: (path, high)}}
        yield path, max(entry[1] for entry in entries)


def _gaps_after(
    run: Run[Any], gaps: Sequence[Rational], losses: Sequence[Rational]
) -> tuple[Gaps, Rational]:
    """The gaps after a move, and the rise in the best loss, in units."""
    run.tick()
    totals = [gap + loss for gap, loss in zip(gaps, losses)]
    best = min(totals)
    return tuple(total - best for total in totals), best * UNIT


def _worst_regret(
    run: Run[Any], arena: Arena, rounds: int, total: bool, most_per_round: Rational | None
) -> None:
    """``most_per_round`` bounds the regret of one round, if such a bound is known."""

    def reported(units: Rational) -> Rational:
        return per_round(Fraction(units, UNIT), rounds, total)

    require_memory(300 * rounds, f"a sequence of {rounds} rounds")
    high: Rational = reported(0)
    path = Path(high)
    if most_per_round is not None:
        run.bound_above(reported(rounds * most_per_round * UNIT))
    # If the full search may be cut short, have a bad sequence in hand first.
    if rounds and (run.deadline < math.inf or run.target is not None):
        *_, (path, _) = _regret_layers(run, arena, rounds, greedy=True)
        run.bound_below(reported(path.cost), path.sequence(arena))
    with bounds_if_too_large(run):
        layers = _regret_layers(run, arena, rounds, greedy=False)
        for left in reversed(range(rounds)):
            path, high = next(layers)
            if most_per_round is not None:
                run.bound_above(reported(high + left * most_per_round * UNIT))
        _report(run, reported(path.cost), reported(high), path.sequence(arena))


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
    _worst_regret(run, supervised_arena(F, learner, rounds, loss), rounds, total, None)


Edge = tuple[int, Hashable, tuple[Rational, Rational]]
"""A move, the position that it leads to, and the lower and the upper end of its cost."""
Edges = Callable[[Hashable], list[Edge]]


def _longest_paths(
    run: Run[Any], start: Hashable, edges: Edges, side: int, rounds: int | None
) -> Iterator[tuple[Path, Path | None]]:
    """Costlier and costlier paths, by one end of each cost.

    ``side`` is 0 for the lower ends and 1 for the upper. A path that comes back to a position at
    a cost is the last, and comes with its beginning: the cycle can be repeated for ever.
    """
    fresh = {start: Path(0, end=start)}
    most: dict[Hashable, Rational] = {start: 0}
    record: Rational = 0
    length = 0
    while fresh and length != rounds:
        fresh, before, length = {}, fresh, length + 1
        require_memory(200 * length * len(before), f"the sequences of {length} rounds")
        for position, path in before.items():
            run.tick()
            for k, end, ends in edges(position):
                cost, known = path.cost + ends[side], most.get(end)
                # The known path is no longer and no cheaper, so it can go on in every way
                # that this one can, even with a limit on the rounds.
                if known is not None and cost <= known:
                    continue
                most[end], fresh[end] = cost, Path(cost, k, path, end)
                if known is not None and rounds is None:
                    for earlier in path.steps():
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
    known: dict[Hashable, list[Edge]] = {}
    # The edges share one copy of each position, and of each cost.
    shared: dict[Hashable, Hashable] = {}
    costs: dict[Hashable, tuple[Rational, Rational]] = {}
    held, enclosed = 0, False

    def edges(position: Any) -> list[Edge]:
        nonlocal held, enclosed
        if position not in known:
            state, alive = position
            found: list[Edge] = []
            positions, pairs = len(shared), len(costs)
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
        for path, earlier in _longest_paths(run, start, edges, 0, rounds):
            sequence = path.sequence(arena)
            if earlier is not None:
                prefix = earlier.sequence(arena)
                return run.exactly(math.inf, Lasso(prefix, sequence[len(prefix) :]))
            run.bound_below(lowest(path.cost), sequence)
        high: Any = run.lower
        if enclosed:  # some cost is an interval, so the upper bound needs a search of its own
            for path, earlier in _longest_paths(run, start, edges, 1, rounds):
                high = lowest(path.cost) if earlier is None else math.inf
        _report(run, run.lower, high, run.witness)


def _whole(units: Rational) -> Rational:
    return Fraction(units, UNIT) if units % UNIT else units // UNIT
