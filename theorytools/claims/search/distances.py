"""How far a case is from being an example. Floats here only steer a search; they decide nothing.

A comparison that fails is as far as its sides are apart. Dimensions are small whole numbers, so
that alone seldom changes with one cell, and a monotone quantity gets a finer measure. If it is too
small, each further function brings it nearer. If it is too large, and its witnesses need only a
few points, the distance is summed over the sets of so many points on which it is too large.
"""

from __future__ import annotations

import math
import random
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from itertools import combinations
from typing import Any

import numpy as np

from ...core.quantities import Quantity
from ..language import reals
from ..language.evaluation import UNSETTLED, Scope
from ..language.syntax import Node
from ..spaces.pools import Pool
from .cases import CaseEvaluator, Outcome, rationed
from .query import Query

FAR = 10**9
"""The distance of a case with no value."""
STEERING_SECONDS = 1.0
"""A distance needs the values on both sides, which may be far harder than comparing them was."""
PRIORITY = 10**4
"""The weight of the bounds that a run keeps once it has met them, against 1 for the others."""
LEVEL = 20
"""A quantity that is too small gains as much from a rise of 1 as from so many more functions."""
MAX_TRACE_CELLS = 1 << 19
"""The sets of points, times the functions or the patterns on a set: some milliseconds of work."""
MAX_REMEMBERED = 1 << 18

Violation = tuple[str, Callable[[random.Random], tuple[int, int]]]
"""The name of a class, and a way to draw a cell (function, point) that is part of the trouble."""
Distance = tuple[float, list[Violation]]

_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}


