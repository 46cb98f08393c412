"""A quantity that is given by an expression of the claim language."""

from __future__ import annotations

import inspect
import math
from collections.abc import Iterable
from fractions import Fraction
from numbers import Number
from typing import Any

import numpy as np

from ...core.arguments import READERS
from ...core.batch import ClassBatch
from ...core.errors import brief
from ...core.interval import Interval
from ...core.quantities import Quantity, quantity
from ...core.run import Run
from . import reals
from .binding import Statement, as_text, read_statement
from .evaluation import Evaluator, numbers_on_batch, read_value
from .operations import SeveralPoints
from .operators import require_free_name
from .vectorised import GIVING_UP, SMALL, as_array, can_vectorise
from .vocabulary import Function, number


def formula(
    name: str, expression: Any, parameters: Iterable[str] = (), *, latex: str | None = None
) -> Quantity[Any]:
    """The quantity with this name whose value is an expression about the class ``F``.

    It has the symmetries of the expression. ``parameters`` names the numbers that it takes after
    the class. If the expression is a maximum or a minimum, the witness gives its variable a value
    that attains it, and a timeout leaves the best bound so far.

    >>> monotone_rtd = formula("monotone_rtd", "max(rtd(restrict(F, S)) for S in subsets)")
    >>> monotone_rtd(tt.classes.warmuth()), sorted(monotone_rtd.symmetries)
    (3, ['flip', 'labels', 'points', 'reverse'])
    """
    names = [parameters] if isinstance(parameters, str) else list(parameters)
    for word in (name, *names):
        require_free_name(word)
    kinds = {"F": "class", **dict.fromkeys(names, "value")}
    if len(kinds) <= len(names):
        raise ValueError(f"parameters is {brief(names)}; give distinct names other than F")
    if not isinstance(text := as_text(expression, kinds), str):
        raise TypeError(
            f"the formula is {brief(expression)}; give text or a sympy expression, or declare a "
            "Python function with @tt.quantity"
        )
    statement = read_statement(text, kinds, {"class": "F"})
    search = _Formula(name, statement, names)
    made = quantity(symmetries=statement.symmetries, latex=latex)(search)
    if can_vectorise(statement.node):
        made.provides("batch")(search.on_batch)
    return made


class _Formula:
    """The search of a formula. It is an object so that it can be sent to worker processes."""

    def __init__(self, name: str, statement: Statement, parameters: list[str]) -> None:
        self.node = statement.node
        self.__name__ = self.__qualname__ = name
        self.__doc__, self.__module__ = statement.title, "__main__"  # it is a user's quantity
        plain = inspect.Parameter.POSITIONAL_OR_KEYWORD
        self.__signature__ = inspect.Signature(
            [inspect.Parameter(word, plain) for word in ("run", "F")]
            + [inspect.Parameter(word, plain, annotation=Number) for word in parameters]
        )

    def __call__(self, run: Run[Any], **arguments: Any) -> None:
        scope = {name: self._read(name, value) for name, value in arguments.items()}
        evaluator, node = Evaluator(), self.node
        if run.wants_witness and node.form == "over" and node.value[0] in ("max", "min"):
            value = self._extreme(run, evaluator, scope)
        else:
            value = evaluator.value(node, scope)
        if not isinstance(value, reals.NUMBERS):
            raise TypeError(f"the formula {self.__name__} is {brief(value)}; it must be a number")
        run.exactly(reals.outward(value))

    def _read(self, name: str, value: Any) -> Any:
        value = value if name in READERS else read_value(value)
        if name != "F" and not isinstance(reals.inward(value), reals.NUMBERS):
            raise TypeError(f"{name} is {brief(value)}; give {self.__name__} a number")
        return value

    def _extreme(self, run: Run[Any], evaluator: Evaluator, scope: dict[str, Any]) -> Any:
        """The value of a maximum or a minimum, with each record reported as a bound."""
        (quantifier, variable), (_, condition, body) = self.node.value, self.node.args
        # A minimum is minus the maximum of the negated terms.
        sign, report = (1, run.bound_below) if quantifier == "max" else (-1, run.bound_above)
        best: Any = -math.inf
        for inner in evaluator.instances(self.node, scope):
            if not evaluator.truth(condition, inner):
                continue
            term = reals.multiply(sign, number(evaluator.value(body, inner)))
            earlier, best = best, reals.larger(best, term)
            if best is earlier:
                continue
            member = inner[variable]
            member = tuple(member.values()) if isinstance(member, Function) else member
            member = tuple(member) if isinstance(member, SeveralPoints) else member
            # Of two enclosures that overlap, neither is known to be the larger.
            run.witness = {variable: member} if best is term else None
            if isinstance(best, int | Fraction):
                report(sign * best)
        return reals.multiply(sign, best)

    def on_batch(self, batch: ClassBatch, **arguments: Any) -> np.ndarray | None:
        count, held = len(batch.starts) - 1, {}
        for name, value in arguments.items():
            if isinstance(value, Interval):
                return None
            held[name] = as_array([reals.inward(self._read(name, value))]).repeat(count)
        try:
            values = numbers_on_batch(self.node, batch, held)
        except GIVING_UP:
            return None
        if values.dtype != object:
            return values
        whole = np.array([type(value) is int and abs(value) < SMALL for value in values.tolist()])
        return np.ma.array(np.where(whole, values, 0).astype(np.int64), mask=~whole)
