"""The value of a protocol for deterministic learners, and both strategies, from the kernel."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from time import monotonic
from typing import Any

import numpy as np

from ...core.batch import ClassBatch
from ...core.config import require_memory
from ...core.errors import TooLarge
from ...core.run import Run
from ...core.trampoline import Steps, trampoline
from ...model.protocols import Next, ProtocolAdversary, ProtocolLearner, Setting
from ...runtime.memo import grown, new_table
from ...runtime.status import OPEN
from . import kernels
from .game import STAY, Game, LearnerBuilder, Scores, Stage, is_over
from .kernels import HUGE, NO_HORIZON, Rules

FIRST_BUDGET = 1 << 18
FIRST_LEVELS = 16

Question = tuple[Stage, bytes]
"""A stage, and each function's total less the need. The adversary wins if one ends at 0 or more.

Only the functions in play are listed, so that a strategy's many late questions are short."""

QUESTION_BYTES = 200


def _question(stage: Stage, totals: np.ndarray) -> Question:
    playing = (totals > -HUGE).nonzero()[0]
    return stage, playing.tobytes() + totals[playing].tobytes()


def kernel_rules(scores: Scores, setting: Setting, costly_rounds: list[int]) -> Rules:
    rounds = costly_rounds[-1] + 1 if setting.rounds is None else setting.rounds
    spread = max(scores.most, 0) - min(scores.least, 0)
    if (max(rounds, costly_rounds[-1]) + 1) * max(spread, 1) >= HUGE // 4:
        raise TooLarge(
            f"a total may be over 2^59 times the losses' common divisor, {scores.unit}; "
            "round the losses, or give fewer rounds"
        )
    shape = len(scores.gains), len(scores.own), max(map(len, scores.gains))
    require_memory(8 * math.prod(shape), "the table of this protocol")
    gain, span = np.full(shape, -HUGE), np.zeros((*shape[:2], 2), np.int64)
    for a, action in enumerate(scores.gains):
        for signal, fitting in enumerate(action):
            for label, growth in fitting.items():
                gain[a, label, signal] = growth
                span[a, label] = span[a, label, 0] if span[a, label, 1] else signal, signal + 1
    # If the feedback settles the loss, all totals stay equal, and a position is just a subclass.
    settles = all(len(set(g.values())) <= 1 for action in scores.gains for g in action)
    bits = 1 if settles else (rounds * spread + 1).bit_length()
    skips = setting.adaptive and setting.realizable and scores.least >= 0
    flags = setting.adaptive, setting.announced, skips
    return Rules(gain, span, np.array(costly_rounds), scores.least, scores.most, bits, *flags)


