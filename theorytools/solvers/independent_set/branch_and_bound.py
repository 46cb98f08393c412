"""The driver of branch and bound for a maximum independent set, on any number of threads.

Each of a fixed number of workers has a stack of subproblems. Together the stacks hold every
independent set that could beat the best one found: a step only splits a subproblem, or closes one
whose upper bound is no better. So the largest bound on any stack is a bound at all times, and the
search is complete when all are empty. Subclasses supply the bound and the branching.

In a round each worker does a fixed amount of work. Only between rounds do they learn the best size
and steal subproblems, so the answer does not depend on the threads that run them.

A search that takes long looks for automorphisms. If there are some, it starts again from the cases
of orbital branching, and then holds an image of every such set.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from ...core.config import settings
from ...core.run import Run
from ...runtime.packed_sets import gathered, pack, unpack
from ...runtime.parallel import side_by_side
from . import tabu_search
from .graphs import Reduction
from .symmetric_graphs import SymmetricGraph

# The most threads that a search can use. It is fixed, since the witness depends on it.
WORKERS = 16

# A worker's budget for one round, in word operations. Deadlines are checked between rounds.
SLICE = 1 << 21

# The work before automorphisms are sought, and for each pair of vertices: a few times their cost.
WORK_BEFORE_SYMMETRY, WORK_PER_PAIR = 1 << 25, 32

# The first fields of a worker's ``state``. Its subproblems are at the levels from BOTTOM up to TOP,
# exclusive. BEST is the size to beat, and WORK is the part of the budget that is spent.
BOTTOM, TOP, BEST, WORK = range(4)

Report = Callable[[list[int]], object]


class WorkerState(NamedTuple):
    """A stack of subproblems, and room to work on the top one."""

    state: np.ndarray
    stack: np.ndarray  # [level]: two sets, of which the first is the subproblem's candidates
    frames: np.ndarray  # [level]: numbers, of which the first is the subproblem's upper bound
    warm_starts: np.ndarray  # what makes a bound cheap to find; level i uses row i % the rows
    found: np.ndarray  # a set of size BEST, if this worker raised it
    sets: np.ndarray  # scratch sets of vertices, whose rows each kernel names
    lists: np.ndarray  # scratch lists of numbers, likewise


class BranchAndBound:
    """A search of the vertices ``order`` of a graph, which are those that a reduction left.

    ``bound`` is an upper bound at all times. Subclasses give ``new_worker`` and ``advance``.
    """

    bound: int
    tabu_first = False
    first_slice = SLICE
    symmetry: SymmetricGraph | None = None  # set once it has been sought, if there is any

    def __init__(
        self, run: Run[Any], conflicts: np.ndarray, reduced: Reduction, order: np.ndarray
    ) -> None:
        self.reduced, self.order = reduced, order
        self.graph = gathered(run, conflicts, order, order)
        self.everything = pack(np.ones(len(order), bool))
        self._work_to_symmetry: float = WORK_BEFORE_SYMMETRY + WORK_PER_PAIR * len(order) ** 2

    def new_worker(self, levels: int) -> WorkerState:
        raise NotImplementedError

    def advance(self, worker: WorkerState, budget: int) -> int:
        """Take steps until the worker is empty or the budget is spent, and at least one."""
        raise NotImplementedError

    def first_worker(self, most: int) -> WorkerState:
        """A worker that holds the whole problem, for which ``most`` is a bound."""
        cases = self.everything[None] if self.symmetry is None else self.symmetry.branching[0]
        worker = self.new_worker(most + 2 + len(cases))
        worker.stack[: len(cases), 0], worker.stack[: len(cases), 1] = cases, 0
        worker.state[TOP], worker.frames[: len(cases), 0] = len(cases), most
        return worker

    def finds_symmetry(self, run: Run[Any], work: int) -> bool:
        """Count some work as done. True once, when it has been enough and there is symmetry."""
        self._work_to_symmetry -= work
        if self._work_to_symmetry >= 0:
            return False
        self._work_to_symmetry = np.inf
        if (symmetry := SymmetricGraph(run, self.graph)).group.order > 2:
            self.symmetry = symmetry
        return self.symmetry is not None

    def largest(
        self,
        run: Run[Any],
        floor: int = 0,
        ceiling: float = np.inf,
        report: Report | None = None,
        narrowed: Callable[[int], object] | None = None,
    ) -> list[int] | None:
        """A largest independent set, or None if none has more than ``floor`` vertices.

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
        """An independent set from a short tabu search. It need not be largest."""
        size = len(self.order)
        tabu = tabu_search.new_tabu_state(size, self.bound)
        if size:
            tabu_search.take_steps(
                self.graph, tabu, min(8 * size, 8 * SLICE // len(self.everything))
            )
        found = self.order[unpack(tabu.sets[tabu_search.FOUND], size)]
        return sorted(self.reduced.chosen + found.tolist())

    def rounds(self, run: Run[Any], best: int) -> Iterator[list[int] | None]:
        """Yields each set that beats ``best``, and None when ``bound`` may have fallen.

        It does not use ``runtime.parallel.work_together``, whose slices and number of workers
        depend on the machine: here that would change which maximum set is found.
        """
        size, forced = len(self.order), len(self.reduced.chosen)
        most = self.bound - forced
        if not size:
            yield []
            return
        workers, tabu = [self.first_worker(most)], tabu_search.new_tabu_state(size, most)

        def run_tabu(budget: int, number: int) -> None:
            # A step costs about 16 operations per word. Early rounds get only a few per vertex.
            most_moves = budget // (16 * len(self.everything) + 32)
            tabu_search.take_steps(self.graph, tabu, min(most_moves, 8 * size * number))

        def improvements(busy: list[WorkerState]) -> Iterator[list[int]]:
            nonlocal best
            finds = [(tabu.state[tabu_search.LARGEST], tabu.sets[tabu_search.FOUND])]
            finds += [(worker.state[BEST], worker.found) for worker in busy]
            for found, members in finds:
                if found > best:
                    best = int(found)
                    yield self.order[unpack(members, size)].tolist()

        if self.tabu_first:
            run_tabu(SLICE, 1)
            yield from improvements([])
        with side_by_side() as each:
            for number in count():
                budget = min(SLICE, self.first_slice * (1 + number // 4))
                busy = [worker for worker in workers if _pending(worker)]
                for worker in busy:
                    worker.state[BEST] = best
                jobs: list[Callable[[], object]] = [
                    partial(self.advance, worker, budget) for worker in busy
                ]
                if number % 4 == 1:
                    jobs.append(partial(run_tabu, budget, number))
                each(_work, [(jobs,)] * min(settings.threads, len(jobs)))
                yield from improvements(busy)
                left = [
                    worker.frames[worker.state[BOTTOM] : worker.state[TOP], 0] for worker in busy
                ]
                self.bound = forced + int(np.concatenate(left).max(initial=best))
                yield None
                if self.bound == forced + best:
                    return
                run.tick()
                if self.finds_symmetry(run, sum(int(worker.state[WORK]) for worker in busy)):
                    yield None  # so that a subclass may try a bound first
                    workers = [self.first_worker(self.bound - forced)]
                # The workers at most double, and only while there are subproblems to spare.
                spare = sum(map(_pending, workers)) - len(workers)
                wanted = min(len(workers), WORKERS - len(workers), spare)
                workers += [self.new_worker(len(workers[0].stack)) for _ in range(wanted)]
                _steal_work(workers)


def _work(jobs: list[Callable[[], object]]) -> None:
    """Do jobs from a list that other threads take from too."""
    while True:
        try:
            job = jobs.pop()
        except IndexError:
            return
        job()


def _pending(worker: WorkerState) -> int:
    return int(worker.state[TOP] - worker.state[BOTTOM])


def _steal_work(workers: list[WorkerState]) -> None:
    """Give each idle worker the oldest subproblem of the worker that has the most."""
    for idle in workers:
        if not _pending(idle) and _pending(giver := max(workers, key=_pending)) > 1:
            level = giver.state[BOTTOM]
            idle.stack[level], idle.frames[level] = giver.stack[level], giver.frames[level]
            row = level % len(idle.warm_starts)
            idle.warm_starts[row] = giver.warm_starts[row]
            idle.state[BOTTOM], idle.state[TOP] = level, level + 1
            giver.state[BOTTOM] = level + 1
