"""What the interpreter calls in place of each intrinsic, and of Python's and NumPy's functions."""

import operator
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np

from .. import bitset, simd
from ..simd import LANES
from .arrays import JOURNAL, Array
from .numbers import (
    BOOL,
    FALSE,
    FLAGS,
    FLOAT64,
    INT64,
    INTEGERS,
    NUMBER_TYPES,
    SIGNED,
    TRUE,
    UINT64,
    WORD_MASK,
    Ambiguous,
    Flag,
    NeedsCompiling,
    NumberType,
    Real,
    Short,
    Signed,
    Unsigned,
    refuse,
    signed,
    wrapped,
)


def _range(*limits: Any) -> Iterator[int]:
    """The counter has a type common to the limits."""
    kinds = set(map(type, limits))
    numbers = range(*(signed(int(limit)) for limit in limits))
    if not kinds <= INTEGERS or (not kinds <= SIGNED and min(numbers.start, numbers.stop) < 0):
        raise NeedsCompiling("a range that depends on whether a variable is signed")
    kind = Ambiguous if not kinds <= SIGNED else Short if Short in kinds else Signed
    for number in numbers:
        JOURNAL.step()
        yield kind(number)


def _enumerate(items: Iterable[Any]) -> Iterator[tuple[Signed, Any]]:
    return ((Signed(number), item) for number, item in enumerate(items))


def _extreme(choose: Callable[..., Any], first: Any, second: Any, *others: Any) -> Any:
    """``min`` or ``max``. Numba first converts the numbers to one type."""
    if type(first) is type(second) is not Real and not others and type(first) in INTEGERS:
        return choose(first, second, key=int)
    numbers = first, second, *others
    kinds = set(map(type, numbers))
    if Real in kinds:
        floats = list(map(float, numbers))
        if any(number != number for number in floats):
            raise NeedsCompiling("an extreme of NaN")
        return Real(choose(floats))
    if not kinds <= INTEGERS or (Unsigned in kinds and len(kinds) > 1):
        raise NeedsCompiling("an extreme that may be a float")
    chosen = choose(numbers, key=int)
    return Signed(chosen) if Signed in kinds else chosen


class _Single:
    """A float32. It can be divided by another, and cut to an integer."""

    def __init__(self, value: Any) -> None:
        self.value = np.float32(FLOAT64.converted(value))
        if not abs(self.value) < 1 << 53:  # else an integer was rounded twice
            raise NeedsCompiling("a large float32")

    def __truediv__(self, other: "_Single") -> "_Single":
        # Rounding a quotient to 53 bits and then to 24 is the same as rounding it to 24 at once.
        return _Single(Real(float(self.value) / float(other.value)))

    __bool__ = __eq__ = __ne__ = refuse


def _int(value: Any) -> Any:
    """It leaves the type of an integer as it is."""
    if type(value) is _Single:
        return INT64(Real(value.value))
    if type(value) in FLAGS:
        return Ambiguous(value)
    return value if type(value) in INTEGERS else INT64(value)


def _zeros(shape: Any, dtype: NumberType = FLOAT64) -> Array:
    return Array(np.zeros(shape, dtype.dtype))


def _full(shape: Any, fill_value: Any, dtype: NumberType | None = None) -> Array:
    dtype = dtype or {Signed: INT64, int: INT64, Unsigned: UINT64, Real: FLOAT64}[type(fill_value)]
    return Array(np.full(shape, dtype.converted(fill_value), dtype.dtype))


def _arange(*limits: Any, dtype: NumberType = INT64) -> Array:
    if not set(map(type, limits)) <= SIGNED - {Short} or dtype.kind in (Real, Flag):
        raise NeedsCompiling("a range of another type")
    return Array(np.arange(*map(int, limits)).astype(dtype.dtype))


def _argsort(array: Array, kind: str = "quicksort") -> Array:
    if kind != "mergesort":
        raise NeedsCompiling("a sort whose order of equal entries is Numba's own")
    return Array(np.argsort(array.entries, kind="stable"))


def _word(value: Any) -> int:
    return int(UINT64.converted(value))


def _lowest_bit(value: Any) -> Signed:
    word = _word(value)
    return Signed((word & -word).bit_length() - 1 if word else 64)


class _Vector:
    """Eight plain integers, each from 0 to 2**64 - 1."""

    def __init__(self, words: Iterable[int]) -> None:
        self.words = [word & WORD_MASK for word in words]

    @property
    def counts(self) -> list[int]:
        return list(map(wrapped, self.words))


