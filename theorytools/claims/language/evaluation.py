"""The value of a claim in one case, or in many cases that it cannot tell apart."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import partial, reduce
from typing import Any

import numpy as np

from ...core.arguments import snapshot
from ...core.batch import ClassBatch
from ...core.computed import computed_number
from ...core.errors import TooLarge, Undecided, Unfinished, brief
from ...core.function_class import FunctionClass
from ...core.interval import Interval
from ...core.numbers import is_number, rational
from ...core.quantities import Quantity
from ...core.roots import Root, read_scale
from ...core.run import CURRENT
from ...core.sources import values_on
from . import reals
from .at_least import Bounds, Isolated, costliest, solved
from .class_arrays import Classes
from .reals import Undefined
from .syntax import Node
from .vectorised import GIVING_UP, Cases, Vectorised, can_vectorise
from .vocabulary import CLASS_VALUED, CONSTANTS, MAKERS, RELATIONS, SOURCES, WORDS, Function, number

MEMO_ENTRIES = 1 << 15
COUNTS_OF_A_CLASS = ("size", "points", "labels")

UNDEFINED = (Undefined, ZeroDivisionError)
UNSETTLED = (*UNDEFINED, Undecided, TooLarge, Unfinished)
"""What leaves one case without an answer, and a search able to go on."""

Scope = Mapping[str, Any]
Question = tuple[Quantity[Any] | str, tuple[tuple[str, Any], ...]]
"""A quantity, or ``"size"``, ``"points"`` or ``"labels"``, with its other arguments."""


class Opaque(Exception):
    """The claim needs the class itself, so a ``StandIn`` will not do."""


class Split(Exception):
    """The classes behind a ``StandIn`` may differ on a question. Ask again for each answer."""

    def __init__(self, stand_in: Any, question: Question) -> None:
        self.stand_in, self.question = stand_in, question


class StandIn:
    """Many classes in the place of one, known only by their answers to some questions."""

    def __init__(self) -> None:
        self.answers: dict[Question, Any] = {}

    def ask(self, question: Question) -> Any:
        try:
            return self.answers[question]
        except KeyError:
            raise Split(self, question) from None
        except TypeError:  # an argument that cannot be hashed
            raise Opaque from None

    def union(self, other: StandIn) -> StandIn:
        raise Opaque


def needs_the_class(node: Node) -> bool:
    """Whether this step can be seen to be ``Opaque``, without trying it."""
    if node.form == "over":
        return node.args[0].value not in ("range", "between", "tuple")
    return node.form in ("predicate", "operator") or node.function in CLASS_VALUED


def names_its_class(quantity: Node) -> bool:
    """Whether its class is given by a name, or as a union of such, so that it may be a stand-in."""
    subject = quantity.keywords[0][1].walk() if quantity.keywords else ()
    return all(part.form == "name" or part.function == "|" for part in subject)


def read_value(value: Any) -> Any:
    """A parameter in its exact form. What is not a number is only copied."""
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, float | str) and value in (math.inf, -math.inf, "inf"):
        return float(value)
    if is_number(value):
        return rational(value, "a parameter")
    if isinstance(value, str) and value.startswith(("sqrt(", "root(")):
        return read_scale(value)
    if getattr(value, "is_number", False) is True:  # a sympy constant
        return math.inf if value == math.inf else read_scale(value, "a parameter")
    return snapshot(value)  # values are remembered by identity, so each must be its own object


def _key(value: Any) -> Any:
    """Numbers and text by value; the rest by identity, since order in a class may matter."""
    plain = isinstance(value, int | Fraction | float | str | Root)
    return (type(value), value) if plain else id(value)


class Evaluator:
    """Evaluates resolved claims. It remembers recent quantities, so a repeated one is free."""

    fewest_batched = 5
    """A batch repays its set-up from the subsets of so many points, or of so many functions."""

    def __init__(self) -> None:
        self._memo: dict[Any, tuple[Any, Any]] = {}
        self._last: dict[int, tuple[Scope, Bounds, Node]] = {}
        self._isolated: dict[int, tuple[Isolated | None, Node]] = {}

    def _remembered(self, name: Any, values: list[Any], compute: Callable[[], Any]) -> Any:
        key = name, *map(_key, values)
        if key not in self._memo:
            if len(self._memo) >= MEMO_ENTRIES:
                self._memo.clear()
            self._memo[key] = compute(), values  # holding the values keeps their ids in use
        return self._memo[key][0]

    def truth(self, node: Node, scope: Scope) -> bool:
        value = self.value(node, scope)
        if not isinstance(value, bool):
            raise TypeError(
                f"a condition has the value {brief(reals.outward(value))}, not True or False; "
                "compare it with something"
            )
        return value

    def value(self, node: Node, scope: Scope) -> Any:
        form, name, args = node.form, node.value, node.args
        if form == "constant":
            return name
        if form == "name":
            given = scope[name]
            # The language has one kind of sequence, so [0, 1] is the sample (0, 1), as in its text.
            return tuple(given) if type(given) is list else reals.inward(given)
        if form == "quantity":
            return self._quantity(node, scope)
        if form == "predicate":
            if _has_stand_in(scope):
                raise Opaque
            named = {key: scope[part.value] for key, part in node.keywords}
            return self._computed(
                name(*(scope[part.value] for part in args), **named), "a function"
            )
        if form == "operator":
            return self._operated(node, scope)
        if form == "over":
            return self._quantified(node, scope)
        if name == "and":
            return all(self.truth(part, scope) for part in args)
        if name == "or":
            return any(self.truth(part, scope) for part in args)
        if name == "not":
            return not self.truth(args[0], scope)
        if name == "if":
            return self.value(args[1 if self.truth(args[0], scope) else 2], scope)
        if name in ("all", "any"):
            return _some(name == "any", (partial(self.truth, part, scope) for part in args))
        if name in RELATIONS and (found := self._asked_about(node, scope)) is not None:
            isolated, bounds = found
            question = solved(isolated, lambda part: self.value(part, scope))
            if question and (answer := _in_time(bounds.satisfies, *question)) is not None:
                return answer
        values = [self.value(part, scope) for part in args]
        if any(isinstance(value, StandIn) for value in values):
            if name in COUNTS_OF_A_CLASS:
                return values[0].ask((name, ()))
            if name == "|" and all(isinstance(value, StandIn) for value in values):
                return values[0].union(values[1])
            raise Opaque
        if name in ("|", "dual", "product", "supervised") or name in MAKERS:
            return self._remembered(name, values, partial(WORDS[name].compute, *values))
        return WORDS[name].compute(*values)

    def _operated(self, node: Node, scope: Scope) -> Any:
        values = [self.value(part, scope) for part in node.children]
        if any(isinstance(value, StandIn) for value in values):
            raise Opaque
        keys = [key for key, _ in node.keywords]

        def compute() -> Any:
            given = [_argument(value, values[0]) for value in values]
            if any(isinstance(value, Interval) for value in given):
                raise Undecided(f"{node.value.name} was given an irrational number")
            named = dict(zip(keys, given[len(node.args) :]))
            return node.value(*given[: len(node.args)], **named)

        return self._remembered((node.value, *keys), values, compute)

    def is_open(self, comparison: Node, scope: Scope) -> bool:
        """Whether it asks about a quantity whose value is not yet known."""
        found = self._asked_about(comparison, scope)
        return found is not None and not found[1].known

    def _asked_about(self, comparison: Node, scope: Scope) -> tuple[Isolated, Bounds] | None:
        if id(comparison) not in self._isolated:
            self._isolated[id(comparison)] = costliest(comparison), comparison
        isolated = self._isolated[id(comparison)][0]
        if isolated is None or _has_stand_in(scope):
            return None
        return isolated, self._bounds_in(isolated.quantity, scope)

    def _arguments(self, quantity: Node, scope: Scope) -> dict[str, Any]:
        given = {name: self.value(part, scope) for name, part in quantity.keywords}
        subject = next(iter(given.values()), None)
        return {name: _argument(value, subject) for name, value in given.items()}

    def _quantity(self, quantity: Node, scope: Scope) -> Any:
        if not _has_stand_in(scope):
            bounds = self._bounds_in(quantity, scope)
        else:
            arguments = self._arguments(quantity, scope)
            values = list(arguments.values())
            if any(isinstance(value, StandIn) for value in values):
                if any(isinstance(value, StandIn | Interval) for value in values[1:]):
                    raise Opaque
                return values[0].ask((quantity.value, tuple(arguments.items())[1:]))
            bounds = self._bounds(quantity.value, arguments)
        return self._found(bounds)

    def of_arguments(self, q: Quantity[Any], arguments: dict[str, Any]) -> Any:
        """A quantity's value, as a value of the language."""
        return self._found(Bounds(q, arguments))

    def _found(self, bounds: Bounds) -> Any:
        value = _in_time(bounds.value)
        return value if type(value) is int else self._computed(value, bounds.q.name)

    def _computed(self, value: Any, source: str) -> Any:
        """What a quantity or a Python function returned, as a value of the language."""
        if isinstance(value, bool | np.bool_):
            return bool(value)
        value = computed_number(value, source)
        if getattr(value, "is_number", False) is not True:
            return reals.inward(value)
        # An exact sympy number is computed again in our own arithmetic, where ties cancel.
        from ..symbolic.conversion import to_node

        try:
            node = to_node(value)
        except ValueError:  # it has a function that the language lacks, such as sin
            return reals.inward(computed_number(float(value), source))
        return self.value(node, CONSTANTS)

    def _bounds_in(self, quantity: Node, scope: Scope) -> Bounds:
        """A case asks several times. Not for a scope with a stand-in, whose answers change."""
        last = self._last.get(id(quantity))
        if last is None or last[0] is not scope:
            bounds = self._bounds(quantity.value, self._arguments(quantity, scope))
            last = self._last[id(quantity)] = scope, bounds, quantity
        return last[1]

    def _bounds(self, q: Quantity[Any], arguments: dict[str, Any]) -> Bounds:
        values = list(arguments.values())
        if any(isinstance(value, Interval) for value in values):
            raise Undecided(f"{q.claim} was given a number that is neither rational nor a root")
        bounds: Bounds = self._remembered((q, *arguments), values, partial(Bounds, q, arguments))
        return bounds

    def instances(self, over: Node, scope: Scope) -> Iterator[Scope]:
        """The scope of a quantifier's body, for each member of its source."""
        source = over.args[0]
        limits = [self.value(part, scope) for part in source.args]
        if any(isinstance(value, StandIn) for value in limits):
            raise Opaque
        for member in SOURCES[source.value].compute(*limits):
            if (run := CURRENT.get()) is not None:
                run.tick()
            yield {**scope, over.value[1]: member}

    def _gains_by_batches(self, over: Node, scope: Scope) -> bool:
        source = over.args[0]
        if source.value not in ("subsets", "subclasses") or _has_stand_in(scope):
            return False
        F = self.value(source.args[0], scope)
        if not isinstance(F, FunctionClass):
            return False
        if len(F.points if source.value == "subsets" else F) < self.fewest_batched:
            return False
        # A quantity without batches is better asked ``at_least``, case by case.
        quantities = [part.value for part in over.walk() if part.form == "quantity"]
        return all("batch" in q.parts for q in quantities) and can_vectorise(over)

    def _quantified(self, node: Node, scope: Scope) -> Any:
        quantifier, (_, condition, body) = node.value[0], node.args
        if self._gains_by_batches(node, scope):
            with suppress(*GIVING_UP):
                return Vectorised(self.of_arguments).in_one_case(node, scope)
        scopes = self.instances(node, scope)

        def instance(inner: Scope) -> bool:
            return self.truth(body, inner) if self.truth(condition, inner) else quantifier == "all"

        if quantifier in ("all", "any"):
            return _some(quantifier == "any", (partial(instance, inner) for inner in scopes))
        terms = (number(self.value(body, s)) for s in scopes if self.truth(condition, s))
        if quantifier == "sum":
            return reduce(reals.add, terms, 0)
        if quantifier == "max":
            return reduce(reals.larger, terms, -math.inf)
        return reduce(reals.smaller, terms, math.inf)


