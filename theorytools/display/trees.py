"""Trees, and what is shown on them: functions at the leaves, and strategies."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from operator import eq
from typing import Any, TypeVar

import numpy as np

from ..checkers.games import Strategies, SupervisedStrategies
from ..checkers.shattering import Strategy
from ..claims.wording import counted
from ..core.function_class import FunctionClass
from ..core.labels import Point
from ..core.mistake_tree import MistakeTree
from ..core.tree import Tree
from . import words
from .blocks import MORE, Block, Fork, Note, Options, Table
from .labels import formula, in_figures, joined
from .matrices import function_name, values_at

State = TypeVar("State")
Unfolded = tuple[Fork, Sequence[tuple[str, State]]]

SIGNS = ("-1", "+1")
MOST_MISTAKES = 8


def unfolded(
    root: State, visit: Callable[[State], Unfolded[State]], options: Options, by_shape: bool = False
) -> Iterator[Block]:
    """A tree with at most 2^depth leaves in full, and of any other some whole levels.

    ``visit`` gives a state's node, and the label and state at each of its edges. Long labels
    leave room for fewer levels, unless the tree is cut ``by_shape`` alone.
    """
    most_leaves, most_levels = 1 << min(options.depth, 12), min(2 * options.depth, 100)
    top, edges = visit(root)
    frontier, leaves, width = [(top, edges)] if edges else [], 1, len(top.label)
    cut, shown, levels = [top], 1, 1
    while frontier:
        leaves += sum(len(edges) - 1 for _, edges in frontier)
        if leaves > most_leaves or levels > most_levels:
            for fork in cut:
                fork.children = [("", Fork(MORE, bare=True))]
            yield top
            yield Note(f"Showing the first {counted(shown, 'level')}.")
            return
        below = []
        for fork, edges in frontier:
            for label, state in edges:
                child, onward = visit(state)
                fork.children.append((label, child))
                if onward:
                    below.append((child, onward))
        frontier, levels = below, levels + 1
        width += max((len(fork.label) for fork, _ in frontier), default=0)
        # A tree that must be cut anyway is cut where it is still small.
        if 2 * leaves <= most_leaves and (by_shape or width <= 13 * options.depth):
            cut, shown = [fork for fork, _ in frontier], levels
    yield top


def _halves(z: Tree) -> tuple[Tree, Tree]:
    return z.left, z.right


def tree(z: Tree, options: Options, levels: Tree | None = None) -> Iterator[Block]:
    def visit(z: Tree) -> Unfolded[Tree]:
        fork = Fork(words.word(z.root)) if levels is None else _with_level(*z.root)
        return fork, list(zip(SIGNS, _halves(z))) if z.depth > 1 else []

    if z.depth:
        yield from unfolded(z if levels is None else _paired(z, levels), visit, options)
    else:
        yield Note("The tree is empty.")


def _paired(z: Tree, levels: Tree) -> Tree:
    return z.combine(lambda x, level: (x, level), levels)


def _with_level(x: Point, level: Any) -> Fork:
    point, s = words.word(x), words.word(level)
    return Fork(f"{point} @ {s}", lines=(point, joined(formula("s"), " = ", s)))


LEVELS = Note(
    in_figures("A node is point @ level.", "A node has a point, and its level ", formula("s"), ".")
)


def _selector(F: FunctionClass) -> Callable[[np.ndarray, Point, Callable[[Any], bool]], np.ndarray]:
    """It keeps those of some functions whose value at a point passes a test."""
    column = cache(lambda x: values_at(F, [x])[:, 0])

    def select(rows: np.ndarray, x: Point, test: Callable[[Any], bool]) -> np.ndarray:
        passes = np.array([*map(test, F.labels), False])  # by code; the last is an undefined value
        kept: np.ndarray = rows[passes[column(x)[rows]]]
        return kept

    return select


def _leaf(F: FunctionClass, rows: np.ndarray) -> Fork:
    name = function_name(F, int(rows[0])) if len(rows) else "none"
    return Fork(name, bare=True, marked=bool(len(rows)))


def shattered(
    F: FunctionClass, z: Tree, options: Options, levels: Tree | None = None, scale: Any = None
) -> Iterator[Block]:
    """A tree with, at each leaf, the first function that has the path's signs."""
    select = _selector(F)

    def visit(state: tuple[Tree, np.ndarray]) -> Unfolded[tuple[Tree, np.ndarray]]:
        z, rows = state
        if not z.depth:
            return _leaf(F, rows), []
        if levels is None:
            x, fork = z.root, Fork(words.word(z.root))
            sides = [select(rows, x, partial(eq, wanted)) for wanted in F.labels]
            edges = [words.word(y, 12) for y in F.labels]
        else:
            (x, level), fork, edges = z.root, _with_level(*z.root), list(SIGNS)
            sides = [
                select(rows, x, lambda y: 2 * (level - y) >= scale),
                select(rows, x, lambda y: 2 * (y - level) >= scale),
            ]
        return fork, list(zip(edges, zip(_halves(z), sides)))

    whole = z if levels is None else _paired(z, levels)
    yield from unfolded((whole, np.arange(len(F))), visit, options)
    if levels is not None and z.depth:
        yield LEVELS


