"""CaDiCaL, run in slices so that it obeys deadlines and Ctrl-C."""

import tempfile
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Self

import pysolvers
from pysat.solvers import Cadical195
from pysat.solvers import Solver as AnySolver

from ..core.run import Run
from ..encodings.formula import Formula

CLAUSES_PER_TICK = 20_000
PROOF_BYTES_PER_TICK = 1 << 19


class _Cadical(Cadical195):
    """PySAT closes a proof's file but not the C stream that writes to it.

    What is left in the stream would be written at exit, into whichever file has that number then.
    """

    def flush(self) -> None:
        if self.cadical and self.prfp:
            pysolvers.flushpr(self.prfp)

    def delete(self) -> None:
        self.flush()
        super().delete()

    def proof_steps(self) -> Iterator[list[str]]:
        """The lines of ``get_proof``, a block at a time. In the file, a zero byte ends a step."""
        self.flush()
        self.prfile.seek(0)
        rest = b""
        while block := self.prfile.read(PROOF_BYTES_PER_TICK):
            steps, end, rest = (rest + block).rpartition(b"\0")
            if end:
                yield AnySolver._proof_bin2text(steps + end)


class Solver:
    """An incremental solver for a formula, which may grow between calls. Use it in a ``with``.

    PySAT's own handler for Ctrl-C leaves the signal blocked and the solver broken. It installs
    that handler only on the main thread, so each slice runs on another.
    """

    def __init__(self, formula: Formula, with_proof: bool = False) -> None:
        self.formula = formula
        self._solver = _Cadical(with_proof=with_proof)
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
        clauses = self.formula.clauses
        while self._given < len(clauses):
            run.tick()
            for clause in clauses[self._given : self._given + CLAUSES_PER_TICK]:
                self._solver.add_clause(clause)
            self._given = min(len(clauses), self._given + CLAUSES_PER_TICK)
        assumed, spent = [int(literal) for literal in assumptions], 0
        # The model depends on where the slices end, so their length must not depend on the clock.
        # Each one restarts the search, so a very short one would make no headway.
        length = max(300, min(4000, 2 * 10**8 // len(clauses)))
        while conflicts is None or spent < conflicts:
            budget = length if conflicts is None else min(length, conflicts - spent)
            self._solver.conf_budget(budget)
            answer = self._thread.submit(self._solver.solve_limited, assumed).result()
            if answer is not None:
                return bool(answer)
            spent += budget
            run.tick()
        return None

    def model(self) -> frozenset[int]:
        """The model just found. A variable that is in no clause is false."""
        known = self._solver.get_model()
        return frozenset([*known, *range(-self.formula.variables, -len(known))])

    def proof(self, run: Run[Any]) -> str:
        """After a refutation without assumptions, its DRAT proof."""
        parts, complete = [], False
        for steps in self._solver.proof_steps():
            run.tick()
            parts.append("\n".join(steps))
            complete = complete or "0" in steps
        if not complete:  # CaDiCaL does not report a write that failed
            raise OSError(
                f"the SAT solver could not write all of its proof in {tempfile.gettempdir()}; "
                "make room there, or set TMPDIR to another folder"
            )
        return "\n".join([*parts, "0"])


def refutation(run: Run[Any], formula: Formula) -> str | None:
    """A DRAT proof that the formula has no model, or None if it has one."""
    with Solver(formula, with_proof=True) as solver:
        return None if solver.attempt(run) else solver.proof(run)
