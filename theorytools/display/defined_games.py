"""The witness and the proof of a tree or of queries, in the terms of their definition."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from ..checkers.definitions import Condition, weighted_nodes
from ..claims.wording import counted
from ..core.function_class import FunctionClass
from ..core.mistake_tree import MistakeTree
from ..core.result import Result
from ..encodings.bitsets import members
from . import words
from .blocks import MORE, Block, Fork, Note, Options, Table
from .labels import joined
from .matrices import function_name
from .trees import Unfolded, condition, unfolded

SHAPES = ("tree", "queries")

State = tuple[MistakeTree, int] | None
"""A subtree and the functions that reach it. None stands for the fork above, shown again."""


def witness(result: Result[Any], options: Options) -> Iterator[Block]:
    """Each leaf has the first function that is on all the sides of its branch."""
    F, table = result.arguments["F"], result.definition
    nodes, repeats = weighted_nodes(table, F), False

    def visit(state: State) -> Unfolded[State]:
        nonlocal repeats
        if state is None:
            repeats = True
            return Fork("again", bare=True), []
        fork, alive = state
        if fork.point is None:
            return Fork(_names(F, alive, 1), bare=True, marked=bool(alive)), []
        sides = [table.sides[side] for side in table.nodes[fork.point]]
        points = {None if isinstance(side, int) else tuple(dict(side)) for side in sides}
        shared = points.pop() if len(points) == 1 else None
        at_one_point = shared is not None and len(shared) == 1
        edges: list[tuple[str, State]] = []
        for number, (functions, weight) in enumerate(nodes[fork.point]):
            text = _side_text(F, sides[number], number, at_one_point)
            if weight != 1:
                text = joined(text, f" (weight {words.word(weight, 12)})")
            if number in fork.children:
                edges.append((text, (fork.children[number], alive & functions)))
            elif result.checker == "tree":
                edges.append((text, None))
        label = words.word(shared[0]) if shared and at_one_point else f"node {fork.point}"
        return Fork(label), edges

    root: State = result.witness, (1 << len(F)) - 1
    yield from unfolded(root, visit, options)
    if repeats:
        yield Note('At "again" no function is lost, so the node can be shown any number of times.')


def _side_text(F: FunctionClass, side: Condition, number: int, bare: bool) -> str:
    if isinstance(side, int):
        return f"side {number}"
    parts = []
    for x, allowed in side:
        others = set(F.labels) - allowed
        if len(allowed) == 1:
            relation, labels = "=", words.word(next(iter(allowed)), 12)
        elif len(others) == 1:
            relation, labels = "≠", words.word(next(iter(others)), 12)
        else:
            relation, labels = "∈", words.word(allowed, 20)
        if bare:
            return f"≠ {labels}" if relation == "≠" else labels
        parts.append(condition(x, relation, labels))
    return joined(*parts[:3], *([MORE] if parts[3:] else []), between=", ") or "any f"


def _names(F: FunctionClass, alive: int, most: int) -> str:
    names = (function_name(F, row) for row in islice(members(alive), most))
    return joined(*names, between=", ") or "none"


def proof(result: Result[Any], options: Options) -> Iterator[Block]:
    """The largest subclasses of the potential, with their bounds."""
    F, is_tree = result.arguments["F"], result.checker == "tree"
    bounds = sorted(result.proof.bounds, key=lambda entry: -entry[0].bit_count())
    rows = [
        [
            joined(_names(F, alive, 6), f", {MORE}" if alive.bit_count() > 6 else ""),
            words.word(bound),
        ]
        for alive, bound in bounds[: options.rows]
    ]
    if rows:
        yield Table(["subclass", "at most" if is_tree else "at least"], rows, prose=True)
    yield Note(
        f"The {'learner' if is_tree else 'adversary'} takes a side that keeps to the bound. "
        f"The proof lists {counted(len(bounds), 'subclass')}; counting functions bounds the rest."
    )
