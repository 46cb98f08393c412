"""The conflict graph of a cover with free centres.

Its vertices are the requirements: the (function, path) pairs. Two conflict if the functions are
over twice the scale apart on the nodes that their paths share. By the triangle inequality no centre
then serves both, so every cover gives a colouring of this graph.

A requirement is left out if another on its path dominates it. In the sup norm, g dominates f if at
each node every value near g's is near f's: then f conflicts with nothing that g does not, and can
take g's colour. In the other norms only equal traces are merged.
"""

import math
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from ...checkers.cover_numbers import (
    Requirement,
)
from ...core.config import require_memory
from ...core.numbers import Rational, lowest
from ...core.roots import Scale
from ...core.run import Run
from ...core.tree import EMPTY, Tree
from ...runtime.packed_sets import pack
from ..paths import View
from .conflict_kernels import find_representatives, mark_conflicts

BLOCK = 1 << 22  # the comparisons between two checks of the deadline

Centres = Iterable[Sequence[Rational]]
"""For each centre its value at each node of a ``Layout``, in the units of ``View.values``."""


class Layout:
    """The nodes of a tree of depth 1 or more, with one copy of a node's two subtrees if equal.

    Attributes
    ----------
    signs, columns, nodes
        For each path its signs, and at each level its column of the view and its node.
    children
        For each node, its left and right child. They come after it, and a leaf has -1.
    """

    def __init__(self, run: Run[Any], view: View) -> None:
        self.view, depth = view, view.depth
        count = {id(EMPTY): 1}  # the paths of each subtree
        for z in view.tree.nodes():
            count[id(z)] = count[id(z.left)]
            if z.right is not z.left:
                count[id(z)] += count[id(z.right)]
        paths = count[id(view.tree)]
        require_memory(paths * (500 + 48 * depth + 32 * len(view)), f"covering {paths} paths")
        self.signs: list[tuple[int, ...]] = []
        self.children: list[list[int]] = []
        self.columns, self.nodes = np.empty((2, paths, depth), np.int64)
        nodes: list[int] = []
        for number, (signs, columns) in enumerate(view.paths(run)):
            if nodes:
                # This path turns right at the first node where it leaves the one before.
                fork = next(t for t in range(depth) if signs[t] != self.signs[-1][t])
                del nodes[fork + 1 :]
                self.children[nodes[-1]][1] = len(self.children)
            for level in range(len(nodes), depth):
                nodes.append(len(self.children))
                self.children.append([nodes[-1] + 1 if level + 1 < depth else -1] * 2)
            self.signs.append(signs)
            self.columns[number], self.nodes[number] = columns, nodes

    def trees(self, run: Run[Any], centres: Centres) -> tuple[Tree, ...]:
        made = []
        for centre in centres:
            run.tick()
            below = [EMPTY] * (len(centre) + 1)
            for node in reversed(range(len(centre))):
                left, right = self.children[node]
                value = lowest(Fraction(centre[node], self.view.denominator))
                below[node] = Tree.join(value, below[left], below[right])
            made.append(below[0])
        return tuple(made)


class Requirements:
    """The requirements that matter, and which pairs of them no centre can serve.

    Attributes
    ----------
    path, row
        For each requirement, its path of the layout and its projection of the view.
    representative
        For each path and projection, the requirement with whose centre it can go.
    nodes, codes
        For each requirement, its node and its label's code at each level.
    conflicts
        For each requirement, the packed set of those that are over twice the scale from it on the
        nodes that they share.
    """

    def __init__(self, run: Run[Any], layout: Layout, scale: Scale, p: int | float) -> None:
        self.layout, view = layout, layout.view
        limit, labels = view.limit(2 * scale, p), view.labels.tolist()
        gap = limit if p == math.inf else 0
        # For each label's code, the code of the highest label that is near it.
        reach = np.array([bisect_right(labels, y + gap) - 1 for y in labels])
        self._find(run, *_spans(run, view.codes, reach))
        self.nodes = layout.nodes[self.path]
        self.codes = view.codes[self.row[:, None], layout.columns[self.path]].astype(np.int64)
        size = len(self.path)
        require_memory(size * size // 3, f"comparing {size} functions and paths in pairs")
        self.conflicts = np.zeros((size, (size + 63) // 64), np.uint64)
        step = 1 + (BLOCK if p == math.inf else BLOCK >> 5) // (size * view.depth)
        if p != math.inf:
            bits = int(p) * (labels[-1] - labels[0]).bit_length() + view.depth.bit_length()
            values = view.labels[self.codes].astype(object if bits > 61 else view.labels.dtype)
        for start in range(0, size, step):
            run.tick()
            rows = slice(start, start + step)
            if p == math.inf:
                stop = min(size, start + step)
                mark_conflicts(self.nodes, self.codes, reach, start, stop, self.conflicts)
            else:
                shared = self.nodes[rows, None] == self.nodes
                costs = (abs(values[rows, None] - values) ** p * shared).sum(axis=2)
                self.conflicts[rows] = pack(costs > limit)

    def _find(self, run: Run[Any], low: np.ndarray, high: np.ndarray) -> None:
        """Keep the undominated requirements of each path, and give the others a representative."""
        layout, size = self.layout, len(low)
        self.representative = np.empty((len(layout.signs), size), np.int64)
        step, rows, done = 1 + 4 * BLOCK // (size * layout.view.depth), [], 0
        kept, widths = np.empty(size + 1, np.int64), high - low
        for columns, representative in zip(layout.columns, self.representative):
            # A function is dominated only by one whose spans are no wider, so those come first.
            order = np.argsort(widths[:, columns].sum(axis=1), kind="stable")
            kept[size] = 0
            for start in range(0, size, step):
                run.tick()
                find_representatives(
                    low, high, columns, order[start : start + step], kept, representative
                )
            representative += done
            rows.append(kept[: kept[size]].copy())
            done += len(rows[-1])
        self.row = np.concatenate(rows)
        self.path = np.repeat(np.arange(len(rows)), list(map(len, rows)))

    def __len__(self) -> int:
        return len(self.path)

    def named(self, requirements: Iterable[int]) -> tuple[Requirement, ...]:
        """These requirements as functions of F with the signs of their paths, for a proof."""
        view, signs = self.layout.view, self.layout.signs
        return tuple(
            (view.F.row(view.rows[self.row[d]]), signs[self.path[d]]) for d in requirements
        )


def _spans(run: Run[Any], codes: np.ndarray, reach: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each cell, the range of the cells of its column, in sorted order, that are near it."""
    low, high = np.empty((2, *codes.shape), np.int64)
    back, step = np.searchsorted(reach, np.arange(len(reach))), 1 + (BLOCK >> 5) // len(codes)
    for start in range(0, codes.shape[1], step):
        run.tick()
        columns = slice(start, start + step)
        block = codes[:, columns]
        # The offsets keep the columns apart, so that one sort serves them all.
        offsets = np.arange(block.shape[1]) * len(reach)
        ordered = np.sort(block + offsets, axis=None)
        low[:, columns] = np.searchsorted(ordered, back[block] + offsets)
        high[:, columns] = np.searchsorted(ordered, reach[block] + offsets, side="right")
    return low, high


def size_in_question(run: Run[int]) -> int:
    """The size of cover to look for next: one below the best so far, or below the target."""
    return int(run.upper if run.target is None else math.ceil(run.target)) - 1
