"""Exact dimensions, covers, games and conjecture checking for learning theory.

>>> import theorytools as tt
>>> F = tt.classes.thresholds(7)
>>> tt.vc_dimension(F), tt.littlestone_dimension(F)
(1, 3)

Make a class, a table with a row per function and a column per point:
    tt.FunctionClass(["001", "011"])       from rows, an array, a frame or a pasted matrix
    tt.classes.halfspaces(X)               on your points; help(tt.classes) has the catalogue
    tt.load("table.csv")                   from a table, a list of sets or a graph

Compute a quantity. Each has a help page with its definition, and these forms of call:
    tt.littlestone_dimension(F)            the exact value
    tt.littlestone_dimension.at_least(3, F)
    r = tt.littlestone_dimension.solve(F, timeout=10, certify=True)
    r.lower, r.upper, r.witness, r.verify(), r.draw(), tt.save(r, "r.json")

Define your own, as a tree, a pattern, a protocol or a formula:
    help(tt.define)

See the main quantities at once, of one class or of several:
    tt.analyze(F)

Test a conjecture:
    tt.check("vc <= ldim", tt.spaces.classes(max_points=4))
    tt.find("ldim > vc", tt.spaces.classes(max_points=4))
    tt.conjecture(["vc", "ldim", "rtd"])   the inequalities between quantities
    tt.guess("ldim", tt.classes.thresholds, range(1, 41))
    tt.theorems                            published results, as claims

dir(tt) lists every name, and each has its own help, as in help(tt.check).
In a shell, run ``theorytools --help``.
"""

# Names load on first use. Each folder lists its public ones in its ``__init__.pyi``.

from importlib import import_module

__version__ = "0.3.0"

_NAMESPACES = ("atlas", "classes", "define", "solvers", "theorems")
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
    "analysis",
    "discovery",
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
