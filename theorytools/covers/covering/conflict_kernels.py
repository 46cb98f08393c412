"""The compiled comparisons of ``conflict_graph``: domination, and conflicts in the sup norm."""

import numpy as np

from ...runtime.bitset import bit
from ...runtime.jit import hot


@hot
def find_representatives(
    low: np.ndarray,
    high: np.ndarray,
    columns: np.ndarray,
    rows: np.ndarray,
    kept: np.ndarray,
    representative: np.ndarray,
) -> None:
    """Represent each row by a kept row whose spans lie inside its own on the columns, or keep it.

    The last entry of ``kept`` counts the kept rows, and ``representative`` gets positions among
    them.
    """
    for f in rows:
        place = 0
        while place < kept[-1]:
            g = kept[place]
            for c in columns:
                if low[g, c] < low[f, c] or high[g, c] > high[f, c]:
                    break
            else:
                break
            place += 1
        if place == kept[-1]:
            kept[place] = f
            kept[-1] += 1
        representative[f] = place


@hot
def mark_conflicts(
    nodes: np.ndarray, codes: np.ndarray, reach: np.ndarray, start: int, stop: int, out: np.ndarray
) -> None:
    """Join each row of a range to the earlier rows that are out of its reach at a shared node."""
    for d in range(start, stop):
        for e in range(d):
            for t in range(nodes.shape[1]):
                # Paths that have parted never meet again.
                if nodes[d, t] != nodes[e, t]:
                    break
                if codes[d, t] > reach[codes[e, t]] or codes[e, t] > reach[codes[d, t]]:
                    out[d, e >> 6] |= bit(e)
                    out[e, d >> 6] |= bit(d)
                    break