def mistake_tree(
    root: MistakeTree, options: Options, F: FunctionClass | None = None
) -> Iterator[Block]:
    """With a class, each leaf has the first function that has the path's labels."""
    select = None if F is None else _selector(F)

    def visit(state: tuple[MistakeTree, Any]) -> Unfolded[tuple[MistakeTree, Any]]:
        node, rows = state
        if not node.children:
            return Fork("•", bare=True) if F is None else _leaf(F, rows), []
        return Fork(words.word(node.point)), [
            (words.word(y, 12), (child, select and select(rows, node.point, partial(eq, y))))
            for y, child in node.children.items()
        ]

    yield from unfolded((root, None if F is None else np.arange(len(F))), visit, options)


def on_sample(
    sample: Sequence[Point], rows: Mapping[str, Sequence[Any]], options: Options, corner: str = ""
) -> Iterator[Block]:
    def line(name: str, values: Sequence[Any]) -> list[str]:
        return [name, *(words.word(value, 20) for value in values[: options.columns])]

    yield Table(line(corner, sample), [line(*row) for row in list(rows.items())[: options.rows]])
    if len(rows) > options.rows or len(sample) > options.columns:
        yield Note(f"Showing part of {len(rows):,} rows on {counted(len(sample), 'point')}.")


def condition(x: Point, relation: str, values: str) -> str:
    """As in ``f(x) = 1``."""
    return joined(formula("f"), f"({words.word(x, 16)}) {relation} {values}")


def plays_at(plays: Sequence[str]) -> Fork:
    """A node with a line for the play at each point."""
    lines = [*plays[:3], MORE] if len(plays) > 4 else plays
    return Fork(words.cut("; ".join(plays), 56), lines=[words.cut(line, 40) for line in lines])


def learner(F: FunctionClass, strategy: Strategy, options: Options) -> Iterator[Block]:
    """A branch for each mistake that the learner can make."""
    select = _selector(F)

    def visit(state: tuple[np.ndarray, int | None] | None) -> Unfolded[Any]:
        if state is None:
            return Fork(MORE, bare=True), []
        rows, number = state
        if len(rows) <= 1:
            return _leaf(F, rows), []
        moves = {} if number is None else dict(strategy.states[number])
        edges: list[tuple[str, Any]] = []
        for question, (x, low, high) in enumerate(strategy.splits):
            sides = (
                select(rows, x, F.labels[: F.labels.index(low) + 1].__contains__),
                select(rows, x, F.labels[F.labels.index(high) :].__contains__),
            )
            if not all(map(len, sides)):
                continue
            if len(edges) == MOST_MISTAKES:
                edges.append(("", None))
                break
            # Where it has no move, the learner bets against the side with fewer functions.
            smaller = int(len(sides[1]) < len(sides[0]))
            side = next((side for side in (1, 0) if 2 * question + side in moves), smaller)
            relation = "=" if F.is_binary else "≤≥"[side]
            label = condition(x, relation, words.word((low, high)[side], 12))
            edges.append((label, (sides[side], moves.get(2 * question + side))))
        return Fork(counted(len(rows), "function")), edges

    yield from unfolded((np.arange(len(F)), -1), visit, options)
    yield Note("Each edge is a mistake: the learner predicts the opposite, until it is wrong.")


def _play(play: Any) -> str:
    def name(choice: Any) -> str:
        return words.function(choice, 16) if isinstance(choice, tuple) else words.word(choice, 16)

    if not isinstance(play, Mapping):
        return name(play)
    chances = [f"{name(choice)} ({words.word(p, 12)})" for choice, p in play.items() if p]
    sure = [choice for choice, p in play.items() if p == 1]
    return name(sure[0]) if sure else words.cut(", ".join(chances), 40)


def game(strategies: Strategies | SupervisedStrategies, options: Options) -> Iterator[Block]:
    """The learner's play after each history of moves."""
    supervised = isinstance(strategies, SupervisedStrategies)

    def visit(state: tuple[int, int]) -> Unfolded[tuple[int, int]]:
        t, i = state
        plan = strategies.learner[t][i]
        plays = [f"{words.word(x, 12)} → {_play(y)}" for x, y in plan.items()] if supervised else []
        moves = zip(strategies.moves, strategies.positions.after[t][i])
        edges = [(words.word(move, 16), (t + 1, j)) for move, j in moves if j >= 0]
        fork = plays_at(plays) if supervised else Fork(_play(plan))
        return fork, edges if t + 1 < len(strategies.learner) else []

    if strategies.learner:
        yield from unfolded(strategies.start, visit, options)
        node, edge = (
            ("prediction at each point", "point and label") if supervised else ("play", "instance")
        )
        yield Note(f"A node is the learner's {node}, with any chances; an edge is the next {edge}.")
