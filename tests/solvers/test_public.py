"""The public solvers, against enumeration, with saved and forged evidence."""

import math
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, product

import networkx as nx
import numpy as np
import pytest

import theorytools as tt
from tests.support.cases import seeds

BOTH = {"lower", "upper"}
SQUARE = [([2, 1], "<=", 2), ([0, 2], "<=", 1)]
EXAMPLES = {
    "game": lambda **k: tt.solvers.matrix_game([[2, 0], [0, "1/3"]], **k),
    "program": lambda **k: tt.solvers.linear_program(maximize=[1, 1], subject_to=SQUARE, **k),
    "unbounded": lambda **k: tt.solvers.linear_program(minimize=[1], free=[0], **k),
    "empty": lambda **k: tt.solvers.linear_program(minimize=[1], subject_to=[([1], "==", -1)], **k),
    "line": lambda **k: tt.solvers.separable([[0], [1]], [[2]], **k),
    "xor": lambda **k: tt.solvers.separable([(0, 0), (1, 1)], [(0, 1), (1, 0)], **k),
    "clique": lambda **k: tt.solvers.maximum_clique(nx.petersen_graph(), **k),
    "hitting": lambda **k: tt.solvers.minimum_hitting_set(combinations("abcd", 2), **k),
}


def subsets(items):
    return [chosen for k in range(len(items) + 1) for chosen in combinations(items, k)]


def test_two_row_games_agree_with_the_crossings_of_their_lines():
    for rng in seeds(40):
        top, bottom = ([rng.randint(-4, 4) for _ in range(4)] for _ in range(2))
        slopes = [a - b for a, b in zip(top, bottom)]
        pairs = combinations(zip(slopes, bottom), 2)
        crossings = [Fraction(d - b, s - t) for (s, b), (t, d) in pairs if s != t]
        chances = [p for p in [0, 1, *crossings] if 0 <= p <= 1]
        value = min(max(b + p * s for s, b in zip(slopes, bottom)) for p in chances)
        result = tt.solvers.matrix_game(np.array([top, bottom]))
        assert result.value == value and result.verify() == BOTH


def test_programs_agree_with_floats():
    from scipy.optimize import linprog

    kinds = set()
    for rng in seeds(120):
        c = [rng.randint(-2, 2) for _ in range(3)]
        rows = [
            ([rng.randint(-2, 2) for _ in c], rng.choice(["<=", ">=", "=="]), rng.randint(-2, 3))
            for _ in range(rng.randint(0, 4))
        ]
        free = rng.sample(range(3), rng.randint(0, 2))
        least = tt.solvers.linear_program(minimize=c, subject_to=rows, free=free)
        most = tt.solvers.linear_program(maximize=[-a for a in c], subject_to=rows, free=free)
        assert least.verify() == most.verify() == BOTH and least.value == -most.value
        signs = {"<=": [1], ">=": [-1], "==": [1, -1]}
        upper = [s * np.array([*row, b]) for row, sense, b in rows for s in signs[sense]]
        table = np.array([*upper, [0] * 4])
        bounds = [(None if j in free else 0, None) for j in range(3)]
        peer = linprog(c, table[:, :3], table[:, 3], bounds=bounds, options={"presolve": False})
        assert least.value == pytest.approx({0: peer.fun, 2: math.inf, 3: -math.inf}[peer.status])
        kinds.add(peer.status)
    assert kinds == {0, 2, 3}


@pytest.mark.parametrize(
    ("values", "homogeneous", "count"), [((0, 1), False, 104), ((-1, 1), True, 14)]
)
def test_the_threshold_functions_of_the_cube_are_counted(values, homogeneous, count):
    cube = list(product(values, repeat=3))
    results = [
        tt.solvers.separable(part, [x for x in cube if x not in part], homogeneous)
        for part in subsets(cube)
    ]
    assert sum(result.value for result in results) == count
    assert all(result.verify() == BOTH for result in results)


