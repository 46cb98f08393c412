"""Rademacher complexity, on trees and on samples (Sridharan, Definitions 11 and 23)."""

from collections import Counter
from fractions import Fraction
from typing import Any

from ..core.arguments import read_flag, require_numeric, require_total
from ..core.function_class import FunctionClass
from ..core.numbers import Rational, lowest
from ..core.result import Proved, Result, require
from ..core.tree import Tree
from .covering import On
from .positions import Positions, checked_links


def require_scored(F: FunctionClass, quantity: str) -> None:
    """The best function's sum must be defined."""
    require_total(F, quantity)
    require_numeric(F, quantity)
    if not len(F):
        raise ValueError(f"{quantity} has no best function in an empty class; give at least one")


def per_round(value: Any, rounds: int, total: bool) -> Any:
    """A total over the rounds, as it is reported."""
    if not (read_flag(total, "total") or rounds):
        raise ValueError("there is no average over 0 rounds; give 1 or more, or total=True")
    value = value if total else value * Fraction(1, rounds)
    return lowest(value) if isinstance(value, Rational) else value


def expected_best(F: FunctionClass, z: Tree) -> Rational:
    """E max_f sum_t eps_t f(z_t(eps)), with paths merged once their futures are the same."""
    values = dict(zip(F.points, zip(*F)))
    widths = [0] * (z.depth + 1)
    for node in z.nodes():
        column = values[node.root]
        widths[node.depth] = max(widths[node.depth], max(column) - min(column))
    paths, expected = Counter({(z, (0,) * len(F)): 1}), Fraction(0)
    for t in range(1, z.depth + 1):
        # A function this far behind can at best draw level, so how much further does not matter.
        far, risen = sum(widths[: z.depth - t + 1]), 0
        paths, earlier = Counter(), paths
        for (node, scores), count in earlier.items():
            for sign, child in ((-1, node.left), (1, node.right)):
                moved = [score + sign * y for score, y in zip(scores, values[node.root])]
                best = max(moved)
                risen += count * best
                paths[child, tuple(max(score - best, -far) for score in moved)] += count
        expected += Fraction(risen, 2**t)
    return expected


def _options(F: FunctionClass, positions: Positions, n: int) -> list[list[list[Any]]]:
    """By round, position and point: the best expectation from there, and the two links."""
    gains = [[sign * y for y in column] for column in zip(*F) for sign in (-1, 1)]
    later, options = [0], []
    for t, layer in checked_links(positions, gains, n):
        # Each expectation is multiplied by the number of paths that are left.
        paths = 2 ** (n - t - 1)
        pairs: list[Any] = [zip(links[::2], links[1::2]) for links in layer]
        options.append(
            [[(sum(later[i] + paths * rise for i, rise in two), two) for two in p] for p in pairs]
        )
        later = [max(value for value, _ in points) for points in options[-1]]
    return options[::-1]


def _best_tree(F: FunctionClass, positions: Positions, n: int) -> Rational:
    return Fraction(max(value for value, _ in _options(F, positions, n)[0][0]), 2**n)


def _best_sample(F: FunctionClass, positions: Positions, n: int, floor: Rational) -> Rational:
    """The larger of ``floor`` and the best sample's value. The order of a sample is immaterial."""
    options, best = _options(F, positions, n), floor * 2**n
    pending: list[tuple[int, int, dict[int, int], Rational]] = [(0, 0, {0: 1}, 0)]
    while pending:
        t, first, paths, risen = pending.pop()
        for x in range(first, len(F.points)):
            # No sample that goes on from here beats the best tree that does.
            bound = risen + sum(count * options[t][i][x][0] for i, count in paths.items())
            if bound > best and t == n - 1:
                best = bound
            elif bound > best:
                spread, more = Counter[int](), 0
                for i, count in paths.items():
                    for j, rise in options[t][i][x][1]:
                        spread[j] += count
                        more += count * rise * 2 ** (n - t - 1)
                pending.append((t + 1, x, spread, risen + more))
    return Fraction(best, 2**n)


def _check(result: Result[Any], F: FunctionClass, on: On, total: bool, trees: bool) -> Proved:
    require_scored(F, result.quantity)
    if not isinstance(on, int) and not result.exact:
        return Proved()  # what the search could not finish is not redone
    given = result.witness if isinstance(on, int) else on
    if given is None:
        return Proved()
    require(trees or not isinstance(given, Tree), "a tree is not a sample")
    z = given if isinstance(given, Tree) else Tree.constant(sorted(given, key=F.column))
    value = expected_best(F, z)
    lower = per_round(value, z.depth, total)
    if not isinstance(on, int):
        return Proved(lower, lower)
    require(z.depth == on, f"the witness has {z.depth} rounds, not {on}")
    if result.proof is None:
        return Proved(lower)
    if on and trees:
        value = _best_tree(F, result.proof, on)
    elif on:
        value = _best_sample(F, result.proof, on, value)
    return Proved(lower, per_round(value, on, total))


def check_sequential_rademacher_complexity(
    result: Result[Any], F: FunctionClass, on: On, total: bool
) -> Proved:
    return _check(result, F, on, total, trees=True)


def check_rademacher_complexity(
    result: Result[Any], F: FunctionClass, on: On, total: bool
) -> Proved:
    return _check(result, F, on, total, trees=False)
