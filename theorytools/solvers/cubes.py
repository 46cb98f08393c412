"""Cube and conquer (Heule, Kullmann, Wieringa and Biere), beside a solver for the whole formula.

A cube is a conjunction of literals. A worker gets the formula and a cube, and if its conflicts run
out it names a variable to split the cube on. The solver for the whole formula goes on meanwhile,
and is told of each cube that is refuted, so a poor split costs no more than the workers' time.
"""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from itertools import chain, pairwise
from typing import Any, NamedTuple, Protocol

import numpy as np

from ..core.run import Run, Stop
from ..encodings.formula import Formula
from ..encodings.lrat import Cube, joined
from .sat import ProvingSolver, Solver, proving_solver

SLICE = 3000
"""The conflicts between two visits to the workers."""
FIRST_CONFLICTS = 2000
GROWTH = 1.5
"""A cube of k literals gets ``FIRST_CONFLICTS * GROWTH**k``. So the first splits come soon, and a
formula that splits do not help is not cut into ever more parts."""
CANDIDATES = 100
"""So many variables are tried for a split."""


class Workers(Protocol):
    """``patience`` is the conflicts before they join, and ``window`` the cubes to give at once."""

    patience: float
    window: int

    def submit(self, task: Callable[..., Any], *arguments: Any) -> Future[Any] | None: ...
    def abandon(self, futures: Iterable[Future[Any]]) -> None: ...
    def saved(self, key: str) -> list[Cube]: ...
    def save(self, key: str, refuted: Sequence[Cube]) -> None: ...


class _Packed(NamedTuple):
    """A formula for a worker. Each clause ends with 0."""

    variables: int
    clauses: int
    literals: bytes

    @classmethod
    def of(cls, formula: Formula) -> _Packed:
        ended = chain.from_iterable((*clause, 0) for clause in formula.clauses)
        return cls(formula.variables, len(formula.clauses), np.fromiter(ended, "<i4").tobytes())


class _Answer(NamedTuple):
    """A model, a variable to split on, or a refutation. Its proof is empty unless asked for."""

    model: frozenset[int] | None = None
    split: int | None = None
    proof: str | None = None


def _solve(packed: _Packed, cube: Cube, conflicts: int, prove: bool, seconds: float) -> _Answer:
    """In a worker. The literals of the cube are the formula's last clauses."""
    formula, literals = Formula(), np.frombuffer(packed.literals, "<i4")
    ends, listed = np.flatnonzero(literals == 0), literals.tolist()
    formula.variables = packed.variables
    formula.clauses = [listed[a + 1 : b] for a, b in pairwise([-1, *ends.tolist()])]
    formula.clauses += [[literal] for literal in cube]
    run = Run[Any]("cube", seconds)
    run.parent, run.started = None, np.inf  # progress is shown by the run that asked
    try:
        with (ProvingSolver if prove else Solver)(formula) as solver:
            answer = solver.attempt(run, (), conflicts)
            if answer:
                return _Answer(model=solver.model())
            if answer is False:
                return _Answer(proof=solver.proof(run) if isinstance(solver, ProvingSolver) else "")
        # The variables of many short clauses are tried, for the one that forces most both ways.
        lengths = np.diff(ends, prepend=-1)
        weights = np.bincount(abs(literals), np.repeat(1.0 / lengths**2, lengths))
        fixed = {0, *map(abs, cube)}
        likely = [x for x in np.argsort(-weights).tolist() if x not in fixed][:CANDIDATES]
        with Solver(formula) as solver:
            scores = {x: solver.forced(run, x) * solver.forced(run, -x) for x in likely}
        return _Answer(split=max(scores, key=scores.__getitem__, default=None))
    except Stop:
        return _Answer()