def search(run: Run[Any], game: Game) -> None:
    solver = _Solver(run, game)
    lower, upper = game.bounds
    stage = best_stage = game.stage
    next_report = -math.inf if run.deadline < math.inf else math.inf
    while lower < upper:
        # A step of one round's loss keeps the questions easy, and halving ends them.
        need = lower + max(1, min(game.scores.most, (upper - lower) // 2))
        if run.target is not None:
            need = math.ceil(run.target / game.scores.unit)
        elif game.setting.announced:
            need = lower + 1  # so a sequence that has failed need not be asked again
        if game.setting.announced:
            bound, stage = solver.some_sequence(need)
        else:
            bound = solver.ask(stage, solver.start(stage, need)) + need
        if bound < need:
            upper = bound
            run.bound_above(game.value(upper))
        else:
            lower, best_stage = bound, stage
        # A lower bound comes with its adversary. Those before the last matter only on a timeout,
        # and get at most a third of the time.
        due = lower == upper or run.target is not None or monotonic() >= next_report
        if due and game.value(lower) > run.lower:
            started = monotonic()
            run.bound_below(game.value(lower), solver.adversary(best_stage, lower))
            next_report = monotonic() + 2 * (monotonic() - started)
    if run.certify:
        run.proof = solver.learner(upper + 1)


class _Solver:
    def __init__(self, run: Run[Any], game: Game) -> None:
        self.run, self.game = run, game
        self.rules = kernel_rules(game.scores, game.setting, game.costly_rounds)
        self.questions = 0
        self.rounds = game.setting.rounds or 0
        if game.setting.announced and max(len(game.codes), 2) ** min(self.rounds, 64) >= HUGE // 2:
            raise TooLarge("there are over 2^60 sequences to announce; give fewer rounds")
        self.stack = self._new_stack(FIRST_LEVELS)
        self.memo = new_table(256, len(self.stack.key))
        # No earlier sequence has a function that can be played on it.
        self.announced = game.first_announcement() if game.setting.announced else ()

    def _new_stack(self, levels: int) -> kernels.Stack:
        columns, size = self.game.codes.shape
        level_bytes = 12 * size + 8 * (columns + sum(self.rules.gain.shape) + kernels.FIELDS)
        require_memory(levels * level_bytes, f"a search that is {levels} rounds deep")
        stack: kernels.Stack = kernels.new_stack(self.rules, levels, size, columns, self.rounds)
        return stack

    def _require_room(self, size: int, what: str) -> None:
        """A strategy of this size is held beside the memo, the stack and the game's table."""
        held = self.memo, self.game.codes, *self.stack
        require_memory(size + sum(part.nbytes for part in held), what)

    def _totals(self, question: Question) -> np.ndarray:
        totals = np.full(len(self.game.F), -HUGE)
        playing, listed = np.frombuffer(question[1], np.int64).reshape(2, -1)
        totals[playing] = listed
        return totals

    def start(self, stage: Stage, need: int) -> np.ndarray:
        return np.where(self.game.targets(stage), -need, -HUGE)

    def ask(
        self, stage: Stage, totals: np.ndarray, needs_point: bool = False, announcing: bool = False
    ) -> int:
        """A lower bound that is 0 or more, or else an upper bound, on the value of these totals."""
        if isinstance(stage, tuple):
            left = len(stage)
            self.stack.order[1 : left + 1] = stage[::-1]
        else:
            left = NO_HORIZON if stage is None else stage
        top = int(kernels.begin(self.stack, totals, left, 0))
        self.stack.cursor[kernels.NEEDS_POINT] = needs_point
        self.stack.cursor[kernels.ANNOUNCING] = announcing
        self._finish()
        return top + int(self.stack.cursor[kernels.VALUE])

    def _finish(self) -> None:
        self.questions += 1
        if not self.questions % 16:  # many short questions fill the memo too
            self.memo = grown(self.memo)
        for budget in self.run.budgets(FIRST_BUDGET):
            answer = kernels.advance(self.game.codes, self.rules, self.stack, self.memo, budget)
            if answer == kernels.DEEPER:
                deeper = self._new_stack(4 * len(self.stack.frames))
                for old, new in zip(self.stack, deeper):
                    new[: len(old)] = old
                self.stack = deeper
            elif answer == OPEN:
                self.memo = grown(self.memo)
            else:
                return

    def some_sequence(self, need: int) -> tuple[int, tuple[int, ...]]:
        """The first sequence, from the last one found on, that reaches the need, and its bound."""
        totals = self.start(self.announced, need)
        bound = self.ask(self.announced, totals, announcing=True) + need
        self.announced = tuple(self.stack.order[:0:-1].tolist())
        return bound, self.announced

    def _children(
        self, totals: np.ndarray, column: int, action: int
    ) -> Iterator[tuple[int, np.ndarray]]:
        """Each signal that some function in play fits, and the totals after it."""
        labels = self.game.codes[column]
        gains = self.rules.gain[action][labels].T
        fits = (gains > -HUGE) & (labels >= 0) & (totals > -HUGE)
        for signal in np.flatnonzero(fits.any(axis=1)).tolist():
            yield signal, np.where(fits[signal], totals + gains[signal], -HUGE)

    def adversary(self, first: Stage, need: int) -> ProtocolAdversary | None:
        """One that forces a total of ``need``, which the game must reach."""
        if not self.run.wants_witness:
            return None
        game, states, size = self.game, [], 0

        def build(question: Question) -> Steps:
            nonlocal size
            self.run.tick()
            size += len(question[1]) + QUESTION_BYTES * (1 + len(game.table.actions))
            self._require_room(size, "this adversary")
            stage, totals = question[0], self._totals(question)
            self.ask(stage, totals, needs_point=True)
            column = int(self.stack.frames[0, kernels.POINT])
            if column < 0:  # the need is met whatever happens
                return None
            replies, later = {}, game.moves(stage)[1]
            for a, action in enumerate(game.table.actions):
                children = sorted(self._children(totals, column, a), key=lambda c: -c[1].max())
                signal, child = next(
                    (signal, child)
                    for signal, child in children
                    if not _stalls(stage, totals, child) and self.ask(later, child) >= 0
                )
                replies[action] = game.feedback[a][signal], (yield _question(later, child))
            states.append((game.shown(stage, column), replies))
            return len(states) - 1

        trampoline(build, _question(first, self.start(first, need)))
        return ProtocolAdversary(tuple(states), game.announcement(first))

    def learner(self, need: int) -> ProtocolLearner:
        """One that keeps the total below ``need``, which the game must not reach."""
        game, builder = self.game, LearnerBuilder(self.game)
        known: dict[Question, Next] = {}

        def is_safe(stage: Stage, totals: np.ndarray) -> bool:
            return _question(stage, totals) in known or self.ask(stage, totals) < 0

        def build(question: Question) -> Steps:
            if is_over(question[0]) or question in known:
                return known.get(question)
            stage, totals = question[0], self._totals(question)
            (columns, later), plays = game.moves(stage), {}
            for column in columns:
                self.run.tick()
                if choice := self._safe_action(totals, column, partial(is_safe, later)):
                    a, children = choice
                    following: dict[int, Next] = {}
                    for signal, child in children:
                        # It may forget a round that cost nothing, which saves most states.
                        free = game.skips and not (child > totals).any()
                        following[signal] = STAY if free else (yield _question(later, child))
                    plays[column] = {a: (1, following)}
            builder.size += len(question[1]) + QUESTION_BYTES
            self._require_room(builder.size, "this learner")
            known[question] = builder.add(plays)
            return known[question]

        return builder.learner(
            lambda stage: trampoline(build, _question(stage, self.start(stage, need)), False)
        )

    def _safe_action(
        self, totals: np.ndarray, column: int, is_safe: Callable[[np.ndarray], bool]
    ) -> tuple[int, list[tuple[int, np.ndarray]]] | None:
        """An action that keeps the need out of reach, and its children. None: no target."""
        options = []
        for a in range(len(self.rules.gain)):
            children = list(self._children(totals, column, a))
            if not children:
                return None
            raised = sum(np.count_nonzero(child > totals) for _, child in children)
            if self.game.skips and not raised:
                return a, children
            options.append((raised, a, children))
        for _, a, children in sorted(options):
            costly = (c for _, c in children if not self.game.skips or (c > totals).any())
            if all(map(is_safe, costly)):
                return a, children
        raise RuntimeError(f"a bug in {self.run.name}: its upper bound is false")


def _stalls(stage: Stage, totals: np.ndarray, child: np.ndarray) -> bool:
    return stage is None and np.array_equal(totals, child)


def batch_values(batch: ClassBatch, scores: Scores, setting: Setting) -> np.ndarray | None:
    """Whole values for adaptive points, where no class can be a special case."""
    partial = batch.codes.size > 0 and batch.codes.min() < 0
    endless = scores.endless(range(len(scores.own))) is not None
    if (
        setting.randomized
        or not (setting.adaptive and batch.codes.size and all(scores.own))
        or scores.unit.denominator > 1
        or (partial and not (setting.realizable and scores.least == 0))
        or (setting.rounds is None and (endless or scores.least < 0))
    ):
        return None
    size, rounds = int(np.diff(batch.starts).max()), setting.rounds
    costly = [rounds or 0] * (size + 1) if endless else scores.costly_rounds(size)
    rules = kernel_rules(scores, setting, costly)
    left = NO_HORIZON if rounds is None else rounds
    values, hard = kernels.small_values(batch.codes.astype(np.int32), batch.starts, rules, left)
    if (int(abs(values).max()) + 1) * scores.unit >= HUGE:
        return None
    return np.ma.masked_array(values * int(scores.unit), hard != 0)
