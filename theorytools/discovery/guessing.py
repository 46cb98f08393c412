"""Guessing a formula for the values of a quantity on a family of classes."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import islice, pairwise
from typing import Any

import sympy
from sympy.codegen.cfunctions import log2

from ..claims.language import reals
from ..claims.language.binding import read_statement
from ..claims.language.evaluation import UNSETTLED, Evaluator
from ..claims.language.vocabulary import number
from ..claims.search.query import kind_of, subjects_of
from ..claims.wording import counted
from ..core.errors import TooLarge, brief
from ..core.numbers import whole_number
from ..core.run import Run, Stop
from .fitting import FITS

FEWEST_PREDICTED = 3
"""A third of the values, and at least so many, are kept from the fit."""
MAX_VALUES = 10_000
SHOWN = 12

Found = tuple[Any, str | None, str | None]
"""A formula, its kind and its recurrence."""
_NOTHING: Found = None, None, None

_INVERSES: list[tuple[str, Callable[[Any], Any], Callable[[Any], Any]]] = [
    ("", lambda value: value, lambda formula: formula),
    ("logarithm of a ", lambda value: reals.power(2, value), log2),
    ("logarithm of a ", reals.exp, sympy.log),
]
"""A sequence of logarithms is fitted by its powers: the words, the power, and the way back."""


@dataclass(frozen=True, repr=False)
class Guess:
    """A formula that agrees with every computed value. Nothing is proved about any other n.

    Attributes
    ----------
    formula
        A sympy expression in ``sympy.Symbol("n")``, or None if nothing was found.
    kind
        Such as "polynomial" or "linear recurrence", or None.
    recurrence
        For a linear recurrence, its text.
    values
        By n. After a timeout, it has only the first of those that were asked for.
    fitted, predicted
        The n on which formulas were fitted, and those on which they were then tested.
    finished
        False if time ran out.
    """

    expression: str
    formula: sympy.Expr | None
    kind: str | None
    recurrence: str | None
    values: dict[int, Any] = field(hash=False)
    fitted: tuple[int, ...]
    predicted: tuple[int, ...]
    finished: bool

    def __str__(self) -> str:
        if self.formula is not None:
            head = " ".join(f"Guess: {self.expression} = {self.formula}".split())
            kind = f"{self.kind}, {self.recurrence}," if self.recurrence else self.kind
            text = (
                f"This {kind} was fitted on {_span(self.fitted)}, and predicted the values "
                f"at {_span(self.predicted)}. It is not proved."
            )
        else:
            head = f"No guess for {self.expression}."
            listed = ", ".join(map(str, islice(self.values.values(), SHOWN)))
            listed += ", ..." if len(self.values) > SHOWN else ""
            text = f"The values at {_span(tuple(self.values))} are {listed}. " if listed else ""
            if self.fitted:
                text += (
                    f"No formula that fits the first {len(self.fitted)} predicts the rest, on "
                    "values that change often enough to rule out chance. More n may help."
                )
            else:
                text += f"A guess needs at least {counted(FEWEST_PREDICTED + 1, 'value')}."
        if not self.finished:
            text += " Time ran out, so allow a longer timeout."
        return f"{head}\n{textwrap.fill(text, 88)}"

    def __repr__(self) -> str:
        return f"<Guess: {self.expression}: {self.formula}>"

    def __bool__(self) -> bool:
        return self.formula is not None


def _span(numbers: tuple[int, ...]) -> str:
    if len(numbers) > 3 and numbers[-1] - numbers[0] == len(numbers) - 1:
        return f"n = {numbers[0]}, ..., {numbers[-1]}"
    listed = (*numbers[:3], "...", numbers[-1]) if len(numbers) > SHOWN else numbers
    return "n = " + ", ".join(map(str, listed))


def guess(
    expression: Any,
    family: Callable[[int], Any] | str | None,
    n: Iterable[int],
    timeout: float | None = None,
) -> Guess:
    """A formula in n for the value of an expression on ``family(n)``.

    It is fitted on the first two thirds of the values, and must predict the others exactly.

    Parameters
    ----------
    expression
        A quantity, or claim text or sympy, which may use ``n``.
    family
        A function from n to a class or a problem; or claim text, such as ``"small_sets(n, 2)"``;
        or None, if the expression names its own classes.
    n
        The whole numbers to try.
    timeout
        If the values take longer, the guess is made from those that were found.

    >>> guess("ldim", tt.classes.thresholds, range(1, 41)).formula
    floor(log2(n + 1))
    """
    if not isinstance(n, Iterable) or isinstance(n, str):
        raise TypeError(f"n is {brief(n)}; give whole numbers, as in range(1, 13)")
    given = [whole_number(k, "each n") for k in islice(n, MAX_VALUES + 1)]
    if len(given) > MAX_VALUES:
        raise TooLarge(f"n has more than {MAX_VALUES:,} values; give fewer")
    if not (family is None or isinstance(family, str) or callable(family)):
        raise TypeError(
            f"family is {brief(family)}; give a function of n, such as tt.classes.thresholds"
        )
    values: dict[int, Any] = {}
    title, found, finished = str(expression), _NOTHING, False
    with suppress(Stop), Run[None]("guess", timeout) as run:
        # A tenth of the time is kept for the fit.
        with suppress(Stop), Run[None]("guess", timeout and 0.9 * timeout) as computing:
            for k in sorted(set(given)):
                computing.tick()
                title, values[k] = _value(expression, family, k)
        run.tick()
        found = _fitted(values)
        finished = len(values) == len(set(given))
    outward = {k: reals.outward(value) for k, value in values.items()}
    return Guess(title, *found, outward, *_divided(tuple(values)), finished)


def _divided(numbers: tuple[int, ...]) -> tuple[tuple[int, ...], tuple[int, ...]]:
    cut = max(0, len(numbers) - max(FEWEST_PREDICTED, math.ceil(len(numbers) / 3)))
    return numbers[:cut], numbers[cut:]


def _value(expression: Any, family: Any, k: int) -> tuple[str, Any]:
    """The expression's text, and its value on member k."""
    scope: dict[str, Any] = {"n": k}
    try:
        if family is not None:
            if isinstance(family, str):
                member = Evaluator().value(read_statement(family, {"n": "value"}, {}).node, scope)
            else:
                member = family(k)
            if (kind := kind_of((member,))) not in ("class", "problem"):
                raise TypeError(
                    f"the family gave {brief(member)}; it must give a class or a problem"
                )
            scope = {"F" if kind == "class" else "problem": member, **scope}
        kinds = {name: kind_of((value,)) for name, value in scope.items()}
        statement = read_statement(expression, kinds, subjects_of(kinds))
        return statement.title, number(Evaluator().value(statement.node, scope))
    except Exception as error:
        error.add_note(f"at n = {k}")
        raise


def _fitted(values: dict[int, Any]) -> Found:
    """The first formula, by kind, that is fitted on the first values and predicts the rest."""
    fitted, _ = _divided(tuple(values))
    for words, power, back in _INVERSES if fitted else ():
        try:
            terms = {k: power(value) for k, value in values.items()}
        except UNSETTLED:
            continue
        if not all(isinstance(term, int | Fraction) for term in terms.values()):
            continue
        if words and 0 in terms.values():
            break  # the value is -inf, but sympy's logarithm of 0 is complex infinity
        changes = sum(a != b for a, b in pairwise(terms.values()))
        for kind, fit in FITS.items():
            found = fit({k: terms[k] for k in fitted})
            if found and changes >= found.changes and all(found.at(k) == terms[k] for k in terms):
                return back(found.formula), words + kind, found.recurrence
        break
    return _NOTHING
