"""A comparison as questions "is this quantity at least k?", which are often far cheaper."""

import inspect
import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

from ...core.errors import TooLarge, Undecided, Unfinished
from ...core.quantities import Quantity
from ...core.result import Result
from ...core.run import Run
from . import normal_form, reals
from .syntax import Node

GLANCE_SECONDS = 0.001
"""A value is first sought for this long. On a small class that is enough to find it."""

# The cheapest first. Any other quantity is taken to cost more than these.
_CHEAP = ("vc", "fat", "dual_vc", "ldim", "seq_fat", "td_min", "td", "rtd", "star")
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}


class Isolated(NamedTuple):
    """A quantity, and the steps from a comparison down to it, each with the argument taken."""

    quantity: Node
    path: tuple[tuple[Node, int], ...]


@cache
def _is_whole(q: Quantity[Any]) -> bool:
    """Whether it is a search whose value is a whole number, or else infinite."""
    run = inspect.signature(q.__wrapped__).parameters.get("run")  # type: ignore[attr-defined]
    declared = run is not None and run.annotation in (Run[int], "Run[int]")
    return declared or q.name == "compression_size"


def _isolable(node: Node, path: tuple[tuple[Node, int], ...]) -> Iterator[Isolated]:
    if node.form == "quantity" and (_is_whole(node.value) or "definition" in node.value.parts):
        yield Isolated(node, path)
    elif not path or node.function in ("+", "-", "unary -", "*", "/"):
        for place, part in enumerate(node.args[: 1 if node.function == "/" else 2]):
            yield from _isolable(part, (*path, (node, place)))


def costliest(comparison: Node) -> Isolated | None:
    """The one to ask about, out of the whole or defined quantities that it can be solved for."""

    def cost(found: Isolated) -> int:
        name = found.quantity.value.claim
        return _CHEAP.index(name) if name in _CHEAP else len(_CHEAP)

    return max(_isolable(comparison, ()), key=cost, default=None)


def solved(isolated: Isolated, value: Callable[[Node], Any]) -> tuple[str, int, int] | None:
    """``(sign, floor(t), ceil(t))``, where the comparison is ``quantity sign t``.

    It is None if some other operand is not a finite exact number, or a factor is 0.
    """
    others = [value(step.args[1 - place]) if step.args[1:] else 0 for step, place in isolated.path]
    if not all(isinstance(other, int | Fraction | normal_form.Real) for other in others):
        return None
    # Undo each step on both sides, from the outside in, as in solving an inequality by hand.
    (comparison, place), *steps = isolated.path
    sign, t = _MIRRORED[comparison.value] if place else comparison.value, others[0]
    try:
        for (step, place), other in zip(steps, others[1:]):
            if step.value in ("*", "/"):
                direction = normal_form.sign(other)
                if direction == 0:
                    return None
                t = (reals.divide if step.value == "*" else reals.multiply)(t, other)
            elif step.value == "unary -" or (step.value == "-" and place):
                direction, t = -1, reals.subtract(other, t)
            else:
                direction, t = 1, (reals.subtract if step.value == "+" else reals.add)(t, other)
            if direction < 0:
                sign = _MIRRORED[sign]
        low, high = (t, t) if type(t) is int else (reals.floor(t), reals.ceil(t))
    except (Undecided, TooLarge):
        return None
    # Kernels hold a target in a machine integer.
    return (sign, low, high) if abs(low) < 1 << 31 else None


class Bounds:
    """What has been proved of one quantity with given arguments."""

    def __init__(self, q: Quantity[Any], arguments: dict[str, Any]) -> None:
        self.q, self.arguments = q, arguments
        self.lower: Any = -math.inf
        self.upper: Any = math.inf
        self.known = False

    def value(self) -> Any:
        if not self.known:
            self.lower = self.upper = self.q(**self.arguments)
            self.known = True
        return self.lower

    def at_least(self, k: int) -> bool:
        if self.upper == math.inf and self.lower == -math.inf:
            # Where the value comes at once, it saves asking twice.
            self._search(Run(self.q.name, GLANCE_SECONDS, wants_witness=False))
        if self.lower < k <= self.upper:
            self._search(Run(self.q.name, wants_witness=False, target=k))
        if self.lower < k <= self.upper:
            raise Unfinished(Result(self.q.name, self.arguments, self.lower, self.upper))
        return bool(self.lower >= k)

    def _search(self, run: Run[Any]) -> None:
        """Unlike ``q.at_least``, this keeps whatever else the search proves on the way."""
        self.q._search(run, self.q.bind(**self.arguments))
        self.lower, self.upper = max(self.lower, run.lower), min(self.upper, run.upper)
        self.known = self.lower == self.upper

    def satisfies(self, sign: str, low: int, high: int) -> bool | None:
        """Whether ``value sign t``, given the floor and the ceiling of t.

        It is None if that turns on where the value lies between floor(t) and the next integer.
        """
        if sign in ("==", "!="):
            if low != high:
                return sign == "!=" if _is_whole(self.q) else None
            if self.at_least(low + 1) or not self.at_least(low):
                return sign == "!="
            return sign == "==" if self._is_at_most(low) else None
        # A whole value is >= t just if it is >= ceil(t), and > t just if it is >= floor(t) + 1.
        asked = high if sign in (">=", "<") else low + 1
        if self.at_least(asked):
            return sign in (">=", ">")
        return sign in ("<=", "<") if asked == low or self._is_at_most(low) else None

    def _is_at_most(self, k: int) -> bool:
        """Whether that is proved of a value that is below k + 1."""
        return _is_whole(self.q) or bool(self.upper <= k)