def _words_at(array: Array, at: Any, count: int) -> Array:
    """Intrinsics address memory directly, so an index counts words and is never from the end."""
    entries, start = array.entries, int(INT64.converted(at))
    if array.dtype not in (INT64, UINT64) or not entries.flags.c_contiguous:
        raise NeedsCompiling("not consecutive words")
    if not 0 <= start <= entries.size - count:
        raise NeedsCompiling("words outside the array")
    return Array(entries.reshape(-1)[start : start + count], array.dtype)


def _load_counts(array: Array, at: Any) -> _Vector:
    return _Vector(_words_at(array, at, LANES).entries.tolist())


def _store_counts(counters: _Vector, array: Array, at: Any) -> None:
    words = np.array(counters.words, np.uint64).view(array.entries.dtype)
    _words_at(array, at, LANES)[:] = Array(words)


def _add_counts(counters: _Vector, array: Array, at: Any, mask: Any) -> _Vector:
    kept, loaded = _word(mask), _load_counts(array, at).words
    return _Vector(count + (word & kept).bit_count() for count, word in zip(counters.words, loaded))


def _with_each(operation: Callable[[int, int], int], vector: _Vector, other: Any) -> _Vector:
    operands = other.words if type(other) is _Vector else [_word(other)] * LANES
    if operation in (operator.lshift, operator.rshift) and max(operands) >= 64:
        raise NeedsCompiling("a shift that LLVM leaves undefined")
    return _Vector(map(operation, vector.words, operands))


def _as_bits(flags: Iterable[bool]) -> Unsigned:
    return Unsigned(sum(flag << lane for lane, flag in enumerate(flags)))


def _reaching(counters: _Vector, bound: Any) -> Unsigned:
    least = INT64.converted(bound)
    return _as_bits(count >= least for count in counters.counts)


def _taken_from(counters: _Vector, total: Any) -> _Vector:
    return _Vector(_word(total) - word for word in counters.words)


def _greatest(counters: _Vector, among: Any) -> Signed:
    chosen = _word(among)
    return Signed(max(count * (chosen >> lane & 1) for lane, count in enumerate(counters.counts)))


def _picked(array: Array, at: Any, places: _Vector, among: Any) -> _Vector:
    chosen, start = _word(among), INT64.converted(at)
    return _Vector(
        int(_words_at(array, Signed(start + place), 1)[0]) if chosen >> lane & 1 else 0
        for lane, place in enumerate(places.counts)
    )


def _exchange(array: Array, expected: Any, new: Any) -> Flag:
    """It need not be atomic, since threads that share memory run only machine code."""
    if int(array[0]) != array.dtype.converted(expected):
        return FALSE
    array[0] = new
    return TRUE


SUBSTITUTES: dict[Any, Callable[..., Any]] = {
    abs: abs,
    bool: BOOL,
    enumerate: _enumerate,
    float: FLOAT64,
    int: _int,
    len: lambda sized: Signed(len(sized)),
    max: partial(_extreme, max),
    min: partial(_extreme, min),
    range: _range,
    np.arange: _arange,
    np.argsort: _argsort,
    np.empty: _zeros,
    np.float32: _Single,
    np.full: _full,
    np.ones: lambda shape, dtype=FLOAT64: _full(shape, TRUE, dtype),
    np.zeros: _zeros,
    **{dtype.type: number_type for dtype, number_type in NUMBER_TYPES.items()},
    bitset.highest_bit: lambda word: Signed(_word(word).bit_length() - 1),
    bitset.lowest_bit: _lowest_bit,
    bitset.popcount: lambda word: Signed(_word(word).bit_count()),
    simd.add_counts: _add_counts,
    simd.added: partial(_with_each, operator.add),
    simd.counted: lambda vector: _Vector(word.bit_count() for word in vector.words),
    simd.exchange: _exchange,
    simd.greater: lambda a, b: _Vector(map(max, a.counts, b.counts)),
    simd.greatest: _greatest,
    simd.lesser: lambda a, b: _Vector(map(min, a.counts, b.counts)),
    simd.load_counts: _load_counts,
    simd.masked: partial(_with_each, operator.and_),
    simd.matching: lambda a, b: _as_bits(map(operator.eq, a.words, b.words)),
    simd.merged: partial(_with_each, operator.or_),
    simd.no_counts: lambda: _Vector([0] * LANES),
    simd.picked: _picked,
    simd.reaching: _reaching,
    simd.shifted_down: partial(_with_each, operator.rshift),
    simd.shifted_up: partial(_with_each, operator.lshift),
    simd.store_counts: _store_counts,
    simd.subtracted: partial(_with_each, operator.sub),
    simd.taken_from: _taken_from,
    simd.toggled: partial(_with_each, operator.xor),
    simd.word_at: lambda vector, lane: Unsigned(vector.words[_word(lane)]),
}
