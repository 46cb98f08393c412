"""Shattered sets, shattered trees and patterns in an unknown table.

A node is a tuple of sides. A witness of "at least k" puts a node in each of its slots, and has a
function for each of its branches, which is on one given side of some of the slots. The lower bound
guesses a witness. The upper bound says of each possible witness that a branch has no function.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import combinations, permutations, product

from ..core.errors import TooLarge
from .formula import TRUE
from .unknown_table import (
    ChosenTable,
    Lemma,
    Lemmas,
    Placement,
    Side,
    TableEncoding,
    UnknownTable,
    meet,
    picked,
)

Node = tuple[Side, ...]
Branch = Sequence[tuple[int, int]]
"""Pairs of a slot and a side of its node."""

MAX_BRANCHES = 1 << 12
WRITTEN_OUT = 300_000
"""An upper bound of more clauses than this waits for models to break them. Proofs rest on it."""
MAX_TRACE_POINTS = 6
MAX_TRACES = 5000
"""Forbidden traces are listed if each fits in a word, and there are at most so many."""


class _Shape(TableEncoding):
    """``plain`` says that each node is on one point, and that all points have the same nodes."""

    def __init__(self, nodes: Sequence[Node], plain: bool) -> None:
        self.nodes, self.plain = nodes, plain
        self.arity = max(map(len, nodes), default=1)

    @cached_property
    def disjoint(self) -> bool:
        """Whether every node has two sides or more, and no function is on two of them."""
        pairs = (pair for node in self.nodes for pair in combinations(node, 2))
        return all(node[1:] for node in self.nodes) and all(meet(pair) is None for pair in pairs)

    @cached_property
    def even(self) -> bool:
        return all(len(node) == self.arity for node in self.nodes)

    def every_branch(self, k: int) -> list[tuple[int, ...]]:
        if k > MAX_BRANCHES or self.arity**k > MAX_BRANCHES:
            raise TooLarge(f"a witness of size {k} has more than {MAX_BRANCHES:,} branches")
        return list(product(range(self.arity), repeat=k))

    def column(self, number: int) -> int:
        """The point of a node of a plain shape."""
        return self.nodes[number][0][0][0]

    def side(self, number: int, side: int) -> Side:
        """A node with fewer sides than the others repeats its last, which changes no value."""
        node = self.nodes[number]
        return node[min(side, len(node) - 1)]

    def guess(
        self,
        table: UnknownTable,
        slots: int,
        branches: Sequence[Branch],
        placement: Placement,
        wanted: int = TRUE,
    ) -> list[dict[int, int]]:
        """Require a witness, if ``wanted``. Returns the literal for each node in each slot."""
        formula, choices = table.formula, []
        for slot in range(slots):
            numbers: Sequence[int] = range(len(self.nodes))
            if slot in placement.columns:
                numbers = [n for n in numbers if self.column(n) == placement.columns[slot]]
            choices.append({n: formula.variable() if numbers[1:] else wanted for n in numbers})
            formula.implies(wanted, choices[-1].values())
        functions = table if placement.rows else table.some_rows(len(branches))
        for row, branch in enumerate(branches):
            for slot, side in branch:
                for number, chosen in choices[slot].items():
                    for x, codes in self.side(number, side):
                        formula.add([-chosen, functions.matching(x, codes)[row]])
        return choices


class Pattern(_Shape):
    """The largest k for which some k different nodes have a function on each of ``branches(k)``.

    A branch lists a side for each slot. The nodes of a plain shape must be on different points.
    With ``unordered``, the slots of a witness may come in any order. If k - 1 has a witness
    whenever k has, the bounds on k are those of the quantity.
    """

    def __init__(
        self,
        nodes: Sequence[Node],
        plain: bool,
        branches: Callable[[int], Sequence[Sequence[int]]],
        unordered: bool,
    ) -> None:
        super().__init__(nodes, plain)
        self.branches, self.unordered = branches, unordered
        self.groups = [self.column(n) if plain else n for n in range(len(nodes))]
        self.most = len(set(self.groups))

    def least_rows(self, k: int) -> int:
        return len(self.branches(k)) if self.disjoint and self.even else 1

    def placement(self, k: int, renaming: bool, copying: bool) -> Placement:
        if not (self.disjoint and self.even):
            return Placement()
        columns = {slot: slot for slot in range(k)} if renaming and self.plain else {}
        return Placement(self.least_rows(k), columns, self.plain)

    def at_least(
        self, table: UnknownTable, k: int, placement: Placement, wanted: int = TRUE
    ) -> None:
        branches = [list(enumerate(branch)) for branch in self.branches(k)]
        choices = self.guess(table, k, branches, placement, wanted)
        slots_of: dict[int, list[list[int]]] = {}
        for slot, choice in enumerate(choices):
            for number, chosen in choice.items():
                slots_of.setdefault(self.groups[number], [[] for _ in choices])[slot].append(chosen)
        for slots in slots_of.values():
            table.formula.at_most(1, [table.gates.any_of(slot) for slot in slots if slot])

    def below(self, table: UnknownTable, k: int) -> Lemmas | None:
        lemmas, count = _NoPattern(self, table, k), len(self.nodes)
        witnesses = (math.comb if self.unordered else math.perm)(count, k)
        literals = witnesses * len(lemmas.branches)
        sides = min(literals, math.comb(count, k) * self.arity**k)  # witnesses share them
        if literals + sides * len(table.rows) > WRITTEN_OUT * table.room:
            return lemmas
        for lemma in (combinations if self.unordered else permutations)(range(count), k):
            if len({self.groups[number] for number in lemma}) == k:
                lemmas.add(lemma)
        return None

    def forbidden_traces(self, k: int) -> dict[int, list[int]]:
        if not self.plain or k > min(MAX_TRACE_POINTS, len(set(self.groups))):
            return {}
        at = [[n for n, column in enumerate(self.groups) if column == x] for x in range(k)]
        orders = [at] if self.unordered else list(permutations(at))
        if len(orders) * len(at[0]) ** k > MAX_TRACES:
            return {}
        traces, branches = set(), self.branches(k)
        for numbers in (numbers for order in orders for numbers in product(*order)):
            cells = [[self.side(*slot)[0] for slot in zip(numbers, branch)] for branch in branches]
            # A side that allows both labels, or neither, is not one pattern.
            if all(codes in (1, 2) for row in cells for _, codes in row):
                patterns = {sum(codes >> 1 << x for x, codes in row) for row in cells}
                traces.add(sum(1 << pattern for pattern in patterns))
        return {k: sorted(traces)} if traces else {}


class Shattering(Pattern):
    """The most nodes with a function on every choice of one side from each."""

    def __init__(self, nodes: Sequence[Node], plain: bool) -> None:
        super().__init__(nodes, plain, self.every_branch, True)

    def least_rows(self, k: int) -> int:
        return int(min(map(len, self.nodes), default=2) ** k) if self.disjoint else 1


class LongestPattern(TableEncoding):
    """The largest d at which a pattern occurs, or 0. It may occur at d and not at d - 1.

    ``lengths`` are the d at which it can occur, and ``implied`` those at which it then occurs at
    d - 1 too.
    """

    def __init__(self, pattern: Pattern, lengths: Sequence[int], implied: Container[int]) -> None:
        self.pattern, self.lengths, self.implied = pattern, lengths, implied
        self.most = max(lengths, default=0)

    def _deciding(self, k: int) -> list[int]:
        """The value is k or more just if it occurs at one of these."""
        return [d for d in self.lengths if d == k or (d > k and d not in self.implied)]

    def least_rows(self, k: int) -> int:
        return min(map(self.pattern.least_rows, self._deciding(k)), default=1)

    def placement(self, k: int, renaming: bool, copying: bool) -> Placement:
        lengths = self._deciding(k)
        return (
            self.pattern.placement(lengths[0], renaming, copying)
            if len(lengths) == 1
            else Placement()
        )

    def at_least(self, table: UnknownTable, k: int, placement: Placement) -> None:
        wanted = {d: table.formula.variable() for d in self._deciding(k)}
        table.formula.add(wanted.values())
        for d, literal in wanted.items():
            self.pattern.at_least(table, d, placement, literal)

    def below(self, table: UnknownTable, k: int) -> Lemmas:
        return _ByLength({d: _NoPattern(self.pattern, table, d) for d in self._deciding(k)})

    def forbidden_traces(self, k: int) -> dict[int, list[int]]:
        parts = map(self.pattern.forbidden_traces, self._deciding(k))
        return {d: traces for part in parts for d, traces in part.items()}


class _ByLength(Lemmas):
    def __init__(self, parts: Mapping[int, Lemmas]) -> None:
        self.parts = parts

    def add(self, lemma: Lemma) -> None:
        if len(lemma) not in self.parts:
            raise ValueError("a lemma has a length that the bound allows")
        self.parts[len(lemma)].add(lemma)

    def broken(self, chosen: ChosenTable) -> Iterator[Lemma]:
        return (lemma for part in self.parts.values() for lemma in part.broken(chosen))


class _NoPattern(Lemmas):
    """A lemma is a node for each slot."""

    def __init__(self, shape: Pattern, table: UnknownTable, k: int) -> None:
        self.shape, self.table, self.k, self.branches = shape, table, k, shape.branches(k)
        # For each slot, the distinct beginnings of branches: the place of the shorter beginning,
        # and the side at this slot.
        self.levels: list[list[tuple[int, int]]] = []
        places = [0] * len(self.branches)
        for slot in range(k):
            level: dict[tuple[int, int], int] = {}
            steps = zip(places, (branch[slot] for branch in self.branches))
            places = [level.setdefault(step, len(level)) for step in steps]
            self.levels.append(list(level))

    def add(self, lemma: Lemma) -> None:
        shape = self.shape
        numbers = picked(lemma, len(shape.nodes))
        if not len({shape.groups[number] for number in numbers}) == len(numbers) == self.k:
            raise ValueError("a lemma is not a possible witness")
        sides = (meet(map(shape.side, numbers, branch)) for branch in self.branches)
        self.table.formula.add([self.table.absent(side) for side in sides])

    def broken(self, chosen: ChosenTable) -> Iterator[Lemma]:
        shape = self.shape
        numbers = range(len(shape.nodes))
        on = [[chosen.on(shape.side(n, side)) for side in range(shape.arity)] for n in numbers]

        def extend(start: Lemma, cells: list[int], left: list[int]) -> Iterator[Lemma]:
            if len(start) == self.k:
                yield start
                return
            self.table.gates.tick()
            level = self.levels[len(start)]
            for place, number in enumerate(left):
                sides = on[number]
                cut = [cells[cell] & sides[side] for cell, side in level]
                if all(cut):
                    later = left[place:] if shape.unordered else left
                    later = [n for n in later if shape.groups[n] != shape.groups[number]]
                    yield from extend((*start, number), cut, later)

        return extend((), [chosen.everything], list(numbers))


class Tree(_Shape):
    """The greatest depth of a tree of nodes that has a function on every branch."""

    def __init__(self, nodes: Sequence[Node], plain: bool) -> None:
        super().__init__(nodes, plain)
        self.most = len(nodes) if self.disjoint else None  # then no node is twice on a branch

    def least_rows(self, k: int) -> int:
        return int(min(map(len, self.nodes), default=2) ** k) if self.disjoint else 1

    def placement(self, k: int, renaming: bool, copying: bool) -> Placement:
        if not (self.disjoint and self.even):
            return Placement()
        levels = self._first_slots(k)
        if not (renaming and self.plain):
            slots: Sequence[int] = []
        elif copying:
            slots = range(levels[k])
        elif len({self.column(n) for n in range(len(self.nodes))}) == len(self.nodes):
            slots = levels[:k]  # the nodes of the first branch differ, and so do their points
        else:
            slots = [0]
        return Placement(self.least_rows(k), {s: x for x, s in enumerate(slots)}, self.plain)

    def _first_slots(self, k: int) -> list[int]:
        """The slots are numbered level by level. This is the first of each level from 0 to k."""
        return [sum(self.arity**above for above in range(level)) for level in range(k + 1)]

    def at_least(self, table: UnknownTable, k: int, placement: Placement) -> None:
        branches = []
        for sides in self.every_branch(k):
            slots = [0]
            for side in sides:
                slots.append(slots[-1] * self.arity + side + 1)
            branches.append(list(zip(slots, sides)))
        self.guess(table, self._first_slots(k)[k], branches, placement)

    def below(self, table: UnknownTable, k: int) -> Lemmas:
        return _NoTree(self, table, k)


class _NoTree(Lemmas):
    """The learner's side of the game: at each node, the functions on some side are shallower.

    A lemma is a node, after the path that leads to it: a node, a side, a node, a side, and so on.
    """

    def __init__(self, shape: Tree, table: UnknownTable, k: int) -> None:
        self.nodes, self.table, self.k = shape.nodes, table, k
        self._shallow: dict[tuple[Side, int], int] = {((), k): TRUE}

    def shallow(self, side: Side | None, depth: int) -> int:
        """The literal for "the functions on this side shatter no tree of this depth"."""
        if side is None or depth == 0:
            return self.table.absent(side)
        if (side, depth) not in self._shallow:
            self._shallow[side, depth] = self.table.formula.variable()
        return self._shallow[side, depth]

    def add(self, lemma: Lemma) -> None:
        path = [self.nodes[number][side] for number, side in zip(lemma[::2], lemma[1::2])]
        depth = self.k - len(path)
        if depth < 1:
            raise ValueError("a lemma's path is too long")
        children = [self.shallow(meet([*path, side]), depth - 1) for side in self.nodes[lemma[-1]]]
        if (here := meet(path)) is not None:
            self.table.formula.implies(self.shallow(here, depth), children)

    def broken(self, chosen: ChosenTable) -> Iterator[Lemma]:
        on = [list(map(chosen.on, node)) for node in self.nodes]
        roots: dict[tuple[int, int], int | None] = {}

        def is_root(number: int, rows: int, depth: int) -> bool:
            parts = sorted((rows & side for side in on[number]), key=int.bit_count)
            return all(parts) and all(depth == 1 or root(p, depth - 1) is not None for p in parts)

        def root(rows: int, depth: int) -> int | None:
            if (rows, depth) not in roots:
                self.table.gates.tick()
                found = (n for n in range(len(on)) if is_root(n, rows, depth))
                roots[rows, depth] = next(found, None)
            return roots[rows, depth]

        def tree(path: Lemma, rows: int, depth: int) -> Iterator[Lemma]:
            """The lemmas of a shattered tree whose root ends the path."""
            yield path
            for side, members in enumerate(on[path[-1]] if depth > 1 else ()):
                child = root(rows & members, depth - 1)
                assert child is not None
                yield from tree((*path, side, child), rows & members, depth - 1)

        for number in range(len(on)):
            if is_root(number, chosen.everything, self.k):
                yield from tree((number,), chosen.everything, self.k)


def splits(width: int, cuts: Sequence[Sequence[int]]) -> list[Node]:
    """The nodes of a plain shape: at each point, one for each of these lists of sets of codes."""
    return [tuple(((x, codes),) for codes in cut) for x in range(width) for cut in cuts]


class DualShattering(TableEncoding):
    """The dual VC dimension of a binary class: shattering in the transposed table."""

    def __init__(self, width: int) -> None:
        self.most = width.bit_length() - 1
        self.witness = Pattern(splits(width, [(1, 2)]), True, self._bits, False)

    @staticmethod
    def _bits(points: int) -> list[list[int]]:
        """Function i is bit i of the number of the point."""
        return [[x >> i & 1 for x in range(points)] for i in range(points.bit_length() - 1)]

    def least_rows(self, k: int) -> int:
        return k

    def placement(self, k: int, renaming: bool, copying: bool) -> Placement:
        return self.witness.placement(1 << k, renaming, copying)

    def at_least(self, table: UnknownTable, k: int, placement: Placement) -> None:
        self.witness.at_least(table, 1 << k, placement)

    def below(self, table: UnknownTable, k: int) -> Lemmas | None:
        dual = table.transposed()
        lemmas = Shattering(splits(len(dual.columns), [(1, 2)]), True).below(dual, k)
        return lemmas and _Transposed(lemmas)


class _Transposed(Lemmas):
    def __init__(self, inner: Lemmas) -> None:
        self.inner = inner

    def add(self, lemma: Lemma) -> None:
        self.inner.add(lemma)

    def broken(self, chosen: ChosenTable) -> Iterator[Lemma]:
        return self.inner.broken(ChosenTable(list(zip(*chosen.rows)), chosen.model))
