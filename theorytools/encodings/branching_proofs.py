"""How a branch and bound is written out by ``solvers/``, and read by ``checkers/``."""

from dataclasses import dataclass

from ..core.records import Record

OrbitalStep = tuple[int, tuple[tuple[int, ...], ...], tuple[int, ...]]
"""The number of a case, symmetries of that case, and the items on whose orbits it is split."""

Multipliers = tuple[tuple[int, tuple[int, ...]], ...]
"""Pairs of a Lagrangian multiplier and the clique whose constraint it relaxes."""


@dataclass(frozen=True)
class LagrangianProof(Record):
    """A branch and bound, written out.

    ``trail`` lists reductions by domination. Each of the ``steps`` then takes the latest open case,
    and has cliques of options with multipliers in ``unit``-ths. If their bound does not close the
    case, the step names an owner to branch on, or None to go on with the options that are left.

    The first cases are those of the ``orbital`` branching. With ``blocks`` there are no steps. In
    both, the options that the trail leaves are numbered afresh, in order.
    """

    trail: tuple[int, ...]
    unit: int
    steps: tuple[tuple[Multipliers, int | None], ...]
    orbital: tuple[OrbitalStep, ...] = ()
    blocks: "BlockProof | None" = None


@dataclass(frozen=True)
class BlockProof(Record):
    """A bound on an independent set, from bounds on any j of some blocks of options.

    The ``generators`` permute the ``blocks``, which are disjoint and hold every option. The
    ``cases`` have a choice of j blocks from each orbit, a bound on their union, and its proof.
    """

    blocks: tuple[tuple[int, ...], ...]
    generators: tuple[tuple[int, ...], ...]
    cases: tuple[tuple[tuple[int, ...], int, LagrangianProof], ...]


def bound_from_blocks(blocks: int, j: int, most: int) -> int:
    """If the j fullest blocks hold at most ``most``, each of the others holds a j-th or less."""
    return most + (blocks - j) * (most // j)
