"""Exact dimensions, covers, games and conjecture checking for learning theory.

Names load on first use. Each folder lists its public ones in its ``__init__.pyi``.
"""

from importlib import import_module

__version__ = "0.3.0"

_NAMESPACES = ("classes", "define", "solvers", "theorems")
_FOLDERS = (
    "core",
    "checkers",
    "dimensions",
    "covers",
    "complexity",
    "learning",
    "claims",
    "prover",
    "files",
    "display",
)


def __getattr__(name: str) -> object:
    if name == "__all__":
        return __dir__()
    if name in _NAMESPACES:
        return import_module(f"{__name__}.{name}")
    for folder in _FOLDERS:
        package = import_module(f"{__name__}.{folder}")
        if name in package.__all__:
            value = globals()[name] = getattr(package, name)
            return value
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    packages = (import_module(f"{__name__}.{folder}") for folder in _FOLDERS)
    return sorted([*_NAMESPACES, *(name for package in packages for name in package.__all__)])
