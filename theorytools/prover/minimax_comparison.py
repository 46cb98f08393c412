"""The minimax value that a potential's bound is compared with, and the check of its evidence."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ..core.errors import TooLarge, Unfinished
from ..core.quantities import Quantity
from ..core.result import Result, require
from ..learning.online.minimax import minimax_regret

if TYPE_CHECKING:
    from .potentials import PotentialCheck

MINIMAX_SECONDS = 5
"""The value is only for comparison, so after this long its bounds will do."""


def _arguments(check: PotentialCheck) -> dict[str, Any]:
    shared = {"rounds": check.rounds, "randomized": check.randomized}
    if check.table is None:
        return {"problem": check.game, **shared, "total": True}
    return {"F": check.game, **shared, "realizable": check.realizable, "order": "adaptive"}


def _with_evidence(result: Result[Any], timeout: float | None = None) -> Result[Any]:
    """The result without any bound that its evidence does not prove."""
    sides = result.verify(timeout)
    lower = result.lower if "lower" in sides else -math.inf
    return replace(result, lower=lower, upper=result.upper if "upper" in sides else math.inf)


def find_minimax(
    check: PotentialCheck, protocol: Quantity[Any] | None, seconds: float
) -> Result[Any] | None:
    """The best total that any learner can guarantee, or None if that is out of reach."""
    quantity = minimax_regret if protocol is None else protocol
    limit = min(MINIMAX_SECONDS, seconds / 2)
    try:
        result = quantity.solve(**_arguments(check), timeout=limit, certify=True)
        return _with_evidence(result, seconds - limit)
    except (TooLarge, Unfinished):
        return None


def check_minimax(check: PotentialCheck) -> None:
    """Raises ``CertificateError`` unless it is of this game, and its evidence proves its bounds."""
    if (result := check.minimax) is None:
        return
    if check.table is None:
        is_same = result.quantity == minimax_regret.name
    else:
        is_same = result.checker == "protocol" and result.definition == check.table
    is_same = is_same and _arguments(check).items() <= result.arguments.items()
    require(is_same and result.tolerance is None, "the minimax value is that of another game")
    proved = _with_evidence(result)
    has_evidence = (proved.lower, proved.upper) == (result.lower, result.upper)
    require(has_evidence, "the minimax value has no evidence")
