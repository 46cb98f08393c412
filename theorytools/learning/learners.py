"""Online learners.

A learner is a value with a hashable ``start`` state. On a class, ``predict(state, x)`` gives a
label or a distribution, and ``update(state, x, y)`` a new state. On a problem, ``predict(state)``
gives a hypothesis or a distribution, and ``update(state, z)`` a new state.
"""

import inspect
import math
from collections.abc import Iterable, Sequence
from itertools import combinations, product
from typing import Any

from .. import covers
from ..checkers.games import read_loss
from ..core.arguments import read_class, read_problem, require_numeric
from ..core.config import require_memory
from ..core.errors import brief
from ..core.function_class import FunctionClass
from ..core.numbers import Rational, rational, whole_number
from ..core.problem import LearningProblem
from ..model.arenas import BUILT_IN_FACTORIES, RuleLearner, read_learner
from ..model.mixtures import Rule, read_rule
from ..model.rules import spread
from .online.descent_learners import GradientDescent, NormDescent
from .online.version_learners import Expert, FatSoa, Halving, Soa
from .online.weight_learners import Hedge, Leader, OnlineToBatch, Pool, Predictor, Weighting
from .rules import regularized_erm

__all__ = [
    "agnostic_fat_soa",
    "agnostic_soa",
    "cover_hedge",
    "fat_soa",
    "fat_soa_experts",
    "follow_the_leader",
    "follow_the_regularized_leader",
    "from_rule",
    "gradient_descent",
    "halving",
    "hedge",
    "mirror_descent",
    "online_to_batch",
    "predictor",
    "randomized_weighted_majority",
    "soa",
    "soa_experts",
    "weighted_experts",
]


def __dir__() -> list[str]:
    return __all__


def named(name: str, against: Any, context: dict[str, Any]) -> Any:
    """The learner of this name for a problem or a class. ``context`` fills its other arguments."""
    if name not in __all__:
        raise ValueError(f"there is no learner {brief(name)}; choose from {__all__}")
    factory = globals()[name]
    first, *others = inspect.signature(factory).parameters.values()
    given = {p.name: context[p.name] for p in others if context.get(p.name) is not None}
    if any(p.default is p.empty and p.name not in given for p in others) or against is None:
        names = ", ".join(p.name for p in (first, *others) if p.default is p.empty)
        raise ValueError(f"learner is {name!r}, which needs more; give tt.learners.{name}({names})")
    if first.name == "problem" and isinstance(against, FunctionClass):
        loss = context.get("loss") or "zero-one"
        return predictor(against, factory(LearningProblem.supervised(against, loss), **given), loss)
    if first.name == "F" and not isinstance(against, FunctionClass):
        raise TypeError(f"learner is {name!r}, which plays on a class; see tt.mistake_bound")
    return factory(against, **given)


def _positive(value: Any, name: str) -> Rational:
    if (number := rational(value, name)) <= 0:
        raise ValueError(f"{name} is {brief(value)}; give a number above 0")
    return number


def _labelled(F: FunctionClass) -> FunctionClass:
    if not read_class(F).labels:
        raise ValueError("F has no labels to predict; declare them with labels=")
    return F


def soa(F: FunctionClass) -> Soa:
    """Littlestone's Standard Optimal Algorithm, with ties going to the larger label.

    It predicts the label that leaves the largest Littlestone dimension (the multiclass one, with
    more labels). Like ``halving``, it ignores an example that none of its functions fits.

    >>> tt.mistake_bound(tt.classes.thresholds(7), soa)
    3
    """
    return Soa(_labelled(F))


def halving(F: FunctionClass) -> Halving:
    """The label of the most functions that still fit, with ties going to the larger label."""
    return Halving(_labelled(F))


def fat_soa(F: FunctionClass, scale: Any) -> FatSoa:
    """Rakhlin, Sridharan and Tewari's Fat-SOA, which errs by over ``scale`` at most fat times.

    The line is cut into cells of width ``scale``, closed above, from -1 or the least label if
    that is lower. It predicts the mean of the centres of the cells whose functions have the
    largest sequential fat-shattering dimension. After an error it keeps the label's cell.

    >>> F = tt.FunctionClass([[-1], [0], [1]])
    >>> tt.mistake_bound(F, fat_soa(F, "1/2"), scale="1/2")
    1
    """
    require_numeric(_labelled(F), "fat_soa")
    return FatSoa(F, _positive(scale, "scale"))


