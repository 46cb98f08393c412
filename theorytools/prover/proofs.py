"""Proving a relation between numbers for all values of its variables, or refuting it at a point."""

from __future__ import annotations

import math
import random
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import reduce
from itertools import pairwise, product
from typing import Any

from ..claims.language.binding import read_statement
from ..claims.language.evaluation import UNSETTLED, Evaluator
from ..claims.language.syntax import Node, call, constant, parse, refuse, show
from ..claims.language.vocabulary import CONNECTIVES, CONSTANTS, RELATIONS, WORDS
from ..core.errors import brief
from ..core.numbers import lowest
from ..core.quantities import find_quantity
from ..core.records import Record
from ..core.result import Verifiable, require
from ..core.run import Run, Stop

_READ = {"sqrt", "log", "log2", "exp", "abs", "floor", "ceil", "min", "max", "tuple"}
_WHOLE_ARGUMENTS = {"between", "range", "binomial", "factorial"}
_SIGNS = {"positive": ">", "nonnegative": ">=", "negative": "<", "nonpositive": "<="}

_SMALL = (1, 2, 0, 3, -1, 4, 5, -2, *range(6, 17))
_LARGE = (*range(17, 65), 100, 128, 256, 1000)
_HUGE = (*(10**power for power in (4, 6, 9, 12, 18, 40, 100)), -10, -1000, -(10**9))
_PARTS = tuple(map(Fraction, ("1/2", "1/4", "3/2", "-1/2", "9/10", "1/10", "1e-3", "1e-9")))


@dataclass(frozen=True, repr=False)
class Proof(Record, Verifiable):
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
        The rules that the proof used, or ``("evaluation",)`` for a refutation.
    point
        Values at which the assumptions are true and the claim is false, or None.
    reason
        Why the status is "unknown".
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

    @property
    def example(self) -> dict[str, Any] | None:
        """The ``point``, under the name that a verdict gives it."""
        return self.point

    @property
    def scope(self) -> str:
        """The values of the variables that the claim is about, in words."""
        kinds = {"whole": self.whole, "real": self.real}
        listed = " and ".join(f"{k} {', '.join(names)}" for k, names in kinds.items() if names)
        premise = f" with {self.assuming}" if self.assuming else ""
        return (f"all {listed}" if listed else "these numbers") + premise

    def _verify(self) -> set[str]:
        """As for a verdict: "example" by evaluating the point, or "exhaustion" by a new proof."""
        if self.status == "unknown":
            return set()
        run: Run[Any] = Run("verify")
        question = _Question(run, self.claim, self.assuming, list(self.whole), list(self.via))
        blank = question.unknown
        require((blank.whole, blank.real) == (self.whole, self.real), "the variables have changed")
        with run:
            if self.status == "proved":
                require(question.answer().status == "proved", "the claim is not proved")
                return {"exhaustion"}
            require(question.is_refuted_at(self.point), "the point does not refute the claim")
            return {"example"}

    def __bool__(self) -> bool:
        raise TypeError(f"a proof may be unknown, so compare its .status, here {self.status!r}")

    def __repr__(self) -> str:
        return f"<Proof: {self.status}: {self.claim}>"

    def __str__(self) -> str:
        said = f"{self.claim} for {self.scope}"
        if self.status == "proved":
            return f"Proved: {said}.\nRules: {'; '.join(self.rules)}."
        if self.status == "unknown":
            return f"Unknown: {said}.\n{self.reason[:1].upper()}{self.reason[1:]}."
        values = ", ".join(f"{name} = {value}" for name, value in (self.point or {}).items())
        return f"Refuted: {said}." + f"\nIt is false at {values}." * bool(values)


def prove(
    relation: Any,
    assuming: Any = None,
    whole: str | Iterable[Any] = (),
    via: Iterable[Any] = (),
    timeout: float | None = 30,
) -> Proof:
    """Whether a relation between numbers has a value and is true, wherever the assumptions are.

    "proved" comes from algebra alone, and "refuted" from an exact evaluation at ``point``.

    Parameters
    ----------
    relation, assuming
        Text of the claim language or sympy relations; ``assuming`` may be a list of them. A letter
        that is called, as in ``f(i)``, is an arbitrary real function.
    whole
        The variables that are whole numbers, as in ``"n d"``. So are those in the limits of a sum,
        in a binomial coefficient or in a factorial, and sympy symbols declared as integers.
    via
        Expressions to put between the two sides. Each link of that chain is then proved.

    >>> print(prove("Sum(1/sqrt(i), (i, 1, n)) <= 2*sqrt(n) - 1", assuming="n >= 1"))
    Proved: Sum(1/sqrt(i), (i, 1, n)) <= 2*sqrt(n) - 1 for all whole n with n >= 1.
    Rules: induction on n; identity; sum of inequalities.
    >>> prove("n^2 <= 1000*n", assuming="n >= 1", whole="n").point
    {'n': 1001}
    """
    run: Run[Any] = Run("prove", timeout)
    given = [relation, *_listed(assuming)]
    claim, *assumed = (_text(part) for part in given)
    names = whole.replace(",", " ").split() if isinstance(whole, str) else list(map(str, whole))
    symbols = {symbol for part in given for symbol in getattr(part, "free_symbols", ())}
    for symbol in sorted(symbols, key=str):
        names += [symbol.name] * bool(symbol.is_integer)
        signs = [sign for word, sign in _SIGNS.items() if symbol.assumptions0.get(word)]
        assumed += [f"{symbol.name} {sign} 0" for sign in signs[:1]]
    where = " and ".join(f"({text})" if len(assumed) > 1 else text for text in assumed) or None
    question = _Question(run, claim, where, names, [_text(step) for step in _listed(via)])
    with run:
        try:
            return question.answer()
        except Stop:
            return replace(question.unknown, reason="time ran out")


