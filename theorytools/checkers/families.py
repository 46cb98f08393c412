"""Where the checker of each built-in quantity is.

A quantity declares the tag of a family of checkers, and its results are saved with that tag. A tag
never changes. To move or rename a module of checkers, edit its place here.
"""

from ..core.hooks import load
from ..core.result import Checker

MODULES = {
    "adversaries": "checkers.adversaries",
    "compression": "checkers.compression",
    "cover_numbers": "checkers.cover_numbers",
    "disambiguation": "checkers.disambiguation",
    "entropy": "checkers.entropy",
    "games": "checkers.games",
    "mistakes": "checkers.mistakes",
    "multiclass": "checkers.multiclass",
    "one_inclusion": "checkers.one_inclusion",
    "optimal_rules": "checkers.optimal_rules",
    "packing": "checkers.packing",
    "rademacher": "checkers.rademacher",
    "rates": "checkers.rates",
    "sequences": "checkers.sequences",
    "shattering": "checkers.shattering",
    "structure": "checkers.structure",
    "teaching": "checkers.teaching",
    "zero_cover": "checkers.zero_cover",
}


def find_checker(family: str | None, quantity: str) -> Checker | None:
    """The function ``check_<quantity>`` of that family, if there is one."""
    if family not in MODULES:
        return None
    return getattr(load(MODULES[family]), f"check_{quantity}", None)
