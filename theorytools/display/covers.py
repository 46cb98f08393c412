"""A cover or a packing: the tree that it is on, and its own trees beside that."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from ..core.function_class import FunctionClass
from ..core.tree import Signs, Tree
from . import words
from .arrange import arrange
from .blocks import Block, Fork, Note, Options, Panel, Row
from .labels import formula, in_figures, joined
from .matrices import row_name, row_numbers
from .scene import PAGE_HEIGHT
from .trees import SIGNS, Unfolded, on_sample, unfolded

MOST_TREES = 15
ROOM_FOR_WORDS = 70
"""In points, for the title and the notes."""

Member = tuple[str, Tree, Signs | None]
"""A tree with its name, and a path to mark."""


def cover(on: Any, members: Sequence[Any], options: Options) -> Iterator[Block]:
    """On a sample, it is the table of the centres."""
    if not isinstance(on, Tree):
        if members and isinstance(members[0], Tree):
            members = [v.along([-1] * v.depth) for v in members]
        yield from on_sample(on, {f"v{i}": v for i, v in enumerate(members, 1)}, options)
    elif on.depth:
        named = ((f"v{i}", v, None) for i, v in enumerate(members, 1))
        yield from _beside(on, named, len(members), options)


def packing(
    F: FunctionClass, on: Tree, members: Sequence[Any], paths: Sequence[Signs], options: Options
) -> Iterator[Block]:
    """The tree f(z) of each member f, with the path on which the others are far from it."""
    numbers = row_numbers(F, members)
    names = [row_name(F, n) for n in numbers] or [f"member {i}" for i in range(len(members))]

    def trees() -> Iterator[Member]:
        for name, f, path in zip(names, members, paths):
            values = {x: f[F.column(x)] for x in on.image}
            is_numbered = numbers and F.names is None
            yield (
                joined(name, formula("(z)")) if is_numbered else name,
                on.map(values.__getitem__),
                path,
            )

    if on.depth:
        yield from _beside(on, trees(), len(members), options)
        yield Note("Each tree has one function's values. The others are far on its marked path.")


def _beside(on: Tree, members: Iterator[Member], count: int, options: Options) -> Iterator[Block]:
    """Unless ``trees`` is given, there are as many as fit on a page."""
    if on.depth > options.depth + 1 and options.depth == Options.depth:
        options = replace(options, depth=4)  # what is cut anyway makes room for more trees
    root, *notes = _drawn(on, None, options, has_signs=True)
    panels = [Panel(formula("z"), [root])]
    for name, v, path in islice(members, options.trees or MOST_TREES):
        panel = Panel(name, _drawn(v, path, options)[:1])
        may_stop = options.trees is None and len(panels) > 1
        if may_stop and arrange(Row([*panels, panel])).height > PAGE_HEIGHT - ROOM_FOR_WORDS:
            break
        panels.append(panel)
    yield Row(panels)
    yield from notes
    if count >= len(panels):
        yield Note(f"Showing {len(panels) - 1} of {count:,} trees.")


def _drawn(
    tree: Tree, path: Signs | None, options: Options, has_signs: bool = False
) -> list[Block]:
    """Figures leave the signs off all trees but z, since they are the same."""
    labels = SIGNS if has_signs else [in_figures(sign) for sign in SIGNS]

    def visit(state: tuple[Tree, Signs]) -> Unfolded[tuple[Tree, Signs]]:
        v, signs = state
        marked = path is not None and tuple(path[: len(signs)]) == signs
        below = [(v.left, (*signs, -1)), (v.right, (*signs, 1))] if v.depth > 1 else []
        return Fork(words.word(v.root), marked=marked), list(zip(labels, below))

    # Cutting by the labels' lengths would cut trees of one shape at different levels.
    root: tuple[Tree, Signs] = tree, ()
    return list(unfolded(root, visit, options, by_shape=True))
