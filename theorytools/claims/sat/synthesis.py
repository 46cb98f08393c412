"""Searching for a class with a SAT solver, by counterexample-guided refinement (CEGAR).

The formula of ``conditions`` has every class that is sought among its models. Each model is
evaluated by the ordinary searches. One that is not an example is excluded by a clause, and the
solver goes on, so a quantity needs no encoding to take part. Once there is no model, each class
has been evaluated or ruled out.
"""

from __future__ import annotations

import math
from collections.abc import Collection
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ...core.errors import TooLarge, brief
from ...core.run import Run, Stop
from ...encodings.formula import Formula
from ...encodings.invariant_shapes import Move
from ..language.evaluation import Scope
from ..search.cases import CaseEvaluator
from ..search.cube_workers import CubeWorkers
from ..search.query import Query, Stage
from ..search.totals import RunningTotals, to_beat
from ..search.verdicts import Members, StageProof, TableProof
from ..wording import counted, stage_text
from . import invariant_search
from .conditions import (
    MAX_AUTOMATIC_POOL,
    MAX_COMBINATIONS,
    MAX_POOL,
    Conditions,
    fits,
    preserves,
    share_points,
)

if TYPE_CHECKING:
    from ...solvers.sat import Solver

MODELS_WITHOUT_TIMEOUT = 1 << 17
"""Refinement may take a model per class, so it needs an end. This is past all 4-point classes."""
CONFLICTS_WITHOUT_TIMEOUT = 50_000
"""For each of the groups of ``symmetry="auto"``, in its last round."""

# The effort spent on a smaller example, once there is one. Showing that there is none can be far
# harder than finding it was, and the verdict does not depend on it.
CONFLICTS_FOR_MINIMALITY = 30_000
MODELS_FOR_MINIMALITY = 2000


@dataclass(frozen=True)
class Synthesis:
    """How a search of one stage ended.

    ``exhausted`` says that every class of the stage was evaluated or ruled out, and ``smallest``
    that the stage has no example with fewer functions than the one found.
    """

    note: str = ""
    exhausted: bool = False
    gave_up: bool = False
    smallest: bool = False
    proof: StageProof | TableProof | None = None


class GaveUp(Exception):
    """A search reached a limit of its own."""


def require_encodable(query: Query, stage: Stage) -> None:
    if not stage or query.dependent:
        raise ValueError(
            "a search by SAT needs tt.spaces.classes or subclasses, and no range that depends on "
            "the class; leave method= and symmetry= out"
        )
    if not fits(query, stage, MAX_POOL):
        raise TooLarge(
            f"a search by SAT takes at most {MAX_POOL:,} possible functions and "
            f'{MAX_COMBINATIONS:,} choices of parameters; use fewer, or method="local"'
        )


def read_group(symmetry: Any, stage: Stage) -> list[Move]:
    """Generators of a group of permutations of the points, which go by their positions."""
    if symmetry is None:
        return []
    points = list(range(len(next(iter(stage.values())).points)))
    turn = points[1:] + points[:1]
    named = {"cyclic": [turn], "dihedral": [turn, points[::-1]]}
    named["symmetric"] = [turn, points[1::-1] + points[2:]]
    if isinstance(symmetry, str) and symmetry in named:
        return list(map(Move, named[symmetry]))
    with suppress(TypeError, ValueError):
        given = getattr(symmetry, "generators", symmetry)  # a sympy PermutationGroup
        generators = [[int(x) for x in getattr(order, "array_form", order)] for order in given]
        if generators and all(sorted(order) == points for order in generators):
            return list(map(Move, generators))
    raise ValueError(
        f"symmetry is {brief(symmetry)}; give one of {['auto', *named]}, or a list of "
        f"permutations, each a list of the images of 0 to {len(points) - 1}"
    )


def final_formula(
    run: Run[Any],
    query: Query,
    stage: Stage,
    excluded: tuple[Members, ...],
    best: Any,
    unencoded: Collection[str] = (),
) -> Formula:
    """The formula whose models are the cases still in question. A proof is about this one."""
    conditions = Conditions(run, query, stage, unencoded=unencoded)
    hit, undefined = conditions.sought(best)
    conditions.formula.add([hit] if query.optimizes else [hit, undefined])
    for members in excluded:
        conditions.exclude(members)
    return conditions.formula


def search(
    run: Run[Any],
    query: Query,
    stage: Stage,
    totals: RunningTotals,
    symmetry: Any,
    certify: bool,
    workers: CubeWorkers,
) -> Synthesis:
    from ...solvers.cubes import CubeSolver, refutation

    if symmetry is not None and not share_points(stage):
        raise ValueError("symmetry= needs spaces of classes that are all on the same points")
    if isinstance(symmetry, str) and symmetry == "auto":
        return _under_small_groups(run, query, stage, totals)
    generators = read_group(symmetry, stage)
    if not preserves(generators, stage):
        raise ValueError(
            "symmetry= must take the class of tt.spaces.subclasses to itself, but it moves a "
            "function out of it; give other permutations, or a class with all the images"
        )
    conditions, searched = Conditions(run, query, stage, generators), stage_text(stage)
    if generators:
        searched += " that have the given symmetry"
    run.status = f"searching {searched} by SAT"
    with CubeSolver(conditions.formula, workers) as solver:
        refinement = _Refinement(run, conditions, solver, totals)
        try:
            refinement.exhaust()
        except GaveUp:
            note = f"A search by SAT of {searched} gave up; give it a timeout to go on."
            if refinement.only_undefined_left:
                note += (
                    " All that was left was to rule out an undefined case, which is quicker if "
                    "the conditions that have no encoding come last."
                )
            return Synthesis(note, gave_up=True)
        if totals.hits:
            try:
                refinement.minimize_size()
            except (GaveUp, Stop, TooLarge):
                return Synthesis()
            return Synthesis(smallest=not generators)
    if generators:
        return Synthesis(f"A SAT solver went through {searched}, and no others.")
    proof = None
    if certify and (query.optimizes or not totals.troubles):
        excluded = tuple(refinement.excluded)
        with suppress(Stop):  # the answer stands without its proof
            formula = final_formula(run, query, stage, excluded, to_beat(query, totals))
            if (lines := refutation(run, formula, workers)) is None:
                raise RuntimeError(f"a bug in an encoding: {searched} were ruled out wrongly")
            proof = excluded, lines
    return Synthesis(exhausted=True, proof=proof)


