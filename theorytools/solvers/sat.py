"""CaDiCaL, run in slices so that it obeys deadlines and Ctrl-C."""

import tempfile
import warnings
from array import array
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice
from typing import Any, Self

from pysat.solvers import Cadical195

from ..core.run import Run, Stop
from ..encodings.formula import Formula
from ..encodings.lrat import Step, write_lrat
from .proof_tracing import TracingUnavailable, start_tracing
from .turns import Turns

CONFLICTS_PER_TURN = 2000
"""In ``solve_in_turns``. Each turn restarts the search, so it may not be much shorter."""

CLAUSES_PER_TICK = 20_000
"""Handing over this many clauses takes some tens of milliseconds."""


class Solver:
    """An incremental solver for a formula, which may grow between calls. Use it in a ``with``.

    PySAT's own handler for Ctrl-C leaves the signal blocked and the solver broken. It installs
    that handler only on the main thread, so each slice runs on another.

    With ``expect_model`` it stays in CaDiCaL's stable mode, which suits satisfiable formulas.
    """

    def __init__(self, formula: Formula, expect_model: bool = False) -> None:
        self.formula = formula
        self._solver = Cadical195()
        if expect_model:
            self._solver.configure({"stabilizeonly": 1})
        self._thread = ThreadPoolExecutor(1)
        self._given = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._thread.shutdown()
        self._solver.delete()

    def solve(self, run: Run[Any], assumptions: Iterable[int] = ()) -> frozenset[int] | None:
        """The true literals of a model, or None if there is no model under the assumptions."""
        return self.model() if self.attempt(run, assumptions) else None

    def attempt(
        self, run: Run[Any], assumptions: Iterable[int] = (), conflicts: int | None = None
    ) -> bool | None:
        """Whether there is a model; None only if so many ``conflicts`` did not tell."""
        self._hand_over(run)
        assumed, spent = [int(literal) for literal in assumptions], 0
        # The model depends on where the slices end, so their length must not depend on the clock.
        # Each one restarts the search, so a very short one would make no headway.
        length = max(300, min(4000, 2 * 10**8 // len(self.formula.clauses)))
        while conflicts is None or spent < conflicts:
            budget = length if conflicts is None else min(length, conflicts - spent)
            self._solver.conf_budget(budget)
            answer = self._thread.submit(self._solver.solve_limited, assumed).result()
            if answer is not None:
                return bool(answer)
            spent += budget
            run.tick()
        return None

    def solve_in_turns(self, run: Run[Any]) -> Turns[frozenset[int] | None]:
        """``solve``, as a search that shares its thread with others."""
        while True:
            given, before = self._given, self._solver.accum_stats()
            answer = self.attempt(run, conflicts=CONFLICTS_PER_TURN)
            if answer is False:
                return None
            after = self._solver.accum_stats()
            conflicts, propagations = (after[k] - before[k] for k in ("conflicts", "propagations"))
            # A new clause takes some 3 microseconds to build and to hand over.
            building = 3 * (self._given - given) + self.formula.variables // 4
            yield building + 20 * conflicts + propagations // 8
            if answer and self._given == len(self.formula.clauses):  # else it grew meanwhile
                return self.model()

    def _hand_over(self, run: Run[Any]) -> None:
        clauses = self.formula.clauses
        while self._given < len(clauses):
            run.tick()
            for clause in clauses[self._given : self._given + CLAUSES_PER_TICK]:
                self._solver.add_clause(clause)
            self._given = min(len(clauses), self._given + CLAUSES_PER_TICK)

    def learn(self, clause: list[int]) -> None:
        """Use a clause that follows from the formula, which is left as it is."""
        self._solver.add_clause(clause)

    def forced(self, run: Run[Any], literal: int) -> int:
        """How many literals unit propagation gives from this one."""
        self._hand_over(run)
        return len(self._thread.submit(self._solver.propagate, [literal]).result()[1])

    def model(self) -> frozenset[int]:
        """The model just found. A variable that is in no clause is false."""
        known = self._solver.get_model()
        return frozenset([*known, *range(-self.formula.variables, -len(known))])


class ProvingSolver(Solver):
    """A solver that writes a proof, for a formula that does not grow."""

    def __init__(self, formula: Formula) -> None:
        super().__init__(formula)
        self._file, self._flush = start_tracing(self._solver)

    def __exit__(self, *exception: object) -> None:
        self._thread.shutdown()  # a slice may still be writing
        self._flush()
        super().__exit__(*exception)

    def proof(self, run: Run[Any]) -> str:
        """After a refutation without assumptions, its LRAT proof."""
        self._flush()
        self._file.seek(0)
        steps: dict[int, Step] = {}
        for line in self._file:
            run.tick()
            if b"d" in line or not line.endswith(b"\n"):  # a deletion, or a line cut short
                continue
            numbers = array("q", map(int, line.split()))
            end = numbers.index(0)
            steps[numbers[0]] = Step(numbers[1:end], numbers[end + 1 : -1])
            if end == 1:
                # CaDiCaL simplifies clauses as it receives them, and numbers all from one counter.
                # So the formula's clauses have the first numbers that no step has.
                unused = (number for number in count(1) if number not in steps)
                return write_lrat(list(islice(unused, len(self.formula.clauses))), steps, run.tick)
        # The empty clause is missing, and CaDiCaL does not report a write that failed.
        raise OSError(
            f"the SAT solver could not write all of its proof in {tempfile.gettempdir()}; "
            "make room there, or set TMPDIR to another folder"
        )


def refutation(run: Run[Any], formula: Formula) -> str | None:
    """An LRAT proof that the formula has no model, or None if it has one."""
    with proving_solver(formula) as solver:
        return None if solver.attempt(run) else solver.proof(run)


def proving_solver(formula: Formula) -> ProvingSolver:
    """A solver that writes a proof.

    If PySAT cannot write proofs, this warns and stops the run, as the deadline would: the bounds
    that were reported stand, without a proof.
    """
    try:
        return ProvingSolver(formula)
    except TracingUnavailable as error:
        warnings.warn(
            f"the answer comes without its SAT proof, which this release of python-sat cannot "
            f"write ({error}); install python-sat==1.9.dev27, or upgrade theorytools",
            stacklevel=2,
        )
        raise Stop from None
