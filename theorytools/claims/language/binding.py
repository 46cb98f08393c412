"""Resolving the names in a claim, and finding the symmetries that it respects."""

from __future__ import annotations

import difflib
import inspect
import math
import warnings
from collections.abc import Callable, Container, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NoReturn

from ...core.errors import TooLarge, brief
from ...core.quantities import Quantity, all_quantities, find_quantity
from .evaluation import Evaluator
from .kinds import (
    CLASSES,
    Bound,
    is_of_kind,
    kept_by_argument,
    kind_of_other_use,
    ranges_over_flips,
    takes_tuples,
)
from .names import is_own, is_word, name_of
from .operators import Operator, built_in_operator, find_operator, operator_names, users_definition
from .parameters import PLAIN_NAMES, is_plain, is_scalar, may_be_sequence
from .syntax import Node, call, constant, parse, refuse
from .vocabulary import (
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

SUBJECTS = {"F": "class", "problem": "problem"}


@dataclass(frozen=True)
class Statement:
    """A claim, a premise or an expression.

    Attributes
    ----------
    text
        None for a Python function.
    symmetries
        Those that are known to leave its value unchanged.
    scalars
        The names that it uses somewhere where a tuple could not stand.
    unclear
        The parameters, as (quantity, parameter), that cost symmetries only because it is not known
        whether the number given for them is a point or a label.
    derived
        Its calls of quantities whose symmetries are derived from a table, once a space is known.
    symmetries_of_the_rest
        Those that leave its value unchanged if they leave those calls unchanged.
    """

    node: Node
    text: str | None
    title: str
    symmetries: frozenset[str]
    scalars: frozenset[str] = frozenset()
    unclear: tuple[tuple[str, str], ...] = ()
    derived: tuple[Node, ...] = ()
    symmetries_of_the_rest: frozenset[str] = NONE

    @property
    def names(self) -> set[str]:
        return {node.value for node in self.node.walk() if node.form == "name"}


def as_text(claim: Any, kinds: Mapping[str, str] | None = None) -> Any:
    """A quantity or a sympy expression as text. Anything else stays as it is.

    ``kinds`` has the kind of each name in scope, if they are known.
    """
    if isinstance(claim, Quantity):
        if (name := name_of(claim, kinds or ())) is None:
            raise ValueError(
                f"in a claim, {claim.name} means something other than this quantity; declare it "
                "again under a new name"
            )
        return name
    if not hasattr(claim, "free_symbols"):
        return claim
    from ..symbolic import conversion

    classes = [name for name, kind in (kinds or {"F": "class"}).items() if kind == "class"]
    conversion.require_classes_unsimplified(claim, classes)
    conversion.require_constants_visible(claim, [c for c in CONSTANTS if is_own(c, False)])
    if kinds is not None:
        conversion.require_constants_distinct(claim, kinds)
    return conversion.to_text(claim)


def read_statement(
    claim: Any,
    kinds: Mapping[str, str],
    subjects: Mapping[str, str],
    own: Container[str] | None = None,
) -> Statement:
    """``kinds`` has the kind of each name in scope, and ``subjects`` the implicit ones by kind.

    ``own`` has the names that mean a definition of the user's, if that was settled earlier.
    """
    # A quantity that no name means is called as any other Python function.
    if not isinstance(claim, Quantity) or name_of(claim, kinds):
        claim = as_text(claim, kinds)
    if isinstance(claim, str):
        binder = _Binder(claim, subjects, own)
        node, kind = binder.bind(parse(claim), dict(kinds))
        if kind not in ("value", "tuple"):  # such as a point, which a symmetry would move
            binder.symmetries = NONE
        title, scalars = " ".join(claim.split()), frozenset(binder.scalars)
        unclear, derived, rest = tuple(binder.unclear), tuple(binder.derived), binder.symmetries
        known = NONE if derived else rest
        return Statement(node, claim, title, known, scalars, unclear, derived, rest)
    if not callable(claim):
        raise TypeError(
            f"the claim or its premise is {brief(claim)}; give text, a sympy relation or a "
            "function. Join several with 'and'. With sympy, write Eq(a, b) for a == b"
        )
    title = getattr(claim, "__name__", type(claim).__name__).replace("<lambda>", "the function")
    return Statement(_predicate(claim, kinds, subjects), None, title, NONE)


def about_class(claim: Any) -> Statement:
    """A statement whose only name in scope is the class F."""
    return read_statement(claim, {"F": "class"}, {"class": "F"})


def _predicate(
    function: Callable[..., Any], kinds: Mapping[str, str], subjects: Mapping[str, str]
) -> Node:
    """It is given each name in scope that it asks for. Its first may be any name for the class."""
    parameters = list(inspect.signature(function).parameters.values())
    first: list[str] = []
    if parameters and parameters[0].name not in kinds:
        is_keywords = parameters[0].kind == inspect.Parameter.VAR_KEYWORD
        first = [] if is_keywords else list(subjects.values())[:1]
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

    def __init__(self, text: str, subjects: Mapping[str, str], own: Container[str] | None) -> None:
        self.text, self.subjects, self.own = text, subjects, own
        self.symmetries = EVERY
        self.scalars: set[str] = set()
        self.unclear: list[tuple[str, str]] = []
        self.derived: list[Node] = []

    def refuse(self, node: Node, complaint: str) -> NoReturn:
        refuse(self.text, node.at, complaint)

    def bind(self, node: Node, kinds: dict[str, str]) -> Bound:
        name = node.value
        if node.form == "constant":
            return node, "value"
        if node.form == "over":
            return self.quantifier(node, kinds)
        if node.form == "name" and name in kinds:
            return node, kinds[name]
        if node.form == "call" and kinds.get(name) == "function":
            applied = call("value at", Node("name", name), *node.args, at=node.at)
            return self.word(applied, WORDS["value at"], kinds)
        if node.form == "name" and name == "P" and "problem" in self.subjects:
            return self.subject(node, "problem"), "problem"
        if self.means_own(node):
            if isinstance(own := users_definition(name), Quantity):
                return self.quantity(node, own, kinds)
            if own is None:
                self.refuse_unknown(node, kinds)
            return self.operator(node, own, kinds)
        if node.form == "name" and name in CONSTANTS:
            return constant(CONSTANTS[name]), "value"
        if node.function == "len":
            return self.word(replace(node, value="size"), WORDS["size"], kinds)
        if name in CONNECTIVES:
            word = Word(bool, CONNECTIVES[name], math.inf)
            return self.word(node, word, kinds)
        if name in WORDS:
            return self.word(node, WORDS[name], kinds)
        operator = built_in_operator(name)
        if operator is None and (found := find_quantity(name)) is not None:
            return self.quantity(node, found, kinds)
        if (operator := operator or find_operator(name)) is not None:
            return self.operator(node, operator, kinds)
        self.refuse_unknown(node, kinds)

    def means_own(self, node: Node) -> bool:
        name = node.value
        if is_word(name, node.form == "call"):
            self.warn_if_hiding(name)
            return False
        return is_own(name) if self.own is None else name in self.own

    def warn_if_hiding(self, name: str) -> None:
        if self.own is None and users_definition(name) is not None:
            warnings.warn(
                f"in this claim, {name} is the built-in word, and not your quantity; declare "
                "yours with another name, as in @tt.quantity(claim=...)",
                stacklevel=1,
            )

    def refuse_unknown(self, node: Node, kinds: Mapping[str, str]) -> NoReturn:
        name = node.value
        known = [*kinds, *WORDS, *CONSTANTS, *operator_names(), "Sum", "all", "any"]
        known += [word for q in all_quantities() for word in (q.claim, q.name)]
        spelled = {word.lower(): word for word in known if word.isidentifier()}
        spelled |= {"len": "size", "ln": "log", "choose": "binomial"}
        likeness = 0.5 if len(name) > 1 else 1  # one letter is no misspelling of a word
        near = difflib.get_close_matches(name.lower(), spelled, 1, likeness)
        hint = f"did you mean {spelled[near[0]]}? If" if near else "if"
        complaint = f"there is no name {brief(name)}; {hint} it is a parameter, pass its range"
        if name in (*SOURCES, "sum", "Sum"):
            complaint = f"{name} belongs in a quantifier, as in sum(1 for x in points)"
        try:
            self.refuse(node, complaint)
        except ValueError as error:
            # The cause tells ``verify`` that a definition is missing, and not the file wrong.
            raise error from NameError(name=name)

    def subject(self, node: Node, kind: str) -> Node:
        if kind not in self.subjects:
            self.refuse(
                node,
                f"{node.value} needs a {kind}; give over=, or name one first, as in ldim(F), "
                "ldim(loss_class(problem)) or minimax_regret(supervised(F), 2)",
            )
        return Node("name", self.subjects[kind], at=node.at)

    def word(self, node: Node, word: Word, kinds: dict[str, str]) -> Bound:
        """A call of a built-in function, or the source of a quantifier."""
        name, bound = node.value, [self.bind(part, kinds) for part in node.args]
        first = "class" if name in OF_A_CLASS and not bound else IMPLICIT_FIRST.get(name)
        if first and not (bound and is_of_kind(bound[0][1], first)):
            bound.insert(0, (self.subject(node, first), first))
        if node.keywords or not word.fewest <= len(bound) <= word.most:
            self.refuse(node, f"{name} takes {_arity(word)} argument(s), without keywords")
        if name in ("restrict", "without"):
            bound = list(map(_sample_marked, bound))
        given = [kind for _, kind in bound]
        node = call(name, *(part for part, _ in bound), at=node.at)
        if not takes_tuples(name, bound):
            self.scalars |= {part.value for part in node.args if part.form == "name"}
        if name in ("size", "points", "labels") and given == ["dual"] and word is WORDS[name]:
            return node, "value"
        if name == "tuple":
            # It may be a sample or a row, so whatever takes it says which symmetries are left.
            return node, "tuple" if set(given) <= {"value"} else "object"
        if name in MAKERS:
            kind, kept = "object", NONE
        elif " ".join(given) in word.forms:
            kind, kept = word.forms[" ".join(given)]
            if given == ["subset", "subset"] and "tree" in kinds.values():
                kept -= POINTS  # they are tuples, and restrict(F, z) orders its points as z does
        elif set(given) <= {"value"}:
            kind, kept = "value", EVERY
            self.try_constant(node)
        else:
            kind, kept = kind_of_other_use(name, given), NONE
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

    def quantifier(self, node: Node, kinds: dict[str, str]) -> Bound:
        source, condition, body = node.args
        if body == Node("name", node.value[1]) and source.value not in SOURCES:
            self.warn_if_hiding(node.value[0])  # sum(F) looks like a call of the user's sum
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
        variable = node.value[1]
        if variable in self.subjects.values() and kind != kinds[variable]:
            self.symmetries = NONE  # the implicit class is now something else
        inner, was_scalar = kinds | {variable: kind}, variable in self.scalars
        of_the_source = self.symmetries
        condition, _ = self.bind(condition, inner)
        body, body_kind = self.bind(body, inner)
        # A part with no symmetry may see the order of the functions, and a search keeps them
        # sorted, so that the flips of a flipped class come in another order.
        may_gain = listing == "subsets" and self.symmetries
        if may_gain and ranges_over_flips(source, variable, (condition, body), kinds):
            self.symmetries |= of_the_source & {"flip", "reverse"}
        if not was_scalar:
            self.scalars.discard(variable)  # those uses were not of a parameter with its name
        if body_kind != "value":
            self.symmetries = NONE
        return replace(node, args=(source, condition, body)), "value"

    def operator(self, node: Node, op: Operator, kinds: dict[str, str]) -> Bound:
        given = [self.bind(part, kinds) for part in node.args]
        named = {name: self.bind(part, kinds) for name, part in node.keywords}
        if op is built_in_operator("flip"):
            given = list(map(_sample_marked, given))
            named = {name: _sample_marked(part) for name, part in named.items()}
        takes_class = next(iter(op.parameters), None) == "F" and "F" not in named
        if takes_class and not (given and given[0][1] in (*CLASSES, "object")):
            given.insert(0, (self.subject(node, "class"), "class"))
        try:
            arguments = inspect.signature(op.function).bind(*given, **named).arguments
        except TypeError as error:
            self.refuse(node, f"{op.name}({', '.join(op.parameters)}): {error}")
        operands = []
        for name, value in arguments.items():
            p = op.parameters[name]
            many = value.values() if p.kind == p.VAR_KEYWORD else value
            for part, kind in many if p.kind in (p.VAR_POSITIONAL, p.VAR_KEYWORD) else [value]:
                operands.append((name, kind))
                if part.form == "name" and is_scalar(op, name):
                    self.scalars.add(part.value)
        self.symmetries &= op.respects(op, operands)
        keywords = tuple((name, part) for name, (part, _) in named.items())
        return Node("operator", op, tuple(part for part, _ in given), keywords, node.at), op.gives

    def quantity(self, node: Node, q: Quantity[Any], kinds: dict[str, str]) -> Bound:
        given = self.arguments(node, q, kinds)
        keywords = tuple((name, given[name][0]) for name in q.parameters if name in given)
        bound = Node("quantity", q, (), keywords, node.at)
        for name, part in keywords:
            if part.form == "name" and not may_be_sequence(q, name):
                self.scalars.add(part.value)
        if "symmetries" in q.parts and all(p.form in ("name", "constant") for _, p in keywords):
            self.derived.append(bound)
            return bound, "value"
        self.symmetries &= q.symmetries
        of_a_dual = any(kind == "dual" for _, kind in given.values())
        if of_a_dual and "points" not in q.symmetries:
            self.symmetries = NONE  # any symmetry may reorder the functions, a dual's points
        for name, (part, kind) in given.items():
            kept = kept_by_argument(q, name, (part, kind), of_a_dual)
            self.symmetries &= kept
            if q.symmetries - kept and kind == "value" and is_plain(q, name) is None:
                self.unclear.append((q.name, name))
        return bound, "value"

    def arguments(self, node: Node, q: Quantity[Any], kinds: dict[str, str]) -> dict[str, Bound]:
        """The arguments by name, with the class, problem, rule or learner that was left out."""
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
            if position == 0 and not wanted and name not in PLAIN_NAMES:
                # A user's quantity may have any name for its class. It is left out if one is short.
                required = sum(other.default is other.empty for other in q.parameters.values())
                if len(waiting) + len(given) < required:
                    wanted = next(iter(self.subjects), None)
            # A rule or a learner in scope is understood, unless the next argument is another one.
            is_another = kind == "object" and (part.value == name or part.value not in q.parameters)
            if wanted and not is_of_kind(kind, wanted):
                if kind == "object" and wanted not in self.subjects:
                    given[name] = waiting.pop(0)
                else:
                    given[name] = self.subject(node, wanted), wanted
            elif name in ("rule", "learner") and name in kinds and not is_another:
                given[name] = Node("name", name), kinds[name]
            elif waiting and p.kind != p.KEYWORD_ONLY:
                given[name] = waiting.pop(0)
            elif p.default is p.empty:
                self.refuse(node, f"{usage} needs a value for {name}")
        if waiting:
            self.refuse(waiting[0][0], f"{usage} has no parameter left for this argument")
        return given


def _sample_marked(argument: Bound) -> Bound:
    """A sample or a path is a plain tuple, so only its kind tells it from an equal point."""
    part, kind = argument
    return (call("several points", part, at=part.at), kind) if kind == "tree" else argument


def _arity(word: Word) -> str:
    if word.most == word.fewest:
        return str(word.fewest)
    return f"{word.fewest} or {'more' if word.most == math.inf else word.most}"
