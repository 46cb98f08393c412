"""Covers with free centres in l1 and l2, by SAT with lazily added clauses.

In these norms a group can lack a centre though no two of its requirements conflict. So SAT gives
each requirement to a centre, ``centres`` decides each group exactly, and a group without a centre
comes back as a clause for every centre. Every cover satisfies those clauses, and each round
excludes its assignment, so the loop ends with a cover or a refutation. A local search runs between
the rounds, for upper bounds, and ``mean_cost_search`` runs there for lower ones. SAT cannot count
many centres, so where those are needed the fractional bound comes first.
"""

from collections.abc import Callable, Sequence
from itertools import count, islice
from typing import Any

import numpy as np

from ...checkers.cover_numbers import ConflictingRequirements, LowerProof, NoSmallCover
from ...checkers.mean_costs import NoAssignment
from ...core.config import require_memory
from ...core.roots import Scale
from ...core.run import Run
from ...encodings.covering import Assignment
from ...runtime.bitset import from_words
from ...solvers.colouring.search import DsaturSearch, large_clique, portions
from ..paths import View
from .centre_local_search import CentreState, move_centres, new_centre_state, node_ranges
from .centres import Answer, CentreFinder
from .conflict_graph import Layout, Requirements
from .fractional_bound import weigh_requirements
from .mean_cost_search import MOST_ITEMS, refutations

Group = tuple[int, ...]

MOST_ANSWERS = 1 << 14  # the decided groups that are remembered, which bounds their memory

# The steps of local search for each size at the start, and after each assignment that fails.
FIRST_STEPS = 250
STEPS_PER_MODEL = 100

# The search by mean costs joins after so many assignments, and then has these steps for each. With
# many requirements one assignment is slow to decide, so that search has some steps for each first.
MODELS_BEFORE_MEANS, MEAN_STEPS_PER_MODEL, MEAN_STEPS_PER_REQUIREMENT = 64, 200, 50

# With fewer centres, SAT colours the conflict graph in less time than a linear program takes.
CENTRES_BEFORE_LP = 8


def l1_l2_cover(run: Run[int], view: View, scale: Scale, p: int) -> Callable[[], LowerProof | None]:
    """Report bounds, and return a function that proves the lower one."""
    search = _new_search(run, view, scale, p)
    search.weigh(scale, p)
    search.start()
    size = run.next_question() - 1
    while size < run.upper and not search.reaches(size):
        # An undecided group was kept out of the covers, but that proves nothing.
        if not (search.undecided and search.reaches(size, optimistic=True)):
            run.bound_below(size + 1)
        size += 1
    return search.proof


def proof_by_sat(
    run: Run[int], view: View, scale: Scale, p: int, size: int, most_models: int
) -> LowerProof | None:
    """A proof without mean costs that ``size`` centres are too few, which must be true.

    None if so many assignments have not been enough.
    """
    run.bound_below(size + 1)
    search = _new_search(run, view, scale, p)
    refuted = size < len(search.apart) or (
        search.reaches_by_sat(size, False, lambda models: models >= most_models) is False
    )
    return search.proof() if refuted else None


def _new_search(run: Run[int], view: View, scale: Scale, p: int) -> "L1L2Search":
    requirements = Requirements(run, Layout(run, view), scale, p)
    apart = large_clique(requirements.conflicts, 4)
    run.bound_below(len(apart))
    return L1L2Search(run, requirements, CentreFinder(run, requirements, scale, p), apart)