def record_cases(
    run: Run[Any], evaluator: CaseEvaluator, classes: Scope, totals: RunningTotals
) -> bool:
    """Record the cases of these classes. If one is a hit, it becomes the only hit."""
    for scope in evaluator.query.scopes(classes):
        run.tick()
        outcome = evaluator.outcome(scope, totals.least)
        totals.record(outcome, scope)
        if outcome.kind == "hit":
            del totals.hits[:-1]
            return True
    return False


def _under_small_groups(
    run: Run[Any], query: Query, stage: Stage, totals: RunningTotals
) -> Synthesis:
    """Go round the groups that are still open, with more conflicts each time."""
    groups, evaluator = invariant_search.small_groups(query, stage), CaseEvaluator(query)
    searched = f"{stage_text(stage)} that one of {counted(len(groups), 'small group')} fixes"
    run.status = f"searching {searched} by SAT"
    conflicts = invariant_search.CONFLICTS_PER_GROUP
    while groups:
        if conflicts > CONFLICTS_WITHOUT_TIMEOUT and run.remaining() == math.inf:
            note = f"A search by SAT of {searched} gave up; give it a timeout to go on."
            return Synthesis(note, gave_up=True)
        for group in list(groups):
            found = invariant_search.classes_under(run, query, stage, totals, group, conflicts)
            with closing(found):
                for classes in found:
                    if classes is None:
                        break
                    if record_cases(run, evaluator, classes, totals):
                        return Synthesis()
                else:
                    groups.remove(group)
        conflicts *= 4
    return Synthesis(f"A SAT solver went through {searched}, and no others.")


class _Refinement:
    def __init__(
        self, run: Run[Any], conditions: Conditions, solver: Solver, totals: RunningTotals
    ) -> None:
        self.run, self.conditions, self.solver, self.totals = run, conditions, solver, totals
        self.query = conditions.query
        self.evaluator = CaseEvaluator(self.query)
        self.excluded: list[Members] = []
        self.only_undefined_left = False
        self.models = MODELS_WITHOUT_TIMEOUT if run.remaining() == math.inf else math.inf

    def evaluate_next(self, assumptions: list[int], conflicts: int | None = None) -> bool:
        """Evaluate the classes of one more model, if there is one."""
        self.models -= 1
        answer = self.solver.attempt(self.run, assumptions, conflicts)
        if answer is None or self.models < 0:
            raise GaveUp
        if not answer:
            return False
        members = self.conditions.members(self.solver.model())
        if record_cases(self.run, self.evaluator, self.conditions.classes(members), self.totals):
            return True
        self.conditions.exclude(members)
        self.excluded.append(members)
        return True

    def exhaust(self) -> None:
        """Go on until there is an example, or no class is left that could change the answer."""
        conditions, totals = self.conditions, self.totals
        best = to_beat(self.query, totals)
        hit, undefined = conditions.sought(best)
        while not totals.hits and self.evaluate_next([hit]):
            if (better := to_beat(self.query, totals)) != best:
                best, (hit, _) = better, conditions.sought(better)
        # One undefined case is enough to withhold a verdict, and one that meets the premise
        # to show that it is not vacuous.
        self.only_undefined_left = True
        while not (totals.hits or totals.troubles) and self.evaluate_next([undefined]):
            pass
        self.only_undefined_left = False
        if self.query.goal == "check" and not (totals.hits or totals.met):
            premise = conditions.premise()
            while not (totals.hits or totals.met) and self.evaluate_next([premise]):
                pass

    def minimize_size(self) -> None:
        """Ask for fewer functions in all, until there is no such hit."""
        conditions, gates = self.conditions, self.conditions.gates
        hit, _ = conditions.sought()
        first, *others = conditions.unknowns.values()
        self.models = MODELS_FOR_MINIMALITY
        if len(first.F.members) > MAX_AUTOMATIC_POOL:
            raise GaveUp  # counting so many functions would dwarf the rest of the formula

        def total(unknowns: list[Any], size: int) -> int:
            """The literal for "these classes have this many functions in all, or more"."""
            if len(unknowns) == 1:
                return conditions.has_size(unknowns[0], size)
            return gates.any_of(
                gates.all_of([conditions.has_size(unknowns[0], k), total(unknowns[1:], size - k)])
                for k in range(1, size + 1)
            )

        while True:
            size = sum(len(self.totals.hits[0][name]) for name in conditions.unknowns)
            if not self.evaluate_next(
                [hit, -total([first, *others], size)], CONFLICTS_FOR_MINIMALITY
            ):
                return
