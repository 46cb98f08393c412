"""Numbers that compute as Numba's do, or else raise ``NeedsCompiling``.

Numba widens every integer to 64 bits before it computes. The result is unsigned only if both
operands are, and a shift keeps the type of its left side. Unsigned results wrap around.

Numba gives a variable one type for all paths, so a value read from a uint8 array is an int64 if
another path assigns a signed number. One path cannot tell. Such values are ``Ambiguous``, and an
operation on them is allowed only where both readings give the same number. A variable that
is an int64 on one path and a uint64 on another is a float in Numba, and keeps its exact value here.
"""

import dis
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

SIGN_BIT = 1 << 63
WORD_MASK = (1 << 64) - 1
_EXACT_IN_FLOAT = 1 << 53


class NeedsCompiling(Exception):
    """Only machine code can be trusted with this call, or it has been interpreted for too long."""


class Signed(int):
    """An int64."""

    __slots__ = ()


class Short(int):
    """A signed integer that may have fewer than 64 bits."""

    __slots__ = ()


class Unsigned(int):
    """A uint64."""

    __slots__ = ()


class Ambiguous(int):
    """One of 0, ..., 2**63 - 1, which Numba may hold as signed or as unsigned."""

    __slots__ = ()


class Flag(int):
    """A truth value. In arithmetic it is ``Ambiguous``."""

    __slots__ = ()


class Real(float):
    """A float64."""

    __slots__ = ()

    def __neg__(self) -> "Real":
        return Real(-float(self))

    def __abs__(self) -> "Real":
        return Real(abs(float(self)))


# ``not x`` is a plain bool. With one on its left, an operator is Python's own, and gives a plain
# int or float, which is then refused. But from Python 3.14, small literals are plain ints too.
SIGNED = frozenset({Signed, Short, int} if "LOAD_SMALL_INT" in dis.opmap else {Signed, Short})
FLAGS = frozenset({Flag, bool})
INTEGERS = SIGNED | FLAGS | {Unsigned, Ambiguous}
NUMBERS = INTEGERS | {Real}
FALSE, TRUE = Flag(0), Flag(1)

plain_int = int.__int__  # the same number, without the operators below


def signed(value: int) -> Signed:
    """LLVM takes signed overflow to be impossible, so no wrapped result could be relied on."""
    if -SIGN_BIT <= value < SIGN_BIT:
        return Signed(value)
    raise NeedsCompiling("signed overflow")


def wrapped(value: int, bits: int = 64) -> int:
    """The low bits of a plain integer, read in two's complement."""
    half = 1 << (bits - 1)
    return ((value + half) & (2 * half - 1)) - half


def _unsigned(value: int) -> Unsigned:
    return Unsigned(value & WORD_MASK)


def _ambiguous(value: int) -> Ambiguous:
    if 0 <= value < SIGN_BIT:
        return Ambiguous(value)
    raise NeedsCompiling("the result depends on whether a variable is signed")


def _result_for(*kinds: type) -> Callable[[int], int]:
    """What gives an exact result the type that Numba gives it, for operands of these kinds."""
    if SIGNED.intersection(kinds):
        return signed
    return _unsigned if set(kinds) == {Unsigned} else _ambiguous


def _on_integers(name: str, left: type, right: type) -> Callable[[Any, Any], Any]:
    exact, result = getattr(int, f"__{name}__"), _result_for(left, right)
    like_left = _result_for(left)

    def shift(a: int, b: int) -> int:
        if not 0 <= plain_int(b) < 64:
            raise NeedsCompiling("a shift that LLVM leaves undefined")
        return Signed(wrapped(exact(a, b))) if left in SIGNED else like_left(exact(a, b))

    if name in ("lshift", "rshift"):
        return shift
    if name in ("and", "or", "xor") and {left, right} <= FLAGS:
        return lambda a, b: TRUE if exact(a, b) else FALSE
    if Unsigned in (left, right) and result is not _unsigned:
        if name in ("and", "or", "xor"):  # these give the same bits, whatever the types
            if result is signed:
                return lambda a, b: Signed(wrapped(exact(a, b)))
        else:
            return lambda a, b: result(exact(signed(plain_int(a)), signed(plain_int(b))))
    if result is _unsigned:
        return lambda a, b: Unsigned(exact(a, b) & WORD_MASK)
    return lambda a, b: result(exact(a, b))


def _arithmetic(name: str, left: type, right: type) -> Callable[[Any, Any], Any] | None:
    if {left, right} <= INTEGERS and name != "truediv":
        return _on_integers(name, left, right)
    if name in ("add", "sub", "mul", "truediv"):  # IEEE 754 fixes these to the last bit
        rounded = getattr(float, f"__{name}__")
        return lambda a, b: Real(rounded(float(a), float(b)))
    return None


