"""Searching for a class by SAT with the table as the unknown, and checking the proof of none.

A model whose class breaks a bound gives lemmas that exclude the reason, such as the set that it
shatters. Any other is evaluated by the ordinary searches, and is excluded if it is no example.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing, suppress
from functools import partial
from itertools import chain, islice
from typing import Any

from ...checkers.lrat import require_refutation
from ...core.errors import CertificateError, TooLarge
from ...core.function_class import FunctionClass
from ...core.result import require
from ...core.run import Run, Stop
from ...core.tree import Tree
from ...encodings.formula import Formula
from ...encodings.unknown_table import ChosenTable, Lemma
from ..language.evaluation import Scope
from ..search.cases import CaseEvaluator
from ..search.cube_workers import CubeWorkers
from ..search.query import Query, Stage
from ..search.shrinking import shrink
from ..search.totals import RunningTotals, to_beat
from ..search.verdicts import BoxProof, TableProof
from ..spaces.kinds import ClassSpace
from ..wording import stage_text
from .boxes import OPEN, Box, Boxes
from .comparisons import is_monotone
from .conditions import fits
from .invariant_search import MODEL_COST, briefly
from .synthesis import (
    CONFLICTS_FOR_MINIMALITY,
    MODELS_WITHOUT_TIMEOUT,
    GaveUp,
    Synthesis,
    record_cases,
)
from .table_annealing import Goal, goal_of, suggestions
from .table_encodings import class_of
from .table_formulas import MAX_ROWS, Attempt, TableFormula, attempts, least_rows
from .tree_encodings import tree_of, unknown_tree

TURN = 3000
"""The conflicts that one box gets before the next has its turn."""
CONFLICTS_FOR_A_GUESS = 10_000
"""For a table that can give an example or a refutation but not both, before the next is tried."""
CONFLICTS_IN_HOPE = 45_000
"""Some seconds. That finds a model where there are many; a harder formula gains by sorting."""
LEMMAS_PER_MODEL = 100
TALL = 64
"""A table of so many rows takes longer to write out than a group takes to try."""
TURNS_BEFORE_GROUPS = 10
"""Where annealing covers every bound. A group can take seconds, and is then seldom needed."""


def has_one_table(query: Query, stage: Stage) -> bool:
    """Whether the stage's only unknown is a class that may have any rows, perhaps with a tree."""
    if len(stage) != 1 or not isinstance(query.ranges[query.staged[0]], ClassSpace):
        return False
    tree = None if stage[query.staged[0]].partial else unknown_tree(query)
    return fits(query, stage, math.inf, [tree.name] if tree else [])


Case = FunctionClass | tuple[FunctionClass, Tree]
"""What a model chooses."""


def _scope(boxes: Boxes, case: Case) -> Scope:
    names = [boxes.query.staged[0], *boxes.query.dependent]
    return dict(zip(names, case if isinstance(case, tuple) else [case], strict=True))


def _exclude(built: TableFormula, case: Case) -> None:
    F, levels = (case[0], case[1].levels) if isinstance(case, tuple) else (case, ())
    built.table.exclude(F.codes.tolist(), [x for level in levels for x in level])


def _in_question(boxes: Boxes, best: Any) -> list[Box]:
    """The boxes that a proof must refute."""
    hit, undefined = boxes.sought(best)
    return boxes.listed(hit) + ([] if boxes.query.optimizes else boxes.listed(undefined))


def search(
    run: Run[Any],
    query: Query,
    stage: Stage,
    totals: RunningTotals,
    certify: bool,
    workers: CubeWorkers,
) -> Synthesis:
    run.status = f"searching {stage_text(stage)} by SAT"
    tables = _Search(Boxes(run, query, stage[query.staged[0]]), totals, workers)
    try:
        with closing(briefly(run, query, stage, totals)) as invariant:
            tables.exhaust(invariant)
    except GaveUp as error:
        return Synthesis(f"A search by SAT of {stage_text(stage)} gave up {error}.", gave_up=True)
    if totals.hits:
        try:
            tables.minimize_size()
        except (GaveUp, Stop, TooLarge):
            return Synthesis()
        return Synthesis(smallest=True)
    proof = None
    if certify and (query.optimizes or not totals.troubles):
        with suppress(Stop):  # the answer stands without its proof
            proof = tables.proof()
    return Synthesis(exhausted=True, proof=proof)


