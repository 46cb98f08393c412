"""The least Euclidean ball around some integer points, exactly, by an active-set method.

Its squared radius is the largest variance of any weights on the points, and its centre is their
mean. The method stops when the weighted points are the furthest from their mean: the variance is
then the squared radius of a ball that holds every point, so both are optimal.
"""

from collections.abc import Sequence
from fractions import Fraction
from operator import mul
from typing import Any

from ...core.numbers import Rational
from ...core.run import Run


def least_ball(
    run: Run[Any], points: Sequence[Sequence[int]]
) -> tuple[Rational, list[Rational], list[Fraction]]:
    """The squared radius, the centre, and weights on the points whose mean is that centre.

    It is an active-set method that maximises the weighted variance, which rises with each point
    that enters, so that no active set comes twice.

    >>> print(least_ball(Run(), [(1, 0, 0), (0, 1, 0), (0, 0, 1)])[0])
    2/3
    """
    gram = []
    for a in points:
        run.tick()
        gram.append([sum(map(mul, a, b)) for b in points])
    weights = {0: Fraction(1)}
    while True:
        products = [sum(w * row[j] for j, w in weights.items()) for row in gram]
        norm = sum(w * products[j] for j, w in weights.items())
        squares = [row[i] - 2 * products[i] + norm for i, row in enumerate(gram)]
        far = max(range(len(points)), key=squares.__getitem__)
        if squares[far] == squares[next(iter(weights))]:
            centre = [sum(w * axis[j] for j, w in weights.items()) for axis in zip(*points)]
            return squares[far], centre, [weights.get(j, Fraction(0)) for j in range(len(points))]
        weights[far], arrived = Fraction(0), False
        while not arrived:
            run.tick()
            direction, bounded = _ascent(gram, weights)
            limits = [weights[j] / -change for j, change in direction.items() if change < 0]
            length = min([*limits, Fraction(1)] if bounded else limits)
            moved = ((j, w + length * direction[j]) for j, w in weights.items())
            weights = {j: w for j, w in moved if w}
            arrived = bounded and length == 1


def _ascent(
    gram: list[list[int]], weights: dict[int, Fraction]
) -> tuple[dict[int, Fraction], bool]:
    """The step to the weights of the circumcentre of the active points, and True.

    If the last of them is in the affine hull of the others, the variance rises without a bound
    along that dependence, which is returned with False.
    """
    from flint import fmpz_mat

    active = list(weights)
    rows = [[1, *(2 * gram[i][j] for j in active), gram[i][i]] for i in active]
    reduced, denominator, _ = fmpz_mat([[0, *[1] * len(active), 1], *rows]).rref()
    size, bounded = len(active), reduced[len(active), len(active)] != 0
    column = [Fraction(int(reduced[k, size + bounded]), int(denominator)) for k in range(size + 1)]
    if bounded:
        return {j: target - weights[j] for j, target in zip(active, column[1:])}, True
    return {j: -share for j, share in zip(active, column[1:])} | {active[-1]: Fraction(1)}, False
