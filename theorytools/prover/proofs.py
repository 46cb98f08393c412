"""The answer of ``prove``, and its check: by a certificate, or by evaluation at a point."""

from __future__ import annotations

import random
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import pairwise
from typing import Any

from ..checkers.inequalities.steps import Goal, ProofStep, check
from ..claims.language.binding import read_statement
from ..claims.language.evaluation import UNSETTLED, Evaluator
from ..claims.language.syntax import Node, call, constant, parse, refuse, show
from ..claims.language.vocabulary import CONNECTIVES, RELATIONS
from ..core.errors import brief
from ..core.hooks import hook
from ..core.numbers import Rational
from ..core.records import HasStatus, Record
from ..core.result import Verifiable, require
from ..core.run import Run
from .statements import (
    MEANINGS,
    Statement,
    counting_names,
    is_arbitrary,
    require_one_spelling,
    variables_of,
)
from .translation import conjuncts_of, to_premises, to_relation

Point = dict[str, Rational]


@dataclass(frozen=True, repr=False, eq=False)
class Proof(HasStatus, Record, Verifiable):
    """The answer of ``prove``. It refuses ``bool``, since it has three values.

    Attributes
    ----------
    status
        "proved", "refuted" or "unknown".
    claim, assuming, via
        As text.
    whole, real
        The variables that range over the whole numbers, and those that range over the reals.
    rules
        The kinds of step in the certificate, or ``("evaluation",)`` for a refutation.
    point
        Values at which the assumptions are true and the claim is false, or None.
    reason
        Why the status is "unknown".
    certificate
        A tree of steps for each part of the claim, or of the chain through ``via``. A part that is
        ``uncertified`` has None.
    """

    status: str
    claim: str
    assuming: str | None
    whole: tuple[str, ...]
    real: tuple[str, ...]
    via: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()
    point: dict[str, Any] | None = field(default=None, hash=False)
    reason: str = ""
    certificate: tuple[ProofStep | None, ...] = ()

    @property
    def example(self) -> dict[str, Any] | None:
        """The ``point``, under the name that a verdict gives it."""
        return self.point

    @property
    def scope(self) -> str:
        """The values of the variables that the claim is about, in words."""
        kinds = {"whole": self.whole, "real": self.real}
        listed = " and ".join(f"{k} {', '.join(names)}" for k, names in kinds.items() if names)
        scope = f"all {listed}" if listed else "these numbers"
        if self.assuming:
            scope += f" with {self.assuming}"
        return scope

    @property
    def uncertified(self) -> tuple[str, ...]:
        """The parts, with no variable, that rest on the evaluator of claims and not on steps."""
        parts = zip(self.question().parts, self.certificate)
        return tuple(show(part) for part, step in parts if step is None)

    def question(self) -> Question:
        """The statement, read again from its text."""
        proof = self._renamed()
        statement = Statement(proof.claim, proof.assuming, proof.whole, proof.via)
        return Question(Run("verify"), statement)

    def _renamed(self) -> Proof:
        """With a new name for a variable ``pi``, which was no constant in release 0.2.0."""
        if not (old := {"pi", "π"} & {*self.whole, *self.real}):
            return self
        suffix = "_" * (1 + max(map(len, (*self.whole, *self.real))))

        def renamed(text: str) -> str:
            return re.sub(r"\w+", lambda word: word[0] + suffix * (word[0] in old), text)

        return replace(
            self,
            claim=renamed(self.claim),
            assuming=self.assuming and renamed(self.assuming),
            whole=tuple(sorted(map(renamed, self.whole))),
            real=tuple(sorted(map(renamed, self.real))),
            via=tuple(map(renamed, self.via)),
            point=self.point and {renamed(name): x for name, x in self.point.items()},
        )

    def _verify(self) -> set[str]:
        """As for a verdict: "example" by evaluating the point, or "exhaustion" by the certificate.

        A proof that was saved without a certificate is first given one.
        """
        statuses = ("proved", "refuted", "unknown")
        require(self.status in statuses, f"{brief(self.status)} is not the status of a proof")
        fits = (self.point is not None) == (self.status == "refuted")
        require(fits, "a proof has a point if it is refuted, and only then")
        if self.status == "unknown":
            return set()
        question, proof = self.question(), self._renamed()
        # What is printed must be the question that is answered below.
        asked = replace(proof, status="unknown", rules=(), point=None, certificate=())
        require(asked == question.unknown, "the statement or its variables have changed")
        with question.run:
            if self.status == "proved":
                question.check(self.certificate or _found_again(question))
                fits = not self.certificate or self.rules == rules_of(self.certificate)
                require(fits, "the rules are not those of the certificate")
                return {"exhaustion"}
            require(question.is_refuted_at(proof.point), "the point does not refute the claim")
            return {"example"}

    def __repr__(self) -> str:
        return f"<Proof: {self.status}: {self.claim}>"

    def latex(self, **options: Any) -> str:
        """The statement and its argument, as paragraphs and lists. It needs amsmath."""
        return str(hook("argument_latex")(self, **options))

    def __str__(self) -> str:
        said = f"{self.claim} for {self.scope}"
        parsed = [parse(text) for text in (self.claim, self.assuming) if text]
        constants = (name for name in MEANINGS if name not in (*self.whole, *self.real))
        used = [name for name in constants if any(name in node.free_names() for node in parsed)]
        if used:
            said += ", where " + " and ".join(f"{name} is {MEANINGS[name]}" for name in used)
        if self.status == "proved":
            return "\n".join([f"Proved: {said}.", *hook("argument")(self)])
        if self.status == "unknown":
            return f"Unknown: {said}.\n{self.reason[:1].upper()}{self.reason[1:]}."
        values = ", ".join(f"{name} = {value}" for name, value in (self.point or {}).items())
        return f"Refuted: {said}.\nIt is false at {values}." if values else f"Refuted: {said}."


