"""Rademacher complexity, on trees and on samples, by dynamic programming on score vectors.

A function's score is its signed sum so far, and what is still to come depends only on the scores
less the largest. So paths with equal such vectors share a position, and backward induction takes
the best point at each, averaged over the two signs. That gives the worst tree. A sample is a tree
with one point on each level, so the worst sample is found by branch and bound under those values.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from ..checkers.positions import Positions
from ..checkers.rademacher import per_round, require_scored
from ..core.config import require_memory
from ..core.function_class import FunctionClass
from ..core.numbers import Rational
from ..core.quantities import quantity
from ..core.run import Run
from ..core.tree import EMPTY, Tree
from ..solvers.score_dp.layers import ScoreGame, Stage, blocks, find_twins
from .horizons import bounds_if_too_large, positions_of, restarting, shorter_games


@quantity(
    claim="seq_rademacher",
    latex=r"\mathcal{R}^{\mathrm{seq}}",
    symmetries=("points",),  # negating F mirrors a given tree
    checker="rademacher",
    always_finite=True,
)
def sequential_rademacher_complexity(
    run: Run[Rational], F: FunctionClass, on: Any, total: bool = False
) -> None:
    """E max_f (1/n) sum_t eps_t f(z_t(eps)), with no absolute value (Sridharan, Definition 23).

    ``on`` is the ``Tree`` z, or a depth, for the worst tree of that depth. ``total=True`` leaves
    out the 1/n. The witness is the tree; the proof that none is worse is a table of ``Positions``.

    >>> F = tt.FunctionClass(["000", "001", "011", "111"])
    >>> sequential_rademacher_complexity(F, 2)
    Fraction(1, 2)
    """
    require_scored(F, "sequential_rademacher_complexity")
    if isinstance(on, int):
        _worst(run, F, on, total, trees=True)
    else:
        _given(run, F, on, total)


@quantity(
    claim="rademacher",
    latex=r"\mathcal{R}",
    symmetries=("points", "flip"),
    checker="rademacher",
    always_finite=True,
)
def rademacher_complexity(
    run: Run[Rational], F: FunctionClass, on: Any, total: bool = False
) -> None:
    """E max_f (1/n) sum_t eps_t f(z_t), with no absolute value (Sridharan, Definition 11).

    ``on`` is the sample z, or a size, for the worst sample of that size, in which points may
    repeat. ``total=True`` leaves out the 1/n. The witness is the sample.

    >>> F = tt.FunctionClass(["000", "001", "011", "111"])
    >>> rademacher_complexity(F, 2), rademacher_complexity(F, [1, 1])
    (Fraction(3, 8), Fraction(1, 4))
    """
    require_scored(F, "rademacher_complexity")
    if isinstance(on, Tree):
        raise TypeError("on is a Tree; give a sample, or use sequential_rademacher_complexity")
    if isinstance(on, int):
        _worst(run, F, on, total, trees=False)
    else:
        _given(run, F, on, total)


class _Signs:
    """A class as the moves of a game: 2k and 2k + 1 put the signs -1 and +1 on ``points[k]``."""

    def __init__(self, run: Run[Any], F: FunctionClass, distinct: bool = False) -> None:
        require_memory(48 * len(F) * len(F.points), "the table of this class's signed values")
        table, denominator = F.integer_table(headroom=4 * len(F))
        # Adding one function to all changes no expectation.
        columns, self.points = (table - table[0]).T, F.points
        if distinct:  # equal or opposite columns are the same move, as the signs are symmetric
            first: dict[tuple[int, ...], int] = {}
            for k, column in enumerate(columns):
                run.tick()
                if tuple((-column).tolist()) not in first:
                    first.setdefault(tuple(column.tolist()), k)
            columns = columns[list(first.values())]
            self.points = tuple(F.points[k] for k in first.values())
        self.gains = np.stack((-columns, columns), axis=1).reshape(-1, len(F))
        self.unit = Fraction(1, denominator)

    def twins(self, run: Run[Any]) -> list[list[int]]:
        experts = self.gains.shape[1]
        return find_twins(run, self.gains - self.gains.min(axis=1, keepdims=True), range(experts))


class _Induction:
    """``values[t][i]`` is the best expectation from position i, times the paths that are left."""

    def __init__(self, run: Run[Any], score_game: ScoreGame, unit: Rational) -> None:
        self.run, self.score_game, n = run, score_game, score_game.rounds
        largest = 4 * n * score_game.largest << n
        self.dtype = np.int64 if (largest | 1 << n) < 1 << 60 else object
        score_game.reserve(
            sum(len(layer.keys) for layer in score_game.layers) * score_game.cell(largest | 1 << n)
        )
        self.values = [np.zeros(len(layer.keys), self.dtype) for layer in score_game.layers]
        self.values.append(np.zeros(1, self.dtype))
        for t in reversed(range(n)):
            for part in blocks(run, *score_game.layers[t].after.shape):
                self.values[t][part] = self.options(t, part).max(axis=1)
        self.unit = Fraction(unit, 1 << n)
        self.value = int(self.values[0][0]) * self.unit

    def rises(self, t: int, rows: slice | np.ndarray) -> np.ndarray:
        """What each point adds to the best score, summed over the paths that are left."""
        top_gain = self.score_game.layers[t].top_gain[rows].astype(self.dtype, copy=False)
        return (top_gain[:, ::2] + top_gain[:, 1::2]) << (self.score_game.rounds - t - 1)

    def options(self, t: int, rows: slice | np.ndarray) -> np.ndarray:
        """The value of each point from each of these positions."""
        later = self.values[t + 1][self.score_game.layers[t].after[rows]]
        return later[:, ::2] + later[:, 1::2] + self.rises(t, rows)

    def tree(self, points: Sequence[Any], below: Tree) -> Tree:
        """A best tree, with ``below`` under each leaf."""
        levels, reached = [], np.zeros(1, np.int64)
        for t, layer in enumerate(self.score_game.layers):
            parts = blocks(self.run, len(reached), layer.after.shape[1])
            best = np.concatenate([self.options(t, reached[p]).argmax(axis=1) for p in parts])
            children = layer.after[reached[:, None], 2 * best[:, None] + (0, 1)]
            reached, numbers = np.unique(children, return_inverse=True)
            levels.append((best, numbers.reshape(-1, 2)))
            self.score_game.reserve(24 * len(best))
        trees = [below]
        for best, numbers in reversed(levels):
            self.score_game.reserve(400 * len(best), keep=False)
            trees = [
                Tree.join(points[k], trees[left], trees[right])
                for part in blocks(self.run, len(best), 8)
                for k, (left, right) in zip(best[part].tolist(), numbers[part].tolist())
            ]
        return trees[0]

    def samples(self) -> Iterator[tuple[Rational, tuple[int, ...]]]:
        """Better and better samples, each in order of points, up to a best one.

        No sample that goes on from a prefix beats the best tree that does.
        """
        best = -1
        # Each entry has a bound, a prefix, the positions before its last point, the number of sign
        # sequences that reach each, and what the best score has gained on the prefix.
        pending: list[tuple[int, tuple[int, ...], np.ndarray, np.ndarray, int]]
        pending = [(0, (), np.zeros(1, np.int64), np.ones(1, self.dtype), 0)]
        while pending:
            bound, sample, reached, paths, gained = pending.pop()
            t, first = len(sample), sample[-1] if sample else 0
            if bound <= best:
                continue
            if t == self.score_game.rounds:
                best = bound
                yield best * self.unit, sample
                continue
            if t:
                children = self.score_game.layers[t - 1].after[reached, 2 * first : 2 * first + 2]
                reached, numbers = np.unique(children.ravel(), return_inverse=True)
                paths, before = np.zeros(len(reached), self.dtype), paths
                np.add.at(paths, numbers, before.repeat(2))
            parts = list(blocks(self.run, len(reached), len(self.score_game.gains)))
            bounds: Any = gained + sum(paths[p] @ self.options(t, reached[p]) for p in parts)
            rises: Any = gained + sum(paths[p] @ self.rises(t, reached[p]) for p in parts)
            for k in sorted(range(first, len(bounds)), key=lambda k: (bounds[k], -k)):
                pending.append((int(bounds[k]), (*sample, k), reached, paths, int(rises[k])))


def _given(run: Run[Rational], F: FunctionClass, on: Any, total: bool) -> None:
    # The order of a sample is immaterial, and paths merge most when equal points are adjacent.
    z = on if isinstance(on, Tree) else Tree.constant(sorted(on, key=F.column))
    n, nodes = z.depth, z.nodes()
    run.bound_below(per_round(0, n, total), on)
    if not n:
        return run.exactly(0)
    signs = _Signs(run, F.restrict(node.root for node in nodes))
    column = {x: k for k, x in enumerate(signs.points)}
    place: dict[int, int] = {id(EMPTY): 0}
    levels: list[list[tuple[int, ...]]] = [[] for _ in range(n)]
    for node in nodes:
        run.tick()
        level, move = levels[n - node.depth], 2 * column[F.points[F.column(node.root)]]
        place[id(node)] = len(level)
        level.append((move, move + 1, place[id(node.left)], place[id(node.right)]))
    stages = [Stage(table[:, :2].copy(), table[:, 2:].copy()) for table in map(np.array, levels)]
    spreads = signs.gains.max(axis=1) - signs.gains.min(axis=1)
    widest = sum(int(spreads[stage.moves].max()) for stage in stages)
    run.bound_above(per_round(widest * signs.unit / 2, n, total))
    with bounds_if_too_large(run):
        score_game = ScoreGame(run, signs.gains, n, stages)
        run.exactly(per_round(_Induction(run, score_game, signs.unit).value, n, total))


def _worst(run: Run[Rational], F: FunctionClass, n: int, total: bool, trees: bool) -> None:
    if not per_round(n, n, total):
        run.proof = Positions((), ()) if run.certify else None
        return run.exactly(0, EMPTY if trees else ())
    if not F.points:
        raise ValueError(f"on is {n}, but this class has no points to choose; give it one")
    require_memory(1000 * n, f"a game of {n} rounds")
    run.bound_below(0)
    signs, solved = _Signs(run, F, distinct=not run.certify), restarting(run, n, total)

    def solve(depth: int, twins: Sequence[Sequence[int]] = ()) -> ScoreGame:
        """Report what the game of this depth shows. More rounds never lower the value."""
        # A witness has all n rounds, and the last one is kept until the next is made.
        score_game = ScoreGame(run, signs.gains, depth, twins=twins, held=600 * (n - depth))
        induction = _Induction(run, score_game, signs.unit)
        witness: Any = None
        rest = (signs.points[0],) * (n - depth)
        if trees:
            if run.wants_witness and not twins:
                witness = induction.tree(signs.points, Tree.constant(rest))
            run.bound_below(per_round(induction.value, n, total), witness)
        solved(depth, induction.value)
        if not trees:
            for value, sample in induction.samples():
                witness = (*(signs.points[k] for k in sample), *rest)
                run.bound_below(per_round(value, n, total), witness)
            if depth == n:
                run.bound_above(run.lower)
        return score_game

    with bounds_if_too_large(run):
        twins = signs.twins(run) if trees and n > 3 else []
        for depth in shorter_games(run, n):
            solve(depth, twins)
        score_game = solve(n, twins)
        # A tree must tell twins apart, so it costs more than the value, which comes first.
        if twins and run.wants_witness:
            score_game = solve(n)
        if run.certify:
            run.proof = positions_of(run, score_game, signs.unit)