class _Search:
    def __init__(self, boxes: Boxes, totals: RunningTotals, workers: CubeWorkers) -> None:
        self.workers = workers
        self.boxes, self.totals, self.run, self.query = boxes, totals, boxes.run, boxes.query
        self.evaluator = CaseEvaluator(self.query)
        self.most = boxes.pool.sizes[-1]
        self.conflicts: float = math.inf
        self.models = MODELS_WITHOUT_TIMEOUT if self.run.remaining() == math.inf else math.inf
        self.name = self.query.staged[0]
        self.from_a_table = False  # whether the last class that was evaluated came from one
        self.cases: list[Case] = []
        self.refuted: dict[Box, BoxProof | None] = {}

    def exhaust(self, invariant: Iterator[Scope | None]) -> None:
        """Go on until there is an example, or no class is left that could change the answer."""
        boxes, totals, query = self.boxes, self.totals, self.query
        while not totals.hits:
            best = to_beat(query, totals)
            hit, undefined = boxes.sought(best)
            if not self.finds(hit, partial(self._has_beaten, best), invariant):
                break
        if not (totals.hits or totals.troubles or query.optimizes):
            self.finds(undefined, lambda: bool(totals.troubles))
        if query.goal == "check" and not (totals.hits or totals.met):
            self.finds(boxes.premise(), lambda: totals.met > 0)

    def _has_beaten(self, best: Any) -> bool:
        return bool(to_beat(self.query, self.totals) != best)

    def minimize_size(self) -> None:
        hit, _ = self.boxes.sought()
        self.conflicts = CONFLICTS_FOR_MINIMALITY
        if not self.from_a_table:
            self._cut_to_witnesses(hit)
        if not self.boxes.pool.has(self.totals.hits[0][self.name]):
            raise GaveUp("at an example on fewer points")
        while True:
            self.most = len(self.totals.hits[0][self.name]) - 1
            if not self.finds(hit, lambda: False):
                return

    def _cut_to_witnesses(self, hit: int) -> None:
        """Shrink the example. While that is enough, only the lower bounds of its box are tested."""
        hits, questions = self.totals.hits, self.boxes.questions

        def judge(box: Box, scope: Scope) -> str:
            F, lower = scope[self.name], [(questions[n], k) for n, k, _ in box if k and n >= 0]
            kept = (
                len(F) >= k if isinstance(q, str) else q.at_least(k, F, **dict(arguments))
                for (q, arguments), k in lower
            )
            return "hit" if all(kept) else "unmet"

        for box in self.boxes.listed(hit):
            monotone = OPEN not in box and all(is_monotone(questions[b.quantity]) for b in box)
            if monotone and judge(box, hits[0]) == "hit":
                shrink(self.run, self.query, cut := hits[:1], judge=partial(judge, box))
                if record_cases(
                    self.run, self.evaluator, {self.name: cut[0][self.name]}, self.totals
                ):
                    return
        shrink(self.run, self.query, hits)

    def finds(
        self, literal: int, enough: Callable[[], bool], others: Iterable[Scope | None] = ()
    ) -> bool:
        """Evaluate classes in these boxes, until one is a hit or ``enough`` says so.

        The boxes take turns, since one may be far harder than another, and after each turn the
        ``others`` have one. False means that all of the boxes were refuted.
        """
        boxes = [box for box in self.boxes.listed(literal) if box not in self.refuted]
        boxes.sort(key=lambda box: least_rows(self.boxes, box))
        goals = {box: goal_of(self.boxes, box) for box in boxes}
        if all(goal and goal.is_whole for goal in goals.values()):
            others = chain([None] * TURNS_BEFORE_GROUPS, others)
        with ExitStack() as stack:
            turns = [stack.enter_context(closing(self._classes(*pair))) for pair in goals.items()]
            while turns:
                turn = turns.pop(0)
                for F in turn:
                    if F is None:
                        turns.append(turn)
                        break
                    self.from_a_table = True
                    if self._settles(F, enough):
                        return True
                for classes in others if turn in turns else ():
                    if classes is None:
                        break
                    self.from_a_table = False
                    if self._settles(classes[self.name], enough):
                        return True
        if not all(box in self.refuted for box in boxes):
            raise GaveUp(f"at classes of more than {MAX_ROWS} functions")
        return False

    def _settles(self, F: Case, enough: Callable[[], bool]) -> bool:
        unmet = not self.totals.met
        found = (
            record_cases(self.run, self.evaluator, _scope(self.boxes, F), self.totals) or enough()
        )
        if found or (unmet and self.totals.met):
            self.cases.append(F)
        return found

    def _classes(self, box: Box, goal: Goal | None) -> Generator[Case | None, None, None]:
        """Classes to evaluate, with None at the end of each turn. It notes a refutation."""
        tables = attempts(self.boxes, box, self.most)
        if not tables:
            self.refuted[box] = None
            return
        annealed = suggestions(self.run, self.boxes.pool, goal) if goal else iter(())
        if goal and goal.goes_first:
            yield from filter(None, islice(annealed, 1))
        with closing(self._models(box, tables, not (goal and goal.is_whole))) as models:
            for case in models:
                if case is None:
                    yield from filter(None, islice(annealed, 1))
                yield case

    def _models(
        self, box: Box, tables: list[Attempt], hoping: bool
    ) -> Generator[Case | None, None, None]:
        for number, attempt in enumerate(tables):
            if attempt.height <= MAX_ROWS and (hoping or not attempt.hopeful):
                if attempt.hopeful and attempt.height >= TALL:
                    yield None
                proof = yield from self._attempt(number, attempt)
                if proof is not None and attempt.refutes:
                    self.refuted[box] = proof
                    return

    def _attempt(
        self, number: int, attempt: Attempt
    ) -> Generator[Case | None, None, BoxProof | None]:
        """Returns what made the formula unsatisfiable, or None to go on to the next attempt."""
        from ...solvers.cubes import CubeSolver
        from ...solvers.sat import Solver

        pool, built = self.boxes.pool, TableFormula(self.boxes, attempt)
        too_wide = attempt.width > len(pool.points)
        allowed = CONFLICTS_FOR_A_GUESS if too_wide or not attempt.refutes else math.inf
        if attempt.hopeful:
            allowed = CONFLICTS_IN_HOPE
        learned: list[tuple[int, Lemma]] = []
        excluded: list[Case] = []
        spent = 0
        if allowed == math.inf:
            solver: Solver = CubeSolver(built.formula, self.workers)
        else:
            solver = Solver(built.formula, expect_model=attempt.hopeful or not attempt.refutes)
        with solver:
            while spent < allowed:
                answer = solver.attempt(self.run, (), TURN)
                if answer is False:
                    return BoxProof(number, tuple(learned), tuple(excluded), "")
                if answer:
                    model = solver.model()
                    chosen = ChosenTable(built.table.read(model), model)
                    broken = [
                        (place, lemma)
                        for place, lemmas in enumerate(built.lemmas)
                        for lemma in islice(lemmas.broken(chosen), LEMMAS_PER_MODEL)
                    ]
                    for place, lemma in broken:
                        built.lemmas[place].add(lemma)
                    learned += broken
                    if not broken:
                        # A table with some bounds left out may hold a class outside the space.
                        if too_wide or len(F := class_of(pool, chosen.rows)) not in pool.sizes:
                            return None
                        nodes = [[x in model for x in row].index(True) for row in built.table.asks]
                        case: Case = (F, tree_of(nodes)) if nodes else F
                        yield case
                        if attempt.refutes and not attempt.whole:
                            return None
                        _exclude(built, case)
                        excluded.append(case)
                        self.models -= 1
                cost = MODEL_COST if answer else TURN
                spent, self.conflicts = spent + cost, self.conflicts - cost
                if self.conflicts < 0 or self.models < 0:
                    raise GaveUp("for want of a timeout; give it one to go on")
                if spent % TURN < cost:
                    yield None
        return None

    def proof(self) -> TableProof:
        from ...solvers.cubes import refutation

        parts = []
        for box in _in_question(self.boxes, to_beat(self.query, self.totals)):
            if (part := self.refuted[box]) is not None:
                lines = refutation(self.run, _final_formula(self.boxes, box, part), self.workers)
                if lines is None:
                    raise RuntimeError("a bug in an encoding: a table was ruled out wrongly")
                parts.append(BoxProof(part.attempt, part.lemmas, part.excluded, lines))
        return TableProof(tuple(self.cases), tuple(parts))


