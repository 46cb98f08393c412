"""The evidence of the public solvers: duality for the linear ones, and proofs for the others."""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations
from typing import Any

from ..core.numbers import Rational
from ..core.result import Proved, Result, require
from ..encodings.branching_proofs import LagrangianProof
from ..encodings.hitting import hitting_formula
from .lagrangian_bound import Options
from .lrat import require_refutation

Vector = Sequence[Rational]


def _dot(a: Vector, b: Vector) -> Rational:
    require(all(isinstance(v, int | Fraction) for v in (*a, *b)), "a number is not rational")
    return sum(u * v for u, v in zip(a, b, strict=True) if u and v)


def _combination(weights: Vector, rows: Sequence[Vector], width: int) -> list[Rational]:
    require(all(len(row) == width for row in rows), "the rows differ in length")
    return [_dot(weights, [row[j] for row in rows]) for j in range(width)]


def check_matrix_game(result: Result[Any], loss: Sequence[Vector]) -> Proved:
    rows, columns = result.witness
    for mixture in (rows, columns):
        require(min(mixture) >= 0 and sum(mixture) == 1, "a mixture is not a distribution")
    guaranteed = min(_dot(row, columns) for row in loss)
    return Proved(guaranteed, max(_combination(rows, loss, len(columns))))


def check_linear_program(
    result: Result[Any],
    subject_to: Sequence[tuple[Vector, str, Rational]],
    free: Sequence[int],
    maximize: Any = None,
    minimize: Any = None,
) -> Proved:
    """A minimum of c.x is checked as the maximum of -c.x."""
    require((maximize is None) != (minimize is None), "there must be one objective")
    sign = 1 if minimize is None else -1
    c = [sign * entry for entry in (maximize if minimize is None else minimize)]
    rows, bounds = [row for row, _, _ in subject_to], [bound for _, _, bound in subject_to]
    # The sign that each row's slack b - a.x must have. It is also that of the row's multiplier.
    senses = [{"<=": 1, ">=": -1, "==": 0}[sense] for _, sense, _ in subject_to]

    def feasible(x: Vector, limits: Vector) -> bool:
        slacks = [limit - _dot(row, x) for row, limit in zip(rows, limits)]
        signed = all(v >= 0 or j in free for j, v in enumerate(x))
        return signed and all(
            s * slack >= 0 if s else not slack for s, slack in zip(senses, slacks)
        )

    reached: Any = None
    most: Any = None
    if result.witness is not None:
        require(feasible(result.witness, bounds), "the witness is not feasible")
        reached = _dot(c, result.witness)
    proof = result.proof or {}
    if "direction" in proof:
        ray = proof["direction"]
        endless = reached is not None and feasible(ray, [0] * len(rows)) and _dot(c, ray) > 0
        require(endless, "the objective does not grow for ever in this direction")
        reached = most = math.inf
    elif "multipliers" in proof:
        y = [sign * entry for entry in proof["multipliers"]]
        require(all(s * v >= 0 for s, v in zip(senses, y)), "a multiplier has the wrong sign")
        # Each feasible x has yA.x <= y.b. With no witness, the claim is that 0 <= yA.x < 0.
        floor = c if reached is not None else [0] * len(c)
        for j, (entry, least) in enumerate(zip(_combination(y, rows, len(c)), floor)):
            require(entry == least if j in free else entry >= least, "the dual is not feasible")
        most = _dot(y, bounds)
        if reached is None:
            require(most < 0, "the multipliers give no contradiction")
            reached = most = -math.inf
    if sign > 0:
        return Proved(reached, most)
    return Proved(*(None if bound is None else -bound for bound in (most, reached)))


def check_separable(
    result: Result[Any], positive: Sequence[Vector], negative: Sequence[Vector], homogeneous: bool
) -> Proved:
    if result.witness is not None:
        w, b = result.witness
        parted = all(_dot(w, x) > b for x in positive) and all(_dot(w, x) < b for x in negative)
        require(parted and not (homogeneous and b), "the witness does not separate the points")
        return Proved(True, True)
    if result.proof is None:
        return Proved()
    # For any separator, the sum of p (w.x - b) less that of q (w.x - b) would be positive, and 0.
    p, q = result.proof
    width = len((positive or negative)[0])
    require(min((*p, *q)) >= 0 and any((*p, *q)), "the weights must be 0 or more, and not all 0")
    require(len(p) == len(positive) and len(q) == len(negative), "each point needs a weight")
    meet = _combination(p, positive, width) == _combination(q, negative, width)
    require(meet and (homogeneous or sum(p) == sum(q)), "the weighted sums differ")
    return Proved(False, False)


def check_maximum_clique(
    result: Result[Any], vertices: Sequence[Any], edges: Sequence[tuple[Any, Any]]
) -> Proved:
    position = {v: i for i, v in enumerate(vertices)}
    apart = [(1 << len(vertices)) - 1] * len(vertices)
    for u, v in edges:
        require(u != v, "an edge is a loop")
        apart[position[u]] &= ~(1 << position[v])
        apart[position[v]] &= ~(1 << position[u])
    clique = [position[v] for v in result.witness]
    require(not any(apart[i] >> j & 1 for i, j in combinations(clique, 2)), "it is not a clique")
    if len(clique) == len(vertices):
        return Proved(len(clique), len(clique))
    if result.proof is None:
        return Proved(len(clique))
    proof = LagrangianProof(**result.proof)
    Options(range(len(vertices)), apart).require_at_most(len(clique), proof)
    return Proved(len(clique), len(clique))


def check_minimum_hitting_set(result: Result[Any], sets: Sequence[Sequence[Any]]) -> Proved:
    if not all(sets):
        return Proved(math.inf, math.inf)
    chosen = set(result.witness)
    require(not any(map(chosen.isdisjoint, sets)), "the witness misses a set")
    if not chosen:
        return Proved(0, 0)
    if result.proof is None:
        return Proved(None, len(chosen))
    require_refutation(hitting_formula(sets, len(chosen) - 1), result.proof)
    return Proved(len(chosen), len(chosen))
