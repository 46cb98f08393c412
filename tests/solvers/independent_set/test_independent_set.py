from itertools import combinations, permutations

import networkx as nx
import numpy as np
import pytest

import theorytools as tt
from tests.support.cases import seeds
from tests.support.oracles.packings import largest_choice
from theorytools.checkers.lagrangian_bound import Options
from theorytools.encodings.branching_proofs import LagrangianProof
from theorytools.runtime.packed_sets import pack
from theorytools.solvers.independent_set import branch_and_bound
from theorytools.solvers.independent_set import search as plain_search
from theorytools.solvers.independent_set.lagrangian_search import LagrangianSearch
from theorytools.solvers.independent_set.search import IndependentSetSearch


def maximum_clique(run, adjacent, *limits, **options):
    conflicts = ~adjacent
    np.fill_diagonal(conflicts, True)
    return IndependentSetSearch(run, pack(conflicts)).largest(run, *limits, **options)


def random_graph(rng, size, density):
    upper = np.triu(np.random.default_rng(rng.getrandbits(32)).random((size, size)) < density, 1)
    return upper | upper.T


@pytest.fixture(params=["whole", "sliced", "lagrangian"])
def schedule(request, monkeypatch):
    """Small slices send even small graphs through every worker, and through both bounds."""
    if request.param != "whole":
        monkeypatch.setattr(branch_and_bound, "SLICE", 60)
    if request.param == "lagrangian":
        monkeypatch.setattr(plain_search, "LAGRANGIAN_SIZE", 0)


def test_agrees_with_networkx(schedule):
    for rng in seeds(40):
        adjacent = random_graph(rng, rng.choice([0, 1, 9, 30, 40, 63, 64, 65]), rng.random() * 0.8)
        expected = nx.max_weight_clique(nx.from_numpy_array(adjacent), weight=None)[1]
        bounds = []
        search = IndependentSetSearch(tt.Run(), pack(~adjacent))
        clique = search.largest(tt.Run(), narrowed=bounds.append) or []
        assert len(clique) == expected <= min([search.bound, *bounds])
        assert all(adjacent[u, v] for u, v in combinations(clique, 2))
        assert maximum_clique(tt.Run(), adjacent, floor=expected) is None


def test_the_clique_does_not_depend_on_the_threads(schedule, monkeypatch):
    for rng in seeds(3):
        adjacent, found = random_graph(rng, 60, 0.6), []
        for threads in (1, 3):
            monkeypatch.setattr(tt.settings, "threads", threads)
            found.append(maximum_clique(tt.Run(), adjacent))
        assert found[0] == found[1]


def test_it_stops_at_the_ceiling():
    adjacent = random_graph(next(seeds(1)), 600, 0.9)
    assert len(maximum_clique(tt.Run(), adjacent, ceiling=20)) >= 20


def random_options(rng):
    size, density = rng.randint(1, 16), rng.random() / 2
    owners = sorted(rng.choices(range(size), k=rng.randint(1, 36)))
    return size, [(f, {f} | {g for g in range(size) if rng.random() < density}) for f in owners]


def test_choices_agree_with_brute_force_and_are_proved(schedule):
    for rng in seeds(60):
        size, options = random_options(rng)
        owners = [f for f, _ in options]
        blocked = pack(np.array([[g in blocks for g in range(size)] for _, blocks in options]))
        search = LagrangianSearch(tt.Run(), np.array(owners), blocked)
        chosen = [options[v] for v in search.largest(tt.Run())]
        assert len(chosen) == largest_choice(chosen) == largest_choice(options)
        proof = search.proof(tt.Run(), len(chosen))
        checker = Options(owners, [sum(1 << g for g in blocks) for _, blocks in options])
        checker.require_at_most(len(chosen), proof)
        with pytest.raises(tt.CertificateError):
            checker.require_at_most(len(chosen) - 1, proof)


def test_parts_that_do_not_touch_add_up(schedule, monkeypatch):
    monkeypatch.setattr(LagrangianSearch, "quick", lambda search: search.reduced.chosen)
    monkeypatch.setattr(LagrangianSearch, "tabu_first", False)
    for rng in seeds(25):
        size, options, expected = 0, [], 0
        for _ in range(rng.randint(2, 4)):
            more, part = random_options(rng)
            options += [(size + f, {size + g for g in blocks}) for f, blocks in part]
            size, expected = size + more, expected + largest_choice(part)
        owners = np.array([f for f, _ in options])
        blocked = pack(np.array([[g in blocks for g in range(size)] for _, blocks in options]))
        for floor in (0, expected - 2, expected - 1, expected):
            search, bounds = LagrangianSearch(tt.Run(), owners, blocked), []
            chosen = [
                options[v] for v in search.largest(tt.Run(), floor, narrowed=bounds.append) or ()
            ]
            assert len(chosen) == (expected if floor < expected else 0)
            assert all(f not in blocks for (f, _), (_, blocks) in permutations(chosen, 2))
            assert min([search.bound, *bounds]) >= expected


PENTAGON = Options(range(5), [0b10011, 0b00111, 0b01110, 0b11100, 0b11001])
EDGES = tuple((1, (v, (v + 1) % 5)) for v in range(5))


def test_half_of_each_edge_bounds_a_pentagon():
    PENTAGON.require_at_most(2, LagrangianProof((), 2, ((EDGES, None),)))
    with pytest.raises(tt.CertificateError, match="open"):
        PENTAGON.require_at_most(1, LagrangianProof((), 2, ((EDGES, None),)))


@pytest.mark.parametrize(
    "proof",
    [
        LagrangianProof((), 1, ((((1, (0, 1, 2, 3, 4)),), None),)),
        LagrangianProof((), 1, ((((1, (0, 0, 1)), (1, (2, 3))), None),)),
        LagrangianProof((), 1, ((((-9, ()),), None),)),
        LagrangianProof((), -1, (((), None),)),
        LagrangianProof((), 1, ()),
        LagrangianProof((7,), 1, (((), None),)),
    ],
)
def test_a_false_pricing_is_refused(proof):
    with pytest.raises(tt.CertificateError):
        PENTAGON.require_at_most(1, proof)
