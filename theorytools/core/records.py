"""The base of structured evidence."""

from dataclasses import fields
from typing import Any, NoReturn

from .hooks import Displayable


class Record(Displayable):
    """A frozen dataclass that can be saved, as a witness, a proof or a verdict can.

    Its fields hold plain data only: None, bools, exact numbers, ``math.inf``, text, tuples,
    frozensets and dicts of these, the objects of ``core``, and other records. A record that
    a checker reads is defined beside that checker, so that loading it imports no search.
    """

    __slots__ = ()


def equal_fields(record: Any, other: Any) -> Any:
    """The ``==`` of a dataclass, for one whose own ``__eq__`` first refuses some comparisons."""
    if type(other) is not type(record):
        return NotImplemented
    compared = [f.name for f in fields(record) if f.compare]
    return [getattr(record, n) for n in compared] == [getattr(other, n) for n in compared]


class HasStatus:
    """For a dataclass with ``eq=False`` whose ``status`` may be "unknown".

    It refuses ``if answer:`` and ``answer == "holds"``, which would have the same result whatever
    the status.
    """

    def __eq__(self, other: object) -> Any:
        return bool(self) if isinstance(other, str | bool) else equal_fields(self, other)

    def __hash__(self: Any) -> int:
        hashed = (f for f in fields(self) if f.compare and f.hash is not False)
        return hash(tuple(getattr(self, f.name) for f in hashed))

    def __bool__(self: Any) -> NoReturn:
        raise TypeError(f"an answer may be unknown, so compare its .status, here {self.status!r}")