def _experts(learner: Soa | FatSoa, rounds: Any, values: Sequence[Rational]) -> tuple[Expert, ...]:
    rounds = whole_number(rounds, "rounds")
    sizes = range(max(0, learner.dimension(learner.start)) + 1)
    count = sum(math.comb(rounds, size) * len(values) ** size for size in sizes)
    require_memory(600 * count, f"a list of {count:,} experts")
    return tuple(
        Expert(learner, tuple(zip(times, chosen)))
        for size in sizes
        for times in combinations(range(rounds), size)
        for chosen in product(values, repeat=size)
    )


def soa_experts(F: FunctionClass, rounds: int) -> tuple[Expert, ...]:
    """Experts of which one matches each function, on any ``rounds`` points.

    Each runs SOA on its own predictions, and overrules it in at most Ldim rounds.

    >>> len(soa_experts(tt.classes.thresholds(3), 4))
    11
    """
    return _experts(soa(F), rounds, range(1, len(F.labels)))


def fat_soa_experts(F: FunctionClass, scale: Any, rounds: int) -> tuple[Expert, ...]:
    """Experts of which one stays within ``scale`` of each function, on any ``rounds`` points.

    In at most fat rounds an expert plays the centre of a cell that holds a label, and keeps that
    cell's functions. In the others it plays as Fat-SOA does.
    """
    learner = fat_soa(F, scale)
    return _experts(learner, rounds, sorted(set(map(learner.centre, F.labels))))


def _weighting(bound: Rational, rate: Any) -> Weighting:
    return Weighting(bound) if rate is None else Weighting(rate=_positive(rate, "rate"))


def weighted_experts(
    F: FunctionClass, experts: Iterable[Any], loss: str = "zero-one", rate: Any = None
) -> Pool:
    """``hedge`` over deterministic learners on F. It predicts as a random one of them does.

    Theorem 33's B is the loss between the ends of [-1, 1], widened to hold the labels.
    """
    cost = read_loss(read_class(F), loss, "weighted_experts")
    if not (pool := tuple(read_learner(expert, F) for expert in experts)):
        raise ValueError("experts is empty; give at least one learner")
    bound = 1 if loss == "zero-one" else cost(min(-1, F.labels[0]), max(1, F.labels[-1]))
    return Pool(F, pool, loss, _weighting(bound, rate))


def agnostic_soa(F: FunctionClass, rounds: int, rate: Any = None) -> Pool:
    """``weighted_experts`` over ``soa_experts`` (Ross and Bagnell, Theorem 35)."""
    return weighted_experts(F, soa_experts(F, rounds), "zero-one", rate)


def agnostic_fat_soa(F: FunctionClass, scale: Any, rounds: int, rate: Any = None) -> Pool:
    """``weighted_experts`` over ``fat_soa_experts``, for the absolute loss."""
    return weighted_experts(F, fat_soa_experts(F, scale, rounds), "absolute", rate)


def follow_the_leader(problem: LearningProblem, ties: Any = "first") -> Leader:
    """A comparator of least loss so far. ``ties`` is as in ``tt.rules.erm``."""
    return follow_the_regularized_leader(problem, {}, ties)


def follow_the_regularized_leader(
    problem: LearningProblem, regularizer: Any, ties: Any = "first"
) -> Leader:
    """The learner that plays ``tt.rules.regularized_erm``, which describes the arguments."""
    rule = regularized_erm(problem, regularizer, ties)
    return Leader(problem, rule.penalties, rule.ties)


def hedge(problem: LearningProblem, rate: Any = None) -> Hedge:
    """Each comparator, with probability in proportion to exp(-rate * its loss so far).

    Without a rate it follows the schedule of Ross and Bagnell's Theorem 33, as ``tt.rules.hedge``
    does. Each probability is an ``Interval``.

    >>> P = tt.LearningProblem([[0, 1], [1, 0]])
    >>> round(float(tt.worst_case_regret(P, hedge(P), 2, total=True)), 6)
    0.735518
    """
    return Hedge(read_problem(problem), problem.comparators, _weighting(spread(problem), rate))