def _found_again(question: Question) -> Sequence[ProofStep | None]:
    from .proving import answer

    return answer(question).certificate


def rules_of(certificate: Iterable[ProofStep | None]) -> tuple[str, ...]:
    trees = (["evaluation"] if s is None else [x.rule for x in s.walk()] for s in certificate)
    return tuple(dict.fromkeys(rule for tree in trees for rule in tree))


def _with_functions(node: Node, trial: int, chosen: dict[str, str]) -> Node:
    """The statement with a polynomial in place of each arbitrary function."""
    node = replace(node, args=tuple(_with_functions(part, trial, chosen) for part in node.args))
    if not is_arbitrary(node):
        return node
    given = [x for part in node.args for x in (part.args if part.function == "tuple" else [part])]

    def formula(arguments: list[Node]) -> Node:
        rng = random.Random(f"{node.value} {trial}")
        total = constant(rng.randint(-3, 3))
        for argument in arguments:
            total = call("+", total, call("*", constant(rng.choice((-2, -1, 1, 3))), argument))
        return call("^", total, constant(rng.randint(1, 3)))

    blanks = [Node("name", f"x{place}") for place in range(1, len(given) + 1)]
    chosen[show(call(node.value, *blanks))] = show(formula(blanks))
    return formula(given)


class Question:
    """A statement that has been read, with the tests of a certificate and of a point.

    ``variables`` says of each whether it is whole. ``parts`` are the relations that together give
    the claim, and ``unknown`` is the answer with nothing settled.
    """

    def __init__(self, run: Run[Any], statement: Statement) -> None:
        self.run = run
        claim, where, whole, via = statement
        relations = [claim] if where is None else [claim, where]
        parsed = {text: parse(text) for text in (*relations, *via)}
        require_one_spelling(parsed)
        self.claim = parsed[claim]
        self.where = None if where is None else parsed[where]

        names = sorted({name for text in relations for name in variables_of(text, parsed[text])})
        used = {name for text in via for name in variables_of(text, parsed[text])}
        if strangers := sorted({*whole, *used} - {*names}):
            known = ", ".join(names) or "none"
            raise ValueError(f"{strangers[0]} is not a variable of the claim, which has {known}")
        stated = [parsed[text] for text in relations]
        for text, node in zip(relations, stated):
            if node.form != "over" and node.function not in (*RELATIONS, *CONNECTIVES):
                refuse(text, node.at, "this is not a relation; compare it with something")

        self.counting = {name for node in stated for name in counting_names(node)}
        self.variables = {name: name in whole or name in self.counting for name in names}
        links = self._links([parsed[text] for text in via])
        self.parts = [part for link in links for part in conjuncts_of(link)]
        self.nodes = [found for node in (*stated, *links) for found in node.walk()]
        for node in (*stated, *links):
            self._evaluable(node, 0, {})  # refuses a wrong number of arguments
        integers = tuple(name for name in names if self.variables[name])
        reals = tuple(name for name in names if not self.variables[name])
        self.unknown = Proof("unknown", claim, where, integers, reals, via)

    def _links(self, via: list[Node]) -> list[Node]:
        """The chain through ``via``. If the claim is strict, so is the first link and no other."""
        if not via:
            return [self.claim]
        if (sign := self.claim.function) not in ("<=", ">=", "==", "<", ">"):
            raise ValueError("via needs a claim that is one inequality or equation; leave it out")
        first, *rest = pairwise([self.claim.args[0], *via, self.claim.args[1]])
        return [call(sign, *first), *(call(sign[0] + "=", *pair) for pair in rest)]

    def _evaluable(self, node: Node, trial: int, chosen: dict[str, str]) -> Node:
        """The node as the evaluator takes it. ``chosen`` is given each function's polynomial."""
        kinds = dict.fromkeys(self.variables, "value")
        return read_statement(show(_with_functions(node, trial, chosen)), kinds, {}, own=()).node

    def goal(self, part: Node | None = None) -> Goal:
        """A part as the checker takes it. With none, the goal is a contradiction."""
        claim = ("<", 0, 0) if part is None else to_relation(part)
        return Goal(frozenset(self.unknown.whole), to_premises(self.where), claim)

    def check(self, certificate: Sequence[ProofStep | None]) -> None:
        require(len(certificate) == len(self.parts), "the claim is not proved")
        for part, step in zip(self.parts, certificate):
            if step is None:
                require(self.is_true_constant(part), f"{show(part)} has no proof")
            else:
                check(self.goal(part), step)

    def is_refuted_at(self, point: object) -> bool:
        """Whether this point, with the polynomials that it names, is a counterexample."""
        if not isinstance(point, dict):
            return False
        for name, is_whole in self.variables.items():
            if type(point.get(name)) not in ((int,) if is_whole else (int, Fraction)):
                return False
        values = {name: point[name] for name in self.variables}
        refuted = self.refute([values])
        return refuted is not None and refuted.point == point

    def is_true_constant(self, goal: Node) -> bool:
        if any(variables_of("", goal)) or any(map(is_arbitrary, goal.walk())):
            return False
        with suppress(*UNSETTLED):
            return Evaluator().truth(self._evaluable(goal, 0, {}), {})
        return False

    def refute(self, points: Iterable[Point]) -> Proof | None:
        """The refutation at the first of these points that gives one."""
        trials = []
        for trial in range(4 if any(map(is_arbitrary, self.nodes)) else 1):
            chosen: dict[str, str] = {}
            where = None if self.where is None else self._evaluable(self.where, trial, chosen)
            trials.append((where, self._evaluable(self.claim, trial, chosen), chosen))
        judge = Evaluator()
        for point in points:
            for where, claim, chosen in trials:
                self.run.tick()
                with suppress(*UNSETTLED):
                    is_assumed = where is None or judge.truth(where, point)
                    if is_assumed and not judge.truth(claim, point):
                        refuted = replace(self.unknown, status="refuted", rules=("evaluation",))
                        return replace(refuted, point={**point, **chosen})
        return None
