"""What a search found, and the rechecking of it."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from numbers import Number
from typing import Any, Generic, NamedTuple, TypeVar, cast

from .arguments import READERS
from .errors import CertificateError, Unfinished, brief, readable
from .hooks import Displayable, hook, load
from .interval import Interval
from .numbers import Rational
from .records import equal_fields
from .run import Run, Stop, bounds_meet
from .watchdog import before_deadline

Value = TypeVar("Value")


class Proved(NamedTuple):
    """The bounds that a checker got from the evidence. None: no evidence for that side."""

    lower: Any = None
    upper: Any = None


Checker = Callable[..., Proved]


def require(condition: object, complaint: str) -> None:
    """A checker's assertion."""
    if not condition:
        raise CertificateError(complaint)


class Verifiable:
    """An answer with evidence. A subclass rechecks it in ``_verify``, which needs no clock."""

    def verify(self, timeout: float | None = None) -> set[str]:
        """Recheck the evidence. Returns what it proves: for a result, out of "lower" and "upper".

        Raises ``CertificateError`` if the evidence is wrong or does not give the stated bound,
        and ``Unfinished`` if ``timeout`` seconds pass first.
        """
        run: Run[Any] = Run("verify", timeout)
        run.status = "checking the evidence"
        try:
            return before_deadline(run, self._verify)
        except Stop:
            nothing: Result[Any] = Result("verify", {}, -math.inf, math.inf)
            reason = "the evidence was not checked in time; allow a longer timeout"
            raise Unfinished(nothing, reason) from None
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
            reason = ", ".join(a if isinstance(a, str) else brief(a) for a in error.args)
            raise CertificateError(f"the evidence is malformed: {reason}") from error

    def lean(self, native: bool = False) -> str:
        """The text of a Lean 4 file that proves the sides that have evidence.

        With ``native``, Lean runs the checkers as compiled code, and so trusts its compiler.
        """
        return str(hook("lean")(self, native))

    def _verify(self) -> set[str]:
        raise NotImplementedError


@dataclass(frozen=True, repr=False, eq=False)
class Result(Displayable, Verifiable, Generic[Value]):
    """Proved bounds on a quantity, with their evidence.

    Attributes
    ----------
    quantity, arguments
        The function's name, and its arguments by name.
    lower, upper
        The bounds proved so far. A missing one is infinite.
    witness
        The object that the definition asks for, or the best one found in the time.
    proof
        With ``certify=True``, evidence that no better witness exists. None if time ran out first.
    checker
        A tag from the table in ``checkers/families.py``, or a user's function.
    tolerance
        For a value that may be irrational, the width at which the bounds count as exact.
    definition
        For a quantity from ``tt.define``, its table on this class. The checker reads that, and so
        needs none of the user's code.
    """

    quantity: str
    arguments: Mapping[str, Any]
    lower: Any
    upper: Any
    witness: Any = None
    proof: Any = None
    checker: str | Checker | None = None
    tolerance: Rational | None = None
    definition: Any = field(default=None, kw_only=True)

    @property
    def exact(self) -> bool:
        return bounds_meet(self.lower, self.upper, self.tolerance)

    @property
    def value(self) -> Value:
        """The number. Raises ``Unfinished`` unless the result is exact."""
        if not self.exact:
            raise Unfinished(self)
        enclosed = self.tolerance is not None
        return cast(Value, Interval(self.lower, self.upper) if enclosed else self.lower)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Interval | Number):
            raise TypeError(f"{self!r} is a result, not a number; compare its .value")
        return equal_fields(self, other)

    def __hash__(self) -> int:
        return hash((self.quantity, self.lower, self.upper))

    def __bool__(self) -> bool:
        raise TypeError(f"{self!r} is a result, not a truth value; test its .value or .exact")

    def _verify(self) -> set[str]:
        if self.checker is None:
            return set()
        families = load("checkers.families")
        if isinstance(self.checker, str) and self.checker in families.SHAPES:
            lower, upper = families.check_definition(self)
        else:
            lower, upper = self._checker()(self, **self.read_arguments())
        sides = set()
        if lower is not None:
            sides.add(self._side("lower", lower, self.lower))
        if upper is not None:
            sides.add(self._side("upper", upper, self.upper))
        return sides

    def read_arguments(self) -> Mapping[str, Any]:
        """A saved result may hold anything, so a built-in checker's arguments are read again."""
        if callable(self.checker):
            return self.arguments
        return {
            name: READERS[name](value) if name in READERS and value is not None else value
            for name, value in self.arguments.items()
        }

    def _side(self, side: str, proved: Any, stated: Any) -> str:
        if not (proved == stated or self.lower <= proved <= self.upper):
            raise CertificateError(
                f"the evidence gives the {side} bound {readable(proved)}, "
                f"but the result says {self!r}"
            )
        return side

    def _checker(self) -> Checker:
        if callable(self.checker):
            return self.checker
        # The function follows from the quantity, so a saved result cannot borrow another's.
        found = load("checkers.families").find_checker(self.checker, self.quantity)
        require(found, f"there is no checker {brief(self.checker)} for {brief(self.quantity)}")
        return cast(Checker, found)

    def __repr__(self) -> str:
        call = hook("call_text")(self.quantity, self.arguments)
        if self.exact:
            return f"<Result: {call} = {readable(self.value)}>"
        return f"<Result: {readable(self.lower)} <= {call} <= {readable(self.upper)}>"
