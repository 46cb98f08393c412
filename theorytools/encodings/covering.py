"""The statement "so many centres suffice", in forms that searches and proof checkers share.

A requirement is a function with a path. A centre serves it if it is close to that function on that
path, and a cover must serve them all. Here they are numbered, and a set of them is a Python bitset.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import product
from typing import Any

from ..core.config import require_memory
from ..core.numbers import Rational
from ..core.roots import Scale
from .bitsets import members
from .formula import FALSE, TRUE, Formula
from .lex_leader import lex_leader

CLAUSE_BYTES = 250  # for a clause of two literals, as a list and again in a solver


def maximal(sets: Iterable[int]) -> list[int]:
    """The sets that lie in no other, in an order that does not depend on the given one."""
    kept: list[int] = []
    for candidate in sorted(set(sets), reverse=True):
        if not any(candidate & other == candidate for other in kept):
            kept.append(candidate)
    return kept


class Assignment:
    """A colouring of the conflict graph, with one of ``size`` free centres for each requirement.

    ``conflicts[d]`` is the set of the requirements that cannot share a centre with d. Those of
    ``apart`` form a clique, so without loss of generality they have the first centres.
    ``symmetries`` are automorphisms of the graph that take that clique to itself. With them,
    ``forbid`` may not be used.
    """

    def __init__(
        self,
        conflicts: Sequence[int],
        apart: Sequence[int],
        size: int,
        tick: Callable[[], None] = lambda: None,
        symmetries: Sequence[Sequence[int]] = (),
    ) -> None:
        self.formula = formula = Formula()
        self.served: list[list[int]] = []
        for d, others in enumerate(conflicts):
            tick()
            if d in apart:
                row = [TRUE if c == apart.index(d) else FALSE for c in range(size)]
            else:
                barred = [bool(others >> e & 1) for e in apart] + [False] * size
                row = [FALSE if barred[c] else formula.variable() for c in range(size)]
            self.served.append(row)
            formula.add(row)
        for c in range(size):
            # A row's entry is a variable, and not a constant, exactly if it is above TRUE.
            able = sum(1 << d for d, row in enumerate(self.served) if row[c] > TRUE)
            for d in members(able):
                tick()
                require_memory(CLAUSE_BYTES * len(formula.clauses), "the formula for this cover")
                later = members((able & conflicts[d]) >> d)
                formula.clauses += [[-self.served[d][c], -self.served[d + e][c]] for e in later]
        if symmetries:
            self._break_symmetries(conflicts, apart, symmetries, tick)
            return
        # The other centres are alike, so each may come into use only after the one before it.
        for c in range(len(apart) + 1, size):
            tick()
            in_use = FALSE
            for row in self.served:
                formula.implies(row[c], in_use)
                in_use = formula.any_of([in_use, row[c - 1]])

    def _break_symmetries(
        self,
        conflicts: Sequence[int],
        apart: Sequence[int],
        symmetries: Sequence[Sequence[int]],
        tick: Callable[[], None],
    ) -> None:
        """Keep the solution that is last in dictionary order, requirement by requirement.

        In that solution each centre serves every requirement outside the clique that it can, since
        serving one more gives a later one. Without clauses that say so, the others rule out little.
        """
        served, size = self.served, len(self.served[0])
        for d, row in enumerate(served):
            tick()
            others = [served[e] for e in members(conflicts[d])]
            for c in range(size) if d not in apart else ():
                self.formula.add([row[c], *(other[c] for other in others)])
        # The clique's centres move with their requirements, and any two of the others may swap.
        same, free = range(len(served)), range(len(apart), size)
        moves = [(g, [*(apart.index(g[d]) for d in apart), *free]) for g in symmetries]
        moves += [(same, [*range(c - 1), c, c - 1, *range(c + 1, size)]) for c in free[1:]]
        for g, centres in moves:
            tick()
            cells = product(same, range(size))
            lex_leader(self.formula, ((served[d][c], served[g[d]][centres[c]]) for d, c in cells))

    def forbid(self, requirements: Iterable[int]) -> None:
        """No centre serves all of these."""
        for centre in zip(*(self.served[d] for d in requirements)):
            self.formula.add(-literal for literal in centre)

    def centres(self, model: frozenset[int]) -> list[int]:
        """The first centre that a model gives each requirement."""
        return [next(c for c, x in enumerate(row) if x in model) for row in self.served]


def selection(serves: Sequence[int], requirements: int, size: int) -> tuple[Formula, list[int]]:
    """At most ``size`` of the given sets hold all the requirements. Also a literal for each set."""
    formula = Formula()
    chosen = list(formula.block("chosen", range(len(serves))).values())
    for d in range(requirements):
        formula.add(literal for literal, served in zip(chosen, serves) if served >> d & 1)
    formula.at_most(size, chosen)
    return formula, chosen


Option = tuple[list[int], int]
"""A choice at a node: the situations that it leaves at the children, and what a leaf serves."""


def situations(
    signs: Sequence[Sequence[int]],
    values: Sequence[Sequence[Rational]],
    width: Scale,
    p: int | float = math.inf,
    tick: Callable[[], None] = lambda: None,
) -> Iterator[list[Option]]:
    """The options of one free centre, in each situation that it can get into.

    Requirement d has ``values[d]`` along the path ``signs[d]``. A situation is a level and the
    requirements through one node that the centre has served so far. In the sup norm it can go on
    with those whose values lie in a window of the ``width``. In another norm it is allowed any set
    in which each two have so far a sum of pth powers of gaps within the ``width``. That is more
    than a centre can do, which is sound for a lower bound. Situations are numbered as they come,
    so each is before its children.
    """
    depth, queue = len(values[0]), [(0, (1 << len(values)) - 1)]
    number: dict[tuple[int, int], int] = {}
    right = [sum(1 << d for d, path in enumerate(signs) if path[t] > 0) for t in range(depth)]

    @cache
    def within(these: tuple[Any, ...], those: tuple[Any, ...]) -> bool:
        return bool(sum(abs(a - b) ** int(p) for a, b in zip(these, those)) <= width)

    for level, alive in queue:
        having: dict[Any, int] = {}
        for d in members(alive):
            seen = values[d][level] if p == math.inf else tuple(values[d][: level + 1])
            having[seen] = having.get(seen, 0) | 1 << d
        if p == math.inf:
            windows = maximal(
                sum(s for y, s in having.items() if 0 <= y - low <= width) for low in having
            )
        else:
            sets, graph = list(having.values()), []
            for these in having:
                tick()
                graph.append(sum(within(these, those) << i for i, those in enumerate(having)))
            windows = [sum(sets[i] for i in members(c)) for c in maximal_cliques(graph, tick)]
        options: list[Option] = []
        for window in windows:
            parts = (window & ~right[level], window & right[level])
            children = [(level + 1, part) for part in parts if part and level + 1 < depth]
            for child in children:
                if child not in number:
                    number[child] = len(queue)
                    queue.append(child)
            options.append(([number[child] for child in children], 0 if children else window))
        yield options


def maximal_cliques(graph: Sequence[int], tick: Callable[[], None]) -> Iterator[int]:
    """By the algorithm of Bron and Kerbosch, with a pivot. Loops in the graph are ignored."""
    neighbours = [row & ~(1 << v) for v, row in enumerate(graph)]
    stack = [(0, (1 << len(graph)) - 1, 0)]
    while stack:
        tick()
        clique, candidates, excluded = stack.pop()
        if not candidates | excluded:
            yield clique
            continue
        # A maximal clique has the pivot, or a vertex that is not its neighbour.
        pivot = (candidates | excluded).bit_length() - 1
        for v in members(candidates & ~neighbours[pivot]):
            stack.append((clique | 1 << v, candidates & neighbours[v], excluded & neighbours[v]))
            candidates, excluded = candidates & ~(1 << v), excluded | 1 << v


def heaviest(choices: Sequence[list[Option]], weights: Sequence[int]) -> int:
    """The most weight that one centre can serve, from the first of these situations."""
    best = [0] * len(choices)
    for s in reversed(range(len(choices))):
        best[s] = max(
            sum(best[child] for child in children) + sum(weights[d] for d in members(ended))
            for children, ended in choices[s]
        )
    return best[0]
