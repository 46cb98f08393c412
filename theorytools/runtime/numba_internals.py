"""The private names of Numba that the package uses. It works without each of them.

A release of Numba may move any of these. Each function here then does nothing, and its docstring
says what is lost. No value is ever changed.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib import import_module
from typing import Any, Protocol

from ..core.forks import hold_while_forking

Kernel = Any
"""What ``numba.njit`` returns."""

# What using a name may raise once it has gone, or takes other arguments.
_GONE = (ImportError, AttributeError, TypeError, ValueError)


def _private(module: str, name: str) -> Any:
    return getattr(import_module(f"numba.core.{module}"), name)


def _option(name: str, value: bool) -> dict[str, bool]:
    with suppress(*_GONE):
        if hasattr(_private("cpu", "CPUTargetOptions"), name):
            return {name: value}
    return {}


NO_REFERENCE_COUNTS = _option("_nrt", False)
"""Options for ``njit``. Without them, kernels that slice arrays are slower."""

NO_C_WRAPPER = _option("no_cfunc_wrapper", True)
"""Options for ``njit``. Without them, compiling takes longer."""


class Store(Protocol):
    """Where the machine code of one kernel is kept. A key starts ``(signature, processor)``."""

    def has(self, key: tuple[Any, ...]) -> bool: ...

    def load(self, key: tuple[Any, ...]) -> object: ...

    def save(self, key: tuple[Any, ...], code: object) -> None: ...


def cache_in(kernel: Kernel, store: Callable[[str, Callable[[object], bytes]], Store]) -> None:
    """Keep a kernel's code in ``store(folder, pickled)``, or else compile it in every process.

    Numba chooses the folder, and ``pickled`` is its way to turn code into bytes. Its own files are
    never used in place of the store, since they can be stale.
    """
    # RuntimeError and OSError mean that there is no writable folder to cache in, or no source.
    with suppress(*_GONE, RuntimeError, OSError):
        files = _cache_class()(kernel.py_func)
        if hasattr(files, "_cache_file"):
            files._cache_file = store(files.cache_path, _private("serialize", "dumps"))
            kernel._cache = files


@cache
def _cache_class() -> type:
    class ForgivingCache(_private("caching", "FunctionCache")):  # type: ignore[misc]
        def _index_key(self, signature: object, codegen: Any) -> tuple[object, object]:
            # Numba would go on to pickle a closure's cells. The store digests the source itself.
            return signature, codegen.magic_tuple()

        def load_overload(self, *arguments: object) -> object:
            with suppress(*_GONE):
                return super().load_overload(*arguments)
            return None

        def save_overload(self, *arguments: object) -> None:
            with suppress(*_GONE, OSError):  # a full disk costs only a later compilation
                super().save_overload(*arguments)

    return ForgivingCache


def is_on_disk(kernel: Kernel, signature: tuple[Any, ...]) -> bool:
    """Whether the store has code for these types. Without that, a kernel starts interpreted."""
    with suppress(*_GONE):
        key = kernel._cache._index_key(signature, kernel.targetctx.codegen())
        return bool(kernel._cache._cache_file.has(key))
    return False


def in_place_of_compiling(kernel: Kernel, replacement: Callable[[Any], Any]) -> None:
    """Replace ``compile_for`` by ``replacement(compile_for)``, or else always compile.

    Numba calls ``compile_for(*arguments)`` when Python calls a kernel that has no machine code
    loaded for those types, and then calls what that returns. Other calls cost no more for this.
    """
    with suppress(*_GONE):
        kernel._compile_for_args = replacement(kernel._compile_for_args)


def is_compiled_as_written(function: object) -> bool:
    """Whether ``register_jitable`` was applied. Without that, its callers are always compiled."""
    with suppress(*_GONE):
        for known, numba_type in _private("typing.templates", "builtin_registry").globals:
            if known is function:
                maker = numba_type.templates[0]._overload_func.__qualname__
                return bool(maker.startswith("register_jitable."))
    return False


def around_calls(kernel: Kernel, before: Callable[[], None], after: Callable[[], None]) -> None:
    """Run these around each call from Python. Without that, Ctrl-C may crash some kernels.

    A wrapper would not do, since other kernels must still be able to call this one.
    """
    with suppress(*_GONE):
        kernel.__class__ = _surrounded(kernel.__class__, before, after)


@cache
def _surrounded(dispatcher: Any, before: Callable[[], None], after: Callable[[], None]) -> type:
    class Surrounded(dispatcher):
        def __call__(self, *arguments: object, **keywords: object) -> object:
            before()
            try:
                return super().__call__(*arguments, **keywords)
            finally:
                after()

    return Surrounded


def around_compiling(before: Callable[[], None], after: Callable[[], None]) -> None:
    """Run these as a thread asks for, and gives up, the lock for compiling or loading a kernel.

    Without that, compiling counts against timeouts, and Ctrl-C may be lost during it.
    """
    _listen("numba:compiler_lock", before, after)


def before_each_pass(action: Callable[[], None]) -> None:
    """Run this between the compiler's passes. Without that, Ctrl-C waits for a whole kernel."""
    _listen("numba:run_pass", action, lambda: None)


def around_generating_code(before: Callable[[], None], after: Callable[[], None]) -> None:
    """Run these around compiling, but not loading, a kernel. Without that, it is not announced."""
    _listen("numba:compile", before, after)


def _listen(kind: str, start: Callable[[], None], end: Callable[[], None]) -> None:
    with suppress(*_GONE):
        methods = {"on_start": lambda *_: start(), "on_end": lambda *_: end()}
        listener = type("Listener", (_private("event", "Listener"),), methods)
        _private("event", "register")(kind, listener())


def hold_compiler_while_forking() -> None:
    """Without this, a child that is forked while another thread compiles can never compile."""
    with suppress(*_GONE):
        hold_while_forking(_private("compiler_lock", "global_compiler_lock"))
