"""Branch and bound for a largest compatible set, with one answer on any number of threads.

The work is dealt to a fixed number of lanes in fixed amounts, and lanes learn from each other
only between rounds. Threads merely run the lanes.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from ...core.config import settings
from ...core.run import Run
from ...runtime.parallel import side_by_side
from . import tabu_search
from .graphs import Reduction, gathered, pack, unpack

LANES = 16
SLICE = 1 << 21

# The first fields of a lane's state. Its subproblems are at the levels from BOTTOM up to TOP.
BOTTOM, TOP, BEST, WORK = range(4)

Report = Callable[[list[int]], object]


class Lane(NamedTuple):
    """A stack of subproblems, and room to work on the top one."""

    state: np.ndarray
    stack: np.ndarray  # two sets for each subproblem, of which the first is its candidates
    notes: np.ndarray  # numbers for each subproblem, of which the first is its upper bound
    hints: np.ndarray  # whatever makes the bound cheap to find; level i uses row i % len(hints)
    found: np.ndarray  # a set of size BEST, if this lane raised it
    sets: np.ndarray
    lists: np.ndarray


class Branching:
    """A search of the vertices ``order`` of a graph, which are those that a reduction left.

    ``bound`` is an upper bound at all times. Subclasses give ``new_lane`` and ``advance``.
    """

    bound: int
    walks_first = False
    first_slice = SLICE

    def __init__(
        self, run: Run[Any], conflicts: np.ndarray, reduced: Reduction, order: np.ndarray
    ) -> None:
        self.reduced, self.order = reduced, order
        self.graph = gathered(run, conflicts, order, order)
        self.everything = pack(np.ones(len(order), bool))

    def new_lane(self, levels: int) -> Lane:
        raise NotImplementedError

    def advance(self, lane: Lane, budget: int) -> int:
        """Take steps until the lane is empty or the budget is spent, and at least one."""
        raise NotImplementedError

    def first_lane(self, most: int) -> Lane:
        """A lane that holds the whole problem, for which ``most`` is a bound."""
        lane = self.new_lane(most + 3)
        lane.stack[0, 0], lane.stack[0, 1] = self.everything, 0
        lane.state[TOP], lane.notes[0, 0] = 1, most
        return lane

    def largest(
        self,
        run: Run[Any],
        floor: int = 0,
        ceiling: float = np.inf,
        report: Report | None = None,
        narrowed: Callable[[int], object] | None = None,
    ) -> list[int] | None:
        """A largest compatible set, or None if none has more than ``floor`` vertices.

        It stops at the first that reaches ``ceiling``. ``report`` gets each better set, and
        ``narrowed`` each new ``bound``.
        """
        found = None
        if self.bound > floor:
            for members in self.rounds(run, floor - len(self.reduced.chosen)):
                if members is not None:
                    found = sorted(self.reduced.chosen + members)
                    if report is not None:
                        report(found)
                    if len(found) >= min(ceiling, self.bound):
                        break
                elif narrowed is not None:
                    narrowed(self.bound)
        return found

    def quick(self) -> list[int]:
        """A compatible set from a short walk. It need not be largest."""
        size = len(self.order)
        walk = tabu_search.new_walk(size, self.bound)
        if size:
            tabu_search.wander(self.graph, walk, min(8 * size, 8 * SLICE // len(self.everything)))
        found = self.order[unpack(walk.sets[tabu_search.FOUND], size)]
        return sorted(self.reduced.chosen + found.tolist())

    def rounds(self, run: Run[Any], best: int) -> Iterator[list[int] | None]:
        """Yields each set that beats ``best``, and None when ``bound`` may have fallen."""
        size, forced = len(self.order), len(self.reduced.chosen)
        most = self.bound - forced
        if not size:
            yield []
            return
        lanes, walk = [self.first_lane(most)], tabu_search.new_walk(size, most)

        def wander(budget: int, number: int) -> None:
            most_moves = budget // (16 * len(self.everything) + 32)
            tabu_search.wander(self.graph, walk, min(most_moves, 8 * size * number))

        def improvements(busy: list[Lane]) -> Iterator[list[int]]:
            nonlocal best
            finds = [(lane.state[BEST], lane.found) for lane in busy]
            for found, members in [
                (walk.state[tabu_search.LARGEST], walk.sets[tabu_search.FOUND]),
                *finds,
            ]:
                if found > best:
                    best = int(found)
                    yield self.order[unpack(members, size)].tolist()

        if self.walks_first:
            wander(SLICE, 1)
            yield from improvements([])
        with side_by_side() as each:
            for number in count():
                budget = min(SLICE, self.first_slice * (1 + number // 4))
                busy = [lane for lane in lanes if _pending(lane)]
                for lane in busy:
                    lane.state[BEST] = best
                jobs: list[Callable[[], object]] = [
                    partial(self.advance, lane, budget) for lane in busy
                ]
                if number % 4 == 1:
                    jobs.append(partial(wander, budget, number))
                each(_work, [(jobs,)] * min(settings.threads, len(jobs)))
                yield from improvements(busy)
                left = [lane.notes[lane.state[BOTTOM] : lane.state[TOP], 0] for lane in busy]
                self.bound = forced + int(np.concatenate(left).max(initial=best))
                yield None
                if self.bound == forced + best:
                    return
                run.tick()
                wanted = min(len(lanes), LANES - len(lanes), sum(map(_pending, lanes)) - len(lanes))
                lanes += [self.new_lane(most + 3) for _ in range(wanted)]
                _share(lanes)


def _work(jobs: list[Callable[[], object]]) -> None:
    """Do jobs from a list that other threads take from too."""
    while True:
        try:
            job = jobs.pop()
        except IndexError:
            return
        job()


def _pending(lane: Lane) -> int:
    return int(lane.state[TOP] - lane.state[BOTTOM])


def _share(lanes: list[Lane]) -> None:
    """Give each idle lane the oldest subproblem of the lane that has the most."""
    for idle in lanes:
        if not _pending(idle) and _pending(giver := max(lanes, key=_pending)) > 1:
            level = giver.state[BOTTOM]
            idle.stack[level], idle.notes[level] = giver.stack[level], giver.notes[level]
            idle.hints[level % len(idle.hints)] = giver.hints[level % len(idle.hints)]
            idle.state[BOTTOM], idle.state[TOP], giver.state[BOTTOM] = level, level + 1, level + 1