class _Cubes:
    """The cubes of one question. Those refuted, waiting and at the workers cover all cases."""

    def __init__(self, workers: Workers, assumed: Cube, prove: bool) -> None:
        self.workers, self.assumed, self.prove = workers, assumed, prove
        self.waiting: list[Cube] = [()]
        self.refuted: dict[Cube, str] = {}
        self.away: dict[Future[_Answer], tuple[Cube, _Packed]] = {}

    def resume(self, refuted: Sequence[Cube]) -> None:
        self.refuted = dict.fromkeys(refuted, "")
        splits = {cube[:k]: abs(cube[k]) for cube in refuted for k in range(len(cube))}
        halves = [(), *((*cube, sign * x) for cube, x in splits.items() for sign in (1, -1))]
        self.waiting = [cube for cube in halves if cube not in splits and cube not in self.refuted]

    def exchange(self, run: Run[Any], packed: _Packed) -> Iterator[tuple[Cube, _Answer]]:
        """The answers that have come. The workers then get more cubes."""
        for future in [future for future in self.away if future.done()]:
            cube, sent = self.away.pop(future)
            answer = _Answer() if future.cancelled() else future.result()
            if answer.proof is not None:
                self.refuted[cube] = answer.proof  # it holds however the formula grows
            elif answer.split is not None:
                self.waiting += [(*cube, answer.split), (*cube, -answer.split)]
            else:
                self.waiting.append(cube)
            if answer.model is None or sent is packed:
                yield cube, answer
        while self.waiting and len(self.away) < self.workers.window:
            cube = self.waiting[-1]
            conflicts = int(FIRST_CONFLICTS * GROWTH ** len(cube))
            task = packed, self.assumed + cube, conflicts, self.prove, run.remaining()
            if (sent_off := self.workers.submit(_solve, *task)) is None:
                return
            self.away[sent_off] = self.waiting.pop(), packed

    def close(self) -> None:
        self.workers.abandon(self.away)


class CubeSolver(Solver):
    """A ``Solver`` that calls in the workers when one question has taken many conflicts."""

    def __init__(self, formula: Formula, workers: Workers) -> None:
        super().__init__(formula)
        self.workers = workers
        self._assumed: Cube = ()
        self._spent, self._key = 0, ""
        self._cubes: _Cubes | None = None
        self._packed: _Packed | None = None
        self._model: frozenset[int] | None = None

    def __exit__(self, *exception: object) -> None:
        self._forget()
        super().__exit__(*exception)

    def _forget(self) -> None:
        if self._cubes is not None:
            self._cubes.close()
        self._cubes, self._packed, self._spent = None, None, 0

    def attempt(
        self, run: Run[Any], assumptions: Iterable[int] = (), conflicts: int | None = None
    ) -> bool | None:
        if (assumed := tuple(assumptions)) != self._assumed:
            self._forget()
        self._assumed, self._model, spent = assumed, None, 0
        while conflicts is None or spent < conflicts:
            budget = SLICE if conflicts is None else min(SLICE, conflicts - spent)
            if (answer := super().attempt(run, assumed, budget)) is not None:
                return answer
            spent, self._spent = spent + budget, self._spent + budget
            if self._spent >= self.workers.patience and self._visit(run):
                return True
        return None

    def _visit(self, run: Run[Any]) -> bool:
        """Whether a worker has found a model."""
        if self._packed is None or self._packed.clauses < len(self.formula.clauses):
            self._packed = _Packed.of(self.formula)
            asked = repr(self._assumed).encode() + self._packed.literals
            self._key = hashlib.sha256(asked).hexdigest()
        if self._cubes is None:
            self._cubes = _Cubes(self.workers, self._assumed, prove=False)
            self._cubes.resume(self.workers.saved(self._key))
            for cube in self._cubes.refuted:
                self.learn([-literal for literal in self._assumed + cube])
        for cube, answer in self._cubes.exchange(run, self._packed):
            if answer.proof is not None:
                self.learn([-literal for literal in self._assumed + cube])
                self.workers.save(self._key, list(self._cubes.refuted))
            self._model = self._model or answer.model
        return self._model is not None

    def model(self) -> frozenset[int]:
        return self._model or super().model()


def refutation(run: Run[Any], formula: Formula, workers: Workers) -> str | None:
    """As ``sat.refutation``. The proof is the cubes', if they are all refuted first."""
    cubes, packed, spent = _Cubes(workers, (), prove=True), None, 0
    try:
        with proving_solver(formula) as solver:
            while (answer := solver.attempt(run, (), SLICE)) is None:
                if (spent := spent + SLICE) < workers.patience:
                    continue
                packed = packed or _Packed.of(formula)
                if any(found.model for _, found in cubes.exchange(run, packed)):
                    return None
                if not (cubes.waiting or cubes.away):
                    return joined(len(formula.clauses), cubes.refuted, run.tick)
            return None if answer else solver.proof(run)
    finally:
        cubes.close()
