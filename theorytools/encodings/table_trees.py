"""Packings and covers of an unknown table on an unknown tree, in the sup norm.

Node 0 is the root, and node v has the children 2v + 1 and 2v + 2. A path is named by its last node,
which is called a leaf. These quantities read the class only through ``table.on_tree``, which has a
column for each node. The class is total.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, product

from .formula import TRUE
from .unknown_table import (
    ChosenTable,
    Lemma,
    Lemmas,
    Placement,
    Rows,
    TableEncoding,
    UnknownTable,
    picked,
)

Finder = Callable[[Rows], Lemma]
"""Gives the witness of an ordinary search, from the codes of each row at each node."""


def path_to(node: int) -> list[int]:
    return [*path_to((node - 1) // 2), node] if node else [0]


def leaves_of(depth: int) -> range:
    return range((1 << depth - 1) - 1, (1 << depth) - 1)


def weakly_apart(a: int, b: int) -> list[int] | None:
    """Each function is apart from the other on its own path."""
    return [a, b]


def strongly_apart(a: int, b: int) -> list[int] | None:
    return [a] if a == b else None


def in_conflict(a: int, b: int) -> list[int] | None:
    """They are apart on the nodes that their paths share, so that no centre serves both."""
    return [max({*path_to(a)} & {*path_to(b)})]


class Separated(TableEncoding):
    """The most functions, each with a leaf, of which every two are separated.

    ``rule`` gives, for their leaves, the nodes by which they must have been apart, or None if the
    leaves cannot go together. ``far[c]`` is the set of the codes that are apart from code c.
    ``largest`` gives the row and the leaf of each function in turn.
    """

    def __init__(
        self,
        depth: int,
        far: Sequence[int],
        rule: Callable[[int, int], list[int] | None],
        largest: Finder,
        most: int,
    ) -> None:
        self.depth, self.far, self.rule, self.largest, self.most = depth, far, rule, largest, most
        self.leaves = leaves_of(depth)

    def least_rows(self, k: int) -> int:
        return k

    def placement(self, k: int, renaming: bool, copying: bool) -> Placement:
        return Placement(k)

    def apart(self, values: UnknownTable, r: int, s: int, node: int) -> int:
        """The literal for "rows r and s are apart somewhere from the root to this node"."""
        gates = values.gates
        return gates.any_of(
            gates.all_of([values.cells[min(r, s)][v][code], values.matching(v, far)[max(r, s)]])
            for v in path_to(node)
            for code, far in enumerate(self.far)
        )

    def at_least(self, table: UnknownTable, k: int, placement: Placement) -> None:
        formula, values = table.formula, table.on_tree(self.depth)
        values = values if placement.rows else values.some_rows(k)
        own = [{leaf: formula.variable() for leaf in self.leaves} for _ in range(k)]
        for choice in own:
            formula.add(choice.values())
        rules = {pair: self.rule(*pair) for pair in product(self.leaves, repeat=2)}
        for r, s in combinations(range(k), 2):
            apart = [self.apart(values, r, s, node) for node in values.columns]
            for (a, b), nodes in rules.items():
                for needed in [-TRUE] if nodes is None else [apart[node] for node in nodes]:
                    formula.implies([own[r][a], own[s][b]], needed)

    def below(self, table: UnknownTable, k: int) -> Lemmas | None:
        return _NotSeparated(self, table.on_tree(self.depth), k)


class _NotSeparated(Lemmas):
    """A lemma is k rows, each followed by a leaf."""

    def __init__(self, shape: Separated, values: UnknownTable, k: int) -> None:
        self.shape, self.values, self.k = shape, values, k

    def add(self, lemma: Lemma) -> None:
        shape, rows, leaves = self.shape, picked(lemma[::2], len(self.values.rows)), lemma[1::2]
        if len(lemma) != 2 * self.k or not all(leaf in shape.leaves for leaf in leaves):
            raise ValueError("a lemma is not a possible witness")
        clause = []
        for (r, a), (s, b) in combinations(zip(rows, leaves), 2):
            if (nodes := shape.rule(a, b)) is None:
                raise ValueError("a lemma has paths that cannot go together")
            clause += [-shape.apart(self.values, r, s, node) for node in nodes]
        self.values.formula.add(dict.fromkeys(clause))

    def broken(self, chosen: ChosenTable) -> Iterator[Lemma]:
        witness = self.shape.largest(self.values.read(chosen.model))
        for members in combinations(zip(witness[::2], witness[1::2]), self.k):
            yield sum(members, ())


class Cover(TableEncoding):
    """The fewest centres such that each function, on each path, is near one of them.

    At each node a centre is near the codes of one of the ``windows``. ``least`` gives the window of
    each centre at each node in turn. If a cover is as large as the ``conflicts``, as a 0-cover is,
    those give the lower bound.
    """

    def __init__(
        self,
        depth: int,
        windows: Sequence[int],
        least: Finder,
        conflicts: Separated | None,
        most: int,
    ) -> None:
        self.depth, self.windows, self.least, self.most = depth, windows, least, most
        self.conflicts = conflicts

    def least_rows(self, k: int) -> int:
        return k

    def placement(self, k: int, renaming: bool, copying: bool) -> Placement:
        return Placement(k if self.conflicts else 0)

    def at_least(self, table: UnknownTable, k: int, placement: Placement) -> Lemmas | None:
        if self.conflicts is None:
            return _NotCovered(self, table.on_tree(self.depth), k)
        self.conflicts.at_least(table, k, placement)
        return None

    def below(self, table: UnknownTable, k: int) -> None:
        formula, values = table.formula, table.on_tree(self.depth)
        served: dict[tuple[int, int], list[int]] = {
            pair: [] for pair in product(values.rows, leaves_of(self.depth))
        }
        for _ in range(k - 1):
            near: list[list[int]] = []  # by node and row: the centre is near it all the way here
            for node in values.columns:
                chosen = [formula.variable() for _ in self.windows]
                formula.add(chosen)
                near.append([formula.variable() for _ in values.rows])
                for r, here in enumerate(near[node]):
                    formula.implies(here, near[(node - 1) // 2][r] if node else TRUE)
                    for literal, window in zip(chosen, self.windows):
                        formula.implies([here, literal], values.matching(node, window)[r])
            for (r, leaf), options in served.items():
                options.append(near[leaf][r])
        for options in served.values():
            formula.add(options)


class _NotCovered(Lemmas):
    """A lemma is fewer than k centres. Some row on some path is near none of them."""

    def __init__(self, shape: Cover, values: UnknownTable, k: int) -> None:
        self.shape, self.values, self.k = shape, values, k

    def add(self, lemma: Lemma) -> None:
        values, gates, nodes = self.values, self.values.gates, len(self.values.columns)
        if len(lemma) >= self.k * nodes or len(lemma) % nodes:
            raise ValueError("a lemma is not a small cover")
        near = [values.matching(i % nodes, self.shape.windows[w]) for i, w in enumerate(lemma)]
        values.formula.add(
            gates.all_of(
                gates.any_of(-near[centre + node][r] for node in path_to(leaf))
                for centre in range(0, len(lemma), nodes)
            )
            for r, leaf in product(values.rows, leaves_of(self.shape.depth))
        )

    def broken(self, chosen: ChosenTable) -> Iterator[Lemma]:
        cover = self.shape.least(self.values.read(chosen.model))
        if len(cover) < self.k * len(self.values.columns):
            yield cover
