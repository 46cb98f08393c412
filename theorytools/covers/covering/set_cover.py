"""Whether so many sets cover all the requirements: the driver of ``set_cover_kernels``.

A search that takes long looks for the symmetries of the set system. If there are some, it starts
again from the cases of orbital branching. A proof is the same search, written out step by step.
"""

from typing import Any

import numpy as np

from ...checkers.set_cover import CoverStep
from ...core.config import require_memory
from ...core.run import Run
from ...encodings.branching_proofs import OrbitalStep
from ...runtime.status import NO, OPEN, YES
from ...solvers.symmetry.groups import graph_group
from ...solvers.symmetry.orbital_branching import Case, orbital_branching
from . import set_cover_kernels as kernels
from .set_cover_kernels import BANNED, BRANCHED, LIVE, TAKEN, TOP, WORK

# The work before symmetries are sought, and for each member of a set: a few times their cost.
WORK_BEFORE_SYMMETRY, WORK_PER_MEMBER = 1 << 24, 1 << 10


class SetSystem:
    """``incidence[d, j]`` says whether set j has requirement d. Its searches share the cases."""

    def __init__(self, run: Run[Any], incidence: np.ndarray) -> None:
        self.run, self.incidence = run, incidence
        self.cases = [Case([], np.zeros(incidence.shape[1], bool))]
        self.orbital: tuple[OrbitalStep, ...] = ()
        self._work_to_symmetry: float = WORK_BEFORE_SYMMETRY + WORK_PER_MEMBER * int(
            incidence.sum()
        )

    def charge(self, work: int) -> None:
        """Count some work as done. Once it has been enough, the cases may change."""
        self._work_to_symmetry -= work
        if self._work_to_symmetry < 0:
            self._work_to_symmetry = np.inf
            (count, sets), (rows, columns) = self.incidence.shape, self.incidence.nonzero()
            group = graph_group(self.run, np.arange(sets + count) >= sets, sets + rows, columns)
            self.cases, self.orbital = orbital_branching(self.run, group, sets, self._gains)

    def _gains(self, case: Case) -> np.ndarray:
        """For each set, the requirements that it would add, less 1."""
        return self.incidence[~self.incidence[:, case.taken].any(axis=1)].sum(axis=0) - 1

    def refutation(self, size: int) -> tuple[tuple[OrbitalStep, ...], tuple[CoverStep, ...]]:
        """The proof that so many sets are too few, which must be true."""
        search, steps, used = SetCoverSearch(self, size), list[CoverStep](), 0
        while True:
            self.run.tick()
            orbital, state = self.orbital, search.state
            if (answer := search.advance(0)) == YES:
                raise RuntimeError(f"a bug in {self.run.name}: {size} centres do suffice")
            listed = np.flatnonzero(state.weights[: state.state[LIVE]])
            weights = tuple(zip(state.live[listed].tolist(), state.weights[listed].tolist()))
            steps.append(
                (weights, None if state.state[BRANCHED] < 0 else int(state.state[BRANCHED]))
            )
            if answer == NO:
                return orbital, tuple(steps)
            used += 150 + 120 * len(weights)
            require_memory(used, "this proof")
            if self.orbital != orbital:
                steps, used = [], 0


class SetCoverSearch:
    """A search for a cover by at most ``size`` sets, through the cases from the last one."""

    def __init__(self, system: SetSystem, size: int) -> None:
        rows, sets = system.incidence.shape
        require_memory(
            24 * int(system.incidence.sum()) + 5 * (size + 3) * (rows + sets), "this search"
        )
        self.system, self.state = system, kernels.new_state(system.incidence, size)
        self._orbital, self._cases = system.orbital, system.cases.copy()

    def advance(self, work: int) -> int:
        """Take at least one step. After YES, ``cover`` has the sets."""
        state, system = self.state, self.system
        if self._orbital != system.orbital:
            self._orbital, self._cases, state.state[TOP] = system.orbital, system.cases.copy(), 0
        while work >= 0:
            if not state.state[TOP]:
                taken, banned = self._cases.pop()
                state.status[0], state.state[TOP] = BANNED * banned, 1
                state.status[0, taken] = TAKEN
            answer = kernels.advance(state, work)
            work -= int(state.state[WORK])
            if answer == YES or (answer == NO and not self._cases):
                return int(answer)
            system.charge(int(state.state[WORK]))
        return OPEN

    @property
    def cover(self) -> np.ndarray:
        return np.flatnonzero(self.state.status[self.state.state[TOP] - 1] == TAKEN)
