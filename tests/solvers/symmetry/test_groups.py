"""Automorphism groups, against all permutations and against published orders."""

import random
from itertools import combinations, permutations, product
from math import factorial

import networkx as nx
import numpy as np
import pytest

import theorytools as tt
from theorytools.checkers.symmetry import orbit, require_graph_symmetry, require_table_symmetry
from theorytools.core.run import Run, Stop
from theorytools.solvers.symmetry.groups import graph_group, table_group


def group_of(graph):
    graph = nx.convert_node_labels_to_integers(graph)
    group = graph_group(Run(), [0] * len(graph), *zip(*graph.edges))
    neighbours = [sum(1 << w for w in graph[v]) for v in range(len(graph))]
    for moved in group.generators.tolist():
        require_graph_symmetry(neighbours, moved)
    return group


def assert_is(group, elements, size):
    assert group.order == len(elements)
    generators = group.generators[:, :size].tolist()
    assert set(map(tuple, generators)) <= set(elements)
    for v in range(size):
        images = sorted({moved[v] for moved in elements})
        assert group.orbit(v).tolist() == images
        assert orbit(generators, v) == sum(1 << w for w in images)


@pytest.mark.parametrize("seed", range(40))
def test_groups_and_stabilisers_of_small_graphs(seed):
    rng = random.Random(seed)
    n, density = rng.randint(1, 6), rng.choice([0.15, 0.5, 0.9])
    colours = [rng.random() < 0.15 for _ in range(n)]
    edges = {
        e: int(rng.random() < 0.1) for e in combinations(range(n), 2) if rng.random() < density
    }
    elements = [
        g
        for g in permutations(range(n))
        if [colours[v] for v in g] == colours
        and {tuple(sorted((g[u], g[v]))): label for (u, v), label in edges.items()} == edges
    ]
    ends = [u for u, _ in edges], [v for _, v in edges]
    group = graph_group(Run(), colours, *ends, list(edges.values()))
    assert_is(group, elements, n)
    sets = [rng.sample(range(n), rng.randint(0, min(n, 2))) for _ in range(2)]
    kept = [g for g in elements if all({g[v] for v in part} == set(part) for part in sets)]
    assert_is(group.stabiliser(Run(), *sets), kept, n)


@pytest.mark.parametrize("relabel", [False, True])
@pytest.mark.parametrize("seed", range(20))
def test_groups_of_small_tables(seed, relabel):
    rng = random.Random(seed)
    values = rng.choice([[0, 1], [0, 1, 2], [-1, 0, 1]])
    table = [[rng.choice(values) for _ in range(3)] for _ in range(4)]
    elements = []
    for rows, columns in product(permutations(range(4)), permutations(range(3))):
        try:
            require_table_symmetry(table, rows, columns, relabel)
        except tt.CertificateError:
            continue
        elements.append((*rows, *(4 + column for column in columns)))
    assert_is(table_group(Run(), np.array(table), relabel), elements, 7)


@pytest.mark.parametrize(
    ("graph", "order"),
    [
        (nx.petersen_graph(), 120),
        (nx.frucht_graph(), 1),
        (nx.hoffman_singleton_graph(), 252000),
        (nx.paley_graph(29).to_undirected(), 29 * 14),
        (nx.complete_graph(40), factorial(40)),
        (nx.disjoint_union_all(map(nx.cycle_graph, [3, 3, 6, 6, 6])), 6**2 * 2 * 12**3 * 6),
    ],
)
def test_published_orders(graph, order):
    assert group_of(graph).order == order


def test_cubes_and_parities():
    cube = np.array(list(product([0, 1], repeat=8)))
    assert table_group(Run(), cube).order == factorial(8)
    assert table_group(Run(), cube, relabel=True).order == factorial(8) << 8
    parities = cube[:32] @ cube[:32].T % 2
    assert table_group(Run(), parities).order == 31 * 30 * 28 * 24 * 16


def test_forged_symmetries_are_rejected():
    path = [0b010, 0b101, 0b010]
    require_graph_symmetry(path, [2, 1, 0])
    for moved in ([1, 0, 2], [0, 1, 0], [-1, 1, 0], [0, 1], [2.0, 1, 0]):
        with pytest.raises(tt.CertificateError):
            require_graph_symmetry(path, moved)
    assert require_table_symmetry([[0], [1]], [1, 0], [0], relabel=True) == [{0: 1, 1: 0}]
    for table, relabel in (
        ([[0], [1], [2]], False),
        ([[0], [1], [1]], True),
        ([[0], [-1], [1]], True),
    ):
        with pytest.raises(tt.CertificateError):
            require_table_symmetry(table, [1, 0, 2], [0], relabel)


def test_a_mapping_does_not_pass_for_the_permutation_of_its_keys():
    with pytest.raises(tt.CertificateError, match="permutation"):
        require_table_symmetry([[0, 1]], [0], {0: 1, 1: 0})


def test_the_deadline_is_kept():
    with pytest.raises(Stop):
        table_group(Run(timeout=0), np.eye(50, dtype=int))
