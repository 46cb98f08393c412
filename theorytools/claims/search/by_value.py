"""A user's code and state as bytes: to send to a worker, and to identify a checkpoint.

Pickle names a module's function, and the receiver imports the module afresh. That loses every
change to its globals, so a worker could decide another claim. Here the user's functions, classes
and modules are written out in full, with all that they refer to. Only libraries go by name.
Whatever cannot be written out raises ``PicklingError``; nothing is summarised or left out.
"""

from __future__ import annotations

import dis
import functools
import hashlib
import importlib.util
import io
import os
import pickle
import re
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import fields, is_dataclass
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import cloudpickle

from ...core.quantities import Quantity, all_quantities, register
from ..language.syntax import Node

_PROTOCOL = 4
"""Protocol 5 records whether an array is writeable, which is no part of its content."""

_LOOK_UP_BY_TEXT = {"globals", "eval", "exec", "__import__"}
_MADE_BY_IMPORT = {"__builtins__", "__cached__", "__loader__", "__spec__", "__warningregistry__"}
_NOT_CONTENT = {"__doc__", "__file__", "__path__", "__firstlineno__", "__slotnames__"}
_CACHED_FUNCTION = type(functools.cache(len))
_LOCKS = type(threading.Lock()), type(threading.RLock())


_PRECISIONS: dict[str, tuple[Callable[[Any], Any], int]] = {
    "decimal": (lambda library: library.getcontext(), 28),
    "flint": (lambda library: library.ctx, 53),
    "mpmath": (lambda library: library.mp, 53),
}
"""The libraries whose answers depend on a global precision: what holds it, and its default."""


def precisions() -> tuple[tuple[str, int], ...]:
    """The working precision of each such library, without importing any."""
    return tuple(
        (name, context(sys.modules[name]).prec if name in sys.modules else default)
        for name, (context, default) in _PRECISIONS.items()
    )


def set_precisions(wanted: tuple[tuple[str, int], ...]) -> None:
    for name, precision in set(wanted) - set(precisions()):
        context, _ = _PRECISIONS[name]
        context(importlib.import_module(name)).prec = precision


class Packed(NamedTuple):
    """``definitions`` are the user's functions, classes, modules and quantities in ``data``."""

    data: bytes
    definitions: tuple[object, ...]


def pack(value: object, shared: Sequence[object] = ()) -> Packed:
    """``shared`` are definitions of which the receiver has its own copies, in the same order.

    They are written as their positions, so an answer refers to the sender's originals again.
    """
    file = io.BytesIO()
    writer = _Writer(file, shared)
    writer.write_all(value)
    definitions = tuple(writer.definitions)
    writer.dump(definitions)
    return Packed(file.getvalue(), (*shared, *definitions))


def unpack(data: bytes, shared: Sequence[object] = ()) -> tuple[Any, tuple[object, ...]]:
    """The value, and this process's copies of the definitions."""

    class Reader(pickle.Unpickler):
        def persistent_load(self, position: int) -> object:
            return shared[position]

    reader = Reader(io.BytesIO(data))
    value = reader.load()
    while (named := reader.load()) is not None:
        register(named)
    return value, (*shared, *reader.load())


def digest(value: object) -> str:
    """A SHA-256 hash of the content of a value, which is the same in every process."""
    file = io.BytesIO()
    _CanonicalWriter(file).write_all(value)
    return hashlib.sha256(file.getbuffer()).hexdigest()


