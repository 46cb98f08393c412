"""Means over a random sample, under one distribution and under the worst."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import accumulate, combinations_with_replacement, product
from math import comb, prod
from typing import Any, NamedTuple

from ..core.config import require_memory
from ..core.interval import Interval
from ..core.numbers import Rational, rational
from ..core.problem import LearningProblem
from ..core.result import Proved, Result, require
from ..model.distributions import Distribution, is_symbolic, read_distribution

Columns = tuple[int, ...]
Branch = Callable[[Columns, Distribution], Any]
"""A function of the sample and the distribution, which is convex in the distribution."""
Excluded = Callable[[int, Sequence[Distribution]], bool]
"""Whether a branch, given by its position, plays no part inside a simplex."""
Polynomial = dict[Columns, Rational]
"""Coefficients by monomial, which is the sorted tuple of its variables."""
Cuts = Iterable[tuple[int, int, Rational] | None]
"""A subdivision of a simplex, in preorder: ``(i, j, t)`` cuts an edge at t, and None is a leaf."""


def orderings(multiset: Columns) -> int:
    """The multinomial coefficient: how many sequences have this multiset."""
    counts = Counter(multiset).values()
    return prod(map(comb, accumulate(counts), counts))


class Draws(NamedTuple):
    """Samples of n from k instances. If ``symmetric``, their order does not matter."""

    k: int
    n: int
    symmetric: bool

    def samples(self, columns: Iterable[int]) -> Iterator[tuple[Columns, int]]:
        """Each sample, and the number of sequences that it stands for."""
        require_memory(1000 * self.n, "checking samples of this size")
        if self.symmetric:
            return ((S, orderings(S)) for S in combinations_with_replacement(columns, self.n))
        return ((S, 1) for S in product(columns, repeat=self.n))

    def chances(self, p: Distribution) -> Iterator[tuple[Columns, Rational]]:
        for S, copies in self.samples(p):
            yield S, copies * prod(p[z] ** count for z, count in Counter(S).items())


def _nowhere(index: int, vertices: Sequence[Distribution]) -> bool:
    return False


def largest_mean(
    draws: Draws, branches: Sequence[Branch], p: Distribution, excluded: Excluded = _nowhere
) -> Interval:
    means = [
        Interval.of(sum(chance * branch(S, p) for S, chance in draws.chances(p)))
        for index, branch in enumerate(branches)
        if not excluded(index, [p])
    ]
    return Interval(max(mean.lower for mean in means), max(mean.upper for mean in means))


def _leaves(k: int, cuts: Cuts) -> Iterator[list[Distribution]]:
    """The simplices into which a tree of cuts, in preorder, parts the set of distributions."""
    stack: list[list[Distribution]] = [[{z: int(z == i) for z in range(k)} for i in range(k)]]
    for cut in cuts:
        vertices = stack.pop()
        if cut is None:
            yield vertices
            continue
        i, j, t = cut[0], cut[1], rational(cut[2])
        require(i != j and {i, j} <= set(range(k)) and 0 < t < 1, f"{cut} is not inside an edge")
        new = {z: (1 - t) * vertices[i][z] + t * vertices[j][z] for z in range(k)}
        stack += [[*vertices[:lost], new, *vertices[lost + 1 :]] for lost in (i, j)]
    require(not stack, "the cuts leave some distributions out")


def _add_product(total: Polynomial, polynomial: Polynomial, form: Sequence[Rational]) -> None:
    for (monomial, coefficient), (i, factor) in product(polynomial.items(), enumerate(form)):
        key = tuple(sorted((*monomial, i)))
        total[key] = total.get(key, 0) + coefficient * factor


def _bernstein_bound(draws: Draws, branch: Branch, vertices: list[Distribution]) -> Rational:
    """A bound on the branch's mean at every mixture, with weights x, of the vertices.

    By convexity the branch is at most the sum of x_i times its value at vertex i. That makes the
    mean at most a form of degree n + 1 in x. Compare it, term by term, with (sum of x)^(n + 1).
    """
    level: dict[Columns, Polynomial] = {}
    for S, copies in draws.samples(range(draws.k)):
        values = [Interval.of(branch(S, p)).upper for p in vertices]
        _add_product(level.setdefault(tuple(sorted(S)), {}), {(): copies}, values)
    for _ in range(draws.n):  # Horner's rule: multiply in the probability of the last instance
        longer, level = level, {}
        for S, polynomial in longer.items():
            _add_product(level.setdefault(S[:-1], {}), polynomial, [p[S[-1]] for p in vertices])
    return max(Fraction(value, orderings(monomial)) for monomial, value in level[()].items())


def ceiling(
    draws: Draws, branches: Sequence[Branch], trees: Sequence[Cuts], excluded: Excluded = _nowhere
) -> Rational:
    """A bound on every branch's mean under every distribution. The trees repeat if they are few."""
    return max(
        _bernstein_bound(draws, branch, vertices)
        for index, branch in enumerate(branches)
        for vertices in _leaves(draws.k, trees[index % len(trees)])
        if not excluded(index, vertices)
    )


def prove_mean(
    result: Result[Any],
    problem: LearningProblem,
    distribution: Any,
    draws: Draws,
    branches: Sequence[Branch],
    excluded: Excluded = _nowhere,
) -> Proved:
    """The bounds on the largest mean of a branch. Nothing is proved of a formula."""
    if distribution is not None:
        p = read_distribution(problem, distribution)
        if is_symbolic(p) or not result.exact:
            return Proved()
        return Proved(*largest_mean(draws, branches, p, excluded).ends)
    lower = upper = None
    if result.witness is not None:
        worst = read_distribution(problem, result.witness, "the witness")
        lower = largest_mean(draws, branches, worst, excluded).lower
    if result.proof is not None:
        upper = ceiling(draws, branches, result.proof, excluded)
    return Proved(lower, upper)
