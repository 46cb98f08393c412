"""Where the checker of each built-in quantity is.

A quantity declares the tag of a family of checkers, and its results are saved with that tag. A tag
never changes. To move or rename a module of checkers, edit its place here.
"""

from typing import Any

from ..core.arguments import read_class
from ..core.hooks import load
from ..core.quantities import find_quantity
from ..core.result import Checker, Proved, Result, require

MODULES = {
    "adversaries": "checkers.adversaries",
    "compression": "checkers.compression",
    "cover_numbers": "checkers.cover_numbers",
    "disambiguation": "checkers.disambiguation",
    "entropy": "checkers.entropy",
    "games": "checkers.games",
    "log_loss": "checkers.log_loss",
    "mistakes": "checkers.mistakes",
    "multiclass": "checkers.multiclass",
    "one_inclusion": "checkers.one_inclusion",
    "optimal_rules": "checkers.optimal_rules",
    "packing": "checkers.packing",
    "rademacher": "checkers.rademacher",
    "rates": "checkers.rates",
    "sequences": "checkers.sequences",
    "shattering": "checkers.shattering",
    "solvers": "checkers.solvers",
    "specifying_sets": "checkers.specifying_sets",
    "structure": "checkers.structure",
    "teaching": "checkers.teaching",
    "zero_cover": "checkers.zero_cover",
}

SHAPES: dict[str, str] = {
    "pattern": "checkers.patterns",
    "shattered_nodes": "checkers.shattered_nodes",
    "protocol": "checkers.protocols",
    "queries": "checkers.defined_games",
    "tree": "checkers.defined_games",
}
"""For each shape of ``tt.define``, the module that has ``check_<shape>(result, F)``."""


def check_definition(result: Result[Any]) -> Proved:
    """What the evidence proves of the table that the result carries.

    Under a built-in's name, that must be the table of the built-in's own definition.
    """
    F = read_class(result.arguments["F"])
    if result.definition is None:  # time ran out before the table was made
        require(result.witness is None and result.proof is None, "the evidence has no table")
        return Proved()
    known = find_quantity(result.quantity)
    if known is not None and known.builtin:
        same_shape = known.checker == result.checker
        own = same_shape and known.parts["definition"](**known.bind(**result.arguments))
        require(own == result.definition, f"the table is not the definition of {known.name}")
    shape = str(result.checker)
    proved: Proved = getattr(load(SHAPES[shape]), f"check_{shape}")(result, F)
    return proved


def find_checker(family: str | None, quantity: str) -> Checker | None:
    """The function ``check_<quantity>`` of that family, if there is one."""
    if family in SHAPES:
        return check_definition
    if family not in MODULES:
        return None
    return getattr(load(MODULES[family]), f"check_{quantity}", None)