class _Writer(cloudpickle.Pickler):
    def __init__(self, file: io.BytesIO, shared: Sequence[object] = ()) -> None:
        self.positions = {id(definition): i for i, definition in enumerate(shared)}
        self.definitions: list[object] = []
        self.texts: set[str] = set()
        self.users_packages = {"__main__": True}
        super().__init__(file, _PROTOCOL)

    def write_all(self, value: object) -> None:
        """Write the value, each user's quantity that its code may name in a claim, and None."""
        try:
            self.dump(value)
            written: list[Quantity[Any]] = []
            while named := [q for q in self._named_quantities() if q not in written]:
                for q in named:
                    self.dump(q)
                written += named
            self.dump(None)
        except pickle.PicklingError:
            raise
        except Exception as error:  # an object's ``__reduce__`` may raise anything
            raise pickle.PicklingError(str(error)) from error

    def _named_quantities(self) -> list[Quantity[Any]]:
        if not self.definitions:
            return []
        words = {word for text in self.texts for word in re.findall(r"\w+", text)}
        return [q for q in all_quantities() if not q.builtin and {q.name, q.claim} & words]

    def is_users(self, module: object) -> bool:
        if not isinstance(module, str):
            return False
        package = module.partition(".")[0]
        if package not in self.users_packages:
            self.users_packages[package] = not _is_library(package)
        return self.users_packages[package]

    def persistent_id(self, obj: object) -> object:
        if type(obj) is str:
            self.texts.add(obj)
        return self.positions.get(id(obj))

    def reducer_override(self, obj: Any) -> Any:
        if isinstance(obj, Node) and obj.form in ("predicate", "quantity"):
            # The package that a predicate comes from is the user's, even if it is installed.
            package = str(getattr(obj.value, "__module__", "builtins")).partition(".")[0]
            if package != "theorytools" and package not in sys.stdlib_module_names:
                self.users_packages[package] = True
        if isinstance(obj, FunctionType) and self.is_users(obj.__globals__.get("__name__")):
            self._require_self_contained(obj)
        if type(obj) is functools.cached_property:  # it holds a lock
            return type(obj), (obj.func,), {"attrname": obj.attrname}
        module = obj.__name__ if isinstance(obj, ModuleType) else getattr(obj, "__module__", None)
        if not self.is_users(module):
            return super().reducer_override(obj)
        if isinstance(obj, FunctionType | type | ModuleType | Quantity | _CACHED_FUNCTION):
            self.definitions.append(obj)
            return self._definition(obj)
        if type(obj) in self.dispatch_table or type(obj).__module__ == "typing":
            return NotImplemented
        if hasattr(obj, "py_func"):
            # Numba writes its own functions out, but names the modules that they read.
            if any(map(self.is_users, _modules_compiled_in(obj))):
                raise pickle.PicklingError(f"the compiled {obj.__name__} reads a module of yours")
            return NotImplemented
        if isinstance(reduced := obj.__reduce_ex__(_PROTOCOL), str):
            raise pickle.PicklingError(f"{module}.{reduced} can only be pickled by name")
        return reduced

    def _definition(self, obj: Any) -> tuple[Any, ...]:
        """How to rebuild it. Its state comes after it is made, since that may refer back to it."""
        if isinstance(obj, Quantity):
            return object.__new__, (type(obj),), vars(obj)
        if isinstance(obj, _CACHED_FUNCTION):
            return _cached, (obj.__wrapped__, obj.cache_parameters())
        if isinstance(obj, ModuleType):
            # Its functions get this same dict as their globals, as they have here.
            namespace = self.globals_ref.setdefault(id(vars(obj)), {})
            return _Module, (namespace,), _without(vars(obj), _MADE_BY_IMPORT)
        module = sys.modules.get(obj.__module__)
        register_it = module and module.__name__ not in cloudpickle.list_registry_pickle_by_value()
        if register_it:
            cloudpickle.register_pickle_by_value(module)
        try:
            make, arguments, *rest = super().reducer_override(obj)
        finally:
            if register_it:
                cloudpickle.unregister_pickle_by_value(module)
        if isinstance(obj, type):
            # The last argument but one is a random key, by which a receiver that has met the
            # class would overwrite that one's methods. Without it, each copy stands alone.
            arguments = (*arguments[:-2], None, arguments[-1])
        return make, arguments, *rest

    def _require_self_contained(self, function: FunctionType) -> None:
        """Refuse code that reaches the user's state by a way that its globals do not show."""
        name, names = function.__qualname__, set(_globals_read(function.__code__))
        steps = list(_instructions(function.__code__))
        mentioned = {step.argval for step in steps if isinstance(step.argval, str)}
        by_text = (names & _LOOK_UP_BY_TEXT) - function.__globals__.keys()
        if by_text or "import_module" in mentioned or {"sys", "modules"} <= mentioned:
            raise pickle.PicklingError(f"{name} looks names up while it runs")
        if {"environ", "environb", "getenv"} & mentioned:
            raise pickle.PicklingError(
                f"{name} reads an environment variable while it runs; "
                "read it into a global at the top of the file"
            )
        for level, _, step in zip(steps, steps[1:], steps[2:]):
            # An import is preceded by its number of leading dots, and the names that it takes.
            if step.opname == "IMPORT_NAME" and (level.argval or self.is_users(step.argval)):
                raise pickle.PicklingError(
                    f"{name} imports {step.argval or 'a module'} while it runs; "
                    "import it at the top of the file"
                )


