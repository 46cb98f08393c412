"""Eight words or counters that a kernel holds in one vector, and an atomic exchange.

LLVM's own vectoriser leaves short loops scalar. These operations are vectors at any length,
and LLVM splits them to fit the processor.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model

Vector = Any
"""Eight 64-bit numbers. Such a value exists only inside a kernel."""

Intrinsic = tuple[Any, Callable[..., Any]]
"""What Numba's ``intrinsic`` asks for, given the arguments' types: a signature, and a function
that writes the LLVM code."""

LANES = 8
_WORD = ir.IntType(64)
_Values = list[ir.Value]
_VECTOR = ir.VectorType(_WORD, LANES)


class _Counters(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Counters")


@register_model(_Counters)
class _CountersModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


_COUNTERS = _Counters()


def _spread(builder: ir.IRBuilder, word: ir.Value) -> ir.Value:
    first = builder.insert_element(ir.Constant(_VECTOR, None), word, ir.IntType(32)(0))
    return builder.shuffle_vector(
        first, first, ir.Constant(ir.VectorType(ir.IntType(32), LANES), None)
    )


def _as_bits(builder: ir.IRBuilder, flags: ir.Value) -> ir.Value:
    return builder.zext(builder.bitcast(flags, ir.IntType(LANES)), _WORD)


def _call_llvm(
    builder: ir.IRBuilder, operation: str, returns: ir.Type, vector: ir.Value
) -> ir.Value:
    """Apply one of LLVM's own functions to a vector."""
    name, signature = f"llvm.{operation}.v{LANES}i64", ir.FunctionType(returns, [_VECTOR])
    function = builder.module.globals.get(name) or ir.Function(builder.module, signature, name)
    return builder.call(function, [vector])


def _address(
    context: Any, builder: ir.IRBuilder, array_type: types.Array, array: ir.Value, at: ir.Value
) -> ir.Value:
    return builder.gep(context.make_array(array_type)(context, builder, array).data, [at])


@intrinsic
def no_counts(_: object) -> Intrinsic:
    return _COUNTERS(), lambda *_: ir.Constant(_VECTOR, None)


@intrinsic
def add_counts(
    _: object, counters: types.Type, words: types.Type, at: types.Type, mask: types.Type
) -> Intrinsic:
    """Add to counter i the number of bits that ``words[at + i]`` shares with ``mask``."""

    def build(context: Any, builder: ir.IRBuilder, signature: Any, args: _Values) -> ir.Value:
        address = _address(context, builder, signature.args[1], args[1], args[2])
        loaded = builder.load(builder.bitcast(address, _VECTOR.as_pointer()), align=8)
        shared = builder.and_(loaded, _spread(builder, args[3]))
        return builder.add(args[0], _call_llvm(builder, "ctpop", _VECTOR, shared))

    return _COUNTERS(_COUNTERS, words, types.int64, types.uint64), build


def _with_each(operation: str) -> Any:
    """An intrinsic that combines each of eight words with one word, or with its counterpart."""

    def typed(_: object, words: types.Type, other: types.Type) -> Intrinsic:
        def build(context: Any, builder: ir.IRBuilder, signature: Any, args: _Values) -> ir.Value:
            operand = args[1] if other == _COUNTERS else _spread(builder, args[1])
            return getattr(builder, operation)(args[0], operand)

        return _COUNTERS(_COUNTERS, other if other == _COUNTERS else types.uint64), build

    return intrinsic(typed)


added, masked, merged, toggled = map(_with_each, ("add", "and_", "or_", "xor"))
shifted_up, shifted_down, subtracted = map(_with_each, ("shl", "lshr", "sub"))


@intrinsic
def counted(_: object, words: types.Type) -> Intrinsic:
    """The number of set bits of each word."""
    return _COUNTERS(_COUNTERS), lambda c, b, s, args: _call_llvm(b, "ctpop", _VECTOR, args[0])


@intrinsic
def word_at(_: object, words: types.Type, lane: types.Type) -> Intrinsic:
    return types.uint64(_COUNTERS, types.int64), lambda c, b, s, args: b.extract_element(*args)


@intrinsic
def reaching(_: object, counters: types.Type, bound: types.Type) -> Intrinsic:
    """The set of counters that are at least ``bound``, as the low bits of a word."""

    def build(context: Any, builder: ir.IRBuilder, signature: Any, args: _Values) -> ir.Value:
        return _as_bits(builder, builder.icmp_signed(">=", args[0], _spread(builder, args[1])))

    return types.uint64(_COUNTERS, types.int64), build


