"""Checking an upper bound on an independent set, by branch and bound with Lagrangian bounds.

The vertices are options. Each has an owner, and blocks some owners, always including its own. Two
options conflict if either blocks the other's owner, so an independent set has at most one option
of each owner. Sets of options and of owners are Python integers.
"""

from collections.abc import Sequence
from functools import partial
from math import comb

from ..core.result import require
from ..encodings.bitsets import members
from ..encodings.branching_proofs import (
    BlockProof,
    LagrangianProof,
    Multipliers,
    OrbitalStep,
    bound_from_blocks,
)
from .symmetry import image_of, orbital_cases, require_graph_symmetry


class Options:
    """The conflict graph.

    ``of[owner]`` is the set of that owner's options, and ``conflicts[v]`` the closed neighbourhood
    of option v.
    """

    def __init__(self, owners: Sequence[int], blocked: Sequence[int]) -> None:
        self.owners, self.blocked = owners, blocked
        self.of: dict[int, int] = {}
        blockers: dict[int, int] = {}
        for v, owner in enumerate(owners):
            self.of[owner] = self.of.get(owner, 0) | 1 << v
            for other in members(blocked[v]):
                blockers[other] = blockers.get(other, 0) | 1 << v
        # The owners' sets are disjoint, so their sum is their union.
        self.conflicts = [
            blockers[owner] | sum(self.of.get(other, 0) for other in members(blocks))
            for owner, blocks in zip(owners, blocked)
        ]

    def among(self, options: int) -> "Options":
        """The graph of these options alone, numbered afresh."""
        kept = list(members(options))
        return Options([self.owners[v] for v in kept], [self.blocked[v] for v in kept])

    def against_all(self, options: int, among: int) -> int:
        """Those ``among`` that conflict with every one of ``options``."""
        for v in members(options):
            among &= self.conflicts[v]
        return among

    def require_at_most(self, bound: int, proof: LagrangianProof) -> None:
        """No independent set has more than ``bound`` options."""
        alive = (1 << len(self.conflicts)) - 1
        for u in proof.trail:
            require(0 <= u < len(self.conflicts) and alive >> u & 1, "the trail has a dead option")
            # An option that conflicts with u and all its neighbours can be exchanged for u.
            dominated = self.against_all(self.conflicts[u] & alive, alive) & ~(1 << u)
            alive &= ~dominated
            if self.conflicts[u] & alive == 1 << u:  # u has no neighbour left, so take it
                alive ^= 1 << u
                bound -= 1
        if proof.blocks is not None:
            most = self.among(alive)._by_blocks(proof.blocks)
            return require(most <= bound, "the blocks do not give this bound")
        require(type(proof.unit) is int and proof.unit > 0, "the unit must be a positive integer")
        # A case stands for the choices of over ``bound`` live options that use the required owners.
        cases: list[tuple[int, frozenset[int]]] = [
            (live, frozenset()) for live in self._first_cases(alive, proof.orbital)
        ]
        for cliques, owner in proof.steps:
            require(cases, "the proof goes on after its last case")
            alive, required = cases.pop()
            alive = self._beside(alive, required)
            case = self._narrowed(alive, required, cliques, proof.unit, bound)
            if case is None:
                continue
            if owner is None:
                cases.append(case)
            else:
                alive, required = case
                cases += [(alive & ~self.of[owner], required), (alive, required | {owner})]
        require(not cases, "the proof leaves a case open")

    def _first_cases(self, alive: int, steps: Sequence[OrbitalStep]) -> list[int]:
        """Sets of live options. Every independent set has an image within one of them."""
        if not steps:
            return [alive]
        names, graph = list(members(alive)), self.among(alive).conflicts
        cases = []
        for taken, out in orbital_cases(steps, len(graph), partial(require_graph_symmetry, graph)):
            for v in members(taken):
                out |= graph[v] ^ 1 << v
            cases.append(alive & ~image_of(names, out))
        return cases

    def _by_blocks(self, proof: BlockProof) -> int:
        """The bound that the proof gives."""
        listed = sorted(v for block in proof.blocks for v in block)
        whole = listed == list(range(len(self.conflicts))) and all(proof.blocks)
        require(whole, "the blocks are not a partition of the options")
        blocks, on_blocks = [sum(1 << v for v in block) for block in proof.blocks], []
        for moved in proof.generators:
            require_graph_symmetry(self.conflicts, moved)
            images = [image_of(moved, block) for block in blocks]
            require(set(images) == set(blocks), "a symmetry does not permute the blocks")
            on_blocks.append([blocks.index(image) for image in images])
        bounds: dict[int, int] = {}  # for each set of blocks
        for choice, most, reason in proof.cases:
            require(type(most) is int and set(choice) <= set(range(len(blocks))), "a wrong case")
            self.among(sum(blocks[i] for i in set(choice))).require_at_most(most, reason)
            pending = [sum(1 << i for i in set(choice))]
            while pending:
                if (chosen := pending.pop()) not in bounds:
                    bounds[chosen] = most
                    pending += [image_of(moved, chosen) for moved in on_blocks]
        sizes = {chosen.bit_count() for chosen in bounds}
        require(len(sizes) == 1 and 0 not in sizes, "the cases must have equally many blocks")
        j = sizes.pop()
        require(len(bounds) == comb(len(blocks), j), "a choice of blocks has no case")
        if j == 1:
            return sum(bounds.values())
        return bound_from_blocks(len(blocks), j, max(bounds.values()))

    def _beside(self, alive: int, required: frozenset[int]) -> int:
        """The live options that leave room for each required owner."""
        before = None
        while alive != before:
            before = alive
            for owner in required:
                alive &= ~self.against_all(alive & self.of[owner], alive & ~self.of[owner])
        return alive

    def _narrowed(
        self, alive: int, required: frozenset[int], cliques: Multipliers, unit: int, bound: int
    ) -> tuple[int, frozenset[int]] | None:
        """What is left of a case under these multipliers: None if nothing is.

        An independent set has at most one option of each clique. So its size is at most the sum of
        the multipliers and of its options' profits: 1 each, less the multipliers of its cliques.
        """
        if not all(alive & self.of[owner] for owner in required):
            return None
        profit = dict.fromkeys(members(alive), unit)
        slack = -(bound + 1) * unit
        for multiplier, clique in cliques:
            require(
                type(multiplier) is int and multiplier >= 0, "a multiplier must be a whole number"
            )
            common = alive
            for v in clique:
                require(v in profit and common >> v & 1, "a relaxed set is not a live clique")
                common &= self.conflicts[v] ^ 1 << v
                profit[v] -= multiplier
            slack += multiplier
        gains = {}
        for owner, options in self.of.items():
            if options & alive:
                best = max(profit[v] for v in members(options & alive))
                gains[owner] = best if owner in required else max(best, 0)
        slack += sum(gains.values())
        if slack < 0:
            return None
        # Reduced-cost fixing. The bound falls by gain - profit[v] if v is chosen, and by gain if
        # the owner is left out. A fall of more than the slack would close the case.
        for owner, gain in gains.items():
            alive ^= sum(
                1 << v for v in members(alive & self.of[owner]) if gain - profit[v] > slack
            )
        return alive, required | {owner for owner, gain in gains.items() if gain > slack}
