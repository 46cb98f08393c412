"""Shattering, on trees and on sets (Sridharan, Definitions 13, 24 and 25)."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from ..core.arguments import read_class, require_binary, require_numeric, require_positive
from ..core.errors import brief
from ..core.function_class import FunctionClass
from ..core.labels import Label, Point
from ..core.numbers import Rational, rational
from ..core.records import Record
from ..core.result import Proved, Result, require
from ..core.roots import Scale, read_scale
from ..core.tree import Tree
from .rowsets import everything, functions_by_label

Split = tuple[Label, Label]
"""``(a, b)`` stands for the functions with f(x) <= a against those with f(x) >= b."""


@dataclass(frozen=True)
class Shattered(Record):
    """Points shattered at a scale, and the level at each: two trees, or two tuples."""

    points: Tree | tuple[Point, ...]
    levels: Tree | tuple[Rational, ...]


@dataclass(frozen=True)
class Strategy(Record):
    """A learner that makes at most ``mistakes`` mistakes, so that no deeper tree is shattered.

    ``splits`` lists questions ``(x, a, b)``: is f(x) <= a, or f(x) >= b? Each state, the last
    being the first in play, lists moves ``(2 * question + side, next state)``: the learner bets
    against that side (0 for low), and moves on if it is wrong. A question needs no move if one
    side has too few functions to force the mistakes that are left.
    """

    mistakes: int
    splits: tuple[tuple[Point, Label, Label], ...]
    states: tuple[tuple[tuple[int, int], ...], ...]


@dataclass(frozen=True)
class Exhaustion(Record):
    """The statement that no set of more than ``size`` points is shattered.

    No short evidence for that is known, so the checker goes through the sets itself.
    """

    size: int


class Cuts:
    """The ways to part a class at a point: by its two labels, or across a gap of ``scale``."""

    def __init__(self, F: FunctionClass, scale: Scale | None) -> None:
        if scale is None:
            require_binary(F, "shattering without a scale", "scale=")
        else:
            require_numeric(F, "shattering at a scale")
            require_positive(scale, "shattering")
        self.F, self.scale, self.at = F, scale, functions_by_label(F)

    def where(self, x: Point, test: Callable[[Label], bool]) -> int:
        return sum(functions for y, functions in self.at(x).items() if test(y))

    def around(self, x: Point, level: Rational) -> tuple[int, int]:
        """The functions at least half the scale below the level, and those that far above."""
        level, scale = rational(level, "a level"), self.scale or 0
        return (
            self.where(x, lambda y: 2 * (level - y) >= scale),
            self.where(x, lambda y: 2 * (y - level) >= scale),
        )

    def widest(self, x: Point) -> dict[Split, tuple[int, int]]:
        """The sides of each split at x that lies within no other."""
        values = list(self.at(x))
        if self.scale is None:
            if len(values) != 2:
                return {}
            low, high = values
            return {(low, high): (self.at(x)[low], self.at(x)[high])}
        last_below = {}
        for a in values:
            b = next((b for b in values if b - a >= self.scale), None)
            if b is not None:
                last_below[b] = a
        return {
            (a, b): (self.where(x, lambda y: y <= a), self.where(x, lambda y: y >= b))  # noqa: B023
            for b, a in last_below.items()
        }


def is_shattered(
    F: FunctionClass,
    points: Tree | Shattered | Iterable[Point],
    scale: Any = None,
    levels: Any = None,
) -> bool:
    """Whether F shatters a tree, or a sequence of points.

    Without a scale F must be binary. With one, ``levels`` is the witness to shattering, a tree
    or a sequence like ``points``; left out, every witness is tried. A ``Shattered`` holds both.

    >>> F = tt.FunctionClass(["000", "001", "011", "111"])
    >>> is_shattered(F, tt.Tree([[1], [2, 0]])), is_shattered(F, [1, 2])
    (True, False)
    """
    if isinstance(points, Shattered):
        return is_shattered(F, points.points, scale, points.levels)
    # The forks of a MistakeTree may be points or the numbers of a definition's nodes, and only
    # its result says which.
    if not isinstance(points, Tree | Iterable):
        raise TypeError(
            f"points is {brief(points)}; give a Tree or a list of points. To check another "
            "kind of witness, such as a MistakeTree, call .verify() on its result"
        )
    if levels is not None and scale is None:
        raise ValueError("levels were given without a scale; give scale= too")
    tree = points if isinstance(points, Tree) else Tree.constant(points)
    F = read_class(F).restrict(node.root for node in tree.nodes())
    cuts = Cuts(F, None if scale is None else read_scale(scale))
    if levels is None:
        options = cache(lambda x: list(cuts.widest(x).values()))
        if not isinstance(points, Tree):
            return _some_levels([everything(F)], tree, options)
    else:
        levels = levels if isinstance(levels, Tree) else Tree.constant(levels)
        tree = tree.combine(lambda x, level: (x, level), levels)
        options = cache(lambda node: [cuts.around(*node)])

    def shatters(alive: int, z: Tree) -> bool:
        return bool(alive) and (
            z.depth == 0
            or any(
                shatters(alive & low, z.left) and shatters(alive & high, z.right)
                for low, high in options(z.root)
            )
        )

    # Two paths cannot share a function, so there must be 2**depth of those.
    return tree.depth < len(F).bit_length() and shatters(everything(F), tree)


def _some_levels(
    cells: list[int], z: Tree, options: Callable[[Point], list[tuple[int, int]]]
) -> bool:
    """On a set, one level at a point must serve every pattern of the points before it."""
    return all(cells) and (
        z.depth == 0
        or any(
            _some_levels([cell & side for cell in cells for side in sides], z.left, options)
            for sides in options(z.root)
        )
    )


def shattered_depth(F: FunctionClass, witness: Any, scale: Scale | None, kind: type) -> int | None:
    """The lower bound that a shattered tree or tuple proves, or None if there is no witness."""
    if witness is None:
        return None if len(F) else -1
    parts = (witness,) if scale is None else (witness.points, witness.levels)
    require(all(isinstance(part, kind) for part in parts), f"the witness is not a {kind.__name__}")
    require(is_shattered(F, witness, scale), "the class does not shatter the witness")
    return parts[0].depth if kind is Tree else len(parts[0])


def _mistakes(F: FunctionClass, strategy: Strategy | None, scale: Scale | None) -> int | None:
    """The upper bound that a strategy proves."""
    if strategy is None:
        return None
    cuts, mistakes = Cuts(F, scale), strategy.mistakes
    require(type(mistakes) is int and mistakes >= (0 if len(F) else -1), "too few mistakes")
    number = {split: i for i, split in enumerate(strategy.splits)}
    questions = [
        (number.get((x, *split), -1), *sides)
        for x in F.points
        for split, sides in cuts.widest(x).items()
    ]
    checked: set[tuple[int, int]] = set()

    def check(alive: int, left: int, state: int, live: list[tuple[int, int, int]]) -> None:
        """``alive`` shatters no tree of depth ``left + 1``: no question can be its root."""
        checked.add((alive, left))
        live = list(_parting(alive, live))
        moves = dict(strategy.states[state])
        for question, low, high in live:
            # Each side of a root must shatter depth ``left``, so it needs 2**left functions.
            if low.bit_count() >> left and high.bit_count() >> left:
                side = int(2 * question + 1 in moves)
                answered = left > 0 and question >= 0 and 2 * question + side in moves
                require(answered, "the strategy has no answer to a question that it can be asked")
                unexpected = high if side else low
                if (unexpected, left - 1) not in checked:
                    check(unexpected, left - 1, moves[2 * question + side], live)

    if len(F):
        check(everything(F), mistakes, -1, questions)
    return mistakes


def _parting(alive: int, questions: list[tuple[int, int, int]]) -> Iterator[tuple[int, int, int]]:
    """The questions that have functions of ``alive`` on both sides, cut down to those."""
    for question, low, high in questions:
        if low & alive and high & alive:
            yield question, low & alive, high & alive


def check_littlestone_dimension(result: Result[int], F: FunctionClass) -> Proved:
    return check_sequential_fat_shattering_dimension(result, F, None)


def check_sequential_fat_shattering_dimension(
    result: Result[int], F: FunctionClass, scale: Scale | None
) -> Proved:
    return Proved(
        shattered_depth(F, result.witness, scale, Tree), _mistakes(F, result.proof, scale)
    )


def no_larger_set(F: FunctionClass, size: int, splits: list[tuple[int, int]]) -> int:
    """``size``, once it is checked that no ``size + 1`` of these splits are shattered together."""
    require(type(size) is int and size >= -1, "the bound must be a whole number from -1 up")

    def extends(cells: list[int], splits: list[tuple[int, int]], missing: int) -> bool:
        if missing == 0:
            return all(cells)
        # Each side of each cell must still hold every pattern of the other missing splits,
        # and so at least 2**(missing - 1) functions.
        for cell in sorted(cells, key=int.bit_count):
            splits = [
                (low, high)
                for low, high in splits
                if (cell & low).bit_count() >> (missing - 1)
                and (cell & high).bit_count() >> (missing - 1)
            ]
        return any(
            extends(
                [cell & side for cell in cells for side in splits[i]], splits[i + 1 :], missing - 1
            )
            for i in range(len(splits) - missing + 1)
        )

    rarest_first = sorted(splits, key=lambda sides: min(map(int.bit_count, sides)))
    require(not extends([everything(F)], rarest_first, size + 1), "a larger set is shattered")
    return size


def check_vc_dimension(result: Result[int], F: FunctionClass) -> Proved:
    return check_fat_shattering_dimension(result, F, None)


def check_fat_shattering_dimension(
    result: Result[int], F: FunctionClass, scale: Scale | None
) -> Proved:
    lower = shattered_depth(F, result.witness, scale, tuple)
    if result.proof is None:
        return Proved(lower)
    cuts = Cuts(F, scale)
    splits = [sides for x in F.points for sides in cuts.widest(x).values()]
    return Proved(lower, no_larger_set(F, result.proof.size, splits))
