"""Resolving the names in a claim, and finding the symmetries that it respects."""

from __future__ import annotations

import difflib
import inspect
import math
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NoReturn

from ...core.errors import TooLarge, brief
from ...core.quantities import Quantity, all_quantities, find_quantity
from .evaluation import Evaluator
from .syntax import Node, call, constant, parse, refuse
from .vocabulary import (
    CLASS_VALUED,
    CONNECTIVES,
    CONSTANTS,
    EVERY,
    IMPLICIT_FIRST,
    MAKERS,
    NONE,
    OF_A_CLASS,
    POINTS,
    SOURCES,
    WORDS,
    Word,
)

# A number given for one of these is known to be neither a point nor a label.
PLAIN_PARAMETERS = frozenset(
    {"on", "n", "rounds", "depth", "size", "scale", "p", "epsilon", "delta", "tolerance"}
    | {"loss", "notion", "proper", "total", "randomized", "realizable", "mistakes"}
)
SUBJECTS = {"F": "class", "problem": "problem"}
CLASSES = ("class", "dual")


@dataclass(frozen=True)
class Statement:
    """A claim, a premise or an expression. ``text`` is None for a Python function."""

    node: Node
    text: str | None
    title: str
    symmetries: frozenset[str]

    @property
    def names(self) -> set[str]:
        return {node.value for node in self.node.walk() if node.form == "name"}


def as_text(claim: Any, classes: Collection[str] = ("F",)) -> Any:
    """A quantity or a sympy expression as text. Anything else stays as it is.

    ``classes`` are the names that stand for classes.
    """
    if isinstance(claim, Quantity):
        return claim.name
    if hasattr(claim, "free_symbols"):
        from ..symbolic.conversion import require_classes_unsimplified, to_text

        require_classes_unsimplified(claim, classes)
        return to_text(claim)
    return claim


def read_statement(claim: Any, kinds: Mapping[str, str], subjects: Mapping[str, str]) -> Statement:
    """``kinds`` has the kind of each name in scope, and ``subjects`` the implicit ones by kind."""
    claim = as_text(claim, [name for name, kind in kinds.items() if kind == "class"])
    if isinstance(claim, str):
        binder = _Binder(claim, subjects)
        node, _ = binder.bind(parse(claim), dict(kinds))
        return Statement(node, claim, " ".join(claim.split()), binder.symmetries)
    if not callable(claim):
        raise TypeError(
            f"the claim or its premise is {brief(claim)}; give text, a sympy relation or a "
            "function. Join several with 'and'. With sympy, write Eq(a, b) for a == b"
        )
    title = getattr(claim, "__name__", type(claim).__name__).replace("<lambda>", "the function")
    return Statement(_predicate(claim, kinds, subjects), None, title, NONE)


def _predicate(
    function: Callable[..., Any], kinds: Mapping[str, str], subjects: Mapping[str, str]
) -> Node:
    """It is given each name in scope that it asks for. Its first may be any name for the class."""
    parameters = list(inspect.signature(function).parameters.values())
    first = list(subjects.values())[:1] if parameters and parameters[0].name not in kinds else []
    first = [] if parameters and parameters[0].kind == parameters[0].VAR_KEYWORD else first
    names: list[str] = []
    for p in parameters[len(first) :]:
        if p.kind == p.VAR_KEYWORD:
            names += [name for name in kinds if name not in names + first]
        elif p.name in kinds:
            names.append(p.name)
        elif p.default is p.empty and p.kind != p.VAR_POSITIONAL:
            raise TypeError(f"the function needs {p.name}; pass its range as {p.name}=...")
    keywords = tuple((name, Node("name", name)) for name in names)
    return Node("predicate", function, tuple(Node("name", name) for name in first), keywords)