def test_no_points_are_separable():
    assert tt.solvers.separable([], []).value is True


def test_cliques_agree_with_networkx():
    for rng in seeds(30):
        G = nx.gnp_random_graph(rng.randint(0, 25), rng.random(), rng)
        result = tt.solvers.maximum_clique(G)
        assert result.value == max(map(len, nx.find_cliques(G)), default=0)
        assert result.verify() == BOTH


def test_hitting_sets_agree_with_enumeration():
    for rng in seeds(60):
        sizes = rng.choices(range(4), [1, 4, 20, 20], k=rng.randint(0, 12))
        sets = [set(rng.sample(range(7), size)) for size in sizes]
        hitting = [S for S in subsets(range(7)) if all(members & set(S) for members in sets)]
        result = tt.solvers.minimum_hitting_set(sets)
        assert result.value == min(map(len, hitting), default=math.inf)
        assert result.verify() == BOTH


@pytest.mark.parametrize("name", EXAMPLES)
def test_results_print_save_and_time_out(name, tmp_path):
    result, hurried = EXAMPLES[name](), EXAMPLES[name](timeout=0)
    tt.save(result, tmp_path / "result.json")
    loaded = tt.load(tmp_path / "result.json")
    assert loaded == result and loaded.verify() == BOTH
    assert result.quantity in str(result) and result.latex() and str(hurried)
    assert hurried.lower <= result.value <= hurried.upper
    hurried.verify()


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("game", {"witness": ((1, 0), (1, 0))}),
        ("game", {"witness": ((0, 0), (1, 1))}),
        ("program", {"witness": (1, "1/4")}),
        ("program", {"witness": (1, Fraction(1, 4))}),
        ("program", {"proof": {"multipliers": (0, Fraction(5, 4))}}),
        ("program", {"proof": {"direction": (1, 0)}, "lower": math.inf, "upper": math.inf}),
        ("program", {"witness": None, "lower": -math.inf, "upper": -math.inf}),
        ("unbounded", {"proof": {"direction": (1,)}}),
        ("empty", {"proof": {"multipliers": (0,)}}),
        ("line", {"witness": ((0,), 0)}),
        ("line", {"lower": False, "upper": False}),
        ("xor", {"proof": ((0, 0), (0, 0))}),
        ("xor", {"proof": ((1, 0), (0, 0))}),
        ("clique", {"witness": (0, 0, 1), "lower": 3, "upper": 3}),
        ("clique", {"witness": (0,), "lower": 1, "upper": 1}),
        ("hitting", {"witness": ("a", "b"), "lower": 2, "upper": 2}),
        ("hitting", {"witness": tuple("abcd"), "lower": 4, "upper": 4}),
    ],
)
def test_forged_evidence_fails(name, changes):
    with pytest.raises(tt.CertificateError):
        replace(EXAMPLES[name](), **changes).verify()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: tt.solvers.matrix_game([[1, 2], [3]]), r"loss\[1\] has 1 entries"),
        (lambda: tt.solvers.matrix_game([]), "empty"),
        (lambda: tt.solvers.linear_program(), "either"),
        (lambda: tt.solvers.linear_program(maximize=[1], subject_to=[([1], "<", 1)]), "sense"),
        (lambda: tt.solvers.linear_program(maximize=[1], free=[1]), "from 0 to 0"),
        (lambda: tt.solvers.linear_program(maximize=[1, 1], free=[True, False]), "positions"),
        (lambda: tt.solvers.separable([[1, 2]], [[1]]), "give 2"),
        (lambda: tt.solvers.maximum_clique(nx.DiGraph()), "directed"),
        (lambda: tt.solvers.maximum_clique([(1, 2, 3)]), "two vertices"),
        (lambda: tt.solvers.minimum_hitting_set([1]), "give a list"),
    ],
)
def test_bad_input_says_what_to_do(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()
