"""Graph colouring: a reduction, a clique for a lower bound, an exact search and a local search.

``ReducedGraph`` removes vertices that can always be coloured last. ``DsaturSearch`` decides whether
so many colours suffice, and ``TabuSearch`` only looks for a colouring. Both are resumable, so that
a caller can run them in turn. ``kernels`` has the algorithms and their sources.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from ...core.config import require_memory
from ...core.run import Run, Stop
from ...runtime.packed_sets import gathered, pack
from ...runtime.status import OPEN, YES
from ..independent_set.search import IndependentSetSearch
from .kernels import (
    UNCOLOURED,
    DsaturState,
    PartialColouring,
    backtrack,
    first_fit,
    peel,
    tabu_steps,
)

# The word operations between two checks of the deadline.
SLICE = 1 << 23


class TickLimitedRun(Run[Any]):
    """Stops a search after so many ticks. Unlike a deadline, that is the same on every machine."""

    def __init__(self, ticks: int) -> None:
        super().__init__(wants_witness=False)
        self.ticks = ticks

    def tick(self) -> None:
        super().tick()
        self.ticks -= 1
        if self.ticks < 0:
            raise Stop


def large_clique(graph: np.ndarray, effort: int) -> list[int]:
    """The largest clique that ``effort`` rounds of a search of the complement graph find."""
    size, found = len(graph), [list(range(min(len(graph), 1)))]
    require_memory(3 * size * size, f"a graph on {size} vertices")
    with suppress(Stop):
        search = IndependentSetSearch(Run(), ~graph & pack(np.ones(size, bool)))
        search.largest(TickLimitedRun(effort), 1, report=found.append)
    return found[-1]


class ReducedGraph:
    """What is left of a graph without the vertices that can always be coloured last.

    Attributes
    ----------
    vertices, graph
        The vertices that are left, and the graph on them, in which they are numbered in order.
    """

    def __init__(self, graph: np.ndarray) -> None:
        self.whole = self.graph = graph
        self.vertices = np.arange(len(graph))
        self._removed = [self.vertices[:0]]

    def shrink(self, run: Run[Any], colours: int, keep: list[int]) -> list[int]:
        """Remove what cannot matter with ``colours`` or more. Returns ``keep`` renumbered."""
        size, words = self.graph.shape
        alive, scratch = np.ones(size, bool), np.empty(words, np.uint64)
        packed, step = pack(alive), max(1, 16 * SLICE // (size * words + 1))
        candidates, before = np.delete(np.arange(size), keep), -1
        while len(candidates) != before:
            before = len(candidates)
            for start in range(0, before, step):
                run.tick()
                block = candidates[start : start + step].copy()
                removed = block[: peel(self.graph, packed, block, colours, scratch)]
                alive[removed] = False
                self._removed.append(self.vertices[removed])
            candidates = candidates[alive[candidates]]
        left = np.flatnonzero(alive)
        self.graph, self.vertices = gathered(run, self.graph, left, left), self.vertices[left]
        return np.searchsorted(left, keep).tolist()

    def extend(self, run: Run[Any], colour: np.ndarray) -> np.ndarray:
        """A colouring of the whole graph, from one of what is left.

        Vertices come back in the reverse order of their removal, so each sees the graph in which it
        was found to need no new colour.
        """
        size = len(self.whole)
        whole, taken = np.full(size, -1), np.full(size + 1, -1)
        whole[self.vertices] = colour
        order = np.concatenate(self._removed)[::-1].copy()
        step = 1 + SLICE // (size + 1)
        for start in range(0, len(order), step):
            run.tick()
            first_fit(self.whole, order[start : start + step], whole, taken)
        return whole


class DsaturSearch:
    """A resumable search that finds a colouring with so many colours if there is one."""

    def __init__(self, graph: np.ndarray, clique: list[int], colours: int) -> None:
        size, words = graph.shape
        order = np.full(size + 1, -1)
        order[: len(clique)] = clique
        self.colour = np.full(size, -1)
        search = DsaturState(
            np.zeros(4, np.int64),
            self.colour,
            np.bitwise_count(graph).sum(axis=1, dtype=np.int64),
            order,
            np.zeros(size + 1, np.int64),
            np.zeros((colours, words), np.uint64),
            np.empty((size, words), np.uint64),
        )
        self._arguments = graph, search, len(clique), colours

    def advance(self, run: Run[Any], work: int) -> int:
        """``YES``, ``NO``, or ``OPEN`` if so much work did not tell."""
        for budget in portions(run, work):
            answer = backtrack(*self._arguments, budget)
            if answer != OPEN:
                return answer
        return OPEN


class TabuSearch:
    """A resumable local search that does without the least used colour of a colouring."""

    def __init__(self, graph: np.ndarray, colour: np.ndarray) -> None:
        counts, size = np.bincount(colour), len(graph)
        require_memory(16 * len(counts) * size, "the tables of a local search")
        dropped = counts.argmin()
        # The dropped colour's vertices get none, and the later colours move down by one.
        self.colour = np.where(colour == dropped, -1, colour - (colour > dropped))
        state = np.zeros(4, np.int64)
        state[UNCOLOURED] = counts[dropped]
        evicted, tabu_until = np.zeros((2, len(counts) - 1, size), np.int64)
        uncoloured = np.argsort(self.colour, kind="stable")
        self._graph = graph
        self._walk = PartialColouring(
            state, self.colour, np.ones(size, np.int64), evicted, tabu_until, uncoloured
        )

    def advance(self, run: Run[Any], work: int) -> bool:
        """Whether every vertex has a colour now."""
        return any(tabu_steps(self._graph, self._walk, part) == YES for part in portions(run, work))


def portions(run: Run[Any], work: int) -> Iterator[int]:
    """So much work in fixed slices, with a tick before each."""
    for done in range(0, work, SLICE):
        run.tick()
        yield min(SLICE, work - done)
