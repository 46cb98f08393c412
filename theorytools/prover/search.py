"""The search for a proof: limited discrepancy search over the checker's rules.

The moves for a goal come in order of promise, and one that leaves a goal which is false at a sample
point is dropped. A pass may try the kth remaining move at the price of k - 1 discrepancies.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ..checkers.inequalities.expressions import OPPOSITE, free
from ..checkers.inequalities.reading import NeedsLemma
from ..checkers.inequalities.steps import RULES, Goal, ProofStep
from ..core.errors import CertificateError, TooLarge, Undecided
from ..core.run import Run
from . import moves
from .calculus import by_calculus
from .combinations import find_combination
from .moves import DISCRETE, Move, all_atoms, sampled
from .sampling import violates

FAILURES = (CertificateError, TooLarge, Undecided, ZeroDivisionError)

MOST_DISCREPANCIES = 3
MAX_DEPTH = 12  # of the moves that are a choice
EFFORT = 160
"""What one pass may spend, so that a search ends even if it has no timeout.

Weighing a move costs 1, and more for a long difference.
"""


class Search:
    """What is proved or given up is remembered from one pass to the next."""

    def __init__(self, run: Run[Any]) -> None:
        self.run = run
        self.obstacle = ""
        self.effort_left = 0
        self._proved: dict[Goal, ProofStep] = {}
        self._failed: dict[Goal, int] = {}
        self._moves: dict[Goal, tuple[list[Move], Iterator[Move]]] = {}
        self._inductions: list[str] = []

    def is_contradictory(self, absurd: Goal) -> bool:
        """Whether the premises plainly contradict each other, given a goal that is never true."""
        with suppress(*FAILURES):
            return absurd.known.is_empty or bool(find_combination(self.run, absurd, 0))
        return False

    def start(self, goal: Goal, spare: int) -> ProofStep | None:
        """A proof of a goal of the user's. ``obstacle`` is then why it cannot be read, if so."""
        self.obstacle, self.effort_left = "", EFFORT
        step = self.prove(goal, spare)
        try:
            if step is None and goal.claim[0] in OPPOSITE:
                goal.read()
        except FAILURES as error:
            if not (isinstance(error, NeedsLemma) and goal.then(*error.condition) in self._proved):
                self.obstacle = str(error)
        return step

    def prove(self, goal: Goal, spare: int, depth: int = 0) -> ProofStep | None:
        """A proof with at most ``spare`` discrepancies on each branch."""
        self.run.tick()
        if goal not in self._proved and self._failed.get(goal, -1) < spare:
            self._failed[goal] = spare  # this also ends a cycle
            with suppress(*FAILURES):
                if step := self._prove(goal, spare, depth):
                    self._proved[goal] = step
        return self._proved.get(goal)

    def _prove(self, goal: Goal, spare: int, depth: int) -> ProofStep | None:
        if goal.known.is_empty:
            return ProofStep("evident")
        if goal.claim[0] not in OPPOSITE:
            is_compound = goal.claim[0] != "not" or goal.claim[1][0] in OPPOSITE
            return self.apply(goal, Move("parts"), spare, depth) if is_compound else None
        try:
            fact = goal.read()
        except NeedsLemma as error:
            if self._is_new(goal, error):
                return self.apply(goal, Move("lemma", (error.condition,)), spare, depth)
            return None
        if goal.known.holds(*fact):
            return ProofStep("evident")
        if depth > MAX_DEPTH or self.effort_left <= 0 or self.is_false(goal):
            return None
        for price, move in enumerate(self._plausible(goal)):
            if step := self.apply(goal, move, spare - price, depth + (move.rule != "product")):
                return step
            if price == spare:
                break
        return self._combination(goal, 3 if spare > 1 else 2) if spare and depth < 3 else None

    def _is_new(self, goal: Goal, error: NeedsLemma) -> bool:
        return error.condition not in goal.premises and free(error.condition) <= goal.names

    def apply(self, goal: Goal, move: Move, spare: int, depth: int = 0) -> ProofStep | None:
        """The proof that starts with this move."""
        steps = []
        before = len(self._inductions)
        self._inductions += move.arguments[:1] if move.rule == "induction" else ()
        try:
            goals = RULES[move.rule](goal, *move.arguments)
            for below in goals:
                if move.then and below is goals[-1]:
                    step = self.apply(below, move.then, spare, depth + 1)
                else:
                    step = self.prove(below, spare, depth)
                if step is None:
                    return None
                steps.append(step)
        except FAILURES:
            return None
        finally:
            del self._inductions[before:]
        return ProofStep(move.rule, move.arguments, tuple(steps))

    def is_false(self, goal: Goal) -> bool:
        """Whether it seems false, or to have no value, at a sample point."""
        if goal.known.is_empty or goal.claim[0] not in OPPOSITE:
            return False
        try:
            t, relation = goal.read()
        except NeedsLemma as error:
            return self._is_new(goal, error) and self.is_false(goal.then(*error.condition))
        return not goal.known.holds(t, relation) and any(
            violates(value, relation) for value in sampled(goal, t.expression)
        )

    def _is_plausible(self, goal: Goal, move: Move) -> bool:
        self.run.tick()
        with suppress(*FAILURES):
            goals = RULES[move.rule](goal, *move.arguments)
            if goal not in goals and not any(map(self.is_false, reversed(goals))):
                return move.then is None or self._is_plausible(goals[-1], move.then)
        return False

    def _plausible(self, goal: Goal) -> Iterator[Move]:
        """The moves are found as they are needed, and kept for later passes."""
        if goal not in self._moves:
            self._spend(goal, 2)
            self._moves[goal] = [], self._proposals(goal)
        found, more = self._moves[goal]
        yield from list(found)
        while self.effort_left > 0 and (move := next(more, None)):
            self._spend(goal, 1)
            if move not in found and self._is_plausible(goal, move):
                found.append(move)
                yield move

    def _spend(self, goal: Goal, units: int) -> None:
        self.effort_left -= units * (1 + len(goal.read().term.parts) ** 2 // 64)

    def _combination(self, goal: Goal, rounds: int) -> ProofStep | None:
        if goal.read().relation in (">", ">=") and self.effort_left > 0:
            self._spend(goal, 20)
            if rows := find_combination(self.run, goal, rounds):
                return self.apply(goal, Move("combination", rows), 0)
        return None

    def _proposals(self, goal: Goal) -> Iterator[Move]:
        t, relation = goal.read()
        kinds = {atom.kind for atom in all_atoms(t)}
        if relation == "!=":
            yield from (Move("lemma", ((sign, *goal.claim[1:]),)) for sign in "><")
            yield from moves.by_rounding(goal)
            return
        if relation == "==":
            yield from moves.by_elimination(goal, standard=False)
            if moves.count_sums(t) == 1:
                yield from moves.by_elimination(goal, standard=True)
            yield from moves.by_signs(goal)
            yield from moves.by_terms(goal)
            if "sum" in kinds:
                yield from self._by_induction(goal)
            yield Move("parts")
            return
        yield from moves.by_factors(goal)
        if len(t.atoms) == 1:
            yield Move("real_roots")
        for rounds in (0, 1):
            if rows := find_combination(self.run, goal, rounds):
                yield Move("combination", rows)
        yield from moves.by_signs(goal)
        yield from moves.by_terms(goal)
        yield from moves.by_rounding(goal)
        if kinds.intersection(DISCRETE):
            yield from moves.by_elimination(goal, standard=False)
            yield from self._by_induction(goal)
        yield from moves.by_sides(goal)
        yield from by_calculus(goal)
        yield from moves.by_elimination(goal, standard=False)
        yield from self._by_induction(goal)
        yield from moves.by_elimination(goal, standard=True)

    def _by_induction(self, goal: Goal) -> Iterator[Move]:
        """A branch has at most one induction on each variable."""
        return (m for m in moves.by_induction(goal) if m.arguments[0] not in self._inductions)
