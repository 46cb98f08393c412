"""Orbital branching and the bound from blocks, forced on, for graphs with large groups."""

from dataclasses import replace
from itertools import combinations, product

import networkx as nx
import numpy as np
import pytest

import theorytools as tt
from tests.support.cases import seeds
from theorytools.checkers.lagrangian_bound import Options
from theorytools.encodings.branching_proofs import BlockProof, LagrangianProof
from theorytools.runtime.packed_sets import pack
from theorytools.solvers.independent_set import branch_and_bound, lagrangian_search, tabu_search
from theorytools.solvers.independent_set.lagrangian_search import LagrangianSearch
from theorytools.solvers.independent_set.search import IndependentSetSearch


@pytest.fixture(autouse=True)
def forced(monkeypatch):
    for name, value in ("WORK_BEFORE_SYMMETRY", 0), ("WORK_PER_PAIR", 0), ("SLICE", 60):
        monkeypatch.setattr(branch_and_bound, name, value)


def symmetric_options(rng):
    """Owners (copy, position), and options whose blocks no permutation of the copies, and no
    rotation of the positions, changes. The owners are numbered at random."""
    copies, length = rng.choice([(1, 17), (1, 24), (2, 9), (3, 7), (4, 5), (4, 7), (6, 5)])
    owners = list(product(range(copies), range(length)))
    rng.shuffle(owners)
    kinds = [
        [{0, *rng.sample(range(length), rng.randint(1, 3))}, {*rng.sample(range(length), across)}]
        for across in rng.choices([0, 1, 1, 2], k=rng.choice([1, 1, 2]))
    ]
    return [
        (f, [(y - x) % length in shifts[c != d] for d, y in owners])
        for f, (c, x) in enumerate(owners)
        for shifts in kinds
    ]


def test_symmetric_searches_agree_with_networkx_and_are_proved(monkeypatch):
    # Tabu search would find the optimum by itself, and hide a case that was wrongly left out.
    monkeypatch.setattr(tabu_search, "take_steps", lambda *_: None)
    orbital = blocks = 0
    for rng in seeds(40):
        options = symmetric_options(rng)
        owners, blocked = map(np.array, zip(*options))
        conflicts = blocked[:, owners] | blocked[:, owners].T
        expected = nx.max_weight_clique(nx.from_numpy_array(~conflicts), weight=None)[1]
        for search in (
            IndependentSetSearch(tt.Run(), pack(conflicts)),
            LagrangianSearch(tt.Run(), owners, pack(blocked)),
        ):
            bounds = []
            found = search.largest(tt.Run(), narrowed=bounds.append)
            assert len(found) == expected <= min([search.bound, *bounds])
            assert not any(conflicts[pair] for pair in combinations(found, 2))
        monkeypatch.setattr(lagrangian_search, "STEPS_BEFORE_PARTS", rng.choice([1, 64]))
        proof = LagrangianSearch(tt.Run(), owners, pack(blocked)).proof(tt.Run(), expected)
        checker = Options(
            owners.tolist(), [sum(b << g for g, b in enumerate(row)) for _, row in options]
        )
        checker.require_at_most(expected, proof)
        with pytest.raises(tt.CertificateError):
            checker.require_at_most(expected - 1, proof)
        orbital, blocks = orbital + bool(proof.orbital), blocks + bool(proof.blocks)
    assert orbital >= 4 and blocks >= 4


def test_a_search_that_starts_again_has_a_level_for_each_owner():
    blocked = np.array([[(f - g) % 21 in (0, 1) for g in range(21)] for f in range(21)])
    search = LagrangianSearch(tt.Run(), np.arange(21), pack(blocked))
    worker = search.first_worker(10)
    assert len(worker.stack) > 21 and worker.frames[0, 0] == 10


def graph_of(size, edges):
    near = [1 << v for v in range(size)]
    for u, v in edges:
        near[u], near[v] = near[u] | 1 << v, near[v] | 1 << u
    return Options(range(size), near)


def edge_steps(*edges):
    return (tuple((1, edge) for edge in edges), None)


def test_forged_orbital_steps_are_refused():
    # In a path on three vertices, taking the middle one gives 1, and the two ends give 2.
    path, closed = graph_of(3, [(0, 1), (1, 2)]), ((), None)
    honest = LagrangianProof((), 1, (closed, closed), ((0, ((2, 1, 0),), (0,)),))
    path.require_at_most(2, honest)
    with pytest.raises(tt.CertificateError, match="keep the graph"):
        path.require_at_most(1, replace(honest, orbital=((0, ((1, 2, 0),), (1,)),)))
    # The reflection is an automorphism, but not of the case in which vertex 0 is taken or banned.
    for case in (0, 1):
        steps = ((0, (), (0,)), (case, ((2, 1, 0),), (0,)))
        with pytest.raises(tt.CertificateError, match="keep its case"):
            path.require_at_most(2, LagrangianProof((), 1, (closed,) * 3, steps))


def test_forged_blocks_are_refused():
    # Three blocks of two vertices. Only the first two blocks are joined, so the maximum is 4.
    graph = graph_of(6, product((0, 1), (2, 3)))
    two = LagrangianProof((), 1, (edge_steps((0, 2), (1, 3)),))
    four = LagrangianProof((), 1, (edge_steps(),))
    blocks, swap = ((0, 1), (2, 3), (4, 5)), (2, 3, 0, 1, 4, 5)
    honest = BlockProof(blocks, (swap,), (((0, 1), 2, two), ((0, 2), 4, four)))
    graph.require_at_most(6, LagrangianProof((), 1, (), blocks=honest))
    for forged in (
        honest,
        replace(honest, cases=honest.cases[:1]),
        replace(honest, cases=honest.cases[:1], generators=((2, 3, 4, 5, 0, 1),)),
        replace(honest, cases=honest.cases[:1], generators=(), blocks=blocks[:2]),
        replace(honest, cases=(((0, 1), 2, two), ((0, 2), 2, two))),
        replace(honest, cases=(((0, 1), 2, two), ((2,), 2, four))),
        replace(honest, blocks=((0, 4), (2, 3), (1, 5))),
    ):
        with pytest.raises(tt.CertificateError):
            graph.require_at_most(3, LagrangianProof((), 1, (), blocks=forged))
