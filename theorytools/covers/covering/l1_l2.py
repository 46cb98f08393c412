"""Covers with free centres in l1 and l2.

SAT gives each demand to a centre. A group that no centre serves comes back as a clause for every
centre, until all the groups have centres or no assignment is left.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ...checkers.cover_numbers import ConflictingRequirements, NoSmallCover
from ...core.config import require_memory
from ...core.roots import Scale
from ...core.run import Run
from ...encodings.covering import Assignment
from ...runtime.bitset import from_words
from ...solvers.colouring.search import large_clique, portions
from ..paths import View
from .centre_local_search import Drift, drift, new_drift
from .centres import Answer, CentreFinder
from .conflict_graph import Demands, Layout

Group = tuple[int, ...]

MOST_ANSWERS = 1 << 14
FIRST_STEPS = 250
STEPS_PER_MODEL = 100


def summed_cover(run: Run[int], view: View, scale: Scale, p: int) -> Callable[[], Any]:
    """Report bounds, and return a function that proves the lower one."""
    demands = Demands(run, Layout(run, view), scale, p)
    apart = large_clique(demands.rivals, 4)
    run.bound_below(len(apart))
    search = _Search(run, demands, CentreFinder(run, demands, scale, p), apart)
    search.start()
    size = run.next_question() - 1
    while size < run.upper and not search.reaches(size):
        # An undecided group was kept out of the covers, but that proves nothing.
        if not (search.undecided and search.reaches(size, hopeful=True)):
            run.bound_below(size + 1)
        size += 1
    return search.proof


class _Search:
    def __init__(
        self, run: Run[int], demands: Demands, finder: CentreFinder, apart: list[int]
    ) -> None:
        self.run, self.demands, self.finder, self.apart = run, demands, finder, apart
        self.rivals = [from_words(row) for row in demands.rivals]
        self.conflicts: dict[Group, tuple[int, ...]] = {}
        self.undecided = False
        self._answers: dict[Group, Answer] = {}
        self._drift: Drift | None = None

    def ask(self, group: Sequence[int]) -> Answer:
        key = tuple(sorted(group))
        if key not in self._answers:
            if len(self._answers) >= MOST_ANSWERS:
                self._answers.clear()
            answer = self._answers[key] = self.finder.decide(key)
            if answer.weights is not None:
                self.conflicts.setdefault(tuple(answer.weights), tuple(answer.weights.values()))
            elif answer.centre is None:
                self.undecided = True
        return self._answers[key]

    def start(self) -> None:
        """Add centres until a local search finds a cover, then take them away while it can."""
        size = max(len(self.apart), self.run.next_question() - 1)
        while size < self.run.upper and not self.wander(size, FIRST_STEPS):
            size += 1 + size // 4
        while not self.run.exact and self.wander(self.run.upper - 1, 4 * FIRST_STEPS):
            pass

    def wander(self, size: int, steps: int) -> bool:
        """Go on with a local search for so many centres. A cover that it finds is reported."""
        nodes, (values, limit) = self.demands.nodes, self.finder.on_grid
        if self._drift is None or len(self._drift.centres) != size:
            require_memory(8 * size * (len(nodes) + nodes.max()), "a search for these centres")
            centres = np.full((size, nodes.max() + 1), values.max() // 2)
            if self._drift is not None:
                centres[: len(self._drift.centres)] = self._drift.centres[:size]
            self._drift = new_drift(nodes, values, centres)
        work = size * nodes.size
        for part in portions(self.run, (steps + size) * work):
            if drift(self._drift, self.finder.p, limit, part // work):
                return self.report(self._drift.served.argmax(axis=0).tolist())
        return False

    def groups(self, centres: list[int]) -> list[tuple[list[int], Answer]]:
        """The demands that are given to each centre, with the exact answer for them."""
        given: dict[int, list[int]] = {}
        for d, centre in enumerate(centres):
            given.setdefault(centre, []).append(d)
        return [(group, self.ask(group)) for group in given.values()]

    def report(self, centres: list[int]) -> bool:
        """Report the cover that gives the demands to these centres, if there is one."""
        run, layout = self.run, self.demands.layout
        found: list[Any] = [answer.centre for _, answer in self.groups(centres)]
        if None in found:
            return False
        rows = ([centre.get(node, 0) for node in range(len(layout.children))] for centre in found)
        run.bound_above(len(found), layout.trees(run, rows) if run.wants_witness else None)
        return True

    def _assignment(self, size: int) -> Assignment:
        assignment = Assignment(self.rivals, self.apart, size, self.run.tick)
        for group in self.conflicts:
            self.run.tick()
            assignment.forbid(group)
        return assignment

    def reaches(self, size: int, hopeful: bool = False) -> bool:
        """Whether so many centres suffice. If they do, the cover is reported.

        An undecided group counts as having no centre; with ``hopeful``, as having one.
        """
        from ...solvers.sat import Solver

        assignment = self._assignment(size)
        with Solver(assignment.formula) as solver:
            while (model := solver.solve(self.run)) is not None:
                centres = assignment.centres(model)
                if self.report(centres) or self.wander(size, STEPS_PER_MODEL):
                    return True
                failed = [
                    answer.weights or group
                    for group, answer in self.groups(centres)
                    if answer.weights or not (answer.centre or hopeful)
                ]
                if not failed:
                    return True
                for conflict in failed:
                    assignment.forbid(conflict)
        return False

    def proof(self) -> ConflictingRequirements | NoSmallCover | None:
        if (size := self.run.lower - 1) < len(self.apart):
            return ConflictingRequirements(self.demands.named(self.apart))
        from ...solvers.sat import refutation

        drat = refutation(self.run, self._assignment(size).formula)
        named = self.demands.named(range(len(self.demands)))
        conflicts = tuple(tuple(zip(*conflict)) for conflict in self.conflicts.items())
        return None if drat is None else NoSmallCover(named, size, drat, (*self.apart,), conflicts)