def cover_hedge(problem: LearningProblem, epsilon: Any, rate: Any = None) -> Hedge:
    """``hedge`` over a least set of comparators that covers them all (Ross and Bagnell, 37).

    Each comparator is within ``epsilon`` of one of its ``experts`` on every instance.
    """
    losses = read_problem(problem).loss_class
    result = covers.covering_number.solve(losses, losses.points, epsilon, proper=True)
    _ = result.value  # raises Unfinished if time ran out
    chosen = set(result.witness)
    experts = tuple(h for h, row in zip(losses.names or (), losses) if row in chosen)
    return Hedge(problem, experts, _weighting(spread(problem), rate))


def randomized_weighted_majority(problem: LearningProblem, beta: Any = "1/2") -> Hedge:
    """Each comparator, with probability in proportion to beta^(its loss so far).

    On whole losses the probabilities are rational.

    >>> P = tt.LearningProblem([[0, 1], [1, 0]])
    >>> tt.worst_case_regret(P, randomized_weighted_majority(P), 2, total=True)
    Fraction(5, 6)
    """
    if (factor := _positive(beta, "beta")) > 1:
        raise ValueError(f"beta is {brief(beta)}; give a number above 0 and at most 1")
    return Hedge(read_problem(problem), problem.comparators, Weighting(beta=factor))


def gradient_descent(problem: LearningProblem, step: Any) -> GradientDescent:
    """Projected gradient descent on the distributions over the comparators, from the uniform one.

    >>> P = tt.LearningProblem([[0, 1], [1, 0]])
    >>> tt.play(gradient_descent(P, "1/2"), [0, 0]).predictions[1]
    {0: Fraction(3, 4), 1: Fraction(1, 4)}
    """
    return GradientDescent(read_problem(problem), _positive(step, "step"))


def mirror_descent(
    problem: LearningProblem, step: Any, mirror: Any = "euclidean"
) -> GradientDescent | Hedge | NormDescent:
    """Mirror descent on the distributions over the comparators, from the uniform one.

    ``mirror`` is ``"euclidean"``, which gives ``gradient_descent``; ``"entropic"``, which gives
    ``hedge``; or a number p above 1. The map is then ||w||_p^2 / (2 (p - 1)) if p <= 2, and
    ||w||_p^p / p if not.
    """
    step = _positive(step, "step")
    if mirror == "entropic":
        return hedge(problem, step)
    try:
        p = 2 if mirror == "euclidean" else rational(mirror)
    except (TypeError, ValueError):
        p = 0
    if p <= 1:
        raise ValueError(f"mirror is {brief(mirror)}; give 'euclidean', 'entropic' or a p above 1")
    return (
        gradient_descent(problem, step) if p == 2 else NormDescent(read_problem(problem), step, p)
    )


def from_rule(problem: LearningProblem, rule: Rule) -> RuleLearner:
    """The learner that plays a rule's output on the instances so far."""
    return RuleLearner(read_rule(rule), read_problem(problem))


def predictor(F: FunctionClass, learner: Any, loss: str = "zero-one") -> Predictor:
    """A learner or a rule for ``LearningProblem.supervised(F, loss)``, as a learner on F.

    >>> F = tt.classes.thresholds(3)
    >>> tt.mistake_bound(F, predictor(F, "follow_the_leader"), rounds=5)
    3
    """
    read_loss(read_class(F), loss, "predictor")
    return Predictor(F, read_learner(learner, LearningProblem.supervised(F, loss)), loss)


def online_to_batch(problem: LearningProblem, learner: Any) -> OnlineToBatch:
    """The rule that runs the learner through the sample, and plays as in a random round.

    Its excess risk on n instances is at most the learner's worst average regret over n rounds.

    >>> online_to_batch(tt.LearningProblem([[0, 1], [1, 0]]), "follow_the_leader")((1, 1, 1))
    {0: Fraction(1, 3), 1: Fraction(2, 3)}
    """
    return OnlineToBatch(read_problem(problem), read_learner(learner, problem))


BUILT_IN_FACTORIES.extend(globals()[name] for name in __all__)