class Distances:
    """``keeps_upper_bounds``: whether to grow a class within its upper bounds, or else to reach
    the lower bounds first and then repair the others. Each suits some claims."""

    def __init__(self, query: Query) -> None:
        self.query, self.evaluator = query, CaseEvaluator(query)
        self.keeps_upper_bounds = True
        self._has_user_code = any(
            node.form == "predicate" or (node.form == "quantity" and not node.value.builtin)
            for node in query.claim.node.walk()
        )
        self._values: dict[Any, dict[bytes, float]] = {}

    def of(self, scope: Scope, outcome: Outcome) -> Distance:
        query = self.query
        if outcome.kind == "value":
            return -_rough(outcome.detail), []
        with suppress(*UNSETTLED), rationed(STEERING_SECONDS):
            if outcome.kind in ("unmet", "miss"):
                parts = [] if query.where is None else [self._of(query.where.node, scope, True)]
                if query.optimizes:
                    parts.append((FAR / 2, []))  # any case with a value is better
                else:
                    parts.append(self._of_claim(scope, outcome.kind == "miss"))
                return _total(parts)
        return FAR, []

    def _of_claim(self, scope: Scope, premise_is_met: bool) -> Distance:
        """A claim need not make sense where its premise fails, so no user's code runs there."""
        claim = self.query.claim.node
        if premise_is_met or not self._has_user_code:
            with suppress(ValueError, TypeError):
                return self._of(claim, scope, self.query.goal != "check")
        return FAR / 2, []

    def _of(self, node: Node, scope: Scope, wanted: bool) -> Distance:
        name = node.function
        if name == "not":
            return self._of(node.args[0], scope, not wanted)
        if name in ("and", "all", "or", "any"):
            parts = [self._of(part, scope, wanted) for part in node.args]
            if (name in ("and", "all")) == wanted:
                return _total(parts)
            return min(parts, key=lambda part: part[0])
        with suppress(*UNSETTLED):
            if self.evaluator.truth(node, scope) == wanted:
                return 0.0, []
            if name in _OPPOSITE:
                return self._of_comparison(node, scope, name if wanted else _OPPOSITE[name])
        return 1.0, []

    def _of_comparison(self, node: Node, scope: Scope, relation: str) -> Distance:
        """``relation`` is the one that should hold between the two sides, and does not."""
        values = [self.evaluator.value(part, scope) for part in node.args]
        if relation == "!=" or not all(isinstance(value, reals.NUMBERS) for value in values):
            return 1.0, []
        sides = list(zip(node.args, map(_rough, values)))
        if relation in (">", ">=") or (relation == "==" and sides[0][1] < sides[1][1]):
            sides.reverse()
        (too_large, high), (too_small, low) = sides
        gap = high - low + (relation in ("<", ">"))
        if name := self._monotone_in(too_small):
            # More functions help only up to a point, or the class would grow without end.
            enough = 2 ** min(high + 2, 12)
            lacking = LEVEL * gap + max(0.0, enough - len(scope[name]))
            return lacking * (1 if self.keeps_upper_bounds else PRIORITY), []
        if name := self._monotone_in(too_large):
            weight = PRIORITY if self.keeps_upper_bounds else 1
            most = math.ceil(low) - 1 if relation in ("<", ">") else math.floor(low)
            excess, cells = self._excess(too_large, scope, name, most) or (LEVEL * gap, None)
            return weight * excess, [] if cells is None else [(name, cells)]
        return 0.5 + high - low, []

    def _monotone_in(self, node: Node) -> str | None:
        """The class being searched, if this is a monotone quantity of it."""
        if node.form == "quantity" and node.value.monotone and node.keywords:
            subject = node.keywords[0][1]
            if subject.form == "name" and subject.value in self.query.staged:
                return str(subject.value)
        return None

    def _excess(self, node: Node, scope: Scope, name: str, most: int) -> tuple[float, Any] | None:
        """Over the sets of points on which the quantity is above ``most``: the sum of the numbers
        of functions that have the rarest pattern there. None if that would take too long."""
        q, F = node.value, scope[name]
        if q.witness_size is None or len(node.keywords) > 1 or most < 0:
            return None
        try:
            size = q.witness_size(most + 1)[1]
        except TypeError:  # the size depends on a further argument
            return None
        letters, width = len(F.labels) + F.is_partial, len(F.points)
        if not 0 < size < width:
            return None
        if math.comb(width, size) * max(len(F), letters**size) > MAX_TRACE_CELLS:
            return None
        sets, weights = _sets(width, size, letters)
        patterns = ((F.codes + np.float32(F.is_partial)) @ weights).astype(np.intp)
        offsets = np.arange(len(sets)) * letters**size
        counts = np.bincount((patterns + offsets).ravel(), minlength=len(sets) * letters**size)
        counts = counts.reshape(len(sets), -1)
        pool = Pool(tuple(range(size)), F.labels, F.is_partial, 1, None)
        (bad,) = np.nonzero(self._on_traces(q, pool, counts > 0) > most)
        if not len(bad):
            return None
        present = np.where(counts[bad] > 0, counts[bad], len(F))
        cells = partial(_rare_cell, sets[bad], patterns[:, bad], present)
        return float(present.min(axis=1).sum()), cells

    def _on_traces(self, q: Quantity[Any], pool: Pool, traces: np.ndarray) -> np.ndarray:
        """The value of q on each class, which is given as a row of flags over the pool."""
        known = self._values.setdefault((q, pool), {})
        if len(known) > MAX_REMEMBERED:
            known.clear()
        packed = np.packbits(traces, axis=1)
        keys = packed.view(f"V{packed.shape[1]}").ravel().tolist()
        for place, key in enumerate(keys):
            if key not in known:
                known[key] = _rough(q(pool.take(np.flatnonzero(traces[place]))))
        return np.array([known[key] for key in keys])


@lru_cache(8)
def _sets(width: int, size: int, letters: int) -> tuple[np.ndarray, np.ndarray]:
    """Each set of so many points, and the matrix that takes a row to its pattern on each."""
    sets = np.array(list(combinations(range(width), size)))
    weights = np.zeros((width, len(sets)), np.float32)  # exact, for patterns number under 2^24
    weights[sets, np.arange(len(sets))[:, None]] = letters ** np.arange(size)[::-1]
    return sets, weights


def _rare_cell(
    sets: np.ndarray, patterns: np.ndarray, counts: np.ndarray, rng: random.Random
) -> tuple[int, int]:
    """A point of one of the sets, and a function that has a rarest pattern on that set."""
    chosen = rng.randrange(len(sets))
    rarest = counts[chosen, patterns[:, chosen]] == counts[chosen].min()
    return int(rng.choice(np.flatnonzero(rarest).tolist())), int(rng.choice(sets[chosen].tolist()))


def _total(parts: list[Distance]) -> Distance:
    return sum(part[0] for part in parts), [found for part in parts for found in part[1]]


def _rough(value: Any) -> float:
    if type(value) is int and abs(value) < 10**6:
        return value
    return float(reals.larger(-(10**6), reals.smaller(value, 10**6)))
