"""Classes that a group leaves unchanged: their encodings, and the searches that use them."""

from itertools import combinations, product

import networkx as nx
import pytest

import theorytools as tt
from tests.support.cases import seeds
from tests.support.oracles import shattering
from theorytools.claims.sat import invariant_search, table_search
from theorytools.claims.sat.conditions import Conditions, orbits_of
from theorytools.claims.search.query import read_query
from theorytools.core.run import Run
from theorytools.solvers.sat import Solver

classes, subclasses = tt.spaces.classes, tt.spaces.subclasses


@pytest.mark.parametrize(
    ("term", "points", "values"),
    [
        *((term, n, (0, 1)) for term in ("vc", "ldim", "threshold") for n in (4, 5)),
        ("ldim", 3, (0, 1, tt.STAR)),
        ("seq_fat(1)", 3, (0, 1, 2)),
        ("natarajan", 3, (0, 1, 2)),
    ],
)
def test_under_each_group_the_formula_gives_a_class_its_value(term, points, values):
    query = read_query("maximize", term, classes(points, values), None, {})
    (stage,) = query.stages
    for group in invariant_search.small_groups(query, stage):
        conditions, orbits = Conditions(Run(), query, stage, group), orbits_of(stage["F"], group)
        above = {k: conditions.sought(k)[0] for k in range(points + 1)}
        members = conditions.unknowns["F"].F.members
        with Solver(conditions.formula) as solver:
            for rng in seeds(4):
                chosen = set(rng.choices(orbits, k=rng.randint(1, 5)))
                F = stage["F"].take([i for i, orbit in enumerate(orbits) if orbit in chosen])
                fixed = [x if orbit in chosen else -x for x, orbit in zip(members, orbits)]
                value = sum(solver.attempt(Run(), [*fixed, x]) for x in above.values())
                assert value == tt.evaluate(term, F), (group, list(F))


def test_auto_finds_a_class_that_needs_flips_and_never_says_none():
    found = tt.find("star <= 2 and ldim >= 3", classes(4), symmetry="auto")
    assert shattering.littlestone(list(found.example), 4) == 3 and found.minimality != "proved"
    assert tt.find("star <= 2 and ldim >= 3", classes(4), symmetry="cyclic").status == "unknown"
    nothing = tt.find("vc > ldim", classes(4), symmetry="auto", certify=True)
    assert (nothing.status, nothing.finished, nothing.proof) == ("unknown", True, None)


@pytest.mark.parametrize("term", ["vc", "ldim", "threshold", "td_min"])
def test_the_best_invariant_subclass_is_that_of_a_listing(term):
    pool = tt.FunctionClass(list(tt.classes.small_sets(6, 3)), points="abcdef")
    turn, mirror = [1, 2, 3, 4, 5, 0], [5, 4, 3, 2, 1, 0]
    orbits = {frozenset(g[i:] + g[:i] for g in (f, f[::-1]) for i in range(6)) for f in pool}
    unions = [
        tt.FunctionClass([f for orbit in some for f in orbit], points="abcdef", labels=(0, 1))
        for k in (1, 2, 3)
        for some in combinations(orbits, k)
    ]
    reached = {(len(F), tt.evaluate(term, F)) for F in unions}
    for size, value in product((6, 8, 12), range(1, 4)):
        found = tt.find(
            f"size == {size} and {term} == {value}", subclasses(pool), symmetry=[turn, mirror]
        )
        assert found.finished
        assert found.status == ("found" if (size, value) in reached else "unknown")


def test_a_group_must_take_the_given_class_to_itself():
    chain = subclasses(tt.classes.thresholds(4))
    with pytest.raises(ValueError, match="moves a function out"):
        tt.find("vc == 1", chain, symmetry="cyclic")
    assert tt.find("vc == 1", chain, symmetry="auto").status == "unknown"
    found = tt.find("vc == 2", subclasses(tt.classes.small_sets(5, 2)), symmetry="auto")
    assert found.verify() == {"example"}
    with pytest.raises(ValueError, match="same points"):
        tt.find("vc(F) == vc(G)", F=chain, G=subclasses(tt.classes.cube(2)), symmetry="auto")


def test_an_exact_search_takes_turns_with_the_groups(monkeypatch):
    monkeypatch.setattr(table_search, "suggestions", lambda run, pool, goal: iter(()))
    monkeypatch.setattr(table_search, "TURNS_BEFORE_GROUPS", 1)
    found = tt.find("star <= 4 and ldim >= 6", classes(8), method="table")
    assert (len(found.example), found.minimality, found.verify()) == (64, "proved", {"example"})


def test_the_groups_change_no_exact_answer(monkeypatch):
    monkeypatch.setattr(table_search, "goal_of", lambda boxes, box: None)
    monkeypatch.setattr(table_search, "TALL", 0)
    monkeypatch.setattr(table_search, "TURN", 1)
    best = tt.maximize("ldim", classes(4), "star <= 2", method="table", certify=True)
    assert (best.value, best.verify()) == (3, {"lower", "upper"})
    assert tt.find("vc <= 1 and ldim >= 3", classes(4), method="table").status == "none"


@pytest.mark.parametrize("term", ["vc", "ldim", "td_min", "td"])
def test_swapping_the_points_of_a_given_class_loses_no_subclass(term):
    for rng in seeds(3):
        # The first three points are interchangeable, and the last is not.
        kinds = rng.sample(list(product(range(4), (0, 1))), 5)
        rows = [f for f in product((0, 1), repeat=4) if (sum(f[:3]), f[3]) in kinds]
        space = subclasses(tt.FunctionClass(rows, labels=(0, 1)))
        reached = tt.tabulate(["size", term], space)
        for size, value in product(range(2, 7), (1, 2)):
            found = tt.find(f"size == {size} and {term} == {value}", space, method="sat")
            assert (found.status == "found") == ((size, value) in reached)


def test_renamings_of_subclasses_leave_a_graph_of_each_isomorphism_type():
    pairs = list(combinations(range(6), 2))
    space = subclasses(tt.FunctionClass.from_sets(pairs, range(6)))
    query = read_query("find", "size >= 1", space, None, {})
    conditions, left = Conditions(Run(), query, query.stages[0]), []
    with Solver(conditions.formula) as solver:
        while (model := solver.solve(Run())) is not None:
            (edges,) = conditions.members(model)
            conditions.exclude((edges,))
            left.append(nx.Graph(pairs[i] for i in edges))
    types: list[nx.Graph] = []
    for graph in left:
        if not any(nx.is_isomorphic(graph, other) for other in types):
            types.append(graph)
    # There are 156 graphs on 6 vertices, one of them with no edge, and 32,768 labelled ones.
    assert len(types) == 155 and len(left) < 2 * 155


def test_a_proof_about_subclasses_swaps_points_only_if_the_claim_allows():
    triples = subclasses(tt.FunctionClass.from_sets(combinations(range(5), 3), range(5)))
    best = tt.maximize("size", triples, where="vc <= 1", certify=True)
    assert (best.symmetries, best.verify()) == ({"points"}, {"lower", "upper"})
    assert best.value == tt.maximize("size", triples, where="vc <= 1", method="sweep").value
    for f in triples.F:  # each is the only example of a claim that names it
        found = tt.find(
            "size == 1 and size(F | G) == 1", triples, G=tt.FunctionClass([f]), method="sat"
        )
        assert (list(found.example), found.symmetries) == ([f], set())
    last = tt.find("size == 1 and all(f(0) + f(1) == 0 for f in F)", triples, method="sat")
    assert list(last.example) == [(0, 0, 1, 1, 1)] and not last.symmetries
