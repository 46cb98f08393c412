"""A call of a kernel's bytecode, with every value that it can reach replaced."""

import builtins
import dis
from collections.abc import Callable, Iterator
from functools import cache
from time import thread_time
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from numba.extending import is_jitted

from ..numba_internals import Kernel, is_compiled_as_written
from .arrays import JOURNAL, Array
from .library import SUBSTITUTES
from .numbers import (
    BOOL,
    FLAGS,
    INTEGERS,
    NUMBER_TYPES,
    SIGN_BIT,
    WORD_MASK,
    NeedsCompiling,
    Real,
    Unsigned,
    refuse,
    signed,
)

# Numba converts what is put into a container, and a handler could catch ``NeedsCompiling``.
_REFUSED_INSTRUCTIONS = {"BUILD_LIST", "BUILD_MAP", "BUILD_SET", "PUSH_EXC_INFO"}


def interpret(kernel: Kernel, arguments: tuple[Any, ...], seconds: float) -> Any:
    """What the compiled kernel would return, with the same changes to its arrays.

    If it raises, as it does after so many seconds, no array has changed. One thread at a time may
    call this, and no other may use the arrays meanwhile.
    """
    JOURNAL.deadline = thread_time() + seconds
    try:
        return _exported(_rebuilt(kernel.py_func)(*map(_imported, arguments)))
    except BaseException:
        JOURNAL.undo()
        raise
    finally:
        JOURNAL.overwritten.clear()


def _each(convert: Callable[[Any], Any], items: Any) -> tuple[Any, ...]:
    """A tuple or named tuple like this one, of the converted items."""
    return tuple.__new__(type(items), map(convert, items))


def _imported(value: Any) -> Any:
    """An argument, a constant or a global, with the type that Numba gives it."""
    if type(value) is np.ndarray:
        return Array(value)
    if type(value) is int:
        return Unsigned(value) if SIGN_BIT <= value <= WORD_MASK else signed(value)
    if type(value) is bool:
        return BOOL(value)
    if type(value) is float:
        return Real(value)
    if isinstance(value, np.generic):
        return NUMBER_TYPES[value.dtype].kind(value)
    if isinstance(value, tuple):
        return _each(_imported, value)
    if value is None or type(value) is str:
        return value
    if isinstance(value, CodeType):
        return value.replace(co_consts=_imported(value.co_consts))
    if isinstance(value, slice):
        return value
    if isinstance(value, ModuleType):
        return _Module(value)
    if callable(value):
        return _callable(value)
    raise NeedsCompiling(f"a value of {type(value)}")


def _callable(value: Any) -> Callable[..., Any]:
    if value in SUBSTITUTES:
        return SUBSTITUTES[value]
    if isinstance(value, type) and issubclass(value, tuple) and hasattr(value, "_fields"):
        return refuse if value._field_defaults else value  # type: ignore[attr-defined]
    if is_jitted(value) or is_compiled_as_written(value):
        function = getattr(value, "py_func", value)
        # It is rebuilt only when called, since it may never be, or may call itself.
        return lambda *arguments, **keywords: _rebuilt(function)(*arguments, **keywords)
    return refuse


def _exported(value: Any) -> Any:
    if type(value) is Array:
        return value.entries
    if type(value) in INTEGERS:
        return bool(value) if type(value) in FLAGS else int(value)
    if isinstance(value, float):
        return float(value)
    if isinstance(value, tuple):
        return _each(_exported, value)
    if value is None:
        return None
    raise NeedsCompiling(f"a result of {type(value)}")


class _Module:
    def __init__(self, module: ModuleType) -> None:
        self.__module = module

    def __getattr__(self, name: str) -> Any:
        value = vars(self)[name] = _imported(getattr(self.__module, name))
        return value


def _global_names(code: CodeType) -> Iterator[str]:
    for instruction in dis.get_instructions(code):
        if instruction.opname in _REFUSED_INSTRUCTIONS:
            raise NeedsCompiling(f"the instruction {instruction.opname}")
        if instruction.opname == "LOAD_GLOBAL":
            yield instruction.argval
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _global_names(constant)


@cache
def _rebuilt(function: FunctionType) -> FunctionType:
    """The same instructions, with the interpreter's constants, globals, defaults and closure."""
    visible = vars(builtins) | function.__globals__
    names = {name: _imported(visible[name]) for name in set(_global_names(function.__code__))}
    cells = tuple(CellType(_imported(cell.cell_contents)) for cell in function.__closure__ or ())
    code, defaults = _imported(function.__code__), _imported(function.__defaults__)
    return FunctionType(code, names, function.__name__, defaults, cells)
