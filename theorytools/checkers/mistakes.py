"""Mistake bounds: with many labels, bandit feedback, randomness, or a say in the order."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import permutations
from typing import Any

from ..core.arguments import require_binary, require_total
from ..core.config import require_memory
from ..core.function_class import FunctionClass
from ..core.labels import Label, Point
from ..core.mistake_tree import MistakeTree
from ..core.numbers import Rational, whole_number
from ..core.result import Proved, Result, require
from ..core.trampoline import Steps, trampoline
from .recursion import label_sets, partitions, rank, recomputed
from .rowsets import everything, functions_by_label

Lives = tuple[int, ...]
"""Entry j holds the functions that may still be wrong j times."""


def _best_of(
    F: FunctionClass,
    choose: Callable[..., int],
    moves: Callable[[int, list[list[int]]], Iterable[list[int]]],
    combine: Callable[[list[int]], int],
) -> int:
    """The value of a game on subclasses. One that has no move is worth 0."""
    columns = label_sets(F)

    def value(alive: int) -> Steps:
        options = []
        for parts in moves(alive, columns):
            below = []
            for part in parts:
                below.append((yield part))
            options.append(combine(below))
        return choose(options, default=0)

    return int(trampoline(value, everything(F))) if len(F) else -1


def _walk(
    F: FunctionClass, tree: object, step: Callable[[Any], Steps], start: int | Lives, memoised: bool
) -> Rational | None:
    """The value of a witness, by the recursion ``step``, or None if there is none."""
    if tree is None:
        return None if len(F) else -1
    require(isinstance(tree, MistakeTree) and len(F), "the witness is not a tree for this class")
    return trampoline(step, (tree, start), memoised)


def _littlestone(F: FunctionClass) -> int:
    """One more than the second best subclass at the best point, since a node has two labels."""
    return _best_of(F, max, partitions, lambda below: 1 + sorted(below)[-2])


def check_multiclass_littlestone_dimension(result: Result[int], F: FunctionClass) -> Proved:
    at = functions_by_label(F)

    def depth(state: tuple[MistakeTree, int]) -> Steps:
        tree, alive = state
        require(alive, "no function follows some branch of the tree")
        require(len(tree.children) != 1, "a node of the tree has only one label")
        below = []
        for y, child in tree.children.items():
            below.append((yield child, alive & at(tree.point).get(y, 0)))
        return 1 + min(below, default=-1)

    lower = _walk(F, result.witness, depth, everything(F), memoised=False)
    return Proved(lower, recomputed(result, lambda: _littlestone(F)))


def check_bandit_littlestone_dimension(result: Result[int], F: FunctionClass) -> Proved:
    at = functions_by_label(F)

    def depth(state: tuple[MistakeTree, int]) -> Steps:
        tree, alive = state
        require(alive, "no function avoids every label on some branch of the tree")
        if not tree.children:
            return 0
        sides, below = at(tree.point), []
        guesses = [y for y, side in sides.items() if alive & side]
        require(guesses and set(guesses) <= set(tree.children), "the tree lacks a possible guess")
        for y in guesses:
            below.append((yield tree.children[y], alive & sum(sides.values()) & ~sides[y]))
        return 1 + min(below)

    def denials(alive: int, columns: list[list[int]]) -> Iterable[list[int]]:
        """For each point, what is left once each guess is denied. The parts are disjoint."""
        return ([sum(parts) - part for part in parts] for parts in partitions(alive, columns))

    upper = recomputed(result, lambda: _best_of(F, max, denials, lambda below: 1 + min(below)))
    return Proved(_walk(F, result.witness, depth, everything(F), memoised=True), upper)


def after(lives: Lives, right: int) -> Lives:
    """What is left once a label is given on which only these functions are right."""
    return tuple(layer & right | spare for layer, spare in zip(lives, (*lives[1:], 0)))


def check_randomized_littlestone_dimension(
    result: Result[Any], F: FunctionClass, rounds: int | None, mistakes: int
) -> Proved:
    require_binary(F, "randomized_littlestone_dimension", "a binary class")
    layers = whole_number(mistakes, "mistakes") + 1
    require_memory(layers * (64 + len(F) // 8), "checking with this many mistakes")
    at, start = functions_by_label(F), (everything(F),) * layers
    labels = two_labels(F)

    def half_length(state: tuple[MistakeTree, Lives]) -> Steps:
        tree, lives = state
        require(lives[0], "every function errs too often on some branch of the tree")
        if not tree.children:
            return 0
        require(set(tree.children) <= set(labels), "the tree has a label that the class has not")
        below = []
        for y in labels:
            left = after(lives, at(tree.point).get(y, 0))
            if y in tree.children:
                below.append((yield tree.children[y], left))
            else:
                require(rounds is None and left == lives, "a point cannot be repeated for ever")
        return Fraction(1 + sum(below), 2) if len(below) == 2 else 1 + below[0]

    def value(state: tuple[Lives, int | None]) -> Steps:
        """Half the largest expected depth of a shattered tree, with ``left`` rounds to go."""
        lives, left = state
        best: Rational = 0
        later = None if left is None else left - 1
        for x in F.points if left != 0 else ():
            low, high = (after(lives, at(x).get(y, 0)) for y in labels)
            if not (low[0] and high[0]):
                continue
            if left is None and lives in (low, high):
                # One label changes nothing, so v = (1 + v + other) / 2, that is v = 1 + other.
                other = yield (high if low == lives else low), None
                best = max(best, 1 + other)
            else:
                after_low = yield low, later
                after_high = yield high, later
                best = max(best, Fraction(1 + after_low + after_high, 2))
        return best

    lower = _walk(F, result.witness, half_length, start, memoised=len(start) > 1)
    if result.witness is not None and rounds is not None:
        require(result.witness.depth <= rounds, "the tree is deeper than the number of rounds")
    upper = recomputed(result, lambda: trampoline(value, (start, rounds)) if len(F) else -1)
    return Proved(lower, upper)


def two_labels(F: FunctionClass) -> Sequence[Label]:
    """The labels of a binary class. If it has fewer than two, 0 and then 1 make up the pair."""
    return [*F.labels, *(y for y in (0, 1) if y not in F.labels)][:2]


def _self_directed(F: FunctionClass) -> int:
    return _best_of(F, min, partitions, rank)


def check_self_directed_complexity(result: Result[int], F: FunctionClass) -> Proved:
    require_total(F, "self_directed_complexity")
    at = functions_by_label(F)

    def mistakes(state: tuple[MistakeTree, int]) -> Steps:
        tree, alive = state
        if not tree.children:
            require(alive.bit_count() == 1, "two functions reach one leaf of the tree")
            return 0
        below = []
        for y, side in at(tree.point).items():
            if alive & side:
                require(y in tree.children, "the tree lacks a possible answer")
                below.append((yield tree.children[y], alive & side))
        return rank(below)

    upper = _walk(F, result.witness, mistakes, everything(F), memoised=False)
    return Proved(recomputed(result, lambda: _self_directed(F)), upper)


def _in_order(columns: Sequence[list[int]], functions: int) -> int:
    """The optimal mistake bound when the points come in this order."""

    def mistakes(state: tuple[int, int]) -> Steps:
        alive, seen = state
        if seen == len(columns) or alive.bit_count() == 1:
            return 0
        below = []
        for side in columns[seen]:
            if alive & side:
                below.append((yield alive & side, seen + 1))
        return rank(below)

    return int(trampoline(mistakes, (functions, 0), memoised=False)) if functions else -1


def _orders(
    result: Result[int], F: FunctionClass, choose: Callable[..., int], limit: Callable[..., int]
) -> tuple[int | None, int | None]:
    """The mistakes in the witness's order, and in the extreme order. No order passes ``limit``."""
    require_total(F, result.quantity)
    columns, found = label_sets(F), None
    order: Sequence[Point] | None = result.witness
    if order is not None:
        positions = [F.column(x) for x in order]
        require(sorted(positions) == list(range(len(columns))), "the order must list each point")
        found = _in_order([columns[i] for i in positions], everything(F))

    def extreme() -> int:
        if found is not None and found == limit(F):
            return found
        return choose(_in_order(order, everything(F)) for order in permutations(columns))

    return found, recomputed(result, extreme)


def check_best_order_mistake_bound(result: Result[int], F: FunctionClass) -> Proved:
    upper, lower = _orders(result, F, min, _self_directed)
    return Proved(lower, upper)


def check_worst_order_mistake_bound(result: Result[int], F: FunctionClass) -> Proved:
    return Proved(*_orders(result, F, max, _littlestone))