def _comparison(name: str, left: type, right: type) -> Callable[[Any, Any], Flag]:
    kinds = {left, right}
    if kinds <= INTEGERS and (Unsigned not in kinds or len(kinds) == 1):
        exact = getattr(int, f"__{name}__")
        return lambda a, b: TRUE if exact(a, b) else FALSE
    compare = getattr(operator, name)

    def mixed(a: Any, b: Any) -> Flag:
        """Numba may round both sides to floats, which matters only if they then coincide."""
        x, y = float(a), float(b)
        if x == y and abs(x) >= _EXACT_IN_FLOAT and kinds & INTEGERS:
            raise NeedsCompiling("a comparison that depends on rounding")
        return TRUE if compare(x, y) else FALSE

    return mixed


def _method(by_other_type: dict[type, Any], reflected: bool) -> Callable[[Any, Any], Any]:
    """A missing entry raises. Returning NotImplemented would bring in Python's own arithmetic."""
    if reflected:
        return lambda self, other: by_other_type[type(other)](other, self)
    return lambda self, other: by_other_type[type(other)](self, other)


def refuse(*_: object, **__: object) -> Any:
    raise NeedsCompiling("an operation that is not interpreted")


def _negatable(value: Any) -> int:
    """Numba negates a number before it widens it, so the least of each type overflows."""
    if plain_int(value) in (-(1 << 7), -(1 << 15), -(1 << 31), -SIGN_BIT):
        raise NeedsCompiling("signed overflow")
    return plain_int(value)


def _power(value: Any, exponent: Any) -> Any:
    """Numba multiplies for these powers. Others may be rounded by a library."""
    if type(exponent) in SIGNED and 0 <= (count := plain_int(exponent)) < 64:
        if type(value) is Signed:
            return signed(plain_int(value) ** count)
        if type(value) is Real and count == 2:
            return value * value
    raise NeedsCompiling("a power")


def _define_operators(kind: Any) -> None:
    for name in ("add", "sub", "mul", "truediv", "floordiv", "mod", *_BITWISE):
        on_left = {other: _arithmetic(name, kind, other) or refuse for other in NUMBERS}
        on_right = {other: _arithmetic(name, other, kind) or refuse for other in NUMBERS}
        setattr(kind, f"__{name}__", _method(on_left, reflected=False))
        setattr(kind, f"__r{name}__", _method(on_right, reflected=True))
    for name in ("lt", "le", "eq", "ne", "ge", "gt"):
        table = {other: _comparison(name, kind, other) for other in NUMBERS}
        setattr(kind, f"__{name}__", _method(table, reflected=False))
    kind.__pow__ = _power
    kind.__rpow__ = kind.__pos__ = kind.__invert__ = refuse
    if kind is Real:
        return
    result = _result_for(kind)
    kind.__neg__ = lambda self: result(-_negatable(self))
    kind.__abs__ = lambda self: kind(abs(_negatable(self)))
    if kind is not Flag:
        kind.__invert__ = lambda self: result(int.__invert__(self))


_BITWISE = ("and", "or", "xor", "lshift", "rshift")
for _kind in (Signed, Short, Unsigned, Ambiguous, Flag, Real):
    _define_operators(_kind)


class NumberType:
    """A NumPy type such as ``np.int32``: a dtype, and when called a conversion to it."""

    def __init__(self, dtype: Any, kind: Any) -> None:
        self.dtype, self.kind = np.dtype(dtype), kind
        bits = 8 * self.dtype.itemsize
        self._least = -(1 << (bits - 1)) if kind in SIGNED else 0
        self._count = 1 << bits
        self._has_all_of_kind = kind not in (Short, Ambiguous)

    @property
    def type(self) -> "NumberType":
        return self

    def __call__(self, value: Any) -> Any:
        if type(value) is self.kind and self._has_all_of_kind:
            return value
        return self.kind(self.converted(value))

    def converted(self, value: Any) -> int | float:
        """The plain number that this type holds after ``value`` is stored in it."""
        if type(value) not in NUMBERS:
            raise NeedsCompiling("not a number")
        if self.kind is Real:
            return float(value)
        if self.kind is Flag:
            return bool(value)
        whole = int(value)
        stored = (whole - self._least) % self._count + self._least
        if stored != whole and isinstance(value, float):
            raise NeedsCompiling("a conversion that LLVM leaves undefined")
        return stored


_KINDS: dict[Any, type] = {
    np.bool_: Flag,
    np.float64: Real,
    np.int64: Signed,
    np.uint64: Unsigned,
    **dict.fromkeys((np.int8, np.int16, np.int32), Short),
    **dict.fromkeys((np.uint8, np.uint16, np.uint32), Ambiguous),
}
NUMBER_TYPES = {np.dtype(dtype): NumberType(dtype, kind) for dtype, kind in _KINDS.items()}
INT64, UINT64, FLOAT64, BOOL = (
    NUMBER_TYPES[np.dtype(dtype)] for dtype in (np.int64, np.uint64, np.float64, np.bool_)
)