def _listed(given: Any) -> list[Any]:
    return list(given) if isinstance(given, list | tuple) else [] if given is None else [given]


def _text(given: Any) -> str:
    if hasattr(given, "free_symbols"):
        from ..claims.symbolic.conversion import to_text

        return to_text(given)
    if not isinstance(given, str):
        raise TypeError(
            f"prove was given {brief(given)}; give text or a sympy relation. "
            "With sympy, write Eq(a, b) for a == b"
        )
    return " ".join(given.split())


def _is_arbitrary(node: Node) -> bool:
    return node.form == "call" and len(node.value) == 1 and node.value.isalpha()


def _variables(text: str, node: Node, bound: frozenset[str] = frozenset()) -> Iterator[str]:
    name = node.value
    if node.form == "name" and name not in bound and name not in CONSTANTS:
        if name != "rho" and (name in WORDS or find_quantity(name)):
            refuse(text, node.at, f"{name} is not a number; use check for a claim about classes")
        yield name
    known = name in (*_READ, *_WHOLE_ARGUMENTS, *CONNECTIVES) or _is_arbitrary(node)
    if node.form == "call" and name.isidentifier() and not known:
        hint = "write an arbitrary function as one letter, or use check"
        refuse(text, node.at, f"prove has no function {name}; {hint}")
    if node.keywords:
        refuse(text, node.at, f"{name} takes no keywords; give its arguments in order")
    for place, child in enumerate(node.children):
        inner = bound | {name[1]} if node.form == "over" and place else bound
        yield from _variables(text, child, inner)


def _counted(node: Node, counting: bool = False) -> Iterator[str]:
    """The names that are added or multiplied to give a limit, or an argument of a binomial."""
    if counting and node.form == "name":
        yield node.value
    keeps = counting and node.function in ("+", "-", "*", "unary -")
    for child in node.children:
        yield from _counted(child, keeps or node.function in _WHOLE_ARGUMENTS)


def _with_functions(node: Node, trial: int, chosen: dict[str, str]) -> Node:
    """The statement with a polynomial in place of each arbitrary function."""
    node = replace(node, args=tuple(_with_functions(part, trial, chosen) for part in node.args))
    if not _is_arbitrary(node):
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


