"""A protocol's functions as a table, and the relabellings that the table respects."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence, Set, ValuesView
from typing import Any

from ...core.config import require_memory
from ...core.errors import brief
from ...core.labels import Label, label_order
from ...core.numbers import is_number, rational
from ...core.run import ticking
from ...model.protocols import ProtocolTable, own_actions

Names = Iterable[Any] | Callable[[tuple[Label, ...]], Iterable[Any]] | None
OfRound = Callable[[Any, Any], Any]

CELL_BYTES = 100


def tabulate(
    name: str,
    labels: tuple[Label, ...],
    loss: OfRound,
    actions: Names = None,
    feedback: OfRound | None = None,
    outcomes: Names = None,
) -> ProtocolTable:
    moves, ys = _names(actions, labels, name, "actions"), _names(outcomes, labels, name, "outcomes")
    require_memory(CELL_BYTES * len(moves) * len(ys), f"the table of {name}")

    def tabled(function: OfRound, what: str, read: Callable[[Any, str], Any]) -> Any:
        def cell(a: Any, y: Any) -> Any:
            call = f"{what}({brief(a)}, {brief(y)}) in {name}"
            try:
                value = function(a, y)
            except Exception as error:
                error.add_note(f"It was raised by {call}.")
                raise
            return read(value, call)

        return tuple(tuple(cell(a, y) for y in ys) for a in ticking(moves))

    losses = tabled(loss, "loss", rational)
    seen = (ys,) * len(moves) if feedback is None else tabled(feedback, "feedback", _comparable)
    possible: Iterable[tuple[int, ...]] = ((y,) for y in range(len(labels)))
    if outcomes is not None:
        rows = [losses[a] for a in own_actions(labels, moves, "with outcomes=")]
        possible = (tuple(y for y, cost in enumerate(row) if cost == 0) for row in rows)
    return ProtocolTable(labels, moves, ys, losses, seen, tuple(possible))


def _names(given: Names, labels: tuple[Label, ...], name: str, what: str) -> tuple[Any, ...]:
    if given is None:
        return labels
    listed = given(labels) if callable(given) else given
    if not isinstance(listed, Iterable):
        raise TypeError(f"{name} has {what}={brief(listed)}; give a list, or a function of labels")
    if isinstance(listed, Set):
        listed = sorted(listed, key=label_order)
    names: dict[Any, None] = {}
    for entry in ticking(listed):
        if is_number(entry) and not isinstance(entry, bool | str):
            entry = rational(entry, f"one of the {what} of {name}")
        names[_comparable(entry, f"one of the {what} of {name}")] = None
        require_memory(CELL_BYTES * len(names), f"listing the {what} of {name}")
    if not names and labels:
        raise ValueError(f"{name} has no {what} for the labels {brief(labels)}; give at least one")
    return tuple(names)


def _by_contents(value: Any) -> Any:
    """An iterator or a view of values equals only itself, so it is read as a tuple."""
    if type(value) is tuple or isinstance(value, Iterator | ValuesView):
        return tuple(map(_by_contents, ticking(value)))
    return frozenset(value) if isinstance(value, set) else value


def _comparable(value: Any, what: str) -> Any:
    """The value, which is told from others by ``==``."""
    value = _by_contents(value)
    try:
        hash(value)
    except TypeError:
        raise TypeError(f"{what} is {brief(value)}; give a number, text, None or a tuple") from None
    if value != value:
        raise ValueError(f"{what} is {brief(value)}, which does not equal itself; give None")
    return value


def signals(feedback: Iterable[Any]) -> tuple[int, ...]:
    """One action's feedback for each outcome, numbered in order of first appearance."""
    numbers: dict[Any, int] = {}
    return tuple(numbers.setdefault(seen, len(numbers)) for seen in feedback)


def respects(table: ProtocolTable, image: Sequence[int], realizable: bool) -> bool:
    """Whether this permutation of the labels, at any one point, leaves every value unchanged.

    It does if the actions can be permuted to match, in loss and in which outcomes they tell apart.
    The learner sees the point, so it can apply that permutation just there.
    """
    same = range(len(table.labels))
    if table.outcomes != table.labels or table.possible != tuple((y,) for y in same):
        return False

    def rows(order: Sequence[int]) -> Counter[object]:
        return Counter(
            (tuple(loss[y] for y in order), signals(seen[y] for y in order))
            for loss, seen in zip(table.loss, table.feedback)
        )

    if not realizable:
        own = [table.loss[a] for a in own_actions(table.labels, table.actions, "in this game")]
        if any(own[image[f]][image[y]] != own[f][y] for f in same for y in same):
            return False
    return rows(image) == rows(same)
