"""Trees, and what is shown on them: functions at the leaves, covers, packings and strategies."""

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
from .matrices import function_name, values_at

State = TypeVar("State")
Unfolded = tuple[Fork, Sequence[tuple[str, State]]]

SIGNS = ("-1", "+1")
MOST_MEMBERS = 8


def unfolded(
    root: State, visit: Callable[[State], Unfolded[State]], options: Options
) -> Iterator[Block]:
    """A tree with at most 2^depth leaves in full, and of any other some whole levels.

    ``visit`` gives a state's node, and the label and state at each of its edges.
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
        if 2 * leaves <= most_leaves and width <= 13 * options.depth:
            cut, shown = [fork for fork, _ in frontier], levels
    yield top


def _halves(z: Tree) -> tuple[Tree, Tree]:
    return z.left, z.right


def tree(z: Tree, options: Options, levels: Tree | None = None) -> Iterator[Block]:
    def visit(z: Tree) -> Unfolded[Tree]:
        label = words.word(z.root) if levels is None else _with_level(*z.root)
        return Fork(label), list(zip(SIGNS, _halves(z))) if z.depth > 1 else []

    if z.depth:
        yield from unfolded(z if levels is None else _paired(z, levels), visit, options)
    else:
        yield Note("The tree is empty.")


def _paired(z: Tree, levels: Tree) -> Tree:
    return z.combine(lambda x, level: (x, level), levels)


def _with_level(x: Point, level: Any) -> str:
    return f"{words.word(x, 20)} @ {words.word(level, 12)}"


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
            x, label = z.root, words.word(z.root)
            sides = [select(rows, x, partial(eq, wanted)) for wanted in F.labels]
            edges = [words.word(y, 12) for y in F.labels]
        else:
            (x, level), label, edges = z.root, _with_level(*z.root), list(SIGNS)
            sides = [
                select(rows, x, lambda y: 2 * (level - y) >= scale),
                select(rows, x, lambda y: 2 * (y - level) >= scale),
            ]
        return Fork(label), list(zip(edges, zip(_halves(z), sides)))

    whole = z if levels is None else _paired(z, levels)
    yield from unfolded((whole, np.arange(len(F))), visit, options)
    if levels is not None and z.depth:
        yield Note("A node is point @ level.")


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


def _listed(values: Sequence[Any]) -> str:
    shown = [words.word(value, 12) for value in values[:MOST_MEMBERS]]
    between = " " if all(len(value) == 1 for value in shown) else ", "
    return between.join(shown) + (MORE if len(values) > MOST_MEMBERS else "")


def _of_all(count: int, noun: str) -> str:
    every = f"the first {MOST_MEMBERS} of " if count > MOST_MEMBERS else ""
    return f"{every}the {counted(count, noun)}"


def cover(on: Any, members: Sequence[Any], options: Options) -> Iterator[Block]:
    """The covering trees' values beside each point of the tree, or the centres on a sample."""
    if not isinstance(on, Tree):
        if members and isinstance(members[0], Tree):
            members = [v.along([-1] * v.depth) for v in members]
        yield from on_sample(on, {f"v{i}": v for i, v in enumerate(members, 1)}, options)
        return

    def visit(trees: tuple[Tree, ...]) -> Unfolded[tuple[Tree, ...]]:
        z, *centres = trees
        label = f"{words.word(z.root, 20)}: {_listed([v.root for v in centres])}"
        return Fork(label), list(zip(SIGNS, zip(*map(_halves, trees)))) if z.depth > 1 else []

    if on.depth:
        yield from unfolded((on, *members[: MOST_MEMBERS + 1]), visit, options)
        yield Note(
            f"A node has its point, then the values of {_of_all(len(members), 'covering tree')}."
        )


def on_sample(
    sample: Sequence[Point], rows: Mapping[str, Sequence[Any]], options: Options, corner: str = ""
) -> Iterator[Block]:
    def line(name: str, values: Sequence[Any]) -> list[str]:
        return [name, *(words.word(value, 20) for value in values[: options.columns])]

    yield Table(line(corner, sample), [line(*row) for row in list(rows.items())[: options.rows]])
    if len(rows) > options.rows or len(sample) > options.columns:
        yield Note(f"Showing part of {len(rows):,} rows on {counted(len(sample), 'point')}.")


def packing(
    F: FunctionClass, on: Tree, members: Sequence[Any], paths: Sequence[Any], options: Options
) -> Iterator[Block]:
    """The members' values beside each point, and under each path the members whose path it is."""

    def visit(state: tuple[Tree | None, tuple[int, ...]]) -> Unfolded[Any]:
        z, signs = state
        here = [i for i, path in enumerate(paths, 1) if tuple(path[: len(signs)]) == signs]
        if z is None:
            noun = "members" if len(here) > 1 else "member"
            return Fork(f"{noun} {words.word(here).strip('()')}", bare=True), []
        label = f"{words.word(z.root, 20)}: {_listed([f[F.column(z.root)] for f in members])}"
        edges: Any = zip(SIGNS, zip(_halves(z), ((*signs, -1), (*signs, 1))))
        last = [("", (None, signs))] if here else []
        return Fork(label, marked=bool(here)), list(edges) if z.depth > 1 else last

    if on.depth:
        yield from unfolded((on, ()), visit, options)
        yield Note(
            f"A node has its point, then the values of {_of_all(len(members), 'member')}. "
            "The marked path to a member is where the others are far from it."
        )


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
            if len(edges) == MOST_MEMBERS:
                edges.append(("", None))
                break
            # Where it has no move, the learner bets against the side with fewer functions.
            smaller = int(len(sides[1]) < len(sides[0]))
            side = next((side for side in (1, 0) if 2 * question + side in moves), smaller)
            relation = "=" if F.is_binary else "≤≥"[side]
            label = f"f({words.word(x, 16)}) {relation} {words.word((low, high)[side], 12)}"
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
        label = words.cut("; ".join(plays), 56) if supervised else _play(plan)
        return Fork(label), edges if t + 1 < len(strategies.learner) else []

    if strategies.learner:
        yield from unfolded(strategies.start, visit, options)
        node, edge = (
            ("prediction at each point", "point and label") if supervised else ("play", "instance")
        )
        yield Note(f"A node is the learner's {node}, with any chances; an edge is the next {edge}.")
