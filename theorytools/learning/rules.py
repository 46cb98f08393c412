"""Learning rules: functions from a tuple of instances to a hypothesis or a distribution.

Any function of that kind is a rule. The ones made here also say whether they ignore the order of
the sample, and can be saved with a result.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from .. import learning  # lazy, so that a rule loads a search only if it runs one
from ..core.arguments import read_flag, read_problem
from ..core.errors import brief
from ..core.numbers import rational, whole_number
from ..core.problem import LearningProblem
from ..model import rules as records
from ..model.mixtures import Rule, read_output, read_rule

__all__ = [
    "averaged",
    "constant",
    "erm",
    "generic",
    "gibbs",
    "hedge",
    "lone_first",
    "memorize",
    "parity",
    "prefix",
    "random_subsample",
    "regularized_erm",
    "surrogate_erm",
    "symmetric",
    "table",
]


def __dir__() -> list[str]:
    return __all__


def _read_ties(problem: LearningProblem, ties: Any) -> str | tuple[Any, ...]:
    if isinstance(ties, str) and ties in records.TIES:
        return ties
    if isinstance(ties, list | tuple) and set(map(problem.row, ties)) >= {*problem.comparator_rows}:
        return tuple(ties)
    raise ValueError(
        f"ties is {brief(ties)}; give one of {list(records.TIES)}, "
        "or list every comparator, the favourite first"
    )


def _read_penalties(problem: LearningProblem, regularizer: Any) -> records.Penalties:
    if callable(regularizer):
        return regularizer
    rows = [regularizer, {}] if isinstance(regularizer, Mapping) else regularizer
    if not (isinstance(rows, list | tuple) and rows and all(isinstance(r, Mapping) for r in rows)):
        raise TypeError(
            f"regularizer is {brief(regularizer)}; give a mapping from hypotheses to penalties, "
            "a list of such mappings, or a function of (i, hypothesis)"
        )
    by_row = [{problem.row(h): rational(x, f"r({brief(h)})") for h, x in r.items()} for r in rows]
    return tuple(tuple(r.get(row, 0) for row in problem.comparator_rows) for r in by_row)


def _plain_output(problem: LearningProblem, output: Any) -> Any:
    """An output, checked, with exact probabilities."""
    mixture = {problem.hypotheses[row]: p for row, p in read_output(problem, output)}
    return mixture if len(mixture) > 1 else next(iter(mixture))


def erm(problem: LearningProblem, ties: str | Iterable[Any] = "first") -> records.Erm:
    """A comparator of least empirical risk (Sridharan, Eq. 3.1.2).

    ``ties`` is ``"first"``, ``"last"``, ``"uniform"``, or a list of the comparators in order of
    preference.

    >>> P = tt.problems.coin()
    >>> erm(P)((1, 0, 1)), erm(P, "uniform")((1, 0))
    (1, {0: Fraction(1, 2), 1: Fraction(1, 2)})
    """
    return records.Erm(read_problem(problem), _read_ties(problem, ties))


def regularized_erm(
    problem: LearningProblem, regularizer: Any, ties: str | Iterable[Any] = "first"
) -> records.RegularizedErm:
    """On n instances, a minimiser of the total loss plus r_0 + ... + r_n (Ross and Bagnell, 16).

    ``regularizer`` is a mapping from hypotheses to penalties, which is r_0 alone; a list of such
    mappings r_0, r_1, ..., whose last repeats for ever; or a function of ``(i, hypothesis)``. A
    hypothesis that a mapping leaves out has no penalty.

    >>> regularized_erm(tt.problems.coin(), {1: "3/2"})((1,))
    0
    """
    penalties = _read_penalties(read_problem(problem), regularizer)
    return records.RegularizedErm(problem, penalties, _read_ties(problem, ties))


def surrogate_erm(
    problem: LearningProblem,
    surrogate: LearningProblem | Callable[[Any, Any, Any], Any],
    regularizer: Any = None,
    ties: str | Iterable[Any] = "first",
) -> records.SurrogateErm:
    """``regularized_erm`` on surrogate losses that bound the regret (Ross and Bagnell, 29).

    ``surrogate(played, h, z)`` is the surrogate loss of h on z, in a round in which the rule had
    chosen ``played``. A problem with the same names gives a surrogate that never changes. It is
    an error if some round's surrogate regret is less than its true regret.

    >>> P = tt.problems.coin(steps=2)
    >>> linear = lambda played, h, z: h * (1 - 2 * z)
    >>> surrogate_erm(P, linear, {0: "1/4", 1: "1/4"})((1, 0))
    Fraction(1, 2)
    """
    penalties = _read_penalties(read_problem(problem), {} if regularizer is None else regularizer)
    if (order := _read_ties(problem, ties)) == "uniform":
        raise ValueError(
            "ties is 'uniform', but a surrogate needs one played hypothesis; use 'first'"
        )
    if not (isinstance(surrogate, LearningProblem) or callable(surrogate)):
        raise TypeError(f"surrogate is {brief(surrogate)}; give a problem or f(played, h, z)")
    return records.SurrogateErm(problem, surrogate, penalties, order)


def gibbs(problem: LearningProblem, rate: Any, digits: int = 40) -> records.Gibbs:
    """Each comparator, with probability in proportion to exp(-rate * its total loss).

    The probabilities are ``Interval``s, good to about ``digits`` decimal places.

    >>> print(gibbs(tt.problems.coin(), 1)((1,))[1])
    [0.731058578630004, 0.731058578630005]
    """
    if (rate := rational(rate, "rate")) < 0:
        raise ValueError(f"rate is {rate}; give a rate of 0 or more")
    return records.Gibbs(read_problem(problem), rate, whole_number(digits, "digits", 1))


def hedge(problem: LearningProblem, digits: int = 40) -> records.HedgeRule:
    """``gibbs`` with the schedule of Ross and Bagnell's Theorem 33.

    On n instances the rate is 1 / (lambda_0 + ... + lambda_n), where lambda_t is
    B / sqrt(8 ln(d) max(1, t)) for d comparators, and B is ``loss_spread(problem)``.

    >>> round(float(hedge(tt.problems.coin())((1,))[1]), 6)
    0.764482
    """
    return records.HedgeRule(read_problem(problem), whole_number(digits, "digits", 1))


def constant(problem: LearningProblem, output: Any) -> records.Constant:
    """The same hypothesis, or the same distribution, on every sample."""
    return records.Constant(_plain_output(read_problem(problem), output))


def table(
    problem: LearningProblem, outputs: Mapping[tuple[Any, ...], Any], symmetric: bool = False
) -> records.Tabulated:
    """The rule with these outputs, by sample. If it is symmetric, list one order of each.

    >>> table(tt.problems.coin(), {(0, 0): 0, (1, 0): 1, (1, 1): 1}, symmetric=True)((0, 1))
    1
    """
    read_problem(problem)
    symmetric = read_flag(symmetric, "symmetric")
    if not isinstance(outputs, Mapping) or not all(isinstance(key, tuple) for key in outputs):
        raise TypeError(f"outputs is {brief(outputs)}; map each tuple of instances to an output")
    listed: dict[tuple[Any, ...], Any] = {}
    for sample, output in outputs.items():
        columns = [problem.column(z) for z in sample]
        key = tuple(problem.instances[z] for z in (sorted(columns) if symmetric else columns))
        plain = _plain_output(problem, output)
        if key in listed and listed[key] != plain:
            raise ValueError(f"outputs differs between orders of {key}; pass symmetric=False")
        listed[key] = plain
    return records.Tabulated(listed, symmetric, problem.instances)


def symmetric(rule: Rule) -> records.Symmetric:
    """Declare that a function ignores the order of its sample. It can be used as a decorator.

    Rates then call it on one order of each multiset, the one that follows the problem's instances.
    ``tt.is_symmetric`` tests the declaration.
    """
    return records.Symmetric(read_rule(rule))


def prefix(rule: Rule, size: int | None = None) -> records.Prefix:
    """The rule on the first floor(sqrt(n)) instances, or the first ``size`` (Sridharan, Lemma 22).

    >>> prefix(tt.rules.erm(tt.problems.coin()))((0, 0, 1, 1, 1))
    0
    """
    return records.Prefix(read_rule(rule), None if size is None else whole_number(size, "size"))


def random_subsample(
    problem: LearningProblem, rule: Rule, size: int | None = None
) -> records.RandomSubsample:
    """The rule on floor(sqrt(n)) random instances, or on ``size`` (Sridharan, Lemma 11).

    They are drawn without replacement and in random order, which makes the result symmetric.

    >>> P = tt.problems.coin()
    >>> random_subsample(P, tt.rules.erm(P))((0, 1, 1))
    {1: Fraction(2, 3), 0: Fraction(1, 3)}
    """
    size = None if size is None else whole_number(size, "size")
    return records.RandomSubsample(read_problem(problem), read_rule(rule), size)


def averaged(problem: LearningProblem, rule: Rule) -> records.Averaged:
    """The mean of a randomised rule's hypotheses (Sridharan, Claim 9).

    Hypotheses are numbers or tuples of numbers, and each mean must be one of the problem's. Where
    the loss is convex in the hypothesis, this has no more loss than the rule on any instance.

    >>> P = tt.problems.coin(steps=2)
    >>> averaged(P, constant(P, {0: "1/2", 1: "1/2"}))(())
    Fraction(1, 2)
    """
    return records.Averaged(read_problem(problem), read_rule(rule))


def generic(problem: LearningProblem, n: int, timeout: float | None = None) -> records.Tabulated:
    """The rule of Sridharan's Eq. 3.6.1, which is defined on samples of size n only.

    Among symmetric randomised rules it minimises ``always_aerm_gap`` plus the
    ``"strongly-uniform-ro"`` rate. The minimum is ``tt.generic_objective(problem, n)``.

    >>> generic(tt.problems.coin(), 3)((0, 0, 1))
    {0: Fraction(5, 8), 1: Fraction(3, 8)}
    """
    result = learning.generic_objective.solve(problem, n, timeout=timeout)
    _ = result.value  # raises Unfinished if time ran out
    return result.witness.rule


def parity() -> records.Parity:
    """Sridharan's Example 3, for ``problems.coin()``: a consistent AERM that is not LOO stable.

    It gives the majority if the share of 1s is more than sqrt(ln(4) / 2n) from 1/2, and else the
    parity of their number.
    """
    return records.Parity()


def lone_first() -> records.LoneFirst:
    """Sridharan's Example 2, for ``problems.avoid(k)``: LOO stable, but not all-i-LOO stable.

    It gives the first instance if that occurs only once, and else ``"none"``.
    """
    return records.LoneFirst("none")


def memorize() -> records.Memorize:
    """Sridharan's Example 5, for ``problems.subsets(k, inside=1)``: it does not generalise.

    It gives the set of the instances if they are all distinct, and else the empty set.
    """
    return records.Memorize()
