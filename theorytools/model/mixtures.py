"""What a rule or a learner plays: a hypothesis, or a distribution over hypotheses."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ..core.errors import TooLarge, Unfinished, brief
from ..core.interval import Interval
from ..core.numbers import Rational, probabilities
from ..core.problem import LearningProblem

Sample = tuple[Any, ...]
Rule = Callable[[Sample], Any]
Number = Rational | Interval
Mixture = tuple[tuple[int, Number], ...]
"""Pairs of a row of the problem and its probability, by row, without the zeros."""


def read_weights(weights: Mapping[Any, Any], name: str) -> dict[Any, Number]:
    """A distribution whose probabilities are exact numbers or ``Interval``s."""
    if not any(isinstance(p, Interval) for p in weights.values()):
        return dict(probabilities(weights, name))
    enclosed = {key: Interval.of(p) for key, p in weights.items()}
    for key, p in enclosed.items():
        if p.upper < 0:
            raise ValueError(f"{name}[{brief(key)}] is {p}, but a probability must be 0 or more")
    # With a lower end below 0, the ends could sum to 1 around no distribution at all.
    enclosed = {key: Interval(max(0, p.lower), p.upper) for key, p in enclosed.items()}
    if 1 not in (total := sum(enclosed.values(), Interval(0, 0))):
        raise ValueError(f"the probabilities in {name} sum to {total}; make them sum to 1")
    return {key: p if p.width else p.lower for key, p in enclosed.items()}


def read_output(problem: LearningProblem, output: Any) -> Mixture:
    """A hypothesis, or a mapping from hypotheses to probabilities, as a mixture."""
    if not isinstance(output, Mapping):
        return ((problem.row(output), 1),)
    by_row = {problem.row(h): p for h, p in read_weights(output, "the output").items()}
    return tuple((row, p) for row, p in sorted(by_row.items()) if isinstance(p, Interval) or p)


def read_rule(rule: Any) -> Rule:
    if not callable(rule):
        raise TypeError(
            f"rule is {brief(rule)}; give a function of a sample, such as tt.rules.erm(problem)"
        )
    return rule


def is_declared_symmetric(rule: Rule) -> bool:
    """Whether the rule says that it ignores the order of the sample."""
    return getattr(rule, "symmetric", False) is True


def apply_rule(problem: LearningProblem, rule: Rule, sample: Sample) -> Mixture:
    """The rule's output on a tuple of instances. Any fault is a ValueError with the sample."""
    try:
        output = rule(sample)
    except (TooLarge, Unfinished):
        raise
    except Exception as error:
        raise ValueError(
            f"on the sample {sample!r}, the rule raised {type(error).__name__}: {error}"
        ) from error
    try:
        return read_output(problem, output)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"on the sample {sample!r}, the rule returned {brief(output)}: {error}"
        ) from None


def expected(probabilities: Sequence[Number], losses: Sequence[Rational]) -> Number:
    """The sum of p_i * loss_i, as loss_0 plus the sum of p_i * (loss_i - loss_0).

    The two agree as the p_i sum to 1, and the second keeps equal losses exact under ``Interval``s.
    """
    first = losses[0]
    return first + sum(
        p * (loss - first) for p, loss in zip(probabilities, losses) if loss != first
    )


def mixture_losses(problem: LearningProblem, mixture: Mixture) -> tuple[Number, ...]:
    """The expected loss on each instance."""
    if len(mixture) == 1:
        return problem.losses[mixture[0][0]]
    rows, weights = zip(*mixture)
    return tuple(expected(weights, losses) for losses in zip(*(problem.losses[i] for i in rows)))
