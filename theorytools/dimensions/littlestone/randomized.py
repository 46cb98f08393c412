"""Randomised Littlestone dimension, with a horizon and with a budget of mistakes."""

from fractions import Fraction
from typing import Any

import numpy as np

from ...checkers.mistakes import Lives, after, two_labels
from ...core.arguments import require_binary
from ...core.errors import TooLarge
from ...core.function_class import FunctionClass
from ...core.mistake_tree import MistakeTree
from ...core.numbers import Rational, lowest, whole_number
from ...core.quantities import quantity
from ...core.run import Run
from ...core.trampoline import Steps, trampoline
from ...solvers.literals import as_integers, literals
from ..labelled_points import QUICK_CELLS, attach_recomputation
from .randomized_game import UNIT, randomized_game

MOST_MISTAKES = 4000  # the value is below 2.5 (mistakes + log2 |F|), and must fit the kernel's

State = tuple[Lives, int]
"""The functions in play, and the rounds left or -1."""


@quantity(
    claim="randomized_ldim",
    latex=r"\operatorname{RL}",
    symmetries=("points", "flip"),
    checker="mistakes",
    always_finite=True,
)
def randomized_littlestone_dimension(
    run: Run[Rational], F: FunctionClass, rounds: int | None = None, mistakes: Any = 0
) -> None:
    """Half the greatest expected length of a random branch of a tree that F shatters.

    It is the least expected number of mistakes of a randomised learner (Filmus, Hanneke, Mehalel
    and Moran, "Optimal prediction using expert advice and randomized Littlestone dimension").
    ``rounds`` limits the depth. With ``mistakes``, some function must be wrong on at most that
    many labels of each branch; it is wrong wherever it is undefined. The empty class has -1.

    The witness is a ``MistakeTree``. A node with one edge repeats its point until that label
    comes up, which takes two rounds on average.

    >>> randomized_littlestone_dimension(tt.FunctionClass(["100", "010", "001"]))
    Fraction(3, 4)
    """
    require_binary(F, "randomized_littlestone_dimension", "multiclass_littlestone_dimension")
    budget = whole_number(mistakes, "mistakes")
    budget = budget if rounds is None else min(budget, rounds)
    if budget > MOST_MISTAKES:
        raise TooLarge(f"mistakes is {budget}, and the limit is {MOST_MISTAKES}")
    if not len(F):
        run.exactly(-1)
        return attach_recomputation(run)
    # No branch is longer without repeating a point for nothing, and halving errs no more often.
    longest = len(F) * (budget + 1) - 1
    run.bound_below(0, MistakeTree())
    run.bound_above(longest if budget else _balanced(len(F)))
    if rounds is not None:
        run.bound_above(lowest(Fraction(rounds, 2)))
    search = _Search(run, F, budget, rounds if budget and rounds is not None else longest)
    if rounds is None:
        start = search.lives, -1
    else:
        start = search.lives, rounds if budget else min(rounds, longest)
    if len(F) * len(F.points) > QUICK_CELLS and not budget:
        run.bound_below(*trampoline(search.greedy, start, memoised=False))
    value, rounded = search.estimate(start)
    if rounded or run.wants_witness:
        run.bound_above(lowest(Fraction(value + search.slack * rounded, UNIT)))
        run.exactly(*trampoline(search.best, start))
    else:
        run.exactly(lowest(Fraction(value, UNIT)))
    attach_recomputation(run)


def _balanced(leaves: int) -> Rational:
    """The value of the most even tree, which no tree with so many leaves exceeds."""
    depth = leaves.bit_length() - 1
    return lowest((depth - 1 + Fraction(leaves, 1 << depth)) / 2)


class _Search:
    """The kernel's values, which are exact or at most ``slack`` UNITs low, and exact trees."""

    def __init__(self, run: Run[Rational], F: FunctionClass, budget: int, moves: int) -> None:
        self.run, self.F, self.slack = run, F, moves + 1
        # Two rows that are never in play give every point both of its sides.
        padded = np.vstack(
            (F.codes, np.arange(2, dtype=F.codes.dtype)[:, None].repeat(len(F.points), 1))
        )
        padded.flags.writeable = False
        sets = literals(padded, 2)
        self.game = randomized_game(sets, moves, budget + 1, not F.is_partial)
        self.sides = as_integers(sets)
        self.layer_bits = 64 * self.game.words // (budget + 1)
        self.lives: Lives = ((1 << len(F)) - 1,) * (budget + 1)

    def estimate(self, state: State) -> tuple[int, int]:
        """The value in UNITs, rounded down, and 1 if anything was rounded."""
        position = sum(layer << j * self.layer_bits for j, layer in enumerate(state[0]))
        return divmod(self.game.ask(self.run, state[1], position), 2)

    def _children(self, state: State, column: int) -> list[State]:
        lives, rounds = state
        sides = self.sides[2 * column : 2 * column + 2]
        return [(after(lives, side), max(rounds - 1, -1)) for side in sides]

    def _ask(self, state: State, columns: list[int]) -> Steps:
        """The best value and tree with one of these columns at the root."""
        best: tuple[Rational, MistakeTree] = 0, MistakeTree()
        for column in columns:
            total, edges = Fraction(0), {}
            for y, child in zip(two_labels(self.F), self._children(state, column)):
                if child != state:
                    value, edges[y] = yield child
                    total += value
            value = lowest((1 + total) / len(edges))
            if value > best[0]:
                best = value, MistakeTree(self.F.points[column], edges)
        return best

    def _smaller_sides(self, state: State) -> list[int]:
        """For each column, the functions on its smaller side."""
        counts = [(side & state[0][0]).bit_count() for side in self.sides]
        return list(map(min, counts[::2], counts[1::2]))

    def greedy(self, state: State) -> Steps:
        """The tree that always asks the most even column: a quick lower bound."""
        self.run.tick()
        smaller = self._smaller_sides(state) if state[1] and state[0][0].bit_count() > 1 else []
        return self._ask(state, [smaller.index(max(smaller))] if any(smaller) else [])

    def best(self, state: State) -> Steps:
        """An optimal tree. If the estimate was rounded, all columns within the slack are tried."""
        value, rounded = self.estimate(state)
        columns = [self.game.move] if self.game.move >= 0 else []
        # Where each column splits off one function at most, all are equally good.
        alike = rounded and len(state[0]) == 1 and not self.F.is_partial
        if rounded and not (alike and max(self._smaller_sides(state)) == 1):
            # Whether anything was rounded can depend on the threads, so ties go as in the kernel.
            columns, smaller = [], self._smaller_sides(state)
            for column in sorted(range(len(smaller)), key=lambda column: -smaller[column]):
                children = [child for child in self._children(state, column) if child != state]
                if all(lives[0] for lives, _ in children):
                    total = UNIT + sum(self.estimate(child)[0] for child in children)
                    if total // len(children) + self.slack >= value:
                        columns.append(column)
        return self._ask(state, columns)
