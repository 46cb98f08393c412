from itertools import product

import networkx as nx
import pytest

import theorytools as tt
from tests.support.cases import as_class, random_rows, seeds
from tests.support.oracles.teaching import isomorphic


@pytest.mark.parametrize("flips", [False, True])
def test_it_agrees_with_the_oracle(flips, monkeypatch):
    monkeypatch.setattr("theorytools.solvers.symmetry.graphs.SLICE", 1)
    verdicts = set()
    for rng in seeds(150):
        labels, most = rng.choice([((0, 1), 4), ((0, 1, 2), 3)])
        rows, n = random_rows(rng, labels, 8, most, partial=rng.random() < 0.3)
        renamings = [dict(zip(labels, rng.sample(labels, len(labels)))) for _ in range(n)]
        if rng.random() < 0.5:
            renamings = [dict(zip(labels, labels))] * n
        order = rng.sample(range(n), n)
        others = [[r.get(row[x]) for x, r in zip(order, renamings)] for row in rows]
        if others and rng.random() < 0.4:
            rng.choice(others)[0] = rng.choice(labels)
        rng.shuffle(others)
        expected = isomorphic(rows, list(map(tuple, others)), n, labels, flips)
        F, G = as_class(rows, n, labels), as_class(others, n, labels)
        assert F.is_isomorphic(G, flips=flips) is expected
        verdicts.add(expected)
    assert verdicts == {True, False}


def edges(G, rng):
    names = dict(zip(G, rng.sample(range(len(G)), len(G))))
    pairs = [(names[u], names[v]) for u, v in G.edges]
    return tt.FunctionClass.from_sets(rng.sample(pairs, len(pairs)))


def test_regular_structures_that_colours_alone_cannot_tell_apart():
    def cycles(*lengths):
        return nx.disjoint_union_all(map(nx.cycle_graph, lengths))

    cells = list(product(range(4), repeat=2))
    steps = [(0, 1), (1, 0), (1, 1)]
    shrikhande = nx.Graph(((x, y), ((x + a) % 4, (y + b) % 4)) for x, y in cells for a, b in steps)
    rooks = nx.cartesian_product(nx.complete_graph(4), nx.complete_graph(4))
    pairs = [
        (cycles(6), cycles(3, 3)),
        (cycles(*[3] * 6, 6), cycles(*[3] * 8)),
        (shrikhande, rooks),
    ]
    for rng, (G, H), flips in product(seeds(1), pairs, (False, True)):
        assert edges(G, rng).is_isomorphic(edges(G, rng), flips=flips)
        assert not edges(G, rng).is_isomorphic(edges(H, rng), flips=flips)


def test_point_names_do_not_matter_but_labels_do():
    F = tt.classes.thresholds(2)
    assert F.is_isomorphic(tt.FunctionClass([[0, 0], [1, 0], [1, 1]], points="ab"))
    assert not F.is_isomorphic(2 * F, flips=True)
    with pytest.raises(TypeError, match="not a class"):
        F.is_isomorphic([[0, 0]])


def test_it_gives_no_answer_after_its_timeout():
    F = tt.classes.intervals(6)
    with pytest.raises(tt.Unfinished, match="whether the classes are isomorphic"):
        F.is_isomorphic(F, timeout=0)
    assert F.is_isomorphic(F, timeout=600)
    with pytest.raises(ValueError, match="timeout"):
        F.is_isomorphic(F, timeout=-1)


def test_a_flag_given_as_text_is_refused():
    F, G = tt.FunctionClass(["00", "01", "11"]), tt.FunctionClass(["00", "01", "10"])
    with pytest.raises(TypeError, match="flips is 'False'"):
        tt.classes.is_isomorphic(F, G, flips="False")
