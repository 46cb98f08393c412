"""Everything that a kernel's machine code is made from, as one digest.

Numba compiles a function's bytecode, and freezes into it each global that the bytecode names:
constants, named tuples and the kernels that it calls. So the digest follows those names, wherever
the objects were defined. It ignores paths, comments and line numbers.
"""

import hashlib
import inspect
import sys
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType

import numpy as np

# Code from these changes only with their versions, which the caller puts in the digest.
_LIBRARIES = {"numba", "numpy", "llvmlite", *sys.stdlib_module_names}


def source_digest(*roots: object) -> str:
    """Differs whenever the machine code that is compiled from the roots could."""
    return hashlib.sha256("\0".join(_describe(roots, {})).encode()).hexdigest()


def _describe(value: object, seen: dict[int, int]) -> Iterator[str]:
    """The value in full. ``seen`` numbers the functions and classes met so far, to end cycles."""
    if isinstance(value, tuple | list):
        yield f"{len(value)} {getattr(value, '_fields', '')}"
        for item in value:
            yield from _describe(item, seen)
    elif isinstance(value, dict | frozenset | set):
        items = value.items() if isinstance(value, dict) else value
        yield from _describe(sorted(items, key=repr), seen)
    elif isinstance(value, np.ndarray):
        yield f"{value.dtype} {value.shape} {value.tobytes().hex()}"
    elif isinstance(value, CodeType):
        yield f"{value.co_code.hex()} {value.co_names} {value.co_varnames}"
        yield from _describe(value.co_consts, seen)
    elif isinstance(value, ModuleType):
        yield value.__name__
    elif callable(value) and hasattr(value, "__qualname__"):
        yield from _describe_definition(value, seen)
    else:
        yield repr(value)  # a number, a text, or a type of Numba or LLVM: each prints in full


def _describe_definition(value: object, seen: dict[int, int]) -> Iterator[str]:
    if id(value) in seen:
        yield f"as {seen[id(value)]}"
        return
    seen[id(value)] = len(seen)
    yield from _describe(getattr(value, "targetoptions", None), seen)
    value = inspect.unwrap(value)  # type: ignore[arg-type]  # the source of a kernel or intrinsic
    module = getattr(value, "__module__", None) or "builtins"
    yield f"{module} {value.__qualname__} {getattr(value, '_fields', '')}"
    if module.partition(".")[0] in _LIBRARIES:
        return
    if isinstance(value, FunctionType):
        yield from _describe(_parts(value), seen)
    else:
        yield from _describe([v for v in vars(value).values() if type(v) is FunctionType], seen)


def _parts(function: FunctionType) -> list[object]:
    """A function's code, and all that the code can read from outside it."""
    code = function.__code__
    if function.__doc__ is not None:
        code = code.replace(co_consts=code.co_consts[1:])
    names = sorted(set(_names(code)))
    read = [function.__globals__[name] for name in names if name in function.__globals__]
    modules = [value for value in read if isinstance(value, ModuleType)]
    for module in modules:  # the list grows with the modules that these lead to
        if module.__name__.partition(".")[0] not in _LIBRARIES:
            members = [vars(module)[name] for name in names if name in vars(module)]
            modules += [m for m in members if isinstance(m, ModuleType) and m not in modules]
            read += members
    enclosed = [cell.cell_contents for cell in function.__closure__ or ()]
    return [code, function.__defaults__, read, enclosed]


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