def _has_stand_in(scope: Scope) -> bool:
    for value in scope.values():  # noqa: SIM110 (faster than any(), and run for every case)
        if isinstance(value, StandIn):
            return True
    return False


def _argument(value: Any, subject: Any) -> Any:
    """A function becomes its row in the quantity's class, which may order the points otherwise."""
    if isinstance(value, Function):
        return tuple(values_on(value, getattr(subject, "points", tuple(value))))
    return reals.outward(value, True)


def _in_time(search: Callable[..., Any], *arguments: Any) -> Any:
    """Raises ``Stop`` in the place of ``Unfinished`` if it is the claim's time that ran out."""
    try:
        return search(*arguments)
    except Unfinished:
        if (run := CURRENT.get()) is not None:
            run.tick()
        raise


def _some(deciding: bool, parts: Iterable[Callable[[], bool]]) -> bool:
    """``deciding`` if some part has that value, even if others have none: order cannot matter."""
    trouble = None
    for part in parts:
        try:
            if part() == deciding:
                return deciding
        except UNSETTLED as error:
            # An undecided part might yet decide the whole, so it outranks an undefined one.
            if trouble is None or isinstance(trouble, UNDEFINED):
                trouble = error
    if trouble is not None:
        raise trouble
    return not deciding


def numbers_on_batch(
    node: Node, batch: ClassBatch, others: Mapping[str, np.ndarray] | None = None
) -> np.ndarray:
    """An expression's value with each class of a batch as F. ``others`` has a value for each."""
    cases = Cases(len(batch.starts) - 1, {"F": Classes.of_batch(batch), **(others or {})})
    return Vectorised(Evaluator().of_arguments).numbers(node, cases)