class L1L2Search:
    """``apart`` is a clique of the conflict graph.

    ``infeasible`` maps each group that is known to have no centre to the weights that prove it.
    """

    def __init__(
        self, run: Run[int], requirements: Requirements, finder: CentreFinder, apart: list[int]
    ) -> None:
        self.run, self.requirements, self.finder, self.apart = run, requirements, finder, apart
        self.conflicts = [from_words(row) for row in requirements.conflicts]
        self.infeasible: dict[Group, tuple[int, ...]] = {}
        self.undecided = False
        self._refuted: NoAssignment | None = None
        self._weighted: tuple[int, LowerProof | None] = 0, None
        self._answers: dict[Group, Answer] = {}
        self._centres: CentreState | None = None

    def ask(self, group: Sequence[int], hint: np.ndarray | None = None) -> Answer:
        """The exact answer for a group. One that has no centre is noted for later formulas."""
        key = tuple(sorted(group))
        if key not in self._answers:
            if len(self._answers) >= MOST_ANSWERS:
                self._answers.clear()
            answer = self._answers[key] = self.finder.decide(key, hint)
            if answer.weights is not None:
                self.infeasible.setdefault(tuple(answer.weights), tuple(answer.weights.values()))
            elif answer.centre is None:
                self.undecided = True
        return self._answers[key]

    def weigh(self, scale: Scale, p: int) -> None:
        """Report the fractional bound of the conflict graph, where it may be of use."""
        run, graph = self.run, self.requirements.conflicts
        if run.exact or run.lower < CENTRES_BEFORE_LP:
            return
        # That bound is at most the size of any colouring, and this one is greedy.
        greedy = DsaturSearch(graph, self.apart, len(graph))
        greedy.advance(run, 1 << 60)
        if greedy.colour.max() >= run.next_question() - 1:
            vertices = np.arange(len(graph))
            self._weighted = weigh_requirements(run, self.requirements, vertices, scale, p)
            run.bound_below(self._weighted[0])

    def start(self) -> None:
        """Add centres until a local search finds a cover, then take them away while it can."""
        size = max(len(self.apart), self.run.next_question() - 1)
        while size < self.run.upper and not self.local_search(size, FIRST_STEPS):
            size += 1 + size // 4
        while not self.run.exact and self.local_search(self.run.upper - 1, 4 * FIRST_STEPS):
            pass

    def local_search(self, size: int, steps: int) -> bool:
        """Go on with a local search for so many centres. A cover that it finds is reported."""
        nodes, (values, limit) = self.requirements.nodes, self.finder.on_grid
        if self._centres is None or len(self._centres.centres) != size:
            require_memory(8 * size * (len(nodes) + nodes.max()), "a search for these centres")
            centres = np.tile(np.add(*node_ranges(nodes, values)) // 2, (size, 1))
            if self._centres is not None:
                centres[: len(self._centres.centres)] = self._centres.centres[:size]
            self._centres = new_centre_state(nodes, values, centres)
        work = size * nodes.size
        for part in portions(self.run, (steps + size) * work):
            if move_centres(self._centres, self.finder.p, limit, part // work):
                return self.report(
                    self._centres.served.argmax(axis=0).tolist(), self._centres.centres
                )
        return False

    def groups(
        self, centres: list[int], hints: np.ndarray | None = None
    ) -> list[tuple[list[int], Answer]]:
        """The requirements that are given to each centre, with the exact answer for them."""
        given: dict[int, list[int]] = {}
        for d, centre in enumerate(centres):
            given.setdefault(centre, []).append(d)
        return [
            (group, self.ask(group, None if hints is None else hints[c]))
            for c, group in given.items()
        ]

    def report(self, centres: list[int], hints: np.ndarray | None = None) -> bool:
        """Report the cover that gives the requirements to these centres, if there is one."""
        run, layout = self.run, self.requirements.layout
        found: list[Any] = [answer.centre for _, answer in self.groups(centres, hints)]
        if None in found:
            return False
        rows = ([centre.get(node, 0) for node in range(len(layout.children))] for centre in found)
        run.bound_above(len(found), layout.trees(run, rows) if run.wants_witness else None)
        return True

    def _assignment(self, size: int) -> Assignment:
        assignment = Assignment(self.conflicts, self.apart, size, self.run.tick)
        for group in self.infeasible:
            self.run.tick()
            assignment.forbid(group)
        return assignment

    def reaches(self, size: int, optimistic: bool = False) -> bool:
        """Whether so many centres suffice. If they do, the cover is reported.

        An undecided group counts as having no centre; with ``optimistic``, as having one.
        """
        means, many = refutations(self.run, self.finder, size), len(self.conflicts)

        def refuted(steps: int) -> bool:
            self._refuted = next(filter(None, islice(means, steps)), self._refuted)
            return self._refuted is not None and self._refuted.size == size

        if refuted(MEAN_STEPS_PER_REQUIREMENT * many if many > MOST_ITEMS else 0):
            return False

        def ends(models: int) -> bool:
            return models >= MODELS_BEFORE_MEANS and refuted(MEAN_STEPS_PER_MODEL)

        return bool(self.reaches_by_sat(size, optimistic, ends))

    def reaches_by_sat(
        self, size: int, optimistic: bool, ends: Callable[[int], bool]
    ) -> bool | None:
        """As ``reaches``, but None once ``ends`` accepts the number of assignments so far."""
        from ...solvers.sat import Solver

        assignment = self._assignment(size)
        with Solver(assignment.formula) as solver:
            for models in count():
                if ends(models):
                    return None
                if (model := solver.solve(self.run)) is None:
                    break
                centres = assignment.centres(model)
                if self.report(centres) or self.local_search(size, STEPS_PER_MODEL):
                    return True
                failed = [
                    answer.weights or group
                    for group, answer in self.groups(centres)
                    if answer.weights or not (answer.centre or optimistic)
                ]
                if not failed:
                    return True
                for group in failed:
                    assignment.forbid(group)
        return False

    def proof(self) -> LowerProof | None:
        if (size := self.run.lower - 1) < len(self.apart):
            return ConflictingRequirements(self.requirements.named(self.apart))
        if self._weighted[0] > size:
            return self._weighted[1]
        if self._refuted is not None and self._refuted.size == size:
            return self._refuted
        from ...solvers.sat import refutation

        drat = refutation(self.run, self._assignment(size).formula)
        named = self.requirements.named(range(len(self.requirements)))
        infeasible = tuple(tuple(zip(*group)) for group in self.infeasible.items())
        return None if drat is None else NoSmallCover(named, size, drat, (*self.apart,), infeasible)