@intrinsic
def matching(_: object, counters: types.Type, others: types.Type) -> Intrinsic:
    """The set of counters that equal their counterparts, as the low bits of a word."""

    def build(context: Any, builder: ir.IRBuilder, signature: Any, args: _Values) -> ir.Value:
        return _as_bits(builder, builder.icmp_signed("==", *args))

    return types.uint64(_COUNTERS, _COUNTERS), build


@intrinsic
def taken_from(_: object, counters: types.Type, total: types.Type) -> Intrinsic:
    """``total`` minus each counter."""

    def build(context: Any, builder: ir.IRBuilder, signature: Any, args: _Values) -> ir.Value:
        return builder.sub(_spread(builder, args[1]), args[0])

    return _COUNTERS(_COUNTERS, types.int64), build


@intrinsic
def lesser(_: object, counters: types.Type, others: types.Type) -> Intrinsic:
    def build(context: Any, builder: ir.IRBuilder, signature: Any, args: _Values) -> ir.Value:
        return builder.select(builder.icmp_signed("<", *args), *args)

    return _COUNTERS(_COUNTERS, _COUNTERS), build


@intrinsic
def greater(_: object, counters: types.Type, others: types.Type) -> Intrinsic:
    def build(context: Any, builder: ir.IRBuilder, signature: Any, args: _Values) -> ir.Value:
        return builder.select(builder.icmp_signed(">", *args), *args)

    return _COUNTERS(_COUNTERS, _COUNTERS), build


@intrinsic
def greatest(_: object, counters: types.Type, among: types.Type) -> Intrinsic:
    """The greatest of the counters in the low bits of ``among``, or 0."""

    def build(context: Any, builder: ir.IRBuilder, signature: Any, args: _Values) -> ir.Value:
        chosen = builder.trunc(args[1], ir.IntType(LANES))
        flags = builder.bitcast(chosen, ir.VectorType(ir.IntType(1), LANES))
        counted = builder.select(flags, args[0], ir.Constant(_VECTOR, None))
        return _call_llvm(builder, "vector.reduce.smax", _WORD, counted)

    return types.int64(_COUNTERS, types.uint64), build


@intrinsic
def load_counts(_: object, counts: types.Type, at: types.Type) -> Intrinsic:
    """``counts[at : at + 8]``, from an array of 64-bit numbers."""

    def build(context: Any, builder: ir.IRBuilder, signature: Any, args: _Values) -> ir.Value:
        address = _address(context, builder, signature.args[0], args[0], args[1])
        return builder.load(builder.bitcast(address, _VECTOR.as_pointer()), align=8)

    return _COUNTERS(counts, types.int64), build


@intrinsic
def picked(
    _: object, words: types.Type, at: types.Type, places: types.Type, among: types.Type
) -> Intrinsic:
    """``words[at + places[i]]`` for each i in the low bits of ``among``, and 0 for the others."""

    def build(context: Any, builder: ir.IRBuilder, signature: Any, args: _Values) -> ir.Value:
        chosen = builder.trunc(args[3], ir.IntType(LANES))
        flags = builder.bitcast(chosen, ir.VectorType(ir.IntType(1), LANES))
        found = zeros = ir.Constant(_VECTOR, None)
        safe = builder.select(flags, args[2], zeros)
        first = _address(context, builder, signature.args[0], args[0], args[1])
        for lane in map(ir.IntType(32), range(LANES)):
            word = builder.load(builder.gep(first, [builder.extract_element(safe, lane)]))
            found = builder.insert_element(found, word, lane)
        return builder.select(flags, found, zeros)

    return _COUNTERS(words, types.int64, _COUNTERS, types.uint64), build


@intrinsic
def store_counts(_: object, counters: types.Type, counts: types.Type, at: types.Type) -> Intrinsic:
    def build(context: Any, builder: ir.IRBuilder, signature: Any, args: _Values) -> None:
        address = _address(context, builder, signature.args[1], args[1], args[2])
        builder.store(args[0], builder.bitcast(address, _VECTOR.as_pointer()), 8)

    return types.void(_COUNTERS, counts, types.int64), build


@intrinsic
def exchange(_: object, cell: types.Type, expected: types.Type, new: types.Type) -> Intrinsic:
    """Atomically replace ``cell[0]`` if it is the expected value, and say whether it was."""

    def build(context: Any, builder: ir.IRBuilder, signature: Any, args: _Values) -> ir.Value:
        address = _address(context, builder, signature.args[0], args[0], _WORD(0))
        return builder.extract_value(builder.cmpxchg(address, args[1], args[2], "seq_cst"), 1)

    return types.boolean(cell, cell.dtype, cell.dtype), build