class _CanonicalWriter(_Writer):
    """Writes what differs between processes in one way, or not at all. It cannot be read back.

    Those things are the order of sets, which equal strings and tuples are one object, and the
    paths and line numbers of code. What ``persistent_id`` returns is written in a value's place.
    """

    def persistent_id(self, obj: Any) -> object:
        if type(obj) is str:
            self.texts.add(obj)
            return b"text " + obj.encode(errors="surrogatepass")
        if type(obj) is tuple:
            return list(obj)
        if type(obj) in (set, frozenset):
            return f"{type(obj).__name__} {sorted(map(digest, obj))}"
        if type(obj) is CodeType:
            calling = obj.co_argcount, obj.co_posonlyargcount, obj.co_kwonlyargcount, obj.co_flags
            names = obj.co_names, obj.co_varnames, obj.co_freevars
            return obj.co_code, obj.co_exceptiontable, obj.co_consts, names, calling
        return "lock" if isinstance(obj, _LOCKS) else None

    def reducer_override(self, obj: Any) -> Any:
        if isinstance(getattr(obj, "py_func", None), FunctionType):  # Numba adds a random key
            return tuple, (obj.py_func, getattr(obj, "targetoptions", None))
        reduced = super().reducer_override(obj)
        if reduced is NotImplemented:
            if is_dataclass(obj) and not isinstance(obj, type):  # without what it has cached
                return type(obj), (), [getattr(obj, field.name) for field in fields(obj)]
            return NotImplemented
        if isinstance(obj, FunctionType):
            known = obj.__globals__
            read = {name: known[name] for name in _globals_read(obj.__code__) if name in known}
            state = obj.__defaults__, obj.__kwdefaults__, obj.__closure__, read, vars(obj)
            return FunctionType, (obj.__code__,), state
        if isinstance(obj, ModuleType):
            return ModuleType, (obj.__name__,), _without(reduced[2], _NOT_CONTENT)
        if isinstance(obj, type) and len(reduced) > 2:
            return *reduced[:2], _without(reduced[2][0], _NOT_CONTENT)
        return reduced


def _is_library(package: str) -> bool:
    """Whether it is this package, Python's own, installed, or compiled."""
    if package == "theorytools":
        return True
    if package in sys.modules:
        spec = getattr(sys.modules[package], "__spec__", None)
    else:
        spec = importlib.util.find_spec(package)
    if spec is None:
        return False
    place = spec.origin or next(iter(spec.submodule_search_locations or ()), "")
    if spec.origin and not place.endswith(".py"):
        return True
    installed = {"site-packages", "dist-packages"} & set(Path(place).parts)
    return bool(installed) or Path(place).is_relative_to(Path(os.__file__).parent)


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    """Those of the code, and then of the functions and comprehensions inside it."""
    yield from (step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _globals_read(code: CodeType) -> list[str]:
    return [s.argval for s in _instructions(code) if s.opname in ("LOAD_GLOBAL", "LOAD_NAME")]


def _modules_compiled_in(compiled: Any) -> Iterator[str]:
    """The modules that a Numba function reads, itself or through those that it calls."""
    functions = [compiled.py_func]
    for function in functions:  # which grows
        values = [function.__globals__.get(name) for name in _globals_read(function.__code__)]
        for value in values + [cell.cell_contents for cell in function.__closure__ or ()]:
            if isinstance(value, ModuleType):
                yield value.__name__
            elif hasattr(value, "py_func") and value.py_func not in functions:
                functions.append(value.py_func)


def _without(namespace: dict[str, Any], names: set[str]) -> dict[str, Any]:
    return {name: value for name, value in namespace.items() if name not in names}


def _cached(function: Callable[..., object], parameters: dict[str, Any]) -> Callable[..., object]:
    return functools.lru_cache(**parameters)(function)


class _Module:
    """Stands for a user's module in a worker."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self.__dict__ = namespace