def _final_formula(boxes: Boxes, box: Box, proof: BoxProof) -> Formula:
    tables = attempts(boxes, box, boxes.pool.sizes[-1])
    require(proof.attempt in range(len(tables)), "there is no such table")
    attempt = tables[proof.attempt]
    require(attempt.refutes and attempt.height <= MAX_ROWS, "this table leaves out some classes")
    require(attempt.whole or not proof.excluded, "a class cannot be excluded from this table")
    built = TableFormula(boxes, attempt)
    try:
        for place, lemma in proof.lemmas:
            built.lemmas[place].add(lemma)
    except (ValueError, IndexError, TypeError) as error:
        raise CertificateError(f"a lemma does not follow from its bound: {error}") from None
    for case in proof.excluded:
        _exclude(built, case)
    return built.formula


def require_proof(
    run: Run[Any], query: Query, stage: Stage, proof: TableProof, totals: RunningTotals
) -> None:
    """Evaluate the classes that the proof sets aside, and check that no other is in question."""
    require(has_one_table(query, stage), "this scope has no formula")
    pool, evaluator = stage[query.staged[0]], CaseEvaluator(query)
    boxes = Boxes(run, query, pool)
    for case in (*proof.cases, *(case for part in proof.boxes for case in part.excluded)):
        F, *trees = case if isinstance(case, tuple) and case else [case]
        require(isinstance(F, FunctionClass) and pool.has(F), "an excluded class is out of scope")
        admitted = (query.ranges[n].admits(z, {"F": F}) for n, z in zip(query.dependent, trees))
        require(len(trees) == len(query.dependent) and all(admitted), "a tree is out of scope")
        record_cases(run, evaluator, _scope(boxes, case), totals)
    sought = _in_question(boxes, to_beat(query, totals))
    sought = [box for box in sought if attempts(boxes, box, pool.sizes[-1])]
    require(len(sought) == len(proof.boxes), "there is not one proof for each set of bounds")
    for box, part in zip(sought, proof.boxes):
        require_refutation(_final_formula(boxes, box, part), part.lines)


def rows_to_decide(query: Query, stage: Stage) -> float:
    """The height of the tallest table that would be searched, if each condition has an encoding."""
    pool = stage[query.staged[0]]
    boxes = Boxes(Run(), query, pool)
    heights = [1.0]
    for box in _in_question(boxes, 2 if query.optimizes else None):  # any value shows its form
        if any(bound.quantity < 0 for bound in box):
            return math.inf
        tables = attempts(boxes, box, pool.sizes[-1])
        heights.append(min((t.height for t in tables if t.refutes and t.box == box), default=1))
    return max(heights)
