"""Reading a comparison of one quantity with a constant, and what the quantity has declared."""

from __future__ import annotations

import inspect
import math
from collections.abc import Iterator
from typing import NamedTuple

from ...core.numbers import whole_number
from ..language.at_least import Isolated, solved
from ..language.evaluation import UNSETTLED, Evaluator, Opaque, Question, Scope, Split, StandIn
from ..language.syntax import Node
from ..language.vocabulary import RELATIONS

SIZE: Question = ("size", ())

Span = tuple[float, float]
"""The whole numbers from the first on, and below the second. Either may be infinite."""


class Comparison(NamedTuple):
    """The values of a whole-numbered quantity that make a condition true, and false."""

    question: Question
    true: list[Span]
    false: list[Span]


def mentions_a_class(node: Node, scope: Scope) -> bool:
    names = (part.value for part in node.walk() if part.form == "name")
    return any(isinstance(scope.get(name), StandIn) for name in names)


def _isolated(node: Node, scope: Scope, path: tuple[tuple[Node, int], ...]) -> Iterator[Isolated]:
    """The quantity of the unknown class, if the rest is constant and can be moved across."""
    if node.form == "quantity" or node.function == "size":
        yield Isolated(node, path)
    elif not path or node.function in ("+", "-", "unary -", "*", "/"):
        places = [i for i, part in enumerate(node.args) if mentions_a_class(part, scope)]
        if places == [0] or (places == [1] and node.function != "/"):
            yield from _isolated(node.args[places[0]], scope, (*path, (node, places[0])))


def comparison(node: Node, scope: Scope) -> Comparison | None:
    """``scope`` has a ``StandIn`` with no answers for the class, which must be named."""
    found = next(_isolated(node, scope, ()), None) if node.function in RELATIONS else None
    if found is None or not found.quantity.children:
        return None
    subject, *arguments = found.quantity.children
    if subject.form != "name" or any(mentions_a_class(part, scope) for part in arguments):
        return None
    evaluator = Evaluator()
    try:
        try:
            evaluator.value(found.quantity, scope)
            return None
        except Split as split:
            question = split.question
        answer = solved(found, lambda part: evaluator.value(part, scope))
    except (Opaque, *UNSETTLED, TypeError, ValueError):
        return None
    if answer is None:
        return None
    # The constant t lies between floor and ceiling.
    sign, floor, ceiling = answer
    under, over = (-math.inf, ceiling), (floor + 1, math.inf)
    equal: list[Span] = [(floor, floor + 1)] if floor == ceiling else []
    spans: dict[str, tuple[list[Span], list[Span]]] = {
        "<": ([under], [(ceiling, math.inf)]),
        ">=": ([(ceiling, math.inf)], [under]),
        ">": ([over], [(-math.inf, floor + 1)]),
        "<=": ([(-math.inf, floor + 1)], [over]),
        "==": (equal, [under, over]),
        "!=": ([under, over], equal),
    }
    return Comparison(question, *spans[sign])


def is_monotone(question: Question) -> bool:
    """Whether it always has a value, which never rises when a function or a point is dropped."""
    q = question[0]
    return question == SIZE if isinstance(q, str) else q.monotone and q.always_finite


def ignores_copies(question: Question) -> bool:
    q = question[0]
    return question == SIZE if isinstance(q, str) else q.ignores_copies


def witness_size(question: Question, k: float) -> tuple[int, int] | None:
    """How many functions and points are enough to show "at least k", if that is declared."""
    q, given = question
    if isinstance(q, str):  # each point can be chosen to tell one more function from the others
        return (int(k), int(k) - 1) if k > 0 else (0, 0)
    if q.witness_size is None:
        return None
    if k <= 0:
        return 0, 0
    values = {name: p.default for name, p in q.parameters.items()} | dict(given)
    names = list(inspect.signature(q.witness_size).parameters)[1:]
    sizes = q.witness_size(int(k), **{name: values[name] for name in names if name in values})
    functions, points = (whole_number(size, f"a witness_size of {q.name}") for size in sizes)
    return functions, points
