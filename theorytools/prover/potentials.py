"""Checking a potential, or relaxation, at every reachable state of an online game.

Rakhlin, Shamir and Sridharan, "Relax and randomize". If at each state some play has an expected
loss of at most the fall in the potential, then summing over the rounds bounds the total loss by
the first potential less the last. The terminal condition turns that into a bound on the regret.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..claims.language import reals
from ..claims.language.binding import as_text, read_statement
from ..claims.language.evaluation import Evaluator, read_value
from ..claims.language.names import own_names
from ..claims.search.query import kind_of, subjects_of
from ..claims.search.saved_definitions import saved_definitions
from ..core.arguments import read_class, read_flag, require_total
from ..core.config import require_memory
from ..core.errors import Undecided, brief, readable
from ..core.function_class import FunctionClass
from ..core.interval import Interval
from ..core.numbers import Rational, whole_number
from ..core.problem import LearningProblem
from ..core.quantities import Quantity
from ..core.records import HasStatus, Record
from ..core.result import Result, Verifiable, require
from ..core.run import Run, Stop
from ..core.watchdog import before_deadline
from ..model.potential_games import Matrix, RealizableGame, RegretGame, State
from ..model.protocols import Play, ProtocolLearner, ProtocolTable
from .admissibility import Failure, Number, at_most, best_play, keeps_to
from .minimax_comparison import check_minimax, find_minimax

STATE_BYTES = 3000


@dataclass(frozen=True)
class InducedLearner(Record):
    """The learner that a potential induces on a problem. Its state is a number."""

    automaton: ProtocolLearner

    start = 0

    def _play(self, state: int | None) -> Play:
        if state is None:
            raise ValueError(f"the game is over after {self.automaton.rounds} rounds")
        return self.automaton.states[state][None]

    def predict(self, state: int | None) -> dict[Any, Rational]:
        return {h: chance for h, (chance, _) in self._play(state).items()}

    def update(self, state: int | None, z: Any) -> int | None:
        _, following = next(iter(self._play(state).values()))
        return following[z]


@dataclass(frozen=True)
class Violation(Record):
    """A state at which ``left <= right`` is false, or could not be decided.

    ``state`` has ``t`` and ``L`` or ``F``. ``right`` is the potential there. In the "terminal"
    condition, ``left`` is the least that it may be. In "admissibility" at ``point``, it is a cost,
    loss plus next potential, that the adversary can force; or None if that is undecided.
    """

    condition: str
    state: Mapping[str, Any]
    point: Any
    left: Any
    right: Any


@dataclass(frozen=True, repr=False, eq=False)
class PotentialCheck(HasStatus, Record, Verifiable):
    """The answer of ``check_potential``.

    Attributes
    ----------
    status
        "holds", "refuted" or "unknown".
    bound, learner
        If it holds: the first potential, and a learner whose expected total is at most that.
    minimax
        If it holds: a ``Result`` for the best total that any learner can guarantee. It states only
        the bounds that it has evidence for.
    violation
        The first state that fails, by round; or else the first that could not be decided.
    own_names
        The names in the potential and its constants that meant your own definitions.
    """

    potential: Any
    parameters: Mapping[str, Any]
    game: LearningProblem | FunctionClass
    table: ProtocolTable | None
    rounds: int
    randomized: bool
    realizable: bool
    status: str = "unknown"
    bound: Rational | Interval | None = None
    learner: InducedLearner | ProtocolLearner | None = None
    minimax: Result[Any] | None = None
    violation: Violation | None = None
    own_names: tuple[str, ...] = ()

    @property
    def example(self) -> Violation | None:
        return self.violation if self.status == "refuted" else None

    @property
    def claim(self) -> str:
        name = self.potential if isinstance(self.potential, str) else "the function"
        total = "total loss" if self.realizable else "total regret"
        bound = "" if self.bound is None else f", and the {total} is at most {self.bound}"
        return f"{name} is an admissible potential{bound}"

    @property
    def scope(self) -> str:
        given = "".join(f", {name} = {value}" for name, value in self.parameters.items())
        kind = "randomised" if self.randomized else "deterministic"
        return f"{kind} learners in {self.rounds} rounds on {brief(self.game)}{given}"

    def __repr__(self) -> str:
        return f"<PotentialCheck: {self.status}>"

    def __str__(self) -> str:
        if self.status == "holds":
            total = "total loss" if self.realizable else "total regret"
            text = f"The potential is admissible, so the {total} is at most {_short(self.bound)}."
            if (value := self.minimax) is None:
                return text
            between = f"between {_short(value.lower)} and {_short(value.upper)}"
            return f"{text} The minimax value is {_short(value.lower) if value.exact else between}."
        if (at := self.violation) is None:
            return (
                "It is unknown whether the potential is admissible: "
                "time ran out, or one of its values could not be decided."
            )
        state = ", ".join(f"{name} = {brief(value)}" for name, value in at.state.items())
        where = (
            state
            if self.table is None or at.condition == "terminal"
            else f"{state}, x = {at.point!r}"
        )
        if self.status == "unknown":
            return f"The {at.condition} condition is a tie that could not be decided at {where}."
        return (
            f"The {at.condition} condition fails at {where}: "
            f"the potential is {_short(at.right)}, but must be at least {_short(at.left)}."
        )

    def _verify(self) -> set[str]:
        with saved_definitions(None):
            return self._replay()
        return set()  # the potential has a quantity that is not declared

    def _replay(self) -> set[str]:
        """It replays the learner, with no linear program. A refutation is found again."""
        require(self.status in ("holds", "refuted", "unknown"), "the status is not a status")
        if self.status == "unknown":
            require(self.bound is None and self.learner is None, "an open question has no bound")
            return set()
        learner = self.learner
        automaton = learner.automaton if isinstance(learner, InducedLearner) else learner
        require((automaton is None) == (self.status == "refuted"), "the learner is out of place")
        again = _Check(self, automaton).run()
        require(again.status == self.status, f"the potential does not give {self.status!r}")
        require(again.learner == learner, "the learner does not follow the states of the game")
        require(_exactly(again.bound) == _exactly(self.bound), "the bound is not the potential")
        require(_exactly(again.violation) == _exactly(self.violation), "another state fails first")
        check_minimax(self)
        return {"exhaustion" if self.status == "holds" else "example"}


def _short(value: Any) -> str:
    return f"about {float(value):.6g}" if isinstance(value, Interval) else readable(value)


def _exactly(value: Any) -> Any:
    """A form that ``==`` can compare: two enclosures are never known to be equal."""
    if isinstance(value, Violation):
        return replace(value, left=_exactly(value.left), right=_exactly(value.right))
    return value.ends if isinstance(value, Interval) else value


class _Check:
    """Goes through the states by round. The plays are those of ``given``, or are searched for."""

    def __init__(self, question: PotentialCheck, given: ProtocolLearner | None = None) -> None:
        if taken := question.parameters.keys() & {"t", "n", "L", "F"}:
            raise ValueError(f"{min(taken)} is part of the state; give the constant another name")
        self.question = replace(question, bound=None, learner=None, minimax=None, violation=None)
        self.given, self.game, self.evaluator = given, _game(question), Evaluator()
        self.scope: dict[str, Any] = {"n": whole_number(question.rounds, "rounds")}
        for name, value in question.parameters.items():
            is_formula = isinstance(value, str) or hasattr(value, "free_symbols")
            self.scope[name] = self._value(value, self.scope) if is_formula else read_value(value)
        self.statement = self._read(question.potential, self._scope(0, self.game.start))
        self.undecided: Violation | None = None

    def _read(self, expression: Any, scope: Mapping[str, Any]) -> Any:
        kinds = {name: kind_of((reals.outward(value),)) for name, value in scope.items()}
        return read_statement(expression, kinds, subjects_of(kinds), self.question.own_names)

    def _value(self, expression: Any, scope: Mapping[str, Any]) -> Any:
        return self.evaluator.value(self._read(expression, scope).node, dict(scope))

    def _scope(self, t: int, state: State) -> dict[str, Any]:
        return {**self.game.names(state), "t": t, **self.scope}

    def _potential(self, t: int, state: State) -> Number:
        scope = self._scope(t, state)
        try:
            value = self.evaluator.value(self.statement.node, scope)
            if isinstance(value, bool | float | tuple | str | FunctionClass) or value is None:
                raise ValueError(f"the potential is {brief(value)}; give a finite number")
        except (ArithmeticError, ValueError) as error:
            error.add_note(f"This is at t = {t}, with {brief(self.game.names(state))}.")
            raise
        return value

    def run(self) -> PotentialCheck:
        run: Run[Any] = Run()
        question, start = self.question, self.game.start
        first = self._potential(0, start)
        layer: dict[State, Number] = {start: first}
        states: list[dict[Any, Play]] = []
        for t in range(question.rounds + 1):
            following: dict[State, Number] = {}
            numbers: dict[State, int | None] = {}
            offset = len(states) + len(layer)
            for state, potential in layer.items():
                run.tick()
                matrices = list(self.game.matrices(state)) if t < question.rounds else []
                failed = None if matrices else self._terminal(t, state, potential)
                if failed is not None:
                    return failed
                plays = {}
                for x, matrix in matrices:
                    for after in dict.fromkeys(cell.state for row in matrix for cell in row):
                        if after not in following:
                            last = t + 1 == question.rounds
                            numbers[after] = None if last else offset + len(following)
                            following[after] = self._potential(t + 1, after)
                    play = self._play(run, len(states), x, matrix, following, potential)
                    if isinstance(play, Failure):
                        return self._violated("admissibility", t, state, x, play.cost, potential)
                    if play is None:
                        self._violated("admissibility", t, state, x, None, potential, proved=False)
                    else:
                        plays[x] = self._as_play(play, matrix, numbers)
                if t < question.rounds:
                    states.append(plays)
                require_memory(STATE_BYTES * (offset + len(following)), "the states of this game")
            layer = following
        if self.undecided is not None:
            return replace(question, status="unknown", violation=self.undecided)
        starts: Any = {None: 0 if states else None}
        automaton = ProtocolLearner(self.game.table, question.rounds, starts, tuple(states))
        learner = InducedLearner(automaton) if question.table is None else automaton
        return replace(question, status="holds", bound=reals.outward(first), learner=learner)

    def _terminal(self, t: int, state: State, potential: Number) -> PotentialCheck | None:
        least = self.game.least_at_the_end(state)
        if holds := at_most(least, potential):
            return None
        failed = self._violated("terminal", t, state, None, least, potential, holds is False)
        return failed if holds is False else None

    def _play(
        self,
        run: Run[Any],
        number: int,
        x: Any,
        matrix: Matrix,
        following: Mapping[State, Number],
        potential: Number,
    ) -> Sequence[Rational] | Failure | None:
        costs = [[reals.add(cell.loss, following[cell.state]) for cell in row] for row in matrix]
        if self.given is None:
            return best_play(run, costs, potential, self.question.randomized)
        stored = self.given.states[number][x]
        play = [stored[a][0] if a in stored else 0 for a in self.game.table.actions]
        exact = all(isinstance(p, Rational) and p >= 0 for p in play)
        require(exact and sum(play) == 1, "a play is not a distribution")
        require(self.question.randomized or 1 in play, "a deterministic learner randomises")
        require(keeps_to(play, costs, potential), "a play does not keep to the potential")
        return play

    def _as_play(
        self, chances: Sequence[Rational], matrix: Matrix, numbers: Mapping[State, int | None]
    ) -> Play:
        return {
            action: (chance, {cell.feedback: numbers[cell.state] for cell in row})
            for action, chance, row in zip(self.game.table.actions, chances, matrix)
            if chance
        }

    def _violated(
        self,
        condition: str,
        t: int,
        state: State,
        x: Any,
        left: Any,
        right: Any,
        proved: bool = True,
    ) -> PotentialCheck:
        """The refutation. One that is not proved is remembered, in case no later one is."""
        names = {"t": t, **self.game.names(state)}
        violation = Violation(condition, names, x, reals.outward(left), reals.outward(right))
        if not proved and self.undecided is None:
            self.undecided = violation
        return replace(self.question, status="refuted", violation=violation)


def _game(question: PotentialCheck) -> RegretGame | RealizableGame:
    if isinstance(question.game, LearningProblem):
        require(question.table is None and not question.realizable, "a problem has no protocol")
        return RegretGame.of_problem(question.game)
    F, table = read_class(question.game), question.table
    if table is None or table.labels != F.labels:
        raise ValueError("a class needs a protocol; give protocol=, from tt.define.protocol")
    if question.realizable:
        return RealizableGame(table, F)
    require_total(F, "the agnostic game")
    return RegretGame.of_class(table, F)


def check_potential(
    potential: Any,
    game: LearningProblem | FunctionClass,
    rounds: int,
    *,
    protocol: Quantity[Any] | None = None,
    randomized: bool = True,
    realizable: bool | None = None,
    timeout: float | None = None,
    **parameters: Any,
) -> PotentialCheck:
    """Check a potential's terminal condition and its admissibility at every reachable state.

    ``potential`` is claim text, sympy or a Python function, in ``t`` (the rounds played), ``n``
    (all the rounds), and the state. On a problem, and with ``realizable=False``, the state is
    ``L``, the comparators' total losses. On a class with a ``protocol``, it is otherwise ``F``, the
    functions that still fit. Other keywords are constants: numbers, or text in ``n``.

    >>> mistakes = tt.define.protocol("mistakes", loss=lambda a, y: a != y)
    >>> print(check_potential("log2(size)", tt.classes.thresholds(7), 4, protocol=mistakes,
    ...                       randomized=False))
    The potential is admissible, so the total loss is at most 3. The minimax value is 3.
    """
    on_a_problem = isinstance(game, LearningProblem)
    if on_a_problem and (protocol is not None or realizable):
        raise ValueError("a problem has no protocol and no target; give a class for those")
    table = None if protocol is None else _table(protocol, read_class(game))
    if realizable is None:
        realizable = protocol is not None and protocol.parameters["realizable"].default
    # Text can be saved, so a sympy expression is kept as text.
    names = dict.fromkeys(["t", "n", *parameters], "value")
    potential = as_text(potential, names)
    question = PotentialCheck(
        potential,
        parameters,
        game,
        table,
        whole_number(rounds, "rounds"),
        read_flag(randomized, "randomized"),
        read_flag(realizable, "realizable"),
        own_names=own_names(potential, *parameters.values()),
    )
    run: Run[Any] = Run("check_potential", timeout)
    try:
        answer = before_deadline(run, lambda: _Check(question).run())
    except (Stop, Undecided):
        return question
    if answer.status != "holds":
        return answer
    return replace(answer, minimax=find_minimax(answer, protocol, run.remaining()))


def _table(protocol: Any, F: FunctionClass) -> ProtocolTable:
    is_protocol = isinstance(protocol, Quantity) and protocol.checker == "protocol"
    if not is_protocol:
        raise TypeError(f"protocol is {brief(protocol)}; give one from tt.define.protocol")
    if (order := protocol.parameters["order"].default) != "adaptive":
        raise ValueError(
            f"{protocol.name} has order={brief(order)}, but a potential is checked against "
            "adaptive points; declare the protocol with order='adaptive' to ask about that game"
        )
    table: ProtocolTable = protocol.parts["definition"](**protocol.bind(F))
    return table
