"""Checking that few options can be chosen at once, where each has an owner and blocks owners.

Two options conflict if either blocks the other's owner, and every option blocks its own.
Sets of options and of owners are Python integers.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from ..core.records import Record
from ..core.result import require
from ..encodings.bitsets import members

Priced = tuple[tuple[int, tuple[int, ...]], ...]


@dataclass(frozen=True)
class Pricing(Record):
    """A branch and bound, written out.

    Each option on the ``trail`` replaces the others that conflict with all that it does, and is
    chosen if no conflict is left. Each of the ``steps`` then takes the latest open case, and has
    cliques of options with prices in ``unit``-ths. If the bound from those does not close the
    case, the step names an owner to split it on, or None to go on with what the prices settled.
    """

    trail: tuple[int, ...]
    unit: int
    steps: tuple[tuple[Priced, int | None], ...]


class Options:
    def __init__(self, owners: Sequence[int], blocked: Sequence[int]) -> None:
        self.of: dict[int, int] = {}
        blockers: dict[int, int] = {}
        for v, owner in enumerate(owners):
            self.of[owner] = self.of.get(owner, 0) | 1 << v
            for other in members(blocked[v]):
                blockers[other] = blockers.get(other, 0) | 1 << v
        self.conflicts = [
            blockers[owner] | sum(self.of.get(other, 0) for other in members(blocks))
            for owner, blocks in zip(owners, blocked)
        ]

    def against_all(self, options: int, among: int) -> int:
        """Those ``among`` that conflict with every one of ``options``."""
        for v in members(options):
            among &= self.conflicts[v]
        return among

    def require_at_most(self, bound: int, proof: Pricing) -> None:
        alive = (1 << len(self.conflicts)) - 1
        for u in proof.trail:
            require(0 <= u < len(self.conflicts) and alive >> u & 1, "the trail has a dead option")
            alive &= ~self.against_all(self.conflicts[u] & alive, alive) | 1 << u
            if self.conflicts[u] & alive == 1 << u:
                alive, bound = alive ^ 1 << u, bound - 1
        require(type(proof.unit) is int and proof.unit > 0, "the unit must be a positive integer")
        # A case stands for the choices of over ``bound`` live options that use the required owners.
        cases: list[tuple[int, frozenset[int]]] = [(alive, frozenset())]
        for cliques, owner in proof.steps:
            require(cases, "the proof goes on after its last case")
            alive, required = cases.pop()
            case = self._priced(self._beside(alive, required), required, cliques, proof.unit, bound)
            if case is not None and owner is None:
                cases.append(case)
            elif case is not None and owner is not None:
                alive, required = case
                cases += [(alive & ~self.of[owner], required), (alive, required | {owner})]
        require(not cases, "the proof leaves a case open")

    def _beside(self, alive: int, required: frozenset[int]) -> int:
        """The live options that leave room for each required owner."""
        before = None
        while alive != before:
            before = alive
            for owner in required:
                alive &= ~self.against_all(alive & self.of[owner], alive & ~self.of[owner])
        return alive

    def _priced(
        self, alive: int, required: frozenset[int], cliques: Priced, unit: int, bound: int
    ) -> tuple[int, frozenset[int]] | None:
        """What is left of a case under these prices: None if nothing is.

        A choice has at most one option of each clique. So its size is at most the sum of the
        prices and of its options' profits: 1 each, less the prices of the option's cliques.
        """
        if not all(alive & self.of[owner] for owner in required):
            return None
        profit = dict.fromkeys(members(alive), unit)
        slack = -(bound + 1) * unit
        for price, clique in cliques:
            require(type(price) is int and price >= 0, "a price must be a whole number")
            common = alive
            for v in clique:
                require(v in profit and common >> v & 1, "a priced set is not a live clique")
                common &= self.conflicts[v] ^ 1 << v
                profit[v] -= price
            slack += price
        gains = {}
        for owner, options in self.of.items():
            if options & alive:
                best = max(profit[v] for v in members(options & alive))
                gains[owner] = best if owner in required else max(best, 0)
        slack += sum(gains.values())
        if slack < 0:
            return None
        for owner, gain in gains.items():
            alive ^= sum(
                1 << v for v in members(alive & self.of[owner]) if gain - profit[v] > slack
            )
        return alive, required | {owner for owner, gain in gains.items() if gain > slack}
