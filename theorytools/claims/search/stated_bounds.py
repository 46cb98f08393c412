"""Evaluating one case from stated bounds on its quantities, and noting which sides that uses."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any

from ...core.errors import TooLarge, Undecided
from ...core.quantities import SIDES
from ..language import normal_form, reals
from ..language.at_least import Bounds, costliest
from ..language.evaluation import UNSETTLED, Scope
from ..language.syntax import Node, call, show
from ..language.vocabulary import CONSTANTS, RELATIONS
from ..wording import sketch
from .cases import CaseEvaluator
from .query import Query

# A part that the search never reached may be anything, such as ldim of a class with three labels.
NO_VALUE = (*UNSETTLED, ValueError, TypeError)

_FINITE = int, Fraction, normal_form.Real
_SIGNS = {"+": (1, 1), "-": (1, -1), "unary -": (-1,)}

Terms = list[tuple[Any, Any]]
"""A sum, as pairs of a factor and either a quantity's ``Bounds`` or a value."""


class StatedBounds(CaseEvaluator):
    """Calls ``prepare(text, bounds)`` before it first uses each quantity of one case.

    Attributes
    ----------
    used
        The bounds on which the values so far rest, each with "lower" or "upper".
    batched
        The texts of the quantities that were computed in batches, and so were not prepared.
    """

    fewest_batched = 9  # evidence has room for a result on each subset of fewer points

    def __init__(self, query: Query, case: Scope, prepare: Callable[[str, Bounds], None]) -> None:
        super().__init__(query)
        self._case, self._prepare = case, prepare
        self._prepared: dict[tuple[str, int], Bounds] = {}
        self.used: list[tuple[Bounds, str]] = []
        self.batched: set[str] = set()

    def _bounds_in(self, quantity: Node, scope: Scope) -> Bounds:
        bounds = super()._bounds_in(quantity, scope)
        names = sorted(quantity.free_names())
        inner = [n for n in names if n not in self._case or scope[n] is not self._case[n]]
        values = ", ".join(f"{name} = {sketch(scope[name])}" for name in inner)
        text = f"{as_text(quantity)} (for {values})" if inner else as_text(quantity)
        if (text, id(bounds)) not in self._prepared:
            self._prepare(text, bounds)
            self._prepared[text, id(bounds)] = bounds
        return bounds

    def prepare_outermost(self) -> None:
        """Reach each quantity outside the quantifiers, even one that ``or`` would skip."""
        for node in outermost(self.query):
            if node.form == "quantity":
                with suppress(*NO_VALUE):
                    self._bounds_in(node, self._case)

    def _gains_by_batches(self, over: Node, scope: Scope) -> bool:
        if gains := super()._gains_by_batches(over, scope):
            self.batched |= {as_text(node) for node in over.walk() if node.form == "quantity"}
        return gains

    def _found(self, bounds: Bounds) -> Any:
        self.used += [(bounds, side) for side in SIDES]
        return super()._found(bounds)

    def value(self, node: Node, scope: Scope) -> Any:
        """A comparison takes only one side of each quantity in which it is linear."""
        if node.function not in RELATIONS or not _has_a_quantity(node):
            return super().value(node, scope)
        asked = costliest(node)
        terms = self._terms(call("-", *node.args), scope, 1, asked and asked.quantity)
        if (answer := self._compared(node.value, terms)) is not None:
            return answer
        if not any(isinstance(x, Bounds) for _, x in terms):
            return super().value(node, scope)
        # The ordinary comparison tightens the bounds, and may look at more of them than it needs.
        before = len(self.used)
        answer = super().value(node, scope)
        del self.used[before:]
        if self._compared(node.value, terms) is None:
            self.used += [(x, side) for _, x in terms if isinstance(x, Bounds) for side in SIDES]
        return answer

    def _terms(self, node: Node, scope: Scope, factor: Any, asked: Node | None) -> Terms:
        """Of a product, the side with ``asked`` stays open, as it did in the search."""
        name = node.function
        if node.form == "quantity":
            return [(factor, self._bounds_in(node, scope))]
        if name in _SIGNS:
            factors = (reals.multiply(sign, factor) for sign in _SIGNS[name])
            return [t for x, c in zip(node.args, factors) for t in self._terms(x, scope, c, asked)]
        if name in ("*", "/"):
            part, other = node.args
            if name == "*" and (asked in list(other.walk()) or not _has_a_quantity(part)):
                part, other = other, part
            if isinstance(c := self.value(other, scope), _FINITE) and c != 0:
                scaled = (reals.multiply if name == "*" else reals.divide)(factor, c)
                return self._terms(part, scope, scaled, asked)
        return [(factor, self.value(node, scope))]

    def _compared(self, relation: str, terms: Terms) -> bool | None:
        """Whether ``sum relation 0``, if the least or the greatest value of the sum settles it."""
        test = RELATIONS[relation]
        for direction in (1, -1):
            total, used = 0, []
            with suppress(Undecided, TooLarge):
                for factor, x in terms:
                    if isinstance(x, Bounds):
                        side = "lower" if normal_form.sign(factor) == direction else "upper"
                        used.append((x, side))
                        x = getattr(x, side)
                    # If all these ends are finite, no two terms are infinities of opposite signs.
                    if not isinstance(x, _FINITE):
                        break
                    total = reals.add(total, reals.multiply(factor, x))
                else:
                    sign = normal_form.sign(total)
                    if sign == direction or (sign == 0 and test(0, 0) == test(direction, 0)):
                        self.used += used
                        return bool(test(direction, 0))
        return None


def _has_a_quantity(node: Node) -> bool:
    return any(part.form == "quantity" for part in node.walk())


def outermost(query: Query) -> Iterator[Node]:
    def outside(node: Node) -> Iterator[Node]:
        yield node
        for child in () if node.form == "over" else node.children:
            yield from outside(child)

    for statement in query.statements:
        yield from outside(statement.node)


def as_text(node: Node) -> str:
    return show(_as_written(node))


def _as_written(node: Node) -> Node:
    """With quantities as calls, and without the class where the claim left it understood."""

    def is_written(part: Node) -> bool:
        return not (part.form == "name" and part.at == node.at and node.form != "over")

    if node.form == "quantity":
        parts = [(name, _as_written(part)) for name, part in node.keywords if is_written(part)]
        leading = list(node.value.parameters)[:1]
        args = tuple(part for name, part in parts if name in leading)
        keywords = tuple((name, part) for name, part in parts if name not in leading)
        return Node("call" if parts else "name", node.value.claim, args, keywords)
    if node.form == "constant" and (names := [k for k, v in CONSTANTS.items() if v is node.value]):
        return Node("name", names[0])
    if node.function in ("size", "points", "labels") and not any(map(is_written, node.args)):
        return Node("name", node.value)
    return replace(node, args=tuple(map(_as_written, node.args))) if node.args else node