class _Binder:
    """Gives each part a kind, and keeps the symmetries that commute with every part so far."""

    def __init__(self, text: str, subjects: Mapping[str, str]) -> None:
        self.text, self.subjects = text, subjects
        self.symmetries = EVERY

    def refuse(self, node: Node, complaint: str) -> NoReturn:
        refuse(self.text, node.at, complaint)

    def bind(self, node: Node, kinds: dict[str, str]) -> tuple[Node, str]:
        name = node.value
        if node.form == "constant":
            return node, "value"
        if node.form == "over":
            return self.quantifier(node, kinds)
        if node.form == "name":
            if name in kinds:
                return node, kinds[name]
            if name in CONSTANTS:
                return constant(CONSTANTS[name]), "value"
            if name == "P" and "problem" in self.subjects:
                return self.subject(node, "problem"), "problem"
        if node.form == "call" and kinds.get(name) == "function":
            node = call("value at", Node("name", name), *node.args, at=node.at)
            name = node.value
        if name in CONNECTIVES:
            word = Word(bool, CONNECTIVES[name], math.inf)
            return self.word(node, word, kinds)
        if name in WORDS:
            return self.word(node, WORDS[name], kinds)
        if (found := find_quantity(name)) is not None:
            return self.quantity(node, found, kinds)
        if name in SOURCES or name == "sum":
            self.refuse(node, f"{name} belongs in a quantifier, as in sum(1 for x in points)")
        known = [*kinds, *WORDS, *CONSTANTS, "Sum", "all", "any"]
        known += [word for q in all_quantities() for word in (q.claim, q.name)]
        spelled = {word.lower(): word for word in known if word.isidentifier()}
        spelled |= {"len": "size", "ln": "log", "choose": "binomial"}
        near = difflib.get_close_matches(name.lower(), spelled, 1, 0.5 if name[1:] else 1)
        hint = f"did you mean {spelled[near[0]]}? If" if near else "if"
        self.refuse(
            node, f"there is no name {brief(name)}; {hint} it is a parameter, pass its range"
        )

    def subject(self, node: Node, kind: str) -> Node:
        if kind not in self.subjects:
            self.refuse(
                node,
                f"{node.value} needs a {kind}; give over=, or name one first, as in ldim(F), "
                "ldim(loss_class(problem)) or minimax_regret(supervised(F), 2)",
            )
        return Node("name", self.subjects[kind], at=node.at)

    def word(self, node: Node, word: Word, kinds: dict[str, str]) -> tuple[Node, str]:
        name, bound = node.value, [self.bind(part, kinds) for part in node.args]
        first = "class" if name in OF_A_CLASS and not bound else IMPLICIT_FIRST.get(name)
        if first and not (bound and bound[0][1] in (CLASSES if first == "class" else [first])):
            bound.insert(0, (self.subject(node, first), first))
        if node.keywords or not word.fewest <= len(bound) <= word.most:
            more = {word.fewest: "", math.inf: " or more"}.get(word.most, f" or {word.most}")
            self.refuse(node, f"{name} takes {word.fewest}{more} argument(s), without keywords")
        given = [kind for _, kind in bound]
        node = call(name, *(part for part, _ in bound), at=node.at)
        if name in ("size", "points", "labels") and given == ["dual"] and word is WORDS[name]:
            return node, "value"
        if name == "tuple":
            # It may be a sample or a row, so whatever takes it says which symmetries are left.
            return node, "tuple" if set(given) <= {"value"} else "object"
        if name in MAKERS:
            kind, kept = "object", NONE
        elif " ".join(given) in word.forms:
            kind, kept = word.forms[" ".join(given)]
        elif set(given) <= {"value"}:
            kind, kept = "value", EVERY
            self.try_constant(node)
        else:
            scaled = name in ("+", "-", "*", "/", "unary -", "abs", "if") and {*given} & {*CLASSES}
            kind = "class" if name in CLASS_VALUED or scaled else "value"
            kind, kept = "problem" if name == "supervised" else kind, NONE
        self.symmetries &= kept
        return node, kind

    def try_constant(self, node: Node) -> None:
        """Refuse at once a constant that is too large, whether or not a case would reach it."""
        if node.value in ("^", "binomial", "factorial") and all(
            part.form in ("constant", "call") for part in node.walk()
        ):
            try:
                with suppress(ArithmeticError):
                    Evaluator().value(node, {})
            except TooLarge as error:
                self.refuse(node, str(error))

    def quantifier(self, node: Node, kinds: dict[str, str]) -> tuple[Node, str]:
        source, condition, body = node.args
        if source.form in ("name", "call") and source.value in SOURCES.keys() - kinds.keys():
            listing = source.value
        else:
            listing, source = "functions", call("functions", source, at=source.at)
        if listing == "tuple" and not source.keywords:
            members = [self.bind(part, kinds) for part in source.args]
            source = replace(source, form="call", args=tuple(part for part, _ in members))
            alike = {kind for _, kind in members}
            kind = alike.pop() if len(alike) == 1 else "object"
        else:
            source, kind = self.word(source, SOURCES[listing], kinds)
            kind = "function" if listing == "functions" and kind != "point" else kind
        if node.value[1] in self.subjects.values() and kind != kinds[node.value[1]]:
            self.symmetries = NONE  # the implicit class is now something else
        inner = kinds | {node.value[1]: kind}
        (condition, _), (body, body_kind) = self.bind(condition, inner), self.bind(body, inner)
        if body_kind != "value":
            self.symmetries = NONE
        return replace(node, args=(source, condition, body)), "value"

    def quantity(self, node: Node, q: Quantity[Any], kinds: dict[str, str]) -> tuple[Node, str]:
        waiting = [self.bind(part, kinds) for part in node.args]
        given = {name: self.bind(part, kinds) for name, part in node.keywords}
        usage = f"{q.claim}({', '.join(q.parameters)})"
        if unknown := given.keys() - q.parameters.keys():
            self.refuse(node, f"{usage} has no parameter {min(unknown)}")
        for position, (name, p) in enumerate(q.parameters.items()):
            part, kind = waiting[0] if waiting else (node, None)
            if name in given:
                continue
            wanted = SUBJECTS.get(name)
            if position == 0 and not wanted and name not in PLAIN_PARAMETERS:
                # A user's quantity may have any name for its class.
                implicit = len(waiting) + len(given) < sum(
                    other.default is other.empty for other in q.parameters.values()
                )
                wanted = next(iter(self.subjects), None) if implicit else None
            if wanted and kind not in (CLASSES if wanted == "class" else [wanted]):
                if kind == "object" and wanted not in self.subjects:
                    given[name] = waiting.pop(0)
                else:
                    given[name] = self.subject(node, wanted), wanted
            elif (
                name in ("rule", "learner")
                and name in kinds
                and not (
                    kind == "object" and (part.value == name or part.value not in q.parameters)
                )
            ):
                given[name] = Node("name", name), kinds[name]
            elif waiting and p.kind != p.KEYWORD_ONLY:
                given[name] = waiting.pop(0)
            elif p.default is p.empty:
                self.refuse(node, f"{usage} needs a value for {name}")
        if waiting:
            self.refuse(waiting[0][0], f"{usage} has no parameter left for this argument")
        self.symmetries &= q.symmetries
        foreign = any(kind == "dual" for _, kind in given.values())
        if foreign and "points" not in q.symmetries:
            self.symmetries = NONE  # any symmetry may reorder the functions, a dual's points
        for name, (part, kind) in given.items():
            if name == "p" and not q.__module__.startswith("theorytools."):
                name = "point"  # in a user's quantity it need not be a norm
            self.symmetries &= _kept_by_argument(name, part, kind, foreign)
        keywords = tuple((name, given[name][0]) for name in q.parameters if name in given)
        return Node("quantity", q, (), keywords, node.at), "value"


def _kept_by_argument(name: str, part: Node, kind: str, foreign: bool) -> frozenset[str]:
    """The symmetries that move this argument of a quantity along with the class, or leave it."""
    if kind in CLASSES:
        return EVERY
    if kind == "value":
        flag = part.form == "constant" and (part.value is None or isinstance(part.value, bool))
        return EVERY if flag or name in PLAIN_PARAMETERS else NONE
    if foreign or (kind == "point" and name in PLAIN_PARAMETERS):
        return NONE
    if kind == "tree":
        return EVERY if name == "on" else POINTS
    return POINTS if kind in ("point", "function") else NONE
