"""The ways in which the catalogue builds its tables."""

from collections.abc import Callable, Hashable, Iterable

import numpy as np

from ..core.config import require_memory
from ..core.function_class import FunctionClass
from ..core.labels import code_type
from ..core.storage import Dense, Sparse

FORBIDDEN = -1
"""The next state of an automaton that may not read the letter."""


def require_table(functions: int, points: int, name: str, whole: bool = True) -> None:
    """Refuse a class whose table, a working copy and the indices to it cannot fit."""
    _require(2 * functions * (points + 16) + 40 * points, name, whole)


def _require(size: int, name: str, whole: bool = True) -> None:
    """Refuse so many bytes. They are for the ``whole`` class, or only for a part of it."""
    # A size of 2^99 or more may come from ``power``, and so be far less than the true one.
    is_part = not whole or size >= 1 << 99
    require_memory(size, f"just a part of the class {name}" if is_part else f"the class {name}")


def power(base: int, exponent: int) -> int:
    """The power, or a smaller one that is still far too large, which is quick to compute."""
    return int(base ** min(exponent, 100))


def from_codes(
    codes: np.ndarray, points: Iterable[Hashable] | None = None, top: int = 1, distinct: bool = True
) -> FunctionClass:
    """The class with these rows and the labels ``0..top``."""
    storage = Dense(np.ascontiguousarray(codes, code_type(top + 1)))
    names = tuple(range(codes.shape[1]) if points is None else points)
    return FunctionClass.from_storage(storage, names, tuple(range(top + 1)), distinct=distinct)


def indicators(first: int, points: int, name: str) -> FunctionClass:
    """The indicator of each single point from ``first`` on. Large ones are stored sparse."""
    _require(64 * points, name)
    columns = np.arange(first, points, dtype=np.int32)
    ones = np.ones(len(columns), np.int8)
    storage = Sparse(np.arange(len(columns) + 1), columns, ones, points, 0)
    if points <= 1024:
        return from_codes(storage.dense())
    return FunctionClass.from_storage(storage, tuple(range(points)), (0, 1), distinct=True)


def words(
    points: int,
    states: int,
    top: int,
    step: Callable[[np.ndarray, np.ndarray], np.ndarray],
    name: str,
) -> FunctionClass:
    """The rows over ``0..top`` that an automaton reads from state 0, in lexicographic order.

    ``step(states, letters)`` gives the next states. One outside ``0..states - 1`` forbids the
    letter. Every state must allow some letter.
    """
    _require(32 * states * (points + top + 2), name, whole=False)
    after = step(np.arange(states)[:, None], np.arange(top + 1)[None, :])
    after = np.where((after >= 0) & (after < states), after, FORBIDDEN)
    after = np.broadcast_to(after, (states, top + 1))
    # endings[t][s] counts the words of length t from state s; the last entry is for FORBIDDEN.
    endings = [np.append(np.ones(states, np.int64), 0)]
    for _ in range(points):
        endings.append(np.append(endings[-1][after].sum(axis=1), 0))
        require_table(int(endings[-1][0]), points, name, whole=len(endings) > points)
    # The table is filled column by column. ``current`` has the state after each prefix, and a
    # prefix's last letter is repeated once for each way to end the word.
    columns = np.empty((points, endings[-1][0]), code_type(top + 1))
    current = np.zeros(1, np.int64)
    for column, rest in zip(columns, reversed(endings[:-1])):
        prefixes, letters = np.nonzero((after != FORBIDDEN)[current])
        current = after[current[prefixes], letters]
        column[:] = letters.astype(columns.dtype).repeat(rest[current])
    return from_codes(columns.T, top=top)
