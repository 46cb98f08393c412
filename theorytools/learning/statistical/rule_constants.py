"""The constants and premises that appear in theorems about rules."""

from ...core.errors import brief
from ...core.numbers import Rational, lowest
from ...core.problem import LearningProblem
from ...core.quantities import quantity
from ...core.run import Run
from ...model.mixtures import Rule, read_rule
from ...model.rules import Erm, RegularizedErm, SurrogateErm, penalty, spread
from .samples import Tables


@quantity(latex="B")
def loss_bound(run: Run[Rational], problem: LearningProblem) -> None:
    """The largest absolute loss: Sridharan's B.

    >>> loss_bound(tt.LearningProblem([[-3, 1], [0, 2]]))
    3
    """
    run.exactly(max(max(map(max, problem.losses)), -min(map(min, problem.losses))))


@quantity(latex=r"B_\Delta")
def loss_spread(run: Run[Rational], problem: LearningProblem) -> None:
    """The largest difference of two hypotheses' losses on one instance: Ross and Bagnell's B.

    >>> loss_spread(tt.LearningProblem([[5, 1], [6, 3]]))
    2
    """
    run.exactly(spread(problem))


@quantity(claim="rho", latex=r"\rho")
def regularizer_range(run: Run[Rational], problem: LearningProblem, rule: Rule, n: int) -> None:
    """The most that the regulariser r_n differs between two comparators: rho_n. For ERM it is 0.

    >>> P = tt.problems.coin()
    >>> regularizer_range(P, tt.rules.regularized_erm(P, {1: 3}), 0)
    3
    """
    if not isinstance(rule, Erm | RegularizedErm | SurrogateErm) or rule.problem != problem:
        raise ValueError(f"rule is {brief(rule)}; give tt.rules.regularized_erm on this problem")
    values = [0] if isinstance(rule, Erm) else penalty(problem, rule.penalties, n)
    run.exactly(lowest(max(values) - min(values)))


@quantity()
def is_symmetric(run: Run[bool], problem: LearningProblem, rule: Rule, n: int) -> None:
    """Whether the rule's output on n instances ignores their order, whatever it declares.

    It tries every sequence, and compares ``Interval`` probabilities by their ends. If the answer
    is no, the witness is two orders of one sample with different outputs.

    >>> is_symmetric.solve(tt.problems.coin(), lambda sample: sample[0], 2).witness
    ((0, 1), (1, 0))
    """
    read_rule(rule)
    tables = Tables(run, problem, lambda sample: rule(sample), [n])
    samples, outputs = tables.samples[n], tables.outputs[n].tolist()
    first: dict[int, int] = {}
    for index, multiset in enumerate(samples.owner.tolist()):
        run.tick()
        if outputs[index] != outputs[other := first.setdefault(multiset, index)]:
            pair = tuple(tuple(problem.instances[z] for z in samples[i]) for i in (other, index))
            return run.exactly(False, pair)
    run.exactly(True)