class _Question:
    def __init__(
        self, run: Run[Any], claim: str, where: str | None, whole: list[str], via: list[str]
    ) -> None:
        self.run, self.claim = run, parse(claim)
        self.where = None if where is None else parse(where)
        stated = [node for node in (self.claim, self.where) if node is not None]
        names = sorted(
            {x for text in (claim, where) if text for x in _variables(text, parse(text))}
        )
        used = {name for text in via for name in _variables(text, parse(text))}
        if strangers := sorted({*whole, *used} - {*names}):
            known = ", ".join(names) or "none"
            raise ValueError(f"{strangers[0]} is not a variable of the claim, which has {known}")
        for text, node in zip((claim, where), stated):
            if node.form != "over" and node.function not in (*RELATIONS, *CONNECTIVES):
                refuse(text or "", node.at, "this is not a relation; compare it with something")
        self.sized = {name for node in stated for name in _counted(node)}
        self.variables = {name: name in whole or name in self.sized for name in names}
        self.links = self._links([parse(text) for text in via])
        self.nodes = [found for node in (*stated, *self.links) for found in node.walk()]
        for node in (*stated, *self.links):
            self._bound(node, 0, {})  # refuses a wrong number of arguments
        counts, reals = (tuple(x for x in names if self.variables[x] == k) for k in (True, False))
        self.unknown = Proof("unknown", claim, where, counts, reals, tuple(via))

    def _links(self, via: list[Node]) -> list[Node]:
        if not via:
            return [self.claim]
        if (sign := self.claim.function) not in ("<=", ">=", "==", "<", ">"):
            raise ValueError("via needs a claim that is one inequality or equation; leave it out")
        first, *rest = pairwise([self.claim.args[0], *via, self.claim.args[1]])
        return [call(sign, *first), *(call(sign[0] + "=", *pair) for pair in rest)]

    def _bound(self, node: Node, trial: int, chosen: dict[str, str]) -> Node:
        kinds = dict.fromkeys(self.variables, "value")
        return read_statement(show(_with_functions(node, trial, chosen)), kinds, {}).node

    def answer(self) -> Proof:
        from .rules import Prover, conjuncts

        if found := self._refute(self._points((*_SMALL, *_PARTS[:4]), 60)):
            return found[0]
        halves = [2 for node in self.nodes if node.function == "sqrt"]
        exponents = (show(node.args[1]) for node in self.nodes if node.function == "^")
        degrees = [int(m[1]) for text in exponents if (m := re.fullmatch(r"-?\d+ / (\d)", text))]
        premises = [] if self.where is None else conjuncts(self.where)
        prover = Prover(
            self.run, self.variables, premises, math.lcm(*halves, *filter(None, degrees))
        )
        if prover.is_contradictory():
            return replace(self.unknown, reason="the assumptions contradict each other")
        if found := self._refute(self._near_roots(prover)):
            return found[0]
        goals = [part for link in self.links for part in conjuncts(link)]
        rules: list[str] = []
        # Small products of facts, then distant points, and only then the larger products.
        for rounds, share in ((1, 2 / 3), (3, 1)):
            with Run("prove", self.run.remaining() * share) as prover.run, suppress(Stop):
                while goals and (used := self._settle(prover, goals[0], rounds)) is not None:
                    rules += used
                    goals.pop(0)
            if not goals:
                return replace(self.unknown, status="proved", rules=tuple(dict.fromkeys(rules)))
            self.run.tick()
            distant = self._points((*_SMALL, *_PARTS, *_LARGE, *_HUGE), 400)
            if rounds == 1 and (found := self._refute(distant)):
                return found[0]
        reason = prover.obstacle or f"no rule proved {show(goals[0])}"
        return replace(self.unknown, reason=f"{reason}, and no point that was tried refutes it")

    def _settle(self, prover: Any, goal: Node, rounds: int) -> tuple[str, ...] | None:
        prover.obstacle = ""
        return ("exact evaluation",) if self._is_plain(goal) else prover.prove(goal, rounds)

    def is_refuted_at(self, point: Any) -> bool:
        if not isinstance(point, dict):
            return False
        values = {name: point.get(name) for name in self.variables}
        kinds = {name: int if whole else int | Fraction for name, whole in self.variables.items()}
        fits = all(isinstance(value, kinds[name]) for name, value in values.items())
        return fits and any(found.point == point for found in self._refute([values]))

    def _is_plain(self, goal: Node) -> bool:
        """Whether a goal without variables is true."""
        if any(_variables("", goal)) or any(map(_is_arbitrary, goal.walk())):
            return False
        with suppress(*UNSETTLED):
            return Evaluator().truth(self._bound(goal, 0, {}), {})
        return False

    def _points(self, values: tuple[Any, ...], most: int) -> Iterator[dict[str, Any]]:
        ranges = [
            [
                x
                for x in values
                if (isinstance(x, int) or not whole) and (name not in self.sized or abs(x) <= 1000)
            ]
            for name, whole in self.variables.items()
        ]
        if reduce(lambda count, choices: count * len(choices), ranges, 1) <= most:
            chosen: Iterable[Any] = product(*ranges)
        else:
            rng = random.Random(0)
            chosen = (
                [rng.choice(choices[: 2 + len(choices) * count // most]) for choices in ranges]
                for count in range(most)
            )
        return (dict(zip(self.variables, point)) for point in chosen)

    def _near_roots(self, prover: Any) -> Iterator[dict[str, Any]]:
        """For one variable, the points around which a polynomial relation may change."""
        from .rules import turning_points

        for name, whole in self.variables.items() if len(self.variables) == 1 else ():
            points = sorted(turning_points(prover, self.claim), key=abs)
            yield from ({name: lowest(x)} for x in points if x % 1 == 0 or not whole)

    def _refute(self, points: Iterable[dict[str, Any]]) -> list[Proof]:
        trials = []
        for trial in range(4 if any(map(_is_arbitrary, self.nodes)) else 1):
            chosen: dict[str, str] = {}
            where = self.where and self._bound(self.where, trial, chosen)
            trials.append((where, self._bound(self.claim, trial, chosen), chosen))
        judge = Evaluator()
        for point, (where, claim, chosen) in ((p, trial) for p in points for trial in trials):
            self.run.tick()
            with suppress(*UNSETTLED):
                if (where is None or judge.truth(where, point)) and not judge.truth(claim, point):
                    found = {"rules": ("evaluation",), "point": point | chosen}
                    return [replace(self.unknown, status="refuted", **found)]  # type: ignore[arg-type]
        return []
