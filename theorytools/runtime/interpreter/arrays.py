"""Arrays whose entries are the interpreter's numbers, and whose changes can be undone."""

from collections.abc import Iterator
from time import thread_time
from types import SimpleNamespace
from typing import Any

import numpy as np

from .numbers import NUMBER_TYPES, NeedsCompiling, NumberType, Signed, Unsigned, refuse

_STEPS_BETWEEN_CLOCKS = 200


class Journal:
    """What the current call has overwritten, and when it must end. There is one call at a time."""

    def __init__(self) -> None:
        self.overwritten: list[tuple[np.ndarray, Any, Any]] = []
        self.deadline = 0.0  # by ``thread_time``, so that a busy machine changes nothing
        self.steps = 0

    def step(self) -> None:
        self.steps += 1
        if self.steps % _STEPS_BETWEEN_CLOCKS == 0 and thread_time() > self.deadline:
            raise NeedsCompiling("out of time")

    def undo(self) -> None:
        while self.overwritten:
            entries, index, old = self.overwritten.pop()
            entries[index] = old


JOURNAL = Journal()


class Array:
    """Indexing and slicing, but no arithmetic on whole arrays."""

    __slots__ = ("dtype", "entries")

    def __init__(self, entries: np.ndarray, dtype: NumberType | None = None) -> None:
        self.entries = entries
        self.dtype = dtype or NUMBER_TYPES[entries.dtype]

    def __getitem__(self, index: Any) -> Any:
        JOURNAL.step()
        found = self.entries[index]
        if type(found) is np.ndarray:
            return Array(found, self.dtype)
        return self.dtype.kind(found)

    def __setitem__(self, index: Any, value: Any) -> None:
        old = self.entries[index]
        if type(value) is not Array:
            new: Any = self.dtype.converted(value)
        elif value.dtype is self.dtype and value.entries.shape == old.shape:
            new = value.entries
        else:
            raise NeedsCompiling("an assignment that converts or broadcasts an array")
        if type(old) is np.ndarray:
            old = old.copy()
        self.entries[index] = new
        JOURNAL.overwritten.append((self.entries, index, old))

    def __len__(self) -> int:
        return len(self.entries)

    def __iter__(self) -> Iterator[Any]:
        return map(self.__getitem__, range(len(self.entries)))

    @property
    def shape(self) -> tuple[Signed, ...]:
        return tuple(map(Signed, self.entries.shape))

    @property
    def size(self) -> Signed:
        return Signed(self.entries.size)

    @property
    def ctypes(self) -> SimpleNamespace:
        return SimpleNamespace(data=Unsigned(self.entries.ctypes.data))

    def view(self, dtype: NumberType) -> "Array":
        return Array(self.entries.view(dtype.dtype), dtype)

    def copy(self) -> "Array":
        return Array(self.entries.copy(), self.dtype)

    # Python or NumPy would give each of these a meaning of its own.
    __array__ = __bool__ = __eq__ = __ne__ = refuse
