"""The problems of Sridharan's chapter 3 and of Ross and Bagnell, cut down to finite size."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import combinations, product
from math import comb
from typing import Any

from ..core.arguments import read_problem
from ..core.config import require_memory
from ..core.errors import brief
from ..core.function_class import FunctionClass
from ..core.numbers import Rational, lowest, rational, whole_number
from ..core.problem import LearningProblem

__all__ = [
    "avoid",
    "coin",
    "experts",
    "missing_coordinates",
    "subsets",
    "thresholds",
    "with_dominating",
]


def __dir__() -> list[str]:
    return __all__


def _require_table(hypotheses: int, instances: int) -> None:
    require_memory(100 * hypotheses * instances, "this problem's table of losses")


def _tabulate(
    hypotheses: Sequence[Any], instances: Sequence[Any], loss: Callable[[Any, Any], Rational]
) -> LearningProblem:
    return LearningProblem(
        [[loss(h, z) for z in instances] for h in hypotheses], hypotheses, instances
    )


def _bit_vectors(d: int, hypotheses: int) -> list[tuple[int, ...]]:
    _require_table(hypotheses, 1 << min(d, 1000))
    return list(product((0, 1), repeat=d))


def coin(steps: int = 1) -> LearningProblem:
    """Guess a bit z, with loss abs(h - z). The guesses are 0, 1/steps, ..., 1.

    This is Sridharan's Examples 1 and 3, and Ross and Bagnell's Example 6.1.

    >>> coin()
    LearningProblem([[0, 1], [1, 0]])
    """
    _require_table(steps := whole_number(steps, "steps", 1), 2)
    guesses = [lowest(Fraction(i, steps)) for i in range(steps + 1)]
    return _tabulate(guesses, (0, 1), lambda h, z: abs(h - z))


def experts(d: int) -> LearningProblem:
    """Choose one of d experts. An instance is any tuple of d losses, each 0 or 1.

    >>> experts(2).instances
    ((0, 0), (0, 1), (1, 0), (1, 1))
    """
    d = whole_number(d, "d", 1)
    return _tabulate(range(d), _bit_vectors(d, d), lambda h, z: z[h])


def avoid(k: int) -> LearningProblem:
    """Name one of k instances, or ``"none"``, and lose 1 if it comes (Sridharan, Example 2).

    >>> avoid(2).losses
    ((1, 0), (0, 1), (0, 0))
    """
    _require_table(k := whole_number(k, "k", 1), k)
    return _tabulate([*range(k), "none"], range(k), lambda h, z: int(h == z))


def subsets(k: int, max_size: int | None = None, inside: int = 0) -> LearningProblem:
    """Choose a frozenset of at most ``max_size`` of k instances.

    An instance in the set has loss ``inside``, 0 or 1, and one outside it has the other. These are
    Sridharan's Examples 4 and 5.

    >>> subsets(2, max_size=1).losses
    ((1, 1), (0, 1), (1, 0))
    """
    k = whole_number(k, "k", 1)
    if inside not in (0, 1):
        raise ValueError(f"inside is {brief(inside)}; give 0 or 1")
    sizes = range(1 + (k if max_size is None else min(k, whole_number(max_size, "max_size"))))
    _require_table(sum(comb(k, size) for size in sizes[:64]), k)
    sets = [frozenset(chosen) for size in sizes for chosen in combinations(range(k), size)]
    return _tabulate(sets, range(k), lambda h, z: int((z in h) == inside))


def thresholds(points: int) -> LearningProblem:
    """Classify 0, ..., points - 1 by [x >= h], with 0-1 loss (Ross and Bagnell, Example 6.2).

    An instance is a pair of a point and a label.

    >>> thresholds(1).losses
    ((1, 0), (0, 1))
    """
    _require_table(points := whole_number(points, "points", 1), 2 * points)
    rows = [[int(x >= h) for x in range(points)] for h in range(points + 1)]
    return LearningProblem.supervised(FunctionClass(rows, names=range(points + 1)))


def missing_coordinates(
    d: int, epsilon: Any = 0, strong_convexity: Any = 0, steps: int = 1
) -> LearningProblem:
    """The convex problem on which uniform convergence fails, at x = 0 (Sridharan, Eq. 3.3.1).

    An instance is a tuple alpha of d bits, and the loss of the vector h is the norm of alpha * h.
    The hypotheses are each t e_j for t = 1/steps, ..., 1, and last the origin. ``epsilon`` adds
    epsilon * sum_i 2^-i (h_i - 1)^2 for i from 1 to d (Eq. 3.3.2), and ``strong_convexity`` adds
    half that number times the squared norm of h (Eq. 3.3.5).

    >>> missing_coordinates(2).hypotheses
    ((1, 0), (0, 1), (0, 0))
    """
    d, steps = whole_number(d, "d", 1), whole_number(steps, "steps", 1)
    epsilon = rational(epsilon, "epsilon")
    curvature = rational(strong_convexity, "strong_convexity")
    if min(epsilon, curvature) < 0:
        raise ValueError(f"epsilon is {epsilon} and strong_convexity {curvature}; give 0 or more")
    instances = _bit_vectors(d, d * steps + 1)
    lengths = [lowest(Fraction(i, steps)) for i in range(1, steps + 1)]
    vectors = [tuple(t if i == j else 0 for i in range(d)) for j in range(d) for t in lengths]

    def loss(h: tuple[Rational, ...], alpha: tuple[int, ...]) -> Rational:
        pull = sum(Fraction((x - 1) ** 2, 2**i) for i, x in enumerate(h, 1))
        norm = sum(a * x for a, x in zip(alpha, h))  # at most one coordinate is not zero
        return norm + epsilon * pull + Fraction(curvature, 2) * sum(h) ** 2

    return _tabulate([*vectors, (0,) * d], instances, loss)


def with_dominating(problem: LearningProblem, name: Any = "dominating") -> LearningProblem:
    """Add a comparator whose loss is 1 below every other's (Sridharan, Figure 3.1).

    ERM then learns at once, however slowly the empirical risks converge.

    >>> with_dominating(coin()).losses
    ((0, 1), (1, 0), (-1, -1))
    """
    row = [min(column) - 1 for column in zip(*read_problem(problem).losses)]
    names, comparators = [*problem.hypotheses, name], [*problem.comparators, name]
    return LearningProblem([*problem.losses, row], names, problem.instances, comparators)
