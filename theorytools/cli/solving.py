"""Solving one quantity for a command."""

import sys
from time import monotonic
from typing import Any

from ..core.errors import TooLarge
from ..core.quantities import Quantity
from ..core.result import Result


def solve(
    quantity: Quantity[Any], arguments: dict[str, Any], timeout: float | None, certify: bool
) -> Result[Any]:
    """Saving certifies unasked, so a certificate that is too large must not cost the value."""
    started = monotonic()
    try:
        return quantity.solve(**arguments, timeout=timeout, certify=certify)
    except TooLarge as error:
        if not certify:
            raise
        left = None if timeout is None else max(0, timeout - (monotonic() - started))
        result = quantity.solve(**arguments, timeout=left)
        print(f"theorytools: {quantity.name} has no certificate: {error}", file=sys.stderr)
        return result
