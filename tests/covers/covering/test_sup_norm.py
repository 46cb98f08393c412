"""Breaking the symmetry of a cover with free centres in the sup norm, and its certificates."""

from dataclasses import replace
from itertools import combinations, count, permutations

import numpy as np
import pytest

import theorytools as tt
from tests.support.cases import seeds
from theorytools.checkers.cover_numbers import NoSmallCover
from theorytools.covers.covering import sup_norm
from theorytools.encodings.covering import Assignment
from theorytools.runtime.bitset import from_words
from theorytools.runtime.packed_sets import pack
from theorytools.runtime.status import OPEN
from theorytools.solvers.colouring.symmetries import colouring_symmetry
from theorytools.solvers.sat import Solver, refutation

BOTH = {"lower", "upper"}


def symmetric_graph(rng, size):
    """Random orbits of pairs, under a permutation with cycles of one length."""
    names, length = rng.sample(range(size), size), rng.randint(2, size)
    cycles = [names[i : i + length] for i in range(0, size - length + 1, length)]
    step = {v: cycle[i - 1] for cycle in cycles for i, v in enumerate(cycle)}
    adjacent, density = np.zeros((size, size), bool), rng.uniform(0.3, 1) / length
    for u, v in combinations(range(size), 2):
        for _ in range(length if rng.random() < density else 0):
            adjacent[u, v] = adjacent[v, u] = True
            u, v = step.get(u, u), step.get(v, v)
    return adjacent


def chromatic_number(adjacent):
    def extends(colours, most):
        if len(colours) == len(adjacent):
            return True
        near = {c for c, edge in zip(colours, adjacent[len(colours)]) if edge}
        allowed = set(range(min(most, max(colours, default=-1) + 2))) - near
        return any(extends([*colours, c], most) for c in allowed)

    return next(most for most in count(1) if extends([], most))


def class_of(size, edges):
    """At scale 1/2 its conflict graph has these edges."""
    return tt.FunctionClass([[1 - (f == u) + (f == v) for u, v in edges] for f in range(size)])


@pytest.fixture
def only_sat(monkeypatch):
    greedy = sup_norm.DsaturSearch.advance
    monkeypatch.setattr(
        sup_norm.DsaturSearch,
        "advance",
        lambda search, run, work: greedy(search, run, work) if work >> 59 else OPEN,
    )
    monkeypatch.setattr(sup_norm.TabuSearch, "advance", lambda *_: False)
    monkeypatch.setattr(sup_norm, "weigh_requirements", lambda *_: (0, None))


def test_the_clauses_keep_a_colouring_whenever_there_is_one():
    run, broken = tt.Run(), 0
    for rng in seeds(80):
        adjacent, clique = symmetric_graph(rng, rng.randint(4, 14)), []
        for v in rng.sample(range(len(adjacent)), rng.randint(0, 4)):
            if adjacent[v, clique].all():
                clique.append(v)
        order, graph, clique, symmetries = colouring_symmetry(run, pack(adjacent), clique)
        least, broken = chromatic_number(adjacent), broken + bool(symmetries)
        for size in range(max(1, len(clique), least - 1), least + 2):
            assignment = Assignment(
                list(map(from_words, graph)), clique, size, run.tick, symmetries
            )
            with Solver(assignment.formula) as solver:
                model = solver.solve(run)
            assert (model is not None) == (size >= least)
            if model is not None:
                colour = np.array(assignment.centres(model))[np.argsort(order)]
                assert not (adjacent & (colour[:, None] == colour)).any()
    assert broken >= 20


def test_covers_of_symmetric_classes_agree_with_brute_force(only_sat):
    for rng in seeds(40):
        adjacent = symmetric_graph(rng, rng.randint(9, 16))
        if edges := np.argwhere(np.triu(adjacent)).tolist():
            F = class_of(len(adjacent), edges)
            result = tt.covering_number.solve(F, F.points, "1/2", certify=True)
            assert (result.value, result.verify()) == (chromatic_number(adjacent), BOTH)


@pytest.mark.parametrize(("points", "size"), [(5, 4), (6, 4), (7, 5), (11, 6)])
def test_differences_of_unit_vectors_need_as_many_centres_as_sperner_says(
    points, size, only_sat, tmp_path
):
    # The conflict graph joins the arcs (i, j) and (j, k) of a complete digraph. It needs the least
    # n colours such that the subsets of n things have an antichain with a set for each point.
    F = class_of(points, list(permutations(range(points), 2))).dual()
    result = tt.covering_number.solve(F, F.points, "1/2", certify=True)
    assert result.value == size and result.proof.symmetries
    tt.save(result, tmp_path / "cover.json")
    assert tt.load(tmp_path / "cover.json").verify() == BOTH


def forged(F, scale, p, graph, apart, size, symmetries):
    """A false lower bound, with a true refutation of the formula that these symmetries give."""
    result = tt.covering_number.solve(F, F.points, scale, p)
    assert result.value <= size
    formula = Assignment(graph, apart, size, symmetries=symmetries).formula
    requirements = tuple((f, (-1,) * len(F.points)) for f in F)
    proof = NoSmallCover(requirements, size, refutation(tt.Run(), formula), apart, (), symmetries)
    assert proof.refutation
    return replace(result, lower=size + 1, upper=size + 1, witness=None, proof=proof)


@pytest.mark.parametrize(
    ("moved", "message"),
    [((0, 1, 3, 2), "does not keep the graph"), ((0, 1, 3, 3), "not a permutation")],
)
def test_a_false_symmetry_is_refused(moved, message):
    # The path 2, 0, 1, 3 has one colouring, in which 2 has the later colour.
    F, graph = class_of(4, [(0, 1), (0, 2), (1, 3)]), [0b0110, 0b1001, 0b0001, 0b0010]
    with pytest.raises(tt.CertificateError, match=message):
        forged(F, "1/2", "inf", graph, (0, 1), 2, (moved,)).verify()


def test_a_proof_fails_if_its_symmetries_are_changed(only_sat):
    F = class_of(7, list(permutations(range(7), 2))).dual()
    result = tt.covering_number.solve(F, F.points, "1/2", certify=True)
    proof, rows = result.proof, [f for f, _ in result.proof.requirements]
    turned = tuple(rows.index((*f[1:], f[0])) for f in rows)
    for message, change in (
        ("moves the clique", {"symmetries": (turned,)}),
        ("larger conflicts", {"conflicts": (((0, 1), (1, 1)),)}),
        ("not a permutation", {"symmetries": (turned[1:],)}),
        (None, {"symmetries": ()}),
        (None, {"size": 2}),
        (None, {"size": 5}),
    ):
        with pytest.raises(tt.CertificateError, match=message):
            replace(result, proof=replace(proof, **change)).verify()
